//! Reticulated and intersecting tracery in a great window: each mullion forks, and its branches meet their neighbours'.

use lancet_blocks::Direction::{East, West};
use lancet_parts::Token;

use super::arch::Archway;
use super::design::{Tracery, open_runs};
use super::{Commission, INTERSECTING, MODEL_WIDTHS, RETICULATED};

/// From one mullion to the next. Only at this pitch does a point lie over the middle of each light.
const PITCH: i32 = 4;

impl Commission {
    /// The x of one mullion, if it is to have a net. Its outer lights may be a block narrower than the rest.
    ///
    /// An even width has the net of the odd one below it, with the middle column doubled.
    pub(super) fn net_mullion(&self) -> Option<i32> {
        let width = (self.outline.width - 1) | 1;
        let is_net = [RETICULATED, INTERSECTING].contains(&self.label.as_str());
        let mullion = if width % PITCH == 3 { 3 } else { 2 };
        let lights = (width + PITCH - 1) as usize / PITCH as usize;
        let is_fit = width > *MODEL_WIDTHS.end() && self.outline.springing() > PITCH;
        (is_net && is_fit && self.lights.is_none_or(|asked| asked == lights)).then_some(mullion)
    }

    pub(super) fn draw_net(&self, design: &mut Tracery, mullion: i32) {
        let Archway { width, height, .. } = self.outline;
        let mut y = self.outline.springing() - self.choose(0, &[2, 1, 3]).unwrap_or(2);
        let put_row = |design: &mut Tracery, y: i32, mullion: i32, row: [Token; PITCH as usize]| {
            let column = |x: i32| x - i32::from(width % 2 == 0 && 2 * x >= width);
            (0..width).for_each(|x| design.put(x, y, row[(column(x) - mullion).rem_euclid(PITCH) as usize]));
        };
        let posts = [Token::WallPost, Token::Air, Token::Air, Token::Air];
        let fork = [Token::SlabBottom, Token::StairTop(West), Token::Air, Token::StairTop(East)];
        let points = [Token::Air, Token::StairBottom(East), Token::SlabTop, Token::StairBottom(West)];

        (0..y).for_each(|y| put_row(design, y, mullion, posts));
        let lights = open_runs(&Vec::from_iter((0..width).map(|x| design.token(x, 0))));
        lights.into_iter().for_each(|[left, width]| design.put_pointed_head(left, width, y));

        // The rows for which bars run upright in each tier. Intersecting ones lean more as they rise, as the arch does.
        let stilts: &[&[i32]] = match self.label.as_str() {
            RETICULATED => &[&[1], &[2], &[2, 1], &[1, 2, 1]],
            _ => &[&[2, 1, 0], &[1, 0], &[3, 1, 0], &[2, 0]],
        };
        let stilts = self.choose(1, stilts).unwrap_or(stilts[0]);
        for tier in 0.. {
            let mullion = mullion + tier * PITCH / 2;
            put_row(design, y, mullion, fork);
            put_row(design, y + 1, mullion, points);
            let next = y + 2 + stilts[(tier as usize).min(stilts.len() - 1)];
            (y + 2..next).for_each(|y| put_row(design, y, mullion + PITCH / 2, posts));
            y = next;
            if y >= height {
                break;
            }
        }
    }
}
