//! Looking over a finished building as the game would see it: by its blocks alone.

use lancet_blocks::{BlockState, Direction, Grid, Kind, Pos, positions, settled, shape};

use crate::Building;

const FACES: [[isize; 3]; 6] = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];

pub struct Inspection<'a> {
    building: &'a Building,
    kinds: Grid<Kind>,
    /// The cells that the weather gets into.
    wet: Grid<bool>,
}

impl<'a> Inspection<'a> {
    pub fn of(building: &'a Building) -> Self {
        Self { building, kinds: building.build.map(Kind::of), wet: wet_cells(building) }
    }

    pub fn is_dry(&self, pos: Pos) -> bool {
        self.kinds[pos] == Kind::Air && !self.wet[pos]
    }

    fn is(&self, pos: Pos, ending: &str) -> bool {
        self.building.build[pos].name().ends_with(ending)
    }

    /// Air that is open to the weather, and further from the outside than a reveal is deep.
    pub fn leaks(&self, is_outside_plan: impl Fn(Pos) -> bool) -> Vec<Pos> {
        let is_in_reveal = |pos: Pos| {
            let mut near =
                positions([9, 1, 9]).map(|[x, _, z]| self.kinds.beside(pos, [x as isize - 4, 0, z as isize - 4]));
            // A light well one block wide can be filled at one level by a moulding, and is still out of doors.
            let is_open = |near: Pos| matches!(self.kinds[near], Kind::Air | Kind::Stairs) && is_outside_plan(near);
            near.any(|near| near.is_none_or(is_open))
        };
        let wet_air = positions(self.kinds.size()).filter(|&pos| self.wet[pos] && self.is(pos, ":air"));
        wet_air.filter(|&pos| !is_in_reveal(pos)).collect()
    }

    /// Whether there is a straight, level way through air from `pos` to the outside, as there is in a gateway.
    pub fn sees_out(&self, pos: Pos, is_outside_plan: impl Fn(Pos) -> bool) -> bool {
        Direction::ALL.into_iter().any(|side| {
            let line = std::iter::successors(Some(pos), |&pos| self.kinds.beside(pos, side.step()));
            line.take_while(|&pos| self.kinds[pos] == Kind::Air).any(&is_outside_plan)
        })
    }

    /// Blocks that are not joined to the ground, and doors and ladders that the game would drop.
    pub fn unsupported(&self) -> Vec<Pos> {
        let steps = Vec::from_iter(positions([3; 3]).map(|step| step.map(|part| part as isize - 1)));
        let is_block = |pos: Pos| self.kinds[pos] != Kind::Air;
        let all = || positions(self.kinds.size()).filter(|&pos| is_block(pos));
        let joined = self.kinds.flood(all().filter(|pos| pos[1] == 0), &steps, |_, to| is_block(to));
        let is_full = |pos, step| self.kinds.beside(pos, step).is_some_and(|near| self.kinds[near] == Kind::Full);
        let is_borne = |pos: Pos| match &self.building.build[pos] {
            state if self.is(pos, "ladder") => is_full(pos, state.facing().opposite().step()),
            state if state.is("half", "lower") => {
                is_full(pos, [0, -1, 0]) && self.is([pos[0], pos[1] + 1, pos[2]], "_door")
            }
            state if state.is("half", "upper") => self.is([pos[0], pos[1] - 1, pos[2]], "_door"),
            _ => true,
        };
        all().filter(|&pos| !joined[pos] || !is_borne(pos)).collect()
    }

    pub fn is_settled(&self) -> bool {
        settled(&self.building.build) == self.building.build
    }

    /// Where a player's feet can get to from outside, by walking, stepping up a block, and climbing ladders.
    pub fn walked(&self) -> impl Fn(Pos) -> bool {
        let [width, height, length] = self.kinds.size();
        // With a path round the edge.
        let inner =
            |[x, y, z]: Pos| Some([x.wrapping_sub(1), y, z.wrapping_sub(1)]).filter(|&pos| self.kinds.contains(pos));
        let ladders = Grid::from_fn([width + 2, height + 2, length + 2], |pos| {
            inner(pos).is_some_and(|pos| self.is(pos, "ladder"))
        });
        let clear = Grid::from_fn(ladders.size(), |pos| {
            ladders[pos] || inner(pos).is_none_or(|pos| self.kinds[pos] == Kind::Air || self.is(pos, "_door"))
        });
        let is_clear = |[x, y, z]: Pos, rows: usize| y + rows >= height || clear[[x, y + rows, z]];
        let bears =
            |pos| inner(pos).is_some_and(|pos| matches!(self.kinds[pos], Kind::Full | Kind::Stairs | Kind::Slab));
        let can_stand = |feet @ [x, y, z]: Pos| {
            is_clear(feet, 0)
                && is_clear(feet, 1)
                && (y == 0 || ladders[feet] || ladders[[x, y - 1, z]] || bears([x, y - 1, z]))
        };
        let sideways =
            Direction::ALL.into_iter().flat_map(|side| [-1, 0, 1].map(|rise| [side.step()[0], rise, side.step()[2]]));
        let steps = Vec::from_iter(sideways.chain([[0, 1, 0], [0, -1, 0]]));
        let reached = clear.flood([[0; 3]], &steps, |from, to| {
            let lower = if from[1] < to[1] { from } else { to };
            let is_vertical = from[0] == to[0] && from[2] == to[2];
            can_stand(to) && if is_vertical { ladders[lower] } else { from[1] == to[1] || is_clear(lower, 2) }
        });
        move |[x, y, z]| reached[[x + 1, y, z + 1]]
    }
}

/// Floods in half blocks, so that the weather gets through the notch of a stair.
fn wet_cells(building: &Building) -> Grid<bool> {
    let eighths = |state: &BlockState| {
        let spans = |side: Direction| state.is(side.name(), "tall") && state.is(side.opposite().name(), "tall");
        let is_closed = match Kind::of(state) {
            Kind::Pane => true,
            Kind::Wall => spans(Direction::North) || spans(Direction::East),
            _ => state.name().ends_with("_door"),
        };
        let boxes = if matches!(Kind::of(state), Kind::Full | Kind::Glass | Kind::Stairs | Kind::Slab) {
            shape(state)
        } else {
            Vec::new()
        };
        let is_solid = |index: usize| {
            boxes.iter().any(|cuboid| cuboid.contains([0, 1, 2].map(|axis| 4 + 8 * (index >> axis & 1) as u8)))
        };
        std::array::from_fn::<bool, 8, _>(|index| is_closed || is_solid(index))
    };
    let solid = building.build.map(eighths);
    let fine = Grid::from_fn(solid.size().map(|extent| 2 * extent), |pos @ [x, y, z]| {
        solid[pos.map(|at| at / 2)][x % 2 + y % 2 * 2 + z % 2 * 4]
    });
    let [width, height, length] = fine.size();
    let is_edge = |&[x, y, z]: &Pos| x == 0 || z == 0 || x + 1 == width || y + 1 == height || z + 1 == length;
    let wet = fine.flood(positions(fine.size()).filter(is_edge).filter(|&pos| !fine[pos]), &FACES, |_, to| !fine[to]);
    Grid::from_fn(solid.size(), |pos| wet[pos.map(|at| 2 * at)])
}
