//! The ground that a volume covers.

use lancet_blocks::Direction;
use serde::{Deserialize, Serialize};

use crate::geometry::{edges, square_sides};

/// The x and z of a point where four blocks meet. The block at 0, 0 lies between the corners 0, 0 and 1, 1.
pub type Corner = [i32; 2];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Footprint {
    /// An outline that fills a box, whose north-west block is `at`. Sizes are along x and z.
    Boxed { at: [i32; 2], size: [i32; 2], outline: Outline },
    /// Corners in order, either way round. A block belongs to it if its centre is inside.
    Polygon { corners: Vec<Corner>, holes: Vec<Vec<Corner>> },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outline {
    #[default]
    Rectangle,
    Octagon,
    Round,
    /// A rectangle that ends in three sides of an octagon.
    ApseNorth,
    ApseEast,
    ApseSouth,
    ApseWest,
}

impl Outline {
    pub fn apse(end: Direction) -> Self {
        [Self::ApseNorth, Self::ApseEast, Self::ApseSouth, Self::ApseWest][end as usize]
    }

    /// How many blocks along each wall a cut corner takes, in a box of this size.
    pub(crate) fn cut(self, [width, length]: [i32; 2]) -> i32 {
        let [across, most] = match self {
            Self::ApseEast | Self::ApseWest => [length, width - 1],
            Self::ApseNorth | Self::ApseSouth => [width, length - 1],
            _ => [width.min(length); 2],
        };
        // A regular octagon loses 0.293 of its width at each corner. Rounding down favours the sides that take windows.
        ((0.293 * f64::from(across) + 0.2) as i32).min(most)
    }

    /// Which corners of the box are cut off, clockwise from the north-west.
    pub(crate) fn cut_corners(self) -> [bool; 4] {
        match self {
            Self::Rectangle => [false; 4],
            Self::Octagon | Self::Round => [true; 4],
            Self::ApseNorth => [true, true, false, false],
            Self::ApseEast => [false, true, true, false],
            Self::ApseSouth => [false, false, true, true],
            Self::ApseWest => [true, false, false, true],
        }
    }
}

impl Footprint {
    pub fn rectangle(at: [i32; 2], size: [i32; 2]) -> Self {
        Self::Boxed { at, size, outline: Outline::Rectangle }
    }

    /// In the box between a north-west and a south-east corner.
    pub fn between([min, max]: [Corner; 2], outline: Outline) -> Self {
        Self::Boxed { at: min, size: [max[0] - min[0], max[1] - min[1]], outline }
    }

    /// Without holes.
    pub fn polygon(corners: impl Into<Vec<Corner>>) -> Self {
        Self::Polygon { corners: corners.into(), holes: Vec::new() }
    }

    /// `None` for a polygon.
    pub fn outline(&self) -> Option<Outline> {
        if let Self::Boxed { outline, .. } = self { Some(*outline) } else { None }
    }

    /// In all its [`Self::rings`].
    pub fn corner_count(&self) -> usize {
        self.rings().iter().map(Vec::len).sum()
    }

    /// Whether it is a polygon with a wall at an angle to the grid.
    pub fn is_slanted(&self) -> bool {
        let has_slant = |ring: &Vec<Corner>| edges(ring).any(|[from, to]| from[0] != to[0] && from[1] != to[1]);
        self.outline().is_none() && self.rings().iter().any(has_slant)
    }

    /// Its north-west and south-east corners.
    pub fn bounds(&self) -> [Corner; 2] {
        match self {
            Self::Boxed { at, size, .. } => [*at, [0, 1].map(|axis| at[axis].saturating_add(size[axis]))],
            Self::Polygon { corners, .. } => {
                let along = |axis: usize| corners.iter().map(move |corner| corner[axis]);
                [[0, 1].map(|axis| along(axis).min().unwrap_or(0)), [0, 1].map(|axis| along(axis).max().unwrap_or(0))]
            }
        }
    }

    /// The outline and then each hole, with the inside on the right of one who walks round it. A round outline gives
    /// the octagon that its walls are set out on.
    pub fn rings(&self) -> Vec<Vec<Corner>> {
        match self {
            Self::Boxed { outline, .. } => vec![boxed_ring(self.bounds(), *outline)],
            Self::Polygon { corners, holes } => {
                let holes = holes.iter().map(|hole| oriented(hole, false));
                [oriented(corners, true)].into_iter().chain(holes).collect()
            }
        }
    }

    /// The side of the largest square of its blocks.
    pub fn widest_square(&self) -> i32 {
        square_sides(&self.blocks()).iter().map(|(_, &side)| side).max().unwrap_or(0)
    }

    /// The x and z of every block in it, row by row from the north-west.
    pub fn blocks(&self) -> Vec<[i32; 2]> {
        let [min, max] = self.bounds();
        let rings = self.rings();
        let row = |z: i32| {
            let spans = match self {
                Self::Boxed { outline: Outline::Round, .. } => vec![ellipse_span(min, max, z)],
                _ => polygon_spans(&rings, z),
            };
            // A centre that lies exactly on an edge is outside, so that opposite corners of an octagon match.
            let inside = |[from, to]: [f64; 2]| (from - 0.499).ceil() as i32..=(to - 0.501).floor() as i32;
            spans.into_iter().flat_map(inside).map(move |x| [x, z])
        };
        (min[1]..max[1]).flat_map(row).collect()
    }
}

fn boxed_ring([[west, north], [east, south]]: [Corner; 2], outline: Outline) -> Vec<Corner> {
    let cut = outline.cut([east - west, south - north]);
    let corners = [
        ([west, north], [[0, cut], [cut, 0]]),
        ([east, north], [[-cut, 0], [0, cut]]),
        ([east, south], [[0, -cut], [-cut, 0]]),
        ([west, south], [[cut, 0], [0, -cut]]),
    ];
    let mut ring = Vec::new();
    for (([x, z], steps), is_cut) in corners.into_iter().zip(outline.cut_corners()) {
        if is_cut && cut > 0 {
            ring.extend(steps.map(|[dx, dz]| [x + dx, z + dz]));
        } else {
            ring.push([x, z]);
        }
    }
    ring
}

/// Without corners that do not turn, and running the way asked.
fn oriented(corners: &[Corner], clockwise: bool) -> Vec<Corner> {
    let mut ring = turning_corners(corners.to_vec());
    let area: i64 = edges(&ring).map(|[from, to]| turn(ring[0], from, to)).sum();
    if (area > 0) != clockwise {
        ring.reverse();
    }
    ring
}

/// Without repeats, corners in the middle of a wall, and spurs that run out and back along one line.
fn turning_corners(mut ring: Vec<Corner>) -> Vec<Corner> {
    // Taking off a spur's tip leaves its foot there twice, so this goes on until nothing is dropped.
    loop {
        ring.dedup();
        if ring.len() > 1 && ring.first() == ring.last() {
            ring.pop();
        }
        let count = ring.len();
        let turns =
            |&index: &usize| turn(ring[(index + count - 1) % count], ring[index], ring[(index + 1) % count]) != 0;
        ring = (0..count).filter(turns).map(|index| ring[index]).collect();
        if ring.len() == count {
            return ring;
        }
    }
}

/// Positive if the way from `a` through `b` to `c` turns clockwise, seen from above.
pub(super) fn turn(a: Corner, b: Corner, c: Corner) -> i64 {
    let [a, b, c] = [a, b, c].map(|corner| corner.map(i64::from));
    (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])
}

