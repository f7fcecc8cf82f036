//! Making exact what is nearly so, where that costs little.

use lancet_blocks::Direction::{self, East, North, South, West};

use super::assembly::{Assembly, are_near};
use super::primitive::{Primitive, Profile};
use crate::geometry::{Raster, Spot, bounds_of};
use crate::plan::{Corner, Outline, RoofShape};

/// What a snap may cost, in plain volumes.
const ALLOWANCE: f32 = 1.0;
/// The same for a snap that closes a slit, or makes a building symmetric.
const WIDE_ALLOWANCE: f32 = 3.0;
/// The same for making one roof of two that lie on each other.
const MERGE_ALLOWANCE: f32 = 5.0;
/// The share of a building's columns that must match their images, for it to be taken as symmetric.
const SYMMETRIC_SHARE: f32 = 0.55;
/// How far each wall of a volume may be from that of another's image, for the two to be a pair.
const PAIR_DISTANCE: i32 = 2;

pub fn snap(assembly: &mut Assembly, heights: &Raster<f32>) {
    for index in (0..assembly.primitives().count()).rev() {
        if let Some(aisles) = aisles(&member(assembly, index), &assembly.shown(index)) {
            assembly.try_split(index, aisles, WIDE_ALLOWANCE);
        }
    }
    while merge_roofs(assembly) {}
    let mut order = Vec::from_iter(0..assembly.primitives().count());
    let bulk = |own: &Primitive| own.base.footprint().blocks().len() as i32 * own.profile.eaves;
    order.sort_by_cached_key(|&index| -bulk(&member(assembly, index)));
    for (rank, &index) in order.iter().enumerate() {
        try_any(assembly, index, squared(&member(assembly, index)), WIDE_ALLOWANCE);
        for &other in &order[..rank] {
            let host = member(assembly, other);
            let is_near = |own: &Primitive| are_near(own.base.footprint().bounds(), host.base.footprint().bounds(), 2);
            if is_near(&member(assembly, index)) {
                try_any(assembly, index, levelled(&member(assembly, index), &host), ALLOWANCE);
                align(assembly, index, &host);
            }
        }
    }
    for axis in 0..2 {
        if let Some(sum) = mirror_plane(heights, axis) {
            order.iter().for_each(|&index| symmetrise(assembly, index, axis, sum));
        }
    }
    assembly.prune();
}

fn member(assembly: &Assembly, index: usize) -> Primitive {
    assembly.primitive(index).clone()
}

fn try_any(assembly: &mut Assembly, index: usize, choices: Vec<Primitive>, allowance: f32) -> bool {
    try_cheapest(assembly, &Vec::from_iter(choices.into_iter().map(|choice| vec![(index, choice)])), allowance)
}

/// Makes one of the `choices`, which is among the cheapest.
fn try_cheapest(assembly: &mut Assembly, choices: &[Vec<(usize, Primitive)>], allowance: f32) -> bool {
    [0.1, 0.25, 0.5, 1.0]
        .into_iter()
        .any(|share| choices.iter().any(|choice| assembly.try_changes(choice, share * allowance)))
}

/// Makes one roof of two, where a parapet or a row of dormers was taken for a roof of its own. False if it finds none.
fn merge_roofs(assembly: &mut Assembly) -> bool {
    let all = Vec::from_iter(assembly.primitives().cloned());
    let pairs = (0..all.len()).flat_map(|inner| (0..all.len()).map(move |outer| (inner, outer)));
    let mut stacked = pairs.filter(|&(inner, outer)| inner != outer && rises_out_of(&all[inner], &all[outer]));
    stacked.any(|(inner, outer)| assembly.try_merge(inner, outer, MERGE_ALLOWANCE))
}

