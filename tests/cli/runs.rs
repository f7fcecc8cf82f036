//! Stopping, killing and resuming.

use std::process::Child;

use serde_json::Value;

use crate::sandbox::{Sandbox, TINY_GUIDE, eventually, printed, text};

pub const TRAIN: &[&str] = &["train", "--preset", "small", "--steps", "300"];
const POST: &[&str] = &["train", "--preset", "post", "--steps", "400"];
pub const DREAM: &[&str] =
    &["dream", "a house", "--out", "d.schem", "--size", "8", "--steps", "300", "--guide", TINY_GUIDE];
pub const EXACT: &[&str] = &["--json", "--threads", "1", "--device", "cpu"];

pub fn newest(sandbox: &Sandbox) -> Value {
    sandbox.json(&["runs"])["runs"][0].clone()
}

/// A run that has taken a step, and its id.
pub fn under_way(sandbox: &Sandbox, job: &[&str]) -> (Child, String) {
    let child = sandbox.command(&[job, EXACT].concat()).spawn().unwrap();
    let run = eventually(|| Some(newest(sandbox)).filter(|run| run["step"].as_u64() > Some(0)).ok_or("no step".into()));
    assert_eq!(run["state"], "running");
    (child, text(&run["id"]).into())
}

/// Every tensor of a finished run's checkpoint. Only the order of the header's keys may vary.
pub fn weights(sandbox: &Sandbox) -> Vec<u8> {
    let run = newest(sandbox);
    assert_eq!([&run["state"], &run["step"]], [&"finished".into(), &run["steps"]]);
    let bytes = sandbox.read(format!("{}/checkpoint.safetensors", text(&run["folder"])));
    bytes[8 + u64::from_le_bytes(*bytes.first_chunk().unwrap()) as usize..].to_vec()
}

#[test]
fn a_stopped_run_ends_as_an_unbroken_one_does() {
    for job in [TRAIN, POST, DREAM] {
        let [unbroken, broken] = [(); 2].map(|()| Sandbox::new());
        printed(&unbroken.output(&[job, EXACT].concat()), 0);

        let (child, id) = under_way(&broken, job);
        assert_eq!(broken.json(&["runs", "stop", &id])["runs"][0]["state"], "stopped");
        assert!(text(&printed(&child.wait_with_output().unwrap(), 1)["error"]).contains("lancet runs resume"));
        printed(&broken.output(&[&["runs", "resume", &id], EXACT].concat()), 0);
        assert!(weights(&broken) == weights(&unbroken), "{job:?}");
        broken.refuses(&["runs", "resume", &id], &["has finished"]);
    }
}

#[test]
fn a_killed_run_shows_as_such_and_resumes() {
    let sandbox = Sandbox::new();
    let (mut child, id) = under_way(&sandbox, TRAIN);
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(newest(&sandbox)["state"], "killed");
    sandbox.refuses(&["sample", "--run", &id, "--out", "o"], &["has not finished"]);
    sandbox.refuses(&["runs", "stop", &id], &["not running"]);
    assert_eq!(sandbox.json(&["runs", "resume", &id])["runs"][0]["state"], "finished");
}

#[test]
#[cfg(unix)]
fn ctrl_c_and_sigterm_save_a_checkpoint_first() {
    for kill in ["kill -INT $0", "kill -TERM $0"] {
        let sandbox = Sandbox::new();
        let (child, id) = under_way(&sandbox, &["train", "--steps", "20000"]);
        sandbox.refuses(&["runs", "resume", &id], &["already running"]);
        assert!(
            std::process::Command::new("sh").args(["-c", kill, &child.id().to_string()]).status().unwrap().success()
        );
        assert_eq!(printed(&child.wait_with_output().unwrap(), 1)["runs"][0]["state"], "stopped");
        assert!(sandbox.path(format!("models/runs/{id}/checkpoint.safetensors")).exists());
    }
}

#[test]
fn queued_runs_wait_their_turn_and_can_be_stopped_meanwhile() {
    let sandbox = Sandbox::new();
    let (mut first, _) = under_way(&sandbox, &["train", "--steps", "1000000"]);
    let [(second, second_id), (third, _)] = [1, 2].map(|place| {
        let child = sandbox.command(&[&["train", "--steps", "5", "--queue"], EXACT].concat()).spawn().unwrap();
        let is_waiting = |runs: &Value| runs[0]["queued"] == true && !runs[place].is_null();
        let runs =
            eventually(|| Some(sandbox.json(&["runs"])["runs"].take()).filter(is_waiting).ok_or("not queued".into()));
        (child, text(&runs[0]["id"]).to_owned())
    });
    sandbox.json(&["runs", "stop", &second_id]);
    assert_eq!(printed(&second.wait_with_output().unwrap(), 1)["runs"][0]["state"], "stopped");
    assert_eq!([&newest(&sandbox)["state"], &newest(&sandbox)["step"]], [&Value::from("running"), &0.into()]);
    first.kill().and_then(|()| first.wait()).unwrap();
    assert_eq!(printed(&third.wait_with_output().unwrap(), 0)["runs"][0]["step"], 5);
}
