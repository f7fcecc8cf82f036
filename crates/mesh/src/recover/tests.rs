use std::path::PathBuf;

use glam::DVec3;
use lancet_blocks::Direction;
use lancet_building::plan::{Feature, Place, RoofShape, Volume, VolumeKind, Wish};
use lancet_building::{Options, Plan, RuleTracery, Styles, generate};
use rand::RngExt;

use crate::map::tests::MapSketch;
use crate::material::{MeshMaterial, Srgba};
use crate::model::{Mesh, Model, Object, UpAxis};
use crate::place::{Placement, Sizing};

const BRICK: Srgba = [150, 90, 75, 255];
const VERDIGRIS: Srgba = [90, 165, 135, 255];

/// A model in metres, with y up.
#[derive(Default)]
struct Scene(Vec<Mesh>);

impl Scene {
    /// A grid of about four squares to the square metre, each cut in two. `place` maps the unit square.
    fn sheet(&mut self, colour: Option<Srgba>, place: impl Fn(f64, f64) -> DVec3) {
        let extents = [place(0.0, 0.5).distance(place(0.5, 0.5)), place(0.5, 0.0).distance(place(0.5, 0.5))];
        let [across, along] = extents.map(|half| 2 * (2.0 * half).ceil() as u32);
        let mut mesh = Mesh { material: MeshMaterial { colour, ..MeshMaterial::default() }, ..Mesh::default() };
        for (u, v) in (0..=across).flat_map(|u| (0..=along).map(move |v| (u, v))) {
            let at = mesh.positions.len() as u32;
            mesh.positions.push(place(f64::from(u) / f64::from(across), f64::from(v) / f64::from(along)));
            if u < across && v < along {
                mesh.triangles.extend([[at, at + 1, at + along + 1], [at + 1, at + along + 2, at + along + 1]]);
            }
        }
        self.0.push(mesh);
    }

    /// Four walls, and a roof whose ridge runs east and rises `rise` above the `eaves`.
    fn block(mut self, [west, north, east, south]: [f64; 4], [base, eaves, rise]: [f64; 3]) -> Self {
        let on_roof = |u: f64, v: f64| {
            DVec3::new(
                west + u * (east - west),
                eaves + rise * (1.0 - (2.0 * v - 1.0).abs()),
                north + v * (south - north),
            )
        };
        let below = |top: DVec3, share: f64| top.with_y(base).lerp(top, share);
        self.sheet(Some(VERDIGRIS), on_roof);
        for side in [0.0, 1.0] {
            self.sheet(Some(BRICK), |u, v| below(on_roof(u, side), v));
            self.sheet(Some(BRICK), |u, v| below(on_roof(side, u), v));
        }
        if base > 0.0 {
            self.sheet(Some(BRICK), |u, v| on_roof(u, v).with_y(base));
        }
        self
    }

    /// Sloping ground, a tree, and noise on everything.
    fn scanned(mut self) -> Self {
        self.sheet(None, |u, v| DVec3::new(70.0 * u - 15.0, 0.8 * u - 0.2, 45.0 * v - 15.0));
        self.sheet(None, |u, v| {
            let [(east, south), (out, up)] = [6.3 * u, 2.6 * v].map(f64::sin_cos);
            let radius = 5.0 + 0.9 * (40.0 * u).sin() * (13.0 * v).sin();
            DVec3::new(25.0, 10.0, 17.0) + radius * DVec3::new(east * out, up, south * out)
        });
        let mut random = lancet_support::random::stream(0, "scan", 0);
        for at in self.0.iter_mut().flat_map(|mesh| &mut mesh.positions) {
            *at += DVec3::from([(); 3].map(|()| random.random_range(-0.15..0.15)));
        }
        self
    }

    fn turned(mut self, degrees: f64) -> Self {
        self.0.iter_mut().flat_map(|mesh| &mut mesh.positions).for_each(|at| *at = at.rotate_y(degrees.to_radians()));
        self
    }

    fn plan(self) -> Plan {
        let objects = vec![Object { meshes: self.0, ..Object::default() }];
        plan_of(Model { objects, up: Some(UpAxis::Y), metres_per_unit: Some(1.0), ..Model::default() })
    }
}

/// It must build with every wish granted.
fn plan_of(model: Model) -> Plan {
    let placed = model.place(&Placement { select: vec!["all".into()], ..Placement::default() }).unwrap();
    let plan = placed.recover(&|_| {}).unwrap().plan;
    let building = generate(&plan, &Styles::built_in(), &Options::default(), &mut RuleTracery).unwrap();
    assert_eq!(building.warnings, [""; 0], "{}", plan.to_toml());
    plan
}

