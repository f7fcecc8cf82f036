//! The window file, in which a diff shows the window. `docs/datasets.md` describes it.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::path::Path;

use lancet_blocks::game::DataVersion;
use lancet_blocks::{BadState, BlockState, Build, Grid, PaletteIndex};
use lancet_support::files::{self, Error};
use lancet_support::record;
use lancet_support::text::dimensions;
use serde::{Deserialize, Serialize};
use toml::de::DeTable;

use super::comments::{comments, merged};
use super::window::{Labels, MAX_SIZE, Provenance, Split, SplitSource, Window, fits};
use crate::Token;

/// Format 2 adds `reviewed` and `sampled_as`. A window that needs neither is written in format 1, which every release reads.
const FORMAT: u32 = 2;
/// How a split came about is noted in a comment, so that files stay in format 1. If a tool drops the comment, or the
/// user changes the split under it, the split counts as theirs.
const DEALT_NOTE: &str = "# Split dealt by Lancet: ";
const BY_HAND_NOTE: &str = "# Split set by hand";

/// The states that have been parsed, by their text. Windows of one building have much the same palette.
#[derive(Default)]
pub(super) struct StateCache(HashMap<String, BlockState, foldhash::fast::RandomState>);

impl StateCache {
    fn parse(&mut self, text: &str) -> Result<BlockState, BadState> {
        if !self.0.contains_key(text) {
            self.0.insert(text.into(), text.parse()?);
        }
        Ok(self.0[text].clone())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct WindowRecord {
    format: u32,
    data_version: DataVersion,
    split: Split,
    reviewed: Option<bool>,
    /// From front to back, each in rows from the top.
    layers: Vec<String>,
    #[serde(default)]
    labels: Labels,
    provenance: Provenance,
    palette: BTreeMap<char, String>,
}

impl Window {
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::read_with(path, &mut StateCache::default())
    }

    pub(super) fn read_with(path: &Path, state_cache: &mut StateCache) -> Result<Self, Error> {
        Self::from_text(path, &files::read_text(path)?, state_cache)
    }

    pub(super) fn from_text(path: &Path, text: &str, state_cache: &mut StateCache) -> Result<Self, Error> {
        let window = Self::parse(path, text, state_cache)?;
        window.check_labels().map_err(|fault| {
            let key = fault.keys().iter().find(|&&key| window.labels.contains_key(key));
            FaultPlace::Key("labels", key.copied().unwrap_or_default().into()).blame(path, text, fault)
        })?;
        Ok(window)
    }

    /// Its labels are not checked, so that relabelling can mend them.
    pub(super) fn read_unchecked(path: &Path) -> Result<Self, Error> {
        Self::parse(path, &files::read_text(path)?, &mut StateCache::default())
    }

    fn parse(path: &Path, text: &str, state_cache: &mut StateCache) -> Result<Self, Error> {
        let WindowRecord { data_version, split, reviewed, layers, labels, provenance, palette, .. } =
            record::parse(path, text, FORMAT)?;
        let build = decode(&layers, &palette, state_cache).map_err(|(place, fault)| place.blame(path, text, fault))?;
        let split_source = match text.lines().map(str::trim).find(|line| is_split_note(line)) {
            Some(note) if note.strip_prefix(DEALT_NOTE) == Some(split.name()) => SplitSource::Dealt,
            Some(_) => SplitSource::ByHand,
            None => SplitSource::Unmarked,
        };
        let is_reviewed = reviewed.unwrap_or(true);
        Ok(Self { build, data_version, split, split_source, is_reviewed, labels, provenance })
    }

    /// Writes a new file, or replaces one of Lancet's own.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        files::write(path, self.with_split_note(&self.to_toml(path)?).as_bytes())
    }

    /// Replaces the user's file, which keeps its comments, its permissions and its symbolic link.
    pub(super) fn rewrite(&self, path: &Path) -> Result<(), Error> {
        let stored = files::read_text(path)?;
        let old = without_split_note(&stored);
        let new = self.to_toml(path)?;
        let commented = comments(&old).next().and_then(|_| {
            let has_same_blocks = Self::parse(path, &old, &mut StateCache::default()).ok()?.build == self.build;
            let untouched: &[_] = if has_same_blocks { &["layers", "palette"] } else { &[] };
            merged(&old, &new, untouched, self.split_note().as_deref())
        });
        let text = commented.unwrap_or_else(|| self.with_split_note(&new));
        if text == stored { Ok(()) } else { files::rewrite(path, text.as_bytes()) }
    }

    fn to_toml(&self, path: &Path) -> Result<String, Error> {
        let Self { build, data_version, split, is_reviewed, labels, provenance, .. } = self.clone();
        let (layers, palette) = encode(&build);
        let format = if is_reviewed && provenance.sampled_as.is_none() { 1 } else { FORMAT };
        let reviewed = (!is_reviewed).then_some(false);
        record::to_text(
            path,
            &WindowRecord { format, data_version, split, reviewed, layers, labels, provenance, palette },
        )
    }

