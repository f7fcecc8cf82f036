//! What a search supplies as a kind of run.

use lancet_learn::nn::{OutOfRange, within};
use lancet_parts::workspace::Workspace;
use lancet_support::files;

use super::settings::Searching;
use super::work;
use crate::error::Result;
use crate::job_files::JobFiles;
use crate::run::card::escaped;
use crate::run::{Driver, Job, Outcome, Product, RunFolder};

impl Job for Searching {
    fn name(&self) -> &'static str {
        "build"
    }

    /// The prompt, or else the image's name.
    fn subject(&self) -> String {
        match &self.image {
            Some(image) if self.prompt.is_empty() => files::stem(image),
            _ => self.prompt.clone(),
        }
    }

    fn steps(&self) -> usize {
        self.steps
    }

    fn product(&self) -> Product {
        Product::Plans
    }

    fn check(&self) -> std::result::Result<(), OutOfRange> {
        within("steps", self.steps, Self::STEPS).and(within("count", self.count, Self::COUNTS))
    }

    fn memory_settings(&self) -> &'static str {
        "the size of the --guide"
    }

    fn card(&self, _run: &RunFolder) -> Result<Vec<String>> {
        let Self { prompt, image, guide, .. } = self.without_folders();
        let facts = [("Prompt", Some(prompt)), ("Image", image.as_deref().map(files::name)), ("Guide", Some(guide))];
        let facts = facts.into_iter().filter_map(|(name, value)| Some(format!("- {name}: {}", escaped(&value?))));
        let summary = "It learned nothing. It chose among the generator's buildings, which were ranked by a pretrained \
                       image model, whose own card says what that saw. Each building's file credits the builders whose \
                       styles and windows it has.\n";
        Ok([summary.into()].into_iter().chain(facts).collect())
    }

    fn work(&self, workspace: &Workspace, driver: &mut Driver) -> Result<Outcome> {
        work::search(workspace, self, driver)
    }
}
