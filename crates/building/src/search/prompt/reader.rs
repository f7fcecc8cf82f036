//! From phrases to requirements. Adjectives wait for the noun that they belong to.

use super::lexicon::Term;
use super::tokens::Phrase;
use super::{MaterialChoice, Requirements};
use crate::plan::{Outline, RoofShape};
use crate::search::element::Element;
use crate::search::genome::Archetype;
use crate::search::requirement::{Degree, Quantity, Requirement};
use crate::search::stock::Slot;
use crate::template::Dimension;

const METRES_IN_A_FOOT: f32 = 0.3048;
/// A larger number before a part is a year or a size.
const MOST_PARTS: u32 = 99;

/// What has been said of a noun that is yet to come.
#[derive(Default)]
struct Modifiers {
    is_negated: bool,
    number: Option<u32>,
    is_several: bool,
    tags: Vec<&'static str>,
    material: Option<String>,
    outline: Option<Outline>,
    roof: Option<RoofShape>,
    steepness: Option<Degree>,
    extents: Vec<(Dimension, Degree)>,
    /// Whether the last word was an unknown one, which may be the noun: a "blue lake" says nothing of the building.
    is_stray: bool,
}

#[derive(Default)]
struct Reader {
    read: Requirements,
    pending: Modifiers,
    /// A slot that was named without its material, as in "a roof of slate".
    awaited: Option<Slot>,
    was_negated: bool,
    is_past_subject: bool,
}

pub fn read(phrases: &[Phrase]) -> Requirements {
    let subject = subject(phrases);
    let terms = Vec::from_iter(phrases.iter().map(|phrase| phrase.term.clone()));
    let mut reader = Reader::default();
    let mut index = 0;
    while let Some(phrase) = phrases.get(index) {
        index += match reader.measurement(&terms[index..]) {
            Some(length) => length,
            None if subject == Some(index) => {
                reader.building(phrase);
                1
            }
            None => {
                reader.word(phrase, subject.is_none_or(|subject| index > subject));
                1
            }
        };
    }
    reader.end_phrase();
    reader.read
}

/// The index of the word that names the building: the last of the first phrase that has any, as in "college chapel".
pub fn subject(phrases: &[Phrase]) -> Option<usize> {
    let is_end = |term: &Term| matches!(term, Term::Break | Term::Of | Term::By | Term::Article | Term::Not | Term::Or);
    let mut subject = None;
    let mut has_parts_begun = false;
    for (index, phrase) in phrases.iter().enumerate() {
        if is_end(&phrase.term) && subject.is_some() {
            break;
        }
        has_parts_begun |= phrase.text == "with" || phrase.term == Term::Not;
        let is_part = matches!(phrase.term, Term::Element(_)) && (phrase.is_plural || has_parts_begun);
        // "Building" says less than any word before it.
        let is_vague = phrase.building.is_some_and(|named| named.archetypes == Archetype::ALL) && subject.is_some();
        if phrase.building.is_some() && !is_part && !is_vague {
            subject = Some(index);
        }
    }
    subject
}

impl Reader {
    fn require(&mut self, requirement: Requirement) {
        self.read.add(requirement);
    }

    /// Takes in a size or a number of storeys, if `terms` start with one, and returns how many terms that was.
    fn measurement(&mut self, terms: &[Term]) -> Option<usize> {
        use Term::{By, Extent, Feet, Measure, Number, Of, Slot as Place, Storey};
        let (sizes, length) = match *terms {
            [Number(storeys), Storey | Place(Slot::Floor), ref rest @ ..] => {
                self.require(Requirement::Storeys(storeys));
                return Some(if matches!(rest, [Extent(Dimension::Height, _), ..]) { 3 } else { 2 });
            }
            [Number(length), By, Number(width), By, Number(height), ..] => {
                (Dimension::ALL.into_iter().zip([length, width, height]).collect(), 5)
            }
            [Number(length), By, Number(width), ..] => (Dimension::ALL.into_iter().zip([length, width]).collect(), 3),
            // "Two tall towers" are counted, and not measured.
            [Number(size @ 7..), Extent(dimension, _), ..] | [Measure(dimension), Number(size), ..] => {
                (vec![(dimension, size)], 2)
            }
            [Number(size), Of, Measure(dimension), ..] | [Measure(dimension), Of, Number(size), ..] => {
                (vec![(dimension, size)], 3)
            }
            [Number(feet), Feet, Extent(dimension, _), ..] => {
                (vec![(dimension, (feet as f32 * METRES_IN_A_FOOT).round() as u32)], 3)
            }
            _ => return None,
        };
        for (dimension, size) in sizes {
            let is_height = dimension == Dimension::Height;
            self.require(if is_height { Requirement::Top(size) } else { Requirement::Size(dimension, size) });
        }
        Some(length)
    }

