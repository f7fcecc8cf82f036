//! From the best block of each cell to a build that can be pasted.

use crate::block::{BlockState, Build, Grid, Pos};

/// Pieces with less than this share of the largest one's blocks are specks.
const SPECK: f32 = 0.02;
const FACES: [[isize; 3]; 6] = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];

pub struct Export {
    pub build: Build,
    pub blocks: usize,
    pub pieces: usize,
    /// How many blocks were dropped as floating specks.
    pub dropped: usize,
}

/// Drops the specks, and lowers the rest onto the floor of its box. `None` if no cell is solid.
pub fn export(cells: &Grid<Option<usize>>, states: &[BlockState]) -> Option<Export> {
    let pieces = pieces(cells);
    let largest = pieces.iter().map(Vec::len).max()?;
    let (kept, specks): (Vec<_>, Vec<_>) =
        pieces.into_iter().partition(|piece| piece.len() as f32 >= SPECK * largest as f32);
    let floor = kept.iter().flatten().map(|&[_, y, _]| y).min()?;

    let mut lowered = Grid::filled(cells.size(), None);
    for &[x, y, z] in kept.iter().flatten() {
        lowered[[x, y - floor, z]] = cells[[x, y, z]];
    }
    let [blocks, dropped] = [&kept, &specks].map(|pieces| pieces.iter().map(Vec::len).sum());
    Some(Export { build: build(&lowered, states), blocks, pieces: kept.len(), dropped })
}

pub fn build(cells: &Grid<Option<usize>>, states: &[BlockState]) -> Build {
    let palette = [BlockState::air()].into_iter().chain(states.iter().cloned()).collect();
    Build::new(palette, cells.map(|block| block.map_or(0, |block| block as u16 + 1)))
}

/// The groups of solid cells that are joined by faces.
fn pieces(cells: &Grid<Option<usize>>) -> Vec<Vec<Pos>> {
    let mut unvisited = cells.map(Option::is_some);
    let mut pieces = Vec::new();
    for (start, _) in cells.iter() {
        let (mut piece, mut frontier) = (Vec::new(), vec![start]);
        while let Some(pos) = frontier.pop() {
            if std::mem::take(&mut unvisited[pos]) {
                piece.push(pos);
                frontier.extend(FACES.iter().filter_map(|&step| cells.beside(pos, step)));
            }
        }
        if !piece.is_empty() {
            pieces.push(piece);
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn specks_go_and_the_rest_stands_on_the_floor() {
        let cells = Grid::from_fn([8; 3], |pos| match pos {
            [0..4, 3..7, 0..4] => Some(0),
            // A second piece, and a speck that touches the first only along an edge.
            [6, 5..7, 6] | [4, 2, 0] => Some(1),
            _ => None,
        });
        let Export { build, blocks, pieces, dropped } =
            export(&cells, &["stone", "bricks"].map(BlockState::new)).unwrap();
        assert_eq!([blocks, pieces, dropped], [66, 2, 1]);
        assert_eq!(build.bounds(), Some([0, 0, 0, 6, 3, 6].into()));
        assert_eq!(build[[6, 2, 6]].short_name(), "bricks");
        assert!(export(&Grid::filled([4; 3], None), &[]).is_none());
    }
}
