//! One step of a dream: field, renderer, guide, and back again.

use burn::tensor::Tensor;
use image::RgbImage;
use lancet_blocks::longest;
use lancet_render::{Camera, Scene, sky};
use lancet_support::random;
use serde::{Deserialize, Serialize};

use super::field::SoftGrid;
use super::light::Lighting;
use super::render::{FixedBlocks, RenderOutput, RenderView, Renderer, SoftScene};
use super::stencil::total_variation;
use super::training_view::TrainingView;
use super::view_loss::{ViewLoss, composite};
use super::{DreamBuild, DreamConfig, FieldState, ResolvedConstraints};
use crate::guide::{CameraSide, GuidanceOptions, Guide};
use crate::nn::{Adam, Checkpoint, CheckpointError, Learner, LossTerms, floats, to_vec};

const PICTURE_SIDE: usize = 256;
/// Of the views that are scored, in degrees.
const AZIMUTHS: [f32; 4] = [30.0, 120.0, 210.0, 300.0];
const ELEVATION: f32 = 20.0;

/// One minus the guide's mean loss on four views. For SigLIP and CLIP, that is the cosine to their target.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct GuideScores {
    /// Of the field as the last step left it.
    pub soft: f32,
    /// Of the exported build.
    pub discrete: f32,
}

pub struct DreamTrainer<'a> {
    pub state: FieldState<'a>,
    config: &'a DreamConfig,
    guide: &'a dyn Guide,
    renderer: Renderer<'a>,
    adam: Adam,
    seed: u64,
}

impl<'a> DreamTrainer<'a> {
    pub fn new(state: FieldState<'a>, config: &'a DreamConfig, guide: &'a dyn Guide, seed: u64) -> Self {
        let context = &state.context;
        let renderer = Renderer::new(&context.resolved.palette, context.size(), context.engine, &context.device);
        let adam = state.field.optimiser(state.field.adam());
        Self { state, config, guide, renderer, adam, seed }
    }

    pub fn scores(&self, export: &DreamBuild) -> GuideScores {
        let soft = self.state.soft(None);
        let device = &self.state.context.device.clone().inner();
        let score = |opacity: Tensor<4>, fixed| {
            let lighting = Lighting::new(&opacity, self.config.views.occlusion);
            let scene =
                SoftScene { opacity, lighting, paint: soft.paint.clone(), paint_mode: soft.paint_mode.clone(), fixed };
            let sky = floats(sky().0.map(|byte| f32::from(byte) / 255.0).into(), [1, 3, 1, 1], device);
            let loss = |azimuth| {
                let view = RenderView { camera: self.camera(azimuth), lamp: [0.0; 3], clay: None };
                let RenderOutput { pixels, .. } = self.renderer.render(&scene, &[view], self.config.views.pixels);
                let mut options =
                    GuidanceOptions { sides: vec![CameraSide::at(azimuth, ELEVATION)], ..GuidanceOptions::full() };
                self.guide.evaluate(composite(pixels, sky.clone()), &mut options).losses
            };
            1.0 - Tensor::cat(AZIMUTHS.map(loss).into(), 0).mean().into_scalar::<f32>()
        };
        let built = FixedBlocks::new(export.cells.clone(), device);
        GuideScores {
            soft: score(soft.opacity.clone(), self.state.locks.as_ref()),
            discrete: score(built.blocks.clone().greater_equal_elem(0.0).float(), Some(&built)),
        }
    }

    fn camera(&self, azimuth: f32) -> Camera {
        let size = self.state.context.size();
        Camera::orbit(size.map(|side| side as f32 / 2.0), 1.9 * longest(size) as f32, azimuth, ELEVATION)
    }