    fn building(&mut self, phrase: &Phrase) {
        self.read.building = phrase.building.map(|named| (phrase.text.clone(), named));
        self.pending.is_stray = false;
        self.end_phrase();
        self.is_past_subject = true;
    }

    fn word(&mut self, phrase: &Phrase, may_end_subject: bool) {
        let pending = &mut self.pending;
        if !matches!(phrase.term, Term::Of | Term::By | Term::Break | Term::Not) {
            pending.is_stray = phrase.term == Term::Unknown;
        }
        match phrase.term.clone() {
            Term::Element(element) => self.element(element, phrase.is_plural),
            Term::Having(element, is_wanted) => {
                let is_wanted = is_wanted && !std::mem::take(&mut pending.is_negated);
                // Six columns make one portico.
                let number = pending.number.take().filter(|_| element != Element::Portico);
                let number = if is_wanted { number } else { Some(0) };
                let quantity = number.map_or(Quantity::AtLeast(1), Quantity::Exactly);
                self.require(Requirement::Count(element, quantity));
            }
            Term::Slot(slot) => self.slot(slot),
            Term::Tag(tag) => pending.tags.push(tag),
            Term::Material(material) => pending.material = Some(material),
            Term::Styles(_) if pending.is_negated => pending.is_negated = false,
            Term::Styles(names) => self.read.narrow_styles(names),
            Term::Outline(outline) => pending.outline = Some(outline),
            Term::Roof(shape) => pending.roof = Some(shape),
            Term::Steep(degree) => pending.steepness = Some(degree),
            Term::Scale(degree) => pending.extents.extend(Dimension::ALL.map(|dimension| (dimension, degree))),
            Term::Extent(dimension, degree) => pending.extents.push((dimension, degree)),
            Term::Number(number) => pending.number = Some(number).filter(|&number| number <= MOST_PARTS),
            Term::Several => pending.is_several = true,
            Term::Not => {
                self.end_phrase();
                self.pending.is_negated = true;
            }
            Term::Or => pending.is_negated |= self.was_negated,
            Term::Of | Term::By | Term::Break => {
                let awaited = self.awaited.filter(|_| phrase.term == Term::Of || phrase.text == "with");
                self.end_phrase();
                self.awaited = awaited.and(self.awaited);
                self.is_past_subject |= may_end_subject && phrase.text != "," && phrase.text != "and";
            }
            Term::Measure(_) | Term::Storey | Term::Feet | Term::Article | Term::Filler | Term::Unknown => {}
        }
    }

    fn element(&mut self, element: Element, is_plural: bool) {
        let said = std::mem::take(&mut self.pending);
        self.was_negated = said.is_negated;
        self.awaited = None;
        let quantity = match said.number {
            _ if said.is_negated => Quantity::Exactly(0),
            _ if !element.is_countable() => Quantity::AtLeast(1),
            Some(number) => Quantity::Exactly(number),
            None if (is_plural || said.is_several) && element != Element::Court => Quantity::AtLeast(2),
            None => Quantity::AtLeast(1),
        };
        self.require(Requirement::Count(element, quantity));
        if said.is_negated {
            return;
        }
        if element.is_a_tower() {
            said.outline.into_iter().for_each(|outline| self.require(Requirement::TowerOutline(outline)));
            let roof = said.roof.or(said.steepness.map(|_| RoofShape::Pyramidal));
            roof.into_iter().for_each(|shape| self.require(Requirement::Cap(shape)));
        }
        if element.is_a_tower() || element == Element::Spire {
            let heights = said.extents.iter().filter(|(dimension, _)| *dimension == Dimension::Height);
            heights.for_each(|&(_, degree)| self.require(Requirement::TowerHeight(degree)));
        }
        match element {
            Element::Dome | Element::Lantern => self.choose_material(Some(Slot::Roof), &said),
            // A spire proper is of the walls' stone.
            Element::Spire if usual_slot(&said.tags) == Slot::Roof => {
                self.require(Requirement::Cap(RoofShape::Pyramidal));
                self.choose_material(Some(Slot::Roof), &said);
            }
            _ if element.is_a_tower() && !self.read.materials.contains_key(&Slot::Walls) => {
                self.choose_material(None, &said);
            }
            _ => {}
        }
    }

