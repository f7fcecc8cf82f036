//! Every choice that makes one building, and the plan that follows from them.

mod archetype;
mod layouts;
mod towers;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(super) use self::archetype::Archetype;
pub(super) use self::layouts::STOREY;
pub(super) use self::towers::{Cupola, TowerBuild, TowerSites, Towers};
use super::element::{Element, outline_of};
use super::hull;
use super::stock::Slot;
use crate::material::Materials;
use crate::plan::{Feature, MAX_HEIGHT, MIN_HEIGHT, Outline, Plan, Roof, RoofShape, Volume, VolumeKind};
use crate::style::Style;
use crate::template::Dimension;
use crate::template::sketch::Sketch;

/// The options that give an archetype towers of its own.
const OWN_TOWERS: [&str; 5] = ["tower", "turrets", "gate-tower", "stair-turret", "turret"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Genome {
    pub(super) archetype: Archetype,
    /// The length, the width and the height to the eaves.
    pub(super) size: [u32; 3],
    pub(super) storeys: Option<u32>,
    /// The seed of the archetype's own choices.
    pub(super) variant: u32,
    /// Those of its options that are not left to the variant.
    pub(super) switches: BTreeMap<String, bool>,
    /// In place of the archetype's, for the wings.
    pub(super) roof: Option<RoofShape>,
    pub(super) pitch: Option<f32>,
    pub(super) towers: Option<Towers>,
    /// The roof of every tower in place of its own, and the pitch of that.
    pub(super) cap: Option<(RoofShape, f32)>,
    /// A factor on how far the towers rise over the main body.
    pub(super) tower_rise: f32,
    pub(super) cupola: Option<Cupola>,
    pub(super) style: String,
    /// In place of the style's, as a plan spells them.
    pub(super) materials: BTreeMap<Slot, String>,
    /// Where it is seen from. A photo may have been taken from any side.
    pub view: ViewAngle,
}

/// In degrees. Azimuth 0 is from the south, and 90 from the east.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ViewAngle {
    pub azimuth: i32,
    pub elevation: i32,
}

impl ViewAngle {
    /// From the south-west, which shows both a south front and a west one.
    pub const USUAL: Self = Self { azimuth: -35, elevation: 18 };
}

impl Genome {
    /// Of the usual size, with nothing added.
    pub(super) fn plain(archetype: Archetype, style: String) -> Self {
        Self {
            archetype,
            size: archetype.usual_size(),
            storeys: None,
            variant: 0,
            switches: BTreeMap::new(),
            roof: None,
            pitch: None,
            towers: None,
            cap: None,
            tower_rise: 1.0,
            cupola: None,
            style,
            materials: BTreeMap::new(),
            view: ViewAngle::USUAL,
        }
    }

    /// The name of its kind of building.
    pub fn kind(&self) -> &'static str {
        self.archetype.name()
    }

    /// `style` is the one that it names.
    pub(super) fn plan(&self, style: &Style) -> Plan {
        let mut materials = Materials::default();
        for (&slot, text) in &self.materials {
            *materials.slots()[slot as usize] = text.parse().ok();
        }
        Plan { style: Some(self.style.clone()), materials, volumes: self.volumes(style), ..Plan::default() }
    }

    /// The main body comes first.
    pub(super) fn volumes(&self, style: &Style) -> Vec<Volume> {
        let [length, width, height] = Dimension::ALL.map(|dimension| {
            let range = self.archetype.range(dimension);
            self.size[dimension as usize].clamp(*range.start(), *range.end()) as i32
        });
        let mut switches = self.switches.clone();
        switches.extend(self.towers.iter().flat_map(|_| OWN_TOWERS.map(|option| (option.into(), false))));
        let sketch = Sketch { length, width, height, switches: &switches, seed: self.variant.into() };
        let mut volumes = self.archetype.draw(&sketch);

        volumes.iter_mut().for_each(|volume| self.finish_wing(volume, height));
        let ridge = hull::top(&volumes[0], style) as i32;
        self.towers.into_iter().for_each(|towers| towers.add_to(&mut volumes, self.archetype, ridge));
        self.cupola.into_iter().for_each(|cupola| cupola.add_to(&mut volumes, ridge));
        let carrying = Vec::from_iter(volumes.iter().map(|volume| volume.base));
        for (index, volume) in volumes.iter_mut().enumerate().filter(|(_, volume)| Element::is_towering(volume)) {
            if index > 0 && volume.base == 0 && volume.eaves > ridge && self.archetype != Archetype::Beacon {
                let rise = ((volume.eaves - ridge) as f32 * self.tower_rise) as i32;
                volume.eaves = (ridge + rise.max(4)).min(MAX_HEIGHT);
            }
            if !carrying.contains(&volume.eaves) || index > 0 && volume.base == 0 {
                self.cap(volume);
            }
        }
        volumes
    }

    /// Gives a hall or a range its roof and its storeys. The main body's eaves are at `height`.
    fn finish_wing(&self, volume: &mut Volume, height: i32) {
        let has_floors = !matches!(volume.kind, Some(VolumeKind::Hall | VolumeKind::Porch | VolumeKind::Rampart));
        if has_floors && volume.base == 0 && volume.eaves == height {
            volume.storeys = self.storeys.filter(|&storeys| storeys <= (height / MIN_HEIGHT) as u32).or(volume.storeys);
        }
        let is_main = volume.eaves == height && matches!(volume.name.as_str(), "keep" | "barn");
        let is_wing = matches!(volume.kind, Some(VolumeKind::Hall | VolumeKind::Range))
            && matches!(volume.roof.shape, RoofShape::Gabled | RoofShape::Hipped);
        if is_main || is_wing {
            let shape = self.roof.unwrap_or(volume.roof.shape);
            volume.roof = match shape {
                RoofShape::Gabled => Roof { shape, pitch: self.pitch.or(volume.roof.pitch), ..volume.roof },
                RoofShape::Hipped => Roof { pitch: self.pitch.or(volume.roof.pitch), ..Roof::new(shape) },
                _ => Roof::new(shape),
            };
            if !matches!(shape, RoofShape::Gabled | RoofShape::Hipped) {
                volume.wishes.retain(|wish| wish.feature != Feature::Louvre);
            }
        }
    }

    /// A cone needs a round tower, and a round tower has no other pointed roof.
    fn cap(&self, tower: &mut Volume) {
        let Some((shape, pitch)) = self.cap else { return };
        let shape = match (shape, outline_of(tower)) {
            (RoofShape::Pyramidal, Outline::Round) => RoofShape::Conical,
            (RoofShape::Conical, Outline::Rectangle) => RoofShape::Pyramidal,
            _ => shape,
        };
        // Only a belfry or a turret can carry a needle.
        let is_stout = matches!(tower.kind, Some(VolumeKind::Keep | VolumeKind::Bastion));
        let pitch = if is_stout { pitch.min(3.5) } else { pitch };
        tower.roof = if shape == RoofShape::Flat { Roof::new(shape) } else { Roof::new(shape).pitched(pitch) };
    }
}
