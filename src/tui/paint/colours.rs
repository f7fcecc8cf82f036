//! What the terminal can show. Text keeps to its 16 named colours, which suit any theme.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Style};

pub const ACCENT: Style = Style::new().cyan();
pub const CHOSEN: Style = Style::new().cyan().reversed();
pub const QUIET: Style = Style::new().dim();
pub const GOOD: Style = Style::new().green();
pub const FAULT: Style = Style::new().red();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colours {
    True,
    Indexed,
    None,
}

impl Colours {
    pub fn detect() -> Self {
        let variable = |name| std::env::var(name).unwrap_or_default();
        match variable("COLORTERM").as_str() {
            _ if !variable("NO_COLOR").is_empty() => Self::None,
            "truecolor" | "24bit" => Self::True,
            // Its consoles have had them since Windows 10, and do not say so.
            _ if cfg!(windows) => Self::True,
            _ => Self::Indexed,
        }
    }

    pub fn name(self) -> &'static str {
        ["24-bit colour", "256 colours", "no colour"][self as usize]
    }

    pub fn nearest(self, rgb @ [red, green, blue]: [u8; 3]) -> Color {
        match self {
            Self::True => Color::Rgb(red, green, blue),
            Self::Indexed => Color::Indexed(nearest_index(rgb)),
            Self::None => Color::Reset,
        }
    }

    /// What the terminal shows for `rgb`, so that pixels can match the cells beside them.
    pub(super) fn shown(self, rgb: [u8; 3]) -> [u8; 3] {
        match (self, nearest_index(rgb) - 16) {
            (Self::True, _) => rgb,
            (_, grey @ 216..) => [8 + 10 * (grey - 216); 3],
            (_, cube) => [cube / 36, cube / 6 % 6, cube % 6].map(level),
        }
    }

    /// Takes the colours out of a frame if none may be shown. Under `NO_COLOR` crossterm writes each
    /// change of colour as a full reset, which would also wipe the reverse video that marks a choice.
    pub(super) fn limit(self, buffer: &mut Buffer) {
        if self == Self::None {
            buffer.set_style(buffer.area, Style::new().fg(Color::Reset).bg(Color::Reset));
        }
    }
}

fn level(step: u8) -> u8 {
    if step == 0 { 0 } else { 55 + 40 * step }
}

/// The nearer of the best in xterm's 6×6×6 cube and the best of its 24 greys.
fn nearest_index(rgb: [u8; 3]) -> u8 {
    let steps = rgb.map(|channel| if channel < 48 { 0 } else { (channel.max(75) - 35) / 40 });
    let mean = rgb.iter().map(|&channel| u16::from(channel)).sum::<u16>() / 3;
    let grey = (mean.saturating_sub(3) / 10).min(23) as u8;
    let error =
        |shown: [u8; 3]| (0..3).map(|channel| u32::from(shown[channel].abs_diff(rgb[channel])).pow(2)).sum::<u32>();
    if error([8 + 10 * grey; 3]) <= error(steps.map(level)) {
        232 + grey
    } else {
        16 + 36 * steps[0] + 6 * steps[1] + steps[2]
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn colours_find_their_xterm_numbers() {
        assert_eq!(
            [[255, 0, 0], [0, 95, 135], [128, 127, 129], [255; 3]].map(super::nearest_index),
            [196, 24, 244, 231]
        );
    }
}
