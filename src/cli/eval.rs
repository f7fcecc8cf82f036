use anyhow::Result;
use serde_json::Value;

use super::Globals;
use super::report::{Report, say, spelled};
use super::sample::ModelChoice;
use crate::run::EvalRequest;

#[derive(clap::Args)]
pub struct Eval {
    #[command(flatten)]
    model: ModelChoice,
    #[command(flatten)]
    request: EvalRequest,
}

impl Eval {
    pub fn run(self, globals: &Globals) -> Result<Report> {
        let workspace = globals.workspace();
        let model = self.model.find(&workspace)?;
        let evaluation = self.request.run(&workspace, &model, (globals.seed, globals.device), &mut say)?;
        let files = Value::from_iter(evaluation.files.iter().map(|path| spelled(path)));
        Ok(Report::new(evaluation.json(), evaluation.lines()).with("files", files))
    }
}
