//! How the spelling of states has changed since 1.13, forwards and backwards.

use super::{DataVersion, block, complete};
use crate::block::{BlockState, Direction};

/// From this version, the first name is the second.
pub(super) const RENAMES: [(DataVersion, &str, &str); 6] = [
    (DataVersion(1802), "sign", "oak_sign"),
    (DataVersion(1802), "wall_sign", "oak_wall_sign"),
    (DataVersion(1802), "stone_slab", "smooth_stone_slab"),
    (DataVersion(2680), "grass_path", "dirt_path"),
    (DataVersion(3692), "grass", "short_grass"),
    (DataVersion(4541), "chain", "iron_chain"),
];
const WALL_HEIGHTS: DataVersion = DataVersion(2503);
const JIGSAW_ORIENTATIONS: DataVersion = DataVersion(2518);
const WIRE_LINES: DataVersion = DataVersion(2531);
const WATER_CAULDRONS: DataVersion = DataVersion(2679);
const HEART_ACTIVE: DataVersion = DataVersion(4189);
const HEART_STATES: DataVersion = DataVersion(4305);

/// A jigsaw's old `facing`, and the `orientation` that replaced it.
const JIGSAWS: [(&str, &str); 6] = [
    ("down", "down_south"),
    ("up", "up_north"),
    ("north", "north_up"),
    ("east", "east_up"),
    ("south", "south_up"),
    ("west", "west_up"),
];

/// A state that `version` saved, in the newest spelling and with its defaults. Mods' blocks pass through.
///
/// Files misstate their version, so it is asked only where an old spelling has a new meaning.
pub fn upgrade(state: BlockState, version: DataVersion) -> BlockState {
    let Some(name) = state.vanilla_name() else { return state };
    let is_reused = block(&state).is_some();
    let state = match RENAMES.iter().find(|&&(from, old, _)| old == name && (version < from || !is_reused)) {
        Some((.., new)) => state.renamed(new),
        None => state,
    };
    let state = match state.short_name() {
        name if name.ends_with("_wall") => respell_sides(state, &[("true", "low"), ("false", "none")]),
        "cauldron" if matches!(state.get("level"), None | Some("0")) => state.without("level"),
        "cauldron" => state.renamed("water_cauldron"),
        "redstone_wire" if version < WIRE_LINES => straighten_wire(state),
        "jigsaw" => match JIGSAWS.iter().find(|(facing, _)| state.is("facing", facing)) {
            Some((_, orientation)) => state.without("facing").with("orientation", orientation),
            None => state,
        },
        "creaking_heart" if state.is("active", "true") => state.without("active").with("creaking_heart_state", "awake"),
        "creaking_heart" => state.without("active").without("creaking"),
        _ => state,
    };
    complete(state)
}

fn respell_sides(state: BlockState, spellings: &[(&str, &str)]) -> BlockState {
    Direction::ALL.iter().fold(state, |state, side| {
        match spellings.iter().find(|(old, _)| state.is(side.name(), old)) {
            Some((_, new)) => state.with(side.name(), new),
            None => state,
        }
    })
}

/// Wire that nothing pulls sideways runs on to the edge of its cell. Older versions did not store that.
pub fn straighten_wire(wire: BlockState) -> BlockState {
    let is_loose = |side: Direction| matches!(wire.get(side.name()), None | Some("none"));
    let runs_on = |&side: &Direction| [side, side.clockwise(), side.anticlockwise()].into_iter().all(is_loose);
    Direction::ALL.into_iter().filter(runs_on).fold(wire.clone(), |wire, side| wire.with(side.name(), "side"))
}

/// How well an upgraded state carries over to some version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carryover {
    Exact,
    /// The version has the block, but not in this state.
    Altered,
    /// The version has no such block, so the state was left as it is.
    Missing,
}

