//! From a plan to blocks. Each trade has its file, and [`generate`] calls them in the order that they work.

mod access;
mod aperture;
mod arcades;
mod bays;
mod buttresses;
mod caulking;
mod courses;
mod domes;
mod doorways;
mod eaves;
mod facing;
mod finish;
mod gables;
mod gateways;
mod glazing;
mod lanterns;
mod learned;
mod portals;
mod porticos;
mod radial;
mod rings;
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
use crate::plan::{Ceiling, Plan, Wish};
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
    /// Whether the larger windows of a learned style get new tracery, in place of the example's.
    pub varies_windows: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            style: None,
            materials: Materials::default(),
            seed: 0,
            version: DataVersion::DEFAULT,
            varies_windows: false,
        }
    }
}

pub struct Building {
    /// Rooms are air. The cells outside are structure voids, which leave the world alone.
    pub build: Build,
    /// Where the plan's block 0, 0, 0 lies in the build.
    pub origin: Point,
    /// The name of the style that it was built in.
    pub style: String,
    /// Those whose buildings its styles were learned from.
    pub builders: Vec<String>,
    /// The opening of each window, in the build.
    pub windows: Vec<Bounds>,
    /// The lower half of each outer door, in the build.
    pub doors: Vec<Point>,
    /// The wishes that could not be met.
    pub unmet: Vec<Wish>,
    /// Sentences that say so.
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
    let palettes = Vec::from_iter(used.iter().map(palette));

    let site = Site::new(volumes);
    let layouts = Vec::from_iter(site.bodies.iter().map(|body| learned::set_out(&site, body)));
    let mut bays = bays::set_out(&site);
    for (bays, layouts) in bays.iter_mut().zip(&layouts) {
        bays.iter_mut().zip(layouts).for_each(|(bays, layout)| bays.clone_from(&layout.bays));
    }
    let bodies = || site.bodies.iter().zip(&bays);
    // A learned style brings its own windows and ornament.
    let drawn = || bodies().filter(|(body, _)| body.likeness.is_none());
    let mut works = Works::new(&site, options.seed);
    works.thatched = (0..).zip(&palettes).filter(|(_, palette)| palette.is_thatched()).map(|(id, _)| id).collect();
    shell::build(&mut works);
    drawn().for_each(|(body, _)| eaves::build(&mut works, body));
    let mut entrances = doorways::build(&mut works, &bays);
    bodies().for_each(|(body, bays)| arcades::pierce(&mut works, body, bays));
    bodies().for_each(|(body, bays)| porticos::build(&mut works, body, bays));
    let mut cladding = learned::clad(&mut works, &layouts, options.varies_windows);
    let mut windows = std::mem::take(&mut cladding.drawn);
    for (body, bays) in bodies() {
        windows.extend(windows::cut(&mut works, body, bays, &cladding.lit_faces(body)));
    }
    let radial = Vec::from_iter(drawn().flat_map(|(body, _)| radial::cut_windows(&mut works, body)));
    set_tracery(&mut works, &windows, tracery);
    learned::retouch(&mut works, &cladding, &windows);
    for (body, bays) in bodies() {
        if body.likeness.is_none() {
            lanterns::glaze(&mut works, body);
            courses::build(&mut works, body);
        }
        if body.likeness.as_ref().is_none_or(|likeness| likeness.needs_coping) {
            gables::build(&mut works, body);
        }
        stairs::build(&mut works, body);
        if vaults::is_vaulted(body) {
            vaults::build(&mut works, body, bays);
        } else if body.ceiling != Ceiling::Boarded {
            trusses::build(&mut works, body, bays);
        }
    }
    for (body, bays) in drawn().rev() {
        buttresses::build(&mut works, body, bays);
        skyline::build(&mut works, body, bays);
    }
    learned::restate(&mut works, &materials, options.version);
    caulking::caulk(&mut works);
    access::secure(&mut works, &mut entrances);
    drawn().for_each(|(body, bays)| facing::build(&mut works, body, bays));

    let openings = Vec::from_iter(windows.iter().map(GlazedWindow::corners).chain(cladding.copied).chain(radial));
    let mut building = Building::of(works, &palettes, style, &openings, &entrances, |_| true);
    let learned = used.iter().filter(|style| style.is_learned() && !style.credit.is_empty());
    building.builders.extend(learned.map(|style| style.credit.clone()));
    Ok(building)
}

impl Building {
    /// Each of `windows` is two opposite corners. Only the cells that `is_wanted` are kept.
    fn of(
        works: Works,
        palettes: &[Palette],
        style: &Style,
        windows: &[[Cell; 2]],
        entrances: &[Entrance],
        is_wanted: impl Fn(Cell) -> bool,
    ) -> Self {
        let (build, min) = finish::finish(works.site, &works.canvas, palettes, works.seed, is_wanted);
        let in_build = |at: Cell| [0, 1, 2].map(|axis| i64::from(at[axis] - min[axis]));
        let bounds = |&[first, last]: &[Cell; 2]| Bounds::between(in_build(first), in_build(last));
        Self {
            build,
            origin: in_build([0; 3]),
            style: style.name.clone(),
            builders: Vec::new(),
            windows: windows.iter().map(bounds).collect(),
            doors: entrances.iter().map(|entrance| in_build(entrance.door)).collect(),
            unmet: works.unmet,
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
