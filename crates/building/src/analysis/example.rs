//! A finished build with its ground, plants and furniture set aside.

use lancet_blocks::{BlockState, Build, Direction, Grid, Kind, PaletteIndex, Pos, Transform, positions};

use crate::geometry::{Cell, Raster, Spot, moved, quantile};
use crate::patch::{Exterior, Shape, SkinPatch};
use crate::section::SectionBlock;

/// What is never part of a building, by the last word of its name.
const LANDSCAPE: [&str; 7] = ["dirt", "podzol", "mycelium", "path", "farmland", "leaves", "nylium"];
/// What is ground where it lies open to the sky, and a building material elsewhere.
const LOOSE_GROUND: [&str; 8] = ["sand", "red_sand", "gravel", "mud", "clay", "moss_block", "snow_block", "netherrack"];
/// What holds things or does things, by the last word of its name. It is never copied.
const CONTENTS: [&str; 20] = [
    "barrel",
    "barrier",
    "beacon",
    "beehive",
    "box",
    "crafter",
    "dispenser",
    "dropper",
    "furnace",
    "head",
    "jigsaw",
    "jukebox",
    "ladder",
    "nest",
    "sign",
    "skull",
    "smoker",
    "spawner",
    "tnt",
    "vault",
];
/// Properties that follow from a block's neighbours.
const DERIVED: [&str; 9] = ["shape", "north", "east", "south", "west", "up", "in_wall", "waterlogged", "powered"];

pub struct Example {
    cells: Grid<PaletteIndex>,
    /// For a wall that faces each way, each entry of the palette as if that wall faced south.
    blocks: [Vec<Option<SectionBlock>>; 4],
    /// The y of the ground, where there is some.
    terrain: Raster<Option<i32>>,
    /// The y of the highest block that could be a roof, or -1.
    tops: Raster<i32>,
    /// The y of the ground in most places, or else of the lowest block.
    pub level: i32,
    /// How many cells of air are under a roof and between walls.
    pub sheltered: usize,
    /// How high each column would be with its blocks and its rooms stacked on the ground, which leaves overhangs low.
    pub bulk: Raster<i32>,
}

impl Example {
    /// `None` if nothing in it is built.
    pub fn new(build: &Build) -> Option<Self> {
        let [width, _, length] = build.size();
        let area = [[0, 0], [width as i32, length as i32]];
        let kept = Vec::from_iter(build.palette().iter().map(fabric_of));
        let blocks = Direction::ALL.map(|front| {
            let turn = Transform::turns(front.turns_to(Direction::South));
            Vec::from_iter(kept.iter().map(|state| state.as_ref().map(|state| SectionBlock::of(turn.state(state)))))
        });
        let mut example = Self {
            cells: build.cells().clone(),
            blocks,
            terrain: terrain(build, area),
            tops: Raster::from_fn(area, 0, |_| -1),
            level: 0,
            sheltered: 0,
            bulk: Raster::from_fn(area, 0, |_| 0),
        };
        let mut lowest = None;
        for at in positions(build.size()).map(cell_of) {
            if example.block(at).is_some_and(SectionBlock::is_bulky) {
                example.tops.set([at[0], at[2]], at[1]);
                lowest = lowest.or(Some(at[1]));
            }
        }
        let ground = Vec::from_iter(example.terrain.iter().filter_map(|(_, y)| *y));
        example.level = if 10 * ground.len() >= width * length { quantile(ground, 0.5)? } else { lowest? };
        lowest?;
        example.stack_up();
        Some(example)
    }

    pub fn size(&self) -> Cell {
        cell_of(self.cells.size())
    }

    /// As it is turned in the build.
    pub fn block(&self, at: Cell) -> Option<&SectionBlock> {
        self.seen_from(Direction::South, at)
    }

    /// As it would be if the side that faces `front` faced south.
    pub fn seen_from(&self, front: Direction, at @ [x, y, z]: Cell) -> Option<&SectionBlock> {
        let pos = at.map(|part| part as usize);
        let is_built = self.cells.contains(pos) && self.terrain([x, z]).is_none_or(|ground| y > ground);
        is_built.then(|| self.blocks[front as usize][usize::from(self.cells[pos])].as_ref())?
    }

