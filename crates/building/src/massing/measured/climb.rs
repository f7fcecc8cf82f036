//! Improving one primitive while the others stay as they are.

use lancet_blocks::Direction;

use super::loss::Residuals;
use super::primitive::{Base, PITCHES, Primitive, PrimitiveColumn, Profile, nearest_pitch, turned};
use crate::geometry::quantile;
use crate::plan::{Corner, Footprint, MIN_HEIGHT, Outline, RoofShape};

/// A smaller gain is rounding.
const EPSILON: f32 = 0.02;
/// A polygon with more corners keeps them where they were traced.
const MOST_MOVED_CORNERS: usize = 24;
/// How far each of a box's west, north, east and south walls goes outwards in one move.
const MOVES: [[i32; 4]; 9] = [
    [1, 0, 0, 0],
    [0, 1, 0, 0],
    [0, 0, 1, 0],
    [0, 0, 0, 1],
    [1, 0, 1, 0],
    [0, 1, 0, 1],
    [1, 1, 1, 1],
    [-1, 0, 1, 0],
    [0, -1, 0, 1],
];

/// A primitive with its columns, and what adding it gained when that was last worked out.
#[derive(Clone)]
pub struct RankedPrimitive {
    pub primitive: Primitive,
    pub samples: Vec<PrimitiveColumn>,
    pub gain: f32,
}

impl RankedPrimitive {
    /// `None` if it cannot be built.
    pub fn new(primitive: Primitive, residuals: &Residuals) -> Option<Self> {
        let samples = primitive.samples().filter(|_| primitive.has_sound_profile())?;
        Some(Self { gain: residuals.gain(&primitive, &samples), primitive, samples })
    }

    /// With the eaves and the pitch that suit the open columns best.
    pub fn roofed(base: Base, (shape, direction): (RoofShape, Direction), residuals: &Residuals) -> Option<Self> {
        let primitive = Primitive { base, shape, direction, profile: Profile { eaves: 0, pitch: 0.0, cut: None } };
        let mut candidate = Self { samples: primitive.samples()?, primitive, gain: f32::MIN };
        for profile in profiles(&candidate.samples, shape, residuals) {
            candidate.try_profile(profile, residuals);
        }
        (candidate.gain > f32::MIN).then_some(candidate)
    }

    /// Under each roof that suits `base`, the best first.
    pub fn all_roofs(base: &Base, residuals: &Residuals) -> Vec<Self> {
        let mut all =
            Vec::from_iter(base.roofs().into_iter().filter_map(|roof| Self::roofed(base.clone(), roof, residuals)));
        all.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        all
    }

    pub fn rescore(&mut self, residuals: &Residuals) {
        self.gain = residuals.gain(&self.primitive, &self.samples);
    }

    /// To where no move of its walls or its roof gains.
    pub fn climb(&mut self, residuals: &Residuals) {
        self.rescore(residuals);
        self.climb_profile(residuals);
        while self.move_walls(residuals) && self.climb_profile(residuals) | self.move_walls(residuals) {}
    }

    /// As [`Self::climb`], and through other outlines and roofs too.
    pub fn reshape(&mut self, residuals: &Residuals) {
        self.climb(residuals);
        let mut rivals =
            Vec::from_iter(other_bases(&self.primitive.base).iter().flat_map(|base| Self::all_roofs(base, residuals)));
        let form = |own: &Primitive| (own.base.clone(), own.shape, own.direction);
        rivals.retain(|rival| form(&rival.primitive) != form(&self.primitive));
        rivals.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        for mut rival in rivals.into_iter().take(3) {
            rival.climb(residuals);
            self.take_if_better(rival);
        }
    }

    fn take_if_better(&mut self, other: Self) -> bool {
        let is_better = other.gain > self.gain + EPSILON;
        if is_better {
            *self = other;
        }
        is_better
    }

    fn try_profile(&mut self, profile: Profile, residuals: &Residuals) -> bool {
        let primitive = Primitive { profile, ..self.primitive.clone() };
        let gain = if primitive.has_sound_profile() { residuals.gain(&primitive, &self.samples) } else { f32::MIN };
        let is_better = gain > self.gain + EPSILON;
        if is_better {
            self.primitive = primitive;
            self.gain = gain;
        }
        is_better
    }

