//! Open timber roofs: hammer beams under a steep roof, and tie beams under a low one.

use lancet_parts::Token;

use super::bays::Bays;
use super::works::Works;
use crate::piece::Role;
use crate::site::{Body, Facade};

pub fn build(works: &mut Works, body: &Body, bays: &[Bays]) {
    for (face, bays) in body.faces.iter().zip(bays).filter(|(face, _)| face.is_side()) {
        bays.piers.iter().for_each(|&pier| half_truss(works, body, face, pier));
    }
}

/// From one wall to the ridge.
fn half_truss(works: &mut Works, body: &Body, face: &Facade, pier: i32) {
    let run = |depth: i32| body.roof.run(face.spot(pier, -depth));
    let ridge = (0..).take_while(|&depth| run(depth + 1) > run(depth) + 0.5).count() as i32;
    let wall = body.thickness;
    let beam = body.eaves - 2;
    let has_headroom = body.floors.last().is_some_and(|floor| beam - floor >= 6);
    if ridge <= wall || !has_headroom || !works.is_room(face.cell(pier, beam, -wall)) {
        return;
    }
    let mut put = |depth: i32, y: i32, role, token| {
        let at = face.cell(pier, y, -depth);
        if works.site.owner(at) == Some(body.rank) {
            works.fit(at, body.piece(role, token));
        }
    };
    let brace = Token::StairTop(face.front);
    let top = |depth: i32| body.top(face.spot(pier, -depth));
    let is_steep = body.roof.design.pitch >= 1.0 && ridge - wall >= 3 && top(ridge) > body.eaves + 3;
    let hammer = if is_steep { wall + (ridge - wall + 1) / 3 } else { ridge };
    put(wall, beam - 3, Role::Dressings, brace);
    (beam - 2..beam).for_each(|y| put(wall, y, Role::Timber, Token::Full));
    put(wall + 1, beam - 1, Role::Timber, brace);
    (wall..=hammer).for_each(|depth| put(depth, beam, Role::Timber, Token::Full));
    if is_steep {
        let collar = (beam + ridge - hammer + 2).min(top(ridge) - 3);
        put(hammer, beam - 1, Role::Timber, Token::WallPost);
        (beam + 1..top(hammer)).for_each(|y| put(hammer, y, Role::Timber, Token::Full));
        for depth in hammer + 1..=ridge {
            let arch = (collar - (ridge - depth)).max(beam + 1);
            put(depth, arch, Role::Timber, if depth == ridge { Token::Full } else { brace });
            put(depth, arch + 1, Role::Timber, Token::Full);
            (arch + 2..top(depth)).for_each(|y| put(depth, y, Role::Timber, Token::WallPost));
        }
    }
    for depth in (wall..=hammer).filter(|depth| (ridge - depth) % 2 == 0 || is_steep) {
        (beam + 1..top(depth)).for_each(|y| put(depth, y, Role::Timber, Token::WallPost));
    }
}
