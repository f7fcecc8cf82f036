//! Labels: what a user says of a window, laid over what can be measured.

use std::fmt;
use std::str::FromStr;

use toml::Value;

use super::window::{Labels, Provenance, Split, SplitSource, Window};
use crate::{Anatomy, Zones, is_symmetric};

pub const DEFAULT_KIND: &str = "window";
/// The styles of tracery, in the order in which they arose. Any other word is allowed too.
pub const STYLES: [&str; 7] = ["y", "intersecting", "geometric", "reticulated", "flowing", "perpendicular", "tudor"];
/// Measurements that a user may correct.
const COUNTS: [&str; 7] = ["width", "height", "depth", "lights", "tracery_rows", "light_rows", "sill_rows"];
const ZONES: [&str; 3] = ["tracery_rows", "light_rows", "sill_rows"];
/// Other keys that mean something to Lancet.
const WORDS: [&str; 7] = ["kind", "style", "split", "symmetric", "rating", "builder", "licence"];
const MAX_COUNT: usize = 1000;

#[derive(Debug, thiserror::Error)]
pub enum BadLabel {
    #[error("a label is KEY=VALUE, such as style=geometric; KEY= removes it")]
    Syntax,
    #[error("{0} must be a whole number from 0 to {MAX_COUNT}")]
    NotACount(&'static str),
    #[error("split must be train, validation or test")]
    Split,
    #[error("split belongs at the top of the file, not under [labels]")]
    MisplacedSplit,
    #[error("tracery_rows, light_rows and sill_rows must add up to the window's {0} rows")]
    Zones(usize),
}

impl BadLabel {
    /// The labels that may be at fault.
    pub(super) fn keys(&self) -> &[&'static str] {
        match self {
            Self::NotACount(key) => std::slice::from_ref(key),
            Self::Zones(_) => &ZONES,
            Self::Syntax | Self::Split | Self::MisplacedSplit => &["split"],
        }
    }
}

/// `KEY=VALUE` as a user types it. An empty value removes the label.
#[derive(Clone, Debug)]
pub struct Assignment {
    key: String,
    value: String,
}

impl FromStr for Assignment {
    type Err = BadLabel;

    fn from_str(text: &str) -> Result<Self, BadLabel> {
        let (key, value) = text.split_once('=').filter(|(key, _)| !key.trim().is_empty()).ok_or(BadLabel::Syntax)?;
        Ok(Self::new(key, value))
    }
}

impl fmt::Display for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.key, self.value)
    }
}

impl Assignment {
    pub fn new(key: &str, value: &str) -> Self {
        Self::exact(canonical_key(key.trim()), value)
    }

    /// For a key that a window already has, however it is spelled.
    pub(super) fn exact(key: &str, value: &str) -> Self {
        Self { key: key.into(), value: value.trim().into() }
    }

    pub fn key(&self) -> &str {
        &self.key
    }
}

/// Lancet's spelling of a key that means something to it. Any other key stays as it is.
pub(super) fn canonical_key(key: &str) -> &str {
    if key.eq_ignore_ascii_case("license") {
        return "licence";
    }
    COUNTS.into_iter().chain(WORDS).find(|known| known.eq_ignore_ascii_case(key)).unwrap_or(key)
}

pub(super) fn is_numeric_key(key: &str) -> bool {
    key == "rating" || COUNTS.contains(&key)
}

