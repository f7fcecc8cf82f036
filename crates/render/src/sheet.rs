//! Contact sheets: the elevations of many builds in one picture.

use image::RgbImage;
use lancet_blocks::Build;

use crate::elevation::{BLOCK_PIXELS, elevation};
use crate::montage::{LETTER, Montage};

/// A caption may be this many letters wide, however narrow its build is.
const CAPTION_LETTERS: usize = 14;
const LINE: u32 = LETTER + 3;

/// The elevations of `builds` in rows of `columns`, each standing on its row's floor, with a block between.
pub fn contact_sheet(builds: &[&Build], columns: usize) -> RgbImage {
    laid_out(&Vec::from_iter(builds.iter().map(|build| Tile::new(build, ""))), columns)
}

/// A contact sheet about twice as wide as it is high.
pub fn sheet(builds: &[&Build]) -> RgbImage {
    contact_sheet(builds, usual_columns(builds.len()))
}

/// The same, with a caption under each. Its lines are broken where they are too long.
pub fn captioned_sheet(builds: &[(Build, String)]) -> RgbImage {
    laid_out(
        &Vec::from_iter(builds.iter().map(|(build, caption)| Tile::new(build, caption))),
        usual_columns(builds.len()),
    )
}

fn usual_columns(count: usize) -> usize {
    (4 * count).isqrt().max(1)
}

struct Tile<'a> {
    build: &'a Build,
    lines: Vec<String>,
}

impl<'a> Tile<'a> {
    fn new(build: &'a Build, caption: &str) -> Self {
        let letters = (build.size()[0] * BLOCK_PIXELS / LETTER as usize).max(CAPTION_LETTERS);
        let broken = |line: &str| Vec::from_iter(Vec::from_iter(line.chars()).chunks(letters).map(String::from_iter));
        Self { build, lines: caption.lines().flat_map(broken).collect() }
    }

    /// Across and upwards, with a block to spare.
    fn room(&self) -> [u32; 2] {
        let [width, height, _] = self.build.size().map(|blocks| (blocks * BLOCK_PIXELS) as u32);
        let caption = self.lines.iter().map(|line| line.chars().count() as u32 * LETTER).max().unwrap_or(0);
        [width.max(caption), height].map(|pixels| pixels + BLOCK_PIXELS as u32)
    }
}

fn laid_out(tiles: &[Tile], columns: usize) -> RgbImage {
    let height = |row: &[Tile]| row.iter().map(|tile| tile.room()[1]).max().unwrap_or(0);
    let captions = |row: &[Tile]| row.iter().map(|tile| tile.lines.len() as u32 * LINE).max().unwrap_or(0);
    let rows = tiles.chunks(columns);
    let margin = BLOCK_PIXELS as u32;
    let width = rows.clone().map(|row| row.iter().map(|tile| tile.room()[0]).sum()).max().unwrap_or(0);
    let mut sheet =
        Montage::new([width + margin, rows.clone().map(|row| height(row) + captions(row)).sum::<u32>() + margin]);
    let mut floor = 0;
    for row in rows {
        let mut left = margin;
        floor += height(row);
        for tile in row {
            let picture = elevation(tile.build);
            sheet.paste([left, floor - picture.height()], &picture, 1);
            (1..).zip(&tile.lines).for_each(|(line, text)| sheet.write([left, floor + line * LINE - LETTER], text, 1));
            left += tile.room()[0];
        }
        floor += captions(row);
    }
    sheet.into()
}
