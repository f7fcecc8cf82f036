//! Windows and piers on a circular wall, which are set out on rays from its centre.

use std::f32::consts::TAU;
use std::ops::Range;

use lancet_parts::Token;

use super::bays::usual_pitch;
use super::buttresses::shaft_height;
use super::rings::{bearing, radius};
use super::windows::storey_rows;
use super::works::Works;
use crate::geometry::{Cell, Spot, bounds_of, cell, sides, spot, touching};
use crate::piece::{Piece, Role};
use crate::site::Body;
use crate::style::Part;
use crate::tracery::Arch;

/// The least radius of a large wall.
const LARGE: f32 = 18.0;

/// A line from the centre of a body, as its steps east and south.
#[derive(Clone, Copy)]
struct Ray([f32; 2]);

impl Ray {
    /// One through the middle of each bay, starting from the south, after turning by `shift` bays.
    fn all(body: &Body, shift: f32) -> impl Iterator<Item = Self> + use<> {
        // In a power of two, so that the axes and the diagonals each have one.
        let count = (TAU * radius(body) / usual_pitch(body) as f32).log2().round().exp2().clamp(4.0, 16.0) as u16;
        (0..count).map(move |index| Self((TAU * (f32::from(index) + shift) / f32::from(count)).sin_cos().into()))
    }

    /// How far a block lies to one side of it, if that is not behind the centre.
    fn distance(self, body: &Body, at: Spot) -> Option<f32> {
        let ([x, z], [east, south]) = (body.ground.offset(at), self.0);
        (x * east + z * south > 0.0).then(|| (x * south - z * east).abs())
    }

    /// The block so far along it and so far to its right, as seen from outside.
    fn spot(self, body: &Body, along: f32, aside: f32) -> Spot {
        let [east, south] = self.0;
        let [x, z] = body.ground.offset([0, 0]);
        [(along * east + aside * south - x).round() as i32, (along * south - aside * east - z).round() as i32]
    }
}

/// Gives two opposite corners of each window.
pub fn cut_windows(works: &mut Works, body: &Body) -> Vec<[Cell; 2]> {
    if !body.is_radial() || body.kind.is_solid() {
        return Vec::new();
    }
    let width = i32::from(body.treatment.window_width).min(usual_pitch(body) - 3).min(radius(body) as i32 / 2).max(1);
    let rim = Vec::from_iter(body.ground.rim(body.thickness).filter(|&(_, depth)| depth >= 0).map(|(at, _)| at));
    let mut windows = Vec::new();
    for (bay, ray) in Ray::all(body, 0.0).enumerate() {
        // Off the axes and the diagonals a wide window is lopsided, which shows on a large wall.
        let width = if bay % 2 == 1 && radius(body) >= LARGE { width.min(2) } else { width };
        let near = rim.iter().filter_map(|&at| Some((at, ray.distance(body, at)? - width as f32 / 2.0)));
        let window = Window {
            body,
            columns: near.filter(|&(_, beyond)| beyond < 1.01).collect(),
            is_arched: body.treatment.arch != Arch::Square && width > 1,
        };
        for rows in storey_rows(body) {
            // Over a roof that hides its foot, it starts higher.
            let mut shortened = (rows.start..rows.end - 1).map(|bottom| bottom..rows.end);
            let fitting = shortened.find(|rows| window.fits(works, rows));
            windows.extend(fitting.map(|rows| window.cut(works, &rows)));
        }
    }
    windows
}

struct Window<'a> {
    body: &'a Body<'a>,
    /// The spots of the wall in it and beside it, each with how far beyond its jambs that is.
    columns: Vec<(Spot, f32)>,
    is_arched: bool,
}

