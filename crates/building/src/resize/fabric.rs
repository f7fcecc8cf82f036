//! A build in which each cell remembers the cell of the original that it copies.

use lancet_blocks::neighbours::Step;
use lancet_blocks::{BlockState, Build, Grid, Kind, PaletteIndex, Pos, Size, Structure, positions, schematic};

use super::block::{Class, Eighths, Traits, is_holder, recut};
use crate::geometry::{Cell, Map, Raster};

/// The steps to the cells that share a face. Step `2 * axis` goes down that axis, and the next one up it.
pub const FACES: [Step; 6] = [[-1, 0, 0], [1, 0, 0], [0, -1, 0], [0, 1, 0], [0, 0, -1], [0, 0, 1]];

#[derive(Clone, Copy, Debug)]
pub struct Unit {
    pub state: PaletteIndex,
    source: [u16; 3],
}

impl Unit {
    pub fn source(self) -> Pos {
        self.source.map(usize::from)
    }
}

#[derive(Clone)]
pub struct TracedBuild {
    pub units: Grid<Unit>,
    /// The original's states come first, at the same indexes.
    palette: Vec<BlockState>,
    traits: Vec<Traits>,
    recuts: Map<(PaletteIndex, Eighths), Option<PaletteIndex>>,
    air: PaletteIndex,
    /// The cells of the original that hold something, as chests, signs and spawners do, and their blocks.
    pub holders: Map<Pos, PaletteIndex>,
}

impl TracedBuild {
    pub fn of(structure: &Structure) -> Result<Self, schematic::Error> {
        let build = structure.build_with_voids()?;
        let is_holder = build.map(is_holder);
        let has_block = |pos: &Pos| Kind::of(&build[*pos]) != Kind::Air;
        let named = positions(build.size()).filter(|&pos| is_holder[pos]);
        let holders = named.chain(structure.block_entity_cells().into_iter().filter(has_block));
        let mut fabric = Self {
            units: Grid::from_fn(build.size(), |pos| Unit { state: build.cells()[pos], source: pos.map(|n| n as u16) }),
            palette: build.palette().to_vec(),
            traits: build.palette().iter().map(Traits::of).collect(),
            recuts: Map::default(),
            air: 0,
            holders: holders.map(|pos| (pos, build.cells()[pos])).collect(),
        };
        fabric.air = fabric.index(BlockState::air()).unwrap_or(0);
        Ok(fabric)
    }

    pub fn size(&self) -> Size {
        self.units.size()
    }

    pub fn is_empty(&self) -> bool {
        !self.units.cells().iter().any(|&unit| self.traits_of(unit).class.is_building())
    }

    pub fn palette(&self) -> &[BlockState] {
        &self.palette
    }

    pub fn state(&self, pos: Pos) -> &BlockState {
        &self.palette[usize::from(self.units[pos].state)]
    }

    pub fn traits_of(&self, unit: Unit) -> Traits {
        self.traits[usize::from(unit.state)]
    }

    pub fn traits(&self, pos: Pos) -> Traits {
        self.traits_of(self.units[pos])
    }

    pub fn class(&self, pos: Pos) -> Class {
        self.traits(pos).class
    }

    /// `None` outside the box.
    pub fn get(&self, at: Cell) -> Option<Traits> {
        self.units.contains(pos_of(at)).then(|| self.traits(pos_of(at)))
    }

    /// For each column, the row of its highest block that could be a roof, or -1.
    pub fn tops(&self) -> Raster<i32> {
        let [width, height, length] = cell_of(self.size());
        let is_roof = |block: Traits| {
            block.class.is_building() && matches!(block.kind, Kind::Full | Kind::Glass | Kind::Stairs | Kind::Slab)
        };
        let top = |[x, z]: [i32; 2]| (0..height).rfind(|&y| is_roof(self.traits(pos_of([x, y, z])))).unwrap_or(-1);
        Raster::from_fn([[0, 0], [width, length]], 0, top)
    }

    /// One of `cells` with the commonest shape, and of those the commonest material.
    pub fn commonest(&self, cells: &[Pos]) -> Option<Unit> {
        let votes = |pos: &&Pos| {
            let own = self.traits(**pos);
            let alike = || cells.iter().map(|&other| self.traits(other)).filter(|other| other.shape == own.shape);
            (alike().count(), alike().filter(|other| other.material == own.material).count())
        };
        cells.iter().rev().max_by_key(votes).map(|&pos| self.units[pos])
    }

    /// The cell without its block.
    pub fn emptied(&self, pos: Pos) -> Unit {
        if self.class(pos) == Class::Air { self.units[pos] } else { Unit { state: self.air, ..self.units[pos] } }
    }

