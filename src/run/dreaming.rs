//! Dreaming a build: from a request to a schematic.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::child::flag;
use super::drive::Driver;
use super::settings::{Dreaming, Plan};
use super::{Event, Job, Outcome, preset};
use crate::dream::{self, Dreamer, Palette};
use crate::error::Result;
use crate::game::DataVersion;
use crate::guide::{Aim, ModelFiles, Siglip};
use crate::picture::Textures;
use crate::text::count;
use crate::workspace::Workspace;
use crate::{files, schematic};

#[derive(Clone, Debug, clap::Args)]
pub struct DreamRequest {
    /// What to build, such as "a medieval castle"
    pub prompt: String,
    /// The .schem, .litematic or .nbt file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// If that file exists when the dream ends, take the next free number instead of replacing it
    #[arg(long)]
    pub no_clobber: bool,
    /// Blocks along each side, from 4 to 100 [default: the preset's]
    #[arg(long, value_name = "N")]
    pub size: Option<usize>,
    /// [default: the preset's]
    #[arg(long, value_name = "N")]
    pub steps: Option<usize>,
    /// A built-in preset, or one in models/presets
    #[arg(long, value_name = "NAME", default_value = preset::DEFAULT_DREAM)]
    pub preset: String,
    /// A resource pack, as a folder or a zip [default: generated textures]
    #[arg(long, value_name = "PACK")]
    pub textures: Option<PathBuf>,
    /// The full blocks to build with [default: the preset's]
    #[arg(long, value_name = "A,B,...")]
    pub blocks: Option<String>,
    /// A SigLIP model: a name on the Hugging Face hub, or a folder [default: the preset's]
    #[arg(long, value_name = "NAME|DIR")]
    pub guide: Option<String>,
    /// The release to write for [default: the workspace's]
    #[arg(long, value_name = "VERSION")]
    pub game_version: Option<DataVersion>,
}

impl DreamRequest {
    /// The command line that asks for it.
    pub fn arguments(&self) -> Vec<OsString> {
        let Self { prompt, out, no_clobber, size, steps, preset, textures, blocks, guide, game_version } = self;
        let optional = [
            no_clobber.then(|| "--no-clobber".into()),
            size.map(|size| flag("size", size.to_string())),
            steps.map(|steps| flag("steps", steps.to_string())),
            textures.as_ref().map(|pack| flag("textures", pack)),
            blocks.as_ref().map(|blocks| flag("blocks", blocks)),
            guide.as_ref().map(|guide| flag("guide", guide)),
            game_version.map(|version| flag("game-version", version.to_string())),
        ];
        let always = ["dream".into(), flag("out", out), flag("preset", preset)];
        always.into_iter().chain(optional.into_iter().flatten()).chain(["--".into(), prompt.into()]).collect()
    }

    /// Finds every fault that can be found before the guide is downloaded.
    pub fn plan(&self, workspace: &Workspace) -> Result<Plan> {
        if self.prompt.trim().is_empty() {
            return Err(dream::Error::NoPrompt.into());
        }
        let mut recipe = preset::dream(workspace, &self.preset)?;
        recipe.size = self.size.unwrap_or(recipe.size);
        recipe.steps = self.steps.unwrap_or(recipe.steps);
        recipe.blocks = self.blocks.as_deref().map_or(recipe.blocks, block_list);
        recipe.guide.model = self.guide.clone().unwrap_or(recipe.guide.model);
        if Path::new(&recipe.guide.model).exists() {
            recipe.guide.model = absolute(Path::new(&recipe.guide.model))?.display().to_string();
        }
        recipe.check()?;
        let palette = Palette::new(&recipe.blocks, &Textures::open(self.textures.as_deref())?)?;
        let game_version = self.game_version.or(workspace.game_version()?);
        schematic::check_blocks(palette.states(), game_version)?;
        schematic::check_destination(&self.out)?;

        let (out, textures) = (absolute(&self.out)?, self.textures.as_deref().map(absolute).transpose()?);
        let dreaming = Dreaming {
            prompt: self.prompt.trim().into(),
            out,
            no_clobber: self.no_clobber,
            textures,
            game_version,
            recipe,
        };
        Ok(Plan { preset: self.preset.clone(), job: Job::Dream(dreaming.into()), windows: Vec::new() })
    }
}

fn absolute(path: &Path) -> Result<PathBuf> {
    Ok(std::path::absolute(path).map_err(files::reading(path))?)
}

/// Splits at the commas that are not between a state's brackets.
fn block_list(text: &str) -> Vec<String> {
    let mut is_inside = false;
    let parts = text.split(|c| {
        is_inside = (is_inside || c == '[') && c != ']';
        c == ',' && !is_inside
    });
    parts.map(str::trim).filter(|name| !name.is_empty()).map(String::from).collect()
}

pub(super) fn work(dreaming: &Dreaming, driver: &mut Driver) -> Result<Outcome> {
    let Dreaming { prompt, out, no_clobber, textures, game_version, recipe } = dreaming;
    let textures = Textures::open(textures.as_deref())?;
    // A log that cannot be written fails the run at its next event.
    let model =
        ModelFiles::fetch(&recipe.guide.model, &mut |download| drop(driver.emit(Event::Download(download.clone()))))?;
    let aim = Aim {
        towards: &recipe.guide.texts(prompt),
        away_from: &recipe.guide.avoid,
        away_weight: recipe.guide.avoid_weight,
    };
    let guide = Siglip::load(&model, &aim, &driver.device)?;
    let judge = |image: &_| guide.judge(image);

    let kept = driver.run.result();
    let mut dreamer = Dreamer::new(recipe, &textures, &judge, driver.run.settings.seed(), &driver.device)?;
    driver.drive(&mut dreamer, |dreamer| {
        let export = dreamer.export()?;
        let out = if *no_clobber { files::unused(out) } else { out.clone() };
        [&kept, &out]
            .into_iter()
            .try_for_each(|path| schematic::write_generated(path, &export.build, *game_version))?;
        let (blocks, dropped) = (count(export.blocks, "block"), count(export.dropped, "floating block"));
        let repair = format!("{blocks} in one piece, after adding {} and dropping {dropped}", export.added);
        Ok(vec![repair, format!("Wrote {}", out.display())])
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn block_lists_keep_their_properties() {
        assert_eq!(super::block_list(" stone, oak_log[axis=x,a=b],,dirt,"), ["stone", "oak_log[axis=x,a=b]", "dirt"]);
    }
}
