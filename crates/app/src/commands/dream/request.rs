//! What a user can ask of a dream.

use std::path::PathBuf;

use lancet_blocks::game::DataVersion;
use lancet_learn::dream::{PaletteChoice, Quantisation, SIDES};

use super::choices::{PALETTES, QUANTISATIONS, one_of};
use super::constraint_flags::ConstraintFlags;
use super::prompts::Shard;
use crate::presets;

/// `4 to 100`.
pub fn size_range() -> String {
    format!("{} to {}", SIDES.start(), SIDES.end())
}

/// What is left out comes from the preset.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct DreamRequest {
    /// What to build, such as "a medieval castle"
    #[arg(required_unless_present_any = ["prompts", "image"])]
    pub prompt: Option<String>,
    /// The .schem, .litematic or .nbt file to write; with --prompts, the folder
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// A file with a prompt on each line. Those that have a build with these settings are skipped
    #[arg(long, value_name = "FILE", conflicts_with_all = ["prompt", "turntable", "no_clobber"])]
    pub prompts: Option<PathBuf>,
    /// Only every Nth of them, starting at the Kth, counted from 0
    #[arg(long, value_name = "K/N", conflicts_with = "prompt")]
    pub shard: Option<Shard>,
    /// Replace files that exist; with --prompts, those that were not made with these settings
    #[arg(long)]
    pub force: bool,
    /// If a file exists, take the next free number
    #[arg(long, conflicts_with = "force")]
    pub no_clobber: bool,
    /// Also write a GIF of the build turning
    #[arg(long, value_name = "FILE.gif")]
    pub turntable: Option<PathBuf>,
    #[arg(long, value_name = "N", help = format!("Blocks along each side, from {} [default: the preset's]", size_range()))]
    pub size: Option<usize>,
    /// [default: the preset's]
    #[arg(long, value_name = "N")]
    pub steps: Option<usize>,
    /// carve, quick, paper, baseline, fog, or one in models/presets
    #[arg(long, value_name = "NAME", default_value = presets::DEFAULT_DREAM)]
    pub preset: Option<String>,
    /// A resource pack or a client jar; or `game`, or `generated` [default: the game's, if it is installed]
    #[arg(long, value_name = "PACK")]
    pub textures: Option<PathBuf>,
    /// The blocks to choose among [default: the preset's]
    #[arg(long, ignore_case = true, conflicts_with = "blocks", value_parser = one_of(&PALETTES))]
    pub palette: Option<PaletteChoice>,
    /// The full blocks to build with, in place of a palette
    #[arg(long, value_name = "A,B,...")]
    pub blocks: Option<String>,
    /// Use whole blocks only, and no stairs or slabs
    #[arg(long)]
    pub cubes: bool,
    /// SigLIP, CLIP or Stable Diffusion: a name on the Hugging Face hub, or a folder. Repeat it to combine them, each with
    /// =WEIGHT if it is not 1 [default: the preset's]
    #[arg(long = "guide", value_name = "NAME|DIR")]
    pub guides: Vec<String>,
    /// A picture of what to build, in place of the prompt or beside it
    #[arg(long, value_name = "FILE")]
    pub image: Option<PathBuf>,
    /// What the build should not look like [default: the preset's]
    #[arg(long, value_name = "TEXT")]
    pub negative: Option<String>,
    /// With the paper's field, how air is quantised [default: the preset's]
    #[arg(long, ignore_case = true, value_name = "SCHEME", value_parser = one_of(&QUANTISATIONS))]
    pub air: Option<Quantisation>,
    /// With the paper's field, how the choice of block is quantised [default: the preset's]
    #[arg(long, ignore_case = true, value_name = "SCHEME", value_parser = one_of(&QUANTISATIONS))]
    pub solids: Option<Quantisation>,
    /// The release to write for [default: the workspace's]
    #[arg(long, value_name = "VERSION")]
    pub game_version: Option<DataVersion>,
    #[command(flatten)]
    pub constraints: ConstraintFlags,
}
