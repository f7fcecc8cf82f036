//! Great windows, which a mason divides into sub-arches. Each of those is a smaller window.

use lancet_blocks::Grid;
use lancet_parts::Token;

use super::arch::{Arch, Archway};
use super::bays::{Bay, Bays};
use super::design::Tracery;
use super::{Commission, LEAST_ROSE, MODEL_WIDTHS, PERPENDICULAR, Transoms};

/// A sub-arch over each bay.
pub(super) struct Division {
    pub bays: Bays,
    pub side: Commission,
    pub middle: Option<Commission>,
}

impl Commission {
    /// `None` if it is narrow enough to draw whole, too low to divide, or Perpendicular.
    pub(super) fn division(&self) -> Option<Division> {
        let is_great = self.outline.width > *MODEL_WIDTHS.end() && self.label != PERPENDICULAR;
        let bays = is_great.then(|| self.bays())??;
        // Over three sub-arches there is room for three roses, if they take some from under the springing.
        let is_threefold = bays.middle.is_some_and(|middle| middle.lights > 1);
        let drop = self.outline.width / if is_threefold { 8 } else { 16 } + self.choose(2, &[0, 1]).unwrap_or(0);
        let side = self.sub_arch(bays.side, self.outline.springing() - drop)?;
        let middle = match bays.middle {
            Some(bay) => Some(self.sub_arch(bay, side.outline.springing())?),
            None => None,
        };
        Some(Division { bays, side, middle })
    }

    /// It springs at the row `springing`, or as near to that as it fits.
    fn sub_arch(&self, Bay { left, width, lights }: Bay, springing: i32) -> Option<Self> {
        let head = Archway::new(Arch::Pointed, width, 0).height;
        let room_for_tracery = self.outline.height - self.outline.width / 4 - 1;
        let highest = (springing + head).min(room_for_tracery);
        let fits = |own: &Archway| own.cells().all(|[x, y]| self.outline.contains(left + x, y + 1));
        let outline = (head + 1..=highest).rev().map(|height| Archway::new(Arch::Pointed, width, height)).find(fits)?;
        // A lone light is a plain lancet, which is the first of the narrow designs.
        let variant = if lights == 1 { 0 } else { self.variant };
        Some(Self { outline, lights: Some(lights), transoms: Transoms::NONE, variant, ..self.clone() })
    }

    /// With `side` under both ends of its arch, and roses between the heads.
    pub(super) fn of_sub_arches(&self, bays: &Bays, side: &Tracery, middle: Option<&Tracery>) -> Tracery {
        let Archway { width, height, .. } = self.outline;
        let mut head = GreatHead {
            design: Tracery::empty(self.outline.clone()),
            is_taken: Grid::filled([width as usize, height as usize, 1], false),
        };
        head.set(side, side.outline.frame(), [0, 0]);
        if let Some((middle, bay)) = middle.zip(bays.middle) {
            head.set(middle, middle.outline.frame(), [bay.left, 0]);
        }
        head.fill_with_roses(side.outline.springing(), self.variant / 5);
        head.design.mended()
    }
}

/// One that can be made out among other tracery. Middling roses are clear only if they have a middle column.
fn clear_rose(diameter: i32, variant: u64) -> Option<Tracery> {
    match diameter {
        ..=8 => Some(Tracery::rose(diameter, 0)),
        9 | 11 => Some(Tracery::rose(diameter, variant % 2 * 2)),
        10 | 12 => None,
        _ => Some(Tracery::rose(diameter, variant)),
    }
}

/// A great window while it is filled. Whatever is done on its left is mirrored on its right.
struct GreatHead {
    design: Tracery,
    /// The cells inside a sub-arch or a rose.
    is_taken: Grid<bool>,
}

impl GreatHead {
    fn is_free(&self, x: i32, y: i32) -> bool {
        self.design.outline.contains(x, y) && !self.is_taken[[x as usize, y as usize, 0]]
    }

    fn merge(&mut self, x: i32, y: i32, token: Token) {
        if self.is_free(x, y) {
            self.design.merge(x, y, token);
            self.design.merge(self.design.outline.width - 1 - x, y, token.mirrored());
        }
    }

    /// Sets in a smaller window, with the stones of its `frame`.
    fn set(&mut self, part: &Tracery, frame: impl Iterator<Item = ([i32; 2], Token)>, [left, bottom]: [i32; 2]) {
        frame.for_each(|([x, y], token)| self.merge(left + x, bottom + y, token));
        let last = self.design.outline.width - 1;
        let outline = self.design.outline.clone();
        for [x, y] in
            part.outline.cells().filter(|[x, y]| 2 * (left + x) <= last && outline.contains(left + x, bottom + y))
        {
            self.merge(left + x, bottom + y, part.token(x, y));
            for x in [left + x, last - left - x] {
                self.is_taken[[x as usize, (bottom + y) as usize, 0]] = true;
            }
        }
    }

    /// The largest rose that fits under the point of the arch, and then a pair that rests on the stone beside it.
    fn fill_with_roses(&mut self, lowest: i32, variant: u64) {
        let Archway { width, height, .. } = self.design.outline;
        for is_central in [true, false] {
            let diameters = (LEAST_ROSE..=width / 2 + 1).rev().filter(|own| (width - own) % 2 == 0 || !is_central);
            let placed = diameters.filter_map(|diameter| clear_rose(diameter, variant)).find_map(|rose| {
                let spare = width - rose.outline.width;
                let lefts = if is_central { spare / 2..spare / 2 + 1 } else { 0..width / 2 - rose.outline.width };
                let mut corners = (lowest..height)
                    .map(|row| if is_central { lowest + height - 1 - row } else { row })
                    .flat_map(|bottom| lefts.clone().map(move |left| [left, bottom]));
                Some((corners.find(|&corner| self.has_room(&rose, corner))?, rose))
            });
            placed.into_iter().for_each(|(corner, rose)| self.set(&rose, rose.ring(), corner));
        }
    }

    /// Its rim may cut a little into the stone that is there.
    fn has_room(&self, rose: &Tracery, [left, bottom]: [i32; 2]) -> bool {
        let open = || rose.outline.cells().filter(|&[x, y]| rose.outline.token(x, y) == Token::Air);
        let is_clear = |&[x, y]: &[i32; 2]| self.design.token(left + x, bottom + y) == Token::Air;
        open().all(|[x, y]| self.is_free(left + x, bottom + y))
            && open().filter(|point| !is_clear(point)).count() <= (rose.outline.width as usize - 3) * 3 / 4
    }
}
