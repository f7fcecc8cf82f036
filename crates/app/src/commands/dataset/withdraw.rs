//! `withdraw`: taking a builder's work out of use, and naming the runs and styles that learned from it.

use lancet_building::Styles;
use lancet_parts::dataset::{self, Catalogue, Withdrawals};
use lancet_parts::workspace::Workspace;
use lancet_support::text::count;

use crate::error::Result;
use crate::jobs::Run;
use crate::training::Training;

#[derive(Clone, Debug, clap::Args)]
pub struct WithdrawRequest {
    /// Letter case and spaces do not matter
    pub builder: String,
}

pub struct WithdrawResult {
    builder: String,
    /// By their ids in the trash.
    pub trashed: Vec<String>,
    /// Each with how many of the builder's windows it had.
    pub runs: Vec<(Run, usize)>,
    /// The names of those that credit the builder.
    pub styles: Vec<String>,
    /// What could not be looked into, and look-alikes that are credited to others.
    pub warnings: Vec<String>,
}

impl WithdrawRequest {
    /// It may be asked again, to name the runs once more.
    pub fn run(&self, workspace: &Workspace) -> Result<WithdrawResult> {
        let (all, faults) = Run::all(workspace)?;
        let mut warnings = Vec::from_iter(faults.iter().map(ToString::to_string));
        let mut snapshots = Vec::new();
        for run in all.into_iter().filter(|run| run.job::<Training>().is_some()) {
            let Catalogue { entries, faults } = Catalogue::in_folder(&run.data())?;
            warnings.extend(faults.iter().map(ToString::to_string));
            if entries.is_empty() {
                let card = run.card_file();
                warnings.push(format!("run {} has lost its copy of its windows. Look at {}", run.id, card.display()));
            }
            snapshots.push((run, entries));
        }
        let used = Vec::from_iter(snapshots.iter().flat_map(|(_, entries)| entries));
        // A style that cannot be read is of no use to anyone, and is checked once it is mended.
        let styles = Styles::with_folder(&workspace.styles()).unwrap_or_else(|fault| {
            warnings.push(fault.to_string());
            Styles::built_in()
        });
        let learned = || styles.all().iter().filter(|style| style.is_learned() && !style.credit.is_empty());
        let credits = Vec::from_iter(learned().map(|style| style.credit.as_str()));
        let trashed = dataset::withdraw(workspace, &self.builder, &used, &credits)?;

        let theirs = Withdrawals::load(workspace)?.only(&self.builder);
        let Catalogue { entries, faults } = Catalogue::stored(workspace)?;
        warnings.extend(faults.iter().map(ToString::to_string));
        for entry in &entries {
            if let Some(other) = entry.window.builder().filter(|_| theirs.barring(&entry.window).is_some()) {
                warnings.push(format!("{} has one of these designs, and stays as it is credited to {other}", entry.id));
            }
        }
        let runs =
            snapshots.into_iter().filter_map(|(run, entries)| Some((run, theirs.among(&entries).pop()?.windows)));
        let styles = learned().filter(|style| theirs.named_in(&style.credit).is_some()).map(|style| style.name.clone());
        Ok(WithdrawResult {
            styles: styles.collect(),
            builder: self.builder.trim().into(),
            trashed,
            runs: runs.collect(),
            warnings,
        })
    }
}

impl WithdrawResult {
    /// For people.
    pub fn lines(&self) -> Vec<String> {
        let moved = format!(
            "Moved {} by {} to the trash. Their designs stay out until they are restored.",
            count(self.trashed.len(), "window"),
            self.builder
        );
        let heading = match self.runs.len() {
            0 => "No run used their windows.",
            _ => "These runs used their windows, and until then neither sample nor resume. Their folders keep copies:",
        };
        let runs = self.runs.iter().map(|(run, used)| format!("{} ({})", run.path.display(), count(*used, "window")));
        let styles = (!self.styles.is_empty()).then(|| {
            format!("Until then nothing is built in these styles, whose files stay: {}", self.styles.join(", "))
        });
        [moved].into_iter().chain(styles).chain([heading.into()]).chain(runs).collect()
    }
}
