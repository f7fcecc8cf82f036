//! From pieces to blocks: loose pieces are dropped, materials chosen, and shapes joined as the game would join them.

use lancet_blocks::neighbours::{AROUND, Neighbourhood};
use lancet_blocks::{BlockState, Build, Direction, Grid, Kind, PaletteIndex, Pos, game};
use lancet_parts::Token;

use crate::canvas::Canvas;
use crate::geometry::{Cell, Map, Set, cell, flood};
use crate::material::{Palette, Weathering};
use crate::piece::{Piece, Role};
use crate::site::Site;

const VOID: PaletteIndex = 0;
const AIR: PaletteIndex = 1;

/// The build, and the cell at its minimum corner. Only the cells that `is_wanted` are in it.
pub fn finish(
    site: &Site,
    canvas: &Canvas,
    palettes: &[Palette],
    seed: u64,
    is_wanted: impl Fn(Cell) -> bool,
) -> (Build, Cell) {
    let blocks = standing(canvas, &is_wanted);
    let air = Vec::from_iter(
        canvas.iter().filter(|&(at, piece)| piece.is_air() && piece != Piece::KeptOutside && is_wanted(at)),
    );
    let min = [0, 1, 2].map(|axis| blocks.iter().map(|at| at[axis]).min().unwrap_or(0));
    let max = [0, 1, 2].map(|axis| blocks.iter().map(|at| at[axis]).max().unwrap_or(0));
    let position = |at: Cell| -> Pos { [0, 1, 2].map(|axis| (at[axis] - min[axis]) as usize) };

    let mut cells = Grid::filled(position(max).map(|last| last + 1), VOID);
    let rooms = site.all_columns().flat_map(|(at, column)| (column.bottom..=column.tile.y).map(move |y| cell(at, y)));
    for at in rooms.filter(|&at| is_wanted(at)).chain(air.into_iter().map(|(at, _)| at)) {
        if cells.contains(position(at)) {
            cells[position(at)] = AIR;
        }
    }
    let walling = blocks.iter().filter(|&&at| canvas.get(at).and_then(Piece::role) == Some(Role::Walls));
    let weathering = Weathering::new(walling.map(|at| at[1]), seed);
    let mut states = States::new();
    let mut chosen = Map::default();
    for (at, piece) in blocks.iter().filter_map(|&at| Some((at, canvas.get(at)?))) {
        let choice = choose(piece, at, palettes, &weathering);
        cells[position(at)] =
            *chosen.entry((piece, choice)).or_insert_with(|| states.index(state_of(piece, choice, canvas, palettes)));
    }
    settle(&mut cells, &mut states, blocks.into_iter().map(position).collect());
    (states.into_build(cells), min)
}

/// The blocks that are joined to the ground by faces or edges.
fn standing(canvas: &Canvas, is_wanted: &impl Fn(Cell) -> bool) -> Vec<Cell> {
    let all = (0..27).map(|index| [index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1]);
    let steps = Vec::from_iter(all.filter(|step: &Cell| step.contains(&0) && *step != [0; 3]));
    let is_block = |at: &Cell| canvas.holds_block(*at) && is_wanted(*at);
    let ground = canvas.iter().map(|(at, _)| at).filter(|at| at[1] == 0).filter(is_block);
    flood(&mut Set::default(), ground, |at| {
        steps.iter().map(move |step| [0, 1, 2].map(|axis| at[axis] + step[axis])).filter(is_block)
    })
}

/// Which block of its mix a piece is built of.
fn choose(piece: Piece, at: Cell, palettes: &[Palette], weathering: &Weathering) -> usize {
    let Piece::Block { token, role, palette } = piece else { return 0 };
    let mix = palettes[usize::from(palette)].mix(role, token);
    if mix.len() == 1 {
        return 0;
    }
    let mut left = weathering.wear(role, at) * mix.iter().map(|(_, share)| share).sum::<u32>() as f32;
    let passed = mix.iter().take_while(|(_, share)| {
        left -= *share as f32;
        left >= 0.0
    });
    passed.count().min(mix.len() - 1)
}

fn state_of(piece: Piece, choice: usize, canvas: &Canvas, palettes: &[Palette]) -> BlockState {
    let facing = |state: BlockState, facing: Direction| state.with("facing", facing.name());
    let state = match piece {
        Piece::Block { token, role, palette } => {
            let block = palettes[usize::from(palette)].mix(role, token)[choice].0.clone();
            match token {
                Token::SlabBottom => block.with("type", "bottom"),
                Token::SlabTop => block.with("type", "top"),
                Token::StairBottom(way) => facing(block, way).with("half", "bottom"),
                Token::StairTop(way) => facing(block, way).with("half", "top"),
                Token::GateClosed(way) => facing(block, way),
                Token::GateOpen(way) | Token::TrapOpen(way) => facing(block, way).with("open", true),
                Token::TrapTopClosed => block.with("half", "top"),
                _ => block,
            }
        }
        Piece::Door { facing: way, is_upper, hinges_right, palette } => {
            facing(palettes[usize::from(palette)].door().clone(), way)
                .with("half", if is_upper { "upper" } else { "lower" })
                .with("hinge", if hinges_right { "right" } else { "left" })
        }
        Piece::Ladder { facing: way } => facing(BlockState::new("ladder"), way),
        Piece::Exact(number) | Piece::Copied { number, .. } => canvas.exact_state(number).clone(),
        Piece::KeptRoom | Piece::Open | Piece::KeptOutside => BlockState::air(),
    };
    game::complete(state)
}

/// Stairs first, as the rest join their backs, and then from the top down, as a wall depends on what it carries.
fn settle(cells: &mut Grid<PaletteIndex>, states: &mut States, mut positions: Vec<Pos>) {
    let kind = |states: &States, index: PaletteIndex| states.kinds[usize::from(index)];
    positions.retain(|&pos| !matches!(kind(states, cells[pos]), Kind::Full | Kind::Glass | Kind::Slab));
    positions.sort_by_key(|&pos| (kind(states, cells[pos]) != Kind::Stairs, std::cmp::Reverse(pos[1])));
    let mut known = Map::default();
    for pos in positions {
        let around = AROUND.map(|step| cells.beside(pos, step).map_or(VOID, |near| cells[near]));
        let here = cells[pos];
        cells[pos] = *known.entry((here, around)).or_insert_with(|| {
            let state = |index: PaletteIndex| &states.all[usize::from(index)];
            let neighbourhood =
                Neighbourhood { here: state(here), around: AROUND.into_iter().zip(around.map(state)).collect() };
            let settled = neighbourhood.settled();
            states.index(settled)
        });
    }
}

/// A palette that lists each state once.
struct States {
    all: Vec<BlockState>,
    kinds: Vec<Kind>,
    indexes: Map<BlockState, PaletteIndex>,
}

impl States {
    fn new() -> Self {
        let mut states = Self { all: Vec::new(), kinds: Vec::new(), indexes: Map::default() };
        states.index(BlockState::new("structure_void"));
        states.index(BlockState::air());
        states
    }

    fn index(&mut self, state: BlockState) -> PaletteIndex {
        *self.indexes.entry(state).or_insert_with_key(|state| {
            self.kinds.push(Kind::of(state));
            self.all.push(state.clone());
            (self.all.len() - 1) as PaletteIndex
        })
    }

    fn into_build(self, cells: Grid<PaletteIndex>) -> Build {
        Build::new(self.all, cells)
    }
}
