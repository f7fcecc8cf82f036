//! From a placed model to the plan that a builder would have measured.
//!
//! A mesh or a cloud is read from above, and volumes are fitted to its heights once the ground and the trees are gone.
//! Its walls are then looked at from outside, for windows, doors and colours. A map gives its volumes directly.

mod colours;
mod elevations;
mod foliage;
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

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{DAffine3, DVec3};
use lancet_blocks::Build;
use lancet_blocks::schematic::Limit;
use lancet_building::Plan;
use lancet_building::geometry::{Raster, Set, bounds_of, regions, spot, square};
use lancet_building::massing::{Purpose, Solid, fit_volumes, name_volumes};
use lancet_building::plan::{
    Feature, Footprint, MAX_HEIGHT, MAX_SPAN, MAX_VOLUMES, MIN_HEIGHT, Place, Roof, RoofShape, Volume, VolumeKind, Wish,
};
use lancet_support::text::count;
use rayon::prelude::*;

use self::colours::Swatches;
use self::sampling::Surfaces;
use self::terrain::Standing;
use crate::error::{ModelError, ModelFault};
use crate::limit;
use crate::model::Object;
use crate::place::PlacedModel;
use crate::progress::{OnProgress, StageProgress};

/// The side of the smallest room that a door can lead into.
const ROOM: i32 = 5;

/// A plan, and what it was fitted to.
pub struct Recovered {
    pub plan: Plan,
    /// From the file's coordinates to the plan's. Of several buildings it is the first's, as each is set on the ground.
    pub transform: DAffine3,
    pub warnings: Vec<String>,
    /// Of the source, without its ground and its trees.
    heights: Raster<f32>,
}

/// What is found of one object.
struct Found {
    volumes: Vec<Volume>,
    standing: Standing,
    shift: DVec3,
    swatches: Swatches,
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
    let model = &placed.model;
    check_size(placed)?;
    let buildings = Vec::from_iter(model.objects.chunks(if model.is_collection { 1 } else { model.objects.len() }));
    let done = AtomicUsize::new(0);
    let step = || {
        let share = done.fetch_add(1, Ordering::Relaxed) as f32 / (STEPS * buildings.len()) as f32;
        progress(StageProgress { stage: "Measuring", share });
    };
    let all: Vec<Found> = buildings.par_iter().map(|objects| find(objects, placed, &step)).collect::<Result<_, _>>()?;

    let first = &all[0];
    let transform =
        DAffine3::from_translation(first.shift - DVec3::Y * f64::from(first.standing.floor)) * placed.transform;
    let mut heights = Raster::from_fn([[0, 0], [placed.extent.x as i32, placed.extent.z as i32]], 2, |_| 0.0_f32);
    let mut plan = Plan { credit: model.credit.clone(), ..Plan::default() };
    let mut swatches = Swatches::default();
    for found in all {
        found.standing.heights.iter().for_each(|(at, &height)| heights.set(at, heights.at(at).max(height)));
        plan.volumes.extend(found.volumes);
        swatches.extend(found.swatches);
    }
    plan.materials = swatches.materials();
    let mut warnings = Vec::from_iter(make_room(&mut plan, &heights)?);
    let is_guessed =
        |object: &&Object| object.mapped.iter().flat_map(|own| &own.parts).all(|part| part.is_height_guessed);
    let guessed = model.objects.iter().filter(|object| object.mapped.is_some()).filter(is_guessed).count();
    warnings.extend((guessed > 0).then(|| {
        format!(
            "the map gives no height for {}, so that is a guess. `lancet plan` writes the plan out, to be corrected",
            count(guessed, "building")
        )
    }));
    if plan.volumes.len() > MAX_VOLUMES {
        return Err(ModelFault::TooManyVolumes(plan.volumes.len()));
    }
    plan.check().map_err(|fault| ModelFault::Unbuildable(fault.to_string()))?;
    Ok(Recovered { plan, transform, warnings, heights })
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
    let area: f64 =
        placed.model.meshes().flat_map(|mesh| mesh.triangles.iter().map(|&own| cost(mesh.corners(own)))).sum();
    limit::check(limit::SURVEYED_AREA, area as u64)
}

/// How many times [`find`] takes a step.
const STEPS: usize = 3;

