//! A plan: the volumes of a building, each with a footprint, a height and a roof.
//!
//! Volumes may abut, overlap or stand on each other. Where two overlap, the one with the higher eaves keeps its walls.

mod check;
mod file;
mod footprint;
mod roof;
mod wish;

pub(crate) use check::check_footprint;
pub use check::{MAX_CORNERS, MAX_HEIGHT, MAX_SPAN, MAX_VOLUMES, MIN_HEIGHT, MIN_ROOM, MIN_SPAN, PlanFault};
pub use footprint::{Corner, Footprint, Outline};
pub use roof::{Ceiling, Roof, RoofShape};
use serde::{Deserialize, Serialize};
pub use wish::{Feature, Place, Wish};

use crate::material::Materials;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// The name of the style that it is built in, unless the builder asks for another.
    pub style: Option<String>,
    /// What replaces the style's materials.
    pub materials: Materials,
    /// Where the player who pastes it stands. A plan that was read from a schematic has that schematic's.
    pub paste_point: Option<[i32; 3]>,
    /// Of the model or the map that it was measured from. It goes into each export.
    pub credit: Option<String>,
    pub volumes: Vec<Volume>,
}

/// One wing, tower or porch.
#[derive(Clone, Debug, PartialEq)]
pub struct Volume {
    /// For messages. It may be empty.
    pub name: String,
    /// If not given, it follows from the proportions.
    pub kind: Option<VolumeKind>,
    pub footprint: Footprint,
    /// The y of its lowest floor. Above 0, it must rest on another volume or hang from one.
    pub base: i32,
    /// The y of the first row above its walls, where the roof starts.
    pub eaves: i32,
    /// If not given, they follow from the kind and the height.
    pub storeys: Option<u32>,
    pub roof: Roof,
    /// If not given, it is the style's.
    pub ceiling: Option<Ceiling>,
    /// The name of a style for this volume alone.
    pub style: Option<String>,
    pub wishes: Vec<Wish>,
}

impl Volume {
    /// On the ground, with all else left to the style.
    pub fn new(name: &str, footprint: Footprint, eaves: i32, roof: Roof) -> Self {
        Self {
            name: name.into(),
            kind: None,
            footprint,
            base: 0,
            eaves,
            storeys: None,
            roof,
            ceiling: None,
            style: None,
            wishes: Vec::new(),
        }
    }

    pub fn of_kind(self, kind: VolumeKind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    pub fn wishing(mut self, wish: Wish) -> Self {
        self.wishes.push(wish);
        self
    }
}

/// What a volume is for, which decides how a style treats it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum VolumeKind {
    /// One tall room with traceried windows: a nave, a chancel or a dining hall.
    Hall,
    /// A low room along a hall, which opens into it through an arcade.
    Aisle,
    /// Storeys of rooms, with chimneys and dormers.
    Range,
    /// Stages with a belfry at the top.
    Tower,
    /// Storeys of rooms in the form of a tower: the gate tower of a college.
    Keep,
    /// A slim tower with slits.
    Turret,
    Porch,
    /// A bay window, glazed on every side.
    Bay,
    /// A solid wall with a walk on top.
    Rampart,
    /// A tower of a castle, with storeys behind arrow slits.
    Bastion,
    /// The wall under a dome, with one ring of windows.
    Drum,
    /// A stage with free columns round it, which stand on a wider one.
    Peristyle,
    /// A plain stage of a tower, with small windows and no parapet, such as those of a lighthouse.
    Beacon,
    /// A cage of glass round a lamp.
    Lantern,
}

impl VolumeKind {
    pub const ALL: [Self; 14] = [
        Self::Hall,
        Self::Aisle,
        Self::Range,
        Self::Tower,
        Self::Keep,
        Self::Turret,
        Self::Porch,
        Self::Bay,
        Self::Rampart,
        Self::Bastion,
        Self::Drum,
        Self::Peristyle,
        Self::Beacon,
        Self::Lantern,
    ];

    /// Whether it has no room inside, however large it is.
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Rampart | Self::Lantern)
    }

    pub fn name(self) -> &'static str {
        const NAMES: [&str; VolumeKind::ALL.len()] = [
            "hall",
            "aisle",
            "range",
            "tower",
            "keep",
            "turret",
            "porch",
            "bay",
            "rampart",
            "bastion",
            "drum",
            "peristyle",
            "beacon",
            "lantern",
        ];
        NAMES[self as usize]
    }
}
