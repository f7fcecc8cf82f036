//! Fitting a roof to the heights over one footprint, and scoring the volume that results.

use std::cell::OnceCell;

use lancet_blocks::Direction::{self, East, North, South, West};

use super::survey::Survey;
use crate::geometry::{Spot, square};
use crate::plan::{Footprint, MAX_HEIGHT, MIN_HEIGHT, Outline, Roof, RoofShape, Volume};
use crate::site::{Edge, Ground, RoofDesign, Roofscape};

/// A column is matched by a roof that is no further from its top than this, or than most of one step of the roof.
const TOLERANCE: f32 = 1.1;
/// What a column costs if the roof stands above it. A matched one gains up to 1.
const OVERSHOOT: f32 = 1.5;
/// What open ground costs in a rectangle. Other footprints may stray a little from the blocks.
const TRESPASS: f32 = 5.0;
/// What a column costs if it neither gains nor overshoots, so that a volume is no larger than it need be.
const IDLE: f32 = 0.01;
/// A volume must match this many columns. Anything less is a chimney or a buttress.
const FEWEST_MATCHED: usize = 9;
/// The least share of its open columns that a box must match. Other wings' roofs may cross the rest.
const BOX_PURITY: f32 = 0.6;
/// The same for a polygon, which is preferred to several boxes only if its one roof explains them all.
const POLYGON_PURITY: f32 = 0.98;
/// The same where walls at an angle or other volumes blur the roof.
const BLURRED_PURITY: f32 = 0.93;
/// Pitched roofs are not tried on a polygon with more corners.
const MOST_CORNERS: usize = 64;
/// From this pitch, a roof with eight sides is a spire.
pub const SPIRE_PITCH: f32 = 3.0;
/// The pitches that builders use, the plainest first.
const USUAL_PITCHES: [f32; 10] = [1.0, 0.5, 2.0, 1.5, 3.0, 0.25, 0.75, 4.0, 2.5, 5.0];

/// A volume, and how well it accounts for the shape.
pub struct Fit {
    pub volume: Volume,
    pub columns: Vec<FittedColumn>,
    pub tolerance: f32,
    pub score: f32,
    pub matched: usize,
    open: usize,
    /// Whether other volumes hide the whole of its ridge.
    is_ridge_hidden: bool,
    /// Whether other volumes cut it in two.
    is_split: bool,
}

#[derive(Clone, Copy)]
pub struct FittedColumn {
    pub at: Spot,
    /// Of the volume's roof.
    pub height: f32,
    pub gain: f32,
}

impl Fit {
    /// Whether it is fit to be the volume that `seed` belongs to.
    pub fn is_acceptable(&self, survey: &Survey, seed: Spot) -> bool {
        let is_box = matches!(self.volume.footprint, Footprint::Boxed { .. });
        let purity = match (self.is_ridge_hidden, self.volume.roof.shape) {
            // What shows on two sides of a taller volume is two wings.
            _ if self.is_split && !survey.is_aloft => return false,
            (false, _) if is_box => BOX_PURITY,
            (false, _) if !self.volume.footprint.is_slanted() => POLYGON_PURITY,
            // Hips round a taller volume are an ambulatory's. A hidden gabled roof is two lean-tos.
            (false, _) | (true, RoofShape::Hipped) => BLURRED_PURITY,
            (true, _) => return false,
        };
        let is_seed = |column: &FittedColumn| column.at == seed;
        let meets = |column: &FittedColumn| (column.height - survey.heights.at(seed)).abs() <= self.tolerance;
        self.score > 0.0
            && self.matched >= FEWEST_MATCHED
            && self.matched as f32 >= purity * self.open as f32
            && self.columns.iter().any(|column| is_seed(column) && meets(column))
    }
}

/// One footprint, ready to have roofs tried on it.
pub struct Fitter<'a> {
    survey: &'a Survey<'a>,
    footprint: Footprint,
    blocks: Vec<Spot>,
    ground: OnceCell<Ground>,
}

/// The columns that are equally far from the eaves.
#[derive(Clone, Copy)]
struct Course {
    /// How high it would lie in a roof of pitch 1.
    rise: f32,
    /// The median, as other roofs may cross it.
    height: f32,
}

