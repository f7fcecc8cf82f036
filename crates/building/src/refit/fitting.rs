//! Setting a design into an opening, and finding the blocks that this changes.

use std::collections::BTreeMap;

use lancet_blocks::{BlockState, Build, Direction, Kind, Pos, Transform, neighbours, settled};
use lancet_parts::Token;

use super::NewWindow;
use super::opening::{Elevation, Layers, REACH, WindowOpening};
use super::stonework::is_masonry;
use crate::tracery::Tracery;

/// The blocks that are being set in one opening.
struct Fitting<'a> {
    opening: &'a WindowOpening,
    old: Elevation<'a>,
    blocks: BTreeMap<Pos, BlockState>,
}

impl WindowOpening {
    pub(super) fn fitted(&self, build: &Build, design: &Tracery) -> NewWindow {
        let old = Elevation { build, embrasure: &self.embrasure };
        let mut fitting = Fitting { opening: self, old, blocks: BTreeMap::new() };
        fitting.clear_reveals();
        match self.layers {
            Layers::Flush => fitting.set_flush(design),
            Layers::Unglazed => fitting.set_tracery(design),
            Layers::Glazed { .. } | Layers::Applied => {
                fitting.set_tracery(design);
                fitting.glaze(self.layers.tracery() - 1);
            }
        }
        if self.layers == Layers::Applied {
            fitting.add_frame();
        }
        NewWindow { changes: fitting.changes() }
    }

    /// At a point of the embrasure.
    fn outline_token(&self, [x, y]: [i32; 2]) -> Token {
        self.outline.token(x - self.corner[0], y - self.corner[1])
    }

    /// The same in `design`, which may have been drawn for a flat foot.
    fn token(&self, design: &Tracery, point @ [x, y]: [i32; 2]) -> Token {
        let [x, y] = [x - self.corner[0], y - self.corner[1]];
        match (self.outline_token(point), design.token(x, y)) {
            (Token::SlabTop, Token::Full) => Token::Full,
            (Token::Air, token) | (token, _) => token,
        }
    }

    fn points(&self) -> impl Iterator<Item = [i32; 2]> {
        self.cells.iter().filter(|(_, is_in)| **is_in).map(|([x, y, _], _)| [x as i32, y as i32])
    }
}

