//! Finding windows and doors in a wall: patches that are marked as such, recessed, cut out, or much darker than the rest.

use lancet_building::geometry::{Map, Raster, Set, Spot, bounds_of, cell, flood, quantile, square};
use lancet_building::plan::{Feature, Wish};

use super::elevations::{PIXELS, WallPixel, WallView};
use crate::material::Srgba;
use crate::model::SurfaceKind;

/// How deep a recess is at least, in blocks, unless the wall is noisy.
const RECESS: f32 = 0.1;
/// Glass is at most this bright, beside its wall.
const DARKNESS: f32 = 0.55;
/// The least share of its box that an opening fills. A pointed arch or a rose fills three quarters.
const FILL: f32 = 0.6;
/// In blocks.
const WIDEST: f32 = 19.0;
/// With a smaller share of it open, a wall shows only some of its windows, or only its carving.
const LEAST_GLAZED: f32 = 0.03;
/// A clock's dial is at least this bright, beside its wall.
const DIAL: f32 = 1.3;
/// In square blocks. Noise often makes a pair of smaller patches.
const SMALL: f32 = 3.0;

/// In blocks.
#[derive(Clone, Copy)]
struct Opening {
    middle: f32,
    sill: f32,
    size: [f32; 2],
    /// The share of its lowest row that is open.
    foot: f32,
    is_marked: bool,
}

impl Opening {
    fn area(&self) -> f32 {
        self.size[0] * self.size[1]
    }

    fn is_door(&self) -> bool {
        self.sill < 0.8
    }

    fn is_round(&self) -> bool {
        self.size[0] >= 3.0 && (self.size[0] - self.size[1]).abs() <= 0.3 + 0.1 * self.size[0] && self.foot < 0.5
    }
}

pub fn wishes(view: &WallView) -> Vec<Wish> {
    let [min, max] = view.pixels.bounds();
    let all = openings(&view.pixels);
    let (doors, mut windows): (Vec<_>, Vec<_>) = all.into_iter().partition(Opening::is_door);
    // One odd patch is a stain or a hole in the scan, and would cost the wall all its other windows.
    let middle = (min[0] + max[0]) as f32 / (2 * PIXELS) as f32;
    let others = windows.clone();
    let fewest = |own: &Opening| if own.area() < SMALL { 3 } else { 2 };
    let is_repeated = |own: &Opening| others.iter().filter(|other| are_alike(own, other)).count() >= fewest(own);
    windows
        .retain(|own| own.is_marked || is_repeated(own) || ((own.middle - middle).abs() < 1.0 && own.size[0] >= 2.0));
    if windows.iter().map(Opening::area).sum::<f32>() < LEAST_GLAZED * view.seen_area() {
        windows.retain(|own| own.is_marked || own.is_round());
    }
    windows.extend(dials(&view.pixels));
    windows.sort_by(|a, b| b.area().total_cmp(&a.area()));

    let wish = |own: &Opening, feature: Feature| {
        let [width, height] = own.size.map(|extent| extent.round().max(1.0) as i32);
        let along = (own.middle - width as f32 / 2.0).round() as i32 + (width - 1) / 2;
        let foot = cell(view.spot(along), (own.sill.round() as i32).max(1));
        // A rose has a middle block.
        let [width, height] = if feature == Feature::Rose { [width | 1; 2] } else { [width, height] };
        Wish::at(foot, feature).sized(width as u32, height.max(2) as u32)
    };
    let doors = doors
        .iter()
        .filter(|own| own.size[1] >= 1.8 && (0.3 * own.size[1]..=(1.2 * own.size[1]).min(7.0)).contains(&own.size[0]));
    let doors = doors.map(|own| Wish { height: None, ..wish(own, Feature::Door) });
    let windows = windows.iter().map(|own| {
        // Those of one kind get one size, and those of one row one sill.
        let model = windows.iter().find(|other| are_alike(own, other)).unwrap_or(own);
        let first_in_row = windows.iter().find(|other| (other.sill - own.sill).abs() < 0.6).unwrap_or(own);
        wish(
            &Opening { size: model.size, sill: first_in_row.sill, ..*own },
            if own.is_round() { Feature::Rose } else { Feature::Window },
        )
    });
    doors.chain(windows).collect()
}

fn are_alike(a: &Opening, b: &Opening) -> bool {
    let is_in_line = (a.sill - b.sill).abs() < 0.6 || (a.middle - b.middle).abs() < 0.6;
    is_in_line && (0..2).all(|axis| (a.size[axis] - b.size[axis]).abs() <= 0.3 + 0.12 * a.size[axis])
}

fn brightness([red, green, blue, _]: Srgba) -> f32 {
    0.3 * f32::from(red) + 0.6 * f32::from(green) + 0.1 * f32::from(blue)
}

fn is_marked(pixel: &WallPixel) -> bool {
    matches!(pixel.kind, SurfaceKind::Window | SurfaceKind::Door)
}

