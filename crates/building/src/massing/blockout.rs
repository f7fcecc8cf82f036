//! The cells of a blocked-out shape, and the ground that it stands on.

use lancet_blocks::{BlockState, Build, Grid, Kind, PaletteIndex};

use crate::geometry::{Cell, Raster, Spot, cell, sides};
use crate::plan::MIN_HEIGHT;

const TURF: [&str; 5] = ["grass_block", "podzol", "mycelium", "dirt_path", "moss_block"];
/// The share of a shape's edge that must be low for that to be ground, and not a terrace.
const APRON: f32 = 0.6;
/// Turf is ground with less.
const TURF_APRON: f32 = 0.3;

/// What a block stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fabric {
    /// Air, plants and fittings.
    Nothing,
    Whole,
    BottomSlab,
    Turf,
    Glass,
    Door,
}

impl Fabric {
    fn of(state: &BlockState) -> Self {
        match Kind::of(state) {
            _ if state.get("hinge").is_some() || state.name().ends_with("_door") => Self::Door,
            _ if state.name().ends_with("_leaves") => Self::Nothing,
            _ if TURF.contains(&state.short_name()) => Self::Turf,
            Kind::Air | Kind::Decorative | Kind::Other => Self::Nothing,
            Kind::Glass | Kind::Pane => Self::Glass,
            Kind::Slab if !state.is("type", "top") => Self::BottomSlab,
            _ => Self::Whole,
        }
    }
}

/// Positions are the plan's, so y counts from the ground floor.
pub struct Blockout<'a> {
    build: &'a Build,
    /// For each entry of the build's palette.
    fabrics: Vec<Fabric>,
    /// The build's y of the first layer above the ground.
    ground: i32,
    /// The build's y of the ground floor.
    floor: i32,
    /// The build's y above the highest block of each column, or 0 if it has none above the ground.
    tops: Raster<i32>,
}

impl<'a> Blockout<'a> {
    /// `None` if it has no blocks that count.
    pub fn new(build: &'a Build) -> Option<Self> {
        let mut fabrics = Vec::from_iter(build.palette().iter().map(Fabric::of));
        let counts = build.counts();
        let total =
            |fabric| -> u64 { fabrics.iter().zip(&counts).filter(|(own, _)| **own == fabric).map(|(_, n)| n).sum() };
        // A shape that is blocked out in glass marks no windows with it.
        if total(Fabric::Glass) > total(Fabric::Whole) {
            fabrics.iter_mut().filter(|fabric| **fabric == Fabric::Glass).for_each(|fabric| *fabric = Fabric::Whole);
        }
        let [width, _, length] = build.size().map(|extent| extent as i32);
        let mut tops = Raster::from_fn([[0, 0], [width, length]], 0, |_| 0);
        let mut lowest = None;
        for ([x, y, z], &index) in build.cells().iter() {
            if fabrics[usize::from(index)] != Fabric::Nothing {
                tops.set([x as i32, z as i32], y as i32 + 1);
                lowest = lowest.or(Some(y as i32));
            }
        }
        let mut blockout = Self { build, fabrics, ground: lowest?, floor: 0, tops };
        blockout.set_ground_aside();
        let has_low_door = blockout.spots().any(|at| blockout.stored(cell(at, blockout.ground)) == Fabric::Door);
        blockout.floor = blockout.ground - i32::from(has_low_door);
        Some(blockout)
    }

