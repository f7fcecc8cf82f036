//! One change that the game made to its data, in either direction.

use fastnbt::Value;

use crate::caveat::Losses;
use crate::game::DataVersion;
use crate::nbt::{Tags, TagsExt};

/// The data version that made it, and what makes or undoes it. Lists of changes are in order of version.
pub type VersionChange = (i32, fn(&mut Tags, &mut VersionStep));

pub struct VersionStep<'a> {
    /// Towards the newer version.
    pub is_up: bool,
    /// The ends of the whole way, of which this step is a part.
    pub from: DataVersion,
    pub to: DataVersion,
    pub losses: &'a mut Losses,
}

impl VersionStep<'_> {
    /// What there is before this step and what there is after it.
    pub fn order<T>(&self, old: T, new: T) -> (T, T) {
        if self.is_up { (old, new) } else { (new, old) }
    }

    /// Moves tags between their old paths and their new ones.
    pub fn rename(&self, tags: &mut Tags, paths: &[(&str, &str)]) {
        for &(old, new) in paths {
            let (from, to) = self.order(old, new);
            tags.rename(from, to);
        }
    }

    /// Changes the text at `path`, if it is among `names`. The game's namespace stays or stays away.
    pub fn rename_value(&self, tags: &mut Tags, path: &str, names: &[(&str, &str)]) {
        let Some(Value::String(text)) = tags.at_mut(path) else { return };
        let mut pairs = names.iter().map(|&(old, new)| self.order(old, new));
        if let Some((from, to)) = pairs.find(|(from, _)| *from == short(text)) {
            *text = text.replace(from, to);
        }
    }

    /// Exchanges a number at `old` for its name at `new`. `names` has a word for each number from `first` on.
    pub fn name_number(&mut self, tags: &mut Tags, [old, new]: [&str; 2], names: &str, first: i32) {
        let mut numbered = (first..).zip(names.split_whitespace());
        if self.is_up {
            let Some(number) = tags.int(old) else { return };
            tags.take(old);
            tags.put_some(new, numbered.find(|&(listed, _)| listed == number).map(|(_, name)| full(name)));
        } else if let Some(name) = tags.take_text(new) {
            match numbered.find(|&(_, listed)| listed == short(&name)) {
                Some((number, _)) => tags.put(old, number),
                None => self.lose(&name),
            }
        }
    }

    pub fn lose(&mut self, what: &str) {
        self.losses.dropped.add(what, 1);
    }
}

/// Without the game's namespace.
pub fn short(name: &str) -> &str {
    name.strip_prefix("minecraft:").unwrap_or(name)
}

/// With the game's namespace, unless it has another.
pub fn full(name: &str) -> String {
    if name.contains(':') { name.into() } else { format!("minecraft:{name}") }
}

/// Gives the number at `path` the type that `convert` makes.
pub fn retype<T: Into<Value>>(tags: &mut Tags, path: &str, convert: impl Fn(f64) -> T) {
    let number = tags.at(path).and_then(Value::as_f64);
    tags.put_some(path, number.map(convert));
}

/// `BurningSkull` as `burning_skull`.
pub fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for (letter, previous) in name.chars().zip("_".chars().chain(name.chars())) {
        snake.extend((letter.is_ascii_uppercase() && previous.is_ascii_lowercase()).then_some('_'));
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

/// `keep_inventory` as `keepInventory`.
pub fn camel_case(name: &str) -> String {
    let capitalised =
        |word: &str| String::from_iter(word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)));
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |camel, word| camel + &capitalised(word))
}
