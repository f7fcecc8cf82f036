use lancet_blocks::{BlockState, Build, Kind, Pos, positions};
use lancet_parts::Token;

use super::*;
use crate::{Options, RuleTracery, Styles, Template, TemplateOptions, generate};

const BAY: usize = 4;
const STOREY: usize = 5;

/// A hall under a roof whose ridge runs from west to east. Log posts part its bays, each of which has a window in each
/// storey of both long walls. Its door is in the middle of its west end.
fn hall(bays: usize, storeys: usize, width: usize) -> Build {
    let length = bays * BAY + 3;
    let eaves = storeys * STOREY + 1;
    let block = |[x, y, z]: Pos| {
        let run = z.min(width - 1 - z);
        let is_end = x == 0 || x == length - 1;
        let name = match y {
            _ if y > eaves + run => "air",
            _ if y == eaves + run && run == width / 2 => "brick_slab",
            _ if y == eaves + run => {
                return BlockState::new("brick_stairs").with("facing", if z == run { "south" } else { "north" });
            }
            1 | 2 if x == 0 && z == width / 2 => {
                return BlockState::new("oak_door").with("facing", "east").with("half", ["lower", "upper"][y - 1]);
            }
            _ if is_end => "stone_bricks",
            _ if y >= eaves => "air",
            _ if run == 0 && x % BAY == 1 => "oak_log",
            _ if run == 0 && x % BAY == 3 && matches!(y % STOREY, 2 | 3) => "glass",
            _ if run == 0 => "stone_bricks",
            _ if y % STOREY == 0 => "oak_planks",
            _ => "air",
        };
        BlockState::new(name)
    };
    Build::from_fn([length, eaves + width / 2 + 1, width], block)
}

fn with(build: &Build, blocks: &[(Pos, &str)]) -> Build {
    let placed = |pos: Pos| blocks.iter().find(|(own, _)| *own == pos).map(|(_, name)| BlockState::new(name));
    Build::from_fn(build.size(), |pos| placed(pos).unwrap_or_else(|| build[pos].clone()))
}

fn grown(build: &Build, gain: [isize; 3]) -> Result<Resized, ResizeError> {
    let size = [0, 1, 2].map(|axis| build.size()[axis].saturating_add_signed(gain[axis]));
    resize(&Structure::of(build).unwrap(), size, Height::BeforeRoofs)
}

fn exactly(build: &Build, size: Size) -> Result<Resized, ResizeError> {
    resize(&Structure::of(build).unwrap(), size, Height::Exact)
}

fn blocks(resized: Result<Resized, ResizeError>) -> Build {
    resized.unwrap().structure.build().unwrap()
}

fn places(build: &Build, name: &str) -> Vec<Pos> {
    positions(build.size()).filter(|&pos| build[pos].short_name() == name).collect()
}

fn names(build: &Build) -> Vec<&str> {
    positions(build.size()).map(|pos| build[pos].short_name()).collect()
}

/// The highest block of each column, from north to south.
fn skyline(build: &Build, x: usize) -> Vec<Option<usize>> {
    let [_, height, length] = build.size();
    (0..length).map(|z| (0..height).rfind(|&y| Kind::of(&build[[x, y, z]]) != Kind::Air)).collect()
}

fn dry_air(build: &Build) -> usize {
    weather::dry_air(&TracedBuild::of(&Structure::of(build).unwrap()).unwrap())
}

#[test]
fn whole_bays_give_the_hall_that_would_have_been_built() {
    for bays in [3, 6, 7, 12] {
        let resized = blocks(grown(&hall(5, 2, 9), [(bays as isize - 5) * BAY as isize, 0, 0]));
        assert!(names(&resized) == names(&hall(bays, 2, 9)), "{bays} bays");
    }
}

#[test]
fn whole_storeys_have_their_floors_and_windows() {
    for storeys in [2, 4, 6] {
        let resized = blocks(grown(&hall(5, 3, 9), [0, (storeys as isize - 3) * STOREY as isize, 0]));
        assert!(names(&resized) == names(&hall(5, storeys, 9)), "{storeys} storeys");
    }
}

#[test]
fn a_remainder_goes_into_plain_wall_at_both_ends() {
    let resized = grown(&hall(5, 2, 9), [BAY as isize + 2, 0, 0]).unwrap();
    assert!(resized.changes[0].is_symmetric);
    let resized = blocks(Ok(resized));
    let [length, ..] = resized.size();
    let glass = places(&resized, "glass");
    assert!(glass.iter().all(|&[x, y, z]| !glass.contains(&[x + 1, y, z])), "no window is wider");
    assert!(glass.iter().all(|&[x, y, z]| glass.contains(&[length - 1 - x, y, z])));
    assert!(glass.len() > places(&hall(5, 2, 9), "glass").len());
}