fn church() -> Scene {
    Scene::default().block([9.0, 0.0, 40.0, 13.0], [0.0, 12.0, 6.5]).block([0.0, 2.0, 9.0, 11.0], [0.0, 30.0, 0.0])
}

/// The length, the width and the height of the walls.
fn size(volume: &Volume) -> [i32; 3] {
    let [min, max] = volume.footprint.bounds();
    [max[0] - min[0], max[1] - min[1], volume.eaves]
}

fn assert_is_the_church(plan: &Plan, tolerance: i32) {
    let [nave, tower] = [VolumeKind::Hall, VolumeKind::Tower].map(|kind| {
        plan.volumes.iter().find(|volume| volume.kind == Some(kind)).unwrap_or_else(|| panic!("{}", plan.to_toml()))
    });
    let errors = [size(nave), size(tower)].concat().into_iter().zip([31, 13, 12, 9, 9, 30]).map(|(a, b)| (a - b).abs());
    assert!(plan.volumes.len() == 2 && errors.max() <= Some(tolerance), "{}", plan.to_toml());
    let roof = nave.roof;
    assert_eq!((roof.shape, roof.pitch, roof.direction), (RoofShape::Gabled, Some(1.0), Some(Direction::East)));
}

#[test]
fn a_church_is_turned_to_the_grid_and_measured() {
    assert_is_the_church(&church().turned(23.0).plan(), 0);
}

#[test]
fn a_scan_loses_its_ground_and_its_tree() {
    assert_is_the_church(&church().scanned().turned(-31.0).plan(), 1);
}

#[test]
fn points_give_the_same_church_as_faces() {
    let mut scene = church().turned(12.0);
    scene.0.iter_mut().for_each(|mesh| mesh.triangles.clear());
    assert_is_the_church(&scene.plan(), 1);
}

#[test]
fn colours_choose_the_materials() {
    let materials = church().plan().materials;
    assert_eq!([materials.walls, materials.roof], ["brick", "copper"].map(|name| name.parse().ok()));
}

#[test]
fn dark_patches_in_a_row_are_windows() {
    let mut scene = Scene::default().block([0.0, 0.0, 31.0, 13.0], [0.0, 14.0, 6.5]);
    for west in [5.0, 14.0, 23.0] {
        scene.sheet(Some([20, 20, 30, 255]), |u, v| DVec3::new(west + 3.0 * u, 4.0 + 7.0 * v, 13.02));
    }
    let wishes = scene.plan().volumes.remove(0).wishes;
    let found = Vec::from_iter(wishes.iter().map(|wish| (wish.feature, wish.place, wish.width, wish.height)));
    assert_eq!(found, [6, 15, 24].map(|x| (Feature::Window, Place::At([x, 4, 12]), Some(3), Some(7))));
}

#[test]
fn a_passage_through_a_range_is_a_gateway() {
    let wings = [([0.0, 14.0], 0.0), ([14.0, 19.0], 5.0), ([19.0, 33.0], 0.0)];
    let add =
        |scene: Scene, ([west, east], base): ([f64; 2], f64)| scene.block([west, 0.0, east, 11.0], [base, 12.0, 5.5]);
    let plan = wings.into_iter().fold(Scene::default(), add).plan();
    let [wish] = plan.volumes[0].wishes[..] else { panic!("{}", plan.to_toml()) };
    assert!(wish.feature == Feature::Gateway && matches!(wish.place, Place::At([15..=17, _, _])), "{wish:?}");
}

#[test]
fn mapped_buildings_keep_their_places_and_their_roofs() {
    let mut map = MapSketch::default();
    map.rectangle([0.0, 0.0, 30.0, 12.0], "building=chapel;name=Chapel;height=20;roof:shape=gabled;roof:height=6");
    map.rectangle([50.0, 20.0, 59.0, 29.0], "building=tower;name=Keep;height=25;roof:shape=flat");
    let plan = plan_of(map.model());
    let describe = |own: &Volume| (own.footprint.bounds(), own.eaves, own.roof.shape);
    let expected = [([[0, 17], [30, 29]], 14, RoofShape::Gabled), ([[50, 0], [59, 9]], 25, RoofShape::Flat)];
    assert_eq!(Vec::from_iter(plan.volumes.iter().map(describe)), expected);
    assert_eq!(plan.volumes[0].name, "hall of Chapel");
}

