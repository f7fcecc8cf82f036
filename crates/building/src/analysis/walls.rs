//! One wall of a wing: its windows, its doors, its bays, and what occurs only once on it.

use std::ops::Range;

use lancet_blocks::Direction;

use super::{Analysis, Wing};
use crate::geometry::{Set, cell, flood, quantile, touching};
use crate::section::{Look, Panel, Section, SectionBlock};

/// How far in front of a wall its buttresses are followed, and how far behind its face its glass is looked for.
pub const REACH: i32 = 7;
const DEPTH: i32 = 5;
/// The most columns of a wall, and the most courses of a roof, that are learned. Comparing them takes the square of this.
pub const LONGEST: i32 = 160;
/// The rows over the roof that pinnacles and finials may fill.
pub const CREST: i32 = 12;
/// Those in which they are looked for.
const HIGHEST_CREST: i32 = 28;
/// A column this far from every other one, in the units of [`Look::distances`], and this many times as far as most
/// are, is part of something that occurs once.
const UNLIKE: [f32; 2] = [0.6, 2.5];

#[derive(Clone, Debug, PartialEq)]
pub struct WingWall {
    pub front: Direction,
    pub is_gable: bool,
    /// Whether its left and its right end is an outside corner.
    pub corners: [bool; 2],
    /// The columns between its bays.
    pub piers: Vec<i32>,
    pub windows: Vec<Panel>,
    /// Each with its frame, from the row under its doors.
    pub doors: Vec<Panel>,
    /// Columns with a porch, a chimney or another wing against them, which are not to be repeated.
    pub one_offs: Vec<Range<i32>>,
    /// For each column, the lowest row that no other wing hides.
    pub(crate) feet: Vec<i32>,
}

impl Analysis {
    /// A wall as it stands, with whatever is joined to its face and belongs to no other wing.
    pub(crate) fn section(&self, wing: &Wing, front: Direction) -> Section {
        let length = wing.length(front);
        let top = if wing.roof.gables[front as usize] { wing.roof.top(i32::MAX) } else { wing.eaves };
        let extent = Panel { columns: -REACH..length + REACH, rows: 0..top + HIGHEST_CREST - self.ground };
        let others = Vec::from_iter(self.wings.iter().filter(|other| other.planes != wing.planes));
        let found = Section::from_fn(extent.clone(), 1 - DEPTH..REACH + 3, |[along, row], out| {
            let (at, y) = (wing.planes.spot(front, along, out), self.ground + row);
            // What crosses high over another wing is a flying buttress.
            let is_others = |other: &&Wing| {
                other.planes.distance(at) < out
                    && (y <= other.top_near(at) + 2 || (out > 2 && other.planes.distance(at) <= 0))
            };
            let is_in_reach = along + out.max(0) >= 0 && along - out.max(0) < length;
            let is_own = is_in_reach && (out <= 0 || !others.iter().any(is_others));
            self.fabric(front, cell(at, y)).filter(|_| is_own).cloned()
        });

        // Paving joins everything to everything, so the lowest row is kept only under something or against the wall.
        let is_block = |&[along, row, out]: &[i32; 3]| row > 0 && out >= 0 && found.get([along, row], out).is_some();
        let steps = (0..27).map(|index| [index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1]);
        let steps = Vec::from_iter(steps.filter(|step: &[i32; 3]| step.contains(&0)));
        // What goes on out of reach is a garden wall, a bridge or a terrace.
        let mut foreign = Set::default();
        let is_far = |at: &[i32; 3]| at[2] >= 2 && is_block(at);
        flood(&mut foreign, extent.points().map(|[along, row]| [along, row, REACH + 2]).filter(is_far), |at| {
            touching(at).into_iter().filter(is_far)
        });
        let is_block = |at: &[i32; 3]| is_block(at) && (at[2] == 0 || !foreign.contains(&[at[0], at[1], at[2].max(2)]));
        let face = extent.points().flat_map(|[along, row]| [0, 1].map(|out| [along, row, out]));
        let mut joined = Set::default();
        flood(&mut joined, face.filter(|at| (0..length).contains(&at[0])).filter(is_block), |at| {
            // Only a buttress goes on from corner to corner. A rail that does so is someone else's.
            let is_cube = |[along, row, out]: [i32; 3]| found.get([along, row], out).is_some_and(SectionBlock::is_cube);
            let near = steps.iter().map(move |step| [0, 1, 2].map(|axis| at[axis] + step[axis]));
            near.filter(is_block).filter(move |&to| to[0] == at[0] || to[2] == at[2] || is_cube(to))
        });
        Section::from_fn(extent, 1 - DEPTH..REACH + 1, |point @ [along, row], out| {
            let is_plinth = row == 0 && out == 1 && found.get(point, 3).is_none();
            found
                .get(point, out)
                .filter(|_| out <= 0 || is_plinth || joined.contains(&[along, row.max(1), out]))
                .cloned()
        })
    }

