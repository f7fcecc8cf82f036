//! The stonework inside a window's opening, and where it comes from.

mod arch;
mod bays;
mod design;
mod flush;
mod great;
mod net;
mod panels;
mod rose;
mod ruled;
mod specks;
#[cfg(test)]
mod tests;
mod window;

use std::ops::RangeInclusive;

pub use arch::{Arch, Archway, UnknownArch};
pub use design::{Tracery, Transoms, upside_down};
use lancet_parts::Tokens;
pub use window::{BadWindow, WindowOrder};

/// The label for a group of graded lancets, which the window model does not draw.
pub const LANCETS: &str = "lancets";
/// The label for plain lights between straight mullions, which it does not draw either.
pub const MULLIONED: &str = "tudor";
/// The label for a window with no bars at all.
const PLAIN: &str = "plain";
/// The label for one with only the rail where its two sashes meet.
pub const SASH: &str = "sash";
/// The label for a round window.
pub const ROSE: &str = "rose";
/// The label whose bars all run straight up.
pub const PERPENDICULAR: &str = "perpendicular";
/// The labels whose bars make a net.
const RETICULATED: &str = "reticulated";
const INTERSECTING: &str = "intersecting";

/// Between the jambs. It holds nine lights of two blocks each.
pub const WIDEST_WINDOW: usize = 26;
pub const LEAST_ROSE: i32 = 3;
/// The widths that the window model draws well. Wider windows are divided into sub-arches.
const MODEL_WIDTHS: RangeInclusive<i32> = 5..=9;

/// Whether windows with this label have no tracery.
pub fn is_plain(label: &str) -> bool {
    [PLAIN, SASH].contains(&label)
}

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
    /// `None` leaves their number to the model.
    pub lights: Option<usize>,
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
    pub outline: Archway,
    pub label: String,
    pub lights: Option<usize>,
    pub transoms: Transoms,
    /// Chooses wherever a rule leaves a choice. 0 is the most usual.
    pub variant: u64,
}

/// How a commission is met.
enum Method {
    /// By the model, in this pointed arch. The window's own head then cuts the design off.
    Model(Archway),
    Division(Box<great::Division>),
    Rule,
}

impl Commission {
    pub fn new(outline: Archway, label: &str) -> Self {
        Self { outline, label: label.into(), lights: None, transoms: Transoms::NONE, variant: 0 }
    }

    fn method(&self) -> Method {
        let Archway { width, .. } = self.outline;
        if [LANCETS, MULLIONED].contains(&self.label.as_str()) || self.net_mullion().is_some() {
            return Method::Rule;
        }
        if !MODEL_WIDTHS.contains(&width) {
            return self.division().map_or(Method::Rule, |division| Method::Division(division.into()));
        }
        let cover = self.outline.pointed_cover();
        // A low head would cut off too much, and above all the panels of a Perpendicular one.
        let is_shown = cover.height - self.outline.height <= i32::from(self.label != PERPENDICULAR);
        // Tracery reaches about half the width below the springing, and there must be lights under that.
        if is_shown && cover.springing() >= width / 2 + 3 { Method::Model(cover) } else { Method::Rule }
    }

    /// What the window model is asked for on its behalf.
    fn requests(&self, seed: u64) -> Vec<TraceryRequest> {
        match self.method() {
            Method::Model(cover) => vec![TraceryRequest {
                outline: cover.framed(),
                width: cover.width as usize,
                label: self.label.clone(),
                lights: self.lights,
                seed,
            }],
            Method::Division(division) => {
                [&division.side].into_iter().chain(&division.middle).flat_map(|part| part.requests(seed)).collect()
            }
            Method::Rule => Vec::new(),
        }
    }

    /// As it is drawn where the model gives no answer.
    pub fn without_model(&self) -> Tracery {
        self.design(&mut std::iter::empty())
    }

    /// It takes one of the `answers` for each of its [`Self::requests`].
    fn design(&self, answers: &mut impl Iterator<Item = Option<Tokens>>) -> Tracery {
        let mut design = match self.method() {
            Method::Model(cover) => match answers.next().flatten().filter(|own| own.size() == cover.framed().size()) {
                Some(window) => Tracery::of_window(self.outline.clone(), &window),
                None => self.by_rule(),
            },
            Method::Division(division) => {
                let side = division.side.design(answers);
                let middle = division.middle.map(|middle| middle.design(answers));
                self.of_sub_arches(&division.bays, &side, middle.as_ref())
            }
            Method::Rule => self.by_rule(),
        };
        if self.outline.width > *MODEL_WIDTHS.end() {
            design = design.without_specks();
        }
        design.add_transoms(self.transoms);
        design
    }
}

/// A design for each commission. `source` is asked once, for all that it can draw.
pub fn draw_all(commissions: &[&Commission], seed: u64, source: &mut dyn TracerySource) -> Vec<Tracery> {
    let seeds = (0..).map(|index| seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(index));
    let requests = commissions.iter().zip(seeds).flat_map(|(commission, seed)| commission.requests(seed));
    let mut answers = source.draw(&Vec::from_iter(requests)).into_iter();
    commissions.iter().map(|commission| commission.design(&mut answers)).collect()
}
