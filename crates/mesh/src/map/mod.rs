//! Reading OpenStreetMap XML. Each building is one object, with the parts that stand in its outline.

mod areas;
mod elements;
mod extrude;
mod part;
mod tags;
#[cfg(test)]
pub(crate) mod tests;

use glam::DVec2;
use lancet_building::geometry::{Map, Set, Spot};
use lancet_building::massing::Purpose;
use lancet_support::text::count;

pub use self::areas::Polygon;
use self::areas::{Area, MapProjection};
use self::elements::Elements;
pub use self::part::{MapPart, MapRoof};
use crate::error::ModelFault;
use crate::limit;
use crate::model::{Model, Object, UpAxis};
use crate::read::{Input, Triangulator};

const CREDIT: &str = "© OpenStreetMap contributors (ODbL)";
/// The share of an outline that its parts must cover, for them to stand in its place.
const COVERED: f64 = 0.8;

/// What a map says of a building. Lengths are in metres, x is east and y is north.
#[derive(Clone, Debug)]
pub struct MapBuilding {
    pub parts: Vec<MapPart>,
    pub purpose: Purpose,
    pub entrances: Vec<DVec2>,
    /// One end of each way that passes through it.
    pub passages: Vec<DVec2>,
}

pub(crate) fn read(input: Input) -> Result<Model, ModelFault> {
    limit::check(limit::HELD_BYTES, input.length)?;
    let elements = Elements::parse(input)?;
    let projection = MapProjection::of(&elements);
    let (areas, incomplete) =
        areas::areas(&elements, &projection, |tags| tags.is_building() || tags.is_part() || tags.is_site())?;
    let (sites, built): (Vec<_>, Vec<_>) = areas.iter().partition(|area| area.tags.is_site());
    if built.is_empty() {
        return Err(ModelFault::NoBuildings);
    }
    let mut sites = AreaIndex::of(sites, 400.0);
    let doors = Doors::of(&elements);
    let mut triangulator = Triangulator::default();
    let mut objects = Vec::new();
    for (outline, parts) in families(built)? {
        let place = |node: &i64| Some(projection.metres(*elements.nodes.get(node)?));
        let (entrances, passages) = doors.on(outline);
        let building = MapBuilding {
            parts: prisms(outline, &parts),
            purpose: outline.tags.purpose(),
            entrances: entrances.iter().filter_map(place).collect(),
            passages: passages.iter().filter_map(place).collect(),
        };
        let grounds = sites.round(outline)?.into_iter().flat_map(|site| site.tags.names());
        objects.push(Object {
            id: outline.id.clone(),
            name: outline.tags.names().next().map(String::from),
            aliases: outline.tags.names().skip(1).chain(grounds).map(String::from).collect(),
            meshes: building.parts.iter().flat_map(|part| extrude::extrude(part, &mut triangulator)).collect(),
            mapped: Some(building),
        });
        limit::check(limit::OBJECTS, objects.len())?;
    }
    let warning = (incomplete > 0)
        .then(|| format!("left out {} whose outline the file does not hold whole", count(incomplete, "building")));
    Ok(Model {
        objects,
        is_collection: true,
        up: Some(UpAxis::Z),
        metres_per_unit: Some(1.0),
        credit: Some(CREDIT.into()),
        warnings: warning.into_iter().collect(),
        ..Model::default()
    })
}

fn size(area: &Area) -> f64 {
    area.polygons.iter().map(Polygon::area).sum()
}

/// Each building with its parts. A part that lies in no building is one itself.
fn families<'a>(mut built: Vec<&'a Area<'a>>) -> Result<Vec<(&'a Area<'a>, Vec<&'a Area<'a>>)>, ModelFault> {
    // Outlines come first, and then the parts from the largest down, since a part may be the outline of smaller ones.
    built.sort_by_cached_key(|area| (area.tags.is_part(), -(100.0 * size(area)) as i64));
    let mut outlines = AreaIndex::of(Vec::new(), 50.0);
    let mut families: Vec<(&Area, Vec<&Area>)> = Vec::new();
    let mut places: Map<&String, usize> = Map::default();
    for area in built {
        let hosts = if area.tags.is_part() { outlines.round(area)? } else { Vec::new() };
        match hosts.last().and_then(|host| places.get(&host.id)) {
            Some(&place) => families[place].1.push(area),
            None => {
                places.insert(&area.id, families.len());
                families.push((area, Vec::new()));
                outlines.insert(area);
            }
        }
    }
    Ok(families)
}

