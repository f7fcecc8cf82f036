//! No file is replaced unless the user agrees to it.

use super::*;

#[test]
fn a_named_picture_replaces_a_file_only_after_a_yes() {
    let mut bench = Bench::new();
    let path = bench.workspace.root().join("sheet.jpg");
    files::write(&path, b"mine").unwrap();
    bench.shows(&format!("{{ctrl-e}}{}\n\n", path.display()), &["Replace this file?"]);
    bench.shows("{esc}", &["Save a picture"]);
    assert_eq!(std::fs::read(&path).unwrap(), b"mine");
    let screen = bench.after("\ny");
    assert!(screen.contains("Wrote") && !screen.contains("Save a picture"), "{screen}");
    assert_eq!(image::guess_format(&std::fs::read(&path).unwrap()).unwrap(), image::ImageFormat::Jpeg);
}

#[test]
fn a_picture_without_a_name_takes_a_free_one() {
    let mut bench = Bench::new();
    bench.shows("{ctrl-e}\n", &["windows.png"]);
    bench.shows("{ctrl-e}\n", &["windows-2.png"]);
}

#[test]
fn a_dream_asks_before_it_replaces_a_file_and_makes_no_run_until_then() {
    let mut bench = Bench::new();
    let path = bench.workspace.root().join("keep.schem");
    files::write(&path, b"mine").unwrap();
    bench.shows(&format!("da keep\t101\t\t\t\t\t\t\t{}\n", path.display()), &["size is 101"]);
    bench.shows("{ctrl-w}8\n", &["Replace this file?"]);
    bench.shows("{esc}", &["Dream a build"]);
    assert!(!bench.workspace.runs().exists());
}

#[test]
fn what_is_sent_to_the_game_has_a_name_that_worldedit_loads() {
    let mut bench = Bench::new();
    let path = bench.workspace.root().join("Роза d'été.schem");
    files::write(&path, WHEEL).unwrap();
    assert!(bench.after(&format!("O{}\nw", path.display())).ends_with("//schem load roza-d-ete"));
    assert!(bench.after("w").ends_with("//schem load roza-d-ete-2"));
}
