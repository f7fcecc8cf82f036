//! Progress on stderr: a bar on a terminal, and a line for each tenth in a log.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{DecimalBytes, ProgressBar, ProgressStyle};
use lancet_app::run::Event;
use lancet_learn::guide::DownloadProgress;
use lancet_mesh::StageProgress;
use lancet_support::text::printable;

use super::report::{say, warn};

const DOWNLOAD: &str = "Downloading {prefix} {wide_bar} {bytes}/{total_bytes}, {eta} left";
const STEPS: &str = "{prefix} {bar:24} {pos}/{len}, {eta} left  {wide_msg}";
const FILES: &str = "{prefix} {wide_bar} {pos}/{len} files, {eta} left";
const STAGES: &str = "{prefix} {wide_bar} {pos}%";
/// Work that ends sooner shows no progress.
const BRIEF: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Meter {
    bar: Option<ProgressBar>,
}

impl Meter {
    pub fn show_event(&mut self, event: &Event) {
        match event {
            Event::Queued => say("Waiting for the runs before it to end"),
            Event::Recovered { message } => warn(message),
            Event::Download(download) => self.download(download),
            Event::Started { step, steps, device } => self.begin(STEPS, device, *step as u64, *steps as u64),
            Event::Step { step, losses, .. } => {
                // Validation losses come and go, and would make the line jump.
                let steady = losses.iter().filter(|(name, _)| Event::validated(name).is_none());
                self.advance(
                    *step as u64,
                    Vec::from_iter(steady.map(|(name, loss)| format!("{name} {loss:.3}"))).join("  "),
                );
            }
            Event::Finished { .. } | Event::Stopped { .. } | Event::Failed { .. } => self.bar = None,
            Event::Picture { .. } => {}
        }
    }

    pub fn download(&mut self, DownloadProgress { file, done, total }: &DownloadProgress) {
        if self.bar.as_ref().is_none_or(|bar| bar.prefix() != *file) {
            self.bar = None;
            say(format!("Downloading {file}: {}", DecimalBytes(*total)));
            self.begin(DOWNLOAD, file, *done, *total);
        }
        self.advance(*done, "bytes".into());
    }

    pub fn import(&mut self, done: usize, total: usize) {
        if self.bar.is_none() {
            self.begin(FILES, "Importing", 0, total as u64);
        }
        if total > 1 {
            self.advance(done as u64, "files".into());
        }
    }

    /// One more of so many slices of a build has been searched.
    pub fn search(&mut self, total: usize) {
        if self.bar.is_none() {
            self.begin(STEPS, "Searching", 0, total as u64);
        }
        self.advance(self.bar.as_ref().map_or(0, ProgressBar::position) + 1, "slices".into());
    }

    fn begin(&mut self, template: &str, subject: &str, done: u64, total: u64) {
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        // The old bar must leave the screen before the new one is drawn.
        self.bar = None;
        let bar = ProgressBar::new(total).with_style(style).with_prefix(printable(subject));
        self.bar.insert(bar.with_position(done)).reset_eta();
    }

    fn advance(&self, done: u64, note: String) {
        let Some(bar) = &self.bar else { return };
        let total = bar.length().unwrap_or(0);
        if bar.is_hidden() && total > 0 && 10 * done / total > 10 * bar.position() / total {
            say(format!("{}: {done}/{total} {note}", bar.prefix()).trim_end());
        }
        bar.set_message(note);
        bar.set_position(done);
    }
}

/// For the stages of work on a 3-D model, which report from any thread.
pub struct StageMeter {
    start: Instant,
    meter: Mutex<Meter>,
}

impl StageMeter {
    pub fn new() -> Self {
        Self { start: Instant::now(), meter: Mutex::default() }
    }

    pub fn show(&self, StageProgress { stage, share }: StageProgress) {
        let Some(mut meter) = self.meter.lock().ok().filter(|_| self.start.elapsed() > BRIEF) else { return };
        if meter.bar.as_ref().is_none_or(|bar| bar.prefix() != stage) {
            meter.begin(STAGES, stage, 0, 100);
        }
        meter.advance((100.0 * share) as u64, String::new());
    }
}
