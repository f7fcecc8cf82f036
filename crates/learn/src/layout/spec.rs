//! What is settled before a part is drawn: its box, and where its lights go.

use std::collections::BTreeMap;

use lancet_blocks::Size;
use lancet_parts::Token;
use lancet_parts::dataset::MAX_SIZE;

use super::lights::light_row;
use super::{Error, SampleOptions, TrainingPart};

/// The cells of a head that is small: 5 wide between its jambs, and 7 high.
const SMALL_HEAD: usize = 49;

#[derive(Clone, Debug, PartialEq)]
pub struct WindowSpec {
    pub size: Size,
    /// The layer that shows the design, counted from the front.
    pub face: usize,
    /// The opening between the jambs.
    pub width: usize,
    pub lights: usize,
    /// The rows above the lights, unless that is left open.
    pub head: Option<usize>,
    /// The rows below them.
    pub foot: usize,
    /// Whether each column is open in the lights.
    pub plan: Vec<bool>,
    pub style: Option<String>,
    /// The cells of the face that are set out before it is drawn, each by its column and its row from the top.
    pub setting_out: Vec<([usize; 2], Token)>,
}

impl WindowSpec {
    pub fn of(part: &TrainingPart) -> Self {
        let TrainingPart { tokens, anatomy, .. } = part;
        let shaft = part.shaft();
        let size = tokens.size();
        let face = anatomy.face_of(tokens);
        Self {
            size,
            face: anatomy.face,
            width: anatomy.width,
            lights: anatomy.lights,
            head: Some(size[1] - shaft.end),
            foot: shaft.start,
            plan: (0..size[0]).map(|x| face[[x, shaft.start, 0]].is_open()).collect(),
            style: part.style.clone(),
            setting_out: Vec::new(),
        }
    }

    /// For new parts, which take the setting-out of `part`, and the height that the user gave it.
    pub fn like(part: &TrainingPart) -> Self {
        let mut spec = Self::of(part);
        spec.size[1] = part.height.max(spec.height_with(1)).min(MAX_SIZE[1]);
        spec.setting_out = setting_out(part);
        spec
    }

    /// The post's window, 5 wide with 2 lights, for a run whose training parts are gone.
    pub fn usual() -> Self {
        let plan = "#..|..#".chars().map(|glyph| glyph == '.').collect();
        Self {
            size: [7, 12, 1],
            face: 0,
            width: 5,
            lights: 2,
            head: Some(6),
            foot: 1,
            plan,
            style: None,
            setting_out: Vec::new(),
        }
    }

    /// Those of `known` whose width and lights are nearest to the request, bent to fit it.
    pub fn nearest(known: &[Self], options: &SampleOptions) -> Result<Vec<Self>, Error> {
        let gap = |asked: Option<usize>, known: usize| asked.map_or(0, |asked| asked.abs_diff(known));
        let distance = |spec: &Self| gap(options.width, spec.width) + gap(options.lights, spec.lights);
        let usual = [Self::usual()];
        let least = known.iter().map(distance).min();
        let nearest = known.iter().filter(|spec| Some(distance(spec)) == least);
        nearest.chain(usual.iter().filter(|_| known.is_empty())).map(|like| like.adapted_to(options)).collect()
    }

