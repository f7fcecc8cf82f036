//! A slice of a building, unwrapped: so far along a wall, so high, and so far in front of it.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;
use lancet_blocks::{BlockState, Direction};
use lancet_parts::Token;

use crate::analysis::CREST;
use crate::geometry::{Map, Set, flood};
use crate::piece::Role;
use crate::style::{BLANK, Mark};

/// How much a block of the same shape and another material differs, where another shape differs by 1.
const OTHER_MATERIAL: f32 = 0.3;
/// Glazing this wide may be a ribbon, which can be cut anywhere. Beyond the second width it always is one.
const RIBBON_WIDTHS: [i32; 2] = [6, 15];

/// The rows over the eaves that a parapet fills.
const PARAPET: i32 = 2;

/// One block of a section, as it would be on a wall that faces south.
#[derive(Clone, Debug, PartialEq)]
pub struct SectionBlock {
    pub mark: Mark,
    pub token: Token,
    /// Equal for blocks of one name.
    material: u32,
}

impl SectionBlock {
    pub fn of(state: BlockState) -> Self {
        let material = FixedState::default().hash_one(state.name()) as u32;
        Self { token: Token::of(&state), mark: Mark::Exact(state), material }
    }

    /// Air is no block.
    pub fn of_mark(mark: &Mark) -> Option<Self> {
        match mark {
            Mark::Exact(state) => Some(Self::of(state.clone())).filter(|block| block.token != Token::Air),
            Mark::Block(role, token) => Some(Self { mark: mark.clone(), token: *token, material: *role as u32 }),
            _ => None,
        }
    }

    /// A whole block in the style's mix for walls.
    pub fn walling() -> Self {
        Self { mark: Mark::Block(Role::Walls, Token::Full), token: Token::Full, material: Role::Walls as u32 }
    }

    pub fn state(&self) -> Option<&BlockState> {
        if let Mark::Exact(state) = &self.mark { Some(state) } else { None }
    }

    pub fn is_cube(&self) -> bool {
        self.token == Token::Full
    }

    pub fn is_door(&self) -> bool {
        self.token == Token::Decorative && self.state().is_some_and(|state| state.name().ends_with("_door"))
    }

    /// Whether a roof can be made of it.
    pub fn is_bulky(&self) -> bool {
        use Token::{Full, Glass, SlabBottom, SlabTop, StairBottom, StairTop};
        matches!(self.token, Full | Glass | SlabBottom | SlabTop | StairBottom(_) | StairTop(_))
    }

    /// Whether it shuts a hole in a wall, or most of one.
    pub fn is_closing(&self) -> bool {
        self.is_bulky() || self.token == Token::Pane || self.is_door()
    }

    /// A number for its shape, which a mirror does not change.
    fn shape(&self) -> u8 {
        match self.token {
            Token::StairBottom(Direction::West) => Token::StairBottom(Direction::East),
            Token::StairTop(Direction::West) => Token::StairTop(Direction::East),
            _ if self.is_closing() => self.token,
            _ => Token::WallPost,
        }
        .index() as u8
    }
}

/// The shape and the material of a cell that can be seen from outside. Air and hidden cells are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Look {
    shape: u8,
    material: u32,
}

impl Look {
    pub fn of(block: Option<&SectionBlock>) -> Self {
        block.map_or(Self::default(), |block| Self { shape: block.shape(), material: block.material })
    }

    /// Between each two of `lines`, which are equally long, over the mean number of blocks in one.
    pub fn distances(lines: &[Vec<Self>]) -> Vec<Vec<f32>> {
        let blocks = lines.iter().flatten().filter(|look| look.shape != 0).count();
        let scale = lines.len() as f32 / blocks.max(1) as f32;
        let mut distances = vec![vec![0.0; lines.len()]; lines.len()];
        for (a, b) in (0..lines.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let (shapes, either) = lines[a].iter().zip(&lines[b]).fold((0_u32, 0_u32), |(shapes, either), (a, b)| {
                (shapes + u32::from(a.shape != b.shape), either + u32::from(a != b))
            });
            distances[a][b] = scale * (shapes as f32 + OTHER_MATERIAL * (either - shapes) as f32);
            distances[b][a] = distances[a][b];
        }
        distances
    }
}

/// From the innermost layer outwards.
pub type Sightline = Vec<Option<SectionBlock>>;

/// A rectangle on a wall. Columns count from its left end as seen from outside, and rows from the ground floor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Panel {
    pub columns: Range<i32>,
    pub rows: Range<i32>,
}

impl Panel {
    pub fn points(&self) -> impl Iterator<Item = [i32; 2]> + use<> {
        let columns = self.columns.clone();
        self.rows.clone().flat_map(move |row| columns.clone().map(move |column| [column, row]))
    }