    fn slot(&mut self, slot: Slot) {
        let said = std::mem::take(&mut self.pending);
        if said.is_negated && said.tags.is_empty() {
            return;
        }
        self.awaited = (said.tags.is_empty() && said.material.is_none()).then_some(slot);
        self.choose_material(Some(slot), &said);
        if slot == Slot::Roof {
            let height = said.extents.iter().find(|(dimension, _)| *dimension == Dimension::Height);
            self.roof(&Modifiers { steepness: said.steepness.or(height.map(|&(_, degree)| degree)), ..said });
        } else if !self.is_past_subject {
            // In "a small stone-walled chapel", the size is the chapel's.
            self.pending = Modifiers { extents: said.extents, outline: said.outline, ..Modifiers::default() };
        }
    }

    fn roof(&mut self, said: &Modifiers) {
        said.steepness.into_iter().for_each(|degree| self.require(Requirement::Pitch(degree)));
        match said.roof.filter(|_| !said.is_negated) {
            Some(shape @ (RoofShape::Conical | RoofShape::Pyramidal)) => self.require(Requirement::Cap(shape)),
            Some(shape) => self.require(Requirement::Roof(shape)),
            None => {}
        }
    }

    /// What was said with no noun after it is said of the building.
    fn end_phrase(&mut self) {
        let said = std::mem::take(&mut self.pending);
        if said.is_stray && self.is_past_subject {
            return;
        }
        let awaited = self.awaited.take_if(|_| !said.tags.is_empty() || said.material.is_some());
        // In "tall windows in red brick", the brick is not the glass.
        let awaited = awaited.filter(|slot| said.tags.last().is_none_or(|tag| !slot.matching(&[tag]).is_empty()));
        self.choose_material(awaited, &said);
        if said.is_negated {
            return;
        }
        self.roof(&said);
        said.outline.into_iter().for_each(|outline| self.require(Requirement::BodyOutline(outline)));
        for (dimension, degree) in said.extents {
            self.require(Requirement::Proportion(dimension, degree));
        }
    }

    /// With no `slot`, the substance says what it is for. A second stone, as in "brick and stone", is for dressings.
    fn choose_material(&mut self, slot: Option<Slot>, said: &Modifiers) {
        let mut tags = said.tags.clone();
        if slot.is_none()
            && let Some(place) = tags.iter().position(|tag| usual_slot(&[tag]) == Slot::Roof)
        {
            // "A white thatched cottage" has white walls, but "green copper" is one material.
            let before = place.checked_sub(1).filter(|&before| !Slot::Roof.matching(&tags[before..=place]).is_empty());
            let roofing = Vec::from_iter(tags.drain(before.unwrap_or(place)..=place));
            self.choose_material(Some(Slot::Roof), &Modifiers { tags: roofing, material: None, ..said.negation() });
        }
        let has_walls = self.read.materials.contains_key(&Slot::Walls);
        let slot = slot.unwrap_or(if has_walls { Slot::Dressings } else { Slot::Walls });
        let choice = match &said.material {
            Some(material) if !slot.takes(material) => {
                self.read.unavailable.push(format!("{}: {material}", slot.name()));
                None
            }
            Some(material) if !said.is_negated => Some(MaterialChoice::exactly(material)),
            _ => self.read.describe_material(slot, &tags, said.is_negated),
        };
        choice.into_iter().for_each(|choice| drop(self.read.materials.insert(slot, choice)));
    }
}

impl Modifiers {
    /// Nothing but whether it is negated.
    fn negation(&self) -> Self {
        Self { is_negated: self.is_negated, ..Self::default() }
    }
}

/// Slate is for roofs, and brick for walls.
fn usual_slot(tags: &[&str]) -> Slot {
    let is_roofing = |tag: &&str| ["slate", "lead", "copper", "tile", "thatch"].contains(tag);
    if tags.iter().any(is_roofing) { Slot::Roof } else { Slot::Walls }
}