impl<'a> Fitter<'a> {
    pub fn new(survey: &'a Survey<'a>, footprint: Footprint) -> Self {
        Self { survey, blocks: footprint.blocks(), footprint, ground: OnceCell::new() }
    }

    /// The roofs that suit the footprint, the plainest first.
    pub fn roofs(&self) -> Vec<Roof> {
        use RoofShape::{Conical, Domed, Flat, Gabled, Hipped, LeanTo, Pyramidal, Spire};
        let gabled = |direction| Roof::new(Gabled).towards(direction);
        let plain = |shapes: &[RoofShape]| Vec::from_iter(shapes.iter().copied().map(Roof::new));
        let pitched = match self.footprint {
            Footprint::Boxed { outline: Outline::Rectangle, size: [width, length], .. } => {
                let is_compact = 2 * width.max(length) <= 3 * width.min(length);
                let mut roofs = plain(if is_compact { &[Pyramidal, Hipped, Spire, Domed] } else { &[Hipped] });
                roofs.extend([East, South].map(gabled));
                roofs.extend(Direction::ALL.map(|direction| Roof::new(LeanTo).towards(direction)));
                roofs
            }
            Footprint::Boxed { outline: Outline::Octagon, .. } => plain(&[Pyramidal, Spire, Conical, Domed]),
            Footprint::Boxed { outline: Outline::Round, .. } => plain(&[Conical, Domed]),
            Footprint::Boxed { outline: Outline::ApseEast | Outline::ApseWest, .. } => {
                vec![gabled(East), Roof::new(Hipped)]
            }
            Footprint::Boxed { .. } => vec![gabled(South), Roof::new(Hipped)],
            Footprint::Polygon { .. } if self.footprint.corner_count() > MOST_CORNERS => Vec::new(),
            Footprint::Polygon { .. } => plain(&[Gabled, Hipped]),
        };
        let open = || self.blocks.iter().filter(|&&at| self.survey.is_open(at)).map(|&at| self.survey.heights.at(at));
        let is_level = open().fold(0.0, f32::max) - open().fold(f32::MAX, f32::min) < 1.0;
        [Roof::new(Flat)].into_iter().chain(pitched.into_iter().filter(|_| !is_level)).collect()
    }

