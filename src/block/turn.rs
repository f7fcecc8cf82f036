//! Turning states and builds about the vertical axis.

use super::{BlockState, Build, Direction, Grid};

impl BlockState {
    /// A quarter turn clockwise, seen from above.
    pub fn turned(&self) -> Self {
        // A file may omit `facing=north`, the default, which must still turn.
        let implied = super::Kind::of(self).has_facing().then(|| ("facing", self.facing().name()));
        implied.into_iter().chain(self.properties()).fold(Self::new(self.name()), |state, (key, value)| {
            let value = match (key, value) {
                ("axis", "x") => "z".into(),
                ("axis", "z") => "x".into(),
                ("rotation", _) => value.parse().map_or(value.into(), |r: u8| ((r % 16 + 4) % 16).to_string()),
                ("facing" | "orientation", _) => turn_words(value),
                ("shape", _) => respell_rail(turn_words(value)),
                _ => value.into(),
            };
            state.with(&turn_words(key), value)
        })
    }
}

/// Turns each compass word in a name such as `ascending_north`.
fn turn_words(name: &str) -> String {
    let turn = |word| Direction::named(word).map_or(word, |direction| direction.clockwise().name());
    name.split('_').map(turn).collect::<Vec<_>>().join("_")
}

/// The game knows one spelling of each rail shape.
fn respell_rail(shape: String) -> String {
    match shape.split_once('_') {
        Some(("south", "north") | ("west", "east") | ("east" | "west", "north" | "south")) => {
            shape.rsplit('_').collect::<Vec<_>>().join("_")
        }
        _ => shape,
    }
}

impl Build {
    /// Turned clockwise, seen from above.
    pub fn turned(self, quarter_turns: usize) -> Self {
        (0..quarter_turns % 4).fold(self, |build, _| {
            let [width, height, length] = build.size();
            let cells = Grid::from_fn([length, height, width], |[x, y, z]| build.cells()[[z, y, length - 1 - x]]);
            Self::new(build.palette().iter().map(BlockState::turned).collect(), cells)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TURNS: [(&str, &str); 9] = [
        ("oak_stairs[facing=east,shape=inner_left]", "oak_stairs[facing=south,shape=inner_left]"),
        ("mud_wall[east=low,north=tall,up=true]", "mud_wall[east=tall,south=low,up=true]"),
        ("oak_log[axis=x]", "oak_log[axis=z]"),
        ("oak_sign[rotation=14]", "oak_sign[rotation=2]"),
        ("rail[shape=east_west]", "rail[shape=north_south]"),
        ("rail[shape=north_east]", "rail[shape=south_east]"),
        ("rail[shape=ascending_west]", "rail[shape=ascending_north]"),
        ("jigsaw[orientation=north_up]", "jigsaw[orientation=east_up]"),
        ("hopper[facing=down]", "hopper[facing=down]"),
    ];

    fn state(text: &str) -> BlockState {
        text.parse().unwrap()
    }

    #[test]
    fn properties_turn() {
        for (before, after) in TURNS {
            assert_eq!(state(before).turned(), state(after));
        }
        assert_eq!(state("oak_stairs").turned(), state("oak_stairs[facing=east]"));
    }

    #[test]
    fn the_north_west_corner_turns_to_the_north_east_and_back() {
        let build = Build::from_fn([3, 2, 2], |[x, y, z]| state(TURNS[x + 3 * z + 3 * y].0));
        let turned = build.clone().turned(1);
        assert_eq!(turned.size(), [2, 2, 3]);
        assert_eq!(turned[[1, 0, 0]], build[[0, 0, 0]].turned());
        assert_eq!(turned.turned(3), build);
    }
}
