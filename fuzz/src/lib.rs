//! Lancet's readers and writers without the rest of it, so that the fuzzer builds without burn.
//!
//! `.ci/fuzz` seeds and runs the targets.
#![allow(dead_code, unused_imports)]

#[path = "../../src/block/mod.rs"]
mod block;
#[path = "../../src/files.rs"]
mod files;
#[path = "../../src/game/mod.rs"]
mod game;
#[path = "../../src/schematic/tests/samples.rs"]
pub mod samples;
#[path = "../../src/schematic/mod.rs"]
mod schematic;
#[path = "../../src/text.rs"]
mod text;

use std::io::Cursor;
use std::path::Path;

use libfuzzer_sys::Corpus;

use crate::block::{Mirror, Transform};
use crate::game::DataVersion;
use crate::schematic::{Export, Fault, Schematic, SpongeVersion, Target};

/// Larger builds are only read, as writing them is slow and finds nothing more.
const MOST_CELLS_WRITTEN: u128 = 1 << 13;

fn load(bytes: &[u8]) -> Result<Schematic, Fault> {
    let mut schematic = schematic::read::decode(Cursor::new(bytes), Path::new("fuzzed"), None)?;
    schematic.upgrade().map(|()| schematic)
}

/// Reads `bytes`, and checks that what is written from them reads back. Other formats than `format` are left
/// to their own targets.
pub fn exercise(format: &str, bytes: &[u8]) -> Corpus {
    let schematic = match load(bytes) {
        Ok(schematic) if schematic.format.to_string().starts_with(format) => schematic,
        Ok(_) => return Corpus::Reject,
        Err(fault) => {
            assert!(!fault.to_string().is_empty());
            return Corpus::Keep;
        }
    };
    let cells = schematic.selection().cells();
    assert_eq!(schematic.census().iter().map(|&(_, count)| u128::from(count)).sum::<u128>(), cells);
    if cells > MOST_CELLS_WRITTEN {
        return Corpus::Keep;
    }

    let (name, sponge) = [
        ("a.schem", SpongeVersion::V2),
        ("a.schem", SpongeVersion::V3),
        ("a.litematic", SpongeVersion::V2),
        ("a.nbt", SpongeVersion::V2),
    ][bytes.len() % 4];
    let clipboard = schematic.copy().unwrap().transformed(Transform { mirror: Some(Mirror::X), quarter_turns: 1 });
    let export = Export { sponge, target: Target::Preferably(DataVersion::DEFAULT) };
    let (written, exported) = export.encode(Path::new(name), clipboard).unwrap();
    match load(&written) {
        // Defaults lengthen a state, and an envelope deepens a block entity.
        Err(Fault::Limit(_)) => {}
        again => assert_eq!(
            again.map(|again| (again.size(), again.block_entities())).unwrap(),
            (exported.size, exported.block_entities)
        ),
    }
    Corpus::Keep
}
