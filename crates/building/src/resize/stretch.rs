//! Taking up a remainder in single slices, by dynamic programming over how many have been added or left out so far.

use super::band::Band;

/// The most copies of one slice beyond its even share.
const MOST_EXTRA: usize = 48;
/// For a change at the centre, so that of equal slices those at the ends are chosen, and the bays between stay equal.
const CENTRAL: f32 = 0.002;

/// The slices of the original that make the new build, in order.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub slices: Vec<usize>,
    pub cost: f32,
}

pub struct Stretch<'a> {
    pub band: &'a Band<'a>,
    /// The slices, with their bays already repeated or left out.
    pub sequence: &'a [usize],
    /// The sum of two places in `sequence` that mirror each other.
    pub mirror: Option<usize>,
    pub gain: isize,
    /// The cost of having a slice at a place in the new build.
    pub misfit: &'a dyn Fn(usize, usize) -> f32,
}

impl Stretch<'_> {
    /// The cheapest path. `None` if the gain cannot be had.
    pub fn solve(&self) -> Option<Path> {
        // With a mirror, each change before the centre is made after it too, and the centre takes what is left.
        let (free, factor) = self.mirror.map_or((self.sequence.len(), 1), |sum| (sum / 2, 2));
        let most = self.gain.unsigned_abs() / factor;
        let most_each = if self.gain < 0 { 1 } else { MOST_EXTRA + most / self.band.slices.inner.len().max(1) };
        // By the number of slices changed so far: the least cost, and for each place the last change on that way.
        let mut costs = vec![f32::INFINITY; most + 1];
        costs[0] = 0.0;
        let mut choices = Vec::new();
        for place in 0..free {
            let prices = Vec::from_iter((0..=most_each.min(most)).map_while(|change| self.price(place, change)));
            let mut next = vec![f32::INFINITY; most + 1];
            let mut chosen = vec![0; most + 1];
            for (done, &cost) in costs.iter().enumerate().filter(|(_, cost)| cost.is_finite()) {
                let mut misfit = 0.0;
                for (change, price) in prices.iter().enumerate().take(most - done + 1) {
                    misfit =
                        if self.gain < 0 && change == 1 { 0.0 } else { misfit + self.misfit_at(place, done + change) };
                    if cost + price + misfit < next[done + change] {
                        next[done + change] = cost + price + misfit;
                        chosen[done + change] = change;
                    }
                }
            }
            costs = next;
            choices.push(chosen);
        }

        let endings = costs.iter().enumerate().filter(|(_, cost)| cost.is_finite()).filter_map(|(done, cost)| {
            let (price, centre) = self.centre(done, self.gain.unsigned_abs() - factor * done)?;
            Some((cost + price, done, centre))
        });
        let (cost, mut done, centre) = endings.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let mut copies = vec![1; self.sequence.len()];
        centre.into_iter().for_each(|(place, count)| copies[place] = count);
        for (place, chosen) in choices.iter().enumerate().rev() {
            self.with_image(place).for_each(|place| copies[place] = self.copies(chosen[done]));
            done -= chosen[done];
        }
        let slices = self.sequence.iter().zip(copies).flat_map(|(&slice, count)| std::iter::repeat_n(slice, count));
        Some(Path { slices: slices.collect(), cost })
    }

    fn copies(&self, change: usize) -> usize {
        if self.gain < 0 { 1 - change } else { 1 + change }
    }

    fn image(&self, place: usize) -> Option<usize> {
        Some(self.mirror? - place).filter(|&image| image < self.sequence.len())
    }

    fn with_image(&self, place: usize) -> impl Iterator<Item = usize> {
        [place].into_iter().chain(self.image(place))
    }

    fn price(&self, place: usize, change: usize) -> Option<f32> {
        if change > 0 && self.mirror.is_some() && self.image(place).is_none() {
            return None;
        }
        self.with_image(place).map(|place| self.plain(place, change)).sum()
    }

    fn plain(&self, place: usize, change: usize) -> Option<f32> {
        let centrality = place.min(self.sequence.len() - place) as f32 / self.sequence.len() as f32;
        Some(self.band.plain(self.sequence[place], self.copies(change))? + CENTRAL * centrality * change as f32)
    }

    /// For the copy of `place` that has `done` changes before it, and for its image.
    fn misfit_at(&self, place: usize, done: usize) -> f32 {
        let shift = self.gain.signum() * done as isize;
        let at = |place: usize, shift| (self.misfit)(self.sequence[place], place.saturating_add_signed(shift));
        at(place, shift) + self.image(place).map_or(0.0, |image| at(image, self.gain - shift))
    }

    /// The cost of making the last `rest` changes in the one or two places at the centre, and their copies.
    fn centre(&self, done: usize, rest: usize) -> Option<(f32, Vec<(usize, usize)>)> {
        let Some(sum) = self.mirror else { return (rest == 0).then(|| (0.0, Vec::new())) };
        let changes = if sum % 2 == 0 { vec![rest] } else { vec![rest / 2, rest.div_ceil(2)] };
        let mut at = (sum / 2).saturating_add_signed(self.gain.signum() * done as isize);
        let mut cost = 0.0;
        let mut counts = Vec::new();
        for (place, change) in (sum / 2..).zip(changes) {
            let slice = *self.sequence.get(place).filter(|_| self.gain >= 0 || change <= 1)?;
            let copies = self.copies(change);
            cost += self.plain(place, change)? + (at..at + copies).map(|at| (self.misfit)(slice, at)).sum::<f32>();
            at += copies;
            counts.push((place, copies));
        }
        Some((cost, counts))
    }
}
