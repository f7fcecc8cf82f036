//! Making a part paste into a wall as its picture shows it.

use lancet_blocks::{BlockState, Build, Kind, Pos, settled};

use super::palette::commonest_full_block;
use crate::measure::outline::{FacePlace, is_solid, places};
use crate::tokens::grid::layer;
use crate::{Anatomy, Token, tokenise};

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

/// With plain air again, as a dataset keeps its windows.
pub(crate) fn without_voids(build: Build) -> Build {
    let void = BlockState::new(LEAVE_ALONE);
    if !build.palette().contains(&void) {
        return build;
    }
    Build::from_fn(build.size(), |pos| if build[pos] == void { BlockState::air() } else { build[pos].clone() })
}

/// With a whole block for each stair and slab on the back of the arch that would leave a hole through a wall.
///
/// A part that cannot be seen through, such as a buttress, is not set into a wall, and stays as it is.
pub fn closing_notches(build: &Build) -> Build {
    let tokens = tokenise(build);
    let face = Anatomy::measure(&tokens).face_layer(&tokens);
    let places = places(&layer(&tokens, face));
    let column = |x, y| (0..tokens.size()[2]).map(move |z| [x, y, z]);
    let is_pierced = places.iter().any(|([x, y, _], place)| {
        matches!(place, FacePlace::Opening | FacePlace::Doorway) && column(x, y).all(|pos| tokens[pos].is_open())
    });
    if !is_pierced {
        return build.clone();
    }
    let masonry = commonest_full_block(build);
    let is_hole = |x, y| places[[x, y, 0]] == FacePlace::Notch && !column(x, y).any(|pos| is_solid(tokens[pos]));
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
