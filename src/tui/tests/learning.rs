//! The Learn screen, and resizing.

use lancet_blocks::schematic::{Export, Target};
use lancet_blocks::{BlockState, Build, Structure};

use super::*;

/// `barn.schem`, by Ada: 21×9, with eaves at y = 7, a pitched roof, and posts and windows at every fourth block.
fn with_barn() -> Bench {
    let block = |[x, y, z]: [usize; 3]| {
        let run = z.min(8 - z);
        BlockState::new(match y {
            _ if y > 7 + run => "air",
            _ if y == 7 + run => "bricks",
            0 => "cobblestone",
            _ if run == 0 && x % 4 == 0 => "oak_log",
            2 | 3 if run == 0 && x % 4 == 2 => "glass",
            _ if run == 0 || x % 20 == 0 => "birch_planks",
            _ => "air",
        })
    };
    Bench::with(Painter::new(Colours::True, None), |workspace| {
        let barn = Structure::of(&Build::from_fn([21, 12, 9], block)).unwrap().by(Some("Ada"));
        Export::usual(Target::new(None, None)).write_unused(&workspace.schematics().join("barn.schem"), &barn).unwrap();
    })
}

#[test]
fn a_line_is_moved_and_the_style_is_saved_with_it_and_built_in() {
    let mut bench = with_barn();
    bench.shows("5BLbarn\n", &["barn.schem", "bays of 4", "eaves        y 7"]);
    let before = bench.settled();
    bench.shows("{down}", &["eaves        y 6"]);
    assert!(bench.settled().content.iter().zip(&before.content).filter(|(a, b)| a.bg != b.bg).count() > 40);
    bench.shows("{esc}", &["The same key again"]);
    bench.shows("\nlow\n", &["house, low", "credited to Ada"]);
    bench.shows("Lbarn\n{down}u", &["eaves        y 7"]);
    bench.shows("\n\n", &["house, barn"]);
    let [low, usual] =
        ["low.toml", "barn.toml"].map(|name| files::read_text(&bench.workspace.styles().join(name)).unwrap());
    assert!(low != usual);
}

#[test]
fn no_key_leads_off_the_lines_of_several_builds() {
    let mut bench = with_barn();
    bench.shows("5BLbarn\nabarn\n", &["of 8"]);
    for _ in 0..9 {
        bench.shows(&format!("]{}", "\t{up}{up}{up}\t{down}{down}{down}{down}".repeat(3)), &["Wall "]);
    }
    bench.shows(&"u".repeat(200), &["eaves        y 7"]);
    bench.shows("{esc}", &["house, "]);
}

#[test]
fn what_is_no_building_says_what_it_lacks() {
    let mut bench = Bench::new();
    files::write(&bench.workspace.schematics().join("wheel.schem"), WHEEL).unwrap();
    bench.shows("5BLwheel\n", &["Problem", "outer"]);
}

#[test]
fn a_resized_build_is_written_and_shown() {
    let mut bench = with_barn();
    bench.shows("Fbarn\n\n", &["Give a side its new size"]);
    bench.shows("+8\n", &["29×12×9", "barn-resized"]);
    assert!(bench.workspace.schematics().join("barn-resized.schem").exists());
}
