use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::Globals;
use super::report::Report;
use crate::files;
use crate::game::DataVersion;
use crate::layout::Request;
use crate::picture::write_sheet;
use crate::run::{self, Neighbour, Run};
use crate::text::percent;

#[derive(clap::Args)]
pub struct Sample {
    /// The training run to sample [default: the newest finished one]
    #[arg(long, value_name = "ID")]
    run: Option<String>,
    /// How many windows
    #[arg(long, value_name = "N", default_value_t = 16)]
    count: usize,
    /// The folder for the .schem files; those already there are kept
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The opening between the jambs [default: as in the training data]
    #[arg(long, value_name = "W")]
    width: Option<usize>,
    /// All rows, sill and frame included [default: as in the training data]
    #[arg(long, value_name = "H")]
    height: Option<usize>,
    /// [default: as in the training data]
    #[arg(long, value_name = "L")]
    lights: Option<usize>,
    /// A tracery style, for models that learn them
    #[arg(long, value_name = "S")]
    style: Option<String>,
    /// Choose among the K likeliest motifs; 1 always takes the likeliest [default: the preset's]
    #[arg(long, value_name = "K")]
    top_k: Option<usize>,
    /// Below 1 the likeliest motifs gain, and above it the others; from 0.1 to 10 [default: 1]
    #[arg(long, value_name = "T")]
    temperature: Option<f32>,
    /// Also name the training window that each is most like
    #[arg(long)]
    nearest: bool,
    /// Keep repeats, and do not force symmetry
    #[arg(long)]
    raw: bool,
    /// Also draw them on one PNG sheet
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// The release to write for [default: the workspace's]
    #[arg(long, value_name = "VERSION")]
    game_version: Option<DataVersion>,
}

impl Sample {
    pub fn run(self, globals: &Globals) -> Result<Report> {
        let Self {
            run,
            count,
            out,
            width,
            height,
            lights,
            style,
            top_k,
            temperature,
            nearest,
            raw,
            picture,
            game_version,
        } = self;
        let version = game_version.or(globals.workspace().game_version()?);
        let run = Run::model(&globals.workspace(), run.as_deref())?;
        let request = Request { count, width, height, lights, style, top_k, temperature, raw, seed: globals.seed };
        let builds = run::sample(&run, &request, globals.device)?;
        if let Some(path) = picture {
            write_sheet(&path, &Vec::from_iter(&builds))?;
        }
        let paths = run::export_windows(&builds, &out, version)?;
        let report = Report::files(&paths).with("run", run.id.clone());
        if !nearest {
            return Ok(report);
        }
        let neighbours = run::neighbours(&run, &builds)?;
        let records =
            neighbours.iter().map(|near| near.as_ref().map(|near| json!({ "id": near.id, "likeness": near.likeness })));
        let line = |(path, near): (&PathBuf, &Option<Neighbour>)| {
            near.as_ref().map(|near| format!("{} is {} like {}", files::name(path), percent(near.likeness), near.id))
        };
        Ok(report.with("nearest", Value::from_iter(records)).with_lines(paths.iter().zip(&neighbours).filter_map(line)))
    }
}
