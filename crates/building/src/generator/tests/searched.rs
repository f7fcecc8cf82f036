//! The buildings that a search can propose keep the same promises.

use super::*;
use crate::search::{Affinities, Requirements, SearchSpace};

/// The archetypes are taken in turn.
fn check_searched_plans(indexes: std::ops::Range<usize>, mutations: usize) {
    let (requirements, styles) = (Requirements::default(), Styles::built_in());
    let version = DataVersion::DEFAULT;
    let space = SearchSpace {
        requirements: &requirements,
        photo: None,
        affinities: Affinities::default(),
        styles: &styles,
        own_styles: &[],
        version,
    };
    let check = |index| {
        let mut plan = space.plan(&space.random(0, index, mutations));
        // The roof is told by its purpur, and so the walls must have none.
        plan.materials.walls.take_if(|walls| walls.to_string().contains("purpur"));
        let faults = faults(&plan, &built(&plan, plan.style.as_ref().unwrap(), 0));
        (!faults.is_empty()).then(|| format!("{index}: {faults:?}\n{}", plan.to_toml()))
    };
    let failures = Vec::from_iter(indexes.filter_map(check));
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn each_archetype_keeps_every_promise() {
    check_searched_plans(9..24, 2);
}

#[test]
#[ignore = "takes minutes"]
fn many_more_random_plans_of_a_search_keep_every_promise() {
    check_searched_plans(24..96, 6);
}
