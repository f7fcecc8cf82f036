//! From the best block of each cell to a build that can be pasted.

use std::collections::VecDeque;

use crate::block::{BlockState, Build, Grid, Pos};

/// A floating piece is joined to the rest if it has this many blocks for each that the join takes.
const WORTH_JOINING: usize = 3;
const FACES: [[isize; 3]; 6] = [[0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1], [1, 0, 0], [-1, 0, 0]];

/// The palette entry of each solid cell.
type Cells = Grid<Option<usize>>;

pub struct Export {
    pub build: Build,
    pub blocks: usize,
    /// How many blocks were added to join floating pieces.
    pub added: usize,
    /// How many blocks were dropped as floating specks.
    pub dropped: usize,
}

/// Makes one piece of `cells`, and lowers it onto the floor of its box. `None` if no cell is solid.
///
/// The guide cannot see whether a spire touches its tower, so dropping all that floats would lose
/// much of what it asked for.
pub fn export(cells: &Cells, states: &[BlockState]) -> Option<Export> {
    let loose = pieces(cells);
    let root = loose.iter().max_by_key(|piece| piece.len())?[0];
    let (routes, mut joined) = (routes(cells, root), cells.clone());
    for piece in &loose {
        let way = std::iter::successors(Some(piece[0]), |&pos| routes[pos].1);
        if piece.len() >= WORTH_JOINING * routes[piece[0]].0 {
            // Each gap is filled with the block that hangs over it.
            way.fold(None, |block, pos| {
                joined[pos] = joined[pos].or(block);
                joined[pos]
            });
        }
    }

    let kept = pieces(&joined).into_iter().find(|piece| piece.contains(&root))?;
    let floor = kept.iter().map(|&[_, y, _]| y).min()?;
    let mut lowered = Grid::filled(cells.size(), None);
    for &[x, y, z] in &kept {
        lowered[[x, y - floor, z]] = joined[[x, y, z]];
    }
    let added = kept.iter().filter(|&&pos| cells[pos].is_none()).count();
    let dropped = loose.iter().map(Vec::len).sum::<usize>() + added - kept.len();
    Some(Export { build: build(&lowered, states), blocks: kept.len(), added, dropped })
}

pub fn build(cells: &Cells, states: &[BlockState]) -> Build {
    let palette = [BlockState::air()].into_iter().chain(states.iter().cloned()).collect();
    Build::new(palette, cells.map(|block| block.map_or(0, |block| block as u16 + 1)))
}

/// For each cell, the fewest air cells on a way to `root`, and the next cell on that way.
fn routes(cells: &Cells, root: Pos) -> Grid<(usize, Option<Pos>)> {
    let mut routes = Grid::filled(cells.size(), (usize::MAX, None));
    routes[root].0 = 0;
    let mut queue = VecDeque::from([root]);
    while let Some(from) = queue.pop_front() {
        for to in FACES.iter().filter_map(|&step| cells.beside(from, step)) {
            let gap = routes[from].0 + usize::from(cells[to].is_none());
            if gap < routes[to].0 {
                routes[to] = (gap, Some(from));
                if cells[to].is_some() { queue.push_front(to) } else { queue.push_back(to) }
            }
        }
    }
    routes
}

/// The groups of solid cells that are joined by faces.
fn pieces(cells: &Cells) -> Vec<Vec<Pos>> {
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
    fn a_spire_is_joined_a_speck_goes_and_the_rest_stands_on_the_floor() {
        let cells = Grid::from_fn([10; 3], |pos| match pos {
            [0..=3, 2..=5, 0..=3] => Some(0),
            // A spire over a gap, and a speck that touches only along an edge.
            [1, 7..=9, 1] | [4, 1, 0] => Some(1),
            _ => None,
        });
        let Export { build, blocks, added, dropped } =
            export(&cells, &["stone", "bricks"].map(BlockState::new)).unwrap();
        assert_eq!([blocks, added, dropped], [68, 1, 1]);
        assert_eq!(build.bounds(), Some(crate::block::Region { min: [0; 3], max: [3, 7, 3] }));
        assert_eq!(build[[1, 4, 1]].short_name(), "bricks");
        assert!(export(&Grid::filled([4; 3], None), &[]).is_none());
    }
}
