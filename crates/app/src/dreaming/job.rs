//! What a dream supplies as a kind of run.

use lancet_blocks::schematic;
use lancet_learn::nn::OutOfRange;
use lancet_parts::workspace::Workspace;
use lancet_support::files;

use super::settings::Dreaming;
use super::{inputs, work};
use crate::error::Result;
use crate::job_files::JobFiles;
use crate::run::card::escaped;
use crate::run::{Driver, Job, Outcome, Product, RunFolder};

impl Job for Dreaming {
    fn name(&self) -> &'static str {
        "dream"
    }

    /// The prompt, or else the image's name.
    fn subject(&self) -> String {
        match &self.image {
            Some(image) if self.prompt.is_empty() => files::stem(image),
            _ => self.prompt.clone(),
        }
    }

    fn steps(&self) -> usize {
        self.config.steps
    }

    fn product(&self) -> Product {
        Product::Build
    }

    fn check(&self) -> std::result::Result<(), OutOfRange> {
        self.config.check().and(self.constraints.check())
    }

    fn memory_settings(&self) -> &'static str {
        "--size, or in the preset views.per_step, views.pixels or, for a diffusion model, guide.distillation.pixels"
    }

    fn card(&self, run: &RunFolder) -> Result<Vec<String>> {
        let Self { prompt, image, textures, config, constraints, .. } = self.without_folders();
        let guides = Vec::from_iter(config.guide.models().map(|guide| guide.model)).join(", ");
        let start = constraints.start.map(|start| {
            let builder = schematic::read(&inputs::start_copy(run), None).ok().and_then(|copy| copy.credit.author);
            files::name(&start.file) + &builder.map(|builder| format!(", by {builder}")).unwrap_or_default()
        });
        let facts = [
            ("Prompt", Some(prompt)),
            ("Image", image.as_deref().map(files::name)),
            ("Guide", Some(guides)),
            ("Textures", Some(textures.as_deref().map_or("Lancet's own".into(), files::name))),
            ("Built on", start.or(Some("nothing".into()))),
        ];
        let facts = facts.into_iter().filter_map(|(name, value)| Some(format!("- {name}: {}", escaped(&value?))));
        let summary = "It was not trained on windows or builds. \
                       It was steered by a pretrained image model, whose own card says what that saw.\n";
        Ok([summary.into()].into_iter().chain(facts).collect())
    }

    fn check_resume(&self, workspace: &Workspace, run: &RunFolder) -> Result<()> {
        let copy = inputs::start_copy(run);
        if copy.exists() { inputs::check_start(workspace, &copy) } else { Ok(()) }
    }

    fn work(&self, workspace: &Workspace, driver: &mut Driver) -> Result<Outcome> {
        work::dream(workspace, self, driver)
    }
}
