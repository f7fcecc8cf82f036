use std::path::PathBuf;

use lancet_building::Template;
use lancet_building::massing::MassingError;
use lancet_building::search::UnknownPart;

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error(
        "{0} is neither a template nor a file. The templates are: {known}",
        known = Template::ALL.map(Template::name).join(", ")
    )]
    UnknownSource(PathBuf),
    #[error("{flag} does not apply to {path}, which is {what}. {remedy}")]
    MisplacedFlag { flag: &'static str, path: PathBuf, what: &'static str, remedy: &'static str },
    #[error("\"{0}\" is given to both --with and --without. Give it to one of them")]
    WithAndWithout(String),
    #[error("{path}: {fault}")]
    Shape { path: PathBuf, fault: MassingError },
    #[error("{0}: a plan is written as .toml, or as a solid shape in .schem, .litematic or .nbt. End the name in one")]
    PlanExtension(PathBuf),
    #[error("the prompt is empty. Say what to build, or give a photo with --image")]
    NoPrompt,
    #[error("the prompt has over {0} characters. Say what to build in a sentence or two")]
    LongPrompt(usize),
    #[error("{0} has its own shape, and --prompt and --image search for one. Leave it out, or name a template")]
    SourceAndPrompt(PathBuf),
    #[error(transparent)]
    Part(UnknownPart),
    #[error("none of the buildings that were tried could be built. Ask for less, or try another --seed")]
    NothingFound,
    #[error("run {0} trained a window model, and has no shape to build on. Give it to --run to draw the tracery")]
    RunWithoutShape(String),
}
