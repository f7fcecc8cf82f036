//! Cladding the walls of a body with the example's.

use lancet_blocks::Direction;
use lancet_parts::Token;

use super::Cladding;
use super::copying::{Aspect, Copier};
use super::face::{CladFace, fitted, rows};
use super::layout::FaceLayout;
use super::openings::Openings;
use crate::generator::glazing::{GlazedWindow, WindowBrief};
use crate::generator::wishes::locate;
use crate::generator::works::Works;
use crate::geometry::{Cell, Set, above};
use crate::piece::{Piece, Role};
use crate::plan::Feature;
use crate::section::{Panel, SectionBlock};
use crate::site::{Body, Likeness};
use crate::style::BLANK;
use crate::tracery::Arch;

/// The cells before and behind one point of a face, and the point of the example's wall that they copy.
#[derive(Clone, Copy)]
struct Ray {
    along: i32,
    y: i32,
    source: [i32; 2],
    aspect: Aspect,
}

struct Mason<'w, 'a> {
    works: &'w mut Works<'a>,
    copier: &'w mut Copier<'a>,
    clad: &'w CladFace<'a, 'w>,
}

pub fn clad<'a>(
    works: &mut Works<'a>,
    body: &'a Body<'a>,
    likeness: &Likeness,
    layouts: &[FaceLayout],
    varies_windows: bool,
    cladding: &mut Cladding<'a>,
) {
    let sections = Vec::from_iter(likeness.wing.walls.iter().map(|wall| fitted(body, likeness.wing, wall)));
    let bays = Vec::from_iter(layouts.iter().map(|layout| layout.bays.clone()));
    let wished =
        [Feature::Blank, Feature::Window].into_iter().flat_map(|feature| locate(works.site, body, &bays, feature));
    let wished = Vec::from_iter(wished.map(|wished| wished.face));
    let mut copier = Copier::new(body);
    // Where two faces meet, the one with the eaves has the corner.
    let mut faces = Vec::from_iter(body.faces.iter().zip(layouts).enumerate());
    faces.sort_by_key(|(_, (face, _))| (face.is_gable, face.is_slanted));
    for (index, (face, layout)) in faces {
        let wall = &likeness.wing.walls[layout.wall];
        let rows = rows(body, face, likeness, wall);
        let section = &sections[layout.wall];
        let clad = CladFace { body, face, likeness, wall, layout, section, rows, taken: &cladding.taken };
        let mut openings = Openings::of(&clad, works, wished.contains(&index));
        if varies_windows {
            openings.vary();
        }
        let mut mason = Mason { works, copier: &mut copier, clad: &clad };
        mason.build(&openings);
        openings.copied.iter().chain(&openings.drawn).for_each(|window| mason.cut_back_floors(window));
        let drawn = Vec::from_iter(openings.drawn.iter().filter_map(|window| mason.cut(window)));
        if openings.copied.is_empty() && drawn.is_empty() {
            cladding.unlit.insert([body.rank, index]);
        }
        cladding.drawn.extend(drawn);
        cladding.copied.extend(openings.copied.iter().map(|Panel { columns, rows }| {
            [face.cell(columns.start, rows.start, 0), face.cell(columns.end - 1, rows.end - 1, 1 - body.thickness)]
        }));
    }
}