    /// This spec, adapted to the width and lights of `options`. Lights keep their width and change in number, or the
    /// other way round.
    pub fn adapted_to(&self, options: &SampleOptions) -> Result<Self, Error> {
        let pitch = ((self.width + 1) as f32 / self.lights.max(1) as f32).max(2.0);
        let width = options.width.unwrap_or_else(|| match options.lights.filter(|&lights| lights != self.lights) {
            Some(lights) => ((lights as f32 * pitch).round() as usize - 1).min(MAX_SIZE[0] - 2),
            None => self.width,
        });
        let lights = options.lights.unwrap_or_else(|| {
            let wanted = ((width + 1) as f32 / pitch).round() as usize;
            let fitting = (1..=wanted).rev().find(|&lights| light_row(width, lights).is_ok());
            if width == self.width || self.lights == 0 { self.lights } else { fitting.unwrap_or(1) }
        });
        if (width, lights) == (self.width, self.lights) {
            return Ok(self.clone());
        }
        let margin = (self.size[0].saturating_sub(self.width + 2) / 2).min((MAX_SIZE[0] - 2).saturating_sub(width) / 2);
        let row = if lights == 0 { vec![Token::Full; width + 2] } else { light_row(width, lights)? };
        let plan =
            [vec![false; margin], row.iter().map(|token| token.is_open()).collect(), vec![false; margin]].concat();
        // A head keeps its proportions.
        let own = self.head.unwrap_or(0);
        let head = if lights == 0 { own } else { (own * plan.len() + self.size[0] / 2) / self.size[0] };
        let size = [plan.len(), (self.size[1] + head - own).min(MAX_SIZE[1]), self.size[2]];
        Ok(Self { size, width, lights, head: self.head.map(|_| head), plan, setting_out: Vec::new(), ..self.clone() })
    }

    /// A small head has few designs, and must be drawn freely to be new. A large one is new anyway, and must be drawn
    /// with care to hang together.
    pub fn has_small_head(&self) -> bool {
        self.size[0] * self.head.unwrap_or(self.size[1] / 2) <= SMALL_HEAD
    }

    /// The height that leaves `shaft` rows between head and foot.
    pub fn height_with(&self, shaft: usize) -> usize {
        self.head.unwrap_or(0) + shaft + self.foot
    }
}

/// The back of the arch of a part with lights, the air outside that, and the row in which its lights end.
///
/// Left to a network that sees a few blocks at a time, an arch could begin as one shape and end as another.
fn setting_out(part: &TrainingPart) -> Vec<([usize; 2], Token)> {
    let face = part.anatomy.face_of(&part.tokens);
    let head = if part.anatomy.lights > 0 { part.anatomy.zones.tracery } else { 0 };
    let mut cells = Vec::new();
    for (row, tokens) in face.rows().into_iter().rev().take(head).enumerate() {
        let is_stone = |token: &Token| !token.is_open();
        let [first, last] = [tokens.iter().position(is_stone), tokens.iter().rposition(is_stone)];
        let is_set = |x: usize| Some(x) <= first || Some(x) >= last || row + 1 == head;
        cells.extend(tokens.iter().enumerate().filter(|&(x, _)| is_set(x)).map(|(x, &token)| ([x, row], token)));
    }
    cells
}

/// The most frequent value, and the least of them in a tie.
pub fn most_common<T: Ord>(values: impl IntoIterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::new();
    values.into_iter().for_each(|value| *counts.entry(value).or_insert(0) += 1);
    counts.into_iter().rev().max_by_key(|(_, count)| *count).map(|(value, _)| value)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::part::drawn;

    #[test]
    fn the_arch_and_the_heads_of_the_lights_are_set_out_and_the_tracery_is_not() {
        let spec = WindowSpec::like(&drawn("..J#L.. .JF.7L. JF.#.7L #F7_F7# #..|..# #..|..# #nnnnn#"));
        let mut rows = [['?'; 7]; 4];
        spec.setting_out.iter().for_each(|&([x, row], token)| rows[row][x] = token.glyph());
        assert_eq!(rows.map(String::from_iter), ["..J?L..", ".J???L.", "J?????L", "#F7_F7#"]);
    }

    #[test]
    fn what_is_not_asked_for_follows_the_nearest_known_window() {
        let known = [WindowSpec::usual(), WindowSpec::of(&drawn("##^## #...# #...# #...# #nnn#"))];
        for ([width, lights], expected) in [
            ([Some(5), None], [5, 2, 6]),
            ([Some(11), None], [11, 4, 11]),
            ([None, Some(3)], [8, 3, 9]),
            ([Some(1), None], [1, 1, 1]),
        ] {
            let spec =
                &WindowSpec::nearest(&known, &SampleOptions { width, lights, ..SampleOptions::default() }).unwrap()[0];
            assert_eq!([spec.width, spec.lights, spec.head.unwrap()], expected);
            assert_eq!([spec.size[0], spec.plan.len()], [spec.width + 2; 2]);
        }
    }
}
