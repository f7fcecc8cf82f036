//! Giving a new part the materials of an old one, each in its place.

use lancet_blocks::game::DataVersion;
use lancet_blocks::{Build, Kind, Pos, positions};

use super::palette::{MaterialPalette, recut, shape_of};
use crate::{Anatomy, tokenise};

/// A step from one layer to the next counts for this many along the face.
const LAYER_STEP: usize = 4;

/// Each block of `part` takes the material of the nearest block of its shape in `exemplar`, when that is laid over it
/// face to face and stretched to its size.
pub fn in_materials_of(part: &Build, exemplar: &Build) -> Build {
    let [own_face, face] = [part, exemplar].map(|build| {
        let tokens = tokenise(build);
        Anatomy::measure(&tokens).face_layer(&tokens)
    });
    let shapes = exemplar.map(shape_of);
    let counts = exemplar.palette().iter().cloned().zip(exemplar.counts()).collect();
    let palette = MaterialPalette::of_build(counts, DataVersion::NEWEST);
    Build::from_fn(part.size(), |pos| {
        let state = part[pos].clone();
        let shape = shape_of(&state);
        let over = |axis: usize| (2 * pos[axis] + 1) * exemplar.size()[axis] / (2 * part.size()[axis]);
        let distance = |&[x, y, z]: &Pos| {
            x.abs_diff(over(0)) + y.abs_diff(over(1)) + LAYER_STEP * (z + own_face).abs_diff(pos[2] + face)
        };
        let alike = positions(exemplar.size()).filter(|&there| shapes[there] == shape);
        match (shape != Kind::Air).then(|| alike.min_by_key(distance)).flatten() {
            Some(there) => recut(state, &exemplar[there]),
            None => palette.restated(state),
        }
    })
}

#[cfg(test)]
mod tests {
    use lancet_blocks::BlockState;

    use super::*;
    use crate::{drawn, materialise};

    #[test]
    fn sill_jambs_and_glass_each_keep_their_own_and_missing_shapes_are_cut_from_the_stone() {
        let exemplar = Build::from_fn([5, 5, 1], |[x, y, _]| {
            BlockState::new(match (x, y) {
                (_, 0) => "calcite",
                (1..=3, 1..=3) => "cyan_stained_glass_pane",
                _ => "cracked_deepslate_bricks",
            })
        });
        let part = in_materials_of(&materialise(&drawn("####### #F:::7# #:::::# #:::::# #:::::# #######")), &exemplar);
        let names = [[3, 0], [0, 3], [3, 2], [1, 4]].map(|[x, y]| part[[x, y, 0]].short_name());
        assert_eq!(names, ["calcite", "cracked_deepslate_bricks", "cyan_stained_glass_pane", "deepslate_brick_stairs"]);
    }
}
