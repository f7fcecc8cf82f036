//! The windows and arches of a whole building.
//!
//! The finder sees one slice at a time, and a slice through a room is a hole with blocks round it too. The analysis
//! knows where the walls are.

use lancet_blocks::{Build, Direction};
use lancet_parts::{Axis, Proposal, find_counting};

use crate::analysis::{Analysis, Wing};

/// How far from the face of a wall its windows and doorways may lie.
const WALL_REACH: i32 = 2;
/// How much broader than high a slice through a room is, at the least. Arches that span a wing are more upright.
const LEAST_SPREAD: i32 = 3;

/// As [`lancet_parts::find`], less the slices through rooms and roofs.
pub fn find(build: &Build) -> Vec<Proposal> {
    find_with_progress(build, |_, _| ())
}

/// The same. `on_progress` is told how many slices have been searched, and of how many.
pub fn find_with_progress(build: &Build, on_progress: impl Fn(usize, usize) + Sync) -> Vec<Proposal> {
    let mut proposals = find_counting(build, on_progress);
    let is_doubtful = proposals.iter().any(|proposal| !proposal.is_glazed);
    if let Some(analysis) = is_doubtful.then(|| Analysis::of(build).ok()).flatten() {
        proposals.retain(|own| own.is_glazed || !analysis.wings.iter().any(|wing| is_section(own, wing)));
    }
    let mut groups = Vec::new();
    for proposal in &mut proposals {
        groups.extend((!groups.contains(&proposal.group)).then_some(proposal.group));
        proposal.group = groups.iter().position(|&group| group == proposal.group).unwrap_or(0) + 1;
    }
    proposals
}

/// Whether it lies between the end walls of `wing`, and is a low room from side wall to side wall, or in the roof.
fn is_section(Proposal { region, axis, .. }: &Proposal, wing: &Wing) -> bool {
    let [min, max] = [region.min, region.max].map(|corner| axis.swap(corner.map(|along| along as i32)));
    let planes = |axis: Axis| axis.sides().map(|side: Direction| wing.planes.get(side));
    let [back, front] = planes(*axis);
    let [left, right] = planes(if *axis == Axis::X { Axis::Z } else { Axis::X });
    let is_inside = back + WALL_REACH <= min[2] && max[2] <= front - WALL_REACH && left < max[0] && min[0] < right;
    let spans = min[0] <= left + wing.thickness && max[0] >= right - wing.thickness;
    let [width, height] = [0, 1].map(|axis| max[axis] - min[axis] + 1);
    is_inside && width - height >= LEAST_SPREAD && (spans || min[1] >= wing.eaves - 1)
}

#[cfg(test)]
mod tests {
    use lancet_blocks::Grid;
    use lancet_parts::{Token, drawn, materialise};

    use super::*;

    #[test]
    fn a_rib_across_a_hall_is_no_arch_and_its_windows_stay() {
        let rib = drawn(&format!("########### #F.......7# {}", "#.........# ".repeat(4)));
        let hall = materialise(&Grid::from_fn([17, 9, 25], |[x, y, z]| match [x, y, z] {
            [2 | 14, 2..=4, 5..=7 | 17..=19] => Token::Pane,
            [3..=13, 1..=6, 12] => rib[[x - 3, y - 1, 0]],
            [3..=13, 1..=6, 2..=22] => Token::Air,
            [2..=14, 0..=7, 1..=23] => Token::Full,
            _ => Token::Air,
        }));
        let kinds = |found: Vec<Proposal>| Vec::from_iter(found.iter().map(Proposal::kind));
        assert!(kinds(lancet_parts::find(&hall)).contains(&"arch"));
        assert_eq!(kinds(find(&hall)), ["window"; 4]);
    }
}
