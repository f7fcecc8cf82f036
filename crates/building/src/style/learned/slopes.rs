//! Taking a roof from an example: the courses that repeat along it, and the chimneys and dormers that stand on it.

use std::cmp::Reverse;

use lancet_blocks::Direction::{self, North};
use lancet_parts::Token;

use super::RoofFeature;
use crate::analysis::{Analysis, LONGEST, REACH, Wing};
use crate::geometry::{Map, Set, Spot, cell, flood, moved, reach, sides};
use crate::section::{Look, Panel, Section, SectionBlock};

/// The rows over a course that cresting and finials may fill.
const CRESTING: i32 = 6;
/// The columns at a gable that are kept as they are, for its coping.
pub const VERGE: i32 = 2;
/// How far one may overhang. What goes further is a hoist or a sign.
const FURTHEST_VERGE: usize = 3;
/// The widest dormer.
const WIDEST_FEATURE: usize = 7;

/// Whether the left and the right end of its roof is over a gable that can be seen.
pub fn verges(wing: &Wing) -> [bool; 2] {
    let front = wing.roof.front;
    [front.clockwise(), front.anticlockwise()].map(|side| wing.wall(side).is_some_and(|wall| wall.is_gable))
}

/// Of `verges`, without one that has a chimney or the like on it, where the other has none.
pub fn plainer_verges(slope: &Section, length: i32, verges: [bool; 2]) -> [bool; 2] {
    let mass = |columns| {
        let points = Panel { columns, rows: 2..CRESTING + 1 }.points();
        points.map(|point| slope.inwards(point).filter(|(_, block)| block.is_bulky()).count()).sum::<usize>()
    };
    let masses = [-REACH..VERGE, length - VERGE..length + REACH].map(mass);
    [0, 1].map(|end| verges[end] && !(verges[1 - end] && masses[end] > 2 * masses[1 - end] + 4))
}

