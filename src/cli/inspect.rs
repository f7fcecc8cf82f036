use anyhow::Result;
use serde_json::{Map, json};

use super::report::{Report, table};
use super::source::Source;
use crate::block::{Kind, Point};
use crate::game::DataVersion;
use crate::schematic::{self, Tally, is_unmapped};
use crate::text::{coordinates, dimensions, numbers};
use crate::window::census;

#[derive(clap::Args)]
pub struct Inspect {
    #[command(flatten)]
    source: Source,
    /// Show the block here, in the coordinates of --box; may be given again
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    at: Vec<Point>,
    /// Count the blocks by name as well as by token
    #[arg(long)]
    blocks: bool,
    /// Show states as the file stores them, without upgrading
    #[arg(long)]
    stored: bool,
}

fn point(text: &str) -> Result<Point, &'static str> {
    numbers::<i32, 3>(text).map(|ints| ints.map(i64::from)).ok_or("a position is three whole numbers: X,Y,Z")
}

impl Inspect {
    pub fn run(self) -> Result<Report> {
        let read = if self.stored { schematic::read_stored } else { schematic::read };
        let schematic = read(&self.source.file, self.source.area)?;
        let probes: Vec<_> =
            self.at.iter().map(|&point| schematic.at(point).map(ToString::to_string)).collect::<Result<_, _>>()?;
        let states = schematic.census();
        let tokens = census(&states);
        let placed = || states.iter().copied().filter(|(state, _)| Kind::of(state) != Kind::Air);
        let (blocks, non_air) = (Tally::from_iter(placed()), placed().map(|(_, count)| count).sum::<u64>());

        let json = json!({
            "format": schematic.format.to_string(),
            "data_version": schematic.data_version,
            "author": schematic.author,
            "size": schematic.size(),
            "origin": schematic.origin(),
            "non_air": non_air,
            "block_entities": schematic.block_entities(),
            "tokens": Map::from_iter(tokens.iter().map(|&(token, count)| (token.name().into(), count.into()))),
            "blocks": blocks,
            "unmapped": Tally::from_iter(placed().filter(|(state, _)| !self.stored && is_unmapped(state))),
            "at": probes,
        });
        let version = |version: DataVersion| match version.release() {
            Some(release) => format!(", data version {} (Minecraft {release})", version.0),
            None => format!(", {version}"),
        };
        let facts = [
            (
                "format",
                Some(format!("{}{}", schematic.format, schematic.data_version.map(version).unwrap_or_default())),
            ),
            ("author", schematic.author.clone()),
            ("size", Some(dimensions(schematic.size()))),
            ("box", Some(schematic.selection()).filter(|bounds| bounds.min != [0; 3]).map(|bounds| bounds.to_string())),
            (
                "block entities",
                Some(schematic.block_entities()).filter(|&count| count > 0).map(|count| count.to_string()),
            ),
            ("blocks", Some(non_air.to_string())),
        ];
        let facts = facts.into_iter().filter_map(|(name, value)| Some([name.into(), value?]));
        let by_name = if self.blocks { blocks.commonest_first() } else { Vec::new() };
        let counts = tokens.iter().map(|&(token, count)| (token.name(), count)).chain(by_name);
        let counts = counts.map(|(name, count)| [format!("  {name}"), count.to_string()]);
        let probes =
            self.at.into_iter().zip(probes).map(|(point, state)| [format!("at {}", coordinates(point)), state]);
        Ok(Report::new(json, table(facts.chain(counts).chain(probes)))
            .with_caveats(&self.source.file, &schematic.caveats))
    }
}
