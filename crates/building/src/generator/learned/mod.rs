//! Building in a learned style. The plain shell is clad with the example's own blocks, and then made tight again.

mod copying;
mod doors;
mod face;
mod fittings;
mod layout;
mod openings;
mod retouching;
mod roofs;
mod turrets;
mod walls;

pub use self::doors::doorway;
pub use self::fittings::restate;
pub use self::layout::{FaceLayout, set_out};
pub use self::retouching::retouch;
use super::caulking::caulk;
use super::glazing::GlazedWindow;
use super::works::Works;
use crate::geometry::{Cell, Set, above};
use crate::piece::{Piece, Role};
use crate::site::Body;

/// The windows of the bodies that were clad.
#[derive(Default)]
pub struct Cladding<'a> {
    /// Two opposite corners of each that was copied.
    pub copied: Vec<[Cell; 2]>,
    /// Those that were cut anew, for the window model to fill.
    pub drawn: Vec<GlazedWindow<'a>>,
    /// The faces that have wishes of their own, or room for none of the example's, by the body's rank and their index.
    unlit: Set<[usize; 2]>,
    /// The cells of the doorways, gateways and arcades that were there first.
    taken: Set<Cell>,
    skyline: roofs::Skyline,
}

impl Cladding<'_> {
    /// The indexes of the faces that need no windows made by rule.
    pub fn lit_faces(&self, body: &Body) -> Vec<usize> {
        (0..body.faces.len())
            .filter(|&index| body.likeness.is_some() && !self.unlit.contains(&[body.rank, index]))
            .collect()
    }
}

/// Clads every body of a learned style, round the doorways and gateways that are there. `layouts` are for each body, for
/// each face.
pub fn clad<'a>(works: &mut Works<'a>, layouts: &[Vec<FaceLayout>], varies_windows: bool) -> Cladding<'a> {
    let site = works.site;
    let mut cladding = Cladding::default();
    if site.bodies.iter().all(|body| body.likeness.is_none()) {
        return cladding;
    }
    let is_cut = |&(at, piece): &(Cell, Piece)| match piece {
        Piece::Block { role, .. } => {
            matches!(role, Role::Dressings | Role::Carving)
                && site.owner(at).is_none_or(|rank| at[1] < site.bodies[rank].eaves)
        }
        _ => true,
    };
    // A doorway needs the threshold under it.
    let with_threshold = |(at, _): (Cell, Piece)| [at, above(at, -i32::from(at[1] == 1))];
    cladding.taken = Set::from_iter(works.canvas.iter().filter(is_cut).flat_map(with_threshold));
    for (body, layouts) in site.bodies.iter().zip(layouts) {
        let Some(likeness) = &body.likeness else { continue };
        if let Some(turret) = turrets::like(body) {
            turrets::build(works, body, turret);
            continue;
        }
        walls::clad(works, body, likeness, layouts, varies_windows, &mut cladding);
        roofs::cover(works, body, likeness, layouts, &mut cladding.skyline);
    }
    // Now, so that stairs are set out in what room is left.
    caulk(works);
    cladding
}
