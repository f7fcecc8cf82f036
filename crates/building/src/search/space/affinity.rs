//! How near a prompt is in meaning to each kind of building.
//!
//! A guide tells kinds apart far better from their names than from pictures of blocks.

use super::SearchSpace;
use crate::search::genome::Archetype::{self, *};

/// The loss for a kind whose affinity is 1 less than the best's.
const AFFINITY_WEIGHT: f32 = 5.0;

const DESCRIPTIONS: [(Archetype, &str); 21] = [
    (Chapel, "a gothic chapel"),
    (Church, "a parish church"),
    (Cathedral, "a cathedral"),
    (Hall, "a medieval great hall"),
    (Tower, "a bell tower"),
    (Gatehouse, "a gatehouse"),
    (Quad, "a university college"),
    (Castle, "a castle"),
    (House, "a manor house"),
    (Abbey, "a monastery"),
    (Cottage, "a little cottage"),
    (Terrace, "a street of town houses"),
    (Palace, "a royal palace"),
    (Barn, "a farm barn"),
    (Keep, "a fortified keep"),
    (Basilica, "a mosque with a dome"),
    (Rotunda, "a round domed building"),
    (Beacon, "a lighthouse"),
    (Beacon, "a wizard's tower"),
    (Beacon, "a pagoda"),
    (Arena, "a roman amphitheatre"),
];

/// The texts that [`SearchSpace::affinities`] compares a prompt with.
pub fn kind_descriptions() -> Vec<&'static str> {
    DESCRIPTIONS.map(|(_, description)| description).into()
}

impl SearchSpace<'_> {
    /// 0 for the kind that is nearest to the prompt, and for any if there are no affinities.
    pub(super) fn remoteness(&self, archetype: Archetype) -> f32 {
        let affinities = || DESCRIPTIONS.iter().map(|&(kind, _)| kind).zip(self.affinities.iter().copied());
        let best = affinities().map(|(_, affinity)| affinity).fold(-1.0, f32::max);
        let own =
            affinities().filter(|&(kind, _)| kind == archetype).map(|(_, affinity)| affinity).fold(-1.0, f32::max);
        AFFINITY_WEIGHT * (best - own)
    }
}