#[test]
fn a_leaning_tower_is_stood_upright() {
    let mut scene = Scene::default().block([0.0, 0.0, 11.0, 11.0], [0.0, 40.0, 0.0]);
    scene.0.iter_mut().flat_map(|mesh| &mut mesh.positions).for_each(|at| at.x += 0.1 * at.y);
    assert_eq!(Vec::from_iter(scene.plan().volumes.iter().map(size)), [[11, 11, 40]]);
}

#[test]
fn a_spirelet_and_a_tower_that_stands_apart_are_kept() {
    let scene = Scene::default().block([0.0, 0.0, 61.0, 21.0], [0.0, 14.0, 10.5]);
    let plan =
        scene.block([29.0, 9.0, 32.0, 12.0], [0.0, 31.0, 0.0]).block([70.0, 0.0, 74.0, 4.0], [0.0, 25.0, 0.0]).plan();
    let mut spans = Vec::from_iter(plan.volumes.iter().map(|volume| size(volume)[1]));
    spans.sort_unstable();
    assert_eq!(spans, [3, 4, 21], "{}", plan.to_toml());
}

#[test]
fn a_pale_dial_is_a_rose() {
    let mut scene = Scene::default().block([0.0, 0.0, 31.0, 13.0], [0.0, 16.0, 6.5]);
    let on_dial = |u: f64, v: f64| DVec3::new(15.5, 9.5, 13.02) + 2.5 * v * DVec3::X.rotate_z(6.29 * u);
    scene.sheet(Some([250, 250, 245, 255]), on_dial);
    let wishes = scene.plan().volumes.remove(0).wishes;
    assert_eq!(wishes, [Wish::at([15, 7, 12], Feature::Rose).sized(5, 5)]);
}

#[test]
fn a_church_s_bare_outline_is_divided() {
    let mut map = MapSketch::default();
    let south = [[0.0, -12.0], [10.0, -12.0], [10.0, -17.0], [15.0, -17.0], [15.0, -12.0], [36.0, -12.0]];
    let east = [[36.0, -5.0], [48.0, -5.0], [48.0, 5.0], [36.0, 5.0], [36.0, 12.0], [0.0, 12.0]];
    map.ring(&[south, east].concat(), "building=church");
    let plan = plan_of(map.model());
    let names = Vec::from_iter(plan.volumes.iter().map(|volume| volume.name.as_str()));
    assert_eq!(names, ["nave", "north aisle", "south aisle", "east chapel", "south porch"]);
}

#[test]
fn a_church_has_aisles_only_at_a_scale_where_they_can_be_built() {
    let mut map = MapSketch::default();
    map.rectangle([0.0, 0.0, 50.0, 20.0], "building=church");
    let volumes = |scale: f64| {
        let placed =
            map.model().place(&Placement { size: Some(Sizing::Scale(scale)), ..Placement::default() }).unwrap();
        placed.recover(&|_| {}).unwrap().plan.volumes.len()
    };
    assert_eq!([0.4, 0.5, 0.6, 1.0].map(volumes), [1, 1, 3, 3]);
}

#[test]
#[ignore = "needs the reference files in LANCET_SHARED"]
fn every_shared_building_of_a_city_or_a_map_is_built() {
    let folder = PathBuf::from(std::env::var_os("LANCET_SHARED").unwrap()).join("models");
    let styles = Styles::built_in();
    let mut faults = Vec::new();
    let maps = ["osm/helsinki_cathedral.osm", "osm/trinity_lavra.osm", "osm/oxford.osm"];
    for file in ["city/zurich_houses.city.json", "city/delft_3dbag.city.jsonl"].into_iter().chain(maps) {
        let mut model = Model::read(&folder.join(file), &|_| {}).unwrap();
        for object in std::mem::take(&mut model.objects) {
            let id = object.id.clone();
            let placed = Model { objects: vec![object], ..model.clone() }.place(&Placement::default()).unwrap();
            let build = |plan| generate(&plan, &styles, &Options::default(), &mut RuleTracery).unwrap();
            match placed.recover(&|_| {}).map(|recovered| build(recovered.plan)) {
                Ok(building) if building.doors.is_empty() => faults.push(format!("{file}: {id} has no door")),
                Ok(_) => {}
                Err(fault) => faults.push(format!("{id}, {}: {fault}", placed.extent.round())),
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}