    /// With the eaves and the pitch that suit a roof of this shape and direction best.
    pub fn fit(&self, roof: Roof) -> Option<Fit> {
        let runs = self.runs(roof);
        let half_span = runs.iter().copied().fold(0.0, f32::max);
        let rise = |run: f32| match roof.shape {
            RoofShape::Flat => 0.0,
            RoofShape::Domed => ((half_span + 0.5).powi(2) - (half_span - run + 0.4).powi(2)).max(0.0).sqrt(),
            _ => (run + 0.5).max(0.0),
        };
        let mut rows: Vec<Vec<[f32; 2]>> = vec![Vec::new(); (half_span + 1.0) as usize + 1];
        for (&at, &run) in self.blocks.iter().zip(&runs).filter(|(at, _)| self.survey.is_open(**at)) {
            rows[(run + 1.0) as usize].push([self.survey.heights.at(at), rise(run)]);
        }
        let is_ridge_hidden = rows.iter().rev().take(2).all(Vec::is_empty);
        let mut courses = Vec::from_iter(rows.iter_mut().filter(|row| !row.is_empty()).map(|row| Course::of(row)));
        // A spire leaves the corners of a square tower level, and perhaps a walk round it.
        let lowest = courses.first()?.height;
        let has_platform = roof.shape == RoofShape::Spire && self.is_rectangle();
        courses.retain(|course| !has_platform || course.height > lowest + 0.5);
        let (foot, pitch, top) = match roof.shape {
            RoofShape::Flat => (lowest, 0.0, None),
            shape => slope(&courses, shape, is_ridge_hidden, self.survey.slack)?,
        };
        let eaves = if has_platform { lowest } else { foot };
        // The generator starts a spire one block in, behind a parapet.
        let spire_pitch = (foot + pitch * rise(half_span) - eaves) / (half_span - 0.5).max(1.0);
        let planned_pitch = if has_platform { (4.0 * spire_pitch).round() / 4.0 } else { pitch };

        let slant = if self.footprint.is_slanted() { 0.7 * pitch } else { 0.0 };
        let steepness = if roof.shape == RoofShape::Domed { 2.5 * pitch } else { 0.9 * pitch };
        let tolerance = TOLERANCE.max(steepness) + slant + self.survey.slack;
        let whole_eaves = (eaves.round() as i32).clamp(MIN_HEIGHT, MAX_HEIGHT);
        let roof = Roof {
            pitch: (roof.shape != RoofShape::Flat).then_some(Roof::clamp_pitch(planned_pitch)),
            rise: top.map(|top| (top.round() as i32 - whole_eaves).clamp(1, MAX_HEIGHT) as u32),
            ..roof
        };
        let mut fit = Fit {
            volume: Volume::new("", self.footprint.clone(), whole_eaves, roof),
            columns: Vec::with_capacity(runs.len()),
            tolerance,
            score: 0.0,
            matched: 0,
            open: 0,
            is_ridge_hidden,
            is_split: self.is_split(),
        };
        let trespass = if self.is_rectangle() { TRESPASS } else { OVERSHOOT };
        for (&at, &run) in self.blocks.iter().zip(&runs) {
            let height = (foot + pitch * rise(run)).max(eaves).min(top.unwrap_or(f32::MAX));
            let error = height - self.survey.heights.at(at);
            let is_open = self.survey.is_open(at);
            let is_matched = is_open && error.abs() <= tolerance;
            let gain = match is_matched {
                // A wing gains nothing by running on through the volume that it abuts.
                true if !self.survey.is_aloft && self.survey.is_claimed(at) => IDLE,
                true => 1.0 / (1.0 + 0.5 * error.abs() / (1.0 + self.survey.slack)),
                false if !self.survey.heights.is_built(at) => -trespass,
                false if error > tolerance => -OVERSHOOT,
                false => -IDLE,
            };
            fit.open += usize::from(is_open);
            fit.matched += usize::from(is_matched);
            fit.score += gain;
            fit.columns.push(FittedColumn { at, height, gain });
        }
        fit.score /= self.intricacy(roof);
        Some(fit)
    }

    fn is_rectangle(&self) -> bool {
        self.footprint.outline() == Some(Outline::Rectangle)
    }

    /// Whether a whole row or column of it is in other volumes, with some of it on each side.
    fn is_split(&self) -> bool {
        let [min, max] = self.footprint.bounds();
        (0..2).any(|axis| {
            let mut shows = vec![false; (max[axis] - min[axis]) as usize];
            let unclaimed = self.blocks.iter().filter(|&&at| !self.survey.is_claimed(at));
            unclaimed.for_each(|at| shows[(at[axis] - min[axis]) as usize] = true);
            shows.chunk_by(|a, b| a == b).filter(|run| run[0]).count() > 1
        })
    }

    /// What a score is divided by, so that of two volumes that match about as well the plainer wins.
    fn intricacy(&self, roof: Roof) -> f32 {
        let is_at_junction = |corner: Spot| square(corner, 1).any(|at| self.survey.is_claimed(at));
        let corners = match &self.footprint {
            // A small octagon has the blocks of a circle, and a builder more often means the circle.
            Footprint::Boxed { outline: Outline::Octagon, size, .. } if size[0] <= 11 && roof.pitch.is_some() => 0.05,
            Footprint::Boxed { .. } => 0.0,
            polygon => {
                let cost = |&corner: &Spot| if is_at_junction(corner) { 0.06 } else { 0.006 };
                0.08 + polygon.rings().concat().iter().skip(4).map(cost).sum::<f32>()
            }
        };
        1.0 + corners + 0.02 * f32::from(roof.shape != RoofShape::Flat) + 0.04 * f32::from(roof.rise.is_some())
    }

