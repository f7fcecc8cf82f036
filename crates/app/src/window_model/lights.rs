//! Setting out a window's lights before the model draws its head, as a mason does.
//!
//! Left to itself, the starter model gives most outlines two wide lights, and heads that sit on no arches.

use lancet_blocks::Grid;
use lancet_parts::{Token, Tokens, drawn};

/// One way to divide an opening.
struct Lights {
    /// The row of their arches.
    arches: &'static str,
    /// Each row under that.
    mullions: &'static str,
    /// How many rows the arches are below the top of the frame, in a short window and in a tall one.
    depths: [usize; 2],
}

/// For each width, the first is the usual one.
const LIGHTS: [Lights; 6] = [
    Lights { arches: "F7_F7", mullions: "..|..", depths: [4, 5] },
    Lights { arches: "^#F7#^", mullions: ".|..|.", depths: [5, 6] },
    Lights { arches: "F7#^#F7", mullions: "..|.|..", depths: [5, 7] },
    Lights { arches: "F.7_F.7", mullions: "...|...", depths: [6, 8] },
    Lights { arches: "F7#F7#F7", mullions: "..|..|..", depths: [6, 7] },
    Lights { arches: "F7#F^7#F7", mullions: "..|...|..", depths: [6, 8] },
];

/// Perpendicular lights are narrow, and their mullions run on up to the arch.
const PANELS: [Lights; 5] = [
    Lights { arches: "^#^#^", mullions: ".|.|.", depths: [4, 6] },
    Lights { arches: "^#F7#^", mullions: ".|..|.", depths: [5, 7] },
    Lights { arches: "^#^#^#^", mullions: ".|.|.|.", depths: [5, 8] },
    Lights { arches: "F7#F7#F7", mullions: "..|..|..", depths: [6, 8] },
    Lights { arches: "^#^#^#^#^", mullions: ".|.|.|.|.", depths: [6, 9] },
];

/// A window that has been begun.
pub struct Begun {
    pub window: Tokens,
    /// How many of its rows are finished, from the bottom.
    pub rows: usize,
}

impl Begun {
    /// The cells that the model must leave as they are.
    pub fn kept(&self) -> Grid<bool> {
        Grid::from_fn(self.window.size(), |pos @ [_, y, _]| y < self.rows || self.window[pos] != Token::Air)
    }
}

/// `frame` with its mullions and the arches of its lights, if it is 5 to 9 wide and has room for them.
///
/// `None` too if there is no way to set out the `count` of lights that was asked for.
pub fn set_out(frame: &Tokens, style: &str, count: Option<usize>) -> Option<Begun> {
    let [width, height, _] = frame.size();
    let is_panelled = style.eq_ignore_ascii_case("perpendicular");
    let fits = |lights: &&Lights| lights.arches.len() + 2 == width && lights.depths[0] + 4 <= height;
    let is_as_asked = |lights: &&Lights| count.is_none_or(|count| count == lights.mullions.split('|').count());
    let lights = if is_panelled { &PANELS[..] } else { &LIGHTS }.iter().filter(is_as_asked).find(fits)?;

    let [arches, mullions] = [lights.arches, lights.mullions].map(drawn);
    let row = height - 1 - (2 * height / 5).clamp(lights.depths[0], lights.depths[1]);
    let is_in_opening = |x: usize, y: usize| (1..=y).all(|below| frame[[x, below, 0]] == Token::Air);
    let window = Tokens::from_fn(frame.size(), |pos @ [x, y, _]| match y {
        _ if y == 0 || !is_in_opening(x, y) => frame[pos],
        _ if y < row => mullions[[x - 1, 0, 0]],
        _ if y == row => arches[[x - 1, 0, 0]],
        _ if is_panelled && y <= row + 2 => mullions[[x - 1, 0, 0]],
        _ => Token::Air,
    });
    Some(Begun { window, rows: row + 1 })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame(rows: &str) -> Tokens {
        drawn(&format!("..J#L.. .JF.7L. JF...7L {rows} #nnnnn#"))
    }

    #[test]
    fn the_lights_are_drawn_and_the_head_is_left_open() {
        let begun = |style| set_out(&frame(&"#.....# ".repeat(4)), style, None).map(|begun| (begun.window, begun.rows));
        assert_eq!(begun("flowing"), Some((frame("#.....# #F7_F7# #..|..# #..|..#"), 4)));
        let panelled = drawn("..J#L.. .JF.7L. JF|.|7L #.|.|.# #^#^#^# #.|.|.# #.|.|.# #nnnnn#");
        assert_eq!(begun("perpendicular"), Some((panelled, 4)));
    }

    #[test]
    fn a_squat_window_is_left_to_the_model() {
        assert!(set_out(&frame("#.....# #.....#"), "flowing", None).is_none());
    }
}
