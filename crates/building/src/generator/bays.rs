//! Setting out: where the piers stand on each wall, and the bays between them.

use std::cmp::Ordering;
use std::ops::Range;

use crate::geometry::{cell, moved};
use crate::plan::{RoofShape, VolumeKind};
use crate::site::{Body, CORNER_TURN, Facade, Site};

/// How far in from an aisle's wall its nave is looked for.
const WIDEST_AISLE: i32 = 24;

/// One face, divided.
#[derive(Clone, Debug, Default)]
pub struct Bays {
    /// The columns that may have a buttress, corners among them.
    pub piers: Vec<i32>,
    /// The columns between each two piers.
    pub spans: Vec<Range<i32>>,
}

impl Bays {
    /// With a pier at each of `lines` that is on the face.
    pub fn between(lines: &[i32], face: &Facade) -> Self {
        let mut spans = Vec::from_iter(lines.windows(2).map(|pair| pair[0] + 1..pair[1]));
        // End bays that are a little wider than the rest get the same window.
        if let [first, second, .., last] = &mut spans[..] {
            for (span, is_first) in [(first, true), (last, false)] {
                let spare = span.len() as i32 - second.len() as i32;
                if (1..=3).contains(&spare) {
                    span.start += (spare + i32::from(is_first)) / 2;
                    span.end = span.start + second.len() as i32;
                }
            }
        }
        Self { piers: lines.iter().copied().filter(|line| (0..face.length()).contains(line)).collect(), spans }
    }

    /// The span whose middle is nearest to a column.
    pub fn nearest(&self, along: i32) -> Option<Range<i32>> {
        self.spans.iter().min_by_key(|span| (span.start + span.end - 1 - 2 * along).abs()).cloned()
    }
}

/// For each body, for each face.
pub fn set_out(site: &Site) -> Vec<Vec<Bays>> {
    let mut all: Vec<Vec<Bays>> = Vec::new();
    for body in &site.bodies {
        let divide = |face| following_nave(site, body, face, &all).unwrap_or_else(|| divided(site, body, face));
        all.push(body.faces.iter().map(divide).collect());
    }
    all
}

/// The distance from pier to pier that suits a body.
pub fn usual_pitch(body: &Body) -> i32 {
    let [least, most] = body.treatment.bay.map(i32::from);
    (body.height() / 3 + 1).min(most).max(least).min(body.height()).max(4)
}

/// Whether a face is one composition, with piers only at its corners.
pub fn is_whole(body: &Body, face: &Facade) -> bool {
    let is_upright = matches!(body.kind, VolumeKind::Tower | VolumeKind::Turret | VolumeKind::Bay | VolumeKind::Beacon);
    let is_end = face.is_gable && matches!(body.kind, VolumeKind::Hall | VolumeKind::Aisle | VolumeKind::Porch);
    // With no great window to fill it, a wide end is divided as the sides are.
    let is_end = is_end && !(body.treatment.has_plain_windows() && face.length() >= 19);
    (is_upright && face.length() <= 27)
        || (body.kind == VolumeKind::Keep && face.length() <= 21)
        || (is_end && face.length() <= body.ground.span() + 2)
}

/// How far from a corner its pier stands. In a thick wall it is set back, or the end bay would have no room behind it.
pub fn setback(body: &Body, turn: f32) -> i32 {
    i32::from(body.kind == VolumeKind::Hall && body.thickness >= 3 && turn > CORNER_TURN)
}

fn divided(site: &Site, body: &Body, face: &Facade) -> Bays {
    // What stands against each column, and whether it hides all of it.
    let neighbour = |along: i32| {
        let columns = [0, 1].into_iter().flat_map(|out| site.columns(face.spot(along, out)));
        let others = columns.filter(|column| column.rank != body.rank).map(|column| &site.bodies[column.rank]);
        let is_major = |other: &&Body| {
            let is_high = other.rank < body.rank && other.base < body.eaves - 3;
            let is_wing = other.base == body.base && !matches!(other.kind, VolumeKind::Porch | VolumeKind::Bay);
            is_high
                || (is_wing && !is_whole(body, face) && !matches!(body.kind, VolumeKind::Keep | VolumeKind::Bastion))
        };
        others.filter(is_major).map(|other| other.rank).min()
    };
    let neighbours = Vec::from_iter((0..face.length()).map(neighbour));
    let mut bays = Bays::default();
    let mut start = 0;
    for stretch in neighbours.chunk_by(|a, b| a == b) {
        let end = start + stretch.len() as i32;
        // A pier stands on an outside corner. Elsewhere the wall runs on into its neighbour.
        let is_corner = |turn: f32| turn > 0.0 && !face.is_slanted;
        // Where an aisle ends short of its nave, a pier stands over its end wall.
        let is_aisle = stretch[0].is_some_and(|rank| site.bodies[rank].kind == VolumeKind::Aisle);
        let is_aisle_end = |beyond: i32| is_aisle && neighbours.get(beyond as usize) == Some(&None);
        let first = match start == 0 && is_corner(face.turns[0]) {
            true => setback(body, face.turns[0]),
            false => start - i32::from(!is_aisle_end(start - 1)),
        };
        let last = match end == face.length() && is_corner(face.turns[1]) {
            true => end - 1 - setback(body, face.turns[1]),
            false => end - i32::from(is_aisle_end(end)),
        };
        if stretch[0].is_none_or(|rank| rank > body.rank) && first < last {
            let lines = if is_whole(body, face) { vec![first, last] } else { spaced(first, last, usual_pitch(body)) };
            let own = Bays::between(&lines, face);
            bays.piers.extend(own.piers.into_iter().filter(|pier| (start..end).contains(pier)));
            bays.spans.extend(
                own.spans
                    .into_iter()
                    .map(|span| if body.kind == VolumeKind::Range { made_odd(span, face) } else { span }),
            );
        }
        start = end;
    }
    bays
}

