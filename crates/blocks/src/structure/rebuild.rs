//! Moving what a structure holds into new blocks.

use std::array::from_fn;

use super::biomes::Biomes;
use super::palettes::LATER_PALETTES;
use super::piece::Structure;
use super::record::Placed;
use crate::block::neighbours::Step;
use crate::block::{Bounds, Build, Point, Pos, displacement, positions};
use crate::caveat::Losses;
use crate::error::{Error, Fault};

/// Where an entity stands or hangs in [`Structure::build`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntityPlace {
    /// The nearest cell, for one that stands just outside the box.
    pub cell: Pos,
    /// The way to the block that a frame or a painting hangs on.
    pub hangs_on: Option<Step>,
}

impl Structure {
    /// The cells of [`Self::build`] that have a block entity.
    pub fn block_entity_cells(&self) -> Vec<Pos> {
        let selected = self.selected(&self.block_entities, "block entities", &mut Losses::default());
        selected.into_iter().map(|(point, _)| self.selection.position(point)).collect()
    }

    pub fn entity_places(&self) -> Vec<EntityPlace> {
        self.selected_entities(&mut Losses::default())
            .map(|entity| EntityPlace { cell: self.nearest_cell(entity.cell()), hangs_on: entity.hangs_on() })
            .collect()
    }

    /// The blocks of `build`, which may be of another size, with all else that this structure holds.
    ///
    /// `block_to` says where a block went, and `entities_to` has a cell for each of [`Self::entity_places`]. Biomes are
    /// scaled to fit. A paste point that lies beyond a side stays as far from that side.
    pub fn rebuilt(
        &self,
        build: &Build,
        block_to: impl Fn(Pos) -> Option<Pos>,
        entities_to: &[Pos],
    ) -> Result<Self, Error> {
        let blocks = Self::of(build)?;
        let mut losses = self.losses.clone();
        let point = |pos: Pos| pos.map(|n| n as i64);
        let mut follow = |list: &[Placed], things| {
            let moved = self.selected(list, things, &mut losses).into_iter().filter_map(|(at, record)| {
                Some(Placed::at(point(block_to(self.selection.position(at))?), record.clone()))
            });
            Vec::from_iter(moved)
        };
        let block_entities = follow(&self.block_entities, "block entities");
        let block_ticks = follow(&self.block_ticks, "ticks");
        let fluid_ticks = follow(&self.fluid_ticks, "ticks");
        let entities = self.selected_entities(&mut losses).zip(entities_to).map(|(entity, &to)| {
            let from = point(self.nearest_cell(entity.cell()));
            entity.moved(from_fn(|axis| to[axis] as i64 - from[axis] - self.selection.min[axis])).stored()
        });
        let entities = entities.collect();
        if self.palettes.is_some() {
            losses.dropped.add(LATER_PALETTES, 1);
        }
        if self.selected_subregions().len() > 1 {
            losses.dropped.add("the names of its regions", 1);
        }
        let old = point(self.size());
        let new = point(build.size());
        let keep_outside =
            |at: Point| from_fn(|axis| if at[axis] >= old[axis] { at[axis] + new[axis] - old[axis] } else { at[axis] });
        Ok(Self {
            format: self.format,
            data_version: self.data_version,
            credit: self.credit.clone(),
            caveats: self.caveats.clone(),
            path: self.path.clone(),
            native_version: self.native_version,
            block_entities,
            entities,
            block_ticks,
            fluid_ticks,
            biomes: self.scaled_biomes(blocks.extent).map_err(|fault| self.error(fault))?,
            paste_point: self.paste_point().map(keep_outside),
            to_world: self.world_position(),
            created: self.created,
            losses,
            ..blocks
        })
    }

    fn nearest_cell(&self, point: Point) -> Pos {
        let inside = displacement(self.selection.min, point);
        from_fn(|axis| inside[axis].clamp(0, self.size()[axis] as i64 - 1) as usize)
    }

    /// `extent` starts at 0,0,0.
    fn scaled_biomes(&self, extent: Bounds) -> Result<Biomes, Fault> {
        let mut biomes = Biomes::default();
        if !self.biomes.is_known_in(self.selection) {
            return Ok(biomes);
        }
        self.biomes.names().iter().try_for_each(|name| biomes.index(name).map(drop))?;
        let old = self.size();
        let new = extent.size();
        let mut rows_done = 0;
        for (map, rows) in self.biomes.levels(self.selection) {
            let [bottom, top] = [rows_done, rows_done + rows].map(|y| (y * new[1] / old[1]) as i64);
            rows_done += rows;
            if bottom < top {
                let source = |[x, _, z]: Pos| map[[x * old[0] / new[0], 0, z * old[2] / new[2]]];
                let bounds = Bounds { min: [0, bottom, 0], max: [extent.max[0], top - 1, extent.max[2]] };
                biomes.add(bounds, 1, &Vec::from_iter(positions([new[0], 1, new[2]]).map(source)))?;
            }
        }
        Ok(biomes)
    }
}
