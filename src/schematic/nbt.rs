//! Getting untrusted bytes into a state that fastnbt can safely be given.

use std::io::{BufRead, Read};

use fastnbt::Tag;
use flate2::bufread::GzDecoder;

use super::Fault;

const MAX_BYTES: u64 = 1 << 30;
/// fastnbt recurses without a bound, so deeper files would overflow the stack.
const MAX_DEPTH: usize = 256;

/// The NBT in a file, which may or may not be gzipped.
pub fn unpack(mut source: impl BufRead) -> Result<Vec<u8>, Fault> {
    let reader: Box<dyn Read> = match source.fill_buf().map_err(Fault::Compression)? {
        [] => return Err(Fault::Empty),
        [0x1f, 0x8b, ..] => Box::new(GzDecoder::new(source)),
        [0x0a, 0xe5, 0xbb, 0x36, ..] => return Err(Fault::Unsupported("an Axiom blueprint".into())),
        // A root compound, then a tag whose name's length is little-endian.
        [0x0a, 0, 0, _, 1..=255, 0, ..] => return Err(Fault::Unsupported("a Bedrock structure".into())),
        [0x0a, 0, ..] => Box::new(source),
        _ => return Err(Fault::Unrecognised),
    };
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(Fault::Compression)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Fault::Limit { limit: MAX_BYTES.into(), what: "bytes once unpacked" });
    }
    Ok(bytes)
}

/// The names in the root compound, once every length and depth in `bytes` is known to be sound.
pub fn root_keys(bytes: &[u8]) -> Result<Vec<&[u8]>, Fault> {
    let mut scanner = Scanner(bytes);
    if !matches!(scanner.tag(), Ok(Tag::Compound)) {
        return Err(Fault::Unrecognised);
    }
    scanner.string()?;
    let mut keys = Vec::new();
    scanner.compound(0, &mut |key| keys.push(key))?;
    Ok(keys)
}

struct Scanner<'a>(&'a [u8]);

impl<'a> Scanner<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], Fault> {
        self.0.split_off(..count).ok_or(Fault::Truncated)
    }

    /// A big-endian number `width` bytes wide.
    fn number(&mut self, width: usize) -> Result<usize, Fault> {
        Ok(self.take(width)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    fn tag(&mut self) -> Result<Tag, Fault> {
        Tag::try_from(self.number(1)? as u8).map_err(|()| Fault::Truncated)
    }

    fn string(&mut self) -> Result<&'a [u8], Fault> {
        let length = self.number(2)?;
        self.take(length)
    }

    fn compound(&mut self, depth: usize, on_key: &mut dyn FnMut(&'a [u8])) -> Result<(), Fault> {
        loop {
            let tag = self.tag()?;
            if tag == Tag::End {
                return Ok(());
            }
            on_key(self.string()?);
            self.value(tag, depth + 1)?;
        }
    }

    fn value(&mut self, tag: Tag, depth: usize) -> Result<(), Fault> {
        if depth > MAX_DEPTH {
            return Err(Fault::Limit { limit: MAX_DEPTH as u128, what: "levels of nesting" });
        }
        let length = match tag {
            Tag::End => return Err(Fault::Truncated),
            Tag::Byte => 1,
            Tag::Short => 2,
            Tag::Int | Tag::Float => 4,
            Tag::Long | Tag::Double => 8,
            Tag::String => self.number(2)?,
            Tag::ByteArray => self.number(4)?,
            Tag::IntArray => self.number(4)?.saturating_mul(4),
            Tag::LongArray => self.number(4)?.saturating_mul(8),
            Tag::Compound => return self.compound(depth, &mut |_| ()),
            Tag::List => {
                let element = self.tag()?;
                return (0..self.number(4)?).try_for_each(|_| self.value(element, depth + 1));
            }
        };
        self.take(length).map(drop)
    }
}
