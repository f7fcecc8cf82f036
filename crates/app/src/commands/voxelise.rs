//! `voxelise`: a 3-D model's surface in blocks, with no style.

use std::path::PathBuf;

use lancet_blocks::game::DataVersion;
use lancet_blocks::schematic::{self, Export, Exported, GENERATOR, Target};
use lancet_blocks::{BlockState, Structure, longest};
use lancet_mesh::{OnProgress, Shell, ShellBlock, ShellOptions};
use lancet_parts::workspace::Workspace;
use lancet_render::PictureOutput;
use lancet_support::output::Overwrite;
use lancet_support::text::count;

use super::build::portrait;
use super::destination::Destination;
use super::placement::{PlacementFlags, PlacementSummary, credited};
use crate::error::Result;

/// A model that comes out smaller than this by its own units was probably not drawn to scale.
const SMALLEST_LIKELY: usize = 12;

#[derive(Clone, Debug, clap::Args)]
#[command(mut_arg("height", |flag| flag.help("In blocks, from the model's lowest point to its highest")))]
pub struct VoxeliseRequest {
    /// An OBJ, glTF, GLB, STL, PLY, LAS, LAZ, CityJSON or OpenStreetMap file
    #[arg(value_name = "MODEL")]
    pub model: PathBuf,
    /// The .schem, .litematic or .nbt file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    #[command(flatten)]
    pub placement: PlacementFlags,
    /// Whole blocks only, with no stairs, slabs or walls
    #[arg(long)]
    pub cubes: bool,
    /// The most materials to match its colours with
    #[arg(long, value_name = "N", default_value_t = ShellOptions::COLOURS)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=ShellOptions::MOST_COLOURS.into()))]
    pub colours: u8,
    /// The whole blocks to choose among, such as sandstone,bricks [default: stones, woods, concrete and terracotta]
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    pub blocks: Vec<ShellBlock>,
    /// The release to write for [default: the workspace's]
    #[arg(long, value_name = "VERSION")]
    pub game_version: Option<DataVersion>,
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

pub struct VoxeliseResult {
    pub file: PathBuf,
    pub exported: Exported,
    pub structure: Structure,
    /// Where the placed model's minimum corner lies in it.
    pub offset: [f64; 3],
    /// The whole block of each material, and how many blocks of any form are of it, the commonest first.
    pub materials: Vec<(BlockState, usize)>,
    pub placement: PlacementSummary,
}

impl VoxeliseRequest {
    pub fn run(&self, workspace: &Workspace, progress: OnProgress) -> Result<VoxeliseResult> {
        let overwrite = Overwrite::if_forced(self.force);
        let destination = Destination::new(&self.out, self.takes_free_name, overwrite)?;
        let picture = PictureOutput::optional(self.picture.as_deref(), overwrite)?;
        let setting = workspace.game_version()?;
        schematic::check_blocks(&Vec::from_iter(self.blocks.iter().map(ShellBlock::state)), self.game_version)?;
        let options = ShellOptions {
            is_cubes: self.cubes,
            colours: self.colours,
            blocks: self.blocks.clone(),
            version: self.game_version.or(setting).unwrap_or(DataVersion::DEFAULT),
        };

        let placed = self.placement.load(&self.model, progress)?;
        let mut placement = PlacementSummary::of(&placed);
        let shell = Shell::of(&placed, &options, progress)?;
        drop(placed);
        placement.warnings.extend(self.doubt_about_units(&shell));

        let structure = credited(shell.structure()?.by(Some(GENERATOR)), &placement.file, placement.credit.as_deref());
        let export = Export::usual(Target::new(self.game_version, setting));
        let (file, exported) = destination.write(export, &structure)?;
        if let Some(picture) = picture {
            picture.write(&portrait(&structure.build()?)?)?;
        }
        Ok(VoxeliseResult {
            file,
            exported,
            structure,
            offset: shell.origin.to_array(),
            materials: shell.materials,
            placement,
        })
    }

    fn doubt_about_units(&self, shell: &Shell) -> Option<String> {
        let is_sized = self.placement.scale.is_some() || self.placement.height.is_some();
        (!is_sized && longest(shell.size) < SMALLEST_LIKELY)
            .then(|| format!("{}: at a block for each of its metres it is tiny. Give --height", self.model.display()))
    }
}

impl VoxeliseResult {
    pub fn block_count(&self) -> usize {
        self.materials.iter().map(|(_, blocks)| blocks).sum()
    }

    /// Such as `912 blocks of stone_bricks, tuff`.
    pub fn contents(&self) -> String {
        let names = Vec::from_iter(self.materials.iter().map(|(block, _)| block.short_name()));
        format!("{} of {}", count(self.block_count(), "block"), names.join(", "))
    }
}