    /// How far each block's centre is from the nearest eave, as the generator will measure it.
    fn runs(&self, roof: Roof) -> Vec<f32> {
        let [min, max] = self.footprint.bounds();
        let is_rectangle = self.is_rectangle();
        let from_eaves = |eaves: &[Direction]| {
            let distance = |[x, z]: Spot, side| [z - min[1], max[0] - 1 - x, max[1] - 1 - z, x - min[0]][side as usize];
            let run = |&at: &Spot| eaves.iter().map(|&side| distance(at, side)).min().unwrap_or(0) as f32 + 0.5;
            self.blocks.iter().map(run).collect()
        };
        match (roof.shape, roof.direction) {
            (RoofShape::Flat, _) => from_eaves(&[]),
            // Most of what is tried is a rectangle, for which this is many times quicker.
            (RoofShape::Hipped | RoofShape::Domed, _) if is_rectangle => from_eaves(&[North, East, South, West]),
            (RoofShape::Gabled, Some(ridge)) if is_rectangle => from_eaves(&[ridge.clockwise(), ridge.anticlockwise()]),
            (RoofShape::LeanTo, Some(uphill)) if is_rectangle => from_eaves(&[uphill.opposite()]),
            (shape, direction) => {
                let design = RoofDesign { shape, pitch: 1.0, direction, rise: None, eaves: 0, has_parapet: false };
                let ground = self.ground.get_or_init(|| Ground::new(&self.footprint));
                let roofscape = Roofscape::new(design, &self.footprint, ground, &Edge::all(&self.footprint.rings()));
                let widest = (max[0] - min[0]).max(max[1] - min[1]) as f32;
                self.blocks.iter().map(|&at| roofscape.run(at).min(widest)).collect()
            }
        }
    }
}

impl Course {
    /// From the height and the rise of each of its columns.
    fn of(columns: &mut [[f32; 2]]) -> Self {
        let middle = (columns.len() - 1) / 2;
        let [height, rise] =
            [0, 1].map(|part| columns.select_nth_unstable_by(middle, |a, b| a[part].total_cmp(&b[part])).1[part]);
        Self { rise, height }
    }
}

/// The eaves and the pitch of the line through `courses`, and the height at which the roof is cut off flat, if it is.
fn slope(courses: &[Course], shape: RoofShape, is_ridge_hidden: bool, slack: f32) -> Option<(f32, f32, Option<f32>)> {
    let top = courses.last()?.height;
    let rising = courses.iter().position(|course| course.height >= top)? + 1;
    // A low roof in whole blocks has level treads, and a flat top is wider than those.
    let tread = rising as f32 / (top - courses[0].height + 1.0).max(1.0);
    let is_cut = shape != RoofShape::Domed && rising >= 3 && (courses.len() - rising) as f32 >= 1.0 + tread;
    let courses = if is_cut { &courses[..rising] } else { courses };

    let mean = |value: &dyn Fn(&Course) -> f32| courses.iter().map(value).sum::<f32>() / courses.len() as f32;
    let middle = Course { rise: mean(&|course| course.rise), height: mean(&|course| course.height) };
    let spread = mean(&|course| (course.rise - middle.rise).powi(2));
    let measured = mean(&|course| (course.rise - middle.rise) * (course.height - middle.height)) / spread;
    let steepest = match shape {
        RoofShape::Gabled | RoofShape::LeanTo | RoofShape::Hipped | RoofShape::Domed => 4.0,
        _ if is_cut => 4.0,
        _ => *Roof::PITCHES.end(),
    };
    let least_courses = if measured > 2.0 && shape == RoofShape::LeanTo { 4 } else { 2 };
    let lowest = if shape == RoofShape::Spire { SPIRE_PITCH - 0.5 } else { 0.15 };
    // Stages that step back are not a steep roof.
    let is_off_line = |course: &&Course| {
        (course.height - middle.height - measured * (course.rise - middle.rise)).abs()
            > TOLERANCE.max(0.45 * measured) + slack
    };
    if shape != RoofShape::Domed && 4 * courses.iter().filter(is_off_line).count() > courses.len() {
        return None;
    }
    if !(lowest..=steepest + 0.5).contains(&measured) || top - courses[0].height < 1.0 || courses.len() < least_courses
    {
        return None;
    }
    let is_near = |usual: &f32| (usual - measured).abs() * spread.sqrt() <= 0.25;
    let pitch = USUAL_PITCHES.into_iter().find(is_near).unwrap_or((20.0 * measured).round() / 20.0);
    let pitch = Roof::clamp_pitch(pitch);
    Some((middle.height - pitch * middle.rise, pitch, (is_cut || is_ridge_hidden).then_some(top)))
}
