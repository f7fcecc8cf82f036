//! What a kind of run has to supply.

use std::any::Any;

use lancet_learn::nn::OutOfRange;
use lancet_parts::workspace::Workspace;

use super::driver::{Driver, Outcome};
use super::folder::RunFolder;
use crate::error::Result;

/// What a finished run leaves behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    /// Its checkpoint can be sampled.
    Model,
    /// It is in [`RunFolder::result`].
    Build,
    /// Its folder has a few buildings with their plans, and the best is also in [`RunFolder::result`].
    Plans,
}

/// The settings of one kind of run, as `run.toml` stores them, and the work that they describe.
pub trait Job: Any {
    /// The command that starts it.
    fn name(&self) -> &'static str;

    /// What it is about, in a few words. The run's id is made from them.
    fn subject(&self) -> String;

    fn steps(&self) -> usize;

    fn product(&self) -> Product;

    /// Checks settings that were read from a file.
    fn check(&self) -> std::result::Result<(), OutOfRange>;

    /// The settings to lower when the device runs out of memory.
    fn memory_settings(&self) -> &'static str;

    /// The lines of the model card that say what it learned from, in Markdown.
    fn card(&self, run: &RunFolder) -> Result<Vec<String>>;

    /// Fails if the run may not go on.
    fn check_resume(&self, _workspace: &Workspace, _run: &RunFolder) -> Result<()> {
        Ok(())
    }

    /// Sets up a learner and hands it to [`Driver::drive`].
    fn work(&self, workspace: &Workspace, driver: &mut Driver) -> Result<Outcome>;
}
