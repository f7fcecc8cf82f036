//! Handing builds to the game, through the folders that it or its mods load from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lancet_blocks::Build;
use lancet_blocks::Structure;
use lancet_blocks::launcher::{SavedWorld, Tool};
use lancet_blocks::schematic::{self, Caveat, Export, Target};
use lancet_support::{files, text};

use super::entry::Entry;
use super::error::Error;
use super::window::Origin;
use crate::materials::paste::{backed, leaving_the_wall_alone, ready_to_paste};
use crate::workspace::Workspace;

/// A build with the name and the author that its files get.
#[derive(Clone, Debug)]
pub struct NamedBuild {
    pub name: String,
    pub build: Build,
    pub author: Option<String>,
    /// What is written, if that is more than `build`: the file that it was taken from, or a part with its backing.
    pub structure: Option<Arc<Structure>>,
}

impl NamedBuild {
    /// As it is to be pasted into a wall. A builder's own window keeps every state that it came with.
    pub fn of(Entry { path, window, .. }: &Entry) -> Self {
        let is_imported = window.provenance.origin == Origin::Imported;
        let prepare = if is_imported { leaving_the_wall_alone } else { ready_to_paste };
        Self::part(files::stem(path), prepare(&window.upgraded()), window.builder())
    }

    /// A part that is ready to paste. Notches on the back of its arch are closed from behind when it is written.
    pub fn part(name: String, build: Build, author: Option<String>) -> Self {
        let structure = backed(&build).and_then(|backed| Structure::of(&backed).ok());
        Self { structure: structure.map(|structure| structure.by(author.as_deref()).into()), name, build, author }
    }

    /// What its files hold.
    pub fn to_structure(&self) -> Result<Arc<Structure>, schematic::Error> {
        match &self.structure {
            Some(structure) => Ok(structure.clone()),
            None => Ok(Structure::of(&self.build)?.by(self.author.as_deref()).into()),
        }
    }

    pub fn of_structure(name: String, structure: Structure) -> Result<Self, schematic::Error> {
        let author = structure.credit.author.clone();
        Ok(Self { name, build: structure.build()?, author, structure: Some(structure.into()) })
    }
}

/// What loads the files in a folder.
#[derive(Clone, Debug, PartialEq)]
pub enum Receiver {
    Tool(Tool),
    /// The game itself.
    World(SavedWorld),
    /// Nothing that Lancet knows of. The files are WorldEdit's, once they are in its folder.
    Unknown,
}

pub struct Sent {
    pub receiver: Receiver,
    pub path: PathBuf,
    pub caveats: Vec<Caveat>,
}

impl Sent {
    /// What to do in the game.
    pub fn instruction(&self) -> String {
        match &self.receiver {
            Receiver::Tool(Tool::WorldEdit) | Receiver::Unknown => format!("//schem load {}", files::stem(&self.path)),
            Receiver::Tool(Tool::Litematica) => format!("Litematica: Load Schematics, {}", files::stem(&self.path)),
            Receiver::World(world) => world.instruction(&self.path),
        }
    }
}

pub struct Outbox {
    folders: Vec<(Receiver, PathBuf)>,
    export: Export,
}

impl Outbox {
    /// To `folder`; or else to the workspace's game and its tools' folders; or else to its `schematics/`.
    pub fn new(workspace: &Workspace, folder: Option<&Path>) -> Result<Self, Error> {
        let mut folders = Vec::new();
        let mut game_version = None;
        if folder.is_none() {
            let game = workspace.game_choice()?.map(|choice| choice.find()).transpose()?.flatten();
            game_version = game.as_ref().and_then(|game| game.version());
            let world =
                game.and_then(|game| game.world).map(|world| (Receiver::World(world.clone()), world.structures()));
            let tools = workspace.tool_folders()?.into_iter().map(|(tool, folder)| (Receiver::Tool(tool), folder));
            folders.extend(world.into_iter().chain(tools));
        }
        if folders.is_empty() {
            folders.push((Receiver::Unknown, folder.map_or(workspace.schematics(), Into::into)));
        }
        // A game cannot load a file for a later version.
        Ok(Self { folders, export: Export::usual(Target::new(game_version, workspace.game_version()?)) })
    }

    /// Under a name that the game and WorldEdit accept, and that needs no quotes in a command. One that is taken gets a
    /// number.
    pub fn send(&self, named: &NamedBuild) -> Result<Vec<Sent>, Error> {
        let structure = named.to_structure()?;
        let name = text::ascii_slug(&named.name, "build");
        let send = |(receiver, folder): &(Receiver, PathBuf)| {
            let extension = match receiver {
                Receiver::Tool(Tool::WorldEdit) | Receiver::Unknown => "schem",
                Receiver::Tool(Tool::Litematica) => "litematic",
                Receiver::World(_) => "nbt",
            };
            let (path, exported) = self.export.write_unused(&folder.join(format!("{name}.{extension}")), &structure)?;
            Ok(Sent { receiver: receiver.clone(), path, caveats: exported.caveats })
        };
        self.folders.iter().map(send).collect()
    }
}
