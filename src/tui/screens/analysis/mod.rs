//! What was understood of the builds that a style is learned from, one wall at a time. A wrong line can be moved.

mod drawing;
mod view;

use std::sync::Arc;

use lancet_app::commands::styles::ExampleBuild;
use lancet_blocks::Direction;
use lancet_building::analysis::{Analysis, AnalysisLine};

use crate::tui::deferred::Deferred;
use crate::tui::keys::{Action, Way};
use crate::tui::paint::Bitmap;

/// A wall of one of the examples.
#[derive(Clone, Copy, PartialEq)]
struct Face {
    example: usize,
    wing: usize,
    front: Direction,
}

/// What is on show.
#[derive(Clone, Copy, PartialEq)]
struct Cursor {
    face: Face,
    line: AnalysisLine,
}

pub struct AnalysisScreen {
    /// There is at least one.
    examples: Vec<Arc<ExampleBuild>>,
    cursor: Cursor,
    /// For each move, what was on show and that example as it was.
    undo_stack: Vec<(Cursor, Analysis)>,
    /// How many times an analysis has changed.
    revision: usize,
    /// Whether the last move was refused.
    is_stuck: bool,
    /// The elevation and the plan.
    pictures: Deferred<(Cursor, usize), [Arc<Bitmap>; 2]>,
}

impl AnalysisScreen {
    pub fn new(example: ExampleBuild) -> Self {
        Self {
            cursor: Cursor::at_start(0, &example.analysis),
            examples: vec![example.into()],
            undo_stack: Vec::new(),
            revision: 0,
            is_stuck: false,
            pictures: Deferred::default(),
        }
    }

    pub fn add(&mut self, example: ExampleBuild) {
        self.cursor = Cursor::at_start(self.examples.len(), &example.analysis);
        self.examples.push(example.into());
    }

    pub fn examples(&self) -> Vec<ExampleBuild> {
        self.examples.iter().map(|example| ExampleBuild::clone(example)).collect()
    }

    pub fn is_corrected(&self) -> bool {
        !self.undo_stack.is_empty()
    }

    pub fn act(&mut self, action: Action) -> bool {
        self.is_stuck = false;
        match action {
            Action::Switch(way) => self.cursor.line = next(&self.lines(), self.cursor.line, way),
            Action::Choose(place) => self.cursor.line = self.lines().get(place).copied().unwrap_or(self.cursor.line),
            Action::Layer(way) => self.cursor.face = next(&self.faces(), self.cursor.face, way),
            Action::Go(step) => step.arrow().into_iter().for_each(|(_, way)| self.shift(way)),
            Action::Undo => {
                if let Some((cursor, analysis)) = self.undo_stack.pop() {
                    self.cursor = cursor;
                    self.replace_analysis(analysis);
                }
            }
            _ => return false,
        }
        self.keep_cursor_valid();
        true
    }

    fn example(&self) -> &Arc<ExampleBuild> {
        &self.examples[self.cursor.face.example]
    }

    fn faces(&self) -> Vec<Face> {
        let mut faces = Vec::new();
        for (example, own) in self.examples.iter().enumerate() {
            for (wing, own) in own.analysis.wings.iter().enumerate() {
                faces.extend(own.walls.iter().map(|wall| Face { example, wing, front: wall.front }));
            }
        }
        faces
    }

    fn lines(&self) -> Vec<AnalysisLine> {
        self.cursor.face.lines(&self.example().analysis)
    }

    fn shift(&mut self, way: Way) {
        let mut analysis = self.example().analysis.clone();
        self.is_stuck = !analysis.shift(self.cursor.line, way.sign() as i32);
        if !self.is_stuck {
            let before = self.replace_analysis(analysis);
            self.undo_stack.push((self.cursor, before));
        }
    }

    fn replace_analysis(&mut self, analysis: Analysis) -> Analysis {
        self.revision += 1;
        std::mem::replace(&mut Arc::make_mut(&mut self.examples[self.cursor.face.example]).analysis, analysis)
    }

    /// A move may hide a wall, and the next wall has other lines.
    fn keep_cursor_valid(&mut self) {
        let Cursor { face, line } = self.cursor;
        if !self.faces().contains(&face) {
            self.cursor = Cursor::at_start(face.example, &self.example().analysis);
        } else if !self.lines().contains(&line) {
            self.cursor.line = AnalysisLine::Eaves { wing: face.wing };
        }
    }
}

impl Cursor {
    /// On the eaves of the main wing's wall with the most windows.
    fn at_start(example: usize, analysis: &Analysis) -> Self {
        let best = analysis.wings[0].walls.iter().max_by_key(|wall| wall.windows.len());
        let face = Face { example, wing: 0, front: best.map_or(Direction::South, |wall| wall.front) };
        Self { face, line: AnalysisLine::Eaves { wing: 0 } }
    }
}

impl Face {
    /// Those that can be seen on it: the level ones from the top down, its plane, and its piers.
    fn lines(self, analysis: &Analysis) -> Vec<AnalysisLine> {
        let is_seen = |line: &AnalysisLine| match *line {
            AnalysisLine::Ground => true,
            AnalysisLine::Eaves { wing } | AnalysisLine::Floor { wing, .. } => wing == self.wing,
            AnalysisLine::Plane { wing, front } | AnalysisLine::Pier { wing, front, .. } => {
                wing == self.wing && front == self.front
            }
        };
        let mut lines = Vec::from_iter(analysis.lines().into_iter().filter(is_seen));
        lines.sort_by_key(|&line| match line {
            AnalysisLine::Plane { .. } | AnalysisLine::Pier { .. } => i64::MAX,
            level => analysis.extent(level).map_or(0, |extent| -extent.min[1]),
        });
        lines
    }
}

/// In a ring.
fn next<T: Copy + PartialEq>(all: &[T], now: T, way: Way) -> T {
    all.iter().position(|&own| own == now).map_or(now, |place| all[way.round(place, all.len())])
}
