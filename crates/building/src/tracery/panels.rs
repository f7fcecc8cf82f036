//! Perpendicular tracery: mullions that run up to the arch, with tiers of arched panels between them.

use std::ops::RangeInclusive;

use lancet_parts::Token;

use super::arch::{Arch, Archway};
use super::bays::{Bay, Bays};
use super::design::Tracery;
use super::ruled::is_mullion;
use super::{Commission, MODEL_WIDTHS};

/// The narrowest bay that gets an arch of its own.
const LEAST_SUB_ARCH: i32 = 5;

impl Commission {
    pub(super) fn draw_panelled(&self, design: &mut Tracery) {
        let Archway { width, height, .. } = self.outline;
        let bays = (width > *MODEL_WIDTHS.end()).then(|| self.bays()).flatten();
        let lights = bays.as_ref().map_or_else(|| self.light_spans(&[2, 3, 1]), |bays| bays.lights.clone());
        let springing = self.outline.springing();
        let drop = self.choose(2, &[0, 1]).unwrap_or(0);
        let heads = ((springing - 2).min(height - 2 - width / 2) - drop).max(height / 2).min(springing - 1);

        for [x, y] in self.outline.cells() {
            if bays.as_ref().is_some_and(|bays| bays.is_pier(x)) {
                design.merge(x, y, Token::Full);
            } else if is_mullion(&lights, x) {
                design.put(x, y, Token::WallPost);
            }
        }
        for &[left, width] in &lights {
            design.put_pointed_head(left, width, heads);
            design.put_capitals(left, width, heads);
        }
        let tier = self.choose(3, &[4, 5, 6]).unwrap_or(4);
        // The first tier of panels ends where the ribs spring.
        let ribs = bays.as_ref().map_or_else(Vec::new, |bays| self.ribs(bays, heads + 2..=heads + tier + 1));
        for (left, rib) in &ribs {
            for ([x, y], token) in rib.hood().into_iter().filter(|&([x, _], _)| (0..rib.width).contains(&x)) {
                design.merge(left + x, y, token);
            }
        }

        // A supermullion rises from the point of each wide light.
        let halved = |[left, width]: [i32; 2]| match width {
            3.. if width % 2 == 1 => vec![[left, width / 2], [left + width / 2 + 1, width / 2]],
            _ => vec![[left, width]],
        };
        let panels = Vec::from_iter(lights.into_iter().flat_map(halved));
        for [x, y] in self.outline.cells().filter(|&[x, y]| y > heads && is_mullion(&panels, x)) {
            design.put(x, y, Token::WallPost);
        }
        for &[left, width] in &panels {
            let rib = ribs.iter().find(|(start, rib)| (*start..start + rib.width).contains(&left));
            // Bars that ended on a rib would leave slivers.
            let crosses_rib = |y: &i32| rib.is_some_and(|(_, rib)| (rib.springing()..=rib.height).contains(y));
            for y in (heads + tier..height).step_by(tier as usize).filter(|y| !crosses_rib(y)) {
                let is_open = |y| (left..left + width).any(|x| design.token(x, y) == Token::Air);
                if is_open(y - 1) && is_open(y) {
                    design.put_head(left, width, y);
                    design.put_capitals(left, width, y);
                }
            }
        }
    }

    /// An arch over each side bay, and in some variants over the middle one, with its left. Each has the highest of the
    /// `springings` that fits.
    fn ribs(&self, bays: &Bays, springings: RangeInclusive<i32>) -> Vec<(i32, Archway)> {
        let rib = |Bay { left, width, .. }: Bay| {
            let rise = Archway::new(Arch::Pointed, width, 0).height;
            let mut arches =
                springings.clone().rev().map(|springing| Archway::new(Arch::Pointed, width, springing + rise));
            Some((left, arches.find(|own| own.cells().all(|[x, y]| self.outline.contains(left + x, y)))?))
        };
        let right = Bay { left: self.outline.width - bays.side.width, ..bays.side };
        let middle = bays.middle.filter(|_| self.choose(4, &[false, true]) == Some(true));
        [bays.side, right].into_iter().chain(middle).filter(|bay| bay.width >= LEAST_SUB_ARCH).filter_map(rib).collect()
    }
}