    /// Up to its highest block.
    pub fn used_height(&self) -> usize {
        let is_used = |row: &&[Unit]| row.iter().any(|&unit| self.traits_of(unit).class != Class::Air);
        self.units.rows().iter().rposition(is_used).map_or(0, |row| row + 1)
    }

    /// Cuts rows off the top, or adds empty ones.
    pub fn set_height(&mut self, height: usize) {
        let [width, old, length] = self.size();
        let unit = |pos @ [x, y, z]: Pos| if y < old { self.units[pos] } else { self.emptied([x, old - 1, z]) };
        self.units = Grid::from_fn([width, height, length], unit);
    }

    pub fn beside(&self, pos: Pos, step: Step) -> Option<Pos> {
        self.units.beside(pos, step)
    }

    pub fn holds_something(&self, pos: Pos) -> bool {
        self.class(pos) != Class::Air && self.holders.get(&self.units[pos].source()) == Some(&self.units[pos].state)
    }

    /// Whether the cell still has the block that it had in `original`.
    pub fn is_unchanged(&self, pos: Pos, original: &Self) -> bool {
        self.units[pos].state == original.units[self.units[pos].source()].state
    }

    /// Whether the cell a `step` away is the one that lay there in `original`.
    pub fn keeps_neighbour(&self, pos: Pos, step: Step, original: &Self) -> bool {
        self.beside(pos, step).map(|near| self.units[near].source()) == original.beside(self.units[pos].source(), step)
    }

    pub fn clear(&mut self, pos: Pos) {
        self.units[pos].state = self.air;
    }

    /// Builds the cell up with a cube of the nearest masonry. False if there is none near.
    pub fn wall_up(&mut self, pos: Pos) -> bool {
        const SIDES_FIRST: [usize; 6] = [0, 1, 4, 5, 3, 2];
        for step in (1..=3).flat_map(|reach| SIDES_FIRST.map(|face| FACES[face].map(|n| n * reach))) {
            let is_masonry = |near: &Pos| self.class(*near) == Class::Masonry && !self.holds_something(*near);
            if let Some(near) = self.beside(pos, step).filter(is_masonry)
                && let Some(cube) = self.recut(self.units[near], Eighths::MAX)
            {
                self.units[pos].state = cube;
                return true;
            }
        }
        false
    }

    /// The block of the same material that fills `solid`.
    pub fn recut(&mut self, unit: Unit, solid: Eighths) -> Option<PaletteIndex> {
        match self.traits_of(unit) {
            Traits { kind: Kind::Full | Kind::Stairs | Kind::Slab, solid: own, .. } if own == solid => Some(unit.state),
            Traits { kind: Kind::Stairs | Kind::Slab, .. } => {
                if let Some(&known) = self.recuts.get(&(unit.state, solid)) {
                    return known;
                }
                let state = recut(&self.palette[usize::from(unit.state)], solid, &self.palette);
                let index = state.and_then(|state| self.index(state));
                self.recuts.insert((unit.state, solid), index);
                index
            }
            _ => None,
        }
    }

    pub fn into_build(self) -> Build {
        Build::new(self.palette, self.units.map(|unit| unit.state))
    }

    /// `None` if the palette is full.
    pub fn index(&mut self, state: BlockState) -> Option<PaletteIndex> {
        let index = self.palette.iter().position(|known| *known == state).unwrap_or(self.palette.len());
        let index = PaletteIndex::try_from(index).ok()?;
        if usize::from(index) == self.palette.len() {
            self.traits.push(Traits::of(&state));
            self.palette.push(state);
        }
        Some(index)
    }

    /// For each cell, a bit for each of [`FACES`] in whose direction some part of the building lies.
    pub fn shelter(&self) -> Grid<u8> {
        let size = self.size();
        let mut shelter = Grid::filled(size, 0);
        for (face, step) in FACES.into_iter().enumerate() {
            for mut pos in positions(size) {
                // The cell a step away comes first.
                if face % 2 == 1 {
                    pos[face / 2] = size[face / 2] - 1 - pos[face / 2];
                }
                if self
                    .beside(pos, step)
                    .is_some_and(|near| shelter[near] >> face & 1 == 1 || self.class(near).is_building())
                {
                    shelter[pos] |= 1 << face;
                }
            }
        }
        shelter
    }
}

/// A cell before the box's first comes out far beyond its last.
pub fn pos_of(at: Cell) -> Pos {
    at.map(|n| n as usize)
}

pub fn cell_of(pos: Pos) -> Cell {
    pos.map(|n| n as i32)
}

/// Whether a cell with this [`TracedBuild::shelter`] has something above it.
pub fn is_covered(shelter: u8) -> bool {
    shelter & 0b00_1000 != 0
}

/// Whether it has something above it and on all four sides.
pub fn is_indoors(shelter: u8) -> bool {
    shelter | 0b00_0100 == 0b11_1111
}
