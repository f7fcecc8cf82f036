//! Cladding the walls of a body with the example's, and keeping each window whole or walling it up.

use std::ops::Range;

use lancet_blocks::Direction;
use lancet_parts::Token;

use super::Cladding;
use super::copying::{Aspect, Copier};
use super::layout::{FaceLayout, Pick};
use crate::analysis::CREST;
use crate::generator::glazing::WindowBrief;
use crate::generator::wishes::locate;
use crate::generator::works::Works;
use crate::geometry::{Cell, Set};
use crate::piece::{Piece, Role};
use crate::plan::Feature;
use crate::section::{Panel, Section, SectionBlock};
use crate::site::{Body, Facade, Likeness};
use crate::style::{BLANK, LearnedWall};
use crate::tracery::Arch;

/// The narrowest window that is worth the window model's while.
const NARROWEST_VARIED: usize = 3;

/// A floor gives way to a window this tall, where a lower window gives way to the floor.
const TALL: usize = 4;

/// One face, and the wall that it is clad with. Its points are columns of the face and values of y.
struct Elevation<'a, 'b> {
    body: &'a Body<'a>,
    face: &'a Facade,
    likeness: &'b Likeness<'b>,
    wall: &'b LearnedWall,
    picks: &'b [Option<Pick>],
    /// The wall's, no thicker than the body's.
    section: &'b Section,
    /// For each row from the base up, the wall's.
    rows: Vec<i32>,
    taken: &'b Set<Cell>,
}

pub fn clad<'a>(
    works: &mut Works<'a>,
    body: &'a Body<'a>,
    likeness: &Likeness,
    layouts: &[FaceLayout],
    taken: &Set<Cell>,
    varies_windows: bool,
    cladding: &mut Cladding<'a>,
) {
    let section = |wall: &LearnedWall| {
        let mut section = wall.section.thinned(body.thickness);
        let wing = likeness.wing;
        // What suits the example's wall would overwhelm a much lower or slimmer one.
        let is_slim = body.ground.span() < 7 && wing.size[0] > 9;
        if is_slim || 4 * body.height() < 3 * wing.height {
            section.flatten(wing.height, wall.length, if is_slim { 1 } else { (body.height() / 5).max(2) });
        }
        if !wall.is_gable && (is_slim || body.height() < wing.height) {
            section.lower_crest(wing.height, if is_slim { 3 } else { (body.height() / 2).max(5) });
        }
        section
    };
    let sections = Vec::from_iter(likeness.wing.walls.iter().map(section));
    let bays = Vec::from_iter(layouts.iter().map(|layout| layout.bays.clone()));
    let wished =
        [Feature::Blank, Feature::Window].into_iter().flat_map(|feature| locate(works.site, body, &bays, feature));
    let wished = Vec::from_iter(wished.map(|wished| wished.face));
    let mut copier = Copier::new(body);
    // Where two faces meet, the one with the eaves has the corner.
    let mut faces = Vec::from_iter(body.faces.iter().zip(layouts).enumerate());
    faces.sort_by_key(|(_, (face, _))| (face.is_gable, face.is_slanted));
    for (index, (face, layout)) in faces {
        let wall = &likeness.wing.walls[layout.wall];
        let rows = rows(body, face, likeness, wall);
        let section = &sections[layout.wall];
        let elevation = Elevation { body, face, likeness, wall, picks: &layout.picks, section, rows, taken };
        let (mut whole, mut blank) = elevation.windows(works);
        if wished.contains(&index) {
            blank.extend(whole.drain(..).flat_map(|window| window.points()));
        }
        if whole.is_empty() {
            cladding.unlit.insert([body.rank, index]);
        }
        let is_varied = |window: &mut Panel| {
            varies_windows && window.columns.len() >= NARROWEST_VARIED && window.rows.len() > window.columns.len()
        };
        let varied = Vec::from_iter(whole.extract_if(.., is_varied));
        let bare = Set::from_iter(varied.iter().flat_map(Panel::points));
        blank.extend(&bare);
        elevation.build(works, &mut copier, &blank, &bare);
        whole.iter().chain(&varied).for_each(|window| elevation.cut_back_floors(works, window));
        for Panel { columns, rows } in whole {
            cladding.copied.push([
                face.cell(columns.start, rows.start, 0),
                face.cell(columns.end - 1, rows.end - 1, 1 - body.thickness),
            ]);
        }
        for Panel { columns, rows } in varied {
            varied_opening(works, body, face, &Panel { columns: columns.clone(), rows: rows.clone() });
            let label = body.treatment.tracery.first().map_or("geometric", String::as_str);
            let usual = WindowBrief::usual(body, face, &(columns.start - 1..columns.end + 1), rows, label);
            cladding
                .varied
                .extend(WindowBrief { widest: columns.len() as i32, arch: Arch::Pointed, ..usual }.cut(works));
        }
    }
}

