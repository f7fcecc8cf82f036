//! A blocked-out shape, and laying a result exactly over it.

use std::path::Path;

use lancet_blocks::schematic::{self, Caveat};
use lancet_blocks::{Bounds, Build, Point, Structure, displacement, offset};
use lancet_building::Plan;
use lancet_building::massing::Massing;

use super::cache::{FileVersion, LastValue};
use super::error::BuildError;
use crate::error::Result;

/// By the file, the box and the height, so that trying another style does not read a shape again.
pub type ShapeCache = LastValue<(FileVersion, Option<Bounds>, Option<u32>), BlockedOut>;

/// What a schematic gives. Points count from the plan's 0,0,0.
pub struct BlockedOut {
    pub plan: Plan,
    /// The schematic's minimum corner.
    pub corner: Point,
    /// Where that was in the world.
    pub world_position: Option<Point>,
    /// The shape's ground, and air in place of its blocks.
    clearing: Build,
    clearing_corner: Point,
    pub author: Option<String>,
    pub warnings: Vec<String>,
}

impl BlockedOut {
    pub fn read(path: &Path, area: Option<Bounds>, height: Option<u32>) -> Result<Self> {
        let blame = |fault| BuildError::Shape { path: path.into(), fault };
        let mut shape = schematic::read(path, area)?;
        let whole = shape.selection();
        // With no paste point of its own, a schematic is pasted by its minimum corner.
        let paste_point = shape.paste_point().unwrap_or([0; 3]);
        let world_position = shape.world_position();
        shape.trim();
        Massing::check_size(shape.size()).map_err(blame)?;
        let Massing { mut plan, floor, clearing, mut warnings } =
            Massing::read(&shape.build()?, height).map_err(blame)?;

        let clearing_corner = [0, -floor, 0];
        let corner = offset(clearing_corner, displacement(shape.selection().min, whole.min));
        plan.paste_point = Some(offset(corner, paste_point).map(|part| part as i32));
        warnings.extend(shape.caveats.iter().map(Caveat::to_string));
        let warnings = warnings.iter().map(|warning| format!("{}: {warning}", path.display())).collect();
        Ok(Self { plan, corner, world_position, clearing, clearing_corner, author: shape.credit.author, warnings })
    }

    /// `build`, whose `origin` is the plan's 0,0,0, over the cleared shape; and where that origin then lies.
    pub fn under(&self, build: &Build, origin: Point) -> Result<(Structure, Point)> {
        let mut structure = Structure::of(&self.clearing)?;
        let corner = displacement(offset(self.clearing_corner, origin), [0; 3]);
        structure.paste(&Structure::of(build)?, corner)?;
        let origin = displacement(offset(self.clearing_corner, structure.selection().min), [0; 3]);
        Ok((structure, origin))
    }
}