impl Fitting<'_> {
    /// Pots, lanterns, shutters and all else that is neither stone nor glass stay where they are.
    fn set(&mut self, point: [i32; 2], out: i32, state: BlockState) {
        let is_free =
            |old: &BlockState| is_masonry(old) || matches!(Kind::of(old), Kind::Air | Kind::Pane | Kind::Glass);
        let is_sheltered = self.opening.wall_to_cut > 0 && out <= 0;
        let is_plain_wall =
            |old: &BlockState| is_sheltered && Kind::of(old) == Kind::Full && old.get("facing").is_none();
        if self.old.state(point, out).is_some_and(|old| is_free(old) || is_plain_wall(old)) {
            self.blocks.insert(self.opening.embrasure.cell(point, out), state);
        }
    }

    /// A block that has that shape already stays, so that a mixed wall keeps its mix.
    fn set_stone(&mut self, point: [i32; 2], out: i32, token: Token) {
        let old = self.old.state(point, out).map(Kind::of);
        let is_there = match token {
            Token::WallPost | Token::Wall => matches!(old, Some(Kind::Wall | Kind::Fence)),
            _ => self.old.token(point, out) == token,
        };
        if !is_there {
            let turn = Transform::turns(Direction::South.turns_to(self.opening.facing()));
            self.set(point, out, turn.state(&self.opening.stonework.block(token)));
        }
    }

    /// Takes old tracery out of the other layers, and cuts through those of a blank wall.
    fn clear_reveals(&mut self) {
        let WindowOpening { layers, wall_to_cut, .. } = *self.opening;
        for point in self.opening.points() {
            for out in 1 - wall_to_cut..-1 {
                self.set_stone(point, out, self.opening.outline_token(point));
            }
        }
        if wall_to_cut > 1 {
            let sill = Vec::from_iter(self.opening.points().filter(|[_, y]| *y == 0));
            sill.into_iter().for_each(|[x, _]| self.set_stone([x, -1], 0, Token::StairBottom(Direction::North)));
        }
        let is_own = |out: i32| out == 0 || out == layers.tracery();
        let sides = [-1, 1].map(|side| (1..=REACH).map(move |step| side * step));
        let reveals =
            sides.into_iter().flat_map(|side| side.take_while(|&out| is_own(out) || self.old.has_reveal(out)));
        for out in Vec::from_iter(reveals.filter(|&out| !is_own(out) && wall_to_cut == 0 && self.old.has_mullions(out)))
        {
            for point in self.opening.points().filter(|&point| self.opening.outline_token(point) == Token::Air) {
                if self.old.state(point, out).is_some_and(|old| is_masonry(old) && Kind::of(old) != Kind::Full) {
                    self.set(point, out, BlockState::air());
                }
            }
        }
    }

    fn set_tracery(&mut self, design: &Tracery) {
        for point in self.opening.points() {
            self.set_stone(point, self.opening.layers.tracery(), self.opening.token(design, point));
        }
    }

    fn set_flush(&mut self, design: &Tracery) {
        let outline = &self.opening.outline;
        let is_slanted = self.opening.embrasure.is_slanted();
        // A foot that is shaped like the head gets the head's tracery, upside down.
        let is_reflected = outline.foot() > 0 && !outline.is_round();
        for point @ [x, y] in self.opening.points() {
            let row = if is_reflected { y.max(outline.height - 1 - y) } else { y };
            match (self.opening.outline_token(point), self.opening.token(design, [x, row])) {
                (Token::Air, Token::Air) => self.set_glass(point, 0),
                (Token::Air | Token::WallPost, _) if self.old.state(point, 0).map(Kind::of) == Some(Kind::Wall) => {}
                // Blocks of glass on a slant may meet only by their edges, where a wall would leave a gap.
                (Token::Air | Token::WallPost, _) if is_slanted && self.old.token(point, 0) == Token::Glass => {
                    self.set_stone(point, 0, Token::Full)
                }
                (Token::Air | Token::WallPost, _) => self.set(point, 0, self.opening.stonework.bar_among_glass()),
                (lining, _) => self.set_stone(point, 0, lining),
            }
        }
    }

    /// A whole sheet, which meets whole blocks on either side.
    fn glaze(&mut self, out: i32) {
        let old = self.old;
        for point @ [x, y] in self.opening.points() {
            if self.old.token(point, out).is_glass() {
                continue;
            }
            self.set_glass(point, out);
            for beside in [[x - 1, y], [x + 1, y]].into_iter().filter(|&beside| !old.contains(beside)) {
                if self
                    .old
                    .state(beside, out)
                    .is_some_and(|old| matches!(Kind::of(old), Kind::Stairs | Kind::Slab | Kind::Fence))
                {
                    self.set_stone(beside, out, Token::Full);
                }
            }
        }
    }

    /// In the colour of the old glass there, or else of the nearest. Left and right choose alike.
    fn set_glass(&mut self, point @ [x, y]: [i32; 2], out: i32) {
        let last = self.opening.cells.size()[0] as i32 - 1;
        let glass = self.old.points().filter(|&own| self.old.token(own, 0).is_glass());
        let nearest = match self.old.token(point, 0).is_glass() {
            true => Some(point),
            false => glass.min_by_key(|&[a, b]| ((a - x).pow(2) + (b - y).pow(2), b, (2 * a - last).abs())),
        };
        let glass = nearest.and_then(|own| self.old.state(own, 0)).unwrap_or(&self.opening.stonework.glass);
        self.set(point, out, glass.clone());
    }

    /// Shafts, an arch and a sill for tracery that stands before the wall, where nothing is built.
    fn add_frame(&mut self) {
        let WindowOpening { outline, corner, .. } = self.opening;
        for ([x, y], token) in outline.frame() {
            let point = [x + corner[0], y + corner[1]];
            let is_jamb = token == Token::Full && outline.contains(x, y - 1) == outline.contains(x, y + 1);
            let token = match token {
                _ if outline.contains(x, y + 1) => Token::StairTop(Direction::North),
                _ if is_jamb => Token::WallPost,
                _ => token,
            };
            if self.old.token(point, 1) == Token::Air && !self.old.contains(point) {
                self.set_stone(point, 1, token);
            }
        }
    }

    /// The blocks that differ from the old, joined as the game joins them. Their neighbours join them in turn.
    fn changes(mut self) -> Vec<(Pos, BlockState)> {
        let build = self.old.build;
        self.blocks.retain(|&pos, state| *state != build[pos]);
        let around = self.opening.region.grown(1, build.size());
        let state_at = |pos: Pos| self.blocks.get(&pos).unwrap_or(&build[pos]).clone();
        let after = settled(&Build::from_fn(around.size(), |pos| state_at(around.locate(pos))));
        let is_touched = |pos: Pos| {
            let is_set = |step| build.cells().beside(pos, step).is_some_and(|next| self.blocks.contains_key(&next));
            let joins = matches!(Kind::of(&build[pos]), Kind::Wall | Kind::Fence | Kind::Pane);
            self.blocks.contains_key(&pos) || joins && neighbours::AROUND.into_iter().any(is_set)
        };
        let cells = after.cells().iter().map(|(own, _)| (around.locate(own), &after[own]));
        let changed =
            cells.filter(|&(pos, state)| self.opening.region.contains(pos) && is_touched(pos) && *state != build[pos]);
        changed.map(|(pos, state)| (pos, state.clone())).collect()
    }
}
