//! Reading and writing files so that errors name them and no file is ever half written.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{path}: cannot read it: {cause}. Check the path and its permissions")]
    Read { path: PathBuf, cause: io::Error },
    #[error("{path}: cannot write it: {cause}. Check the folder's permissions and free space")]
    Write { path: PathBuf, cause: io::Error },
    #[error("{path}: {fault}. Correct it in a text editor")]
    Malformed { path: PathBuf, fault: String },
    #[error("{path}: its format is {found}, and this Lancet reads up to {known}. Update Lancet")]
    TooNew { path: PathBuf, found: u32, known: u32 },
}

/// For `map_err`: blames a failed read on `path`.
pub fn reading(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Read { path: path.into(), cause }
}

/// For `map_err`: blames a failed write on `path`.
pub fn writing(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Write { path: path.into(), cause }
}

pub fn read_text(path: &Path) -> Result<String, Error> {
    fs::read_to_string(path).map_err(reading(path))
}

/// The entries of a folder in name order, hidden ones left out. A missing folder is empty.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let mut paths = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>())
        .map_err(reading(folder))?;
    paths.retain(|path| !name(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// `path` if it is free, or else the first free one of `name-2.ext`, `name-3.ext` and so on.
pub fn unused(path: &Path) -> PathBuf {
    let extension = path.extension().map(|e| format!(".{}", e.display())).unwrap_or_default();
    let mut candidate = path.to_path_buf();
    let mut number = 1;
    while candidate.exists() {
        number += 1;
        candidate.set_file_name(format!("{}-{number}{extension}", stem(path)));
    }
    candidate
}

pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A hidden file in `path`'s folder, which is made if need be.
fn draft_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    fs::create_dir_all(parent(path))?;
    // `create_new` gives the usual permissions, where tempfile's own would be private.
    tempfile::Builder::new().make_in(parent(path), |draft| File::create_new(draft))
}

/// Replaces `path` in one step, making its folder if need be.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let attempt = || {
        let mut draft = draft_beside(path)?;
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    attempt().map_err(writing(path))
}

/// Fails now if a later [`write`] to `path` is bound to, before hours are spent on its content.
pub fn check_writable(path: &Path) -> Result<(), Error> {
    if path.is_dir() {
        return Err(writing(path)(io::ErrorKind::IsADirectory.into()));
    }
    draft_beside(path).map(drop).map_err(writing(path))
}

/// Opens, and makes if need be, a file that exists only to be locked.
pub fn lock_file(path: &Path) -> Result<File, Error> {
    fs::create_dir_all(parent(path))
        .and_then(|()| File::options().create(true).write(true).truncate(false).open(path))
        .map_err(writing(path))
}

/// Waits for the lock at `path`, which is held until the result is dropped.
pub fn lock(path: &Path) -> Result<File, Error> {
    let file = lock_file(path)?;
    file.lock().map_err(writing(path))?;
    Ok(file)
}

/// Parses TOML with a `format` key. A newer format is refused before its keys can confuse us.
pub fn parse_toml<T: DeserializeOwned>(path: &Path, text: &str, known: u32) -> Result<T, Error> {
    #[derive(Deserialize)]
    struct Versioned {
        /// Whether it may be absent is for `T` to say.
        #[serde(default)]
        format: u32,
    }
    let malformed = |error: toml::de::Error| {
        let before = error.span().and_then(|span| text.get(..span.start));
        let line = before.map(|before| format!("line {}: ", before.matches('\n').count() + 1));
        let fault = format!("{}{}", line.unwrap_or_default(), error.message().trim());
        Error::Malformed { path: path.into(), fault }
    };
    let found = toml::from_str::<Versioned>(text).map_err(malformed)?.format;
    if found > known {
        return Err(Error::TooNew { path: path.into(), found, known });
    }
    toml::from_str(text).map_err(malformed)
}

pub fn write_toml(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    let text = toml::to_string(value).map_err(io::Error::other).map_err(writing(path))?;
    write(path, text.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unused_numbers_a_taken_name() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.b.schem");
        assert_eq!(unused(&path), path);
        write(&path, b"1").unwrap();
        write(&unused(&path), b"2").unwrap();
        assert_eq!(name(&unused(&path)), "a.b-3.schem");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2, "no draft is left behind");
    }

    #[test]
    fn toml_faults_name_the_line_or_the_format() {
        let fault = |text| parse_toml::<toml::Table>(Path::new("w.toml"), text, 1).unwrap_err();
        assert!(fault("format = 1\n\nx = = 2").to_string().starts_with("w.toml: line 3: "));
        assert!(matches!(fault("format = 2"), Error::TooNew { found: 2, .. }));
    }
}
