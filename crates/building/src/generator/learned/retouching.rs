//! Mending the seams of the cladding, where blocks meet as they do nowhere in the example.
//!
//! All the places that have one unfamiliar patch are changed together to one of the example's nearest, so courses stay
//! level and bays stay alike. A change is kept if the patches that it mends outweigh the blocks that it costs.

use std::cmp::Reverse;
use std::mem::discriminant;

use lancet_blocks::Direction;

use super::Cladding;
use super::copying::reshaped;
use crate::generator::caulking::caulk;
use crate::generator::glazing::GlazedWindow;
use crate::generator::works::Works;
use crate::geometry::{Cell, Map, Set, cell, cube, moved, spot, touching};
use crate::patch::{Exterior, Orientation, PatchSet, Shape, SkinPatch};
use crate::piece::{PaletteId, Piece, Role};

/// In the later rounds, the places of one patch are parted by their height.
const ROUNDS: [bool; 4] = [false, false, true, true];
/// How many of the example's patches are tried for one, and in how many cells they may differ.
const CANDIDATES: usize = 6;
const REACH: u32 = 9;

/// What a change costs, in patches mended: indoors, to a block that shows, to take one away, and to a lamp or a shutter.
const HIDDEN: f32 = 0.1;
const SEEN: f32 = 0.45;
const REMOVED: f32 = 0.7;
const FITTING: f32 = 1.5;

type Change = (Cell, Shape);

/// A canonical patch and the places that have it, each with the way that it is turned there.
type Class = (SkinPatch, Vec<(Cell, Orientation)>);

struct Retoucher<'w, 'a> {
    works: &'w mut Works<'a>,
    palette: PaletteId,
    patches: &'a PatchSet,
    kept: &'w Set<Cell>,
    exterior: Exterior,
    /// For each cell of the exterior, whether it is of the skin and its patch is not among the example's.
    is_strange: Vec<bool>,
    nearest: Map<SkinPatch, Vec<SkinPatch>>,
}

pub fn retouch(works: &mut Works, cladding: &Cladding, windows: &[GlazedWindow]) {
    let bodies = works.site.bodies.iter().filter(|body| body.likeness.is_some() && !body.style.patches.is_empty());
    let mut styles = Vec::from_iter(bodies.map(|body| (body.palette, &body.style.patches)));
    styles.sort_by_key(|(palette, _)| *palette);
    styles.dedup_by_key(|(palette, _)| *palette);
    if styles.is_empty() {
        return;
    }
    let kept = kept_cells(works, cladding, windows);
    for (palette, patches) in styles {
        let mut retoucher = Retoucher::new(works, palette, patches, &kept);
        for by_level in ROUNDS {
            for class in retoucher.classes(by_level) {
                retoucher.mend(&class);
            }
        }
    }
    caulk(works);
}

/// The doorways, the chimneys and dormers, and the windows with the air before their glass.
fn kept_cells(works: &Works, cladding: &Cladding, windows: &[GlazedWindow]) -> Set<Cell> {
    let mut kept = Set::from_iter(cladding.taken.iter().chain(&cladding.skyline.cells).flat_map(|&at| touching(at)));
    for [first, last] in cladding.copied.iter().copied().chain(windows.iter().map(GlazedWindow::corners)) {
        let along = |axis: usize| first[axis].min(last[axis])..=first[axis].max(last[axis]);
        kept.extend(along(0).flat_map(|x| along(1).flat_map(move |y| along(2).map(move |z| [x, y, z]))));
    }
    for window in windows {
        kept.extend(window.opening.outline.cells().flat_map(|point| cube(window.opening.cell(point, 0), 1)));
    }
    for (at, _) in works.canvas.iter().filter(|(_, piece)| piece.role() == Some(Role::Glass)) {
        for way in Direction::ALL {
            let line = (1..=3).map(|steps| cell(moved(spot(at), way, steps), at[1]));
            kept.extend(line.take_while(|&near| !works.canvas.is_solid(near)));
        }
    }
    kept
}

fn shape_of(piece: Piece) -> Shape {
    match piece.token() {
        Some(token) => Shape::of(token),
        None if piece.is_air() => Shape::AIR,
        None => Shape::THIN,
    }
}

