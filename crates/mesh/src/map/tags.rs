//! What an element's tags say, by the Simple 3D Buildings scheme.

use lancet_building::massing::Purpose;

use crate::material::Srgba;
use crate::units::{FOOT, INCH};

const KEYS: [&str; 13] = [
    "name",
    "name:en",
    "type",
    "operator",
    "amenity",
    "landuse",
    "historic",
    "tourism",
    "man_made",
    "tunnel",
    "height",
    "min_height",
    "location",
];
const PREFIXES: [&str; 3] = ["building", "roof:", "tower:"];

/// The colours of CSS that mappers use most.
const COLOURS: [(&str, u32); 30] = [
    ("black", 0x000000),
    ("white", 0xffffff),
    ("gray", 0x808080),
    ("darkgray", 0x606060),
    ("dimgray", 0x696969),
    ("lightgray", 0xd3d3d3),
    ("slategray", 0x708090),
    ("silver", 0xc0c0c0),
    ("red", 0xb04030),
    ("darkred", 0x8b0000),
    ("maroon", 0x800000),
    ("firebrick", 0xb22222),
    ("brown", 0x805030),
    ("sienna", 0xa0522d),
    ("orange", 0xe08a30),
    ("salmon", 0xfa8072),
    ("pink", 0xffc0cb),
    ("tan", 0xd2b48c),
    ("beige", 0xe8dcb8),
    ("wheat", 0xf5deb3),
    ("cream", 0xfffdd0),
    ("ivory", 0xfffff0),
    ("yellow", 0xf0d870),
    ("gold", 0xffd700),
    ("green", 0x408060),
    ("darkgreen", 0x205030),
    ("lightgreen", 0x90c8a0),
    ("teal", 0x008080),
    ("blue", 0x4060b0),
    ("lightblue", 0xadd8e6),
];

/// How each material usually looks.
const MATERIALS: [(&str, u32); 16] = [
    ("brick", 0x966152),
    ("stone", 0x8a8a88),
    ("sandstone", 0xd9cc9c),
    ("limestone", 0xe0d6aa),
    ("marble", 0xebe5de),
    ("plaster", 0xebe5de),
    ("concrete", 0x888888),
    ("wood", 0x725430),
    ("roof_tiles", 0x966152),
    ("tile", 0x966152),
    ("slate", 0x3a3a3c),
    ("lead", 0x484849),
    ("metal", 0x848686),
    ("copper", 0x52a284),
    ("thatch", 0xa2824e),
    ("gold", 0xf6d03d),
];

/// Only those that bear on buildings are kept.
#[derive(Clone, Debug, Default)]
pub struct MapTags(Vec<(String, String)>);

impl MapTags {
    /// More than any real element has of the kinds that are kept.
    const MOST: usize = 100;

    pub fn insert(&mut self, key: String, value: String) {
        let key = key.trim().to_lowercase().replace("color", "colour");
        if self.0.len() < Self::MOST
            && (KEYS.contains(&key.as_str()) || PREFIXES.iter().any(|prefix| key.starts_with(prefix)))
        {
            let is_name = key.starts_with("name") || key == "operator";
            self.0.push((key, if is_name { value.trim().into() } else { value.trim().to_lowercase() }));
        }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(own, value)| own == key && !value.is_empty()).map(|(_, value)| value.as_str())
    }

    pub fn is_building(&self) -> bool {
        self.get("building").is_some_and(|kind| !["no", "entrance"].contains(&kind))
            && self.get("location") != Some("underground")
    }

    pub fn is_part(&self) -> bool {
        self.get("building:part").is_some_and(|kind| kind != "no")
    }

    /// Whether it is named ground that buildings stand on, such as a college or a monastery.
    pub fn is_site(&self) -> bool {
        let has_use = ["amenity", "landuse", "historic", "tourism"].iter().any(|key| self.get(key).is_some());
        has_use && self.get("name").is_some() && !self.is_building() && !self.is_part()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        ["name", "name:en"].into_iter().filter_map(|key| self.get(key))
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        decimal(self.get(key)?.split(';').next()?)
    }

    /// From `12`, `12,5 m`, `40 ft` or `7'4"`.
    pub fn metres(&self, key: &str) -> Option<f64> {
        let text = self.get(key)?.split(';').next()?.trim();
        if let Some((feet, inches)) =
            text.split_once('\'').or_else(|| text.split_once("ft")).or_else(|| text.split_once("feet"))
        {
            return Some(FOOT * decimal(feet)? + INCH * decimal(inches.trim_end_matches('"')).unwrap_or(0.0));
        }
        decimal(text.trim_end_matches(char::is_alphabetic))
    }

    /// In degrees clockwise from north, from a number or a point of the compass.
    pub fn bearing(&self, key: &str) -> Option<f64> {
        let points =
            ["n", "nne", "ne", "ene", "e", "ese", "se", "sse", "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw"];
        let text = self.get(key)?;
        decimal(text).or_else(|| Some(22.5 * points.iter().position(|&point| point == text)? as f64))
    }

    /// Of the `building` or the `roof`: its own, or else its material's.
    pub fn colour(&self, of: &str) -> Option<Srgba> {
        let find = |table: &[(&str, u32)], name: &str| table.iter().find(|(own, _)| *own == name).map(|&(_, hex)| hex);
        let painted = self.get(&format!("{of}:colour")).and_then(|text| {
            let digits = text.trim_start_matches('#');
            let digits = if digits.len() == 3 {
                digits.chars().flat_map(|digit| [digit; 2]).collect()
            } else {
                digits.to_owned()
            };
            let named = find(&COLOURS, &text.replace("grey", "gray").replace([' ', '_', '-'], ""));
            named.or_else(|| u32::from_str_radix(&digits, 16).ok().filter(|_| digits.len() == 6))
        });
        let hex = painted.or_else(|| find(&MATERIALS, self.get(&format!("{of}:material"))?))?;
        Some((hex << 8 | 0xff).to_be_bytes())
    }

    pub fn purpose(&self) -> Purpose {
        let kind = self.get("building").unwrap_or_default();
        let halls = ["church", "chapel", "cathedral", "mosque", "synagogue", "temple", "religious", "bell_tower"];
        let is_named_hall = self.names().map(str::to_lowercase).any(|name| {
            ["hall", "the hall"].contains(&name.as_str())
                || ["chapel", "dining hall", "great hall"].iter().any(|end| name.ends_with(end))
        });
        if self.get("tower:type") == Some("defensive") || kind == "castle" {
            Purpose::Defence
        } else if halls.contains(&kind)
            || is_named_hall
            || self.get("amenity") == Some("place_of_worship")
            || self.get("man_made") == Some("tower")
        {
            Purpose::Hall
        } else {
            Purpose::Rooms
        }
    }
}

/// Nothing that is built is negative, or a kilometre high.
fn decimal(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|number| (0.0..1000.0).contains(number))
}
