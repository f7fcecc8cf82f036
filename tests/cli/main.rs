//! The `lancet` binary, used as a builder or a script would use it.
//!
//! Ignored tests need something that a fresh machine lacks. `.ci/run` provides it and runs them.
#![cfg(test)]

mod constraints;
mod convert;
mod curation;
mod datasets;
mod download;
mod dreams;
mod explain;
mod generating;
mod guides;
mod hygiene;
mod runs;
mod sandbox;
mod schematics;
mod shared;
mod terminal;
mod windows;
mod worlds;
