//! `import`: adding the windows of schematics to a dataset.

use std::path::PathBuf;

use lancet_blocks::{Bounds, Direction};
use lancet_building::openings;
use lancet_parts::dataset::{Assignment, DatasetName, Edit, Import, ImportMode, Imported};
use lancet_parts::workspace::Workspace;

use crate::error::Result;

#[derive(Clone, Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("mode").args(["find", "sheet", "auto", "whole"]))]
pub struct ImportRequest {
    /// Schematics, folders of them, or a world's folder
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The dataset to add to, which is made if need be
    #[arg(long, value_name = "NAME")]
    pub dataset: DatasetName,
    /// Two opposite corners of the part to take, both included [default: the whole build]
    #[arg(long = "box", value_name = "X0,Y0,Z0,X1,Y1,Z1", allow_hyphen_values = true)]
    pub area: Option<Bounds>,
    /// Take the windows and arches that `lancet find` proposes. They are not trained on until accepted
    #[arg(long)]
    pub find: bool,
    /// Each file is rows of windows on a flat world: drop the ground, and take them apart
    #[arg(long)]
    pub sheet: bool,
    /// Take a file whole if it looks like one window, and as with --find if it looks like a building
    #[arg(long)]
    pub auto: bool,
    /// Take a file as one window even if it looks like a building
    #[arg(long)]
    pub whole: bool,
    /// The side that looks outwards: north, east, south or west [default: guessed]
    #[arg(long, value_name = "SIDE")]
    pub facing: Option<Direction>,
    /// Who built it [default: the file's author]
    #[arg(long, value_name = "NAME")]
    pub builder: Option<String>,
    /// The licence or permission under which you use it
    #[arg(long, visible_alias = "permission", alias = "license", value_name = "TEXT")]
    pub licence: Option<String>,
    /// A label for every window, such as kind=arch; may be given again
    #[arg(long = "label", value_name = "KEY=VALUE")]
    pub labels: Vec<Assignment>,
    /// Whether to pass over the samples and walls that Lancet wrote.
    #[arg(skip)]
    pub skips_exports: bool,
}

impl ImportRequest {
    /// `seed` deals the splits. `on_progress` hears how many files are done, and of how many.
    pub fn run(&self, workspace: &Workspace, seed: u64, on_progress: impl FnMut(usize, usize)) -> Result<Imported> {
        let Self { dataset, area, facing, builder, licence, labels, skips_exports, .. } = self.clone();
        let edit = Edit { labels, builder, licence, accepts: false };
        let import = Import {
            dataset,
            mode: self.mode(),
            finder: openings::find,
            region: area,
            facing,
            edit,
            skips_exports,
            seed,
        };
        Ok(import.run(workspace, &self.paths, on_progress)?)
    }

    fn mode(&self) -> ImportMode {
        match self {
            Self { find: true, .. } => ImportMode::Find,
            Self { sheet: true, .. } => ImportMode::Sheet,
            Self { auto: true, .. } => ImportMode::Auto,
            Self { whole: true, .. } => ImportMode::Whole,
            _ => ImportMode::Single,
        }
    }
}