fn polygon_spans(rings: &[Vec<Corner>], z: i32) -> Vec<[f64; 2]> {
    let crossed = rings.iter().flat_map(|ring| edges(ring)).filter(|[from, to]| (from[1] <= z) != (to[1] <= z));
    let mut crossings = Vec::from_iter(crossed.map(|[from, to]| {
        let share = (f64::from(z - from[1]) + 0.5) / f64::from(to[1] - from[1]);
        f64::from(from[0]) + share * f64::from(to[0] - from[0])
    }));
    crossings.sort_by(f64::total_cmp);
    crossings.as_chunks().0.to_vec()
}

fn ellipse_span(min: Corner, max: Corner, z: i32) -> [f64; 2] {
    let centre = [0, 1].map(|axis| f64::from(min[axis] + max[axis]) / 2.0);
    let radius = [0, 1].map(|axis| f64::from(max[axis] - min[axis]) / 2.0);
    let half = radius[0] * (1.0 - ((f64::from(z) + 0.5 - centre[1]) / radius[1]).powi(2)).sqrt();
    [centre[0] - half, centre[0] + half]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row_lengths(footprint: &Footprint) -> Vec<usize> {
        footprint.blocks().chunk_by(|a, b| a[1] == b[1]).map(<[_]>::len).collect()
    }

    #[test]
    fn outlines_fill_their_box() {
        let boxed = |outline| row_lengths(&Footprint::Boxed { at: [-3, 4], size: [7, 7], outline });
        assert_eq!(boxed(Outline::Rectangle), [7; 7]);
        assert_eq!(boxed(Outline::Octagon), [3, 5, 7, 7, 7, 5, 3]);
        assert_eq!(boxed(Outline::Round), [3, 5, 7, 7, 7, 5, 3]);
        assert_eq!(boxed(Outline::ApseEast), [5, 6, 7, 7, 7, 6, 5]);
    }

    #[test]
    fn a_spur_leaves_no_wall_without_length() {
        let corners = vec![[0, 0], [20, 0], [20, 10], [30, 10], [30, 15], [30, 10], [20, 10], [20, 20], [0, 20]];
        assert_eq!(Footprint::polygon(corners).rings(), [[[0, 0], [20, 0], [20, 20], [0, 20]]]);
    }

    #[test]
    fn a_polygon_may_run_either_way_and_repeat_its_corners() {
        let corners = vec![[0, 0], [0, 2], [0, 4], [5, 4], [5, 0], [0, 0]];
        let court = Footprint::Polygon { corners, holes: vec![vec![[1, 1], [3, 1], [3, 3], [1, 3]]] };
        assert_eq!(row_lengths(&court), [5, 3, 3, 5]);
        assert_eq!(court.rings(), [[[5, 0], [5, 4], [0, 4], [0, 0]], [[1, 3], [3, 3], [3, 1], [1, 1]]]);
    }
}
