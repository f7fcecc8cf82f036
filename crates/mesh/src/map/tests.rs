use std::fmt::Write;
use std::path::Path;

use super::tags::MapTags;
use super::*;
use crate::error::ModelError;

/// Writes a map on the equator, where places are given in metres east and north.
#[derive(Default)]
pub(crate) struct MapSketch {
    body: String,
    last_id: i64,
}

/// From `key=value;key=value`.
fn tag_elements(tags: &str) -> String {
    let pairs = tags.split(';').filter_map(|tag| tag.split_once('='));
    pairs.fold(String::new(), |all, (key, value)| all + &format!(r#"<tag k="{key}" v="{value}"/>"#))
}

impl MapSketch {
    fn add(&mut self, name: &str, attributes: &str, children: &str) -> i64 {
        self.last_id += 1;
        writeln!(self.body, r#"<{name} id="{}" {attributes}>{children}</{name}>"#, self.last_id).unwrap();
        self.last_id
    }

    pub fn node(&mut self, [east, north]: [f64; 2], tags: &str) -> i64 {
        self.add("node", &format!(r#"lon="{}" lat="{}""#, east / 111_319.49, north / 110_574.27), &tag_elements(tags))
    }

    pub fn way(&mut self, nodes: &[i64], tags: &str) -> i64 {
        let nodes = nodes.iter().fold(String::new(), |all, node| all + &format!(r#"<nd ref="{node}"/>"#));
        self.add("way", "", &(nodes + &tag_elements(tags)))
    }

    pub fn ring(&mut self, corners: &[[f64; 2]], tags: &str) -> i64 {
        let nodes = Vec::from_iter(corners.iter().map(|&at| self.node(at, "")));
        self.way(&[&nodes[..], &nodes[..1]].concat(), tags)
    }

    pub fn rectangle(&mut self, [west, south, east, north]: [f64; 4], tags: &str) -> i64 {
        self.ring(&[[west, south], [east, south], [east, north], [west, north]], tags)
    }

    pub fn multipolygon(&mut self, members: &[(i64, &str)], tags: &str) -> i64 {
        let member = |(way, role): &(i64, &str)| format!(r#"<member type="way" ref="{way}" role="{role}"/>"#);
        let members = members.iter().map(member).collect::<String>();
        self.add("relation", "", &(members + &tag_elements(&format!("type=multipolygon;{tags}"))))
    }

    fn text(&self) -> String {
        format!("<?xml version=\"1.0\"?>\n<osm version=\"0.6\">\n{}</osm>\n", self.body)
    }

    pub fn model(&self) -> Model {
        decode(&self.text()).unwrap()
    }
}

fn decode(text: &str) -> Result<Model, ModelError> {
    Model::decode(Path::new("town.osm"), text.as_bytes())
}

fn parts(object: &Object) -> &[MapPart] {
    &object.mapped.as_ref().unwrap().parts
}

#[test]
fn a_building_is_raised_in_metres_under_its_roof() {
    let mut map = MapSketch::default();
    map.rectangle([0.0, 0.0, 30.0, 10.0], "building=church;name=St Mary;height=16 m;roof:shape=gabled;roof:height=6");
    let model = map.model();
    assert!(model.bounds().extent().abs_diff_eq([30.0, 10.0, 16.0].into(), 0.01), "{:?}", model.bounds());
    let [part] = parts(&model.objects[0]) else { panic!("not one part") };
    assert_eq!((part.eaves, part.rise, part.roof, part.is_height_guessed), (10.0, 6.0, Some(MapRoof::Gabled), false));
    assert!(part.downhill.y.abs() > 0.999, "the ridge runs the long way");
    assert_eq!((model.objects[0].name.as_deref(), model.credit.as_deref()), (Some("St Mary"), Some(CREDIT)));
}

#[test]
fn parts_replace_the_outline_that_they_cover() {
    let mut map = MapSketch::default();
    map.rectangle([0.0, 0.0, 30.0, 10.0], "building=yes;height=40");
    map.rectangle([0.0, 0.0, 10.0, 10.0], "building:part=yes;height=40");
    map.rectangle([10.0, 0.0, 30.0, 10.0], "building:part=yes;building:levels=3");
    map.rectangle([-9.0, -9.0, 50.0, 50.0], "amenity=college;name=New College");
    let model = map.model();
    let [building] = &model.objects[..] else { panic!("{:?}", model.objects) };
    assert_eq!(Vec::from_iter(parts(building).iter().map(|part| part.eaves.round())), [10.0, 40.0]);
    assert_eq!(building.aliases, ["New College"]);
}

#[test]
fn a_multipolygon_is_joined_from_its_ways_and_keeps_its_court() {
    let mut map = MapSketch::default();
    let [a, b, c, d] = [[0.0, 0.0], [40.0, 0.0], [40.0, 40.0], [0.0, 40.0]].map(|at| map.node(at, ""));
    let members = [map.way(&[a, b, c], ""), map.way(&[a, d, c], ""), map.rectangle([10.0, 10.0, 30.0, 30.0], "")];
    map.multipolygon(&[(members[0], "outer"), (members[2], "inner"), (members[1], "outer")], "building=college");
    assert_eq!(parts(&map.model().objects[0])[0].polygon.area().round(), 1200.0);
}

#[test]
fn an_element_that_is_listed_again_without_tags_keeps_them() {
    let sketch = |tags: &str| {
        let mut map = MapSketch::default();
        map.rectangle([0.0, 0.0, 9.0, 9.0], tags);
        let outline = map.rectangle([20.0, 0.0, 29.0, 9.0], "");
        map.multipolygon(&[(outline, "outer")], tags);
        map
    };
    let mut map = sketch("building=yes");
    map.body += &sketch("").body;
    assert_eq!(Vec::from_iter(map.model().objects.into_iter().map(|object| object.id)), ["way/5", "relation/11"]);
}

#[test]
fn a_building_that_the_export_cut_is_left_out_with_a_warning() {
    let mut map = MapSketch::default();
    map.rectangle([0.0, 0.0, 9.0, 9.0], "building=yes");
    map.way(&[1, 2, 99, 1], "building=yes");
    let model = map.model();
    assert_eq!(model.objects.len(), 1);
    assert!(model.warnings[0].starts_with("left out 1 building"), "{:?}", model.warnings);
}

#[test]
fn lengths_and_colours_are_read_as_mappers_write_them() {
    let tagged = |key: &str, value: &str| {
        let mut tags = MapTags::default();
        tags.insert(key.into(), value.into());
        tags
    };
    let centimetres = |text| tagged("height", text).metres("height").map(|metres| (100.0 * metres).round());
    let lengths = ["12", "12,5 m", "40 ft", "7'4\"", "-3", "NaN", "tall"].map(centimetres);
    assert_eq!(lengths, [Some(1200.0), Some(1250.0), Some(1219.0), Some(224.0), None, None, None]);
    assert_eq!(tagged("Roof:Color", "#F00").colour("roof"), Some([255, 0, 0, 255]));
    assert_eq!(tagged("building:colour", "Light Grey").colour("building"), Some([211, 211, 211, 255]));
}

#[test]
fn faults_are_named() {
    let says = |text: &str, fault: ModelFault| decode(text).unwrap_err().to_string().contains(&fault.to_string());
    let mut map = MapSketch::default();
    map.rectangle([0.0, 0.0, 9.0, 9.0], "building=yes");
    let text = map.text();
    assert!((60..text.len() - 2).all(|length| says(&text[..length], ModelFault::Truncated)));
    assert!(says(&text.replace(r#"lon="0""#, r#"lon="NaN""#), ModelFault::NotFinite));
    assert!(says(&text.replace("building", "barrier"), ModelFault::NoBuildings));
}
