use lancet_blocks::Grid;

use super::*;
use crate::{Token, drawn, materialise};

const TRACERY: &str = "####### ###^### ##F.7## #F7_F7# #..|..# #..|..# #..|..# #nnnnn#";

/// A roofed hall whose south wall has `layers`, from the front, set into it twice.
fn hall(layers: &str) -> Build {
    let window = drawn(layers);
    let [width, height, depth] = window.size();
    let size = [2 * width + 9, height + 5, depth + 12];
    materialise(&Grid::from_fn(size, |[x, y, z]| {
        let within = |left: usize| Some([x.checked_sub(left)?, y.checked_sub(3)?, z.checked_sub(9)?]);
        let is_shell = x == 0 || x + 1 == size[0] || y + 1 == size[1] || z == 0 || z >= 9;
        match [3, width + 6].into_iter().filter_map(within).find(|&pos| window.contains(pos)) {
            Some(pos) => window[pos],
            None if y == 0 || is_shell && z < depth + 9 => Token::Full,
            None => Token::Air,
        }
    }))
}

const THICK: &str = "##### #F.7# #.|.# #.|.# ##### / ##### #...# #...# #...# ##### / ##### #...# #...# #...# ##### / \
    ##### #:::# #:::# #:::# #####";

#[test]
fn windows_are_found_in_any_wall_with_their_frame_and_their_outward_side() {
    let glazed = TRACERY.replace('.', ":");
    let recessed = "##### #F.7# #...# #...# #nnn# / ##### #ooo# #ooo# #ooo# #####";
    for layers in [
        TRACERY,
        &glazed,
        recessed,
        THICK,
        "####### #::#::# #::#::# ####### #::#::# #::#::# #######",
        "#### #::# #::# ####",
        "### #.# #.# #.# ###",
        "##### #:#:# #:#:# #####",
    ] {
        let [width, height, depth] = drawn(layers).size();
        let mut boxes =
            Vec::from_iter(find(&hall(layers)).iter().map(|window| (window.region.min, window.region.size())));
        boxes.sort();
        assert_eq!(boxes, [3, width + 6].map(|left| ([left, 3, 9], [width, height, depth])), "{layers}");

        for turns in 0..4 {
            let build = hall(layers).turned(turns);
            let found = find(&build);
            assert_eq!(found.len(), 2, "{layers}");
            for window in found {
                assert_eq!((window.facing, window.group, window.kind()), (Direction::South.turned(turns), 1, "window"));
                assert_eq!(tokenise(&window.cut(&build)), drawn(layers));
            }
        }
    }
}

#[test]
fn an_arch_stands_on_the_floor_and_another_design_has_another_group() {
    let wall = "############# #F^7#F^7##F7# #...#...##..# #...#...##..# #...#...##..#";
    let found = find(&materialise(&drawn(wall)));
    assert!(found.is_sorted_by(|a, b| a.score >= b.score));
    let summary = found.iter().map(|arch| (arch.region.min[0], arch.region.size(), arch.group, arch.kind()));
    let mut summary = Vec::from_iter(summary);
    summary.sort();
    assert_eq!(summary, [(0, [5, 5, 1], 1, "arch"), (4, [5, 5, 1], 1, "arch"), (9, [4, 5, 1], 2, "arch")]);
}

#[test]
fn rooms_tunnels_and_railings_are_not_windows() {
    assert!(find(&hall("#")).is_empty());
    assert!(find(&materialise(&drawn("|:::| #####"))).is_empty());
    let vault = ["##### #F^7# #...# #...# #####"; 12].join(" / ");
    let end = "##### ##### ##### ##### #####";
    assert!(find(&materialise(&drawn(&format!("{end} / {vault} / {end}")))).is_empty());
}

#[test]
fn a_hood_mould_comes_with_its_window_and_a_rose_comes_whole() {
    let hooded = "........... ....J#L.... ...JF.7L... ..JF...7L.. .JF.....7L. .#.......#. ........... ........... / \
        ########### ########### ########### #####:##### ####:::#### ####:::#### ####:::#### ###########";
    let rose = "######### ##:|:|:## #:|###|:# #|#:::#|# #:#:::#:# #|#:::#|# #:|###|:# ##:|:|:## #########";
    for (layers, size) in [(hooded, [9, 7, 2]), (rose, [9, 9, 1])] {
        assert_eq!(
            Vec::from_iter(find(&hall(layers)).iter().map(|window| window.region.size())),
            [size; 2],
            "{layers}"
        );
    }
}

#[test]
fn a_window_in_a_slanting_wall_is_found_once() {
    let wall = Grid::from_fn([9, 7, 9], |[x, y, z]| match x.checked_sub(z) {
        Some(0 | 1) if (3..6).contains(&z) && (2..5).contains(&y) => Token::Pane,
        Some(0 | 1) => Token::Full,
        _ => Token::Air,
    });
    let found = Vec::from_iter(find(&materialise(&wall)).iter().map(|window| window.region));
    assert_eq!(found, [Region { min: [2, 1, 2], max: [7, 5, 6] }]);
}

#[test]
fn a_blind_arch_faces_away_from_its_back() {
    let blind = materialise(&drawn("##### #F^7# #...# #...# #...# / ##### ##### ##### ##### #####"));
    assert_eq!([0, 2].map(|turns| find(&blind.clone().turned(turns))[0].facing), [Direction::South, Direction::North]);
}
