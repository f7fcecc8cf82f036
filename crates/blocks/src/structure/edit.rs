//! Making a structure from blocks, and cutting, pasting and turning it.

use std::collections::HashSet;

use super::canvas::{BlockCanvas, Gaps};
use super::entity::Entity;
use super::palettes::LATER_PALETTES;
use super::piece::{Credit, GENERATOR, Structure, Subregion};
use super::record::{Placed, Record};
use super::turn;
use crate::block::{BlockState, Bounds, Build, PaletteIndex, Point, Pos, Transform, displacement, offset};
use crate::caveat::{Caveat, Losses};
use crate::contents::commands;
use crate::counts::NameCounts;
use crate::error::{Error, Fault};
use crate::game::{self, DataVersion, Dialect};
use crate::limit;

impl Structure {
    /// The blocks of `build`, in today's names. Its `structure_void` cells leave the world alone.
    pub fn of(build: &Build) -> Result<Self, Error> {
        let paint = || {
            let bounds = limit::CELLS.check_size([0; 3], build.size().map(|side| side as i64))?;
            let mut canvas = BlockCanvas::new(build.size(), Gaps::Air);
            let upgraded = build.palette().iter().map(|state| game::upgrade(state.clone(), DataVersion::NEWEST));
            let add = |state| canvas.add(state, Dialect::Java(DataVersion::NEWEST));
            let indexes = upgraded.map(add).collect::<Result<Vec<_>, _>>()?;
            let mut cells = build.cells().cells().iter().map(|&index| indexes[usize::from(index)]);
            canvas.fill(bounds, |_| Ok(cells.next().unwrap_or(BlockCanvas::GAP)))?;
            Ok(Self::new(canvas, bounds))
        };
        paint().map_err(Error::Made)
    }

    /// A sample or a dream.
    pub fn generated(build: &Build) -> Result<Self, Error> {
        Ok(Self::of(build)?.by(Some(GENERATOR)))
    }

    pub fn by(self, author: Option<&str>) -> Self {
        Self { credit: Credit { author: author.map(String::from), ..self.credit }, ..self }
    }

    /// `point` counts from its minimum corner.
    pub fn with_paste_point(self, point: Point) -> Self {
        Self { paste_point: Some(offset(self.selection.min, point)), ..self }
    }

    /// `position` is that of its minimum corner.
    pub fn with_world_position(self, position: Point) -> Self {
        Self { to_world: Some(displacement(self.selection.min, position)), ..self }
    }

    /// The part inside `area`, which is in the coordinates of [`Self::selection`]. It pastes where that part would.
    pub fn cut(&self, area: Bounds) -> Result<Self, Error> {
        let mut part = self.clone();
        part.select(area).map_err(|fault| self.error(fault))?;
        Ok(part.rearranged(Transform::default()))
    }

    /// The paste point stays where it is in the world, as when WorldEdit turns its clipboard. If there is none, the
    /// minimum corner does.
    pub fn transformed(self, transform: Transform) -> Result<Self, Error> {
        Ok(if transform.is_identity() { self } else { self.rearranged(transform) })
    }

    /// Pastes `part` with its minimum corner at `corner`, and grows to hold it. Its void cells change nothing, and
    /// cells that neither has leave the world alone.
    pub fn paste(&mut self, part: &Self, corner: Point) -> Result<(), Error> {
        let place = Bounds::at(offset(corner, self.zero), part.size());
        if !self.is_whole() {
            *self = Self { zero: self.zero, ..self.rearranged(Transform::default()) };
        }
        self.paste_at(&part.rearranged(Transform::default()), place).map_err(|fault| self.error(fault))
    }

