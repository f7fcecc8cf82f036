//! The workbench driven by keys, and read back from the screen.

use crossterm::event::KeyCode;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::style::{Color, Modifier};
use tempfile::TempDir;

use super::*;
use crate::dataset::Catalogue;
use crate::files;

struct Bench {
    app: App,
    workspace: Workspace,
    _folder: TempDir,
}

impl Bench {
    fn new() -> Self {
        Self::in_colours(Colours::True)
    }

    fn in_colours(colours: Colours) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let workspace = Workspace::new(folder.path());
        let context = Context { workspace: workspace.clone(), seed: 0, threads: None, device: DeviceChoice::Cpu };
        Self { app: App::new(context, colours).unwrap(), workspace, _folder: folder }
    }

    /// Presses `keys`, waits for the tasks that they start, and returns the screen.
    fn after(&mut self, keys: &str) -> String {
        for key in keys.chars() {
            let named = [('\n', KeyCode::Enter), ('\t', KeyCode::Tab), ('\u{1b}', KeyCode::Esc)];
            self.app.press(
                named.into_iter().find(|named| named.0 == key).map_or(KeyCode::Char(key), |named| named.1).into(),
            );
        }
        while self.screen(120, 36).contains("working…") {
            self.app.tick();
        }
        self.screen(120, 36)
    }

    fn screen(&mut self, width: u16, height: u16) -> String {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        terminal.draw(|frame| self.app.draw(frame)).unwrap();
        terminal.backend().to_string()
    }

    fn train(&self) {
        let request = crate::run::TrainRequest {
            datasets: Vec::new(),
            kind: "window".into(),
            preset: "post".into(),
            steps: Some(30),
        };
        let options =
            crate::run::Options { device: DeviceChoice::Cpu, interrupt: &false.into(), observer: &mut |_| () };
        crate::run::start(&self.workspace, &request.plan(&self.workspace, drop).unwrap(), 0, options).unwrap();
        // The next tick looks at the runs again.
        std::thread::sleep(Duration::from_millis(400));
    }
}

#[track_caller]
fn assert_shows(screen: &str, words: &[&str]) {
    assert!(words.iter().all(|word| screen.contains(word)), "{words:?} in:\n{screen}");
}

#[test]
fn the_first_screen_shows_windows_and_the_others_say_what_to_do() {
    let mut bench = Bench::new();
    assert_shows(&bench.after(""), &["1 of 62", "██    ▐▌    ██", "┐ tracery", "─ sill", "model-authored", "i import"]);
    assert_shows(&bench.after("G"), &["62 of 62"]);
    assert_shows(&bench.after("2"), &["Press t to train"]);
    assert_shows(&bench.after("s"), &["Problem", "No training run has finished"]);
    assert_shows(&bench.after("\n\t?"), &["Keys in Samples", "export every sample"]);
}

#[test]
fn without_colour_choices_are_marked_in_reverse_video() {
    let mut bench = Bench::in_colours(Colours::None);
    let mut terminal = Terminal::new(TestBackend::new(80, 24)).unwrap();
    let cells = &terminal.draw(|frame| bench.app.draw(frame)).unwrap().buffer.content;
    assert!(cells.iter().all(|cell| [cell.fg, cell.bg] == [Color::Reset; 2]));
    let marked = cells.iter().filter(|cell| cell.modifier.contains(Modifier::REVERSED));
    assert_shows(&String::from_iter(marked.map(|cell| cell.symbol())), &["1 Windows", "all", "arch-within"]);
}

#[test]
fn a_label_is_refused_in_its_form_or_saved_to_disk() {
    let mut bench = Bench::new();
    assert_shows(&bench.after("e\t\t\t\t\t99\n"), &["Label arch-within-arch", "must add up"]);
    assert_shows(&bench.after("\u{1b}e\t\t\t\t\t3\t\tnote = by the porch\n"), &["3 tracery", "by the porch"]);
    let stored = Catalogue::load(&bench.workspace, &[]).unwrap().entries.remove(0).window.labels;
    assert_eq!(Vec::from_iter(stored.keys()), ["note", "style", "tracery_rows"]);
}

#[test]
fn an_import_reports_each_broken_file_and_shows_the_rest() {
    let mut bench = Bench::new();
    let inbox = bench.workspace.schematics();
    files::write(&inbox.join("good.schem"), include_bytes!("../../schematics/examples/four-spoked-wheel.schem"))
        .unwrap();
    files::write(&inbox.join("bad\u{1b}.schem"), b"").unwrap();
    assert_shows(&bench.after("i\n"), &["bad\\u{1b}.schem", "empty"]);
    assert_shows(&bench.after("\n"), &["1 of 1", "good.schem", "mine, train"]);
    assert_shows(&bench.after("]"), &["1 of 62"]);
}

