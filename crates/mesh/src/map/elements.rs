//! The nodes, ways and relations of an OpenStreetMap XML file.

use std::collections::BTreeMap;
use std::io::{BufReader, Read};

use glam::DVec2;
use lancet_building::geometry::Map;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::tags::MapTags;
use crate::error::ModelFault;
use crate::limit;

#[derive(Default)]
pub struct Elements {
    /// Longitude and latitude, in degrees.
    pub nodes: Map<i64, DVec2>,
    /// The nodes that are doors.
    pub entrances: Vec<i64>,
    pub ways: BTreeMap<i64, Way>,
    pub relations: BTreeMap<i64, Relation>,
}

#[derive(Default)]
pub struct Way {
    pub nodes: Vec<i64>,
    pub tags: MapTags,
}

#[derive(Default)]
pub struct Relation {
    /// Each of its ways, and whether that bounds a hole.
    pub members: Vec<(i64, bool)>,
    pub tags: MapTags,
}

/// The element whose children are being read.
#[derive(Clone, Copy)]
enum Open {
    Node(i64),
    Way(i64),
    Relation(i64),
    Other,
}

impl Elements {
    pub fn parse(source: impl Read) -> Result<Self, ModelFault> {
        let mut reader = Reader::from_reader(BufReader::with_capacity(1 << 16, source.take(limit::HELD_BYTES.most)));
        let mut elements = Self::default();
        let mut buffer = Vec::new();
        let mut open = Open::Other;
        let mut depth = 0_usize;
        let mut is_map = false;
        let mut count = 0_u64;
        loop {
            buffer.clear();
            let event = reader.read_event_into(&mut buffer).map_err(|fault| match fault {
                quick_xml::Error::Syntax(_) if reader.get_ref().buffer().is_empty() => ModelFault::Truncated,
                fault => ModelFault::malformed(format!("{fault}, at byte {}", reader.error_position())),
            })?;
            match &event {
                Event::Start(element) | Event::Empty(element) if depth == 0 => is_map = element.name().0 == "osm",
                Event::Start(element) | Event::Empty(element) if depth == 1 => open = elements.begin(element)?,
                Event::Start(element) | Event::Empty(element) => elements.add_child(open, element)?,
                Event::End(_) => depth = depth.saturating_sub(1),
                Event::Eof if depth > 0 => return Err(ModelFault::Truncated),
                Event::Eof if is_map => return Ok(elements),
                Event::Eof => return Err(ModelFault::Unrecognised),
                _ => continue,
            }
            if !is_map {
                return Err(ModelFault::Unrecognised);
            }
            depth += usize::from(matches!(event, Event::Start(_)));
            count += 1;
            limit::check(limit::DEPTH, depth)?;
            limit::check(limit::MAP_ELEMENTS, count)?;
        }
    }

    fn begin(&mut self, element: &BytesStart) -> Result<Open, ModelFault> {
        let name = element.name().0;
        let [id, action, visible, longitude, latitude] =
            attributes(element, ["id", "action", "visible", "lon", "lat"])?;
        // An editor's file keeps what was deleted in it.
        if !matches!(name, "node" | "way" | "relation") || action == "delete" || visible == "false" {
            return Ok(Open::Other);
        }
        let id = identifier(&id)?;
        // Overpass may list an element again without its tags, so those are kept.
        Ok(match name {
            "node" => {
                self.add_node(id, &longitude, &latitude)?;
                Open::Node(id)
            }
            "way" => {
                self.ways.entry(id).or_default().nodes.clear();
                Open::Way(id)
            }
            _ => {
                self.relations.entry(id).or_default().members.clear();
                Open::Relation(id)
            }
        })
    }

    fn add_node(&mut self, id: i64, longitude: &str, latitude: &str) -> Result<(), ModelFault> {
        if longitude.is_empty() && latitude.is_empty() {
            return Ok(());
        }
        let at = DVec2::from([longitude, latitude].map(|text| text.trim().parse().unwrap_or(f64::NAN)));
        if !at.is_finite() {
            return Err(ModelFault::NotFinite);
        }
        if at.x.abs() > 180.0 || at.y.abs() > 90.0 {
            return Err(ModelFault::malformed(format!("node {id} is not on the Earth")));
        }
        self.nodes.insert(id, at);
        Ok(())
    }

    fn add_child(&mut self, open: Open, element: &BytesStart) -> Result<(), ModelFault> {
        match (open, element.name().0) {
            (_, "tag") => {
                let [key, value] = attributes(element, ["k", "v"])?;
                match open {
                    Open::Node(id)
                        if key == "entrance" && value != "no" || key == "building" && value == "entrance" =>
                    {
                        self.entrances.push(id)
                    }
                    Open::Way(id) => self.ways.entry(id).or_default().tags.insert(key, value),
                    Open::Relation(id) => self.relations.entry(id).or_default().tags.insert(key, value),
                    _ => {}
                }
            }
            (Open::Way(id), "nd") => {
                // Overpass can give each node's place here, and leave the nodes themselves out.
                let [node, longitude, latitude] = attributes(element, ["ref", "lon", "lat"])?;
                let node = identifier(&node)?;
                self.add_node(node, &longitude, &latitude)?;
                self.ways.entry(id).or_default().nodes.push(node);
            }
            (Open::Relation(id), "member") => {
                let [kind, member, role] = attributes(element, ["type", "ref", "role"])?;
                if kind == "way" {
                    self.relations.entry(id).or_default().members.push((identifier(&member)?, role == "inner"));
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// The value of each of `keys`, which is empty if the element lacks it.
fn attributes<const N: usize>(element: &BytesStart, keys: [&str; N]) -> Result<[String; N], ModelFault> {
    let mut values = [const { String::new() }; N];
    for attribute in element.attributes().with_checks(false) {
        let attribute = attribute.map_err(ModelFault::malformed)?;
        if let Some(place) = keys.iter().position(|&key| key == attribute.key.0) {
            values[place] = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(ModelFault::malformed)?.into();
        }
    }
    Ok(values)
}

fn identifier(text: &str) -> Result<i64, ModelFault> {
    text.trim().parse().map_err(|_| ModelFault::malformed("an element's id is not a whole number"))
}
