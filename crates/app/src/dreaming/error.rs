use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("run {0} is not a dream, and has no build to export. Name a dream")]
    NotADream(String),
    #[error("run {0} is a search for a building. Once it has finished, `lancet build {0} --out FILE` builds its best")]
    IsASearch(String),
    #[error("there is no finished dream of \"{0}\". Make them all with `lancet dream --prompts`")]
    NoBuild(String),
    #[error(
        "{path}: run {id} was dreamed with {what} of this name, which cannot be found. \
         Put a copy, or a link to one, in the workspace's folder"
    )]
    MissingInput { path: PathBuf, what: &'static str, id: String },
    #[error(
        "{path}{others}: no run in this workspace made it with these settings. \
         Name another folder, or dream such files again with --force",
        others = if *.others == 0 { String::new() } else { format!(" (and {} more)", .others) }
    )]
    OtherSettings { path: PathBuf, others: usize },
    #[error("{path}: it holds the work of {builder}, which is withdrawn. Build on another, or see `lancet restore`")]
    WithdrawnStart { path: PathBuf, builder: String },
    #[error("blocks take the place of a palette. Give one or the other")]
    PaletteAndBlocks,
    #[error("lock says which blocks of a schematic stay. Name the schematic to build on as well")]
    LockWithoutStart,
}
