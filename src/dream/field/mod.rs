//! Fields: what a dream learns. Each says how solid every cell is and what it looks like.
//!
//! Tensors are `[channels, y, z, x]`.

mod basis;
mod grids;
mod mlp;
mod planes;

use burn::module::Module;
use burn::tensor::{Device, Int, Tensor};
use serde::{Deserialize, Serialize};

pub use self::mlp::Hardness;
use super::progress::Progress;
use super::render::Coat;
use super::stencil::{AXES, dimension, tabulate};
use super::{Brief, Cells};
use crate::block::{Grid, Pos, Size};
use crate::learn::{
    Adam, AdamSettings, Checkpoint, CheckpointError, OutOfRange, constant, indexes, to_indexes, within,
};
use crate::picture::Camera;
use crate::random::{self, Rng};

/// The logit that a start gives to its blocks, and the most that it leaves to its air.
const START: (f32, f32) = (3.0, -1.0);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
pub enum FieldRecipe {
    /// Coarse and fine grids, and blends of blocks.
    #[default]
    Grids,
    /// Grids, planes and a lathe, and a free colour that settles on a block.
    Planes {
        /// How fast colours learn, where the shape learns at 1.
        colour_rate: f32,
        /// The most kinds of block that it keeps of a named palette.
        kinds: usize,
    },
    /// The paper's.
    Mlp { air: Hardness, solids: Hardness },
    /// The paper's baseline, which knows nothing of blocks until it ends.
    Unconstrained,
}

impl FieldRecipe {
    pub(super) fn check(self) -> Result<(), OutOfRange> {
        let Self::Planes { colour_rate, kinds } = self else { return Ok(()) };
        within("field.colour_rate", colour_rate, 0.0..=10.0).and(within(
            "field.kinds",
            kinds,
            1..=super::recipe::MAX_BLOCKS,
        ))
    }

    /// `costs` say how ill each block suits the prompt.
    pub(super) fn field(self, site: &Site, costs: Vec<f32>, seed: u64) -> Box<dyn Field> {
        let mut rng = random::stream(seed, "field", 0);
        match self {
            Self::Grids => Box::new(grids::Grids::new(site)),
            Self::Planes { colour_rate, kinds } => Box::new(planes::Planes::new(site, costs, colour_rate, kinds)),
            Self::Mlp { air, solids } => Box::new(mlp::Mlps::new(site, Some([air, solids]), &mut rng)),
            Self::Unconstrained => Box::new(mlp::Mlps::new(site, None, &mut rng)),
        }
    }
}

/// A field as the renderer and the rules see it at some point in a run.
pub struct Soft {
    /// How likely each cell is to be solid.
    pub solid: Tensor<4>,
    pub opacity: Tensor<4>,
    pub paint: Tensor<4>,
    pub coat: Coat,
    /// What should be alike in neighbours for a build to look calm.
    pub hues: Tensor<4>,
    /// How likely each cell is to take each block that a rule names. `None` if there is none, or the field cannot say.
    pub chances: Option<Tensor<4>>,
    /// The fully discrete build.
    pub cells: Cells,
}

pub trait Field: Weights {
    /// `dice` is for a field that draws its blocks by lot. Without it, each cell takes its likeliest.
    fn soft(&self, site: &Site, progress: Progress, dice: Option<Rng>) -> Soft;

    /// Makes the decisions that no gradient does, before a step.
    fn ripen(&mut self, _site: &Site, _progress: Progress) {}

    /// A `[pixels, pixels, 3]` background, if it learns its own.
    fn backdrop(&self, _camera: &Camera, _pixels: usize) -> Option<Tensor<3>> {
        None
    }

    /// What the learning rate is multiplied by in a run of so many steps.
    fn pace(&self, _steps: usize) -> f32 {
        1.0
    }

    /// Cells deep inside are seldom seen. Undamped, they take huge steps and become floating specks.
    fn adam(&self) -> AdamSettings {
        AdamSettings { betas: [0.9, 0.98], epsilon: 1e-12, damping: 1.0, decay: 0.0 }
    }
}

/// What any module can do, in a form that a `dyn Field` has too.
pub trait Weights {
    fn optimiser(&self, settings: AdamSettings) -> Adam;
    fn descend(&mut self, adam: &mut Adam, loss: Tensor<1>, step: usize, rate: f32);
    fn put(&self, checkpoint: &mut Checkpoint);
    fn fill(&mut self, checkpoint: &Checkpoint) -> Result<(), CheckpointError>;
}

impl<M: Module> Weights for M {
    fn optimiser(&self, settings: AdamSettings) -> Adam {
        Adam::new(settings, self)
    }

    fn descend(&mut self, adam: &mut Adam, loss: Tensor<1>, step: usize, rate: f32) {
        adam.descend(self, loss, step, rate);
    }

    fn put(&self, checkpoint: &mut Checkpoint) {
        checkpoint.put_module("field", self);
    }

    fn fill(&mut self, checkpoint: &Checkpoint) -> Result<(), CheckpointError> {
        checkpoint.fill_module("field", self)
    }
}

/// What every field knows of where it builds.
pub struct Site<'a> {
    pub brief: &'a Brief,
    pub device: Device,
}

impl Site<'_> {
    pub fn size(&self) -> Size {
        self.brief.rules.size
    }

    /// The centre of a cell, where the box spans -1 to 1.
    fn place(&self, pos: Pos) -> [f32; 3] {
        AXES.map(|axis| (2 * pos[axis] + 1) as f32 / self.size()[axis] as f32 - 1.0)
    }

    /// Logits that give the first views something to look at: the start, and a dome about a point at `height`.
    fn prior(&self, height: f32, steepness: f32) -> Tensor<4> {
        tabulate(1, self.size(), &self.device, |_, pos| {
            let [x, y, z] = self.place(pos);
            let dome = 1.0 - steepness * (x * x + (0.8 * (y - height)).powi(2) + z * z);
            self.brief
                .rules
                .start
                .as_ref()
                .map_or(dome, |start| if start[pos].is_some() { START.0 } else { dome.min(START.1) })
        })
    }

    /// The mean of `values` and their mirror images.
    fn symmetric(&self, values: Tensor<4>) -> Tensor<4> {
        let mirrored = |values: Tensor<4>, &axis: &usize| (values.clone() + values.flip([dimension(axis)])) * 0.5;
        self.brief.rules.symmetry.axes().iter().fold(values, mirrored)
    }

    /// The channels of `chances` that the rules name.
    fn named(&self, chances: &Tensor<4>) -> Option<Tensor<4>> {
        let named = &self.brief.rules.named;
        (!named.is_empty()).then(|| chances.clone().select(0, indexes(named.iter().copied(), &self.device)))
    }

    /// From what each cell holds, by its index.
    fn cells(&self, block: impl FnMut(usize) -> Option<usize>) -> Cells {
        let mut blocks = (0..).map(block);
        Grid::from_fn(self.size(), |_| blocks.next().flatten())
    }
}

/// The likeliest block of each cell, as an index and as a 1 among 0s.
fn best(logits: &Tensor<4>) -> (Vec<usize>, Tensor<4>) {
    let (best, shape) = (constant(logits.clone()).argmax(0), logits.dims());
    let blocks = Tensor::<1, Int>::arange(0..shape[0] as i64, &logits.device()).reshape([shape[0], 1, 1, 1]);
    (to_indexes(best.clone().reshape([-1])), best.expand(shape).equal(blocks.expand(shape)).float())
}