impl<'a> Mason<'_, 'a> {
    fn build(&mut self, openings: &Openings) {
        let clad @ CladFace { body, face, .. } = self.clad;
        let bare = Set::from_iter(openings.drawn.iter().flat_map(Panel::points));
        let reach = (clad.section.layers.end - 1).max(1);
        for along in -reach..face.length() + reach {
            let Some(pick) = clad.pick(along) else { continue };
            let aspect = Aspect { front: face.front, is_mirrored: pick.is_mirrored, is_roof: false };
            let is_on_face = (0..face.length()).contains(&along);
            let roofline = clad.roofline(along.clamp(0, face.length() - 1));
            for y in body.base..body.base + clad.rows.len() as i32 {
                let is_bare = bare.contains(&[along, y]);
                let column = if is_bare || openings.blank.contains(&[along, y]) { BLANK } else { pick.column };
                let ray = Ray { along, y, source: [column, clad.row(y)], aspect };
                let is_open = clad.is_open(self.works, [along, y]);
                if is_on_face && y < roofline && is_open {
                    if face.is_slanted { self.set_slanted(ray) } else { self.set_within(ray) }
                }
                if (!is_on_face || y >= body.eaves || is_open) && !clad.is_taken([along, y]) && !is_bare {
                    self.set_before(ray);
                }
            }
        }
    }

    fn cut_back_floors(&mut self, window: &Panel) {
        let CladFace { body, face, .. } = self.clad;
        for at in window.points().map(|[along, y]| face.cell(along, y, -body.thickness)) {
            if self.works.canvas.get(at).and_then(Piece::role) == Some(Role::Timber) {
                self.works.canvas.set(at, Piece::KeptRoom);
            }
        }
    }

    /// A new window, in plain walling through the whole thickness.
    fn cut(&mut self, window: &Panel) -> Option<GlazedWindow<'a>> {
        let (works, &CladFace { body, face, .. }) = (&mut *self.works, self.clad);
        let framed = window.grown(1, 1);
        for at in
            framed.points().flat_map(|[along, y]| (1 - body.thickness..=0).map(move |out| face.cell(along, y, out)))
        {
            let is_wall =
                works.canvas.get(at).is_some_and(|piece| piece.is_solid() && piece.role() != Some(Role::Roof));
            if !is_wall && works.site.owner(at) == Some(body.rank) {
                works.canvas.set(at, body.piece(Role::Walls, Token::Full));
            }
        }
        let label = body.treatment.tracery.first().map_or("geometric", String::as_str);
        let usual = WindowBrief::usual(body, face, &framed.columns, window.rows.clone(), label);
        let arch = if window.rows.len() > 3 { Arch::Pointed } else { Arch::Square };
        WindowBrief { widest: window.columns.len() as i32, arch, ..usual }.cut(works)
    }

    /// Whether a block of a deep buttress has nothing to stand on, as where a lower stage comes again higher up.
    fn would_hang(&self, at: Cell, source: [i32; 2], out: i32) -> bool {
        let below = above(at, -1);
        let is_borne = self.works.canvas.is_solid(below) || self.works.site.owner(below).is_some();
        out >= 2 && at[1] > self.clad.body.base + 1 && !is_borne && self.clad.section.is_on_pier(source, out)
    }

    /// The thickness of the wall. A hole that was open in the example is glazed.
    fn set_within(&mut self, Ray { along, y, source, aspect }: Ray) {
        let clad @ CladFace { body, face, section, .. } = self.clad;
        let works = &mut *self.works;
        let is_hole = section.inwards(source).all(|(_, block)| !block.is_closing());
        let mut is_shut = false;
        for out in (1 - body.thickness..=0).rev().filter(|&out| clad.is_mitred_in(along, out)) {
            let at = face.cell(along, y, out);
            let block = section.get(source, out);
            let piece = match block {
                Some(block) => self.copier.piece(works, block, aspect),
                None if y == body.base && (is_shut || y > 0 || out == 1 - body.thickness) => continue,
                None if is_shut => Piece::KeptRoom,
                None if out > 1 - body.thickness => Piece::Open,
                None if is_hole && clad.is_in_window(source) => body.piece(Role::Glass, Token::Pane),
                None if clad.is_in_window(source) => body.piece(Role::Glass, Token::Glass),
                None => continue,
            };
            if works.canvas.holds_block(at) && works.site.owner(at) == Some(body.rank) && !clad.taken.contains(&at) {
                works.canvas.set(at, piece);
            }
            is_shut |= piece.token().is_some_and(|token| token == Token::Full || token.is_glass());
        }
        let shuts_face_on = |(_, block): (i32, &SectionBlock)| matches!(block.token, Token::StairBottom(way) | Token::StairTop(way) if !way.is_across(Direction::North));
        if !is_shut && clad.is_in_window(source) && !section.inwards(source).any(shuts_face_on) {
            works.fit(face.cell(along, y, -body.thickness), body.piece(Role::Glass, Token::Glass));
        }
    }

    /// A slanting wall has no plane for a recess or a pane, so it takes only the first whole block, or else glass.
    fn set_slanted(&mut self, Ray { along, y, source, aspect }: Ray) {
        let clad @ CladFace { body, face, section, .. } = self.clad;
        let works = &mut *self.works;
        let cube = section.inwards(source).find(|(_, block)| block.is_cube());
        if clad.is_in_window(source) && section.is_light(source) {
            works.canvas.set(face.cell(along, y, 0), body.piece(Role::Glass, Token::Glass));
            for at in (1..=body.thickness).map(|depth| face.cell(along, y, -depth)) {
                if works.canvas.is_solid(at) && !works.is_envelope(at) && !clad.taken.contains(&at) {
                    works.canvas.set(at, Piece::KeptRoom);
                }
            }
        } else if let Some((_, block)) = cube {
            let piece = self.copier.piece(works, block, aspect);
            works.canvas.set(face.cell(along, y, 0), piece);
        }
    }

    /// What stands in front of the wall, and the parapet or the eaves on top of it.
    fn set_before(&mut self, Ray { along, y, source, aspect }: Ray) {
        let clad @ CladFace { body, face, wall, section, likeness, .. } = self.clad;
        let nearest = along.clamp(0, face.length() - 1);
        let is_under_gable = face.is_gable && (1..face.length() - 1).contains(&along);
        if self.works.site.owner(face.cell(nearest, y.min(body.eaves - 1), 0)) != Some(body.rank) {
            return;
        }
        // The eaves of a wall that had no gable return across one.
        let crest = [source[0], likeness.wing.height + y - body.eaves];
        let is_return = face.is_gable && !wall.is_gable && y >= body.eaves;
        let is_end = face.is_gable && wall.is_gable && !(1..wall.length - 1).contains(&source[0]);
        let layers = if face.is_slanted {
            0..section.layers.end.min(if y + 2 >= body.eaves { 3 } else { 2 })
        } else {
            0..section.layers.end
        };
        for out in layers.filter(|&out| clad.is_mitred_in(along, out)) {
            let at = face.cell(along, y, out);
            let block = section.get(if is_return { crest } else { source }, out);
            let is_over_roof =
                is_under_gable && !is_return && y >= body.eaves && (is_end || y >= clad.roofline(along) - 1);
            let is_on_top = out == 0 && y >= body.eaves && !is_under_gable;
            let is_stray = face.is_gable && wall.is_gable && !is_under_gable && !is_end && y >= body.eaves;
            let Some(block) = block.filter(|_| (out > 0 || is_on_top) && !is_over_roof && !is_stray) else { continue };
            if !is_return && self.would_hang(at, source, out) {
                continue;
            }
            let works = &mut *self.works;
            let is_tile =
                y + 2 >= body.eaves && !likeness.wing.slope.has_parapet && block.is_bulky() && !block.is_cube();
            let piece = self.copier.piece(works, block, Aspect { is_roof: is_tile, ..aspect });
            if is_on_top
                && likeness.has_profile
                && works.site.owner(at) == Some(body.rank)
                && works.canvas.holds_block(at)
            {
                works.canvas.set(at, piece);
            } else {
                works.add(at, piece);
            }
        }
    }
}
