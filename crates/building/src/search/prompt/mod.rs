//! What a sentence asks of a building.

mod lexicon;
mod reader;
mod tokens;

use std::collections::BTreeMap;

use self::lexicon::{BuildingType, Term};
use self::tokens::Phrase;
use super::element::Element;
use super::genome::Archetype;
use super::requirement::{Quantity, Requirement};
use super::stock::Slot;
use crate::material::Materials;
use crate::plan::{Outline, RoofShape};
use crate::template::{Dimension, Template};

/// What every building of a search must have, as far as any can.
#[derive(Clone, Debug, Default)]
pub struct Requirements {
    /// The word that names it, and what that means.
    building: Option<(String, &'static BuildingType)>,
    template: Option<Template>,
    styles: Vec<String>,
    pub(super) stated: Vec<Requirement>,
    /// What goes with the kind of building, such as a mosque's dome. It gives way to what is stated.
    pub(super) implied: Vec<Requirement>,
    pub(super) materials: BTreeMap<Slot, MaterialChoice>,
    /// Materials that were asked for and do not exist, such as "blue roof".
    pub(super) unavailable: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct MaterialChoice {
    /// `None` if it was only implied.
    words: Option<String>,
    /// As a plan spells them. There is at least one.
    pub among: Vec<String>,
}

/// What a builder has settled by other means than words. Each takes the place of what the words say of the same thing.
#[derive(Clone, Debug, Default)]
pub struct FixedChoices {
    pub template: Option<Template>,
    pub style: Option<String>,
    pub materials: Materials,
    pub roof: Option<RoofShape>,
    /// In the order of [`Dimension::ALL`].
    pub size: [Option<u32>; 3],
    /// The names of parts, and whether each is wanted.
    pub parts: BTreeMap<String, bool>,
}

#[derive(Debug, thiserror::Error)]
#[error("\"{0}\" is no part of a building that a search knows. Name one such as tower, spire, dome, porch or aisles")]
pub struct UnknownPart(String);

/// Whether the subject of `text` is a kind of building that a search can make.
pub fn names_a_building(text: &str) -> bool {
    let phrases = tokens::tokens(text, &[]);
    // In "a cat on a barn" the subject is the cat.
    let is_preposition = |phrase: &Phrase| {
        matches!(phrase.term, Term::Break | Term::Of | Term::By) && !matches!(phrase.text.as_str(), "," | "and")
    };
    reader::subject(&phrases).is_some_and(|subject| !phrases[..subject].iter().any(is_preposition))
}

impl MaterialChoice {
    fn exactly(material: &str) -> Self {
        Self { words: Some(material.into()), among: vec![material.into()] }
    }
}

impl Requirements {
    /// `styles` are the names that `text` may use.
    pub fn read(text: &str, styles: &[String], fixed: &FixedChoices) -> Result<Self, UnknownPart> {
        let mut requirements = reader::read(&tokens::tokens(text, styles));
        requirements.fix(fixed)?;
        requirements.imply();
        Ok(requirements)
    }

    /// A few words for each thing that was understood.
    pub fn understood(&self) -> Vec<String> {
        let building = self.template.map(|template| template.name().into());
        let is_vague = self.archetypes() == Archetype::ALL;
        let building = building.or(self.building.as_ref().filter(|_| !is_vague).map(|(word, _)| word.clone()));
        let style = (!self.styles.is_empty()).then(|| format!("{} style", self.styles.join(" or ")));
        let material =
            |(slot, choice): (&Slot, &MaterialChoice)| Some(format!("{}: {}", slot.name(), choice.words.as_ref()?));
        let shape = self.stated.iter().map(ToString::to_string);
        building.into_iter().chain(shape).chain(style).chain(self.materials.iter().filter_map(material)).collect()
    }

    /// The names of the styles that were asked for. Any will do if there are none.
    pub fn styles(&self) -> &[String] {
        &self.styles
    }

    pub(super) fn archetypes(&self) -> Vec<Archetype> {
        match (self.template, &self.building) {
            (Some(template), _) => vec![Archetype::of(template)],
            (None, Some((_, named))) => named.archetypes.into(),
            (None, None) => Archetype::ALL.into(),
        }
    }

    /// The roof that was asked for on the main body.
    pub(super) fn roof(&self) -> Option<RoofShape> {
        self.stated.iter().find_map(|own| if let Requirement::Roof(shape) = own { Some(*shape) } else { None })
    }

    /// It takes the place of an earlier one about the same thing, unless that is the more exact.
    fn add(&mut self, requirement: Requirement) {
        let is_loose =
            |own: &Requirement| own.is_relative() || matches!(own, Requirement::Count(_, Quantity::AtLeast(_)));
        if is_loose(&requirement) && self.stated.iter().any(|own| own.rivals(requirement) && !is_loose(own)) {
            return;
        }
        self.replace(requirement);
    }

    fn replace(&mut self, requirement: Requirement) {
        self.stated.retain(|own| !own.rivals(requirement));
        self.stated.push(requirement);
    }

    /// "Perpendicular Gothic" is the one style that both words allow.
    fn narrow_styles(&mut self, names: Vec<String>) {
        self.styles.retain(|own| names.contains(own));
        if self.styles.is_empty() {
            self.styles = names;
        }
    }

    /// The materials for `slot` that fit `tags`, or that do not. If none fits them all, the first words give way.
    fn describe_material(&mut self, slot: Slot, tags: &[&str], is_negated: bool) -> Option<MaterialChoice> {
        let kept = (0..tags.len()).map(|first| &tags[first..]).find(|kept| !slot.matching(kept).is_empty());
        if kept.map_or(0, <[_]>::len) < tags.len() && !is_negated {
            self.unavailable.push(format!("{}: {}", slot.name(), tags.join(" ")));
        }
        let matching = slot.matching(kept?);
        let all = slot.stock().iter().map(|stock| stock.material);
        let among = Vec::from_iter(all.filter(|own| matching.contains(own) != is_negated).map(String::from));
        let words = format!("{}{}", if is_negated { "not " } else { "" }, kept?.join(" "));
        (!among.is_empty()).then_some(MaterialChoice { words: Some(words), among })
    }

    fn fix(&mut self, fixed: &FixedChoices) -> Result<(), UnknownPart> {
        self.template = fixed.template;
        fixed.style.iter().for_each(|style| self.styles = vec![style.clone()]);
        for (key, material) in fixed.materials.given() {
            let slots = Slot::ALL.into_iter().filter(|slot| slot.name() == key);
            self.materials.extend(slots.map(|slot| (slot, MaterialChoice::exactly(&material.to_string()))));
            self.unavailable.retain(|wanted| !wanted.starts_with(key));
        }
        match fixed.roof {
            Some(RoofShape::Domed) => self.replace(Requirement::Count(Element::Dome, Quantity::AtLeast(1))),
            Some(shape @ (RoofShape::Pyramidal | RoofShape::Spire | RoofShape::Conical)) => {
                self.replace(Requirement::Cap(shape));
            }
            Some(shape) => self.replace(Requirement::Roof(shape)),
            None => {}
        }
        for (dimension, size) in Dimension::ALL.into_iter().zip(fixed.size) {
            size.into_iter().for_each(|size| self.replace(Requirement::Size(dimension, size)));
        }
        for (name, &is_wanted) in &fixed.parts {
            self.replace(part_requirement(name, is_wanted).ok_or_else(|| UnknownPart(name.clone()))?);
        }
        Ok(())
    }

    fn imply(&mut self) {
        let words = self.building.as_ref().filter(|_| self.template.is_none()).map_or("", |(_, named)| named.implies);
        let mut implied = reader::read(&tokens::tokens(&format!("building, {words}"), &[]));
        if self.stated.contains(&Requirement::Count(Element::Tower, Quantity::Exactly(0))) {
            let others = [Element::Turret, Element::Minaret];
            implied.stated.extend(others.map(|element| Requirement::Count(element, Quantity::Exactly(0))));
        }
        self.implied = implied.stated;
        self.implied.retain(|implied| !self.stated.iter().any(|stated| stated.rivals(*implied)));
        // "A tower" is one tower, unless the building comes with more.
        let singles = [Element::Tower, Element::BellTower, Element::Spire].into_iter();
        let singles = singles.filter(|&own| self.stated.contains(&Requirement::Count(own, Quantity::AtLeast(1))));
        self.implied.extend(singles.map(|own| Requirement::Count(own, Quantity::Exactly(1))));
        for (slot, choice) in implied.materials {
            self.materials.entry(slot).or_insert(MaterialChoice { words: None, ..choice });
        }
    }
}

/// `name` is a part in words, or an option of a template.
fn part_requirement(name: &str, is_wanted: bool) -> Option<Requirement> {
    let either = |with, without| if is_wanted { with } else { without };
    match (name, &tokens::tokens(name, &[])[..]) {
        ("round-towers", _) => {
            Some(Requirement::TowerOutline(if is_wanted { Outline::Round } else { Outline::Rectangle }))
        }
        ("cones", _) => Some(either(Requirement::Cap(RoofShape::Conical), Requirement::Cap(RoofShape::Flat))),
        (_, [phrase]) => {
            let Term::Element(element) = phrase.term else { return None };
            let least = if name == "west-towers" { 2 } else { 1 };
            let count = |quantity| Requirement::Count(element, quantity);
            Some(either(count(Quantity::AtLeast(least)), count(Quantity::Exactly(0))))
        }
        _ => None,
    }
}
