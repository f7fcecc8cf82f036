//! Windows like a builder's own: one of those is widened, with its wall, its glass and its mouldings, and then refitted.
//!
//! A model that has seen a few deep windows cannot draw all their layers at a width that it has not seen.

use lancet_blocks::Build;
use lancet_blocks::game::DataVersion;
use lancet_building::refit::{RefitOptions, WindowOpening, redraw, survey};
use lancet_building::{MULLIONED, RuleTracery};
use lancet_learn::layout::SampleOptions;
use lancet_parts::dataset::Window;
use lancet_parts::{Anatomy, heightened, tokenise, widened};
use lancet_support::random;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::batch::first_sound;
use crate::window_model::{ChosenModel, Draws, ModelTracery, WindowModel};

/// The share of widened windows that keep their old tracery.
const KEPT_TRACERY: f64 = 0.15;
/// A window that has grown by more than this is no longer like its host.
const MOST_WIDENING: usize = 6;

/// The builder's windows, at the size that was asked for.
pub(super) struct Hosts {
    parts: Vec<Build>,
    /// The share of the windows that keep the tracery of their host.
    kept_share: f64,
}

impl Hosts {
    /// `None` unless the model was tuned on windows from a build, and one of them can be brought to the size.
    pub fn new(model: &WindowModel, options: &SampleOptions) -> Option<Self> {
        let is_plain = options.lights.is_none() && options.depth.is_none();
        let is_styled = |style: Option<String>| {
            options.style.as_ref().is_none_or(|asked| style.is_some_and(|own| own.eq_ignore_ascii_case(asked.trim())))
        };
        let hosts = model.hosts().filter(|window| is_plain && is_styled(window.style()));
        let with_growth = hosts.filter_map(|window| {
            // An arch has no tracery to draw afresh, so it is widened even if no width is asked for.
            let unasked = || Some(if takes_other_tracery(&window.upgraded()) { 0 } else { 2 });
            let growth = options.width.map_or_else(unasked, |width| width.checked_sub(window.anatomy().width))?;
            (growth <= MOST_WIDENING).then_some((growth, window))
        });
        let sized = |(growth, window): (usize, &Window)| {
            let wide = widened(&window.upgraded(), growth)?;
            let build = options.height.map_or(Some(wide.clone()), |height| heightened(&wide, height))?;
            // At its own width and with its own tracery, it would only be a copy.
            (growth > 0 || takes_other_tracery(&build)).then_some((growth, build))
        };
        let mut parts = Vec::from_iter(with_growth.filter_map(sized));
        // An odd growth doubles the middle column, so it is the last resort.
        let cost = |growth: usize| growth.div_ceil(4) + 2 * (growth % 2);
        let least = parts.iter().map(|(growth, _)| cost(*growth)).min()?;
        parts.retain(|(growth, _)| options.width.is_none() || cost(*growth) == least);
        Some(Self {
            kept_share: if least == 0 { 0.0 } else { KEPT_TRACERY },
            parts: parts.into_iter().map(|(_, build)| build).collect(),
        })
    }

    /// For a `part` that is set in a wall and is to keep its frame. `None` if it has no opening that can be refitted.
    pub fn of_frame(part: &Build) -> Option<Self> {
        let tokens = tokenise(part);
        let face = Anatomy::measure(&tokens).face_of(&tokens);
        let is_in_a_wall = face.rows().last().is_some_and(|top| top.iter().all(|token| !token.is_open()));
        (is_in_a_wall && takes_other_tracery(part)).then(|| Self { parts: vec![part.clone()], kept_share: 0.0 })
    }

    pub fn draw(&self, chosen: &ChosenModel, options: &SampleOptions) -> Draws {
        let window = |seed| {
            let mut rng = random::stream(seed, "host", 0);
            let host = self.parts.choose(&mut rng).unwrap_or(&self.parts[0]);
            if rng.random_bool(self.kept_share) {
                return host.clone();
            }
            refitted(host, seed, &mut ModelTracery::new(chosen.clone()).sampling_as(options))
        };
        first_sound(options, window, |build| Anatomy::measure(&tokenise(build)).lights > 0)
    }
}

fn refit_options() -> RefitOptions {
    RefitOptions {
        label: String::new(),
        square_label: MULLIONED.into(),
        head: None,
        transoms: None,
        varies: false,
        deepens: false,
        version: DataVersion::NEWEST,
    }
}

fn openings(part: &Build) -> Vec<WindowOpening> {
    survey(part, None, &refit_options()).map(|found| found.openings).unwrap_or_default()
}

fn takes_other_tracery(part: &Build) -> bool {
    let windows = redraw(part, &Vec::from_iter(&openings(part)), &refit_options(), 0, &mut RuleTracery);
    windows.iter().any(|window| !window.changes.is_empty())
}

/// With new tracery in its openings, and all else as it is.
fn refitted(part: &Build, seed: u64, tracery: &mut ModelTracery) -> Build {
    let windows = redraw(part, &Vec::from_iter(&openings(part)), &refit_options(), seed, tracery);
    part.with(windows.iter().flat_map(|window| &window.changes))
}
