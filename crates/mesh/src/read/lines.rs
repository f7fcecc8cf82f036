//! The lines of a text file as people save it: with any line ends, a byte order mark, or letters in Latin-1.

use std::borrow::Cow;
use std::io::Read;

use crate::error::ModelFault;
use crate::limit;

const CHUNK: u64 = 1 << 16;

pub struct Lines<R> {
    source: R,
    buffer: Vec<u8>,
    /// Where the next line starts in `buffer`.
    start: usize,
    is_drained: bool,
    count: u64,
}

pub struct Line<'a> {
    /// Without its end.
    pub text: Cow<'a, str>,
    /// From 1.
    number: u64,
    /// False if the file stops in it.
    pub is_ended: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(source: R) -> Self {
        Self::after(source, 0)
    }

    /// For a `source` of which `count` lines have been read.
    pub fn after(source: R, count: u64) -> Self {
        Self { source, buffer: Vec::new(), start: 0, is_drained: false, count }
    }

    /// The next line that is not blank.
    pub fn next(&mut self) -> Result<Option<Line<'_>>, ModelFault> {
        loop {
            let rest = &self.buffer[self.start..];
            let end = rest.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            // The two bytes of a Windows line end must be seen together.
            if !self.is_drained && end.is_none_or(|end| end + 1 == rest.len()) {
                self.refill()?;
                continue;
            }
            if rest.is_empty() {
                return Ok(None);
            }
            let line = self.start..self.start + end.unwrap_or(rest.len());
            self.start += end.map_or(rest.len(), |end| end + 1 + usize::from(rest[end..].starts_with(b"\r\n")));
            self.count += 1;
            if !self.buffer[line.clone()].iter().all(u8::is_ascii_whitespace) {
                let bytes = &self.buffer[line];
                let text = decode(without_bom(bytes));
                return Ok(Some(Line { text, number: self.count, is_ended: end.is_some() }));
            }
        }
    }

    fn refill(&mut self) -> Result<(), ModelFault> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        limit::check(limit::LINE_BYTES, self.buffer.len()).map_err(|fault| fault.in_line(self.count + 1))?;
        self.is_drained = self.source.by_ref().take(CHUNK).read_to_end(&mut self.buffer)? == 0;
        Ok(())
    }
}

impl Line<'_> {
    /// Its first word, and the rest.
    pub fn statement(&self) -> (&str, &str) {
        statement(&self.text)
    }

    /// A line that is wrong and has no end is where the file was cut.
    pub fn blame(&self, fault: ModelFault) -> ModelFault {
        match fault {
            ModelFault::Malformed(_) if !self.is_ended => ModelFault::Truncated,
            fault => fault.in_line(self.number),
        }
    }
}

/// The first word of `text`, and the rest.
pub fn statement(text: &str) -> (&str, &str) {
    let text = text.trim_ascii();
    let (word, rest) = text.split_at(text.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(text.len()));
    (word, rest.trim_ascii_start())
}

/// Without the byte order mark that some editors start a file with.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// As UTF-8 if it is, and otherwise as Latin-1.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), Cow::Borrowed)
}

/// The words of `text`, up to a comment.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_ascii_whitespace().take_while(|word| !word.starts_with('#'))
}

/// The first `N` numbers of `text` at most, and how many there are. Some programs write a decimal comma.
pub fn numbers<const N: usize>(text: &str) -> Result<([f64; N], usize), ModelFault> {
    let mut numbers = [0.0; N];
    let mut count = 0;
    for word in words(text).take(N) {
        numbers[count] = word.parse().or_else(|_| word.replace(',', ".").parse()).map_err(|_| not_a_number(word))?;
        count += 1;
    }
    Ok((numbers, count))
}

pub fn not_a_number(word: &str) -> ModelFault {
    let word: String = word.chars().take(24).collect();
    // Microsoft's C library has spellings of its own.
    match ["#IND", "#QNAN", "#INF", "NAN("].iter().any(|spelling| word.to_uppercase().contains(spelling)) {
        true => ModelFault::NotFinite,
        false => ModelFault::Malformed(format!("\"{word}\" is not a number")),
    }
}
