use lancet_blocks::{Kind, positions};
use lancet_parts::stitch::WindowChoice;
use lancet_parts::{Token, drawn, find, glazed, materialise, tokenise};

use super::*;
use crate::tracery::RuleTracery;

const FORK: &str = "..J#L.. .JF.7L. JF7_F7L #..|..# #..|..# #..|..# #..|..# #..|..# #..|..# #nnnnn#";
const POSTS: WallSize = WallSize::EXAMPLE;

fn window(text: &str) -> WindowPart {
    WindowPart::measured("own".into(), materialise(&drawn(text)))
}

fn shipped(name: &str) -> WallPart<Trim> {
    Trim::shipped(name).map_or(WallPart::None, WallPart::Own)
}

fn parts(windows: WindowChoice, buttress: &str) -> WallParts {
    WallParts {
        windows: Some(windows),
        buttress: shipped(buttress),
        course: WallPart::None,
        parapet: shipped("cornice"),
        doorways: WallPart::None,
    }
}

fn drawn_from(seed: u64) -> WindowChoice {
    WindowChoice::Drawn { preferred: vec![window(FORK)], fallback: WindowPart::shipped(), seed, is_for_each_bay: false }
}

fn built(size: WallSize, parts: WallParts, style: Option<&str>) -> Result<BuiltWall, StitchError> {
    let options = Options { style: style.map(String::from), ..Options::default() };
    Wall { size, parts }.build(&Styles::built_in(), &options, &mut RuleTracery).map_err(|fault| match fault {
        Error::Wall(fault) => fault,
        other => panic!("{other}"),
    })
}

fn stitch(size: WallSize, parts: WallParts) -> Result<BuiltWall, StitchError> {
    built(size, parts, None)
}

#[test]
fn the_posts_example_has_six_windows_and_taller_buttresses() {
    let BuiltWall { build, storeys, .. } = stitch(POSTS, parts(drawn_from(0), "pinnacle")).unwrap();
    assert_eq!((build.size(), storeys), ([25, 23, 3], vec!["own".to_owned(); 2]));
    let tokens = tokenise(&build);
    let top = |x| (0..23).rfind(|&y| tokens[[x, y, 0]] != Token::Air).unwrap() + 1;
    assert!((0..25).all(|x| top(x) == if x % 8 == 0 { 23 } else { 19 }));

    let found = find(&build);
    assert_eq!(Vec::from_iter(found.iter().map(|window| (window.region.size()[1], window.group))), [(9, 1); 6]);
}

#[test]
fn spandrels_are_filled_and_lights_take_up_the_height() {
    let wall = WallSize { windows: Some(1), height: 7, sections: 1, ..POSTS };
    let build = stitch(wall, WallParts { parapet: WallPart::None, ..parts(drawn_from(0), "") }).unwrap().build;
    assert_eq!(tokenise(&build), drawn("####### ##F.7## #F7_F7# #..|..# #..|..# #..|..# #nnnnn#"));
}

#[test]
fn the_nearest_size_is_always_possible() {
    let sizes = [0, 1, 2, 6, 9, 40, 1000, usize::MAX];
    for [a, b, c] in positions([sizes.len(); 3]) {
        let asked = WallSize {
            windows: Some(sizes[(a + c) % 3]),
            width: sizes[a],
            height: sizes[b],
            sections: sizes[c],
            length: None,
        };
        let parts = || WallParts { course: shipped("battlement"), ..parts(drawn_from(a as u64), "") };
        let possible = match stitch(asked, parts()) {
            Err(StitchError::Size { nearest, .. }) => nearest,
            _ => asked,
        };
        assert_eq!(stitch(possible, parts()).unwrap().build.size()[1], possible.height, "{asked}");
    }
}

#[test]
fn named_windows_set_the_width_and_the_least_height() {
    let refusal =
        |named, wall: WallSize| stitch(wall, parts(WindowChoice::Named(named), "")).err().unwrap().to_string();
    let nearest = "The nearest possible is 3 windows, width 5, height 13, 2 sections";
    assert!(refusal(vec![window(FORK)], WallSize { height: 12, ..POSTS }).ends_with(nearest));
    assert!(refusal(vec![window(FORK)], WallSize { height: 13, width: 4, ..POSTS }).ends_with(nearest));
    assert!(refusal(vec![window(FORK), window("### #.# ###")], POSTS).contains("differ in width"));
}

#[test]
fn shipped_parts_take_the_stone_of_the_windows() {
    let mut part = window(FORK);
    part.build = part.build.restated(|state| {
        let name = state.name().replace("stone_bricks", "sandstone").replace("stone_brick", "sandstone");
        state.renamed(&name)
    });
    let build = stitch(POSTS, parts(WindowChoice::Named(vec![part]), "stepped")).unwrap().build;
    let is_sandstone = |pos| build[pos].name().contains("sandstone") || Kind::of(&build[pos]) == Kind::Air;
    assert!(positions(build.size()).all(is_sandstone));
}

#[test]
fn a_glazed_wall_is_unchanged_by_an_update_and_clears_only_its_openings() {
    let glass = BlockState::new("glass_pane");
    let doubled = window("###### #F77F# #.||.# #.||.# #nnnn#");
    let choice = WindowChoice::Named(vec![doubled]).map(|build| glazed(&build, &glass));
    let build = stitch(WallSize { width: 4, ..POSTS }, parts(choice, "pinnacle")).unwrap().build;
    assert_eq!(settled(&build), build);
    let tokens = tokenise(&build);
    for pos @ [x, y, _] in positions(build.size()).filter(|&pos| tokens[pos] == Token::Air) {
        let is_before_glass = tokens[[x, y, 0]] == Token::Pane;
        assert_eq!(build[pos].short_name(), if is_before_glass { "air" } else { "structure_void" }, "{pos:?}");
    }
}

