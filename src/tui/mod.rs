//! The terminal workbench.
//!
//! It sleeps until a [`work::Message`] comes from the terminal or another thread.
//! Keys become [`keys::Action`]s, which change a screen or start a [`work::Task`].
//! Training and dreaming are child processes, watched through their run folders.

mod app;
mod backup;
mod chrome;
mod context;
mod deferred;
mod dialogs;
mod events;
mod gallery;
mod input;
mod keys;
mod paint;
mod requests;
mod screens;
mod terminal;
#[cfg(test)]
mod tests;
mod view;
mod watch;
mod window_cache;
mod window_list;
mod work;

use std::io::{self, IsTerminal};
use std::sync::mpsc::channel;
use std::thread;

use anyhow::{Result, ensure};

pub use context::Context;
pub use keys::Keymap;

use lancet_parts::workspace::Workspace;

use self::app::App;
use self::paint::{Colours, Graphics, GraphicsChoice, Painter};
use self::work::{TaskResult, Waker};

pub fn open(context: Context) -> Result<()> {
    ensure!(has_terminal(), "the workbench needs a terminal. In a script, give a command: `lancet --help` lists them");
    let (sender, messages) = channel();
    let waker = Waker::new(sender);
    let workspace = context.workspace.clone();
    let mut app = App::new(context, painter()?, waker.clone())?;
    app.welcome();
    watch_folders(workspace, &waker);
    let mut terminal = terminal::TerminalGuard::new()?;
    thread::spawn(move || events::forward(&waker));
    let mut is_stale = true;
    while !app.is_done() {
        if is_stale {
            terminal.draw(|frame| app.draw(frame))?;
        }
        is_stale = app.wake(messages.recv()?)?;
        // All that waits comes before the next frame, so that a held key never runs ahead of the screen.
        while let Some(message) = messages.try_recv().ok().filter(|_| !app.is_done()) {
            is_stale |= app.wake(message)?;
        }
    }
    Ok(())
}

fn watch_folders(workspace: Workspace, waker: &Waker) {
    let [for_runs, for_inbox] = [waker; 2].map(Waker::clone);
    watch::runs(workspace.clone(), move |update| for_runs.announce(TaskResult::Runs(update)));
    watch::inbox(workspace, move |paths| for_inbox.announce(TaskResult::Arrived(paths)));
}

/// How the workbench would draw its pictures here.
pub fn describe_terminal() -> String {
    painter().map_or_else(|fault| fault.to_string(), |painter| painter.describe())
}

fn has_terminal() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

fn painter() -> Result<Painter> {
    let colours = Colours::detect();
    let choice = GraphicsChoice::of(colours)?;
    Ok(Painter::new(colours, has_terminal().then(|| Graphics::find(choice)).flatten()))
}
