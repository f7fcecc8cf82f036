//! `convert`: a build, or a part of one, in another format, version or orientation.

use std::fmt;
use std::path::PathBuf;

use lancet_blocks::game::DataVersion;
use lancet_blocks::schematic::{self, Export, Exported, SpongeVersion, Target};
use lancet_blocks::{Mirror, Transform, Turn};
use lancet_parts::workspace::Workspace;
use lancet_support::output::Overwrite;

use super::destination::Destination;
use super::source::BuildSource;
use crate::error::Result;

#[derive(Clone, Debug, clap::Args)]
pub struct ConvertRequest {
    #[command(flatten)]
    pub source: BuildSource,
    /// The .schem, .litematic or .nbt file to write
    pub out: PathBuf,
    /// x exchanges east and west, z north and south. It comes before any turn
    #[arg(long, value_name = "x|z")]
    pub mirror: Option<Mirror>,
    /// Clockwise, seen from above
    #[arg(long, value_name = "90|180|270", allow_hyphen_values = true)]
    pub rotate: Option<Turn>,
    /// The release to write for [default: the workspace's if it has one, or else the source's]
    #[arg(long, value_name = "VERSION")]
    pub game_version: Option<DataVersion>,
    /// The version of a .schem file. WorldEdit 7.2 reads only 2 [default: 2, unless that would lose biomes]
    #[arg(long, value_name = "2|3")]
    pub sponge: Option<SpongeVersion>,
    /// Replace that file if it exists
    #[arg(long)]
    pub force: bool,
    /// Lancet chose `out`, so a number is added to it if it is taken.
    #[arg(skip)]
    pub takes_free_name: bool,
}

pub struct ConvertResult {
    pub file: PathBuf,
    pub exported: Exported,
}

impl ConvertRequest {
    pub fn run(&self, workspace: &Workspace) -> Result<ConvertResult> {
        let export = Export { sponge: self.sponge, target: Target::new(self.game_version, workspace.game_version()?) };
        let destination = Destination::new(&self.out, self.takes_free_name, Overwrite::if_forced(self.force))?;
        let structure = schematic::read(&self.source.file, self.source.area)?;
        let structure = structure.transformed(Transform::new(self.mirror, self.rotate))?;
        let (file, exported) = destination.write(export, &structure)?;
        Ok(ConvertResult { file, exported })
    }
}

impl fmt::Display for ConvertResult {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Wrote {}: {}", self.file.display(), self.exported)
    }
}