/// An upgraded state as `version` spells it. Mods' blocks, and versions beyond the tables, are taken on trust.
pub fn downgrade(state: &BlockState, version: DataVersion) -> (BlockState, Carryover) {
    if state.namespace() != "legacy" && (state.vanilla_name().is_none() || version > DataVersion::NEWEST) {
        return (state.clone(), Carryover::Exact);
    }
    let Some(block) = block(state).filter(|block| block.since <= version.released()) else {
        return (state.clone(), Carryover::Missing);
    };
    // Properties and values that the game has never had are a mod's, and stay.
    let mut old = state.clone();
    for property in block.properties.iter() {
        let key = property.key.word;
        let value = state.get(key).and_then(|word| property.value(word));
        if !property.key.exists_in(version.released()) {
            old = old.without(key);
        } else if value.is_some_and(|value| !value.exists_in(version.released())) {
            old = old.with(key, property.default());
        }
    }
    let old = match state.short_name() {
        name if name.ends_with("_wall") && version < WALL_HEIGHTS => {
            respell_sides(old, &[("low", "true"), ("tall", "true"), ("none", "false")])
        }
        "cauldron" if version < WATER_CAULDRONS => old.with("level", 0),
        "water_cauldron" if version < WATER_CAULDRONS => old.renamed("cauldron"),
        "jigsaw" if version < JIGSAW_ORIENTATIONS => {
            old.with("facing", state.get("orientation").and_then(|both| both.split('_').next()).unwrap_or("up"))
        }
        "creaking_heart" if (HEART_ACTIVE..HEART_STATES).contains(&version) => {
            old.with("active", state.is("creaking_heart_state", "awake"))
        }
        name => match RENAMES.iter().find(|&&(from, _, new)| new == name && version < from) {
            Some((_, older, _)) => old.renamed(older),
            None => old,
        },
    };
    let is_exact = upgrade(old.clone(), version) == *state;
    (old, if is_exact { Carryover::Exact } else { Carryover::Altered })
}

/// The first version that has an upgraded state's block.
pub fn first_version(state: &BlockState) -> Option<DataVersion> {
    block(state).map(|block| block.since)
}

/// A version that a stored state cannot be older than, to go by its name.
pub fn spelled_since(state: &BlockState) -> Option<DataVersion> {
    let name = state.vanilla_name()?;
    match RENAMES.iter().find(|(_, old, new)| [*old, *new].contains(&name)) {
        Some(&(from, _, new)) => (new == name).then_some(from),
        None => first_version(state),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn state(text: &str) -> BlockState {
        text.parse().unwrap()
    }

    #[test]
    fn each_change_goes_both_ways() {
        for (release, old, new) in [
            ("1.13.2", "wall_sign[facing=east,waterlogged=false]", "oak_wall_sign[facing=east,waterlogged=false]"),
            ("1.13.2", "stone_slab[type=top,waterlogged=false]", "smooth_stone_slab[type=top,waterlogged=false]"),
            ("1.14", "stone_slab[type=top,waterlogged=false]", "stone_slab[type=top,waterlogged=false]"),
            (
                "1.15.2",
                "brick_wall[east=true,north=false,south=false,up=true,waterlogged=false,west=false]",
                "brick_wall[east=low,north=none,south=none,up=true,waterlogged=false,west=none]",
            ),
            ("1.15.2", "jigsaw[facing=east]", "jigsaw[orientation=east_up]"),
            ("1.16.1", "chain[waterlogged=true]", "iron_chain[axis=y,waterlogged=true]"),
            ("1.16.5", "cauldron[level=0]", "cauldron"),
            ("1.16.5", "cauldron[level=2]", "water_cauldron[level=2]"),
            ("1.16.5", "grass_path", "dirt_path"),
            ("1.20.2", "grass", "short_grass"),
            (
                "1.21.4",
                "creaking_heart[active=true,axis=x,natural=false]",
                "creaking_heart[axis=x,creaking_heart_state=awake,natural=false]",
            ),
            ("1.16.5", "mod:chain[grass=true]", "mod:chain[grass=true]"),
        ] {
            let version = release.parse().unwrap();
            assert_eq!(upgrade(state(old), version), state(new));
            assert_eq!(downgrade(&state(new), version), (state(old), Carryover::Exact));
        }
    }

    #[test]
    fn what_a_version_cannot_hold_is_told() {
        let fit = |text, release: &str| downgrade(&upgrade(state(text), DataVersion::NEWEST), release.parse().unwrap());
        assert_eq!(fit("tuff", "1.16.5"), (state("tuff"), Carryover::Missing));
        assert_eq!(fit("legacy:300", "26.3"), (state("legacy:300"), Carryover::Missing));
        assert_eq!(fit("oak_log[axis=w,colour=red]", "26.3"), (state("oak_log[axis=w,colour=red]"), Carryover::Exact));
        assert_eq!(fit("barrier[waterlogged=true]", "1.20.1"), (state("barrier"), Carryover::Altered));
        assert_eq!(fit("note_block[instrument=trumpet]", "1.21.4").0.get("instrument"), Some("harp"));
    }
}
