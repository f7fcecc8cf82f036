//! The game's rules for properties that follow from a block's neighbours.
//!
//! Each answers one question, so that callers derive only what they do not already know.

use super::shape::collision;
use super::{BlockState, Direction, Grid, Kind, Pos};

/// The way from one cell to another.
pub type Step = [isize; 3];

pub const UP: Step = [0, 1, 0];
pub const DOWN: Step = [0, -1, 0];
/// All that the rules here look at: the four sides, and above.
pub const AROUND: [Step; 5] = [[0, 0, -1], [1, 0, 0], [0, 0, 1], [-1, 0, 0], UP];

/// One block and what lies round it. What is not listed is air.
#[derive(Clone)]
pub struct Neighbourhood<'a> {
    pub here: &'a BlockState,
    pub around: Vec<(Step, &'a BlockState)>,
}

impl<'a> Neighbourhood<'a> {
    pub fn in_grid(states: &'a Grid<BlockState>, pos: Pos) -> Self {
        let around = AROUND.iter().filter_map(|&step| Some((step, &states[states.beside(pos, step)?])));
        Self { here: &states[pos], around: around.collect() }
    }

    pub fn beside(&self, step: Step) -> Option<&'a BlockState> {
        self.around.iter().find(|(listed, _)| *listed == step).map(|&(_, state)| state)
    }

    /// The block here, with all that the game would take from its neighbours.
    ///
    /// Settle stairs first, as the others join their backs, and then the rest from the top down.
    pub fn settled(&self) -> BlockState {
        let here = self.here.clone();
        let sides = Direction::ALL.into_iter();
        match Kind::of(&here) {
            Kind::Stairs => here.with("shape", self.stair_shape()),
            Kind::Gate => here.with("in_wall", self.gate_in_wall()),
            Kind::Fence | Kind::Pane => sides.fold(here, |state, side| state.with(side.name(), self.connects(side))),
            Kind::Wall => {
                let wall = sides.fold(here, |wall, side| wall.with(side.name(), self.arm(side, self.connects(side))));
                let has_post = Neighbourhood { here: &wall, ..self.clone() }.wall_has_post();
                wall.with("up", has_post)
            }
            _ => here,
        }
    }

    /// The `shape` of the stairs here.
    fn stair_shape(&self) -> &'static str {
        let facing = self.here.facing();
        let top = self.here.is("half", "top");
        // The facing of the neighbour on `side`, if it is stairs of the same half.
        let stairs = |side: Direction| {
            self.beside(side.step())
                .filter(|other| Kind::of(other) == Kind::Stairs && other.is("half", "top") == top)
                .map(BlockState::facing)
        };
        let across = |side| stairs(side).filter(|other| other.is_across(facing));
        let outer = across(facing).filter(|other| stairs(other.opposite()) != Some(facing));
        let inner = across(facing.opposite()).filter(|&other| stairs(other) != Some(facing));
        let left = facing.anticlockwise();
        match (outer, inner) {
            (Some(other), _) if other == left => "outer_left",
            (Some(_), _) => "outer_right",
            (_, Some(other)) if other == left => "inner_left",
            (_, Some(_)) => "inner_right",
            (None, None) => "straight",
        }
    }

    /// Whether the wall, fence or pane here reaches out towards `side`.
    pub fn connects(&self, side: Direction) -> bool {
        let Some(other) = self.beside(side.step()) else { return false };
        let wooden = |fence: &BlockState| !fence.short_name().starts_with("nether_brick");
        match (Kind::of(self.here), Kind::of(other)) {
            (Kind::Wall | Kind::Pane, Kind::Wall | Kind::Pane) => true,
            (Kind::Fence, Kind::Fence) => wooden(self.here) == wooden(other),
            (Kind::Wall | Kind::Fence, Kind::Gate) => other.facing().is_across(side),
            _ => has_sturdy_face(other, side.opposite()),
        }
    }

    /// Whether the gate here sinks to meet a wall.
    fn gate_in_wall(&self) -> bool {
        let side = self.here.facing().clockwise();
        [side, side.opposite()]
            .iter()
            .filter_map(|side| self.beside(side.step()))
            .any(|other| Kind::of(other) == Kind::Wall)
    }

    /// A wall's arm towards `side`, which rises to meet the block above. That must be settled.
    pub fn arm(&self, side: Direction, is_joined: bool) -> &'static str {
        match is_joined {
            false => "none",
            true if self.is_covered(side.step()) => "tall",
            true => "low",
        }
    }

    /// Whether the wall here, whose arms are settled, has a post.
    pub fn wall_has_post(&self) -> bool {
        use Direction::{East, North, South, West};
        let wall = self.here;
        let tall = |side: Direction| wall.is(side.name(), "tall");
        let under_post = self.beside(UP).is_some_and(|above| Kind::of(above) == Kind::Wall && above.has_post());
        let alone = !Direction::ALL.iter().any(|&side| wall.joins(side));
        let lopsided = wall.joins(North) != wall.joins(South) || wall.joins(East) != wall.joins(West);
        let runs_tall = (tall(North) && tall(South)) || (tall(East) && tall(West));
        under_post
            || alone
            || lopsided
            || (!runs_tall && (self.is_covered([0; 3]) || self.beside(UP).is_some_and(stands_on_post)))
    }

    /// Whether the underside of the block above covers the middle two sixteenths of this cell, and from there to the
    /// edge that lies a `step` away. The game asks what one bumps into, not what is drawn.
    fn is_covered(&self, step: Step) -> bool {
        let [xs, zs] = [step[0], step[2]].map(|way| if way < 0 { 0 } else { 7 }..if way > 0 { 16 } else { 9 });
        let above = self.beside(UP).map(collision).unwrap_or_default();
        xs.into_iter().all(|x| zs.clone().all(|z| above.iter().any(|part| part.contains([x, 0, z]))))
    }
}

