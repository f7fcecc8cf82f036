//! The flags that say how a 3-D model stands on the grid, which `plan`, `build` and `voxelise` share.

use lancet_mesh::{Placement, Sizing, UpAxis};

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
    /// The id or name of a building or an object in the file, or `all`. Several keep their places
    #[arg(long, value_name = "ID|NAME")]
    pub select: Vec<String>,
}

impl PlacementFlags {
    pub fn placement(&self) -> Placement {
        let height = self.height.map(|height| Sizing::Height(height.into()));
        Placement { size: self.scale.map(Sizing::Scale).or(height), up: self.up, select: self.select.clone() }
    }
}

pub fn parse_scale(text: &str) -> Result<f64, &'static str> {
    let scale = text.trim().parse().ok().filter(|scale: &f64| scale.is_finite() && *scale > 0.0);
    scale.ok_or("a scale is a number above 0, such as 1 or 0.5")
}
