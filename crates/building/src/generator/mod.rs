//! From a plan to blocks. Each trade has its file, and [`generate`] calls them in the order that they work.

mod access;
mod aperture;
mod arcades;
mod bays;
mod buttresses;
mod caulking;
mod courses;
mod doorways;
mod finish;
mod gables;
mod gateways;
mod glazing;
mod portals;
mod shell;
mod skyline;
mod stairs;
#[cfg(test)]
mod tests;
mod trusses;
mod vaults;
mod wall;
mod windows;
mod wishes;
mod works;

use lancet_blocks::game::DataVersion;
use lancet_blocks::{Bounds, Build, Point};

pub use wall::{BuiltWall, Wall};

use self::doorways::Entrance;
use self::glazing::GlazedWindow;
use self::works::Works;
use crate::error::Error;
use crate::geometry::Cell;
use crate::material::{Materials, Palette};
use crate::piece::PaletteId;
use crate::plan::{Ceiling, Plan};
use crate::site::Site;
use crate::style::{Style, Styles};
use crate::tracery::{TracerySource, draw_all};

#[derive(Clone, Debug)]
pub struct Options {
    /// The name of a style in place of the plan's. Volumes that name their own keep it.
    pub style: Option<String>,
    /// What replaces the plan's and the style's materials.
    pub materials: Materials,
    pub seed: u64,
    /// Blocks that it lacks are left out of every mix.
    pub version: DataVersion,
}

impl Default for Options {
    fn default() -> Self {
        Self { style: None, materials: Materials::default(), seed: 0, version: DataVersion::DEFAULT }
    }
}

pub struct Building {
    /// Rooms are air. The cells outside are structure voids, which leave the world alone.
    pub build: Build,
    /// Where the plan's block 0, 0, 0 lies in the build.
    pub origin: Point,
    /// The name of the style that it was built in.
    pub style: String,
    /// The opening of each window, in the build.
    pub windows: Vec<Bounds>,
    /// The lower half of each outer door, in the build.
    pub doors: Vec<Point>,
    /// A sentence for each wish that could not be met.
    pub warnings: Vec<String>,
}

pub fn generate(
    plan: &Plan,
    styles: &Styles,
    options: &Options,
    tracery: &mut dyn TracerySource,
) -> Result<Building, Error> {
    plan.check()?;
    let style = styles.get(options.style.as_ref().or(plan.style.as_ref()).map_or(Styles::DEFAULT, |name| name))?;
    let mut used: Vec<&Style> = vec![style];
    let mut volumes = Vec::new();
    for volume in &plan.volumes {
        let own = volume.style.as_ref().map_or(Ok(style), |name| styles.get(name))?;
        let palette = used.iter().position(|other| other.name == own.name).unwrap_or_else(|| {
            used.push(own);
            used.len() - 1
        });
        volumes.push((volume, own, palette as PaletteId));
    }
    let materials = options.materials.clone().or(plan.materials.clone());
    let palette = |style: &&Style| Palette::new(&materials.clone().or(style.materials.clone()), options.version);

    let site = Site::new(volumes);
    let bays = bays::set_out(&site);
    let bodies = || site.bodies.iter().zip(&bays);
    let mut works = Works::new(&site, options.seed);
    shell::build(&mut works);
    let mut entrances = doorways::build(&mut works, &bays);
    bodies().for_each(|(body, bays)| arcades::pierce(&mut works, body, bays));
    let windows = Vec::from_iter(bodies().flat_map(|(body, bays)| windows::cut(&mut works, body, bays)));
    set_tracery(&mut works, &windows, tracery);
    for (body, bays) in bodies() {
        courses::build(&mut works, body);
        gables::build(&mut works, body);
        stairs::build(&mut works, body);
        if vaults::is_vaulted(body) {
            vaults::build(&mut works, body, bays);
        } else if body.ceiling != Ceiling::Boarded {
            trusses::build(&mut works, body, bays);
        }
    }
    for (body, bays) in bodies().rev() {
        buttresses::build(&mut works, body, bays);
        skyline::build(&mut works, body, bays);
    }
    caulking::caulk(&mut works);
    access::secure(&mut works, &mut entrances);

    Ok(Building::of(works, &Vec::from_iter(used.iter().map(palette)), style, &windows, &entrances, |_| true))
}

impl Building {
    /// Only the cells that `is_wanted` are kept.
    fn of(
        works: Works,
        palettes: &[Palette],
        style: &Style,
        windows: &[GlazedWindow],
        entrances: &[Entrance],
        is_wanted: impl Fn(Cell) -> bool,
    ) -> Self {
        let (build, min) = finish::finish(works.site, &works.canvas, palettes, works.seed, is_wanted);
        let in_build = |at: Cell| [0, 1, 2].map(|axis| i64::from(at[axis] - min[axis]));
        let bounds = |GlazedWindow { opening, layer, .. }: &GlazedWindow| {
            let last = [opening.outline.width - 1, opening.outline.height - 1];
            Bounds::between(in_build(opening.cell([0, 0], 0)), in_build(opening.cell(last, *layer - 1)))
        };
        Self {
            build,
            origin: in_build([0; 3]),
            style: style.name.clone(),
            windows: windows.iter().map(bounds).collect(),
            doors: entrances.iter().map(|entrance| in_build(entrance.door)).collect(),
            warnings: works.warnings,
        }
    }
}

fn set_tracery(works: &mut Works, windows: &[GlazedWindow], source: &mut dyn TracerySource) {
    let (windows, commissions): (Vec<_>, Vec<_>) =
        windows.iter().filter_map(|window| Some((window, window.commission.as_ref()?))).unzip();
    for (window, design) in windows.into_iter().zip(draw_all(&commissions, works.seed, source)) {
        window.set_tracery(works, &design);
    }
}
