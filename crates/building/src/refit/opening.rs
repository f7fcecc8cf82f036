//! Reading an old window: its outline, and which layers take the new tracery and the glass.

use lancet_blocks::Direction::West;
use lancet_blocks::{BlockState, Build, Direction, Grid, Kind, Region, Transform, positions};
use lancet_parts::{Embrasure, Token};

use super::RefitOptions;
use super::stonework::{Stock, Stonework, is_glass};
use crate::tracery::Archway;

/// How many layers on each side of the glass may hold a part of a window.
pub(super) const REACH: i32 = 2;

/// Why a window stays as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Unfit {
    #[error("too small for other tracery")]
    Small,
    #[error("too small for tracery among its glass, unless that is deepened")]
    Shallow,
    #[error("not the same on the left and the right")]
    Lopsided,
    #[error("filled with bars, and not with glass")]
    Barred,
    #[error("only partly inside the box")]
    CutByBox,
}

/// Where the tracery and the glass stand, in layers outwards from the embrasure's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layers {
    /// Both in that layer, as the wall has no other.
    Flush,
    /// The tracery in this layer, and the glass in the one behind it.
    Glazed {
        tracery: i32,
    },
    /// The tracery stands before the face of the wall, in a frame of its own.
    Applied,
    Unglazed,
}

impl Layers {
    pub fn tracery(self) -> i32 {
        match self {
            Self::Flush | Self::Unglazed => 0,
            Self::Glazed { tracery } => tracery,
            Self::Applied => 1,
        }
    }
}

/// An opening that is to get a new window.
#[derive(Clone, Debug)]
pub struct WindowOpening {
    /// With one block of frame. No block changes outside it.
    pub region: Region,
    /// Shared by the repeats of one outline, and counted from 0.
    pub group: usize,
    pub(super) embrasure: Embrasure,
    /// Those of the embrasure's cells that the window shows in.
    pub(super) cells: Grid<bool>,
    pub(super) outline: Archway,
    /// Where the outline's lower left corner is in the embrasure.
    pub(super) corner: [i32; 2],
    pub(super) layers: Layers,
    /// How many layers of blank wall are to be cut through. 0 for an old window.
    pub(super) wall_to_cut: i32,
    pub(super) stonework: Stonework,
    /// Why it is left, if no other design fits it.
    pub unfitness: Unfit,
}

/// A build as it is seen from before one embrasure.
#[derive(Clone, Copy)]
pub(super) struct Elevation<'a> {
    pub build: &'a Build,
    pub embrasure: &'a Embrasure,
}

