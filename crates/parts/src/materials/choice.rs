//! The materials and the glass that a user asks for, from their names to their blocks.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lancet_blocks::game::{self, DataVersion};
use lancet_blocks::{BlockState, Build, Kind, schematic, settled};
use lancet_support::{files, record};
use serde::Deserialize;

use super::glazing::{glazed, without_slits};
use super::palette::{MaterialPalette, SHAPES, exists, shape_of};
use super::paste::{closing_notches, ready_to_paste};
use crate::dataset::{self, Catalogue};
use crate::workspace::Workspace;

type Result<T> = std::result::Result<T, MaterialsError>;

const FORMAT: u32 = 1;
pub const PLAIN_GLASS: &str = "glass_pane";

#[derive(Debug, thiserror::Error)]
pub enum MaterialsError {
    #[error("\"{name}\" is neither a palette, a window's id nor a file. The palettes are: {known}")]
    Unknown { name: String, known: String },
    #[error(
        "{name} needs {block}, which Minecraft {version} does not have. Choose a later version, or one of: {known}"
    )]
    TooNew { name: String, block: String, version: DataVersion, known: String },
    #[error(
        "\"{0}\" is no glass that Minecraft {1} has. Name a colour such as light_blue, or a pane, bars or a glass block"
    )]
    NotGlass(String, DataVersion),
    #[error("{0} has no block to build with. Name a build that has some, or a palette")]
    NoMaterial(String),
    #[error(transparent)]
    File(#[from] files::Error),
    #[error(transparent)]
    Schematic(#[from] schematic::Error),
    #[error(transparent)]
    Dataset(#[from] dataset::Error),
}

/// A palette, and the glass for the openings if they are to be glazed.
#[derive(Clone, Debug)]
pub struct Finish {
    palette: MaterialPalette,
    glass: Option<BlockState>,
}

impl Finish {
    pub fn new(palette: MaterialPalette, glass: Option<BlockState>) -> Self {
        Self { palette, glass }
    }

    /// Looks up the blocks that `version` has for these names. With no palette, each block keeps its material.
    pub fn resolve(
        workspace: &Workspace,
        palette: Option<&str>,
        glazing: Option<&str>,
        version: DataVersion,
    ) -> Result<Self> {
        let palette = palette.map(|name| find_palette(workspace, name.trim(), version)).transpose()?;
        let glass = glazing.map(|name| find_glass(name, version)).transpose()?;
        Ok(Self::new(palette.unwrap_or_default(), glass))
    }

    /// In the palette's blocks, joined as the game joins those.
    pub fn built(&self, build: Build) -> Build {
        settled(&self.palette.apply(build))
    }

    /// With the chosen glass, and with no slits in any that it had.
    pub fn glazed(&self, build: Build) -> Build {
        self.glass.iter().fold(without_slits(&build), |build, glass| glazed(&build, glass))
    }

    /// A part in these materials and with this glass, ready to paste into a wall.
    pub fn apply(&self, build: Build) -> Build {
        ready_to_paste(&self.glazed(self.palette.apply(build)))
    }

    /// The same for a part that a model drew whole. Nobody chose its frame, so the notches in that may be closed.
    pub fn apply_to_new(&self, build: Build) -> Build {
        ready_to_paste(&closing_notches(&self.glazed(self.palette.apply(build))))
    }
}

/// The named ones that `version` has, and the workspace's own.
pub fn palette_names(workspace: &Workspace, version: DataVersion) -> Vec<String> {
    own_palette_names(workspace)
        .into_iter()
        .chain(MaterialPalette::names(version).into_iter().map(String::from))
        .collect()
}

pub fn own_palette_names(workspace: &Workspace) -> Vec<String> {
    own_files(workspace).iter().map(|path| files::stem(path)).collect()
}

/// What is wrong with each of the workspace's own that cannot be read.
pub fn palette_faults(workspace: &Workspace) -> Vec<MaterialsError> {
    own_files(workspace).iter().filter_map(|path| read(path, DataVersion::NEWEST).err()).collect()
}

fn own_files(workspace: &Workspace) -> Vec<PathBuf> {
    files::toml_files(&workspace.materials()).unwrap_or_default()
}

/// `name` is a palette's, a file's or a window's.
pub fn find_palette(workspace: &Workspace, name: &str, version: DataVersion) -> Result<MaterialPalette> {
    let known = || palette_names(workspace, version).join(", ");
    let own = own_files(workspace).into_iter().find(|path| files::stem(path).eq_ignore_ascii_case(name));
    let path = Path::new(name);
    let palette = match (own, MaterialPalette::named(name, version)) {
        (Some(path), _) => read(&path, version)?,
        (None, Some(named)) => named,
        _ if path.is_file() && files::has_extension(path, "toml") => read(path, version)?,
        _ if path.is_file() => {
            let schematic = schematic::read(path, None)?;
            MaterialPalette::of_build(
                schematic.census().into_iter().map(|(state, count)| (state.clone(), count)).collect(),
                version,
            )
        }
        _ => {
            let build = Catalogue::load(workspace, &[])?.find(name).map(|entry| entry.window.upgraded());
            let build = build.map_err(|_| MaterialsError::Unknown { name: name.into(), known: known() })?;
            MaterialPalette::of_build(build.palette().iter().cloned().zip(build.counts()).collect(), version)
        }
    };
    match palette.lacking(version) {
        _ if palette == MaterialPalette::default() => Err(MaterialsError::NoMaterial(name.into())),
        Some(block) => {
            Err(MaterialsError::TooNew { name: name.into(), block: block.short_name().into(), version, known: known() })
        }
        None => Ok(palette.or(MaterialPalette::named(MaterialPalette::DEFAULT, version).unwrap_or_default())),
    }
}

#[derive(Deserialize)]
struct PaletteFile {
    #[serde(rename = "format", default)]
    _format: u32,
    #[serde(flatten)]
    blocks: BTreeMap<String, String>,
}

fn read(path: &Path, version: DataVersion) -> Result<MaterialPalette> {
    let PaletteFile { blocks, .. } = record::read(path, FORMAT)?;
    let keys = || SHAPES.map(|(_, key, _)| key).join(", ");
    let block = |(key, name): (&String, &String)| {
        let shape = SHAPES.iter().find(|(_, own, _)| own.eq_ignore_ascii_case(key));
        let (kind, ..) = shape.ok_or_else(|| record::unknown_key(key, SHAPES.map(|(_, own, _)| own)))?;
        let block = spelled(name).parse().ok().filter(|block| exists(block, DataVersion::NEWEST));
        let block = block.ok_or_else(|| format!("the game has no block called \"{name}\""))?;
        (shape_of(&block) == *kind).then_some(block).ok_or_else(|| format!("{name} has not the shape that {key} needs"))
    };
    let blocks = blocks.iter().map(block).collect::<std::result::Result<Vec<BlockState>, String>>();
    let blocks = blocks
        .and_then(|blocks| if blocks.is_empty() { Err(format!("it names none of {}", keys())) } else { Ok(blocks) });
    Ok(MaterialPalette::of_blocks(blocks.map_err(|fault| files::malformed(path, fault))?, version))
}

fn find_glass(name: &str, version: DataVersion) -> Result<BlockState> {
    let is_glass = |block: &BlockState| matches!(Kind::of(block), Kind::Pane | Kind::Glass) && exists(block, version);
    let names = [spelled(name), format!("{}_stained_glass_pane", spelled(name))];
    let found = names.iter().filter_map(|name| name.parse().ok()).find(is_glass);
    Ok(game::complete(found.ok_or_else(|| MaterialsError::NotGlass(name.into(), version))?))
}

/// `Light Blue` as the game spells it.
fn spelled(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '-'], "_")
}
