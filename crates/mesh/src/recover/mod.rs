//! From a placed model to the plan that a builder would have measured.
//!
//! A mesh or a cloud is read from above, and volumes are fitted to its heights once the ground and the trees are gone.
//! Its walls are then looked at from outside, for windows, doors and colours. A map gives its volumes directly.

mod building;
mod church;
mod colours;
mod elevations;
mod foliage;
mod lean;
mod mapped;
mod openings;
mod overlay;
mod passages;
mod relief;
mod sampling;
mod terrain;
#[cfg(test)]
mod tests;
mod tops;
mod wishes;

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{DAffine3, DVec3};
use lancet_blocks::Build;
use lancet_blocks::schematic::Limit;
use lancet_building::Plan;
use lancet_building::geometry::{Raster, bounds_of};
use lancet_building::massing::Solid;
use lancet_building::plan::{
    Footprint, MAX_HEIGHT, MAX_SPAN, MAX_VOLUMES, MIN_HEIGHT, MIN_ROOM, Outline, Roof, RoofShape, Volume, VolumeKind,
};
use lancet_support::text::count;
use rayon::prelude::*;

use self::building::MeasuredBuilding;
use self::colours::Swatches;
use crate::error::{ModelError, ModelFault};
use crate::limit;
use crate::model::Object;
use crate::place::PlacedModel;
use crate::progress::{OnProgress, StageProgress};

/// A plan, and what it was fitted to.
pub struct Recovered {
    pub plan: Plan,
    /// From the file's coordinates to the plan's. Of several buildings it is the first's, as each is set on the ground.
    pub transform: DAffine3,
    pub warnings: Vec<String>,
    /// Of the source, without its ground and its trees.
    heights: Raster<f32>,
}

impl Recovered {
    /// The plan's `solid` over the source, to be looked at.
    pub fn overlay(&self, solid: &Solid) -> Build {
        overlay::overlay(&self.heights, solid)
    }

    /// The intersection over the union of the plan's `solid` and the source.
    pub fn overlap(&self, solid: &Solid) -> f32 {
        overlay::overlap(&self.heights, solid)
    }
}

impl PlacedModel {
    pub fn recover(&self, progress: OnProgress) -> Result<Recovered, ModelError> {
        recover(self, progress).map_err(|fault| fault.in_file(&self.model.path))
    }
}

fn recover(placed: &PlacedModel, progress: OnProgress) -> Result<Recovered, ModelFault> {
    check_size(placed)?;
    let upright = lean::stood_upright(placed);
    let placed = upright.as_ref().map_or(placed, |(upright, _)| upright);
    let buildings = measure(placed, progress)?;

    let first = &buildings[0];
    let to_plan = DAffine3::from_translation(first.shift - DVec3::Y * f64::from(first.standing.floor));
    let mut heights = Raster::from_fn([[0, 0], [placed.extent.x as i32, placed.extent.z as i32]], 2, |_| 0.0_f32);
    let mut plan = Plan { credit: placed.model.credit.clone(), ..Plan::default() };
    let mut swatches = Swatches::default();
    let mut walls = Vec::new();
    for building in buildings {
        building.standing.heights.iter().for_each(|(at, &height)| heights.set(at, heights.at(at).max(height)));
        plan.volumes.extend(building.volumes);
        swatches.extend(building.swatches);
        walls.extend(building.walls);
    }
    if plan.volumes.len() > MAX_VOLUMES {
        return Err(ModelFault::TooManyVolumes(plan.volumes.len()));
    }
    plan.materials = swatches.materials();
    plan.style = fitting_style(&plan.volumes).map(String::from);
    let warnings = [
        upright.as_ref().map(|(_, degrees)| format!("it leans by {degrees:.1}°, and was stood upright")),
        make_room(&mut plan, &heights)?,
        guessed_heights(&placed.model.objects),
    ];
    plan.check().map_err(|fault| ModelFault::Unbuildable(fault.to_string()))?;
    wishes::keep_what_fits(&mut plan, &walls).map_err(|fault| ModelFault::Unbuildable(fault.to_string()))?;
    Ok(Recovered {
        plan,
        transform: to_plan * placed.transform,
        warnings: warnings.into_iter().flatten().collect(),
        heights,
    })
}

