//! Making a run of columns, rows or courses longer or shorter, by the shortest path through the example's own.
//!
//! Going on to the next item is free. A jump costs as much as its two sides differ from what stood there in the example.

use std::ops::Range;

/// What any jump costs.
const JUMP: f32 = 0.15;
/// What a short one costs besides, which stops stuttering.
const STUTTER: f32 = 0.3;
/// What it costs to break a pin that must hold.
pub const FORBIDDEN: f32 = 50.0;

/// Items that belong together, such as the columns of a window.
pub struct Tie {
    pub items: Range<usize>,
    /// What it costs to part them.
    pub strength: f32,
    /// The items that are the same as the one before, where it may be stretched.
    pub elastic: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Sequence {
    /// For each item, the cost of coming to it from each.
    steps: Vec<Vec<f32>>,
    distances: Vec<Vec<f32>>,
}

impl Sequence {
    /// A jump over fewer than `period` items stutters.
    pub fn new(distances: Vec<Vec<f32>>, ties: &[Tie], period: usize) -> Self {
        let count = distances.len();
        // A jump leaves before the item `left`, and comes in before the item `to`.
        let step = |left: usize, to: usize| {
            let sides =
                [distances.get(left).map(|row| row[to]), to.checked_sub(1).map(|before| distances[left - 1][before])];
            let mismatch = match sides {
                [Some(a), Some(b)] => (a + b) / 2.0,
                [a, b] => a.or(b).unwrap_or(1.0) + JUMP,
            };
            let is_parted = |tie: &&Tie| {
                let is_inside = |seam: &usize| (tie.items.start + 1..tie.items.end).contains(seam);
                [left, to].iter().any(is_inside) && ![left, to].iter().all(|seam| tie.elastic.contains(seam))
            };
            let parting: f32 = ties.iter().filter(is_parted).map(|tie| tie.strength).sum();
            // Two that had wall between them keep it, and do not come closer than the period.
            let is_tied = |item: usize| ties.iter().any(|tie| tie.items.contains(&item));
            let is_crowded = |tie: &&Tie| {
                let follows_itself = to <= tie.items.start && tie.items.end <= left && left - to < period;
                !is_tied(tie.items.end) && (follows_itself || (tie.items.end == left && is_tied(to)))
            };
            let crowding: f32 = ties.iter().filter(is_crowded).map(|tie| tie.strength).sum();
            JUMP + mismatch + parting + crowding.min(2.0) + if left.abs_diff(to) < period { STUTTER } else { 0.0 }
        };
        let arrivals = |to: usize| (1..=count).map(|left| if left == to { 0.0 } else { step(left, to) }).collect();
        Self { steps: (0..count).map(arrivals).collect(), distances }
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn distance(&self, a: usize, b: usize) -> f32 {
        self.distances[a][b]
    }

    /// Makes a jump no dearer than the cheapest can be.
    pub fn allow(&mut self, from: usize, to: usize) {
        self.steps[to][from] = self.steps[to][from].min(JUMP + self.steps[to][from] / 2.0);
    }

    /// Adds to the cost of each jump, given the item that it leaves and the one that it comes to.
    pub fn discourage(&mut self, cost: impl Fn(usize, usize) -> f32) {
        for (to, steps) in self.steps.iter_mut().enumerate() {
            steps
                .iter_mut()
                .enumerate()
                .filter(|(from, _)| from + 1 != to)
                .for_each(|(from, step)| *step += cost(from, to));
        }
    }

    /// The cheapest `length` items, and their cost. `cost` is that of having an item at a place, given in that order.
    pub fn path(&self, length: usize, cost: impl Fn(usize, usize) -> f32) -> (f32, Vec<usize>) {
        let cheapest = |costs: &mut dyn Iterator<Item = f32>| {
            costs.enumerate().fold((0, f32::MAX), |best, next| if next.1 < best.1 { next } else { best })
        };
        let mut totals = Vec::from_iter((0..self.len()).map(|item| cost(item, 0)));
        let mut origins: Vec<Vec<usize>> = Vec::new();
        for place in 1..length {
            let arrive = |(item, steps): (usize, &Vec<f32>)| {
                let (from, total) = cheapest(&mut totals.iter().zip(steps).map(|(total, step)| total + step));
                (from, total + cost(item, place))
            };
            let (from, next) = self.steps.iter().enumerate().map(arrive).unzip();
            origins.push(from);
            totals = next;
        }
        let (last, total) = cheapest(&mut totals.into_iter());
        let mut path = vec![last];
        origins.iter().rev().for_each(|from| path.push(from[path[path.len() - 1]]));
        path.reverse();
        (total, path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stretched(pattern: &str, ties: &[Tie], length: usize) -> String {
        let items = pattern.as_bytes();
        let distances = items.iter().map(|a| items.iter().map(|b| f32::from(a != b)).collect()).collect();
        let is_misplaced =
            |item, place| (place == 0) != (item == 0) || (place == length - 1) != (item == items.len() - 1);
        let (_, path) = Sequence::new(distances, ties, 3)
            .path(length, |item, place| FORBIDDEN * f32::from(is_misplaced(item, place)));
        path.into_iter().map(|item| char::from(items[item])).collect()
    }

    #[test]
    fn whole_bays_are_repeated_and_the_remainder_is_plain_wall() {
        let ties = [2..4, 7..9].map(|items| Tie { items, strength: 2.0, elastic: Vec::new() });
        assert_eq!(stretched("[.ww.|.ww.]", &ties, 21), "[.ww.|.ww.|.ww.|.ww.]");
        assert_eq!(stretched("[.ww.|.ww.]", &ties, 6), "[.ww.]");
        let odd = stretched("[.ww.|.ww.]", &ties, 17);
        assert_eq!((odd.replace('.', "").as_str(), odd.matches("ww").count()), ("[ww|ww|ww]", 3));
    }
}