    /// Sets blocks at positions of [`Self::build`]. Only the contents and the ticks of the blocks that were there go.
    pub fn replace_blocks<'a>(
        &mut self,
        changes: impl IntoIterator<Item = &'a (Pos, BlockState)>,
    ) -> Result<(), Error> {
        let mut replaced = HashSet::new();
        for (pos, state) in changes {
            let point = offset(self.selection.min, pos.map(|n| n as i64));
            let state = game::upgrade(state.clone(), DataVersion::NEWEST);
            if state.name() != self.canvas.state_at(point).name() {
                replaced.insert(point);
            }
            let index =
                self.canvas.add(state, Dialect::Java(DataVersion::NEWEST)).map_err(|fault| self.error(fault))?;
            self.canvas.cells.set(point, index);
            if self.palettes.take().is_some() {
                self.losses.dropped.add(LATER_PALETTES, 1);
            }
        }
        for list in [&mut self.block_entities, &mut self.block_ticks, &mut self.fluid_ticks] {
            list.retain(|placed| placed.point().is_none_or(|point| !replaced.contains(&point)));
        }
        Ok(())
    }

    /// With what goes with the blocks of a `part` whose minimum corner is at `corner`: its entities, and its block
    /// entities where their blocks are still there.
    pub fn furnished(mut self, part: &Self, corner: Pos) -> Self {
        let way = displacement(part.selection.min, offset(self.selection.min, corner.map(|n| n as i64)));
        for (point, record) in part.selected(&part.block_entities, "block entities", &mut self.losses) {
            if self.canvas.state_at(offset(point, way)).name() == part.canvas.state_at(point).name() {
                self.block_entities.push(Placed::at(offset(point, way), record.clone()));
            }
        }
        self.entities.extend(part.selected_entities(&mut self.losses).map(|entity| entity.moved(way).stored()));
        self
    }

    /// Those of `list` that are in the selection. Any without a position is counted among the damaged `things`.
    pub(crate) fn selected<'a>(
        &self,
        list: &'a [Placed],
        things: &str,
        losses: &mut Losses,
    ) -> Vec<(Point, &'a Record)> {
        let located =
            list.iter().filter_map(|placed| Some((losses.unless_damaged(things, placed.point())?, &placed.record)));
        located.filter(|&(point, _)| self.selection.contains(point)).collect()
    }

    /// A file that is taken whole keeps even those that stand just outside its box.
    pub(crate) fn selected_entities(&self, losses: &mut Losses) -> impl Iterator<Item = Entity> {
        let opened = self.entities.iter().filter_map(|stored| {
            let entity = stored.open(losses);
            losses.unless_damaged("entities", entity)
        });
        opened.filter(|entity| self.is_whole() || self.selection.contains(entity.cell()))
    }

    /// The selection alone, with everything in it moved as [`Transform::cell`] says.
    fn rearranged(&self, transform: Transform) -> Self {
        let mut losses = self.losses.clone();
        let extent = transform.cells(self.selection);
        let mut turn_all = |list: &[Placed], things| {
            let selected = self.selected(list, things, &mut losses).into_iter();
            Vec::from_iter(selected.map(|(point, record)| Placed::at(transform.cell(point), record.clone())))
        };
        let block_ticks = turn_all(&self.block_ticks, "ticks");
        let fluid_ticks = turn_all(&self.fluid_ticks, "ticks");
        let selected = self.selected(&self.block_entities, "block entities", &mut losses).into_iter();
        let turn_block_entity = |(point, record): (Point, &Record)| {
            Placed::at(transform.cell(point), self.turned_block_entity(point, record, transform, &mut losses))
        };
        let block_entities = selected.map(turn_block_entity).collect();
        let turn_entity = |mut entity: Entity| {
            if !transform.is_identity() {
                turn::entity(&mut entity.tags, transform, entity.version);
            }
            entity.stored()
        };
        let entities = self.selected_entities(&mut losses).map(turn_entity).collect();
        let turn_subregion = |Subregion { name, bounds }| Subregion { name, bounds: transform.cells(bounds) };
        let mut canvas = self.canvas.transformed(self.selection, transform);
        let subregions = Vec::from_iter(self.selected_subregions().into_iter().map(turn_subregion));
        if subregions.is_empty() && !self.subregions.is_empty() {
            canvas.gaps = Gaps::Void;
        }
        let paste_point = self.paste_point.map(|point| transform.cell(point));
        let pivot = self.paste_point.unwrap_or(self.selection.min);
        Self {
            format: self.format,
            data_version: self.data_version,
            credit: self.credit.clone(),
            caveats: self.caveats.iter().cloned().chain(self.unturnable(transform)).collect(),
            path: self.path.clone(),
            native_version: self.native_version,
            block_entities,
            entities,
            block_ticks,
            fluid_ticks,
            biomes: self.biomes.transformed(self.selection, transform),
            subregions,
            paste_point,
            to_world: self.to_world.map(|way| displacement(paste_point.unwrap_or(extent.min), offset(pivot, way))),
            created: self.created,
            thumbnail: if self.is_whole() { self.thumbnail.clone() } else { Vec::new() },
            palettes: self.palettes.as_ref().map(|palettes| palettes.transformed(self.selection, transform)),
            losses,
            ..Self::new(canvas, extent)
        }
    }

    fn turned_block_entity(&self, point: Point, record: &Record, transform: Transform, losses: &mut Losses) -> Record {
        let block = self.canvas.state_at(point);
        let turned = || {
            let version = record.version(&record.tags()?).max(DataVersion::V1_13_2);
            let mut tags = record.block_entity(block, version, losses)?;
            turn::block_entity(&mut tags, transform, version);
            Some(Record::new(&tags, Dialect::Java(version)))
        };
        (turn::is_directional(block) && !transform.is_identity())
            .then(turned)
            .flatten()
            .unwrap_or_else(|| record.clone())
    }

    fn unturnable(&self, transform: Transform) -> Option<Caveat> {
        if transform.is_identity() {
            return None;
        }
        let mut names = NameCounts::default();
        let mut counted_elsewhere = Losses::default();
        let records = self.selected(&self.block_entities, "block entities", &mut counted_elsewhere).into_iter();
        let block_entities =
            records.filter(|(_, record)| record.may_hold_commands()).filter_map(|(_, record)| record.tags());
        let entities = self.selected_entities(&mut counted_elsewhere).map(|entity| entity.tags);
        block_entities.chain(entities).for_each(|tags| commands::name_unturned(&tags, &mut names));
        for (state, count) in self.census() {
            let is_mods = |key: &&str| game::block(state).is_none_or(|block| block.property(key).is_none());
            state.unturnable().filter(is_mods).for_each(|key| names.add(&format!("{}[{key}]", state.name()), count));
        }
        names.non_empty().map(Caveat::NotTurned)
    }

    /// Both structures are whole.
    fn paste_at(&mut self, part: &Self, place: Bounds) -> Result<(), Fault> {
        let way = displacement(part.extent.min, place.min);
        let extent = self.extent.union(place);
        limit::CELLS.check_choice(place)?;
        limit::SPAN.check_choice(extent)?;
        if !self.subregions.iter().any(|region| region.bounds.encloses(place)) {
            self.canvas = self.canvas_with_voids()?.into_owned();
            self.subregions.clear();
        }
        if extent != self.extent {
            self.canvas.void_outside([self.extent])?;
        }
        let source = part.canvas_with_voids()?;
        let add = |state: BlockState| match state.short_name() {
            "structure_void" => Ok(None),
            _ => self.canvas.add(state, Dialect::Java(DataVersion::NEWEST)).map(Some),
        };
        let indexes: Vec<Option<PaletteIndex>> =
            source.palette_with_voids().into_iter().map(add).collect::<Result<_, _>>()?;
        let pasted_at = |point: Point| indexes[usize::from(source.cells.get(displacement(way, point)))];
        for [west, y, z] in place.rows() {
            for point in (west..=place.max[0]).map(|x| [x, y, z]) {
                pasted_at(point).into_iter().for_each(|index| self.canvas.cells.set(point, index));
            }
            limit::HELD_CELLS.check(self.canvas.cells.held())?;
        }
        let lists = [&mut self.block_entities, &mut self.block_ticks, &mut self.fluid_ticks];
        for (own, pasted) in lists.into_iter().zip([&part.block_entities, &part.block_ticks, &part.fluid_ticks]) {
            own.retain(|placed| {
                placed.point().is_none_or(|point| !place.contains(point) || pasted_at(point).is_none())
            });
            own.extend(
                pasted
                    .iter()
                    .filter_map(|placed| Some(Placed::at(offset(placed.point()?, way), placed.record.clone()))),
            );
        }
        self.losses.merge(&part.losses);
        if self.palettes.take().is_some() || part.palettes.is_some() {
            self.losses.dropped.add(LATER_PALETTES, 1);
        }
        self.entities.extend(part.selected_entities(&mut self.losses).map(|entity| entity.moved(way).stored()));
        self.native_version = self.native_version.max(part.native_version);
        self.thumbnail.clear();
        self.extent = extent;
        self.selection = extent;
        self.biomes.paste(&part.biomes, way)
    }
}
