//! One step of a dream: field, renderer, guide, and back again.

use burn::tensor::{Device, Tensor};
use image::RgbImage;
use serde::{Deserialize, Serialize};

use super::field::{Field, Site, Soft};
use super::light::Lighting;
use super::progress::Progress;
use super::render::{Coat, Rendering, Surfaces, Volume};
use super::shot::{Critique, Judge, Shot, composite};
use super::stencil::{shape, tabulate, variation};
use super::{Brief, Cells, Error, Export, Material, Recipe};
use crate::guide::{Glance, Image};
use crate::learn::{Adam, Checkpoint, CheckpointError, Learner, Losses, inject, losses, to_vec};
use crate::picture::{Camera, Colour, Scene, sky};
use crate::random;

const PICTURE_SIDE: usize = 256;
const SCORED_VIEWS: usize = 4;

/// The mean cosine between four views and the guide's target.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Scores {
    /// Of the field as the last step left it.
    pub soft: f32,
    /// Of the exported build.
    pub discrete: f32,
}

pub struct Dreamer<'a> {
    recipe: &'a Recipe,
    site: Site<'a>,
    judge: Judge<'a>,
    field: Box<dyn Field>,
    adam: Adam,
    seed: u64,
    /// How many steps have been taken.
    taken: usize,
}

/// What one view is rendered from, on the host.
struct Stage<'a> {
    shot: Shot,
    volume: Volume,
    surfaces: Surfaces<'a>,
}

/// What came of it.
struct Review {
    critique: Critique,
    volume: Volume,
    background: Vec<Colour>,
}

impl<'a> Dreamer<'a> {
    /// `affinities` are the prompt's to each [`Material`], if they are known.
    pub fn new(
        recipe: &'a Recipe,
        brief: &'a Brief,
        judge: Judge<'a>,
        affinities: &[f32],
        seed: u64,
        device: &Device,
    ) -> Self {
        let site = Site { brief, device: device.clone().autodiff() };
        let affinities = if brief.is_choosy { affinities } else { &[] };
        let costs = brief.palette.choices().iter().map(|state| Material::cost(state, affinities)).collect();
        let field = recipe.field.field(&site, costs, seed);
        Self { recipe, site, judge, adam: field.optimiser(field.adam()), field, seed, taken: 0 }
    }

    /// The fully discrete build, made to keep the rules.
    pub fn export(&self) -> Result<Export, Error> {
        Export::new(self.site.brief, self.soft(None).cells)
    }

    pub fn scores(&self, export: &Export) -> Scores {
        let Soft { opacity, paint, coat, .. } = self.soft(None);
        let hard = tabulate(1, self.site.size(), &self.site.device, |_, pos| f32::from(export.cells[pos].is_some()));
        let score = |opacity: Tensor<4>, fixed| {
            let light = Lighting::new(&opacity, self.recipe.views.occlusion).under([0.0; 3]);
            let volume = self.volume(&opacity, &light, &paint);
            let view = |index| {
                let camera = self.camera(30.0 + (360 * index / SCORED_VIEWS) as f32);
                let pixels =
                    Rendering::new(&volume, self.surfaces(&coat, fixed), &camera, self.recipe.views.pixels).pixels();
                let image: Image = composite(&pixels, std::iter::repeat(sky().0.map(|byte| f32::from(byte) / 255.0)));
                1.0 - (self.judge)(&image, Glance::full()).loss
            };
            (0..SCORED_VIEWS).map(view).sum::<f32>() / SCORED_VIEWS as f32
        };
        Scores {
            soft: score(opacity, self.site.brief.rules.locks.as_ref()),
            discrete: score(hard, Some(&export.cells)),
        }
    }

    fn progress(&self) -> Progress {
        Progress(self.taken as f32 / self.recipe.steps as f32)
    }

    fn camera(&self, azimuth: f32) -> Camera {
        let sides = self.site.size().map(|side| side as f32);
        Camera::orbit(sides.map(|side| side / 2.0), 1.9 * sides.into_iter().fold(0.0, f32::max), azimuth, 20.0)
    }

    /// The field, with the locked blocks in it.
    fn soft(&self, dice: Option<random::Rng>) -> Soft {
        let mut soft = self.field.soft(&self.site, self.progress(), dice);
        if let Some(locks) = &self.site.brief.rules.locks {
            let locked = tabulate(1, locks.size(), &self.site.device, |_, pos| f32::from(locks[pos].is_some()));
            let filled = |values: Tensor<4>| values * (-locked.clone() + 1.0) + locked.clone();
            (soft.solid, soft.opacity) = (filled(soft.solid), filled(soft.opacity));
            soft.cells = Cells::from_fn(locks.size(), |pos| locks[pos].or(soft.cells[pos]));
        }
        soft
    }

    fn volume(&self, opacity: &Tensor<4>, light: &Tensor<4>, paint: &Tensor<4>) -> Volume {
        let [opacity, light, paint] = [opacity.clone(), light.clone(), by_cell(paint)].map(to_vec);
        Volume { size: self.site.size(), opacity, light, paint }
    }

