//! `styles learn`: a style's file, from finished builds.

use std::path::PathBuf;

use lancet_blocks::Bounds;
use lancet_building::{Style, Styles};
use lancet_parts::dataset::{Assignment, DatasetName, Edit, Import, ImportMode};
use lancet_parts::workspace::Workspace;
use lancet_support::output::{Output, Overwrite};
use lancet_support::text::{count, slug};

use super::example::{ExampleBuild, StyleError};
use super::withdrawn::check_not_withdrawn;
use crate::error::Result;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct LearnRequest {
    /// Finished buildings: schematics of any kind, or a world's folder with --box. The first gives the materials
    #[arg(required = true, value_name = "BUILD")]
    pub builds: Vec<PathBuf>,
    /// What --style is to call it
    #[arg(long, value_name = "NAME")]
    pub name: String,
    /// Only this part, by two opposite corners; give one for each build, or several for one
    #[arg(long = "box", value_name = "X0,Y0,Z0,X1,Y1,Z1", allow_hyphen_values = true)]
    pub areas: Vec<Bounds>,
    /// Who built them [default: the files' authors]
    #[arg(long, value_name = "NAME")]
    pub builder: Option<String>,
    /// The licence or permission under which you use them
    #[arg(long, visible_alias = "permission", alias = "license", value_name = "TEXT")]
    pub licence: Option<String>,
    /// Also add its bays, buttresses and parapets to this dataset, to be reviewed
    #[arg(long, value_name = "NAME")]
    pub dataset: Option<DatasetName>,
    /// Replace a style of that name
    #[arg(long)]
    pub force: bool,
}

pub struct LearnResult {
    pub style: Style,
    pub file: PathBuf,
    /// For each build, its name and what was understood of it.
    pub summaries: Vec<(String, String)>,
    /// The ids of the parts that were added, if a dataset was named.
    pub parts: Option<Vec<String>>,
}

impl LearnRequest {
    /// `seed` deals the splits of the parts.
    pub fn run(&self, workspace: &Workspace, seed: u64) -> Result<LearnResult> {
        self.output(workspace)?;
        self.save(workspace, &ExampleBuild::read_all(&self.builds, &self.areas)?, seed)
    }

    /// From builds that have been read already, and perhaps corrected.
    pub fn save(&self, workspace: &Workspace, examples: &[ExampleBuild], seed: u64) -> Result<LearnResult> {
        let output = self.output(workspace)?;
        // Naming another builder does not get round the authors that the files state.
        let authors = examples.iter().filter_map(|example| example.credit.as_deref());
        check_not_withdrawn(workspace, authors.chain(self.builder.as_deref()))?;
        let text = ExampleBuild::style_file(examples, self.builder.as_deref(), self.licence.as_deref());
        let mut styles = Styles::built_in();
        styles.add(&self.name, output.path(), &text)?;
        // The style comes last, so that a command which was cut short can be given again.
        let parts = self.dataset.as_ref().map(|name| self.add_parts(workspace, name, examples, seed)).transpose()?;
        output.write(text.as_bytes())?;
        Ok(LearnResult {
            parts,
            style: styles.get(&self.name)?.clone(),
            file: output.path().into(),
            summaries: examples.iter().map(|example| (example.name.clone(), example.analysis.summary())).collect(),
        })
    }

    /// Where the style goes.
    pub fn file(&self, workspace: &Workspace) -> Result<PathBuf> {
        let name = Styles::plain_name(&self.name);
        if name.is_empty() || slug(&name, "") != name {
            return Err(StyleError::Name(self.name.clone()).into());
        }
        if Styles::built_in().get(&name).is_ok() {
            return Err(StyleError::BuiltIn(name).into());
        }
        Ok(workspace.styles().join(format!("{name}.toml")))
    }

    fn add_parts(
        &self,
        workspace: &Workspace,
        dataset: &DatasetName,
        examples: &[ExampleBuild],
        seed: u64,
    ) -> Result<Vec<String>> {
        let mut added = Vec::new();
        for example in examples {
            let labels = vec![Assignment::new("style", &Styles::plain_name(&self.name))];
            let import = Import {
                dataset: dataset.clone(),
                mode: ImportMode::Whole,
                finder: lancet_building::openings::find,
                region: example.area,
                facing: None,
                edit: Edit { labels, builder: self.builder.clone(), licence: self.licence.clone(), accepts: false },
                skips_exports: false,
                seed,
            };
            added.extend(import.run_on_parts(workspace, &example.path, &example.analysis.parts())?.added);
        }
        Ok(added)
    }

    fn output(&self, workspace: &Workspace) -> Result<Output> {
        Ok(Output::new(self.file(workspace)?, Overwrite::if_forced(self.force))?)
    }
}

impl LearnResult {
    /// For people.
    pub fn lines(&self) -> Vec<String> {
        let Style { name, credit, .. } = &self.style;
        let understood = self.summaries.iter().map(|(build, summary)| format!("{build}: {summary}"));
        let credited = if credit.is_empty() { String::new() } else { format!(", credited to {credit}") };
        let wrote = format!("Wrote {}{credited}. Build in it with --style {name}", self.file.display());
        let parts =
            self.parts.iter().map(|ids| format!("Added {} to the dataset, to be reviewed", count(ids.len(), "part")));
        understood.chain(parts).chain([wrote]).collect()
    }

    pub fn warnings(&self) -> Vec<String> {
        let advice = "the style is credited to nobody, as its builds name no author. Give one with --builder";
        Vec::from_iter(self.style.credit.is_empty().then(|| advice.into()))
    }
}
