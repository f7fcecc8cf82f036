//! The words that are obeyed. Phrases are in the singular, with `|` between those that mean the same.

use crate::plan::{Outline, RoofShape};
use crate::search::element::Element;
use crate::search::genome::Archetype::{self, *};
use crate::search::requirement::Degree::{self, Less, More, MuchLess, MuchMore};
use crate::search::stock::Slot;
use crate::template::Dimension::{self, Height, Length, Width};

/// A kind of building, as people name it.
#[derive(Debug, PartialEq)]
pub struct BuildingType {
    phrases: &'static str,
    pub archetypes: &'static [Archetype],
    /// What it has unless the prompt says otherwise, in words of this lexicon.
    pub implies: &'static str,
}

const fn named(phrases: &'static str, archetypes: &'static [Archetype], implies: &'static str) -> BuildingType {
    BuildingType { phrases, archetypes, implies }
}

const BUILDING_TYPES: [BuildingType; 44] = [
    named("chapel|oratory|chantry", &[Chapel], ""),
    named("church|kirk", &[Church], ""),
    named("cathedral|minster", &[Cathedral], ""),
    named("abbey|monastery|priory|convent|nunnery|friary", &[Abbey], ""),
    named("hall|dining hall|great hall|refectory", &[Hall], ""),
    named("tower", &[Tower, Beacon], ""),
    named("bell tower|belfry|campanile|clock tower|clocktower|church tower|steeple", &[Tower], ""),
    named("watchtower|watch tower|lookout|guard tower|turret|folly", &[Beacon], ""),
    named("wizard tower|mage tower|sorcerer tower|witch tower", &[Beacon], "a turret, conical roof"),
    named("lighthouse|light house|beacon", &[Lighthouse], ""),
    named("pagoda", &[Pagoda], ""),
    named("minaret", &[Beacon], "narrow, no wing, no turret, conical roof"),
    named("gatehouse|gate house|gate tower|city gate|town gate|barbican|porter lodge", &[Gatehouse], ""),
    named("quad|quadrangle|college|university|cloister|courtyard|almshouse", &[Quad], ""),
    named("castle", &[Castle], ""),
    named("fortress|fort|citadel|stronghold|prison", &[Castle, Keep], ""),
    named("keep|donjon|tower house|peel tower", &[Keep], ""),
    named("house|home|manor|manor house|rectory|vicarage", &[House], ""),
    named("mansion|villa|country house|stately home", &[House, Palace], ""),
    named("inn|tavern|pub|farmhouse|farm|lodge|shop|bakery|smithy|mill", &[House, Cottage], "no tower"),
    named("cottage|bungalow|hut|hovel|croft", &[Cottage], "no tower"),
    named("cabin|chalet|shack", &[Cottage], "no tower, wooden"),
    named("townhouse|town house|canal house|merchant house", &[Terrace], "very short"),
    named("townhouses|town houses|canal houses|merchant houses", &[Terrace], "long"),
    named("terrace|terraced house|row of house|row house|row of town house|row of townhouse|street", &[Terrace], ""),
    named("palace|palazzo|hotel|parliament|embassy", &[Palace], ""),
    named("chateau|château|schloss", &[Palace], "round towers, conical roofs, steep roof"),
    named("town hall|city hall|guildhall|guild hall|cloth hall", &[TownHall], ""),
    named("school|academy|hospital|barrack|courthouse|bank|museum|gallery", &[Palace, Quad, Hall, Temple], ""),
    named("library", &[Hall, Rotunda, Palace], ""),
    named("station|railway station|train station", &[TownHall, Hall], "long, one bell tower"),
    named("warehouse|factory|brewery|granary", &[Palace, Terrace], "no tower, no dome, no wing"),
    named("apartment|apartment block|block of flat|tenement|office|office block", &[Palace], "five storeys, no dome"),
    named("barn|stable|shed|boathouse|longhouse|long house|mead hall|market hall", &[Barn], "no tower"),
    named("basilica", &[Basilica, Cathedral], "a dome"),
    named("mosque", &[Mosque], ""),
    named("mausoleum|tomb|shrine|memorial", &[Basilica, Rotunda, Temple, Pagoda], ""),
    named("temple", &[Temple, Basilica, Rotunda, Pagoda], ""),
    named("synagogue", &[Basilica, Rotunda, Hall], ""),
    named("capitol", &[Palace], "a dome, wings"),
    named("rotunda|baptistery|baptistry|pantheon|chapter house", &[Rotunda], ""),
    named("observatory|planetarium", &[Rotunda], "a dome"),
    named("arena|amphitheatre|amphitheater|colosseum|coliseum|stadium|bullring", &[Arena], ""),
    named("building|edifice", &Archetype::ALL, ""),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Element(Element),
    /// An adjective that stands for a part, such as "towered" or "towerless".
    Having(Element, bool),
    Slot(Slot),
    /// A colour or a substance, as the stock is tagged.
    Tag(&'static str),
    /// As a plan spells it.
    Material(String),
    Styles(Vec<String>),
    Outline(Outline),
    Roof(RoofShape),
    Steep(Degree),
    /// Of all three dimensions.
    Scale(Degree),
    Extent(Dimension, Degree),
    Measure(Dimension),
    Number(u32),
    Storey,
    Feet,
    By,
    Several,
    Article,
    Not,
    Or,
    /// Ends a phrase, and leaves open what the next is said of.
    Of,
    /// Ends a phrase.
    Break,
    /// Changes nothing.
    Filler,
    Unknown,
}

const TERMS: &[(&str, Term)] = &[
    ("tower|west tower|corner tower|watchtower|bastion", Term::Element(Element::Tower)),
    ("bell tower|belfry|campanile|clock tower|clocktower", Term::Element(Element::BellTower)),
    ("gate tower|gatehouse|gate house", Term::Element(Element::GateTower)),
    ("turret|stair turret", Term::Element(Element::Turret)),
    ("minaret", Term::Element(Element::Minaret)),
    ("spire|steeple|fleche|flèche", Term::Element(Element::Spire)),
    ("dome", Term::Element(Element::Dome)),
    ("lantern|louvre|louver|cupola|bellcote", Term::Element(Element::Lantern)),
    ("keep|donjon", Term::Element(Element::Keep)),
    ("hall|dining hall|great hall", Term::Element(Element::Hall)),
    ("wing|cross wing|annex|annexe", Term::Element(Element::Wing)),
    ("court|courtyard|cloister|quad|quadrangle|bailey|ward", Term::Element(Element::Court)),
    ("gate|gateway|archway|portcullis", Term::Element(Element::Gateway)),
    ("porch", Term::Element(Element::Porch)),
    ("portico", Term::Element(Element::Portico)),
    ("column|pillar|colonnade|columned|pillared|colonnaded|porticoed", Term::Having(Element::Portico, true)),
    ("aisle|side chapel", Term::Element(Element::Aisle)),
    ("transept", Term::Element(Element::Transept)),
    ("apse", Term::Element(Element::Apse)),
    ("chapter house", Term::Element(Element::ChapterHouse)),
    ("bay window", Term::Element(Element::BayWindow)),
    ("oriel|oriel window", Term::Element(Element::Oriel)),
    ("rose window|wheel window|round window", Term::Element(Element::Rose)),
    ("tier", Term::Element(Element::Tier)),
    ("buttress", Term::Element(Element::Buttress)),
    ("flying buttress", Term::Element(Element::FlyingButtress)),
    ("pinnacle", Term::Element(Element::Pinnacle)),
    ("battlement|crenellation|crenelation", Term::Element(Element::Battlement)),
    ("chimney|chimney stack", Term::Element(Element::Chimney)),
    ("dormer|dormer window", Term::Element(Element::Dormer)),
    ("towered", Term::Having(Element::Tower, true)),
    ("towerless", Term::Having(Element::Tower, false)),
    ("turreted", Term::Having(Element::Turret, true)),
    ("spired|steepled", Term::Having(Element::Spire, true)),
    ("spireless", Term::Having(Element::Spire, false)),
    ("domed", Term::Having(Element::Dome, true)),
    ("aisled", Term::Having(Element::Aisle, true)),
    ("aisleless", Term::Having(Element::Aisle, false)),
    ("cruciform|cross shaped", Term::Having(Element::Transept, true)),
    ("cloistered", Term::Having(Element::Court, true)),
    ("tiered", Term::Having(Element::Tier, true)),
    ("buttressed", Term::Having(Element::Buttress, true)),
    ("battlemented|crenellated|castellated", Term::Having(Element::Battlement, true)),
    ("wall|walled|facade|façade|masonry", Term::Slot(Slot::Walls)),
    ("dressing|trim|quoin|accent|detail|detailing|stripe|band|beam|frame", Term::Slot(Slot::Dressings)),
    ("roof|rooves|roofed|roofing|rooftop|cap", Term::Slot(Slot::Roof)),
    ("glass|glazing|window", Term::Slot(Slot::Glass)),
    ("door|woodwork", Term::Slot(Slot::Timber)),
    ("floor|flooring|paving", Term::Slot(Slot::Floor)),
    ("grey|gray|silver", Term::Tag("grey")),
    ("white|whitewashed|ivory", Term::Tag("white")),
    ("pale", Term::Tag("pale")),
    ("dark", Term::Tag("dark")),
    ("black", Term::Tag("black")),
    ("red|crimson|scarlet", Term::Tag("red")),
    ("orange", Term::Tag("orange")),
    ("yellow|honey|cream|buff|beige|sandy|cotswold", Term::Tag("yellow")),
    ("gold|golden|gilded|gilt", Term::Tag("gold")),
    ("brown", Term::Tag("brown")),
    ("green|verdigris|teal|turquoise", Term::Tag("green")),
    ("blue", Term::Tag("blue")),
    ("purple|violet", Term::Tag("purple")),
    ("pink", Term::Tag("pink")),
    ("clear", Term::Tag("clear")),
    ("stained", Term::Tag("stained")),
    ("mossy|moss|overgrown", Term::Tag("mossy")),
    ("stone|stonework", Term::Tag("stone")),
    ("ashlar|stone brick", Term::Tag("ashlar")),
    ("rubble|flint|fieldstone", Term::Tag("rubble")),
    ("cobblestone|cobble", Term::Tag("cobblestone")),
    ("sandstone", Term::Tag("sandstone")),
    ("limestone", Term::Tag("limestone")),
    ("marble", Term::Tag("marble")),
    ("quartz", Term::Tag("quartz")),
    ("granite", Term::Tag("granite")),
    ("tuff", Term::Tag("tuff")),
    ("deepslate|basalt", Term::Tag("deepslate")),
    ("blackstone|obsidian", Term::Tag("blackstone")),
    ("nether brick", Term::Tag("nether")),
    ("prismarine", Term::Tag("prismarine")),
    ("purpur", Term::Tag("purpur")),
    ("ice|icy", Term::Tag("ice")),
    ("plaster|plastered|stucco|rendered", Term::Tag("plaster")),
    ("brick|brickwork|redbrick", Term::Tag("brick")),
    ("mud brick|mudbrick|mud|adobe", Term::Tag("mud")),
    ("wood|wooden|timber|log|plank|shingle|shingled", Term::Tag("wood")),
    ("oak", Term::Tag("oak")),
    ("dark oak", Term::Tag("dark-oak")),
    ("spruce|pine", Term::Tag("spruce")),
    ("slate|slated", Term::Tag("slate")),
    ("lead|leaded", Term::Tag("lead")),
    ("copper", Term::Tag("copper")),
    ("tile|tiled|pantile|terracotta", Term::Tag("tile")),
    ("thatch|thatched|straw", Term::Tag("thatch")),
    ("round|circular|cylindrical", Term::Outline(Outline::Round)),
    ("octagonal|eight sided", Term::Outline(Outline::Octagon)),
    ("square|rectangular", Term::Outline(Outline::Rectangle)),
    ("gabled|gable|pitched", Term::Roof(RoofShape::Gabled)),
    ("hipped|hip|mansard", Term::Roof(RoofShape::Hipped)),
    ("flat", Term::Roof(RoofShape::Flat)),
    ("pyramidal|pyramid", Term::Roof(RoofShape::Pyramidal)),
    ("conical|cone", Term::Roof(RoofShape::Conical)),
    ("steep|steeply|pointed|pointy", Term::Steep(More)),
    ("shallow|low pitched", Term::Steep(Less)),
    ("tiny|miniature|very small", Term::Scale(MuchLess)),
    ("small|little|modest|humble", Term::Scale(Less)),
    ("large|big|grand|great", Term::Scale(More)),
    ("huge|vast|enormous|massive|giant|gigantic|very large|very big", Term::Scale(MuchMore)),
    ("very short", Term::Extent(Length, MuchLess)),
    ("short", Term::Extent(Length, Less)),
    ("long", Term::Extent(Length, More)),
    ("very long|sprawling", Term::Extent(Length, MuchMore)),
    ("narrow|slender|slim|thin", Term::Extent(Width, Less)),
    ("wide|broad|deep|across", Term::Extent(Width, More)),
    ("low|squat", Term::Extent(Height, Less)),
    ("tall|high|lofty", Term::Extent(Height, More)),
    ("very tall|very high|soaring|towering", Term::Extent(Height, MuchMore)),
    ("length", Term::Measure(Length)),
    ("width|depth|diameter", Term::Measure(Width)),
    ("height", Term::Measure(Height)),
    ("storey|story|storeyed|storied|level", Term::Storey),
    ("feet|foot|ft", Term::Feet),
    ("by|x", Term::By),
    ("single|lone", Term::Number(1)),
    ("twin|pair of|a pair of|double|both", Term::Number(2)),
    ("several|many|some|lot of|multiple", Term::Several),
    ("a|an|the|its", Term::Article),
    ("no|not|without|lacking|neither|never", Term::Not),
    ("or|nor", Term::Or),
    ("of|in|is|are|from", Term::Of),
    (",|with|and|but|plus|has|having|under|on|at|near|beside|for|like|that|to|to keep|to house|around", Term::Break),
    (
        "block|metre|meter|m|very|any|coloured|colored|painted|built|made|clad|style|about|covered|roman catholic|greek orthodox",
        Term::Filler,
    ),
];

/// Words for some of the built-in styles. Each style also answers to its own name.
const STYLE_WORDS: [(&str, &[&str]); 10] = [
    ("gothic|neo gothic", &["early-english", "decorated", "perpendicular"]),
    ("norman|romanesque|lancet", &["early-english"]),
    ("elizabethan|jacobean", &["tudor", "oxford"]),
    ("collegiate|oxbridge|cambridge", &["oxford", "perpendicular", "tudor"]),
    ("baroque|palladian|neoclassical|neo classical|renaissance|italianate|beaux arts|greek|roman", &["classical"]),
    ("queen anne|regency|colonial", &["georgian"]),
    ("dutch|hanseatic|crow stepped", &["flemish"]),
    ("turkish|islamic|moorish|arabian|persian|mughal|byzantine", &["ottoman"]),
    ("half timbered|half timber|timber framed|timbered|fachwerk", &["timber-frame"]),
    ("chinese|korean|east asian", &["japanese"]),
];

const NUMBERS: [&str; 21] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];
const TENS: [&str; 8] = ["thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety", "hundred"];