/// Mullioned windows and dormers are of odd widths. With no buttresses to show it, a span can give up its outer column.
fn made_odd(span: Range<i32>, face: &Facade) -> Range<i32> {
    match (span.start + span.end).cmp(&face.length()) {
        _ if span.len() % 2 == 1 || span.len() < 6 => span,
        Ordering::Less => span.start + 1..span.end,
        Ordering::Greater => span.start..span.end - 1,
        Ordering::Equal => span,
    }
}

/// Lines from `first` to `last`, evenly spaced and centred. What is left over goes to the end bays, and an odd block to
/// the middle one. An even pitch is preferred, as it leaves an odd span for a window with a point.
pub fn spaced(first: i32, last: i32, usual: i32) -> Vec<i32> {
    let length = last - first;
    let cost = |&(count, pitch): &(i32, i32)| {
        let left_over = length - count * pitch;
        let misfit = if pitch < usual { 5 * (usual - pitch) } else { 2 * (pitch - usual) };
        let lopsided = left_over % 2 * if count % 2 == 0 { 4 } else { 2 };
        // A pitch of 7 leaves a window 4 wide, which no single mullion divides.
        let parity = if pitch == 7 { 9 } else { 5 * (pitch % 2) };
        misfit + parity + left_over + 4 * (left_over - 4).max(0) + lopsided
    };
    let exact = (1..=(length / 3).max(1)).map(|count| (count, length / count));
    let narrower = exact.clone().skip(2).map(|(count, pitch)| (count, pitch - 1));
    let (count, pitch) = exact.chain(narrower).min_by_key(cost).unwrap_or((1, length));
    let left_over = length - count * pitch;
    let odd_block = |index: i32| left_over % 2 * i32::from(count % 2 == 1 && 2 * index > count && left_over == 1);
    let inner = (1..count).map(|index| first + left_over / 2 + index * pitch + odd_block(index));
    [first].into_iter().chain(inner).chain([last]).collect()
}

/// An aisle's piers stand in line with those of its nave, so that arcade, windows and flying buttresses agree.
fn following_nave(site: &Site, body: &Body, face: &Facade, earlier: &[Vec<Bays>]) -> Option<Bays> {
    let follows = body.kind == VolumeKind::Aisle || body.roof.design.shape == RoofShape::LeanTo;
    if !follows || !face.is_side() {
        return None;
    }
    let middle = face.spot(face.length() / 2, 0);
    let mut inwards = (1..WIDEST_AISLE).map(|depth| moved(middle, face.front, -depth));
    let (rank, behind) =
        inwards.find_map(|at| Some((site.owner(cell(at, body.eaves - 1)).filter(|&rank| rank < body.rank)?, at)))?;
    let faces = site.bodies[rank].faces.iter().zip(&earlier[rank]);
    let (nave, bays) = faces.into_iter().find(|(own, _)| own.front == face.front && own.skin.contains(&behind))?;

    let own = divided(site, body, face);
    let [first, last] = [own.spans.first()?.start - 1, own.spans.last()?.end];
    let piers = bays.piers.iter().map(|&pier| face.locate(nave.spot(pier, 0))[0]);
    let inner = Vec::from_iter(piers.filter(|pier| (first + 3..=last - 3).contains(pier)));
    (!inner.is_empty()).then(|| Bays::between(&[vec![first], inner, vec![last]].concat(), face))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bays_are_regular_and_centred() {
        assert_eq!(spaced(0, 32, 8), [0, 8, 16, 24, 32]);
        assert_eq!(spaced(0, 34, 8), [0, 9, 17, 25, 34]);
        for length in 4..120 {
            let widths = Vec::from_iter(spaced(0, length, 8).windows(2).map(|pair| pair[1] - pair[0]));
            assert!(
                widths.iter().zip(widths.iter().rev()).all(|(left, right)| (left - right).abs() <= 1),
                "{widths:?}"
            );
            assert!(widths.iter().max().unwrap() - widths.iter().min().unwrap() <= 4, "{widths:?}");
        }
    }
}
