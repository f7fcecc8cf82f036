//! One thing that a building's shape must have, and how far a plan is from having it.

use std::fmt;
use std::mem::discriminant;

use lancet_support::text::count;

use super::element::{Element, outline_of};
use super::genome::Genome;
use super::hull;
use crate::plan::{Outline, RoofShape, Volume, VolumeKind};
use crate::style::Style;
use crate::template::Dimension;

/// A pitch moves a top by more than a block at a time.
const TOP_TOLERANCE: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Exactly(u32),
    AtLeast(u32),
}

/// Beside what is usual.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Degree {
    MuchLess,
    Less,
    More,
    MuchMore,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Requirement {
    Count(Element, Quantity),
    BodyOutline(Outline),
    TowerOutline(Outline),
    /// Of the main body.
    Roof(RoofShape),
    /// The roof of the towers.
    Cap(RoofShape),
    Pitch(Degree),
    TowerHeight(Degree),
    /// As a template's size is given.
    Size(Dimension, u32),
    /// The height of the highest roof.
    Top(u32),
    Storeys(u32),
    Proportion(Dimension, Degree),
}

impl Degree {
    /// How far `ratio`, of something to what is usual, is from this degree.
    fn miss(self, ratio: f32) -> f32 {
        match self {
            Self::MuchLess => ratio - 0.6,
            Self::Less => ratio - 0.8,
            Self::More => 1.2 - ratio,
            Self::MuchMore => 1.4 - ratio,
        }
        .max(0.0)
    }

    fn word(self, [less, more]: [&str; 2]) -> String {
        let very = if matches!(self, Self::MuchLess | Self::MuchMore) { "very " } else { "" };
        format!("{very}{}", if matches!(self, Self::More | Self::MuchMore) { more } else { less })
    }
}

impl Requirement {
    /// Whether both speak of the same thing, so that only one of them can stand.
    pub fn rivals(self, other: Self) -> bool {
        let dimension = |requirement| match requirement {
            Self::Size(dimension, _) | Self::Proportion(dimension, _) => Some(dimension),
            Self::Top(_) | Self::Storeys(_) => Some(Dimension::Height),
            _ => None,
        };
        match (self, other) {
            (Self::Count(own, _), Self::Count(other, _)) => own == other,
            _ if dimension(self).is_some() => dimension(self) == dimension(other),
            _ => discriminant(&self) == discriminant(&other),
        }
    }

    /// Whether it is a matter of degree. A building that comes as near as it can has then met it.
    pub fn is_relative(self) -> bool {
        matches!(self, Self::Proportion(..) | Self::Pitch(_) | Self::TowerHeight(_))
    }

