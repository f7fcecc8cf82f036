//! The `lancet` binary, used as a builder or a script would use it.
//!
//! Ignored tests need something that a fresh machine lacks. `.ci/run` provides it and runs them.
#![cfg(test)]

mod any_window;
mod buildings;
mod choosing;
mod constraints;
mod convert;
mod curation;
mod datasets;
mod download;
mod dream_files;
mod dreams;
mod explain;
mod faults;
mod games;
mod generating;
mod guides;
mod hygiene;
mod interface;
mod kills;
mod learned_styles;
mod refit;
mod releases;
mod render;
mod resize;
mod runs;
mod sandbox;
mod schematics;
mod searches;
mod shared;
mod strangers;
mod surveys;
mod terminal;
mod typing;
mod voxelise;
mod windows;
mod withdrawn_styles;
mod worlds;
