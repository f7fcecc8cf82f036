//! Measuring one building.

use std::cmp::Reverse;

use glam::DVec3;
use lancet_blocks::schematic::Limit;
use lancet_building::geometry::{Raster, Set, Spot, bounds_of, regions};
use lancet_building::massing::{Purpose, fit_volumes, name_volumes};
use lancet_building::plan::{Feature, MAX_SPAN, Outline, Volume, Wish};

use super::colours::Swatches;
use super::relief::{self, Relief};
use super::sampling::BuildingMeshes;
use super::terrain::{self, Standing};
use super::{elevations, mapped, openings, passages, wishes};
use crate::error::ModelFault;
use crate::map::{MapBuilding, MapPart};
use crate::model::Object;
use crate::place::PlacedModel;

pub struct MeasuredBuilding {
    pub volumes: Vec<Volume>,
    /// The windows of each wall that shows some.
    pub walls: Vec<Vec<Wish>>,
    pub standing: Standing,
    /// From the placed model to the volumes, but for the floor's height.
    pub shift: DVec3,
    pub swatches: Swatches,
}

impl MeasuredBuilding {
    /// How many times [`Self::of`] calls its `step`.
    pub const STEPS: usize = 3;

    pub fn of(objects: &[Object], placed: &PlacedModel, step: &(dyn Fn() + Sync)) -> Result<Self, ModelFault> {
        step();
        let mut surfaces = BuildingMeshes::of(objects);
        if surfaces.meshes.is_empty() {
            return Err(ModelFault::NothingStands);
        }
        let relief = relief::survey(&mut surfaces);
        let standing = terrain::standing(&relief, &surfaces, !placed.model.is_collection);
        let built = standing.built();
        let [min, max] = bounds_of(&built);
        if (0..2).any(|axis| max[axis] - min[axis] > MAX_SPAN) {
            let size = format!("{} by {}", max[0] - min[0], max[1] - min[1]);
            return Err(ModelFault::TooLarge { size, limit: Limit { most: MAX_SPAN as u64, what: "blocks across" } });
        }
        let swatches =
            Swatches { roofs: built.iter().filter_map(|&at| relief.at(at).colour).collect(), walls: Vec::new() };
        let mut building = Self { volumes: Vec::new(), walls: Vec::new(), standing, shift: surfaces.shift, swatches };
        step();
        if let Some(mapped) = &objects[0].mapped {
            building.follow_map(mapped, placed);
            step();
        } else {
            let wings = building.fit_wings(built);
            step();
            building.read_walls(&surfaces);
            building.name(&wings, &relief);
        }
        Ok(building)
    }

    fn follow_map(&mut self, building: &MapBuilding, placed: &PlacedModel) {
        self.volumes = mapped::volumes(building, placed);
        name_volumes(&mut self.volumes, Some(building.purpose));
        mapped::wishes(building, placed).into_iter().for_each(|wish| wishes::grant(wish, &mut self.volumes));
        let by_wall_area = |part: &MapPart| {
            let area = part.polygon.area().sqrt() * (part.eaves - part.base);
            Some(std::iter::repeat_n(part.colours[0]?, area as usize / 10 + 1))
        };
        self.swatches.walls = building.parts.iter().filter_map(by_wall_area).flatten().collect();
    }

    /// Returns how many volumes each wing that stands apart was given.
    fn fit_wings(&mut self, built: Vec<Spot>) -> Vec<usize> {
        let heights = &self.standing.heights;
        let fit = |wing: Vec<Spot>| {
            let own = Set::from_iter(wing.iter().copied());
            fit_volumes(&Raster::from_fn(
                bounds_of(&wing),
                0,
                |at| if own.contains(&at) { heights.at(at) } else { 0.0 },
            ))
        };
        let wings = Vec::from_iter(regions(built, |at| heights.at(at) > 0.0).into_iter().map(fit));
        self.volumes = wings.concat();
        wings.iter().map(Vec::len).collect()
    }

    fn read_walls(&mut self, surfaces: &BuildingMeshes) {
        let mut views = elevations::wall_views(surfaces, &self.standing, &self.volumes);
        // Where two volumes share a wall, it is the taller one's.
        views.sort_by_key(|view| Reverse(self.volumes[view.volume].eaves));
        let mut taken = Set::default();
        for view in views {
            self.swatches.walls.extend(view.colours());
            // Only half the walls of a round tower can be read, and those would not match the rest.
            if let Some(Outline::Round | Outline::Octagon) = self.volumes[view.volume].footprint.outline() {
                continue;
            }
            let mut found = openings::wishes(&view);
            found.retain(|wish| taken.insert(*wish));
            self.walls.push(found.iter().copied().filter(|wish| wish.feature == Feature::Window).collect());
            self.volumes[view.volume].wishes.extend(found);
        }
    }

    fn name(&mut self, wings: &[usize], relief: &Relief) {
        let mut start = 0;
        for count in wings {
            let wing = &mut self.volumes[start..start + count];
            name_volumes(wing, wishes::show_storeys(wing).then_some(Purpose::Rooms));
            start += count;
        }
        self.volumes.iter_mut().for_each(|volume| volume.storeys = wishes::storeys(volume));
        passages::gateways(relief, &self.standing).into_iter().for_each(|wish| wishes::grant(wish, &mut self.volumes));
    }
}
