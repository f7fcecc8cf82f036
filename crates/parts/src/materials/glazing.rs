//! Glazing a window as builders do: in a layer of its own behind the tracery.
//!
//! The game joins a pane to whole faces only, so panes set among stairs and slabs leave slits. Behind them, a sheet of
//! panes meets a surround of whole blocks on every side.

use lancet_blocks::Direction::{self, East, West};
use lancet_blocks::{BlockState, Build, Grid, Kind, Pos, SIDES, positions, settled};

use super::palette::commonest_full_block;
use crate::measure::anatomy::is_glazing;
use crate::measure::outline::{FacePlace, places};
use crate::tokens::grid::layer;
use crate::{Anatomy, Token, Tokens, tokenise};

/// Where a sheet of glass stands, by the z of the face.
#[derive(Clone, Copy)]
enum Sheet {
    InFace(usize),
    Behind(usize),
}

/// What goes behind a cell of the face.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Backing {
    Nothing,
    Glass,
    Masonry,
}

/// With `glass`, a pane or a whole block, behind every opening that the frame encloses, so not behind a doorway.
///
/// It takes the layer behind the face if that is free, and else adds one. A part that has no opening without glass stays
/// as it is.
pub fn glazed(build: &Build, glass: &BlockState) -> Build {
    let tokens = tokenise(build);
    let face = Anatomy::measure(&tokens).face_layer(&tokens);
    let is_empty = |token: Token| token.is_open() && !token.is_glass();
    let is_bare = |[x, y, _]: Pos| (0..tokens.size()[2]).all(|z| is_empty(tokens[[x, y, z]]));
    if !plan(&layer(&tokens, face)).iter().any(|(pos, &backing)| backing == Backing::Glass && is_bare(pos)) {
        return build.clone();
    }
    let (with_room, face) = with_room_behind(build, face);
    filled(&with_room, Sheet::Behind(face), |_| glass.clone())
}

/// With a layer behind the `face` that can take glass, and the z that the face then has.
fn with_room_behind(build: &Build, face: usize) -> (Build, usize) {
    let tokens = tokenise(build);
    let is_free = |([x, y, _], &backing): (Pos, &Backing)| {
        backing == Backing::Nothing || matches!(tokens[[x, y, face - 1]], Token::Air | Token::Full)
    };
    match face > 0 && plan(&layer(&tokens, face)).iter().all(is_free) {
        true => (build.clone(), face),
        false => (with_layer_at(build, face), face + 1),
    }
}

/// With a layer of air put in at z = `at`.
fn with_layer_at(build: &Build, at: usize) -> Build {
    let [width, height, depth] = build.size();
    Build::from_fn([width, height, depth + 1], |[x, y, z]| match z == at {
        true => BlockState::air(),
        false => build[[x, y, z - usize::from(z > at)]].clone(),
    })
}

/// With `glass` in the empty cells of the `sheet`.
fn filled(build: &Build, sheet: Sheet, glass: impl Fn(Pos) -> BlockState) -> Build {
    let (Sheet::InFace(face) | Sheet::Behind(face)) = sheet;
    let plan = plan(&layer(&tokenise(build), face));
    let masonry = commonest_full_block(build);
    let filled = Build::from_fn(build.size(), |pos @ [x, y, z]| match (sheet, plan[[x, y, 0]]) {
        _ if Kind::of(&build[pos]) != Kind::Air => build[pos].clone(),
        (Sheet::Behind(_), Backing::Glass) if z + 1 == face => glass(pos),
        (Sheet::Behind(_), Backing::Masonry) if z + 1 == face => masonry.clone(),
        (Sheet::InFace(_), Backing::Glass) if z == face => match glass(pos) {
            // Whether the game would keep these joints is for `without_slits` to find.
            pane if Kind::of(&pane) == Kind::Pane => pane.with("east", true).with("west", true),
            block => block,
        },
        _ => build[pos].clone(),
    });
    if matches!(sheet, Sheet::Behind(_)) { settled(&filled) } else { filled }
}