    /// For each column of a side, the lowest row that is in the open.
    fn feet(&self, wing: &Wing, front: Direction) -> Vec<i32> {
        let foot = |along: i32| {
            let [near, far, further] = [1, 2, 3].map(|out| wing.planes.spot(front, along, out));
            let wings =
                self.wings.iter().filter(|other| other.planes.distance(far) <= 0 && other.planes != wing.planes);
            let own = wing.planes.spot(front, along, 0);
            let is_tower = |other: &Wing| other.planes.distance(own) <= 0 && other.eaves > wing.top_near(own) + 3;
            if self.is_in_turret(own) || self.wings.iter().any(is_tower) {
                return wing.roof.top(i32::MAX) + 1 - self.ground;
            }
            let unnamed = self.bulk_top(far).min(self.bulk_top(further));
            let behind_wings = wings.map(|other| other.top_near(near) + 1);
            let foot = behind_wings.fold(if unnamed > self.ground + 2 { unnamed + 1 } else { 0 }, i32::max);
            (foot - self.ground).max(0)
        };
        (0..wing.length(front)).map(foot).collect()
    }

    /// Those of a wing's walls that can be seen, and how thick they are.
    pub(super) fn read_walls(&self, wing: &Wing) -> (Vec<WingWall>, i32) {
        let height = wing.eaves - self.ground;
        let sides = Direction::ALL.map(|front| (front, self.feet(wing, front)));
        let is_seen = |foot: i32| foot + 2 < height;
        let seen = sides.iter().filter(|(_, feet)| feet.iter().filter(|&&foot| is_seen(foot)).count() >= 3);
        let seen = Vec::from_iter(seen.map(|(front, feet)| (*front, feet, self.section(wing, *front))));
        let thickness = thickness(seen.iter().map(|(_, feet, section)| (section, &feet[..])), height)
            .min(if wing.planes.span() < 7 { 1 } else { 3 });

        let mut walls = Vec::new();
        let mut columns = Vec::new();
        for (front, feet, section) in seen {
            let length = feet.len() as i32;
            let section = section.thinned(thickness.max(2) + 1);
            let is_open =
                |[along, row]: [i32; 2]| row >= feet[along as usize] && self.ground + row < wing.roofline(front, along);
            let area = Panel { columns: 0..length, rows: section.extent.rows.clone() };
            let windows = section.thinned(thickness).windows(&area, is_open);
            let doors = doors(&section, &area, &windows, is_open);
            let flanks = [(front.clockwise(), true), (front.anticlockwise(), false)];
            let corners = flanks.map(|(flank, is_left)| {
                let (own, other) = (feet, &sides[flank as usize].1);
                let [own, other] = if is_left { [own.first(), other.last()] } else { [own.last(), other.first()] };
                own.zip(other).is_some_and(|(own, other)| is_seen(*own) && is_seen(*other))
            });
            let foot = quantile(feet.iter().copied(), 0.3).unwrap_or(0);
            columns.extend((0..length.min(LONGEST)).map(|along| {
                Vec::from_iter((0..height).flat_map(|row| section.looks([along, if row < foot { -1 } else { row }])))
            }));
            let is_hidden = |along: &i32| feet[*along as usize] > foot + 2;
            walls.push(WingWall {
                front,
                is_gable: wing.roof.gables[front as usize],
                corners,
                piers: piers(&section, length, foot..height, &windows),
                windows,
                doors,
                one_offs: runs((0..length).filter(is_hidden)),
                feet: feet.clone(),
            });
        }
        mark_one_offs(&mut walls, &Look::distances(&columns));
        (walls, thickness)
    }
}

/// Deep enough for the glass, and for nearly every recess.
fn thickness<'a>(walls: impl Iterator<Item = (&'a Section, &'a [i32])>, height: i32) -> i32 {
    let (mut all, mut glass) = (Vec::new(), Vec::new());
    for (section, feet) in walls {
        for point in (0..).zip(feet).flat_map(|(along, &foot)| (foot.max(1)..height - 1).map(move |row| [along, row])) {
            // Through a hole one sees the furniture, so only what is near counts unless it is glass.
            match section.inwards(point).find(|(_, block)| block.is_cube() || block.token.is_glass()) {
                Some((out, block)) if !block.is_cube() && out > -4 => glass.push(-out),
                Some((out, _)) if out > -3 => all.push(-out),
                _ => {}
            }
        }
    }
    1 + quantile(all, 0.85).max(quantile(glass, 0.6)).unwrap_or(0)
}

