//! Fields: what a dream learns. Each says how solid every cell is and what it looks like.
//!
//! Tensors are `[channels, y, z, x]`.

mod basis;
mod context;
mod fused_mlp;
mod grids;
mod mlp;
pub(super) mod patches;
mod planes;
mod search;
mod soft;
mod traits;

use lancet_support::random;

pub use self::context::FieldContext;
pub use self::soft::SoftGrid;
use self::soft::where_above;
pub use self::traits::VoxelField;
use super::config::FieldConfig;

impl FieldConfig {
    /// `costs` are added to each block's squared distance of colour. A block that suits the prompt has a low one.
    pub(super) fn field(self, context: &FieldContext, costs: Vec<f32>, seed: u64) -> Box<dyn VoxelField> {
        let mut rng = random::stream(seed, "field", 0);
        match self {
            Self::Grids => Box::new(grids::Grids::new(context)),
            Self::Planes { colour_rate, kinds, cohesion } => {
                Box::new(planes::Planes::new(context, costs, colour_rate, kinds, cohesion))
            }
            Self::Mlp { air, solids, unfading } => {
                Box::new(mlp::Mlps::new(context, Some([air, solids]), unfading, &mut rng))
            }
            Self::Unconstrained => Box::new(mlp::Mlps::new(context, None, false, &mut rng)),
        }
    }
}