impl Window<'_> {
    fn opening(&self) -> impl Iterator<Item = (Spot, f32)> {
        self.columns.iter().copied().filter(|&(_, beyond)| beyond < 0.01)
    }

    /// Whether it lies just behind the skin of the opening.
    fn is_glazed(&self, at: Spot) -> bool {
        let body = self.body;
        !body.ground.is_skin(at)
            && self.opening().any(|(near, _)| body.ground.is_skin(near) && sides(at).contains(&near))
    }

    /// Whether there is whole wall in it and round it, and nothing against that.
    fn fits(&self, works: &Works, rows: &Range<i32>) -> bool {
        let body = self.body;
        let is_whole = |at: Cell| {
            let is_open = |near: Spot| body.ground.contains(near) || works.site.owner(cell(near, at[1])).is_none();
            works.site.owner(at) == Some(body.rank)
                && works.canvas.is_solid(at)
                && sides(spot(at)).into_iter().all(is_open)
        };
        let is_clear = |at: Cell| {
            let mut before = sides(spot(at)).into_iter().filter(|&near| !body.ground.contains(near));
            before.all(|near| works.is_free_outside(cell(near, at[1])))
        };
        let is_foreign = |at: Cell| {
            works.canvas.get(at).is_some_and(|piece| matches!(piece.role(), Some(Role::Roof | Role::Timber)))
        };
        let cells = || self.opening().flat_map(|(at, _)| rows.clone().map(move |y| cell(at, y)));
        let mut skin = self.columns.iter().filter(|&&(at, _)| body.ground.is_skin(at));
        self.opening().any(|(at, _)| body.ground.is_skin(at))
            && skin.all(|&(at, _)| (rows.start - 1..=rows.end).all(|y| is_whole(cell(at, y))))
            && cells().all(|at| is_clear(at) && !is_foreign(at))
            && !cells().filter(|&at| self.is_glazed(spot(at))).flat_map(touching).any(is_foreign)
    }

    /// The skin is cut away, whole blocks of glass close it behind, and the rest of the wall is hollowed out.
    fn cut(&self, works: &mut Works, rows: &Range<i32>) -> [Cell; 2] {
        let body = self.body;
        let is_slit = self.opening().filter(|&(at, _)| body.ground.is_skin(at)).count() == 1;
        for (at, _) in self.opening().filter(|&(at, _)| body.ground.is_skin(at) && !is_slit) {
            [rows.start - 1, rows.end].into_iter().for_each(|y| works.dress(body, cell(at, y)));
        }
        let backing =
            if body.is_solid { body.piece(Role::Shadow, Token::Full) } else { body.piece(Role::Glass, Token::Glass) };
        let mut cells = Vec::new();
        for (at, beyond) in self.opening() {
            for y in rows.clone() {
                let is_haunch = self.is_arched && y == rows.end - 1 && beyond > -1.0;
                let piece = match body.ground.is_skin(at) {
                    true if is_haunch => body.piece(Role::Dressings, Token::SlabTop),
                    true => Piece::Open,
                    false if self.is_glazed(at) => backing,
                    false if body.is_solid || works.site.owner(cell(at, y)) != Some(body.rank) => continue,
                    false => Piece::KeptRoom,
                };
                works.canvas.set(cell(at, y), piece);
                cells.push(cell(at, y));
            }
        }
        works.seal(body, cells.iter().copied());
        for at in cells.into_iter().flat_map(touching) {
            works.add(at, Piece::KeptOutside);
            works.fit(at, Piece::KeptRoom);
        }
        let [min, max] = bounds_of(&Vec::from_iter(self.opening().map(|(at, _)| at)));
        [cell(min, rows.start), cell(max.map(|end| end - 1), rows.end - 1)]
    }
}

/// The style's buttress between each two bays, with its pinnacle.
pub fn add_piers(works: &mut Works, body: &Body) {
    let height = shaft_height(body);
    let Some(buttress) = body.parts(&body.treatment.buttresses).find(|part| part.suits(height)) else { return };
    let pinnacle = body.part(&body.treatment.pinnacle).filter(|_| body.has_parapet());
    for ray in Ray::all(body, 0.5) {
        attach(works, body, ray, buttress, body.podium(), height);
        let is_free = works.site.owner(cell(ray.spot(body, radius(body) + 1.0, 0.0), body.eaves)).is_none();
        if let Some(pinnacle) = pinnacle.filter(|_| is_free) {
            attach(works, body, ray, pinnacle, body.eaves, 0);
        }
    }
}

/// Each column of the part stands against the wall where it finds it.
fn attach(works: &mut Works, body: &Body, ray: Ray, part: &Part, y: i32, height: i32) {
    for (y, row) in (y - part.drop..).zip(part.stretched(height + part.drop)) {
        for (column, out, mark) in &row.marks {
            let aside = *column as f32 - (part.width - 1) as f32 / 2.0;
            let inwards = (0..12).map(|step| radius(body) + 1.0 - 0.25 * step as f32);
            let is_outside = |along: &f32| !body.ground.contains(ray.spot(body, *along, aside));
            let outside = inwards.take_while(is_outside).last().unwrap_or(radius(body));
            let along = outside + if *out > 0 { (out - 1) as f32 } else { *out as f32 - 0.25 };
            let piece = works.piece_of(body, mark, bearing(ray.0));
            if !piece.is_air() {
                works.lay(cell(ray.spot(body, along, aside), y), piece);
            }
        }
    }
}
