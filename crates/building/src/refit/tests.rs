use lancet_blocks::{Direction, Grid, Kind, positions, settled};
use lancet_parts::materials::MaterialPalette;
use lancet_parts::{Token, drawn, materialise, tokenise};

use super::*;
use crate::{MULLIONED, RuleTracery};

const RECESSED: &str = "###.### ##...## #.....# #.....# #.....# #.....# #.....# #.....# #.....# #nnnnn# / \
    ###:### ##:::## #:::::# #:::::# #:::::# #:::::# #:::::# #:::::# #:::::# #######";
const THIN: &str = "###:### ##:::## #:::::# #:::::# #:::::# #:::::# #:::::# #:::::# #:::::# #######";
const BLANK: &str = "####### ####### ####### ####### ####### ####### ####### ####### ####### #######";

fn options() -> RefitOptions {
    RefitOptions {
        label: "geometric".into(),
        square_label: MULLIONED.into(),
        head: None,
        transoms: None,
        varies: false,
        deepens: false,
        version: DataVersion::DEFAULT,
    }
}

/// A closed hall of deepslate, with air before it. Its south wall has `layers`, from the front, twice, with cyan glass.
fn hall(layers: &str) -> Build {
    let window = drawn(layers);
    let [width, height, depth] = window.size();
    let size = [2 * width + 9, height + 5, depth + 12];
    let tokens = Grid::from_fn(size, |[x, y, z]| {
        let within = |left: usize| Some([x.checked_sub(left)?, y.checked_sub(3)?, z.checked_sub(9)?]);
        let is_shell = x == 0 || x + 1 == size[0] || y == 0 || y + 1 == size[1] || z == 0 || z >= 9;
        match [3, width + 6].into_iter().filter_map(within).find(|&pos| window.contains(pos)) {
            Some(pos) => window[pos],
            None if is_shell && z < depth + 9 => Token::Full,
            None => Token::Air,
        }
    });
    let deepslate = MaterialPalette::named("deepslate", DataVersion::DEFAULT).unwrap();
    let tinted = |state: BlockState| {
        if Kind::of(&state) == Kind::Pane { state.renamed("cyan_stained_glass_pane") } else { state }
    };
    settled(&deepslate.apply(materialise(&tokens)).restated(tinted))
}

fn refitted(build: &Build, area: Option<Region>, options: &RefitOptions, seed: u64) -> (Vec<WindowOpening>, Build) {
    let openings = survey(build, area, options).unwrap().openings;
    let windows = redraw(build, &Vec::from_iter(&openings), options, seed, &mut RuleTracery);
    for (opening, window) in openings.iter().zip(&windows) {
        assert!(!window.changes.is_empty() && window.changes.iter().all(|&(pos, _)| opening.region.contains(pos)));
    }
    (openings, build.with(windows.iter().flat_map(|window| &window.changes)))
}

/// Whether each line of sight through the south wall meets a whole block, or panes and walls that join on both sides.
fn is_weather_tight(build: &Build) -> bool {
    let [width, height, depth] = build.size();
    let closes = |state: &BlockState| match Kind::of(state) {
        Kind::Pane | Kind::Wall => state.joins(Direction::East) && state.joins(Direction::West),
        kind => kind == Kind::Full,
    };
    positions([width, height, 1]).all(|[x, y, _]| (9..depth).any(|z| closes(&build[[x, y, z]])))
}

fn is_of_the_hall(build: &Build) -> bool {
    build.palette().iter().all(|state| ["deepslate", "cyan", ":air"].iter().any(|word| state.name().contains(word)))
}

#[test]
fn new_windows_take_the_walls_own_stone_glass_and_depth_in_any_direction() {
    let flush_outside = format!("{THIN} / {}", THIN.replace(':', "."));
    for (layers, turns) in
        [RECESSED, THIN, &flush_outside].into_iter().flat_map(|layers| [0, 1, 2, 3].map(|turns| (layers, turns)))
    {
        let before = hall(layers);
        let (openings, after) = refitted(&before.clone().turned(turns), None, &options(), turns as u64);
        let after = after.turned((4 - turns) % 4);
        assert_eq!(
            Vec::from_iter(openings.iter().map(|own| (own.group, own.facing()))),
            [(0, Direction::South.turned(turns)); 2]
        );
        assert!(is_weather_tight(&after) && is_of_the_hall(&after) && settled(&after) == after, "{layers} {turns}");
        assert_eq!(after.bounds(), before.bounds());
        let [first, second] = [3, 13].map(|x| tokenise(&after.cut(Region { min: [x, 3, 9], max: [x + 6, 12, 10] })));
        assert!(first == second && lancet_parts::is_symmetric(&first), "{layers}");
        assert!(after.palette().iter().any(|state| Kind::of(state) == Kind::Wall), "it has mullions");
    }
}

#[test]
fn a_box_limits_it_and_a_pot_stays_on_its_sill() {
    let pot = ([4, 4, 10], BlockState::new("flower_pot"));
    let before = hall(RECESSED).with([&pot]);
    let (openings, after) = refitted(&before, Some(Region { min: [2, 0, 8], max: [10, 14, 12] }), &options(), 0);
    assert_eq!(Vec::from_iter(openings.iter().map(|own| own.region)), [Region { min: [3, 3, 9], max: [9, 13, 10] }]);
    assert_eq!(after[pot.0], pot.1);
    let half = survey(&before, Some(Region { min: [2, 0, 8], max: [5, 14, 12] }), &options()).unwrap();
    assert!(half.openings.is_empty() && half.left[0].1 == Unfit::CutByBox);
}

