//! What this Lancet can use, and what is wrong with the workspace.

use std::path::PathBuf;

use lancet_blocks::game::DataVersion;
use lancet_blocks::launcher::Tool;
use lancet_learn::guide::{DEFAULT_GUIDE, cached_weights};
use lancet_learn::nn::{DeviceChoice, has_torch};
use lancet_parts::dataset::Catalogue;
use lancet_parts::materials::palette_faults;
use lancet_parts::workspace::Workspace;
use lancet_support::files;
use lancet_support::table::table;
use lancet_support::text::count;
use serde::Serialize;

use crate::error::Result;
use crate::jobs::Run;
use crate::presets;
use crate::run::{Progress, State};

/// What only a front end can find out.
pub struct FrontEndFacts {
    pub terminal: String,
    /// Why `keys.toml` cannot be read.
    pub keymap_fault: Option<String>,
}

#[derive(Serialize)]
pub struct Health {
    pub version: &'static str,
    /// `auto` takes the first.
    pub devices: Vec<String>,
    pub libtorch: bool,
    pub threads: usize,
    pub guide: &'static str,
    /// Where the guide's weights lie, once downloaded.
    pub guide_weights: Option<PathBuf>,
    pub terminal: String,
    pub workspace: PathBuf,
    /// The release that exports are for.
    pub game_version: String,
    pub windows: usize,
    pub runs: usize,
    /// Files that cannot be read, and folders that cannot be written.
    pub faults: Vec<String>,
    /// What works, though not as the user may think.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

impl Health {
    pub(super) fn of(workspace: &Workspace, front_end: FrontEndFacts) -> Result<Self> {
        let windows = Catalogue::in_folder(&workspace.data())?;
        let (runs, run_faults) = Run::all(workspace)?;
        let root = workspace.root();
        let game_version = workspace.game_version();
        let folders = [root.into(), workspace.data(), workspace.runs(), workspace.schematics()];
        let folders = folders.into_iter().chain(files::entries(&workspace.data())?).filter(|folder| folder.is_dir());
        let unwritable = Vec::from_iter(folders.filter_map(|folder| files::check_folder(&folder).err()));
        let file_faults =
            windows.faults.iter().chain(&run_faults).chain(game_version.as_ref().err()).chain(&unwritable);
        let other_faults = (runs.iter().filter_map(|run| run.checkpoint_fault()).chain(presets::faults(workspace)?))
            .chain(palette_faults(workspace).into_iter().map(Into::into));
        let faults = file_faults.map(ToString::to_string).chain(other_faults.map(|fault| fault.to_string()));
        Ok(Self {
            version: env!("CARGO_PKG_VERSION"),
            devices: DeviceChoice::available().iter().map(ToString::to_string).collect(),
            libtorch: has_torch(),
            threads: rayon::current_num_threads(),
            guide: DEFAULT_GUIDE,
            guide_weights: cached_weights(DEFAULT_GUIDE),
            terminal: front_end.terminal,
            workspace: root.into(),
            game_version: game_version.as_ref().ok().copied().flatten().unwrap_or(DataVersion::DEFAULT).to_string(),
            windows: windows.entries.len(),
            runs: runs.len(),
            faults: faults.chain(front_end.keymap_fault).collect(),
            warnings: warnings(workspace, &runs),
        })
    }

    pub(super) fn lines(&self) -> Vec<String> {
        let libtorch = if self.libtorch { "linked" } else { "not linked; docs/devices.md says how to use a GPU" };
        let weights = self.guide_weights.as_ref().map(|path| path.display().to_string());
        let weights = weights.unwrap_or("not cached; the first dream downloads it".into());
        let contents = format!("{}, {}", count(self.windows, "window"), count(self.runs, "run"));
        let facts = [
            ("version", self.version.into()),
            ("devices", self.devices.join(", ")),
            ("threads", self.threads.to_string()),
            ("libtorch", libtorch.into()),
            ("guide", format!("{}: {weights}", self.guide)),
            ("terminal", self.terminal.clone()),
            ("workspace", format!("{}: {contents}", self.workspace.display())),
            ("exports", format!("for Minecraft {}", self.game_version)),
        ];
        table(facts.map(|(name, value)| [name.into(), value]))
    }
}

fn warnings(workspace: &Workspace, runs: &[Run]) -> Vec<String> {
    let root = workspace.root();
    let absent = (!root.exists()).then(|| {
        format!("{}: there is no such folder, so a new workspace would be made. Check --workspace", root.display())
    });
    let lost = Tool::ALL.into_iter().filter_map(|tool| Some((tool, workspace.tool_folder(tool).ok()??)));
    let lost = lost.filter(|(_, folder)| !folder.is_dir());
    let lost = lost.map(|(tool, folder)| {
        format!(
            "{}: there is no such folder. Name another with `lancet folders --{} DIR`",
            folder.display(),
            tool.key()
        )
    });
    let killed = runs.iter().filter(|run| Progress::of(run).is_ok_and(|progress| progress.state == State::Killed));
    let killed = killed.map(|run| format!("run {0} was killed. Go on with `lancet runs resume {0}`", run.id));
    let game = workspace.game_choice().ok().flatten().and_then(|choice| Some(choice.find().err()?.to_string()));
    absent.into_iter().chain(game).chain(lost).chain(killed).collect()
}
