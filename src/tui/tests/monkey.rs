//! Keys, clicks and sizes at random.

use std::collections::BTreeMap;
use std::path::PathBuf;

use lancet_parts::dataset::{Assignment, Edit};
use lancet_support::random;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;

const SEEDS: u64 = 6;
const STEPS: usize = 500;
const NASTY: &str = "\u{1b}[31m\u{9b}2J\u{7}\n窓";
/// The forms that may be sent whatever they hold. Others could write anywhere, or take minutes.
const HARMLESS: [&str; 6] = ["╭ Label ", "╭ Save the window", "Original ", "╭ Add ", "╭ Mend ", "╭ Withdraw "];

/// Every window file, in the trash too.
fn disk(workspace: &Workspace) -> BTreeMap<PathBuf, Vec<u8>> {
    let folders = [workspace.data(), workspace.trash()].into_iter().flat_map(|root| files::entries(&root).unwrap());
    let paths = folders.flat_map(|folder| files::entries(&folder).unwrap());
    paths.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

fn step(bench: &mut Bench, keys: &[Key], rng: &mut random::Rng) {
    let place = bench.size.map(|extent| rng.random_range(0..extent + 2));
    let button = *[MouseButton::Left, MouseButton::Right].choose(rng).unwrap();
    let sides = [0, 1, 2, 3, 4, 5, 7, 9, 13, 24, 41, 80, 150];
    match rng.random_range(0..40) {
        0..4 => bench.size = [(); 2].map(|()| *sides.choose(rng).unwrap()),
        4..6 => bench.size = [80, 24],
        6..9 => bench.mouse(MouseEventKind::Down(button), place),
        9 => bench.mouse(*[MouseEventKind::Drag(button), MouseEventKind::ScrollDown].choose(rng).unwrap(), place),
        10 => bench.send(Event::Paste(NASTY.into())),
        11..15 => drop(bench.after("{esc}")),
        draw => {
            let key = if draw < 18 { "enter".parse().unwrap() } else { *keys.choose(rng).unwrap() };
            let size = std::mem::replace(&mut bench.size, [100, 30]);
            let screen = bench.after("");
            bench.size = size;
            let is_risky = screen.contains("Enter go") && !HARMLESS.iter().any(|title| screen.contains(title));
            // The Build screen keeps to its hut, as a template takes up to a second after every key.
            if screen.contains("b B building") && ["b", "B"].iter().any(|name| key == name.parse().unwrap()) {
                return;
            }
            if !is_risky || key != "enter".parse().unwrap() {
                bench.send(Event::Key(key.into()));
            }
        }
    }
}

#[test]
fn nothing_panics_the_screen_is_what_is_on_disk_and_all_can_be_undone() {
    let keys = Vec::from_iter(Keymap::default().all().flat_map(|(_, keys)| keys.to_vec()));
    for seed in 0..SEEDS {
        let colours = [Colours::True, Colours::Indexed, Colours::None][seed as usize % 3];
        let mut bench = Bench::with(Painter::new(colours, None), |workspace| {
            let first = Catalogue::load(workspace, &[]).unwrap().entries;
            let edit = Edit {
                labels: vec![Assignment::new(NASTY, NASTY), Assignment::new("style", NASTY)],
                builder: Some(NASTY.into()),
                ..Edit::default()
            };
            lancet_parts::dataset::edit(workspace, &Vec::from_iter(first[..4].iter().map(Entry::file)), &edit).unwrap();
            // Windows allows no control character in a file's name.
            let name = if cfg!(windows) { "窓" } else { NASTY };
            files::write(
                &workspace.data().join(name).join(format!("{name}.toml")),
                &std::fs::read(&first[0].path).unwrap(),
            )
            .unwrap();
            train(workspace);
        });
        let hut = b"[[volume]]\nsize = [7, 5]\neaves = 4\n";
        files::write(&bench.workspace.schematics().join("hut.toml"), hut).unwrap();
        bench.shows("5phut\n", &["hut.toml"]);
        bench.after("1");
        let at_start = disk(&bench.workspace);
        bench.find_in_a_wall();
        // Each seed starts on another screen.
        bench.after(["L", "Lb", "3", "\n", "E", "[4"][seed as usize % 6]);
        let (before, mut rng) = (disk(&bench.workspace), random::stream(seed, "monkey", 0));
        for number in 0..STEPS {
            step(&mut bench, &keys, &mut rng);
            let cells = bench.settled().content;
            assert!(!cells.iter().any(|cell| cell.symbol().contains(char::is_control)), "seed {seed}, step {number}");
        }

        let in_memory = Vec::from_iter(
            bench.app.cache().members(None).map(|item| (item.entry.path.clone(), item.entry.window.clone())),
        );
        assert!(
            in_memory.into_iter().eq(bench.stored().into_iter().map(|entry| (entry.path, entry.window))),
            "seed {seed}"
        );
        bench.size = [120, 36];
        (0..12).for_each(|_| drop(bench.after("{esc}")));
        // Esc in Samples draws again, and this barely trained model may have only rejects to report.
        if bench.after("").contains("Enter close") {
            bench.after("{esc}");
        }
        bench.after("1");
        let is_back = |bench: &Bench| disk(&bench.workspace) == before;
        let mut is_at_start = false;
        // The monkey may have undone the import too, and then made an edit that it cannot be redone after.
        for key in ["u", "U"] {
            let ends = (0..2 * STEPS).any(|_| is_back(&bench) || bench.after(key).contains("There is nothing to"));
            assert!(ends, "seed {seed} is stuck at:\n{}", bench.after(""));
            is_at_start |= disk(&bench.workspace) == at_start;
        }
        assert!(is_back(&bench) || is_at_start, "seed {seed}");
    }
}
