//! What a new window is made of: the blocks of the old one, or else of the wall round it.

use std::collections::BTreeMap;

use lancet_blocks::game::DataVersion;
use lancet_blocks::{BlockState, Build, Kind};
use lancet_parts::materials::{MaterialPalette, PLAIN_GLASS};
use lancet_parts::{Token, bare_state};

use super::opening::{Elevation, Layers, REACH};

/// What the whole build has, for a window whose own wall lacks it.
pub struct Stock {
    palette: MaterialPalette,
    glass: BlockState,
    version: DataVersion,
}

impl Stock {
    pub fn of(build: &Build, version: DataVersion) -> Self {
        let counts = Vec::from_iter(build.palette().iter().cloned().zip(build.counts()));
        let glass = counts.iter().filter(|(state, count)| is_glass(state) && *count > 0);
        let glass = commonest(glass.map(|(state, count)| (state, *count)));
        let plain = MaterialPalette::named(MaterialPalette::DEFAULT, version).unwrap_or_default();
        Self {
            glass: glass.unwrap_or_else(|| BlockState::new(PLAIN_GLASS).with("waterlogged", false)),
            palette: MaterialPalette::of_build(counts, version).or(plain),
            version,
        }
    }
}

/// Bars have the shape of panes, and are not glass.
pub fn is_glass(state: &BlockState) -> bool {
    Token::of(state).is_glass() && !state.name().ends_with("bars")
}

fn commonest<'a>(counts: impl Iterator<Item = (&'a BlockState, u64)>) -> Option<BlockState> {
    let mut by_name = BTreeMap::new();
    counts.for_each(|(state, count)| by_name.entry(state.name()).or_insert((0, state)).0 += count);
    by_name.into_values().max_by_key(|&(count, _)| count).map(|(_, state)| state.clone())
}

#[derive(Clone, Debug)]
pub struct Stonework {
    palette: MaterialPalette,
    /// Whether the window's own stone comes as a wall block.
    has_wall: bool,
    /// For a window that has no glass of its own yet.
    pub glass: BlockState,
}

impl Stonework {
    pub(super) fn round(old: Elevation, layers: Layers, stock: &Stock) -> Self {
        let palette = |states: &mut dyn Iterator<Item = &BlockState>| {
            let masonry = states.filter(|state| is_masonry(state)).map(|state| (state.clone(), 1));
            MaterialPalette::of_build(masonry.collect(), stock.version)
        };
        let face = if layers == Layers::Applied { 0 } else { layers.tracery() };
        let tracery = palette(&mut old.points().filter_map(|point| old.state(point, face)));
        let frame = palette(&mut old.frame().filter_map(|point| old.state(point, face)));
        let [width, height, _] = old.embrasure.cells.size().map(|extent| extent as i32);
        let near = (-REACH..height + REACH).flat_map(|y| (-REACH..width + REACH).map(move |x| [x, y]));
        let wall = palette(&mut near.flat_map(|point| (-1..=REACH).filter_map(move |out| old.state(point, out))));
        let own = tracery.or(frame);
        let has_wall = own.masonry().iter().any(|block| Kind::of(block) == Kind::Wall);
        Self { palette: own.or(wall).or(stock.palette.clone()), has_wall, glass: stock.glass.clone() }
    }

    /// The block for `token`, facing south and not yet joined to anything.
    pub fn block(&self, token: Token) -> BlockState {
        self.palette.restated(bare_state(token))
    }

    /// A bar that stands among panes. Those do not join a fence, so in timber it is a whole block.
    pub fn bar_among_glass(&self) -> BlockState {
        self.block(if self.has_wall { Token::WallPost } else { Token::Full })
    }
}

/// Whether a window's tracery may be made of it, and may take its place.
pub fn is_masonry(state: &BlockState) -> bool {
    match Kind::of(state) {
        // Barrels, furnaces, lamps and leaves have more to say of themselves than which way they lie.
        Kind::Full => state.properties().all(|(key, _)| matches!(key, "axis" | "type" | "waterlogged")),
        kind => matches!(kind, Kind::Stairs | Kind::Slab | Kind::Wall | Kind::Fence | Kind::Gate),
    }
}