/// A value as it was typed.
pub fn show(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// `2` and `4.5` are numbers, but `02`, `1.20` and `1e3` stay as they were typed.
fn typed(text: &str) -> Value {
    let fraction = text.parse::<f64>().ok().filter(|number| number.is_finite());
    let readings = [
        text.parse::<i64>().ok().map(Value::from),
        fraction.map(Value::from),
        text.parse::<bool>().ok().map(Value::from),
    ];
    readings.into_iter().flatten().find(|value| show(value) == text).unwrap_or_else(|| text.into())
}

impl Window {
    /// Applies all of `assignments`, in order.
    pub fn relabelled(mut self, assignments: &[Assignment]) -> Result<Self, BadLabel> {
        for Assignment { key, value } in assignments {
            if key == "split" && value.is_empty() {
                self.split_source = SplitSource::Dealt;
            } else if key == "split" {
                let named = Split::ALL.into_iter().find(|split| split.name().eq_ignore_ascii_case(value));
                self.split = named.ok_or(BadLabel::Split)?;
                self.split_source = SplitSource::ByHand;
            } else if value.is_empty() {
                self.labels.remove(key);
            } else {
                self.labels.insert(key.clone(), typed(value));
            }
        }
        self.check_labels().map(|()| self)
    }

    pub(super) fn check_labels(&self) -> Result<(), BadLabel> {
        if let Some(key) = COUNTS.into_iter().find(|&key| self.labels.contains_key(key) && self.count(key).is_none()) {
            return Err(BadLabel::NotACount(key));
        }
        if self.labels.contains_key("split") {
            return Err(BadLabel::MisplacedSplit);
        }
        let given = self.given_zones();
        let height = self.build.size()[1];
        let rows: usize = given.iter().flatten().sum();
        if rows > height || (rows < height && !given.contains(&None)) {
            return Err(BadLabel::Zones(height));
        }
        Ok(())
    }

    pub(super) fn forget_measurements(&mut self) {
        self.labels.retain(|key, _| !COUNTS.contains(&key.as_str()));
    }

    pub fn kind(&self) -> String {
        self.labels.get("kind").map_or(DEFAULT_KIND.into(), show)
    }

    /// Whether a model of `kind` learns from it, or is measured on it.
    pub fn is_accepted_as(&self, kind: &str) -> bool {
        self.is_reviewed && self.kind().eq_ignore_ascii_case(kind)
    }

    /// Its provenance, in which a label called `builder` or `licence` takes precedence.
    pub fn credit(&self) -> Provenance {
        let licence = self.labels.get("licence").map(show).or_else(|| self.provenance.licence.clone());
        Provenance { builder: self.builder(), licence, ..self.provenance.clone() }
    }

    /// Who built it, which may be several people.
    pub fn builder(&self) -> Option<String> {
        self.labels.get("builder").map(show).or_else(|| self.provenance.builder.clone())
    }

    /// In lower case, so that `Y` and `y` are one style.
    pub fn style(&self) -> Option<String> {
        self.labels.get("style").map(|style| show(style).trim().to_lowercase()).filter(|style| !style.is_empty())
    }

    /// Its rows, unless the user says otherwise.
    pub fn height(&self) -> usize {
        self.count("height").unwrap_or(self.build.size()[1])
    }

    /// Its layers, unless the user says otherwise.
    pub fn depth(&self) -> usize {
        self.count("depth").unwrap_or(self.build.size()[2])
    }

    /// As measured, with the user's corrections.
    pub fn anatomy(&self) -> Anatomy {
        self.corrected(Anatomy::measure(&self.tokens()))
    }

    fn corrected(&self, measured: Anatomy) -> Anatomy {
        Anatomy {
            width: self.count("width").unwrap_or(measured.width),
            lights: self.count("lights").unwrap_or(measured.lights),
            zones: corrected(measured.zones, self.given_zones()),
            ..measured
        }
    }

    /// Every measurement and every label of the user's, which win.
    pub fn all_labels(&self) -> Labels {
        let tokens = self.tokens();
        let Anatomy { width, lights, zones, .. } = self.corrected(Anatomy::measure(&tokens));
        let counts = [width, self.height(), self.depth(), lights, zones.tracery, zones.lights, zones.sill];
        let counts = COUNTS.into_iter().zip(counts.map(|count| Value::from(count as i64)));
        let words = [("kind", DEFAULT_KIND.into()), ("symmetric", is_symmetric(&tokens).into())];
        counts.chain(words).map(|(key, value)| (key.into(), value)).chain(self.labels.clone()).collect()
    }

    fn count(&self, key: &str) -> Option<usize> {
        show(self.labels.get(key)?).parse().ok().filter(|&count| count <= MAX_COUNT)
    }

    fn given_zones(&self) -> [Option<usize>; 3] {
        ZONES.map(|key| self.count(key))
    }
}

/// Zones that were not given make up the difference: the lights first, the sill last.
fn corrected(measured: Zones, [tracery, lights, sill]: [Option<usize>; 3]) -> Zones {
    let height = measured.tracery + measured.lights + measured.sill;
    let room = height - tracery.unwrap_or(0) - lights.unwrap_or(0);
    let sill = sill.unwrap_or(if tracery.and(lights).is_some() { room } else { measured.sill.min(room) });
    let above = height - sill;
    let tracery = tracery.or(lights.map(|lights| above - lights)).unwrap_or(measured.tracery.min(above));
    Zones { tracery, lights: above - tracery, sill }
}
