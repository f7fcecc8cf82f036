//! Choosing objects by id or name.

use lancet_support::text::printable;

use super::listing::ObjectListing;
use crate::error::ModelFault;
use crate::model::{Model, Object};

/// Keeps the objects that `wanted` names. `all` names every one.
pub fn retain(model: &mut Model, wanted: &[String]) -> Result<(), ModelFault> {
    let objects = &model.objects;
    let wanted: Vec<_> = wanted.iter().map(|text| text.trim()).filter(|text| !text.is_empty()).collect();
    if wanted.is_empty() && model.is_collection && objects.len() > 1 {
        return Err(ModelFault::NoSelection { count: objects.len(), listing: ObjectListing::new(objects, "") });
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
                let listing = ObjectListing::new(objects, name);
                return Err(ModelFault::UnknownObject { wanted: printable(name), listing });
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
    let rules: [&dyn Fn(&Object) -> bool; 6] = [
        &|object| object.id == text || object.name.as_deref() == Some(text),
        &|_| text.eq_ignore_ascii_case("all"),
        &|object| !wanted.is_empty() && (words(&object.id) == wanted || name(object) == wanted),
        &|object| !wanted.is_empty() && object.aliases.iter().any(|alias| words(alias) == wanted),
        // Such as the number of `way/123`.
        &|object| !wanted.is_empty() && words(&object.id).ends_with(&wanted),
        &|object| !wanted.is_empty() && name(object).windows(wanted.len()).any(|run| run == wanted),
    ];
    let by_rule = |rule: &dyn Fn(&Object) -> bool| (0..objects.len()).filter(|&index| rule(&objects[index])).collect();
    rules.into_iter().map(by_rule).find(|found: &Vec<usize>| !found.is_empty()).unwrap_or_default()
}

pub fn words(text: &str) -> Vec<String> {
    let plain = text.replace(['\'', '’'], "").to_lowercase();
    plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(Into::into).collect()
}
