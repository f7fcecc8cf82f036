//! Writing a building to a file.

use std::path::PathBuf;

use clap::builder::ArgPredicate;
use image::RgbImage;
use lancet_blocks::schematic::{self, Exported};
use lancet_blocks::{Build, Point};
use lancet_mesh::OnProgress;
use lancet_parts::workspace::Workspace;
use lancet_render::{Camera, PictureOutput, Scene, Silhouette, Textures, find_pack};
use lancet_support::output::Overwrite;

use super::generate::{GenerateRequest, GeneratedBuilding};
use super::search::{ANY_SOURCE, SearchFlags};
use crate::error::Result;
use crate::window_model::ModelLibrary;

/// The longer side of the picture.
const PIXELS: u32 = 1400;

#[derive(Clone, Debug, clap::Args)]
#[command(mut_arg("source", |source| {
    let searched = ["prompt", "image"].map(|flag| (flag, ArgPredicate::IsPresent, ANY_SOURCE));
    source.required(false).required_unless_present("wanted").default_value_ifs(searched)
}))]
pub struct BuildRequest {
    /// The .schem, .litematic or .nbt file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    #[command(flatten)]
    pub generate: GenerateRequest,
    #[command(flatten)]
    pub search: SearchFlags,
    /// Also draw it: a .png, .jpg, .webp or .gif
    #[arg(long, value_name = "FILE")]
    pub picture: Option<PathBuf>,
    /// Replace those files if they exist
    #[arg(long)]
    pub force: bool,
}

pub struct BuildResult {
    pub generated: GeneratedBuilding,
    pub exported: Exported,
    /// Where a schematic's minimum corner, or else the plan's 0,0,0, lies in the file.
    pub offset: Point,
}

impl BuildRequest {
    /// From its source. With a prompt or an image it is [`Self::plan_search`] that applies.
    pub fn run(
        &self,
        workspace: &Workspace,
        models: &ModelLibrary,
        seed: u64,
        progress: OnProgress,
    ) -> Result<BuildResult> {
        let overwrite = Overwrite::if_forced(self.force);
        let output = schematic::output(&self.out, overwrite)?;
        let picture = PictureOutput::optional(self.picture.as_deref(), overwrite)?;
        let generated = self.generate.run(workspace, models, seed, progress)?;
        let (structure, offset) = generated.deliver(workspace)?;
        let exported = generated.source.export.write(&output, &structure)?;
        if let Some(picture) = picture {
            picture.write(&portrait(&generated.building.build)?)?;
        }
        Ok(BuildResult { generated, exported, offset })
    }
}

/// From the south-west, where most buildings have their front and their door.
pub fn portrait(build: &Build) -> Result<RgbImage> {
    portrait_from(build, [-Camera::STANDARD_AZIMUTH, Camera::STANDARD_ELEVATION], None)
}

/// From an azimuth and an elevation, with so many `pixels` along its longer side if not the usual number.
pub fn portrait_from(build: &Build, [azimuth, elevation]: [f32; 2], pixels: Option<u32>) -> Result<RgbImage> {
    let textures = Textures::open(find_pack(None)?.as_deref())?;
    let middle = build.size().map(|extent| extent as f32 / 2.0);
    let distance = Camera::standard_distance(build.size());
    let camera = Camera::orbit(middle, distance, azimuth, elevation);
    let (camera, pixels) = Silhouette::of(build).fit_and_crop(camera, pixels.unwrap_or(PIXELS));
    Ok(Scene::new(build, &textures).picture(&camera, pixels))
}
