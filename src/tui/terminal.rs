//! Borrowing the terminal, and giving it back however the process ends.

use std::io::{self, stdout};
use std::{panic, process};

use crossterm::cursor::Show;
use crossterm::execute;
use ratatui::{DefaultTerminal, Frame};

/// Rust's own status for a panic.
const PANICKED: i32 = 101;

pub struct Borrowed(DefaultTerminal);

impl Borrowed {
    pub fn new() -> io::Result<Self> {
        #[cfg(unix)]
        give_back_on_signals()?;
        let terminal = ratatui::try_init().inspect_err(|_| give_back())?;
        // A panic on any thread ends the process: the rest would draw on a terminal given back.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            report(info);
            let _ = execute!(stdout(), Show);
            process::exit(PANICKED);
        }));
        Ok(Self(terminal))
    }

    pub fn draw(&mut self, paint: impl FnOnce(&mut Frame)) -> io::Result<()> {
        self.0.draw(paint).map(drop)
    }
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        give_back();
    }
}

/// A terminal that cannot be restored is gone, and there is nobody to tell.
fn give_back() {
    let _ = ratatui::try_restore();
    let _ = execute!(stdout(), Show);
}

/// On a thread of its own, because crossterm never returns from reading a terminal that has hung up.
#[cfg(unix)]
fn give_back_on_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            // Held to the end, so that no frame is drawn afterwards.
            let _last_word = stdout().lock();
            give_back();
            process::exit(128 + signal);
        }
    });
    Ok(())
}
