//! A run's folder is made to be shared, so its log names no absolute path: those have the user's name in them.

use std::path::{self, MAIN_SEPARATOR, Path, is_separator};

use lancet_parts::workspace::Workspace;
use lancet_support::files;

use super::event::Event;
use super::folder::RunFolder;

/// How the lines of the events that hold a message start.
const WITH_TEXT: [&str; 3] = [r#"{"event":"finished""#, r#"{"event":"failed""#, r#"{"event":"recovered""#];

impl RunFolder {
    /// Its log without the absolute paths that release 0.1 wrote there. `None` if it has none.
    pub(crate) fn shareable_log(&self, workspace: &Workspace) -> Result<Option<String>, files::Error> {
        if !self.events().exists() {
            return Ok(None);
        }
        let stored = files::read_text(&self.events())?;
        let shareable = |line: &str| {
            let event: Event =
                WITH_TEXT.iter().any(|start| line.starts_with(start)).then(|| serde_json::from_str(line))?.ok()?;
            let changed = event.map_text(|text| without_absolute_paths(text, &[&self.path, workspace.root()]));
            (*changed != event).then(|| serde_json::to_string(&changed))?.ok().map(|line| line + "\n")
        };
        let changes = Vec::from_iter(stored.split_inclusive('\n').map(|line| (line, shareable(line))));
        let lines = changes.iter().map(|(line, changed)| changed.as_deref().unwrap_or(line));
        Ok(changes.iter().any(|(_, changed)| changed.is_some()).then(|| lines.collect()))
    }

    /// The caller has claimed the run.
    pub(crate) fn make_log_shareable(&self, workspace: &Workspace) -> Result<(), files::Error> {
        self.shareable_log(workspace)?.map_or(Ok(()), |log| files::write(&self.events(), log.as_bytes()))
    }
}

/// `text` with the paths inside each of `folders` made relative to that, and other absolute paths cut to their last part.
pub fn without_absolute_paths(text: &str, folders: &[&Path]) -> String {
    let mut text = text.to_owned();
    for folder in folders {
        let spellings = [path::absolute(folder), folder.canonicalize()].into_iter().flatten();
        for spelling in spellings.filter(|spelling| spelling.parent().is_some()) {
            let spelling = spelling.display().to_string();
            text = text.replace(&format!("{}{MAIN_SEPARATOR}", spelling.trim_end_matches(MAIN_SEPARATOR)), "");
        }
    }
    let mut kept = String::new();
    let mut rest = text.as_str();
    while let Some(next) = rest.chars().next() {
        let is_word_start = kept.chars().next_back().is_none_or(|last| last.is_whitespace() || "\"'`(=".contains(last));
        let folder = if is_word_start && leads_outside(rest) { folder_length(rest) } else { 0 };
        if folder == 0 {
            kept.push(next);
        }
        rest = &rest[folder.max(next.len_utf8())..];
    }
    kept
}

/// Whether `text` starts with a path that is absolute, or that climbs out of the current folder.
fn leads_outside(text: &str) -> bool {
    let word = Path::new(text.split(' ').next().unwrap_or(text));
    (word.has_root() || word.starts_with("..")) && word.file_name().is_some()
}

/// Of the folder that `text` starts with. Its names may have spaces, so the file system is asked how far it goes.
fn folder_length(text: &str) -> usize {
    let mut ends = text.rmatch_indices(is_separator).map(|(index, _)| index + 1);
    let existing = ends.find(|&end| Path::new(&text[..end]).is_dir()).unwrap_or(0);
    // Folders that are gone reach to the colon that follows a path in our messages, or else to the end of the word.
    let rest = &text[existing..];
    let path = rest.split_once(": ").map_or(rest.split(' ').next().unwrap_or(rest), |(path, _)| path);
    existing + path.rfind(is_separator).map_or(0, |index| index + 1)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn paths_become_relative_or_bare() {
        let folders = ["/srv/Ada L/work/models/runs/a", "/srv/Ada L/work/"].map(Path::new);
        for (text, expected) in [
            (
                "/srv/Ada L/work/models/runs/a/checkpoint.safetensors: it is damaged",
                "checkpoint.safetensors: it is damaged",
            ),
            ("Wrote /srv/Ada L/work/schematics/a.schem", "Wrote schematics/a.schem"),
            ("/mnt/ada/a.schem: cannot write it", "a.schem: cannot write it"),
            ("3/4 of google/siglip / all", "3/4 of google/siglip / all"),
        ] {
            assert_eq!(without_absolute_paths(text, &folders), expected);
        }
    }

    #[test]
    fn folders_with_spaces_go_whether_or_not_they_exist() {
        let root = tempfile::tempdir().unwrap();
        let home = root.path().join("Ada Lovelace");
        std::fs::create_dir(&home).unwrap();
        let [there, gone] = ["my castle.schem", "old guides/é/config.json"].map(|name| home.join(name));
        let text = format!("{}: cannot read it, nor \"{}\" at 3/4", gone.display(), there.display());
        assert_eq!(without_absolute_paths(&text, &[]), "config.json: cannot read it, nor \"my castle.schem\" at 3/4");
        assert_eq!(without_absolute_paths("../../ada/work/a.toml: no", &[]), "a.toml: no");
    }
}
