//! Which windows each wall has.

use std::ops::Range;

use lancet_parts::Token;
use rand::seq::IndexedRandom;

use super::bays::{Bays, is_whole};
use super::glazing::{Filling, GlazedWindow, WindowBrief};
use super::vaults::is_vaulted;
use super::wishes::locate;
use super::works::{Setting, Works};
use crate::geometry::{spot, touching};
use crate::piece::Piece;
use crate::plan::{Feature, RoofShape, VolumeKind};
use crate::site::{Body, Facade};
use crate::style::Treatment;
use crate::tracery::{Arch, is_plain};

/// The widest great window, which is two sub-arches of the widest that the window model draws.
const GREATEST: i32 = 19;

/// Cuts and glazes a body's windows. Their tracery comes later, when all are known. The faces that are `lit` have
/// theirs already.
pub fn cut<'a>(works: &mut Works<'a>, body: &'a Body, bays: &[Bays], lit: &[usize]) -> Vec<GlazedWindow<'a>> {
    // A lantern is glazed all round.
    if body.kind == VolumeKind::Lantern && body.likeness.is_none() {
        return Vec::new();
    }
    let label = label(body, works.seed);
    let mut fitter = Fitter { works, body, label, windows: Vec::new() };
    let is_settled = [&fitter.grant_wishes(bays, lit), lit].concat();
    if body.is_radial() {
        return fitter.windows;
    }
    for (index, (face, bays)) in
        body.faces.iter().zip(bays).enumerate().filter(|(index, _)| !is_settled.contains(index))
    {
        for span in &bays.spans {
            match body.kind {
                VolumeKind::Rampart => fitter.arrow_loop(face, span),
                VolumeKind::Turret => fitter.slits(face, span, index),
                VolumeKind::Tower => fitter.stages(face, span),
                VolumeKind::Hall if face.is_gable && is_whole(body, face) => drop(fitter.great(face, span, None)),
                VolumeKind::Bastion if face.is_slanted => {}
                _ => fitter.storeys(face, span),
            }
        }
        if face.is_gable {
            fitter.gable_light(face);
        }
    }
    fitter.windows
}

/// The kind of tracery, which is the same all through a building of one style.
pub fn label<'a>(body: &'a Body, seed: u64) -> &'a str {
    body.treatment.tracery.choose(&mut lancet_support::random::stream(seed, "tracery", 0)).map_or("", String::as_str)
}

/// The y of the lowest row of glass in a hall's windows.
pub fn hall_sill(body: &Body) -> i32 {
    let height = body.height();
    body.base + if height >= 17 { (height / 4).clamp(6, 7) } else { (height / 4).max(2 + i32::from(height >= 9)) }
}

/// The y of each floor, and of the next or of the cornice.
fn floors_and_ceilings(body: &Body) -> impl Iterator<Item = [i32; 2]> {
    let cornice = body.eaves - if body.treatment.arch == Arch::Square { 1 } else { 2 };
    body.floors
        .iter()
        .zip(body.floors.iter().skip(1).copied().chain([cornice]))
        .map(|(&floor, ceiling)| [floor, ceiling])
}

/// The rows that the windows of each storey may take, from the lowest storey up.
pub fn storey_rows(body: &Body) -> Vec<Range<i32>> {
    let Treatment { arch, window_height, .. } = *body.treatment;
    let is_one_hall = body.kind == VolumeKind::Hall && body.floors.len() == 1;
    let rows = |[floor, ceiling]: [i32; 2]| match arch {
        // A castle has no openings within reach of the ground.
        _ if body.kind == VolumeKind::Bastion && floor == 0 && body.floors.len() > 1 => 0..0,
        _ if body.kind == VolumeKind::Bastion => floor + 2..(floor + 5).min(ceiling - 1),
        // A tall room is lit from above.
        _ if body.kind == VolumeKind::Drum || (is_one_hall && window_height > 0) => {
            (ceiling - i32::from(window_height)).max(floor + 2)..ceiling
        }
        _ if window_height > 0 => {
            floor + 2..(floor + 2 + i32::from(window_height)).min((ceiling - 1).max(floor + 6)).min(ceiling)
        }
        Arch::Square => {
            let highest = floor + if body.floors.len() > 1 { 6 } else { 8 };
            floor + 2..(ceiling - 1).max(floor + 5).min(ceiling).min(highest)
        }
        _ if body.floors.len() == 1 => hall_sill(body)..ceiling - i32::from(body.height() >= 28),
        _ => floor + 2..ceiling,
    };
    floors_and_ceilings(body).map(rows).collect()
}

/// Of the top stage of a turret.
fn lantern_height(body: &Body) -> i32 {
    (body.height() / 6).clamp(4, 6)
}

/// The y of each of a turret's string courses, from the one under its top stage down.
pub fn turret_strings(body: &Body) -> impl Iterator<Item = i32> {
    (body.base + 5..body.eaves - lantern_height(body) - 1).rev().step_by(8)
}

