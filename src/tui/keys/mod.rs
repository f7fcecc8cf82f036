//! Which key does what: the table of commands, with the user's `keys.toml` laid over it.

mod action;
mod key;
mod table;
mod topic;

use std::collections::BTreeMap;
use std::path::Path;

use toml::{Spanned, Value};

pub use action::{Action, BuildChoice, FormKind, ListKind, Move, Screen, Way};
pub use key::Key;
pub use table::Binding;
pub use topic::Topic;

use lancet_support::{files, record};

use self::table::TABLE;

const FORMAT: u32 = 1;

/// The keys of each row of the table.
pub struct Keymap(Vec<Vec<Key>>);

impl Default for Keymap {
    fn default() -> Self {
        Self(TABLE.iter().map(|row| row.keys.split_whitespace().flat_map(str::parse).collect()).collect())
    }
}

impl Keymap {
    /// A key that the file gives to one command is taken from any other that had it on the same screen.
    pub fn read(path: &Path) -> Result<Self, files::Error> {
        let text = if path.exists() { files::read_text(path)? } else { String::new() };
        let mut overrides = Vec::from_iter(record::parse::<BTreeMap<String, Spanned<Value>>>(path, &text, FORMAT)?);
        overrides.sort_by_key(|(_, keys)| keys.span().start);
        let mut keymap = Self::default();
        let mut rebound = Vec::new();
        for (name, keys) in overrides.iter().filter(|(name, _)| !name.eq_ignore_ascii_case("format")) {
            let blame = |fault| files::malformed_after(path, &text.as_bytes()[..keys.span().start], fault);
            rebound.push(keymap.rebind(name, keys.get_ref(), &rebound).map_err(blame)?);
        }
        Ok(keymap)
    }

    /// Returns the index of the row. Taking a key from a row that is already `rebound` is an error.
    fn rebind(&mut self, name: &str, keys: &Value, rebound: &[usize]) -> Result<usize, String> {
        let index = TABLE.iter().position(|row| row.name.eq_ignore_ascii_case(&name.trim().replace('_', "-")));
        let index = index.ok_or_else(|| record::unknown_key(name, TABLE.iter().map(|row| row.name)))?;
        let key = |value: &Value| match value.as_str().map(str::parse) {
            Some(Ok(Key::INTERRUPT)) => Err("ctrl-c always quits, and cannot be bound".into()),
            parsed => parsed.unwrap_or(Err(format!("{name} takes a key in quotes, or a list of them"))),
        };
        let keys = keys.as_array().map_or(std::slice::from_ref(keys), Vec::as_slice);
        let keys = keys.iter().map(key).collect::<Result<Vec<_>, _>>()?;
        let shares_a_screen = |row: &Binding| row.screens.iter().any(|screen| TABLE[index].screens.contains(screen));
        for (other, row) in TABLE.iter().enumerate().filter(|(_, row)| shares_a_screen(row)) {
            if let Some(key) = self.0[other].iter().find(|key| keys.contains(key) && rebound.contains(&other)) {
                return Err(format!("{key} is given to both {} and {name}", row.name));
            }
            self.0[other].retain(|key| !keys.contains(key));
        }
        self.0[index] = keys;
        Ok(index)
    }

    pub fn all(&self) -> impl Iterator<Item = (&'static Binding, &[Key])> {
        TABLE.iter().zip(self.0.iter().map(Vec::as_slice))
    }

    pub fn on(&self, screen: Screen) -> impl Iterator<Item = (&'static Binding, &[Key])> {
        self.all().filter(move |(row, _)| row.screens.contains(&screen))
    }

    pub fn action(&self, screen: Screen, key: Key) -> Option<Action> {
        self.on(screen).find(|(_, keys)| keys.contains(&key)).map(|(row, _)| row.action)
    }

    /// The first key for `action` on `screen`, or nothing.
    pub fn label(&self, screen: Screen, action: Action) -> String {
        let keys = self.on(screen).filter(|(row, _)| row.action == action).flat_map(|(_, keys)| keys);
        keys.map(|key| key.label()).next().unwrap_or_default()
    }

    /// Lancet's own `text`, with a key in place of each command's name in angle brackets: `Press <train>`.
    pub fn fill(&self, text: &'static str) -> String {
        let mut pieces = text.split('<');
        let filled = |piece: &str| {
            let (name, rest) = piece.split_once('>').unwrap_or((piece, ""));
            let key = self.all().find(|(row, _)| row.name == name).map(|(_, keys)| keys.first());
            debug_assert!(key.is_some(), "{name} is no command");
            key.flatten().map_or(format!("\"{name}\" in the palette"), |key| key.label()) + rest
        };
        pieces.next().unwrap_or_default().to_owned() + &String::from_iter(pieces.map(filled))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Keymap, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        Keymap::read(file.path()).map_err(|fault| fault.to_string())
    }

    #[test]
    fn every_key_in_the_table_parses_and_none_hides_another() {
        let keymap = Keymap::default();
        for (row, keys) in keymap.all() {
            assert_eq!(Vec::from_iter(keys.iter().map(Key::to_string)).join(" "), row.keys);
            assert_eq!(TABLE.iter().filter(|other| other.name == row.name).count(), 1, "{}", row.name);
            for (&screen, &key) in row.screens.iter().flat_map(|screen| keys.iter().map(move |key| (screen, key))) {
                assert_eq!(keymap.action(screen, key), Some(row.action), "{}", row.name);
            }
        }
    }

    #[test]
    fn a_users_key_displaces_the_usual_one() {
        let keymap = read("Train = ['Ctrl+T', 'd']\r\nshow_trash = 'shift-x'\n").unwrap();
        assert_eq!(keymap.fill("<train>, <show-trash>, <dream>."), "Ctrl-t, X, \"dream\" in the palette.");
        assert_eq!(keymap.action(Screen::Windows, "t".parse().unwrap()), None);
        assert_eq!(keymap.fill("<fitting>"), "d", "the editor has no command to train");
    }

    #[test]
    fn mistakes_are_named_with_their_line() {
        for (text, fault) in [
            ("\ntrian = 't'", "line 2: there is no key \"trian\"; the nearest is \"train\""),
            ("train = 'control t'", "\"control t\" is not a key"),
            ("train = 1", "takes a key in quotes"),
            ("train = 'ctrl-c'", "always quits"),
            ("train = 'z'\ndream = 'z'", "line 2: z is given to both train and dream"),
            ("format = 2", "Update Lancet"),
        ] {
            assert!(read(text).err().unwrap().contains(fault), "{text}");
        }
    }
}
