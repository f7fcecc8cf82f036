//! A build cut into upright slices, in which blocks are known only by what they do to a hole in a wall.

use lancet_blocks::{BlockState, Build, Direction, Pos};
use serde::Serialize;

use crate::Token;

/// The axis along which one looks through a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    X,
    Z,
}

impl Axis {
    /// The two ways that a wall across it may face.
    pub fn sides(self) -> [Direction; 2] {
        [[Direction::West, Direction::East], [Direction::North, Direction::South]][self as usize]
    }

    /// Exchanges a position with its column, row and layer, either way.
    pub fn swap<T>(self, [x, y, z]: [T; 3]) -> [T; 3] {
        if self == Self::X { [z, y, x] } else { [x, y, z] }
    }
}

/// A column and a row of one slice. Rows count upwards.
pub type SlicePos = [isize; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectionCell {
    Air,
    /// Fittings, furniture, plants and fluids, which stand in a hole without closing it.
    Clutter,
    Glass,
    /// A wall, a fence or a gate: a mullion, a transom or a railing.
    Bar,
    /// An upturned stair that rounds off the top left corner of a hole.
    LeftShoulder,
    RightShoulder,
    /// Leaves its lower half open.
    Soffit,
    /// Leaves some of its upper half open.
    Ledge,
    /// A stair seen from its front or back, which fills the view though not its cell.
    Moulding,
    Solid,
}

impl SectionCell {
    fn of(state: &BlockState, axis: Axis) -> Self {
        let [left, right] = if axis == Axis::X { Axis::Z } else { Axis::X }.sides();
        match Token::of(state) {
            Token::Air => Self::Air,
            Token::Full if state.short_name().ends_with("leaves") => Self::Clutter,
            Token::Full => Self::Solid,
            Token::Decorative | Token::Unknown | Token::TrapOpen(_) => Self::Clutter,
            Token::Pane | Token::Glass => Self::Glass,
            Token::StairTop(back) if back == left => Self::LeftShoulder,
            Token::StairTop(back) if back == right => Self::RightShoulder,
            Token::SlabTop | Token::TrapTopClosed => Self::Soffit,
            Token::SlabBottom | Token::TrapBottomClosed => Self::Ledge,
            Token::StairBottom(back) if back == left || back == right => Self::Ledge,
            Token::StairTop(_) | Token::StairBottom(_) => Self::Moulding,
            _ => Self::Bar,
        }
    }

    pub fn is_empty(self) -> bool {
        matches!(self, Self::Air | Self::Clutter)
    }

    pub fn is_clear(self) -> bool {
        self.is_empty() || self == Self::Glass
    }

    /// Whether tracery is drawn with it.
    pub fn is_tracery(self) -> bool {
        !self.is_clear() && !matches!(self, Self::Solid | Self::Moulding)
    }

    /// About how much of its cell it fills.
    pub fn solidity(self) -> f32 {
        match self {
            Self::Air | Self::Clutter | Self::Glass => 0.0,
            Self::Bar => 0.3,
            Self::Soffit | Self::Ledge => 0.5,
            Self::LeftShoulder | Self::RightShoulder | Self::Moulding => 0.7,
            Self::Solid => 1.0,
        }
    }
}

/// A build seen along one axis.
pub struct Sections<'a> {
    build: &'a Build,
    pub axis: Axis,
    /// By palette entry.
    cells: Vec<SectionCell>,
}

impl<'a> Sections<'a> {
    pub fn new(build: &'a Build, axis: Axis) -> Self {
        Self { build, axis, cells: build.palette().iter().map(|state| SectionCell::of(state, axis)).collect() }
    }

    /// Columns, rows and layers.
    pub fn size(&self) -> [isize; 3] {
        self.axis.swap(self.build.size()).map(|extent| extent as isize)
    }

    pub fn slice(&self, layer: isize) -> Slice<'_> {
        Slice { sections: self, layer }
    }
}

#[derive(Clone, Copy)]
pub struct Slice<'a> {
    pub sections: &'a Sections<'a>,
    pub layer: isize,
}

impl Slice<'_> {
    /// A build stands on the ground, with air round it.
    pub fn at(self, [column, row]: SlicePos) -> SectionCell {
        let Sections { build, axis, cells } = self.sections;
        let pos: Pos = axis.swap([column, row, self.layer]).map(isize::cast_unsigned);
        match build.cells().contains(pos) {
            true => cells[usize::from(build.cells()[pos])],
            false if row < 0 => SectionCell::Solid,
            false => SectionCell::Air,
        }
    }

    pub fn beyond(self, layers: isize) -> Self {
        Self { layer: self.layer + layers, ..self }
    }

    pub fn is_inside(self) -> bool {
        (0..self.sections.size()[2]).contains(&self.layer)
    }
}
