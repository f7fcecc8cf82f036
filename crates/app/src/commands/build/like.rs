//! `--like`: a style that is learned for one building or one search, and not kept in the workspace.

use std::path::PathBuf;
use std::sync::Arc;

use lancet_blocks::Bounds;
use lancet_building::Styles;
use lancet_support::files;
use lancet_support::text::slug;

use super::cache::{FileVersion, LastValue};
use super::source::Source;
use crate::commands::styles::ExampleBuild;
use crate::error::Result;

/// The text of a style, so that changing a building does not learn it again.
pub type StyleCache = LastValue<(Vec<FileVersion>, Vec<Bounds>), String>;

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub struct LikeRequest {
    /// A finished building to learn the style from; may be given again
    #[arg(long = "like", id = "like", value_name = "BUILD", conflicts_with = "style")]
    pub builds: Vec<PathBuf>,
    /// Only this part of it, by two opposite corners, as in a world
    #[arg(long = "like-box", value_name = "X0,Y0,Z0,X1,Y1,Z1", allow_hyphen_values = true, requires = "like")]
    pub like_areas: Vec<Bounds>,
    #[arg(skip)]
    pub learned: StyleCache,
}

/// A style that no workspace has.
pub(super) struct PassingStyle {
    pub name: String,
    /// Of its file.
    pub text: Arc<String>,
}

impl LikeRequest {
    /// Adds the style of the builds, if there are any, to `styles`.
    pub(super) fn learn(&self, styles: &mut Styles) -> Result<Option<PassingStyle>> {
        let Some(first) = self.builds.first() else { return Ok(None) };
        let key = (self.builds.iter().map(|path| FileVersion::of(path)).collect(), self.like_areas.clone());
        let learn =
            || Ok(ExampleBuild::style_file(&ExampleBuild::read_all(&self.builds, &self.like_areas)?, None, None));
        let text = self.learned.get(key, learn)?;
        let mut name = slug(&files::stem(first), "learned");
        // A volume may name the style that has this name already.
        while styles.get(&name).is_ok() {
            name.insert_str(0, "like-");
        }
        styles.add(&name, first, &text)?;
        Ok(Some(PassingStyle { name, text }))
    }

    /// Makes that style the plan's.
    pub(super) fn apply(&self, source: &mut Source) -> Result<()> {
        self.learn(&mut source.styles)?.map_or(Ok(()), |style| source.set_style(&style.name))
    }
}