    pub fn terrain(&self, at: Spot) -> Option<i32> {
        *self.terrain.get(at)?
    }

    pub fn top(&self, at: Spot) -> i32 {
        self.tops.get(at).copied().unwrap_or(-1)
    }

    /// That of each block on its outside.
    pub fn patches(&self) -> Vec<SkinPatch> {
        let shape = |at: Cell| Some((at, Shape::of(self.block(at)?.token)));
        let blocks = Vec::from_iter(positions(self.cells.size()).map(cell_of).filter_map(shape));
        let exterior = Exterior::new(&blocks);
        blocks.iter().filter_map(|&(at, _)| exterior.patch(exterior.index_of(at))).collect()
    }

    /// Air counts as a room if it has a roof, and walls on three sides.
    fn stack_up(&mut self) {
        let [width, height, length] = self.size();
        let area = [[0, 0], [width, length]];
        for y in self.level + 1..height {
            let mut walls = Raster::from_fn(area, 0, |_| 0_u8);
            for way in Direction::ALL {
                let starts = Vec::from_iter(
                    self.tops.iter().map(|(at, _)| at).filter(|&at| self.tops.get(moved(at, way, -1)).is_none()),
                );
                for start in starts {
                    let line = (0..if way.is_across(Direction::North) { width } else { length })
                        .map(|step| moved(start, way, step));
                    for at in line.skip_while(|&[x, z]| self.block([x, y, z]).is_none()) {
                        walls.get_mut(at).into_iter().for_each(|count| *count += 1);
                    }
                }
            }
            for (at @ [x, z], &count) in walls.iter() {
                let is_block = self.block([x, y, z]).is_some_and(SectionBlock::is_closing);
                if is_block || (count >= 3 && y < self.top(at)) {
                    self.sheltered += usize::from(!is_block && count == 4);
                    self.bulk.get_mut(at).into_iter().for_each(|bulk| *bulk += 1);
                }
            }
        }
    }
}

fn cell_of(pos: Pos) -> Cell {
    pos.map(|part| part as i32)
}

/// The commonest value, or the least of those.
pub fn mode(values: impl IntoIterator<Item = i32>) -> Option<i32> {
    let mut values = Vec::from_iter(values);
    values.sort_unstable();
    values.chunk_by(i32::eq).rev().max_by_key(|equals| equals.len()).map(|equals| equals[0])
}

fn last_word(state: &BlockState) -> &str {
    state.short_name().rsplit('_').next().unwrap_or_default()
}

fn is_landscape(state: &BlockState) -> bool {
    LANDSCAPE.contains(&last_word(state)) || state.short_name() == "grass_block"
}

/// What is copied of a block, if anything.
fn fabric_of(state: &BlockState) -> Option<BlockState> {
    let name = state.short_name();
    let is_contents =
        CONTENTS.contains(&last_word(state)) || name.ends_with("command_block") || name == "structure_block";
    match Kind::of(state) {
        Kind::Air | Kind::Other => None,
        _ if is_contents || is_landscape(state) => None,
        Kind::Full | Kind::Glass => Some(state.clone().without("waterlogged")),
        _ => Some(DERIVED.iter().fold(state.clone(), |state, key| state.without(key))),
    }
}

/// The ground is soil with nothing but plants over it, and all that lies under that.
fn terrain(build: &Build, area: [Spot; 2]) -> Raster<Option<i32>> {
    let is_soil = |state: &BlockState| match Kind::of(state) {
        _ if last_word(state) == "leaves" => None,
        _ if is_landscape(state) || LOOSE_GROUND.contains(&state.short_name()) => Some(true),
        Kind::Air | Kind::Other | Kind::Decorative => None,
        _ => Some(false),
    };
    let soils = Vec::from_iter(build.palette().iter().map(is_soil));
    Raster::from_fn(area, 0, |[x, z]| {
        let column = (0..build.size()[1]).rev();
        let soil = |y: usize| soils[usize::from(build.cells()[[x as usize, y, z as usize]])];
        let (y, is_soil) = column.filter_map(|y| Some((y, soil(y)?))).next()?;
        // Turf on a roof has a room under it.
        let is_grounded = (y.saturating_sub(3)..y).all(|below| soil(below).is_some());
        (is_soil && is_grounded).then_some(y as i32)
    })
}