/// Whether `inner` is a ridge that runs along most of `outer`, with no walls of its own to show.
fn rises_out_of(inner: &Primitive, outer: &Primitive) -> bool {
    let Some((([min, max], _), ([outer_min, outer_max], _))) = inner.upright().zip(outer.upright()) else {
        return false;
    };
    let along = usize::from(outer_max[1] - outer_min[1] > outer_max[0] - outer_min[0]);
    let setbacks = [0, 1].map(|axis| (min[axis] - outer_min[axis]).min(outer_max[axis] - max[axis]));
    let slope = if outer.shape == RoofShape::Flat { 0.0 } else { outer.profile.pitch };
    matches!(inner.shape, RoofShape::Gabled | RoofShape::Hipped)
        && setbacks.iter().all(|&setback| setback >= -1)
        && 4 * (max[along] - min[along]) >= 3 * (outer_max[along] - outer_min[along])
        && (inner.profile.eaves - outer.profile.eaves) as f32 <= slope * setbacks[1 - along] as f32 + 1.5
}

/// The lean-tos that a gabled roof is, if its ridge is buried under a nave. `shown` are the columns that are not.
fn aisles(own: &Primitive, shown: &[Spot]) -> Option<Vec<Primitive>> {
    let (bounds, _) = own.upright().filter(|&(_, outline)| outline == Outline::Rectangle)?;
    let across = usize::from(own.direction.is_across(North));
    // Twice its distance from the ridge.
    let offset = |at: &Spot| 2 * at[across] + 1 - bounds[0][across] - bounds[1][across];
    if own.shape != RoofShape::Gabled || shown.iter().any(|at| offset(at).abs() <= 2) {
        return None;
    }
    let aisle = |(side, direction): (i32, Direction)| {
        let slope = Vec::from_iter(shown.iter().copied().filter(|at| offset(at).signum() == side));
        let profile = Profile { cut: None, ..own.profile };
        Primitive { shape: RoofShape::LeanTo, direction, profile, ..own.within(bounds_of(&slope)) }
    };
    Some([-1, 1].into_iter().zip([[East, West], [South, North]][across]).map(aisle).collect())
}

/// With one wall moved to `line`, and its ridge kept where it was or not.
fn with_wall(own: &Primitive, mut bounds: [Corner; 2], (end, axis): (usize, usize), line: i32) -> Vec<Primitive> {
    let growth = (line - bounds[end][axis]) * [-1, 1][end];
    bounds[end][axis] = line;
    let drop = if own.shape == RoofShape::Flat {
        0
    } else {
        (own.profile.pitch.min(2.0) * growth as f32 / 2.0).round() as i32
    };
    vec![own.within(bounds), own.within(bounds).raised(-drop)]
}

/// A tower that is a little longer than it is wide.
fn squared(own: &Primitive) -> Vec<Primitive> {
    let Some((bounds @ [min, max], _)) = own.upright() else { return Vec::new() };
    let size = [0, 1].map(|axis| max[axis] - min[axis]);
    let most = 1 + i32::from(own.is_tower());
    if !(1..=most).contains(&(size[0] - size[1]).abs()) || matches!(own.shape, RoofShape::Gabled | RoofShape::LeanTo) {
        return Vec::new();
    }
    let squaring = |(end, axis): (usize, usize)| {
        with_wall(own, bounds, (end, axis), bounds[end][axis] + (size[1 - axis] - size[axis]) * [-1, 1][end])
    };
    [(0, 0), (1, 0), (0, 1), (1, 1)].into_iter().flat_map(squaring).collect()
}

/// With the eaves of its host, and the pitch too if that is near.
fn levelled(own: &Primitive, host: &Primitive) -> Vec<Primitive> {
    let Profile { eaves, pitch, .. } = host.profile;
    let is_near =
        (own.profile.eaves - eaves).abs() <= 1 && (own.shape == RoofShape::Flat) == (host.shape == RoofShape::Flat);
    let profiles = [Profile { eaves, pitch, ..own.profile }, Profile { eaves, ..own.profile }];
    profiles.into_iter().filter(|_| is_near).map(|profile| Primitive { profile, ..own.clone() }).collect()
}

