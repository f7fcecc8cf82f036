//! Every choice that makes one building, and the plan that follows from them.

mod archetype;
mod layouts;
mod towers;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(super) use self::archetype::Archetype;
pub(super) use self::layouts::STOREY;
use self::towers::overlap;
pub(super) use self::towers::{Cupola, TowerBuild, TowerSites, Towers};
use super::element::{Element, outline_of};
use super::hull;
use super::stock::Slot;
use crate::material::Materials;
use crate::plan::{Feature, MAX_HEIGHT, MIN_HEIGHT, Outline, Plan, Roof, RoofShape, Volume, VolumeKind};
use crate::style::Style;
use crate::template::Dimension;
use crate::template::sketch::{Sketch, outlined};

/// The options that give an archetype towers of its own.
const OWN_TOWERS: [&str; 6] = ["tower", "turrets", "gate-tower", "stair-turret", "turret", "minarets"];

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
        if style.is_classical() {
            let has_peristyle = !style.is_learned() && self.storeys.is_none() && self.towers.is_none();
            for (option, usual) in [("peristyle", has_peristyle), ("symmetry", true), ("bay-windows", false)] {
                switches.entry(option.into()).or_insert(usual);
            }
        }
        let sketch = Sketch { length, width, height, switches: &switches, seed: self.variant.into() };
        let mut volumes = self.archetype.draw(&sketch);
        if sketch.has("portico", if style.is_classical() { self.archetype.chance_of_portico() } else { 0.0 }) {
            layouts::add_portico(&mut volumes, self.archetype.front());
        }

        let is_alone = volumes.len() == 1;
        volumes.iter_mut().for_each(|volume| adapt_roof(volume, style, is_alone));
        volumes.iter_mut().for_each(|volume| self.finish_wing(volume, height));
        let ridge = hull::top(&volumes[0], style) as i32;
        self.towers.into_iter().for_each(|towers| towers.add_to(&mut volumes, self.archetype, ridge));
        self.cupola.into_iter().for_each(|cupola| cupola.add_to(&mut volumes, ridge));
        for index in 0..volumes.len() {
            let tower = &volumes[index];
            if !Element::is_towering(tower) {
                continue;
            }
            let carries = volumes.iter().any(|stage| stage.base == tower.eaves && overlap(stage, tower));
            if index > 0 && tower.base == 0 && tower.eaves > ridge && self.archetype != Archetype::Beacon {
                self.raise(&mut volumes, index, ridge);
            }
            if !carries {
                self.cap(&mut volumes[index]);
            }
        }
        volumes.into_iter().map(|volume| fitted(volume, style)).collect()
    }

    /// Changes how far the tower at `index` rises over `ridge`, and moves its upper stages with it.
    fn raise(&self, volumes: &mut [Volume], index: usize, ridge: i32) {
        let tower = volumes[index].clone();
        let is_stage = |volume: &Volume| volume.base >= tower.eaves && overlap(volume, &tower);
        let top = volumes.iter().filter(|volume| is_stage(volume)).map(|stage| stage.eaves).fold(tower.eaves, i32::max);
        let rise = ((tower.eaves - ridge) as f32 * self.tower_rise) as i32;
        let lift = (ridge + rise.max(4) - tower.eaves).min(MAX_HEIGHT - top);
        volumes[index].eaves += lift;
        for stage in volumes.iter_mut().filter(|volume| volume.name == "stage" && is_stage(volume)) {
            stage.base += lift;
            stage.eaves += lift;
        }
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

/// The archetypes are drawn with Gothic roofs. A classical turret has a dome. Flared eaves run all round a volume that
/// stands alone, but hips would leave a notch between two wings.
fn adapt_roof(volume: &mut Volume, style: &Style, is_alone: bool) {
    let is_flared = volume.kind.is_some_and(|kind| style.treatment(kind).flared);
    match volume.roof.shape {
        RoofShape::Spire if style.is_classical() && volume.kind == Some(VolumeKind::Turret) => {
            volume.roof = Roof::new(RoofShape::Domed);
        }
        RoofShape::Gabled if is_flared && is_alone => {
            volume.roof = Roof::new(RoofShape::Hipped);
            volume.wishes.retain(|wish| wish.feature != Feature::Louvre);
        }
        _ => {}
    }
}

/// Tracery and the walls of a learned style need flat faces, so in those a rotunda or a drum has eight.
fn fitted(volume: Volume, style: &Style) -> Volume {
    let is_plain = !style.is_learned() && volume.kind.is_some_and(|kind| style.treatment(kind).has_plain_windows());
    match volume.name.as_str() {
        "rotunda" if !is_plain => outlined(volume.of_kind(VolumeKind::Hall), Outline::Octagon),
        "drum" if !is_plain => outlined(volume, Outline::Octagon),
        _ => volume,
    }
}
