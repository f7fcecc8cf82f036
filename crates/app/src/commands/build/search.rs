//! `--prompt` and `--image`: a request for a building that is searched for.

use std::path::{Path, PathBuf};

use lancet_blocks::game::DataVersion;
use lancet_blocks::schematic;
use lancet_building::{Dimension, Styles};
use lancet_learn::guide::DEFAULT_GUIDE;
use lancet_parts::workspace::Workspace;
use lancet_render::{PictureOutput, read_reference};
use lancet_support::files;
use lancet_support::output::Overwrite;

use super::error::BuildError;
use super::request::BuildRequest;
use super::source::SourceRequest;
use crate::commands::runs::RunResult;
use crate::commands::styles::check_not_withdrawn;
use crate::error::Result;
use crate::job_files::{JobFiles, LocalRecord, absolute};
use crate::jobs::{self, AnyJob, RunPlan};
use crate::run::{Job, RunOptions};
use crate::searching::{Searching, copy_photo};
use crate::window_model::{ModelChoice, ModelLibrary};

/// The source of a search that may choose any kind of building.
pub const ANY_SOURCE: &str = "any";
/// In characters. No guide reads a tenth as much.
const LONGEST_PROMPT: usize = 4000;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(group = clap::ArgGroup::new("wanted").multiple(true))]
pub struct SearchFlags {
    /// In place of SOURCE, what to build, such as "a red brick church with two towers"
    #[arg(long, value_name = "TEXT", group = "wanted")]
    pub prompt: Option<String>,
    /// In place of SOURCE, a photo of what to build; it may go with --prompt
    #[arg(long, value_name = "FILE", group = "wanted")]
    pub image: Option<PathBuf>,
    #[arg(long, value_name = "N", requires = "wanted", help = format!("Generations of buildings to try [default: {}]", SearchFlags::STEPS))]
    pub steps: Option<usize>,
    #[arg(long, value_name = "N", requires = "wanted", help = format!("How many of the best to keep, with their plans [default: {}]", SearchFlags::COUNT))]
    pub count: Option<usize>,
    /// SigLIP or CLIP, to rank them: a name on the Hugging Face hub, or a folder [default: SigLIP base]
    #[arg(long, value_name = "NAME|DIR", requires = "wanted")]
    pub guide: Option<String>,
    /// Whether to take the next free number if the file exists.
    #[arg(skip)]
    pub no_clobber: bool,
}

impl SearchFlags {
    pub const STEPS: usize = 8;
    pub const COUNT: usize = 3;

    pub fn is_given(&self) -> bool {
        self.prompt.is_some() || self.image.is_some()
    }
}

/// A search that has been checked.
pub struct SearchPlan {
    pub run: RunPlan,
    /// A few words for each thing that the words and the flags ask for.
    pub understood: Vec<String>,
}

impl SearchPlan {
    /// Searches in this process.
    pub fn start(&self, workspace: &Workspace, seed: u64, options: RunOptions) -> Result<RunResult> {
        let device = options.device;
        let (run, outcome) = jobs::start(workspace, &self.run, seed, options)?;
        RunResult::new(workspace, device, run, outcome)
    }
}

impl BuildRequest {
    /// It finds every fault that can be found without the guide, and downloads nothing.
    pub fn plan_search(&self, workspace: &Workspace, models: &ModelLibrary) -> Result<SearchPlan> {
        let mut job = self.searching(workspace)?;
        job.check()?;
        let mut styles = Styles::with_folder(&workspace.styles())?;
        let like = self.generate.like.learn(&mut styles)?;
        job.style = like.as_ref().map(|style| style.name.clone()).or(job.style);
        let requirements = job.requirements(&styles)?;
        let named = styles.all().iter().filter(|style| requirements.styles().contains(&style.name));
        check_not_withdrawn(workspace, named.map(|style| style.credit.as_str()))?;
        self.search.image.as_deref().map(read_reference).transpose()?;
        if job.window_model.is_some() {
            models.choose(workspace, &ModelChoice::for_tracery(job.window_model.as_deref()))?;
        }
        let overwrite = Overwrite::if_forced(self.force);
        // Nothing is written here.
        schematic::output(&self.out, if job.no_clobber { Overwrite::Replace } else { overwrite })?;
        PictureOutput::optional(self.picture.as_deref(), overwrite)?;

        let run = RunPlan::new("search", AnyJob::Build(job.without_folders().into()), move |workspace, run| {
            copy_photo(run, &job)?;
            if let Some(style) = &like {
                files::write(&Styles::file_beside_plans(&run.path, &style.name), style.text.as_bytes())?;
            }
            LocalRecord::requested(run, &job, overwrite, None)?.write(workspace, run)
        });
        Ok(SearchPlan { run, understood: requirements.understood() })
    }

    fn searching(&self, workspace: &Workspace) -> Result<Searching> {
        let source = &self.generate.source;
        let SearchFlags { prompt, image, steps, count, guide, no_clobber } = self.search.clone();
        let prompt = prompt.unwrap_or_default().trim().to_owned();
        match prompt.chars().count() {
            0 if image.is_none() => return Err(BuildError::NoPrompt.into()),
            length if length > LONGEST_PROMPT => return Err(BuildError::LongPrompt(LONGEST_PROMPT).into()),
            _ => {}
        }
        if source.template().is_none() && source.source != Path::new(ANY_SOURCE) {
            return Err(BuildError::SourceAndPrompt(source.source.clone()).into());
        }
        let allowed = ["--length", "--width", "--height", "--with", "--without"];
        let wanted = SourceRequest { source: "this building".into(), ..source.clone() };
        wanted.refuse_flags(&allowed, "searched for", "Give its size with --length, --width and --height")?;
        let game_version = source.game_version.or(workspace.game_version()?);
        let materials = source.find_materials(workspace, game_version.unwrap_or(DataVersion::DEFAULT))?;
        let sizes = Dimension::ALL.into_iter().zip(source.sizes());
        let guide = guide.unwrap_or(DEFAULT_GUIDE.into());
        Ok(Searching {
            prompt,
            image: image.as_deref().map(absolute).transpose()?,
            out: absolute(&self.out)?,
            no_clobber,
            picture: self.picture.as_deref().map(absolute).transpose()?,
            guide: if Path::new(&guide).exists() { absolute(guide.as_ref())?.display().to_string() } else { guide },
            steps: steps.unwrap_or(SearchFlags::STEPS),
            count: count.unwrap_or(SearchFlags::COUNT),
            game_version,
            window_model: self.generate.run.clone(),
            vary_windows: self.generate.vary_windows,
            template: source.template().map(|template| template.name().into()),
            style: source.style.clone(),
            materials: materials.to_string(),
            roof: source.roof,
            size: sizes.filter_map(|(dimension, size)| Some((dimension.name().into(), size?))).collect(),
            parts: source.template_options(0)?.switches,
        })
    }
}