fn lists(phrases: &str, phrase: &str) -> bool {
    phrases.split('|').any(|own| own == phrase)
}

pub fn building_type(phrase: &str) -> Option<&'static BuildingType> {
    BUILDING_TYPES.iter().find(|named| lists(named.phrases, phrase))
}

pub fn term(phrase: &str) -> Option<Term> {
    let listed = TERMS.iter().find(|(phrases, _)| lists(phrases, phrase)).map(|(_, term)| term.clone());
    let styles = || STYLE_WORDS.iter().find(|(phrases, _)| lists(phrases, phrase));
    listed
        .or_else(|| styles().map(|(_, names)| Term::Styles(names.iter().map(|&name| name.into()).collect())))
        .or_else(|| number(phrase).map(Term::Number))
}

fn number(word: &str) -> Option<u32> {
    if !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(word.parse().unwrap_or(u32::MAX));
    }
    let unit = (0..).zip(NUMBERS).find(|(_, name)| *name == word).map(|(value, _)| value);
    unit.or_else(|| (3..).zip(TENS).find(|(_, name)| *name == word).map(|(tens, _)| 10 * tens))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::prompt::tokens::tokens;

    #[test]
    fn every_tag_is_in_stock() {
        for (phrases, term) in TERMS {
            let Term::Tag(tag) = term else { continue };
            assert!(Slot::ALL.iter().flat_map(|slot| slot.stock()).any(|stock| stock.is(tag)), "{phrases}");
        }
    }

    #[test]
    fn what_a_building_implies_is_in_known_words() {
        for named in &BUILDING_TYPES {
            assert!(tokens(named.implies, &[]).iter().all(|token| token.term != Term::Unknown), "{}", named.phrases);
        }
    }
}
