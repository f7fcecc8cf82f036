//! The model-authored starter datasets, embedded so that an installed binary works anywhere.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use include_dir::{Dir, include_dir};
use lancet_support::files;
use rayon::prelude::*;

use super::catalogue::Catalogue;
use super::entry::{DatasetName, Entry};
use super::window::{Split, Window};

pub struct Starter {
    pub name: &'static str,
    kind: &'static str,
    files: Dir<'static>,
}

pub static STARTERS: [Starter; 3] = [
    Starter { name: "starter", kind: "window", files: include_dir!("$CARGO_MANIFEST_DIR/../../data/starter") },
    Starter {
        name: "starter-doorways",
        kind: "doorway",
        files: include_dir!("$CARGO_MANIFEST_DIR/../../data/starter-doorways"),
    },
    Starter {
        name: "starter-buttresses",
        kind: "buttress",
        files: include_dir!("$CARGO_MANIFEST_DIR/../../data/starter-buttresses"),
    },
];

impl DatasetName {
    pub fn is_starter(&self) -> bool {
        STARTERS.iter().any(|starter| starter.name == self.as_str())
    }
}

impl Starter {
    /// Fills its folder in `data`, unless that already holds a window. A new folder is filled in one step.
    pub(super) fn install(&self, data: &Path) -> Result<(), files::Error> {
        let folder = data.join(self.name);
        if !files::toml_files(&folder)?.is_empty() {
            return Ok(());
        }
        let attempt = || {
            let draft = tempfile::tempdir_in(data)?;
            self.files.extract(&draft)?;
            if !folder.exists() {
                return fs::rename(&draft, &folder);
            }
            self.files.files().try_for_each(|file| fs::rename(draft.path().join(file.path()), folder.join(file.path())))
        };
        attempt().map_err(files::writing(&folder))
    }
}

/// The parts of `kind` as they were released, whatever a workspace holds.
pub fn entries(kind: &str) -> Vec<Entry> {
    let sets = STARTERS.iter().filter(|starter| starter.kind == kind);
    let files = Vec::from_iter(sets.flat_map(|starter| starter.files.files().map(|file| (starter.name, file))));
    let read =
        |(name, file): (&str, &include_dir::File)| Entry::written(&Path::new(name).join(file.path()), file.contents());
    files.into_par_iter().map(|file| read(file).expect("a test reads them all")).collect()
}

/// The part with that id, from a set that `catalogue` lacks. A workspace that began with windows of its own has none.
pub(crate) fn built_in(id: &str, catalogue: &Catalogue) -> Option<Window> {
    let is_lacking = |starter: &&Starter| catalogue.entries.iter().all(|entry| entry.dataset.as_str() != starter.name);
    STARTERS.iter().filter(is_lacking).find_map(|starter| {
        let own = id.trim().strip_prefix(&format!("{}/", starter.name)).unwrap_or(id.trim());
        let file = starter.files.get_file(format!("{own}.toml"))?;
        Some(Entry::written(&Path::new(starter.name).join(file.path()), file.contents()).ok()?.window)
    })
}

/// The split that each part was released in, by its full id.
pub(super) fn splits() -> HashMap<String, Split> {
    let all = STARTERS.iter().flat_map(|starter| entries(starter.kind));
    all.map(|entry| (entry.full_id(), entry.window.split)).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeSet, HashSet};

    use super::*;
    use crate::dataset::STYLES;
    use crate::{Design, Flaw, flaws, is_symmetric, materialise};

    #[test]
    fn the_windows_are_sound_and_cover_every_width_count_and_style_without_a_repeat() {
        let windows = Vec::from_iter(entries("window").into_iter().map(|entry| (entry.id, entry.window)));
        for (id, window) in &windows {
            let tokens = window.tokens();
            let anatomy = window.anatomy();
            let found = flaws(&tokens, anatomy.width, anatomy.lights);
            assert!(is_symmetric(&tokens) && !Flaw::GRAVE.iter().any(|flaw| found.contains(flaw)), "{id}: {found:?}");
        }
        let each = || windows.iter().map(|(_, window)| window);
        assert!(windows.len() >= 200);
        assert_eq!(HashSet::<Design>::from_iter(each().map(|window| window.design())).len(), windows.len());
        assert!(BTreeSet::from_iter(each().map(|window| window.anatomy().width)).into_iter().eq(3..=11));
        assert!(BTreeSet::from_iter(each().map(|window| window.anatomy().lights)).into_iter().eq(1..=5));
        assert!(BTreeSet::from_iter(each().map(|window| window.depth())).into_iter().eq(1..=3));
        assert_eq!(BTreeSet::from_iter(each().filter_map(|window| window.style())), STYLES.map(String::from).into());
    }

    #[test]
    fn every_part_is_of_its_sets_kind_and_joined_as_a_sample_would_be() {
        for Starter { kind, .. } in &STARTERS {
            for Entry { id, window, .. } in entries(kind) {
                assert!(window.is_accepted_as(kind), "{id}");
                assert!(window.build.map(Clone::clone) == materialise(&window.tokens()).map(Clone::clone), "{id}");
            }
        }
    }
}
