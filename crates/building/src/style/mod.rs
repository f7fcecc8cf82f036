//! Styles: materials, drawings of parts, and how each kind of volume is treated. All of it is data.

mod file;
mod learned;
mod part;
mod treatment;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use lancet_support::files;
use lancet_support::text::slug;
pub use learned::{
    BLANK, LearnedTurret, LearnedWall, LearnedWing, MOST_EXAMPLES, RoofFeature, Slope, StyleOrigin, VERGE, learn_style,
};
pub use part::{Mark, Part};
use toml::Table;
pub use treatment::{Gable, Treatment};

use crate::error::Error;
use crate::material::Materials;
use crate::patch::PatchSet;
use crate::plan::VolumeKind;

/// What every style starts from, unless it extends another.
const COMMON: &str = include_str!("../../styles/common.toml");
const BUILT_IN: [(&str, &str); 13] = [
    ("early-english", include_str!("../../styles/early-english.toml")),
    ("decorated", include_str!("../../styles/decorated.toml")),
    ("perpendicular", include_str!("../../styles/perpendicular.toml")),
    ("tudor", include_str!("../../styles/tudor.toml")),
    ("oxford", include_str!("../../styles/oxford.toml")),
    ("classical", include_str!("../../styles/classical.toml")),
    ("georgian", include_str!("../../styles/georgian.toml")),
    ("flemish", include_str!("../../styles/flemish.toml")),
    ("ottoman", include_str!("../../styles/ottoman.toml")),
    ("timber-frame", include_str!("../../styles/timber-frame.toml")),
    ("cob", include_str!("../../styles/cob.toml")),
    ("lighthouse", include_str!("../../styles/lighthouse.toml")),
    ("japanese", include_str!("../../styles/japanese.toml")),
];

#[derive(Clone, Debug)]
pub struct Style {
    pub name: String,
    pub description: String,
    /// Who drew it, or whose building it was learned from.
    pub credit: String,
    /// The names of the builds that it was learned from.
    pub sources: Vec<String>,
    pub materials: Materials,
    /// It is not if it comes from a file, even one that has a built-in style's name.
    pub is_built_in: bool,
    /// What it holds of those builds. With any, they take the place of the treatments' windows and ornament.
    pub(crate) wings: Vec<LearnedWing>,
    /// The shapes that occur on the outside of those builds.
    pub(crate) patches: PatchSet,
    /// Whether a volume of no stated kind is more likely a range of rooms than a hall.
    pub(crate) is_domestic: bool,
    /// Whether it is known by its materials, so that a search tries no others unasked.
    pub(crate) keeps_materials: bool,
    /// One for every kind.
    treatments: BTreeMap<VolumeKind, Treatment>,
    parts: BTreeMap<String, Part>,
}

impl Style {
    pub fn is_learned(&self) -> bool {
        !self.wings.is_empty()
    }

    pub(crate) fn treatment(&self, kind: VolumeKind) -> &Treatment {
        &self.treatments[&kind]
    }

    /// The labels of the tracery in its halls. It has none if their windows are plain.
    pub fn tracery(&self) -> &[String] {
        let hall = self.treatment(VolumeKind::Hall);
        if hall.has_plain_windows() { &[] } else { &hall.tracery }
    }

    /// Whether its gables are pediments.
    pub(crate) fn is_classical(&self) -> bool {
        self.treatment(VolumeKind::Range).gable == Gable::Pediment
    }

    pub(crate) fn set_treatment(&mut self, kind: VolumeKind, treatment: Treatment) {
        self.treatments.insert(kind, treatment);
    }

    pub(crate) fn part(&self, name: &str) -> Option<&Part> {
        self.parts.get(name)
    }
}

/// The styles that can be named.
#[derive(Clone, Debug)]
pub struct Styles {
    styles: Vec<Style>,
    /// The keys of each, for others to extend.
    keys: Vec<Table>,
}

impl Styles {
    pub const DEFAULT: &str = "perpendicular";

    pub fn built_in() -> Self {
        static READ: LazyLock<Styles> = LazyLock::new(|| {
            let mut styles = Styles { styles: Vec::new(), keys: Vec::new() };
            for (name, text) in BUILT_IN {
                styles.add(name, Path::new(name), text).expect("tests build in every built-in style");
            }
            styles.styles.iter_mut().for_each(|style| style.is_built_in = true);
            styles
        });
        READ.clone()
    }