#[test]
fn a_wider_hall_has_the_roof_that_would_have_been_built() {
    for width in [11, 15, 25] {
        let resized = grown(&hall(5, 2, 9), [0, 0, width as isize - 9]).unwrap();
        assert_eq!(resized.changes[2].roof, Some(RoofChange::Relaid { rise: (width - 9) / 2 }));
        assert!(names(&blocks(Ok(resized))) == names(&hall(5, 2, width)), "{width} wide");
    }
}

#[test]
fn an_exact_height_goes_first_to_the_roof() {
    for storeys in [3, 4] {
        let wanted = hall(5, storeys, 15);
        assert!(names(&blocks(exactly(&hall(5, 3, 9), wanted.size()))) == names(&wanted), "{storeys} storeys");
    }
}

#[test]
fn a_hipped_roof_keeps_its_pitch_on_all_four_sides() {
    let hipped = |length: usize, width: usize| {
        let block = |[x, y, z]: Pos| {
            let runs = [(z, "south"), (width - 1 - z, "north"), (x, "east"), (length - 1 - x, "west")];
            let (run, facing) = runs.into_iter().min_by_key(|&(run, _)| run).unwrap();
            match y {
                _ if y == STOREY + run && run == width / 2 => BlockState::new("brick_slab"),
                _ if y == STOREY + run => BlockState::new("brick_stairs").with("facing", facing),
                2 if run == 0 => BlockState::new("glass"),
                _ => BlockState::new(if y == 0 || (y < STOREY && run == 0) { "stone_bricks" } else { "air" }),
            }
        };
        Build::from_fn([length, STOREY + width / 2 + 1, width], block)
    };
    assert!(names(&blocks(grown(&hipped(19, 9), [8, 0, 6]))) == names(&hipped(27, 15)));
}

#[test]
fn a_wider_hall_of_the_same_height_has_one_ridge_and_one_door_at_its_centre() {
    let [length, height, _] = hall(5, 2, 9).size();
    let resized = blocks(exactly(&hall(5, 2, 9), [length, height, 15]));
    assert!(places(&resized, "oak_door") == [[0, 1, 7], [0, 2, 7]]);
    let tops = skyline(&resized, 10);
    let top = |z: usize| tops[z];
    assert!(tops[..8].is_sorted() && tops.iter().eq(tops.iter().rev()) && tops[0] < tops[7], "{tops:?}");
    assert!(dry_air(&resized) > dry_air(&hall(5, 2, 9)) * 3 / 2);
    let tiles = Vec::from_iter((0..15).filter_map(|z| Some((top(z)?, resized[[10, top(z)?, z]].short_name()))));
    assert!(tiles.windows(2).all(|pair| pair[0] != pair[1] || !pair[0].1.ends_with("stairs")), "a saw: {tiles:?}");
}

#[test]
fn chests_and_spawners_are_neither_multiplied_nor_lost() {
    let mut fixtures = Vec::from_iter((0..5).map(|bay| ([bay * BAY + 3, 1, 1], "chest")));
    fixtures.push(([11, 6, 4], "spawner"));
    let furnished = with(&hall(5, 3, 9), &fixtures);
    for gain in [[12, 0, 0], [0, 10, 0], [0, 0, 4], [-8, 0, 0], [8, -5, 2]] {
        let resized = blocks(grown(&furnished, gain));
        assert_eq!(["chest", "spawner"].map(|name| places(&resized, name).len()), [5, 1], "{gain:?}");
    }
}

#[test]
fn a_chimney_stays_single() {
    let stack = Vec::from_iter((11..16).map(|y| ([7, y, 1], "netherrack")));
    let resized = blocks(grown(&with(&hall(7, 2, 9), &stack), [16, 0, 0]));
    assert_eq!(places(&resized, "netherrack").len(), stack.len());
}

#[test]
fn a_staircase_stays_single_and_whole() {
    // It runs through the middle bays, so that some of it is in whichever is repeated.
    let treads = Vec::from_iter((1..=STOREY).map(|y| ([4 + y, y, 1], "spruce_stairs")));
    let well = (2..STOREY).map(|y| ([4 + y, STOREY, 1], "air"));
    let stairs = with(&hall(3, 2, 9), &Vec::from_iter(treads.iter().copied().chain(well)));
    for gain in [[4, 0, 0], [12, 0, 0], [0, 0, 6]] {
        let resized = blocks(grown(&stairs, gain));
        let treads = places(&resized, "spruce_stairs");
        assert_eq!(treads.len(), STOREY, "{gain:?}");
        assert!(treads.windows(2).all(|pair| pair[1] == [pair[0][0] + 1, pair[0][1] + 1, pair[0][2]]), "{treads:?}");
        let wells = (0..resized.size()[0]).filter(|&x| resized[[x, STOREY, 1]].short_name() == "air");
        assert_eq!(wells.count(), STOREY - 2, "{gain:?}");
    }
}

