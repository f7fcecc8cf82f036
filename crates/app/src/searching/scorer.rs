//! The guide as the judge of a search's pictures.

use image::RgbImage;
use lancet_building::search::Scorer;
use lancet_learn::guide::{Embedding, ImageEncoder, TextEncoder};

use crate::error::Result;

/// `{}` stands for the prompt.
const WORDINGS: [&str; 2] = ["{}", "a minecraft build of {}"];
/// Some pictures please the guide whatever it is asked. Most of their mean score for these is taken off.
const ANY_BUILDING: [&str; 4] = ["a manor house", "a parish church", "a castle", "a bell tower"];
const ANY_BUILDING_WEIGHT: f32 = 0.7;
/// From cosines to losses. Those between a text and pictures vary far less than those between pictures.
const TEXT_WEIGHT: f32 = 20.0;
const IMAGE_WEIGHT: f32 = 3.0;
/// Hardly any picture comes nearer to its text than this, so losses are seldom below 0.
const BEST_TEXT_SCORE: f32 = 0.15;

pub struct GuideScorer<'a> {
    encoder: &'a ImageEncoder,
    /// Of the prompt, and of any building.
    texts: Option<[Embedding; 2]>,
    image: Option<Embedding>,
}

impl<'a> GuideScorer<'a> {
    pub fn new(
        encoder: &'a ImageEncoder,
        text: Option<(&TextEncoder, &str)>,
        image: Option<&RgbImage>,
    ) -> Result<Self> {
        let embed = |(text_encoder, prompt): (&TextEncoder, &str)| -> Result<_> {
            let mean = |texts: &[&str]| -> Result<_> {
                let worded = WORDINGS.into_iter().flat_map(|wording| worded(wording, texts));
                Ok(Embedding::mean(&text_encoder.embed(&Vec::from_iter(worded))?))
            };
            Ok([mean(&[prompt])?, mean(&ANY_BUILDING)?])
        };
        Ok(Self { encoder, texts: text.map(embed).transpose()?, image: image.map(|image| encoder.embed(image)) })
    }

    fn loss(&self, picture: &RgbImage) -> f32 {
        let seen = self.encoder.embed(picture);
        let of_text =
            self.texts.as_ref().map(|[wanted, any]| seen.cosine(wanted) - ANY_BUILDING_WEIGHT * seen.cosine(any));
        of_text.map_or(0.0, |score| TEXT_WEIGHT * (BEST_TEXT_SCORE - score))
            + self.image.as_ref().map_or(0.0, |image| IMAGE_WEIGHT * (1.0 - seen.cosine(image)))
    }
}

impl Scorer for GuideScorer<'_> {
    fn losses(&self, pictures: &[RgbImage]) -> Vec<f32> {
        pictures.iter().map(|picture| self.loss(picture)).collect()
    }
}

/// The cosine of `prompt` to each of `descriptions`, once what those have in common is taken off.
pub fn affinities(encoder: &TextEncoder, prompt: &str, descriptions: &[&str]) -> Result<Vec<f32>> {
    let mut affinities = vec![0.0; descriptions.len()];
    for wording in WORDINGS {
        let all = encoder.embed(&worded(wording, descriptions))?;
        let own = Embedding::mean(&encoder.embed(&worded(wording, &[prompt]))?).among(&all);
        for (affinity, other) in affinities.iter_mut().zip(&all) {
            *affinity += own.cosine(&other.among(&all)) / WORDINGS.len() as f32;
        }
    }
    Ok(affinities)
}

fn worded(wording: &str, texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| wording.replace("{}", text)).collect()
}