    fn climb_profile(&mut self, residuals: &Residuals) -> bool {
        let ridge = self.samples.iter().map(|sample| sample.rise).fold(0.0, f32::max);
        let start = self.gain;
        while near_profiles(self.primitive.profile, ridge)
            .into_iter()
            .any(|profile| self.try_profile(profile, residuals))
        {}
        self.gain > start
    }

    fn move_walls(&mut self, residuals: &Residuals) -> bool {
        let start = self.gain;
        match self.primitive.base.clone() {
            Base::Boxed { degrees, .. } => {
                for (walls, step) in [1, -1, 3, -3].into_iter().flat_map(|step| MOVES.map(|walls| (walls, step))) {
                    while self.try_move(walls.map(|wall| wall * step), residuals) {}
                }
                for turn in [1, -1].into_iter().filter(|_| degrees != 0) {
                    self.try_base(self.primitive.base.turned_by(turn), residuals);
                }
            }
            Base::Polygon(footprint) if footprint.corner_count() <= MOST_MOVED_CORNERS => {
                for edit in 0..EDITS * footprint.corner_count() {
                    if let Some(footprint) = edited(&self.primitive.base.footprint(), edit / EDITS, edit % EDITS) {
                        self.try_base(Base::of(footprint), residuals);
                    }
                }
            }
            Base::Polygon(_) => {}
        }
        self.gain > start
    }

    fn try_base(&mut self, base: Base, residuals: &Residuals) -> bool {
        Self::new(Primitive { base, ..self.primitive.clone() }, residuals)
            .is_some_and(|other| self.take_if_better(other))
    }

    /// A wall that moves outwards may keep its eaves, or follow its roof down.
    fn try_move(&mut self, [west, north, east, south]: [i32; 4], residuals: &Residuals) -> bool {
        let Base::Boxed { bounds: [min, max], .. } = self.primitive.base else { return false };
        let moved = self.primitive.within([[min[0] - west, min[1] - north], [max[0] + east, max[1] + south]]);
        let Some(mut other) = Self::new(moved, residuals) else { return false };
        let ridge = |own: &Self| own.samples.iter().map(|sample| sample.rise).fold(0.0, f32::max);
        let Profile { eaves, pitch, cut } = self.primitive.profile;
        let drop = pitch * (ridge(&other) - ridge(self));
        for drop in [drop.floor() as i32, drop.ceil() as i32].into_iter().filter(|&drop| drop != 0) {
            other.try_profile(Profile { eaves: eaves - drop, pitch, cut: cut.map(|cut| cut + drop) }, residuals);
        }
        self.take_if_better(other)
    }
}

impl Base {
    /// A box turned further about its own middle.
    fn turned_by(&self, turn: i32) -> Self {
        let Self::Boxed { bounds: [min, max], outline, degrees } = *self else { return self.clone() };
        let middle = [0, 1].map(|axis| (min[axis] + max[axis]) as f32 / 2.0);
        let moved = turned(middle, -turn);
        let shifted = |corner: Corner| [0, 1].map(|axis| corner[axis] + (moved[axis] - middle[axis]).round() as i32);
        let degrees = Some(degrees + turn).filter(|degrees| degrees.abs() < 45);
        degrees
            .map_or_else(|| self.clone(), |degrees| Self::Boxed { bounds: [min, max].map(shifted), outline, degrees })
    }
}

/// The same box with each outline, or a plain box in place of a polygon or a turned one.
fn other_bases(base: &Base) -> Vec<Base> {
    match *base {
        Base::Boxed { bounds, degrees: 0, .. } => {
            let outlines = [Outline::Rectangle, Outline::Octagon, Outline::Round]
                .into_iter()
                .chain(Direction::ALL.map(Outline::apse));
            outlines.map(|outline| Base::upright(bounds, outline)).collect()
        }
        Base::Boxed { degrees, .. } => vec![base.clone(), base.turned_by(-degrees)],
        Base::Polygon(ref footprint) => vec![base.clone(), Base::upright(footprint.bounds(), Outline::Rectangle)],
    }
}

/// How many edits [`edited`] knows.
const EDITS: usize = 4;

