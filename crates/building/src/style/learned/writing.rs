//! Sections as the drawings of a style's file.

use std::collections::BTreeMap;
use std::fmt::Write;

use lancet_blocks::BlockState;

use crate::section::{Section, SectionBlock};

/// The glyph of the walling, which every style's key has.
const WALLING: char = 'W';

/// The `[key]` and the `[parts]` of a file.
#[derive(Default)]
pub struct Drawings {
    glyphs: BTreeMap<BlockState, char>,
    parts: String,
}

impl Drawings {
    /// Draws a section without the empty layers and rows round it, but with every row up to `least_top`. The answer is
    /// how many columns the drawing has on each side of `length`.
    pub fn add(&mut self, name: &str, section: &Section, length: i32, least_top: i32) -> u8 {
        let places = section.extent.points().flat_map(|point| section.layers.clone().map(move |out| (point, out)));
        let filled = Vec::from_iter(places.filter(|&(point, out)| section.get(point, out).is_some()));
        let most =
            |of: &dyn Fn([i32; 2], i32) -> i32| filled.iter().map(|&(point, out)| of(point, out)).fold(0, i32::max);
        let margin = most(&|[column, _], _| (-column).max(column + 1 - length));
        let projection = most(&|_, out| out);
        let drop = most(&|[_, row], _| -row);
        let top = most(&|[_, row], _| row).max(least_top);

        let mut drawing = String::new();
        for row in (-drop..=top).rev() {
            let layers = (section.layers.start..=projection).rev().map(|out| {
                String::from_iter((-margin..length + margin).map(|column| self.glyph(section.get([column, row], out))))
            });
            drawing += &(Vec::from_iter(layers).join(" ") + "\n");
        }
        let _ = write!(
            self.parts,
            "\n[parts.{name}]\nprojection = {projection}\ndrop = {drop}\nfront = \"\"\"\n{drawing}\"\"\"\n"
        );
        margin as u8
    }

    pub fn to_toml(&self) -> String {
        let meaning = |state: &BlockState| toml::Value::from(state.to_string().trim_start_matches("minecraft:"));
        let key = self.glyphs.iter().map(|(state, glyph)| format!("\"{glyph}\" = {}\n", meaning(state)));
        format!("[key]\n{WALLING} = \"walls #\"\n{}{}", String::from_iter(key), self.parts)
    }

    /// Glyphs are letters beyond ASCII, since those in it stand for shapes. The narrow ones come first.
    fn glyph(&mut self, block: Option<&SectionBlock>) -> char {
        let Some(block) = block else { return '.' };
        let Some(state) = block.state() else { return WALLING };
        if let Some(&glyph) = self.glyphs.get(state) {
            return glyph;
        }
        let letters = ('\u{c0}'..='\u{2af}').chain('\u{400}'..='\u{481}').chain('\u{4e00}'..='\u{9fff}');
        let glyph = letters.filter(|letter| letter.is_alphabetic()).nth(self.glyphs.len()).unwrap_or(WALLING);
        if glyph != WALLING {
            self.glyphs.insert(state.clone(), glyph);
        }
        glyph
    }
}
