//! The same promises in learned styles, and what those add to them.

use std::path::Path;
use std::sync::LazyLock;

use lancet_blocks::{BlockState, Build};

use super::*;
use crate::analysis::fixtures::{modern_block, own, timber_house};
use crate::analysis::{Analysis, AnalysisLine};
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
    // 172 has windows on a light well.
    check_plans((0..30).chain([172]).map(|seed| (seed, random_plan(seed))));
    check_plans((0..12).map(|seed| (seed, ornate_plan(seed))));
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
fn bays_and_storeys_are_repeated_but_not_the_chimney_the_door_or_the_contents() {
    let building = like(&range([33, 9], 15, RoofShape::Gabled), "timber", Options::default());
    let build = &building.build;
    let north =
        |x: i64, y: i64| build[[0, 1, 2].map(|axis| ([x, y, 0][axis] + building.origin[axis]) as usize)].short_name();
    assert_eq!(Vec::from_iter((0..33).filter(|&x| north(x, 7) == "spruce_log")), Vec::from_iter((0..33).step_by(4)));
    assert_eq!(Vec::from_iter((0..15).filter(|&y| north(2, y) == "glass_pane")), [2, 3, 7, 8, 12, 13]);
    assert_eq!([count(build, "chest"), count(build, "sign"), count(build, "spawner"), count(build, "leaves")], [0; 4]);
    let chimney = Vec::from_iter(positions(build.size()).filter(|&pos| build[pos].short_name() == "bricks"));
    assert_eq!((building.doors.len(), chimney.len()), (1, 5), "{chimney:?}");
}

#[test]
fn a_chapel_is_rebuilt_on_its_own_plan() {
    let plan = Template::Chapel.plan(&TemplateOptions::default()).unwrap();
    let [theirs, ours] = ["perpendicular", "chapel"].map(|style| like(&plan, style, Options::default()));
    let block = |building: &Building, at: [i64; 3]| {
        let pos = [0, 1, 2].map(|axis| (at[axis] + building.origin[axis]) as usize);
        building.build.cells().contains(pos).then(|| building.build[pos].name().to_string())
    };
    let is_outside = |pos: Pos| {
        let near = Direction::ALL.map(Direction::step).into_iter().chain([[0, 1, 0]]);
        Kind::of(&theirs.build[pos]) != Kind::Air
            && near.into_iter().any(|step| {
                theirs.build.cells().beside(pos, step).is_none_or(|near| theirs.build[near].name().ends_with("void"))
            })
    };
    let outside = positions(theirs.build.size()).filter(|&pos| is_outside(pos));
    let outside = Vec::from_iter(outside.map(|pos| [0, 1, 2].map(|axis| pos[axis] as i64 - theirs.origin[axis])));
    let agreeing = outside.iter().filter(|&&at| block(&theirs, at) == block(&ours, at)).count();
    assert!(10 * agreeing >= 9 * outside.len(), "{agreeing} of {}", outside.len());
}

#[test]
fn the_examples_windows_get_new_tracery_only_on_request() {
    let requests = |varies_windows: bool| {
        let mut source = Gates(Vec::new());
        let options = Options { style: Some("chapel".into()), varies_windows, ..Options::default() };
        generate(&plain_hall(), &STYLES, &options, &mut source).unwrap();
        source.0.len()
    };
    // The gables are too narrow for the example's windows, so theirs are new in either case.
    let [copied, varied] = [false, true].map(requests);
    assert!(copied <= 2 && varied >= copied + 4, "{copied} and {varied}");
}

#[test]
fn other_materials_replace_the_examples() {
    let options = Options { materials: "roof=purpur_block, walls=calcite".parse().unwrap(), ..Options::default() };
    let build = like(&range([21, 11], 10, RoofShape::Hipped), "timber", options).build;
    assert_eq!([count(&build, "dark_oak"), count(&build, "terracotta")], [0; 2]);
    assert!(count(&build, "purpur") > 200 && count(&build, "spruce_log") > 100);
}

#[test]
fn every_corrected_analysis_gives_a_style_that_builds() {
    let found = Analysis::of(&timber_house()).unwrap();
    let plan = range([13, 9], 8, RoofShape::Gabled);
    let lines = found.lines().into_iter().filter(|line| !matches!(line, AnalysisLine::Pier { index: 1.., .. }));
    for (line, by) in lines.flat_map(|line| [-5, -2, 1, 3].map(|by| (line, by))) {
        let (mut analysis, mut styles) = (found.clone(), Styles::built_in());
        if analysis.shift(line, by) {
            styles.add("moved", Path::new("moved"), &learn_style(&[analysis], &StyleOrigin::default())).unwrap();
            let options = Options { style: Some("moved".into()), ..Options::default() };
            let building = generate(&plan, &styles, &options, &mut RuleTracery).unwrap();
            assert_eq!(faults_in(&styles, &plan, &building), [""; 0], "{line} by {by}");
        }
    }
}

/// `at` is a place in the plan.
fn name_at(building: &Building, at: [i64; 3]) -> &str {
    let pos = [0, 1, 2].map(|axis| (at[axis] + building.origin[axis]) as usize);
    if building.build.cells().contains(pos) { building.build[pos].short_name() } else { "structure_void" }
}

fn like_text(plan: &Plan, text: &str) -> Building {
    let mut styles = Styles::built_in();
    styles.add("mine", Path::new("mine"), text).unwrap();
    generate(plan, &styles, &Options { style: Some("mine".into()), ..Options::default() }, &mut RuleTracery).unwrap()
}