/// Closes a slit between it and its host, centres it on the host, or else makes its walls flush with the host's.
fn align(assembly: &mut Assembly, index: usize, host: &Primitive) {
    let Some((fixed, host_outline)) = host.upright() else { return };
    for (axis, end) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let own = member(assembly, index);
        let Some((bounds, outline)) = own.upright() else { return };
        let along = 1 - axis;
        let overlap = bounds[1][along].min(fixed[1][along]) - bounds[0][along].max(fixed[0][along]);
        let gap = (fixed[1 - end][axis] - bounds[end][axis]) * [-1, 1][end];
        let offsets = [0, 1].map(|end| bounds[end][axis] - fixed[end][axis]);
        let is_square = outline == Outline::Rectangle && host_outline == Outline::Rectangle;
        if (1..=2).contains(&gap) && overlap >= 3 {
            try_any(assembly, index, with_wall(&own, bounds, (end, axis), fixed[1 - end][axis]), WIDE_ALLOWANCE);
        } else if end == 0 && (1..=2).contains(&(offsets[0] + offsets[1]).abs()) {
            try_any(assembly, index, centred(&own, axis, fixed[0][axis] + fixed[1][axis]), ALLOWANCE);
        } else if is_square && overlap >= 0 && offsets[end].abs() == 1 && offsets[0] + offsets[1] != 0 {
            try_any(assembly, index, with_wall(&own, bounds, (end, axis), fixed[end][axis]), ALLOWANCE);
        }
    }
}

/// With its two walls across `axis` at places that add up to `sum`. What is square stays square.
fn centred(own: &Primitive, axis: usize, sum: i32) -> Vec<Primitive> {
    let Some(([min, max], _)) = own.upright() else { return Vec::new() };
    let is_square = max[0] - min[0] == max[1] - min[1];
    let between = |least: i32| {
        let mut bounds = [min, max];
        [bounds[0][axis], bounds[1][axis]] = [least, sum - least];
        let growth = (sum - 2 * least - max[axis] + min[axis]) * i32::from(is_square);
        bounds[0][1 - axis] -= growth / 2;
        bounds[1][1 - axis] += growth - growth / 2;
        [0, 1, -1].map(|rows| own.within(bounds).raised(rows))
    };
    let other = sum - max[axis];
    (min[axis].min(other)..=min[axis].max(other)).flat_map(between).collect()
}

/// Twice the place along `axis` of the plane in which the building is most like itself, if it is like enough.
fn mirror_plane(heights: &Raster<f32>, axis: usize) -> Option<i32> {
    let built = Vec::from_iter(heights.spots_where(|&height| height > 0.0));
    let [min, max] = bounds_of(&built);
    let likeness = |sum: i32| {
        let agreement = |&at: &Spot| {
            let mut image = at;
            image[axis] = sum - 1 - at[axis];
            1.0 / (1.0 + ((heights.at(at) - heights.at(image)) / 1.5).powi(2))
        };
        (built.iter().map(agreement).sum::<f32>() / built.len() as f32, sum)
    };
    let reach = (max[axis] - min[axis]) / 3;
    let sums = min[axis] + max[axis] - reach..=min[axis] + max[axis] + reach;
    sums.map(likeness)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .filter(|&(share, _)| share >= SYMMETRIC_SHARE)
        .map(|(_, sum)| sum)
}

/// Centres a volume that is nearly its own image, or makes it the image of its fellow.
fn symmetrise(assembly: &mut Assembly, index: usize, axis: usize, sum: i32) {
    let own = member(assembly, index);
    let Some(image) = own.mirrored(axis, sum) else { return };
    let is_like = |other: &Primitive| {
        let [a, b] = [&image, other].map(|primitive| primitive.base.footprint().bounds());
        let is_near = a.as_flattened().iter().zip(b.as_flattened()).all(|(a, b)| (a - b).abs() <= PAIR_DISTANCE);
        is_near && (other.profile.eaves - own.profile.eaves).abs() <= 3 + own.profile.eaves / 10
    };
    if is_like(&own) {
        try_any(assembly, index, centred(&own, axis, sum), WIDE_ALLOWANCE);
        return;
    }
    let fellow = assembly.primitives().enumerate().find(|(_, other)| is_like(other)).map(|(fellow, _)| fellow);
    if let Some(fellow) = fellow {
        let reverse = member(assembly, fellow).mirrored(axis, sum).map(|image| vec![(index, image)]);
        try_cheapest(assembly, &Vec::from_iter([vec![(fellow, image)]].into_iter().chain(reverse)), WIDE_ALLOWANCE);
    }
}
