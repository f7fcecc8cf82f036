//! `plan`: a building's plan as a file to edit, or as a plain solid.

use std::path::PathBuf;

use lancet_blocks::schematic::{self, Caveat, GENERATOR};
use lancet_blocks::{Point, Size, Structure};
use lancet_building::massing::Solid;
use lancet_mesh::OnProgress;
use lancet_parts::dataset::joint_credit;
use lancet_parts::workspace::Workspace;
use lancet_render::PictureOutput;
use lancet_support::files;
use lancet_support::output::{Output, Overwrite};

use super::build::{BuildError, Source, SourceRequest, portrait};
use crate::error::Result;

#[derive(Clone, Debug, clap::Args)]
pub struct PlanRequest {
    /// A .toml file for the plan; or a .schem, .litematic or .nbt file for its solid shape
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    #[command(flatten)]
    pub source: SourceRequest,
    /// Also draw its solid shape, over the source if that is a 3-D model: a .png, .jpg, .webp or .gif
    #[arg(long, value_name = "FILE")]
    pub picture: Option<PathBuf>,
    /// Replace those files if they exist
    #[arg(long)]
    pub force: bool,
}

pub struct PlanResult {
    pub source: Source,
    /// Of its solid shape.
    pub size: Size,
    /// Where a schematic's minimum corner, or else the plan's 0,0,0, lies in that shape.
    pub offset: Point,
    /// The intersection over the union of that shape and a 3-D model.
    pub overlap: Option<f32>,
    /// About the file that was written.
    pub caveats: Vec<Caveat>,
}

impl PlanRequest {
    pub fn run(&self, workspace: &Workspace, seed: u64, progress: OnProgress) -> Result<PlanResult> {
        let overwrite = Overwrite::if_forced(self.force);
        let is_text = files::has_extension(&self.out, "toml");
        let output = match is_text {
            true => Output::new(&self.out, overwrite)?,
            false => schematic::output(&self.out, overwrite).map_err(|fault| match fault {
                schematic::Error::Extension(path) => BuildError::PlanExtension(path).into(),
                other => crate::Error::from(other),
            })?,
        };
        let picture = PictureOutput::optional(self.picture.as_deref(), overwrite)?;
        let source = self.source.resolve(workspace, seed, progress)?;
        let solid = Solid::of(&source.plan, &source.styles)?;
        let mut caveats = Vec::new();
        if is_text {
            output.write(source.plan.to_toml().as_bytes())?;
        } else {
            let author = joint_credit([GENERATOR].into_iter().chain(source.author()));
            let structure = source.anchor(Structure::of(&solid.build())?.by(author.as_deref()), solid.origin());
            caveats = source.export.write(&output, &structure)?.caveats;
        }
        let recovered = source.survey.as_ref().map(|survey| &survey.recovered);
        if let Some(picture) = picture {
            picture.write(&portrait(&recovered.map_or_else(|| solid.build(), |own| own.overlay(&solid)))?)?;
        }
        let overlap = recovered.map(|own| own.overlap(&solid));
        Ok(PlanResult { size: solid.size(), offset: source.offset(solid.origin()), overlap, caveats, source })
    }
}
