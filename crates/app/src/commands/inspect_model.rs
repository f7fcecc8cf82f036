//! `inspect` on a 3-D model: what it holds, before it is placed.

use std::path::Path;

use lancet_blocks::Build;
use lancet_mesh::{
    Crop, Model, ObjectListing, OnProgress, Placement, Shell, ShellOptions, Sizing, UpAxis, three_figures,
};
use lancet_support::table::table;

use crate::error::Result;

/// In blocks, along the longest side.
const THUMBNAIL: f64 = 72.0;

pub struct ModelInspection {
    pub model: Model,
    /// Its format's, or else a guess.
    pub up: UpAxis,
    pub listing: ObjectListing,
}

impl ModelInspection {
    pub fn read(path: &Path, progress: OnProgress) -> Result<Self> {
        let model = Model::read(path, progress)?;
        Ok(Self { up: model.up_axis(), listing: ObjectListing::new(&model.objects, ""), model })
    }

    /// The heading of each fact that there is, and its value.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let model = &self.model;
        let extent = model.bounds().extent() * model.metres_per_unit.unwrap_or(1.0);
        let unit = if model.metres_per_unit.is_some() { " m" } else { ", in no stated unit" };
        let things = if model.is_collection { "buildings" } else { "objects" };
        let above = |least: usize, count: usize| (count > least).then(|| count.to_string());
        let facts = [
            ("size", Some(extent.to_array().map(three_figures).join("×") + unit)),
            ("holds", above(1, model.objects.len()).map(|count| format!("{count} {things}"))),
            ("faces", above(0, model.triangle_count())),
            ("points", above(0, model.point_count())),
            ("up", Some(format!("{}{}", self.up, if model.up.is_some() { "" } else { ", at a guess" }))),
            ("credit", model.credit.clone()),
            ("lies in", Some(Crop::around(model.bounds(), self.up).to_string())),
            ("format", model.format.map(|format| format.to_string())),
        ];
        facts.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    /// For people.
    pub fn lines(&self) -> Vec<String> {
        let facts = table(self.facts().into_iter().map(|(name, value)| [name.into(), value]));
        let objects = self.listing.lines().into_iter().filter(|_| self.model.objects.len() > 1);
        facts.into_iter().chain(objects.map(|line| format!("  {line}"))).collect()
    }

    /// All of it in a few blocks. `None` if it is too slight for any.
    pub fn into_thumbnail(self) -> Option<Build> {
        let size = Some(Sizing::Longest(THUMBNAIL));
        let placed = self.model.place(&Placement {
            size,
            up: Some(self.up),
            select: vec!["all".into()],
            ..Placement::default()
        });
        Shell::of(&placed.ok()?, &ShellOptions::default(), &|_| {}).ok()?.structure().ok()?.build().ok()
    }
}
