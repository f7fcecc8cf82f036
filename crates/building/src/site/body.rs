//! A volume with everything settled: its kind, its walls, its floors and its roof.

use lancet_blocks::Direction;
use lancet_parts::Token;

use super::facade::{Edge, Facade};
use super::ground::Ground;
use super::kind::guess;
use super::likeness::Likeness;
use super::roofscape::{RoofDesign, Roofscape};
use crate::geometry::{Spot, moved};
use crate::piece::{PaletteId, Piece, Role};
use crate::plan::{Ceiling, MIN_HEIGHT, Outline, RoofShape, Volume, VolumeKind};
use crate::style::{Part, Style, Treatment};

pub struct Body<'a> {
    /// Its place in the site. Where two overlap, the lower rank keeps its walls.
    pub rank: usize,
    pub volume: &'a Volume,
    pub kind: VolumeKind,
    pub style: &'a Style,
    pub treatment: &'a Treatment,
    pub palette: PaletteId,
    pub ground: Ground,
    pub faces: Vec<Facade>,
    pub roof: Roofscape,
    pub ceiling: Ceiling,
    pub base: i32,
    pub eaves: i32,
    pub thickness: i32,
    /// Whether it has no room inside.
    pub is_solid: bool,
    /// The y of each floor, from the base up.
    pub floors: Vec<i32>,
    /// The ranks of the bodies that touch it and outrank it.
    pub hosts: Vec<usize>,
    /// What it takes from the example, if its style is a learned one.
    pub likeness: Option<Likeness<'a>>,
}

impl<'a> Body<'a> {
    /// `earlier` are those that outrank it.
    pub fn new(volume: &'a Volume, style: &'a Style, palette: PaletteId, earlier: &[Body<'a>]) -> Self {
        let ground = Ground::new(&volume.footprint);
        let hosts = Vec::from_iter(earlier.iter().filter(|other| other.contact(&ground, volume, None) > 0));
        let known = Vec::from_iter(hosts.iter().map(|host| (host.volume, host.kind)));
        let kind = volume.kind.unwrap_or_else(|| guess(volume, &ground, style, &known));
        let treatment = style.treatment(kind);

        let edges = Edge::all(&volume.footprint.rings());
        let design = roof_design(volume, treatment, &ground, &hosts);
        let roof = Roofscape::new(design, &volume.footprint, &ground, &edges);
        let thickest = match ground.span() {
            // An aisle has only one long wall.
            5..7 if kind == VolumeKind::Aisle => 2,
            ..7 => 1,
            7..13 => 2,
            _ => 3,
        };
        Self {
            rank: earlier.len(),
            volume,
            kind,
            style,
            treatment,
            palette,
            faces: Facade::all(&edges, &roof.gables, &ground),
            roof,
            ceiling: volume.ceiling.unwrap_or(treatment.ceiling),
            base: volume.base,
            eaves: volume.eaves,
            thickness: i32::from(treatment.thickness).clamp(1, thickest),
            is_solid: kind.is_solid() || ground.core < 1 + i32::from(kind != VolumeKind::Bay),
            floors: Vec::new(),
            hosts: hosts.iter().map(|host| host.rank).collect(),
            likeness: None,
            ground,
        }
    }

    /// Divides it into storeys. None is laid below `clear_to`, but the lowest.
    pub fn set_floors(&mut self, clear_to: i32) {
        let usual = i32::from(self.treatment.storey).max(MIN_HEIGHT);
        let height = self.height();
        self.floors = match self.volume.storeys {
            Some(storeys) => (0..storeys as i32).map(|storey| self.base + storey * (height / storeys as i32)).collect(),
            None if self.treatment.storey == 0 => vec![self.base],
            None if self.kind == VolumeKind::Tower => self.stages(clear_to, usual),
            None => {
                let first = if self.eaves - clear_to > MIN_HEIGHT { clear_to.max(self.base) } else { self.base };
                // The top storey needs a row more than the others, for the cornice.
                let storeys =
                    ((self.eaves - first - 2 + usual / 2) / usual).min((self.eaves - first - 1) / MIN_HEIGHT).max(1);
                let rise = (self.eaves - first - 1) / storeys;
                [self.base].into_iter().chain((0..storeys).map(|storey| first + storey * rise)).collect()
            }
        };
        self.floors.dedup();
    }

    /// A tall belfry, and even stages under it.
    fn stages(&self, clear_to: i32, usual: i32) -> Vec<i32> {
        let belfry = self.eaves - (self.height() / 3).min(self.ground.span() + 4).max(7);
        let first = clear_to.max(self.base);
        if belfry < first + MIN_HEIGHT {
            return Vec::from_iter([self.base, first].into_iter().filter(|&y| y + MIN_HEIGHT <= self.eaves));
        }
        let stages = ((belfry - first + usual / 2) / usual).max(1);
        [self.base].into_iter().chain((0..=stages).map(|stage| first + stage * (belfry - first) / stages)).collect()
    }

    pub fn height(&self) -> i32 {
        self.eaves - self.base
    }

    /// Whether it is round, and wide enough to differ from an octagon.
    pub fn is_circle(&self) -> bool {
        let [length, width] = self.ground.size();
        self.volume.footprint.outline() == Some(Outline::Round) && length == width && length >= 9
    }

    /// Whether its bays are set out from its centre. Tracery needs the flat faces of an octagon instead.
    pub fn is_radial(&self) -> bool {
        self.is_circle() && self.treatment.has_plain_windows() && self.likeness.is_none()
    }

    /// The y that its buttresses stand on.
    pub fn podium(&self) -> i32 {
        let upper = self.floors.get(1).filter(|_| !self.treatment.basement.is_empty());
        upper.map_or(self.base, |floor| floor + 1)
    }

    pub fn has_parapet(&self) -> bool {
        self.roof.design.has_parapet
    }

    /// The y of the top of its roof over `at`.
    pub fn top(&self, at: Spot) -> i32 {
        (self.roof.height(at) - 1).div_euclid(2).max(self.eaves - 1)
    }

    pub fn piece(&self, role: Role, token: Token) -> Piece {
        Piece::Block { token, role, palette: self.palette }
    }

    pub fn part(&self, name: &str) -> Option<&'a Part> {
        self.style.part(name)
    }

