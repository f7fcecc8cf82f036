//! From the parts of a mapped building to volumes. The map gives outlines and heights, so nothing has to be fitted.

use glam::{DVec2, Vec3Swizzles};
use lancet_blocks::Direction;
use lancet_building::geometry::{Set, bounds_of, cell, moved};
use lancet_building::massing::{Purpose, broad_parts, trace_footprint};
use lancet_building::plan::{
    Feature, Footprint, MAX_HEIGHT, MIN_HEIGHT, MIN_SPAN, Outline, Roof, RoofShape, Volume, Wish,
};

use super::church;
use crate::map::{MapBuilding, MapPart, MapRoof, Polygon};
use crate::place::PlacedModel;

/// A part that is narrower than so many blocks is a column, a cross or a buttress.
const NARROWEST: f64 = 1.8;
/// In metres: the highest that a roof rises which the map does not describe, over rooms and over a hall.
const USUAL_RISES: [f64; 2] = [6.0, 9.0];

/// The volumes, from the lowest up.
pub fn volumes(building: &MapBuilding, placed: &PlacedModel) -> Vec<Volume> {
    let mut parts = Vec::from_iter(&building.parts);
    parts.sort_by(|a, b| a.base.total_cmp(&b.base).then(b.polygon.area().total_cmp(&a.polygon.area())));
    let mut volumes: Vec<Volume> = Vec::new();
    for part in parts {
        let polygon =
            Polygon(part.polygon.0.iter().map(|ring| ring.iter().map(|&at| place(placed, at)).collect()).collect());
        let [base, eaves] =
            [part.base, part.eaves].map(|height| ((height * placed.scale).round() as i32).min(MAX_HEIGHT));
        let is_bare_hall = building.purpose == Purpose::Hall && building.parts.len() == 1 && part.roof.is_none();
        for footprint in footprints(&polygon) {
            if is_bare_hall && let Some(parts) = church::divided(&footprint, eaves, placed.scale) {
                volumes.extend(parts);
                continue;
            }
            let blocks = Set::from_iter(footprint.blocks());
            let top = eaves + (part.rise * placed.scale) as i32;
            let buries = |host: &Volume| {
                host.base <= base && host.eaves >= top && blocks.is_subset(&Set::from_iter(host.footprint.blocks()))
            };
            if volumes.iter().any(buries) {
                continue;
            }
            let roof_over = |footprint: &Footprint| roof(part, footprint, building.purpose, placed);
            if let Some(host) = volumes.iter_mut().rev().find(|host| is_continued(host, &footprint, [base, eaves, top]))
            {
                host.eaves = host.eaves.max(eaves);
                host.roof = roof_over(&host.footprint);
                continue;
            }
            let eaves = eaves.max(MIN_HEIGHT);
            let under = volumes.iter().filter(|other| other.footprint.blocks().iter().any(|at| blocks.contains(at)));
            let base = base.min(eaves - MIN_HEIGHT).min(under.map(|other| other.eaves).max().unwrap_or(0));
            let storeys = part.levels.filter(|_| building.purpose == Purpose::Rooms);
            let storeys = storeys.map(|levels| levels.clamp(1, ((eaves - base - 1) / MIN_HEIGHT).max(1) as u32));
            volumes.push(Volume { base, storeys, ..Volume::new("", footprint.clone(), eaves, roof_over(&footprint)) });
        }
    }
    volumes
}

/// The doors and gateways that the map shows.
pub fn wishes(building: &MapBuilding, placed: &PlacedModel) -> Vec<Wish> {
    let wish =
        |at: &DVec2, feature| Wish::at(cell(place(placed, *at).floor().to_array().map(|part| part as i32), 1), feature);
    let gateways = building.passages.iter().map(|at| wish(at, Feature::Gateway));
    gateways.chain(building.entrances.iter().map(|at| wish(at, Feature::Door))).collect()
}

fn place(placed: &PlacedModel, at: DVec2) -> DVec2 {
    placed.transform.transform_point3(at.extend(0.0)).xz()
}

/// One for each piece that is left without its buttresses, or a small box for a turret.
fn footprints(polygon: &Polygon) -> Vec<Footprint> {
    let [min, max] = polygon.bounds();
    let row = |z: i32| {
        let spans = polygon.spans(f64::from(z) + 0.5).into_iter();
        spans.flat_map(move |[from, to]| ((from - 0.5).ceil() as i32..=(to - 0.5).floor() as i32).map(move |x| [x, z]))
    };
    let blocks = Vec::from_iter((min.y as i32..=max.y as i32).flat_map(row));
    let size = max - min;
    if let Some(outline) = centred_outline(polygon).filter(|_| size.min_element() >= NARROWEST) {
        let across = (size.element_sum() / 2.0).round().max(MIN_SPAN.into());
        let at = ((min + max - across) / 2.0).round().to_array().map(|part| part as i32);
        return vec![Footprint::Boxed {
            at,
            size: [across as i32; 2],
            outline: if across < 5.0 { Outline::Rectangle } else { outline },
        }];
    }
    let traced = Vec::from_iter(broad_parts(&blocks).iter().filter_map(|piece| trace_footprint(piece, |_| true)));
    if traced.is_empty() && size.min_element() >= NARROWEST && polygon.area() >= 0.6 * size.element_product() {
        let size = size.round().max(DVec2::splat(MIN_SPAN.into()));
        let [at, size] = [((min + max - size) / 2.0).round(), size].map(|pair| pair.to_array().map(|part| part as i32));
        return vec![Footprint::rectangle(at, size)];
    }
    traced
}

