//! The windows that a model has lately drawn for buildings. Most changes to a building ask for the same ones again.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use lancet_learn::layout::SampleOptions;
use lancet_parts::Tokens;

/// A building asks for two batches for each outline, so this is a few dozen buildings.
const CAPACITY: usize = 256;

type Batches = VecDeque<(SampleOptions, Vec<Tokens>)>;

/// A batch depends on nothing but its model and its options. The newest come first.
#[derive(Default)]
pub(super) struct RecentDraws(Mutex<Batches>);

impl RecentDraws {
    /// It is not locked during `draw`, so that different batches are drawn side by side.
    pub fn get(&self, options: SampleOptions, draw: impl FnOnce(&SampleOptions) -> Vec<Tokens>) -> Vec<Tokens> {
        if let Some((_, windows)) = self.batches().iter().find(|(own, _)| *own == options) {
            return windows.clone();
        }
        let windows = draw(&options);
        let mut batches = self.batches();
        batches.push_front((options, windows.clone()));
        batches.truncate(CAPACITY);
        windows
    }

    fn batches(&self) -> MutexGuard<'_, Batches> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use lancet_parts::drawn;

    use super::*;

    #[test]
    fn a_batch_is_drawn_again_only_for_other_options_or_once_it_is_old() {
        let recent = RecentDraws::default();
        let get = |seed, text| recent.get(SampleOptions { seed, ..SampleOptions::default() }, |_| vec![drawn(text)]);
        assert_eq!([get(0, "#"), get(1, "|"), get(0, "n")], ["#", "|", "#"].map(|text| [drawn(text)]));
        (2..=CAPACITY as u64).for_each(|seed| drop(get(seed, "#")));
        assert_eq!([get(1, "n"), get(0, "n")], ["|", "n"].map(|text| [drawn(text)]));
    }
}