impl<'a> Elevation<'a> {
    pub fn state(self, point: [i32; 2], out: i32) -> Option<&'a BlockState> {
        let pos = self.embrasure.cell(point, out);
        self.build.cells().contains(pos).then(|| &self.build[pos])
    }

    /// As if the window faced south. There is air outside the build.
    pub fn token(self, point: [i32; 2], out: i32) -> Token {
        let turn = Transform::turns(self.embrasure.facing.turns_to(Direction::South));
        self.state(point, out).map_or(Token::Air, |state| match Kind::of(state) {
            Kind::Stairs => Token::of(&turn.state(state)),
            _ => Token::of(state),
        })
    }

    pub fn contains(self, [x, y]: [i32; 2]) -> bool {
        let pos = [x as usize, y as usize, 0];
        self.embrasure.cells.contains(pos) && self.embrasure.cells[pos]
    }

    pub fn points(self) -> impl Iterator<Item = [i32; 2]> {
        self.embrasure.cells.iter().filter(|(_, is_in)| **is_in).map(|([x, y, _], _)| [x as i32, y as i32])
    }

    /// The cells round the opening. One at a corner of a step comes twice.
    pub fn frame(self) -> impl Iterator<Item = [i32; 2]> {
        let beside = |[x, y]: [i32; 2]| [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]];
        self.points().flat_map(beside).filter(move |&point| !self.contains(point))
    }

    fn share(self, points: impl Iterator<Item = [i32; 2]>, out: i32, test: impl Fn(Token) -> bool) -> f32 {
        let passes = Vec::from_iter(points.map(|point| test(self.token(point, out))));
        passes.iter().filter(|&&passes| passes).count() as f32 / passes.len().max(1) as f32
    }

    /// Whether the opening goes on through the layer `out`, between jambs.
    pub fn has_reveal(self, out: i32) -> bool {
        self.is_pierced(out) && self.share(self.frame(), out, |token| !token.is_open()) >= 0.75
    }

    fn is_pierced(self, out: i32) -> bool {
        !self.embrasure.is_slanted()
            && self.share(self.points(), out, |token| token == Token::Full) < 0.6
            && self.points().all(|point| self.state(point, out).is_some())
    }

    /// Whether mullions stand in the layer `out`.
    pub fn has_mullions(self, out: i32) -> bool {
        self.is_pierced(out) && (0..self.embrasure.cells.size()[0]).any(|x| self.has_upright(x as i32, out))
    }

    /// Whether a mullion or a shaft stands in the column `x` of the layer `out`.
    fn has_upright(self, x: i32, out: i32) -> bool {
        let is_upright =
            |point| self.state(point, out).is_some_and(|state| matches!(Kind::of(state), Kind::Wall | Kind::Fence));
        let height = self.embrasure.cells.size()[1] as i32;
        (0..height).filter(|&y| self.contains([x, y]) && is_upright([x, y])).count() as i32 >= (height / 3).max(2)
    }

    fn glass(self) -> impl Iterator<Item = &'a BlockState> {
        self.points().filter_map(move |point| self.state(point, 0)).filter(|state| Token::of(state).is_glass())
    }

    /// The cells that are not hidden by the jambs, their shafts and the arch of the layer `out`.
    fn shown_through(self, out: i32) -> Grid<bool> {
        let cells = &self.embrasure.cells;
        let [width, height, _] = cells.size();
        let has_shafts = width >= 3 && [0, width - 1].into_iter().all(|x| self.has_upright(x as i32, out));
        let is_clear = |x: usize, y: usize| {
            let token = self.token([x as i32, y as i32], out);
            let is_sill = matches!(token, Token::StairBottom(Direction::North | Direction::South));
            let is_shaft = has_shafts && (x == 0 || x == width - 1);
            cells[[x, y, 0]] && token != Token::Full && !is_sill && !is_shaft
        };
        let spans = Vec::from_iter(
            (0..height).map(|y| (0..width).find(|&x| is_clear(x, y)).zip((0..width).rfind(|&x| is_clear(x, y)))),
        );
        let is_in_row = |x: usize, y: usize| spans[y].is_some_and(|(first, last)| (first..=last).contains(&x));
        Grid::from_fn(cells.size(), |[x, y, _]| {
            (0..=y).any(|y| is_in_row(x, y)) && (y..height).any(|y| is_in_row(x, y))
        })
    }

    fn layers(self, options: &RefitOptions) -> Layers {
        let is_free = |point| self.state(point, 1).is_some_and(|state| Kind::of(state) == Kind::Air);
        let has_thin_frame = |out| self.share(self.frame(), out, |token| token == Token::Full) < 1.0;
        match self.glass().next() {
            None => Layers::Unglazed,
            Some(_) if self.has_reveal(1) || self.has_mullions(1) => Layers::Glazed { tracery: 1 },
            Some(_)
                if self.has_reveal(-1)
                    && !has_thin_frame(-1)
                    && self.points().all(|point| self.token(point, -1) == Token::Air) =>
            {
                Layers::Glazed { tracery: 0 }
            }
            Some(_) if options.deepens && !self.embrasure.is_slanted() && self.points().all(is_free) => Layers::Applied,
            Some(_) => Layers::Flush,
        }
    }
}

