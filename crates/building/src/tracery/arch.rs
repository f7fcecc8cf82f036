//! The outlines of openings.

use std::str::FromStr;

use lancet_blocks::Direction::{East, North, West};
use lancet_blocks::Grid;
use lancet_parts::{Token, Tokens, drawn};
use serde::Deserialize;

/// The shape of the head of an opening.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Arch {
    /// The steep arch of early Gothic.
    Lancet,
    #[default]
    #[serde(alias = "equilateral")]
    Pointed,
    /// The low arch of late Gothic.
    FourCentred,
    /// Its sides turn upwards again, to meet in a point.
    Ogee,
    Round,
    Square,
}

#[derive(Debug, thiserror::Error)]
#[error("a head is one of: {}", Arch::ALL.map(Arch::name).join(", "))]
pub struct UnknownArch;

impl Arch {
    pub const ALL: [Self; 6] = [Self::Lancet, Self::Pointed, Self::FourCentred, Self::Ogee, Self::Round, Self::Square];

    pub fn name(self) -> &'static str {
        ["lancet", "equilateral", "four-centred", "ogee", "round", "square"][self as usize]
    }
}

impl FromStr for Arch {
    type Err = UnknownArch;

    fn from_str(text: &str) -> Result<Self, UnknownArch> {
        match text.trim().to_lowercase().replace([' ', '_'], "-").as_str() {
            "pointed" => Ok(Self::Pointed),
            "four-centered" | "tudor" => Ok(Self::FourCentred),
            name => Self::ALL.into_iter().find(|arch| arch.name() == name).ok_or(UnknownArch),
        }
    }
}

/// The heads of openings from 1 block wide. From 3 up, the pointed ones are those of the starter windows.
const POINTED: [&str; 9] = [
    "u",
    "F7",
    "F.7",
    "#F7# F..7",
    "#F.7# F...7",
    "##F7## #F..7# F....7",
    "##F.7## #F...7# #.....# F.....7",
    "###F7### ##F..7## #F....7# #......# F......7",
    "###F.7### ##F...7## #F.....7# #.......# F.......7",
];
const FOUR_CENTRED: [&str; 9] = [
    "u",
    "F7",
    "F^7",
    "F^^7",
    "F^.^7",
    "#F^^7# F....7",
    "#F^.^7# F.....7",
    "#F^..^7# F......7",
    "####^#### #F^...^7# F.......7",
];
const LANCET: [&str; 9] = [
    "u",
    "F7",
    "#^# F.7",
    "#F7# #..# F..7",
    "##^## #F.7# #...# F...7",
    "##F7## #F..7# #....# F....7",
    "###^### ##F.7## ##...## #F...7# #.....# F.....7",
    "###F7### ##F..7## ##....## #F....7# #......# F......7",
    "####^#### ###F.7### ##F...7## ##.....## #F.....7# #.......# F.......7",
];
const OGEE: [&str; 9] = [
    "u",
    "F7",
    "#^# F.7",
    "#F7# F..7",
    "##^## #F.7# F...7",
    "##F7## ##..## F^..^7",
    "###^### ###.### ##F.7## F^...^7",
    "###F7### ###..### #F^..^7# F......7",
    "####^#### ####.#### ###F.7### #F^...^7# F.......7",
];
const ROUND: [&str; 9] = [
    "u",
    "F7",
    "F^7",
    "F^^7",
    "#F^7# F...7",
    "#F^^7# F....7",
    "##^^^## #F...7# F.....7",
    "##F^^7## #F....7# F......7",
    "###^^^### #F^...^7# #.......# F.......7",
];

/// The shape of an opening. Its x runs from the left and its y from the bottom, both from 0 inside the frame.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Archway {
    pub width: i32,
    pub height: i32,
    /// The top rows. A full block is outside the opening.
    head: Tokens,
}

