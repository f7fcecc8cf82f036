//! Questions about this machine and workspace: is it healthy, does it compute right, how fast?

mod agreement;
mod bench;
mod health;

pub use agreement::{TOLERANCE, agreement};
pub use bench::{BenchRequest, Timings};
pub use health::Health;