/// Plain walling through the whole thickness, for a new window to be cut in.
fn varied_opening(works: &mut Works, body: &Body, face: &Facade, window: &Panel) {
    let framed = Panel {
        columns: window.columns.start - 1..window.columns.end + 1,
        rows: window.rows.start - 1..window.rows.end + 1,
    };
    for ([along, y], out) in framed.points().flat_map(|point| (1 - body.thickness..=0).map(move |out| (point, out))) {
        let at = face.cell(along, y, out);
        let is_wall = works.canvas.get(at).is_some_and(|piece| piece.is_solid() && piece.role() != Some(Role::Roof));
        if !is_wall && works.site.owner(at) == Some(body.rank) {
            works.canvas.set(at, body.piece(Role::Walls, Token::Full));
        }
    }
}

/// Over the eaves the rows go on as in the example. If a gable is made from a wall that had none, it has the top storey again.
fn rows(body: &Body, face: &Facade, likeness: &Likeness, wall: &LearnedWall) -> Vec<i32> {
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

impl Elevation<'_, '_> {
    /// Beyond an end, the columns go on as they did round the example's corner.
    fn pick(&self, along: i32) -> Option<Pick> {
        let nearest = along.clamp(0, self.face.length() - 1);
        let pick = self.picks[nearest as usize]?;
        Some(Pick { column: pick.column + (along - nearest) * if pick.is_mirrored { -1 } else { 1 }, ..pick })
    }

    fn row(&self, y: i32) -> i32 {
        self.rows[(y - self.body.base) as usize]
    }

    /// The y where the wall ends and the roof begins.
    fn roofline(&self, along: i32) -> i32 {
        if self.face.is_gable { self.body.top(self.face.spot(along, 0)).max(self.body.eaves) } else { self.body.eaves }
    }

    /// Whether the wall is this body's, in the open, and not part of a doorway.
    fn is_open(&self, works: &Works, [along, y]: [i32; 2]) -> bool {
        let owner = |out: i32| works.site.owner(self.face.cell(along, y, out));
        owner(0) == Some(self.body.rank) && owner(1).is_none() && !self.is_taken([along, y])
    }

    fn is_taken(&self, [along, y]: [i32; 2]) -> bool {
        self.taken.contains(&self.face.cell(along, y, 0))
    }

    /// The windows that are whole and have a room behind them, and the points of all the others.
    fn windows(&self, works: &Works) -> (Vec<Panel>, Set<[i32; 2]>) {
        let (mut whole, mut blank) = (Vec::new(), Set::default());
        let columns = Vec::from_iter(self.picks.iter().map(|pick| pick.map(|pick| pick.column)));
        let rows = Vec::from_iter(self.rows.iter().copied().map(Some));
        for source in &self.wall.windows {
            for (columns, are_whole) in copies(&columns, &source.columns, false) {
                for (rows, is_whole) in copies(&rows, &source.rows, true) {
                    let window = Panel {
                        columns: columns.clone(),
                        rows: self.body.base + rows.start..self.body.base + rows.end,
                    };
                    if are_whole && is_whole && self.has_room(works, &window) {
                        whole.push(window);
                    } else {
                        blank.extend(window.points());
                    }
                }
            }
        }
        (whole, blank)
    }

    fn has_room(&self, works: &Works, window: &Panel) -> bool {
        let (body, face) = (self.body, self.face);
        let is_clear = |point @ [along, y]: [i32; 2]| {
            let is_under_roof = (along - 1..=along + 1).all(|near| y < self.roofline(near.clamp(0, face.length() - 1)));
            is_under_roof && self.is_open(works, point) && !works.site.is_obstructed(face.cell(along, y, 1))
        };
        let depths = body.thickness..=body.thickness + i32::from(face.is_slanted);
        let behind = |[along, y]: [i32; 2]| depths.clone().map(move |depth| face.cell(along, y, -depth));
        let is_crossed = |at: Cell| {
            let role = works.canvas.get(at).and_then(Piece::role);
            matches!(role, Some(Role::Roof | Role::Boards | Role::Floor | Role::Shadow))
                || (role == Some(Role::Timber) && (window.rows.len() < TALL || face.is_slanted))
        };
        let lit = window.points().filter(|&point| behind(point).any(|at| works.is_room(at))).count();
        window.points().all(is_clear)
            && !window.points().flat_map(behind).any(is_crossed)
            && 2 * lit >= window.points().count()
    }

    fn cut_back_floors(&self, works: &mut Works, window: &Panel) {
        for at in window.points().map(|[along, y]| self.face.cell(along, y, -self.body.thickness)) {
            if works.canvas.get(at).and_then(Piece::role) == Some(Role::Timber) {
                works.canvas.set(at, Piece::KeptRoom);
            }
        }
    }

    /// At the `blank` points there is plain wall, and at the `bare` ones nothing in front of that.
    fn build(&self, works: &mut Works, copier: &mut Copier, blank: &Set<[i32; 2]>, bare: &Set<[i32; 2]>) {
        let (body, face) = (self.body, self.face);
        let reach = self.section.layers.end - 1;
        for along in -reach.max(1)..face.length() + reach.max(1) {
            let Some(pick) = self.pick(along) else { continue };
            let is_on_face = (0..face.length()).contains(&along);
            let roofline = self.roofline(along.clamp(0, face.length() - 1));
            for y in body.base..body.base + self.rows.len() as i32 {
                let aspect = Aspect { front: face.front, is_mirrored: pick.is_mirrored, is_roof: false };
                let source = [if blank.contains(&[along, y]) { BLANK } else { pick.column }, self.row(y)];
                if is_on_face && y < roofline && self.is_open(works, [along, y]) {
                    match face.is_slanted {
                        true => self.set_slanted(works, copier, [along, y], source, aspect),
                        false => self.set_within(works, copier, [along, y], source, aspect),
                    }
                }
                let is_borne = !is_on_face || y >= body.eaves || self.is_open(works, [along, y]);
                if is_borne && !self.is_taken([along, y]) && !bare.contains(&[along, y]) {
                    self.set_before(works, copier, [along, y], source, aspect);
                }
            }
        }
    }

    /// Whether a cell is nearer to this face than to the one round the corner.
    fn is_mitred_in(&self, along: i32, out: i32) -> bool {
        let insets = [along, self.face.length() - 1 - along];
        insets.into_iter().zip(self.face.turns).all(|(inset, turn)| match turn {
            60.0.. if !self.face.is_slanted => inset + out >= 0,
            ..-60.0 => inset + 1 >= out.max(0),
            _ => inset >= 0,
        })
    }

    /// The thickness of the wall. A hole that was open in the example is glazed.
    fn set_within(
        &self,
        works: &mut Works,
        copier: &mut Copier,
        [along, y]: [i32; 2],
        source: [i32; 2],
        aspect: Aspect,
    ) {
        let (body, face) = (self.body, self.face);
        let is_hole = self.section.inwards(source).all(|(_, block)| !block.is_closing());
        let mut is_shut = false;
        for out in (1 - body.thickness..=0).rev().filter(|&out| self.is_mitred_in(along, out)) {
            let at = face.cell(along, y, out);
            let block = self.section.get(source, out);
            let piece = match block {
                Some(block) => copier.piece(works, block, aspect),
                None if y == body.base && (is_shut || y > 0 || out == 1 - body.thickness) => continue,
                None if is_shut => Piece::KeptRoom,
                None if out > 1 - body.thickness => Piece::Open,
                None if is_hole && self.is_in_window(source) => body.piece(Role::Glass, Token::Pane),
                None if self.is_in_window(source) => body.piece(Role::Glass, Token::Glass),
                None => continue,
            };
            if works.canvas.holds_block(at) && works.site.owner(at) == Some(body.rank) && !self.taken.contains(&at) {
                works.canvas.set(at, piece);
            }
            is_shut |= piece.token().is_some_and(|token| token == Token::Full || token.is_glass());
        }
        let shuts_face_on = |(_, block): (i32, &SectionBlock)| matches!(block.token, Token::StairBottom(way) | Token::StairTop(way) if !way.is_across(Direction::North));
        if !is_shut && self.is_in_window(source) && !self.section.inwards(source).any(shuts_face_on) {
            works.fit(face.cell(along, y, -body.thickness), body.piece(Role::Glass, Token::Glass));
        }
    }

    fn is_in_window(&self, source: [i32; 2]) -> bool {
        self.wall.windows.iter().any(|window| window.contains(source))
    }

    /// A slanting wall has no plane for a recess or a pane, so it takes only the first whole block, or else glass.
    fn set_slanted(
        &self,
        works: &mut Works,
        copier: &mut Copier,
        [along, y]: [i32; 2],
        source: [i32; 2],
        aspect: Aspect,
    ) {
        let (body, face) = (self.body, self.face);
        let cube = self.section.inwards(source).find(|(_, block)| block.is_cube());
        if self.is_in_window(source) && self.section.is_light(source) {
            works.canvas.set(face.cell(along, y, 0), body.piece(Role::Glass, Token::Glass));
            for at in (1..=body.thickness).map(|depth| face.cell(along, y, -depth)) {
                if works.canvas.is_solid(at) && !works.is_envelope(at) && !self.taken.contains(&at) {
                    works.canvas.set(at, Piece::KeptRoom);
                }
            }
        } else if let Some((_, block)) = cube {
            let piece = copier.piece(works, block, aspect);
            works.canvas.set(face.cell(along, y, 0), piece);
        }
    }

    /// What stands in front of the wall, and the parapet or the eaves on top of it.
    fn set_before(
        &self,
        works: &mut Works,
        copier: &mut Copier,
        [along, y]: [i32; 2],
        source: [i32; 2],
        aspect: Aspect,
    ) {
        let (body, face, wall) = (self.body, self.face, self.wall);
        let nearest = along.clamp(0, face.length() - 1);
        let is_under_gable = face.is_gable && (1..face.length() - 1).contains(&along);
        let is_own = |y: i32| works.site.owner(face.cell(nearest, y.min(body.eaves - 1), 0)) == Some(body.rank);
        if !is_own(y) {
            return;
        }
        // The eaves of a wall that had no gable return across one.
        let crest = [source[0], self.likeness.wing.height + y - body.eaves];
        let is_return = face.is_gable && !wall.is_gable && y >= body.eaves;
        let is_end = face.is_gable && wall.is_gable && !(1..wall.length - 1).contains(&source[0]);
        let layers = if face.is_slanted {
            0..self.section.layers.end.min(if y + 2 >= body.eaves { 3 } else { 2 })
        } else {
            0..self.section.layers.end
        };
        for out in layers.filter(|&out| self.is_mitred_in(along, out)) {
            let at = face.cell(along, y, out);
            let block = self.section.get(if is_return { crest } else { source }, out);
            let is_over_roof =
                is_under_gable && !is_return && y >= body.eaves && (is_end || y >= self.roofline(along) - 1);
            let is_on_top = out == 0 && y >= body.eaves && !is_under_gable;
            let is_stray = face.is_gable && wall.is_gable && !is_under_gable && !is_end && y >= body.eaves;
            let Some(block) = block.filter(|_| (out > 0 || is_on_top) && !is_over_roof && !is_stray) else { continue };
            let is_tile =
                y + 2 >= body.eaves && !self.likeness.wing.slope.has_parapet && block.is_bulky() && !block.is_cube();
            let piece = copier.piece(works, block, Aspect { is_roof: is_tile, ..aspect });
            if is_on_top
                && self.likeness.has_profile
                && works.site.owner(at) == Some(body.rank)
                && works.canvas.holds_block(at)
            {
                works.canvas.set(at, piece);
            } else {
                works.add(at, piece);
            }
        }
    }
}

/// Each place where `sources` goes through `items`, and whether it has them all, in order or mirrored. An `elastic` one
/// need only begin and end as they do.
fn copies(sources: &[Option<i32>], items: &Range<i32>, is_elastic: bool) -> Vec<(Range<i32>, bool)> {
    let ends = [items.start, items.end - 1];
    let mut found = Vec::new();
    let mut run: Vec<i32> = Vec::new();
    for (place, source) in (0..).zip(sources.iter().chain([&None])) {
        let source = source.filter(|source| items.contains(source));
        let is_whole = match run[..] {
            [] => false,
            [first, .., last] if is_elastic => [first, last] == ends,
            _ => {
                run.len() == items.len()
                    && ends.contains(&run[0])
                    && ends.contains(&run[run.len() - 1])
                    && run.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 1)
            }
        };
        if !run.is_empty() && (is_whole || source.is_none()) {
            found.push((place - run.len() as i32..place, is_whole));
            run.clear();
        }
        run.extend(source);
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_is_whole_if_it_is_mirrored_or_folded_but_not_if_it_is_cut() {
        let sources = [2, 3, 4, 0, 4, 3, 2, 2, 3, 2, 0, 3, 4].map(Some);
        assert_eq!(copies(&sources, &(2..5), false), [(0..3, true), (4..7, true), (7..10, true), (11..13, false)]);
        assert_eq!(copies(&[2, 3, 3, 4, 2, 3].map(Some), &(2..5), true), [(0..4, true), (4..6, false)]);
    }
}
