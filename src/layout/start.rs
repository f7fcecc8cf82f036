//! Keep this, change that: sampling that starts from a drawing.

use std::str::FromStr;

use rand::RngExt;

use super::{Error, Mould, Request, Specimen};
use crate::block::{Build, Grid, Pos, positions};
use crate::random::Rng;
use crate::text::numbers;
use crate::window::{Anatomy, Token, Tokens, mirrored, tokenise};

/// The cells that are settled before a part is drawn.
pub type Locks = Grid<Option<Token>>;

#[derive(Clone, Debug, PartialEq)]
pub struct Start {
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
        let anatomy = Anatomy::measure(&tokens);
        let is_in = |zones: &[Zone], pos| zones.iter().any(|zone| zone.contains(pos, &tokens, anatomy));
        if kept.iter().chain(changed).any(|&zone| !positions(build.size()).any(|pos| is_in(&[zone], pos))) {
            return Err(Error::EmptyZone(build.size()));
        }
        Ok(Self::Cells(Grid::from_fn(build.size(), |pos| {
            (kept.is_empty() || is_in(kept, pos)) && !is_in(changed, pos)
        })))
    }
}

impl Start {
    pub(super) const MAX_CELLS: usize = 8192;

    fn specimen(&self) -> Specimen {
        // Where only one half is drawn, the other is taken to match it.
        let tokens = tokenise(&self.build);
        let twin = mirrored(&tokens);
        let whole = |pos| if tokens[pos] == Token::Air && self.keep == Keep::Blocks { twin[pos] } else { tokens[pos] };
        Specimen::of(Grid::from_fn(tokens.size(), whole))
    }

    /// The drawing's box. `usual` makes the moulds for a request, for what the drawing does not show.
    pub(super) fn moulds(
        &self,
        request: &Request,
        usual: impl Fn(&Request) -> Result<Vec<Mould>, Error>,
    ) -> Result<Vec<Mould>, Error> {
        if self.build.size().iter().product::<usize>() > Self::MAX_CELLS {
            return Err(Error::LargeDrawing(self.build.size()));
        }
        let own = Mould { style: request.style.clone(), ..Mould::of(&self.specimen()) };
        let [columns, rows, _] = own.size;
        let shows_lights = match &self.keep {
            Keep::Cells(cells) if !cells.cells().contains(&false) => return Err(Error::AllLocked),
            Keep::AllBut(_) => true,
            // Bare jambs are one light, and may be meant to get mullions.
            keep => {
                own.lights > usize::from(*keep == Keep::Blocks) && own.foot <= rows / 4 && 2 * own.width + 2 >= columns
            }
        };
        if shows_lights && request.lights.is_none_or(|lights| lights == own.lights) {
            let is_whole = own.head.is_some_and(|head| head > 0) && self.keep != Keep::Blocks;
            return Ok(vec![Mould { head: own.head.filter(|_| is_whole), ..own }]);
        }
        let width = if shows_lights { own.width } else { columns.saturating_sub(2).max(1) };
        let fitted = |mut like: Mould| {
            let spare = columns.abs_diff(like.plan.len()) / 2;
            like.plan = match columns >= like.plan.len() {
                true => (0..columns).map(|x| like.plan.get(x.wrapping_sub(spare)) == Some(&true)).collect(),
                false => like.plan[spare..][..columns].into(),
            };
            Mould { size: own.size, face: own.face, head: None, ..like }
        };
        let request = Request { width: Some(width), height: None, depth: None, start: None, ..request.clone() };
        Ok(usual(&request)?.into_iter().map(fitted).collect())
    }

    pub(super) fn locks(&self, mould: &Mould, rng: &mut Rng) -> Locks {
        let (tokens, height) = (tokenise(&self.build), mould.size[1]);
        let lock = |is_kept: &dyn Fn(Pos) -> bool| Grid::from_fn(mould.size, |pos| is_kept(pos).then(|| tokens[pos]));
        match &self.keep {
            Keep::Cells(cells) => lock(&|pos| cells[pos]),
            Keep::Blocks => lock(&|pos| tokens[pos] != Token::Air),
            Keep::AllBut(share) => {
                let head = mould.head.unwrap_or(height).max(1);
                let rows = ((share * head as f32).round() as usize).clamp(1, head);
                let top = rng.random_range(0..=head - rows);
                lock(&|[_, y, _]| !(top..top + rows).contains(&(height - 1 - y)))
            }
        }
    }
}

/// A set of cells, as a user names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Tracery,
    Lights,
    Sill,
    /// The outermost blocks of each row and the air beyond them, and the sill.
    Frame,
    /// Either half has the middle column.
    Left,
    Right,
    /// Counted from 1 at the top.
    Rows(usize, usize),
    Box([usize; 6]),
}

impl Zone {
    fn contains(self, pos @ [x, y, z]: Pos, tokens: &Tokens, Anatomy { zones, .. }: Anatomy) -> bool {
        let [width, height, _] = tokens.size();
        let is_between = |value, a: usize, b: usize| (a.min(b)..=a.max(b)).contains(&value);
        let is_clear = |columns: std::ops::Range<usize>| columns.into_iter().all(|x| tokens[[x, y, z]] == Token::Air);
        match self {
            Self::Tracery => y >= zones.sill + zones.lights,
            Self::Lights => (zones.sill..zones.sill + zones.lights).contains(&y),
            Self::Sill => y < zones.sill,
            Self::Frame => y < zones.sill || is_clear(0..x) || is_clear(x + 1..width),
            Self::Left => 2 * x < width,
            Self::Right => 2 * x + 1 >= width,
            Self::Rows(first, last) => is_between(height - y, first, last),
            Self::Box(corners) => (0..3).all(|axis| is_between(pos[axis], corners[axis], corners[axis + 3])),
        }
    }
}

impl FromStr for Zone {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_lowercase();
        let rows = || {
            let rows = text.strip_prefix("rows").or(text.strip_prefix("row"))?.trim_start_matches([':', '=', ' ']);
            let (first, last) = rows.split_once('-').unwrap_or((rows, rows));
            Some(Self::Rows(first.trim().parse().ok()?, last.trim().parse().ok()?))
        };
        match text.as_str() {
            "tracery" => Ok(Self::Tracery),
            "lights" => Ok(Self::Lights),
            "sill" => Ok(Self::Sill),
            "frame" => Ok(Self::Frame),
            "left" => Ok(Self::Left),
            "right" => Ok(Self::Right),
            _ => rows()
                .or_else(|| numbers(&text).map(Self::Box))
                .ok_or("a zone is tracery, lights, sill, frame, left, right, rows:FIRST-LAST or X0,Y0,Z0,X1,Y1,Z1"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::window::{drawn, materialise};

    #[test]
    fn zones_add_up_and_cut_out() {
        let build = materialise(&drawn(".J#L. #F^7# #.|.# #.|.# #nnn#"));
        for (kept, changed, expected) in [
            ("Frame", "", "##.## #...# #...# #...# #####"),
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
