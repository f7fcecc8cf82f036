//! The outline of a building as it is seen, from a picture or from a plan.

use image::RgbaImage;
use lancet_render::Camera;

use crate::plan::Volume;
use crate::search::genome::ViewAngle;
use crate::search::hull;
use crate::style::Style;

const SIDE: usize = u64::BITS as usize;
/// How far the camera stands from the middle, in lengths of the longest side.
const DISTANCE: f32 = 1.7;

/// Stretched to fill a square, so that where the building stands in its picture, and how large, makes no difference.
pub struct Mask {
    /// From the left. The lowest bit is the top.
    columns: [u64; SIDE],
    /// Its width over its height, before it was stretched.
    aspect: f32,
}

impl Mask {
    /// Of the pixels that are not clear, if there are any.
    pub fn of_picture(picture: &RgbaImage) -> Option<Self> {
        let pixels = picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0);
        let [min, max] = bounds(pixels.map(|(x, y, _)| [x as f32, y as f32]))?;
        let size = [0, 1].map(|axis| max[axis] + 1.0 - min[axis]);
        let pixel = |axis: usize, at: usize| (min[axis] + (at as f32 + 0.5) / SIDE as f32 * size[axis]) as u32;
        let column = |x| (0..SIDE).map(|y| u64::from(picture[(pixel(0, x), pixel(1, y))][3] > 0) << y).sum();
        Some(Self { columns: std::array::from_fn(column), aspect: size[0] / size[1] })
    }

    /// Of the bare masses, in a few microseconds each.
    pub fn of_volumes(volumes: &[Volume], style: &Style, view: ViewAngle) -> Option<Self> {
        let solids = Vec::from_iter(volumes.iter().map(|volume| hull::corners(volume, style)));
        let [min, max] = bounds(solids.iter().flatten().copied())?;
        let longest = (0..3).map(|axis| max[axis] - min[axis]).fold(1.0, f32::max);
        let middle = [0, 1, 2].map(|axis| min[axis].midpoint(max[axis]));
        let [eye, forward, right, down] =
            Camera::orbit(middle, DISTANCE * longest, view.azimuth as f32, view.elevation as f32).frame();
        let project = |point: &[f32; 3]| {
            let along = |way: [f32; 3]| (0..3).map(|axis| (point[axis] - eye[axis]) * way[axis]).sum::<f32>();
            [along(right) / along(forward), along(down) / along(forward)]
        };
        let mut shapes = Vec::from_iter(solids.iter().map(|solid| Vec::from_iter(solid.iter().map(project))));
        let [min, max] = bounds(shapes.iter().flatten().copied())?;
        let mut columns = [0; SIDE];
        for shape in &mut shapes {
            for point in shape.iter_mut() {
                *point = [0, 1].map(|axis| (point[axis] - min[axis]) / (max[axis] - min[axis]) * SIDE as f32);
            }
            fill_convex(shape, &mut columns);
        }
        Some(Self { columns, aspect: (max[0] - min[0]) / (max[1] - min[1]) })
    }

    /// 0 for the same outline, and about 1 for one that is nothing like it. The skyline counts apart from the area,
    /// as a spire has little area and is the first thing that is noticed.
    pub fn distance(&self, other: &Self) -> f32 {
        let pairs = || self.columns.iter().zip(&other.columns);
        let differing: u32 = pairs().map(|(a, b)| (a ^ b).count_ones()).sum();
        let covered: u32 = pairs().map(|(a, b)| (a | b).count_ones()).sum();
        let skyline: u32 = pairs().map(|(a, b)| a.trailing_zeros().abs_diff(b.trailing_zeros())).sum();
        differing as f32 / covered.max(1) as f32
            + 1.5 * skyline as f32 / (SIDE * SIDE) as f32
            + 0.6 * (self.aspect / other.aspect).ln().abs()
    }
}

fn bounds<const N: usize>(points: impl Iterator<Item = [f32; N]>) -> Option<[[f32; N]; 2]> {
    points.map(|point| [point; 2]).reduce(|[min, max], [point, _]| {
        [std::array::from_fn(|n| min[n].min(point[n])), std::array::from_fn(|n| max[n].max(point[n]))]
    })
}

/// Sets the cells whose middles lie in the convex hull of `points`.
fn fill_convex(points: &mut [[f32; 2]], columns: &mut [u64; SIDE]) {
    points.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    let [top, foot] = [1.0, -1.0].map(|side| chain(points, side));
    for ((column, top), foot) in columns.iter_mut().zip(top).zip(foot) {
        let Some((top, foot)) = top.zip(foot) else { continue };
        let above = |y: f32| !u64::MAX.checked_shl(y.round() as u32).unwrap_or(0);
        *column |= above(foot) & !above(top);
    }
}

/// The y of the hull's upper or lower `side` over each column, by Andrew's monotone chain. `points` are sorted by x.
fn chain(points: &[[f32; 2]], side: f32) -> [Option<f32>; SIDE] {
    let mut hull: Vec<[f32; 2]> = Vec::with_capacity(points.len());
    for &c in points {
        while let [.., a, b] = hull[..]
            && side * ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) <= 0.0
        {
            hull.pop();
        }
        hull.push(c);
    }
    let mut heights = [None; SIDE];
    for (a, b) in hull.iter().zip(hull.iter().skip(1)) {
        for (x, height) in heights.iter_mut().enumerate().take(b[0].round() as usize).skip(a[0].round() as usize) {
            *height = Some(a[1] + (b[1] - a[1]) * (x as f32 + 0.5 - a[0]) / (b[0] - a[0]));
        }
    }
    heights
}
