//! Reading a 3-D model and standing it on the grid, which `plan`, `build` and `voxelise` share.

use std::path::Path;

use lancet_blocks::Structure;
use lancet_mesh::{Crop, Model, OnProgress, PlacedModel, Placement, Sizing, UpAxis};
use lancet_support::files;

use crate::error::Result;

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub struct PlacementFlags {
    /// Blocks for each unit of a 3-D model [default: one for each metre, where its format has metres]
    #[arg(long, value_name = "S", value_parser = parse_scale, conflicts_with = "height")]
    pub scale: Option<f64>,
    /// In blocks: of a whole 3-D model, or else of a template's main walls or of those to raise on an outline
    #[arg(long, value_name = "N")]
    pub height: Option<u32>,
    /// The axis of a 3-D model that points up [default: its format's, or else a guess]
    #[arg(long, value_name = "y|z")]
    pub up: Option<UpAxis>,
    /// Degrees to turn a 3-D model, anticlockwise from above [default: what brings its walls onto the grid]
    #[arg(long, value_name = "DEGREES", value_parser = parse_turn, allow_hyphen_values = true)]
    pub turn: Option<f64>,
    /// The id or name of a building or an object in the file, or `all`. Several keep their places
    #[arg(long, value_name = "ID|NAME", allow_negative_numbers = true)]
    pub select: Vec<String>,
    /// Only this part of a 3-D model, by two corners on the ground in its own coordinates
    #[arg(long, value_name = "X0,Y0,X1,Y1", allow_hyphen_values = true)]
    pub crop: Option<Crop>,
}

impl PlacementFlags {
    /// The chosen part of the model at `path`, in blocks.
    pub fn load(&self, path: &Path, progress: OnProgress) -> Result<PlacedModel> {
        let height = self.height.map(|height| Sizing::Height(height.into()));
        let size = self.scale.map(Sizing::Scale).or(height);
        let placement = Placement { size, up: self.up, turn: self.turn, crop: self.crop, select: self.select.clone() };
        Ok(Model::read_for(path, self.crop, progress)?.place(&placement)?)
    }
}

pub fn parse_scale(text: &str) -> std::result::Result<f64, &'static str> {
    finite(text).filter(|&scale| scale > 0.0).ok_or("a scale is a number above 0, such as 1 or 0.5")
}

pub fn parse_turn(text: &str) -> std::result::Result<f64, &'static str> {
    finite(text.trim().trim_end_matches('°')).ok_or("a turn is a number of degrees, such as 0 or -12.5")
}

fn finite(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// What is told of a placed model. It outlives the model, which may be large.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacementSummary {
    /// Without its folder.
    pub file: String,
    pub up: UpAxis,
    pub is_up_guessed: bool,
    /// Blocks for each unit of the file.
    pub scale: f64,
    /// Degrees, anticlockwise from above.
    pub turn: f64,
    /// The four above, for people.
    pub sentence: String,
    pub credit: Option<String>,
    /// Each starts with the model's path.
    pub warnings: Vec<String>,
}

impl PlacementSummary {
    pub fn of(placed: &PlacedModel) -> Self {
        let PlacedModel { model, up, is_up_guessed, scale, turn, .. } = placed;
        Self {
            file: files::name(&model.path),
            up: *up,
            is_up_guessed: *is_up_guessed,
            scale: *scale,
            turn: *turn,
            sentence: placed.summary(),
            credit: model.credit.clone(),
            warnings: model.warnings.iter().map(|warning| format!("{}: {warning}", model.path.display())).collect(),
        }
    }
}

/// `structure` with the `credit` of the `file` that it was made from after its authors, and as its description.
///
/// Addresses go into the description alone, since authors are split at slashes.
pub(super) fn credited(mut structure: Structure, file: &str, credit: Option<&str>) -> Structure {
    let Some(credit) = credit else { return structure };
    let words = Vec::from_iter(credit.split(' ').filter(|word| !word.contains("://")));
    let names = words.join(" ");
    let authors = structure.credit.author.as_deref().into_iter().chain([names.trim_end_matches(',')]);
    structure.credit.author = Some(Vec::from_iter(authors.filter(|part| !part.is_empty())).join(", "));
    structure.credit.description = Some(format!("Made from {file}: {credit}"));
    structure
}