/// Whether a wall raises a post for `state`, although one can walk through it.
fn stands_on_post(state: &BlockState) -> bool {
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| state.name().ends_with(ending));
    ends_in(&["torch", "_sign", "_banner", "_pressure_plate", "tripwire", "cactus_flower"])
        && !ends_in(&["wall_torch", "hanging_sign"])
}

/// Whether `state` offers a whole face on `side` for walls, fences and panes to join.
fn has_sturdy_face(state: &BlockState, side: Direction) -> bool {
    const NEVER_JOINED: [&str; 6] = ["leaves", "barrier", "pumpkin", "jack_o_lantern", "melon", "shulker_box"];
    let boxes = collision(state);
    let point = |along: u8, y: u8| match side {
        Direction::North => [along, y, 0],
        Direction::East => [15, y, along],
        Direction::South => [along, y, 15],
        Direction::West => [0, y, along],
    };
    let is_whole = (0..16).all(|y| (0..16).all(|along| boxes.iter().any(|part| part.contains(point(along, y)))));
    is_whole && !NEVER_JOINED.iter().any(|ending| state.name().ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grid(size: [usize; 3], states: &[&str]) -> Grid<BlockState> {
        Grid::from_cells(size, states.iter().map(|text| text.parse().unwrap()).collect()).unwrap()
    }

    #[test]
    fn stairs_turn_corners() {
        let shape = |north: &str, south: &str| {
            let states = grid([1, 1, 3], &[north, "oak_stairs[facing=north]", south]);
            Neighbourhood::in_grid(&states, [0, 0, 1]).stair_shape()
        };
        assert_eq!(shape("oak_stairs[facing=west]", "air"), "outer_left");
        assert_eq!(shape("air", "oak_stairs[facing=east]"), "inner_right");
        assert_eq!(shape("oak_stairs[facing=west,half=top]", "stone"), "straight");
    }

    #[test]
    fn a_wall_rises_to_what_it_carries() {
        let wall = |above: &str| {
            let states = grid([3, 2, 1], &["stone", "tuff_wall", "stone", "air", above, "air"]);
            let wall = Neighbourhood::in_grid(&states, [1, 0, 0]).settled();
            ["east", "west", "up"].map(|key| wall.get(key).unwrap()).join(" ")
        };
        assert_eq!(wall("oak_slab"), "tall tall false");
        assert_eq!(wall("chest"), "low low true");
        assert_eq!(wall("snow[layers=2]"), "tall tall false");
        assert_eq!(wall("oak_fence[east=true]"), "tall low true");
        for post in ["torch", "oak_wall_sign", "lantern", "tuff_wall"] {
            assert_eq!(wall(post), "low low true", "{post}");
        }
        for none in ["air", "poppy", "snow[layers=1]", "wall_torch", "lantern[hanging=true]", "oak_slab[type=top]"] {
            assert_eq!(wall(none), "low low false", "{none}");
        }
    }

    /// Every state of every block in the shared table, with the boxes that one bumps into, in sixteenths.
    fn shared_collision_shapes() -> Vec<(BlockState, Vec<[f64; 6]>)> {
        let read = |name: &str| -> serde_json::Value {
            let path = format!("{}/formats/blocks/{name}.json", std::env::var("LANCET_SHARED").unwrap());
            serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
        };
        let table = read("collision_shapes_26.1");
        let mut all = Vec::new();
        for (name, facts) in read("blocks_26.3").as_object().unwrap() {
            let mut states = vec![BlockState::new(name)];
            let ids = &table["blocks"][states[0].short_name()];
            for (key, values) in facts["properties"].as_object().unwrap() {
                let values = values.as_array().unwrap().iter().map(|value| value.as_str().unwrap());
                states =
                    states.iter().flat_map(|state| values.clone().map(|own| state.clone().with(key, own))).collect();
            }
            for (index, state) in states.into_iter().enumerate().filter(|_| !ids.is_null()) {
                let boxes = table["shapes"][ids.get(index).unwrap_or(ids).to_string()].clone();
                let boxes: Vec<[f64; 6]> = serde_json::from_value(boxes).unwrap();
                all.push((state, boxes.into_iter().map(|part| part.map(|edge| 16.0 * edge)).collect()));
            }
        }
        all
    }

    #[test]
    #[ignore = "needs LANCET_SHARED"]
    fn walls_join_and_rise_as_the_shared_collision_shapes_say() {
        // The game joins these by another shape than one bumps into, or never.
        const APART: &str = "mud soul_sand snow leaves barrier pumpkin o_lantern melon box";
        // The game shifts these at random, or they are drawn as plants.
        const PLANTS: [&str; 4] = ["bamboo", "pointed_dripstone", "chorus_plant", "pitcher_crop"];
        let wall = BlockState::new("tuff_wall");
        let mut wrong = std::collections::BTreeSet::new();
        let shapes = shared_collision_shapes();
        for (state, boxes) in &shapes {
            let is_solid = |point: [u8; 3]| {
                let holds = |part: &[f64; 6], axis: usize| {
                    (part[axis]..part[axis + 3]).contains(&(f64::from(point[axis]) + 0.5))
                };
                boxes.iter().any(|part| (0..3).all(|axis| holds(part, axis)))
            };
            let covers = |from: u8| (7..9).all(|x| (from..9).all(|z| is_solid([x, 0, z])));
            let below = Neighbourhood { here: &wall, around: vec![(UP, state)] };
            let rises = [below.is_covered([0; 3]), below.is_covered(Direction::North.step())] == [covers(7), covers(0)];
            let joins =
                has_sturdy_face(state, Direction::North) == (0..16).all(|x| (0..16).all(|y| is_solid([x, y, 0])));
            let name = state.short_name();
            let is_apart = APART.split(' ').any(|ending| name.ends_with(ending));
            let is_plant = PLANTS.contains(&name);
            if !(rises || is_plant) || !(joins || is_apart) {
                wrong.insert(name);
            }
        }
        assert!(shapes.len() > 25_000);
        assert_eq!(Vec::from_iter(wrong), [""; 0]);
    }

    #[test]
    fn panes_join_only_whole_faces_and_their_kin() {
        let joins = |east: &str| {
            let states = grid([2, 1, 1], &["glass_pane", east]);
            Neighbourhood::in_grid(&states, [0, 0, 0]).connects(Direction::East)
        };
        for east in ["stone", "iron_bars", "tuff_wall", "oak_stairs[facing=west]", "oak_door[facing=east,hinge=left]"] {
            assert!(joins(east), "{east}");
        }
        for east in ["air", "oak_leaves", "oak_fence", "oak_slab", "oak_stairs[facing=east]"] {
            assert!(!joins(east), "{east}");
        }
    }
}
