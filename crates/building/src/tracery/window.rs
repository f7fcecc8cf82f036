//! A window by itself, of any width and with any head.

use lancet_blocks::Direction::North;
use lancet_blocks::Grid;
use lancet_parts::dataset::MAX_SIZE;
use lancet_parts::{Token, Tokens, light_row};
use lancet_support::random;
use rand::RngExt;

use super::{Arch, Archway, Commission, LANCETS, MULLIONED, PERPENDICULAR, ROSE, Tracery, TracerySource, Transoms};
use super::{LEAST_ROSE, WIDEST_WINDOW, draw_all};

/// The rows of the sill and of the top of the frame.
const FRAME: usize = 2;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadWindow {
    #[error("a {what} is from {least} to {WIDEST_WINDOW} wide, and not {width}")]
    Width { what: &'static str, width: usize, least: usize },
    #[error("with that width and head, a window is from {least} to {} high, and not {height}", MAX_SIZE[1])]
    Height { height: usize, least: usize },
    #[error("{lights} lights do not fit in a width of {width}. Ask for fewer, or for a wider window")]
    Lights { lights: usize, width: usize },
    #[error("a rose is round, and takes no {0}. Give only its width")]
    Rose(&'static str),
}

/// Whatever is `None` is as a mason would have it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WindowOrder {
    /// Between the jambs.
    pub width: Option<usize>,
    /// With the sill and the frame.
    pub height: Option<usize>,
    pub head: Option<Arch>,
    pub lights: Option<usize>,
    pub transoms: Option<usize>,
    pub has_hood: bool,
}

impl WindowOrder {
    /// For a window with the tracery of `label`.
    pub fn check(&self, label: &str) -> Result<(), BadWindow> {
        let width = self.width(label);
        let (what, least) = if label == ROSE { ("rose", LEAST_ROSE as usize) } else { ("window", 1) };
        if !(least..=WIDEST_WINDOW).contains(&width) {
            return Err(BadWindow::Width { what, width, least });
        }
        if label == ROSE {
            let given = [
                self.height.filter(|&height| height != width + FRAME).map(|_| "height"),
                self.head.filter(|&head| head != Arch::Round).map(|_| "head"),
                self.lights.map(|_| "lights"),
                self.transoms.map(|_| "transoms"),
            ];
            return given.into_iter().flatten().next().map_or(Ok(()), |what| Err(BadWindow::Rose(what)));
        }
        let least = Archway::new(self.head(label), width as i32, 0).height as usize + FRAME + 2;
        match (self.height, self.lights) {
            (Some(height), _) if !(least..=MAX_SIZE[1]).contains(&height) => Err(BadWindow::Height { height, least }),
            (_, Some(lights)) if light_row(width, lights).is_none() => Err(BadWindow::Lights { lights, width }),
            _ => Ok(()),
        }
    }

    /// It has passed [`Self::check`]. With a hood, it has a second layer in front.
    pub fn draw(&self, label: &str, seed: u64, source: &mut dyn TracerySource) -> Tokens {
        let variant = u64::from(random::stream(seed, "window", 0).random::<u32>());
        let width = self.width(label) as i32;
        if label == ROSE {
            let rose = Tracery::rose(width, variant);
            let soffit = rose.outline.cells().map(|point @ [x, y]| (point, rose.outline.token(x, y)));
            return self.hooded(rose.ringed(), rose.ring().chain(soffit));
        }
        let outline = Archway::new(self.head(label), width, self.opening_height(label));
        let transoms = self.transoms.map_or(Transoms::usual(label), Transoms::Exactly);
        let commission =
            Commission { lights: self.lights, transoms, variant, ..Commission::new(outline.clone(), label) };
        let face = draw_all(&[&commission], seed, source).pop().unwrap_or_else(|| commission.without_model());
        // A hood ends on a stop at each side. Over a square head it first drops by a block.
        let springing = outline.springing();
        let drop = [(springing, Token::SlabBottom), (springing - 1, Token::WallPost)];
        let ends = if springing == outline.height { &drop[..] } else { &[(springing - 1, Token::StairTop(North))] };
        let stops = ends.iter().flat_map(|&(y, token)| [-1, width].map(|x| ([x, y], token)));
        self.hooded(face.framed(), outline.hood().into_iter().chain(stops))
    }

    fn hooded(&self, face: Tokens, hood: impl Iterator<Item = ([i32; 2], Token)>) -> Tokens {
        let [width, height, _] = face.size();
        let depth = 1 + usize::from(self.has_hood);
        let mut window = Grid::from_fn([width, height, depth], |pos| if pos[2] == 0 { face[pos] } else { Token::Air });
        hood.filter(|_| self.has_hood)
            .for_each(|([x, y], token)| window[[(x + 1) as usize, (y + 1) as usize, 1]] = token);
        window
    }

    fn width(&self, label: &str) -> usize {
        let usual = if label == ROSE { 11 } else { 7 };
        let pitch = if label == MULLIONED { 2 } else { 3 };
        self.width.or(self.lights.map(|lights| (pitch * lights).saturating_sub(1))).unwrap_or(usual)
    }

    fn head(&self, label: &str) -> Arch {
        self.head.unwrap_or(match label {
            MULLIONED => Arch::Square,
            LANCETS => Arch::Lancet,
            _ => Arch::Pointed,
        })
    }

    fn opening_height(&self, label: &str) -> i32 {
        let width = self.width(label) as i32;
        let head = Archway::new(self.head(label), width, 0).height;
        let under_head = match label {
            MULLIONED => (width + 2).clamp(5, 7).max(width / 2),
            _ if width <= 4 => 2 * width + 3,
            PERPENDICULAR => 6 + width * 4 / 5,
            _ => 6 + width * 3 / 5,
        };
        let tiers = self.transoms.map_or(0, |count| 3 * count.min(MAX_SIZE[1]).saturating_sub(1) as i32);
        let usual = (head + under_head + tiers).min((MAX_SIZE[1] - FRAME) as i32);
        self.height.map_or(usual, |height| (height - FRAME) as i32)
    }
}