    /// The built-in ones, and each `NAME.toml` in `folder`, which need not exist. A file may extend a built-in style, or
    /// one whose name comes before its own.
    pub fn with_folder(folder: &Path) -> Result<Self, Error> {
        let mut styles = Self::built_in();
        for path in if folder.is_dir() { files::toml_files(folder)? } else { Vec::new() } {
            styles.add(&files::stem(&path), &path, &files::read_text(&path)?)?;
        }
        Ok(styles)
    }

    /// Where a style that goes with the plans in `folder` is kept.
    pub fn file_beside_plans(folder: &Path, name: &str) -> PathBuf {
        folder.join(format!("{}.style.toml", slug(name, "style")))
    }

    /// Takes the style called `name` from [its file](Self::file_beside_plans) in `folder`, if it has one there.
    pub fn add_beside_plans(&mut self, folder: &Path, name: &str) -> Result<(), Error> {
        let path = Self::file_beside_plans(folder, name);
        if path.is_file() { self.add(name, &path, &files::read_text(&path)?) } else { Ok(()) }
    }

    pub fn all(&self) -> &[Style] {
        &self.styles
    }

    /// `Early English`, `early_english` and `early-english` are one name.
    pub fn get(&self, name: &str) -> Result<&Style, Error> {
        Ok(&self.styles[self.position(name)?])
    }

    /// The spelling that a style is listed and stored under.
    pub fn plain_name(name: &str) -> String {
        name.trim().to_lowercase().replace([' ', '_'], "-")
    }

    fn position(&self, name: &str) -> Result<usize, Error> {
        self.styles.iter().position(|style| style.name == Self::plain_name(name)).ok_or_else(|| Error::UnknownStyle {
            name: name.into(),
            known: Vec::from_iter(self.styles.iter().map(|style| style.name.as_str())).join(", "),
        })
    }

    /// It takes the place of any of the same name. `path` is what a fault in `text` is blamed on.
    pub fn add(&mut self, name: &str, path: &Path, text: &str) -> Result<(), Error> {
        let name = &Self::plain_name(name);
        let own = file::own_keys(path, text)?;
        if own.is_empty() {
            return Err(files::malformed(path, "it sets nothing, so it may not have been saved whole").into());
        }
        let base = match own.get("extends").and_then(toml::Value::as_str) {
            Some(base) => self.keys[self.position(base).map_err(|fault| files::malformed(path, fault))?].clone(),
            None => file::own_keys(Path::new("common.toml"), COMMON)?,
        };
        let keys = file::extended(base, own);
        let style = file::style_of(name, path, &keys)?;
        if let Ok(index) = self.position(name) {
            self.styles.remove(index);
            self.keys.remove(index);
        }
        self.styles.push(style);
        self.keys.push(keys);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn added(text: &str) -> Result<Style, Error> {
        let mut styles = Styles::built_in();
        styles.add("mine", Path::new("mine.toml"), text)?;
        styles.get(" Mine").cloned()
    }

    #[test]
    fn a_style_changes_only_what_it_names() {
        let mine = added("extends = 'tudor'\n[materials]\nroof = 'copper'\n[kinds.hall]\nwindow_width = 3").unwrap();
        let styles = Styles::built_in();
        let tudor = styles.get("tudor").unwrap();
        assert_eq!(mine.materials, Materials { roof: "copper".parse().ok(), ..tudor.materials.clone() });
        assert_eq!(mine.treatment(VolumeKind::Hall).window_width, 3);
        assert_eq!(mine.treatment(VolumeKind::Hall).buttresses, tudor.treatment(VolumeKind::Hall).buttresses);
    }

    #[test]
    fn faults_name_the_file_and_the_cause() {
        for (text, cause) in [
            ("[all]\n\nplinht = 'x'", "line 3: there is no key \"plinht\""),
            ("[all]\nplinth = 'x'", "no part called \"x\""),
            ("[kinds.range]\npitch = 0", "a pitch of 0"),
            ("\n", "it sets nothing"),
            ("extends = 'baroque'", "no style called \"baroque\""),
            ("format = 3", "its format is 3"),
            ("patches = '###'", "the patch \"###\" is not 27"),
        ] {
            let fault = added(text).unwrap_err().to_string();
            assert!(fault.starts_with("mine.toml: ") && fault.contains(cause), "{fault}");
        }
    }
}
