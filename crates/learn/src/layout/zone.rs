//! The parts of a drawing that a user can ask to keep or to change.

use std::str::FromStr;

use lancet_blocks::Grid;
use lancet_parts::{Anatomy, Tokens, within_frame};
use lancet_support::text::numbers;

/// A set of cells, as a user names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Tracery,
    Lights,
    Sill,
    /// All but the face's opening: the sill, the jambs, the arch, the wall round them and the other layers.
    Frame,
    /// Either half has the middle column.
    Left,
    Right,
    /// Counted from 1 at the top.
    Rows(usize, usize),
    Box([usize; 6]),
}

impl Zone {
    pub(super) fn cells(self, tokens: &Tokens) -> Grid<bool> {
        let anatomy = Anatomy::measure(tokens);
        let zones = anatomy.zones;
        let opening = within_frame(&anatomy.face_of(tokens));
        let [width, height, _] = tokens.size();
        let is_between = |value, a: usize, b: usize| (a.min(b)..=a.max(b)).contains(&value);
        Grid::from_fn(tokens.size(), |pos @ [x, y, z]| match self {
            Self::Tracery => y >= zones.sill + zones.lights,
            Self::Lights => (zones.sill..zones.sill + zones.lights).contains(&y),
            Self::Sill => y < zones.sill,
            Self::Frame => y < zones.sill || z != anatomy.face_layer(tokens) || !opening[[x, y, 0]],
            Self::Left => 2 * x < width,
            Self::Right => 2 * x + 1 >= width,
            Self::Rows(first, last) => is_between(height - y, first, last),
            Self::Box(corners) => (0..3).all(|axis| is_between(pos[axis], corners[axis], corners[axis + 3])),
        })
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