    /// Those of `names` that are parts, in order.
    pub fn parts(&self, names: &'a [String]) -> impl Iterator<Item = &'a Part> {
        names.iter().filter_map(|name| self.part(name))
    }

    /// How many blocks of another volume lie in this one or beside it: on any side, or with this one `towards` them.
    fn contact(&self, other: &Ground, volume: &Volume, towards: Option<Direction>) -> usize {
        let [min, max] = self.ground.bounds;
        if self.base >= volume.eaves
            || (0..2).any(|axis| other.bounds[0][axis] > max[axis] || min[axis] > other.bounds[1][axis])
        {
            return 0;
        }
        let touches = |&&at: &&Spot| match towards {
            Some(side) => !self.ground.contains(at) && self.ground.contains(moved(at, side, 1)),
            None => Direction::ALL.iter().any(|&side| self.ground.contains(moved(at, side, 1))),
        };
        other.spots.iter().filter(touches).count()
    }
}

fn roof_design(volume: &Volume, treatment: &Treatment, ground: &Ground, hosts: &[&Body]) -> RoofDesign {
    let shape = volume.roof.shape;
    let usual_pitch = match shape {
        RoofShape::Gabled | RoofShape::Hipped => treatment.pitch,
        RoofShape::LeanTo | RoofShape::Flat => 0.5,
        RoofShape::Pyramidal => treatment.pitch.max(1.0),
        RoofShape::Spire => 5.0,
        RoofShape::Conical => 2.5,
        RoofShape::Domed => 1.4,
    };
    let uphill = || {
        let contact =
            |side: &Direction| hosts.iter().map(|host| host.contact(ground, volume, Some(*side))).sum::<usize>();
        let across = if ground.size()[0] >= ground.size()[1] { Direction::North } else { Direction::West };
        Direction::ALL.into_iter().chain([across]).max_by_key(contact)
    };
    RoofDesign {
        shape,
        pitch: volume.roof.pitch.unwrap_or(usual_pitch),
        direction: volume.roof.direction.or_else(|| uphill().filter(|_| shape == RoofShape::LeanTo)),
        rise: volume.roof.rise,
        eaves: volume.eaves,
        has_parapet: match shape {
            RoofShape::Flat => true,
            RoofShape::Conical => false,
            RoofShape::Spire | RoofShape::Domed => ground.core >= 4,
            RoofShape::Pyramidal => !treatment.overhangs && ground.core >= 4,
            _ => !treatment.overhangs && ground.core >= 2,
        },
    }
}
