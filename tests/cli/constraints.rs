//! Constraints, checked on the exported file with code that shares nothing with Lancet's.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, TINY_GUIDE, WHEEL, items, text};

type Pos = [i32; 3];
const SIDES: [Pos; 6] = [[1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1], [0, 1, 0], [0, -1, 0]];

/// The state of each cell that is not air.
pub fn blocks(sandbox: &Sandbox, file: &str) -> HashMap<Pos, String> {
    let [width, height, length]: [i32; 3] =
        serde_json::from_value(sandbox.json(&["inspect", file])["size"].take()).unwrap();
    let cells =
        Vec::from_iter((0..width * height * length).map(|n| [n % width, n / width % height, n / width / height]));
    let flags = Vec::from_iter(cells.iter().map(|[x, y, z]| format!("--at={x},{y},{z}")));
    let found = sandbox.json(&[vec!["inspect", file], flags.iter().map(String::as_str).collect()].concat());
    let states = items(&found["at"]).iter().map(|state| text(state).replace("minecraft:", ""));
    cells.into_iter().zip(states).filter(|(_, state)| state != "air").collect()
}

fn dream(sandbox: &Sandbox, options: &[&str]) -> (Value, HashMap<Pos, String>) {
    let usual = ["dream", "a keep", "--out", "d.schem", "--steps", "12", "--guide", TINY_GUIDE];
    (sandbox.json(&[&usual, options].concat()), blocks(sandbox, "d.schem"))
}

fn moved(pos: Pos, step: Pos) -> Pos {
    [0, 1, 2].map(|axis| pos[axis] + step[axis])
}

/// From north to south.
fn mirrored(state: &str) -> String {
    let swapped =
        |state: String, [a, b]: [&str; 2]| if state.contains(a) { state.replace(a, b) } else { state.replace(b, a) };
    [["=north", "=south"], ["_left", "_right"]].into_iter().fold(state.into(), swapped)
}

/// The cells that are first reached after no steps, after one, and so on.
fn waves(start: Pos, next: impl Fn(Pos) -> Vec<Pos>) -> Vec<Vec<Pos>> {
    let mut seen = HashSet::from([start]);
    let onwards = |wave: &Vec<Pos>| {
        Some(Vec::from_iter(wave.iter().flat_map(|&pos| next(pos)).filter(|&pos| seen.insert(pos))))
            .filter(|wave| !wave.is_empty())
    };
    std::iter::successors(Some(vec![start]), onwards).collect()
}

fn assert_stands(blocks: &HashMap<Pos, String>) {
    let foot = *blocks.keys().find(|pos| pos[1] == 0).unwrap();
    let joined =
        |pos| SIDES.map(|step| moved(pos, step)).into_iter().filter(|next| blocks.contains_key(next)).collect();
    assert_eq!(waves(foot, joined).concat().len(), blocks.len());
    let mut sand = blocks.iter().filter(|(_, state)| *state == "sand");
    assert!(sand.all(|(&[x, y, z], _)| y == 0 || blocks.contains_key(&[x, y - 1, z])));
}

#[test]
fn a_file_and_flags_together_are_kept_and_each_has_a_curve() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "c.toml",
        "box = [14, 10, 12]\r\nsymmetry = 'z'\r\nforbid = ['Bricks over sand']\r\n[shares]\r\nSand = 0.25\r\n",
    );
    let (printed, blocks) =
        dream(&sandbox, &["--constraints", "c.toml", "--share", "bricks = 40%", "--share", "stone=0"]);
    assert_stands(&blocks);
    let share = |name| blocks.values().filter(|state| *state == name).count() as f32 / blocks.len() as f32;
    assert!((share("sand") - 0.25).abs() <= 0.02 && (share("bricks") - 0.4).abs() <= 0.02 && share("stone") == 0.0);
    for (&[x, y, z], state) in &blocks {
        assert_eq!(blocks.get(&[x, y, 11 - z]), Some(&mirrored(state)));
        assert!(state != "bricks" || blocks.get(&[x, y - 1, z]).is_none_or(|below| below != "sand"));
    }
    assert!(items(&printed["dream"]["constraints"]).iter().all(|finding| finding["met"] == true), "{printed}");
    let events =
        String::from_utf8(sandbox.read(format!("{}/events.jsonl", text(&printed["runs"][0]["folder"])))).unwrap();
    assert!(["\"shares\"", "\"forbid bricks over sand\"", "\"loose\""].iter().all(|curve| events.contains(curve)));
}

