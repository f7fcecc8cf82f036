//! The windows of one face. Each of the example's is kept whole, walled up, or drawn anew to fit.

use std::cmp::Reverse;
use std::ops::Range;

use super::face::CladFace;
use crate::generator::works::Works;
use crate::geometry::{Cell, Set};
use crate::piece::{Piece, Role};
use crate::plan::VolumeKind;
use crate::section::Panel;
use crate::style::BLANK;

/// A floor gives way to a window this tall, where a lower window gives way to the floor.
const TALL: usize = 4;
/// The narrowest window that is worth the window model's while.
const NARROWEST_DRAWN: usize = 3;
/// A storey is dark if it has more than this many points for each one of window.
const DARK: usize = 40;

#[derive(Default)]
pub struct Openings {
    /// The example's windows that are whole, and have a room behind them.
    pub copied: Vec<Panel>,
    /// Where a new window is to be cut.
    pub drawn: Vec<Panel>,
    /// The points that get plain wall.
    pub blank: Set<[i32; 2]>,
}

impl Openings {
    /// With `is_blind`, every window is walled up.
    pub fn of(clad: &CladFace, works: &Works, is_blind: bool) -> Self {
        let mut openings = Self::default();
        let columns = Vec::from_iter(clad.layout.picks.iter().map(|pick| pick.map(|pick| pick.column)));
        for source in &clad.wall.windows {
            for (columns, are_whole) in copies(&columns, &source.columns, false) {
                for (rows, is_whole) in clad.bands(source) {
                    let window = Panel { columns: columns.clone(), rows };
                    let is_sound =
                        are_whole && is_whole && !is_squat(&window, source) && clad.keeps_arch(&window, source);
                    if is_sound && !is_blind && clad.has_room(works, &window) {
                        openings.copied.push(window);
                    } else {
                        openings.blank.extend(window.points());
                    }
                }
            }
        }
        openings.take_down_hoods(clad);
        if !is_blind && !clad.face.is_slanted {
            openings.replace_large_windows(clad, works);
            openings.light_blank_bays(clad, works);
        }
        openings
    }

    /// Has the tall windows drawn anew.
    pub fn vary(&mut self) {
        let is_tall =
            |window: &mut Panel| window.columns.len() >= NARROWEST_DRAWN && window.rows.len() > window.columns.len();
        self.drawn.extend(self.copied.extract_if(.., is_tall));
    }

    /// Blanks what framed an arched window, wherever that window is not.
    fn take_down_hoods(&mut self, clad: &CladFace) {
        let CladFace { body, face, wall, .. } = clad;
        let sources = Vec::from_iter(wall.windows.iter().filter(|window| window.is_arched()).map(Panel::framed));
        let kept = Set::from_iter(self.copied.iter().flat_map(|window| window.grown(1, 2).points()));
        let area = Panel { columns: 1..face.length() - 1, rows: body.base..body.base + clad.rows.len() as i32 };
        let is_left_over = |point @ &[along, y]: &[i32; 2]| {
            let column = clad.pick(along).map(|pick| pick.column);
            let column = column.filter(|column| (1..wall.length - 1).contains(column) && !wall.piers.contains(column));
            y < clad.roofline(along)
                && !kept.contains(point)
                && column.is_some_and(|column| sources.iter().any(|frame| frame.contains([column, clad.row(y)])))
        };
        self.blank.extend(area.points().filter(is_left_over));
    }

    /// Where the example's large windows would be but none fits, each bay gets smaller ones.
    fn replace_large_windows(&mut self, clad: &CladFace, works: &Works) {
        let is_large = |window: &&Panel| window.rows.len() >= TALL && window.columns.len() >= NARROWEST_DRAWN;
        let mut sources = Vec::from_iter(clad.wall.windows.iter().filter(is_large));
        sources.sort_by_key(|window| Reverse(window.rows.len() * window.columns.len()));
        let spans = &clad.layout.bays.spans;
        // Fragments of them are left on the wall, and the piers of a wider one would stand in the way of new ones.
        let has_lost_all = !sources.is_empty() && !self.copied.iter().any(|window| is_large(&window));
        let is_tower = clad.body.kind == VolumeKind::Tower;
        if has_lost_all && (sources[0].is_arched() || self.copied.is_empty()) {
            let column = |along: i32| (clad.body.base..clad.roofline(along)).map(move |y| [along, y]);
            self.blank.extend(spans.iter().cloned().flatten().flat_map(column));
            self.copied.clear();
            // A tower is better with the stages and the belfry that the rules give it.
            if is_tower {
                return;
            }
        }
        for source in sources {
            for (rows, _) in clad.bands(source) {
                let band = Panel { columns: 0..clad.face.length(), rows };
                if self.copied.iter().chain(&self.drawn).all(|window| !window.overlaps(&band)) {
                    let widest = source.columns.len().min((2 * band.rows.len() / 3).max(NARROWEST_DRAWN));
                    let places = spans.iter().flat_map(|span| spread(span, widest as i32));
                    self.drawn.extend(places.filter_map(|columns| clad.tallest(works, columns, &band.rows, 3)));
                }
            }
        }
    }

