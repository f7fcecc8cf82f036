//! Telling a building from the sky and the ground round it.
//!
//! The background is whatever can be reached from the top and the sides of the picture, through colours that the edge
//! has at about that height, or by steps too small to be an edge. The largest piece that is left is the building.

use image::imageops::{FilterType, crop_imm, resize};
use image::{Rgb, RgbImage, Rgba, RgbaImage};
use lancet_blocks::{Grid, Pos, positions};

/// The longer side of the picture that is worked on.
const SIDE: u32 = 192;
/// How far a channel may be from the edge's, and from the next pixel's.
const LIKE_EDGE: u8 = 20;
const LIKE_NEIGHBOUR: u8 = 3;
/// How many rows above and below a pixel count as its height.
const REACH: u32 = 10;
/// The least and the most of the picture that a building may take up.
const SHARES: [f32; 2] = [0.02, 0.9];
/// A piece of this share of the largest is kept with it, as a free-standing tower is.
const LEAST_PIECE: f32 = 0.04;
const SIDEWAYS: [[isize; 3]; 4] = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0]];

/// The picture, clear but for the building, and whether one was found. If not, the middle of the picture is kept.
pub fn cut_out(picture: &RgbImage) -> (RgbaImage, bool) {
    let picture = &without_bars(picture);
    let longer = picture.width().max(picture.height()).max(SIDE);
    let [width, height] = [picture.width(), picture.height()].map(|side| (side * SIDE / longer).max(1));
    // Without smoothing, which would lay a ramp across each edge.
    let small = resize(picture, width, height, FilterType::Nearest);
    let building = large_pieces(&background(&small));
    let share = building.iter().filter(|(_, is_building)| **is_building).count() as f32 / (width * height) as f32;
    let is_found = (SHARES[0]..SHARES[1]).contains(&share);
    let is_central = |at: u32, side: u32| (side / 5..side - side / 5).contains(&at);
    let cut_out = RgbaImage::from_fn(width, height, |x, y| {
        let Rgb([red, green, blue]) = small[(x, y)];
        let is_kept = if is_found {
            building[[x as usize, y as usize, 0]]
        } else {
            is_central(x, width) && is_central(y, height)
        };
        Rgba([red, green, blue, if is_kept { 255 } else { 0 }])
    });
    (cut_out, is_found)
}

/// Without the bars of one colour that pad a picture to another shape. A plain sky is no bar, as it goes on down the sides.
fn without_bars(picture: &RgbImage) -> RgbImage {
    let size = [picture.width(), picture.height()];
    let bar = picture[(0, 0)];
    let [left, top] = [0, 1].map(|axis| {
        let pixel = |line: u32, along: u32| if axis == 0 { picture[(line, along)] } else { picture[(along, line)] };
        let length = size[1 - axis];
        let lines =
            (0..size[axis] / 2).take_while(|&line| (0..length).all(|along| pixel(line, along) == bar)).count() as u32;
        let is_bar = lines > 0 && pixel(lines, 0) != bar && pixel(lines, length - 1) != bar;
        // The far bar may be a pixel thicker.
        if is_bar { (lines + 1).min((size[axis] - 1) / 2) } else { 0 }
    });
    crop_imm(picture, left, top, size[0] - 2 * left, size[1] - 2 * top).to_image()
}

fn background(picture: &RgbImage) -> Grid<bool> {
    let (width, height) = picture.dimensions();
    let colour = |[x, y, _]: Pos| picture[(x as u32, y as u32)];
    let is_within = |a: Rgb<u8>, b: Rgb<u8>, most: u8| (0..3).all(|channel| a[channel].abs_diff(b[channel]) <= most);
    // A spire may touch the top edge, and so only the outer parts of that count as sky.
    let is_outer = |x: u32| x < width / 6 || x >= width - width / 6;
    let sky = Vec::from_iter((0..width).filter(|&x| is_outer(x)).map(|x| picture[(x, 0)]));
    let size = [width as usize, height as usize, 1];
    let is_like_edge = Grid::from_fn(size, |pos| {
        let y = pos[1] as u32;
        let rows = y.saturating_sub(REACH)..(y + REACH + 1).min(height);
        let mut edge = rows.flat_map(|y| [picture[(0, y)], picture[(width - 1, y)]]).chain(sky.iter().copied());
        edge.any(|own| is_within(own, colour(pos), LIKE_EDGE))
    });
    let seeds =
        positions(size).filter(|&[x, y, _]| x == 0 || x + 1 == size[0] || y == 0).filter(|&pos| is_like_edge[pos]);
    is_like_edge
        .flood(seeds, &SIDEWAYS, |from, to| is_like_edge[to] || is_within(colour(from), colour(to), LIKE_NEIGHBOUR))
}

/// The largest piece of what is not background, and those that are not much smaller and stand as low. A cloud does not.
fn large_pieces(background: &Grid<bool>) -> Grid<bool> {
    let mut is_seen = background.clone();
    let mut pieces = Vec::new();
    for start in positions(background.size()) {
        let mut piece = Vec::from_iter((!std::mem::replace(&mut is_seen[start], true)).then_some(start));
        let mut next = 0;
        while let Some(&pos) = piece.get(next) {
            let beside = SIDEWAYS.into_iter().filter_map(|step| background.beside(pos, step));
            piece.extend(beside.filter(|&near| !std::mem::replace(&mut is_seen[near], true)));
            next += 1;
        }
        pieces.extend((!piece.is_empty()).then_some(piece));
    }
    let rows =
        |piece: &[Pos]| piece.iter().fold([usize::MAX, 0], |[top, foot], pos| [top.min(pos[1]), foot.max(pos[1])]);
    let mut kept = Grid::filled(background.size(), false);
    let Some(largest) = pieces.iter().max_by_key(|piece| piece.len()) else { return kept };
    let [top, foot] = rows(largest);
    let belongs = |piece: &&Vec<Pos>| {
        piece.len() as f32 >= LEAST_PIECE * largest.len() as f32 && rows(piece)[1] >= (top + 2 * foot) / 3
    };
    pieces.iter().filter(belongs).flatten().for_each(|&pos| kept[pos] = true);
    kept
}
