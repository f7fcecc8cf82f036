//! A dream's blocks and constraints, looked up and checked against each other.

use lancet_blocks::{BlockState, Build, Kind, Pos, Size, game};
use lancet_render::Textures;
use lancet_support::random;

use super::blocks::falls;
use super::config::SIDES;
use super::palette::DreamPalette;
use super::repair::Repair;
use super::rules::{PatternGoal, ResolvedPattern, Route, Rules, Symmetry, shortest_walk};
use super::{Cells, Conflict, Constraints, DreamConfig, Error, block_list};

/// How many routes are tried before a path is refused.
const ROUTES: usize = 60;

pub struct ResolvedConstraints {
    pub(super) palette: DreamPalette,
    pub(super) rules: Rules,
    pub(super) textures: Textures,
    pub(super) start_corner: Option<Pos>,
    /// Whether the blocks are a named palette to choose from, and not the user's own list.
    pub(super) narrows_palette: bool,
}

impl ResolvedConstraints {
    /// `start` is the build that `constraints` name.
    pub fn new(
        config: &DreamConfig,
        constraints: &Constraints,
        start: Option<&Build>,
        textures: Textures,
        seed: u64,
    ) -> Result<Self, Error> {
        let palette = palette(config, constraints, start, &textures)?;
        let size = constraints.size.unwrap_or_else(|| room(config.size, constraints, start));
        let (start, start_corner) = start.map(|start| place(start, constraints, size, &palette)).transpose()?.unzip();
        let locks = start.as_ref().map(|start| locks(start, constraints, &palette)).transpose()?.flatten();

        let shares =
            constraints.shares.iter().filter_map(|(name, &share)| Some((palette.find(&BlockState::new(name))?, share)));
        let shares = Vec::from_iter(shares);
        let goals = [(&constraints.forbid, PatternGoal::Forbidden), (&constraints.reward, PatternGoal::Rewarded)];
        let mut patterns = Vec::new();
        for (written, goal) in goals {
            patterns.extend(written.iter().map(|pattern| ResolvedPattern::new(pattern, goal, &palette)));
        }
        let is_falling = |&block: &usize| {
            !constraints.floating && palette.canonical(block) == block && falls(&palette.states()[block])
        };
        patterns.extend(
            (0..palette.states().len()).filter(is_falling).map(|block| ResolvedPattern::falling(block, &palette)),
        );
        let is_named = |block: &usize| {
            shares
                .iter()
                .map(|share| share.0)
                .chain(patterns.iter().flat_map(ResolvedPattern::blocks))
                .any(|named| named == *block)
        };

        // The preset's symmetry is dropped if any constraint could conflict with it.
        let is_sided = patterns.iter().flat_map(|pattern| &pattern.cells).any(|([x, ..], _)| *x != 0);
        let is_mirrored = config.mirror && start.is_none() && constraints.path.is_none() && !is_sided;
        let rules = Rules {
            size,
            symmetry: constraints.symmetry.unwrap_or(if is_mirrored { Symmetry::X } else { Symmetry::None }),
            must_be_symmetric: constraints.symmetry.is_some_and(|symmetry| symmetry != Symmetry::None),
            is_grounded: !constraints.floating,
            is_trimmed: config.weights.strays > 0.0 && start.is_none() && constraints.path.is_none(),
            is_hollow: constraints.hollow,
            named: (0..palette.choices().len()).filter(is_named).collect(),
            shares,
            patterns,
            route: None,
            start,
            locks,
        };
        rules.check(&palette)?;
        let mut resolved = Self { palette, rules, textures, start_corner, narrows_palette: config.palette.is_some() };
        resolved.plan_route(constraints, seed)?;
        Ok(resolved)
    }

    /// The blocks that the dream may choose.
    pub fn choices(&self) -> &[BlockState] {
        self.palette.choices()
    }

    /// Every block that an export can hold, before it is rounded.
    pub fn blocks(&self) -> Vec<BlockState> {
        let locked = self.rules.locks.iter().flat_map(|locks| locks.cells()).flatten();
        let locked =
            std::collections::BTreeSet::from_iter(locked).into_iter().map(|&block| &self.palette.states()[block]);
        self.palette.choices().iter().chain(locked).cloned().collect()
    }

    pub fn textures(&self) -> &Textures {
        &self.textures
    }

    /// Takes the first route that can be built among the locked blocks alone.
    fn plan_route(&mut self, constraints: &Constraints, seed: u64) -> Result<(), Conflict> {
        let Some(walk) = constraints.path else { return Ok(()) };
        self.rules.check_ends(walk)?;
        let locks = self.rules.locks.clone().unwrap_or_else(|| Cells::filled(self.rules.size, None));
        for attempt in 0..ROUTES {
            self.rules.route = Route::plan(walk, &locks, &self.palette, &mut random::stream(seed, "route", attempt));
            let mut trial = Repair::new(&self.rules, &self.palette, locks.clone());
            trial.clear_path(usize::MAX);
            let length = shortest_walk(&trial.cells, &self.palette, walk.from, walk.to).map(|found| found.len() - 1);
            if self.rules.route.is_some() && length == Some(walk.steps()) {
                return Ok(());
            }
        }
        Err(Conflict::NoRoute(walk.length))
    }
}

