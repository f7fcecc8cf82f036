//! One step of a dream: field, renderer, guide, and back again.

use burn::tensor::{Device, Tensor};
use image::RgbImage;

use super::export::{self, Export};
use super::field::{Field, Soft, variation};
use super::recipe::Progress;
use super::render::{Rendering, Volume};
use super::shot::Shot;
use super::{Error, Palette, Recipe};
use crate::guide::{Image, Verdict};
use crate::learn::{Adam, AdamSettings, Checkpoint, CheckpointError, Learner, Losses, floats, losses, to_vec};
use crate::picture::{Camera, Scene, Textures};

/// Cells deep inside are seldom seen. Undamped, they take huge steps and become floating specks.
const ADAM: AdamSettings = AdamSettings { betas: [0.9, 0.98], epsilon: 1e-12, damping: 1.0, decay: 0.0 };
const PICTURE_SIDE: usize = 256;

/// A guide, as a dream sees it.
pub type Judge<'a> = &'a dyn Fn(&Image) -> Verdict;

pub struct Dreamer<'a> {
    recipe: &'a Recipe,
    textures: &'a Textures,
    judge: Judge<'a>,
    palette: Palette,
    field: Field,
    adam: Adam,
    seed: u64,
    /// How many steps have been taken.
    taken: usize,
}

impl<'a> Dreamer<'a> {
    pub fn new(
        recipe: &'a Recipe,
        textures: &'a Textures,
        judge: Judge<'a>,
        seed: u64,
        device: &Device,
    ) -> Result<Self, Error> {
        let palette = Palette::new(&recipe.blocks, textures)?;
        let field = Field::new(recipe.size, &palette.colours(), recipe.mirror, &device.clone().autodiff());
        let adam = Adam::new(ADAM, &field);
        Ok(Self { recipe, textures, judge, palette, field, adam, seed, taken: 0 })
    }

    /// The fully discrete build.
    pub fn export(&self) -> Result<Export, Error> {
        export::export(&self.field.hard(self.progress()), self.palette.states()).ok_or(Error::OnlyAir)
    }

    fn progress(&self) -> Progress {
        Progress(self.taken as f32 / self.recipe.steps as f32)
    }

    /// Renders this step's views. Returns their mean losses and the sum of their gradients.
    fn look(&self, volume: &Volume) -> (Losses, Volume) {
        let views = self.recipe.views;
        let (mut report, mut gradient) = (Losses::new(), volume.zeroed());
        for view in 0..views.per_step {
            let shot = Shot::new(self.recipe, self.seed, self.taken * views.per_step + view);
            let rendering = Rendering::new(volume, &self.palette, &shot.camera, views.pixels);
            let critique = shot.critique(&rendering.pixels(), self.recipe, self.judge);
            rendering.backward(&critique.gradient, &mut gradient);
            for (name, loss) in
                losses([("guide", critique.guide), ("coverage", critique.coverage), ("haze", critique.haze)])
            {
                *report.entry(name).or_default() += loss / views.per_step as f32;
            }
        }
        (report, gradient)
    }
}

/// A loss whose gradient with respect to `tensor` is `gradient`.
fn inject(tensor: Tensor<4>, gradient: Vec<f32>) -> Tensor<1> {
    (floats(gradient, tensor.dims(), &tensor.device()) * tensor).sum()
}

impl Learner for Dreamer<'_> {
    fn step(&mut self, step: usize) -> Losses {
        self.taken = step;
        let (recipe, progress) = (self.recipe, self.progress());
        let Soft { opacity, chances, mix } = self.field.soft(progress);
        let volume = Volume { side: recipe.size, opacity: to_vec(opacity.clone()), mix: to_vec(mix.clone()) };
        let (mut report, gradient) = self.look(&volume);

        let (roughness, speckle) = (variation(opacity.clone()), variation(chances));
        report.extend(losses([
            ("roughness", roughness.clone().into_scalar()),
            ("speckle", speckle.clone().into_scalar()),
        ]));
        let seen = (inject(opacity, gradient.opacity) + inject(mix, gradient.mix)) / recipe.views.per_step as f32;
        let loss = seen + roughness * recipe.weights.roughness + speckle * recipe.weights.speckle;
        self.adam.descend(&mut self.field, loss, step, recipe.rate * progress.rate_factor());
        self.taken += 1;
        report
    }

    fn picture(&self) -> RgbImage {
        let build = export::build(&self.field.hard(self.progress()), self.palette.states());
        let side = self.recipe.size as f32;
        Scene::new(&build, self.textures).view(&Camera::orbit([side / 2.0; 3], 1.9 * side, 30.0, 20.0), PICTURE_SIDE)
    }

    fn save(&self, checkpoint: &mut Checkpoint) {
        checkpoint.put_module("field", &self.field);
        self.adam.save("field_adam", checkpoint);
    }

    fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), CheckpointError> {
        self.taken = checkpoint.step;
        checkpoint.fill_module("field", &mut self.field)?;
        self.adam.restore("field_adam", checkpoint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::preset;

    /// Wants the top half of every picture in one colour and the bottom half in another.
    fn two_tone(image: &Image) -> Verdict {
        let wanted = |index: usize| if index < image.pixels.len() / 2 { [0.6, 0.1, 0.1] } else { [0.1, 0.1, 0.6] };
        let error =
            |(index, pixel): (usize, &[f32; 3])| [0, 1, 2].map(|channel| pixel[channel] - wanted(index)[channel]);
        let pixels: Vec<_> = image.pixels.iter().enumerate().map(error).collect();
        let loss = pixels.as_flattened().iter().map(|error| error * error / 2.0).sum();
        Verdict { loss, gradient: Image { side: image.side, pixels } }
    }

    #[test]
    fn the_build_follows_its_judge() {
        let mut recipe = Recipe { size: 8, steps: 60, ..preset::default_dream() };
        recipe.blocks = ["stone", "red_wool", "blue_wool"].map(String::from).into();
        recipe.views.pixels = 32;
        let mut dreamer = Dreamer::new(&recipe, &Textures::Generated, &two_tone, 0, &Device::flex()).unwrap();
        let guide: Vec<_> = (0..recipe.steps).map(|step| dreamer.step(step)["guide"]).collect();
        assert!(guide[50..].iter().sum::<f32>() < guide[..10].iter().sum());

        let build = dreamer.export().unwrap().build;
        let bounds = build.bounds().unwrap();
        assert_eq!([bounds.max[1], bounds.min[1]].map(|y| build[[3, y, 3]].short_name()), ["red_wool", "blue_wool"]);
    }
}
