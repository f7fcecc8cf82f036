//! What resizing needs to know of a block.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use lancet_blocks::neighbours::{DOWN, Step, UP};
use lancet_blocks::{BlockState, Direction, Kind, game, is_plant, shape};

/// A bit for each eighth of a cell. Bit `x + 2y + 4z` is the eighth that lies at those ends of the axes.
pub type Eighths = u8;

/// The eighths at the lower end of each axis.
pub const LOWER_HALF: [Eighths; 3] = [0b0101_0101, 0b0011_0011, 0b0000_1111];

/// Words in the names of ground and of what grows on it.
const LANDSCAPE: [&str; 12] =
    ["dirt", "fern", "grass", "gravel", "leaves", "moss", "mycelium", "podzol", "sand", "snow", "vine", "water"];
/// The last words of blocks that hold something, even where a file has no block entity for them.
const HOLDERS: [&str; 7] = ["barrel", "bed", "chest", "sign", "spawner", "vault", "box"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Air,
    Landscape,
    /// Lamps, furniture and the like.
    Fitting,
    Door,
    Glazing,
    /// What walls, floors and roofs are made of.
    Masonry,
}

impl Class {
    pub fn is_building(self) -> bool {
        matches!(self, Self::Door | Self::Glazing | Self::Masonry)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Traits {
    pub class: Class,
    pub kind: Kind,
    /// Equal for blocks that look alike but for their material and their joints.
    pub shape: u16,
    /// A hash of the name.
    pub material: u16,
    /// What keeps the weather out. Panes, doors and other thin blocks count as whole.
    pub solid: Eighths,
}

impl Traits {
    pub fn of(state: &BlockState) -> Self {
        let kind = Kind::of(state);
        let is_landscape =
            || state.short_name().split('_').any(|word| LANDSCAPE.contains(&word)) || is_plant(&shape(state));
        let class = match kind {
            Kind::Air => Class::Air,
            Kind::Glass | Kind::Pane => Class::Glazing,
            Kind::Full | Kind::Other if is_landscape() => Class::Landscape,
            Kind::Decorative if state.get("hinge").is_some() || state.name().ends_with("_door") => Class::Door,
            Kind::Decorative | Kind::Other => Class::Fitting,
            _ => Class::Masonry,
        };
        let solid = match kind {
            Kind::Air => 0,
            Kind::Stairs | Kind::Slab => eighths(state),
            _ => Eighths::MAX,
        };
        let variant = match kind {
            Kind::Trapdoor if state.is("open", "true") => 2 + state.facing() as u16,
            Kind::Trapdoor => u16::from(state.is("half", "top")),
            _ => u16::from(solid),
        };
        let material = FixedState::default().hash_one(state.name()) as u16;
        Self { class, kind, shape: (kind as u16) << 8 | variant, material, solid }
    }
}

fn eighths(state: &BlockState) -> Eighths {
    let boxes = shape(state);
    let is_solid = |bit: &u8| boxes.iter().any(|part| part.contains([0, 1, 2].map(|axis| 4 + 8 * (bit >> axis & 1))));
    (0..8).filter(is_solid).map(|bit| 1 << bit).sum()
}

pub fn is_holder(state: &BlockState) -> bool {
    state.short_name().rsplit('_').next().is_some_and(|word| HOLDERS.contains(&word))
}

/// The way to the block that `state` stands or hangs on, if it breaks or falls without one.
pub fn support(state: &BlockState) -> Option<Step> {
    let name = state.short_name();
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    let behind = state.facing().opposite().step();
    match Kind::of(state) {
        Kind::Full => ends_in(&["sand", "gravel", "concrete_powder"]).then_some(DOWN),
        Kind::Decorative | Kind::Other => match state.get("face").or(state.get("attachment")) {
            Some("floor") => Some(DOWN),
            Some("ceiling") => Some(UP),
            Some("wall") => Some(behind),
            Some(_) => Some(state.facing().step()),
            None if ends_in(&["wall_hanging_sign", "chain", "rod", "water", "lava", "light", "cobweb"]) => None,
            None if state.is("hanging", "true") || ends_in(&["hanging_sign", "hanging_roots"]) => Some(UP),
            None if name.contains("wall_") || ends_in(&["ladder", "hook"]) => Some(behind),
            None if ends_in(&["vine", "lichen", "vein"]) => {
                Direction::ALL.into_iter().find(|side| state.joins(*side)).map(Direction::step).or(Some(UP))
            }
            None => Some(DOWN),
        },
        _ => None,
    }
}

/// The way to the other half of a door, a bed, a large chest or a tall plant.
pub fn partner(state: &BlockState) -> Option<Step> {
    let facing = state.facing();
    match (state.get("half"), state.get("part"), state.get("type")) {
        (Some("lower"), ..) => Some(UP),
        (Some("upper"), ..) => Some(DOWN),
        (_, Some("foot"), _) => Some(facing.step()),
        (_, Some("head"), _) => Some(facing.opposite().step()),
        (.., Some("left")) => Some(facing.clockwise().step()),
        (.., Some("right")) => Some(facing.anticlockwise().step()),
        _ => None,
    }
}

/// The cube, slab or straight stairs that fills `solid`, in the material of a slab or of stairs.
///
/// A mod's block is used only if `palette` has it.
pub fn recut(state: &BlockState, solid: Eighths, palette: &[BlockState]) -> Option<BlockState> {
    let stem = state.name().strip_suffix("_stairs").or(state.name().strip_suffix("_slab"))?;
    let named = |ending: &str| {
        let block = BlockState::new(&format!("{stem}{ending}"));
        let exists = game::block(&block).is_some() || palette.iter().any(|used| used.name() == block.name());
        exists.then(|| game::complete(block))
    };
    let slab = |half: &str| Some(named("_slab")?.with("type", half));
    match solid {
        Eighths::MAX => ["_planks", "s", "", "_block"].into_iter().find_map(named).or_else(|| slab("double")),
        _ if solid == LOWER_HALF[1] => slab("bottom"),
        _ if solid == !LOWER_HALF[1] => slab("top"),
        _ => {
            let stairs = named("_stairs")?.with("shape", "straight");
            let turns = Direction::ALL.map(|side| stairs.clone().with("facing", side.name()));
            let mut all =
                turns.into_iter().flat_map(|turn| ["bottom", "top"].map(|half| turn.clone().with("half", half)));
            all.find(|stairs| eighths(stairs) == solid)
        }
    }
}
