//! The example's doorway, set where the building needs a door.

use std::ops::Range;

use lancet_parts::Token;

use super::copying::{Aspect, Copier};
use crate::generator::doorways::Entrance;
use crate::generator::works::Works;
use crate::piece::{Piece, Role};
use crate::section::{Panel, Section};
use crate::site::{Body, Facade, Likeness, MARGIN};

/// In the middle of `span` of a straight face, with as much of its frame as there is room for.
pub fn doorway(
    works: &mut Works,
    body: &Body,
    likeness: &Likeness,
    face: &Facade,
    span: Range<i32>,
    widest: Option<i32>,
) -> Option<Entrance> {
    let mut section = likeness.wing.door.thinned(body.thickness);
    let is_grander = body.ground.size().iter().any(|&side| 2 * side >= 3 * likeness.wing.size[1]);
    if is_grander && widest.is_none() && (span.len() >= 7 || (span.len() >= 4 && span.len().is_multiple_of(2))) {
        section = doubled(section);
    }
    let leaves = leaves(&section);
    let leaves = *leaves.first()?..leaves.last()? + 1;
    let shift = span.start + (span.len() as i32 - leaves.len() as i32).div_euclid(2) - leaves.start;
    let walled = |works: &Works, [column, y]: [i32; 2]| {
        let is_wall = |out| {
            let at = face.cell(column + shift, y, out);
            works.canvas.is_solid(at) && works.site.owner(at) == Some(body.rank)
        };
        (1..face.length() - 1).contains(&(column + shift))
            && (1 - body.thickness..=0).all(is_wall)
            && (1..=2).all(|out| works.is_free_outside(face.cell(column + shift, y, out)))
    };
    let leads_in = |[column, y]: [i32; 2]| works.is_room(face.cell(column + shift, y, -body.thickness));
    // Doors that have no room behind them, or are more than were wished for, are left shut as wall.
    let is_wanted = |column: &i32| {
        widest
            .is_none_or(|widest| (2 * column + 1 - leaves.start - leaves.end + 1).div_euclid(2).abs() * 2 < widest + 1)
    };
    let open =
        Vec::from_iter(leaves.clone().filter(|&column| (1..=2).all(|y| leads_in([column, y]))).filter(is_wanted));
    let &entry = open
        .iter()
        .filter(|&&column| section.door_layer([column, 1]).is_some())
        .min_by_key(|&&column| (2 * column - leaves.start - leaves.end).abs())?;

    let whole = &section.extent;
    let top = whole.rows.end.min(body.eaves - 1).max(3);
    let trims = 0..=(leaves.start - whole.columns.start).max(whole.columns.end - leaves.end);
    let mut frames = trims.flat_map(|trim| (3..=top).rev().map(move |top| (trim, top))).map(|(trim, top)| Panel {
        columns: (whole.columns.start + trim).min(open[0])..(whole.columns.end - trim).max(open[open.len() - 1] + 1),
        rows: 0..top,
    });
    let is_in_bay = |frame: &Panel| frame.columns.len() <= (span.len() + 2).max(leaves.len());
    let frame =
        frames.find(|frame| body.base == 0 && is_in_bay(frame) && frame.points().all(|point| walled(works, point)))?;

    set_frame(works, body, face, &section, &frame, shift, &open);
    for &column in &open {
        if let Some(layer) = section.door_layer([column, 1]) {
            hang(works, body, face, column + shift, layer, 2 * column >= leaves.start + leaves.end);
        }
    }
    Some(Entrance {
        door: face.cell(entry + shift, 1, section.door_layer([entry, 1])?),
        approach: face.spot(entry + shift, 2),
    })
}

/// The columns that have a door.
fn leaves(section: &Section) -> Vec<i32> {
    section.extent.columns.clone().filter(|&column| section.door_layer([column, 1]).is_some()).collect()
}

/// A single door would be lost on a building much larger than its own, so it becomes a pair.
fn doubled(section: Section) -> Section {
    let [leaf] = leaves(&section)[..] else { return section };
    let Panel { columns, rows } = section.extent.clone();
    let extent = Panel { columns: columns.start..columns.end + 1, rows };
    Section::from_fn(extent, section.layers.clone(), |[column, row], out| {
        section.get([column - i32::from(column > leaf), row], out).cloned()
    })
}

fn set_frame(
    works: &mut Works,
    body: &Body,
    face: &Facade,
    section: &Section,
    frame: &Panel,
    shift: i32,
    open: &[i32],
) {
    let mut copier = Copier::new(body);
    let aspect = Aspect { front: face.front, is_mirrored: false, is_roof: false };
    for point @ [column, y] in frame.points() {
        let is_leaf = section.door_layer(point).is_some();
        let mut is_shut = false;
        for out in section.layers.clone().rev().filter(|_| !is_leaf || open.contains(&column)) {
            let at = face.cell(column + shift, y, out);
            let block = section.get(point, out).filter(|block| !block.is_door());
            match block.map(|block| copier.piece(works, block, aspect)) {
                Some(piece) if out > 0 => works.add(at, piece),
                Some(piece) if y > 0 || piece.is_solid() => works.canvas.set(at, piece),
                None if out <= 0 && out > section.layers.start && y > 0 && !is_shut => {
                    works.canvas.set(at, Piece::Open)
                }
                _ => {}
            }
            is_shut |= out <= 0 && block.is_some_and(|block| block.is_cube() || block.token.is_glass());
        }
    }
}

/// One leaf, with a clear way to it and from it, and a step up.
fn hang(works: &mut Works, body: &Body, face: &Facade, along: i32, layer: i32, hinges_right: bool) {
    for at in (1 - body.thickness..=0).map(|out| face.cell(along, 0, out)) {
        if !matches!(works.canvas.get(at), Some(Piece::Copied { token: Token::Full, .. })) {
            works.canvas.set(at, body.piece(Role::Dressings, Token::Full));
        }
    }
    for y in 1..=2 {
        let door = Piece::Door { facing: face.front.opposite(), is_upper: y == 2, hinges_right, palette: body.palette };
        works.canvas.set(face.cell(along, y, layer), door);
        (-body.thickness..layer).for_each(|out| works.canvas.set(face.cell(along, y, out), Piece::KeptRoom));
        (layer + 1..=0).for_each(|out| works.canvas.set(face.cell(along, y, out), Piece::Open));
    }
    let outside = Vec::from_iter((1..MARGIN).take_while(|&out| works.site.owner(face.cell(along, 1, out)).is_none()));
    let step = body.piece(Role::Dressings, Token::StairBottom(face.front.opposite()));
    for out in outside {
        let floor = face.cell(along, 0, out);
        let is_after_platform = works.canvas.is_solid(face.cell(along, 0, out - 1));
        if !works
            .canvas
            .get(floor)
            .and_then(Piece::token)
            .is_some_and(|token| matches!(token, Token::Full | Token::StairBottom(_) | Token::SlabBottom))
        {
            works.canvas.set(floor, if is_after_platform { step } else { Piece::KeptOutside });
        }
        // Headroom for the step, as well.
        let rows = 1..=2 + i32::from(out > 1 && is_after_platform && !works.canvas.is_solid(floor));
        let is_near = out <= 2;
        for at in
            rows.map(|y| face.cell(along, y, out)).filter(|&at| works.site.owner(at).is_none()).collect::<Vec<_>>()
        {
            works.canvas.set(at, if is_near { Piece::Open } else { Piece::KeptOutside });
        }
    }
}
