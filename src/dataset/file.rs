//! The window file, in which a diff shows the window. `docs/datasets.md` describes it.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Labels, MAX_SIZE, Provenance, Split, Window, fits};
use crate::block::{BlockState, Build, Grid, PaletteIndex};
use crate::files::{self, Error};
use crate::game::DataVersion;
use crate::text::dimensions;
use crate::window::Token;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Record {
    format: u32,
    data_version: DataVersion,
    split: Split,
    /// From front to back, each in rows from the top.
    layers: Vec<String>,
    #[serde(default)]
    labels: Labels,
    provenance: Provenance,
    palette: BTreeMap<char, String>,
}

impl Window {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let window = Self::read_unchecked(path)?;
        window.check_labels().map_err(|fault| Error::Malformed { path: path.into(), fault: fault.to_string() })?;
        Ok(window)
    }

    /// Its labels may be at odds with it, so that relabelling can mend them.
    pub(super) fn read_unchecked(path: &Path) -> Result<Self, Error> {
        let Record { data_version, split, layers, labels, provenance, palette, .. } =
            files::parse_toml(path, &files::read_text(path)?, FORMAT)?;
        let build = decode(&layers, &palette).map_err(|fault| Error::Malformed { path: path.into(), fault })?;
        Ok(Self { build, data_version, split, labels, provenance })
    }

    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let Self { build, data_version, split, labels, provenance } = self.clone();
        let (layers, palette) = encode(&build);
        files::write_toml(path, &Record { format: FORMAT, data_version, split, layers, labels, provenance, palette })
    }
}

/// Each state gets its token's glyph or, if that is taken, a letter that is no token's.
fn encode(build: &Build) -> (Vec<String>, BTreeMap<char, String>) {
    let is_spare = |&c: &char| c.is_alphanumeric() && Token::ALL.iter().all(|token| token.glyph() != c);
    let mut spares = ('0'..=char::MAX).filter(is_spare);
    let mut palette = BTreeMap::new();
    let mut glyphs = Vec::new();
    for state in build.palette() {
        let own = Some(Token::of(state).glyph()).filter(|glyph| !palette.contains_key(glyph));
        let glyph = own.or_else(|| spares.next()).expect("Unicode has more letters than a palette has states");
        palette.insert(glyph, state.to_string());
        glyphs.push(glyph);
    }

    let [width, height, depth] = build.size();
    let glyph = |pos| glyphs[usize::from(build.cells()[pos])];
    let layer = |z| (0..height).rev().flat_map(|y| (0..width).map(move |x| glyph([x, y, z])).chain(['\n'])).collect();
    ((0..depth).rev().map(layer).collect(), palette)
}

fn decode(layers: &[String], palette: &BTreeMap<char, String>) -> Result<Build, String> {
    let states = palette.values().map(|text| text.parse::<BlockState>().map_err(|fault| fault.to_string()));
    let states = states.collect::<Result<Vec<_>, _>>()?;
    let indexes: HashMap<char, PaletteIndex> = palette.keys().copied().zip(0..=PaletteIndex::MAX).collect();

    let layers: Vec<Vec<&str>> =
        layers.iter().map(|layer| layer.lines().map(str::trim).filter(|row| !row.is_empty()).collect()).collect();
    let first_row = layers.first().and_then(|rows| rows.first()).ok_or("its first layer has no rows")?;
    let size @ [width, height, depth] = [first_row.chars().count(), layers[0].len(), layers.len()];
    if !fits(size) {
        return Err(format!("it is {}, and the limit is {}", dimensions(size), dimensions(MAX_SIZE)));
    }

    let mut cells = Grid::filled(size, 0);
    for (layer, rows) in layers.iter().enumerate() {
        if rows.len() != height {
            return Err(format!("layer {} has {} rows where the first has {height}", layer + 1, rows.len()));
        }
        for (row, text) in rows.iter().enumerate() {
            let place = || format!("row {} of layer {}", row + 1, layer + 1);
            let length = text.chars().count();
            if length != width {
                return Err(format!("{} has {length} characters where the first row has {width}", place()));
            }
            for (x, glyph) in text.chars().enumerate() {
                let index =
                    indexes.get(&glyph).ok_or_else(|| format!("{glyph:?} in {} is not in the palette", place()))?;
                cells[[x, height - 1 - row, depth - 1 - layer]] = *index;
            }
        }
    }
    Ok(Build::new(states, cells))
}
