//! Filling a window's openings with glass.

use super::{Anatomy, tokenise};
use crate::block::Direction::{East, West};
use crate::block::neighbours::Site;
use crate::block::{BlockState, Build, Kind, SIDES, positions};

/// With `glass`, a pane or a whole block, in every empty cell that the frame encloses. Mullions reach out to it.
pub fn glazed(build: &Build, glass: &BlockState) -> Build {
    let tokens = tokenise(build);
    let anatomy = Anatomy::measure(&tokens);
    let (face, layer) = (anatomy.face_of(&tokens), build.size()[2] - 1 - anatomy.face);
    let outside = face.outside(&SIDES, |pos| face[pos].is_open());
    let is_glazed =
        |pos @ [x, y, z]: [usize; 3]| z == layer && !outside[[x, y, 0]] && Kind::of(&build[pos]) == Kind::Air;

    let mut states = build.map(BlockState::clone);
    for pos in positions(build.size()).filter(|&pos| is_glazed(pos)) {
        states[pos] = glass.clone();
    }
    Build::from_fn(build.size(), |pos| {
        let sides = [East, West].into_iter().filter(|side| states.beside(pos, side.step()).is_some_and(is_glazed));
        let here = states[pos].clone();
        match Kind::of(&here) {
            // The game would not join a pane to the side of a stair, which would leave a slit.
            Kind::Pane if is_glazed(pos) => Site::in_grid(&states, pos).settled().with("east", true).with("west", true),
            Kind::Wall => sides.fold(here, |wall, side| wall.with(side.name(), "tall")),
            _ => here,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::window::{drawn, materialise};

    #[test]
    fn only_the_face_inside_the_frame_is_glazed() {
        let window = materialise(&drawn("..... ..... ..... .nnn. / .J#L. #F.7# #.|.# #nnn#"));
        let panes = glazed(&window, &BlockState::new("red_stained_glass_pane"));
        assert_eq!(tokenise(&panes), drawn("..... ..... ..... .nnn. / .J#L. #F:7# #:+:# #nnn#"));
        assert!(panes[[2, 1, 0]].has_post() && panes[[2, 2, 0]].joins(East));
    }
}
