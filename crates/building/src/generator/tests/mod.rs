//! What is always true of a building, checked on every template and on random plans.

mod inspection;
mod learned;
mod ornament;
mod plans;
mod searched;

use std::collections::BTreeMap;

use lancet_blocks::{BlockState, Direction, Kind, Pos, positions};
use lancet_parts::{Token, Tokens};

use self::inspection::Inspection;
use self::plans::{ornate_plan, random_plan};
use super::*;
use crate::plan::{Feature, Footprint, Roof, RoofShape, Volume, Wish};
use crate::{Dimension, RuleTracery, Template, TemplateOptions, TraceryRequest};

/// Materials by which roofs and upper floors can be told from everything else.
const TELLTALE: &str = "roof=purpur_block, timber=acacia_planks";

/// How many of the built-in styles, from the first, are English Gothic.
const GOTHIC: usize = 5;

fn built(plan: &Plan, style: &str, seed: u64) -> Building {
    let options =
        Options { style: Some(style.into()), seed, materials: TELLTALE.parse().unwrap(), ..Options::default() };
    generate(plan, &Styles::built_in(), &options, &mut RuleTracery).unwrap()
}

/// Each promise that the building breaks, with the first place in the plan where it does.
fn faults(plan: &Plan, building: &Building) -> Vec<String> {
    faults_in(&Styles::built_in(), plan, building)
}

fn faults_in(styles: &Styles, plan: &Plan, building: &Building) -> Vec<String> {
    let inspection = Inspection::of(building);
    let build = &building.build;
    let in_build = |at: Cell| -> Pos { [0, 1, 2].map(|axis| (i64::from(at[axis]) + building.origin[axis]) as usize) };
    let style = styles.get(&building.style).unwrap();
    let site = Site::new(plan.volumes.iter().map(|volume| (volume, style, 0)).collect());

    let gateways =
        plan.volumes.iter().flat_map(|volume| &volume.wishes).filter(|wish| wish.feature == Feature::Gateway);
    let gateway_top = gateways.map(|wish| wish.height.map_or(8, |height| height as usize + 1)).max();
    let in_plan = |pos: Pos| [0, 1, 2].map(|axis| (pos[axis] as i64 - building.origin[axis]) as i32);
    let is_outside = |pos: Pos| site.owner(in_plan(pos)).is_none();
    let is_in_gateway =
        |&[x, y, z]: &Pos| gateway_top.is_some_and(|top| y <= top) && inspection.sees_out([x, 1, z], is_outside);
    let leaks = inspection.leaks(is_outside).into_iter().filter(|pos| !is_in_gateway(pos));
    let is_walked = inspection.walked();
    let floors = site.bodies.iter().flat_map(|body| {
        let cells = body.floors.iter().flat_map(|floor| body.ground.spots.iter().map(move |&[x, z]| [x, floor + 1, z]));
        cells.filter(|&at| site.owner(at) == Some(body.rank))
    });
    let is_floor = |&[x, y, z]: &Pos| {
        inspection.is_dry([x, y, z])
            && inspection.is_dry([x, y + 1, z])
            && Kind::of(&build[[x, y - 1, z]]) == Kind::Full
    };
    let unreached = floors.map(in_build).filter(is_floor).filter(|&pos| !is_walked(pos));
    let idle_doors = building.doors.iter().map(|door| door.map(|at| at as usize)).filter(|&door| !is_walked(door));

    let cut_windows = building.windows.iter().filter(|window| {
        let cells = || positions(window.size()).map(|pos| [0, 1, 2].map(|axis| window.min[axis] as usize + pos[axis]));
        let is_glazed = cells().any(|pos| build[pos].name().contains("glass"));
        let is_foreign = |pos: Pos| ["purpur", "acacia_planks"].iter().any(|name| build[pos].name().contains(name));
        let is_glass = |pos: &Pos| build[*pos].name().contains("glass");
        let beside =
            |pos: Pos| Direction::ALL.into_iter().filter_map(move |side| build.cells().beside(pos, side.step()));
        is_glazed && cells().filter(is_glass).flat_map(beside).any(is_foreign)
    });
    let firsts = [
        ("a leak", leaks.into_iter().next()),
        ("a floor that cannot be reached", unreached.into_iter().next()),
        ("a block with no support", inspection.unsupported().into_iter().next()),
        ("a window cut by a roof or a floor", cut_windows.map(|window| window.min.map(|at| at as usize)).next()),
        ("no door that can be walked to", (idle_doors.count() == building.doors.len()).then_some([0; 3])),
        ("blocks that an update would change", (!inspection.is_settled()).then_some([0; 3])),
    ];

    firsts.into_iter().filter_map(|(fault, pos)| Some(format!("{fault} at {:?}", in_plan(pos?)))).collect()
}

