//! The roof that a plan asks for.

use std::ops::RangeInclusive;
use std::str::FromStr;

use lancet_blocks::Direction;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Roof {
    pub shape: RoofShape,
    /// The rise for each block across: 0.5 is laid in slabs and 1 in stairs. If not given, it is the style's.
    pub pitch: Option<f32>,
    /// The way that a gabled roof's ridge runs, or that a lean-to rises. If not given, a ridge runs the length of each
    /// wing, and a lean-to rises to its taller neighbour.
    pub direction: Option<Direction>,
    /// How far above the eaves it is cut off flat.
    pub rise: Option<u32>,
}

impl Roof {
    pub const PITCHES: RangeInclusive<f32> = 0.25..=12.0;

    /// The nearest of [`Self::PITCHES`].
    pub fn clamp_pitch(pitch: f32) -> f32 {
        pitch.clamp(*Self::PITCHES.start(), *Self::PITCHES.end())
    }

    pub fn new(shape: RoofShape) -> Self {
        Self { shape, pitch: None, direction: None, rise: None }
    }

    pub fn pitched(self, pitch: f32) -> Self {
        Self { pitch: Some(pitch), ..self }
    }

    pub fn towards(self, direction: Direction) -> Self {
        Self { direction: Some(direction), ..self }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RoofShape {
    #[default]
    Gabled,
    Hipped,
    LeanTo,
    /// Behind a parapet.
    Flat,
    Pyramidal,
    /// An octagonal spire of stone.
    Spire,
    Conical,
    Domed,
}

impl RoofShape {
    pub const ALL: [Self; 8] = [
        Self::Gabled,
        Self::Hipped,
        Self::LeanTo,
        Self::Flat,
        Self::Pyramidal,
        Self::Spire,
        Self::Conical,
        Self::Domed,
    ];

    pub fn name(self) -> &'static str {
        ["gabled", "hipped", "lean-to", "flat", "pyramidal", "spire", "conical", "domed"][self as usize]
    }
}

impl FromStr for RoofShape {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_lowercase().replace([' ', '_'], "-");
        let found = Self::ALL.into_iter().find(|shape| shape.name() == name);
        found.ok_or_else(|| format!("a roof is one of: {}", Self::ALL.map(Self::name).join(", ")))
    }
}

/// What is seen from inside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ceiling {
    /// The underside of the roof.
    #[default]
    Boarded,
    Trusses,
    RibVault,
    FanVault,
}
