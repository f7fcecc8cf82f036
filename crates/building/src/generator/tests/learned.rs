//! The same promises in learned styles, and what those add to them.

use std::path::Path;
use std::sync::LazyLock;

use lancet_blocks::Build;

use super::*;
use crate::analysis::Analysis;
use crate::analysis::fixtures::{modern_block, own, timber_house};
use crate::{StyleOrigin, learn_style};

const LEARNED: [&str; 5] = ["timber", "modern", "chapel", "college", "both"];

static STYLES: LazyLock<Styles> = LazyLock::new(|| {
    let examples = [
        vec![timber_house()],
        vec![modern_block()],
        vec![own(Template::Chapel, "perpendicular")],
        vec![own(Template::House, "tudor")],
        vec![timber_house(), own(Template::Tower, "decorated")],
    ];
    let mut styles = Styles::built_in();
    for (name, builds) in LEARNED.into_iter().zip(examples) {
        let analyses = Vec::from_iter(builds.iter().map(|build| Analysis::of(build).unwrap()));
        styles.add(name, Path::new(name), &learn_style(&analyses, &StyleOrigin::default())).unwrap();
    }
    styles
});

fn like(plan: &Plan, style: &str, options: Options) -> Building {
    generate(plan, &STYLES, &Options { style: Some(style.into()), ..options }, &mut RuleTracery).unwrap()
}

fn count(build: &Build, word: &str) -> usize {
    positions(build.size()).filter(|&pos| build[pos].name().contains(word)).count()
}

fn range(size: [i32; 2], eaves: i32, shape: RoofShape) -> Plan {
    let range = Volume::new("range", Footprint::rectangle([0, 0], size), eaves, Roof::new(shape));
    Plan { volumes: vec![range], ..Plan::default() }
}

fn check_plans(plans: impl Iterator<Item = (u64, Plan)>) {
    let check = |(seed, plan): (u64, Plan)| {
        let style = LEARNED[seed as usize % LEARNED.len()];
        let options = Options { seed, varies_windows: seed % 3 == 0, ..Options::default() };
        let faults = faults_in(&STYLES, &plan, &like(&plan, style, options));
        (!faults.is_empty()).then(|| format!("seed {seed}, {style}: {faults:?}"))
    };
    assert_eq!(Vec::from_iter(plans.filter_map(check)), [""; 0]);
}

#[test]
fn random_plans_keep_every_promise() {
    check_plans((0..30).map(|seed| (seed, random_plan(seed))));
}

#[test]
#[ignore = "takes minutes"]
fn many_more_random_plans_keep_every_promise() {
    check_plans((30..300).map(|seed| (seed, random_plan(seed))));
}

#[test]
fn every_template_keeps_every_promise() {
    let plan = |(seed, template): (u64, Template)| {
        (seed, template.plan(&TemplateOptions { seed, ..TemplateOptions::default() }).unwrap())
    };
    check_plans((0..).zip(Template::ALL).map(plan));
}

#[test]
fn other_materials_replace_the_examples() {
    let options = Options { materials: "roof=purpur_block, walls=calcite".parse().unwrap(), ..Options::default() };
    let build = like(&range([21, 11], 10, RoofShape::Hipped), "timber", options).build;
    assert_eq!([count(&build, "dark_oak"), count(&build, "terracotta")], [0; 2]);
    assert!(count(&build, "purpur") > 200 && count(&build, "spruce_log") > 100);
}