fn palette(
    config: &DreamConfig,
    constraints: &Constraints,
    start: Option<&Build>,
    textures: &Textures,
) -> Result<DreamPalette, Error> {
    let mut choices: Vec<BlockState> =
        config.block_names().iter().map(|name| name.parse()).collect::<Result<_, _>>()?;
    let mut others = Vec::from_iter(
        start.iter().flat_map(|start| start.palette()).filter(|state| Kind::of(state) != Kind::Air).cloned(),
    );
    let is_among = |states: &[BlockState], state: &BlockState| states.iter().any(|other| other.name() == state.name());
    let excluded = constraints.shares.iter().filter(|(_, share)| **share == 0.0).map(|(name, _)| BlockState::new(name));
    let excluded = Vec::from_iter(excluded);
    if constraints.shares.keys().any(|name| Kind::of(&BlockState::new(name)) == Kind::Air) {
        return Err(Conflict::ShareOfAir.into());
    }

    let banned = Vec::from_iter(constraints.forbid.iter().filter_map(|pattern| pattern.sole_block()));
    choices.retain(|state| {
        !is_among(&excluded, state) && (!is_among(&banned, state) || is_among(&constraints.wanted(), state))
    });
    if choices.is_empty() {
        return Err(Conflict::NoBlocks.into());
    }
    for state in constraints.wanted() {
        if is_among(&excluded, &state) {
            return Err(Conflict::Excluded(state.short_name().into()).into());
        } else if !is_among(&choices, &state) && !is_among(&others, &state) {
            return Err(Conflict::NotAChoice(state.short_name().into()).into());
        }
    }
    for state in excluded.into_iter().chain(constraints.forbid.iter().flat_map(|pattern| pattern.blocks())) {
        if !is_among(&others, &state) && game::block(&state).is_none() && textures.of_block(&state).is_none() {
            return Err(Error::NoTexture(state.to_string()));
        }
        others.extend((!is_among(&choices, &state)).then_some(state));
    }
    DreamPalette::new(&choices, &others, textures)
}

/// A box of `side` that has grown to hold the start, and to have it in the very middle where it has to be symmetric.
fn room(side: usize, constraints: &Constraints, start: Option<&Build>) -> Size {
    let mirrored = constraints.symmetry.map_or(&[][..], Symmetry::axes);
    [0, 1, 2].map(|axis| {
        let own = start.map_or(side, |start| start.size()[axis]);
        let spare = side.saturating_sub(own);
        (own + if mirrored.contains(&axis) { spare.next_multiple_of(2) } else { spare }).min(*SIDES.end())
    })
}

/// The start's blocks in the box, and its least corner there.
fn place(
    start: &Build,
    constraints: &Constraints,
    size: Size,
    palette: &DreamPalette,
) -> Result<(Cells, Pos), Conflict> {
    let middle = [0, 1, 2].map(|axis| if axis == 1 { 0 } else { size[axis].saturating_sub(start.size()[axis]) / 2 });
    let at = constraints.start.as_ref().and_then(|start| start.at).unwrap_or(middle);
    if (0..3).any(|axis| at[axis].saturating_add(start.size()[axis]) > size[axis]) {
        return Err(Conflict::StartTooLarge { start: start.size(), at, size });
    }
    let mut cells = Cells::filled(size, None);
    for (pos, &block) in start.map(|state| palette.states().iter().position(|other| other == state)).iter() {
        cells[[0, 1, 2].map(|axis| at[axis] + pos[axis])] = block;
    }
    Ok((cells, at))
}

fn locks(start: &Cells, constraints: &Constraints, palette: &DreamPalette) -> Result<Option<Cells>, Error> {
    let asked = constraints.start.as_ref().and_then(|start| start.lock.as_deref()).unwrap_or("all");
    match asked.trim().to_lowercase().as_str() {
        "all" => Ok(Some(start.clone())),
        "none" => Ok(None),
        list => {
            let mut locked = Vec::new();
            for name in block_list(list) {
                let is_there =
                    |&block: &usize| start.cells().iter().flatten().any(|&found| palette.canonical(found) == block);
                locked.push(palette.find(&name.parse()?).filter(is_there).ok_or(Conflict::NothingToLock(name))?);
            }
            Ok(Some(start.map(|block| block.filter(|&block| locked.contains(&palette.canonical(block))))))
        }
    }
}