    /// A blank storey that passed on a small building is bleak on a large one. Its bays get a window each.
    fn light_blank_bays(&mut self, clad: &CladFace, works: &Works) {
        let CladFace { body, face, likeness, .. } = clad;
        let is_lived_in =
            matches!(body.kind, VolumeKind::Range | VolumeKind::Hall | VolumeKind::Aisle | VolumeKind::Tower);
        let is_as_it_was = body.height() == likeness.wing.height && face.length() == clad.wall.length;
        let is_left_to_rules =
            self.copied.is_empty() && (face.is_gable || (body.kind == VolumeKind::Tower && self.drawn.is_empty()));
        if !is_lived_in || is_as_it_was || is_left_to_rules {
            return;
        }
        let lit = Set::from_iter(self.copied.iter().chain(&self.drawn).flat_map(Panel::points));
        let open = |rows| {
            let area = Panel { columns: 0..face.length(), rows };
            Vec::from_iter(area.points().filter(|&point| clad.is_open(works, point)))
        };
        let is_dark = |open: &[[i32; 2]]| DARK * open.iter().filter(|point| lit.contains(*point)).count() < open.len();
        let is_all_dark = is_dark(&open(body.base..body.eaves));
        let is_bleak = |&(&floor, ceiling): &(&i32, i32)| {
            let storey = open(floor..ceiling);
            // A wall with much relief is not blank, though it has few windows.
            let is_fretted = 3 * storey.iter().filter(|&&point| !clad.is_plain(point)).count() > storey.len();
            // A base that was blind all round was meant to be.
            let is_base = (floor + 1..ceiling).all(|y| likeness.wing.glazing(clad.row(y)) == 0);
            !is_fretted && is_dark(&storey) && (is_all_dark || !is_base)
        };
        let top = body.eaves - likeness.wing.cornice();
        let ceilings = body.floors.iter().skip(1).copied().chain([top]);
        let storeys =
            body.floors.iter().zip(ceilings).filter(is_bleak).flat_map(|(&floor, ceiling)| match ceiling - floor {
                height @ 9.. if !body.style.is_domestic || body.kind == VolumeKind::Hall => {
                    vec![(floor + (height / 4).max(3)..ceiling - 2, 3)]
                }
                ..6 => vec![(floor + 2..ceiling.min(floor + 4), 2)],
                _ => (floor + 2..ceiling - 2).step_by(5).map(|sill| (sill..(sill + 3).min(ceiling - 1), 2)).collect(),
            });
        for (rows, widest) in storeys {
            let places = clad.layout.bays.spans.iter().flat_map(|span| spread(span, widest));
            for window in places.filter_map(|columns| clad.tallest(works, columns, &rows, 2)) {
                let is_apart = self.copied.iter().chain(&self.drawn).all(|other| !other.overlaps(&window.grown(1, 1)));
                if is_apart && window.grown(0, 1).points().all(|point| clad.is_plain(point)) {
                    self.drawn.push(window);
                }
            }
        }
    }
}

impl CladFace<'_, '_> {
    /// Each range of y that has rows of one of the example's windows, and whether it has its sill and its head.
    fn bands(&self, source: &Panel) -> Vec<(Range<i32>, bool)> {
        let rows = Vec::from_iter(self.rows.iter().copied().map(Some));
        let base = self.body.base;
        let bands = copies(&rows, &source.rows, true).into_iter();
        bands.map(|(rows, is_whole)| (base + rows.start..base + rows.end, is_whole)).collect()
    }

    /// Whether the copy of a large window has the rows of its head in their order, and is within reason of its height.
    fn keeps_arch(&self, window: &Panel, source: &Panel) -> bool {
        let [height, own] = [window, source].map(|panel| panel.rows.len());
        let head = window.rows.clone().rev().zip(source.rows.clone().rev()).take(source.columns.len() / 2 + 1);
        let is_large = source.is_arched() && source.columns.len() >= NARROWEST_DRAWN;
        !is_large || (head.into_iter().all(|(y, row)| self.row(y) == row) && own < 2 * height && 3 * height <= 5 * own)
    }

    fn is_plain(&self, [along, y]: [i32; 2]) -> bool {
        self.pick(along).is_some_and(|pick| self.section.is_flush([pick.column, self.row(y)]))
    }

    /// The tallest window that has room in these columns, among `rows`, if that is `least` high.
    fn tallest(&self, works: &Works, columns: Range<i32>, rows: &Range<i32>, least: usize) -> Option<Panel> {
        let is_free = |&y: &i32| {
            let row = Panel { columns: columns.clone(), rows: y..y + 1 };
            y >= self.body.base + 2
                && self.section.projection([BLANK, self.row(y)]) == 0
                && self.has_room(works, &row)
                && !row.grown(1, 1).points().any(|near| self.is_taken(near))
        };
        let free = Vec::from_iter(rows.clone().filter(is_free));
        let run = free.chunk_by(|a, b| a + 1 == *b).max_by_key(|run| run.len()).filter(|run| run.len() >= least)?;
        Some(Panel { columns, rows: run[0]..run[0] + run.len() as i32 })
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
}

/// Whether a tall window has lost so many rows that little more than its head is left.
fn is_squat(window: &Panel, source: &Panel) -> bool {
    let (height, width) = (window.rows.len(), window.columns.len());
    width > NARROWEST_DRAWN && 3 * height < 2 * source.rows.len() && 5 * height < 6 * width
}

/// The columns of a window in the middle of a bay, or of a pair if there is room.
fn spread(span: &Range<i32>, widest: i32) -> Vec<Range<i32>> {
    let room = span.len() as i32 - 2;
    if room >= 7 && room >= 2 * widest - 1 {
        let widest = widest.min((room - 1) / 2);
        let inset = 1 + (room - 2 * widest - 1) / 3;
        return vec![span.start + inset..span.start + inset + widest, span.end - inset - widest..span.end - inset];
    }
    let inset = 1 + ((room - widest).max(0) + 1) / 2;
    Vec::from_iter(Some(span.start + inset..span.end - inset).filter(|columns| !columns.is_empty()))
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

    #[test]
    fn new_windows_are_centred_in_their_bay() {
        assert_eq!(spread(&(1..10), 3), [2..5, 6..9]);
        assert_eq!([spread(&(1..10), 5), spread(&(1..9), 5), spread(&(1..3), 3)].concat(), [3..8, 3..7]);
    }
}
