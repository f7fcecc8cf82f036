//! Tracery for a wall one block thick, where it stands in the same layer as the glass.
//!
//! Panes join walls and whole blocks, but not the sides of stairs or slabs. So all of it is drawn in walls.

use lancet_parts::Token;

use super::arch::Archway;
use super::design::Tracery;
use super::ruled::is_mullion;
use super::{Commission, LANCETS, MULLIONED, PERPENDICULAR};

impl Commission {
    /// Every stone is a [`Token::WallPost`], but for those of the outline.
    pub fn flush(&self) -> Tracery {
        let Archway { width, height, .. } = self.outline;
        let springing = self.outline.springing();
        let is_straight = [MULLIONED, LANCETS, PERPENDICULAR].contains(&self.label.as_str());
        match self.net().filter(|_| !is_straight && height >= width + 2 && self.lights.is_none()) {
            Some(net) => self.of_stones(net.start, |x, y| net.is_stone(x, y)),
            None => {
                let lights = self.light_spans(if width <= 4 { &[1] } else { &[2, 1, 3] });
                let is_panelled = self.label == PERPENDICULAR && height >= width + 2;
                let shaft = if is_panelled { springing - self.choose(1, &[2, 3, 4]).unwrap_or(2) } else { springing };
                // Over the lights, each mullion gives way to two.
                let is_panel = |x: i32, y| y == shaft || (2 * x + 1 - width).abs() / 2 % 2 == 1 && y > shaft;
                self.of_stones(shaft, |x, y| match is_panelled && y >= shaft {
                    true => is_panel(x, y),
                    false => width != 4 && is_mullion(&lights, x),
                })
            }
        }
    }

    /// With its transoms in the lights, which are `shaft` high.
    fn of_stones(&self, shaft: i32, is_stone: impl Fn(i32, i32) -> bool) -> Tracery {
        let mut design = Tracery::empty(self.outline.clone());
        let transoms = Vec::from_iter(self.transoms.rows(shaft.max(0)));
        for [x, y] in self.outline.cells().filter(|&[x, y]| is_stone(x, y) || transoms.contains(&y)) {
            design.put(x, y, Token::WallPost);
        }
        design
    }

    /// `None` if it is too narrow for one.
    fn net(&self) -> Option<Net> {
        let Archway { width, height, .. } = self.outline;
        let spacings = [(2, 0), (2, 2), (3, 0), (3, 3), (1, 0)].map(|(reach, shift)| Net {
            width,
            reach,
            shift,
            ..Net::default()
        });
        // No mullion stands against a jamb or is doubled, and meshes of one block are only for the narrowest.
        let is_fit = |net: &Net| {
            let has_mesh = [0, net.reach].iter().all(|&distance| (0..width).any(|x| net.distance(x) == distance));
            let is_doubled = width % 2 == 0 && net.shift == 0;
            net.distance(0) > 0 && has_mesh && !is_doubled && (net.reach == 1) == (width == 3)
        };
        let net = self.choose(0, &Vec::from_iter(spacings.into_iter().filter(is_fit)))?;
        let dwell = self.choose(1, &[1, 2, 3])?;
        let tiers = self.choose(2, &[2, 1, 3])?;
        let start = (self.outline.springing() + 1 - tiers * (net.reach + dwell - 1)).max(2 * height / 3);
        Some(Net { dwell, start, ..net })
    }
}

impl Tracery {
    /// A wheel of walls in the round `outline`.
    pub fn flush_rose(outline: Archway, variant: u64) -> Self {
        let mut design = Self::empty(outline.clone());
        let radius = outline.width as f32 / 2.0;
        let hub = radius * [0.4, 0.6, 0.5][variant as usize % 3];
        for [x, y] in outline.cells() {
            let [across, up] = [2 * x + 1 - outline.width, 2 * y + 1 - outline.height].map(i32::abs);
            let distance = (across as f32).hypot(up as f32) / 2.0;
            let is_upright = across.min(up) == 0 && ((variant / 3).is_multiple_of(2) || radius > 5.0);
            let is_slanted = across == up && (variant / 3 % 2 == 1 || radius > 5.0 || across % 2 == 1);
            let is_spoke = (is_upright || is_slanted) && (distance > hub || radius < 3.0);
            if is_spoke || radius >= 3.0 && (distance - hub).abs() < 0.5 {
                design.put(x, y, Token::WallPost);
            }
        }
        design
    }
}

/// Mullions that fork, meet their neighbours' branches, and fork again.
#[derive(Clone, Copy, Default)]
struct Net {
    width: i32,
    /// Half the way from one mullion to the next.
    reach: i32,
    /// How far the first mullion is from the middle.
    shift: i32,
    /// For how many rows a bar runs upright between two forks.
    dwell: i32,
    /// The row of the first fork.
    start: i32,
}

impl Net {
    /// From the nearest mullion.
    fn distance(self, x: i32) -> i32 {
        let along = ((2 * x + 1 - self.width).abs() / 2 + self.shift) % (2 * self.reach);
        along.min(2 * self.reach - along)
    }

    fn is_stone(self, x: i32, y: i32) -> bool {
        let tier = self.reach + self.dwell - 1;
        let row = (y - self.start).rem_euclid(2 * tier);
        let spread = (row % tier + 1).min(self.reach);
        self.distance(x)
            == match row < tier {
                _ if y < self.start => 0,
                true => spread,
                false => self.reach - spread,
            }
    }
}
