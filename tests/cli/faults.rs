//! Damage, full disks and crowds: each gets a clear message or is mended, and the last good state stays.

use std::fs::{self, File};
use std::process::Child;
use std::thread::sleep;
use std::time::Duration;

use safetensors::View;
use safetensors::tensor::TensorView;

use crate::runs::{DREAM, EXACT, TRAIN, newest, under_way, weights};
use crate::sandbox::{Sandbox, WHEEL, eventually, items, printed, text, words};

/// A workspace of one window, and its id.
fn one_window() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let id = text(&sandbox.json(&["import", WHEEL, "--dataset", "mine"])["added"][0]).to_owned();
    (sandbox, id)
}

/// Stops the run of `child`, once it has gone past `step`, and returns the step that it reached.
fn stop_after(sandbox: &Sandbox, child: Child, step: u64) -> u64 {
    let run =
        eventually(|| Some(newest(sandbox)).filter(|run| run["step"].as_u64() > Some(step)).ok_or("no step".into()));
    sandbox.json(&["runs", "stop", text(&run["id"])]);
    printed(&child.wait_with_output().unwrap(), 1)["runs"][0]["step"].as_u64().unwrap()
}

/// Turns one bit in the middle of its tensors.
fn flip(sandbox: &Sandbox, name: &str) {
    let mut bytes = sandbox.read(name);
    let place = bytes.len() * 3 / 4;
    bytes[place] ^= 1;
    sandbox.write(name, bytes);
}

#[test]
fn a_damaged_checkpoint_is_named_and_the_one_before_takes_its_place() {
    let [unbroken, sandbox] = [(); 2].map(|()| Sandbox::new());
    printed(&unbroken.output(&[TRAIN, EXACT].concat()), 0);

    let (child, id) = under_way(&sandbox, TRAIN);
    let (first, resume) = (stop_after(&sandbox, child, 0), [&["runs", "resume", &id], EXACT].concat());
    let checkpoint = format!("models/runs/{id}/checkpoint.safetensors");
    let good = sandbox.read(&checkpoint);
    sandbox.write(&checkpoint, &good[..good.len() / 2]);
    sandbox.refuses(&resume, &["checkpoint.safetensors", "damaged", "from a copy"]);
    assert_eq!(sandbox.read(&checkpoint).len(), good.len() / 2);

    sandbox.write(&checkpoint, good);
    stop_after(&sandbox, sandbox.command(&resume).spawn().unwrap(), first);
    let last = sandbox.read(&checkpoint);
    fs::remove_file(sandbox.path(&checkpoint)).unwrap();
    sandbox.refuses(&["doctor"], &["checkpoint.safetensors", "missing", "lancet runs resume"]);
    sandbox.write(&checkpoint, last);
    flip(&sandbox, &checkpoint);
    sandbox.refuses(&["doctor"], &["checkpoint.safetensors", "damaged", "lancet runs resume"]);
    let output = sandbox.output(&resume);
    assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("the checkpoint before, of step {first}")));
    assert!(weights(&sandbox) == weights(&unbroken));
}

#[test]
fn a_run_whose_log_was_cut_is_finished_again_from_its_checkpoint() {
    let sandbox = Sandbox::new();
    let id = text(&sandbox.typed("train --preset small --steps 20")["run"]).to_owned();
    let (log, before) = (format!("models/runs/{id}/events.jsonl"), weights(&sandbox));
    let events = sandbox.read(&log);
    sandbox.write(&log, &events[..events.len() / 2]);

    let remedy = format!("lancet runs resume {id}");
    assert!(text(&sandbox.typed("doctor")["warnings"][0]).contains(&remedy));
    sandbox.refuses(&["sample", "--run", &id, "--out", "o"], &[&remedy]);
    sandbox.json(&["runs", "resume", &id]);
    assert!(weights(&sandbox) == before);
}

