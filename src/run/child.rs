//! Starting a `lancet` command that outlives whoever started it.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::PathBuf;
use std::process::{self, Command, Stdio};

use super::Error;

/// `--name=value` as one argument, so that a value which starts with a dash stays a value.
pub fn flag(name: &str, value: impl AsRef<OsStr>) -> OsString {
    [format!("--{name}=").as_ref(), value.as_ref()].into_iter().collect()
}

pub struct Child {
    process: process::Child,
    /// A file, because writing to a pipe would fail once its reader is gone.
    stderr: File,
}

impl Child {
    /// Runs this same program with `arguments`. No shell sees them.
    pub fn spawn(arguments: &[OsString]) -> Result<Self, Error> {
        let path = std::env::current_exe().unwrap_or_else(|_| PathBuf::from("lancet"));
        let attempt = || -> io::Result<Self> {
            let stderr = tempfile::tempfile()?;
            let mut command = Command::new(&path);
            command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(stderr.try_clone()?);
            // Out of reach of the terminal's Ctrl-C and hang-up.
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
            Ok(Self { process: command.spawn()?, stderr })
        };
        attempt().map_err(|cause| Error::Spawn { path, cause })
    }

    /// Waits for it to end. If it failed, returns its last words.
    pub fn wait(mut self) -> Result<(), String> {
        let status = self.process.wait().map_err(|fault| fault.to_string())?;
        if status.success() {
            return Ok(());
        }
        let mut said = String::new();
        self.stderr.rewind().and_then(|()| self.stderr.read_to_string(&mut said)).map_err(|fault| fault.to_string())?;
        let fault = said.lines().rev().find_map(|line| line.strip_prefix("error: "));
        Err(fault.map_or_else(|| format!("the run's process ended with {status}"), String::from))
    }
}
