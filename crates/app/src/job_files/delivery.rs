//! Writing a finished run's files outside its folder.
//!
//! Hours may have passed since their names were checked, so a name that is taken by now gives way to a free one. A
//! run that was not asked for in this workspace also stays inside it.

use std::fs;
use std::path::{Path, PathBuf};

use lancet_parts::workspace::Workspace;
use lancet_support::files;
use lancet_support::output::{Output, Overwrite, write_unused};

use super::local::{LocalRecord, WrittenFile};
use super::{JobFiles, Role};
use crate::error::Result;
use crate::run::RunFolder;

pub(crate) struct Delivery<'a> {
    workspace: &'a Workspace,
    run: &'a RunFolder,
    record: LocalRecord,
    permission: Option<Overwrite>,
    no_clobber: bool,
}

impl<'a> Delivery<'a> {
    pub fn new(workspace: &'a Workspace, run: &'a RunFolder, job: &impl JobFiles) -> Result<Self> {
        let record = LocalRecord::read(workspace, run)?;
        let permission = record.permission(workspace, run, job)?;
        Ok(Self { workspace, run, record, permission, no_clobber: job.no_clobber() })
    }

    /// Writes `bytes` to `named` or in its place, and returns a line for the run's summary.
    pub fn write(&mut self, role: Role, named: &Path, bytes: &[u8], caveats: Vec<String>) -> Result<String> {
        // A run that was cut off just before its end may have written it already.
        let is_intact = |file: &&WrittenFile| fs::read(&file.path).is_ok_and(|found| digest(&found) == file.digest);
        if let Some(file) = self.record.written.iter().filter(|file| file.role == role).find(is_intact) {
            return Ok(self.summary(file));
        }
        let path = self.place(role, named, bytes)?;
        let is_unexpected = path != named && self.permission.is_some() && !self.no_clobber;
        let in_place_of = is_unexpected.then(|| named.into());
        let file = WrittenFile { role, path, in_place_of, caveats, digest: digest(bytes) };
        let summary = self.summary(&file);
        self.record.written.retain(|earlier| earlier.role != role);
        self.record.written.push(file);
        self.record.write(self.workspace, self.run).map(|()| summary)
    }

    fn place(&self, role: Role, named: &Path, bytes: &[u8]) -> std::result::Result<PathBuf, files::Error> {
        match self.permission {
            Some(Overwrite::Replace) if !(self.no_clobber && role == Role::Build) => {
                Output::new(named, Overwrite::Replace)?.write(bytes).map(|()| named.into())
            }
            None if !lies_in(named, self.workspace.root()) => {
                write_unused(&self.workspace.schematics().join(files::name(named)), bytes)
            }
            _ => write_unused(named, bytes),
        }
    }

    /// It goes into the run folder, so it names none of the user's folders.
    fn summary(&self, WrittenFile { path, in_place_of, .. }: &WrittenFile) -> String {
        let schematics = self.workspace.schematics().canonicalize();
        let is_in_schematics =
            schematics.is_ok_and(|own| files::parent(path).canonicalize().is_ok_and(|its| its == own));
        let folder = if is_in_schematics { "schematics/" } else { "" };
        let reason = in_place_of.as_ref().map(|taken| format!(", as {} was taken", files::name(taken)));
        format!("Wrote {folder}{}{}", files::name(path), reason.unwrap_or_default())
    }
}

fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_string()
}

/// With links and `..` followed.
fn lies_in(file: &Path, folder: &Path) -> bool {
    let parent = files::parent(file).canonicalize();
    parent.is_ok_and(|parent| folder.canonicalize().is_ok_and(|folder| parent.starts_with(folder)))
}
