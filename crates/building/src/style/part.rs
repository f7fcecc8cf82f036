//! A part of a style, such as a buttress or a length of parapet: a small drawing in three dimensions.

use std::collections::BTreeMap;

use lancet_blocks::{BlockState, Direction};
use lancet_parts::Token;
use serde::Deserialize;
use serde::de::IntoDeserializer;

use crate::piece::{Role, turned};

/// The most cells in one part.
const MAX_CELLS: usize = 1 << 21;

/// What a drawing puts in one cell, as it would be on a wall that faces south.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Block(Role, Token),
    Exact(BlockState),
    /// Cuts the cell out, as part of the room.
    Room,
    /// Cuts the cell out, as part of the open air.
    Open,
}

/// What each glyph stands for, where that is not its token in the dressings.
pub type GlyphKey = BTreeMap<char, String>;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PartTable {
    /// Elevations side by side, from the outermost layer inwards.
    front: Option<String>,
    /// Sections side by side, each with the outside on its right.
    side: Option<String>,
    /// How far the outermost layer stands in front of the wall's face.
    #[serde(default)]
    projection: i8,
    /// How many rows hang below the place where it is set.
    #[serde(default)]
    drop: u8,
    /// The lowest wall that it suits.
    #[serde(default)]
    least_height: u16,
    #[serde(default)]
    role: Role,
}

#[derive(Clone, Debug, Default)]
pub struct Part {
    pub width: i32,
    pub least_height: i32,
    pub drop: i32,
    /// From the bottom.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    /// Each with its distance from the left, and in front of the wall's face.
    pub marks: Vec<(i32, i32, Mark)>,
    /// Whether it is repeated to make the part taller.
    pub stretches: bool,
}

impl Part {
    pub fn height(&self) -> i32 {
        self.rows.len() as i32
    }

    pub fn suits(&self, height: i32) -> bool {
        height >= self.least_height.max(self.height())
    }

    /// Its rows from the bottom, with those that stretch repeated evenly to reach `height`.
    pub fn stretched(&self, height: i32) -> Vec<&Row> {
        let stretching = self.rows.iter().filter(|row| row.stretches).count() as i32;
        let extra = (height - self.height()).max(0);
        let mut rank = 0;
        let mut rows = Vec::new();
        for row in &self.rows {
            let repeats = if row.stretches { extra / stretching + i32::from(rank < extra % stretching) } else { 0 };
            rank += i32::from(row.stretches);
            rows.extend((0..=repeats).map(|_| row));
        }
        rows
    }

    pub(super) fn read(table: &PartTable, key: &GlyphKey) -> Result<Self, String> {
        let (text, is_front) = match (&table.front, &table.side) {
            (Some(front), None) => (front, true),
            (None, Some(side)) => (side, false),
            _ => return Err("it needs either a front or a side".into()),
        };
        if text.len() > MAX_CELLS {
            return Err(format!("it has over {MAX_CELLS} cells"));
        }
        let mut part = Self { least_height: table.least_height.into(), drop: table.drop.into(), ..Self::default() };
        let mut shape = None;
        let mut meanings = BTreeMap::new();
        for line in text.lines().rev().filter(|line| !line.trim().is_empty()) {
            let mut slices = Vec::from_iter(line.split_whitespace().map(|slice| Vec::from_iter(slice.chars())));
            let stretches = slices.pop_if(|slice| *slice == ['*']).is_some();
            let [count, length] = *shape.get_or_insert([slices.len(), slices.first().map_or(0, Vec::len)]);
            if count == 0 || slices.len() != count || slices.iter().any(|slice| slice.len() != length) {
                return Err(format!("its row \"{}\" is not as long as its last", line.trim()));
            }
            part.width = if is_front { length } else { count } as i32;
            let mut marks = Vec::new();
            for (index, slice) in (0..).zip(&slices) {
                for (position, &glyph) in (0..).zip(slice) {
                    let [along, inwards] =
                        if is_front { [position, index] } else { [index, length as i32 - 1 - position] };
                    let meaning = meanings.entry(glyph).or_insert_with(|| mark_of(glyph, table.role, key));
                    let mark = meaning.clone()?.map(|mark| match mark {
                        // In a section the outside is drawn to the east.
                        Mark::Block(role, token) if !is_front => Mark::Block(role, turned(token, Direction::West)),
                        other => other,
                    });
                    marks.extend(mark.map(|mark| (along, i32::from(table.projection) - inwards, mark)));
                }
            }
            part.rows.push(Row { marks, stretches });
        }
        if part.rows.is_empty() { Err("its drawing is empty".into()) } else { Ok(part) }
    }
}

fn mark_of(glyph: char, role: Role, key: &GlyphKey) -> Result<Option<Mark>, String> {
    let token_of = |glyph: &str| Token::ALL.into_iter().find(|token| glyph.chars().eq([token.glyph()]));
    let Some(meaning) = key.get(&glyph) else {
        let token = token_of(&glyph.to_string()).ok_or_else(|| format!("\"{glyph}\" is not in the key"))?;
        return Ok((token != Token::Air).then_some(Mark::Block(role, token)));
    };
    let mark = match meaning.split_once(' ') {
        None if meaning == "room" => Some(Mark::Room),
        None if meaning == "open" => Some(Mark::Open),
        None => meaning.parse().ok().map(Mark::Exact),
        Some((role, shape)) => {
            let role: Result<Role, serde::de::value::Error> = Role::deserialize(role.into_deserializer());
            role.ok().zip(token_of(shape.trim())).map(|(role, token)| Mark::Block(role, token))
        }
    };
    mark.map(Some).ok_or_else(|| format!("\"{meaning}\" is not room, open, a block state, or a role and a glyph"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(table: &str) -> Result<Part, String> {
        Part::read(&toml::from_str(table).unwrap(), &GlyphKey::from([('W', "walls #".into())]))
    }

    #[test]
    fn a_section_has_the_wall_on_its_left() {
        let part = read("projection = 2\nside = '''\nL.\nW. *\n#L\nW# *'''").unwrap();
        assert_eq!(part.rows[3].marks, [(0, 1, Mark::Block(Role::Dressings, Token::StairBottom(Direction::North)))]);
        assert_eq!(Vec::from_iter(part.stretched(7).iter().map(|row| row.marks.len())), [2, 2, 2, 2, 1, 1, 1]);
    }

    #[test]
    fn ragged_rows_and_unknown_glyphs_are_refused() {
        assert!(read("front = '''\n##\n#'''").unwrap_err().contains("\"##\""));
        assert!(read("front = 'Q'").unwrap_err().contains("\"Q\" is not in the key"));
    }
}
