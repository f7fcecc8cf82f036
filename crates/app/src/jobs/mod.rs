//! Runs with their settings: listing, starting and resuming them, whatever their kind.

mod kinds;
mod launch;
mod migration;
mod run;
mod settings;

pub use kinds::AnyJob;
pub use launch::{RunPlan, create, resume, start};
pub use migration::migrate_runs;
pub use run::Run;
pub use settings::Settings;
