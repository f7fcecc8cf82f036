//! Great windows, which a mason divides into sub-arches. Each of those is a smaller window.

use lancet_blocks::Grid;
use lancet_parts::{Token, light_row};

use super::arch::{Arch, Archway};
use super::design::{Tracery, open_runs};
use super::ruled::is_mullion;
use super::{Commission, MODEL_WIDTHS, PERPENDICULAR, Transoms};

/// The widest sub-arch, which is divided in its turn.
const WIDEST_HALF: i32 = 12;
/// The smallest rose that is set between sub-arches.
const LEAST_ROSE: i32 = 3;

/// Two sub-arches, with a pier between them or with a third sub-arch and two piers.
pub(super) struct Division {
    pub side: Commission,
    pub middle: Option<Commission>,
}

/// The width of a sub-arch, and its lights if those were asked for.
type Share = (i32, Option<usize>);

impl Commission {
    /// `None` if it is narrow enough to draw whole, or too low to divide.
    pub(super) fn division(&self) -> Option<Division> {
        let (side, middle) = self.choose(1, &self.shares())?;
        // Roses need more of the head than panels do.
        let is_panelled = self.label == PERPENDICULAR;
        let drop = if is_panelled { 0 } else { self.outline.width / 8 };
        let side = self.sub_arch(side, 0, -drop)?;
        // The middle one is as high as its neighbours under a rose, and higher where it is the widest.
        let middle = middle.map(|share @ (width, _)| {
            let rise = if width > side.outline.width || is_panelled { width / 2 } else { -drop };
            self.sub_arch(share, side.outline.width + 1, rise)
        });
        Some(Division { side, middle: middle.map_or(Some(None), |middle| middle.map(Some))? })
    }

    /// The ways to share out the width, the most usual first.
    fn shares(&self) -> Vec<(Share, Option<Share>)> {
        let width = self.outline.width;
        let half = Some((width - 1) / 2).filter(|half| width > *MODEL_WIDTHS.end() && *half <= WIDEST_HALF);
        let thirds = MODEL_WIDTHS.rev().map(|side| (side, width - 2 * side - 2));
        let mut thirds = Vec::from_iter(thirds.filter(|&(side, middle)| (2..=side + 2).contains(&middle)));
        // An even sub-arch has a doubled mullion, which looks heavy.
        thirds.sort_by_key(|&(side, middle)| (side % 2 == 0, side.abs_diff(middle)));
        let Some(wanted) = self.lights else {
            let thirds = thirds.into_iter().take(2).map(|(side, middle)| ((side, None), Some((middle, None))));
            let mut shares = Vec::from_iter(half.map(|half| ((half, None), None)).into_iter().chain(thirds));
            if self.label == PERPENDICULAR && width >= 17 && half.is_some() {
                shares.rotate_left(1);
            }
            return shares;
        };
        let holds = |width: i32, lights| light_row(width as usize, lights).is_some().then_some((width, Some(lights)));
        let halved = half.filter(|_| wanted.is_multiple_of(2)).and_then(|half| Some((holds(half, wanted / 2)?, None)));
        let in_three =
            thirds.into_iter().flat_map(|widths| (1..wanted.div_ceil(2)).map(move |lights| (widths, lights)));
        let in_three = in_three.filter_map(|((side, middle), lights)| {
            let pitch = |width: i32, lights: usize| 12 * (width + 1) / lights as i32;
            let unevenness = pitch(side, lights).abs_diff(pitch(middle, wanted - 2 * lights));
            Some((unevenness, (holds(side, lights)?, Some(holds(middle, wanted - 2 * lights)?))))
        });
        Vec::from_iter(halved.or(in_three.min_by_key(|&(unevenness, _)| unevenness).map(|(_, share)| share)))
    }

