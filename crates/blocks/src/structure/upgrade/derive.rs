//! The properties that Bedrock, and Java before 1.13, worked out from a block's neighbours and did not store.

use std::collections::HashMap;

use crate::block::neighbours::{AROUND, DOWN, Neighbourhood, Step, UP};
use crate::block::{BlockState, Direction, Kind, PaletteIndex, offset};
use crate::error::Fault;
use crate::game::{Dialect, instrument, straighten_wire};
use crate::structure::canvas::BlockCanvas;

const ALL_ROUND: [Step; 6] = [[0, 0, -1], [1, 0, 0], [0, 0, 1], [-1, 0, 0], UP, DOWN];

type Rule = fn(&Neighbourhood) -> BlockState;

/// The rules that look all round a block, and the blocks that each is for.
const BY_NAME: [(&[&str], Rule); 8] = [
    (&["note_block"], |site| site.here.clone().with("instrument", instrument(site.beside(UP), site.beside(DOWN)))),
    (&["campfire", "soul_campfire"], |site| site.here.clone().with("signal_fire", has(site, DOWN, &["hay_block"]))),
    (&["vine"], |site| {
        site.here.clone().with("up", site.beside(UP).is_some_and(|above| Kind::of(above) == Kind::Full))
    }),
    (&["tripwire"], string_tripwire),
    (&["chorus_plant"], join_chorus),
    (&["fire"], spread_fire),
    (&["repeater"], lock_repeater),
    (&["pumpkin_stem", "melon_stem"], attach_stem),
];

/// Wire climbs and descends.
const ROUND_WIRE: [Step; 13] = [
    [0, 0, -1],
    [1, 0, 0],
    [0, 0, 1],
    [-1, 0, 0],
    UP,
    [0, 1, -1],
    [1, 1, 0],
    [0, 1, 1],
    [-1, 1, 0],
    [0, -1, -1],
    [1, -1, 0],
    [0, -1, 1],
    [-1, -1, 0],
];

/// Plants whose tip Java tells from the rest, and the way that they grow.
const STEMS: [(&str, Step); 4] = [("kelp", UP), ("twisting_vines", UP), ("weeping_vines", DOWN), ("cave_vines", DOWN)];

/// Only placeholders are replaced, as some files of 1.12 do store shapes.
pub fn from_neighbours(canvas: &mut BlockCanvas) -> Result<(), Fault> {
    let is_half = |state: &BlockState, _| matches!(state.get("half"), Some("upper" | "lower"));
    rewrite(canvas, is_half, &[UP, DOWN], join_halves)?;
    rewrite(canvas, |state, _| state.is("snowy", "false"), &[UP], snow_over)?;
    rewrite(canvas, |state, _| STEMS.iter().any(|(tip, _)| state.short_name() == *tip), &[UP, DOWN], grow_stem)?;
    rewrite(canvas, |state, _| state.is("extended", "false"), &ALL_ROUND, extend_piston)?;
    for (names, rule) in BY_NAME {
        rewrite(canvas, |state, _| names.contains(&state.short_name()), &ALL_ROUND, rule)?;
    }
    // Bedrock's chests may stand side by side and stay single, and their entities say which are pairs.
    let is_chest =
        |state: &BlockState, dialect| state.is("type", "single") && !matches!(dialect, Dialect::Bedrock { .. });
    rewrite(canvas, is_chest, &AROUND, pair_chests)?;
    rewrite(canvas, |state, _| state.short_name() == "redstone_wire", &ROUND_WIRE, lay_wire)?;

    let is_straight = |state: &BlockState, _| Kind::of(state) == Kind::Stairs && state.is("shape", "straight");
    rewrite(canvas, is_straight, &AROUND, |site| site.settled())?;
    let is_unjoined = |state: &BlockState, _| match Kind::of(state) {
        Kind::Wall | Kind::Fence | Kind::Pane => !Direction::ALL.iter().any(|&side| state.joins(side)),
        Kind::Gate => state.is("in_wall", "false"),
        _ => false,
    };
    rewrite(canvas, is_unjoined, &AROUND, |site| site.settled())
}

