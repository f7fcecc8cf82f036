//! Stopping up the chinks that are left where bars meet at a narrow angle.

use lancet_blocks::Direction::East;
use lancet_blocks::{Grid, SIDES, positions};
use lancet_parts::Token;

use super::design::Tracery;

/// The points of a cell that are looked at, from its middle. They tell a post from the gaps beside it.
const ACROSS: [f32; 4] = [-0.375, -0.125, 0.125, 0.375];
const UP: [f32; 2] = [-0.25, 0.25];
/// The points in the smallest opening that is worth its glass: a block and a quarter.
const LEAST_OPENING: usize = 10;

/// Whether a token fills the point that lies so far from its middle, as seen from the front.
pub(super) fn covers(token: Token, [x, y]: [f32; 2]) -> bool {
    match token {
        Token::Full | Token::Wall => true,
        Token::SlabBottom => y < 0.0,
        Token::SlabTop => y > 0.0,
        Token::WallPost => x.abs() < 0.25,
        Token::StairBottom(back) => y < 0.0 || (x > 0.0) == (back == East),
        Token::StairTop(back) => y > 0.0 || (x > 0.0) == (back == East),
        _ => false,
    }
}

impl Tracery {
    /// With a whole block wherever a cell opens only into specks.
    pub(super) fn without_specks(mut self) -> Self {
        let [columns, rows] = [self.outline.width, self.outline.height].map(|extent| extent as usize);
        let cell = |[x, y, _]: [usize; 3]| [(x / ACROSS.len()) as i32, (y / UP.len()) as i32];
        let mut is_open = Grid::from_fn([columns * ACROSS.len(), rows * UP.len(), 1], |pos @ [across, up, _]| {
            let [x, y] = cell(pos);
            !covers(self.token(x, y), [ACROSS[across % ACROSS.len()], UP[up % UP.len()]])
        });
        let mut is_lit = Grid::filled([columns, rows, 1], false);
        for start in positions(is_open.size()) {
            let mut opening = Vec::from_iter(std::mem::take(&mut is_open[start]).then_some(start));
            let mut next = 0;
            while let Some(&pos) = opening.get(next) {
                next += 1;
                let beside = SIDES.map(|step| is_open.beside(pos, step));
                opening.extend(beside.into_iter().flatten().filter(|&other| std::mem::take(&mut is_open[other])));
            }
            for [x, y] in opening.iter().map(|&pos| cell(pos)).filter(|_| opening.len() >= LEAST_OPENING) {
                is_lit[[x as usize, y as usize, 0]] = true;
            }
        }
        let unlit = is_lit.iter().filter(|(_, is_lit)| !**is_lit);
        unlit.for_each(|([x, y, _], _)| self.merge(x as i32, y as i32, Token::Full));
        self
    }
}

#[cfg(test)]
mod tests {
    use lancet_parts::drawn;

    use super::*;
    use crate::tracery::{Arch, Archway};

    #[test]
    fn a_chink_is_stopped_and_an_eye_is_left() {
        let design = |bars| Tracery::of_bars(Archway::new(Arch::Square, 5, 2), drawn(bars));
        assert_eq!(design("F7#^# LJ###").without_specks(), design("##### #####"));
        assert_eq!(design("F.7#^ L.J##").without_specks(), design("F.7## L.J##"));
    }
}
