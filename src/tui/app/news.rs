//! How finished tasks change the workbench.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::{App, Dialog};
use crate::dataset::{Catalogue, Cut, Edited, Imported, Inbox, Skip};
use crate::files;
use crate::schematic::Caveat;
use crate::text::count;
use crate::tui::keys::Screen;
use crate::tui::samples::Samples;
use crate::tui::tasks::{Done, Task};

/// After this long without a key the user is taken to be in the game, and an arrival may take the cursor.
const AWAY: Duration = Duration::from_secs(2);

impl App {
    pub(super) fn finish(&mut self, done: Done) -> Result<()> {
        match done {
            Done::Arrived(mut paths) => {
                paths.retain(|path| !self.sent.remove(path));
                if paths.is_empty() {
                    return Ok(());
                }
                let (workspace, import) = (self.context.workspace.clone(), Inbox::import(self.context.seed));
                self.start(Task::counting(move |report| {
                    Ok(Done::Imported(import.cut, import.run(&workspace, &paths, report)?))
                }))?;
            }
            Done::Imported(Cut::Guess, imported) => self.welcome(imported)?,
            Done::Imported(cut, imported) => self.show_import(cut, imported)?,
            Done::Converted(path, exported) => {
                self.warn(&path, &exported.caveats);
                self.notice = Some(format!("Wrote {}: {exported}", path.display()));
            }
            Done::Edited(Edited { entries, followers }) => {
                let saved = match &entries[..] {
                    [entry] => entry.path.display().to_string(),
                    entries => count(entries.len(), "window"),
                };
                let moved = (!followers.is_empty())
                    .then(|| format!("; {} changed split with it", count(followers.len(), "near duplicate")));
                // A later key may have been answered already.
                self.notice.get_or_insert(format!("Saved {saved}{}", moved.unwrap_or_default()));
                self.windows.update(entries.into_iter().chain(followers));
            }
            Done::Looked { lens, shown, id } => self.windows.look_through(lens, shown, id.as_deref()),
            Done::Discarded(ids) => {
                self.notice = Some(format!("Moved {} to the trash. u restores it", ids.join(", ")));
                self.discarded.extend(ids);
            }
            Done::Restored(ids) => {
                self.refresh(ids.first().cloned())?;
                self.notice = Some(format!("Restored {}", ids.join(", ")));
            }
            Done::Withdrawn(page) => {
                self.refresh(None)?;
                self.dialog = Some(Dialog::Page(page));
            }
            Done::Wrote(page) => self.dialog = Some(Dialog::Page(page)),
            Done::Said(notice) => self.notice = Some(notice),
            Done::Sampled { source, builds } => {
                (self.screen, self.samples) = (Screen::Samples, Samples::new(source, builds));
                self.batches += 1;
            }
            Done::Stitched { path, exported, wall } => {
                self.warn(&path, &exported.caveats);
                self.notice = Some(format!("Wrote {}: {exported}", path.display()));
                (self.screen, self.samples) = (Screen::Samples, Samples::of_wall(wall));
                self.batches += 1;
            }
            Done::Exported(paths) => {
                self.notice = paths.first().map(|first| {
                    let (written, folder) = (count(paths.len(), "file"), files::parent(first).display());
                    format!("Wrote {written} to {folder}. From WorldEdit's folder: //schem load {}", files::stem(first))
                });
            }
            Done::Sent(sent) => {
                self.sent.extend(sent.iter().map(|sent| sent.path.clone()));
                sent.iter().for_each(|sent| self.warn(&sent.path, &sent.caveats));
                let lines = sent
                    .iter()
                    .map(|sent| format!("{} (in {})", sent.instruction(), files::parent(&sent.path).display()));
                self.notice = Some(Vec::from_iter(lines).join(" · "));
            }
            Done::CommandEnded(last_words) => self.notice = last_words,
            Done::Failed(fault) => self.faults.push_back(fault),
        }
        Ok(())
    }

    fn show_import(&mut self, cut: Cut, Imported { added, skipped, caveats, faults }: Imported) -> Result<()> {
        caveats.iter().for_each(|(path, caveats)| self.warn(path, caveats));
        self.faults.extend(faults.iter().map(|(_, fault)| fault.to_string()));
        let present = skipped.iter().find_map(|(_, skip)| if let Skip::Present(id) = skip { Some(id) } else { None });
        self.reload(added.first().or(present).map(String::as_str))?;
        let tally = |words, is_meant: fn(&Skip) -> bool| {
            let number = skipped.iter().filter(|(_, skip)| is_meant(skip)).count();
            (number > 0).then(|| format!("; {number} {words}"))
        };
        let rest = [
            tally("already there", |skip| matches!(skip, Skip::Present(_))),
            tally("in the trash", |skip| matches!(skip, Skip::Discarded(_))),
            tally("of the files had none", |skip| matches!(skip, Skip::NothingFound)),
            (cut == Cut::Find && !added.is_empty())
                .then(|| ". To review them: a accepts, D trashes, v shows only those".into()),
        ];
        self.notice =
            Some(format!("Added {}{}", count(added.len(), "window"), String::from_iter(rest.into_iter().flatten())));
        self.screen = Screen::Windows;
        Ok(())
    }

    /// Nobody asked for it, so it opens no dialog and moves nothing under the user's hands.
    fn welcome(&mut self, Imported { added, skipped, faults, .. }: Imported) -> Result<()> {
        let is_away = self.last_key.is_none_or(|time| time.elapsed() > AWAY) && self.dialog.is_none();
        let remarks =
            skipped.iter().filter(|_| added.is_empty()).map(|(path, skip)| format!("{}: {skip}", path.display()));
        let mut news = Vec::from_iter(remarks.chain(faults.iter().map(|(_, fault)| fault.to_string())).take(2));
        if !added.is_empty() {
            let advice = if is_away { "a accepts, D trashes" } else { "] leads there" };
            // Files that cannot be read have been reported, and this is no time to do it again.
            let entries = Catalogue::stored(&self.context.workspace)?.entries;
            self.windows.load(entries, added.first().filter(|_| is_away).map(String::as_str));
            news.insert(0, format!("{} arrived in the inbox dataset. {advice}", count(added.len(), "window")));
        }
        if !news.is_empty() {
            self.notice = Some(news.join(". "));
        }
        Ok(())
    }

    fn warn(&mut self, file: &Path, caveats: &[Caveat]) {
        self.faults.extend(caveats.iter().map(|caveat| format!("{}: {caveat}", file.display())));
    }
}
