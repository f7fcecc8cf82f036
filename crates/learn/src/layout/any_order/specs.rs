//! The specs that meet a request, or an error that says what is possible.

use std::collections::{BTreeMap, BTreeSet};

use lancet_parts::dataset::MAX_SIZE;

use super::inpainting::inpainting_specs;
use crate::layout::{Error, SampleOptions, TrainingPart, WindowSpec, most_common};
use crate::nn::within;

/// Any model may be asked for these widths, and for those of its parts with two to spare.
const WIDTHS: [usize; 2] = [3, 11];

pub fn specs(known: &[TrainingPart], styles: &[String], options: &SampleOptions) -> Result<Vec<WindowSpec>, Error> {
    let style = options.style.as_ref().map(|style| style.trim().to_lowercase());
    if let Some(asked) = style.clone().filter(|style| !styles.contains(style)) {
        return Err(if styles.is_empty() {
            Error::Style
        } else {
            Error::OtherStyle { asked, known: styles.join(", ") }
        });
    }
    if let Some(start) = &options.start {
        return inpainting_specs(start, &SampleOptions { style, ..options.clone() }, |options| {
            specs(known, styles, options)
        });
    }
    let all = Vec::from_iter(known.iter().map(|part| WindowSpec::like(&part.shallow())));
    let own =
        Vec::from_iter(all.iter().zip(known).filter(|(_, part)| !part.is_inherited).map(|(spec, _)| spec.clone()));
    if let Some(width) = options.width {
        let [least, most] =
            all.iter().fold(WIDTHS, |[least, most], spec| [least.min(spec.width), most.max(spec.width + 2)]);
        within("width", width, least..=most.min(MAX_SIZE[0] - 2))?;
    }

    // A fine-tuned model adapts the specs of the user's own parts, and falls back on those that it inherited.
    let is_own =
        |asked: Option<usize>, of: fn(&WindowSpec) -> usize| asked.is_none_or(|n| own.iter().any(|own| of(own) == n));
    let has_own = is_own(options.width, |spec| spec.width) && is_own(options.lights, |spec| spec.lights);
    let mut specs = WindowSpec::nearest(if has_own { &own } else { &all }, options)?;

    if let Some(height) = options.height {
        if specs.iter().all(|spec| spec.height_with(2) > height) {
            specs = WindowSpec::nearest(&all, options)?;
        }
        let least = specs.iter().map(|spec| spec.height_with(2)).min().unwrap_or(0);
        if !(least..=MAX_SIZE[1]).contains(&height) {
            return Err(Error::Height { height, width: options.width, least });
        }
        specs.retain(|spec| spec.height_with(2) <= height);
        prefer(&mut specs, |spec| spec.height_with(3) <= height);
    }
    prefer(&mut specs, |spec| style.is_none() || spec.style == style);

    // If no depth is asked for, each width and count of lights gets its most common depth.
    let mut depths = BTreeMap::<_, Vec<_>>::new();
    specs.iter().for_each(|spec| depths.entry((spec.width, spec.lights)).or_default().push(spec.size[2]));
    let usual = BTreeMap::from_iter(depths.into_iter().map(|(key, depths)| (key, most_common(depths))));
    prefer(&mut specs, |spec| Some(spec.size[2]) == options.depth.or(usual[&(spec.width, spec.lights)]));

    let face_at = |depth| most_common(all.iter().filter(|spec| spec.size[2] == depth).map(|spec| spec.face));
    let deepened = options.depth.map(|depth| {
        let known = || Vec::from_iter(BTreeSet::from_iter(all.iter().map(|spec| spec.size[2].to_string()))).join(", ");
        face_at(depth).map(|face| (depth, face)).ok_or_else(|| Error::Depth { depth, known: known() })
    });
    let deepened = deepened.transpose()?;
    let fitted = |spec: WindowSpec| {
        let (depth, face) = deepened.filter(|(depth, _)| *depth != spec.size[2]).unwrap_or((spec.size[2], spec.face));
        WindowSpec {
            size: [spec.size[0], options.height.unwrap_or(spec.size[1]), depth],
            face,
            // A large head hangs together better if it keeps to one style.
            style: style.clone().or(spec.style.clone().filter(|_| !spec.has_small_head())),
            ..spec
        }
    };
    Ok(specs.into_iter().map(fitted).collect())
}

/// Keeps those that are `better`, if there are any.
fn prefer(specs: &mut Vec<WindowSpec>, is_better: impl Fn(&WindowSpec) -> bool) {
    if specs.iter().any(&is_better) {
        specs.retain(is_better);
    }
}