    /// It springs `rise` rows above the great arch, or as near to that as it fits.
    fn sub_arch(&self, (width, lights): Share, left: i32, rise: i32) -> Option<Self> {
        let head = Archway::new(Arch::Pointed, width, 0).height;
        let room_for_tracery = self.outline.height - self.outline.width / 4 - 1;
        let highest = (self.outline.springing() + head + rise).min(room_for_tracery);
        let fits = |own: &Archway| own.cells().all(|[x, y]| self.outline.contains(left + x, y + 1));
        let outline = (head + 1..=highest).rev().map(|height| Archway::new(Arch::Pointed, width, height)).find(fits)?;
        Some(Self { outline, lights, transoms: Transoms::NONE, ..self.clone() })
    }

    /// With `side` under both ends of its arch, and panels or roses between the heads.
    pub(super) fn of_sub_arches(&self, side: &Tracery, middle: Option<&Tracery>) -> Tracery {
        let Archway { width, height, .. } = self.outline;
        let mut head = GreatHead {
            design: Tracery::empty(self.outline.clone()),
            is_taken: Grid::filled([width as usize, height as usize, 1], false),
        };
        head.set(side, side.outline.frame(), [0, 0]);
        let pier = side.outline.width;
        let mut springing = side.outline.springing();
        if let Some(middle) = middle {
            head.set(middle, middle.outline.frame(), [pier + 1, 0]);
            springing = springing.max(middle.outline.springing());
        }
        let is_panelled = self.label == PERPENDICULAR;
        let top = if is_panelled && middle.is_some() { height } else { springing };
        (0..top).for_each(|y| head.merge(pier, y, Token::Full));
        if is_panelled {
            let tier = self.choose(3, &[4, 5, 3]).unwrap_or(4);
            head.fill_with_panels(side.outline.height + self.choose(2, &[0, 1]).unwrap_or(0), tier);
        } else {
            head.fill_with_roses(side.outline.springing(), self.variant / 5);
        }
        head.design.mended()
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

    /// The mullions run on up to the arch, with another from the point of each wide light. Between them are tiers of
    /// arched panels, each `tier` rows high, of which one ends at the row `datum`.
    fn fill_with_panels(&mut self, datum: i32, tier: i32) {
        let outline = self.design.outline.clone();
        let lights = open_runs(&Vec::from_iter((0..outline.width).map(|x| self.design.token(x, 0))));
        let halved = |[left, width]: [i32; 2]| match width {
            3.. if width % 2 == 1 => vec![[left, width / 2], [left + width / 2 + 1, width / 2]],
            _ => vec![[left, width]],
        };
        let panels = &Vec::from_iter(lights.into_iter().flat_map(halved));
        let mut lattice = Tracery::empty(outline.clone());
        for y in (0..outline.height).filter(|y| (y - datum).rem_euclid(tier) == 0) {
            for &[left, width] in panels {
                let is_clear =
                    |y| (left..left + width).all(|x| self.is_free(x, y) && self.design.token(x, y) == Token::Air);
                if is_clear(y) && is_clear(y - 1) && (left..left + width).any(|x| outline.contains(x, y + 1)) {
                    lattice.put_bar(left, width, y);
                }
            }
        }
        for [x, y] in outline.cells().filter(|[x, _]| 2 * x < outline.width) {
            if self.design.token(x, y) == Token::Air {
                self.merge(x, y, if is_mullion(panels, x) { Token::WallPost } else { lattice.token(x, y) });
            }
        }
    }

    /// The largest rose that fits under the point of the arch, and then a pair that rests on the stone beside it.
    fn fill_with_roses(&mut self, lowest: i32, variant: u64) {
        let Archway { width, height, .. } = self.design.outline;
        for is_central in [true, false] {
            let diameters = (LEAST_ROSE..=2 * width / 3).rev().filter(|own| (width - own) % 2 == 0 || !is_central);
            let placed = diameters.map(|diameter| Tracery::rose(diameter, variant)).find_map(|rose| {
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