impl Archway {
    /// It is at least as high as its head.
    pub fn new(arch: Arch, width: i32, height: i32) -> Self {
        let (small, rise, curve): (_, _, fn(f32) -> f32) = match arch {
            Arch::Square => return Self::of_head(Grid::filled([width as usize, 0, 1], Token::Air), height),
            Arch::Lancet => (LANCET, 0.95, |share| arc(0.42, share)),
            Arch::Pointed => (POINTED, 0.72, |share| arc(0.65, share)),
            Arch::FourCentred => (FOUR_CENTRED, 0.36, |share| 0.55 * (share / 0.3).min(1.0).sqrt() + 0.45 * share),
            Arch::Ogee => (OGEE, 0.78, |share| 0.52 * arc(1.0, share) + 0.48 * share.powi(5)),
            Arch::Round => (ROUND, 0.5, |share| arc(1.0, share)),
        };
        let head = small.get(width as usize - 1).map_or_else(|| curved(width, rise, curve), |head| drawn(head));
        Self::of_head(head, height)
    }

    pub fn of_head(head: Tokens, height: i32) -> Self {
        Self { width: head.size()[0] as i32, height: height.max(head.size()[1] as i32), head }
    }

    /// The lowest row of the head.
    pub fn springing(&self) -> i32 {
        self.height - self.head.size()[1] as i32
    }

    /// Air in the opening, the stairs and slabs that round it off, and full blocks all round it.
    pub fn token(&self, x: i32, y: i32) -> Token {
        match y - self.springing() {
            _ if !(0..self.width).contains(&x) || !(0..self.height).contains(&y) => Token::Full,
            ..0 => Token::Air,
            row => self.head[[x as usize, row as usize, 0]],
        }
    }

    pub fn contains(&self, x: i32, y: i32) -> bool {
        self.token(x, y) != Token::Full
    }

    pub fn cells(&self) -> impl Iterator<Item = [i32; 2]> {
        let all = (0..self.height).flat_map(|y| (0..self.width).map(move |x| [x, y]));
        all.filter(|&[x, y]| self.contains(x, y))
    }

    /// Whether this is a stone of the sill, the jambs or the arch.
    pub fn is_frame(&self, x: i32, y: i32) -> bool {
        !self.contains(x, y) && [[-1, 0], [1, 0], [0, -1], [0, 1]].iter().any(|[dx, dy]| self.contains(x + dx, y + dy))
    }

    /// Whether all that is open in `other` is open in this, when that lies `by` from its corner.
    pub fn encloses(&self, other: &Self, by: [i32; 2]) -> bool {
        other.cells().all(|[x, y]| {
            let own = self.token(x + by[0], y + by[1]);
            own == Token::Air || own != Token::Full && other.token(x, y) != Token::Air
        })
    }

    /// The lowest pointed arch that [`Self::encloses`] it. The window model draws in that.
    pub fn pointed_cover(&self) -> Self {
        let lowest = Self::new(Arch::Pointed, self.width, self.height);
        let higher = (0..).map(|rows| Self { height: lowest.height + rows, ..lowest.clone() });
        higher.take(self.width as usize + 2).find(|cover| cover.encloses(self, [0; 2])).unwrap_or(lowest)
    }

    /// A moulding that follows the arch, for the layer in front. Over a square head it is a thin label.
    pub fn hood(&self) -> Vec<([i32; 2], Token)> {
        let springing = self.springing();
        if springing == self.height || self.width == 1 {
            return Vec::from_iter((0..self.width).map(|x| ([x, self.height], Token::SlabBottom)));
        }
        let soffit = self.cells().map(|point @ [x, y]| (point, self.token(x, y)));
        self.frame().chain(soffit).filter(|&([_, y], token)| y >= springing && token != Token::Air).collect()
    }

