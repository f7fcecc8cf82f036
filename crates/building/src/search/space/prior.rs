//! What is usual. A guide has no taste, so a building pays for each way in which it is odd.

use super::SearchSpace;
use crate::search::genome::{Archetype, Genome, TowerBuild};
use crate::search::photo::Tone;
use crate::search::stock::Slot;

/// The loss for a choice that is `e` times less likely than the usual one.
const ODDNESS: f32 = 0.035;
/// How far the logarithm of a building's scale usually strays, and that of one of its proportions.
const SCALE_SPREAD: f32 = 0.2;
const PROPORTION_SPREAD: f32 = 0.13;
/// The negative logarithm of the chance of minarets beside anything but a domed hall.
const MISPLACED: f32 = 12.0;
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
        let has_minarets = genome.towers.is_some_and(|towers| towers.build == TowerBuild::Minaret);
        let additions = additions + if has_minarets && archetype != Archetype::Basilica { MISPLACED } else { 0.0 };
        let changes = [genome.roof.is_some(), genome.pitch.is_some(), genome.cap.is_some()].map(f32::from);
        let changes = changes.iter().sum::<f32>() + genome.switches.len() as f32 + squares(genome.tower_rise.ln(), 0.4);

        let stock = |slot: Slot| slot.find(genome.materials.get(&slot)?);
        let materials: f32 =
            [Slot::Walls, Slot::Roof].into_iter().filter_map(stock).map(|own| -own.usualness.ln()).sum();
        ODDNESS * (size + additions + changes + materials)
    }

    /// Each with its weight.
    pub(super) fn style_choices(&self, archetype: Archetype) -> Vec<(&str, f32)> {
        let suited = |name: &str| archetype.styles().iter().position(|own| *own == name);
        let weighted = |name| (name, suited(name).map_or(0.5, |rank| 1.0 / (rank + 1) as f32));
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
