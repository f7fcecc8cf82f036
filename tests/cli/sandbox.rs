//! An empty folder to run `lancet` in, with no network and no cache but its own.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const LANCET: &str = env!("CARGO_BIN_EXE_lancet");
pub const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/schematics/examples");
/// The starter window `four-spoked-wheel`, which is 7×15×1.
pub const WHEEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/schematics/examples/four-spoked-wheel.schem");
pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
/// A SigLIP with random weights, small enough to dream with in an instant.
pub const TINY_GUIDE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/tiny-siglip");

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Copies a folder of `tests/fixtures`.
    pub fn copy_fixture(&self, from: &str, to: &str) {
        for entry in fs::read_dir(Path::new(FIXTURES).join(from)).unwrap().map(Result::unwrap) {
            let [from, to] = [from, to].map(|folder| format!("{folder}/{}", entry.file_name().display()));
            if entry.path().is_dir() { self.copy_fixture(&from, &to) } else { self.write(&to, self.read(entry.path())) }
        }
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.wrapped(&[], arguments)
    }

    /// As [`Self::command`], started by a `wrapper` such as `nice`.
    pub fn wrapped(&self, wrapper: &[&str], arguments: &[&str]) -> Command {
        let line = [wrapper, &[LANCET], arguments].concat();
        let (mut command, arguments) = (Command::new(line[0]), &line[1..]);
        command.args(arguments).current_dir(&self.0).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.env("HF_HUB_CACHE", self.path("cache")).env("HF_HUB_OFFLINE", "1");
        for variable in ["HF_HOME", "HF_TOKEN", "HF_TOKEN_PATH", "HUGGING_FACE_HUB_TOKEN", "XDG_CACHE_HOME"] {
            command.env_remove(variable);
        }
        // Or an installed game would lend its textures.
        command.env("HOME", self.0.path()).env_remove("APPDATA").env_remove("XDG_DATA_HOME");
        command
    }

    pub fn output(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// What a command that must succeed prints with `--json`.
    pub fn json(&self, arguments: &[&str]) -> Value {
        printed(&self.output(&[&["--json"], arguments].concat()), 0)
    }

    /// As [`Self::json`], for a command line that needs no quotes.
    pub fn typed(&self, line: &str) -> Value {
        self.json(&words(line))
    }

    /// Asserts that a command fails with status 1, and that its message holds each of `words`.
    pub fn refuses(&self, arguments: &[&str], words: &[&str]) {
        refused(self.command(arguments), words);
    }

    /// The bytes of every file under `folder`, hidden ones too.
    pub fn tree(&self, folder: impl AsRef<Path>) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = fs::read_dir(self.path(folder)).unwrap().map(|entry| entry.unwrap().path());
        paths
            .flat_map(|path| if path.is_dir() { self.tree(path) } else { [(path.clone(), self.read(path))].into() })
            .collect()
    }

    /// Replaces the first `old` in a text file.
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let before = String::from_utf8(self.read(name)).unwrap();
        assert!(before.contains(old), "{name} has no {old}");
        self.write(name, before.replacen(old, new, 1));
    }
}

/// As [`Sandbox::refuses`].
pub fn refused(mut command: Command, words: &[&str]) {
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{command:?}: {said}");
    assert!(words.iter().all(|word| said.contains(word)), "{command:?}: {said}");
}

/// Of a command line that needs no quotes.
pub fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// The JSON of a command that ended with `status`.
pub fn printed(output: &Output, status: i32) -> Value {
    assert_eq!(output.status.code(), Some(status), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The patience is only there to end a test that would hang.
pub fn eventually<T>(mut attempt: impl FnMut() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match attempt() {
            Ok(found) => return found,
            Err(seen) => assert!(start.elapsed() < Duration::from_secs(120), "{seen}"),
        }
        sleep(Duration::from_millis(10));
    }
}