/// The roof laid flat. Where a hip, a chimney or another wing breaks a course, it is made good from the column that is
/// most alike.
pub fn slope(analysis: &Analysis, wing: &Wing, length: i32) -> Section {
    let (roof, example) = (&wing.roof, &analysis.example);
    let front = roof.front;
    let courses = roof.tops.len() as i32;
    let steepest = roof.tops.windows(2).map(|pair| pair[1] - pair[0]).fold(1, i32::max);
    let [has_left, has_right] = verges(wing);
    let has_right = has_right && length == wing.length(front);
    let is_verge = |column: i32| (has_left && column < VERGE) || (has_right && column >= length - VERGE);
    let extent = Panel { columns: -REACH..length + REACH, rows: -steepest - 1..CRESTING + steepest + 1 };
    let spot = |column: i32, run: i32| wing.planes.spot(front, column, -run);
    let found = Section::from_fn(extent.clone(), 1 - courses..1, |[column, row], out| {
        let step = (roof.top(-out) - roof.top(-out - 1)).max(1);
        // Behind a turret, a verge is as it is further up.
        let run = (-out..courses).step_by(2).find(|&run| !analysis.is_in_turret(spot(column, run)))?;
        let block = example.seen_from(front, cell(spot(column, run), roof.top(run) + row));
        // The arms of a gable's cross are high over the course beside the ridge.
        let highest = CRESTING + if run == courses - 2 && is_verge(column) { steepest } else { 0 };
        // The lining goes with it, but not the lamps that hang from that.
        block
            .filter(|block| {
                (-step - 1..=highest).contains(&row) && (row >= 0 || block.is_bulky() || !(0..length).contains(&column))
            })
            .cloned()
    });

    let excess = |column: i32, run: i32| example.top(spot(column, run)) - roof.top(run);
    let is_askew = |column: i32, run: i32| {
        found.get([column, 0], -run).is_some_and(|block| matches!(block.token, Token::StairBottom(way) if way != North))
    };
    let is_in_slope = |column: i32, run: i32| {
        let is_in_hip = |side: Direction, inset: i32| !roof.gables[side as usize] && !roof.is_flat() && inset <= run;
        let is_inner = (1..length - 1).contains(&column) && !is_verge(column);
        is_inner
            && !is_askew(column, run)
            && !analysis.is_in_turret(spot(column, run))
            && !is_in_hip(front.clockwise(), column)
            && !is_in_hip(front.anticlockwise(), wing.length(front) - 1 - column)
    };
    let top = |column: i32, run: i32| Look::of(found.get([column, 0], -run));
    let usual_of = |runs: std::ops::Range<i32>| {
        let tops = Vec::from_iter(runs.flat_map(|run| (1..length - 1).map(move |column| top(column, run))));
        tops.iter()
            .copied()
            .max_by_key(|look| tops.iter().take(LONGEST as usize).filter(|other| *other == look).count())
    };
    let usual =
        Vec::from_iter((0..courses).map(|run| usual_of(if roof.is_flat() { 1..courses.min(4) } else { run..run + 1 })));
    let is_rib = |column: i32| {
        let runs = Vec::from_iter((0..courses).filter(|&run| is_in_slope(column, run)));
        let differs = |&&run: &&i32| excess(column, run) != 0 || Some(top(column, run)) != usual[run as usize];
        runs.iter().all(|&run| excess(column, run).abs() <= 1)
            && runs.iter().filter(differs).count() >= (runs.len() / 2 + 1).max(2)
    };
    let ribs = Vec::from_iter((0..length).filter(|&column| !roof.is_flat() && is_rib(column)));
    let ribs = Vec::from_iter(ribs.chunk_by(|a, b| a + 1 == *b).filter(|rib| rib.len() <= 2));
    let ribs = Set::from_iter(ribs.iter().filter(|_| ribs.len() >= 2 || has_left).copied().flatten().copied());
    let shapes = |column: i32, run: i32| [-2, -1, 0].map(|row| found.get([column, row], -run).map(|block| block.token));
    let usual_shapes = |run: i32| {
        let is_plain = |column: &i32| is_in_slope(*column, run) && excess(*column, run) == 0 && !ribs.contains(column);
        let all = Vec::from_iter((0..length).filter(is_plain).map(|column| shapes(column, run)));
        let blocks = |own: &[Option<Token>; 3]| own.iter().flatten().count();
        all.iter().copied().max_by_key(|own| (all.iter().filter(|other| *other == own).count(), Reverse(blocks(own))))
    };
    let usual_shapes = Vec::from_iter((0..courses).map(usual_shapes));
    // What lies about on a flat roof is not its covering.
    let is_regular = |column: i32, run: i32| {
        let is_covering = !roof.is_flat() || Some(top(column, run)) == usual[run as usize];
        is_in_slope(column, run)
            && is_covering
            && (ribs.contains(&column)
                || (excess(column, run) == 0 && Some(shapes(column, run)) == usual_shapes[run as usize]))
    };
    let regular =
        Vec::from_iter((0..courses).map(|run| Vec::from_iter((0..length).filter(|&column| is_regular(column, run)))));

    let has_ridge = !roof.is_flat() && 2 * courses >= wing.planes.depth(front);
    let mut sources = Map::default();
    for run in 0..courses {
        let candidates = &regular[run as usize];
        let usual = |column: i32| candidates.iter().filter(|&&other| top(other, run) == top(column, run)).count();
        let candidates = Vec::from_iter(candidates.iter().map(|&column| (column, usual(column))));
        for column in (0..length).filter(|&column| !is_verge(column) && !is_regular(column, run)) {
            let lower = Vec::from_iter((1..run).rev().filter(|&run| is_regular(column, run)).take(3));
            let merit = |&&(other, usual): &&(i32, usize)| {
                let agreement = lower.iter().filter(|&&run| top(other, run) == top(column, run)).count();
                (ribs.contains(&other) == ribs.contains(&column), agreement, usual, Reverse(other.abs_diff(column)))
            };
            let nearest_level = || {
                (0..length)
                    .min_by_key(|&other| (is_askew(other, run), excess(other, run).abs(), other.abs_diff(length / 2)))
            };
            sources.extend(
                candidates
                    .iter()
                    .max_by_key(merit)
                    .map(|best| best.0)
                    .or_else(nearest_level)
                    .map(|other| ((column, run), other)),
            );
        }
    }
    Section::from_fn(extent, found.layers.clone(), |[column, row], out| {
        let column = sources.get(&(column, -out)).copied().unwrap_or(column);
        // What is not joined to the roof belongs to something else.
        let is_borne = (1..row).all(|below| found.get([column, below], out).is_some()) || is_verge(column);
        let beyond = if column < 0 { column + 1..0 } else { length..column };
        let is_joined = beyond.len() < FURTHEST_VERGE
            && beyond.into_iter().all(|between| (-1..=1).any(|row| found.get([between, row], out).is_some()));
        let is_roof = (0..length).contains(&column) || (is_verge(column) && is_joined);
        // What stands on a course would be repeated with it, all the way up.
        let is_own =
            row <= 0 || is_verge(column) || (out == 1 - courses && has_ridge) || (row == 1 && ribs.contains(&column));
        found.get([column, row], out).filter(|_| is_roof && is_borne && is_own).cloned()
    })
}

