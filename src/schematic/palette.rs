//! Turning a file's numbered states into a build's palette.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use super::Fault;
use crate::block::{BlockState, Build, Grid, PaletteIndex};

/// A state as Litematica and structure files store it. Minecraft 26.3 renamed both keys.
#[derive(Deserialize)]
pub struct StoredState {
    #[serde(rename = "Name", alias = "id")]
    name: String,
    #[serde(rename = "Properties", alias = "properties", default)]
    properties: BTreeMap<String, String>,
}

/// Collects distinct states. Index 0 is air, so a new grid of zeros is empty.
pub struct Palette {
    states: Vec<BlockState>,
    indexes: HashMap<BlockState, PaletteIndex>,
}

impl Palette {
    pub const AIR: PaletteIndex = 0;

    pub fn new() -> Self {
        Self { states: vec![BlockState::air()], indexes: HashMap::from([(BlockState::air(), Self::AIR)]) }
    }

    pub fn add(&mut self, text: &str) -> Result<PaletteIndex, Fault> {
        let state: BlockState = text.parse()?;
        if let Some(&index) = self.indexes.get(&state) {
            return Ok(index);
        }
        let limit = u128::from(PaletteIndex::MAX) + 1;
        let index = self.states.len().try_into().map_err(|_| Fault::Limit { limit, what: "block states" })?;
        self.indexes.insert(state.clone(), index);
        self.states.push(state);
        Ok(index)
    }

    /// The index of each of `stored`, in order.
    pub fn add_all(&mut self, stored: &[StoredState]) -> Result<Vec<PaletteIndex>, Fault> {
        // Going through text gives every format the same checks.
        let text = |state: &StoredState| {
            let pairs: Vec<_> = state.properties.iter().map(|(key, value)| format!("{key}={value}")).collect();
            format!("{}[{}]", state.name, pairs.join(","))
        };
        stored.iter().map(|state| self.add(&text(state))).collect()
    }

    pub fn state(&self, index: PaletteIndex) -> &BlockState {
        &self.states[usize::from(index)]
    }

    pub fn into_build(self, cells: Grid<PaletteIndex>) -> Build {
        Build::new(self.states, cells)
    }
}

/// The entry that a cell of the file refers to.
pub fn look_up<T: Copy>(entries: &[T], stored: i64) -> Result<T, Fault> {
    let entry = usize::try_from(stored).ok().and_then(|index| entries.get(index));
    entry.copied().ok_or(Fault::PaletteIndex(stored))
}
