//! Tracery drawn by rule.

use lancet_blocks::Direction::{East, North, West};
use lancet_blocks::Grid;
use lancet_parts::{Token, Tokens, drawn};

use super::arch::{Arch, Archway};

/// The label for a group of graded lancets, which the window model does not draw.
pub const LANCETS: &str = "lancets";
/// The label whose bars all run straight up.
pub const PERPENDICULAR: &str = "perpendicular";

/// Round windows, each with its outline and its tracery.
const ROSES: [[&str; 2]; 5] = [
    ["F.7 ... L.J", "F.7 ... L.J"],
    ["#F.7# F...7 ..... L...J #L.J#", "#F|7# F.|.7 ++#++ L.|.J #L|J#"],
    [
        "#F^.^7# F.....7 ....... ....... ....... L.....J #L_._J#",
        "#F^|^7# F7L|JF7 ..F^7.. +++.+++ ..L_J.. LJF|7LJ #L_|_J#",
    ],
    [
        "##F^.^7## #F.....7# F.......7 ......... ......... ......... L.......J #L.....J# ##L_._J##",
        "##F^|^7## ##L.|.J## F7#L|J#F7 ..7F^7F.. ++++.++++ ..JL_JL.. LJ#F|7#LJ ##F.|.7## ##L_|_J##",
    ],
    [
        "###F^.^7### ##F.....7## #F.......7# F.........7 ........... ........... ........... L.........J \
         #L.......J# ##L.....J## ###L_._J###",
        "###F^|^7### ##F..|..7## #F7L.|.JF7# F..7L#JF..7 ...JF.7L... +++#...#+++ ...7L.JF... L..JF#7L..J \
         #LJF.|.7LJ# ##L..|..J## ###L_|_J###",
    ],
];

/// An opening and the stonework in it.
#[derive(Clone, Debug)]
pub struct Tracery {
    pub outline: Archway,
    bars: Tokens,
}

impl Tracery {
    pub fn empty(outline: Archway) -> Self {
        let size = [outline.width as usize, outline.height as usize, 1];
        Self { bars: Grid::from_fn(size, |[x, y, _]| outline.token(x as i32, y as i32)), outline }
    }

    /// With the tracery of `window`, which is framed as [`Archway::framed`] is.
    pub fn of_window(outline: Archway, window: &Tokens) -> Self {
        let mut design = Self::empty(outline.clone());
        for [x, y] in outline.cells() {
            let token = window[[x as usize + 1, y as usize + 1, 0]];
            if !token.is_open() {
                design.bars[[x as usize, y as usize, 0]] = token;
            }
        }
        design
    }

    /// The largest rose that is no wider than `width`. All are of odd widths.
    pub fn rose(width: i32) -> Option<Self> {
        let [outline, bars] =
            ROSES.iter().rev().map(|rose| rose.map(drawn)).find(|rose| rose[0].size()[0] as i32 <= width)?;
        Some(Self { outline: Archway::of_head(outline, 0), bars })
    }

    pub fn by_rule(outline: Archway, label: &str) -> Self {
        let mut design = Self::empty(outline);
        match label {
            _ if design.outline.springing() == design.outline.height => design.draw_mullioned(),
            LANCETS => design.draw_lancets(),
            _ if matches!((design.outline.width, design.outline.height), (3, 4..) | (4, 7..)) => design.draw_fork(),
            _ if design.outline.width <= 4 => {}
            _ if design.outline.width == 5 && label != PERPENDICULAR => design.draw_pair(),
            _ => design.draw_bars(label == PERPENDICULAR),
        }
        design
    }

    /// Two windows like `half` under one arch, with panels or a rose between their heads.
    pub fn of_halves(outline: Archway, half: &Self, label: &str) -> Self {
        let mut design = Self::empty(outline);
        let Archway { width, height, .. } = design.outline;
        let sub_arch = &half.outline;
        let is_spandrel = |x: i32, y: i32| {
            let x = x.min(width - 1 - x);
            !sub_arch.contains(x, y) && !sub_arch.is_frame(x, y) && y >= sub_arch.springing()
        };
        for [x, y] in design.outline.clone().cells() {
            let from_jamb = x.min(width - 1 - x);
            let hand = |token: Token| if x == from_jamb { token } else { token.mirrored() };
            if sub_arch.contains(from_jamb, y) {
                design.put(x, y, hand(half.token(from_jamb, y)));
            } else if from_jamb >= sub_arch.width && y < sub_arch.springing() {
                design.put(x, y, Token::Full);
            }
        }
        for ([x, y], token) in sub_arch.frame() {
            let token = if x >= sub_arch.width { Token::Full } else { token };
            design.put(x, y, token);
            design.put(width - 1 - x, y, token.mirrored());
        }
        let rose = Self::rose((height - sub_arch.springing() - 2).min(sub_arch.width).min(7));
        match rose.filter(|_| label != PERPENDICULAR && width % 2 == 1) {
            Some(rose) => {
                let left = (width - rose.outline.width) / 2;
                let bottom = (sub_arch.height - 1).min(height - rose.outline.height - 1);
                for [x, y] in design.outline.clone().cells().filter(|&[x, y]| is_spandrel(x, y)) {
                    if rose.outline.contains(x - left, y - bottom) || rose.outline.is_frame(x - left, y - bottom) {
                        design.put(x, y, rose.token(x - left, y - bottom));
                    }
                }
            }
            None => {
                for [x, y] in design.outline.clone().cells().filter(|&[x, y]| is_spandrel(x, y)) {
                    let is_mullion = (2 * x + 1 - width).abs() / 2 % 2 == 0;
                    let is_tier = y == sub_arch.height + 1;
                    design.put(
                        x,
                        y,
                        if is_mullion {
                            Token::WallPost
                        } else if is_tier {
                            Token::SlabTop
                        } else {
                            Token::Air
                        },
                    );
                }
            }
        }
        design
    }