/// What stands well above the roof and is small, one of each size.
pub fn features(analysis: &Analysis, wing: &Wing) -> Vec<RoofFeature> {
    let (roof, example) = (&wing.roof, &analysis.example);
    let inset = |at: Spot, side: Direction| wing.planes.inset(at, side);
    let is_eaves = |side: &Direction| if roof.is_lean_to { *side == roof.front } else { !roof.gables[*side as usize] };
    let nearest_eaves = |at: Spot| roof.side_under(wing.planes, at);
    let excess = |at: Spot| example.top(at) - roof.top(inset(at, nearest_eaves(at)));
    let is_raised = |at: &Spot| {
        let is_inner = Direction::ALL
            .iter()
            .all(|side| inset(*at, *side) >= if is_eaves(side) { i32::from(roof.has_parapet) } else { VERGE });
        is_inner && excess(*at) > 0 && !analysis.is_in_turret(*at)
    };
    let is_apart =
        |at: &Spot| analysis.wings.iter().all(|other| other.planes == wing.planes || other.planes.distance(*at) > 1);

    let mut seen = Set::default();
    let mut kinds: Vec<(RoofFeature, Direction, Vec<i32>)> = Vec::new();
    for start in wing.planes.spots().filter(is_raised) {
        let mut spots = flood(&mut seen, [start], |at| sides(at).into_iter().filter(is_raised));
        let Some(&highest) = spots.iter().max_by_key(|&&at| excess(at)).filter(|&&at| excess(at) >= 2) else {
            continue;
        };
        let front = nearest_eaves(highest);
        // The front of a wall dormer stands in the parapet.
        let foremost = spots.iter().filter(|&&at| roof.has_parapet && inset(at, front) == 1);
        let pairs = Vec::from_iter(foremost.map(|&at| [at, moved(at, front, 1)]));
        if pairs.len() >= 3 && pairs.iter().all(|&[behind, before]| example.top(before) >= example.top(behind)) {
            spots.extend(pairs.iter().map(|[_, before]| before));
        }
        let place = |at: &Spot| [reach(wing.planes.spot(front, 0, 0), *at, front.anticlockwise()), inset(*at, front)];
        let Panel { columns, rows: runs } = Panel::around(&Vec::from_iter(spots.iter().map(place)));
        let is_rib = columns.len() <= 2 && runs.len() > 3;
        // A part of something that stands on the wall as well.
        let is_cut = spots.iter().flat_map(|&at| sides(at)).any(|at| !spots.contains(&at) && excess(at) > 3);
        if columns.len().max(runs.len()) > WIDEST_FEATURE || is_cut || is_rib || !spots.iter().all(is_apart) {
            continue;
        }
        let base = roof.top(runs.start);
        let top = spots.iter().map(|&at| example.top(at)).fold(base, i32::max);
        let extent = Panel { columns: 0..columns.len() as i32, rows: 0..top + 3 - base };
        let section = Section::from_fn(extent, 1 - runs.len() as i32..1, |[column, row], out| {
            let at = wing.planes.spot(front, columns.start + column, out - runs.start);
            let is_own = spots.contains(&at) && base + row >= roof.top(inset(at, nearest_eaves(at)));
            example.seen_from(front, cell(at, base + row)).filter(|_| is_own).cloned()
        });
        let is_same =
            |other: &RoofFeature| other.section.extent == section.extent && other.section.layers == section.layers;
        match kinds.iter_mut().find(|(other, ..)| is_same(other)) {
            Some((_, side, places)) => places.extend((*side == front).then_some(columns.start)),
            None => kinds.push((RoofFeature { section, run: runs.start, spacing: None }, front, vec![columns.start])),
        }
    }
    // The odd one in a row of them has been cut by a valley.
    let rows = Vec::from_iter(kinds.iter().filter(|(.., places)| places.len() > 2).map(|(feature, ..)| feature.run));
    kinds.retain(|(feature, _, places)| places.len() > 1 || !feature.is_dormer() || !rows.contains(&feature.run));
    let spaced = |(feature, _, mut places): (RoofFeature, Direction, Vec<i32>)| {
        places.sort_unstable();
        let least = feature.section.extent.columns.end + if feature.is_dormer() { 1 } else { 8 };
        RoofFeature { spacing: places.windows(2).map(|pair| (pair[1] - pair[0]).max(least)).min(), ..feature }
    };
    kinds.into_iter().map(spaced).take(3).collect()
}

impl RoofFeature {
    /// Whether it is the only one of its kind, and stouter than a chimney.
    pub fn is_lantern(&self) -> bool {
        self.spacing.is_none() && self.section.extent.columns.len().min(self.section.layers.len()) >= 3
    }

    pub fn is_dormer(&self) -> bool {
        let is_glass = |(_, block): (i32, &SectionBlock)| block.token.is_glass();
        self.section.extent.points().any(|point| self.section.inwards(point).any(is_glass))
    }
}
