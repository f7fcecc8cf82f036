use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::Globals;
use super::report::Report;
use crate::picture::write_png;
use crate::run::{Explanation, Figure, Run};

#[derive(clap::Args)]
pub struct Explain {
    /// The training run to look into [default: the newest finished one]
    #[arg(long, value_name = "ID")]
    run: Option<String>,
    /// The folder for motifs.png, embeddings.png and reconstructions.png
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Explain {
    pub fn run(self, globals: &Globals) -> Result<Report> {
        let run = Run::model(&globals.workspace(), self.run.as_deref())?;
        let explanation = Explanation::of(&run, globals.device)?;
        let paths = Figure::ALL.map(|figure| self.out.join(format!("{}.png", figure.name())));
        for (figure, path) in Figure::ALL.into_iter().zip(&paths) {
            write_png(path, &explanation.draw(figure))?;
        }
        let Explanation { motifs, tokens, explained, reconstructions } = &explanation;
        let motifs =
            motifs.iter().map(|m| json!({ "code": m.code, "uses": m.uses, "places": m.places, "windows": m.windows }));
        let tokens = tokens.iter().map(|t| json!({ "token": t.token.name(), "point": t.point, "cells": t.cells }));
        let windows = reconstructions.iter().map(|r| json!({ "id": r.id, "split": r.split, "rebuilt": r.accuracy() }));
        Ok(Report::files(&paths)
            .with("run", run.id)
            .with("motifs", Value::from_iter(motifs))
            .with("tokens", Value::from_iter(tokens))
            .with("explained_variance", *explained)
            .with("windows", Value::from_iter(windows)))
    }
}
