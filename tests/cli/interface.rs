//! The commands, flags and JSON keys that scripts may rely on.
//!
//! Lines are only ever added to the two files in `tests/fixtures/interface`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::sandbox::{FIXTURES, Sandbox, text, words};

/// Objects whose keys are data, such as the names of blocks.
const TALLIES: [&str; 13] = [
    "blocks",
    "builders",
    "flaws",
    "kinds",
    "labels",
    "licences",
    "shapes",
    "sizes",
    "splits",
    "styles",
    "tokens",
    "unknown_blocks",
    "unmapped",
];

/// Each command, on the stored workspace. `runs stop` says what `runs` does.
const SCRIPT: &str = "\
inspect wall.schem --at 0,0,0
convert wall.schem wall.litematic
render wall.schem --out views --views 1 --pixels 16
find wall.schem
import wall.schem --dataset found --find --builder Mason --licence CC0
import wall.schem --dataset found --find
list
label rose rating=3
list --csv labels.csv
label --csv labels.csv
recut rose --flip
accept --dataset found
suggest
similar rose
duplicates
split --afresh --unmarked
report
trash rose
trash
restore rose
export rose
folders --litematica data
patches --shared-with rose
stitch --windows 1 --width 5 --height 14 --sections 1 --out bay.schem --dataset starter
build house --out house.schem
refit house.schem --out left.schem
refit wall.schem --out refitted.schem
plan house --out house.toml
build house.obj --scale 2 --out measured.schem
plan house.obj --scale 2 --out measured.toml
voxelise house.obj --scale 1 --out shell.schem
inspect house.obj
styles learn house.schem --name mine
resize house.schem --size +16,+0,+0 --out longer.schem
styles
train --preset tiny --steps 2 --dataset chapel --dataset found
sample --out new --count 1 --nearest --run starter
explain --out figures
eval --quick --count 2 --run finished-training
dream house --out d.schem --size 6 --steps 2 --guide guide
build --prompt hut --out found.schem --steps 1 --count 1 --guide guide
dream --prompts prompts.txt --out builds --size 6 --steps 2 --guide guide
eval --prompts prompts.txt --builds builds --scorer guide
runs
runs card finished-training
runs export finished-dream --out e.schem
runs resume stopped-dream
withdraw Mason
keys
bench --size 4 --guide guide --repeats 1
doctor
completions bash";

fn assert_pinned(name: &str, found: &BTreeSet<String>) {
    let pinned = std::fs::read_to_string(format!("{FIXTURES}/interface/{name}")).unwrap();
    let pinned = BTreeSet::from_iter(pinned.lines().map(String::from));
    let only_in = |a: &BTreeSet<String>, b| String::from_iter(a.difference(b).map(|line| format!("{line}\n")));
    assert!(found.is_superset(&pinned), "These were released, and are gone:\n{}", only_in(&pinned, found));
    assert!(
        pinned.is_superset(found),
        "If these are to be kept for good, add them to {name}:\n{}",
        only_in(found, &pinned)
    );
}

/// `command`, its flags, and likewise the commands below it, as its help lists them.
fn flags(sandbox: &Sandbox, command: &str, found: &mut BTreeSet<String>) {
    let help = String::from_utf8(sandbox.output(&[&words(command)[1..], &["-h"]].concat()).stdout).unwrap();
    found.insert(command.into());
    for section in help.split("\n\n").filter(|section| command == "lancet" || !section.starts_with("Options of every"))
    {
        // What is indented further goes on from the line before.
        let rows = section.lines().filter(|line| line.starts_with("  ") && !line.starts_with("       "));
        for row in rows.map(|row| row.trim().split("  ").next().unwrap()) {
            match row.find("--").map(|start| &row[start..]) {
                _ if section.starts_with("Commands:") && row != "help" => {
                    flags(sandbox, &format!("{command} {row}"), found)
                }
                Some(flag) if flag != "--help" => {
                    let (name, value) = flag.split_once(' ').map_or((flag, ""), |(name, _)| (name, " VALUE"));
                    found.insert(format!("{command} {name}{value}"));
                }
                _ => {}
            }
        }
    }
}

/// The path of each key under `value`.
fn keys(path: &str, value: &Value, found: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| keys(&format!("{path}[]"), item, found)),
        Value::Object(_) if TALLIES.iter().any(|name| path.ends_with(&format!(".{name}"))) => {}
        Value::Object(object) => {
            for (key, value) in object {
                found.insert(format!("{path}.{key}"));
                keys(&format!("{path}.{key}"), value, found);
            }
        }
        _ => {}
    }
}

#[test]
fn commands_and_flags_are_kept() {
    let mut found = BTreeSet::new();
    flags(&Sandbox::new(), "lancet", &mut found);
    assert_pinned("flags.txt", &found);
}

#[test]
fn json_keys_are_kept() {
    let (sandbox, mut found) = (Sandbox::new(), BTreeSet::new());
    sandbox.copy_fixture("workspace-0.1", ".");
    sandbox.copy_fixture("tiny-siglip", "guide");
    sandbox.write("house.obj", sandbox.read(format!("{FIXTURES}/house.obj")));
    sandbox.copy_fixture("launchers", ".");
    for line in SCRIPT.lines() {
        keys(&format!("{} ", words(line)[0]), &sandbox.typed(line), &mut found);
    }
    assert_pinned("json.txt", &found);
}

#[test]
fn each_shell_gets_a_script_that_knows_the_flags() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "PowerShell", "elvish"] {
        let script = String::from_utf8(sandbox.output(&["completions", shell]).stdout).unwrap();
        assert!(script.contains("turntable"), "{shell}");
        assert_eq!(script.trim_end(), text(&sandbox.json(&["completions", shell])["script"]).trim_end());
    }
}
