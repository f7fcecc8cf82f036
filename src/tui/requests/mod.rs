//! Each form: its fields, and the task that they describe. The tasks make the calls that the commands do.

pub mod build;
pub mod curation;
pub mod dream;
pub mod models;
pub mod refit;
pub mod render;
pub mod resize;
pub mod saving;
pub mod schematics;
pub mod stitch;
pub mod styles;
pub mod voxelise;

use anyhow::Result;

use super::context::Context;
use super::dialogs::{Field, Form};
use super::work::Task;

const TEXTURES: &str = "a pack or a jar; empty for the game's, if installed";

type Answer = dyn Fn(&Form, &Context) -> Result<Task>;

/// A form, and what to make of it once it is filled in.
pub struct FormDialog {
    pub form: Form,
    answer: Box<Answer>,
}

impl FormDialog {
    fn new(form: Form, answer: impl Fn(&Form, &Context) -> Result<Task> + 'static) -> Self {
        Self { form, answer: Box::new(answer) }
    }

    pub fn answer(&self, context: &Context) -> Result<Task> {
        (self.answer)(&self.form, context)
    }
}

fn box_field() -> Field {
    Field::new("Box", "X0,Y0,Z0,X1,Y1,Z1; empty for the whole build").holding("")
}
