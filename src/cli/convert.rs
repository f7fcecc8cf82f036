use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::report::{Report, spelled};
use super::source::Source;
use crate::block::{Mirror, Transform};
use crate::game::DataVersion;
use crate::schematic::{self, Export, Exported, SpongeVersion, Target};
use crate::text::dimensions;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Convert {
    #[command(flatten)]
    source: Source,
    /// The .schem, .litematic or .nbt file to write, which replaces any that is there
    out: PathBuf,
    /// x exchanges east and west, z north and south. It comes before any turn
    #[arg(long, value_name = "x|z", value_parser = mirror)]
    mirror: Option<Mirror>,
    /// Clockwise, seen from above
    #[arg(long, value_name = "90|180|270", value_parser = quarter_turns, allow_hyphen_values = true)]
    rotate: Option<usize>,
    /// The release to write for [default: the workspace's, unless that would lose something]
    #[arg(long, value_name = "VERSION")]
    game_version: Option<DataVersion>,
    /// The version of a .schem file. WorldEdit 7.2 reads only 2 [default: 2]
    #[arg(long, value_name = "2|3", value_parser = sponge_version)]
    sponge: Option<SpongeVersion>,
}

fn mirror(text: &str) -> Result<Mirror, &'static str> {
    match text.trim() {
        "x" | "X" => Ok(Mirror::X),
        "z" | "Z" => Ok(Mirror::Z),
        _ => Err("a mirror is x or z"),
    }
}

fn quarter_turns(text: &str) -> Result<usize, &'static str> {
    let degrees =
        text.trim().parse::<i32>().ok().filter(|degrees| degrees % 90 == 0).ok_or("a turn is 90, 180 or 270")?;
    Ok((degrees / 90).rem_euclid(4) as usize)
}

fn sponge_version(text: &str) -> Result<SpongeVersion, &'static str> {
    match text.trim().trim_start_matches(['v', 'V']) {
        "2" => Ok(SpongeVersion::V2),
        "3" => Ok(SpongeVersion::V3),
        _ => Err("Lancet writes versions 2 and 3"),
    }
}

impl Convert {
    pub fn run(self, workspace: &Workspace) -> Result<Report> {
        let target = match self.game_version {
            Some(version) => Target::Exactly(version),
            None => Target::Preferably(workspace.game_version()?.unwrap_or(DataVersion::DEFAULT)),
        };
        schematic::check_extension(&self.out)?;
        let transform = Transform { mirror: self.mirror, quarter_turns: self.rotate.unwrap_or(0) };
        let clipboard = self.source.read()?.copy()?.transformed(transform);
        let export = Export { sponge: self.sponge.unwrap_or_default(), target };
        let Exported { format, version, size, block_entities, caveats } = export.write(&self.out, clipboard)?;

        let file = spelled(&self.out);
        let line = format!("Wrote {file}: {}, {format}, for Minecraft {version}", dimensions(size));
        let json = json!({
            "files": [file],
            "format": format.to_string(),
            "data_version": version,
            "size": size,
            "block_entities": block_entities,
        });
        Ok(Report::new(json, [line]).with_caveats(&self.out, &caveats))
    }
}