#[test]
fn a_loss_that_is_no_number_fails_the_run_and_spares_its_checkpoint() {
    let sandbox = Sandbox::new();
    let (child, id) = under_way(&sandbox, DREAM);
    let step = stop_after(&sandbox, child, 0);
    // No preset may diverge, so every value of the checkpoint is made so large that sums of them overflow.
    let checkpoint = format!("models/runs/{id}/checkpoint.safetensors");
    let stored = sandbox.read(&checkpoint);
    let stored = safetensors::SafeTensors::deserialize(&stored).unwrap().tensors();
    let huge = f32::MAX.to_le_bytes().repeat(stored.iter().map(|(_, view)| view.data_len()).max().unwrap());
    let views = stored.iter().map(|(name, view)| {
        (name, TensorView::new(view.dtype(), view.shape().into(), &huge[..view.data_len()]).unwrap())
    });
    let header = [("format".into(), "1".into()), ("step".into(), step.to_string())];
    let before = safetensors::serialize(views, Some(header.into())).unwrap();
    sandbox.write(&checkpoint, &before);

    sandbox.refuses(&["runs", "resume", &id], &["stopped being a number", "last checkpoint is kept"]);
    assert_eq!(newest(&sandbox)["state"], "failed");
    assert!(sandbox.read(&checkpoint) == before && !sandbox.path("d.schem").exists());
}

#[test]
fn a_damaged_or_missing_patch_store_is_rebuilt() {
    let sandbox = Sandbox::new();
    let distinct = || sandbox.typed("patches --dataset starter-doorways")["distinct"].take();
    let expected = distinct();
    let harms: [fn(&mut Vec<u8>); 5] = [
        Vec::clear,
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.fill(0xff),
        |bytes| bytes.iter_mut().step_by(97).for_each(|byte| *byte ^= 0x55),
        |bytes| bytes.iter_mut().skip(64).step_by(1009).for_each(|byte| *byte ^= 0x55),
    ];
    for harm in harms {
        for name in ["conf", "db"] {
            let (path, mut bytes) =
                sandbox.tree("models/patches").into_iter().find(|(path, _)| path.ends_with(name)).unwrap();
            harm(&mut bytes);
            fs::write(path, bytes).unwrap();
            assert_eq!(distinct(), expected);
        }
    }
    fs::remove_dir_all(sandbox.path("models/patches")).unwrap();
    assert_eq!(distinct(), expected);
}

#[test]
fn a_locked_patch_store_is_waited_for() {
    let (sandbox, _) = one_window();
    let expected = sandbox.typed("patches")["distinct"].take();
    let lock = File::create(sandbox.path("models/patches.lock")).unwrap();
    lock.lock().unwrap();
    let mut child = sandbox.command(&words("patches --json")).spawn().unwrap();
    sleep(Duration::from_millis(500));
    assert!(child.try_wait().unwrap().is_none());
    lock.unlock().unwrap();
    assert_eq!(printed(&child.wait_with_output().unwrap(), 0)["distinct"], expected);
}

#[test]
fn commands_side_by_side_lose_no_edit() {
    let (sandbox, id) = one_window();
    let labels = (0..16).map(|number| format!("label {id} key{number}={number}"));
    let others = ["folders --worldedit data", "folders --litematica data", "patches", "patches", "split --afresh"];
    let start = |line: String| sandbox.command(&words(&format!("--json {line}"))).spawn().unwrap();
    for child in Vec::from_iter(labels.chain(others.map(String::from)).map(start)) {
        printed(&child.wait_with_output().unwrap(), 0);
    }
    let labels = sandbox.typed("list")["windows"][0]["labels"].take();
    assert!((0..16).all(|number| labels[format!("key{number}")] == number), "{labels}");
    let folders = sandbox.typed("folders");
    assert!(["worldedit", "litematica"].iter().all(|key| folders[key].is_string()), "{folders}");
}

