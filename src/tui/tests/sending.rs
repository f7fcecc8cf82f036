//! The first `w`, which asks for the game.

use std::path::Path;

use super::*;

fn with_games() -> Bench {
    let launchers = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/launchers"));
    Bench::with(Painter::new(Colours::True, None), |workspace| copy(launchers, &workspace.root().join("home")))
}

fn copy(from: &Path, to: &Path) {
    match from.read_dir() {
        Ok(entries) => entries.map(Result::unwrap).for_each(|entry| copy(&entry.path(), &to.join(entry.file_name()))),
        Err(_) => files::write(to, &std::fs::read(from).unwrap()).unwrap(),
    }
}

#[test]
fn the_picker_offers_the_games_folders_but_does_not_wait_for_them() {
    let mut bench = with_games();
    let game = bench.workspace.root().join("home/.local/share/PrismLauncher/instances/ox/minecraft");
    files::write(&game.join("config/worldedit/schematics/wheel.schem"), WHEEL).unwrap();
    bench.after("5");
    // Nothing is drawn between these keys, so the games have not arrived, and Enter finds no such line.
    bench.shows("pOxford: World\n", &["→ Oxford: WorldEdit folder"]);
    let screen = bench.after("\n");
    assert!(screen.contains("wheel.schem") && !screen.contains("→ Oxford: WorldEdit folder"), "{screen}");
}

#[test]
fn the_first_send_asks_which_game_and_the_next_remembers() {
    let mut bench = with_games();
    bench.shows("w", &["Which game?", "Oxford (Prism, 1.20.4)", "WorldEdit and Litematica", "the world Base"]);
    bench.shows("{esc}w", &["Which game?"]);
    assert!(!bench.workspace.settings_file().exists() && !bench.workspace.schematics().exists());
    bench.click(MouseButton::Left, "the world Flatland");
    bench.shows("", &["In the world Flatland: /place template lancet:arch-within-arch"]);
    bench.another().shows("w", &["/place template lancet:arch-within-arch-2"]);

    bench.after("{ctrl-g}");
    bench.click(MouseButton::Left, "Oxford");
    bench.shows("", &["Builds go to WorldEdit and Litematica in Oxford"]);
    bench.shows("w", &["Wrote 2 files", "In the game: //schem load arch-within-arch"]);
}

#[test]
fn a_file_that_the_game_cannot_see_is_said_to_need_copying() {
    Bench::new().shows("w", &["Copy it from", "//schem load"]);
    let mut bench = with_games();
    bench.after("w");
    bench.click(MouseButton::Left, "None of these");
    bench.shows("", &["Copy it from"]);
    assert!(!bench.after("w").contains("Which game?"));
}