/// The styles are taken in turn.
fn check_random_plans(draw: fn(u64) -> Plan, styles: &[Style], seeds: impl Iterator<Item = u64>) {
    let check = |seed: u64| {
        let plan = draw(seed);
        let style = &styles[seed as usize % styles.len()].name;
        let faults = faults(&plan, &built(&plan, style, seed));
        (!faults.is_empty()).then(|| format!("seed {seed}, {style}: {faults:?}\n{}", plan.to_toml()))
    };
    let failures = Vec::from_iter(seeds.filter_map(check));
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn random_plans_keep_every_promise() {
    // These have only slanting walls, an oriel on a turret, a room inside a rampart, and other rare things.
    let awkward = [
        72, 98, 117, 118, 164, 177, 178, 297, 303, 307, 362, 406, 421, 425, 426, 450, 463, 465, 473, 475, 476, 482,
        553, 576, 586,
    ];
    check_random_plans(random_plan, &Styles::built_in().all()[..GOTHIC], (0..30).chain(awkward));
}

#[test]
#[ignore = "takes minutes"]
fn many_more_random_plans_keep_every_promise() {
    check_random_plans(random_plan, &Styles::built_in().all()[..GOTHIC], 30..600);
}

#[test]
fn ornate_plans_keep_every_promise_in_every_style() {
    check_random_plans(ornate_plan, Styles::built_in().all(), (0..39).chain([192]));
}

#[test]
#[ignore = "takes minutes"]
fn many_more_ornate_plans_keep_every_promise() {
    check_random_plans(ornate_plan, Styles::built_in().all(), 39..520);
}

/// Templates and styles are both taken in turn. The second nine are as small as can be.
fn check_templates(seeds: std::ops::Range<u64>) {
    let styles = Styles::built_in();
    let mut failures = Vec::new();
    for seed in seeds {
        let template = Template::ALL[seed as usize % Template::ALL.len()];
        let style = &styles.all()[seed as usize % styles.all().len()].name;
        let smallest = Dimension::ALL.map(|dimension| Some(*template.range(dimension).start()));
        let is_smallest = (9..18).contains(&seed);
        let size = if is_smallest { smallest } else { [None; 3] };
        let plan = template.plan(&TemplateOptions { seed, size, ..TemplateOptions::default() }).unwrap();
        let building = built(&plan, style, seed);
        let warnings = building.warnings.iter().filter(|_| !is_smallest).cloned();
        failures.extend(
            faults(&plan, &building)
                .into_iter()
                .chain(warnings)
                .map(|fault| format!("{template:?} {style} {seed}: {fault}")),
        );
    }
    assert_eq!(failures, [""; 0]);
}

#[test]
fn every_template_keeps_every_promise_and_grants_its_own_wishes() {
    check_templates(0..18);
}

#[test]
#[ignore = "takes minutes"]
fn many_more_templates_keep_every_promise_one_in_each_style() {
    check_templates(18..18 + (Template::ALL.len() * Styles::built_in().all().len()) as u64);
}

#[test]
fn every_template_has_a_plan_at_the_ends_of_its_ranges_with_and_without_its_options() {
    for template in Template::ALL {
        for ends in 0..16_usize {
            let size = Dimension::ALL.map(|dimension| {
                let (least, greatest) = template.range(dimension).into_inner();
                Some(if ends >> dimension as usize & 1 == 0 { least } else { greatest })
            });
            let switches = BTreeMap::from_iter(template.options().iter().map(|name| (name.to_string(), ends >= 8)));
            let plan = template.plan(&TemplateOptions { size, switches, seed: ends as u64 }).unwrap();
            assert_eq!(plan.check(), Ok(()), "{template:?} {size:?}");
        }
    }
}

fn plain_hall() -> Plan {
    let hall = Volume::new("hall", Footprint::rectangle([5, -3], [35, 15]), 20, Roof::new(RoofShape::Gabled));
    Plan { volumes: vec![hall], ..Plan::default() }
}

#[test]
fn the_seed_settles_everything() {
    let [first, again, other] = [1, 1, 2].map(|seed| built(&plain_hall(), "decorated", seed).build);
    assert!(first == again && first != other);
}

#[test]
fn the_inspection_finds_a_hole_in_the_roof_and_a_bricked_up_door() {
    let plan = plain_hall();
    let spoiled = |spoil: &dyn Fn(Pos, &BlockState) -> Option<&'static str>| {
        let mut building = built(&plan, "tudor", 0);
        let old = building.build.clone();
        building.build =
            Build::from_fn(old.size(), |pos| spoil(pos, &old[pos]).map_or(old[pos].clone(), BlockState::new));
        faults(&plan, &building).join(", ")
    };
    assert_eq!(spoiled(&|_, _| None), "");
    assert!(spoiled(&|[x, y, _], _| (x == 18 && y > 22).then_some("air")).contains("a leak"));
    assert!(spoiled(&|_, state| state.name().ends_with("_door").then_some("stone")).contains("cannot be reached"));
}

