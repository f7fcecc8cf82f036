//! Choosing objects by id or name.

use glam::DVec3;
use lancet_support::table::table;
use lancet_support::text::printable;

use crate::error::ModelFault;
use crate::model::{Aabb, Model, Object};

/// How many objects a message lists.
const LISTED: usize = 100;

/// Keeps the objects that `wanted` names. `all` names every one.
pub fn retain(model: &mut Model, wanted: &[String]) -> Result<(), ModelFault> {
    let objects = &model.objects;
    let wanted: Vec<_> = wanted.iter().map(|text| text.trim()).filter(|text| !text.is_empty()).collect();
    if wanted.is_empty() && model.is_collection && objects.len() > 1 {
        return Err(ModelFault::NoSelection { count: objects.len(), listing: listing(objects, "") });
    }
    let mut is_kept = vec![wanted.is_empty(); objects.len()];
    for text in wanted {
        // A name may have a comma of its own.
        let is_list = matching(objects, text).is_empty() && text.contains(',');
        let names =
            if is_list { text.split(',').map(str::trim).filter(|name| !name.is_empty()).collect() } else { vec![text] };
        for name in names {
            let found = matching(objects, name);
            if found.is_empty() {
                return Err(ModelFault::UnknownObject { wanted: printable(name), listing: listing(objects, name) });
            }
            found.into_iter().for_each(|index| is_kept[index] = true);
        }
    }
    let mut is_kept = is_kept.into_iter();
    model.objects.retain(|_| is_kept.next() == Some(true));
    if model.objects.is_empty() { Err(ModelFault::NoGeometry) } else { Ok(()) }
}

/// The objects that match by the strictest rule that any does.
fn matching(objects: &[Object], text: &str) -> Vec<usize> {
    let wanted = words(text);
    let name = |object: &Object| words(object.name.as_deref().unwrap_or_default());
    let rules: [&dyn Fn(&Object) -> bool; 5] = [
        &|object| object.id == text || object.name.as_deref() == Some(text),
        &|_| text.eq_ignore_ascii_case("all"),
        &|object| !wanted.is_empty() && (words(&object.id) == wanted || name(object) == wanted),
        // Such as the number of `way/123`.
        &|object| !wanted.is_empty() && words(&object.id).ends_with(&wanted),
        &|object| !wanted.is_empty() && name(object).windows(wanted.len()).any(|run| run == wanted),
    ];
    let by_rule = |rule: &dyn Fn(&Object) -> bool| (0..objects.len()).filter(|&index| rule(&objects[index])).collect();
    rules.into_iter().map(by_rule).find(|found: &Vec<usize>| !found.is_empty()).unwrap_or_default()
}

fn words(text: &str) -> Vec<String> {
    let plain = text.replace(['\'', '’'], "").to_lowercase();
    plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(Into::into).collect()
}

/// Those whose names share words with `wanted` come first, then those with names, then the largest.
fn listing(objects: &[Object], wanted: &str) -> Vec<String> {
    let wanted = words(wanted);
    let mut rows: Vec<_> = (objects.iter())
        .map(|object| {
            let name = words(object.name.as_deref().unwrap_or_default());
            let shared = wanted.iter().filter(|word| name.contains(word)).count();
            let extent = Aabb::around(object.meshes.iter().flat_map(|mesh| mesh.positions.iter().copied())).extent();
            ((shared, object.name.is_some(), extent.element_product() as u64), object, extent)
        })
        .collect();
    rows.sort_by_key(|(rank, ..)| std::cmp::Reverse(*rank));
    let row = |(_, object, extent): &(_, &Object, DVec3)| {
        let size = extent.to_array().map(super::three_figures).join("×");
        [object.id.clone(), object.name.clone().unwrap_or_default(), size]
    };
    let mut lines = table(rows.iter().take(LISTED).map(row));
    if rows.len() > LISTED {
        lines.push(format!("and {} more, which a word of their names will find", rows.len() - LISTED));
    }
    lines
}
