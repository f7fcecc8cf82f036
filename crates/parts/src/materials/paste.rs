//! Making a part paste into a wall as its picture shows it.

use lancet_blocks::{BlockState, Build, Grid, Kind, Pos, settled};

use super::palette::commonest_full_block;
use crate::measure::outline::{FacePlace, is_solid, places};
use crate::tokens::grid::layer;
use crate::{Anatomy, Token, Tokens, tokenise};

/// The block that tells a paste to leave a cell as it is.
const LEAVE_ALONE: &str = "structure_void";

/// As the game will leave it after a block update, and [`leaving_the_wall_alone`].
pub fn ready_to_paste(build: &Build) -> Build {
    settled(&leaving_the_wall_alone(build))
}

/// With air only in line with the openings, so that a paste clears those and nothing else. No block changes.
pub fn leaving_the_wall_alone(build: &Build) -> Build {
    let tokens = tokenise(build);
    clearing_openings(build, Anatomy::measure(&tokens).face_layer(&tokens))
}

/// The same, for the openings in the layer at z = `face`.
pub fn clearing_openings(build: &Build, face: usize) -> Build {
    let places = places(&layer(&tokenise(build), face));
    let is_empty = build.map(|state| Kind::of(state) == Kind::Air);
    let [air, void] = [BlockState::air(), BlockState::new(LEAVE_ALONE)];
    Build::from_fn(build.size(), |pos @ [x, y, _]| match places[[x, y, 0]] {
        _ if !is_empty[pos] => build[pos].clone(),
        FacePlace::Opening | FacePlace::Doorway => air.clone(),
        FacePlace::Outside | FacePlace::Notch | FacePlace::Edge | FacePlace::Solid => void.clone(),
    })
}

/// An export as a dataset keeps it: with plain air again, and without its [`backed`] layer.
pub fn as_stored(build: Build) -> Build {
    let void = BlockState::new(LEAVE_ALONE);
    if !build.palette().contains(&void) {
        return build;
    }
    let [width, height, depth] = build.size();
    let front = (depth > 1).then(|| build.rearranged([width, height, depth - 1], |[x, y, z]| [x, y, z + 1]));
    let is_backed = |front: &Build| backed(front).is_some_and(|backed| tokenise(&backed) == tokenise(&build));
    let own = front.filter(is_backed).unwrap_or(build);
    Build::from_fn(own.size(), |pos| if own[pos] == void { BlockState::air() } else { own[pos].clone() })
}

/// Where the stairs and slabs on the back of the arch would leave holes through a wall, as a grid of one layer.
///
/// A part that cannot be seen through, such as a buttress, is not set into a wall, and has none.
fn notches(tokens: &Tokens, face: usize) -> Option<Grid<bool>> {
    let places = places(&layer(tokens, face));
    let column = |[x, y, _]: Pos| (0..tokens.size()[2]).map(move |z| tokens[[x, y, z]]);
    let is_pierced = places.iter().any(|(pos, place)| {
        matches!(place, FacePlace::Opening | FacePlace::Doorway) && column(pos).all(Token::is_open)
    });
    let holes = Grid::from_fn(places.size(), |pos| places[pos] == FacePlace::Notch && !column(pos).any(is_solid));
    (is_pierced && holes.cells().contains(&true)).then_some(holes)
}

/// With another layer at the back, which has a whole block behind each notch. No block changes. `None` if it has no notch.
pub(crate) fn backed(build: &Build) -> Option<Build> {
    let tokens = tokenise(build);
    let face = Anatomy::measure(&tokens).face_layer(&tokens);
    let notches = notches(&tokens, face)?;
    let masonry = commonest_full_block(build);
    let [width, height, depth] = build.size();
    let column_is_clear = |x, y, before| (0..before).all(|z| tokens[[x, y, z]] == Token::Air);
    let deeper = Build::from_fn([width, height, depth + 1], |[x, y, z]| {
        // The block goes right behind the rearmost stair, which is in the new layer only if that was in the last.
        let is_backing = notches[[x, y, 0]] && z < depth && tokens[[x, y, z]] != Token::Air && column_is_clear(x, y, z);
        match z.checked_sub(1) {
            _ if is_backing => masonry.clone(),
            Some(own) => build[[x, y, own]].clone(),
            None => BlockState::air(),
        }
    });
    Some(clearing_openings(&deeper, face + 1))
}

/// With a whole block in place of each stair and slab that leaves a notch.
pub fn closing_notches(build: &Build) -> Build {
    let tokens = tokenise(build);
    let face = Anatomy::measure(&tokens).face_layer(&tokens);
    let Some(notches) = notches(&tokens, face) else { return build.clone() };
    let column = |x, y| (0..tokens.size()[2]).map(move |z| [x, y, z]);
    let masonry = commonest_full_block(build);
    let is_hole = |x, y| notches[[x, y, 0]];
    let closed =
        |is_chosen: &dyn Fn(Pos) -> bool| {
            Build::from_fn(build.size(), |pos @ [x, y, _]| {
                if is_hole(x, y) && is_chosen(pos) { masonry.clone() } else { build[pos].clone() }
            })
        };
    // Closed at the back alone, the layers in front keep their moulding.
    let at_the_back = closed(&|pos @ [x, y, _]| column(x, y).find(|&pos| tokens[pos] != Token::Air) == Some(pos));
    // A plain face may then be less ornate than its hood mould, and that would be taken for the face.
    let is_misread = Anatomy::measure(&tokenise(&at_the_back)).face_layer(&tokens) != face;
    if is_misread { closed(&|pos| tokens[pos] != Token::Air) } else { at_the_back }
}
