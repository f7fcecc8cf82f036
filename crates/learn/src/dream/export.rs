//! From the best block of each cell to a build that can be pasted, with a report of what the repair changed.

use std::collections::BTreeMap;

use lancet_blocks::{Build, Grid, Kind, Pos};
use lancet_support::text::count;
use serde::{Deserialize, Serialize};

use super::repair::Repair;
use super::rules::ConstraintCheck;
use super::{Cells, Error, ResolvedConstraints, Symmetry};

pub struct DreamBuild {
    pub build: Build,
    pub report: ExportReport,
    /// Where the least corner of its start lies.
    pub start_corner: Option<Pos>,
    /// The blocks that can become stairs or slabs, and leave every rule as it was met.
    pub is_free: Grid<bool>,
    pub symmetry: Symmetry,
    /// In whole blocks.
    pub(super) cells: Cells,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExportReport {
    pub blocks: usize,
    /// The commonest first.
    pub materials: Vec<BlockCount>,
    pub repair: RepairCounts,
    pub constraints: Vec<ConstraintCheck>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BlockCount {
    pub block: String,
    pub count: usize,
}

/// Numbers of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RepairCounts {
    pub added: usize,
    pub removed: usize,
    pub replaced: usize,
    /// Left out on request, which is no repair.
    pub hollowed: usize,
}

impl DreamBuild {
    pub(super) fn new(resolved: &ResolvedConstraints, dreamed: Cells) -> Result<Self, Error> {
        let rules = &resolved.rules;
        let mut repair = Repair::new(&resolved.rules, &resolved.palette, dreamed.clone());
        let solid = |cells: &Cells| cells.cells().iter().flatten().count();
        repair.mirror();
        let mut drop = 0;
        let mut settle = |repair: &mut Repair| {
            if rules.is_grounded && !rules.is_placed() {
                repair.join();
                drop += repair.lower();
            }
        };
        settle(&mut repair);
        if rules.is_trimmed {
            // A beam that goes may leave a mat that lay under it.
            repair.trim();
            repair.trim();
            settle(&mut repair);
        }
        let whole = solid(&repair.cells);
        if rules.is_hollow {
            repair.clear_path(0);
            repair.hollow();
        }
        let mut changes =
            RepairCounts { hollowed: whole.saturating_sub(solid(&repair.cells)), ..RepairCounts::default() };
        repair.mend();
        settle(&mut repair);

        let is_free = repair.free_blocks();
        let cells = repair.cells;
        for (pos, block) in cells.iter().filter_map(|(pos, block)| Some((pos, (*block)?))) {
            match dreamed.beside(pos, [0, drop as isize, 0]).and_then(|pos| dreamed[pos]) {
                None => changes.added += 1,
                Some(before) => changes.replaced += usize::from(before != block),
            }
        }
        let blocks = Some(solid(&cells)).filter(|&blocks| blocks > 0).ok_or(Error::OnlyAir)?;
        changes.removed = (solid(&dreamed) + changes.added - blocks).saturating_sub(changes.hollowed);

        let build = compacted(&resolved.palette.build(&cells));
        let constraints = rules.audit(&cells, &resolved.palette);
        let report = ExportReport { blocks, materials: materials(&build), repair: changes, constraints };
        Ok(Self { build, report, start_corner: resolved.start_corner, is_free, symmetry: rules.symmetry, cells })
    }

    /// With the blocks of `build`, which differs from its own only in the shapes of those that are free.
    pub fn reshaped(self, build: &Build) -> Self {
        let build = compacted(build);
        Self { report: ExportReport { materials: materials(&build), ..self.report }, build, ..self }
    }
}

/// With only the blocks that it uses in its palette.
fn compacted(build: &Build) -> Build {
    Build::from_fn(build.size(), |pos| build[pos].clone())
}

fn materials(build: &Build) -> Vec<BlockCount> {
    let mut counts = BTreeMap::<_, usize>::new();
    for (state, count) in build.palette().iter().zip(build.counts()).filter(|(state, _)| Kind::of(state) != Kind::Air) {
        *counts.entry(state.name()).or_default() += count as usize;
    }
    let mut materials =
        Vec::from_iter(counts.into_iter().map(|(block, count)| BlockCount { block: block.into(), count }));
    materials.sort_by_key(|material| std::cmp::Reverse(material.count));
    materials
}

impl ExportReport {
    /// For people.
    pub fn lines(&self) -> Vec<String> {
        let RepairCounts { added, removed, replaced, hollowed } = self.repair;
        let materials = self
            .materials
            .iter()
            .map(|material| format!("{} {}", material.count, material.block.trim_start_matches("minecraft:")));
        let changed = count(added + removed + replaced, "cell");
        let mut lines = vec![
            format!("{}: {}", count(self.blocks, "block"), Vec::from_iter(materials).join(", ")),
            format!("The repair changed {changed}: {added} added, {removed} removed, {replaced} replaced"),
        ];
        lines.extend((hollowed > 0).then(|| format!("Hollowing saved {}", count(hollowed, "block"))));
        lines.extend(self.constraints.iter().map(ConstraintCheck::to_string));
        lines
    }

    /// The list of materials, with each count also in stacks of 64 and what is left.
    pub fn csv(&self) -> String {
        let rows = self.materials.iter().map(|BlockCount { block, count }| {
            format!("\"{}\",{count},{},{}\n", block.replace('"', "\"\""), count / 64, count % 64)
        });
        String::from_iter(["block,count,stacks,left\n".into()].into_iter().chain(rows))
    }
}
