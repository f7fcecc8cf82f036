//! 3-D models, from the file picker to the viewer.

use super::*;

const HOUSE: &[u8] = include_bytes!("../../../tests/fixtures/house.obj");

fn with_house() -> Bench {
    Bench::with(Painter::new(Colours::True, None), |workspace| {
        files::write(&workspace.schematics().join("Old House.obj"), HOUSE).unwrap();
    })
}

#[test]
fn a_model_is_previewed_voxelised_and_shown() {
    let mut bench = with_house();
    let picker = bench.after(":voxelise\n");
    assert!(picker.contains("8×7×6, in no stated unit") && picker.contains('▀'), "{picker}");
    bench.shows("\n14\t2\n", &["not both"]);
    bench.shows("{ctrl-w}\n", &["16×14×12", "Guessed that y", "Ada", "Wrote"]);
    assert!(bench.workspace.schematics().join("old-house.schem").exists());
}

#[test]
fn a_wrong_choice_lists_the_objects() {
    let mut bench = with_house();
    bench.shows("O\n\t1\tporch\n", &["\"porch\"", "walls", "roof"]);
    bench.shows("\n{ctrl-w}walls\n", &["Wrote"]);
}

#[test]
fn a_model_without_units_brings_its_form_back() {
    let mut bench = with_house();
    bench.shows("5pOld\n\n", &["Measure Old House.obj", "unit with Scale"]);
    bench.shows("14\n", &["plan and model"]);
}

#[test]
fn the_picker_leads_to_the_downloads() {
    let mut bench = Bench::new();
    let downloads = bench.folder.path().join("home/Downloads");
    files::write(&downloads.join("barn.obj"), HOUSE).unwrap();
    bench.shows("5p→ Down\n", &["barn.obj"]);
}
