//! The objects of a model, as they are shown to a builder who is to choose among them.

use std::cmp::Reverse;

use glam::DVec3;
use lancet_support::table::table;

use super::select::words;
use super::three_figures;
use crate::model::Object;

/// How many objects are shown as text.
const SHOWN: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct ListedObject {
    pub id: String,
    pub name: Option<String>,
    /// In the file's units and axes.
    pub extent: DVec3,
}

/// Those whose names share words with what was asked for come first, then those with names, then the largest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ObjectListing(pub Vec<ListedObject>);

impl ObjectListing {
    pub fn new(objects: &[Object], wanted: &str) -> Self {
        let listed = |object: &Object| ListedObject {
            id: object.id.clone(),
            name: object.name.clone(),
            extent: object.bounds().extent(),
        };
        let mut all = Vec::from_iter(objects.iter().map(listed).filter(|own| !own.id.is_empty() || own.name.is_some()));
        let wanted = words(wanted);
        all.sort_by_cached_key(|object| {
            let name = words(object.name.as_deref().unwrap_or_default());
            let shared = wanted.iter().filter(|word| name.contains(word)).count();
            Reverse((shared, object.name.is_some(), object.extent.element_product() as u64))
        });
        Self(all)
    }

    /// A table of the first of them.
    pub fn lines(&self) -> Vec<String> {
        let row = |ListedObject { id, name, extent }: &ListedObject| {
            [id.clone(), name.clone().unwrap_or_default(), extent.to_array().map(three_figures).join("×")]
        };
        let mut lines = table(self.0.iter().take(SHOWN).map(row));
        if self.0.len() > SHOWN {
            lines.push(format!("and {} more, which a word of their names will find", self.0.len() - SHOWN));
        }
        lines
    }
}
