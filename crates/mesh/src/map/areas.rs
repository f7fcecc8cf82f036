//! Closed ways and multipolygons, as polygons in metres.

use glam::DVec2;
use lancet_building::geometry::{Map, edges};

use super::elements::{Elements, Relation};
use super::tags::MapTags;
use crate::error::ModelFault;
use crate::limit;

/// Of WGS 84.
const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_38;

/// An outline and then its holes. No ring repeats its first corner.
#[derive(Clone, Debug)]
pub struct Polygon(pub Vec<Vec<DVec2>>);

pub struct Area<'a> {
    /// Such as `way/123`.
    pub id: String,
    pub tags: &'a MapTags,
    /// At least one.
    pub polygons: Vec<Polygon>,
    pub nodes: Vec<i64>,
}

/// From degrees to metres east and north of the map's middle, as near as a flat map of a town can be.
pub struct MapProjection {
    middle: DVec2,
    metres_per_degree: DVec2,
}

impl MapProjection {
    pub fn of(elements: &Elements) -> Self {
        let buildings = elements.ways.values().filter(|way| way.tags.is_building() || way.tags.is_part());
        let mut places = Vec::from_iter(buildings.filter_map(|way| elements.nodes.get(way.nodes.first()?)));
        if places.is_empty() {
            places.extend(elements.nodes.values());
        }
        places.sort_by(|a, b| a.y.total_cmp(&b.y));
        let middle = places.get(places.len() / 2).map_or(DVec2::ZERO, |at| **at);
        let (sin, cos) = middle.y.to_radians().sin_cos();
        let flattening = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
        let across = EQUATORIAL_RADIUS / flattening.sqrt();
        let radii = DVec2::new(across * cos, across * (1.0 - ECCENTRICITY_SQUARED) / flattening);
        Self { middle, metres_per_degree: radii * 1_f64.to_radians() }
    }

    pub fn metres(&self, degrees: DVec2) -> DVec2 {
        let offset = degrees - self.middle;
        DVec2::new((offset.x + 180.0).rem_euclid(360.0) - 180.0, offset.y) * self.metres_per_degree
    }
}

impl Polygon {
    pub fn walls(&self) -> impl Iterator<Item = [DVec2; 2]> + Clone {
        self.0.iter().flat_map(|ring| edges(ring))
    }

    pub fn area(&self) -> f64 {
        let enclosed =
            |ring: &Vec<DVec2>| edges(ring).map(|[a, b]| (a - ring[0]).perp_dot(b - ring[0])).sum::<f64>().abs() / 2.0;
        2.0 * enclosed(&self.0[0]) - self.0.iter().map(enclosed).sum::<f64>()
    }

    pub fn bounds(&self) -> [DVec2; 2] {
        self.0[0].iter().fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[min, max], &at| [min.min(at), max.max(at)])
    }

    /// The stretches of x that lie inside it at one y.
    pub fn spans(&self, y: f64) -> Vec<[f64; 2]> {
        let crossed = self.walls().filter(|[a, b]| (a.y <= y) != (b.y <= y));
        let mut crossings = Vec::from_iter(crossed.map(|[a, b]| a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x)));
        crossings.sort_by(f64::total_cmp);
        crossings.as_chunks().0.to_vec()
    }

    pub fn contains(&self, at: DVec2) -> bool {
        self.spans(at.y).iter().any(|&[from, to]| (from..=to).contains(&at.x))
    }

    /// A point well inside it, whatever its shape.
    pub fn inner_point(&self) -> DVec2 {
        let y = self.bounds().iter().map(|corner| corner.y / 2.0).sum();
        let widest = self.spans(y).into_iter().max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
        widest.map_or(self.0[0][0], |[from, to]| DVec2::new((from + to) / 2.0, y))
    }

    /// The least and the most that its corners reach along `direction`.
    pub fn reach(&self, direction: DVec2) -> [f64; 2] {
        self.0[0]
            .iter()
            .map(|at| at.dot(direction))
            .fold([f64::MAX, f64::MIN], |[least, most], own| [least.min(own), most.max(own)])
    }

    pub fn width(&self, direction: DVec2) -> f64 {
        let [least, most] = self.reach(direction);
        most - least
    }

    /// The way that the longer side of the smallest rectangle round it runs.
    pub fn long_axis(&self) -> DVec2 {
        let mut sides = Vec::from_iter(edges(&self.0[0]).map(|[a, b]| b - a));
        sides.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
        let area = |along: &DVec2| self.width(*along) * self.width(along.perp());
        let along = sides
            .iter()
            .take(16)
            .filter_map(|side| side.try_normalize())
            .min_by(|a, b| area(a).total_cmp(&area(b)))
            .unwrap_or(DVec2::X);
        if self.width(along) >= self.width(along.perp()) { along } else { along.perp() }
    }
}

