//! Finding gateways: straight tunnels between walls, from open ground to open ground.

use lancet_blocks::Direction;
use lancet_building::geometry::{Set, Spot, cell, flood, moved};
use lancet_building::plan::{Feature, Wish};

use super::relief::Relief;
use super::terrain::Standing;

/// In blocks.
const WIDEST: usize = 15;
/// A shorter tunnel is the underside of a roof.
const SHORTEST: usize = 4;

pub fn gateways(relief: &Relief, standing: &Standing) -> Vec<Wish> {
    let floor = standing.floor.round() as i32;
    let is_built = |at: Spot| standing.heights.at(at) > 0.0;
    let is_clear = |at: Spot| relief.at(at).solidity(floor + 1..floor + 3) == 0.0;
    let mut wishes = Vec::new();
    for inwards in [Direction::North, Direction::East] {
        let through = |from: Spot| (0..).map(move |steps| moved(from, inwards, steps)).take_while(|&at| is_built(at));
        let is_mouth = |at: &Spot| {
            !is_built(moved(*at, inwards, -1)) && through(*at).count() >= SHORTEST && through(*at).all(is_clear)
        };
        let across = [inwards.clockwise(), inwards.anticlockwise()];
        let mut seen = Set::default();
        for start in standing.heights.iter().map(|(at, _)| at).filter(is_mouth) {
            let mut mouth =
                flood(&mut seen, [start], |at| across.map(|side| moved(at, side, 1)).into_iter().filter(is_mouth));
            mouth.sort_unstable();
            let Some(&middle) = mouth.get(mouth.len().saturating_sub(1) / 2) else { continue };
            let has_wall = |side: Direction| {
                let is_lined =
                    |at: &Spot| (1..=mouth.len() as i32 / 2 + 2).any(|steps| !is_clear(moved(*at, side, steps)));
                3 * through(middle).filter(is_lined).count() >= 2 * through(middle).count()
            };
            let headroom = |at: Spot| (floor + 3..floor + 20).find(|&level| relief.at(at).has_surface(level));
            if mouth.len() <= WIDEST
                && across.into_iter().all(has_wall)
                && let Some(soffit) = through(middle).filter_map(headroom).min()
            {
                // The cells that its sides lie in are not clear, and make up one block between them.
                wishes.push(
                    Wish::at(cell(middle, 1), Feature::Gateway)
                        .sized(mouth.len() as u32 + 1, (soffit - floor - 1).max(3) as u32),
                );
            }
        }
    }
    wishes
}
