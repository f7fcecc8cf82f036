use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Map, json};

use super::report::{Report, table};
use crate::block::Pos;
use crate::schematic::{self, Schematic};
use crate::text::{dimensions, numbers};
use crate::window::{Token, census};

#[derive(clap::Args)]
pub struct Inspect {
    /// A Sponge, Litematica or structure file
    file: PathBuf,
    /// Show the block here, counted from the minimum corner; may be given again
    #[arg(long, value_name = "X,Y,Z", value_parser = position, allow_hyphen_values = true)]
    at: Vec<Pos>,
}

fn position(text: &str) -> Result<Pos, &'static str> {
    numbers(text).ok_or("a position is X,Y,Z, counted from 0 at the schematic's minimum corner")
}

impl Inspect {
    pub fn run(self) -> Result<Report> {
        let Schematic { format, data_version, author, build } = schematic::read(&self.file)?;
        let (file, size) = (self.file.display(), dimensions(build.size()));
        let mut probes = Vec::new();
        for pos @ [x, y, z] in self.at {
            let remedy = "Count from 0 at its minimum corner";
            ensure!(build.cells().contains(pos), "{file}: {x},{y},{z} is outside the build, which is {size}. {remedy}");
            probes.push((format!("at {x},{y},{z}"), build[pos].to_string()));
        }
        let tokens = census(&build);
        let non_air: usize = tokens.iter().filter(|(token, _)| *token != Token::Air).map(|(_, count)| count).sum();

        let json = json!({
            "format": format.to_string(),
            "data_version": data_version,
            "author": author,
            "size": build.size(),
            "non_air": non_air,
            "tokens": Map::from_iter(tokens.iter().map(|&(token, count)| (token.name().into(), count.into()))),
            "at": Vec::from_iter(probes.iter().map(|(_, state)| state)),
        });
        let facts = [
            ("format", Some(format!("{format}, data version {data_version}"))),
            ("author", author),
            ("size", Some(size)),
            ("blocks", Some(non_air.to_string())),
        ];
        let facts = facts.into_iter().filter_map(|(name, value)| Some([name.into(), value?]));
        let counts = tokens.iter().map(|(token, count)| [format!("  {}", token.name()), count.to_string()]);
        Ok(Report::new(json, table(facts.chain(counts).chain(probes.into_iter().map(Into::into)))))
    }
}
