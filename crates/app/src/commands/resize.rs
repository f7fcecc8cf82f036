//! `resize`: a finished build with more or fewer bays and storeys.

use std::path::PathBuf;
use std::str::FromStr;

use lancet_blocks::schematic::{self, Export, Exported, Target};
use lancet_blocks::{Size, Structure};
use lancet_building::resize::{self, AxisChange, Height, ResizeError, Resized, RoofChange};
use lancet_parts::workspace::Workspace;
use lancet_render::PictureOutput;
use lancet_support::output::Overwrite;
use lancet_support::text::{count, dimensions};

use super::build::portrait;
use super::destination::Destination;
use super::source::BuildSource;
use crate::error::Result;

#[derive(Clone, Debug, clap::Args)]
pub struct ResizeRequest {
    #[command(flatten)]
    pub source: BuildSource,
    /// Of the whole box, from west to east, upwards, and from north to south. With a sign it is a change: +12,+0,-4.
    /// A wider roof may rise above a height that is given as a change
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    pub size: NewSize,
    /// The .schem, .litematic or .nbt file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Also draw it: a .png, .jpg, .webp or .gif
    #[arg(long, value_name = "FILE")]
    pub picture: Option<PathBuf>,
    /// Replace those files if they exist
    #[arg(long)]
    pub force: bool,
    /// Lancet chose `out`, so a number is added to it if it is taken.
    #[arg(skip)]
    pub takes_free_name: bool,
}

/// Along x, y and z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NewSize(pub [NewSide; 3]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NewSide {
    Blocks(usize),
    Change(isize),
}

#[derive(Debug, thiserror::Error)]
#[error("{path}: {fault}")]
pub struct NotResized {
    path: PathBuf,
    fault: Box<ResizeError>,
}

pub struct ResizeResult {
    pub file: PathBuf,
    pub before: Size,
    pub resized: Resized,
    pub exported: Exported,
}

impl ResizeRequest {
    pub fn run(&self, workspace: &Workspace) -> Result<ResizeResult> {
        let overwrite = Overwrite::if_forced(self.force);
        let export = Export::usual(Target::new(None, workspace.game_version()?));
        let destination = Destination::new(&self.out, self.takes_free_name, overwrite)?;
        let picture = PictureOutput::optional(self.picture.as_deref(), overwrite)?;
        let original = schematic::read(&self.source.file, self.source.area)?;
        let resized = self.resize(&original)?;
        let (file, exported) = destination.write(export, &resized.structure)?;
        if let Some(picture) = picture {
            picture.write(&portrait(&resized.structure.build()?)?)?;
        }
        Ok(ResizeResult { file, before: original.size(), resized, exported })
    }

    fn resize(&self, original: &Structure) -> Result<Resized> {
        let resized = resize::resize(original, self.size.of(original.size()), self.size.height());
        Ok(resized.map_err(|fault| NotResized { path: self.source.file.clone(), fault: fault.into() })?)
    }
}

impl NewSize {
    fn height(self) -> Height {
        match self.0[1] {
            NewSide::Blocks(_) => Height::Exact,
            NewSide::Change(_) => Height::BeforeRoofs,
        }
    }

    fn of(self, old: Size) -> Size {
        [0, 1, 2].map(|axis| match self.0[axis] {
            NewSide::Blocks(blocks) => blocks,
            NewSide::Change(change) => old[axis].saturating_add_signed(change),
        })
    }
}

impl FromStr for NewSize {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let sides = lancet_support::text::numbers(text);
        sides.map(Self).ok_or("a size is three whole numbers, such as 60,24,19, or changes such as +12,+0,-4")
    }
}

impl FromStr for NewSide {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let side =
            if text.starts_with(['+', '-']) { text.parse().map(Self::Change) } else { text.parse().map(Self::Blocks) };
        side.map_err(|_| "give a whole number, or a change such as +12")
    }
}

impl ResizeResult {
    /// What was done along each axis that changed, and to what stood in the way.
    pub fn changes(&self) -> Vec<String> {
        let mut after = self.resized.structure.size();
        after[1] -= self.resized.changes.iter().map(AxisChange::rise).sum::<usize>();
        let changed = (0..3).filter(|&axis| after[axis] != self.before[axis]);
        let describe = |axis: usize| {
            let name = ["West to east", "Height", "North to south"][axis];
            format!("{name}, {} to {}: {}", self.before[axis], after[axis], describe(&self.resized.changes[axis], axis))
        };
        let rehoused = (self.resized.rehoused > 0).then(|| {
            format!("Moved {} from what was taken away to free places nearby", count(self.resized.rehoused, "fixture"))
        });
        changed.map(describe).chain(rehoused).collect()
    }

    pub fn summary(&self) -> String {
        format!("Wrote {}: {}. It was {}", self.file.display(), self.exported, dimensions(self.before))
    }
}

fn describe(change: &AxisChange, axis: usize) -> String {
    let [bay, plain] = if axis == 1 { ["storey", "plain course"] } else { ["bay", "plain slice"] };
    let signed =
        |number: isize, noun| format!("{}{}", if number < 0 { "-" } else { "+" }, count(number.unsigned_abs(), noun));
    let bays = change.bays.iter().map(|bays| format!("{} of {}", signed(bays.count, bay), bays.width));
    let rest = [
        (change.plain != 0).then(|| signed(change.plain, plain)),
        change.roof.map(|roof| match roof {
            RoofChange::Stretched => "the roof fitted to the new span".into(),
            RoofChange::Relaid { rise: 0 } => "the roof kept at its pitch".into(),
            RoofChange::Relaid { rise } => format!("the roof kept at its pitch and so {rise} higher"),
        }),
        change.is_symmetric.then(|| "symmetry kept".into()),
    ];
    Vec::from_iter(bays.chain(rest.into_iter().flatten())).join(", ")
}
