//! Between plans and plain shapes: reading a plan from a shape that a builder has blocked out, and the reverse.
//!
//! A shape is read from above. Hollows are filled and overhangs taken off, which leaves one height for each column.
//! Volumes are then fitted to those heights, the highest first, and glass, doors and passages become wishes.

mod blockout;
mod candidates;
mod contour;
mod error;
mod fit;
mod heights;
mod hollows;
mod level_set;
mod measured;
mod naming;
mod openings;
mod reroof;
mod search;
mod solid;
mod survey;
#[cfg(test)]
mod tests;
mod tidy;
mod tracing;

use lancet_blocks::{Build, Size};

use self::blockout::Blockout;
pub use self::error::MassingError;
use self::heights::Heights;
pub use self::measured::fit_volumes;
pub use self::naming::{Purpose, name_volumes};
pub use self::reroof::reroof;
pub use self::solid::Solid;
pub use self::tracing::{broad_parts, largest_rectangle, opened, trace_footprint};
use crate::geometry::{Set, Spot, square};
use crate::plan::{Footprint, MAX_HEIGHT, MAX_SPAN, MIN_HEIGHT, Outline, Plan, Roof, RoofShape, Volume, VolumeKind};

/// The height of the game's world.
const HIGHEST: usize = 384;
/// How far outside the volumes the shape's own blocks are cleared away.
const CLEARANCE: i32 = 3;
/// With less of the shape followed than this, the builder is told.
const WELL_FOLLOWED: f32 = 0.95;

/// A blocked-out shape, understood.
#[derive(Clone)]
pub struct Massing {
    /// Its x and z are the shape's own.
    pub plan: Plan,
    /// The shape's y of the plan's ground floor. It is -1 if a door stands in the lowest layer.
    pub floor: i64,
    /// What goes under the building, of the shape's size: its ground, and air in place of its blocks.
    pub clearing: Build,
    pub warnings: Vec<String>,
}

impl Massing {
    /// Call it before loading a shape of this size.
    pub fn check_size(size @ [width, height, length]: Size) -> Result<(), MassingError> {
        let fits = width.max(length) <= MAX_SPAN as usize && height <= HIGHEST;
        if fits { Ok(()) } else { Err(MassingError::TooLarge { size, span: MAX_SPAN, height: HIGHEST }) }
    }

    /// With a `height`, only the shape's outline counts, and walls of that height are raised on it.
    pub fn read(shape: &Build, height: Option<u32>) -> Result<Self, MassingError> {
        Self::check_size(shape.size())?;
        let blockout = Blockout::new(shape).ok_or(MassingError::Empty)?;
        let heights = match height {
            Some(height) if !(MIN_HEIGHT as u32..=MAX_HEIGHT as u32).contains(&height) => {
                return Err(MassingError::Height(height));
            }
            Some(height) => Heights::of_outline(&blockout, height as f32),
            None if blockout.height() < MIN_HEIGHT => return Err(MassingError::Outline),
            None => Heights::of_shape(&blockout),
        };
        let heights = hollows::filled(heights);
        let (mut volumes, followed) = search::volumes(&hollows::thickened(&heights));
        tidy::tidy(&mut volumes);
        if height.is_some() {
            volumes.iter_mut().filter(|volume| volume.kind != Some(VolumeKind::Rampart)).for_each(give_roof);
        }
        openings::add_wishes(&blockout, &heights, &mut volumes);

        let plan = Plan { volumes, ..Plan::default() };
        // Every volume is sound by itself, so what can be wrong is that there is none to walk into.
        plan.check().map_err(|_| MassingError::NoRoom)?;
        let blocks = plan.volumes.iter().flat_map(|volume| volume.footprint.blocks());
        let cleared: Set<Spot> = blocks.flat_map(|at| square(at, CLEARANCE)).collect();
        let warning = (followed < WELL_FOLLOWED).then(|| {
            let share = lancet_support::text::percent(followed);
            format!("the plan follows only {share} of the shape. `lancet plan` writes it out, to be mended")
        });
        Ok(Self {
            plan,
            floor: blockout.floor(),
            clearing: blockout.clearing(|at| cleared.contains(&at)),
            warnings: warning.into_iter().collect(),
        })
    }
}

/// An outline says nothing of roofs, so each volume gets the usual one for its footprint.
fn give_roof(volume: &mut Volume) {
    volume.roof = Roof::new(match volume.footprint {
        Footprint::Boxed { outline: Outline::Round, .. } => RoofShape::Conical,
        Footprint::Boxed { outline: Outline::Octagon, .. } => RoofShape::Pyramidal,
        _ => RoofShape::Gabled,
    });
}