/// From the top down, replaces each of the game's own blocks that `is_open` with what `rule` makes of it.
/// The rule sees the neighbours at `steps`, and is asked once about each arrangement of them.
fn rewrite(
    canvas: &mut BlockCanvas,
    is_open: impl Fn(&BlockState, Dialect) -> bool,
    steps: &[Step],
    rule: impl Fn(&Neighbourhood) -> BlockState,
) -> Result<(), Fault> {
    let open = Vec::from_iter(canvas.entries().iter().map(|(state, dialect)| {
        !dialect.has_whole_states() && state.vanilla_name().is_some() && is_open(state, *dialect)
    }));
    if !open.contains(&true) {
        return Ok(());
    }
    let mut answers = HashMap::<Vec<PaletteIndex>, PaletteIndex>::new();
    for brick in canvas.cells.bricks() {
        for point in canvas.cells.find(brick, |index| open.get(usize::from(index)) == Some(&true)) {
            let places = [[0; 3]].iter().chain(steps).map(|step| offset(point, step.map(|n| n as i64)));
            let arrangement = Vec::from_iter(places.map(|place| canvas.cells.get(place)));
            let answer = match answers.get(&arrangement) {
                Some(&answer) => answer,
                None => {
                    let entry = |&index: &PaletteIndex| &canvas.entries()[usize::from(index)];
                    let around = steps.iter().copied().zip(arrangement[1..].iter().map(|index| &entry(index).0));
                    let (here, dialect) = entry(&arrangement[0]);
                    let answer = canvas.add(rule(&Neighbourhood { here, around: around.collect() }), *dialect)?;
                    *answers.entry(arrangement).or_insert(answer)
                }
            };
            canvas.cells.set(point, answer);
        }
    }
    Ok(())
}

/// A door's lower half stores which way it faces, and its upper half the hinge. A plant's lower half names it.
fn join_halves(site: &Neighbourhood) -> BlockState {
    let is_door = |state: &BlockState| state.get("hinge").is_some();
    let (step, half, keys) = match site.here.get("half") {
        Some("upper") => (DOWN, "lower", ["facing", "open"]),
        _ => (UP, "upper", ["hinge", "powered"]),
    };
    let here = site.here.clone();
    match site.beside(step).filter(|other| other.is("half", half) && is_door(other) == is_door(&here)) {
        Some(other) if is_door(other) => other
            .properties()
            .filter(|(key, _)| keys.contains(key))
            .fold(here, |door, (key, value)| door.with(key, value)),
        Some(lower) if step == DOWN => lower.clone().with("half", "upper"),
        _ => here,
    }
}

fn has(site: &Neighbourhood, step: Step, names: &[&str]) -> bool {
    site.beside(step).is_some_and(|state| names.contains(&state.short_name()))
}

/// The block here, with an arm towards each side that `joins`.
fn with_arms(site: &Neighbourhood, joins: impl Fn(Direction) -> bool) -> BlockState {
    Direction::ALL.into_iter().fold(site.here.clone(), |state, side| state.with(side.name(), joins(side)))
}

fn string_tripwire(site: &Neighbourhood) -> BlockState {
    let is_hook_facing =
        |side: Direction| site.beside(side.step()).is_some_and(|hook| hook.facing() == side.opposite());
    with_arms(site, |side| {
        has(site, side.step(), &["tripwire"]) || has(site, side.step(), &["tripwire_hook"]) && is_hook_facing(side)
    })
}

fn join_chorus(site: &Neighbourhood) -> BlockState {
    let joins = |step| has(site, step, &["chorus_plant", "chorus_flower"]);
    with_arms(site, |side| joins(side.step()))
        .with("up", joins(UP))
        .with("down", joins(DOWN) || has(site, DOWN, &["end_stone"]))
}

/// Fire with nothing below it clings to what burns.
fn spread_fire(site: &Neighbourhood) -> BlockState {
    const FUEL: [&str; 9] = ["planks", "log", "wood", "leaves", "wool", "fence", "bookshelf", "tnt", "hay_block"];
    let burns = |step| site.beside(step).is_some_and(|state| FUEL.iter().any(|ending| state.name().ends_with(ending)));
    let stands = burns(DOWN) || site.beside(DOWN).is_some_and(|below| Kind::of(below) == Kind::Full);
    with_arms(site, |side| !stands && burns(side.step())).with("up", !stands && burns(UP))
}

