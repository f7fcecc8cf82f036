//! Logits that have been worked out already.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::fused::FusedLayout;
use crate::guide::fused::Matrix;
use crate::layout::any_order::context::ContextFeatures;

/// It starts afresh once it holds more contexts than this, which for a thousand motifs is some 30 MB.
const MOST_CONTEXTS: usize = 8192;

/// Draws from one spec meet the same contexts again and again, and so do the revisions of one draw.
///
/// The last bit of a logit may depend on its batch. So threads do not share a cache, lest their timing change a draw.
pub struct LogitCache<'a> {
    network: &'a FusedLayout,
    /// Each is `[contexts, motifs]`.
    batches: Vec<Matrix>,
    /// A batch, and a row of that.
    rows: HashMap<ContextFeatures, [usize; 2], FixedState>,
}

impl<'a> LogitCache<'a> {
    pub fn new(network: &'a FusedLayout) -> Self {
        Self { network, batches: Vec::new(), rows: HashMap::default() }
    }

    /// For each context, a logit for each motif. The contexts that are new go through the network together.
    pub fn logits(&mut self, contexts: &[ContextFeatures]) -> Vec<&[f32]> {
        if self.rows.len() > MOST_CONTEXTS {
            *self = Self::new(self.network);
        }
        let mut new = Vec::new();
        let row_of = |context: &ContextFeatures| {
            *self.rows.entry(*context).or_insert_with(|| {
                new.push(*context);
                [self.batches.len(), new.len() - 1]
            })
        };
        let rows = Vec::from_iter(contexts.iter().map(row_of));
        if !new.is_empty() {
            self.batches.push(self.network.logits(&new));
        }
        rows.into_iter().map(|[batch, row]| self.batches[batch].row(row)).collect()
    }

    #[cfg(test)]
    pub fn contexts_computed(&self) -> usize {
        self.batches.iter().map(Matrix::height).sum()
    }
}
