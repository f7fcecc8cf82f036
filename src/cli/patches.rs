use std::cmp::Reverse;
use std::collections::HashSet;

use anyhow::Result;
use serde_json::json;

use super::report::{Report, table, warn};
use crate::block::Size;
use crate::dataset::{Catalogue, DatasetName, PatchStore};
use crate::text::{count, numbers};
use crate::window::PatchGeometry;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Patches {
    /// A dataset to cut; may be given again [default: all]
    #[arg(long = "dataset", value_name = "NAME")]
    datasets: Vec<DatasetName>,
    /// The size of a patch [default: 4,4,1]
    #[arg(long, value_name = "W,H,D", value_parser = extents)]
    size: Option<Size>,
    /// The distance between patches [default: 2,2,1]
    #[arg(long, value_name = "W,H,D", value_parser = extents)]
    stride: Option<Size>,
    /// Also list the windows in which this one's patches occur
    #[arg(long, value_name = "ID")]
    shared_with: Option<String>,
}

fn extents(text: &str) -> Result<Size, &'static str> {
    numbers(text).ok_or("give a width, a height and a depth, such as 4,4,1")
}

impl Patches {
    pub fn run(self, workspace: &Workspace) -> Result<Report> {
        let usual = PatchGeometry::DEFAULT;
        let geometry = PatchGeometry::new(self.size.unwrap_or(usual.size()), self.stride.unwrap_or(usual.stride()))?;
        let catalogue = Catalogue::load(workspace, &self.datasets)?;
        catalogue.faults.iter().for_each(warn);
        let windows: Vec<_> = catalogue.entries.iter().map(|entry| entry.window.tokens()).collect();

        let store = PatchStore::new(workspace, geometry);
        if self.datasets.is_empty() {
            store.retain(&windows)?;
        }
        let stored = store.load(&windows)?;
        let patches = stored.patches.iter().flatten().map(|patch| &patch.tokens);
        let (total, distinct) = (patches.clone().count(), patches.collect::<HashSet<_>>().len());
        let mut json = json!({ "patches": total, "distinct": distinct, "windows": windows.len(), "cut": stored.cut });
        let source = count(windows.len(), "window");
        let mut lines = vec![format!("Patches: {total} ({distinct} distinct) of {source} ({} newly cut)", stored.cut)];

        if let Some(id) = self.shared_with {
            let subject = catalogue.find(&id)?;
            let counts = store.shared(&subject.window.tokens(), &windows)?;
            let ids = catalogue.entries.iter().map(|entry| &entry.id);
            let mut holders: Vec<_> = ids.zip(counts).filter(|&(id, shared)| shared > 0 && *id != subject.id).collect();
            holders.sort_by_key(|&(_, shared)| Reverse(shared));
            json["shared"] = holders.iter().map(|(id, shared)| json!({ "id": id, "patches": shared })).collect();
            lines.extend(table(holders.iter().map(|&(id, shared)| [id.clone(), shared.to_string()])));
        }
        Ok(Report::new(json, lines))
    }
}
