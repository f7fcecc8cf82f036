//! Stairs and slabs for a dream. They are cut as a 3-D model's are, and `learn` knows nothing of those.

use lancet_blocks::BlockState;
use lancet_blocks::game::DataVersion;
use lancet_learn::dream::{DreamBuild, FieldState, MaterialFamily, ResolvedConstraints};
use lancet_mesh::Rounding;

use super::settings::Dreaming;
use crate::error::Result;

/// What a block that comes only in cubes costs a rounded dream, in squared distance of colour.
const UNCUT_COST: f32 = 0.008;

impl Dreaming {
    fn rounding(&self) -> Option<Rounding> {
        self.config.rounded.then(|| Rounding(self.game_version.unwrap_or(DataVersion::DEFAULT)))
    }

    /// What it costs to choose each block of a named palette, given the prompt's `affinities` to the materials.
    pub(super) fn block_costs(&self, constraints: &ResolvedConstraints, affinities: &[f32]) -> Vec<f32> {
        let is_uncut = |block| self.rounding().is_some_and(|rounding| !rounding.can_cut(block));
        let cost = |block: &BlockState| MaterialFamily::cost(block, affinities);
        let choices = constraints.choices().iter();
        choices.map(|block| cost(block) + if is_uncut(block) { UNCUT_COST } else { 0.0 }).collect()
    }

    /// The build of `field`, repaired and rounded.
    pub(super) fn finish(&self, field: &FieldState) -> Result<DreamBuild> {
        let cubes = field.export()?;
        let Some(rounding) = self.rounding() else { return Ok(cubes) };
        let rounded = rounding.apply(&cubes.build, &cubes.is_free, cubes.symmetry.axes());
        Ok(cubes.reshaped(&rounded))
    }
}