#[test]
fn a_plain_window_of_each_width_is_shipped() {
    assert_eq!(Vec::from_iter(WindowPart::shipped().iter().map(|part| part.anatomy.width)), [1, 2, 3, 4, 5, 6, 7]);
}

/// Windows called A, B, C and so on, whose heads differ.
fn lettered(count: usize) -> WindowChoice {
    let heads = ["#F^7#", "#F.7#", "#F_7#", "#####", "#L^J#", "#^^^#", "#___#"];
    let part = |(name, head): (char, &str)| WindowPart {
        name: name.into(),
        builder: Some(format!("Mason {name}")),
        ..window(&format!("##### {head} #...# #...# #nnn#"))
    };
    WindowChoice::Named(('A'..).zip(heads).take(count).map(part).collect())
}

#[test]
fn every_named_window_gets_a_place_or_the_wall_is_refused() {
    let door = WindowPart { name: "-".into(), ..window("##### #F^7# #...# #...#") };
    for (named, [windows, sections], has_door, expected) in [
        (3, [3, 1], false, Some("ABC")),
        (2, [5, 1], false, Some("ABABA")),
        (2, [3, 1], true, Some("A-B")),
        (2, [3, 2], false, Some("AAA BBB")),
        (2, [1, 3], false, Some("A B A")),
        (3, [3, 2], true, Some("A-C ABC")),
        (6, [3, 2], false, Some("ABC DEF")),
        (5, [3, 2], true, Some("A-B CDE")),
        (3, [3, 1], true, None),
        (4, [3, 1], false, None),
        (4, [3, 2], false, None),
        (7, [3, 2], false, None),
    ] {
        let size = WallSize { windows: Some(windows), width: 3, height: 6 * sections + 1, sections, length: None };
        let doorways = if has_door { WallPart::Own(vec![door.clone()]) } else { WallPart::None };
        let found = match stitch(size, WallParts { doorways, ..parts(lettered(named), "") }) {
            Err(StitchError::TooManyWindows { .. }) => None,
            wall => Some(Vec::from_iter(wall.unwrap().bays.iter().map(|storey| storey.concat())).join(" ")),
        };
        assert_eq!(found.as_deref(), expected, "{named} windows in {size}");
    }
}

#[test]
fn windows_stand_side_by_side_and_the_wall_credits_their_builders() {
    let size = WallSize { windows: Some(3), width: 3, height: 5, sections: 1, length: None };
    let wall = stitch(size, WallParts { parapet: WallPart::None, ..parts(lettered(3), "") }).unwrap();
    let expected = "############### #F^7##F.7##F_7# #...##...##...# #...##...##...# #nnn##nnn##nnn#";
    assert_eq!(tokenise(&wall.build), drawn(expected));
    assert_eq!(wall.storeys, ["A, B, C"]);
    assert_eq!(wall.builders, ["Mason A", "Mason B", "Mason C"]);
}

#[test]
fn a_length_is_met_exactly_with_evenly_spaced_windows() {
    let lefts = |windows, length| {
        let size = WallSize { windows, length: Some(length), sections: 1, ..POSTS };
        let build = stitch(size, parts(drawn_from(0), "pinnacle"))?.build;
        assert_eq!(build.size()[0], length);
        let mut lefts = Vec::from_iter(find(&build).iter().map(|window| window.region.min[0]));
        lefts.sort_unstable();
        Ok::<_, StitchError>(lefts)
    };
    assert_eq!(lefts(None, 25).unwrap(), [1, 9, 17]);
    assert_eq!(lefts(None, 32).unwrap(), [2, 12, 22]);
    assert_eq!(lefts(None, 33).unwrap(), [1, 9, 17, 25]);
    assert_eq!(lefts(Some(2), 33).unwrap(), [5, 21]);
    for (windows, length, nearest) in [(Some(3), 24, 25), (None, 3, 9), (None, usize::MAX, WallSize::MAX_LENGTH)] {
        let Err(StitchError::Size { nearest: size, .. }) = lefts(windows, length) else {
            panic!("{length} is possible")
        };
        assert_eq!(size.length, Some(nearest));
    }
}

#[test]
fn each_bay_can_draw_its_own_window() {
    let WindowChoice::Named(preferred) = lettered(6) else { unreachable!() };
    let choice = WindowChoice::Drawn { preferred, fallback: Vec::new(), seed: 0, is_for_each_bay: true };
    let mut names = stitch(WallSize { width: 3, ..POSTS }, parts(choice, "")).unwrap().bays.concat();
    names.sort();
    assert_eq!(names.concat(), "ABCDEF");
}

#[test]
fn a_wall_in_any_style_has_its_windows_and_its_door_and_is_settled() {
    for style in Styles::built_in().all() {
        for sections in [1, 2] {
            let [buttress, course, parapet] = [(); 3].map(|()| WallPart::OfStyle);
            let parts = WallParts { windows: None, buttress, course, parapet, doorways: WallPart::OfStyle };
            let size = WallSize { height: 27, sections, length: Some(33), ..POSTS };
            let build = built(size, parts, Some(&style.name)).unwrap().build;
            assert!(build.size()[0] == 33 && build.size()[1] >= 27 && settled(&build) == build, "{}", style.name);
            let panes =
                Vec::from_iter(positions(build.size()).filter(|&pos| build[pos].name().ends_with("glass_pane")));
            let glazed_bays = (0..3).filter(|bay| panes.iter().any(|[x, ..]| x / 11 == *bay)).count();
            assert_eq!(glazed_bays, 1 + sections, "{}", style.name);
            assert!(build.palette().iter().any(|state| state.name().ends_with("_door")));
        }
    }
}