#[test]
fn a_new_storey_leaves_a_porch_as_it_was() {
    let porched = |storeys: usize| {
        let hall = hall(5, storeys, 9);
        let [length, height, width] = hall.size();
        let block = |[x, y, z]: Pos| match (x.abs_diff(length / 2), y) {
            _ if z < width => hall[[x, y, z]].clone(),
            (run @ ..3, _) if y + run == STOREY + 3 => BlockState::new("prismarine"),
            (2, _) if y <= STOREY && z == width + 2 => BlockState::new("prismarine"),
            _ => BlockState::air(),
        };
        Build::from_fn([length, height, width + 3], block)
    };
    let resized = blocks(grown(&porched(2), [0, 2 * STOREY as isize, 0]));
    assert_eq!(places(&resized, "prismarine"), places(&porched(2), "prismarine"));
    assert_eq!(places(&resized, "glass").len(), places(&porched(4), "glass").len());
}

#[test]
fn a_size_that_cannot_be_had_is_refused_with_one_that_can() {
    let hall = hall(5, 2, 9);
    let cases =
        [([-21, 0, 0], Obstacle::NothingToRemove), ([0, 0, 3], Obstacle::Symmetry), ([5000, 0, 0], Obstacle::Limit)];
    for (gain, expected) in cases {
        let Err(ResizeError::Unattainable { nearest, obstacle, .. }) = grown(&hall, gain) else { panic!("{gain:?}") };
        assert_eq!(obstacle, expected);
        assert_ne!(nearest, hall.size());
        assert_eq!(exactly(&hall, nearest).unwrap().structure.size(), nearest);
    }
}

#[test]
fn ground_and_trees_are_no_building() {
    let lawn = Build::from_fn([9, 3, 9], |[_, y, _]| BlockState::new(["grass_block", "oak_leaves", "air"][y]));
    assert!(matches!(grown(&lawn, [4, 0, 0]), Err(ResizeError::Empty)));
}

#[test]
fn any_size_of_any_scrap_is_made_or_refused() {
    use rand::RngExt;
    let kinds =
        ["air", "air", "stone", "oak_stairs", "oak_slab", "glass_pane", "oak_door", "chest", "torch", "red_bed"];
    for case in 0..150 {
        let mut random = lancet_support::random::stream(0, "resize", case);
        let [size, wanted] = [8, 14].map(|most| [0; 3].map(|_| random.random_range(1..most)));
        let scrap = Build::from_fn(size, |_| BlockState::new(kinds[random.random_range(0..kinds.len())]));
        if let Ok(resized) = exactly(&scrap, wanted) {
            assert_eq!(resized.structure.size(), wanted, "case {case}");
        }
    }
}

#[test]
fn a_generated_hall_stays_weather_tight() {
    let plan = "hall".parse::<Template>().unwrap().plan(&TemplateOptions::default()).unwrap();
    let hall = generate(&plan, &Styles::built_in(), &Options::default(), &mut RuleTracery).unwrap().build;
    for gain in [[14, 0, 0], [0, 4, 0], [0, 0, 4]] {
        assert!(dry_air(&blocks(grown(&hall, gain))) > dry_air(&hall), "{gain:?}");
    }
}

#[test]
fn a_longer_hall_has_no_gap_in_its_battlements() {
    let plan = "hall".parse::<Template>().unwrap().plan(&TemplateOptions::default()).unwrap();
    let hall = generate(&plan, &Styles::built_in(), &Options::default(), &mut RuleTracery).unwrap();
    let [_, y, z] = hall.origin.map(|n| n as usize);
    let merlons = y + plan.volumes[0].eaves as usize + 1;
    let widest_gap = |build: &Build| {
        let filled = Vec::from_iter((0..build.size()[0]).filter(|&x| Kind::of(&build[[x, merlons, z]]) == Kind::Full));
        filled.windows(2).map(|pair| pair[1] - pair[0] - 1).max().unwrap()
    };
    for gain in [6, 10] {
        let [before, after] = [&hall.build, &blocks(grown(&hall.build, [gain, 0, 0]))].map(widest_gap);
        assert!(before > 0 && after <= before + 1, "a gap of {after}, where it was {before}, when {gain} longer");
    }
}

#[test]
fn a_taller_hall_has_longer_lights_under_the_same_arches() {
    let original = crate::analysis::fixtures::own(Template::Hall, "decorated");
    let soffits = |build: &Build| {
        positions(build.size()).filter(|&pos| matches!(Token::of(&build[pos]), Token::StairTop(_))).count()
    };
    let taller = grown(&original, [0, 6, 0]).unwrap().structure.build().unwrap();
    assert!(20 * soffits(&taller) <= 21 * soffits(&original), "{} and {}", soffits(&taller), soffits(&original));
}
