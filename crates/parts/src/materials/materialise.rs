//! From tokens back to blocks that can be placed.

use lancet_blocks::Direction::{self, East, North, South, West};
use lancet_blocks::neighbours::Neighbourhood;
use lancet_blocks::{BlockState, Build, Grid, Kind, Pos, positions};

use crate::{Token, Tokens};

/// Builds `tokens` in stone bricks.
///
/// What a token says is kept, even where the game would not choose it, so tokenising the result
/// gives `tokens` again. What it leaves open is derived from the neighbours as the game would.
pub fn materialise(tokens: &Tokens) -> Build {
    joined(tokens.map(|&token| bare_state(token)), &Vec::from_iter(positions(tokens.size())))
}

/// With the blocks in `cells`, which are in storage order, joined to their neighbours. No token changes.
pub(crate) fn joined(mut states: Grid<BlockState>, cells: &[Pos]) -> Build {
    // Walls and panes join the backs of stairs, so corners come first.
    for &pos in cells {
        if Kind::of(&states[pos]) == Kind::Stairs {
            states[pos] = Neighbourhood::in_grid(&states, pos).settled();
        }
    }
    // From the top down, as a wall depends on what it carries.
    for &pos in cells.iter().rev() {
        let site = Neighbourhood::in_grid(&states, pos);
        let token = Token::of(&states[pos]);
        let state = if Kind::of(site.here) == Kind::Wall { wall(token, site) } else { site.settled() };
        if Token::of(&state) == token {
            states[pos] = state;
        }
    }
    Build::from_fn(states.size(), |pos| states[pos].clone())
}

fn wall(token: Token, site: Neighbourhood) -> BlockState {
    let is_joined = |side| match side {
        East => matches!(token, Token::Wall | Token::WallEast | Token::WallPostEast),
        West => matches!(token, Token::Wall | Token::WallWest | Token::WallPostWest),
        North | South => token == Token::WallNorthSouth || site.connects(side),
    };
    let with_arm = |wall: BlockState, side: Direction| wall.with(side.name(), site.arm(side, is_joined(side)));
    let wall = Direction::ALL.into_iter().fold(site.here.clone(), with_arm);
    let has_post =
        if token == Token::Wall { Neighbourhood { here: &wall, ..site }.wall_has_post() } else { wall.has_post() };
    wall.with("up", has_post)
}

/// A token's block, before it is joined to its neighbours.
pub fn bare_state(token: Token) -> BlockState {
    let dry = |name| BlockState::new(name).with("waterlogged", false);
    let stairs = |half, facing: Direction| dry("stone_brick_stairs").with("half", half).with("facing", facing.name());
    let wall = |has_post: bool, arms: &[Direction]| {
        arms.iter().fold(dry("stone_brick_wall").with("up", has_post), |wall, side| wall.with(side.name(), "low"))
    };
    let gate = |open, facing: Direction| {
        BlockState::new("spruce_fence_gate").with("open", open).with("facing", facing.name()).with("powered", false)
    };
    let trapdoor = |open, half, facing: Direction| {
        dry("spruce_trapdoor")
            .with("open", open)
            .with("half", half)
            .with("facing", facing.name())
            .with("powered", false)
    };
    match token {
        Token::Air => BlockState::air(),
        Token::Full => BlockState::new("stone_bricks"),
        Token::SlabBottom => dry("stone_brick_slab").with("type", "bottom"),
        Token::SlabTop => dry("stone_brick_slab").with("type", "top"),
        Token::StairBottom(facing) => stairs("bottom", facing),
        Token::StairTop(facing) => stairs("top", facing),
        Token::Pane => dry("glass_pane"),
        Token::Glass => BlockState::new("glass"),
        Token::WallPost => wall(true, &[]),
        Token::WallPostEast => wall(true, &[East]),
        Token::WallPostWest => wall(true, &[West]),
        Token::Wall => wall(true, &[East, West]),
        Token::WallEast => wall(false, &[East]),
        Token::WallWest => wall(false, &[West]),
        Token::WallNorthSouth => wall(false, &[North, South]),
        Token::GateClosed(facing) => gate(false, facing),
        Token::GateOpen(facing) => gate(true, facing),
        Token::TrapTopClosed => trapdoor(false, "top", North),
        Token::TrapBottomClosed => trapdoor(false, "bottom", North),
        Token::TrapOpen(facing) => trapdoor(true, "bottom", facing),
        // These two stand in for whole classes, and need no support to stay in place.
        Token::Decorative => dry("chain").with("axis", "y"),
        Token::Unknown => BlockState::new("cobweb"),
    }
}

#[cfg(test)]
mod tests {
    use lancet_blocks::shape;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::{drawn, tokenise};

    fn random_tokens(seed: u64) -> Tokens {
        let mut rng = lancet_support::random::stream(seed, "tokens", 0);
        Grid::from_fn([5, 4, 3], |_| *Token::ALL.choose(&mut rng).unwrap())
    }

    #[test]
    fn tokens_survive_the_round_trip() {
        for tokens in (0..50).map(random_tokens) {
            assert_eq!(tokenise(&materialise(&tokens)), tokens);
        }
    }

    #[test]
    fn mirrored_tokens_build_the_mirrored_shape() {
        let solid = |state: &BlockState, flip: bool| {
            let boxes = shape(state);
            Grid::from_fn([16; 3], |[x, y, z]| {
                let point = [if flip { 15 - x } else { x }, y, z].map(|n| n as u8);
                boxes.iter().any(|cuboid| cuboid.contains(point))
            })
        };
        for tokens in (0..10).map(random_tokens) {
            let mirrored = Grid::from_fn(tokens.size(), |[x, y, z]| tokens[[4 - x, y, z]].mirrored());
            let build = materialise(&tokens);
            let mirrored = materialise(&mirrored);
            for [x, y, z] in positions(tokens.size()) {
                let left = &build[[x, y, z]];
                let right = &mirrored[[4 - x, y, z]];
                assert!(solid(left, true) == solid(right, false), "{left} against {right}");
            }
        }
    }

    #[test]
    fn connections_follow_the_neighbours() {
        let build = materialise(&drawn("#.|... +++=:#"));
        let has = |x, expected: &str| {
            let state = build[[x, 0, 0]].to_string();
            assert!(expected.split(' ').all(|pair| state.contains(pair)), "{state}");
        };
        has(0, "east=tall west=tall up=false north=none");
        has(1, "east=low west=low up=false");
        has(2, "east=low up=true");
        has(3, "in_wall=true");
        has(4, "east=true west=false");
    }
}