#[test]
fn the_surface_is_rounded_unless_cubes_or_the_paper_are_asked_for() {
    let sandbox = Sandbox::new();
    let options = ["--size", "12", "--force", "--blocks", "stone,bricks"];
    let (printed, rounded) = dream(&sandbox, &options);
    let stairs = rounded.values().filter(|state| state.contains("_stairs")).count();
    let listed = items(&printed["dream"]["materials"]).iter().filter(|own| text(&own["block"]).ends_with("_stairs"));
    assert!(stairs > 10 && listed.filter_map(|own| own["count"].as_u64()).sum::<u64>() == stairs as u64, "{printed}");

    let [cubes, papers] =
        ["--cubes", "--preset=paper"].map(|flag| dream(&sandbox, &[&options[..], &[flag]].concat()).1);
    assert!(cubes.values().chain(papers.values()).all(|state| state == "stone" || state == "bricks"));
    assert_eq!(HashSet::<&Pos>::from_iter(cubes.keys()), HashSet::from_iter(rounded.keys()));
}

#[test]
fn the_shortest_walk_has_the_length_asked_for() {
    let (_, blocks) = dream(&Sandbox::new(), &["--size", "14", "--path", "0,0,0:13,4,13:46"]);
    assert_stands(&blocks);
    let is_clear = |pos, rise| !blocks.contains_key(&moved(pos, [0, rise, 0]));
    let can_stand = |pos: Pos| {
        pos.iter().all(|part| (0..14).contains(part))
            && is_clear(pos, 0)
            && is_clear(pos, 1)
            && (pos[1] == 0 || !is_clear(pos, -1))
    };
    let steps = |from: Pos| {
        let all = SIDES[..4].iter().flat_map(|&[x, _, z]| [-1, 0, 1].map(|rise| moved(from, [x, rise, z])));
        all.filter(|&to| can_stand(to) && (to[1] == from[1] || is_clear(if to[1] < from[1] { to } else { from }, 2)))
            .collect()
    };
    assert!(can_stand([0; 3]));
    assert_eq!(waves([0; 3], steps).iter().position(|wave| wave.contains(&[13, 4, 13])), Some(46));
}

#[test]
fn the_locked_blocks_of_a_start_stay_whatever_their_shape() {
    let sandbox = Sandbox::new();
    let (_, after) = dream(&sandbox, &["--box", "9x16x5", "--start", WHEEL]);
    assert_stands(&after);
    assert!(blocks(&sandbox, WHEEL).iter().all(|(&pos, state)| after.get(&moved(pos, [1, 0, 2])) == Some(state)));
}

#[test]
#[ignore = "needs LANCET_SHARED"]
fn a_shared_start_keeps_what_its_chests_hold() {
    let (sandbox, shared) = (Sandbox::new(), std::env::var("LANCET_SHARED").unwrap());
    let start = format!("{shared}/formats/files/nucleation/new_chest_test.schem");
    dream(&sandbox, &["--size", "12", "--start", &start]);
    let [before, after] = [&start, "d.schem"].map(|file| sandbox.json(&["inspect", file])["block_entities"].take());
    assert!(before.as_u64() > Some(0) && before == after, "{before} became {after}");
}

#[test]
fn a_hollow_build_has_no_buried_block() {
    let sandbox = Sandbox::new();
    // After one step it is still the dome that it began as.
    let line =
        ["dream", "a keep", "--out", "d.schem", "--size", "16", "--steps", "1", "--hollow", "--guide", TINY_GUIDE];
    let (printed, blocks) = (sandbox.json(&line), blocks(&sandbox, "d.schem"));
    assert_stands(&blocks);
    assert!(printed["dream"]["repair"]["hollowed"].as_u64() > Some(0));
    assert!(
        blocks
            .keys()
            .all(|&pos| (0..27).any(|n| !blocks.contains_key(&moved(pos, [n % 3 - 1, n / 3 % 3 - 1, n / 9 - 1]))))
    );
}

#[test]
fn what_cannot_be_met_is_refused_or_else_reported() {
    let sandbox = Sandbox::new();
    let refuses =
        |more: &[&str], words| sandbox.refuses(&[&["dream", "a keep", "--out", "d.schem"], more].concat(), words);
    refuses(&["--share", "stone=0.7", "--share", "dirt=0.7"], &["conflict", "dirt, stone", "140%"]);
    refuses(&["--share", "stone=0.2", "--share", "Stone=0.3"], &["two shares"]);
    refuses(&["--share", "stone"], &["stone=0.3"]);
    refuses(&["--share", "stone=30"], &["0 to 1"]);
    refuses(&["--air", "hard"], &["--preset paper"]);
    sandbox.write("c.toml", "\nforbid = ['stone under dirt']");
    refuses(&["--constraints", "c.toml"], &["c.toml", "line 2", "not a pattern"]);
    assert_eq!(sandbox.json(&["runs"])["runs"], json!([]));

    let (printed, _) = dream(&sandbox, &["--size", "6", "--reward", "stone@0,0,0 stone@9,0,0"]);
    assert_eq!(printed["dream"]["constraints"][1]["met"], false);
    assert!(text(&printed["warnings"][0]).contains("not met"));
}
