//! Slow work on a request's files, kept for the next request.

use std::fmt;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use crate::error::Result;

/// A file, as it was when it was last changed.
pub struct FileVersion {
    path: PathBuf,
    /// `None` for a world, as a folder's time does not tell whether its files have changed.
    modified: Option<SystemTime>,
}

impl FileVersion {
    pub(super) fn of(path: &Path) -> Self {
        let file = path.metadata().ok().filter(Metadata::is_file);
        Self { path: path.into(), modified: file.and_then(|file| file.modified().ok()) }
    }
}

/// A version that is not known equals none, so its file is read each time.
impl PartialEq for FileVersion {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path && self.modified.is_some() && self.modified == other.modified
    }
}

/// The last value that was worked out, with all that it depends on. Clones share it.
pub struct LastValue<K, V>(Arc<Mutex<Option<Entry<K, V>>>>);

struct Entry<K, V> {
    key: K,
    value: Arc<V>,
}

impl<K: PartialEq, V> LastValue<K, V> {
    /// `work` is done unless the last value was for `key`. A second caller waits for the first one's result.
    pub(super) fn get(&self, key: K, work: impl FnOnce() -> Result<V>) -> Result<Arc<V>> {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(entry) = last.as_ref().filter(|entry| entry.key == key) {
            return Ok(entry.value.clone());
        }
        let value = Arc::new(work()?);
        *last = Some(Entry { key, value: value.clone() });
        Ok(value)
    }
}

impl<K, V> Default for LastValue<K, V> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<K, V> Clone for LastValue<K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// What is cached changes no result, so it does not tell one request from another.
impl<K, V> PartialEq for LastValue<K, V> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<K, V> fmt::Debug for LastValue<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("LastValue").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::fs::File;

    use super::*;

    #[test]
    fn work_is_done_again_for_a_file_that_has_changed_and_always_for_a_folder() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("shape.schem");
        let file = File::create(&path).unwrap();
        let cache = LastValue::default();
        let get = |path: &Path, value: u8| *cache.clone().get(FileVersion::of(path), || Ok(value)).unwrap();
        assert_eq!([get(&path, 1), get(&path, 2)], [1, 1]);
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        assert_eq!([get(&path, 3), get(folder.path(), 4), get(folder.path(), 5)], [3, 4, 5]);
    }
}
