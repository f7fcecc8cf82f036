//! A plan as a plain solid.

use lancet_blocks::{BlockState, Build, Grid, Point, Size};

use crate::error::Error;
use crate::geometry::Spot;
use crate::plan::Plan;
use crate::site::Site;
use crate::style::Styles;

/// The volumes of a plan with their roofs, at the pitches that its style gives them.
pub struct Solid {
    /// Each column's spot, and the y of its lowest and its highest block.
    columns: Vec<(Spot, [i32; 2])>,
    bounds: [Spot; 2],
}

impl Solid {
    pub fn of(plan: &Plan, styles: &Styles) -> Result<Self, Error> {
        let site = set_out(plan, styles)?;
        let columns = site.all_columns().map(|(at, column)| (at, [column.bottom, column.tile.y])).collect();
        Ok(Self { columns, bounds: site.bounds })
    }

    pub fn size(&self) -> Size {
        let [min, max] = self.bounds;
        let top = self.columns.iter().map(|(_, [_, top])| *top).max().unwrap_or(0);
        [max[0] - min[0], top + 1, max[1] - min[1]].map(|extent| extent as usize)
    }

    /// Where the plan's block 0, 0, 0 lies in the build.
    pub fn origin(&self) -> Point {
        [-self.bounds[0][0], 0, -self.bounds[0][1]].map(i64::from)
    }

    /// Each spot that a volume covers, with the y of that volume's lowest and highest block there.
    pub fn columns(&self) -> &[(Spot, [i32; 2])] {
        &self.columns
    }

    /// In stone. The cells outside are structure voids.
    pub fn build(&self) -> Build {
        let [west, north] = self.bounds[0];
        let mut cells = Grid::filled(self.size(), 0);
        for &([x, z], [bottom, top]) in &self.columns {
            (bottom..=top).for_each(|y| cells[[x - west, y, z - north].map(|part| part as usize)] = 1);
        }
        Build::new(["structure_void", "stone"].map(BlockState::new).into(), cells)
    }
}

/// For its shape alone, so the volumes have no materials.
pub(super) fn set_out<'a>(plan: &'a Plan, styles: &'a Styles) -> Result<Site<'a>, Error> {
    plan.check()?;
    let mut volumes = Vec::new();
    for volume in &plan.volumes {
        let name = volume.style.as_deref().or(plan.style.as_deref()).unwrap_or(Styles::DEFAULT);
        volumes.push((volume, styles.get(name)?, 0));
    }
    Ok(Site::new(volumes))
}