#[test]
fn the_doctor_names_each_problem_with_its_fix() {
    let (sandbox, id) = one_window();
    sandbox.edit(&format!("data/mine/{id}.toml"), "split", "spilt");
    sandbox.write("keys.toml", "trian = 't'");
    sandbox.write("lancet.toml", "worldedit = 'gone'");
    sandbox.write("models/presets/mine.toml", "format = 1\n[draem]");
    sandbox.write("models/materials/mine.toml", "stiars = 'oak_stairs'");
    let nearest = ["split", "train", "dream", "stairs"].map(|key| format!("the nearest is \"{key}\". Correct it"));
    sandbox.refuses(&["doctor"], &nearest.each_ref().map(String::as_str));
    sandbox.refuses(&["doctor"], &["gone: there is no such folder", "lancet folders --worldedit"]);
    assert_eq!(items(&sandbox.typed("doctor --workspace mistyped")["warnings"]).len(), 1);
    assert!(!sandbox.path("mistyped").exists());
}

#[cfg(target_os = "linux")]
mod unwritable {
    use std::fs::Permissions;
    use std::os::unix::fs::PermissionsExt;

    use super::*;
    use crate::sandbox::refused;

    /// A write past `blocks` of 512 bytes is cut short and then fails, as on a disk that has filled.
    fn with_room(sandbox: &Sandbox, blocks: usize, line: &str) -> std::process::Command {
        sandbox.wrapped(&["sh", "-c", &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\""), "sh"], &words(line))
    }

    #[test]
    fn a_full_disk_leaves_the_old_files_and_no_drafts() {
        let (sandbox, id) = one_window();
        sandbox.typed(&format!("export {id} --out out"));
        let (before, schematic) = ([sandbox.tree("data"), sandbox.tree("out")], format!("out/{id}.schem"));
        refused(with_room(&sandbox, 1, &format!("label {id} rating=5")), &[&id, "free space"]);
        let mirror = format!("convert {schematic} {schematic} --mirror x --force");
        refused(with_room(&sandbox, 0, &mirror), &[&id, "free space"]);
        refused(with_room(&sandbox, 1, &format!("import {schematic} --dataset other")), &["other", "free space"]);
        refused(with_room(&sandbox, 1, "patches"), &["patches", "free space"]);
        assert!(before == [sandbox.tree("data"), sandbox.tree("out")]);
        assert_eq!(sandbox.typed("patches")["windows"], 1);
    }

    #[test]
    fn a_run_that_fills_the_disk_resumes_when_there_is_room() {
        let sandbox = Sandbox::new();
        let (child, id) = under_way(&sandbox, TRAIN);
        stop_after(&sandbox, child, 0);
        let (checkpoint, resume) = (format!("models/runs/{id}/checkpoint.safetensors"), format!("runs resume {id}"));
        let before = sandbox.read(&checkpoint);
        refused(with_room(&sandbox, before.len() / 512 - 1, &resume), &["checkpoint.safetensors", "free space"]);
        assert!(newest(&sandbox)["state"] == "failed" && sandbox.read(&checkpoint) == before);
        assert_eq!(sandbox.typed(&resume)["runs"][0]["state"], "finished");
    }

    #[test]
    fn a_read_only_workspace_can_be_read_and_says_why_it_is_not_changed() {
        let (sandbox, id) = one_window();
        let set_modes = |mode| {
            for folder in ["", "data", "data/mine"] {
                fs::set_permissions(sandbox.path(folder), Permissions::from_mode(mode)).unwrap();
            }
        };
        fs::remove_dir_all(sandbox.path("models")).unwrap();
        let before = sandbox.tree("");
        set_modes(0o555);
        let is_root = tempfile::tempfile_in(sandbox.path("")).is_ok();
        let as_user: &[&str] =
            if is_root { &["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] } else { &[] };
        for line in [
            &format!("label {id} rating=5"),
            &format!("trash {id}"),
            &format!("export {id}"),
            "patches",
            "train",
            "doctor",
        ] {
            refused(sandbox.wrapped(as_user, &words(line)), &["cannot write it", "permissions"]);
        }
        assert_eq!(
            printed(&sandbox.wrapped(as_user, &words("list --json")).output().unwrap(), 0)["windows"][0]["id"],
            id
        );
        set_modes(0o755);
        assert!(sandbox.tree("") == before);
    }
}