impl<'w, 'a> Retoucher<'w, 'a> {
    fn new(works: &'w mut Works<'a>, palette: PaletteId, patches: &'a PatchSet, kept: &'w Set<Cell>) -> Self {
        let shapes = works.canvas.iter().map(|(at, piece)| (at, shape_of(piece)));
        let blocks = Vec::from_iter(shapes.filter(|(_, shape)| *shape != Shape::AIR));
        let exterior = Exterior::new(&blocks);
        let mut is_strange = vec![false; exterior.len()];
        for index in blocks.iter().map(|&(at, _)| exterior.index_of(at)) {
            is_strange[index] = exterior.patch(index).is_some_and(|patch| !patches.contains(patch));
        }
        Self { works, palette, patches, kept, exterior, is_strange, nearest: Map::default() }
    }

    /// The unfamiliar patches, the commonest first. `by_level` parts the places of each by their height.
    fn classes(&self, by_level: bool) -> Vec<Class> {
        let mut canonical = Map::default();
        let mut classes: Map<_, Vec<_>> = Map::default();
        for (at, _) in self.works.canvas.iter().filter(|&(at, piece)| self.is_own(piece) && self.exterior.contains(at))
        {
            let index = self.exterior.index_of(at);
            if let Some(patch) = self.exterior.patch(index).filter(|_| self.is_strange[index]) {
                let (patch, orientation) = *canonical.entry(patch).or_insert_with(|| patch.canonical());
                classes.entry((patch, by_level.then_some(at[1]))).or_default().push((at, orientation));
            }
        }
        let mut classes = Vec::from_iter(classes);
        classes.sort_unstable_by_key(|(key, places)| (Reverse(places.len()), *key));
        classes.into_iter().map(|((patch, _), places)| (patch, places)).collect()
    }

    /// Makes the best of the changes that would give all these places a familiar patch, or else take their blocks away.
    fn mend(&mut self, (patch, places): &Class) {
        let is_as_it_was = |&(at, orientation): &(Cell, Orientation)| {
            self.exterior.patch(self.exterior.index_of(at)) == Some(patch.transformed(orientation))
        };
        let places = Vec::from_iter(places.iter().copied().filter(is_as_it_was));
        if places.is_empty() {
            return;
        }
        let nearest = self.nearest.entry(*patch).or_insert_with(|| self.patches.nearest(*patch, CANDIDATES, REACH));
        let substitution = |other: &SkinPatch| {
            let changes = Vec::from_iter(patch.changes_to(*other));
            let placed = places.iter().flat_map(|&(at, orientation)| {
                changes.iter().map(move |&(step, shape)| {
                    let step = orientation.step(step);
                    ([at[0] + step[0], at[1] + step[1], at[2] + step[2]], orientation.shape(shape))
                })
            });
            Vec::from_iter(placed)
        };
        let mut proposals = Vec::from_iter(nearest.iter().map(substitution));
        proposals.push(places.iter().map(|&(at, _)| (at, Shape::AIR)).collect());

        let mut best = (0.0, Vec::new());
        for mut changes in proposals {
            changes.sort_by_key(|(at, _)| *at);
            changes.dedup_by_key(|(at, _)| *at);
            let mut cost = 0.0;
            changes.retain(|&change| self.cost(change).inspect(|own| cost += own).is_some());
            let gain = self.trial(&changes) as f32 - cost;
            if gain > best.0 {
                best = (gain, changes);
            }
        }
        self.commit(&best.1);
    }

    fn is_own(&self, piece: Piece) -> bool {
        let (Piece::Block { role, palette, .. } | Piece::Copied { role, palette, .. }) = piece else { return false };
        palette == self.palette && matches!(role, Role::Walls | Role::Dressings | Role::Roof | Role::Boards)
    }

    /// In patches mended. `None` if it is no change, or one that may not be made.
    fn cost(&self, (at, new): Change) -> Option<f32> {
        let works = &*self.works;
        let old = self.exterior.contains(at).then(|| self.exterior.shape(at))?;
        let is_free = works.canvas.get(at).is_none_or(|piece| piece.is_air() || self.is_own(piece));
        if old == new || new == Shape::THIN || at[1] < 0 || !is_free || self.kept.contains(&at) {
            return None;
        }
        let near = touching(at);
        let is_seen = works.is_outside(at) || near.iter().any(|&near| works.is_outside(near));
        if let Some(body) = works.site.owner(at).map(|rank| &works.site.bodies[rank]) {
            let is_copied = body.likeness.as_ref().is_some_and(|own| at[1] < body.eaves || own.has_profile);
            let has_headroom = body.floors.last().is_some_and(|floor| at[1] > floor + 2);
            let is_by_room = || near.iter().any(|&near| works.is_room(near));
            let leaks = is_seen && (new == Shape::AIR || old == Shape::CUBE) && is_by_room();
            if !is_copied || at[1] == body.base || leaks || (!is_seen && !has_headroom) {
                return None;
            }
        }
        match (old, new) {
            _ if !is_seen => Some(HIDDEN),
            (_, Shape::AIR) if self.is_in_line(at) => None,
            (Shape::THIN, _) => Some(FITTING),
            (_, Shape::AIR) => Some(REMOVED),
            _ => Some(SEEN),
        }
    }

