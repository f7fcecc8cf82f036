//! What a builder wants at one place on a volume's walls.

use lancet_blocks::Direction;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wish {
    pub feature: Feature,
    pub place: Place,
    /// Of the opening. If not given, it suits the wall.
    pub width: Option<u32>,
    pub height: Option<u32>,
}

impl Wish {
    /// In the middle of the wall that faces `side`.
    pub fn on(side: Direction, feature: Feature) -> Self {
        Self { feature, place: Place::Side(side), width: None, height: None }
    }

    /// With the middle of its lowest row in the wall nearest to `block`.
    pub fn at(block: [i32; 3], feature: Feature) -> Self {
        Self { feature, place: Place::At(block), width: None, height: None }
    }

    pub fn sized(self, width: u32, height: u32) -> Self {
        Self { width: Some(width), height: Some(height), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Feature {
    Door,
    /// A wall that has windows wished for has no others.
    Window,
    /// One window as large as the wall allows.
    GreatWindow,
    /// A round window, high in the wall.
    Rose,
    /// A window that projects from an upper storey.
    Oriel,
    /// A passage right through the volume.
    Gateway,
    /// A wall with no windows.
    Blank,
    /// A lantern on the ridge, in line with the place.
    Louvre,
    /// Columns under a pediment, standing before the wall.
    Portico,
}

impl Feature {
    pub fn name(self) -> &'static str {
        ["door", "window", "great-window", "rose", "oriel", "gateway", "blank", "louvre", "portico"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// The middle of the longest wall that faces this way.
    Side(Direction),
    /// The x, y and z of a block in or near a wall. Of two middle blocks, it is the northern or the western.
    At([i32; 3]),
}
