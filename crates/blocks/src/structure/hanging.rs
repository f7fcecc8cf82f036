//! Item frames and paintings, which the game places by a cell and a facing.
//!
//! Tools leave the cell's tags in all sorts of coordinates, so the cell is worked out from the position.

use std::array::from_fn;

use crate::block::neighbours::Step;
use crate::block::{Direction, Point, Transform};
use crate::contents::{ANCHOR_ARRAY, PAINTING_KEYS};
use crate::game::DataVersion;
use crate::nbt::{Tags, TagsExt, double_list, float_list, int_array, numbers};

/// From the centre of its cell to the middle of its thickness.
const TO_WALL: f64 = 15.0 / 32.0;
/// The game's paintings of even width, and of even height.
const EVEN: [&str; 2] = [
    "baroque burning_skull bust changing courbet creebet donkey_kong earth fighters finding fire humble lowmist match orb \
     passage pigscene pointer pool sea skeleton skull_and_roses stage sunset unpacked void water wind wither",
    "backyard baroque burning_skull bust changing earth fighters finding fire graham humble lowmist match orb passage \
     pigscene pointer pond prairie_ride skull_and_roses stage unpacked void wanderer water wind wither",
];
/// In the order of their numbers for paintings, and of their yaws.
const WALLS: [Direction; 4] = [Direction::South, Direction::West, Direction::North, Direction::East];

/// One of the six ways that a block can face.
#[derive(Clone, Copy, PartialEq)]
pub enum Facing {
    Down,
    Up,
    Side(Direction),
}

impl Facing {
    /// In the order of their numbers.
    const ALL: [Self; 6] = [
        Self::Down,
        Self::Up,
        Self::Side(Direction::North),
        Self::Side(Direction::South),
        Self::Side(Direction::West),
        Self::Side(Direction::East),
    ];

    pub fn numbered(number: i32) -> Option<Self> {
        Self::ALL.get(number as usize).copied()
    }

    pub fn number(self) -> i8 {
        Self::ALL.iter().position(|&face| face == self).unwrap_or(0) as i8
    }

    pub fn transformed(self, transform: Transform) -> Self {
        if let Self::Side(side) = self { Self::Side(transform.direction(side)) } else { self }
    }

    fn normal(self) -> [f64; 3] {
        match self {
            Self::Down => [0.0, -1.0, 0.0],
            Self::Up => [0.0, 1.0, 0.0],
            Self::Side(side) => side.step().map(|n| n as f64),
        }
    }

    /// Its yaw in quarter turns.
    fn quarters(self) -> usize {
        WALLS.iter().position(|&wall| self == Self::Side(wall)).unwrap_or(0)
    }
}

#[derive(Clone, Copy)]
pub struct Hanging {
    face: Facing,
    /// Of the whole frame or painting.
    centre: [f64; 3],
    /// From the centre of the cell that it hangs in. A painting of even size reaches further right and up.
    overhang: [f64; 2],
    is_painting: bool,
}

impl Hanging {
    /// `None` unless `tags` are those of a frame or a painting.
    pub fn of(tags: &Tags, position: [f64; 3]) -> Option<Self> {
        let is_painting = tags.id() == "painting";
        if !is_painting && !matches!(tags.id(), "item_frame" | "glow_item_frame") {
            return None;
        }
        let [yaw, pitch] = tags.get("Rotation").and_then(numbers).unwrap_or([0.0; 2]);
        let wall = |quarters: i32| Facing::Side(WALLS[quarters as usize & 3]);
        let face = match tags.int("facing").or(tags.int("Facing")) {
            Some(number) if is_painting => wall(number),
            Some(number) => Facing::numbered(number)?,
            None if pitch.abs() > 45.0 && !is_painting => {
                if pitch < 0.0 {
                    Facing::Up
                } else {
                    Facing::Down
                }
            }
            None => wall((yaw / 90.0).round() as i32),
        };
        let mut hanging = Self { face, centre: position, overhang: [0.0; 2], is_painting };
        // WorldEdit may give the corner of the cell in place of the centre of the picture.
        let along = |way: [f64; 3]| (0..3).map(|axis| way[axis] * position[axis]).sum::<f64>();
        let is_centre = (2.0 * along(face.normal())).fract() != 0.0;
        let on_edge =
            hanging.axes().map(|way| is_painting && is_centre && (along(way) - along(way).round()).abs() < 0.01);
        hanging.overhang = on_edge.map(|is_even| if is_even { 0.5 } else { 0.0 });
        let cell = hanging.cell();
        // The size of a data pack's painting shows only in its position.
        if let Some(name) =
            tags.text("variant").or(tags.text("Motive")).and_then(|name| name.strip_prefix("minecraft:"))
        {
            hanging.overhang =
                EVEN.map(|names| if names.split_whitespace().any(|even| even == name) { 0.5 } else { 0.0 });
        }
        let shift = hanging.shift();
        hanging.centre = from_fn(|axis| cell[axis] as f64 + 0.5 + shift[axis]);
        Some(hanging)
    }

    pub fn backwards(self) -> Step {
        self.face.normal().map(|n| -n as isize)
    }

    /// Right and up, for someone who looks at it.
    fn axes(self) -> [[f64; 3]; 2] {
        let right =
            if let Facing::Side(side) = self.face { Facing::Side(side.anticlockwise()).normal() } else { [0.0; 3] };
        [right, Facing::Up.normal()]
    }

    /// From the centre of its cell to its own.
    fn shift(self) -> [f64; 3] {
        let [right, up] = self.axes();
        from_fn(|axis| {
            self.overhang[0] * right[axis] + self.overhang[1] * up[axis] - TO_WALL * self.face.normal()[axis]
        })
    }

    pub fn cell(self) -> Point {
        let [right, up] = self.axes();
        from_fn(|axis| {
            (self.centre[axis] - self.overhang[0] * right[axis] - self.overhang[1] * up[axis]).floor() as i64
        })
    }

    /// It covers the transformed stretch of wall. In a mirror, a painting of even width therefore changes its cell.
    pub fn transformed(self, transform: Transform) -> Self {
        Self { face: self.face.transformed(transform), centre: transform.vector(self.centre), ..self }
    }

    /// How far `transform` turns the item in a frame, in quarters clockwise.
    pub fn item_turns(self, transform: Transform) -> i32 {
        self.face.normal()[1] as i32 * transform.turns_after_mirror_x() as i32
    }

    pub fn write(self, tags: &mut Tags, version: DataVersion) {
        tags.put("Pos", double_list(self.centre));
        tags.put("Rotation", float_list([90.0 * self.face.quarters() as f64, -90.0 * self.face.normal()[1]]));
        tags.retain(|key, _| !key.eq_ignore_ascii_case("facing"));
        let key = if self.is_painting && version >= PAINTING_KEYS { "facing" } else { "Facing" };
        tags.put(key, if self.is_painting { self.face.quarters() as i8 } else { self.face.number() });
        write_cell(tags, self.cell(), version);
    }
}

pub fn write_cell(tags: &mut Tags, cell: Point, version: DataVersion) {
    if version >= ANCHOR_ARRAY {
        tags.put("block_pos", int_array(cell));
    } else {
        ["TileX", "TileY", "TileZ"].into_iter().zip(cell).for_each(|(key, int)| tags.put(key, int as i32));
    }
}