impl WindowOpening {
    pub fn facing(&self) -> Direction {
        self.embrasure.facing
    }

    /// Of the opening between its jambs.
    pub fn size(&self) -> [usize; 2] {
        [self.outline.width, self.outline.height].map(|extent| extent as usize)
    }

    pub(super) fn read(
        build: &Build,
        mut embrasure: Embrasure,
        stock: &Stock,
        options: &RefitOptions,
    ) -> Result<Self, Unfit> {
        // Tracery says better than the sky does which side is the front.
        let seen = Elevation { build, embrasure: &embrasure };
        if seen.has_mullions(-1) && !seen.has_mullions(1) && seen.glass().next().is_some() {
            embrasure = embrasure.reversed();
        }
        let old = Elevation { build, embrasure: &embrasure };
        if 2 * old.glass().filter(|state| !is_glass(state)).count() > old.glass().count() {
            return Err(Unfit::Barred);
        }
        let layers = old.layers(options);
        let lining_layer = if layers == Layers::Applied { 0 } else { layers.tracery() };
        let cells = if lining_layer == 1 { old.shown_through(1) } else { embrasure.cells.clone() };
        let shown = Region::around(positions(cells.size()).filter(|&pos| cells[pos])).ok_or(Unfit::Small)?;
        let [width, height, _] = shown.size();
        let own = Grid::from_fn(shown.size(), |pos| cells[shown.locate(pos)]);
        if height < 2 {
            return Err(Unfit::Small);
        }
        if own.iter().any(|([x, y, z], &is_in)| own[[width - 1 - x, y, z]] != is_in) {
            return Err(Unfit::Lopsided);
        }
        let corner = [shown.min[0] as i32, shown.min[1] as i32];
        let lining = Grid::from_fn(own.size(), |[x, y, _]| {
            old.token([corner[0] + x as i32, corner[1] + y as i32], lining_layer)
        });
        let step = if layers == Layers::Flush { Token::WallPost } else { Token::StairTop(West) };
        let outline = Archway::of_cells(&own, &lining, step);
        if outline.is_round() && width < 5 {
            return Err(Unfit::Small);
        }
        let outline = match options.head.and_then(|head| outline.inscribed(head)) {
            Some(inscribed) if layers == Layers::Flush => inscribed.lined_with(Token::WallPost),
            inscribed => inscribed.unwrap_or(outline),
        };
        let is_part = |&out: &i32| {
            (layers.tracery() - 1..=layers.tracery()).contains(&out) && layers != Layers::Flush || old.has_reveal(out)
        };
        let [back, front] = [-1, 1].map(|side| side * (1..=REACH).take_while(|n| is_part(&(side * n))).count() as i32);
        let region = framed_region(build, &embrasure, [back, front]);
        let stonework = Stonework::round(old, layers, stock);
        let could_deepen = layers != old.layers(&RefitOptions { deepens: true, ..options.clone() });
        let unfitness = if could_deepen { Unfit::Shallow } else { Unfit::Small };
        Ok(Self { region, group: 0, cells, outline, corner, layers, wall_to_cut: 0, stonework, unfitness, embrasure })
    }
}

/// The box of an opening and its frame, between two layers.
pub(super) fn framed_region(build: &Build, embrasure: &Embrasure, layers: [i32; 2]) -> Region {
    if embrasure.is_slanted() {
        return embrasure.region.grown(1, build.size());
    }
    let [width, height, _] = embrasure.cells.size().map(|extent| extent as i32);
    let corners = [embrasure.cell([-1, -1], layers[0]), embrasure.cell([width, height], layers[1])];
    let inside = |pos: [usize; 3]| {
        std::array::from_fn(|axis| (pos[axis].cast_signed().max(0) as usize).min(build.size()[axis] - 1))
    };
    Region::around(corners.map(inside)).unwrap_or(embrasure.region)
}
