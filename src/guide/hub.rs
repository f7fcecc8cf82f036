//! Downloading from the Hugging Face hub into the cache that its own clients use.
//!
//! The hf-hub crate asks for a file's commit with a ranged GET, which mirrors answer without one.
//! This asks with HEAD, as the Python client does.

use std::env;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Error;
use crate::files;

const PATIENCE: Duration = Duration::from_secs(300);

/// How far one file's download has come, in bytes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Download {
    pub file: String,
    pub done: u64,
    pub total: u64,
}

/// One model's main branch. `HF_HOME`, `HF_HUB_CACHE`, `HF_ENDPOINT` and `HF_HUB_OFFLINE` are honoured.
pub struct Repository {
    name: String,
    folder: PathBuf,
}

impl Repository {
    /// `None` unless `name` is `owner/name`.
    pub fn named(name: &str) -> Option<Self> {
        let (owner, model) = name.split_once('/').filter(|(owner, model)| is_word(owner) && is_word(model))?;
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let home = || variable("HF_HOME").unwrap_or(env::home_dir().unwrap_or_default().join(".cache/huggingface"));
        let cache = variable("HF_HUB_CACHE").unwrap_or_else(|| home().join("hub"));
        Some(Self { name: name.into(), folder: cache.join(format!("models--{owner}--{model}")) })
    }

    pub fn cached(&self, file: &str) -> Option<PathBuf> {
        let commit = fs::read_to_string(self.branch()).ok()?;
        Some(self.snapshot(commit.trim()).join(file)).filter(|path| path.is_file())
    }

    /// Goes on from where an earlier download was cut off.
    pub fn download(&self, file: &'static str, on_progress: &mut dyn FnMut(&Download)) -> Result<PathBuf, Error> {
        let failed = |cause: String| Error::Download { model: self.name.clone(), file, cause };
        if env::var("HF_HUB_OFFLINE").is_ok_and(|value| value == "1") {
            return Err(failed("HF_HUB_OFFLINE is set".into()));
        }
        let endpoint = env::var("HF_ENDPOINT").unwrap_or("https://huggingface.co".into());
        let url = format!("{}/{}/resolve/main/{file}", endpoint.trim_end_matches('/'), self.name);
        // The commit is named by the hub, and not by the store that it redirects to.
        let head = agent(0).head(&url).call().map_err(|cause| failed(cause.to_string()))?;
        let commit = head.header("x-repo-commit").filter(|commit| is_word(commit));
        let commit = commit.ok_or_else(|| failed(format!("{url} names no commit")))?;

        let path = self.snapshot(commit).join(file);
        let _turn = files::lock(&self.folder.join("download.lock"))?;
        if !path.is_file() {
            let part = path.with_added_extension("part");
            fs::create_dir_all(files::parent(&part)).map_err(files::writing(&part))?;
            let download = Download { file: file.into(), ..Download::default() };
            fill(&part, &url, download, on_progress).map_err(|cause| failed(cause.to_string()))?;
            fs::rename(&part, &path).map_err(files::writing(&path))?;
        }
        files::write(&self.branch(), commit.as_bytes())?;
        Ok(path)
    }

    fn branch(&self) -> PathBuf {
        self.folder.join("refs").join("main")
    }

    fn snapshot(&self, commit: &str) -> PathBuf {
        self.folder.join("snapshots").join(commit)
    }
}

/// Whether `text` is safe as one step of a path or an address.
fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

fn agent(redirects: u32) -> ureq::Agent {
    ureq::builder().redirects(redirects).timeout_read(PATIENCE).try_proxy_from_env(true).build()
}

/// Completes `part` from `url`, reporting the start and each further hundredth.
fn fill(part: &Path, url: &str, mut download: Download, on_progress: &mut dyn FnMut(&Download)) -> io::Result<()> {
    let mut file = File::options().create(true).write(true).truncate(false).open(part)?;
    // The last byte is fetched again, so that the range is never empty.
    let held = file.metadata()?.len().saturating_sub(1);
    let response = agent(5).get(url).set("Range", &format!("bytes={held}-")).call().map_err(io::Error::other)?;
    download.done = if response.status() == 206 { held } else { 0 };
    download.total = download.done + response.header("content-length").and_then(|text| text.parse().ok()).unwrap_or(0);
    file.set_len(download.done)?;
    io::Seek::seek(&mut file, io::SeekFrom::End(0))?;

    let (mut body, stride) = (response.into_reader(), (download.total / 100).max(1 << 16));
    loop {
        on_progress(&download);
        match io::copy(&mut (&mut body).take(stride), &mut file)? {
            0 => return file.sync_all(),
            bytes => download.done += bytes,
        }
    }
}