/// Each building of a collection, or else the whole model as one.
fn measure(placed: &PlacedModel, progress: OnProgress) -> Result<Vec<MeasuredBuilding>, ModelFault> {
    let model = &placed.model;
    let buildings = Vec::from_iter(model.objects.chunks(if model.is_collection { 1 } else { model.objects.len() }));
    let done = AtomicUsize::new(0);
    let step = || {
        let share = done.fetch_add(1, Ordering::Relaxed) as f32 / (MeasuredBuilding::STEPS * buildings.len()) as f32;
        progress(StageProgress { stage: "Measuring", share });
    };
    let measure = |objects: &&[Object]| {
        let mut building = MeasuredBuilding::of(objects, placed, &step)?;
        if buildings.len() > 1 {
            let title = objects[0].name.as_ref().unwrap_or(&objects[0].id);
            building.volumes.iter_mut().for_each(|volume| volume.name = format!("{} of {title}", volume.name));
        }
        Ok(building)
    };
    buildings.par_iter().map(measure).collect()
}

fn check_size(placed: &PlacedModel) -> Result<(), ModelFault> {
    let extent = placed.extent;
    // A scan may have ground round its building.
    let widest = MAX_SPAN as u64 * if placed.model.is_collection { 1 } else { 2 };
    let limits = [
        (extent.x.max(extent.z), Limit { most: widest, what: "blocks across" }),
        (extent.y, Limit { most: MAX_HEIGHT as u64, what: "blocks high" }),
    ];
    if let Some((_, limit)) = limits.into_iter().find(|(extent, limit)| *extent > limit.most as f64 + 0.5) {
        return Err(ModelFault::TooLarge {
            size: extent.to_array().map(|extent| format!("{extent:.0}")).join("×"),
            limit,
        });
    }
    limit::check(limit::SURVEYED_BUILDINGS, if placed.model.is_collection { placed.model.objects.len() } else { 1 })?;
    let cost = |[a, b, c]: [DVec3; 3]| ((b - a).cross(c - a).length() + 0.1 * (a.distance(b) + a.distance(c))) / 2.0;
    let area: f64 = placed.model.faces().map(cost).sum();
    limit::check(limit::SURVEYED_AREA, area as u64)
}

/// Houses get eaves and dormers, and the ranges of a college a low parapet. Churches and towers keep the usual style.
fn fitting_style(volumes: &[Volume]) -> Option<&'static str> {
    let area = |is_counted: &dyn Fn(&&Volume) -> bool| {
        volumes.iter().filter(is_counted).map(|volume| volume.footprint.blocks().len()).sum::<usize>()
    };
    let is_range = |volume: &&Volume| volume.kind == Some(VolumeKind::Range);
    let ranges = area(&is_range);
    let pitched = area(&|volume| is_range(volume) && volume.roof.shape != RoofShape::Flat);
    let is_house = 2 * pitched > ranges && volumes.iter().all(|volume| volume.kind != Some(VolumeKind::Hall));
    (2 * ranges > area(&|_| true)).then_some(if is_house { "tudor" } else { "oxford" })
}

fn guessed_heights(objects: &[Object]) -> Option<String> {
    let mapped = objects.iter().filter_map(|object| object.mapped.as_ref());
    let guessed = mapped.filter(|building| building.parts.iter().all(|part| part.is_height_guessed)).count();
    let remedy = "`lancet plan` writes the plan out, to be corrected";
    (guessed > 0)
        .then(|| format!("the map gives no height for {}, so that is a guess. {remedy}", count(guessed, "building")))
}

/// A building that is too small to go into is made just large enough, with a warning.
fn make_room(plan: &mut Plan, heights: &Raster<f32>) -> Result<Option<String>, ModelFault> {
    if plan.has_room() {
        return Ok(None);
    }
    let built = Vec::from_iter(heights.spots_where(|&height| height > 0.0));
    if plan.volumes.is_empty() {
        let eaves = built.iter().map(|&at| heights.at(at) as i32).max().ok_or(ModelFault::NothingStands)?;
        let footprint = Footprint::between(bounds_of(&built), Outline::Rectangle);
        if 3 * built.len() < footprint.blocks().len() && footprint.blocks().len() > 100 {
            return Err(ModelFault::NothingStands);
        }
        plan.volumes.push(Volume::new("body", footprint, eaves.max(MIN_HEIGHT), Roof::new(RoofShape::Flat)));
    }
    let grounded = plan.volumes.iter_mut().filter(|volume| volume.base == 0);
    let largest = grounded.max_by_key(|volume| volume.footprint.blocks().len()).ok_or(ModelFault::NothingStands)?;
    let [min, max] = largest.footprint.bounds();
    let size = [0, 1].map(|axis| (max[axis] - min[axis]).max(MIN_ROOM));
    largest.footprint =
        Footprint::rectangle([0, 1].map(|axis| (min[axis] + max[axis] - size[axis]).div_euclid(2)), size);
    largest.kind = largest.kind.filter(|&kind| kind != VolumeKind::Rampart);
    Ok(Some(format!(
        "it is too small to go into, so it was made {MIN_ROOM} blocks across. A larger --scale or --height keeps its shape"
    )))
}