/// The parts, and the outline too if they leave some of it bare.
fn prisms(outline: &Area, parts: &[&Area]) -> Vec<MapPart> {
    let of = |area: &Area| {
        Vec::from_iter(area.polygons.iter().map(|own| MapPart::new(own.clone(), area.tags, outline.tags)))
    };
    let mut prisms = Vec::from_iter(parts.iter().flat_map(|part| of(part)));
    let covered: f64 = prisms.iter().filter(|part| part.base < 2.0).map(|part| part.polygon.area()).sum();
    let top = prisms.iter().map(|part| part.eaves + part.rise).fold(0.0, f64::max);
    let lowest =
        prisms.iter().map(|part| if part.base < 2.0 { part.eaves } else { part.base }).fold(f64::MAX, f64::min);
    for mut body in of(outline) {
        // An outline's height is often that of its highest part, and then says nothing of the rest.
        let is_overall = !parts.is_empty()
            && !outline.tags.is_part()
            && (body.is_height_guessed || body.eaves + body.rise >= top - 1.0);
        if is_overall {
            body.eaves = body.eaves.min(lowest).max(body.base);
        }
        if !is_overall || covered < COVERED * size(outline) {
            prisms.push(body);
        }
    }
    prisms
}

/// Finds the areas round a point without trying them all.
struct AreaIndex<'a> {
    /// Of a cell, in metres.
    side: f64,
    cells: Map<Spot, Vec<&'a Area<'a>>>,
    /// How many corners have been looked at.
    work: usize,
}

impl<'a> AreaIndex<'a> {
    /// An area that is wider than so many cells is a district, and is left out.
    const WIDEST: i32 = 16;

    fn of(areas: Vec<&'a Area<'a>>, side: f64) -> Self {
        let mut index = Self { side, cells: Map::default(), work: 0 };
        areas.into_iter().for_each(|area| index.insert(area));
        index
    }

    fn cell(&self, at: DVec2) -> Spot {
        (at / self.side).floor().to_array().map(|part| part as i32)
    }

    fn insert(&mut self, area: &'a Area<'a>) {
        let boxes = area.polygons.iter().map(|polygon| polygon.bounds().map(|corner| self.cell(corner)));
        let boxes = boxes.filter(|[min, max]| (0..2).all(|axis| max[axis] - min[axis] <= Self::WIDEST));
        let cells = Set::from_iter(
            boxes.flat_map(|[min, max]| (min[0]..=max[0]).flat_map(move |x| (min[1]..=max[1]).map(move |y| [x, y]))),
        );
        cells.into_iter().for_each(|cell| self.cells.entry(cell).or_default().push(area));
    }

    /// Those that `area` stands in, in the order that they were added.
    fn round(&mut self, area: &Area) -> Result<Vec<&'a Area<'a>>, ModelFault> {
        let at = area.polygons[0].inner_point();
        let near = self.cells.get(&self.cell(at)).map_or(&[][..], Vec::as_slice);
        self.work += near.iter().map(|other| other.nodes.len()).sum::<usize>();
        limit::check(limit::MAP_OVERLAPS, self.work)?;
        Ok(near.iter().copied().filter(|other| other.polygons.iter().any(|polygon| polygon.contains(at))).collect())
    }
}

/// The nodes at which a building may be entered.
struct Doors {
    entrances: Set<i64>,
    /// With the way that each is on.
    passages: Map<i64, i64>,
}

impl Doors {
    fn of(elements: &Elements) -> Self {
        let ways = elements.ways.iter().filter(|(_, way)| way.tags.get("tunnel") == Some("building_passage"));
        let passages = ways.flat_map(|(&id, way)| way.nodes.iter().map(move |&node| (node, id))).collect();
        Self { entrances: elements.entrances.iter().copied().collect(), passages }
    }

    /// The entrances on an outline, and one end of each passage.
    fn on(&self, outline: &Area) -> (Vec<i64>, Vec<i64>) {
        let nodes = || outline.nodes.iter().copied();
        let mut seen = Set::default();
        let entrances = nodes().filter(|node| self.entrances.contains(node) && !self.passages.contains_key(node));
        (
            entrances.collect(),
            nodes().filter(|node| self.passages.get(node).is_some_and(|way| seen.insert(way))).collect(),
        )
    }
}
