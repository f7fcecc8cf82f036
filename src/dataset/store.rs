//! The sled store of patches.
//!
//! It is only ever a cache of the window files: sled's format is not stable, and one process at
//! a time can open it. Each call opens it, brings it up to date, reads, and closes it again.
//!
//! | Key | Value |
//! |---|---|
//! | `w`, geometry, window | how many patches the window has |
//! | `p`, geometry, window, origin | the patch's tokens |
//! | `o`, geometry, patch, window, origin | nothing: one place where the patch occurs |
//!
//! Windows and patches are named by a hash of their tokens, so renaming, relabelling or
//! copying a window costs nothing.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use sled::{Batch, Db};

use super::Error;
use crate::block::{Grid, Pos};
use crate::files;
use crate::window::{Patch, PatchGeometry, Token, Tokens};
use crate::workspace::Workspace;

type Digest = [u8; 16];
/// The length of a key's tag and geometry.
const PREFIX: usize = 7;

pub struct PatchStore {
    folder: PathBuf,
    geometry: PatchGeometry,
}

pub struct Stored {
    /// The patches of each window asked for.
    pub patches: Vec<Vec<Patch>>,
    /// How many of the windows had to be cut.
    pub cut: usize,
}

impl PatchStore {
    pub fn new(workspace: &Workspace, geometry: PatchGeometry) -> Self {
        Self { folder: workspace.patch_store(), geometry }
    }

    /// Adds the `windows` that are not yet stored, then reads the patches of all of them.
    pub fn load(&self, windows: &[Tokens]) -> Result<Stored, Error> {
        self.with_db(|db| {
            let cut = self.add(db, windows)?;
            let patches = windows.iter().map(|window| self.read(db, digest(window))).collect::<Result<_, _>>()?;
            Ok(Stored { patches, cut })
        })
    }

    /// For each of `windows`, how many of the distinct patches of `window` occur in it.
    pub fn shared(&self, window: &Tokens, windows: &[Tokens]) -> Result<Vec<usize>, Error> {
        self.with_db(|db| {
            self.add(db, windows)?;
            let distinct: HashSet<_> = self.geometry.cut(window).iter().map(|patch| digest(&patch.tokens)).collect();
            let mut counts = HashMap::<Digest, usize>::new();
            for patch in distinct {
                let keys = db.scan_prefix(self.key(b'o', &[&patch])).keys().collect::<Result<Vec<_>, _>>()?;
                for holder in keys.iter().filter_map(|key| window_of(key)).collect::<HashSet<_>>() {
                    *counts.entry(holder).or_default() += 1;
                }
            }
            Ok(windows.iter().map(|other| counts.get(&digest(other)).copied().unwrap_or(0)).collect())
        })
    }

    /// Forgets every window but `windows`, in every geometry.
    pub fn retain(&self, windows: &[Tokens]) -> Result<(), Error> {
        let kept: HashSet<_> = windows.iter().map(digest).collect();
        self.with_db(|db| {
            let mut batch = Batch::default();
            for key in db.iter().keys() {
                let key = key?;
                if window_of(&key).is_none_or(|window| !kept.contains(&window)) {
                    batch.remove(key);
                }
            }
            db.apply_batch(batch)
        })
    }

    /// If `work` fails, the store is taken to be damaged: it is deleted, and `work` fills a new one.
    fn with_db<T>(&self, work: impl Fn(&Db) -> sled::Result<T>) -> Result<T, Error> {
        // sled's own lock would refuse a second process; this one makes it wait.
        let _turn = files::lock(&self.folder.with_extension("lock"))?;
        let attempt = || {
            let db = sled::Config::new().path(&self.folder).flush_every_ms(None).open()?;
            let result = work(&db)?;
            db.flush().map(|_| result)
        };
        let rebuild = |_| std::fs::remove_dir_all(&self.folder).map_err(sled::Error::from).and_then(|()| attempt());
        attempt().or_else(rebuild).map_err(|cause| Error::Store { path: self.folder.clone(), cause })
    }

    fn add(&self, db: &Db, windows: &[Tokens]) -> sled::Result<usize> {
        let mut cut = 0;
        for tokens in windows {
            let window = digest(tokens);
            if db.contains_key(self.key(b'w', &[&window]))? {
                continue;
            }
            let patches = self.geometry.cut(tokens);
            let mut batch = Batch::default();
            batch.insert(self.key(b'w', &[&window]), &count_bytes(patches.len()));
            for patch in patches {
                let origin = origin_bytes(patch.origin);
                batch.insert(self.key(b'p', &[&window, &origin]), token_bytes(&patch.tokens));
                batch.insert(self.key(b'o', &[&digest(&patch.tokens), &window, &origin]), &[]);
            }
            db.apply_batch(batch)?;
            cut += 1;
        }
        Ok(cut)
    }

    fn read(&self, db: &Db, window: Digest) -> sled::Result<Vec<Patch>> {
        let damaged = || sled::Error::Unsupported("a window's patches are not as they were stored".into());
        let decode = |key: &[u8], value: &[u8]| {
            let cells =
                value.iter().map(|&index| Token::ALL.get(usize::from(index)).copied()).collect::<Option<_>>()?;
            Some(Patch {
                origin: key.last_chunk()?.map(usize::from),
                tokens: Grid::from_cells(self.geometry.size(), cells)?,
            })
        };
        let records = db.scan_prefix(self.key(b'p', &[&window]));
        let patches = records.map(|record| record.and_then(|(key, value)| decode(&key, &value).ok_or_else(damaged)));
        let patches = patches.collect::<Result<Vec<_>, _>>()?;
        let is_whole = db.get(self.key(b'w', &[&window]))?.is_some_and(|count| count == count_bytes(patches.len()));
        is_whole.then_some(patches).ok_or_else(damaged)
    }

    fn key(&self, tag: u8, parts: &[&[u8]]) -> Vec<u8> {
        let geometry = [self.geometry.size(), self.geometry.stride()].map(origin_bytes);
        [&[tag], geometry.as_flattened(), &parts.concat()].concat()
    }
}

/// The window that a key of any kind belongs to.
fn window_of(key: &[u8]) -> Option<Digest> {
    let start = if key.starts_with(b"o") { PREFIX + size_of::<Digest>() } else { PREFIX };
    key.get(start..)?.first_chunk().copied()
}

/// No side of a window or a patch exceeds a byte.
fn origin_bytes(pos: Pos) -> [u8; 3] {
    pos.map(|coordinate| coordinate as u8)
}

fn count_bytes(count: usize) -> [u8; 8] {
    (count as u64).to_le_bytes()
}

fn token_bytes(tokens: &Tokens) -> Vec<u8> {
    tokens.cells().iter().map(|token| token.index() as u8).collect()
}

fn digest(tokens: &Tokens) -> Digest {
    let mut digest = Digest::default();
    blake3::Hasher::new()
        .update(&origin_bytes(tokens.size()))
        .update(&token_bytes(tokens))
        .finalize_xof()
        .fill(&mut digest);
    digest
}
