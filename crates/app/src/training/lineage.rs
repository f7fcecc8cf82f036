//! Which samples each trained model has given, so that a withdrawal reaches the models that learned from those.
//!
//! `models/lineage/ID.toml` outlives the run's folder, as the samples do.

use std::collections::BTreeSet;
use std::path::PathBuf;

use lancet_blocks::Build;
use lancet_parts::dataset::{Entry, Origin, Window};
use lancet_parts::workspace::Workspace;
use lancet_parts::{Design, tokenise};
use lancet_support::lock::Lock;
use lancet_support::{files, record};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::Result;

const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Lineage {
    format: u32,
    pub run: String,
    /// The credits of the parts that the run learned from, itself or through other runs' samples.
    pub builders: BTreeSet<String>,
    /// The fingerprints of its samples.
    designs: BTreeSet<String>,
}

fn folder(workspace: &Workspace) -> PathBuf {
    workspace.runs().with_file_name("lineage")
}

impl Lineage {
    pub fn all(workspace: &Workspace) -> Result<Vec<Self>> {
        let read = |path: &PathBuf| Ok(record::read(path, FORMAT)?);
        files::toml_files(&folder(workspace))?.iter().map(read).collect()
    }

    /// Whether `part` is one of the run's samples, in any materials and at any height, or was one before it was edited.
    pub fn has_given(&self, part: &Window) -> bool {
        let was_given = part.provenance.sampled_as.as_ref().is_some_and(|design| self.designs.contains(design));
        was_given || part.provenance.origin == Origin::Generated && self.designs.contains(&part.design().fingerprint())
    }

    fn begin(workspace: &Workspace, run: &str, parts: &[Entry]) -> Result<Self> {
        let is_ancestor = |other: &Self| parts.iter().any(|entry| other.has_given(&entry.window));
        let inherited = Self::all(workspace)?.into_iter().filter(is_ancestor).flat_map(|other| other.builders);
        let builders = parts.iter().filter_map(|entry| entry.window.builder()).chain(inherited).collect();
        Ok(Self { format: FORMAT, run: run.into(), builders, designs: BTreeSet::new() })
    }
}

/// Notes that `run`, which learned from `parts`, has given `samples`.
pub fn record_samples(workspace: &Workspace, run: &str, parts: &[Entry], samples: &[Build]) -> Result<()> {
    let _lock = Lock::wait(&folder(workspace).join(".lock"))?;
    let path = folder(workspace).join(format!("{run}.toml"));
    let mut lineage = if path.exists() { record::read(&path, FORMAT)? } else { Lineage::begin(workspace, run, parts)? };
    lineage.designs.par_extend(samples.par_iter().map(|sample| Design::of(&tokenise(sample)).fingerprint()));
    Ok(record::write(&path, &lineage)?)
}

#[cfg(test)]
mod tests {
    use lancet_blocks::schematic::GENERATOR;
    use lancet_parts::{drawn, materialise};

    use super::*;

    #[test]
    fn a_sample_is_known_after_its_stonework_is_edited_and_saved() {
        let folder = tempfile::tempdir().unwrap();
        let workspace = Workspace::new(folder.path());
        let [sample, edit, again] =
            ["#F7# #..# #nn#", "#^^# #..# #nn#", "#__# #..# #nn#"].map(|text| materialise(&drawn(text)));
        record_samples(&workspace, "run", &[], std::slice::from_ref(&sample)).unwrap();
        let path = folder.path().join("window.toml");
        Window::by(sample, Some(GENERATOR)).rebuilt(edit).rebuilt(again.clone()).write(&path).unwrap();
        let lineage = Lineage::all(&workspace).unwrap().remove(0);
        assert!(lineage.has_given(&Window::read(&path).unwrap()));
        assert!(!lineage.has_given(&Window::by(again, Some(GENERATOR))));
    }
}
