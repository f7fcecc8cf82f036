//! Constraints as users write them. Flags, the workbench's form, constraint files and `run.toml` share one spelling.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::pattern::Pattern;
use super::{Conflict, Symmetry};
use crate::block::{BlockState, Pos, Size};
use crate::dream::{self, block_list};
use crate::error::Result;
use crate::learn::within;
use crate::{files, record, text};

const FORMAT: u32 = 1;
const MAX_RULES: usize = 32;

#[derive(Debug, thiserror::Error)]
#[error("\"{text}\" is not {what}. Write it as {example}")]
pub struct BadRule {
    text: String,
    what: &'static str,
    example: &'static str,
}

impl BadRule {
    pub(super) fn new(text: &str, what: &'static str, example: &'static str) -> Self {
        Self { text: text.trim().into(), what, example }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Constraints {
    format: Option<u32>,
    #[serde(rename = "box")]
    pub size: Option<Size>,
    pub symmetry: Option<Symmetry>,
    /// Whether it may be in several pieces, and off the ground.
    pub floating: bool,
    pub hollow: bool,
    pub forbid: Vec<Pattern>,
    pub reward: Vec<Pattern>,
    pub shares: BTreeMap<String, f32>,
    pub path: Option<Walk>,
    pub start: Option<Start>,
}

/// Between the cells that a player's feet are in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a path such as { from = [0, 0, 0], to = [9, 0, 9], length = 30 }")]
pub struct Walk {
    pub from: Pos,
    pub to: Pos,
    /// In steps.
    pub length: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a start such as { file = 'gate.schem' }")]
pub struct Start {
    pub file: PathBuf,
    /// Where its least corner goes. Without this, it stands in the middle of the floor.
    pub at: Option<Pos>,
    /// `all`, `none`, or blocks with commas between them.
    pub lock: Option<String>,
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Constraints")]
pub struct ConstraintFlags {
    /// A TOML file of constraints. The flags below add to it
    #[arg(long, value_name = "FILE")]
    constraints: Option<PathBuf>,
    /// A block's share of all that are not air, as 0.3 or 30%
    #[arg(long, value_name = "BLOCK=FRACTION")]
    share: Vec<String>,
    /// Blocks that may not lie so, as "dirt over air" or "stone@0,0,0 dirt@1,0,0"
    #[arg(long, value_name = "PATTERN")]
    forbid: Vec<String>,
    /// Blocks that should often lie so
    #[arg(long, value_name = "PATTERN")]
    reward: Vec<String>,
    /// The shortest walk between two cells, and its length in steps
    #[arg(long, value_name = "X,Y,Z:X,Y,Z:LENGTH")]
    path: Option<String>,
    /// [default: the preset's]
    #[arg(long, ignore_case = true)]
    symmetry: Option<Symmetry>,
    /// Width, height and length, in place of --size
    #[arg(long = "box", value_name = "WxHxL", conflicts_with = "size")]
    extent: Option<String>,
    /// A schematic to build on
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// Which of its blocks stay: all, none or A,B,... [default: all]
    #[arg(long, value_name = "BLOCKS", requires = "start")]
    lock: Option<String>,
    /// Allow several pieces, off the ground
    #[arg(long)]
    floating: bool,
    /// Leave out the blocks that cannot be seen from any side
    #[arg(long)]
    hollow: bool,
}

impl ConstraintFlags {
    pub fn read(&self) -> Result<Constraints> {
        let mut all = self.constraints.as_deref().map(Constraints::read).transpose()?.unwrap_or_default();
        self.add_to(&mut all)?;
        all.check()?;
        Ok(all)
    }

    fn add_to(&self, all: &mut Constraints) -> std::result::Result<(), dream::Error> {
        let mut shares = Vec::from_iter(std::mem::take(&mut all.shares));
        for text in self.share.iter().flat_map(|text| block_list(text)) {
            shares.push(share(&text).ok_or_else(|| BadRule::new(&text, "a share", "stone=0.3 or stone=30%"))?);
        }
        for (block, share) in shares {
            let state: BlockState = block.parse()?;
            let name = state.vanilla_name().unwrap_or(state.name()).to_owned();
            if let Some(other) = all.shares.insert(name.clone(), share).filter(|&other| other != share) {
                return Err(Conflict::TwoShares(name, other, share).into());
            }
        }
        for (texts, patterns) in [(&self.forbid, &mut all.forbid), (&self.reward, &mut all.reward)] {
            for text in texts.iter().flat_map(|text| text.split(';')).filter(|text| !text.trim().is_empty()) {
                patterns.push(text.parse()?);
            }
        }
        let extent = |text| text::numbers(text).ok_or_else(|| BadRule::new(text, "a box", "24x16x40"));
        all.size = self.extent.as_deref().map(extent).transpose()?.or(all.size);
        all.path = self.path.as_deref().map(str::parse).transpose()?.or(all.path);
        all.symmetry = self.symmetry.or(all.symmetry);
        all.start =
            self.start.clone().map(|file| Start { file, at: None, lock: self.lock.clone() }).or(all.start.take());
        all.floating |= self.floating;
        all.hollow |= self.hollow;
        Ok(())
    }
}

impl Constraints {
    /// A start is named from the file's own folder.
    fn read(path: &Path) -> Result<Self> {
        let mut constraints: Self = record::read(path, FORMAT)?;
        constraints.check().map_err(|fault| files::malformed(path, fault))?;
        if let Some(start) = &mut constraints.start {
            start.file = files::parent(path).join(files::from_home(start.file.clone()));
        }
        Ok(constraints)
    }

    pub fn check(&self) -> std::result::Result<(), crate::learn::OutOfRange> {
        self.size.iter().flatten().try_for_each(|&side| within("each side of the box", side, 4..=100))?;
        self.shares.values().try_for_each(|&share| within("a share", share, 0.0..=1.0))?;
        let wanted = self.shares.values().filter(|&&share| share > 0.0).count();
        within("the number of shares and patterns", wanted + self.forbid.len() + self.reward.len(), 0..=MAX_RULES)
    }

    /// The blocks that have to be in the build, or are wanted there.
    pub fn wanted(&self) -> Vec<BlockState> {
        let shared = self.shares.iter().filter(|(_, share)| **share > 0.0).map(|(name, _)| BlockState::new(name));
        shared.chain(self.reward.iter().flat_map(Pattern::blocks)).collect()
    }
}

fn share(text: &str) -> Option<(String, f32)> {
    let (block, amount) = text.rsplit_once('=')?;
    let (number, whole) = amount.trim().strip_suffix('%').map_or((amount, 1.0), |number| (number, 100.0));
    Some((block.into(), number.trim().parse::<f32>().ok()? / whole))
}

impl FromStr for Walk {
    type Err = BadRule;

    fn from_str(text: &str) -> std::result::Result<Self, BadRule> {
        let numbers =
            text::numbers(&text.replace(':', " ")).ok_or_else(|| BadRule::new(text, "a path", "0,0,0:31,4,31:80"));
        numbers.map(|[a, b, c, x, y, z, length]| Self { from: [a, b, c], to: [x, y, z], length })
    }
}
