//! The Refit screen.

use lancet_blocks::schematic::{self, Export, Target};
use lancet_blocks::{Build, Region, Structure};
use lancet_parts::{drawn, materialise};

use super::*;

#[test]
fn each_window_is_kept_rerolled_or_left_as_it_was() {
    let mut bench = Bench::new();
    let row = |row: &str| format!("#{} ", format!("{row}#").repeat(3));
    let glass = [row("#####"), row("##:##"), row("#:::#"), row(":::::").repeat(9), row("#####")].concat();
    let wall = materialise(&drawn(&format!("{} / {glass}", glass.replace(':', "."))));
    let folder = bench.workspace.schematics();
    Export::usual(Target::new(None, None))
        .write_unused(&folder.join("nave.schem"), &Structure::of(&wall).unwrap())
        .unwrap();
    let windows = |build: Build| [1, 7, 13].map(|x| build.cut(Region { min: [x, 0, 0], max: [x + 4, 12, 1] }));
    let saved = |name: &str| windows(schematic::read(&folder.join(name), None).unwrap().build().unwrap());

    bench.shows("Nnave\n\n", &["window 1 of 3", "2 repeats", "New"]);
    bench.shows("W\n", &["Wrote"]);
    let first = saved("nave-refitted.schem");
    assert!(first[0] == first[2] && first[0] != windows(wall.clone())[0]);
    bench.shows(" x[", &["window 2 of 3", "the old window stays"]);
    bench.shows("]r{esc}", &["not saved"]);
    bench.shows("w", &["nave-refitted-2"]);
    let second = saved("nave-refitted-2.schem");
    assert!(second[0] == first[0] && second[1] == windows(wall)[1] && second[2] != first[2]);
    assert!(!bench.after("{esc}").contains("window 3 of 3"));
}
