use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;

use super::report::Report;
use super::source::Source;
use crate::files;
use crate::picture::{Scene, Textures, write_views};

#[derive(clap::Args)]
pub struct Render {
    #[command(flatten)]
    source: Source,
    /// The folder for the PNGs
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many, evenly spaced round the build
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u16).range(1..=360))]
    views: u16,
    /// The side of each picture
    #[arg(long, value_name = "N", default_value_t = 448, value_parser = value_parser!(u16).range(16..=4096))]
    pixels: u16,
    /// A resource pack, as a folder or a zip [default: generated textures]
    #[arg(long, value_name = "PACK")]
    textures: Option<PathBuf>,
}

impl Render {
    pub fn run(self) -> Result<Report> {
        let schematic = self.source.read()?;
        let build = schematic.build()?;
        let scene = Scene::new(&build, &Textures::open(self.textures.as_deref())?);
        let paths =
            write_views(&scene, &self.out, &files::stem(&self.source.file), self.views.into(), self.pixels.into())?;
        Ok(Report::files(&paths).with_caveats(&self.source.file, &schematic.caveats))
    }
}
