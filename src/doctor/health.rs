//! What this Lancet can use, and what is wrong with the workspace.

use std::path::PathBuf;

use serde::Serialize;

use crate::dataset::Catalogue;
use crate::error::Result;
use crate::game::DataVersion;
use crate::guide::{DEFAULT_GUIDE, cached_weights};
use crate::learn::{DeviceChoice, has_torch};
use crate::run::Run;
use crate::table::table;
use crate::text::count;
use crate::workspace::Workspace;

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
    pub workspace: PathBuf,
    /// The release that exports are for.
    pub game_version: String,
    pub windows: usize,
    pub runs: usize,
    /// Files that cannot be read.
    pub faults: Vec<String>,
}

impl Health {
    /// Changes nothing: an empty workspace stays empty.
    pub fn of(workspace: &Workspace) -> Result<Self> {
        let (windows, (runs, run_faults)) = (Catalogue::in_folder(&workspace.data())?, Run::all(workspace)?);
        let damaged = runs.iter().filter_map(Run::checkpoint_fault).map(|fault| fault.to_string());
        let game_version = workspace.game_version();
        let unreadable = windows.faults.iter().chain(&run_faults).chain(game_version.as_ref().err());
        Ok(Self {
            version: env!("CARGO_PKG_VERSION"),
            devices: DeviceChoice::available().iter().map(ToString::to_string).collect(),
            libtorch: has_torch(),
            threads: rayon::current_num_threads(),
            guide: DEFAULT_GUIDE,
            guide_weights: cached_weights(DEFAULT_GUIDE),
            workspace: workspace.root().into(),
            game_version: game_version.as_ref().ok().copied().flatten().unwrap_or(DataVersion::DEFAULT).to_string(),
            windows: windows.entries.len(),
            runs: runs.len(),
            faults: unreadable.map(ToString::to_string).chain(damaged).collect(),
        })
    }

    /// For people, with what a front end knows of the `terminal`.
    pub fn lines(&self, terminal: &str) -> Vec<String> {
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
            ("terminal", terminal.into()),
            ("workspace", format!("{}: {contents}", self.workspace.display())),
            ("exports", format!("for Minecraft {}", self.game_version)),
        ];
        table(facts.map(|(name, value)| [name.into(), value]))
    }
}
