//! Copies on disk of what is not saved yet: the drawing in the editor, and the samples that were kept.
//!
//! They are written at each change and not on the way out, because Windows gives no notice that a console is closing,
//! and nor does a crash. Each workbench holds a lock on its own copies, so one that is not locked has been left behind.

use std::path::{Path, PathBuf};

use lancet_app::Result;
use lancet_blocks::Build;
use lancet_parts::dataset::{self, DatasetName, Edit, NewWindows, Origin, Window};
use lancet_parts::workspace::Workspace;
use lancet_support::files;
use lancet_support::lock::Lock;

use super::screens::{Editor, ShownSample};

pub struct Backup {
    folder: PathBuf,
    /// Taken at the first stroke.
    drawing_slot: Option<Slot>,
    /// The drawing that was last written.
    drawing: Option<Build>,
    samples: Vec<(Build, Slot)>,
}

impl Backup {
    pub fn new(workspace: &Workspace) -> Self {
        Self { folder: workspace.unsaved(), drawing_slot: None, drawing: None, samples: Vec::new() }
    }

    /// Makes the copy that of the `unsaved` drawing, or removes it if there is none.
    pub fn follow_drawing(&mut self, unsaved: Option<&Editor>) -> Result<()> {
        if unsaved.map(Editor::build) == self.drawing.as_ref() {
            return Ok(());
        }
        self.drawing = unsaved.map(|editor| editor.build().clone());
        let Some(editor) = unsaved.filter(|editor| editor.build().bounds().is_some()) else {
            return self.drawing_slot.take().map_or(Ok(()), Slot::clear);
        };
        let slot = match &mut self.drawing_slot {
            Some(slot) => slot,
            none => none.insert(Slot::first_free(&self.folder)?),
        };
        let edit = Edit { labels: Vec::from_iter(editor.original.label()), ..Edit::default() };
        slot.write(edit.apply(editor.original.with(editor.build().clone())).map_err(dataset::Error::from)?)
    }

    /// Keeps a copy of each of the `unsaved` samples, and of no other.
    pub fn follow_samples(&mut self, unsaved: &[&ShownSample]) -> Result<()> {
        let gone = self.samples.extract_if(.., |(build, _)| unsaved.iter().all(|sample| sample.build != *build));
        Vec::from_iter(gone).into_iter().try_for_each(|(_, slot)| slot.clear())?;
        for sample in unsaved {
            if self.samples.iter().all(|(build, _)| *build != sample.build) {
                let slot = Slot::first_free(&self.folder)?;
                slot.write(sample.to_window())?;
                self.samples.push((sample.build.clone(), slot));
            }
        }
        Ok(())
    }

    /// The copies of workbenches that have ended.
    pub fn left_behind(&self) -> Result<Vec<Slot>> {
        let slots = files::toml_files(&self.folder)?.into_iter().filter_map(|path| Slot::take(path).transpose());
        // Another workbench may have rescued one since it was listed.
        Ok(slots.collect::<Result<Vec<_>>>()?.into_iter().filter(|slot| slot.path.exists()).collect())
    }
}

/// How many of each were taken in.
#[derive(Default)]
pub struct Rescued {
    pub drawings: usize,
    pub samples: usize,
}

/// Moves the windows in `slots` to the inbox dataset. Withdrawn work stays in its slot until it is restored.
pub fn rescue(slots: Vec<Slot>, workspace: &Workspace, seed: u64) -> Result<Rescued> {
    let mut rescued = Rescued::default();
    for slot in slots {
        let window = Window::read(&slot.path)?;
        let is_sample = window.provenance.origin == Origin::Generated && !window.labels.contains_key("edited");
        let (name, count) =
            if is_sample { ("sample", &mut rescued.samples) } else { ("drawing", &mut rescued.drawings) };
        let windows = vec![window];
        match (NewWindows { dataset: DatasetName::inbox(), name: name.into(), windows, edit: Edit::default(), seed })
            .run(workspace)
        {
            Err(dataset::Error::Withdrawn(_)) => continue,
            added => *count += added?,
        }
        slot.clear()?;
    }
    Ok(rescued)
}

/// The place for one copy.
pub struct Slot {
    path: PathBuf,
    _lock: Lock,
}

impl Slot {
    /// `None` if a workbench has it.
    fn take(path: PathBuf) -> Result<Option<Self>> {
        Ok(Lock::try_take(&path.with_extension("lock"))?.map(|lock| Self { path, _lock: lock }))
    }

    fn first_free(folder: &Path) -> Result<Self> {
        let mut number = 0;
        loop {
            number += 1;
            if let Some(slot) = Self::take(folder.join(format!("{number}.toml")))?.filter(|slot| !slot.path.exists()) {
                return Ok(slot);
            }
        }
    }

    fn write(&self, window: Window) -> Result<()> {
        Ok(Window { is_reviewed: false, ..window }.write(&self.path)?)
    }

    fn clear(self) -> Result<()> {
        Ok(files::remove(&self.path)?)
    }
}