    /// Whether a block is one of three alike in a row, as in a plinth, a post or a verge.
    fn is_in_line(&self, at: Cell) -> bool {
        let is_inside = |at: Cell| self.works.site.owner(at).is_some();
        let is_alike = |near: Cell| {
            let piece = self.works.canvas.get(near);
            piece.map(shape_of) == Some(self.exterior.shape(at)) && is_inside(near) == is_inside(at)
        };
        let along = |near: Cell, steps: i32| [0, 1, 2].map(|axis| at[axis] + steps * (near[axis] - at[axis]));
        cube(at, 1).any(|near| near != at && is_alike(near) && (is_alike(along(near, -1)) || is_alike(along(near, 2))))
    }

    /// How many fewer patches would be strange.
    fn trial(&mut self, changes: &[Change]) -> i32 {
        let undo = Vec::from_iter(changes.iter().map(|&(at, _)| (at, self.exterior.shape(at))));
        let flipped = self.apply(changes);
        let mut ignored = Vec::new();
        undo.into_iter().for_each(|(at, shape)| self.exterior.set(at, shape, &mut ignored));
        flipped.into_iter().map(|index| if self.is_strange[index] { 1 } else { -1 }).sum()
    }

    /// Changes the exterior, and gives the indexes where `is_strange` is then wrong.
    fn apply(&mut self, changes: &[Change]) -> Vec<usize> {
        let mut changed = Vec::new();
        changes.iter().for_each(|&(at, shape)| self.exterior.set(at, shape, &mut changed));
        let mut doubtful = Vec::new();
        for index in changed {
            doubtful.push(index);
            self.exterior.skin_around(index, &mut doubtful);
        }
        doubtful.sort_unstable();
        doubtful.dedup();
        let is_strange = |index: usize| self.exterior.patch(index).is_some_and(|patch| !self.patches.contains(patch));
        doubtful.retain(|&index| is_strange(index) != self.is_strange[index]);
        doubtful
    }

    fn commit(&mut self, changes: &[Change]) {
        let pieces = Vec::from_iter(changes.iter().map(|&change| self.piece(change)));
        changes.iter().zip(pieces).for_each(|(&(at, _), piece)| self.works.canvas.set(at, piece));
        self.apply(changes).into_iter().for_each(|index| self.is_strange[index] ^= true);
    }

    /// A block keeps its material if it can. Otherwise it takes that of the nearest of its new kind.
    fn piece(&mut self, (at, shape): Change) -> Piece {
        let works = &*self.works;
        if shape == Shape::AIR {
            return match works.site.owner(at) {
                None => Piece::KeptOutside,
                Some(_) if touching(at).into_iter().any(|near| works.is_outside(near)) => Piece::Open,
                Some(_) => Piece::KeptRoom,
            };
        }
        let token = shape.token();
        let is_donor = |&(_, piece): &(Cell, Piece)| self.is_own(piece) && shape_of(piece) != Shape::THIN;
        let mut donors =
            Vec::from_iter(cube(at, 1).filter_map(|at| Some((at, works.canvas.get(at)?))).filter(is_donor));
        donors.sort_by_key(|&(near, piece)| {
            let is_alike = piece.token().is_some_and(|own| discriminant(&own) == discriminant(&token));
            let distance: u32 = (0..3).map(|axis| near[axis].abs_diff(at[axis])).sum();
            (near != at, !is_alike, near[1] != at[1], distance)
        });
        let plain = Piece::Block { token, role: Role::Dressings, palette: self.palette };
        donors.into_iter().find_map(|(_, piece)| reshaped(self.works, piece, token)).unwrap_or(plain)
    }
}