/// Glass has glass or masonry on all four sides, and the masonry stays within the outline of the face.
fn plan(face: &Tokens) -> Grid<Backing> {
    let places = places(face);
    let neighbours = |pos| SIDES.map(|step| places.beside(pos, step));
    let is_surrounded = |pos| {
        let is_within = |next: Pos| !matches!(places[next], FacePlace::Outside | FacePlace::Doorway);
        neighbours(pos).into_iter().all(|next| next.is_some_and(is_within))
    };
    // Stone that reaches the frame is backed with stone. Glass runs on behind a boss that hangs in the tracery.
    let is_stone = |pos| matches!(places[pos], FacePlace::Solid | FacePlace::Notch);
    let edge = positions(face.size()).filter(|&pos| is_stone(pos) && !is_surrounded(pos));
    let frame = places.flood(edge, &SIDES, |_, to| is_stone(to));

    let takes_glass =
        |pos| !frame[pos] && is_surrounded(pos) && !matches!(places[pos], FacePlace::Outside | FacePlace::Doorway);
    let lights = positions(face.size()).filter(|&pos| takes_glass(pos) && face[pos].is_open());
    let glass = places.flood(lights, &SIDES, |_, to| takes_glass(to));
    Grid::from_fn(face.size(), |pos| match places[pos] {
        _ if glass[pos] => Backing::Glass,
        _ if frame[pos] || neighbours(pos).into_iter().flatten().any(|next| glass[next]) => Backing::Masonry,
        _ => Backing::Nothing,
    })
}

/// The z of the layer behind the face, if that holds nothing but the glazing and its surround.
pub fn glazing_layer(tokens: &Tokens) -> Option<usize> {
    Anatomy::measure(tokens).face_layer(tokens).checked_sub(1).filter(|&z| is_glazing(tokens, z))
}

/// Without its [`glazing_layer`], its other glass, and the arms that reached out to that.
pub fn unglazed(build: &Build) -> Build {
    let tokens = tokenise(build);
    let [width, height, depth] = build.size();
    let dropped = glazing_layer(&tokens);
    let kept = Vec::from_iter((0..depth).filter(|&z| Some(z) != dropped));
    Build::from_fn([width, height, kept.len()], |[x, y, z]| {
        let pos = [x, y, kept[z]];
        let is_by_glass = |step| tokens.beside(pos, step).is_some_and(|next| tokens[next].is_glass());
        let sides = [East, West].into_iter().filter(|side| is_by_glass(side.step()));
        match Kind::of(&build[pos]) {
            Kind::Pane | Kind::Glass => BlockState::air(),
            Kind::Wall => sides.fold(build[pos].clone(), |wall, side| wall.with(side.name(), "none").with("up", true)),
            _ => build[pos].clone(),
        }
    })
}

/// Gives the glass of `original` to `build`, which was redrawn from its [`unglazed`] form. The size is that of `original`.
///
/// The new openings are glazed in the layer that had the old ones' glass, and each colour stays where it was.
pub fn reglazed(build: &Build, original: &Build) -> Build {
    let before = tokenise(original);
    let face = Anatomy::measure(&before).face_layer(&before);
    let Some(sheet) = glazing_layer(&before) else {
        return with_sheet(&with_other_glass(build, original, face), original, face, Sheet::InFace(face));
    };
    let with_room = with_layer_at(build, sheet);
    with_sheet(&with_other_glass(&with_room, original, sheet), original, sheet, Sheet::Behind(face))
}

/// If a block update would part the panes in its face from the stone beside them, with those moved behind the face.
pub fn without_slits(build: &Build) -> Build {
    let tokens = tokenise(build);
    let face = Anatomy::measure(&tokens).face_layer(&tokens);
    let updated = settled(build);
    let lets_go = |pos: Pos, side: Direction| {
        let has_neighbour = tokens.beside(pos, side.step()).is_some_and(|next| !tokens[next].is_open());
        has_neighbour && build[pos].joins(side) && !updated[pos].joins(side)
    };
    let mut panes = positions(build.size()).filter(|&pos| pos[2] == face && tokens[pos] == Token::Pane);
    if !panes.any(|pos| lets_go(pos, East) || lets_go(pos, West)) {
        return build.clone();
    }
    let (with_room, new_face) = with_room_behind(&with_other_glass(&unglazed(build), build, face), face);
    with_sheet(&with_room, build, face, Sheet::Behind(new_face))
}