    /// The stones round it, each shaped as it would be if the arch stood free.
    pub fn frame(&self) -> impl Iterator<Item = ([i32; 2], Token)> {
        let all = (-1..=self.height).flat_map(|y| (-1..=self.width).map(move |x| [x, y]));
        all.filter(|&[x, y]| self.is_frame(x, y)).map(|[x, y]| {
            let is_bare = |x, y| !self.is_frame(x, y) && !self.contains(x, y);
            let token = match [is_bare(x - 1, y), is_bare(x + 1, y)] {
                _ if y < 0 || !is_bare(x, y + 1) => Token::Full,
                [true, false] => Token::StairBottom(East),
                [false, true] => Token::StairBottom(West),
                _ => Token::Full,
            };
            ([x, y], token)
        })
    }

    /// As a window with no tracery: 2 wider and 2 higher than the opening.
    pub fn framed(&self) -> Tokens {
        let mut tokens = Grid::filled([self.width as usize + 2, self.height as usize + 2, 1], Token::Air);
        let inner = self.cells().map(|[x, y]| ([x, y], self.token(x, y)));
        let sill = (-1..=self.width)
            .map(|x| ([x, -1], if self.contains(x, 0) { Token::StairBottom(North) } else { Token::Full }));
        for ([x, y], token) in self.frame().chain(inner).chain(sill) {
            tokens[[(x + 1) as usize, (y + 1) as usize, 0]] = token;
        }
        tokens
    }
}

/// The height of an arc, from 0 at the jamb to 1 in the middle. `reach` is half the span over the radius.
fn arc(reach: f32, share: f32) -> f32 {
    let height = |share: f32| (1.0 - (1.0 - reach * share).powi(2)).sqrt();
    height(share) / height(1.0)
}

/// A head that rises by `rise` times its width. `curve` gives the share of that at each share of the way to the middle.
fn curved(width: i32, rise: f32, curve: fn(f32) -> f32) -> Tokens {
    let rows = (rise * width as f32).round();
    let half = width as f32 / 2.0;
    Grid::from_fn([width as usize, rows as usize, 1], |[x, y, _]| {
        let from_jamb = x.min(width as usize - 1 - x) as f32;
        let is_stone = |across: f32, up: f32| {
            y as f32 + up > rows * curve((from_jamb + across).min(width as f32 - from_jamb - across) / half) - 0.01
        };
        let jamb = if (x as f32) < half { West } else { East };
        // A square corner would leave the frame joined only by an edge.
        let is_by_jamb = from_jamb == 0.0 || is_stone(-0.25, 0.25);
        let shoulder = if 2 * x + 1 == width as usize { Token::SlabTop } else { Token::StairTop(jamb) };
        match [is_stone(0.75, 0.25), is_stone(0.25, 0.25), is_stone(0.75, 0.75)] {
            [true, ..] => Token::Full,
            [_, true, true] => shoulder,
            [_, false, true] => Token::SlabTop,
            [_, is_shoulder, false] if (is_shoulder || is_by_jamb) && is_stone(0.75, 1.25) => shoulder,
            _ => Token::Air,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_framed_outline_is_that_of_the_starter_windows() {
        let expected = "...J#L... ..JF.7L.. .JF...7L. .#.....#. JF.....7L #.......# #nnnnnnn#";
        assert_eq!(Archway::new(Arch::Pointed, 7, 5).framed(), drawn(expected));
    }

    #[test]
    fn every_arch_is_symmetric_and_never_widens_upwards() {
        for arch in Arch::ALL {
            for width in 1..=25 {
                let outline = Archway::new(arch, width, 30);
                assert!(outline.pointed_cover().encloses(&outline, [0; 2]), "{arch:?} {width}");
                for [x, y] in outline.cells() {
                    assert_eq!(outline.token(x, y).mirrored(), outline.token(width - 1 - x, y), "{arch:?} {width}");
                    assert!(y == 0 || outline.token(x, y - 1) == Token::Air, "{arch:?} {width}");
                }
            }
        }
    }
}
