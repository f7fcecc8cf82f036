//! `kill -9` at 280 seeded moments: 40 in each kind of work that writes.
//!
//! The seed fixes each moment as a share of the time that the work takes, so the kills fall inside it on any machine.

use std::collections::BTreeSet;
use std::fs;
use std::process::Child;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::runs::{DREAM, EXACT, newest, weights};
use crate::sandbox::{FIXTURES, Sandbox, items, printed, text, words};

const KILLS: usize = 40;
/// A dozen or two of the starter windows.
const SOME: &str = "--dataset starter --where width=4";
const COTTAGE: &str = "style = 'tudor'\n[[volume]]\nsize = [21, 9]\neaves = 8\n";

struct Killer {
    rng: ChaCha8Rng,
    /// How long the work took when it was last left to end.
    span: Duration,
    kills: usize,
}

impl Killer {
    fn new(seed: u64) -> Self {
        Self { rng: ChaCha8Rng::seed_from_u64(seed), span: Duration::from_secs(120), kills: 0 }
    }

    /// Numbers the attempts, until enough of them were killed.
    fn rounds(seed: u64, mut round: impl FnMut(&mut Self, usize)) {
        let mut killer = Self::new(seed);
        for number in 0.. {
            round(&mut killer, number);
            if killer.kills == KILLS {
                break;
            }
        }
    }

    /// What the command acknowledged, or `None` if it was killed first. Now and then one is left to end.
    fn attempt(&mut self, sandbox: &Sandbox, line: &str) -> Option<Value> {
        let mut command = sandbox.command(&words(&format!("--json {line}")));
        // A pipe that nobody reads would fill.
        let mut child = command.stdout(fs::File::create(sandbox.path("printed")).unwrap()).spawn().unwrap();
        let (start, moment) = (Instant::now(), self.span.mul_f64(self.rng.random_range(0.05..1.25)));
        while child.try_wait().unwrap().is_none() {
            if start.elapsed() > moment {
                self.kill(child);
                return None;
            }
            sleep(Duration::from_micros(100));
        }
        self.span = start.elapsed();
        let mut output = child.wait_with_output().unwrap();
        output.stdout = sandbox.read("printed");
        Some(printed(&output, 0))
    }

    /// It counts only if there was still a process to kill.
    fn kill(&mut self, mut child: Child) {
        self.kills += usize::from(child.try_wait().unwrap().is_none());
        child.kill().and_then(|()| child.wait()).unwrap();
    }
}

/// A workspace of those windows alone, with their schematics in `sources`, and how many they are.
fn small_workspace() -> (Sandbox, usize) {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("other")).unwrap();
    let count = items(&sandbox.typed(&format!("--workspace other export {SOME} --out sources"))["files"]).len();
    assert_eq!(items(&sandbox.typed("import sources --dataset first")["added"]).len(), count);
    (sandbox, count)
}

/// It fails if a file cannot be read.
fn windows(sandbox: &Sandbox) -> Vec<Value> {
    let (readable, listed) = (sandbox.typed("doctor")["windows"].take(), sandbox.typed("list")["windows"].take());
    assert_eq!(readable, items(&listed).len());
    items(&listed).into()
}

#[test]
fn an_import_keeps_what_it_acknowledged_and_is_completed_by_asking_again() {
    let ((sandbox, count), mut acknowledged) = (small_workspace(), BTreeSet::new());
    Killer::rounds(1, |killer, round| {
        let import = format!("import sources --dataset round-{round}");
        let said = killer.attempt(&sandbox, &import).unwrap_or_else(|| sandbox.typed(&import));
        acknowledged.extend(items(&said["added"]).iter().map(|id| text(id).to_owned()));
        let stored = BTreeSet::from_iter(windows(&sandbox).iter().map(|window| text(&window["id"]).to_owned()));
        assert!(stored.is_superset(&acknowledged));
        assert_eq!(stored.len(), (round + 2) * count);
    });
}

#[test]
fn a_label_that_was_acknowledged_or_seen_stays() {
    let (sandbox, count) = small_workspace();
    let mut before = windows(&sandbox);
    Killer::rounds(2, |killer, round| {
        let rows = String::from_iter(before.iter().map(|window| format!("{},yes\n", text(&window["id"]))));
        sandbox.write("labels.csv", format!("id,round{round}\n{rows}"));
        let is_acknowledged = killer.attempt(&sandbox, "label --csv labels.csv").is_some();
        let after = windows(&sandbox);
        assert_eq!(after.len(), count);
        for (before, after) in before.iter().zip(&after) {
            let mut labels = after["labels"].clone();
            let is_labelled = labels.as_object_mut().unwrap().remove(&format!("round{round}")).is_some();
            assert!(labels == before["labels"] && (is_labelled || !is_acknowledged), "{before} became {after}");
        }
        before = after;
    });
}

