//! Tracery drawn by rule, for the windows that are too narrow, too low or too plain for the window model.

use lancet_blocks::Direction::{East, North, West};
use lancet_parts::{Token, drawn, light_row};

use super::arch::{Arch, Archway};
use super::design::{Tracery, open_runs};
use super::{Commission, LANCETS, MULLIONED, PERPENDICULAR};

/// The tracery of windows from 1 to 4 wide, from the springing down. Its last row goes on to the sill.
const NARROW: [&[&str]; 4] = [
    &[".", ". ^ .", ". # u .", ". . ^ ."],
    &["..", "LJ F7 ..", ".. F7 ..", ".. LJ F7 ..", "LJ F7 LJ F7 .."],
    &[
        "7_F .|.",
        "...",
        "^|^ .|.",
        "J^L F.7 ...",
        "L_J F.7 ...",
        "L.J ^#^ .|.",
        "... 7_F .|.",
        ".|. J^L F.7 ...",
        "7_F .|. ^|^ .|.",
        "7_F J^L F.7 ...",
    ],
    &[
        "^||^ .||.",
        "....",
        "7__F .||.",
        "J^^L F..7 ....",
        "L..J ^##^ .||.",
        ".JL. JF7L F..7 ....",
        "L__J F^^7 ....",
        "7__F J^^L F..7 ....",
    ],
];

impl Commission {
    pub(super) fn by_rule(&self) -> Tracery {
        let mut design = Tracery::empty(self.outline.clone());
        let is_square = self.outline.springing() == self.outline.height;
        match self.label.as_str() {
            MULLIONED => self.draw_mullioned(&mut design),
            LANCETS => draw_lancets(&mut design),
            _ if self.outline.width <= 4 && is_square => self.draw_mullioned(&mut design),
            _ if self.outline.width <= 4 => self.draw_narrow(&mut design),
            PERPENDICULAR => self.draw_panelled(&mut design),
            _ if self.outline.width == 5 && self.lights.is_none() && self.variant.is_multiple_of(3) => {
                draw_pair(&mut design)
            }
            _ => match self.net_mullion() {
                Some(mullion) => self.draw_net(&mut design, mullion),
                None => self.draw_bars(&mut design),
            },
        }
        design.mended()
    }

    /// One of `choices`, by the variant. Each `place` in a design chooses by itself, and variant 0 takes the first.
    pub(super) fn choose<T: Clone>(&self, place: u32, choices: &[T]) -> Option<T> {
        let number = self.variant / 7_u64.pow(place);
        choices.get(number as usize % choices.len().max(1)).cloned()
    }

    /// The left and the width of each light: as many as were asked for, or else of one of the `usual` widths.
    pub(super) fn light_spans(&self, usual: &[i32]) -> Vec<[i32; 2]> {
        let width = self.outline.width;
        if let Some(row) = self.lights.and_then(|lights| light_row(width as usize, lights)) {
            return open_runs(&row[1..]);
        }
        let is_even = |lights: &Vec<[i32; 2]>| {
            let [least, most] = lights.iter().fold([width, 0], |[a, b], &[_, own]| [a.min(own), b.max(own)]);
            lights.len() > 1 && most - least <= 1
        };
        let mut layouts = Vec::from_iter(usual.iter().map(|&usual| lights(width, usual)));
        let first = layouts.remove(0);
        layouts.retain(is_even);
        layouts.insert(0, first);
        self.choose(0, &layouts).unwrap_or_default()
    }

    /// Narrow lights that run up to the head, as in a Tudor house.
    fn draw_mullioned(&self, design: &mut Tracery) {
        let Archway { width, height, .. } = self.outline;
        let lights = self.light_spans(&[1, 2, 3]);
        let has_king_mullion = lights.len() >= 6 && self.choose(1, &[false, true]) == Some(true);
        if has_king_mullion && lights.len().is_multiple_of(2) {
            (0..height)
                .for_each(|y| [width / 2, (width - 1) / 2].into_iter().for_each(|x| design.put(x, y, Token::Full)));
        }
        put_mullions(design, &lights);
        let top = self.outline.springing() - 1;
        let has_heads = height >= 4 || lights.len() == 1 || self.choose(4, &[false, true]) == Some(true);
        let narrow_head = self.choose(2, &[Token::StairTop(North), Token::SlabTop]).unwrap_or(Token::SlabTop);
        let panel = self
            .choose(3, &[0, 2, 0, 3])
            .filter(|&rows| height >= 5 + rows && self.transoms.rows(top).next().is_none())
            .unwrap_or(0);
        for &[left, width] in lights.iter().filter(|_| has_heads && top > i32::from(lights.len() > 1)) {
            match width {
                1 => design.put(left, top, narrow_head),
                _ => design.put_head(left, width, top),
            }
            if panel > 0 {
                design.put_bar(left, width, top - panel);
            }
        }
    }

