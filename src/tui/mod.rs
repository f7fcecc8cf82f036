//! The terminal workbench.
//!
//! Keys become [`keys::Action`]s, and forms become [`tasks::Task`]s on other threads. Training and
//! dreaming are child processes, watched through their run folders.

mod app;
mod canvas;
mod chrome;
mod colours;
mod curves;
mod form;
mod gallery;
mod keys;
mod lens;
mod page;
mod requests;
mod runs;
mod samples;
mod tasks;
mod terminal;
#[cfg(test)]
mod tests;
mod windows;

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::{Result, ensure};
use crossterm::event::{self, Event};

pub use colours::Colours;

use self::app::App;
use crate::learn::DeviceChoice;
use crate::workspace::Workspace;

/// How long the workbench waits for a key before it looks at its runs and tasks.
const TICK: Duration = Duration::from_millis(100);

/// The options that the workbench was opened with. Its runs inherit them.
#[derive(Clone)]
pub struct Context {
    pub workspace: Workspace,
    pub seed: u64,
    pub threads: Option<u16>,
    pub device: DeviceChoice,
}

pub fn open(context: Context) -> Result<()> {
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "the workbench needs a terminal. In a script, give a command: `lancet --help` lists them"
    );
    let mut app = App::new(context, Colours::detect())?;
    let mut terminal = terminal::Borrowed::new()?;
    let mut is_stale = true;
    while !app.is_done() {
        if is_stale {
            terminal.draw(|frame| app.draw(frame))?;
        }
        is_stale = event::poll(TICK)?;
        // All waiting keys come before the next frame, so that a held key never runs ahead.
        while !app.is_done() && event::poll(Duration::ZERO)? {
            match event::read()? {
                Event::Key(key) if !key.is_release() => app.press(key),
                _ => {}
            }
        }
        is_stale |= app.tick();
    }
    Ok(())
}