#[test]
fn the_patch_store_gives_the_same_answers_afterwards() {
    let (sandbox, _) = small_workspace();
    let ask = format!("patches --shared-with {}", text(&windows(&sandbox)[0]["id"]));
    let answer = || {
        ["patches", "distinct", "shared"].map({
            let said = sandbox.typed(&ask);
            move |key| said[key].clone()
        })
    };
    let without = answer();
    sandbox.typed("list --dataset starter");
    let with = answer();
    assert_ne!(with, without);

    // The updates take the starter windows out and put them in by turns, and every third starts from nothing.
    let places = ["data/starter", "aside"].map(|place| sandbox.path(place));
    Killer::rounds(3, |killer, round| {
        fs::rename(&places[round % 2], &places[1 - round % 2]).unwrap();
        if round % 3 == 2 {
            fs::remove_dir_all(sandbox.path("models/patches")).unwrap();
        }
        killer.attempt(&sandbox, "patches");
        assert_eq!(answer(), *[&without, &with][round % 2]);
    });
}

#[test]
fn an_export_leaves_only_whole_schematics() {
    let (sandbox, count) = small_workspace();
    Killer::rounds(4, |killer, round| {
        let folder = format!("out/{round}");
        sandbox.write(&format!("{folder}/earlier.schem"), sandbox.tree("sources").values().next().unwrap());
        let is_acknowledged = killer.attempt(&sandbox, &format!("export --dataset first --out {folder}")).is_some();
        // Whatever is whole is one of the windows that are there already.
        let said = sandbox.typed(&format!("import {folder} --dataset first"));
        assert!(items(&said["added"]).is_empty() && (!is_acknowledged || items(&said["skipped"]).len() == count + 1));
    });
}

#[test]
fn plans_and_buildings_are_replaced_whole_or_not_at_all() {
    let sandbox = Sandbox::new();
    sandbox.write("cottage.toml", COTTAGE);
    sandbox.write("house.obj", sandbox.read(format!("{FIXTURES}/house.obj")));
    sandbox.typed("build cottage.toml --out cottage.schem");
    // A structure file has no date in it, so the same command gives the same bytes.
    let jobs = [
        ("plan house", "toml"),
        ("build cottage.toml", "nbt"),
        ("voxelise house.obj --scale 2", "nbt"),
        ("resize cottage.schem --size +8,+0,+0", "nbt"),
        ("refit cottage.schem --style tudor", "nbt"),
    ];
    for ((command, extension), seed) in jobs.into_iter().zip(6..) {
        let mut killer = Killer::new(seed);
        let file = format!("out.{extension}");
        let line = format!("{command} --out {file} --force");
        killer.attempt(&sandbox, &line).unwrap();
        let whole = sandbox.read(&file);
        while killer.kills < KILLS / jobs.len() {
            sandbox.write(&file, "earlier");
            let is_acknowledged = killer.attempt(&sandbox, &line).is_some();
            let found = sandbox.read(&file);
            assert!(found == whole || (found == b"earlier" && !is_acknowledged), "{command}");
        }
    }
}

#[test]
fn a_style_is_learned_with_all_its_parts_or_can_be_asked_for_again() {
    let sandbox = Sandbox::new();
    sandbox.write("cottage.toml", COTTAGE);
    sandbox.typed("build cottage.toml --out cottage.schem");
    let mut first = None;
    Killer::rounds(11, |killer, round| {
        let learn = format!("--workspace {round} styles learn cottage.schem --name mine --dataset parts");
        fs::create_dir(sandbox.path(round.to_string())).unwrap();
        let style = format!("{round}/models/styles/mine.toml");
        if killer.attempt(&sandbox, &learn).is_none() && !sandbox.path(&style).exists() {
            sandbox.typed(&learn);
        }
        let parts = items(&sandbox.typed(&format!("--workspace {round} list --dataset parts"))["windows"]).len();
        let learned = (sandbox.read(&style), parts);
        assert!(parts > 0 && learned == *first.get_or_insert_with(|| learned.clone()));
    });
}

#[test]
fn a_run_that_is_killed_while_it_saves_ends_as_an_unbroken_one_does() {
    let unbroken = Sandbox::new();
    printed(&unbroken.output(&[DREAM, EXACT].concat()), 0);

    let mut killer = Killer::new(5);
    // On a busy machine a run may end before it has been killed often enough.
    while killer.kills < KILLS {
        let sandbox = Sandbox::new();
        let (mut child, id) = crate::runs::under_way(&sandbox, DREAM);
        let resume = [&["runs", "resume", &id], EXACT].concat();
        // A run takes this request away once its checkpoint is written.
        let request = format!("models/runs/{id}/save");
        let await_save = |child: &mut Child| {
            let start = Instant::now();
            sandbox.write(&request, "");
            while sandbox.path(&request).exists() && child.try_wait().unwrap().is_none() {
                sleep(Duration::from_micros(100));
            }
            start.elapsed()
        };
        let mut saved = 0;
        let mut is_finished = false;
        while killer.kills < KILLS && !is_finished {
            await_save(&mut child);
            let span = await_save(&mut child);
            sandbox.write(&request, "");
            sleep(span.mul_f64(killer.rng.random()));
            killer.kill(child);

            sandbox.typed("doctor");
            let step = sandbox.typed(&format!("runs export {id} --out now.schem --force"))["step"].as_u64().unwrap();
            is_finished = newest(&sandbox)["steps"] == step;
            assert!(step > saved, "{step} after {saved}");
            (saved, child) = (step, sandbox.command(&resume).spawn().unwrap());
        }
        child.wait_with_output().unwrap();
        assert!(weights(&sandbox) == weights(&unbroken));
    }
}
