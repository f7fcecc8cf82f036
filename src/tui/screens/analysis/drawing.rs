//! An analysis drawn over its build. Whole cells are tinted, as thin lines would not show in block characters.

use image::{Rgb, RgbImage, Rgba};
use lancet_app::commands::styles::ExampleBuild;
use lancet_blocks::{Bounds, Direction, Kind, Point};
use lancet_building::analysis::{AnalysisLine, Panel};
use lancet_render::{BACKDROP, BLOCK_PIXELS, elevation, material_colour};

use super::Cursor;

pub type Colour = [u8; 3];

pub const CHOSEN_LINE: Colour = [255, 225, 40];
pub const LINE: Colour = [40, 215, 215];
pub const WINDOW: Colour = [70, 110, 255];
pub const DOOR: Colour = [70, 230, 90];
pub const ONE_OFF: Colour = [240, 80, 200];
/// How much is shown beside a wall and below it, in blocks.
const MARGIN: i32 = 2;
/// The side of a block in the plan.
const PLAN_PIXELS: u32 = 4;

/// A picture of some cells, inside a border of one.
struct Diagram<F> {
    image: RgbImage,
    block: u32,
    seen: Bounds,
    /// The column and the row of a cell.
    place: F,
}

impl<F: Fn(Point) -> [i64; 2]> Diagram<F> {
    fn new(seen: Bounds, block: u32, place: F) -> Self {
        let [first, last] = [seen.min, seen.max].map(&place);
        let [width, height] = [0, 1].map(|axis| (first[axis].abs_diff(last[axis]) as u32 + 3) * block);
        Self { image: RgbImage::from_pixel(width, height, BACKDROP), block, seen, place }
    }

    fn tint(&mut self, bounds: Bounds, colour: Colour, strength: f32) {
        let Some(bounds) = bounds.intersection(self.seen) else { return };
        let [first, last] = [bounds.min, bounds.max].map(&self.place);
        let [columns, rows] = [0, 1].map(|axis| {
            (first[axis].min(last[axis]) as u32 + 1) * self.block..(first[axis].max(last[axis]) as u32 + 2) * self.block
        });
        for at in rows.flat_map(|row| columns.clone().map(move |column| (column, row))) {
            let Rgb(under) = self.image[at];
            let blend = |part: usize| f32::from(under[part]) * (1.0 - strength) + f32::from(colour[part]) * strength;
            self.image[at] = Rgb([0, 1, 2].map(|part| blend(part) as u8));
        }
    }
}

/// The wall from outside. What stands more than a block in front of it is cut away.
pub fn wall(ExampleBuild { build, analysis, .. }: &ExampleBuild, Cursor { face, line: chosen }: Cursor) -> RgbImage {
    let front = face.front;
    let wing = &analysis.wings[face.wing];
    let whole = Bounds::at([0; 3], build.size());
    let ridge = wing.roof.tops.iter().copied().fold(wing.eaves, i32::max);
    let panel = Panel { columns: -MARGIN..wing.length(front) + MARGIN, rows: -1..ridge - analysis.ground + 2 * MARGIN };
    let depth = wing.length(front.clockwise()) / 2;
    let seen = analysis.bounds(wing, front, &panel, [-depth, 1]).intersection(whole).unwrap_or(whole);
    let mut diagram = Diagram::new(seen, BLOCK_PIXELS as u32, |[x, y, z]| {
        let column = [seen.max[0] - x, seen.max[2] - z, x - seen.min[0], z - seen.min[2]][front as usize];
        [column, seen.max[1] - y]
    });
    let blocks = elevation(&build.cut(whole.region(seen)).turned(front.turns_to(Direction::South)));
    for (column, row, &Rgba([red, green, blue, _])) in blocks.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0) {
        diagram.image[(column + diagram.block, row + diagram.block)] = Rgb([red, green, blue]);
    }

    if let Some(wall) = wing.wall(front) {
        let mut tint = |panel: &Panel, colour, strength| {
            diagram.tint(analysis.bounds(wing, front, panel, [0, 0]), colour, strength)
        };
        for columns in wall.one_offs.iter().cloned() {
            tint(&Panel { columns, rows: 0..wing.eaves - analysis.ground }, ONE_OFF, 0.25);
        }
        wall.windows.iter().for_each(|window| tint(window, WINDOW, 0.5));
        wall.doors.iter().for_each(|door| tint(door, DOOR, 0.5));
    }
    let others =
        face.lines(analysis).into_iter().filter(|&line| line != chosen && !matches!(line, AnalysisLine::Plane { .. }));
    others.filter_map(|line| analysis.extent(line)).for_each(|extent| diagram.tint(extent, LINE, 0.4));
    // A plane covers the whole wall.
    let strength = if matches!(chosen, AnalysisLine::Plane { .. }) { 0.2 } else { 0.85 };
    analysis.extent(chosen).into_iter().for_each(|extent| diagram.tint(extent, CHOSEN_LINE, strength));
    diagram.image
}

/// A cut through the lowest storey, with north at the top and the plane of every wall.
pub fn plan(ExampleBuild { build, analysis, .. }: &ExampleBuild, Cursor { face, .. }: Cursor) -> RgbImage {
    let whole = Bounds::at([0; 3], build.size());
    let around = analysis.extent(AnalysisLine::Ground).map(|ground| ground.grown([4, whole.max[1] + 1, 4]));
    let seen = around.and_then(|around| around.intersection(whole)).unwrap_or(whole);
    let mut diagram = Diagram::new(seen, PLAN_PIXELS, |[x, _, z]| [x - seen.min[0], z - seen.min[2]]);
    let y = i64::from(analysis.ground + 2).clamp(seen.min[1], seen.max[1]);
    for point in (seen.min[2]..=seen.max[2]).flat_map(|z| (seen.min[0]..=seen.max[0]).map(move |x| [x, y, z])) {
        let state = &build[whole.position(point)];
        if Kind::of(state) != Kind::Air {
            diagram.tint(Bounds::between(point, point), material_colour(state), 0.8);
        }
    }
    let planes = analysis.lines().into_iter().filter(|line| matches!(line, AnalysisLine::Plane { .. }));
    planes.filter_map(|line| analysis.extent(line)).for_each(|extent| diagram.tint(extent, LINE, 0.5));
    let own = analysis.extent(AnalysisLine::Plane { wing: face.wing, front: face.front });
    own.into_iter().for_each(|extent| diagram.tint(extent, CHOSEN_LINE, 0.85));
    diagram.image
}