/// The areas whose tags are wanted, and how many more of the buildings among them the file has only in part.
pub fn areas<'a>(
    elements: &'a Elements,
    projection: &MapProjection,
    is_wanted: impl Fn(&MapTags) -> bool,
) -> Result<(Vec<Area<'a>>, usize), ModelFault> {
    let mut areas = Vec::new();
    let mut incomplete = 0;
    let mut corners = 0;
    let mut add = |id: String, tags: &'a MapTags, rings: Option<[Vec<Vec<i64>>; 2]>| {
        let nodes = Vec::from_iter(rings.iter().flatten().flatten().flatten().copied());
        corners += nodes.len();
        limit::check(limit::MAP_CORNERS, corners)?;
        let is_whole = nodes.len() as u64 <= limit::FACE_CORNERS.most;
        match rings.filter(|_| is_whole).and_then(|rings| polygons(rings, elements, projection)) {
            Some(polygons) => areas.push(Area { id, tags, polygons, nodes }),
            None => incomplete += usize::from(tags.is_building()),
        }
        Ok::<_, ModelFault>(())
    };
    for (id, way) in elements.ways.iter().filter(|(_, way)| is_wanted(&way.tags)) {
        add(format!("way/{id}"), &way.tags, joined(vec![&way.nodes]).map(|rings| [rings, Vec::new()]))?;
    }
    for (id, relation) in elements
        .relations
        .iter()
        .filter(|(_, own)| own.tags.get("type") == Some("multipolygon") && is_wanted(&own.tags))
    {
        let rings = rings_of(relation, false, elements).zip(rings_of(relation, true, elements));
        add(format!("relation/{id}"), &relation.tags, rings.map(Into::into))?;
    }
    Ok((areas, incomplete))
}

fn rings_of(relation: &Relation, is_inner: bool, elements: &Elements) -> Option<Vec<Vec<i64>>> {
    let members = relation.members.iter().filter(|(_, own)| *own == is_inner);
    let ways: Vec<&[i64]> = members.map(|(id, _)| Some(&elements.ways.get(id)?.nodes[..])).collect::<Option<_>>()?;
    (ways.iter().map(|way| way.len() as u64).sum::<u64>() <= limit::FACE_CORNERS.most).then(|| joined(ways))?
}

/// The ways, end to end in closed rings. `None` if one is left open.
fn joined(ways: Vec<&[i64]>) -> Option<Vec<Vec<i64>>> {
    let mut ends: Map<i64, Vec<usize>> = Map::default();
    for (index, way) in ways.iter().enumerate() {
        [way.first()?, way.last()?].into_iter().for_each(|&end| ends.entry(end).or_default().push(index));
    }
    let mut is_used = vec![false; ways.len()];
    let mut rings = Vec::new();
    for (first, way) in ways.iter().enumerate() {
        if std::mem::replace(&mut is_used[first], true) {
            continue;
        }
        let mut ring = way.to_vec();
        while let Some(end) = ring.pop().filter(|end| ring.first().is_some_and(|start| start != end)) {
            let meeting = ends.get_mut(&end)?;
            let next = std::iter::from_fn(|| meeting.pop()).find(|&index| !is_used[index])?;
            is_used[next] = true;
            if ways[next][0] == end { ring.extend(ways[next]) } else { ring.extend(ways[next].iter().rev()) }
        }
        rings.extend((ring.len() >= 3).then_some(ring));
    }
    Some(rings)
}

/// Each outer ring with the inner ones that lie in it. `None` if a node is missing.
fn polygons(
    [outer, inner]: [Vec<Vec<i64>>; 2],
    elements: &Elements,
    projection: &MapProjection,
) -> Option<Vec<Polygon>> {
    let placed = |ring: Vec<i64>| {
        let corners = ring.iter().map(|node| Some(projection.metres(*elements.nodes.get(node)?)));
        Some(Polygon(vec![corners.collect::<Option<_>>()?]))
    };
    let mut polygons: Vec<Polygon> = outer.into_iter().map(placed).collect::<Option<_>>()?;
    let outlines = polygons.clone();
    for hole in inner {
        let hole = placed(hole)?;
        let within = hole.inner_point();
        if let Some(index) = outlines.iter().position(|outline| outline.contains(within)) {
            polygons[index].0.extend(hole.0);
        }
    }
    polygons.retain(|polygon| polygon.area() > 0.01);
    (!polygons.is_empty()).then_some(polygons)
}
