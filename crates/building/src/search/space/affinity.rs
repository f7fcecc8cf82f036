//! How near a prompt is in meaning to each kind of building, and to each style.
//!
//! A guide tells those apart far better from their names than from pictures of blocks.

use crate::search::Requirements;
use crate::search::genome::Archetype::{self, *};

/// The loss for a kind whose affinity is 1 less than the best's.
const KIND_WEIGHT: f32 = 5.0;
/// The same for a style.
const STYLE_WEIGHT: f32 = 2.5;

const KINDS: [(Archetype, &str); 24] = [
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
    (Basilica, "a domed basilica"),
    (Rotunda, "a round domed building"),
    (Lighthouse, "a lighthouse"),
    (Beacon, "a wizard's tower"),
    (Pagoda, "a pagoda"),
    (Arena, "a roman amphitheatre"),
    (TownHall, "a town hall with a clock tower"),
    (Temple, "a greek temple"),
    (Mosque, "a mosque"),
];

const STYLES: [(&str, &str); 13] = [
    ("early-english", "rugged medieval stone architecture"),
    ("decorated", "ornate gothic architecture"),
    ("perpendicular", "english gothic architecture"),
    ("tudor", "red brick tudor architecture"),
    ("oxford", "cotswold stone collegiate architecture"),
    ("classical", "classical baroque architecture with columns"),
    ("georgian", "georgian brick architecture"),
    ("flemish", "flemish architecture with stepped gables"),
    ("ottoman", "ottoman islamic architecture"),
    ("timber-frame", "half-timbered architecture"),
    ("cob", "rustic thatched architecture"),
    ("lighthouse", "whitewashed seaside architecture"),
    ("japanese", "traditional japanese architecture"),
];

/// How like the prompt each description is, from -1 to 1. A list is empty if there is nothing to choose.
#[derive(Clone, Debug, Default)]
pub struct Affinities {
    kinds: Vec<f32>,
    styles: Vec<f32>,
}

impl Affinities {
    /// `compare` gives the prompt's affinity with each of some texts. It is asked only of what the words leave open.
    pub fn measure<E>(
        requirements: &Requirements,
        mut compare: impl FnMut(&[&str]) -> Result<Vec<f32>, E>,
    ) -> Result<Self, E> {
        let mut ask = |is_open, texts: &[&str]| if is_open { compare(texts) } else { Ok(Vec::new()) };
        Ok(Self {
            kinds: ask(requirements.archetypes().len() > 1, &KINDS.map(|(_, text)| text))?,
            styles: ask(requirements.styles().len() != 1, &STYLES.map(|(_, text)| text))?,
        })
    }

    /// 0 for the kind that is nearest to the prompt.
    pub(super) fn kind_loss(&self, archetype: Archetype) -> f32 {
        let own = KINDS.iter().zip(&self.kinds).find(|((kind, _), _)| *kind == archetype);
        own.map_or(0.0, |(_, own)| KIND_WEIGHT * (self.kinds.iter().copied().fold(-1.0, f32::max) - own))
    }

    /// 0 for the nearest of `among`, and for a builder's own style, which only its pictures can speak for.
    pub(super) fn style_loss<'a>(&self, style: &str, among: impl Iterator<Item = &'a str>) -> f32 {
        let affinity = |name: &str| Some(*STYLES.iter().zip(&self.styles).find(|((own, _), _)| *own == name)?.1);
        affinity(style).map_or(0.0, |own| STYLE_WEIGHT * (among.filter_map(affinity).fold(own, f32::max) - own))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Styles;

    #[test]
    fn every_kind_and_every_built_in_style_is_described() {
        assert!(Archetype::ALL.iter().all(|kind| KINDS.iter().any(|(own, _)| own == kind)));
        let styles = Styles::built_in();
        assert_eq!(Vec::from_iter(styles.all().iter().map(|style| &style.name)), STYLES.map(|(name, _)| name));
        assert!(Archetype::ALL.iter().flat_map(|kind| kind.styles()).all(|name| styles.get(name).is_ok()));
    }
}
