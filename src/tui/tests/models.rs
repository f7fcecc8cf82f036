//! From a trained model to samples and figures.

use lancet_parts::dataset::Origin;

use super::*;

#[test]
fn samples_follow_their_controls_and_kept_ones_outlast_a_reroll() {
    let mut bench = trained();
    bench.shows("3", &["nearest in training", "seed 0"]);
    bench.shows("s\t5\n", &["width 5", "seed 1"]);
    bench.shows("g", &["1 of 16"]);
    bench.shows("  r", &["seed 2"]);
    bench.shows("l", &["2 kept", "of 18"]);
    bench.after("h");
    bench.shows("++]]]]+", &["width 7", "temperature 1.41"]);
    bench.shows("\n", &["9×", "seed     2", "nearest"]);
    bench.shows("{esc}]]{esc}", &["width any"]);
    bench.shows("x\n", &["Wrote 2 files"]);
    bench.shows("S\n", &["storey   sample 2"]);
    bench.shows("{esc}a\n", &["Added 2 windows to mine"]);
    bench.shows("a\n", &["2 there already"]);
    assert_eq!(bench.window("sample").provenance.origin, Origin::Generated);
    bench.shows("s\t0\n", &["Sample a model", "wide, and not 0"]);
    bench.shows("{esc}i{pageup}\n\n", &["Added 0 windows"]);
}

#[test]
fn a_sample_becomes_training_data_in_four_keys() {
    let mut bench = trained();
    bench.shows("3Em", &["Editor"]);
    bench.shows("d\n\n", &["Added 1 window to mine"]);
    let window = bench.window("window");
    assert!(window.is_accepted_as("window") && window.labels.contains_key("edited"));
}

#[test]
fn each_figure_of_the_model_is_shown_and_saved() {
    let mut bench = trained();
    bench.shows("4", &["uses in", "upper"]);
    bench.shows("x\n]", &["PC1", "of the variance", "STAIR_BOT_E"]);
    bench.shows("x\n]x\n", &["% test"]);
    for name in ["motifs", "embeddings", "reconstructions"] {
        assert!(image::open(bench.workspace.pictures().join(format!("{name}.png"))).unwrap().width() > 500);
    }
    bench.shows("]\n", &["Windows with motif"]);
}

#[test]
fn runs_turn_up_by_themselves_and_are_overlaid() {
    let mut bench = trained();
    bench.shows("2", &["1 of 1", "finished on cpu", "validation"]);
    train(&bench.workspace);
    bench.comes_to_show("The model is trained");
    bench.shows(" g", &["reconstruction A", " B "]);
    bench.shows("m", &["Model card", "44 to train on"]);
    bench.shows("{esc}t\t\tmany\n", &["Steps must be a whole number"]);
}

#[test]
fn the_starter_model_samples_and_varies_before_any_training() {
    let mut bench = Bench::new();
    bench.shows("3", &["draws rejected"]);
    bench.shows("]]]++\n", &["×3,", "run      starter"]);
    bench.shows("{esc}V", &["Variations"]);
    bench.shows("{esc}", &["From starter"]);
    bench.shows("1V", &["Variations", "1 of 16"]);
}

#[test]
fn a_model_of_rejects_is_passed_over_and_samples_are_exported_by_their_kind() {
    let mut bench = trained();
    bench.shows("3", &["From starter", "passed over"]);
    bench.shows("s1\t\t\t\t\t\t\t\t\t\t\t\t\t\t\tbuttress\n", &["1 of 1"]);
    bench.shows("x\n", &["//schem load buttress-001"]);
    bench.shows("2g3", &["nothing but rejects"]);
}

#[test]
fn the_editor_completes_a_frame_and_redraws_all_but_what_is_locked() {
    let mut bench = Bench::new();
    bench.shows("ne", &["Drawn", "27 locked"]);
    bench.shows("\n\n", &["Added 1 window"]);
    assert!(bench.window("window").anatomy().zones.tracery >= 3);

    let original = bench.window("cusped-cross").tokens();
    bench.shows("]]/cusped-cross\nEgOOOe", &["Drawn", "21 locked"]);
    bench.shows("\n\n", &["Saved"]);
    let redrawn = bench.window("cusped-cross").tokens();
    assert!(redrawn != original && redrawn.cells().ends_with(&original.cells()[11 * 7..]));

    bench.shows("EV", &["Drawn", "not saved"]);
    bench.shows("\n\n", &["Saved"]);
    let varied = bench.window("cusped-cross").tokens();
    assert!(varied != redrawn && varied.rows()[..4] == redrawn.rows()[..4]);
}