#[test]
fn a_box_on_a_blank_wall_of_any_thickness_gets_a_window_through_it() {
    for thickness in 1..=3 {
        let before = hall(&vec![BLANK; thickness].join(" / "));
        let face = 8 + thickness;
        let (_, after) = refitted(&before, Some(Region { min: [3, 3, face], max: [9, 12, face] }), &options(), 0);
        let through = Vec::from_iter((9..=face).map(|z| Token::of(&after[[4, 4, z]])));
        let expected = [&[Token::Pane][..], &[Token::Pane, Token::Air], &[Token::Air, Token::Pane, Token::Air]];
        assert_eq!(through, expected[thickness - 1]);
        assert!(is_weather_tight(&after), "{thickness}");
    }
    let in_the_air = Region { min: [3, 3, 3], max: [9, 12, 4] };
    assert_eq!(survey(&hall(BLANK), Some(in_the_air), &options()).err(), Some(NoWall::Missing));
}

#[test]
fn a_chosen_head_is_set_inside_the_opening_and_a_thin_wall_can_be_deepened() {
    let square = RECESSED.replace("###.### ##...##", "####### #.....#").replace("###:### ##:::##", "####### #:::::#");
    let (_, after) = refitted(&hall(&square), None, &RefitOptions { head: Some(Arch::Pointed), ..options() }, 0);
    assert_eq!([4, 5].map(|x| Token::of(&after[[x, 11, 10]])), [Token::Full, Token::StairTop(Direction::West)]);
    let (_, after) = refitted(&hall(THIN), None, &RefitOptions { deepens: true, ..options() }, 0);
    assert!(is_weather_tight(&after) && (4..9).any(|x| Kind::of(&after[[x, 4, 10]]) == Kind::Wall));
}

#[test]
fn shafts_stay_beside_the_new_tracery() {
    let shafted = RECESSED.replace("#.....#", "#|...|#");
    let (openings, after) = refitted(&hall(&shafted), None, &options(), 0);
    assert_eq!(openings[0].size()[0], 3);
    assert!([4, 8].into_iter().all(|x| (4..11).all(|y| Kind::of(&after[[x, y, 10]]) == Kind::Wall)));
}

#[test]
fn a_small_window_gets_a_head_in_its_reveal_or_before_a_thin_wall() {
    let glass = "### #:# #:# ###";
    let (_, after) = refitted(&hall(&format!("### #.# #.# ### / {glass}")), None, &options(), 0);
    assert!(
        is_weather_tight(&after) && after[[4, 4, 10]] == BlockState::air() && after[[4, 5, 10]] != BlockState::air()
    );
    assert_eq!(survey(&hall(glass), None, &options()).unwrap().openings[0].unfitness, Unfit::Shallow);
    let (_, after) = refitted(&hall(glass), None, &RefitOptions { deepens: true, ..options() }, 0);
    assert!(is_weather_tight(&after) && after[[4, 5, 10]] != BlockState::air());
}

#[test]
fn a_window_in_a_slanting_wall_gets_mullions_that_its_panes_join() {
    let wall = Grid::from_fn([10, 9, 10], |[x, y, z]| match x.checked_sub(z) {
        Some(0 | 1) if (6..13).contains(&(x + z)) && (2..6).contains(&y) => Token::Pane,
        Some(0 | 1) => Token::Full,
        _ => Token::Air,
    });
    for turns in 0..4 {
        let before = settled(&materialise(&wall)).turned(turns);
        let (openings, after) = refitted(&before, None, &options(), 0);
        assert_eq!(Vec::from_iter(openings.iter().map(WindowOpening::size)), [[7, 4]]);
        let after = after.turned((4 - turns) % 4);
        let steps = Vec::from_iter((6..13_usize).map(|step| &after[[step.div_ceil(2), 2, step / 2]]));
        assert!(steps.iter().all(|state| Direction::ALL.into_iter().filter(|&side| state.joins(side)).count() == 2));
        let kinds = Vec::from_iter(steps.into_iter().map(Kind::of));
        assert!(kinds.contains(&Kind::Wall) && kinds.contains(&Kind::Pane) && kinds.iter().eq(kinds.iter().rev()));
    }
}

#[test]
fn what_cannot_be_refitted_is_left_and_named() {
    let reasons =
        |build: &Build| Vec::from_iter(survey(build, None, &options()).unwrap().left.into_iter().map(|(_, why)| why));
    assert_eq!(reasons(&hall("##### #::## #:::# #:::# #####")), [Unfit::Lopsided; 2]);
    assert_eq!(reasons(&hall("### #:# ###")), [Unfit::Small; 2]);
    let barred =
        hall(THIN).restated(|state| if Kind::of(&state) == Kind::Pane { state.renamed("iron_bars") } else { state });
    assert_eq!(reasons(&barred), [Unfit::Barred; 2]);
}
