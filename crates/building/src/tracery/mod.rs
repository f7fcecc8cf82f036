//! The stonework inside a window's opening, and where it comes from.

mod arch;
mod design;

use std::ops::RangeInclusive;

pub use arch::{Arch, Archway};
pub use design::{LANCETS, Tracery};
use lancet_parts::Tokens;

/// The widths that the window model draws well. Wider windows are divided into two sub-arches.
const MODEL_WIDTHS: RangeInclusive<i32> = 5..=9;

/// One window to be drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct TraceryRequest {
    /// The frame, one layer deep and facing south, with air in the opening: a sill, two jambs and an arch, drawn as
    /// the starter windows are. The answer has its size.
    pub outline: Tokens,
    /// The opening between the jambs, which is 2 less than the outline's width.
    pub width: usize,
    /// A label of the window model's, such as `geometric`.
    pub label: String,
    pub seed: u64,
}

/// Draws windows. Only pointed ones from 5 to 9 wide are asked for; great windows are put together from those.
pub trait TracerySource {
    /// An answer for each request, in order: the face of a window, one layer deep, of the size of its outline. What
    /// lies on or outside the frame is ignored. For `None`, or another size, the window is drawn by rule.
    fn draw(&mut self, requests: &[TraceryRequest]) -> Vec<Option<Tokens>>;
}

/// Leaves every window to the rules.
pub struct RuleTracery;

impl TracerySource for RuleTracery {
    fn draw(&mut self, requests: &[TraceryRequest]) -> Vec<Option<Tokens>> {
        vec![None; requests.len()]
    }
}

/// A window that is to be given tracery.
#[derive(Clone, Debug)]
pub struct Commission {
    pub arch: Arch,
    pub outline: Archway,
    pub label: String,
    pub has_transom: bool,
}

impl Commission {
    /// One of its two sub-arches, if it is too wide to draw whole.
    fn half(&self) -> Option<Self> {
        let is_divided = self.outline.width > *MODEL_WIDTHS.end() && self.arch != Arch::Square && self.label != LANCETS;
        is_divided.then(|| {
            let width = (self.outline.width - 1) / 2;
            let fits = |half: &Archway| half.cells().all(|[x, y]| self.outline.contains(x, y + 1));
            let highest = self.outline.springing() + Archway::new(Arch::Pointed, width, 0).height;
            let outline = (1..=highest).rev().map(|height| Archway::new(Arch::Pointed, width, height)).find(fits);
            Some(Self { arch: Arch::Pointed, outline: outline?, ..self.clone() })
        })?
    }

    /// What the window model is asked for on its behalf.
    fn request(&self, seed: u64) -> Option<TraceryRequest> {
        if let Some(half) = self.half() {
            return half.request(seed);
        }
        let Archway { width, .. } = self.outline;
        let suits_model = self.arch == Arch::Pointed && MODEL_WIDTHS.contains(&width) && self.label != LANCETS;
        // Tracery reaches about half the width below the springing, and there must be lights under that.
        (suits_model && self.outline.springing() >= width / 2 + 3).then(|| TraceryRequest {
            outline: self.outline.framed(),
            width: width as usize,
            label: self.label.clone(),
            seed,
        })
    }

    fn design(&self, window: Option<&Tokens>) -> Tracery {
        let outline = self.outline.clone();
        match (self.half(), window) {
            (Some(half), _) => Tracery::of_halves(outline, &half.design(window), &self.label),
            (None, Some(window)) => Tracery::of_window(outline, window),
            (None, None) => Tracery::by_rule(outline, &self.label),
        }
    }
}

/// A design for each commission. `source` is asked once, for all that it can draw.
pub fn draw_all(commissions: &[&Commission], seed: u64, source: &mut dyn TracerySource) -> Vec<Tracery> {
    let seeds = (0..).map(|index| seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(index));
    let requests = Vec::from_iter(commissions.iter().zip(seeds).map(|(commission, seed)| commission.request(seed)));
    let mut answers = source.draw(&Vec::from_iter(requests.iter().flatten().cloned())).into_iter();
    let design = |(commission, request): (&&Commission, &Option<TraceryRequest>)| {
        let window =
            request.as_ref().and_then(|request| answers.next()?.filter(|own| own.size() == request.outline.size()));
        let mut design = commission.design(window.as_ref());
        if commission.has_transom {
            design.add_transom();
        }
        design
    };
    commissions.iter().zip(&requests).map(design).collect()
}
