//! The footprints that a volume might have, given a level set that it lies in.

use std::cmp::Reverse;

use lancet_blocks::Direction::{self, East, North, South, West};

use super::contour;
use super::level_set::LevelSet;
use super::survey::Survey;
use crate::geometry::{Spot, moved};
use crate::plan::{Corner, Footprint, MIN_SPAN, Outline, check_footprint};

/// How many of the largest rectangles round a seed are tried.
const RECTANGLES: usize = 4;
/// The least share of a footprint that must be in the level set.
const INSIDE: f32 = 0.88;

/// Rectangles, apses, octagons and circles. `whole` is `set` with what it runs into, and `summit` is the box of its top.
pub fn boxes(set: &LevelSet, whole: &LevelSet, seed: Spot, summit: [Corner; 2]) -> Vec<Footprint> {
    let rectangles = rectangles(set, seed);
    let mut shaped = Vec::from_iter(rectangles.iter().flat_map(|&bounds| apses(set, bounds)));
    shaped.extend(Direction::ALL.map(|end| Footprint::between(set.bounds, Outline::apse(end))));
    for bounds in [set.bounds, concentric(set, summit)].into_iter().chain(squares(set.bounds)) {
        shaped.extend([Outline::Octagon, Outline::Round].map(|outline| Footprint::between(bounds, outline)));
    }
    let has_cut_corner = |footprint: &Footprint| {
        let [[west, north], [east, south]] = footprint.bounds();
        [[west, north], [east - 1, north], [east - 1, south - 1], [west, south - 1]].iter().any(|&at| !set.contains(at))
    };
    shaped.retain(|footprint| check_footprint(footprint).is_ok() && has_cut_corner(footprint));
    shaped.retain(|footprint| lies_in(whole, footprint));
    rectangles.into_iter().map(|bounds| Footprint::between(bounds, Outline::Rectangle)).chain(shaped).collect()
}

/// The set's own outline, and the rectangle round it if it stands at an angle.
pub fn polygons(survey: &Survey, set: &LevelSet, whole: &LevelSet) -> Vec<Footprint> {
    let rings = contour::rings(&set.spots, |at| set.contains(at));
    let Some((outline, holes)) = rings.split_first() else { return Vec::new() };
    // A hole that another volume stands in is no court.
    let is_court = |hole: &&Vec<Corner>| {
        let blocks = Footprint::polygon(hole.to_vec()).blocks();
        blocks.len() >= (MIN_SPAN * MIN_SPAN) as usize && !blocks.iter().all(|&at| survey.is_claimed(at))
    };
    let holes = Vec::from_iter(holes.iter().filter(is_court).map(|hole| contour::simplified(hole)));
    let traced = Footprint::Polygon { corners: contour::simplified(outline), holes };
    let tilted = traced.is_slanted().then(|| Footprint::polygon(contour::tilted_box(outline)));
    let is_rectangle = |footprint: &Footprint| footprint.corner_count() == 4 && !footprint.is_slanted();
    let is_usable = |footprint: &Footprint| {
        !is_rectangle(footprint) && check_footprint(footprint).is_ok() && lies_in(whole, footprint)
    };
    tilted.into_iter().chain([traced]).filter(is_usable).collect()
}

fn lies_in(set: &LevelSet, footprint: &Footprint) -> bool {
    let blocks = footprint.blocks();
    blocks.iter().filter(|&&at| set.contains(at)).count() as f32 >= INSIDE * blocks.len() as f32
}

/// How many steps from `from` stay in the set.
fn extent(set: &LevelSet, from: Spot, direction: Direction) -> i32 {
    (1..).take_while(|&steps| set.contains(moved(from, direction, steps))).count() as i32
}

/// The largest of the rectangles in the set that hold `seed` and cannot grow.
fn rectangles(set: &LevelSet, seed @ [x, z]: Spot) -> Vec<[Corner; 2]> {
    // Going one way along the seed's row: each distance after which the room to the north or the south narrows.
    let stretches = |direction: Direction| {
        let mut stretches: Vec<(i32, [i32; 2])> = Vec::new();
        for steps in 0..=extent(set, seed, direction) {
            let own = [North, South].map(|side| extent(set, moved(seed, direction, steps), side));
            match stretches.last_mut() {
                Some((end, room)) if own[0] >= room[0] && own[1] >= room[1] => *end = steps,
                Some(&mut (_, room)) => stretches.push((steps, [own[0].min(room[0]), own[1].min(room[1])])),
                None => stretches.push((steps, own)),
            }
        }
        stretches
    };
    let [western, eastern] = [West, East].map(stretches);
    let mut found = Vec::new();
    for (_, west_room) in &western {
        for (_, east_room) in &eastern {
            let [north, south] = [0, 1].map(|side| west_room[side].min(east_room[side]));
            let [west, east] = [&western, &eastern].map(|stretches| {
                let roomy = stretches.iter().take_while(|(_, room)| room[0] >= north && room[1] >= south);
                roomy.last().map_or(0, |(end, _)| *end)
            });
            found.push([[x - west, z - north], [x + east + 1, z + south + 1]]);
        }
    }
    found.retain(|[min, max]| (0..2).all(|axis| max[axis] - min[axis] >= MIN_SPAN));
    found.sort_by_key(|&bounds @ [min, max]| (Reverse((max[0] - min[0]) * (max[1] - min[1])), bounds));
    found.dedup();
    found.truncate(RECTANGLES);
    found
}

/// A rectangle with whatever narrows from the middle of one of its ends.
fn apses(set: &LevelSet, [min, max]: [Corner; 2]) -> impl Iterator<Item = Footprint> {
    Direction::ALL.into_iter().filter_map(move |end| {
        let axis = usize::from(matches!(end, North | South));
        let far = usize::from(matches!(end, East | South));
        let mut bounds = [min, max];
        let mut middle = [0, 1].map(|axis| (min[axis] + max[axis]) / 2);
        middle[axis] = bounds[far][axis] - far as i32;
        let depth = extent(set, middle, end);
        bounds[far][axis] += [-depth, depth][far];
        (2..=max[1 - axis] - min[1 - axis]).contains(&depth).then(|| Footprint::between(bounds, Outline::apse(end)))
    })
}

/// The summit's box, grown on all sides until it meets the edge of the set.
fn concentric(set: &LevelSet, [min, max]: [Corner; 2]) -> [Corner; 2] {
    let [x, z] = [0, 1].map(|axis| (min[axis] + max[axis]) / 2);
    let rays = [([x, min[1]], North), ([max[0] - 1, z], East), ([x, max[1] - 1], South), ([min[0], z], West)];
    let growth = rays.into_iter().map(|(from, direction)| extent(set, from, direction)).min().unwrap_or(0);
    [min.map(|least| least - growth), max.map(|most| most + growth)]
}

/// The two squares that a box may be part of, if a tower is half sunk in a wall.
fn squares([min, max]: [Corner; 2]) -> [[Corner; 2]; 2] {
    let side = (max[0] - min[0]).max(max[1] - min[1]);
    [[min, min.map(|least| least + side)], [max.map(|most| most - side), max]]
}
