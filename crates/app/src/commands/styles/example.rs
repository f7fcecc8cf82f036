//! A finished build that a style is learned from.

use std::path::{Path, PathBuf};

use lancet_blocks::{Bounds, Build, schematic};
use lancet_building::analysis::{Analysis, NoStyle};
use lancet_building::{MOST_EXAMPLES, StyleOrigin, learn_style};
use lancet_parts::dataset::joint_credit;
use lancet_support::files;

use crate::error::Result;

#[derive(Debug, thiserror::Error)]
pub enum StyleError {
    #[error("{path} yields no style: {fault}")]
    NoStyle { path: PathBuf, fault: NoStyle },
    #[error("a style is learned from at most {MOST_EXAMPLES} builds, and {0} were given. Choose the most typical")]
    TooManyBuilds(usize),
    #[error(
        "there are {builds} builds and {boxes} boxes. Give a box for each build, in order, or one build and a box for each building in it"
    )]
    Boxes { builds: usize, boxes: usize },
    #[error("\"{0}\" cannot be a style's name. Use up to 40 letters, digits and hyphens")]
    Name(String),
    #[error("{0} is a built-in style. Choose another name")]
    BuiltIn(String),
    #[error(
        "the style is the work of {0}, which is withdrawn. Choose another, or end that with `lancet restore --builder`"
    )]
    Withdrawn(String),
}

#[derive(Clone)]
pub struct ExampleBuild {
    pub path: PathBuf,
    pub area: Option<Bounds>,
    /// The file's name.
    pub name: String,
    /// The file's author.
    pub credit: Option<String>,
    pub build: Build,
    pub analysis: Analysis,
}

impl ExampleBuild {
    pub fn read(path: &Path, area: Option<Bounds>) -> Result<Self> {
        let blame = |fault| StyleError::NoStyle { path: path.into(), fault };
        let structure = schematic::read(path, area)?;
        Analysis::check_size(structure.size()).map_err(blame)?;
        let build = structure.build()?;
        let analysis = Analysis::of(&build).map_err(blame)?;
        Ok(Self { path: path.into(), area, name: files::name(path), credit: structure.credit.author, build, analysis })
    }

    /// There are no `areas`, or one for each path, or several in one path.
    pub fn read_all(paths: &[PathBuf], areas: &[Bounds]) -> Result<Vec<Self>> {
        let count = paths.len().max(areas.len());
        if count > MOST_EXAMPLES {
            return Err(StyleError::TooManyBuilds(count).into());
        }
        if !areas.is_empty() && paths.len() != 1 && paths.len() != areas.len() {
            return Err(StyleError::Boxes { builds: paths.len(), boxes: areas.len() }.into());
        }
        let numbered = paths.iter().cycle().take(count).enumerate();
        numbered.map(|(index, path)| Self::read(path, areas.get(index).copied())).collect()
    }

    /// The text of the style of `examples`. It is credited to `builder`, or else to their authors.
    pub fn style_file(examples: &[Self], builder: Option<&str>, licence: Option<&str>) -> String {
        let authors = || joint_credit(examples.iter().filter_map(|example| example.credit.as_deref()));
        let mut sources = Vec::from_iter(examples.iter().map(|example| example.name.clone()));
        sources.dedup();
        let origin = StyleOrigin {
            description: format!("Learned from {}", sources.join(", ")),
            credit: builder.map(|name| name.trim().into()).or_else(authors).unwrap_or_default(),
            licence: licence.unwrap_or_default().into(),
            sources,
        };
        learn_style(&Vec::from_iter(examples.iter().map(|example| example.analysis.clone())), &origin)
    }
}