fn doors(section: &Section, area: &Panel, windows: &[Panel], is_open: impl Fn([i32; 2]) -> bool) -> Vec<Panel> {
    let is_leaf = |point: [i32; 2]| {
        let mut blocks = section.get(point, 1).into_iter().chain(section.inwards(point).map(|(_, block)| block));
        let is_lower_half = |block: &SectionBlock| block.state().is_some_and(|state| state.is("half", "lower"));
        is_open(point)
            && blocks.find(|block| block.is_closing()).is_some_and(|block| block.is_door() && is_lower_half(block))
    };
    let leaves = area.rows.clone().flat_map(|row| {
        let found = runs(area.columns.clone().filter(|&along| is_leaf([along, row])));
        found.into_iter().map(move |columns| Panel { columns, rows: row - 1..row + 2 })
    });
    let framed = |leaf: Panel| {
        let is_free = |door: &Panel| {
            let is_on_wall =
                door.points().all(|[along, row]| area.contains([along, row.max(0)]) && is_open([along, row.max(0)]));
            // A fanlight or a sidelight goes with its door.
            let is_whole = |window: &Panel| window.points().all(|point| door.contains(point));
            is_on_wall && windows.iter().all(|window| !window.overlaps(door) || is_whole(window))
        };
        let [sill, middle] = [leaf.rows.start, (leaf.columns.start + leaf.columns.end) / 2];
        let margin =
            1 + (1..=2).take_while(|step| !section.is_flush([leaf.columns.start - step, sill + 2])).count() as i32;
        let is_portal = |&row: &i32| !section.is_flush([middle, row]) || section.projection([middle, row]) > 0;
        let head = 1 + (leaf.rows.end..).take(2 * leaf.columns.len() + 2).take_while(is_portal).count() as i32;
        let sizes = (0..=margin).rev().flat_map(|margin| {
            (0..=head).rev().map(move |head| Panel {
                columns: leaf.columns.start - margin..leaf.columns.end + margin,
                rows: sill..leaf.rows.end + head,
            })
        });
        Vec::from_iter(sizes).into_iter().find(is_free).unwrap_or(leaf)
    };
    leaves.map(framed).collect()
}

/// The columns that stand out most between the windows, or else those in the middle of the wall between them.
fn piers(section: &Section, length: i32, rows: Range<i32>, windows: &[Panel]) -> Vec<i32> {
    let relief = |along: i32| {
        let points = || rows.clone().map(|row| [along, row]);
        let projecting: usize = points().map(|point| section.projection(point)).sum();
        (projecting + points().filter(|&point| section.is_flush(point)).count()) as i32
    };
    let reliefs = Vec::from_iter((0..length).map(relief));
    let is_blank = |along: &i32| !windows.iter().any(|window| window.columns.contains(along));
    let usual = quantile(reliefs.iter().copied(), 0.5).unwrap_or(0);
    let mut piers = Vec::new();
    for gap in runs((0..length).filter(is_blank)) {
        let [least, most] =
            [0.0, 1.0].map(|share| quantile(gap.clone().map(|along| reliefs[along as usize]), share).unwrap_or(0));
        let threshold = (least.max(usual) + most) / 2;
        let stands_out = |along: &i32| reliefs[*along as usize] > threshold.max(usual + rows.len() as i32 / 3);
        let mut found = runs(gap.clone().filter(stands_out));
        if found.is_empty() && gap.start > 0 && gap.end < length {
            found.push(gap);
        }
        piers.extend(found.into_iter().map(|pier| (pier.start + pier.end - 1) / 2));
    }
    piers.dedup_by(|next, last| *next - *last < 3);
    piers
}

/// `distances` are between the columns of all the walls, in order. A gable is one composition, and is left whole.
fn mark_one_offs(walls: &mut [WingWall], distances: &[Vec<f32>]) {
    let nearest = |index: usize| {
        let others = distances[index].iter().enumerate().filter(|(other, _)| other.abs_diff(index) > 4);
        others.map(|(_, &distance)| distance).fold(f32::MAX, f32::min)
    };
    let rarities = Vec::from_iter((0..distances.len()).map(nearest));
    let usual = quantile(rarities.iter().map(|rarity| (100.0 * rarity) as i32), 0.5).unwrap_or(0) as f32 / 100.0;
    let mut first = 0;
    for wall in walls {
        let length = (wall.feet.len() as i32).min(LONGEST);
        let is_rare = |along: i32| {
            let is_at_door = wall.doors.iter().any(|door| door.columns.contains(&along));
            let is_slit =
                wall.windows.iter().any(|window| window.columns.contains(&along) && window.columns.len() <= 2);
            let is_inner = (2..length - 2).contains(&along) && !wall.is_gable && !is_at_door && !is_slit;
            is_inner && rarities[first + along as usize] > UNLIKE[0].max(UNLIKE[1] * usual)
        };
        let is_known = |along: i32| wall.one_offs.iter().any(|columns| columns.contains(&along));
        wall.one_offs = runs((0..wall.feet.len() as i32).filter(|&along| is_rare(along) || is_known(along)));
        first += length as usize;
    }
}

/// Rising numbers, gathered into ranges.
fn runs(numbers: impl Iterator<Item = i32>) -> Vec<Range<i32>> {
    let numbers = Vec::from_iter(numbers);
    numbers.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len() as i32).collect()
}