/// Whether it is a circle or a regular polygon.
fn centred_outline(polygon: &Polygon) -> Option<Outline> {
    let [corners] = &polygon.0[..] else { return None };
    let middle = polygon.bounds().iter().sum::<DVec2>() / 2.0;
    let radius = corners.iter().map(|at| at.distance(middle)).fold(0.0, f64::max);
    let is_regular = corners.len() >= 6 && polygon.area() >= 2.45 * radius * radius;
    is_regular.then_some(if corners.len() <= 10 { Outline::Octagon } else { Outline::Round })
}

/// Whether a part only carries `host` on upwards, or is no more than its roof.
fn is_continued(host: &Volume, footprint: &Footprint, [base, eaves, top]: [i32; 3]) -> bool {
    let [own, other] = [footprint, &host.footprint].map(Footprint::bounds);
    let strays = own.as_flattened().iter().zip(other.as_flattened()).map(|(a, b)| (a - b).abs()).max().unwrap_or(0);
    let is_on_top = base <= host.eaves + 2
        && top >= host.eaves
        && (host.roof.shape == RoofShape::Flat || host.roof.pitch <= Some(0.5));
    is_on_top && (*footprint == host.footprint || (strays <= 1 && base > 0 && eaves - host.eaves < MIN_HEIGHT))
}

fn roof(part: &MapPart, footprint: &Footprint, purpose: Purpose, placed: &PlacedModel) -> Roof {
    let [min, max] = bounds_of(&footprint.blocks());
    let fall = placed.transform.transform_vector3(part.downhill.extend(0.0)).xz();
    let heading = |side: &Direction| DVec2::from(moved([0, 0], *side, 1).map(f64::from)).dot(fall);
    let downhill =
        Direction::ALL.into_iter().max_by(|a, b| heading(a).total_cmp(&heading(b))).unwrap_or(Direction::South);
    let axis = usize::from(downhill.is_across(Direction::East));
    let half_span = f64::from(footprint.widest_square()) / 2.0;
    let outline = footprint.outline();
    let is_centred = matches!(outline, Some(Outline::Round | Outline::Octagon));
    let has_one_ridge = outline == Some(Outline::Rectangle) || footprint.corner_count() == 4;
    let ridge = has_one_ridge.then_some([Direction::South, Direction::East][axis]);
    let rise = part.rise * placed.scale;
    let sloped = |shape: RoofShape, run: f64| Roof::new(shape).pitched(laid_pitch(rise / run));
    match part.roof {
        None if is_centred && purpose != Purpose::Defence => Roof::new(RoofShape::Pyramidal),
        None if part.is_height_guessed || part.levels.is_some() => {
            let highest = USUAL_RISES[usize::from(purpose == Purpose::Hall)] * placed.scale;
            let is_deep = half_span > highest + 1.0;
            let shape = if is_deep { RoofShape::Hipped } else { RoofShape::Gabled };
            Roof { rise: is_deep.then_some((0.8 * highest).ceil() as u32), ..Roof::new(shape).pitched(1.0) }
        }
        None | Some(MapRoof::Flat) => Roof::new(RoofShape::Flat),
        Some(_) if rise < 0.75 => Roof::new(RoofShape::Flat),
        Some(MapRoof::Gabled) if outline == Some(Outline::Rectangle) => {
            Roof { direction: ridge, ..sloped(RoofShape::Gabled, f64::from(max[axis] - min[axis]) / 2.0) }
        }
        Some(MapRoof::Gabled) => Roof { direction: ridge, ..sloped(RoofShape::Gabled, half_span) },
        Some(MapRoof::Hipped) => sloped(RoofShape::Hipped, half_span),
        Some(MapRoof::Mansard) => Roof { rise: Some(rise.ceil() as u32), ..Roof::new(RoofShape::Hipped).pitched(2.0) },
        Some(MapRoof::Skillion) => {
            sloped(RoofShape::LeanTo, f64::from(max[axis] - min[axis])).towards(downhill.opposite())
        }
        Some(MapRoof::Pyramidal) if outline == Some(Outline::Round) => sloped(RoofShape::Conical, half_span),
        Some(MapRoof::Pyramidal) if is_centred && rise >= 3.5 * half_span => sloped(RoofShape::Spire, half_span),
        Some(MapRoof::Pyramidal) => sloped(RoofShape::Pyramidal, half_span),
        Some(MapRoof::Dome) => sloped(RoofShape::Domed, half_span),
    }
}

/// In halves, but for the lowest.
fn laid_pitch(measured: f64) -> f32 {
    Roof::clamp_pitch((2.0 * measured).round() as f32 / 2.0)
}