    fn surfaces<'b>(&'b self, coat: &'b Coat, fixed: Option<&'b Cells>) -> Surfaces<'b> {
        Surfaces { palette: &self.site.brief.palette, coat, fixed }
    }

    /// Renders this step's views. Returns their mean losses, and a number that has the mean of their gradients.
    fn look(&self, soft: &Soft) -> (Losses, Tensor<1>) {
        let (views, size, progress) = (self.recipe.views, self.site.size(), self.progress());
        let lighting =
            Lighting::new(&soft.opacity, views.occlusion).with_relief(&soft.solid, views.relief * progress.relief());
        let stage = |view: usize| {
            let mut shot = Shot::new(self.recipe, size, self.seed, self.taken * views.per_step + view, progress);
            let (light, backdrop) = (lighting.under(shot.lamp), self.field.backdrop(&shot.camera, views.pixels));
            if let Some(backdrop) = &backdrop {
                shot.background = to_vec(backdrop.clone()).as_chunks().0.to_vec();
            }
            let (paint, surfaces) = match shot.clay {
                Some(grey) => {
                    (Tensor::full(shape(3, size), grey, &self.site.device), self.surfaces(&Coat::Plain, None))
                }
                None => (soft.paint.clone(), self.surfaces(&soft.coat, self.site.brief.rules.locks.as_ref())),
            };
            (Stage { volume: self.volume(&soft.opacity, &light, &paint), shot, surfaces }, (light, backdrop))
        };

        let (mut report, mut proxy) = (Losses::new(), Tensor::zeros([1], &self.site.device));
        // A thread for each view keeps the cores busy through the parts of a view that cannot be shared.
        for batch in Vec::from_iter(0..views.per_step).chunks(rayon::current_num_threads()) {
            let (stages, tensors): (Vec<_>, Vec<_>) = batch.iter().copied().map(stage).unzip();
            let (recipe, judge) = (self.recipe, self.judge);
            let reviews = side_by_side(&stages, |stage| stage.review(recipe, judge));
            for ((stage, (light, backdrop)), review) in stages.iter().zip(tensors).zip(reviews) {
                let Review { critique: Critique { guide, coverage, haze, .. }, volume, background } = review;
                let paint = stage.shot.clay.is_none().then(|| inject(by_cell(&soft.paint), volume.paint));
                let backdrop = backdrop.map(|backdrop| inject(backdrop, background.into_flattened()));
                let shape = [inject(soft.opacity.clone(), volume.opacity), inject(light, volume.light)];
                proxy = shape.into_iter().chain(paint).chain(backdrop).fold(proxy, |sum, term| sum + term);
                for (name, loss) in losses([("guide", guide), ("coverage", coverage), ("haze", haze)]) {
                    *report.entry(name).or_default() += loss / views.per_step as f32;
                }
            }
        }
        (report, proxy / views.per_step as f32)
    }
}

impl Stage<'_> {
    fn review(&self, recipe: &Recipe, judge: Judge) -> Review {
        let rendering = Rendering::new(&self.volume, self.surfaces, &self.shot.camera, recipe.views.pixels);
        let pixels = rendering.pixels();
        let critique = self.shot.critique(&pixels, recipe, judge);
        let behind = pixels
            .iter()
            .zip(&critique.gradient)
            .map(|(pixel, slope)| slope.colour.map(|channel| channel * pixel.transmittance));
        Review { volume: rendering.backward(&critique.gradient), background: behind.collect(), critique }
    }
}

/// On threads of their own. A thread of rayon's that waits takes up other work, and might come back to a lock of burn's
/// that it already holds.
fn side_by_side<T: Sync, R: Send>(inputs: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    std::thread::scope(|scope| {
        let others = Vec::from_iter(inputs[1..].iter().map(|input| scope.spawn(|| work(input))));
        let joined =
            others.into_iter().map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        [work(&inputs[0])].into_iter().chain(joined).collect()
    })
}

fn by_cell(paint: &Tensor<4>) -> Tensor<4> {
    paint.clone().permute([1, 2, 3, 0])
}

impl Learner for Dreamer<'_> {
    fn step(&mut self, step: usize) -> Losses {
        self.taken = step;
        let (Recipe { weights, rate, steps, .. }, progress) = (self.recipe, self.progress());
        self.field.ripen(&self.site, progress);
        let soft = self.soft(Some(random::stream(self.seed, "dice", step)));
        let (mut report, mut loss) = self.look(&soft);

        let smoothness = [("roughness", &soft.opacity, weights.roughness), ("speckle", &soft.hues, weights.speckle)];
        for (name, values, weight) in smoothness.into_iter().filter(|&(.., weight)| weight > 0.0) {
            let term = variation(values.clone());
            report.insert(name.into(), term.clone().into_scalar());
            loss = loss + term * weight;
        }
        for term in self.site.brief.losses(&soft, progress) {
            report.insert(term.name, term.value);
            loss = loss + term.proxy * weights.rules;
        }
        let rate = rate * self.field.pace(*steps) * progress.rate_factor();
        self.field.descend(&mut self.adam, loss, step, rate);
        self.taken += 1;
        report
    }

    fn picture(&self) -> RgbImage {
        let Brief { palette, textures, .. } = self.site.brief;
        Scene::new(&palette.build(&self.soft(None).cells), textures).view(&self.camera(50.0), PICTURE_SIDE)
    }

    fn save(&self, checkpoint: &mut Checkpoint) {
        self.field.put(checkpoint);
        self.adam.save("field_adam", checkpoint);
    }

    fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), CheckpointError> {
        self.taken = checkpoint.step;
        self.field.fill(checkpoint)?;
        self.adam.restore("field_adam", checkpoint)
    }
}
