//! The arched windows of a build, whose heads must not be repeated or cut when it changes in height.

use std::ops::Range;

use super::fabric::TracedBuild;
use crate::analysis::Analysis;

#[derive(Default)]
pub struct ArchedWindows(Vec<ArchedWindow>);

struct ArchedWindow {
    width: usize,
    /// Values of y.
    rows: Range<usize>,
}

impl ArchedWindows {
    pub fn of(build: &TracedBuild) -> Self {
        let Ok(analysis) = Analysis::of(&build.clone().into_build()) else { return Self::default() };
        let windows = analysis.wings.iter().flat_map(|wing| &wing.walls).flat_map(|wall| &wall.windows);
        let y = |row: i32| (analysis.ground + row) as usize;
        let arched = windows.filter(|window| window.is_arched());
        Self(
            arched
                .map(|own| ArchedWindow { width: own.columns.len(), rows: y(own.rows.start)..y(own.rows.end) })
                .collect(),
        )
    }

    /// How many of `courses` go through a head without taking its whole window, as a mean over the windows.
    pub fn torn(&self, courses: &Range<usize>) -> f32 {
        let torn = |ArchedWindow { width, rows }: &ArchedWindow| {
            let is_whole = courses.start <= rows.start && rows.end <= courses.end;
            // Tracery is about as high as it is wide, and has a hood over it.
            let head = rows.end - (*width).min(rows.len() / 2)..=rows.end;
            if is_whole { 0 } else { courses.clone().filter(|y| head.contains(y)).count() }
        };
        self.0.iter().map(torn).sum::<usize>() as f32 / self.0.len().max(1) as f32
    }
}
