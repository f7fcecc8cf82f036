//! What is usual. A guide has no taste, so a building pays for each way in which it is odd.

use super::SearchSpace;
use crate::plan::VolumeKind;
use crate::search::genome::{Archetype, Genome, TowerBuild, Towers};
use crate::search::photo::Tone;
use crate::search::stock::Slot;

/// The loss for a choice that is `e` times less likely than the usual one.
const ODDNESS: f32 = 0.035;
/// How far the logarithm of a building's scale usually strays, and that of one of its proportions.
const SCALE_SPREAD: f32 = 0.2;
const PROPORTION_SPREAD: f32 = 0.13;
/// The negative logarithm of the chance of an addition that is foreign to a building.
const MISPLACED: f32 = 12.0;
/// How usual a built-in style is for a kind of building that does not list it, and a builder's own for any.
const UNSUITED: f32 = 0.002;
const OWN: f32 = 0.5;
/// How many times more unlikely a change is, in a kind of building that is known by its outline.
const SET_FORM: f32 = 6.0;
/// A style whose loss for being unlike the prompt is this much more is drawn `e` times less often.
const STYLE_SPREAD: f32 = 0.25;
/// A material this much further from a photo's colour is `e` times less likely.
const TONE_SPREAD: f32 = 0.04;

impl SearchSpace<'_> {
    /// In proportion to the negative logarithm of its likelihood.
    pub(super) fn oddness(&self, genome: &Genome) -> f32 {
        let archetype = genome.archetype;
        let usual = archetype.usual_size();
        let ratios = [0, 1, 2].map(|n| (genome.size[n] as f32 / usual[n] as f32).ln());
        let scale = ratios.iter().sum::<f32>() / 3.0;
        // A photo shows proportions, and leaves only the scale open.
        let spread = if self.photo.is_some() { 2.0 * PROPORTION_SPREAD } else { PROPORTION_SPREAD };
        let squares = |value: f32, spread: f32| (value / spread).powi(2) / 2.0;
        let size =
            squares(scale, SCALE_SPREAD) + ratios.iter().map(|ratio| squares(ratio - scale, spread)).sum::<f32>();

        let surprise = |is_there: bool, chance: f64| -(if is_there { chance } else { 1.0 - chance }).ln() as f32;
        let additions = surprise(genome.towers.is_some(), archetype.chance_of_towers())
            + surprise(genome.cupola.is_some(), archetype.chance_of_cupola());
        let additions = additions + if self.has_foreign_addition(genome) { MISPLACED } else { 0.0 };
        let changes = [genome.roof.is_some(), genome.pitch.is_some(), genome.cap.is_some()].map(f32::from);
        let changes = changes.iter().sum::<f32>() + genome.switches.len() as f32 + squares(genome.tower_rise.ln(), 0.4);

        let stock = |slot: Slot| slot.find(genome.materials.get(&slot)?);
        let materials: f32 =
            [Slot::Walls, Slot::Roof].into_iter().filter_map(stock).map(|own| -own.usualness.ln()).sum();
        let style = self.suitable_styles(archetype).into_iter().find(|(name, _)| *name == genome.style);
        let style = style.map_or(0.0, |(_, usualness)| -usualness.ln());
        let strictness = if archetype.has_set_form() && self.photo.is_none() { SET_FORM } else { 1.0 };
        ODDNESS * (size + strictness * (additions + changes) + style + materials)
    }

    /// Minarets beside anything but a mosque, a castle's towers on a house with plain windows, or a dome on timber.
    fn has_foreign_addition(&self, genome: &Genome) -> bool {
        let range = self.style(genome).treatment(VolumeKind::Range);
        let is_foreign = |towers: Towers| match towers.build {
            TowerBuild::Minaret => genome.archetype != Archetype::Mosque,
            TowerBuild::Belfry => range.framed,
            TowerBuild::Rooms | TowerBuild::Turret => range.has_plain_windows(),
        };
        genome.towers.is_some_and(is_foreign) || (genome.cupola.is_some() && range.framed)
    }

    /// The loss for a kind and a style that are far in meaning from the prompt.
    pub(super) fn remoteness(&self, genome: &Genome) -> f32 {
        self.affinities.kind_loss(genome.archetype) + self.style_loss(genome.archetype, &genome.style)
    }

    fn style_loss(&self, archetype: Archetype, style: &str) -> f32 {
        self.affinities.style_loss(style, self.suitable_styles(archetype).into_iter().map(|(name, _)| name))
    }

    /// Each with its weight: by how usual it is, and how near to the prompt.
    pub(super) fn style_choices(&self, archetype: Archetype) -> Vec<(&str, f32)> {
        let weighted =
            |(name, usualness): (_, f32)| (name, usualness * (-self.style_loss(archetype, name) / STYLE_SPREAD).exp());
        self.suitable_styles(archetype).into_iter().map(weighted).collect()
    }

    /// Those that were asked for, or else the archetype's and the builder's own, each with how usual it is.
    fn suitable_styles(&self, archetype: Archetype) -> Vec<(&str, f32)> {
        let suited = |name: &str| archetype.styles().iter().position(|own| *own == name);
        let unlisted =
            |name: &str| if self.styles.get(name).is_ok_and(|style| style.is_built_in) { UNSUITED } else { OWN };
        let weighted = |name| (name, suited(name).map_or_else(|| unlisted(name), |rank| 1.0 / (rank + 1) as f32));
        match self.requirements.styles() {
            [] => archetype
                .styles()
                .iter()
                .copied()
                .chain(self.own_styles.iter().map(String::as_str))
                .map(weighted)
                .collect(),
            named => named.iter().map(|name| weighted(name)).collect(),
        }
    }

    /// For walls or a roof, each with its weight: by how usual it is and, with a photo, how near in colour.
    pub(super) fn material_choices(&self, slot: Slot) -> Vec<(&str, f32)> {
        let among = match self.requirements.materials.get(&slot) {
            Some(choice) => Vec::from_iter(choice.among.iter().map(String::as_str)),
            None => slot.stock().iter().map(|stock| stock.material).collect(),
        };
        let seen = self.photo.and_then(|photo| match slot {
            Slot::Walls => Some(photo.colouring.walls),
            Slot::Roof => Some(photo.colouring.roof),
            _ => None,
        });
        let weight = |material: &str| {
            let distance = seen.zip(material.parse().ok()).map(|(seen, own)| seen.distance(Tone::of_material(&own)));
            let nearness = (-distance.unwrap_or(0.0) / TONE_SPREAD).exp().max(f32::MIN_POSITIVE.sqrt());
            slot.find(material).map_or(1.0, |stock| stock.usualness.sqrt()) * nearness
        };
        among.into_iter().map(|material| (material, weight(material))).collect()
    }
}