/// With the wall that starts at a corner moved either way, or brought in line with the one two before it or two after it.
fn edited(footprint: &Footprint, mut corner: usize, edit: usize) -> Option<Footprint> {
    let mut rings = footprint.rings();
    let mut all = rings.iter_mut();
    let mut ring = all.next()?;
    while corner >= ring.len() {
        corner -= ring.len();
        ring = all.next()?;
    }
    let count = ring.len();
    let index = |offset: usize| (corner + offset) % count;
    let across = (0..2).find(|&axis| ring[corner][axis] == ring[index(1)][axis])?;
    let own = ring[corner][across];
    let line = [own + 1, own - 1, ring[index(count - 1)][across], ring[index(2)][across]][edit];
    [ring[corner][across], ring[index(1)][across]] = [line; 2];
    // The edit may have left corners that no longer turn.
    let mut rings = Footprint::Polygon { corners: rings.remove(0), holes: rings }.rings();
    Some(Footprint::Polygon { corners: rings.remove(0), holes: rings })
}

/// One step away from `profile`, on a roof whose highest column has a rise of `ridge`.
fn near_profiles(profile @ Profile { eaves, pitch, cut }: Profile, ridge: f32) -> Vec<Profile> {
    let mut near =
        Vec::from_iter([1, -1].map(|rows| Profile { eaves: eaves + rows, pitch, cut: cut.map(|cut| cut - rows) }));
    if ridge == 0.0 {
        return near;
    }
    let rank = PITCHES.iter().position(|&own| own == pitch).unwrap_or(0);
    for &other in [rank + 1, rank.wrapping_sub(1)].into_iter().filter_map(|rank| PITCHES.get(rank)) {
        // About the eaves, the middle of the slope, and the ridge.
        let slope = cut.map_or(ridge, |cut| ridge.min(cut as f32 / pitch));
        let drops = [0.0, 0.4, 1.0].map(|share| ((other - pitch) * slope * share).round() as i32);
        near.extend(drops.map(|drop| Profile { eaves: eaves - drop, pitch: other, cut: cut.map(|cut| cut + drop) }));
    }
    let top = (pitch * ridge) as i32;
    let cuts = cut.map_or(vec![Some(top - 1), Some(top * 2 / 3)], |cut| vec![None, Some(cut + 1), Some(cut - 1)]);
    near.extend(cuts.into_iter().map(|cut| Profile { cut, ..profile }));
    near
}

/// Lines through pairs of courses, each of which is the median of the open columns that are equally far from the eaves.
fn profiles(samples: &[PrimitiveColumn], shape: RoofShape, residuals: &Residuals) -> Vec<Profile> {
    let mut rows: Vec<(f32, Vec<f32>)> = Vec::new();
    for sample in samples {
        if let Some(own) = residuals.columns.get(sample.at).filter(|own| own.is_open()) {
            let row = sample.rise.max(0.0) as usize;
            rows.resize(rows.len().max(row + 1), (0.0, Vec::new()));
            rows[row].0 += sample.rise;
            rows[row].1.push(own.measured);
        }
    }
    if shape == RoofShape::Flat {
        let level = |share| {
            Some(Profile {
                eaves: quantile(rows.first()?.1.iter().copied(), share)?.round() as i32,
                pitch: 0.0,
                cut: None,
            })
        };
        return [0.5, 0.2, 0.8].into_iter().filter_map(level).collect();
    }
    let course = |(rises, heights): &(f32, Vec<f32>)| {
        Some([*rises / heights.len() as f32, quantile(heights.iter().copied(), 0.5)?])
    };
    let courses = Vec::from_iter(rows.iter().filter_map(course));
    let Some(last) = courses.len().checked_sub(1) else { return Vec::new() };
    let mut profiles = Vec::new();
    for [low, high] in [[0, last], [last / 4, 3 * last / 4], [last / 2, last], [0, last / 2], [0, 2.min(last)]] {
        let [[low_rise, low_height], [high_rise, high_height]] = [courses[low], courses[high]];
        if high > low {
            let pitch = nearest_pitch((high_height - low_height) / (high_rise - low_rise));
            let eaves =
                (((low_height + high_height - pitch * (low_rise + high_rise)) / 2.0).round() as i32).max(MIN_HEIGHT);
            let cut = Some(courses[last][1].round() as i32 - eaves).filter(|_| low == 0 && high < last);
            let own = [None, cut].map(|cut| Profile { eaves, pitch, cut });
            own.into_iter().for_each(|profile| profiles.extend((!profiles.contains(&profile)).then_some(profile)));
        }
    }
    profiles
}
