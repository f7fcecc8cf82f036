//! One face of a body, and the part of the example's wall that comes to each point of it.

use std::ops::Range;

use super::layout::{FaceLayout, Pick};
use crate::analysis::CREST;
use crate::generator::works::Works;
use crate::geometry::{Cell, Set};
use crate::section::Section;
use crate::site::{Body, Facade, Likeness};
use crate::style::{LearnedWall, LearnedWing};

/// Its points are columns of the face and values of y.
pub struct CladFace<'a, 'b> {
    pub body: &'a Body<'a>,
    pub face: &'a Facade,
    pub likeness: &'b Likeness<'b>,
    pub wall: &'b LearnedWall,
    pub layout: &'b FaceLayout,
    /// The wall's, [fitted] to the body.
    pub section: &'b Section,
    /// For each row from the base up, the wall's.
    pub rows: Vec<i32>,
    /// The cells of doorways, gateways and arcades.
    pub taken: &'b Set<Cell>,
}

impl CladFace<'_, '_> {
    /// Beyond an end, the columns go on as they did round the example's corner.
    pub fn pick(&self, along: i32) -> Option<Pick> {
        let nearest = along.clamp(0, self.face.length() - 1);
        let pick = self.layout.picks[nearest as usize]?;
        Some(Pick { column: pick.column + (along - nearest) * if pick.is_mirrored { -1 } else { 1 }, ..pick })
    }

    pub fn row(&self, y: i32) -> i32 {
        self.rows[(y - self.body.base) as usize]
    }

    /// The y where the wall ends and the roof begins.
    pub fn roofline(&self, along: i32) -> i32 {
        if self.face.is_gable { self.body.top(self.face.spot(along, 0)).max(self.body.eaves) } else { self.body.eaves }
    }

    /// Whether the wall is this body's, in the open, and not part of a doorway.
    pub fn is_open(&self, works: &Works, [along, y]: [i32; 2]) -> bool {
        let owner = |out: i32| works.site.owner(self.face.cell(along, y, out));
        owner(0) == Some(self.body.rank) && owner(1).is_none() && !self.is_taken([along, y])
    }

    pub fn is_taken(&self, [along, y]: [i32; 2]) -> bool {
        self.taken.contains(&self.face.cell(along, y, 0))
    }

    pub fn is_in_window(&self, source: [i32; 2]) -> bool {
        self.wall.windows.iter().any(|window| window.contains(source))
    }

    /// Whether a cell is nearer to this face than to the one round the corner.
    pub fn is_mitred_in(&self, along: i32, out: i32) -> bool {
        let insets = [along, self.face.length() - 1 - along];
        insets.into_iter().zip(self.face.turns).all(|(inset, turn)| match turn {
            60.0.. if !self.face.is_slanted => inset + out >= 0,
            ..-60.0 => inset + 1 >= out.max(0),
            _ => inset >= 0,
        })
    }
}

/// A wall no thicker than the body's, without what would overwhelm a much lower or slimmer one.
pub fn fitted(body: &Body, wing: &LearnedWing, wall: &LearnedWall) -> Section {
    let mut section = wall.section.thinned(body.thickness);
    let is_slim = body.ground.span() < 7 && wing.size[0] > 9;
    if is_slim || 4 * body.height() < 3 * wing.height {
        section.flatten(wing.height, wall.length, if is_slim { 1 } else { (body.height() / 5).max(2) });
    }
    // The tallest pinnacles carried flying buttresses, which only the example's own wing needs.
    let is_as_it_was = body.height() == wing.height && body.ground.size().contains(&wing.size[0]);
    if is_slim || !is_as_it_was {
        let Range { start, end } = section.extent.columns;
        let crests = if wall.is_gable { [start..1, wall.length - 1..end] } else { [start..end, end..end] };
        for columns in crests {
            section.lower_crest(columns, wing.height, if is_slim { 3 } else { (body.height() / 2).max(5) });
        }
    }
    section
}

/// Over the eaves the rows go on as in the example. If a gable is made from a wall that had none, it has the top storey again.
pub fn rows(body: &Body, face: &Facade, likeness: &Likeness, wall: &LearnedWall) -> Vec<i32> {
    let height = likeness.wing.height;
    let top = face.skin.iter().map(|&at| body.top(at)).fold(body.eaves, i32::max);
    let over = (top - body.eaves).max(0) as usize + CREST as usize;
    let mut rows = likeness.rows.clone();
    if !face.is_gable {
        rows.extend((height..).take(if wall.is_gable { 0 } else { over }));
    } else if wall.is_gable {
        rows.extend((height..).map(|row| row.min(wall.section.extent.rows.end - 1)).take(over));
    } else {
        let flush = |row: i32| {
            (0..wall.length)
                .filter(|&column| wall.section.inwards([column, row]).any(|(_, block)| block.is_cube()))
                .count()
        };
        let projection =
            |row: i32| (0..wall.length).map(|column| wall.section.projection([column, row])).sum::<usize>();
        let is_like_next = |row: i32| likeness.wing.rows().distance(row as usize, row as usize - 1) < 0.3;
        let plainest = (height / 2..height)
            .max_by_key(|&row| (flush(row), is_like_next(row), std::cmp::Reverse(projection(row))))
            .unwrap_or(0);
        let storey =
            wall.windows.iter().max_by_key(|window| window.rows.end).map_or(0..0, |window| window.rows.clone());
        rows.extend([plainest].into_iter().chain(storey).chain(std::iter::repeat(plainest)).take(over));
    }
    rows
}
