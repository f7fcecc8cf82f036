//! A model's surface in blocks, with no style.
//!
//! The surface is marked in sub-cells, 4 to a block's side. Rays from the sky and the four sides find which of the others
//! are outside, which needs neither a closed mesh nor faces that are wound alike. Each cell then takes the form that is
//! nearest to what is inside it, and what is too thin for that is sealed. Only cells on the surface are ever stored.

mod backing;
mod blocks;
mod fit;
mod levelling;
mod mask;
mod materials;
mod outside;
mod painting;
mod points;
mod rounding;
mod stairs;
#[cfg(test)]
mod tests;
mod thin;
mod triangles;
mod voxels;

use glam::DVec3;
use lancet_blocks::game::DataVersion;
use lancet_blocks::{BlockState, PaletteIndex, Pos, Size, Structure, schematic};
use lancet_support::text::dimensions;

use self::materials::BlockCatalogue;
pub use self::materials::ShellBlock;
pub(crate) use self::materials::perceived;
use self::painting::Painting;
pub use self::rounding::Rounding;
use self::stairs::StairRules;
use crate::error::{ModelError, ModelFault};
use crate::limit;
use crate::place::PlacedModel;
use crate::progress::{OnProgress, StageProgress};

const STAGE: &str = "Voxelising";
/// The share of the time that marking the surface takes.
const MARKING: f32 = 0.7;
/// A model is shrunk by these shares, so that no face lies exactly between two cells and no slope exactly on their
/// diagonal. Shifting it would do as well, but would make a symmetrical model lopsided.
const SHRINKING: DVec3 = DVec3::new(1.1e-5, 2.3e-5, 1.7e-5);

#[derive(Clone, Debug, PartialEq)]
pub struct ShellOptions {
    /// Whether to use whole blocks only.
    pub is_cubes: bool,
    /// The most materials to match its colours with.
    pub colours: u8,
    /// Those to choose among. With none, a wide range is.
    pub blocks: Vec<ShellBlock>,
    /// The release whose blocks may be used.
    pub version: DataVersion,
}

impl ShellOptions {
    pub const COLOURS: u8 = 6;
    pub const MOST_COLOURS: u8 = 32;
}

impl Default for ShellOptions {
    fn default() -> Self {
        Self { is_cubes: false, colours: Self::COLOURS, blocks: Vec::new(), version: DataVersion::DEFAULT }
    }
}

/// Blocks as a block update leaves them.
#[derive(Clone, Debug)]
pub struct Shell {
    pub size: Size,
    /// Where the model's minimum corner lies. It is within half a block of 0,0,0.
    pub origin: DVec3,
    /// The whole block of each material, and how many blocks of any form are of it, the commonest first.
    pub materials: Vec<(BlockState, usize)>,
    palette: Vec<BlockState>,
    blocks: Vec<(Pos, PaletteIndex)>,
}

impl Shell {
    pub fn of(placed: &PlacedModel, options: &ShellOptions, progress: OnProgress) -> Result<Self, ModelError> {
        Self::make(placed, options, progress).map_err(|fault| fault.in_file(&placed.model.path))
    }

    fn make(placed: &PlacedModel, options: &ShellOptions, progress: OnProgress) -> Result<Self, ModelFault> {
        let report = |share: f32| progress(StageProgress { stage: STAGE, share });
        let size = size_for(placed.extent, options)?;
        let middle = DVec3::new(size[0] as f64 / 2.0, 0.0, size[2] as f64 / 2.0);
        let mut origin = middle - placed.extent * DVec3::new(0.5, 0.0, 0.5);
        if !options.is_cubes {
            origin.y = levelling::lift(&placed.model, origin);
        }
        let to_grid = |at: DVec3| (at + origin - middle) * (1.0 - SHRINKING) + middle + SHRINKING / 64.0;

        let mut voxels = triangles::marked(size, &placed.model, to_grid, |share| report(MARKING * share))?;
        points::mark(&mut voxels, &placed.model, to_grid)?;
        voxels.sort();
        outside::find(&mut voxels);

        let catalogue = BlockCatalogue::new(options);
        let painting = Painting::apply(&mut voxels, &catalogue, options.colours);
        let mut rules = StairRules::default();
        fit::fit(&mut voxels);
        backing::add(&mut voxels);
        thin::seal(&mut voxels);
        thin::add_members(&mut voxels);
        stairs::turn_corners(&mut voxels, &mut rules);
        painting.merge_patches(&mut voxels);
        let blocks::Blocks { palette, blocks, materials } = blocks::name(&voxels, &painting.materials, &mut rules);
        report(1.0);
        if blocks.is_empty() {
            Err(ModelFault::TooSmall)
        } else {
            Ok(Self { size, origin, materials, palette, blocks })
        }
    }

    pub fn structure(&self) -> Result<Structure, schematic::Error> {
        Structure::of_blocks(self.size, &self.palette, self.blocks.iter().copied())
    }
}

/// Less than half a block at the sides, or less than half a slab on top, gets no cell.
fn size_for(extent: DVec3, options: &ShellOptions) -> Result<Size, ModelFault> {
    let headroom = if options.is_cubes { 0.0 } else { 0.25 };
    let size = (extent + DVec3::Y * headroom).round().max(DVec3::ONE).to_array().map(|side| side.min(1e12) as usize);
    let cells = size.iter().fold(1_u128, |cells, &side| cells * side as u128);
    let too_large = |limit| ModelFault::TooLarge { size: dimensions(size), limit };
    limit::check(limit::SHELL_SIDE, lancet_blocks::longest(size)).map_err(|_| too_large(limit::SHELL_SIDE))?;
    limit::check(limit::SHELL_CELLS, cells).map_err(|_| too_large(limit::SHELL_CELLS))?;
    Ok(size)
}