    fn draw_narrow(&self, design: &mut Tracery) {
        let Archway { width, height, .. } = self.outline;
        let springing = self.outline.springing();
        let mut heads = Vec::from_iter(NARROW[width as usize - 1].iter().map(|head| drawn(head)));
        heads.retain(|head| {
            let lights = open_runs(head.rows()[0]).len();
            let rows = head.size()[1] as i32;
            // A doubled mullion leaves little glass, so it needs a tall window.
            let has_room = rows == 1 || springing > rows && (width, lights) != (4, 2) || height >= rows + 5;
            has_room && self.lights.is_none_or(|wanted| wanted == lights)
        });
        let Some(head) = self.choose(0, &heads) else { return put_mullions(design, &self.light_spans(&[width])) };
        for [x, y] in self.outline.cells().filter(|&[_, y]| y < springing) {
            let row = (y + head.size()[1] as i32 - springing).max(0);
            design.put(x, y, head[[x as usize, row as usize, 0]]);
        }
    }

    /// Arched lights, and over them tiers of foiled circles.
    fn draw_bars(&self, design: &mut Tracery) {
        let Archway { height, .. } = self.outline;
        let springing = self.outline.springing();
        let lights = self.light_spans(&[2, 3, 1]);
        let drop = self.choose(1, &[3, 1, 2]).unwrap_or(3);
        let first = (springing - drop).max(height / 2).min(springing - 1);
        put_mullions(design, &lights);
        for &[left, width] in &lights {
            for y in (first..height - 1).step_by(3) {
                design.put_bar(left, width, y);
                let has_room = (left..left + width).all(|x| self.outline.token(x, y + 2) == Token::Air);
                if width > 1 && has_room {
                    design.put(left, y + 1, Token::StairBottom(West));
                    design.put(left + width - 1, y + 1, Token::StairBottom(East));
                }
            }
        }
    }
}

/// Two arched lights under an open head.
fn draw_pair(design: &mut Tracery) {
    let heads = design.outline.springing() - 1;
    (0..heads).for_each(|y| design.put(2, y, Token::WallPost));
    design.put(2, heads, Token::SlabBottom);
    [0, 3].into_iter().for_each(|left| design.put_head(left, 2, heads));
}

fn put_mullions(design: &mut Tracery, lights: &[[i32; 2]]) {
    for [x, y] in design.outline.clone().cells().filter(|&[x, _]| is_mullion(lights, x)) {
        design.put(x, y, Token::WallPost);
    }
}

pub(super) fn is_mullion(lights: &[[i32; 2]], x: i32) -> bool {
    !lights.iter().any(|[left, width]| (*left..left + width).contains(&x))
}

/// Each as high as the arch allows, in solid stone.
fn draw_lancets(design: &mut Tracery) {
    let outline = design.outline.clone();
    let lights = match outline.width {
        ..=4 => return,
        5 => return draw_pair(design),
        7 => vec![[0, 3], [4, 3]],
        width => lights(width, 2),
    };
    let lancets = Vec::from_iter(lights.iter().map(|&[left, width]| {
        let is_open = |y: &i32| (left..left + width).all(|x| outline.token(x, *y) == Token::Air);
        (left, Archway::new(Arch::Pointed, width, (0..outline.height).take_while(is_open).count() as i32))
    }));
    let eye = [outline.width / 2, outline.height - 2];
    for [x, y] in outline.cells() {
        let lancet = lancets.iter().find(|(left, lancet)| lancet.contains(x - left, y));
        let stone = match lancet {
            Some((left, lancet)) => lancet.token(x - left, y),
            None if lights.len() == 2 && outline.width % 2 == 1 && [x, y] == eye => Token::Air,
            None => Token::Full,
        };
        design.put(x, y, stone);
    }
}

/// The left and the width of each light, `usual` wide but for the middle one, with one mullion between each two.
pub(super) fn lights(width: i32, usual: i32) -> Vec<[i32; 2]> {
    let mut left = 0;
    let mut lights = Vec::new();
    while width - 2 * left > 2 * usual {
        lights.extend([[left, usual], [width - left - usual, usual]]);
        left += usual + 1;
    }
    lights.extend((width > 2 * left).then_some([left, width - 2 * left]));
    lights
}