    pub fn contains(&self, [column, row]: [i32; 2]) -> bool {
        self.columns.contains(&column) && self.rows.contains(&row)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let meet = |a: &Range<i32>, b: &Range<i32>| a.start < b.end && b.start < a.end;
        meet(&self.columns, &other.columns) && meet(&self.rows, &other.rows)
    }

    pub(crate) fn grown(&self, columns: i32, rows: i32) -> Self {
        let grown = |range: &Range<i32>, by: i32| range.start - by..range.end + by;
        Self { columns: grown(&self.columns, columns), rows: grown(&self.rows, rows) }
    }

    /// A window with the jambs, the sill and the hood that it has if it is tall enough for an arch.
    pub(crate) fn framed(&self) -> Self {
        if self.is_arched() { self.grown(1, 2) } else { self.clone() }
    }

    pub(crate) fn is_arched(&self) -> bool {
        self.rows.len() >= 6
    }

    pub(crate) fn around(points: &[[i32; 2]]) -> Self {
        let range = |axis: usize| {
            let values = || points.iter().map(|point| point[axis]);
            values().min().unwrap_or(0)..values().max().map_or(0, |last| last + 1)
        };
        Self { columns: range(0), rows: range(1) }
    }
}

/// The cells behind one point of the elevation are a ray. A wall's face is the layer 0, and its inside is below that.
#[derive(Clone, Debug)]
pub struct Section {
    pub extent: Panel,
    pub layers: Range<i32>,
    cells: Vec<Option<SectionBlock>>,
}

impl Section {
    pub fn from_fn(
        extent: Panel,
        layers: Range<i32>,
        mut block: impl FnMut([i32; 2], i32) -> Option<SectionBlock>,
    ) -> Self {
        let places = extent.points().flat_map(|point| layers.clone().map(move |out| (point, out)));
        let cells = places.map(|(point, out)| block(point, out)).collect();
        Self { extent, layers, cells }
    }

    pub fn get(&self, point: [i32; 2], out: i32) -> Option<&SectionBlock> {
        self.cells[self.index(point, out)?].as_ref()
    }

    pub fn set(&mut self, point: [i32; 2], out: i32, block: Option<SectionBlock>) {
        if let Some(index) = self.index(point, out) {
            self.cells[index] = block;
        }
    }

    pub fn copy_ray(&mut self, from: [i32; 2], to: [i32; 2]) {
        self.layers.clone().for_each(|out| self.set(to, out, self.get(from, out).cloned()));
    }

    /// Plain walling, with nothing in front.
    pub fn wall_up(&mut self, point: [i32; 2]) {
        self.layers.clone().for_each(|out| self.set(point, out, (out <= 0).then(SectionBlock::walling)));
    }

    /// Its blocks from the wall's face inwards, each with its layer.
    pub fn inwards(&self, point: [i32; 2]) -> impl Iterator<Item = (i32, &SectionBlock)> {
        (self.layers.start..=0).rev().filter_map(move |out| Some((out, self.get(point, out)?)))
    }

    /// The layer that a door hangs in.
    pub fn door_layer(&self, point: [i32; 2]) -> Option<i32> {
        self.inwards(point).find(|(_, block)| block.is_door()).map(|(out, _)| out)
    }

    pub fn is_flush(&self, point: [i32; 2]) -> bool {
        self.get(point, 0).is_some_and(SectionBlock::is_cube)
    }

    /// Whether a cell has whole blocks under it, down to the plinth.
    pub fn is_on_pier(&self, [column, row]: [i32; 2], out: i32) -> bool {
        (1..row).all(|below| self.get([column, below], out).is_some_and(SectionBlock::is_cube))
    }

    /// How many blocks stand in front of the wall's face.
    pub fn projection(&self, point: [i32; 2]) -> usize {
        (1..self.layers.end).filter(|&out| self.get(point, out).is_some()).count()
    }

    /// From the outside in, as far as the first whole block.
    pub fn looks(&self, point: [i32; 2]) -> impl Iterator<Item = Look> {
        let mut is_hidden = false;
        self.layers.clone().rev().map(move |out| {
            let block = self.get(point, out).filter(|_| !is_hidden);
            is_hidden |= out <= 0 && block.is_some_and(SectionBlock::is_cube);
            Look::of(block)
        })
    }

    pub fn has_glass(&self, point: [i32; 2]) -> bool {
        let mut seen = self.inwards(point).take_while(|(_, block)| !block.is_cube());
        seen.any(|(_, block)| block.token.is_glass())
    }

    /// Whether light gets through, by glass or by a hole.
    pub fn is_light(&self, point: [i32; 2]) -> bool {
        self.has_glass(point) || self.inwards(point).all(|(_, block)| !block.is_closing())
    }