/// A repeater faces its input, and is locked by a powered one that points into its side.
fn lock_repeater(site: &Neighbourhood) -> BlockState {
    let locks = |side: Direction| {
        let points_here = |other: &BlockState| other.facing() == side && other.is("powered", "true");
        has(site, side.step(), &["repeater", "comparator"]) && site.beside(side.step()).is_some_and(points_here)
    };
    let facing = site.here.facing();
    site.here.clone().with("locked", locks(facing.clockwise()) || locks(facing.anticlockwise()))
}

fn attach_stem(site: &Neighbourhood) -> BlockState {
    let name = site.here.short_name();
    let fruits: &[&str] = if name == "melon_stem" { &["melon"] } else { &["pumpkin", "carved_pumpkin"] };
    match Direction::ALL.into_iter().find(|side| site.here.is("age", "7") && has(site, side.step(), fruits)) {
        Some(side) => BlockState::new(&format!("attached_{name}")).with("facing", side.name()),
        None => site.here.clone(),
    }
}

fn snow_over(site: &Neighbourhood) -> BlockState {
    let is_snow = |above: &BlockState| matches!(above.short_name(), "snow" | "snow_block" | "powder_snow");
    site.here.clone().with("snowy", site.beside(UP).is_some_and(is_snow))
}

fn grow_stem(site: &Neighbourhood) -> BlockState {
    let name = site.here.short_name();
    let goes_on =
        |&(tip, step): &_| tip == name && site.beside(step).is_some_and(|next| next.short_name().starts_with(name));
    if STEMS.iter().any(goes_on) {
        site.here.clone().renamed(&format!("{name}_plant")).without("age")
    } else {
        site.here.clone()
    }
}

fn extend_piston(site: &Neighbourhood) -> BlockState {
    let facing = site.here.get("facing");
    let front = match facing {
        Some("up") => UP,
        Some("down") => DOWN,
        _ => site.here.facing().step(),
    };
    let is_head = |head: &BlockState| head.short_name() == "piston_head" && head.get("facing") == facing;
    site.here.clone().with("extended", site.beside(front).is_some_and(is_head))
}

fn pair_chests(site: &Neighbourhood) -> BlockState {
    let chest = site.here;
    let sides = [chest.facing().clockwise(), chest.facing().anticlockwise()];
    let has_chosen_this =
        |side: &Direction| site.beside(side.step()) == Some(&half_of_chest(chest.clone(), side.opposite()));
    let is_free = |side: &Direction| site.beside(side.step()) == Some(chest);
    let partner = sides.into_iter().find(has_chosen_this).or_else(|| sides.into_iter().find(is_free));
    partner.map_or_else(|| chest.clone(), |side| half_of_chest(chest.clone(), side))
}

pub fn half_of_chest(chest: BlockState, partner: Direction) -> BlockState {
    let half = if partner == chest.facing().clockwise() { "left" } else { "right" };
    chest.with("type", half)
}

fn lay_wire(site: &Neighbourhood) -> BlockState {
    const SOURCES: &str = "_button _pressure_plate comparator daylight_detector detector_rail lectern lever \
        lightning_rod redstone_block redstone_torch redstone_wall_torch redstone_wire sculk_sensor target trapped_chest tripwire_hook";
    const INSULATORS: &str = "_leaves glowstone ice observer piston redstone_block sea_lantern tnt";
    let is_among =
        |endings: &str, state: &BlockState| endings.split_whitespace().any(|ending| state.name().ends_with(ending));
    let conducts =
        |step| site.beside(step).is_some_and(|state| Kind::of(state) == Kind::Full && !is_among(INSULATORS, state));
    let is_wire = |step| site.beside(step).is_some_and(|state| state.name() == site.here.name());

    let connection = |side: Direction| {
        let step @ [x, _, z] = side.step();
        let attracts = |other: &BlockState| match other.short_name() {
            "repeater" => !other.facing().is_across(side),
            "observer" => other.is("facing", side.name()),
            _ => is_among(SOURCES, other),
        };
        let climbs = !conducts(UP) && is_wire([x, 1, z]);
        match site.beside(step).map(Kind::of) {
            Some(Kind::Full | Kind::Glass) if climbs => "up",
            _ if climbs || site.beside(step).is_some_and(attracts) || (!conducts(step) && is_wire([x, -1, z])) => {
                "side"
            }
            _ => "none",
        }
    };
    straighten_wire(
        Direction::ALL.into_iter().fold(site.here.clone(), |wire, side| wire.with(side.name(), connection(side))),
    )
}
