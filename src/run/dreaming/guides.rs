//! Loading a guide, and putting a prompt to it.

use std::cell::RefCell;
use std::rc::Rc;

use crate::dream::{GuideRecipe, Material};
use crate::error::Result;
use crate::guide::{Download, Embedding, Engine, ModelFiles, Reader, Siglip};
use crate::learn::DeviceChoice;

/// What any prompt has in common with any material.
const ANYTHING: [&str; 3] = ["an object", "a photo of a thing", "a 3d render of something"];
const PLAINLY: [&str; 3] = ["{}", "a photo of {}", "a 3d render of {}"];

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
    pub fn target(&self, prompt: &str, recipe: &GuideRecipe) -> Result<Embedding> {
        let wanted = Embedding::mean(&self.reader.read(&recipe.texts(prompt))?);
        Ok(wanted.away_from(&Embedding::mean(&self.reader.read(&recipe.avoid)?), recipe.avoid_weight))
    }

    /// How much nearer than just anything the prompt lies to what sets each of [`Material::ALL`] apart.
    pub fn affinities(&self, prompt: &str) -> Result<Vec<f32>> {
        let own = Embedding::mean(&self.reader.read(&PLAINLY.map(|wording| wording.replace("{}", prompt)))?);
        let anything = Embedding::mean(&self.reader.read(&ANYTHING)?);
        let materials = self.reader.read(&Material::ALL.map(|material| format!("made of {}", material.name)))?;
        Ok(Embedding::contrasts(&materials)
            .iter()
            .map(|material| own.cosine(material) - anything.cosine(material))
            .collect())
    }
}
