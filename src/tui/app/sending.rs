//! Sending to the game, and asking which game that is.

use anyhow::{Context as _, Result};
use lancet_blocks::launcher::{Instance, SavedWorld};
use lancet_parts::dataset::{Receiver, Sent};
use lancet_parts::workspace::GameChoice;
use lancet_support::files;
use lancet_support::text::count;

use super::{App, Dialog};
use crate::tui::dialogs::{Answer, Menu};
use crate::tui::keys::Screen;
use crate::tui::requests::{build, refit, schematics};
use crate::tui::screens::Mode;
use crate::tui::work::{Task, TaskResult};

/// An instance's other worlds are left to `lancet folders --world`.
const MOST_WORLDS: usize = 8;

impl App {
    /// The first time, it asks which game.
    pub(super) fn send(&mut self) -> Result<()> {
        let task = match (self.modes.last(), self.screen()) {
            (Some(Mode::Refit(screen)), _) => refit::send(screen),
            (_, Screen::Build) => build::send(&self.build, &self.models),
            _ => schematics::send(self.builds_to_send()?, None),
        };
        let workspace = &self.context.workspace;
        let is_settled = workspace.game_choice()?.is_some() || !workspace.tool_folders()?.is_empty();
        if is_settled { self.start(task) } else { self.find_games(Some(task.into())) }
    }

    /// `then` starts once a game is chosen.
    pub(super) fn find_games(&mut self, then: Option<Box<Task>>) -> Result<()> {
        let data_folders = self.context.data_folders.clone();
        self.start(Task::ordered(move |_| {
            Ok(TaskResult::Games { answers: data_folders.instances().iter().flat_map(answers).collect(), then })
        }))
    }

    pub(super) fn offer_games(&mut self, mut answers: Vec<Answer<GameChoice>>, then: Option<Box<Task>>) -> Result<()> {
        if answers.is_empty() {
            let advice = "No game was found in the usual places. <folders> names the folders of its mods.";
            let task = then.with_context(|| self.keys.fill(advice))?;
            return self.start(*task);
        }
        let remark = format!("files stay in {}", self.context.workspace.schematics().display());
        answers.push(Answer { text: "None of these".into(), remark, value: GameChoice::NoGame });
        let explanation = "Builds are put where it can load them, for its version. No world's blocks are touched. \
            This is remembered, and <game> asks again.";
        self.dialogs.push(Dialog::Games(Menu::new("Which game?", self.keys.fill(explanation), answers), then));
        Ok(())
    }

    pub(super) fn choose_game(&mut self, choice: &GameChoice, then: Option<Box<Task>>) -> Result<()> {
        let game = choice.find()?;
        self.context.workspace.set_game_choice(Some(choice))?;
        self.show_notice(
            game.map_or("Builds stay in the workspace".into(), |game| format!("Builds go to {}", game.title())),
        );
        then.map_or(Ok(()), |task| self.start(*task))
    }

    pub(super) fn show_sent(&mut self, sent: &[Sent]) {
        self.sent_files.extend(sent.iter().filter_map(|sent| sent.path.canonicalize().ok()));
        self.show_warnings(
            sent.iter().flat_map(|sent| sent.caveats.iter().map(|caveat| format!("{}: {caveat}", sent.path.display()))),
        );
        let line = |sent: &Sent| match &sent.receiver {
            Receiver::Tool(_) => format!("In the game: {}", sent.instruction()),
            Receiver::World(world) => format!("In the world {}: {}", world.name, sent.instruction()),
            Receiver::Unknown => {
                let folder = files::parent(&sent.path).display();
                format!("Copy it from {folder} to WorldEdit's folder, then: {}", sent.instruction())
            }
        };
        let lines = Vec::from_iter(sent.iter().take(2).map(line)).join(" · ");
        self.show_notice(format!("Wrote {}. {lines}", count(sent.len(), "file")));
    }
}

/// The instance's mods, or else each of its worlds.
fn answers(instance: &Instance) -> Vec<Answer<GameChoice>> {
    let answer = |remark: String, world: Option<String>| Answer {
        text: instance.title(),
        remark,
        value: GameChoice::Instance { folder: instance.folder.clone(), world },
    };
    if !instance.tools.is_empty() {
        return vec![answer(Vec::from_iter(instance.tools.iter().map(|tool| tool.name())).join(" and "), None)];
    }
    let in_world = |world: &SavedWorld| answer(format!("the world {}", world.name), Some(files::name(&world.folder)));
    let worlds = Vec::from_iter(instance.worlds().iter().take(MOST_WORLDS).map(in_world));
    if worlds.is_empty() { vec![answer("no world yet".into(), None)] } else { worlds }
}