struct Fitter<'w, 'a> {
    works: &'w mut Works<'a>,
    body: &'a Body<'a>,
    label: &'a str,
    windows: Vec<GlazedWindow<'a>>,
}

impl<'a> Fitter<'_, 'a> {
    fn brief(&self, face: &'a Facade, span: &Range<i32>, rows: Range<i32>) -> WindowBrief<'a> {
        WindowBrief::usual(self.body, face, span, rows, self.label)
    }

    fn place(&mut self, brief: &WindowBrief<'a>) -> bool {
        let window = brief.cut(self.works);
        let is_cut = window.is_some();
        self.windows.extend(window);
        is_cut
    }

    /// Gives the faces that are to have no other windows.
    fn grant_wishes(&mut self, bays: &[Bays], lit: &[usize]) -> Vec<usize> {
        let body = self.body;
        let mut settled = Vec::new();
        for feature in [Feature::Blank, Feature::Oriel, Feature::Rose, Feature::GreatWindow, Feature::Window] {
            for wished in
                locate(self.works.site, body, bays, feature).into_iter().filter(|own| !lit.contains(&own.face))
            {
                let face = &body.faces[wished.face];
                let [width, height] = wished.size();
                let is_granted = match feature {
                    Feature::Oriel => self.oriel(face, &wished.span, wished.y),
                    Feature::Rose => {
                        let top = wished.y.zip(width).map_or(body.eaves - 2, |(y, width)| y + width);
                        let widest = width.unwrap_or(wished.span.len() as i32 - 4);
                        let brief = self.brief(face, &wished.span, body.base + 3..top);
                        self.place(&WindowBrief { widest, filling: Filling::Rose, has_hood: false, ..brief })
                    }
                    Feature::GreatWindow => self.great(face, &wished.span, width),
                    Feature::Window => {
                        let bottom = wished.y.unwrap_or(hall_sill(body)).max(body.base + 2);
                        let top = height.map_or(body.eaves - 3, |height| bottom + height);
                        let brief = self.brief(face, &wished.span, bottom..top);
                        self.place(&WindowBrief { widest: width.unwrap_or(brief.widest).min(GREATEST), ..brief })
                    }
                    _ => true,
                };
                if !is_granted {
                    self.works.warn(body, wished.wish);
                } else if matches!(feature, Feature::Blank | Feature::Window) {
                    settled.push(wished.face);
                }
            }
        }
        settled
    }

    /// A window in each storey, or one tall one in a hall.
    fn storeys(&mut self, face: &'a Facade, span: &Range<i32>) {
        let body = self.body;
        for ([floor, ceiling], rows) in floors_and_ceilings(body).zip(storey_rows(body)) {
            if rows.is_empty() {
                continue;
            }
            let brief = self.brief(face, span, rows);
            // High in a keep, out of reach of ladders, the slits become windows.
            let is_safe = body.kind == VolumeKind::Bastion && floor >= body.base + 12 && face.length() >= 15;
            let widest = brief.widest.max(if is_safe { 3 } else { 2 - span.len() as i32 % 2 });
            self.place(&WindowBrief { has_hood: brief.has_hood && ceiling - floor > 5, widest, ..brief });
        }
    }

    fn great(&mut self, face: &'a Facade, span: &Range<i32>, width: Option<i32>) -> bool {
        let body = self.body;
        let room = (span.len() as i32 - 2).min(face.length() - 2 * body.thickness - 2);
        let top = if is_vaulted(body) || !face.is_gable {
            body.eaves - 2
        } else {
            (body.eaves + body.top(face.spot(face.length() / 2, 0))) / 2 - 2
        };
        // Its hood keeps clear of a rose.
        let roses = self.windows.iter().filter(|window| std::ptr::eq(window.opening.face, face));
        let top = roses.map(|rose| rose.opening.bottom - 3).fold(top.max(body.eaves - 2), i32::min);
        let brief = self.brief(face, span, hall_sill(body)..top);
        let widest = width.unwrap_or(room.max((span.len() as i32 - 4).min(5))).min(GREATEST);
        if is_plain(self.label) {
            // Glass with no bars cannot be much wider than in the other windows, and a pediment stays whole.
            let widest = width.unwrap_or(widest.min(brief.widest + 2));
            return self.place(&WindowBrief { widest, rows: brief.rows.start..top.min(body.eaves - 3), ..brief });
        }
        let arch = if brief.arch == Arch::Square { Arch::FourCentred } else { brief.arch };
        self.place(&WindowBrief { widest, arch, has_hood: true, ..brief })
    }

    /// Small windows in a tower's lower stages, and louvred openings in its belfry.
    fn stages(&mut self, face: &'a Facade, span: &Range<i32>) {
        let body = self.body;
        let ceilings = body.floors.iter().skip(1).copied().chain([body.eaves - 2]);
        for (stage, (&floor, ceiling)) in body.floors.iter().zip(ceilings).enumerate() {
            let height = ceiling - floor;
            if stage > 0 && stage + 1 == body.floors.len() {
                // Both of a pair must open into the room, with a pier between them.
                let room = (face.length() - 2 * body.thickness).min(span.len() as i32 - 2);
                let width = if room >= 13 { 5 } else { 3 };
                let inset = (span.len() as i32 - room) / 2 - 1 + (room - 2 * width - 3) / 3;
                let each = width + 2;
                let pair = [span.start + inset..span.start + inset + each, span.end - inset - each..span.end - inset];
                let is_paired = room >= 9 && !face.is_slanted;
                for span in if is_paired { pair.to_vec() } else { vec![span.clone()] } {
                    let widest = (span.len() as i32 - if is_paired { 2 } else { 4 }).clamp(2, 5);
                    let brief = self.brief(face, &span, floor + 2..ceiling - 1);
                    self.place(&WindowBrief { widest, filling: Filling::Louvres, has_hood: !is_paired, ..brief });
                }
            } else if height >= 14 {
                let brief = self.brief(face, span, floor + height / 3..ceiling - 3);
                self.place(&WindowBrief { widest: brief.widest.min(span.len() as i32 - 6).max(1), ..brief });
            } else {
                let is_grand = span.len() >= 9 || (stage + 2 == body.floors.len() && span.len() >= 7);
                let brief = self.brief(face, span, floor + 2..(ceiling - 2).max(floor + 5).min(ceiling));
                let widest = if span.len() >= 13 && height >= 11 { brief.widest } else { 2 + i32::from(is_grand) };
                self.place(&WindowBrief { widest, has_hood: height >= 10, ..brief });
            }
        }
    }

    /// They climb round a turret as its stair would, and there is a taller one in every side at the top.
    fn slits(&mut self, face: &'a Facade, span: &Range<i32>, index: usize) {
        let body = self.body;
        let lantern = body.eaves - lantern_height(body);
        let climbing = turret_strings(body)
            .map(|string| string - 6 + index as i32 % 3)
            .filter(|&y| y > body.base + 2)
            .map(|y| y..y + 2);
        for rows in climbing.filter(|_| !face.is_slanted).chain(Some(lantern.max(body.base + 1)..body.eaves - 2)) {
            let brief = self.brief(face, span, rows);
            self.place(&WindowBrief { widest: 2 - span.len() as i32 % 2, has_hood: false, ..brief });
        }
    }

    fn arrow_loop(&mut self, face: &'a Facade, span: &Range<i32>) {
        let top = self.body.eaves - 4;
        if top >= self.body.base + 7 {
            let middle = (span.start + span.end - 1) / 2;
            let brief = self.brief(face, &(middle - 1..middle + 2), top - 3..top);
            self.place(&WindowBrief { widest: 1, arch: Arch::Square, has_hood: false, ..brief });
        }
    }

    /// A small window high in a gable.
    fn gable_light(&mut self, face: &'a Facade) {
        let body = self.body;
        let rise = body.top(face.spot(face.length() / 2, 0)) - body.eaves;
        if rise < 4 || body.roof.design.shape == RoofShape::LeanTo {
            return;
        }
        let lowest = body.eaves + i32::from(body.kind == VolumeKind::Hall);
        let brief = self.brief(face, &(0..face.length()), lowest..lowest + (rise / 2).clamp(2, 6));
        if body.kind == VolumeKind::Hall && face.length() % 2 == 1 && rise >= 7 {
            let widest = if is_plain(self.label) { 3 } else { (rise / 2 - 1).max(3) };
            let rows = body.eaves + 1..body.eaves + 2 * rise / 3;
            if self.place(&WindowBrief { widest, rows, filling: Filling::Rose, has_hood: false, ..brief.clone() }) {
                return;
            }
        }
        self.place(&WindowBrief { widest: if rise >= 5 { 3 } else { 2 }, ..brief });
    }

    fn oriel(&mut self, face: &'a Facade, span: &Range<i32>, y: Option<i32>) -> bool {
        let body = self.body;
        let floor = body.floors.iter().skip(1).min_by_key(|floor| y.map_or(0, |y| (*floor - y).abs()));
        let (Some(part), Some(&floor)) = (body.part(&body.treatment.oriel), floor) else { return false };
        let setting = Setting::on(face, (span.start + span.end - 1) / 2, floor);
        let cells = setting.cells(part, 0);
        let has_room = cells.iter().all(|&(at, _)| match face.locate(spot(at))[1] {
            1.. => self.works.site.owner(at).is_none(),
            _ => self.works.canvas.get(at).and_then(Piece::token) == Some(Token::Full),
        });
        if !has_room || !self.works.is_room(face.cell(setting.along, floor + 1, -body.thickness)) || face.is_slanted {
            return false;
        }
        self.works.insert(body, part, setting);
        for &(at, _) in &cells {
            let [along, out] = face.locate(spot(at));
            if out == 0 && self.works.is_room(at) {
                (1 - body.thickness..0)
                    .for_each(|out| self.works.canvas.set(face.cell(along, at[1], out), Piece::KeptRoom));
            }
        }
        self.works.seal(body, cells.iter().flat_map(|&(at, _)| touching(at)));
        true
    }
}