    pub fn bounds(&self) -> [Spot; 2] {
        let [width, _, length] = self.build.size().map(|extent| extent as i32);
        [[0, 0], [width, length]]
    }

    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        self.tops.iter().map(|(at, _)| at)
    }

    /// The build's y of the ground floor.
    pub fn floor(&self) -> i64 {
        self.floor.into()
    }

    /// The y of the first layer above the ground: 1 if the floor is sunk in the ground, or else 0.
    pub fn foot(&self) -> i32 {
        self.ground - self.floor
    }

    /// How far its highest block rises above the ground.
    pub fn height(&self) -> i32 {
        self.tops.iter().map(|(_, top)| top - self.ground).max().unwrap_or(0)
    }

    /// The y above the highest block of a column, if it has one above the ground.
    pub fn top(&self, at: Spot) -> Option<i32> {
        self.tops.get(at).filter(|&&top| top > 0).map(|top| top - self.floor)
    }

    pub fn fabric(&self, [x, y, z]: Cell) -> Fabric {
        let is_in_shape = y >= self.foot() && self.top([x, z]).is_some();
        if is_in_shape { self.stored([x, y + self.floor, z]) } else { Fabric::Nothing }
    }

    pub fn is_filled(&self, at: Cell) -> bool {
        self.fabric(at) != Fabric::Nothing
    }

    /// The top layer of the ground, and air in place of the blocks over the spots that `is_cleared`. All else is void.
    pub fn clearing(&self, is_cleared: impl Fn(Spot) -> bool) -> Build {
        let mut palette = vec![BlockState::new("structure_void"), BlockState::air()];
        let mut cells: Grid<PaletteIndex> = Grid::filled(self.build.size(), 0);
        for at @ [x, z] in self.spots() {
            let pos = |y: i32| [x, y, z].map(|part| part as usize);
            if self.stored(cell(at, self.ground - 1)) != Fabric::Nothing {
                let state = &self.build[pos(self.ground - 1)];
                let index = palette.iter().position(|own| own == state).unwrap_or_else(|| {
                    palette.push(state.clone());
                    palette.len() - 1
                });
                cells[pos(self.ground - 1)] = index as PaletteIndex;
            }
            let top = if is_cleared(at) { self.tops.at(at) } else { 0 };
            (self.ground..top).filter(|&y| self.stored(cell(at, y)) != Fabric::Nothing).for_each(|y| cells[pos(y)] = 1);
        }
        Build::new(palette, cells)
    }

    /// By the build's own y, the ground included.
    fn stored(&self, at: Cell) -> Fabric {
        let pos = at.map(|part| part as usize);
        let is_inside = self.build.cells().contains(pos);
        if is_inside { self.fabrics[usize::from(self.build.cells()[pos])] } else { Fabric::Nothing }
    }

    fn is_turfed(&self, at: Spot) -> bool {
        self.stored(cell(at, self.tops.at(at) - 1)) == Fabric::Turf
    }

    /// Ground shows round the edge of a shape, as turf or as a thin slab of anything.
    fn set_ground_aside(&mut self) {
        let covered = Vec::from_iter(self.spots().filter(|&at| self.tops.at(at) > 0));
        let is_on_edge = |at: &Spot| sides(*at).into_iter().any(|near| self.tops.at(near) == 0);
        let edge = Vec::from_iter(covered.iter().copied().filter(is_on_edge));
        let apron = |share: f32, is_ground: &dyn Fn(Spot) -> bool| {
            let mut tops = Vec::from_iter(edge.iter().filter(|&&at| is_ground(at)).map(|&at| self.tops.at(at)));
            tops.sort_unstable();
            (tops.len() as f32 >= share * edge.len() as f32).then(|| tops[tops.len() / 2])
        };
        let turf = apron(TURF_APRON, &|at| self.is_turfed(at));
        let slab = apron(APRON, &|at| self.tops.at(at) < self.ground + MIN_HEIGHT);
        let Some(level) = turf.or(slab) else { return };
        let is_built = |at: Spot, level| self.tops.at(at) > level && !(turf.is_some() && self.is_turfed(at));
        // An outline may be inlaid in turf, with nothing above it.
        let levels = [Some(level), turf.map(|level| level - 1)];
        let Some(level) = levels.into_iter().flatten().find(|&level| covered.iter().any(|&at| is_built(at, level)))
        else {
            return;
        };
        // The low lines of an outline are no slab, as they do not lie under what is between them.
        let is_broad = |at: &&Spot| sides(**at).into_iter().all(|near| self.tops.at(near) > 0);
        if turf.is_none() && 2 * covered.iter().filter(is_broad).count() < covered.len() {
            return;
        }
        let bare = Vec::from_iter(covered.iter().copied().filter(|&at| !is_built(at, level)));
        bare.into_iter().for_each(|at| self.tops.set(at, 0));
        self.ground = level;
    }
}
