//! Training in two stages: the VQ-VAE, and then, with that frozen, the classifier.

use burn::tensor::{Device, Tensor};
use image::RgbImage;
use lancet_parts::dataset::Split;
use lancet_parts::{Anatomy, Patch, PatchGeometry, Tokens, likeliest, materialise};
use lancet_render::contact_sheet;
use lancet_support::random;

use super::PostConfig;
use super::classifier::{Classifier, TraceryColumn, TraceryPosition, TraceryRow};
use crate::layout::{TrainingExample, WindowLearner};
use crate::motif::VqVaeTrainer;
use crate::nn::{Adam, AdamSettings, Checkpoint, CheckpointError, Learner, LossTerms, floats, losses};

pub struct PostTrainer {
    config: PostConfig,
    /// The patches of each split, with their roles.
    patches: [Vec<(TraceryPosition, Tokens)>; 3],
    motifs: VqVaeTrainer,
    classifier: Classifier,
    adam: Adam,
    /// For training and validation, the share of patches with each role and code: `[roles, codes]`.
    /// It is counted once the motifs are final.
    shares: Option<[Tensor<2>; 2]>,
    device: Device,
}

impl PostTrainer {
    pub fn new(config: &PostConfig, examples: &[TrainingExample], seed: u64, device: &Device) -> Self {
        let patches = Split::ALL.map(|split| {
            let members = examples.iter().filter(|example| example.split == split);
            let patches = members.flat_map(|example| tracery(&example.patches, example.part.anatomy, config.patches));
            Vec::from_iter(patches.map(|(role, patch)| (role, patch.tokens.clone())))
        });
        let bare = [0, 1].map(|split| patches[split].iter().map(|(_, tokens)| tokens.clone()).collect());
        let motifs = VqVaeTrainer::new(config.motifs, config.patches.size(), bare, seed, device);
        let mut rng = random::stream(seed, "layout network", 0);
        let classifier = Classifier::new(config.layout.hidden, config.motifs.network.codes, &mut rng, device);
        let adam = Adam::new(AdamSettings::USUAL, &classifier);
        Self { config: config.clone(), patches, motifs, classifier, adam, shares: None, device: device.clone() }
    }

    fn tokens(&self, split: Split) -> Vec<&Tokens> {
        self.patches[split as usize].iter().map(|(_, tokens)| tokens).collect()
    }

    fn count_shares(&self, split: Split) -> Tensor<2> {
        let patches = &self.patches[split as usize];
        let codes = self.motifs.network.codes();
        let mut shares = vec![0.0; TraceryPosition::COUNT * codes];
        for ((role, _), code) in patches.iter().zip(self.motifs.network.codes_of(&self.tokens(split))) {
            shares[role.index() * codes + code] += 1.0 / patches.len() as f32;
        }
        floats(shares, [TraceryPosition::COUNT, codes], &self.device)
    }

    /// There are only six inputs, so the cross-entropy over every patch is one weighted sum.
    fn layout_step(&mut self, step: usize) -> LossTerms {
        let shares = self
            .shares
            .take()
            .unwrap_or_else(|| [Split::Train, Split::Validation].map(|split| self.count_shares(split)));
        let [train, validation] = shares.clone().map(|shares| -(shares * self.classifier.log_probabilities()).sum());
        self.shares = Some(shares);

        let mut report = losses([("layout", train.clone().into_scalar())]);
        if !self.patches[Split::Validation as usize].is_empty() {
            report.insert("layout_validation".into(), validation.into_scalar());
        }
        self.adam.descend(&mut self.classifier, train, step, self.config.layout.rate);
        report
    }
}

impl Learner for PostTrainer {
    fn step(&mut self, step: usize) -> LossTerms {
        let motif_steps = self.config.motif_steps();
        if step < motif_steps { self.motifs.step(step, motif_steps) } else { self.layout_step(step - motif_steps) }
    }

    fn picture(&self) -> RgbImage {
        let motifs: Vec<_> =
            self.motifs.network.motifs().iter().map(|motif| materialise(&motif.map(likeliest))).collect();
        contact_sheet(&motifs.iter().collect::<Vec<_>>(), motifs.len().isqrt())
    }

    fn save(&self, checkpoint: &mut Checkpoint) {
        self.motifs.save(checkpoint);
        checkpoint.put_module(Classifier::NAME, &self.classifier);
        self.adam.save("layout_adam", checkpoint);
    }

    fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), CheckpointError> {
        self.motifs.restore(checkpoint)?;
        checkpoint.fill_module(Classifier::NAME, &mut self.classifier)?;
        self.adam.restore("layout_adam", checkpoint)
    }
}

impl WindowLearner for PostTrainer {
    fn summary(&self) -> Vec<String> {
        let train = self.tokens(Split::Train);
        let used: std::collections::HashSet<_> = self.motifs.network.codes_of(&train).into_iter().collect();
        let accuracy =
            |split: Split| Some(format!("{:.0}% {}", 100.0 * self.motifs.accuracy(&self.tokens(split))?, split.name()));
        vec![
            format!("{} tracery patches use {} of {} motifs", train.len(), used.len(), self.motifs.network.codes()),
            format!("Blocks rebuilt: {}", Split::ALL.into_iter().filter_map(accuracy).collect::<Vec<_>>().join(", ")),
        ]
    }
}

/// The patches of a window's face that it takes to cover its tracery, with their roles.
pub(super) fn tracery(patches: &[Patch], anatomy: Anatomy, geometry: PatchGeometry) -> Vec<(TraceryPosition, &Patch)> {
    let starts = |axis: usize| {
        let starts: std::collections::BTreeSet<_> = patches.iter().map(|patch| patch.origin[axis]).collect();
        Vec::from_iter(starts)
    };
    let last_left = starts(0).last().copied().unwrap_or(0);
    let tops = starts(1);
    let front = starts(2).into_iter().rfind(|&front| front <= anatomy.face);
    let rows = 1 + tops.iter().take_while(|&top| top + geometry.size()[1] < anatomy.zones.tracery).count();

    let role = |[left, top, _]: [usize; 3]| {
        let index = tops.iter().take(rows).position(|&start| start == top)?;
        let row = if index < (rows / 2).max(1) { TraceryRow::Upper } else { TraceryRow::Lower };
        Some(TraceryPosition { column: TraceryColumn::of(left, last_left), row })
    };
    let on_face = patches.iter().filter(|patch| Some(patch.origin[2]) == front);
    on_face.filter_map(|patch| Some((role(patch.origin)?, patch))).collect()
}

#[cfg(test)]
mod tests {
    use lancet_parts::drawn;

    use super::*;

    #[test]
    fn six_rows_of_tracery_fill_the_posts_grid_and_the_lights_are_left_out() {
        let tokens = drawn("..J#L.. .JF.7L. JF...7L #..^..# #.J#L.# #F7_F7# #..|..# #..|..# #..|..# #..|..# #nnnnn#");
        let geometry = PatchGeometry::DEFAULT;
        let all = geometry.cut(&tokens);
        let patches = tracery(&all, Anatomy::measure(&tokens), geometry);
        assert_eq!(patches.iter().map(|(role, _)| role.index()).collect::<Vec<_>>(), [0, 1, 2, 3, 4, 5]);
        assert_eq!(patches[3].1.tokens, drawn("JF.. #..^ #.J# #F7_"));
    }
}