#[test]
fn a_style_of_the_first_format_builds_without_retouching() {
    let example = own(Template::Chapel, "perpendicular");
    let text = learn_style(&[Analysis::of(&example).unwrap()], &StyleOrigin::default());
    let mut first: toml::Table = text.parse().unwrap();
    first.remove("patches").unwrap();
    first.insert("format".into(), 1.into());

    let plan = range([27, 11], 13, RoofShape::Hipped);
    let patches = &STYLES.get("chapel").unwrap().patches;
    let [plain, retouched] = [first.to_string(), text].map(|text| {
        let building = like_text(&plan, &text);
        let found = crate::analysis::Example::new(&building.build).unwrap().patches();
        found.into_iter().filter(|&patch| !patches.contains(patch)).count()
    });
    assert!(retouched < plain, "{retouched} unfamiliar patches, and {plain} without retouching");
}

#[test]
fn a_tall_tower_has_no_buttress_that_starts_in_the_air() {
    let building = like(&range([13, 13], 80, RoofShape::Flat), "chapel", Options::default());
    let is_air = |at| matches!(name_at(&building, at), "air" | "structure_void");
    let before = (0..13).flat_map(|x| (14..20).flat_map(move |z| (8..70).map(move |y| [x, y, z])));
    let hanging = before.filter(|&[x, y, z]| is_air([x, y - 1, z]) && (0..3).all(|up| !is_air([x, y + up, z])));
    assert_eq!(Vec::from_iter(hanging), [[0; 3]; 0]);
}

#[test]
fn a_low_range_like_a_tall_chapel_has_upright_windows_in_every_bay() {
    let building = like(&range([45, 11], 11, RoofShape::Hipped), "chapel", Options::default());
    let north = building.windows.iter().filter(|window| window.min[2] == building.origin[2]);
    let sizes = Vec::from_iter(north.map(|window| window.size()).filter(|size| size[0] > size[2]));
    assert!(sizes.len() >= 4 && sizes.iter().all(|size| size[1] > size[0]), "{sizes:?}");
}

#[test]
fn a_post_at_one_corner_of_the_example_is_not_copied() {
    let house = timber_house();
    let is_post = |[x, y, z]: Pos| (x, z) == (19, 12) && (2..6).contains(&y);
    let block = |pos| if is_post(pos) { BlockState::new("warped_stem") } else { house[pos].clone() };
    let analysis = Analysis::of(&Build::from_fn(house.size(), block)).unwrap();
    let building =
        like_text(&range([17, 9], 10, RoofShape::Gabled), &learn_style(&[analysis], &StyleOrigin::default()));
    let posts = [[0, -1], [16, -1], [0, 9], [16, 9]].map(|[x, z]| name_at(&building, [x, 2, z]));
    assert!(!posts.contains(&"warped_stem"), "{posts:?}");
}

#[test]
fn a_wall_that_is_too_low_for_the_examples_windows_gets_smaller_ones() {
    let building = like(&range([25, 9], 9, RoofShape::Hipped), "chapel", Options::default());
    let north = building.windows.iter().filter(|window| window.min[2] == building.origin[2]);
    assert!(north.count() >= 2, "{:?}", building.windows);
}

#[test]
fn wall_dormers_keep_their_fronts() {
    let text = learn_style(&[Analysis::of(&own(Template::Quad, "tudor")).unwrap()], &StyleOrigin::default());
    let building = like_text(&range([43, 11], 14, RoofShape::Gabled), &text);
    let is_built = |&x: &i64| !matches!(name_at(&building, [x, 17, 0]), "air" | "structure_void");
    let fronts = Vec::from_iter((2..41).filter(is_built));
    assert!(fronts.chunk_by(|a, b| a + 1 == *b).filter(|front| front.len() >= 3).count() >= 2, "{fronts:?}");
}

#[test]
fn the_cross_on_a_steep_gable_keeps_its_arms() {
    let text = learn_style(&[Analysis::of(&own(Template::Church, "decorated")).unwrap()], &StyleOrigin::default());
    let building = like_text(&range([27, 9], 18, RoofShape::Gabled), &text);
    let is_built = |at| !matches!(name_at(&building, at), "air" | "structure_void");
    let has_arms = |y| [3, 5].into_iter().all(|z| is_built([0, y, z]) && !is_built([0, y - 1, z]));
    assert!((26..40).any(has_arms));
}

#[test]
fn a_blind_ground_floor_gets_windows_unless_it_was_blind_all_round() {
    let house = timber_house();
    let panes = |is_walled_up: fn(Pos) -> bool| {
        let is_opening = |pos: Pos| matches!(house[pos].short_name(), "glass_pane" | "spawner");
        let plaster = BlockState::new("white_terracotta");
        let block = |pos| if is_opening(pos) && is_walled_up(pos) { &plaster } else { &house[pos] }.clone();
        let analysis = Analysis::of(&Build::from_fn(house.size(), block)).unwrap();
        let plan = range([33, 9], 10, RoofShape::Gabled);
        let building = like_text(&plan, &learn_style(&[analysis], &StyleOrigin::default()));
        (0..33).filter(|&x| name_at(&building, [x, 2, 0]).contains("glass")).count()
    };
    assert_eq!([panes(|[x, y, _]| y < 6 && x > 3), panes(|[_, y, _]| y < 6)], [8, 0]);
}