#[test]
fn the_building_lies_on_its_plan_and_leaves_the_world_round_it_alone() {
    let building = built(&plain_hall(), "perpendicular", 0);
    let at = |cell: [i64; 3]| {
        building.build[[0, 1, 2].map(|axis| (cell[axis] + building.origin[axis]) as usize)].short_name()
    };
    assert_eq!([at([20, 5, 4]), at([4, 10, -4])], ["air", "structure_void"]);
    assert!([[5, 10, -3], [39, 10, 11]].iter().all(|&corner| !["air", "structure_void"].contains(&at(corner))));
}

#[test]
fn a_wished_door_and_window_are_where_they_were_asked_for() {
    let mut plan = plain_hall();
    plan.volumes[0].wishes =
        vec![Wish::at([9, 1, 11], Feature::Door).sized(1, 2), Wish::at([25, 6, -3], Feature::Window).sized(3, 7)];
    let building = built(&plan, "decorated", 0);
    let in_plan = |point: Point| [0, 1, 2].map(|axis| point[axis] - building.origin[axis]);
    assert_eq!(Vec::from_iter(building.doors.iter().copied().map(in_plan)), [[9, 1, 9]]);
    let north =
        building.windows.iter().map(|window| [window.min, window.max].map(in_plan)).filter(|[min, _]| min[2] == -3);
    assert_eq!(Vec::from_iter(north), [[[24, 6, -3], [26, 12, -2]]]);
    assert_eq!(building.warnings, [""; 0]);
}

#[test]
fn a_belfry_is_symmetric_on_every_side() {
    for across in 9..=21 {
        let tower = Volume::new("tower", Footprint::rectangle([0, 0], [across; 2]), 50, Roof::new(RoofShape::Flat));
        let building = built(&Plan { volumes: vec![tower], ..Plan::default() }, "decorated", 0);
        let highest = building.windows.iter().map(|window| window.max[1]).max().unwrap();
        let belfry = Vec::from_iter(building.windows.iter().filter(|window| window.max[1] >= highest - 1));
        let widths = Vec::from_iter(belfry.iter().map(|window| window.size()[0].max(window.size()[2])));
        assert!(
            [4, 8].contains(&widths.len()) && widths.iter().all(|&width| width == widths[0]),
            "{across}: {widths:?}"
        );
    }
}

/// Fills each opening with gates, which no rule draws.
struct Gates(Vec<TraceryRequest>);

impl TracerySource for Gates {
    fn draw(&mut self, requests: &[TraceryRequest]) -> Vec<Option<Tokens>> {
        self.0.extend_from_slice(requests);
        let gate = Token::GateClosed(Direction::South);
        requests.iter().map(|request| Some(request.outline.map(|_| gate))).collect()
    }
}

#[test]
fn each_bay_asks_for_its_own_tracery_under_one_outline() {
    let mut source = Gates(Vec::new());
    let options = Options { style: Some("decorated".into()), ..Options::default() };
    let building = generate(&plain_hall(), &Styles::built_in(), &options, &mut source).unwrap();
    let bays = Vec::from_iter(source.0.iter().filter(|request| request.outline == source.0[0].outline));
    assert_eq!(bays.len(), 8);
    assert!(bays.windows(2).all(|pair| pair[0].seed != pair[1].seed && pair[0].label == pair[1].label));
    assert!(building.build.palette().iter().any(|state| Kind::of(state) == Kind::Gate));
}