    /// The windows among the points of `area` that `is_open_to_view`, each with its tracery and the head of its arch.
    pub fn windows(&self, area: &Panel, is_open_to_view: impl Fn([i32; 2]) -> bool) -> Vec<Panel> {
        let around =
            |[column, row]: [i32; 2]| [[column - 1, row], [column + 1, row], [column, row - 1], [column, row + 1]];
        let seen = || area.points().filter(|&point| point[1] > 0 && is_open_to_view(point));
        // A hole at the very end is a recess in the wall round the corner.
        let inner = area.columns.start - self.layers.start + 1..area.columns.end + self.layers.start - 1;
        let is_light = |&point: &[i32; 2]| {
            let is_end = point[0] == area.columns.start || point[0] + 1 == area.columns.end;
            if inner.contains(&point[0]) { self.is_light(point) } else { !is_end && self.has_glass(point) }
        };
        let lights = Set::from_iter(seen().filter(is_light));
        let is_surround = |&point: &[i32; 2]| {
            (area.columns.start + 1..area.columns.end - 1).contains(&point[0])
                && self.inwards(point).next().is_some_and(|(_, block)| !block.is_cube() && !block.is_door())
                && around(point).iter().any(|near| lights.contains(near))
        };
        let parts = Set::from_iter(seen().filter(|point| lights.contains(point) || is_surround(point)));
        let mut reached = Set::default();
        let groups = seen().filter(|point| lights.contains(point)).map(|start| {
            flood(&mut reached, [start], |point| around(point).into_iter().filter(|near| parts.contains(near)))
        });
        let mut windows: Vec<Panel> = Vec::new();
        for mut window in groups.filter(|group| !group.is_empty()).map(|group| Panel::around(&group)) {
            while let Some(index) = windows.iter().position(|other| other.overlaps(&window)) {
                let both = [windows.remove(index), window];
                window = Panel::around(&Vec::from_iter(both.iter().flat_map(Panel::points)));
            }
            windows.push(window);
        }
        joined(windows.into_iter().flat_map(|window| self.divided(window)).collect(), &lights)
    }

    /// A ribbon of glazing counts as a window in each column.
    fn divided(&self, window: Panel) -> Vec<Panel> {
        let width = window.columns.len() as i32;
        let repeats =
            window.columns.clone().skip(1).filter(|&column| {
                window.rows.clone().all(|row| self.has_same_shapes([column - 1, row], [column, row]))
            });
        if width <= RIBBON_WIDTHS[1] && (width < RIBBON_WIDTHS[0] || 2 * (repeats.count() as i32) < width) {
            return vec![window];
        }
        window.columns.map(|column| Panel { columns: column..column + 1, rows: window.rows.clone() }).collect()
    }

    pub fn has_same_shapes(&self, a: [i32; 2], b: [i32; 2]) -> bool {
        self.looks(a).zip(self.looks(b)).all(|(a, b)| a.shape == b.shape)
    }

    /// A ray of blank wall for a row: the most usual walling among the `sound` columns, and whatever runs along in front
    /// of most of the `seen` ones.
    pub fn blank(&self, row: i32, seen: &[i32], sound: &[i32]) -> Option<Sightline> {
        let is_walling = |&&column: &&i32| {
            let point = [column, row];
            !self.is_light(point) && self.inwards(point).all(|(_, block)| !block.is_door())
        };
        let outside = self.layers.end as usize - 1;
        let mut tally: Map<Vec<Look>, (usize, i32)> = Map::default();
        for &column in sound.iter().filter(is_walling) {
            tally.entry(self.looks([column, row]).skip(outside).collect()).or_insert((0, column)).0 += 1;
        }
        let merit = |&(count, column): &(usize, i32)| {
            let is_plain = self.inwards([column, row]).next().is_some_and(|(_, block)| block.is_cube());
            (is_plain || 3 * count > 2 * seen.len(), count, column)
        };
        let (_, column) = tally.into_values().max_by_key(merit)?;
        let course = |out: i32| {
            let blocks = Vec::from_iter(seen.iter().filter_map(|&column| self.get([column, row], out)));
            let alike = |block: &&SectionBlock| blocks.iter().filter(|other| other.token == block.token).count();
            blocks.iter().copied().max_by_key(alike).filter(|block| 2 * alike(block) > seen.len())
        };
        let block = |out: i32| if out > 0 { course(out) } else { self.get([column, row], out) };
        Some(self.layers.clone().map(|out| block(out).cloned()).collect())
    }

    pub fn set_ray(&mut self, point: [i32; 2], ray: &[Option<SectionBlock>]) {
        self.layers.clone().zip(ray).for_each(|(out, block)| self.set(point, out, block.clone()));
    }

