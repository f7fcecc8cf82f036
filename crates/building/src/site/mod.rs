//! A plan set out in blocks: which volume each cell belongs to. Nothing is built yet.

mod body;
mod facade;
mod ground;
mod kind;
mod likeness;
mod roofscape;

use std::cmp::Reverse;

pub use body::Body;
pub use facade::{CORNER_TURN, Edge, Facade};
pub use ground::Ground;
pub use likeness::Likeness;
pub use roofscape::{RoofDesign, RoofTile, Roofscape};

use lancet_parts::Token;

use crate::geometry::{Cell, Raster, Spot, moved, spot};
use crate::piece::PaletteId;
use crate::plan::{Feature, RoofShape, Volume, VolumeKind};
use crate::style::Style;

/// How far buttresses and steps may stand outside the volumes.
pub const MARGIN: i32 = 8;
/// The height that is left clear for a gateway, with its vault.
const GATEWAY_STOREY: i32 = 9;

/// The cells that one body fills over one spot.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub rank: usize,
    pub bottom: i32,
    /// Its top block.
    pub tile: RoofTile,
}

pub struct Site<'a> {
    /// By rank.
    pub bodies: Vec<Body<'a>>,
    pub bounds: [Spot; 2],
    /// Over each spot, by rank.
    columns: Raster<Vec<Column>>,
}

impl<'a> Site<'a> {
    /// Each volume comes with its style. There is at least one.
    pub fn new(mut volumes: Vec<(&'a Volume, &'a Style, PaletteId)>) -> Self {
        let area = |volume: &Volume| {
            let [min, max] = volume.footprint.bounds();
            (max[0] - min[0]) * (max[1] - min[1])
        };
        volumes.sort_by_key(|(volume, ..)| (Reverse(volume.eaves), Reverse(area(volume))));
        let mut bodies: Vec<Body> = Vec::new();
        for (volume, style, palette) in volumes {
            bodies.push(Body::new(volume, style, palette, &bodies));
        }
        bodies.iter_mut().for_each(Body::follow_example);
        divide_into_rooms(&mut bodies);

        let corners = || bodies.iter().flat_map(|body| body.ground.bounds);
        let least = [0, 1].map(|axis| corners().map(|corner| corner[axis]).min().unwrap_or(0));
        let most = [0, 1].map(|axis| corners().map(|corner| corner[axis]).max().unwrap_or(0));
        let bounds = [least, most];
        let mut site = Self { bodies, bounds, columns: Raster::from_fn(bounds, 0, |_| Vec::new()) };
        let own = Vec::from_iter(site.bodies.iter().flat_map(own_columns));
        own.into_iter().for_each(|(at, column)| site.insert(at, column));
        let joining = Vec::from_iter(site.bodies.iter().flat_map(|body| site.joining_roofs(body)).flatten());
        joining.into_iter().for_each(|(at, column)| site.insert(at, column));
        site.fit_storeys();
        site
    }

    pub fn columns(&self, at: Spot) -> &[Column] {
        self.columns.get(at).map_or(&[], Vec::as_slice)
    }

    pub fn all_columns(&self) -> impl Iterator<Item = (Spot, &Column)> {
        self.columns.iter().flat_map(|(at, columns)| columns.iter().map(move |column| (at, column)))
    }

    /// The rank of the body that a cell belongs to.
    pub fn owner(&self, at: Cell) -> Option<usize> {
        let column = self.columns(spot(at)).iter().find(|column| (column.bottom..=column.tile.y).contains(&at[1]));
        column.map(|column| column.rank)
    }

    /// The y of the highest roof over a spot, or -1.
    pub fn skyline(&self, at: Spot) -> i32 {
        self.columns(at).iter().map(|column| column.tile.y).fold(-1, i32::max)
    }

    /// Whether a cell is in a body, or where its parapet or its coping will stand.
    pub fn is_obstructed(&self, at: Cell) -> bool {
        self.columns(spot(at)).iter().any(|column| {
            let body = &self.bodies[column.rank];
            let parapet = body.part(&body.treatment.parapet).filter(|_| body.has_parapet());
            let crest = parapet.map_or(0, |part| body.eaves + (part.height() - part.drop).min(2) - 1);
            (column.bottom..=column.tile.y.max(crest)).contains(&at[1])
        })
    }

    fn insert(&mut self, at: Spot, column: Column) {
        if let Some(columns) = self.columns.get_mut(at).filter(|all| all.iter().all(|own| own.rank != column.rank)) {
            columns.insert(columns.partition_point(|other| other.rank < column.rank), column);
        }
    }

    /// For each gable that abuts a slope, the columns that carry its roof on until the two meet in valleys.
    fn joining_roofs<'s>(&'s self, body: &'s Body) -> impl Iterator<Item = Vec<(Spot, Column)>> {
        let gables = body.faces.iter().filter(|face| face.is_gable && body.roof.design.shape == RoofShape::Gabled);
        gables.filter_map(move |face| {
            let mut columns = Vec::new();
            for &start in &face.skin {
                let tile = body.roof.tile(start);
                let mut previous = -1;
                for at in (1..).map(|out| moved(start, face.front, out)) {
                    let below = self.skyline(at);
                    if below >= tile.y {
                        break;
                    }
                    if below < previous.max(body.eaves - 1) {
                        return None;
                    }
                    columns.push((at, Column { rank: body.rank, bottom: below + 1, tile }));
                    previous = below;
                }
            }
            Some(columns)
        })
    }
}

fn own_columns<'b>(body: &'b Body) -> impl Iterator<Item = (Spot, Column)> + 'b {
    body.ground.spots.iter().map(|&at| {
        let level = RoofTile { y: body.eaves - 1, token: Token::Full };
        let tile = Some(body.roof.tile(at)).filter(|tile| tile.y >= body.eaves).unwrap_or(level);
        (at, Column { rank: body.rank, bottom: body.base, tile })
    })
}

/// Gives each body its floors. A tower is open to the height of the halls beside it, and a gateway needs headroom. A slim
/// turret is solid, unless the building would have no room without it.
fn divide_into_rooms(bodies: &mut [Body]) {
    let is_slim = |body: &Body| {
        matches!(body.kind, VolumeKind::Turret | VolumeKind::Bastion)
            && body.ground.size().iter().any(|&extent| extent < 9)
    };
    let has_other_room = bodies.iter().any(|body| body.base == 0 && !body.is_solid && !is_slim(body));
    for rank in 0..bodies.len() {
        let body = &bodies[rank];
        let halls = bodies.iter().filter(|other| other.kind == VolumeKind::Hall && other.hosts.contains(&rank));
        let arches = halls.map(|hall| hall.eaves).filter(|_| body.kind == VolumeKind::Tower);
        let gateways = body.volume.wishes.iter().filter(|wish| wish.feature == Feature::Gateway);
        let has_oriel = body.volume.wishes.iter().any(|wish| wish.feature == Feature::Oriel);
        // The corbel of an oriel hangs below its floor, and must clear the arch.
        let corbel = if has_oriel { 3 } else { 0 };
        let gateways = gateways.map(|wish| wish.height.map_or(GATEWAY_STOREY, |height| height as i32 + 2) + corbel);
        let clear_to = arches.chain(gateways.filter(|_| body.kind != VolumeKind::Range)).fold(0, i32::max);
        bodies[rank].is_solid |= has_other_room && is_slim(&bodies[rank]);
        bodies[rank].set_floors(clear_to);
    }
}