    fn split_note(&self) -> Option<String> {
        match self.split_source {
            SplitSource::Dealt => Some(format!("{DEALT_NOTE}{}", self.split.name())),
            SplitSource::ByHand => Some(BY_HAND_NOTE.into()),
            SplitSource::Unmarked => None,
        }
    }

    fn with_split_note(&self, toml: &str) -> String {
        self.split_note().map_or(toml.into(), |note| toml.replacen("\nsplit = ", &format!("\n{note}\nsplit = "), 1))
    }
}

fn is_split_note(comment: &str) -> bool {
    let dealt = comment.strip_prefix(DEALT_NOTE);
    comment == BY_HAND_NOTE || Split::ALL.iter().any(|split| dealt == Some(split.name()))
}

fn without_split_note(text: &str) -> String {
    let Some((start, _)) = comments(text).find(|(_, comment)| is_split_note(comment)) else { return text.into() };
    let end = text[start..].find('\n').map_or(text.len(), |length| start + length + 1);
    [&text[..start], &text[end..]].concat()
}

/// Where a fault lies in a file that is sound as TOML.
enum FaultPlace {
    /// A table and a key in it.
    Key(&'static str, String),
    /// A layer and a row of it, which count from 0.
    Row(usize, usize),
}

impl FaultPlace {
    fn blame(&self, path: &Path, text: &str, fault: impl Display) -> Error {
        files::malformed_after(path, &text.as_bytes()[..self.offset(text).unwrap_or(0)], fault)
    }

    fn offset(&self, text: &str) -> Option<usize> {
        let file = DeTable::parse(text).ok()?.into_inner();
        match *self {
            Self::Key(table, ref key) => Some(file.get(table)?.get_ref().get(key.as_str())?.span().start),
            Self::Row(layer, row) => {
                let layers = file.get("layers")?;
                let span = layers.get_ref().get(layer).unwrap_or(layers).span();
                let mut end = span.start;
                let lines = text[span.clone()].split_inclusive('\n').map(|line| {
                    end += line.len();
                    (end - line.len(), line.trim().trim_matches(['"', '\'']))
                });
                let start = lines.filter(|(_, line)| !line.is_empty()).nth(row).map(|(start, _)| start);
                start.or(Some(span.start))
            }
        }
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

fn decode(
    layers: &[String],
    palette: &BTreeMap<char, String>,
    state_cache: &mut StateCache,
) -> Result<Build, (FaultPlace, String)> {
    let parse = |(glyph, text): (&char, &String)| {
        state_cache.parse(text).map_err(|fault| (FaultPlace::Key("palette", glyph.to_string()), fault.to_string()))
    };
    let states = palette.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
    let glyphs = Vec::from_iter(palette.keys().copied());

    let layers: Vec<Vec<&str>> =
        layers.iter().map(|layer| layer.lines().map(str::trim).filter(|row| !row.is_empty()).collect()).collect();
    // The row or layer that was mistyped is the odd one out, even if it is the first.
    let width = median(layers.iter().flatten().map(|row| row.chars().count()));
    let size @ [_, height, depth] = [width, median(layers.iter().map(Vec::len)), layers.len()];
    if size.contains(&0) {
        return Err((FaultPlace::Row(0, 0), "its layers have no rows".into()));
    }
    if !fits(size) {
        return Err((
            FaultPlace::Row(0, 0),
            format!("it is {}, and the limit is {}", dimensions(size), dimensions(MAX_SIZE)),
        ));
    }

    let mut cells = Grid::filled(size, 0);
    for (layer, rows) in layers.iter().enumerate() {
        if rows.len() != height {
            let fault = format!("layer {} has {} rows where others have {height}", layer + 1, rows.len());
            return Err((FaultPlace::Row(layer, 0), fault));
        }
        for (row, text) in rows.iter().enumerate() {
            let here = || FaultPlace::Row(layer, row);
            let name = || format!("row {} of layer {}", row + 1, layer + 1);
            let length = text.chars().count();
            if length != width {
                return Err((here(), format!("{} has {length} characters where others have {width}", name())));
            }
            for (x, glyph) in text.chars().enumerate() {
                let index = glyphs.binary_search(&glyph).ok().and_then(|index| PaletteIndex::try_from(index).ok());
                cells[[x, height - 1 - row, depth - 1 - layer]] =
                    index.ok_or_else(|| (here(), format!("{glyph:?} in {} is not in the palette", name())))?;
            }
        }
    }
    Ok(Build::new(states, cells))
}

fn median(numbers: impl Iterator<Item = usize>) -> usize {
    let mut numbers = Vec::from_iter(numbers);
    numbers.sort_unstable();
    numbers.get(numbers.len() / 2).copied().unwrap_or(0)
}
