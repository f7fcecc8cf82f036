//! The mix of blocks in the walls, the dressings, the roof, the glass and the floors.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use lancet_blocks::{BlockState, Kind, game};
use lancet_parts::Token;

use super::Analysis;
use crate::geometry::{Map, cell};
use crate::material::{Material, Materials};
use crate::section::SectionBlock;

/// A block that is rarer than this, beside the commonest of its shape, is left out of a mix.
const RAREST: f32 = 0.15;

/// How often each block occurs.
#[derive(Default)]
struct Census(BTreeMap<BlockState, usize>);

impl Census {
    fn add(&mut self, block: Option<&SectionBlock>) {
        if let Some(state) = block.and_then(SectionBlock::state) {
            *self.0.entry(plain(state)).or_default() += 1;
        }
    }

    /// The commonest first.
    fn of_kind(&self, kind: Kind) -> Vec<(BlockState, usize)> {
        let mut blocks = Vec::from_iter(
            self.0.iter().filter(|(state, _)| Kind::of(state) == kind).map(|(state, &count)| (state.clone(), count)),
        );
        blocks.sort_by_key(|(_, count)| Reverse(*count));
        let least = blocks.first().map_or(0.0, |(_, count)| RAREST * *count as f32);
        blocks.into_iter().filter(|(_, count)| *count as f32 >= least).take(4).collect()
    }

    /// The commonest of each shape, with the whole block that its stairs or slabs are cut from.
    fn in_shapes(&self, each: usize) -> Vec<(BlockState, usize)> {
        let shaped = [Kind::Stairs, Kind::Slab, Kind::Wall].map(|kind| self.of_kind(kind).into_iter().take(each));
        let shaped = Vec::from_iter(shaped.into_iter().flatten());
        let mut cubes = self.of_kind(Kind::Full);
        if cubes.is_empty() {
            cubes.extend(shaped.iter().find_map(|(state, count)| Some((whole(state)?, *count))));
        }
        cubes.into_iter().take(each).chain(shaped).collect()
    }
}

impl Analysis {
    pub(super) fn read_materials(&self) -> Materials {
        let [mut walls, mut dressings, mut roof, mut glass, mut timber, mut floor] =
            [(); 6].map(|()| Census::default());
        let mut doors = Census::default();
        // How often each block of the walling lies beside or over another.
        let mut contacts: Map<[BlockState; 2], usize> = Map::default();
        for wing in self.wings.iter().take(3) {
            for wall in &wing.walls {
                let section = self.section(wing, wall.front);
                let facing = |point| section.inwards(point).map(|(_, block)| block).find(|block| block.is_closing());
                for (along, &foot) in (0..).zip(&wall.feet) {
                    for row in foot..wing.eaves - self.ground - 1 {
                        let point = [along, row];
                        match facing(point) {
                            Some(block) if block.is_cube() => walls.add(Some(block)),
                            Some(block) if block.is_door() => doors.add(Some(block)),
                            other => dressings.add(other),
                        }
                        dressings.add(section.get(point, 1));
                        glass.add(section.inwards(point).map(|(_, block)| block).find(|block| block.token.is_glass()));
                        let name = |point| facing(point).and_then(SectionBlock::state).map(plain);
                        for (own, other) in [[along + 1, row], [along, row + 1]]
                            .into_iter()
                            .filter_map(|near| name(point).zip(name(near)))
                        {
                            *contacts.entry([own.clone(), other.clone()]).or_default() += 1;
                            *contacts.entry([other, own]).or_default() += 1;
                        }
                    }
                }
            }
        }
        let (main, planes) = (&self.wings[0], self.wings[0].planes);
        for (along, run) in (1..planes.length(main.roof.front) - 1)
            .flat_map(|along| (1..main.roof.tops.len() as i32).map(move |run| (along, run)))
        {
            let at = planes.spot(main.roof.front, along, -run);
            let tiles = main.roof.top(run - 1).min(main.roof.top(run) - 1) + 1..=main.roof.top(run);
            tiles
                .filter(|_| self.example.top(at) == main.roof.top(run))
                .for_each(|y| roof.add(self.example.block(cell(at, y))));
            for (index, &y) in main.floors.iter().enumerate().filter(|_| run >= main.thickness) {
                if index == 0 { &mut floor } else { &mut timber }.add(self.example.block(cell(at, y)));
            }
        }

        // A block belongs to the walling if it is scattered through the commonest one. Posts and bands lie in lines.
        let mut walling = walls.of_kind(Kind::Full);
        let contact = |a: &BlockState, b: &BlockState| contacts.get(&[a.clone(), b.clone()]).copied().unwrap_or(0);
        let commonest = walling.first().map(|(state, _)| state.clone());
        let is_scattered = |state: &BlockState| {
            commonest
                .as_ref()
                .is_some_and(|first| first == state || 2 * contact(state, first) > 3 * contact(state, state))
        };
        for (state, count) in walling.extract_if(.., |(state, _)| !is_scattered(state)) {
            *dressings.0.entry(state).or_default() += count;
        }
        let woodwork = timber.of_kind(Kind::Full).into_iter().chain(floor.of_kind(Kind::Full));
        let planks = woodwork.chain(walling.clone()).find(|(state, _)| state.name().ends_with("_planks"));
        let door = doors.of_kind(Kind::Decorative).into_iter().find(|(state, _)| !state.name().contains("iron"));
        let glazing = [Kind::Pane, Kind::Glass].into_iter().flat_map(|kind| glass.of_kind(kind));
        Materials {
            dressings: mix(dressings.in_shapes(1)).or_else(|| mix(walling.clone())),
            roof: mix(roof.in_shapes(3)),
            glass: mix(glazing.filter(|(state, _)| state.name().contains("glass"))).or_else(|| "clear".parse().ok()),
            timber: mix([planks.unwrap_or((BlockState::new("spruce_planks"), 1))].into_iter().chain(door)),
            floor: mix(floor.of_kind(Kind::Full).into_iter().take(1)).or_else(|| mix(walling.clone())),
            walls: mix(walling),
        }
    }
}

/// Without its properties. A double slab is the block that it is cut from.
fn plain(state: &BlockState) -> BlockState {
    let bare = BlockState::new(state.name());
    if Token::of(state) == Token::Full && Kind::of(&bare) == Kind::Slab { whole(&bare).unwrap_or(bare) } else { bare }
}

/// The block that stairs, a slab or a wall is cut from.
fn whole(state: &BlockState) -> Option<BlockState> {
    let (stem, _) = state.name().rsplit_once('_')?;
    let mut candidates =
        ["_planks", "s", "_block", ""].into_iter().map(|ending| BlockState::new(&format!("{stem}{ending}")));
    candidates.find(|block| game::block(block).is_some() && Kind::of(block) == Kind::Full)
}

fn mix(blocks: impl IntoIterator<Item = (BlockState, usize)>) -> Option<Material> {
    let blocks = Vec::from_iter(blocks.into_iter().filter(|(state, _)| !game::is_unmapped(state)));
    let total: usize = blocks.iter().map(|(_, count)| count).sum();
    let share = |(state, count): &(BlockState, usize)| {
        format!("{}%{}", (100 * count / total).max(1), state.vanilla_name().unwrap_or(state.name()))
    };
    Vec::from_iter(blocks.iter().map(share)).join(",").parse().ok()
}