    /// 0 if `genome`, whose plan has these `volumes`, meets it. Otherwise it grows with the distance, up to about 1.
    pub fn miss(self, genome: &Genome, volumes: &[Volume], style: &Style) -> f32 {
        let main = &volumes[0];
        let towers = || volumes.iter().filter(|volume| Element::is_towering(volume));
        // Turrets count only where there is no tower.
        let has_tower = Element::Tower.count(volumes, style) > 0;
        let chief_towers = || towers().filter(move |tower| !has_tower || !tower.name.ends_with("turret"));
        let off_by = |found: f32, wanted: f32| (found - wanted).abs() / found.max(wanted).max(1.0);
        let unless = |is_met: bool| f32::from(!is_met);
        match self {
            Self::Count(element, quantity) => {
                let found = element.count(volumes, style);
                match quantity {
                    Quantity::AtLeast(least) if found >= least => 0.0,
                    Quantity::Exactly(wanted) | Quantity::AtLeast(wanted) => off_by(found as f32, wanted as f32),
                }
            }
            Self::BodyOutline(Outline::Round) if main.name == "rotunda" => 0.0,
            Self::BodyOutline(outline) => unless(outline_of(main) == outline),
            Self::TowerOutline(outline) => {
                unless(chief_towers().count() > 0 && chief_towers().all(|tower| outline_of(tower) == outline))
            }
            Self::Roof(shape) => {
                let is_wing = |volume: &&Volume| matches!(volume.kind, Some(VolumeKind::Hall | VolumeKind::Range));
                let wing = volumes.iter().find(is_wing).filter(|_| main.kind == Some(VolumeKind::Rampart));
                unless(wing.unwrap_or(main).roof.shape == shape)
            }
            Self::Cap(shape) => {
                let highest = chief_towers().max_by_key(|tower| tower.eaves);
                let roof = highest.or(volumes.iter().max_by_key(|volume| volume.eaves)).map(|tower| tower.roof.shape);
                unless(roof == Some(shape) || (shape == RoofShape::Pyramidal && roof == Some(RoofShape::Conical)))
            }
            Self::Pitch(Degree::More) if Element::is_towering(main) => {
                unless(towers().any(|tower| tower.roof.pitch >= Some(2.0)))
            }
            Self::Pitch(degree) => degree.miss(genome.pitch.unwrap_or(1.0)),
            Self::TowerHeight(degree) => degree.miss(genome.tower_rise),
            Self::Size(dimension, size) => off_by(genome.size[dimension as usize] as f32, size as f32),
            Self::Top(wanted) => {
                let top = volumes.iter().map(|volume| hull::top(volume, style)).fold(0.0, f32::max);
                if (top - wanted as f32).abs() <= TOP_TOLERANCE { 0.0 } else { off_by(top, wanted as f32) }
            }
            Self::Storeys(wanted) => unless(main.storeys == Some(wanted)),
            Self::Proportion(dimension, degree) => {
                let index = dimension as usize;
                let range = genome.archetype.range(dimension);
                let size = genome.size[index];
                let is_at_limit = match degree {
                    Degree::MuchLess | Degree::Less => size <= range.start() + 2,
                    Degree::More | Degree::MuchMore => size + 2 >= *range.end(),
                };
                if is_at_limit { 0.0 } else { degree.miss(size as f32 / genome.archetype.usual_size()[index] as f32) }
            }
        }
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let shape = |outline| match outline {
            Outline::Round => "round",
            Outline::Octagon => "octagonal",
            _ => "square",
        };
        let plural = |element: Element| {
            format!("{}{}", element.name(), if element.name().ends_with(['s', 'h']) { "es" } else { "s" })
        };
        let extents = |dimension| [["short", "long"], ["narrow", "wide"], ["low", "tall"]][dimension as usize];
        match *self {
            Self::Count(element, Quantity::Exactly(0)) => write!(f, "no {}", element.name()),
            Self::Count(element, _) if !element.is_countable() => f.write_str(&plural(element)),
            Self::Count(element, Quantity::Exactly(1)) => write!(f, "1 {}", element.name()),
            Self::Count(element, Quantity::Exactly(number)) => write!(f, "{number} {}", plural(element)),
            Self::Count(element, Quantity::AtLeast(1)) => {
                write!(f, "{} {}", if element.name().starts_with(['a', 'o']) { "an" } else { "a" }, element.name())
            }
            Self::Count(element, Quantity::AtLeast(_)) => f.write_str(&plural(element)),
            Self::BodyOutline(outline) => f.write_str(shape(outline)),
            Self::TowerOutline(outline) => write!(f, "{} towers", shape(outline)),
            Self::Roof(shape) => write!(f, "a {} roof", shape.name()),
            Self::Cap(shape) => write!(f, "{} roofs on the towers", shape.name()),
            Self::Pitch(degree) => write!(f, "a {} roof", degree.word(["low", "steep"])),
            Self::TowerHeight(degree) => write!(f, "{} towers", degree.word(["low", "tall"])),
            Self::Size(Dimension::Height, size) => write!(f, "{size} high to the eaves"),
            Self::Size(dimension, size) => write!(f, "{size} {}", extents(dimension)[1]),
            Self::Top(height) => write!(f, "{height} tall"),
            Self::Storeys(storeys) => f.write_str(&count(storeys as usize, "storey")),
            Self::Proportion(dimension, degree) => f.write_str(&degree.word(extents(dimension))),
        }
    }
}
