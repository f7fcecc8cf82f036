//! From text to the phrases of the lexicon.

use lancet_blocks::Kind;

use super::lexicon::{self, BuildingType, Term};
use crate::material::Material;

/// In words.
const LONGEST_PHRASE: usize = 5;

#[derive(Clone, Debug)]
pub struct Phrase {
    /// In lower case.
    pub text: String,
    pub term: Term,
    /// A word such as "tower" names a building or a part of one, by its place in the sentence.
    pub building: Option<&'static BuildingType>,
    pub is_plural: bool,
}

/// The longest phrase wins. The names of `styles` are phrases too.
pub fn tokens(text: &str, styles: &[String]) -> Vec<Phrase> {
    let words = words(text);
    let mut phrases: Vec<Phrase> = Vec::new();
    let mut rest = &words[..];
    while let Some(first) = rest.first() {
        let known = |length: usize| Some((length, look_up(&rest[..length], styles)?));
        let unknown = || (1, Phrase { text: first.clone(), term: Term::Unknown, building: None, is_plural: false });
        let (length, phrase) = (1..=LONGEST_PHRASE.min(rest.len())).rev().find_map(known).unwrap_or_else(unknown);
        rest = &rest[length..];
        match (phrases.last_mut().map(|last| &mut last.term), &phrase.term) {
            (_, Term::Filler) => {}
            (Some(Term::Number(hundreds @ 1..10)), Term::Number(100)) => *hundreds *= 100,
            (Some(Term::Number(round @ 20..1000)), &Term::Number(rest))
                if round.is_multiple_of(if rest < 10 { 10 } else { 100 }) && rest < 100 && !has_digits(&phrase) =>
            {
                *round += rest;
            }
            _ => phrases.push(phrase),
        }
    }
    phrases
}

fn has_digits(phrase: &Phrase) -> bool {
    phrase.text.contains(|letter: char| letter.is_ascii_digit())
}

/// In lower case, without possessives, and with a comma for each mark that ends a clause. `40x20m` is four words.
fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace('’', "'").replace("'s ", " ").replace('×', " x ");
    let text = text.replace("hundred and ", "hundred ");
    let text = text.replace([',', ';', '.', ':', '!', '?', '(', ')', '\n'], " , ");
    let mut words = Vec::new();
    for word in text.split(|letter: char| !letter.is_alphanumeric() && letter != ',').filter(|word| !word.is_empty()) {
        let runs = word.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        let runs = Vec::from_iter(runs.map(|run| String::from_utf8_lossy(run).into_owned()));
        let is_measure = |run: &String| run.as_bytes()[0].is_ascii_digit() || ["x", "m", "ft"].contains(&run.as_str());
        if runs.iter().all(is_measure) { words.extend(runs) } else { words.push(word.into()) }
    }
    words
}

fn look_up(words: &[String], styles: &[String]) -> Option<Phrase> {
    let text = words.join(" ");
    let phrase = |term, building, is_plural| Phrase { text: text.clone(), term, building, is_plural };
    let listed = |spelling: &str, is_plural| match (lexicon::term(spelling), lexicon::building_type(spelling)) {
        (None, None) => None,
        (term, building) => Some(phrase(term.unwrap_or(Term::Unknown), building, is_plural)),
    };
    let singulars = [("ies", "y"), ("es", ""), ("s", "")].into_iter();
    let mut singulars =
        singulars.filter_map(|(plural, ending)| Some(format!("{}{ending}", text.strip_suffix(plural)?)));
    let style = styles.iter().find(|name| self::words(name) == words);
    // A style that is called "baroque" comes before the built-in one that the word stands for.
    listed(&text, false)
        .filter(|listed| style.is_none() || !matches!(listed.term, Term::Styles(_)))
        .or_else(|| style.map(|name| phrase(Term::Styles(vec![name.clone()]), None, false)))
        .or_else(|| singulars.find_map(|singular| listed(&singular, true).filter(|_| singular.len() > 2)))
        .or_else(|| material(words).map(|material| phrase(Term::Material(material), None, false)))
}

/// A mix or a whole block by its name. Blocks of one word are left out, as "target" and "sand" are everyday words.
fn material(words: &[String]) -> Option<String> {
    let material: Material = words.join(" ").parse().ok()?;
    let name = material.to_string();
    let is_mix = Material::names().any(|own| own == name);
    let is_rock = ["calcite", "diorite"].contains(&name.as_str());
    let is_block =
        (words.len() > 1 || is_rock) && material.blocks().iter().all(|(block, _)| Kind::of(block) == Kind::Full);
    (is_mix || is_block).then_some(name)
}