    /// Draws in the buttresses that stand more than `most` in front of the face, under the row `eaves`.
    pub fn flatten(&mut self, eaves: i32, length: i32, most: i32) {
        for column in self.extent.columns.clone() {
            let depth = |row: i32| (1..self.layers.end).rev().find(|&out| self.get([column, row], out).is_some());
            let excess = (0..eaves).filter_map(depth).fold(most, i32::max) - most;
            let is_beyond = (column < -most && column != BLANK) || column >= length + most;
            let places = (0..eaves).flat_map(|row| (1..self.layers.end).map(move |out| ([column, row], out)));
            for (point, out) in Vec::from_iter(places) {
                let block = self.get(point, out + excess).or(self.get(point, 1).filter(|_| out == 1));
                self.set(point, out, block.filter(|_| !is_beyond).cloned());
            }
        }
    }

    /// The same wall, no thicker than `thickness`. What is glazed or shut further in is brought forward.
    pub fn thinned(&self, thickness: i32) -> Self {
        let innermost = 1 - thickness;
        Self::from_fn(self.extent.clone(), innermost..self.layers.end, |point, out| {
            if out > 0 {
                return self.get(point, out).cloned();
            }
            let shuts =
                |(_, block): &(i32, &SectionBlock)| block.is_cube() || block.token.is_glass() || block.is_door();
            let Some((depth, shut)) = self.inwards(point).find(shuts) else { return self.get(point, out).cloned() };
            match out - (innermost - depth).max(0) {
                layer if layer >= depth && (shut.is_cube() && out > innermost) => self.get(point, out).cloned(),
                // Tracery in front of the cube is worth more than the cube.
                layer if layer >= depth && shut.is_cube() => self.get(point, out).or(Some(shut)).cloned(),
                layer if layer >= depth => self.get(point, layer).cloned(),
                // Whatever stands behind the wall is furniture.
                layer => {
                    shut.is_cube().then(|| self.get(point, layer).filter(|own| own.is_cube()).unwrap_or(shut).clone())
                }
            }
        })
    }

    /// Shortens the shafts of the pinnacles that rise more than `most` rows over the row `eaves`. What is broad, or goes on to the
    /// top of the section, belongs to something else, and is cut off.
    pub fn lower_crest(&mut self, columns: Range<i32>, eaves: i32, most: i32) {
        let rows = self.extent.rows.clone();
        let is_filled = |point| self.layers.clone().any(|out| self.get(point, out).is_some());
        let top = |column: i32| (eaves + PARAPET..rows.end).rev().find(|&row| is_filled([column, row]));
        let tops = Vec::from_iter(columns.filter_map(|column| Some((column, top(column)? + 1))));
        for pinnacle in tops.chunk_by(|a, b| a.0 + 1 == b.0) {
            let top = pinnacle.iter().map(|(_, top)| *top).fold(0, i32::max);
            let is_wall = |&&(column, _): &&(i32, i32)| self.get([column, eaves + PARAPET + 1], 0).is_some();
            let is_foreign = (top == rows.end && top > eaves + CREST) || pinnacle.iter().filter(is_wall).count() >= 3;
            let cut = if is_foreign { top } else { top - eaves - most };
            for (&(column, _), row) in pinnacle.iter().flat_map(|own| (eaves + PARAPET..top).map(move |row| (own, row)))
            {
                self.copy_ray([column, row + cut.max(0)], [column, row]);
            }
        }
    }

    fn index(&self, point @ [column, row]: [i32; 2], out: i32) -> Option<usize> {
        let Panel { columns, rows } = &self.extent;
        let ray = (row - rows.start) * (columns.end - columns.start) + column - columns.start;
        (self.extent.contains(point) && self.layers.contains(&out))
            .then(|| (ray * (self.layers.end - self.layers.start) + out - self.layers.start) as usize)
    }
}

/// The two halves of a great window lean together over its middle mullion, and are one.
fn joined(mut windows: Vec<Panel>, lights: &Set<[i32; 2]>) -> Vec<Panel> {
    let lean = |window: &Panel| {
        let tops = window
            .columns
            .clone()
            .filter_map(|column| window.rows.clone().rfind(|&row| lights.contains(&[column, row])));
        let tops = Vec::from_iter(tops);
        tops.last().zip(tops.first()).map_or(0, |(right, left)| right - left)
    };
    for left in Vec::from_iter(windows.iter().filter(|window| lean(window) >= 2).cloned()) {
        let is_twin = |right: &Panel| {
            right.rows == left.rows && (1..=2).contains(&(right.columns.start - left.columns.end)) && lean(right) <= -2
        };
        if let Some(index) = windows.iter().position(is_twin) {
            windows[index].columns.start = left.columns.start;
            windows.retain(|window| *window != left);
        }
    }
    windows
}