/// `build`, of the size of `original`, with the glass that that has outside the layer at z = `sheet`.
fn with_other_glass(build: &Build, original: &Build, sheet: usize) -> Build {
    Build::from_fn(build.size(), |pos| {
        let goes_back = pos[2] != sheet && Token::of(&original[pos]).is_glass() && Kind::of(&build[pos]) == Kind::Air;
        if goes_back { original[pos].clone() } else { build[pos].clone() }
    })
}

/// `build`, glazed in the colours that `original` has in the layer at z = `from`.
fn with_sheet(build: &Build, original: &Build, from: usize, sheet: Sheet) -> Build {
    let [width, height, _] = original.size();
    let glass_at = |[x, y, _]: Pos| Some(&original[[x, y, from]]).filter(|state| Token::of(state).is_glass());
    match positions([width, height, 1]).find_map(glass_at) {
        Some(usual) => filled(build, sheet, |pos| glass_at(pos).unwrap_or(usual).clone()),
        None => build.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{drawn, materialise};

    const WINDOW: &str = "..... ..... ..... .nnn. / .J#L. #F.7# #.|.# #nnn#";

    fn panes(build: &Build) -> Build {
        glazed(build, &BlockState::new("red_stained_glass_pane"))
    }

    #[test]
    fn glass_goes_behind_the_face_in_a_surround_and_comes_off_again() {
        let window = materialise(&drawn(WINDOW));
        let with_glass = panes(&window);
        assert_eq!(tokenise(&with_glass), drawn(&format!("{WINDOW} / .###. #:::# #:::# #####")));
        assert_eq!(panes(&with_glass), with_glass);
        assert_eq!(tokenise(&unglazed(&with_glass)), tokenise(&window));
        assert_eq!(reglazed(&window, &with_glass), with_glass);
    }

    #[test]
    fn a_free_layer_takes_the_glass_and_a_rear_arch_moves_back() {
        let face = "#F^7# #.|.# #.|.# #nnn#";
        let depth = |rear: &str| panes(&materialise(&drawn(&format!("##### {face} / ##### {rear}")))).size()[2];
        assert_eq!([depth("#...# #...# #...# #####"), depth("#F.7# #...# #...# #####")], [2, 3]);
    }

    #[test]
    fn glass_in_the_face_keeps_its_colours_and_moves_back_only_if_it_would_leave_slits() {
        let plain = materialise(&drawn("##### #:::# #:::# #nnn#"));
        let colour =
            |pos: Pos| if pos == [1, 1, 0] { BlockState::new("blue_stained_glass_pane") } else { plain[pos].clone() };
        let after = reglazed(&materialise(&drawn("##### #F.7# #...# #nnn#")), &Build::from_fn(plain.size(), colour));
        assert_eq!(tokenise(&after), drawn("##### #F:7# #:::# #nnn#"));
        assert_eq!(without_slits(&plain), plain);
        let after = without_slits(&after);
        assert_eq!(tokenise(&after), drawn("##### #F.7# #...# #nnn# / ##### #:::# #:::# #####"));
        assert_eq!([1, 2].map(|x| after[[x, 1, 0]].short_name()), ["blue_stained_glass_pane", "glass_pane"]);
    }

    #[test]
    fn a_doorway_stays_open() {
        let doorway = glazed(&materialise(&drawn("### #.# ### #.# #.#")), &BlockState::new("glass"));
        assert_eq!(tokenise(&doorway), drawn("### #.# ### #.# #.# / ### #o# ### #.# #.#"));
        let plain = materialise(&drawn("#### #F7# #..# #..#"));
        assert_eq!(panes(&plain), plain);
    }
}
