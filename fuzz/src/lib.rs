//! What each fuzz target does with its bytes. `.ci/fuzz` seeds and runs the targets.

pub mod models;

use std::path::Path;

use lancet_blocks::game::DataVersion;
pub use lancet_blocks::schematic::samples;
use lancet_blocks::schematic::{Export, Fault, SpongeVersion, Target, read_bytes};
use lancet_blocks::{Mirror, Structure, Transform};
use libfuzzer_sys::Corpus;

/// Larger builds are only read, as writing them is slow and finds nothing more.
const MOST_CELLS_WRITTEN: u128 = 1 << 13;

const WRITERS: [(&str, Option<SpongeVersion>); 4] =
    [("a.schem", None), ("a.schem", Some(SpongeVersion::V3)), ("a.litematic", None), ("a.nbt", None)];
/// With the oldest and the newest, every change to items, text and entities is made in both directions.
const TARGETS: [Target; 4] = [
    Target::Source,
    Target::Exactly(DataVersion::V1_13),
    Target::Exactly(DataVersion::V1_20_5),
    Target::Exactly(DataVersion::NEWEST),
];

/// Reads `bytes`, and checks that what is written from them reads back. Other formats than `format` are left
/// to their own targets.
pub fn exercise(format: &str, bytes: &[u8]) -> Corpus {
    let structure = match read_bytes(bytes) {
        Ok(structure) if structure.format.is_some_and(|found| found.to_string().starts_with(format)) => structure,
        Ok(_) => return Corpus::Reject,
        Err(fault) => {
            assert!(!fault.to_string().is_empty());
            return Corpus::Keep;
        }
    };
    let cells = structure.selection().cells();
    assert_eq!(structure.census().iter().map(|&(_, count)| u128::from(count)).sum::<u128>(), cells);
    if cells <= MOST_CELLS_WRITTEN {
        // The fuzzer changes bytes more readily than lengths, so their sum makes the choices.
        let choice = bytes.iter().map(|&byte| usize::from(byte)).sum::<usize>();
        write_and_read_back(&edited(structure, choice / 16 % 3), choice % 16);
    }
    Corpus::Keep
}

fn edited(mut structure: Structure, choice: usize) -> Structure {
    match choice {
        0 => structure,
        1 => structure.transformed(Transform { mirror: Some(Mirror::X), quarter_turns: 1 }).unwrap(),
        _ => {
            let whole = structure.selection();
            let copy = structure.cut(whole).unwrap();
            structure.paste(&copy, whole.min.map(|n| n + 1)).unwrap();
            structure
        }
    }
}

fn write_and_read_back(structure: &Structure, choice: usize) {
    let (name, sponge) = WRITERS[choice % 4];
    let (written, exported) =
        Export { sponge, target: TARGETS[choice / 4] }.encode(Path::new(name), structure).unwrap();
    match read_bytes(&written) {
        // Defaults lengthen a state, and an envelope deepens a block entity.
        Err(Fault::Limit(_)) => {}
        again => {
            let again = again.unwrap();
            assert_eq!(again.entities(), exported.entities);
            // Regions that overlap each have a copy of a block entity.
            assert!(again.block_entities() >= exported.block_entities);
            assert_eq!(again.size(), exported.size);
        }
    }
}
