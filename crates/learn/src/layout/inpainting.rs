//! Inpainting: sampling that keeps some cells of a drawing and draws the rest.

use lancet_blocks::{Build, Grid, Pos, Size};
use lancet_parts::{Token, tokenise};
use lancet_support::random::Rng;
use rand::RngExt;

use super::{Error, Zone};

/// The cells that are settled before a part is drawn.
pub type Locks = Grid<Option<Token>>;

#[derive(Clone, Debug, PartialEq)]
pub struct Inpainting {
    pub build: Build,
    pub keep: Keep,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Keep {
    Cells(Grid<bool>),
    /// Every block, so that only the air is filled.
    Blocks,
    /// All but a band across the head, which takes this share of its rows and lies elsewhere in each draw.
    AllBut(f32),
}

impl Keep {
    pub const USUAL_CHANGE: f32 = 0.6;

    /// `kept`, or everything if that is empty, without `changed`.
    pub fn zones(build: &Build, kept: &[Zone], changed: &[Zone]) -> Result<Self, Error> {
        let tokens = tokenise(build);
        let [kept, changed] = [kept, changed].map(|zones| Vec::from_iter(zones.iter().map(|zone| zone.cells(&tokens))));
        let is_in = |zones: &[Grid<bool>], pos| zones.iter().any(|zone| zone[pos]);
        if kept.iter().chain(&changed).any(|zone| !zone.cells().contains(&true)) {
            return Err(Error::EmptyZone(build.size()));
        }
        Ok(Self::Cells(Grid::from_fn(build.size(), |pos| {
            (kept.is_empty() || is_in(&kept, pos)) && !is_in(&changed, pos)
        })))
    }
}

impl Inpainting {
    /// The cells that one draw keeps. `head` is the number of rows above the lights, if that is known.
    pub(super) fn locks(&self, size: Size, head: Option<usize>, rng: &mut Rng) -> Locks {
        let tokens = tokenise(&self.build);
        let height = size[1];
        let lock = |is_kept: &dyn Fn(Pos) -> bool| Grid::from_fn(size, |pos| is_kept(pos).then(|| tokens[pos]));
        match &self.keep {
            Keep::Cells(cells) => lock(&|pos| cells[pos]),
            Keep::Blocks => lock(&|pos| tokens[pos] != Token::Air),
            Keep::AllBut(share) => {
                let head = head.unwrap_or(height).max(1);
                let rows = ((share * head as f32).round() as usize).clamp(1, head);
                let top = rng.random_range(0..=head - rows);
                lock(&|[_, y, _]| !(top..top + rows).contains(&(height - 1 - y)))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use lancet_parts::{drawn, materialise};

    use super::*;

    #[test]
    fn zones_add_up_and_cut_out() {
        let build = materialise(&drawn(".J#L. #F^7# #.|.# #.|.# #nnn#"));
        for (kept, changed, expected) in [
            ("Frame", "", "##### #...# #...# #...# #####"),
            ("", "tracery", "..... ..... ##### ##### #####"),
            ("left;rows:1-2", "sill;1,3,0,2,4,0", "#..## #..## ###.. ###.. ....."),
        ] {
            let zones = |text: &str| Vec::from_iter(text.split_terminator(';').map(|zone| zone.parse().unwrap()));
            let expected = Keep::Cells(drawn(expected).map(|&token| token == Token::Full));
            assert_eq!(
                Keep::zones(&build, &zones(kept), &zones(changed)).unwrap(),
                expected,
                "{kept} without {changed}"
            );
        }
    }
}