    /// Renders this step's views. Returns their `[4]` mean losses, and a surrogate loss that has the mean of their
    /// gradients.
    fn view_losses(&self, soft: &SoftGrid) -> (Tensor<1>, Tensor<1>) {
        let DreamConfig { views, guide, .. } = self.config;
        let FieldState { context, field, locks, taken, .. } = &self.state;
        let progress = self.state.progress();
        let device = context.device.clone().inner();
        let scene = SoftScene {
            opacity: soft.opacity.clone(),
            lighting: Lighting::new(&soft.opacity, views.occlusion)
                .with_relief(&soft.solid, views.relief * progress.relief()),
            paint: soft.paint.clone(),
            paint_mode: soft.paint_mode.clone(),
            fixed: locks.as_ref(),
        };
        let numbers = taken * views.per_step..(taken + 1) * views.per_step;
        let training_views = Vec::from_iter(
            numbers.map(|index| TrainingView::new(self.config, context.size(), self.seed, index, progress)),
        );

        let evaluate_batch = |training_views: &[TrainingView], rngs| {
            let learned: Option<Vec<_>> =
                training_views.iter().map(|each| field.background(&each.view.camera, views.pixels)).collect();
            let learned = learned.map(|each| Tensor::cat(each, 0));
            let backgrounds = learned
                .clone()
                .map_or_else(|| TrainingView::backgrounds(training_views, views.pixels, &device), Tensor::inner);
            let RenderOutput { pixels, backward } = self.renderer.render(
                &scene,
                &Vec::from_iter(training_views.iter().map(|each| each.view)),
                views.pixels,
            );
            let sides = training_views.iter().map(|each| each.side).collect();
            let options = GuidanceOptions {
                cover: None,
                sides,
                progress: progress.0,
                patches: guide.patches,
                backdrop: guide.backdrop,
                tokens: guide.tokens.clone(),
                grain: views.grain,
                flow: guide.flow,
                rngs,
            };
            let ViewLoss { losses, gradient, background_gradient } =
                ViewLoss::new(pixels, backgrounds, self.guide, options, self.config, context.size());
            let mut surrogate = backward(gradient);
            if let Some(learned) = learned {
                surrogate = surrogate + (learned * background_gradient).sum();
            }
            (losses, surrogate)
        };
        // Each view has its own generator, so that a dream does not depend on how its views are batched.
        let mut rngs = (taken * views.per_step..).map(|index| random::stream(self.seed, "glance", index));
        let batches = training_views.chunks(self.renderer.batch());
        let (losses, surrogates): (Vec<_>, Vec<_>) =
            batches.map(|batch| evaluate_batch(batch, rngs.by_ref().take(batch.len()).collect())).unzip();
        (Tensor::cat(losses, 0).mean_dim(0).reshape([-1]), Tensor::cat(surrogates, 0).sum() / views.per_step as f32)
    }
}

impl Learner for DreamTrainer<'_> {
    fn step(&mut self, step: usize) -> LossTerms {
        self.state.taken = step;
        let DreamConfig { weights, rate, steps, .. } = self.config;
        let progress = self.state.progress();
        self.state.field.before_step(&self.state.context, progress);
        let soft = self.state.soft(Some(random::stream(self.seed, "dice", step)));
        // The constraints read the discrete build back from the device, so they go first, while a GPU has little
        // queued.
        let terms = self.state.context.resolved.losses(&soft, progress, weights.strays);
        let (view_values, mut loss) = self.view_losses(&soft);
        let mut names = Vec::from(ViewLoss::NAMES);
        let mut values = vec![view_values];

        let smoothness = [("roughness", &soft.opacity, weights.roughness), ("speckle", &soft.hues, weights.speckle)];
        for (name, of, weight) in smoothness.into_iter().filter(|&(.., weight)| weight > 0.0) {
            let term = total_variation(of.clone());
            names.push(name);
            values.push(term.clone().inner());
            loss = loss + term * weight;
        }
        let loss = terms.iter().fold(loss, |loss, term| loss + term.surrogate.clone() * weights.rules);
        let field = &mut self.state.field;
        let mut gradients = loss.backward();
        field.backward(&soft.leaves, &mut gradients);
        field.descend(&mut self.adam, gradients, step, rate * field.rate_scale(*steps) * progress.rate_factor());
        self.state.taken += 1;

        let logged = names.into_iter().map(String::from).zip(to_vec(Tensor::cat(values, 0)));
        let logged = logged.filter(|(name, value)| name != ViewLoss::OVERFLOW || *value > 0.0);
        logged.chain(terms.into_iter().map(|term| (term.name, term.value))).collect()
    }

    fn picture(&self) -> RgbImage {
        let ResolvedConstraints { palette, textures, .. } = self.state.context.resolved;
        Scene::new(&palette.build(&self.state.soft(None).cells()), textures).view(&self.camera(50.0), PICTURE_SIDE)
    }

    fn save(&self, checkpoint: &mut Checkpoint) {
        self.state.field.put(checkpoint);
        self.adam.save("field_adam", checkpoint);
    }

    fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), CheckpointError> {
        self.state.restore(checkpoint)?;
        self.adam.restore("field_adam", checkpoint)
    }
}
