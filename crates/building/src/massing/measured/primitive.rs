//! A volume as the search sees it: a few numbers, from which the height over each column follows quickly.

use std::f32::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use lancet_blocks::Direction::{self, East, North, South, West};

use crate::geometry::Spot;
use crate::plan::{
    Corner, Footprint, MAX_HEIGHT, MIN_HEIGHT, MIN_SPAN, Outline, Roof, RoofShape, Volume, check_footprint,
};
use crate::site::{Edge, Ground, RoofDesign, Roofscape};

/// The pitches that lay well in stairs and slabs.
pub const PITCHES: [f32; 16] = [0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 5.0, 6.0, 7.0, 8.0, 10.0, 12.0];
/// What each column of a footprint costs, so that a volume runs no further into another than it must.
const AREA_PRICE: f32 = 0.06;

#[derive(Clone, Debug, PartialEq)]
pub struct Primitive {
    pub base: Base,
    pub shape: RoofShape,
    /// The way that a box's ridge runs or its lean-to rises, before the box is turned.
    pub direction: Direction,
    pub profile: Profile,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Base {
    /// Only a rectangle is turned: by `degrees` about the origin, clockwise from above.
    Boxed {
        bounds: [Corner; 2],
        outline: Outline,
        degrees: i32,
    },
    Polygon(Arc<Footprint>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Profile {
    pub eaves: i32,
    pub pitch: f32,
    /// How far above the eaves the roof is cut off flat.
    pub cut: Option<i32>,
}

/// One column of a primitive.
#[derive(Clone, Copy)]
pub struct PrimitiveColumn {
    pub at: Spot,
    /// How far above the eaves its roof would be at a pitch of 1.
    pub rise: f32,
}

impl Profile {
    #[inline]
    pub fn height(self, rise: f32) -> f32 {
        self.eaves as f32 + (self.pitch * rise).min(self.cut.map_or(f32::MAX, |cut| cut as f32))
    }
}

pub fn nearest_pitch(measured: f32) -> f32 {
    PITCHES.into_iter().min_by(|a, b| (a - measured).abs().total_cmp(&(b - measured).abs())).unwrap_or(1.0)
}

/// `point` turned about the origin, clockwise from above.
pub fn turned([x, z]: [f32; 2], degrees: i32) -> [f32; 2] {
    let (sin, cos) = (degrees as f32).to_radians().sin_cos();
    [x * cos - z * sin, x * sin + z * cos]
}

impl Base {
    pub fn upright(bounds: [Corner; 2], outline: Outline) -> Self {
        Self::Boxed { bounds, outline, degrees: 0 }
    }

    pub fn of(footprint: Footprint) -> Self {
        match footprint {
            Footprint::Boxed { outline, .. } => Self::upright(footprint.bounds(), outline),
            polygon => Self::Polygon(polygon.into()),
        }
    }

    pub fn footprint(&self) -> Footprint {
        match *self {
            Self::Boxed { bounds, outline, degrees: 0 } => Footprint::between(bounds, outline),
            Self::Boxed { bounds: [[west, north], [east, south]], degrees, .. } => {
                let corners = [[west, north], [east, north], [east, south], [west, south]];
                let place =
                    |corner: Corner| turned(corner.map(|part| part as f32), degrees).map(|part| part.round() as i32);
                Footprint::polygon(corners.map(place))
            }
            Self::Polygon(ref footprint) => Footprint::clone(footprint),
        }
    }

    /// Each roof that could go on it.
    pub fn roofs(&self) -> Vec<(RoofShape, Direction)> {
        use RoofShape::{Conical, Domed, Flat, Gabled, Hipped, LeanTo, Pyramidal, Spire};
        let plain = |shapes: &[RoofShape]| Vec::from_iter(shapes.iter().map(|&shape| (shape, East)));
        let Self::Boxed { bounds: [min, max], outline, degrees } = *self else { return plain(&[Flat, Hipped, Gabled]) };
        let [width, length] = [max[0] - min[0], max[1] - min[1]];
        let is_compact = 3 * width.max(length) <= 4 * width.min(length) && degrees == 0;
        match outline {
            Outline::Rectangle => {
                let own = plain(if is_compact {
                    &[Flat, Hipped, Gabled, Pyramidal, Spire, Domed]
                } else {
                    &[Flat, Hipped, Gabled]
                });
                own.into_iter().chain([(Gabled, South)]).chain(Direction::ALL.map(|uphill| (LeanTo, uphill))).collect()
            }
            Outline::Octagon if is_compact => plain(&[Flat, Pyramidal, Spire, Domed]),
            Outline::Round if is_compact => plain(&[Flat, Conical, Domed]),
            Outline::Octagon | Outline::Round => plain(&[Flat, Hipped]),
            Outline::ApseEast | Outline::ApseWest => plain(&[Flat, Gabled, Hipped]),
            Outline::ApseNorth | Outline::ApseSouth => vec![(Flat, East), (Gabled, South), (Hipped, East)],
        }
    }
}

impl Primitive {
    /// Its box and its outline, unless it is turned or a polygon.
    pub fn upright(&self) -> Option<([Corner; 2], Outline)> {
        if let Base::Boxed { bounds, outline, degrees: 0 } = self.base { Some((bounds, outline)) } else { None }
    }

    /// Whether it is an upright box that is about as long as it is wide.
    pub fn is_compact(&self) -> bool {
        self.upright().is_some_and(|([min, max], _)| {
            let [width, length] = [max[0] - min[0], max[1] - min[1]];
            3 * width.max(length) <= 4 * width.min(length)
        })
    }

    pub fn is_tower(&self) -> bool {
        self.is_compact() && self.upright().is_some_and(|([min, max], _)| self.profile.eaves >= 2 * (max[0] - min[0]))
    }

    /// The same in another box.
    pub fn within(&self, bounds: [Corner; 2]) -> Self {
        let mut moved = self.clone();
        if let Base::Boxed { bounds: own, .. } = &mut moved.base {
            *own = bounds;
        }
        moved
    }

    pub fn raised(mut self, rows: i32) -> Self {
        self.profile.eaves += rows;
        self
    }

    pub fn has_sound_profile(&self) -> bool {
        let Profile { eaves, pitch, cut } = self.profile;
        let (pitches, may_be_cut) = match self.shape {
            RoofShape::Flat => (0.0..=f32::MAX, false),
            RoofShape::LeanTo => (0.25..=1.5, false),
            RoofShape::Gabled | RoofShape::Hipped => (0.25..=2.5, true),
            // A steep one that is cut off is the stages of a tower.
            RoofShape::Pyramidal => (0.5..=6.0, pitch <= 2.5),
            RoofShape::Conical => (0.5..=12.0, false),
            RoofShape::Spire => (3.0..=12.0, false),
            RoofShape::Domed => (0.5..=2.0, false),
        };
        (MIN_HEIGHT..=MAX_HEIGHT).contains(&eaves)
            && pitches.contains(&pitch)
            && cut.is_none_or(|cut| may_be_cut && cut >= 2)
    }

    /// `None` if it cannot be built.
    pub fn samples(&self) -> Option<Vec<PrimitiveColumn>> {
        let mut samples = match self.base {
            Base::Boxed { bounds: bounds @ [min, max], outline, degrees } => {
                let least = MIN_SPAN + if degrees == 0 && outline == Outline::Rectangle { 0 } else { 2 };
                let has_roof = self.base.roofs().contains(&(self.shape, self.direction));
                (has_roof && (0..2).all(|axis| max[axis] - min[axis] >= least))
                    .then(|| self.box_runs(bounds, outline, degrees))?
            }
            Base::Polygon(ref footprint) => check_footprint(footprint).is_ok().then(|| self.polygon_runs(footprint))?,
        };
        let half_span = samples.iter().map(|sample| sample.rise).fold(0.0, f32::max);
        // As the generator lays them, which sets a large spire or dome back behind a parapet.
        let inset = f32::from(half_span > 4.0);
        let radius = half_span + 0.5 - inset;
        for PrimitiveColumn { rise, .. } in &mut samples {
            *rise = match self.shape {
                RoofShape::Flat => 0.0,
                RoofShape::Spire => (*rise + 0.5 - inset).max(0.0),
                RoofShape::Conical => *rise + 0.5,
                RoofShape::Domed => (radius.powi(2) - (half_span - *rise + 0.4).powi(2)).max(0.0).sqrt(),
                _ => *rise,
            };
        }
        Some(samples)
    }

    /// With each column's distance from the nearest eave as its rise.
    fn box_runs(&self, bounds: [Corner; 2], outline: Outline, degrees: i32) -> Vec<PrimitiveColumn> {
        let [[west, north], [east, south]] = bounds.map(|corner| corner.map(|part| part as f32));
        let radii = [(east - west) / 2.0, (south - north) / 2.0];
        let radius = radii[0].min(radii[1]);
        let cut = outline.cut(radii.map(|radius| (2.0 * radius) as i32)) as f32;
        let cut_corners = outline.cut_corners();
        let is_eave = Direction::ALL.map(|side| match self.shape {
            RoofShape::Gabled => side.is_across(self.direction) || outline == Outline::apse(side),
            RoofShape::LeanTo => side == self.direction.opposite(),
            _ => true,
        });
        let [cos, sin] = turned([1.0, 0.0], -degrees);
        let run = |[x, z]: Spot| {
            let [x, z] = [x as f32 + 0.5, z as f32 + 0.5];
            let [x, z] = [x * cos - z * sin, x * sin + z * cos];
            let distances = [z - north, east - x, south - z, x - west];
            let mut run = f32::MAX;
            for side in 0..4 {
                let from_corner = (distances[side] + distances[(side + 3) % 4] - cut) * FRAC_1_SQRT_2;
                let is_cut = cut_corners[side] && outline != Outline::Round;
                if distances[side] < 0.0 || (is_cut && from_corner < 0.01) {
                    return None;
                }
                run = run.min(if is_eave[side] { distances[side] } else { run }).min(if is_cut {
                    from_corner
                } else {
                    run
                });
            }
            // From the middle, on a box squeezed to be as long as it is wide.
            let squeezed =
                || [(x - west - radii[0]).abs() * radius / radii[0], (z - north - radii[1]).abs() * radius / radii[1]];
            match (self.shape, outline) {
                (_, Outline::Round) => {
                    Some(squeezed()).map(|[x, z]| radius - (x * x + z * z).sqrt()).filter(|&run| run > 0.0)
                }
                (RoofShape::Spire, _) => Some(squeezed()).map(|[x, z]| radius - x.max(z).max((x + z + 0.5) * 0.7)),
                (RoofShape::Pyramidal, Outline::Rectangle) => Some(squeezed()).map(|[x, z]| radius - x.max(z)),
                _ => Some(run),
            }
        };
        let [min, max] = if degrees == 0 { bounds } else { self.base.footprint().bounds() };
        let mut samples = Vec::with_capacity(((max[0] - min[0]) * (max[1] - min[1])) as usize);
        for z in min[1]..max[1] {
            samples.extend((min[0]..max[0]).filter_map(|x| Some(PrimitiveColumn { at: [x, z], rise: run([x, z])? })));
        }
        samples
    }

    fn polygon_runs(&self, footprint: &Footprint) -> Vec<PrimitiveColumn> {
        if self.shape == RoofShape::Flat {
            return footprint.blocks().into_iter().map(|at| PrimitiveColumn { at, rise: 0.0 }).collect();
        }
        let design =
            RoofDesign { shape: self.shape, pitch: 1.0, direction: None, rise: None, eaves: 0, has_parapet: false };
        let ground = Ground::new(footprint);
        let roofscape = Roofscape::new(design, footprint, &ground, &Edge::all(&footprint.rings()));
        let widest = ground.size()[0].max(ground.size()[1]) as f32;
        ground.spots.iter().map(|&at| PrimitiveColumn { at, rise: roofscape.run(at).min(widest) }).collect()
    }

    /// What it costs: in plain volumes, and for each of its columns.
    pub fn intricacy(&self) -> [f32; 2] {
        let is_pitched = self.shape != RoofShape::Flat;
        let [base, slant] = match &self.base {
            // A long strip is a sliver of some roof, and a dome on a square is a lump on one.
            Base::Boxed { outline: Outline::Rectangle, degrees: 0, bounds: [min, max] } => {
                let [width, length] = [max[0] - min[0], max[1] - min[1]];
                let is_strip = width.min(length) <= MIN_SPAN && width.max(length) > 2 * MIN_SPAN;
                [if is_strip || self.shape == RoofShape::Domed { 2.5 } else { 1.0 }, 0.0]
            }
            // Ovals are rare, and so are apses on towers and under flat roofs.
            Base::Boxed { outline: Outline::Round | Outline::Octagon, degrees: 0, .. } if !self.is_compact() => {
                [2.5, 0.0]
            }
            Base::Boxed { outline: Outline::Round, degrees: 0, .. } => [1.1, 0.0],
            Base::Boxed { outline: Outline::Octagon, degrees: 0, .. } => [1.3, 0.0],
            Base::Boxed { degrees: 0, .. } => [if is_pitched && !self.is_tower() { 1.4 } else { 3.0 }, 0.0],
            Base::Boxed { .. } => [1.6, 0.2],
            Base::Polygon(footprint) => {
                let corners = footprint.corner_count() as f32;
                [0.7 + 0.17 * corners + 0.3 * f32::from(footprint.is_slanted()), 0.03]
            }
        };
        let is_uneven = is_pitched && [0.25, 0.75].contains(&self.profile.pitch);
        let roof = 0.05 * f32::from(is_pitched) + 0.4 * f32::from(self.profile.cut.is_some());
        [base + roof, AREA_PRICE + slant + 0.05 * f32::from(is_uneven)]
    }

    pub fn doubled(&self) -> Self {
        let twice = |corner: &Corner| corner.map(|part| 2 * part);
        let base = match self.base {
            Base::Boxed { bounds, outline, degrees } => {
                Base::Boxed { bounds: bounds.each_ref().map(twice), outline, degrees }
            }
            Base::Polygon(ref footprint) => {
                let mut rings = footprint.rings().into_iter().map(|ring| ring.iter().map(twice).collect());
                Base::of(Footprint::Polygon { corners: rings.next().unwrap_or_default(), holes: rings.collect() })
            }
        };
        let Profile { eaves, pitch, cut } = self.profile;
        let profile = Profile { eaves: (2 * eaves).min(MAX_HEIGHT), pitch, cut: cut.map(|cut| 2 * cut) };
        Self { base, profile, ..*self }
    }

    /// Its image in a plane across `axis`, which takes a corner at `n` to one at `sum - n`. Only an upright box has one.
    pub fn mirrored(&self, axis: usize, sum: i32) -> Option<Self> {
        let (mut bounds, outline) = self.upright()?;
        [bounds[0][axis], bounds[1][axis]] = [sum - bounds[1][axis], sum - bounds[0][axis]];
        let flipped =
            |side: Direction| if [[East, West], [North, South]][axis].contains(&side) { side.opposite() } else { side };
        let end = Direction::ALL.into_iter().find(|&end| outline == Outline::apse(end));
        let base = Base::upright(bounds, end.map_or(outline, |end| Outline::apse(flipped(end))));
        let direction = if self.shape == RoofShape::LeanTo { flipped(self.direction) } else { self.direction };
        Some(Self { base, direction, ..*self })
    }

    pub fn volume(&self) -> Volume {
        let Profile { eaves, pitch, cut } = self.profile;
        let has_direction =
            matches!((&self.base, self.shape), (Base::Boxed { .. }, RoofShape::Gabled | RoofShape::LeanTo));
        let roof = Roof {
            shape: self.shape,
            pitch: (self.shape != RoofShape::Flat).then_some(pitch),
            direction: has_direction.then_some(self.direction),
            rise: cut.map(|cut| cut as u32),
        };
        Volume::new("", self.base.footprint(), eaves, roof)
    }
}
