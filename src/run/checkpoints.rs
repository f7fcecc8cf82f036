//! A run's last checkpoint and, until it has finished, the one before.

use std::path::PathBuf;

use super::Run;
use crate::error::Result;
use crate::files;
use crate::learn::{Checkpoint, CheckpointError};

pub(super) struct Saved {
    pub checkpoint: Checkpoint,
    /// What is wrong with the last one, if this is the one before.
    pub fault: Option<CheckpointError>,
}

impl Run {
    pub(super) fn checkpoint(&self) -> PathBuf {
        self.folder.join("checkpoint.safetensors")
    }

    fn spare(&self) -> PathBuf {
        self.folder.join("previous.safetensors")
    }

    /// Why its checkpoint cannot be read, if it has one.
    pub fn checkpoint_fault(&self) -> Option<CheckpointError> {
        Checkpoint::read(&self.checkpoint()).err().filter(|_| self.checkpoint().exists())
    }

    /// The newest that is whole, or `None` if it has saved nothing.
    pub(super) fn saved(&self) -> Result<Option<Saved>> {
        if !self.checkpoint().exists() {
            return Ok(None);
        }
        match Checkpoint::read(&self.checkpoint()) {
            Err(fault @ CheckpointError::Damaged { .. }) => match Checkpoint::read(&self.spare()) {
                Ok(checkpoint) => Ok(Some(Saved { checkpoint, fault: Some(fault) })),
                Err(_) => Err(fault.into()),
            },
            read => Ok(Some(Saved { checkpoint: read?, fault: None })),
        }
    }

    /// The spare is written from memory, so that damage to the file of the `previous` is not handed on.
    pub(super) fn store(&self, checkpoint: &Checkpoint, previous: Option<&Checkpoint>) -> Result<()> {
        checkpoint.write(&self.checkpoint())?;
        Ok(previous.map_or(Ok(()), |previous| previous.write(&self.spare()))?)
    }

    pub(super) fn drop_spare(&self) -> Result<()> {
        Ok(files::remove(&self.spare())?)
    }
}
