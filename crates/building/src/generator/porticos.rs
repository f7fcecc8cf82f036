//! Columns under a pediment, standing before a wall.

use lancet_parts::Token;

use super::bays::Bays;
use super::wishes::locate;
use super::works::{Setting, Works};
use crate::geometry::spot;
use crate::piece::{Piece, Role};
use crate::plan::Feature;
use crate::site::{Body, Facade};
use crate::style::Part;

/// How far in front of the wall the columns stand.
const DEPTH: i32 = 4;
/// Between two columns.
const INTERCOLUMNIATION: i32 = 3;
/// The rows of the architrave and the cornice.
const ENTABLATURE: i32 = 2;
/// Unless it is asked for by its width, it takes this share of its wall, within these limits.
const USUAL_SHARE: f32 = 0.4;
const USUAL_WIDTHS: [i32; 2] = [21, 33];

struct Portico<'a> {
    body: &'a Body<'a>,
    /// A straight line along the wall, which starts in the portico's middle.
    face: Facade,
    column: &'a Part,
    /// How far each column on its right stands from its middle.
    places: Vec<i32>,
    /// How far its outermost stones lie from its middle, but for the cornice.
    half: i32,
    /// The y of the first row over its cornice.
    top: i32,
}

pub fn build(works: &mut Works, body: &Body, bays: &[Bays]) {
    for wished in locate(works.site, body, bays, Feature::Portico) {
        let wall = &body.faces[wished.face];
        let face = Facade { skin: vec![wall.spot((wished.span.start + wished.span.end - 1) / 2, 0)], ..wall.clone() };
        let [width, height] = wished.size();
        let usual = ((USUAL_SHARE * wall.length() as f32) as i32).clamp(USUAL_WIDTHS[0], USUAL_WIDTHS[1]);
        let room = width.unwrap_or(usual).min(wall.length() + 2);
        let columns = body.parts(&body.treatment.columns).filter(|_| body.base == 0 && !wall.is_slanted);
        let mut designs = columns.filter_map(|column| Portico::new(body, &face, column, room, height));
        match designs.find(|portico| portico.has_room(works)) {
            Some(portico) => portico.build(works),
            None => works.warn(body, wished.wish),
        }
    }
}

impl<'a> Portico<'a> {
    /// With as many pairs of columns as `room` takes. Stout ones need two pairs.
    fn new(body: &'a Body, face: &Facade, column: &'a Part, room: i32, height: Option<i32>) -> Option<Self> {
        let pitch = (column.width + INTERCOLUMNIATION + 1) / 2 * 2;
        let places = (pitch / 2..).step_by(pitch as usize).take_while(|place| 2 * place + column.width <= room);
        let places = Vec::from_iter(places);
        let half = places.last()? + column.width / 2;
        let tallest = height.unwrap_or((2 * half + 8).min(4 * pitch + 4));
        // Short of the wall's cornice, it leaves room for its pediment under that.
        let top = if body.eaves <= tallest { body.eaves } else { tallest.min(body.eaves - half / 2 - 3) };
        let is_sound = column.suits(top - ENTABLATURE - 1) && (column.width == 1 || places.len() > 1);
        is_sound.then(|| Self { body, face: face.clone(), column, places, half, top })
    }

    fn has_room(&self, works: &Works) -> bool {
        let mut spots =
            (-self.half..=self.half).flat_map(|along| (1..=DEPTH + 2).map(move |out| self.face.spot(along, out)));
        spots.all(|at| works.site.columns(at).is_empty())
    }

    fn build(&self, works: &mut Works) {
        let Self { body, face, column, half, .. } = self;
        let front = DEPTH + column.width / 2;
        for along in -half - 1..=half + 1 {
            // Beside a round wall it runs back until it meets that.
            let meets_wall = (-body.ground.core..=0).rev().find(|&out| body.ground.contains(face.spot(along, out)));
            for out in meets_wall.unwrap_or(0) + 1..=front + 1 {
                self.lay_floor_and_ceiling(works, along, out, front);
            }
            // It dies into the roof behind it, unless a gable or a higher wall stands there.
            let back = if face.is_gable || self.top < body.eaves {
                meets_wall.unwrap_or(0) + 1
            } else {
                -body.ground.core.min(*half)
            };
            for out in (back..=front + 1).filter(|&out| out > 0 || meets_wall.is_some()) {
                self.lay_roof(works, along, out, front);
            }
        }
        for along in self.places.iter().flat_map(|&place| [-place, place]) {
            works.attach(body, column, Setting { face, along, y: 1, out: DEPTH }, self.top - ENTABLATURE - 1);
        }
    }

    /// One column of the steps and of the entablature. `front` is how far out the face of the architrave is.
    fn lay_floor_and_ceiling(&self, works: &mut Works, along: i32, out: i32, front: i32) {
        let Self { body, face, .. } = self;
        let stone = |token| body.piece(Role::Dressings, token);
        let inwards = match along {
            _ if out > front => Some(face.front.opposite()),
            _ if along > self.half => Some(face.right().opposite()),
            _ => (along < -self.half).then_some(face.right()),
        };
        let floor = face.cell(along, 0, out);
        if works.site.owner(floor).is_none() {
            works.canvas.set(floor, stone(inwards.map_or(Token::Full, Token::StairBottom)));
        }
        works.lay(face.cell(along, self.top - 1, out), stone(inwards.map_or(Token::Full, Token::StairTop)));
        let is_beam = out > front - self.column.width || along.abs() > self.half - self.column.width;
        if inwards.is_none() && is_beam {
            works.lay(face.cell(along, self.top - ENTABLATURE, out), stone(Token::Full));
        }
    }

    /// It is of walling, with a carved tablet if it has room for one.
    fn tympanum(&self, along: i32, y: i32) -> Role {
        let is_in_tablet = along.abs() <= self.half / 5 && (1..=self.half / 5).contains(&(y - self.top));
        if self.half >= 10 && is_in_tablet { Role::Carving } else { Role::Walls }
    }

    /// One column of the pediment, or of the roof behind it. It rises by half a block in each column.
    fn lay_roof(&self, works: &mut Works, along: i32, out: i32, front: i32) {
        let Self { body, face, .. } = self;
        let halves = self.half + 2 - along.abs();
        let y = self.top + (halves - 1) / 2;
        let is_cornice = out >= front;
        let is_slab = halves % 2 == 1;
        let role = if is_cornice { Role::Dressings } else { Role::Roof };
        let mut put = |y: i32, piece: Piece| {
            let at = face.cell(along, y, out);
            let is_in_roof = y == works.site.skyline(spot(at)) && works.canvas.holds_block(at) && piece.is_solid();
            if is_in_roof { works.canvas.set(at, piece) } else { works.add(at, piece) }
        };
        put(y, body.piece(role, if is_slab { Token::SlabBottom } else { Token::Full }));
        if out <= front {
            for y in self.top..y {
                put(y, body.piece(if is_cornice { self.tympanum(along, y) } else { role }, Token::Full));
            }
        } else if is_slab && y > self.top {
            put(y - 1, body.piece(role, Token::SlabTop));
        }
    }
}
