//! Tags as text, in the syntax of commands before 1.21.5.

use fastnbt::{ByteArray, IntArray, LongArray, Value};

use super::Tags;

const DEEPEST: usize = 64;

/// `None` unless all of `text` is one compound.
pub fn parse(text: &str) -> Option<Tags> {
    let mut parser = Parser { rest: text };
    match parser.value(DEEPEST)? {
        Value::Compound(tags) if parser.rest.trim().is_empty() => Some(tags),
        _ => None,
    }
}

/// With its keys in order, so that the same tags give the same text.
pub fn print(value: &Value) -> String {
    fn joined<T>(items: impl IntoIterator<Item = T>, spell: impl Fn(T) -> String) -> String {
        Vec::from_iter(items.into_iter().map(spell)).join(",")
    }
    match value {
        Value::Byte(number) => format!("{number}b"),
        Value::Short(number) => format!("{number}s"),
        Value::Int(number) => number.to_string(),
        Value::Long(number) => format!("{number}L"),
        Value::Float(number) => format!("{number}f"),
        Value::Double(number) => format!("{number}d"),
        Value::String(text) => quoted(text),
        Value::ByteArray(numbers) => format!("[B;{}]", joined(numbers.iter(), |number| format!("{number}b"))),
        Value::IntArray(numbers) => format!("[I;{}]", joined(numbers.iter(), ToString::to_string)),
        Value::LongArray(numbers) => format!("[L;{}]", joined(numbers.iter(), |number| format!("{number}L"))),
        Value::List(values) => format!("[{}]", joined(values, print)),
        Value::Compound(tags) => {
            let mut entries = Vec::from_iter(tags);
            entries.sort_by_key(|&(key, _)| key);
            let spell_key =
                |key: &str| if !key.is_empty() && key.chars().all(is_bare) { key.into() } else { quoted(key) };
            format!("{{{}}}", joined(entries, |(key, value)| format!("{}:{}", spell_key(key), print(value))))
        }
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Whether it may stand in a word without quotes.
fn is_bare(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "_-.+".contains(letter)
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, expected: &str) -> bool {
        self.rest.trim_start().strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        let depth = depth.checked_sub(1)?;
        let number = |parser: &mut Self| scalar(parser.word()?).as_i64();
        Some(if self.eat("{") {
            let entry = |parser: &mut Self| {
                let key = parser.string().or_else(|| parser.word().map(String::from))?;
                parser.eat(":").then(|| Some((key, parser.value(depth)?)))?
            };
            Value::Compound(self.items("}", entry)?.into_iter().collect())
        } else if self.eat("[B;") {
            Value::ByteArray(ByteArray::new(self.items("]", |parser| Some(number(parser)? as i8))?))
        } else if self.eat("[I;") {
            Value::IntArray(IntArray::new(self.items("]", |parser| Some(number(parser)? as i32))?))
        } else if self.eat("[L;") {
            Value::LongArray(LongArray::new(self.items("]", number)?))
        } else if self.eat("[") {
            Value::List(self.items("]", |parser| parser.value(depth))?)
        } else {
            self.string().map(Value::String).or_else(|| self.word().map(scalar))?
        })
    }

    /// Those up to `end`, with commas between them.
    fn items<T>(&mut self, end: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(item(self)?);
            if !self.eat(",") {
                return self.eat(end).then_some(items);
            }
        }
        Some(items)
    }

    fn string(&mut self) -> Option<String> {
        let mut letters = self.rest.trim_start().chars();
        let quote = letters.next().filter(|&first| first == '"' || first == '\'')?;
        let mut text = String::new();
        loop {
            match letters.next()? {
                '\\' => text.push(letters.next()?),
                letter if letter == quote => break,
                letter => text.push(letter),
            }
        }
        self.rest = letters.as_str();
        Some(text)
    }

    fn word(&mut self) -> Option<&'a str> {
        let text = self.rest.trim_start();
        let (word, rest) = text.split_at(text.find(|letter| !is_bare(letter)).unwrap_or(text.len()));
        self.rest = rest;
        (!word.is_empty()).then_some(word)
    }
}

/// A number has its type in its last letter. What is no number is a string.
fn scalar(word: &str) -> Value {
    let (digits, suffix) = word.split_at(word.len() - 1);
    let number = match suffix.to_ascii_lowercase().as_str() {
        _ if matches!(word, "true" | "false") => Some((word == "true").into()),
        _ if !word.contains(|letter: char| letter.is_ascii_digit()) => None,
        "b" => digits.parse().ok().map(Value::Byte),
        "s" => digits.parse().ok().map(Value::Short),
        "l" => digits.parse().ok().map(Value::Long),
        "f" => digits.parse().ok().map(Value::Float),
        "d" => digits.parse().ok().map(Value::Double),
        _ if word.contains('.') => word.parse().ok().map(Value::Double),
        _ => word.parse().ok().map(Value::Int),
    };
    number.unwrap_or_else(|| word.into())
}

#[cfg(test)]
mod tests {
    use fastnbt::nbt;

    use super::*;

    #[test]
    fn every_type_is_read_and_printed() {
        let text =
            r#"{ a: 1b, 'b c': [2s, 3S], d: 'say "\'é"', e: [I; 4, -5], f: .5, g: {h: 6L, i: 7f,}, j: true, k: oak }"#;
        let tags = Value::Compound(parse(text).unwrap());
        let expected = nbt!({
            "a": 1_i8, "b c": [2_i16, 3_i16], "d": "say \"'é\"", "e": [I; 4, -5], "f": 0.5, "g": { "h": 6_i64, "i": 7.0_f32 },
            "j": 1_i8, "k": "oak",
        });
        assert_eq!(tags, expected);
        assert_eq!(parse(&print(&tags)).map(Value::Compound), Some(tags));
    }

    #[test]
    fn what_is_cut_short_or_too_deep_is_refused() {
        for text in ["", "{a:}", "{a:'b}", "{a:1} x", "[1]", "{a:[I;x]}", &format!("{{a:{}", "[".repeat(100_000))] {
            assert_eq!(parse(text), None);
        }
    }
}