fn find(objects: &[Object], placed: &PlacedModel, step: &(dyn Fn() + Sync)) -> Result<Found, ModelFault> {
    step();
    let mut surfaces = Surfaces::of(objects);
    if surfaces.meshes.is_empty() {
        return Err(ModelFault::NothingStands);
    }
    let relief = relief::survey(&mut surfaces);
    let standing = terrain::standing(&relief, &surfaces, !placed.model.is_collection);
    let built = Vec::from_iter(standing.heights.iter().filter(|(_, height)| **height > 0.0).map(|(at, _)| at));
    let [min, max] = bounds_of(&built);
    if (0..2).any(|axis| max[axis] - min[axis] > MAX_SPAN) {
        let size = format!("{} by {}", max[0] - min[0], max[1] - min[1]);
        return Err(ModelFault::TooLarge { size, limit: Limit { most: MAX_SPAN as u64, what: "blocks across" } });
    }
    let mut swatches =
        Swatches { roofs: built.iter().filter_map(|&at| relief.at(at).colour).collect(), walls: Vec::new() };
    step();
    let mut volumes = Vec::new();
    if let Some(building) = &objects[0].mapped {
        volumes = mapped::volumes(building, placed);
        name_volumes(&mut volumes, Some(building.purpose));
        mapped::wishes(building, placed).into_iter().for_each(|wish| grant(wish, &mut volumes));
        let colours = building.parts.iter().filter_map(|part| {
            Some(vec![part.colours[0]?; (part.polygon.area().sqrt() * (part.eaves - part.base)) as usize / 10 + 1])
        });
        swatches.walls = colours.flatten().collect();
        step();
    } else {
        let mut wings = Vec::new();
        for wing in regions(built, |at| standing.heights.at(at) > 0.0) {
            let own = Set::from_iter(wing.iter().copied());
            let start = volumes.len();
            volumes.extend(fit_volumes(&Raster::from_fn(bounds_of(&wing), 0, |at| {
                if own.contains(&at) { standing.heights.at(at) } else { 0.0 }
            })));
            wings.push(start..volumes.len());
        }
        step();
        for view in elevations::wall_views(&surfaces, &standing, &volumes) {
            swatches.walls.extend(view.pixels.iter().step_by(17).filter_map(|(_, pixel)| (*pixel)?.colour));
            volumes[view.volume].wishes.extend(openings::wishes(&view));
        }
        for wing in wings {
            let purpose = has_storeys(&volumes[wing.clone()]).then_some(Purpose::Rooms);
            name_volumes(&mut volumes[wing], purpose);
        }
        passages::gateways(&relief, &standing).into_iter().for_each(|wish| grant(wish, &mut volumes));
    }
    if placed.model.is_collection && placed.model.objects.len() > 1 {
        let title = objects[0].name.as_ref().unwrap_or(&objects[0].id);
        volumes.iter_mut().for_each(|volume| volume.name = format!("{} of {title}", volume.name));
    }
    Ok(Found { volumes, standing, shift: surfaces.shift, swatches })
}

/// Whether most of the windows that were found are no taller than a room's, and lie in several rows.
fn has_storeys(volumes: &[Volume]) -> bool {
    let windows =
        Vec::from_iter(volumes.iter().flat_map(|volume| &volume.wishes).filter(|wish| wish.feature == Feature::Window));
    let squat = Vec::from_iter(windows.iter().filter(|wish| wish.height <= wish.width.map(|width| 2 * width)));
    let rows = Set::from_iter(
        squat.iter().filter_map(|wish| if let Place::At([_, y, _]) = wish.place { Some(y) } else { None }),
    );
    squat.len() >= 8 && 3 * squat.len() >= 2 * windows.len() && rows.len() >= 2
}

/// Gives a door or a gateway to the tallest volume on the ground whose wall it is in. A gateway replaces the doors in its mouths.
fn grant(wish: Wish, volumes: &mut [Volume]) {
    let Place::At(at) = wish.place else { return };
    let is_in_wall = |volume: &&mut Volume| {
        let blocks = Set::from_iter(volume.footprint.blocks());
        let inside = square(spot(at), 2).filter(|near| blocks.contains(near)).count();
        volume.base == 0 && (4..25).contains(&inside) && volume.kind != Some(VolumeKind::Turret)
    };
    if let Some(volume) = volumes.iter_mut().filter(is_in_wall).max_by_key(|volume| volume.eaves) {
        let is_in_line = |other: &Wish| matches!(other.place, Place::At(own) if (own[0] - at[0]).abs() <= 1 || (own[2] - at[2]).abs() <= 1);
        volume
            .wishes
            .retain(|other| wish.feature != Feature::Gateway || other.feature != Feature::Door || !is_in_line(other));
        volume.wishes.push(wish);
    }
}

/// A building that is too small to go into is made just large enough, with a warning.
fn make_room(plan: &mut Plan, heights: &Raster<f32>) -> Result<Option<String>, ModelFault> {
    if plan.has_room() {
        return Ok(None);
    }
    let built = Vec::from_iter(heights.iter().filter(|(_, height)| **height > 0.0).map(|(at, _)| at));
    if plan.volumes.is_empty() {
        let eaves = built.iter().map(|&at| heights.at(at) as i32).max().ok_or(ModelFault::NothingStands)?;
        let [min, max] = bounds_of(&built);
        let footprint = Footprint::rectangle(min, [max[0] - min[0], max[1] - min[1]]);
        if 3 * built.len() < footprint.blocks().len() && footprint.blocks().len() > 100 {
            return Err(ModelFault::NothingStands);
        }
        plan.volumes.push(Volume::new("body", footprint, eaves.max(MIN_HEIGHT), Roof::new(RoofShape::Flat)));
    }
    let grounded = plan.volumes.iter_mut().filter(|volume| volume.base == 0);
    let largest = grounded.max_by_key(|volume| volume.footprint.blocks().len()).ok_or(ModelFault::NothingStands)?;
    let [min, max] = largest.footprint.bounds();
    let size = [0, 1].map(|axis| (max[axis] - min[axis]).max(ROOM));
    largest.footprint =
        Footprint::rectangle([0, 1].map(|axis| (min[axis] + max[axis] - size[axis]).div_euclid(2)), size);
    largest.kind = largest.kind.filter(|&kind| kind != VolumeKind::Rampart);
    Ok(Some(format!(
        "it is too small to go into, so it was made {ROOM} blocks across. A larger --scale or --height keeps its shape"
    )))
}
