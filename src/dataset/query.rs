//! Filtering and sorting windows by what is known of them.

use std::cmp::Ordering;
use std::str::FromStr;

use rayon::prelude::*;

use super::{Entry, Labels, show};

/// Of those that start at the same place, the first is taken.
const OPERATORS: [(&str, Test); 7] = [
    ("!=", Test::Differs),
    ("<=", Test::Compares(Ordering::is_le)),
    (">=", Test::Compares(Ordering::is_ge)),
    ("=", Test::Equals),
    ("<", Test::Compares(Ordering::is_lt)),
    (">", Test::Compares(Ordering::is_gt)),
    ("~", Test::Contains),
];

/// Keys that mean something to Lancet, though no window may have them yet.
const OPTIONAL: [&str; 6] = ["style", "rating", "source", "builder", "licence", "permission"];

#[derive(Clone, Copy, Debug)]
enum Test {
    Equals,
    Differs,
    Contains,
    Compares(fn(Ordering) -> bool),
}

/// Such as `style=flowing`, `rating>=4` or `source~chapel`. Letter case does not matter.
#[derive(Clone, Debug)]
pub struct Condition {
    key: String,
    test: Test,
    value: Value,
}

impl FromStr for Condition {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let found = OPERATORS.iter().filter_map(|&(sign, test)| Some((text.split_once(sign)?, test)));
        let first = found.min_by_key(|((key, _), _)| key.len()).filter(|((key, _), _)| !key.trim().is_empty());
        let ((key, value), test) =
            first.ok_or("a condition is a key, one of = != < <= > >= ~, and a value, such as rating>=4")?;
        Ok(Self { key: key.trim().into(), test, value: Value::of(value) })
    }
}

impl Condition {
    fn holds(&self, entry: &Entry, labels: &Labels) -> bool {
        let (found, wanted) = (look_up(entry, labels, &self.key), &self.value);
        match self.test {
            Test::Equals => found.text == wanted.text,
            Test::Differs => found.text != wanted.text,
            Test::Contains => found.text.contains(&wanted.text),
            Test::Compares(accepts) => found.class() == wanted.class() && accepts(found.compare(wanted)),
        }
    }
}

/// A key, with `-` before it for the largest first.
#[derive(Clone, Debug)]
pub struct Order {
    key: String,
    is_falling: bool,
}

impl FromStr for Order {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let key = text.trim().strip_prefix('-').unwrap_or(text).trim();
        let order = Self { key: key.into(), is_falling: text.trim().starts_with('-') };
        if key.is_empty() {
            Err("give a key to sort by, such as height, or -height for the largest first")
        } else {
            Ok(order)
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Query {
    /// All must hold.
    pub conditions: Vec<Condition>,
    /// The later ones settle ties.
    pub orders: Vec<Order>,
}

impl Query {
    /// A key that none of `entries` has, which is likely mistyped.
    pub fn unknown_key(&self, entries: &[Entry]) -> Option<&str> {
        let mut keys =
            self.conditions.iter().map(|condition| &condition.key).chain(self.orders.iter().map(|order| &order.key));
        let is_known = |key: &String| {
            let has = |entry: &Entry| !look_up(entry, &entry.window.all_labels(), key).text.is_empty();
            entries.is_empty() || OPTIONAL.contains(&key.to_lowercase().as_str()) || entries.iter().any(has)
        };
        keys.find(|key| !is_known(key)).map(String::as_str)
    }

    pub fn apply(&self, entries: Vec<Entry>) -> Vec<Entry> {
        if self.conditions.is_empty() && self.orders.is_empty() {
            return entries;
        }
        let keyed = entries.into_par_iter().filter_map(|entry| {
            let labels = entry.window.all_labels();
            let keys = Vec::from_iter(self.orders.iter().map(|order| look_up(&entry, &labels, &order.key)));
            self.conditions.iter().all(|condition| condition.holds(&entry, &labels)).then_some((keys, entry))
        });
        let mut keyed: Vec<_> = keyed.collect();
        let compare = |(order, (a, b)): (&Order, (&Value, &Value))| {
            a.class().cmp(&b.class()).then(if order.is_falling { b.compare(a) } else { a.compare(b) })
        };
        keyed.sort_by(|(a, _), (b, _)| {
            self.orders.iter().zip(a.iter().zip(b)).map(compare).fold(Ordering::Equal, Ordering::then)
        });
        keyed.into_iter().map(|(_, entry)| entry).collect()
    }
}

/// What a key stands for, in lower case. It is empty where a window lacks the key.
#[derive(Clone, Debug)]
struct Value {
    text: String,
    number: Option<f64>,
}

impl Value {
    fn of(text: &str) -> Self {
        Self {
            text: text.trim().to_lowercase(),
            number: text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
        }
    }

    /// Numbers come before words, and what is missing comes last.
    fn class(&self) -> (bool, bool) {
        (self.text.is_empty(), self.number.is_none())
    }

    /// With another of its class.
    fn compare(&self, other: &Self) -> Ordering {
        self.number.zip(other.number).map_or_else(|| self.text.cmp(&other.text), |(a, b)| a.total_cmp(&b))
    }
}

/// A label, or else one of the other things that `list` shows.
fn look_up(Entry { id, dataset, window, .. }: &Entry, labels: &Labels, key: &str) -> Value {
    let (lower, provenance) = (key.to_lowercase(), &window.provenance);
    let label =
        labels.get(key).or_else(|| labels.iter().find(|(own, _)| own.to_lowercase() == lower).map(|(_, value)| value));
    let other = || match lower.as_str() {
        "id" => Some(id.clone()),
        "dataset" => Some(dataset.to_string()),
        "split" => Some(window.split.name().into()),
        "reviewed" => Some(window.is_reviewed.to_string()),
        "origin" => Some(provenance.origin.name().into()),
        "source" => provenance.source.clone(),
        "builder" => provenance.builder.clone(),
        "licence" | "permission" => provenance.licence.clone(),
        _ => None,
    };
    Value::of(&label.map(show).or_else(other).unwrap_or_default())
}
