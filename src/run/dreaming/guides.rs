//! Loading a guide, and putting a prompt to it.

use std::cell::RefCell;
use std::rc::Rc;

use crate::dream::{GuideRecipe, Material};
use crate::error::Result;
use crate::guide::{Download, Embedding, Engine, ModelFiles, Reader, Siglip};
use crate::learn::DeviceChoice;

/// Keeps the last guide, so that a list of prompts loads it once.
#[derive(Default)]
pub struct Guides(RefCell<Option<Rc<Guide>>>);

pub struct Guide {
    source: (String, Engine, DeviceChoice),
    pub reader: Reader,
    pub eye: Siglip,
}

impl Guides {
    pub fn load(
        &self,
        model: &str,
        is_exact: bool,
        choice: DeviceChoice,
        on_download: &mut dyn FnMut(&Download),
    ) -> Result<Rc<Guide>> {
        let (choice, device) = (choice.resolve()?, choice.open()?);
        let source @ (_, engine, _) = &(model.to_owned(), Engine::suited(choice, is_exact), choice);
        let guide = match self.0.take().filter(|last| last.source == *source) {
            Some(last) => last,
            None => {
                let files = ModelFiles::fetch(model, on_download)?;
                let (reader, eye) = (Reader::load(&files, *engine, &device)?, Siglip::load(&files, *engine, &device)?);
                Rc::new(Guide { source: source.clone(), reader, eye })
            }
        };
        self.0.replace(Some(guide.clone()));
        Ok(guide)
    }
}

impl Guide {
    /// A `material` adds one more wording.
    pub fn target(&self, prompt: &str, material: Option<&str>, recipe: &GuideRecipe) -> Result<Embedding> {
        let mut texts = recipe.texts(prompt);
        texts.extend(material.map(|material| format!("{prompt} made of {material}")));
        let wanted = Embedding::mean(&self.reader.read(&texts)?);
        Ok(wanted.away_from(&Embedding::mean(&self.reader.read(&recipe.avoid)?), recipe.avoid_weight))
    }

    /// To each of [`Material::ALL`]: the best cosine to its examples, less what all examples have in common.
    pub fn affinities(&self, prompt: &str) -> Result<Vec<f32>> {
        let examples = self.reader.read(Material::ALL.map(|material| material.examples).as_flattened())?;
        let own = Embedding::mean(&self.reader.read(&[prompt])?).among(&examples);
        let likenesses = Vec::from_iter(examples.iter().map(|example| own.cosine(&example.among(&examples))));
        Ok(likenesses
            .chunks(likenesses.len() / Material::ALL.len())
            .map(|each| each.iter().copied().fold(-1.0, f32::max))
            .collect())
    }
}
