//! New windows in a finished build, each in the opening of an old one.
//!
//! [`survey`] finds the openings, [`redraw`] gives each new tracery, and a [`NewWindow`] lists the blocks that change.

mod blank;
mod fitting;
mod opening;
mod outline;
mod stonework;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use lancet_blocks::game::DataVersion;
use lancet_blocks::{BlockState, Build, Pos, Region};
use lancet_parts::embrasures;
use lancet_support::random;
use rand::RngExt;
use rayon::prelude::*;

pub use self::blank::NoWall;
use self::opening::Layers;
pub use self::opening::{Unfit, WindowOpening};
use self::stonework::Stock;
use crate::tracery::{Arch, Commission, MULLIONED, Tracery, TracerySource, Transoms, draw_all};

/// How many variants are tried for a design that differs from the old one.
const ATTEMPTS: u64 = 6;

#[derive(Clone, Debug)]
pub struct RefitOptions {
    /// The label of the tracery under arches.
    pub label: String,
    /// The same under square heads.
    pub square_label: String,
    /// Set inside each opening. `None` keeps the opening's own.
    pub head: Option<Arch>,
    pub transoms: Option<usize>,
    /// Whether repeats differ in their heads.
    pub varies: bool,
    /// Whether a wall one block thick gets its tracery in front of the glass.
    pub deepens: bool,
    /// No block is used that this lacks.
    pub version: DataVersion,
}

/// The windows of a build, from the largest, with each one's repeats after it.
pub struct WindowSurvey {
    pub openings: Vec<WindowOpening>,
    /// Those that stay as they are.
    pub left: Vec<(Region, Unfit)>,
}

/// Those whose openings lie in `area`. If it has none, a new opening is cut there.
pub fn survey(build: &Build, area: Option<Region>, options: &RefitOptions) -> Result<WindowSurvey, NoWall> {
    let stock = Stock::of(build, options.version);
    let mut found = embrasures(build);
    let is_occupied = area.is_some_and(|area| found.iter().any(|own| area.overlaps(own.region)));
    found.retain(|own| area.is_none_or(|area| area.overlaps(own.region)));
    let read = |embrasure| WindowOpening::read(build, embrasure, &stock, options);
    let is_inside = |region: Region| area.is_none_or(|area| area.grown(1, build.size()).encloses(region));
    let results: Vec<_> = found
        .into_par_iter()
        .map(|own| (own.region, if is_inside(own.region) { read(own) } else { Err(Unfit::CutByBox) }))
        .collect();
    let mut survey = WindowSurvey { openings: Vec::new(), left: Vec::new() };
    for (region, result) in results {
        match result {
            Ok(opening) => survey.openings.push(opening),
            Err(reason) => survey.left.push((region, reason)),
        }
    }
    if let Some(area) = area.filter(|_| !is_occupied) {
        survey.openings.push(WindowOpening::in_blank_wall(build, area, &stock, options)?);
    }
    survey.openings.sort_by_key(|own| (-own.outline.width * own.outline.height, own.region.min));
    let mut groups = HashMap::new();
    for opening in &mut survey.openings {
        let next = groups.len();
        opening.group = *groups
            .entry((opening.outline.clone(), opening.layers == Layers::Flush, opening.embrasure.is_slanted()))
            .or_insert(next);
    }
    survey.openings.sort_by_key(|own| own.group);
    Ok(survey)
}

/// The blocks that give one opening its new window. There are none if no other design fits it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NewWindow {
    pub changes: Vec<(Pos, BlockState)>,
}

/// A window for each of `openings`, in order. `source` is asked once.
pub fn redraw(
    build: &Build,
    openings: &[&WindowOpening],
    options: &RefitOptions,
    seed: u64,
    source: &mut dyn TracerySource,
) -> Vec<NewWindow> {
    // Each opening takes the design of its leader: the first of its group, or itself if repeats are to differ.
    let mut firsts = HashMap::new();
    let leader = |(place, own): (usize, &&WindowOpening)| match options.varies && own.layers != Layers::Flush {
        true => place,
        false => *firsts.entry(own.group).or_insert(place),
    };
    let leaders = Vec::from_iter(openings.iter().enumerate().map(leader));
    let commission = |place: usize, attempt: u64| {
        let variant: u32 = random::stream(seed, "refit", openings[place].group).random();
        openings[place].commission(options, u64::from(variant) + 8 * attempt)
    };
    let is_drawn = |&place: &usize| leaders[place] == place && openings[place].takes_drawn_tracery();
    let places = Vec::from_iter((0..openings.len()).filter(is_drawn));
    let commissions = Vec::from_iter(places.iter().map(|&place| commission(place, 0)));
    let drawn = draw_all(&Vec::from_iter(&commissions), seed, source);
    let drawn = HashMap::<_, _>::from_iter(places.into_iter().zip(drawn));
    let window = |(opening, leader): (&&WindowOpening, &usize)| {
        let by_rule = (0..ATTEMPTS).map(|attempt| opening.by_rule(&commission(*leader, attempt)));
        let mut windows =
            drawn.get(leader).cloned().into_iter().chain(by_rule).map(|design| opening.fitted(build, &design));
        windows.find(|window| !window.changes.is_empty()).unwrap_or_default()
    };
    openings.par_iter().zip(&leaders).map(window).collect()
}

impl WindowOpening {
    fn commission(&self, options: &RefitOptions, variant: u64) -> Commission {
        let outline = self.outline.with_flat_foot();
        let is_square = outline.springing() == outline.height;
        let label = match is_square {
            // A net would lose its shape on the steps of the glass.
            _ if self.embrasure.is_slanted() => MULLIONED,
            true => &options.square_label,
            false => &options.label,
        };
        let transoms = options.transoms.map_or(Transoms::usual(label), Transoms::Exactly);
        Commission { transoms, variant, ..Commission::new(outline, label) }
    }

    fn takes_drawn_tracery(&self) -> bool {
        self.layers != Layers::Flush && !self.outline.is_round()
    }

    fn by_rule(&self, commission: &Commission) -> Tracery {
        match (self.layers, self.outline.is_round()) {
            (Layers::Flush, true) => Tracery::flush_rose(self.outline.clone(), commission.variant),
            (Layers::Flush, false) => commission.flush(),
            (_, true) => Tracery::rose(self.outline.width, commission.variant),
            (_, false) => commission.without_model(),
        }
    }
}