#[test]
fn a_conversion_replaces_no_file_and_tells_what_it_lost() {
    let mut bench = Bench::new();
    let file = bench.workspace.root().join("a.schem");
    let original = include_bytes!("../../schematics/examples/four-spoked-wheel.schem");
    files::write(&file, original).unwrap();
    let keys = format!("c{0}\t{0}\t\tx\t90\t1.13\t3\n", file.display());
    assert_shows(&bench.after(&keys), &["minecraft:stone_brick_wall", "a-2.schem: 1×15×7, sponge-v3"]);
    assert_eq!(std::fs::read(file).unwrap(), original);
}

#[test]
fn the_inbox_is_made_when_first_wanted_and_its_exports_are_not_imported() {
    let mut bench = Bench::new();
    assert_shows(&bench.after("i\n"), &["holds no schematic"]);
    bench.train();
    bench.app.tick();
    assert_shows(&bench.after("\ns2\n"), &["Sample 1"]);
    assert_shows(&bench.after("X\n"), &["Wrote 2 files"]);
    assert_shows(&bench.after("i\n"), &["Added 0 windows"]);
}

#[test]
fn every_screen_draws_in_a_terminal_of_any_size() {
    let mut bench = Bench::new();
    bench.train();
    bench.app.tick();
    for keys in ["1", "I", "\u{1b}T", "\u{1b}S\n", "1?", "\u{1b}d\n", "\u{1b}2", "s\n", "x", "\u{1b}s\t0\n"] {
        let usual = bench.after(keys);
        for (width, height) in [1, 2, 3, 5, 9, 20, 80, 300]
            .into_iter()
            .flat_map(|width| [0, 1, 2, 4, 5, 7, 24, 90].map(|height| (width, height)))
        {
            bench.screen(width, height);
        }
        assert_shows(&usual, &["Lancet"]);
    }
    assert_shows(&bench.after(""), &["width is 0"]);
}

#[test]
fn found_windows_are_accepted_trashed_and_restored() {
    let mut bench = Bench::new();
    assert_shows(&bench.after("S\n"), &["A wall of", "25×23×3"]);
    let wall = bench.workspace.schematics().join("wall.schem");
    assert_shows(
        &bench.after(&format!("1f{}\t\t\t\tAda\n", wall.display())),
        &["Added 2 windows", "? wall-001", "a accepts it"],
    );
    assert_shows(&bench.after("aD"), &["1 of 1"]);
    assert_shows(&bench.after("v"), &["Unreviewed", "0 of 0"]);
    assert_shows(&bench.after("T"), &["Trash", "wall-002"]);
    assert_shows(&bench.after("u"), &["Restored wall-002", "0 of 0"]);
    assert_shows(&bench.after("\u{1b}y"), &["Suggested styles", "perhaps", "1 of 2"]);
    assert_shows(&bench.after("a"), &["✓ "]);
    assert_shows(&bench.after("w"), &["//schem load wall-00"]);
    assert_shows(&bench.after("W\n"), &["Moved 2 windows by Ada", "No run used"]);
    assert_eq!(Catalogue::discarded(&bench.workspace).unwrap().entries.len(), 2);
}

#[test]
fn windows_are_filtered_compared_reported_and_relabelled_in_bulk() {
    let mut bench = Bench::new();
    assert_shows(&bench.after("DDDuuu"), &["Restored", "of 62"]);
    assert_shows(&bench.after("gm"), &["Most like arch-within-arch", "1 of 25"]);
    assert_shows(&bench.after("/style=y, height>9\t-height\n"), &["style=y, height>9 by -height", "1 of 10"]);
    assert_shows(&bench.after("I"), &["10, of 10 designs", "flowing tracery: 0 designs"]);
    let table = bench.workspace.root().join("y.csv");
    assert_shows(&bench.after(&format!("\u{1b}C{}\n", table.display())), &["labels of 10 windows"]);
    files::write(&table, files::read_text(&table).unwrap().replace(",y,,", ",y,4,").as_bytes()).unwrap();
    assert_shows(&bench.after(&format!("C\t{}\n", table.display())), &["Saved 10 windows", "rating   4"]);
    assert_shows(&bench.after("P\n"), &["Saved 0 windows"]);
    bench.train();
    bench.after(concat!("i", env!("CARGO_MANIFEST_DIR"), "/schematics/examples/four-spoked-wheel.schem\n"));
    assert_shows(&bench.after("="), &["1 first", "1 exact", "1 of 2"]);
    assert_shows(&bench.after("2m"), &["Model card", "44 to train on"]);
}

#[test]
fn the_help_fits_the_smallest_terminal() {
    let mut bench = Bench::new();
    bench.after("?");
    let screen = bench.screen(80, 24);
    assert_shows(&screen, &Vec::from_iter(keys::bindings(keys::Screen::Windows).map(|binding| binding.help)));
}