    /// A full block outside the opening.
    pub fn token(&self, x: i32, y: i32) -> Token {
        if self.outline.contains(x, y) { self.bars[[x as usize, y as usize, 0]] } else { Token::Full }
    }

    /// Crosses tall lights with a row of little arches.
    pub fn add_transom(&mut self) {
        let row = |y| Vec::from_iter((0..self.outline.width).map(|x| self.token(x, y)));
        let lights = row(0);
        let shaft = (0..self.outline.height).take_while(|&y| row(y) == lights).count() as i32;
        if shaft >= 9 && lights.contains(&Token::WallPost) {
            let mut left = 0;
            for run in lights.chunk_by(|a, b| a == b) {
                if run[0] == Token::Air {
                    self.put_head(left, run.len() as i32, shaft / 2);
                }
                left += run.len() as i32;
            }
        }
    }

    /// Only where the opening is still empty.
    fn put(&mut self, x: i32, y: i32, token: Token) {
        if self.token(x, y) == Token::Air {
            self.bars[[x as usize, y as usize, 0]] = token;
        }
    }

    /// The arch of one light.
    fn put_head(&mut self, left: i32, width: i32, y: i32) {
        for x in 0..width {
            let token = match x {
                0 if width > 1 => Token::StairTop(West),
                _ if x == width - 1 && width > 1 => Token::StairTop(East),
                _ => Token::SlabTop,
            };
            self.put(left + x, y, token);
        }
    }

    fn put_mullions(&mut self, lights: &[[i32; 2]], token: Token) {
        for [x, y] in self.outline.clone().cells() {
            if !lights.iter().any(|[left, width]| (*left..left + width).contains(&x)) {
                self.put(x, y, token);
            }
        }
    }

    /// Narrow lights under a square head.
    fn draw_mullioned(&mut self) {
        let Archway { width, height, .. } = self.outline;
        let lights = lights(width, 1);
        self.put_mullions(&lights, Token::WallPost);
        for &[left, width] in &lights {
            match width {
                _ if height < 4 => {}
                1 => self.put(left, height - 1, Token::StairTop(North)),
                _ => self.put_head(left, width, height - 1),
            }
        }
    }

    /// Two narrow lights under an eye.
    fn draw_fork(&mut self) {
        let heads = self.outline.springing() - 1;
        let last = self.outline.width - 1;
        for x in 1..last {
            (0..=heads).for_each(|y| self.put(x, y, Token::WallPost));
        }
        [0, last].into_iter().for_each(|x| self.put(x, heads, Token::SlabTop));
    }

    /// Two arched lights under an open head.
    fn draw_pair(&mut self) {
        let heads = self.outline.springing() - 1;
        (0..heads).for_each(|y| self.put(2, y, Token::WallPost));
        self.put(2, heads, Token::SlabBottom);
        [0, 3].into_iter().for_each(|left| self.put_head(left, 2, heads));
    }

    /// Arched lights, and over them tiers of panels or of foiled circles.
    fn draw_bars(&mut self, has_panels: bool) {
        let lights = lights(self.outline.width, 2);
        let first = (self.outline.springing() - 3).max(self.outline.height / 2).min(self.outline.springing() - 1);
        self.put_mullions(&lights, Token::WallPost);
        for &[left, width] in &lights {
            for y in (first..self.outline.height - 1).step_by(3) {
                self.put_head(left, width, y);
                let has_room = (left..left + width).all(|x| self.outline.token(x, y + 2) == Token::Air);
                if !has_panels && width > 1 && has_room {
                    self.put(left, y + 1, Token::StairBottom(West));
                    self.put(left + width - 1, y + 1, Token::StairBottom(East));
                }
            }
        }
    }

    /// Each as high as the arch allows, in solid stone.
    fn draw_lancets(&mut self) {
        let outline = self.outline.clone();
        let lights = match outline.width {
            ..=4 => return,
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
            self.put(x, y, stone);
        }
    }
}

/// The left and the width of each light, `usual` wide but for the middle one, with one mullion between each two.
fn lights(width: i32, usual: i32) -> Vec<[i32; 2]> {
    let mut left = 0;
    let mut lights = Vec::new();
    while width - 2 * left > 2 * usual {
        lights.extend([[left, usual], [width - left - usual, usual]]);
        left += usual + 1;
    }
    lights.extend((width > 2 * left).then_some([left, width - 2 * left]));
    lights
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lights_share_the_width_evenly() {
        assert_eq!(lights(8, 2), [[0, 2], [6, 2], [3, 2]]);
        assert_eq!(lights(5, 2), [[0, 2], [3, 2]]);
        assert_eq!(lights(4, 1), [[0, 1], [3, 1]]);
    }

    #[test]
    fn roses_are_square_and_symmetric() {
        for width in [3, 5, 7, 9, 11] {
            let rose = Tracery::rose(width + 1).unwrap();
            assert_eq!([rose.outline.width, rose.outline.height], [width; 2]);
            assert!(lancet_parts::is_symmetric(&rose.bars));
        }
    }
}
