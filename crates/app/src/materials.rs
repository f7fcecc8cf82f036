//! The flags that choose materials and glass.

use lancet_blocks::game::DataVersion;
use lancet_parts::materials::{Finish, PLAIN_GLASS};
use lancet_parts::workspace::Workspace;

use crate::error::Result;

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub struct MaterialsRequest {
    /// A palette such as sandstone, deepslate or quartz; your own; or a schematic or a window's id to take them from
    #[arg(long, value_name = "PALETTE")]
    pub materials: Option<String>,
    /// Fill the openings with glass: plain panes, a colour, or a block's name
    #[arg(long, value_name = "GLASS", num_args = 0..=1, default_missing_value = PLAIN_GLASS)]
    pub glazing: Option<String>,
}

impl MaterialsRequest {
    /// If no materials are named, the `default` palette is used, or else each block stays as it is.
    pub fn resolve(
        &self,
        workspace: &Workspace,
        version: Option<DataVersion>,
        default: Option<&str>,
    ) -> Result<Finish> {
        let palette = self.materials.as_deref().or(default);
        Ok(Finish::resolve(workspace, palette, self.glazing.as_deref(), version.unwrap_or(DataVersion::DEFAULT))?)
    }
}
