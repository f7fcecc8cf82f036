//! `styles`: what a building can be, and how it can be built.

use std::collections::BTreeMap;

use lancet_building::{Dimension, Material, Style, Styles, Template};
use lancet_parts::dataset::Withdrawals;
use lancet_parts::materials::own_palette_names;
use lancet_parts::workspace::Workspace;
use serde::Serialize;

use crate::error::Result;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct StylesRequest {}

#[derive(Serialize)]
pub struct StylesResult {
    pub styles: Vec<StyleSummary>,
    pub templates: Vec<TemplateSummary>,
    /// The names that `--materials` takes, besides those of blocks.
    pub materials: Vec<String>,
}

#[derive(Serialize)]
pub struct StyleSummary {
    pub name: String,
    pub description: String,
    /// Who drew it, or whose building it was learned from.
    pub credit: String,
    /// The builds that it was learned from.
    pub sources: Vec<String>,
    /// Whether it is out of use, as its builder's work is.
    pub withdrawn: bool,
}

#[derive(Serialize)]
pub struct TemplateSummary {
    pub name: &'static str,
    pub description: &'static str,
    /// The least and the greatest length, width and height, by name.
    pub sizes: BTreeMap<&'static str, [u32; 2]>,
    /// What `--with` and `--without` take.
    pub parts: &'static [&'static str],
}

impl StylesRequest {
    pub fn run(&self, workspace: &Workspace) -> Result<StylesResult> {
        let withdrawals = Withdrawals::load(workspace)?;
        let summary = |style: &Style| StyleSummary {
            name: style.name.clone(),
            description: style.description.clone(),
            credit: style.credit.clone(),
            sources: style.sources.clone(),
            withdrawn: withdrawals.named_in(&style.credit).is_some(),
        };
        Ok(StylesResult {
            styles: Styles::with_folder(&workspace.styles())?.all().iter().map(summary).collect(),
            templates: Template::ALL.map(TemplateSummary::of).into(),
            materials: Material::names().map(String::from).chain(own_palette_names(workspace)).collect(),
        })
    }
}

impl TemplateSummary {
    fn of(template: Template) -> Self {
        let range = |dimension: Dimension| (dimension.name(), template.range(dimension).into_inner().into());
        Self {
            name: template.name(),
            description: template.description(),
            sizes: Dimension::ALL.map(range).into(),
            parts: template.options(),
        }
    }
}
