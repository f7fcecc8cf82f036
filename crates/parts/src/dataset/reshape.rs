//! Changing a window's blocks, and adding windows that come from no file.

use lancet_blocks::Build;
use lancet_blocks::game::DataVersion;
use lancet_support::text;

use super::catalogue::Catalogue;
use super::edit::Edit;
use super::editing::Editing;
use super::entry::{DatasetName, Entry};
use super::error::Error;
use super::splits::SplitAssigner;
use super::window::{Origin, Window};
use super::withdrawal::Withdrawals;
use crate::materials::paste::as_stored;
use crate::workspace::Workspace;
use crate::{Design, tokenise};

impl Window {
    /// With `build`, which is in today's block names. If its size is another, corrected measurements are dropped.
    pub fn rebuilt(mut self, build: Build) -> Self {
        let build = as_stored(build);
        if build.size() != self.build.size() {
            self.forget_measurements();
        }
        let design = self.design();
        if self.provenance.origin == Origin::Generated && Design::of(&tokenise(&build)) != design {
            self.provenance.sampled_as.get_or_insert_with(|| design.fingerprint());
        }
        Self { build, data_version: self.data_version.max(DataVersion::NEWEST), ..self }
    }
}

impl Entry {
    /// Fails unless `current`, which is what its file holds now, has the blocks that it had when it was read.
    pub fn check_has_blocks_of(&self, current: &Window) -> Result<(), Error> {
        if current.build == self.window.build { Ok(()) } else { Err(Error::BlocksChanged(self.path.clone())) }
    }
}

/// Makes `entry` into what `reshape` makes of its file. If it now has a near duplicate in another split, it joins that.
pub fn reshape(
    workspace: &Workspace,
    entry: &Entry,
    reshape: impl FnOnce(Window) -> Result<Window, Error>,
) -> Result<Entry, Error> {
    let editing = Editing::begin(workspace)?;
    let before = Window::read(&entry.path)?;
    let mut window = reshape(before.clone())?;
    if window.build.bounds().is_none() {
        return Err(Error::Blank);
    }
    if window.design() != before.design() {
        let withdrawals = Withdrawals::load(workspace)?;
        // A window that was always like a withdrawn one is its own builder's to go on with.
        let was_barred_by = withdrawals.barring(&before);
        if let Some(builder) = withdrawals.barring(&window).filter(|&builder| was_barred_by != Some(builder)) {
            return Err(Error::Withdrawn(builder.into()));
        }
        let assigner = SplitAssigner::new(&Catalogue::stored(workspace)?.entries, 0);
        window.split = assigner.split_of_design(&window).unwrap_or(window.split);
    }
    editing.update(&entry.path, &window)?;
    Ok(Entry { window, ..entry.clone() })
}

/// Windows for a dataset, each with the same `edit`.
pub struct NewWindows {
    pub dataset: DatasetName,
    /// Their files are named after it, with a number if it is taken.
    pub name: String,
    pub windows: Vec<Window>,
    pub edit: Edit,
    /// Deals the splits.
    pub seed: u64,
}

impl NewWindows {
    /// Returns how many were new to the dataset. If one is withdrawn work, none is added.
    pub fn run(self, workspace: &Workspace) -> Result<usize, Error> {
        if self.windows.iter().any(|window| window.build.bounds().is_none()) {
            return Err(Error::Blank);
        }
        let editing = Editing::begin(workspace)?;
        let withdrawals = Withdrawals::load(workspace)?;
        if let Some(builder) = self.windows.iter().find_map(|window| withdrawals.barring(window)) {
            return Err(Error::Withdrawn(builder.into()));
        }
        let stored = Catalogue::stored(workspace)?.entries;
        let mut assigner = SplitAssigner::new(&stored, self.seed);
        let mut added = Vec::new();
        let path = self.dataset.folder(workspace).join(format!("{}.toml", text::slug(&self.name, "window")));
        for window in self.windows {
            let members = stored.iter().filter(|entry| entry.dataset == self.dataset).map(|entry| &entry.window);
            if members.chain(&added).any(|member| member.build == window.build) {
                continue;
            }
            let mut window = self.edit.apply(window)?;
            assigner.deal(&self.dataset, &mut window);
            editing.create(&path, &window)?;
            added.push(window);
        }
        Ok(added.len())
    }
}
