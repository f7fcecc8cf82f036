//! From the blocks of a section to the pieces of a building.

use lancet_blocks::{BlockState, Direction, Kind, Mirror, Transform, game};
use lancet_parts::Token;

use crate::generator::works::Works;
use crate::geometry::Map;
use crate::material::Material;
use crate::piece::{Piece, Role, turned};
use crate::section::SectionBlock;
use crate::site::Body;
use crate::style::Mark;

/// How a section is set on a building.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Aspect {
    pub front: Direction,
    pub is_mirrored: bool,
    /// Whether it is of the roof, and so gives way to another material for that.
    pub is_roof: bool,
}

/// Remembers each piece, as turning a state is slow.
pub struct Copier<'a> {
    body: &'a Body<'a>,
    pieces: Map<(BlockState, Aspect), Piece>,
    cuts: Map<(BlockState, Token), Piece>,
}

impl<'a> Copier<'a> {
    pub fn new(body: &'a Body<'a>) -> Self {
        Self { body, pieces: Map::default(), cuts: Map::default() }
    }

    pub fn piece(&mut self, works: &mut Works, block: &SectionBlock, aspect: Aspect) -> Piece {
        let body = self.body;
        let state = match &block.mark {
            Mark::Exact(state) => state,
            Mark::Block(role, token) => {
                return body
                    .piece(*role, turned(if aspect.is_mirrored { token.mirrored() } else { *token }, aspect.front));
            }
            _ => return Piece::Open,
        };
        *self.pieces.entry((state.clone(), aspect)).or_insert_with(|| {
            let transform = Transform {
                mirror: aspect.is_mirrored.then_some(Mirror::X),
                quarter_turns: Direction::South.turns_to(aspect.front),
            };
            let materials = &body.style.materials;
            let is_of = |material: &Option<Material>| {
                material.iter().flat_map(Material::blocks).any(|(own, _)| own.name() == state.name())
            };
            let role = match block.token {
                token if token.is_glass() && state.name().contains("glass") => Role::Glass,
                Token::Pane => Role::Iron,
                _ if aspect.is_roof => Role::Roof,
                _ if is_of(&materials.walls) => Role::Walls,
                _ if is_of(&materials.roof) && !is_of(&materials.dressings) => Role::Roof,
                _ => Role::Dressings,
            };
            copied(works, body, transform.state(state), role)
        })
    }

    /// The material of a block of the roof, in another shape. `token` is as it stands in the building.
    pub fn recut(&mut self, works: &mut Works, block: Option<&SectionBlock>, token: Token) -> Piece {
        let body = self.body;
        let plain = body.piece(Role::Roof, token);
        let Some(state) = block.and_then(SectionBlock::state) else { return plain };
        *self
            .cuts
            .entry((state.clone(), token))
            .or_insert_with(|| cut(state, token).map_or(plain, |state| copied(works, body, state, Role::Roof)))
    }
}

/// A block of the building in another shape, if the game has that shape in its material.
pub fn reshaped(works: &mut Works, piece: Piece, token: Token) -> Option<Piece> {
    match piece {
        Piece::Block { role, palette, .. } => Some(Piece::Block { token, role, palette }),
        Piece::Copied { number, role, palette, .. } => {
            let state = cut(works.canvas.exact_state(number), token)?;
            Some(Piece::Copied { number: works.canvas.number(state), token, role, palette })
        }
        _ => None,
    }
}

fn copied(works: &mut Works, body: &Body, state: BlockState, role: Role) -> Piece {
    let token = Token::of(&state);
    Piece::Copied { number: works.canvas.number(state), token, role, palette: body.palette }
}

/// The stairs, the slab or the whole block of the same material as `state`, if the game has one.
fn cut(state: &BlockState, token: Token) -> Option<BlockState> {
    let (kind, endings): (_, &[&str]) = match token {
        Token::StairBottom(_) | Token::StairTop(_) => (Kind::Stairs, &["_stairs"]),
        Token::SlabBottom | Token::SlabTop => (Kind::Slab, &["_slab"]),
        _ if matches!(Kind::of(state), Kind::Full | Kind::Glass) => return Some(state.clone()),
        _ => (Kind::Full, &["_planks", "s", "_block", ""]),
    };
    let stem = ["_stairs", "_slab", "_planks", "_block"]
        .iter()
        .fold(state.name(), |stem, ending| stem.trim_end_matches(ending));
    let names = [stem, stem.trim_end_matches('s')]
        .into_iter()
        .flat_map(|stem| endings.iter().map(move |ending| format!("{stem}{ending}")));
    let exists = |block: &BlockState| game::block(block).is_some() || block.name() == state.name();
    let block = names.map(|name| BlockState::new(&name)).find(|block| exists(block) && Kind::of(block) == kind)?;
    Some(match token {
        Token::StairBottom(way) => block.with("facing", way.name()).with("half", "bottom"),
        Token::StairTop(way) => block.with("facing", way.name()).with("half", "top"),
        Token::SlabBottom => block.with("type", "bottom"),
        Token::SlabTop => block.with("type", "top"),
        _ => block,
    })
}