fn openings(pixels: &Raster<Option<WallPixel>>) -> Vec<Opening> {
    let seen = Vec::from_iter(pixels.iter().filter_map(|(at, pixel)| Some((at, (*pixel)?))));
    let steps = seen.iter().filter_map(|&([u, y], pixel)| Some((pixel.depth - pixels.at([u, y + 1])?.depth).abs()));
    let Some(noise) = quantile(steps, 0.5) else { return Vec::new() };
    let recess = RECESS.max(4.0 * noise);
    let [slope, offset] = wall_plane(&seen, recess);
    let usual = quantile(seen.iter().filter_map(|(_, pixel)| pixel.colour.map(brightness)), 0.6);
    let is_dark = |pixel: &WallPixel| {
        pixel.colour.zip(usual).is_some_and(|(colour, usual)| brightness(colour) < DARKNESS * usual)
    };
    // A scan has gaps that are not windows, and dents at its foot that are not doors.
    let is_clean = noise < 0.005;
    let is_open = pixels.map(|[u, _], pixel| match pixel {
        None => is_clean,
        Some(pixel) => is_marked(pixel) || is_dark(pixel) || pixel.depth < offset + slope * u as f32 - recess,
    });
    let middle =
        |own: &Opening| pixels.at([own.middle, own.sill + own.size[1] / 2.0].map(|part| (PIXELS as f32 * part) as i32));
    let is_sure = |own: &Opening| {
        is_clean || !own.is_door() || middle(own).is_some_and(|pixel| is_marked(&pixel) || is_dark(&pixel))
    };
    patches(&is_open, pixels).into_iter().filter(is_sure).collect()
}

/// The pale discs of clocks, for which rose windows stand.
fn dials(pixels: &Raster<Option<WallPixel>>) -> Vec<Opening> {
    let levels = pixels.map(|_, pixel| pixel.and_then(|pixel| pixel.colour).map(brightness));
    let usual = quantile(levels.iter().filter_map(|(_, level)| *level), 0.75);
    let is_pale = levels.map(|_, level| level.zip(usual).is_some_and(|(level, usual)| level > DIAL * usual));
    patches(&is_pale, pixels).into_iter().filter(Opening::is_round).collect()
}

fn patches(is_open: &Raster<bool>, pixels: &Raster<Option<WallPixel>>) -> Vec<Opening> {
    // Specks are dropped, and then lights are joined across their mullions.
    let is_solid = |[u, y]: Spot| [[u, y], [u + 1, y], [u, y + 1], [u + 1, y + 1]].iter().all(|&at| is_open.at(at));
    let is_open = is_open
        .map(|[u, y], &is_open| is_open && [[u, y], [u - 1, y], [u, y - 1], [u - 1, y - 1]].into_iter().any(is_solid));
    let mut reached = Set::default();
    let joined = |at: Spot| square(at, 2).filter(|&near| is_open.at(near));
    let patches =
        is_open.iter().filter(|(_, is_open)| **is_open).map(|(start, _)| flood(&mut reached, [start], joined));
    patches.filter(|patch| !patch.is_empty()).filter_map(|patch| opening(&patch, pixels)).collect()
}

/// `None` if the patch runs off the wall, or is not of an opening's shape.
fn opening(patch: &[Spot], pixels: &Raster<Option<WallPixel>>) -> Option<Opening> {
    let [min, max] = bounds_of(patch);
    let [wall_min, wall_max] = pixels.bounds();
    let [width, height] = [0, 1].map(|axis| max[axis] - min[axis]);
    let size = [width, height].map(|extent| extent as f32 / PIXELS as f32);
    let marked = patch.iter().filter(|&&at| pixels.at(at).as_ref().is_some_and(is_marked)).count();
    let is_inside =
        min[0] > wall_min[0] && max[0] < wall_max[0] && max[1] < wall_max[1] && (min[1] > wall_min[1] || min[1] == 0);
    let is_shapely =
        patch.len() as f32 >= FILL * (width * height) as f32 && (0.7..=WIDEST).contains(&size[0]) && size[1] >= 0.9;
    (is_inside && is_shapely).then(|| Opening {
        middle: (min[0] + max[0]) as f32 / (2 * PIXELS) as f32,
        sill: min[1] as f32 / PIXELS as f32,
        size,
        foot: patch.iter().filter(|at| at[1] == min[1]).count() as f32 / width as f32,
        is_marked: 2 * marked > patch.len(),
    })
}

/// The slope and the offset of the upright plane that most pixels lie within `tolerance` of. A real wall is a little askew.
fn wall_plane(seen: &[(Spot, WallPixel)], tolerance: f32) -> [f32; 2] {
    let [min, max] = bounds_of(&Vec::from_iter(seen.iter().map(|&(at, _)| at)));
    let sparse = || seen.iter().step_by((seen.len() / 1500) | 1);
    let vote = |drift: i32| {
        let slope = drift as f32 * tolerance / (max[0] - min[0]) as f32;
        let offset = |&([u, _], pixel): &(Spot, WallPixel)| pixel.depth - slope * u as f32;
        let mut bins: Map<i32, u32> = Map::default();
        sparse().for_each(|pixel| *bins.entry((2.0 * offset(pixel) / tolerance).floor() as i32).or_default() += 1);
        let pair = |(&bin, &count): (&i32, &u32)| (count + bins.get(&(bin + 1)).unwrap_or(&0), bin + 1);
        let (count, bin) = bins.iter().map(pair).max().unwrap_or_default();
        ((count, -drift.abs()), [slope, bin as f32 * tolerance / 2.0])
    };
    let most = (2.0 / tolerance) as i32;
    (-most..=most).map(vote).max_by_key(|&(votes, _)| votes).map_or([0.0; 2], |(_, plane)| plane)
}
