//! `find`: proposing the windows and arches in a build.

use std::path::PathBuf;

use lancet_blocks::Bounds;
use lancet_blocks::schematic::{self, Caveat};
use lancet_building::openings::find_with_progress;
use lancet_parts::Proposal;
use lancet_render::{PictureOutput, captioned_sheet};
use lancet_support::output::Overwrite;

use crate::error::Result;

/// A build of so many cells takes a second or more.
const LARGE: u128 = 1 << 22;

#[derive(Clone, Debug, clap::Args)]
pub struct FindRequest {
    /// A schematic of any kind, a region file or a world's folder
    pub file: PathBuf,
    /// Only this part, by two opposite corners. They count from 0, or in a world are as F3 shows them
    #[arg(long = "box", value_name = "X0,Y0,Z0,X1,Y1,Z1", allow_hyphen_values = true)]
    pub area: Option<Bounds>,
    /// Also draw them on one sheet, the best first
    #[arg(long, value_name = "FILE")]
    pub picture: Option<PathBuf>,
    /// Replace the picture if it exists
    #[arg(long, requires = "picture")]
    pub force: bool,
}

pub struct FoundPart {
    pub proposal: Proposal,
    /// In the coordinates that `--box` takes.
    pub bounds: Bounds,
}

pub struct FindResult {
    /// The best first.
    pub parts: Vec<FoundPart>,
    pub caveats: Vec<Caveat>,
}

impl FindRequest {
    /// `on_progress` is told how many slices of a large build have been searched, and of how many.
    pub fn run(&self, on_progress: impl Fn(usize, usize) + Sync) -> Result<FindResult> {
        let picture = PictureOutput::optional(self.picture.as_deref(), Overwrite::if_forced(self.force))?;
        let mut structure = schematic::read(&self.file, self.area)?;
        let build = structure.trim().then(|| structure.build()).transpose()?;
        let is_large = structure.selection().cells() >= LARGE;
        let count = |done, total| {
            if is_large {
                on_progress(done, total)
            }
        };
        let proposals = build.iter().flat_map(|build| find_with_progress(build, count));
        let parts =
            Vec::from_iter(proposals.map(|proposal| FoundPart { bounds: structure.locate(proposal.region), proposal }));
        if let Some(picture) = picture {
            let tile = |build, (FoundPart { proposal, bounds }, number): (&FoundPart, usize)| {
                let [from, to] = [bounds.min, bounds.max].map(|[x, y, z]| format!("{x},{y},{z}"));
                (proposal.cut(build), format!("{number} {} {:.2}\n{from},\n{to}", proposal.kind(), proposal.score))
            };
            let tiles = build.iter().flat_map(|build| parts.iter().zip(1..).map(move |part| tile(build, part)));
            picture.write(&captioned_sheet(&Vec::from_iter(tiles)))?;
        }
        Ok(FindResult { parts, caveats: structure.caveats })
    }
}
