//! Each wall of the plan as the model shows it from outside: how far out its surface lies, and its colour.

use lancet_blocks::Direction;
use lancet_building::geometry::{Raster, Spot, edges, moved};
use lancet_building::plan::{Corner, RoofShape, Volume};

use super::sampling::BuildingMeshes;
use super::terrain::Standing;
use crate::material::Srgba;
use crate::model::SurfaceKind;

/// Along each side of a block.
pub const PIXELS: i32 = 4;
/// How far in front of a planned wall, or behind it, the model's own is looked for.
const REACH: i32 = 2;
/// Of the samples, so that every pixel gets one.
const SPACING: f32 = 0.16;

#[derive(Clone, Copy)]
pub struct WallPixel {
    /// In blocks, in front of the planned wall.
    pub depth: f32,
    pub colour: Option<Srgba>,
    pub kind: SurfaceKind,
}

pub struct WallView {
    /// The index of its volume.
    pub volume: usize,
    pub front: Direction,
    /// Its x, if it faces east or west, or else its z.
    line: i32,
    /// By the other of x and z, and then y.
    pub pixels: Raster<Option<WallPixel>>,
}

impl WallView {
    /// In square blocks.
    pub fn seen_area(&self) -> f32 {
        self.pixels.iter().filter(|(_, pixel)| pixel.is_some()).count() as f32 / (PIXELS * PIXELS) as f32
    }

    /// A sample of them. A survey from the air sees too little of a wall to tell.
    pub fn colours(&self) -> Vec<Srgba> {
        let sample =
            Vec::from_iter(self.pixels.iter().step_by(17).map(|(_, pixel)| pixel.and_then(|pixel| pixel.colour)));
        let seen = Vec::from_iter(sample.iter().copied().flatten());
        if 10 * seen.len() >= sample.len() { seen } else { Vec::new() }
    }

    /// Of x and z, the one that it runs along.
    fn axis(&self) -> usize {
        usize::from(self.front.is_across(Direction::North))
    }

    /// The block of the wall that lies so far along that axis.
    pub fn spot(&self, along: i32) -> Spot {
        let mut at = [self.line - i32::from(matches!(self.front, Direction::East | Direction::South)); 2];
        at[self.axis()] = along;
        at
    }

    /// `None` for a wall at an angle. The inside is on the right of one who walks `from` one corner `to` the next.
    fn new(index: usize, volume: &Volume, [from, to]: [Corner; 2], heights: &Raster<f32>) -> Option<Self> {
        let axis = (0..2).find(|&axis| from[1 - axis] == to[1 - axis] && (from[axis] - to[axis]).abs() >= 4)?;
        let front = [[Direction::South, Direction::North], [Direction::West, Direction::East]][axis]
            [usize::from(to[axis] > from[axis])];
        let [start, end] = [from[axis].min(to[axis]), from[axis].max(to[axis])];
        let mut view =
            Self { volume: index, front, line: from[1 - axis], pixels: Raster::from_fn([[0; 2]; 2], 0, |_| None) };
        let is_gable = volume.roof.shape == RoofShape::Gabled
            && volume.roof.direction.is_some_and(|ridge| !ridge.is_across(front));
        let top = volume.eaves + if is_gable { (end - start) / 4 } else { 0 };
        let is_hidden =
            (start..end).all(|along| heights.at(moved(view.spot(along), front, REACH + 1)) + 2.0 > top as f32);
        view.pixels = Raster::from_fn(
            [[start, volume.base], [end, top]].map(|corner| corner.map(|part| PIXELS * part)),
            0,
            |_| None,
        );
        (!is_hidden).then_some(view)
    }
}

pub fn wall_views(surfaces: &BuildingMeshes, standing: &Standing, volumes: &[Volume]) -> Vec<WallView> {
    let mut views = Vec::new();
    for (index, volume) in volumes.iter().enumerate() {
        for ring in volume.footprint.rings() {
            views.extend(edges(&ring).filter_map(|wall| WallView::new(index, volume, wall, &standing.heights)));
        }
    }
    // For each column, the views that it may show in, and the height of what stands before each.
    let mut near: Raster<Vec<(usize, f32)>> = standing.heights.map(|_, _| Vec::new());
    for (index, view) in views.iter().enumerate() {
        let [min, max] = view.pixels.bounds();
        for at in (min[0] / PIXELS..max[0] / PIXELS).map(|along| view.spot(along)) {
            let screen = standing.heights.at(moved(at, view.front, REACH + 1));
            for out in 1 - REACH..=REACH {
                near.get_mut(moved(at, view.front, out)).into_iter().for_each(|own| own.push((index, screen)));
            }
        }
    }
    surfaces.sample(SPACING, |point| {
        let level = [point.at.x, point.at.z];
        let y = point.at.y - standing.floor;
        for &(index, _) in
            near.get(level.map(|part| part.floor() as i32)).into_iter().flatten().filter(|(_, screen)| y >= *screen)
        {
            let view = &mut views[index];
            let axis = view.axis();
            let depth = (level[1 - axis] - view.line as f32) * moved([0, 0], view.front, 1)[1 - axis] as f32;
            let pixel = view.pixels.get_mut([level[axis], y].map(|part| (PIXELS as f32 * part).floor() as i32));
            if let Some(pixel) = pixel.filter(|pixel| pixel.is_none_or(|seen| seen.depth < depth)) {
                *pixel = Some(WallPixel { depth, colour: point.colour(), kind: point.mesh.kind });
            }
        }
    });
    views
}
