//! Marking out a new opening in a wall that has none.

use lancet_blocks::{Build, Direction, Grid, Region};
use lancet_parts::{Embrasure, Token, guess_facing, tokenise};
use lancet_support::text::dimensions;

use super::RefitOptions;
use super::opening::{Elevation, Layers, Unfit, WindowOpening, framed_region};
use super::stonework::{Stock, Stonework};
use crate::tracery::{Arch, Archway, MULLIONED, WIDEST_WINDOW};

/// What is thicker is rock, or a wall that is seen along its length.
const THICKEST_WALL: i32 = 8;
const TALLEST: usize = 128;

/// Why no window can be cut in a box that has none.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoWall {
    #[error(
        "the box has no window, and at {} none can be cut in it. With its frame, a window is 3 to {} wide and 4 to {TALLEST} high",
        dimensions(*.0), WIDEST_WINDOW + 2
    )]
    Size([usize; 3]),
    #[error("the box has neither a window nor a whole wall across it. Choose two opposite corners on a wall's face")]
    Missing,
    #[error("the wall in the box is over {THICKEST_WALL} blocks thick. Choose one with a room behind it")]
    Thick,
}

impl WindowOpening {
    /// The window and one block of its frame fill `area`. It goes through the whole wall, however deep the area is.
    pub(super) fn in_blank_wall(
        build: &Build,
        area: Region,
        stock: &Stock,
        options: &RefitOptions,
    ) -> Result<Self, NoWall> {
        let [along_x, rows, along_z] = area.size();
        let (across, through) = if along_x >= along_z { (0, 2) } else { (2, 0) };
        let columns = area.size()[across];
        if !(3..=WIDEST_WINDOW + 2).contains(&columns) || !(4..=TALLEST).contains(&rows) {
            return Err(NoWall::Size(area.size()));
        }
        let mut region = area;
        for axis in [across, 1] {
            region.min[axis] += 1;
            region.max[axis] -= 1;
        }
        region.max[through] = region.min[through];
        let facing = if through == 2 { Direction::South } else { Direction::East };
        let first =
            Embrasure { facing, region, cells: Grid::filled([columns - 2, rows - 2, 1], true), steps: Vec::new() };
        let [back, front] = wall_across(Elevation { build, embrasure: &first }, area.size()[through] as i32)?;

        let wall = framed_region(build, &first, [back, front]);
        let is_reversed = guess_facing(&tokenise(build), wall) == facing.opposite();
        let thickness = front - back + 1;
        let layer = first.cell([0, 0], if is_reversed { back } else { front })[through];
        [region.min[through], region.max[through]] = [layer; 2];
        let embrasure = Embrasure { region, ..if is_reversed { first.reversed() } else { first } };

        let [width, height] = [columns - 2, rows - 2].map(|extent| extent as i32);
        let is_arched = options.label != MULLIONED && height > width;
        let whole = Archway::new(Arch::Square, width, height);
        let outline = whole
            .inscribed(options.head.unwrap_or(if is_arched { Arch::Pointed } else { Arch::Square }))
            .unwrap_or(whole);
        let has_room_before = Elevation { build, embrasure: &embrasure }.state([0, 0], 1).is_some();
        let layers = match thickness {
            1 if options.deepens && has_room_before => Layers::Applied,
            1 => Layers::Flush,
            _ => Layers::Glazed { tracery: 0 },
        };
        let cells = Grid::from_fn(embrasure.cells.size(), |[x, y, _]| outline.contains(x as i32, y as i32));
        let embrasure = Embrasure { cells: cells.clone(), ..embrasure };
        Ok(Self {
            region: framed_region(build, &embrasure, [1 - thickness, layers.tracery()]),
            group: 0,
            cells,
            outline: if layers == Layers::Flush { outline.lined_with(Token::WallPost) } else { outline },
            corner: [0; 2],
            layers,
            wall_to_cut: thickness,
            unfitness: Unfit::Small,
            stonework: Stonework::round(Elevation { build, embrasure: &embrasure }, layers, stock),
            embrasure,
        })
    }
}

/// The first and the last layer of the wall that crosses the `depth` layers of an area.
fn wall_across(area: Elevation, depth: i32) -> Result<[i32; 2], NoWall> {
    let is_wall = |out: &i32| {
        let gaps = area.points().chain(area.frame()).filter(|&point| area.token(point, *out).is_open()).count();
        10 * gaps <= area.points().count() && area.frame().all(|point| !area.token(point, *out).is_open())
    };
    let inside = (0..depth).find(is_wall).ok_or(NoWall::Missing)?;
    let [back, front] = [-1, 1].map(|side| {
        let layers = (0..=THICKEST_WALL).map(|step| inside + side * step);
        layers.take_while(is_wall).last().unwrap_or(inside)
    });
    if front - back < THICKEST_WALL { Ok([back, front]) } else { Err(NoWall::Thick) }
}
