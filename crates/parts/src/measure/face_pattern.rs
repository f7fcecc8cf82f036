//! How close one window comes to being a copy of another.

use lancet_blocks::{Grid, Pos};

use super::design::stonework;
use super::outline::{FacePlace, places};
use crate::{Anatomy, Token, Tokens, mirrored, without_repeated_rows};

/// The stonework of a window's face, whatever its height and the back of its arch.
pub struct FacePattern(Tokens);

impl FacePattern {
    pub fn of(tokens: &Tokens) -> Self {
        let face = Anatomy::measure(tokens).face_of(tokens);
        // An export may have had its notches closed, and is no more original for that.
        let places = places(&face);
        let is_on_back = |pos: Pos| {
            places[pos] == FacePlace::Notch && matches!(face[pos], Token::StairBottom(_) | Token::SlabBottom)
        };
        let closed = Grid::from_fn(face.size(), |pos| if is_on_back(pos) { Token::Full } else { face[pos] });
        Self(without_repeated_rows(&stonework(&closed)))
    }

    /// Which of `others` is most like it or like its mirror image, and how much from 0 to 1.
    pub fn nearest(&self, others: &[Self]) -> Option<(usize, f32)> {
        let both_ways = [&self.0, &mirrored(&self.0)];
        let likeness = |other: &Self| both_ways.map(|own| overlap(own, &other.0)).into_iter().fold(0.0, f32::max);
        others.iter().map(likeness).enumerate().rev().max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// With their heads together: of the cells in which either has stone, the share in which they agree.
fn overlap(a: &Tokens, b: &Tokens) -> f32 {
    let [width, height] = [0, 1].map(|axis| a.size()[axis].max(b.size()[axis]));
    let at = |tokens: &Tokens, column: usize, row: usize| {
        let [own_width, own_height, _] = tokens.size();
        let pos = [column.wrapping_sub((width - own_width) / 2), own_height.wrapping_sub(row + 1), 0];
        if tokens.contains(pos) { tokens[pos] } else { Token::Air }
    };
    let pairs = (0..height).flat_map(|row| (0..width).map(move |column| [a, b].map(|tokens| at(tokens, column, row))));
    let stone = pairs.filter(|pair| *pair != [Token::Air; 2]);
    let (same, all) = stone.fold((0, 0), |(same, all), [a, b]| (same + u16::from(a == b), all + 1_u16));
    f32::from(same) / f32::from(all.max(1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::drawn;

    #[test]
    fn a_taller_glazed_mirror_image_is_a_copy_and_one_other_block_is_not() {
        let known = ["##### #...# #####", "#F.^# #.|.# #nnn#"].map(|text| FacePattern::of(&drawn(text)));
        let nearest = |text| FacePattern::of(&drawn(text)).nearest(&known).unwrap();
        assert_eq!(nearest("#^:7# #:+:# #:+:# #nnn#"), (1, 1.0));
        assert_eq!(nearest("#F.7# #.|.# #nnn#"), (1, 11.0 / 12.0));
        let [stepped, closed] = [".J#L. JF.7L #nnn#", ".###. #F.7# #nnn#"].map(|text| FacePattern::of(&drawn(text)));
        assert_eq!(closed.nearest(&[stepped]), Some((0, 1.0)));
    }
}
