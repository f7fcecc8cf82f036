//! The bays, buttresses and parapets of a building, as boxes to cut out of it.

use std::ops::Range;

use lancet_blocks::{Bounds, Direction};
use lancet_parts::dataset::PartBox;

use super::{Analysis, CREST, REACH, Wing, WingWall};
use crate::section::{Panel, Section};

impl Analysis {
    /// Those of every wall, repeats too. A part that another wing hides, or that a porch stands against, is left out.
    pub fn parts(&self) -> Vec<PartBox> {
        let walls = self.wings.iter().flat_map(|wing| wing.walls.iter().map(move |wall| (wing, wall)));
        walls.flat_map(|(wing, wall)| self.parts_of(wing, wall)).collect()
    }

    fn parts_of(&self, wing: &Wing, wall: &WingWall) -> Vec<PartBox> {
        let section = self.section(wing, wall.front);
        let height = wing.eaves - self.ground;
        let is_clear = |columns: &Range<i32>| {
            let is_hidden = |column: i32| wall.feet.get(column as usize).is_none_or(|&foot| foot > 1);
            let is_once = |column: i32| wall.one_offs.iter().any(|once| once.contains(&column));
            !columns.clone().any(|column| is_hidden(column) || is_once(column))
        };
        let cut = |kind, panel: Panel, inner: i32| {
            let outer = (0..=REACH).rfind(|&out| has_block(&section, &panel, out..out + 1))?;
            self.part(kind, wall.front, self.bounds(wing, wall.front, &panel, [inner, outer]))
        };
        // Pinnacles and battlements end where a row is empty.
        let top = |columns: &Range<i32>| {
            let is_empty = |&row: &i32| {
                !has_block(&section, &Panel { columns: columns.clone(), rows: row..row + 1 }, 0..REACH + 1)
            };
            (height..height + CREST).find(is_empty).unwrap_or(height + CREST)
        };

        let mut parts = Vec::new();
        for columns in wall.piers.windows(2).map(|pair| pair[0]..pair[1]).filter(is_clear) {
            parts.extend(cut("bay", Panel { columns: columns.clone(), rows: 1..height }, 1 - wing.thickness));
            if wing.roof.has_parapet && !wall.is_gable {
                parts.extend(cut("parapet", Panel { rows: height..top(&columns), columns }, 0));
            }
        }
        for &pier in &wall.piers {
            let projects = |column: &i32| {
                2 * (1..height).filter(|&row| section.get([*column, row], 1).is_some()).count() > height as usize
            };
            let [left, right] =
                [-1, 1].map(|way| (1..=2).map(|step| pier + way * step).take_while(projects).count() as i32);
            let columns = pier - left..pier + right + 1;
            if projects(&pier) && is_clear(&columns) {
                let rows = 1..if wall.is_gable { height } else { top(&columns) };
                parts.extend(cut("buttress", Panel { columns, rows }, 0));
            }
        }
        parts
    }

    fn part(&self, kind: &'static str, facing: Direction, bounds: Bounds) -> Option<PartBox> {
        let whole = Bounds::at([0; 3], self.example.size().map(|side| side as usize));
        Some(PartBox { kind, facing, region: whole.region(bounds.intersection(whole)?) })
    }
}

fn has_block(section: &Section, panel: &Panel, layers: Range<i32>) -> bool {
    panel.points().any(|point| layers.clone().any(|out| section.get(point, out).is_some()))
}
