//! The rules as losses. As in the paper, each is measured on the discrete build, and its gradient passes straight
//! through to the soft one.

use burn::tensor::Tensor;
use lancet_blocks::{Grid, Pos, positions};

use super::field::SoftGrid;
use super::repair::Repair;
use super::rules::{CellContent, PatternGoal, ResolvedPattern, SHARE_TOLERANCE};
use super::schedule::RunFraction;
use super::{Cells, ResolvedConstraints};
use crate::nn::inject;

/// The weight of each kind of rule, for a loss that is a share of the build's blocks.
const SHARES: f32 = 1.0;
const FORBIDDEN: f32 = 4.0;
const REWARDED: f32 = 0.5;
const LOOSE: f32 = 1.0;
const PATH: f32 = 20.0;
const START: f32 = 0.3;
/// How many short cuts are pushed against in one step.
const SHORT_CUTS: usize = 48;

pub struct RuleLoss {
    pub name: String,
    pub value: f32,
    /// A surrogate with the gradient of the weighted loss.
    pub surrogate: Tensor<1>,
}

/// A gradient with respect to how solid each cell is, and to its probability of each named block.
struct RuleGradient<'a> {
    named: &'a [usize],
    solid: Grid<f32>,
    probabilities: Vec<Option<Grid<f32>>>,
}

impl RuleGradient<'_> {
    fn add(&mut self, pos: Pos, content: CellContent<usize>, derivative: f32) {
        match content {
            CellContent::Air => self.solid[pos] -= derivative,
            CellContent::Solid => self.solid[pos] += derivative,
            CellContent::Block(block) => {
                if let Some(channel) = self.named.iter().position(|&named| named == block) {
                    self.probabilities[channel].get_or_insert_with(|| Grid::filled(self.solid.size(), 0.0))[pos] +=
                        derivative;
                }
            }
        }
    }

    fn surrogate(self, soft: &SoftGrid) -> Tensor<1> {
        let probabilities = self.probabilities.into_iter().enumerate().filter_map(|(channel, gradient)| {
            Some(inject(soft.probabilities.clone()?.narrow(0, channel, 1), gradient?.cells().to_vec()))
        });
        probabilities.fold(inject(soft.solid.clone(), self.solid.cells().to_vec()), |sum, term| sum + term)
    }
}

impl ResolvedConstraints {
    /// `strays` is the weight of the loss of that name.
    pub(super) fn losses(&self, soft: &SoftGrid, progress: RunFraction, strays: f32) -> Vec<RuleLoss> {
        let rules = &self.rules;
        let is_weighed = self.rules.is_grounded && progress.gravity() > 0.0;
        let is_trimmed = rules.is_trimmed && progress.trimming() > 0.0;
        let is_asked = rules.patterns.iter().any(|pattern| pattern.goal != PatternGoal::Unsupported);
        if !(is_weighed || is_trimmed || is_asked || rules.is_placed() || !rules.shares.is_empty()) {
            return Vec::new();
        }
        let cells = &soft.cells();
        let blocks = cells.cells().iter().flatten().count().max(1) as f32;
        let mut terms = Vec::new();
        // `measure` adds the gradient of a count of cells, and returns the value to log.
        let mut term = |name: String, weight: f32, measure: &dyn Fn(&mut RuleGradient) -> f32| {
            let mut gradient = RuleGradient {
                named: &rules.named,
                solid: Grid::filled(rules.size, 0.0),
                probabilities: vec![None; rules.named.len()],
            };
            let value = measure(&mut gradient);
            terms.push(RuleLoss { name, value, surrogate: gradient.surrogate(soft) * (weight / blocks) });
        };
        let repaired = |work: fn(&mut Repair)| {
            let mut repair = Repair::new(rules, &self.palette, cells.clone());
            work(&mut repair);
            repair.cells
        };

        if !rules.shares.is_empty() {
            let shown = if rules.is_hollow { repaired(|repair| repair.hollow()) } else { cells.clone() };
            term("shares".into(), SHARES, &|gradient| self.shares(&shown, gradient));
        }
        for pattern in rules.patterns.iter().filter(|pattern| pattern.goal != PatternGoal::Unsupported) {
            let (name, weight) =
                if pattern.goal == PatternGoal::Rewarded { ("reward", -REWARDED) } else { ("forbid", FORBIDDEN) };
            term(format!("{name} {pattern}"), weight * pattern.weight, &|gradient| {
                self.convolve(pattern, cells, gradient)
            });
        }
        let is_joined = is_weighed || (is_trimmed && rules.is_grounded);
        let joined = if is_joined { &repaired(|repair| repair.join()) } else { cells };
        if is_trimmed {
            let mut trimmed = Repair::new(rules, &self.palette, joined.clone());
            trimmed.trim();
            term("strays".into(), strays * progress.trimming(), &|gradient| towards(&trimmed.cells, joined, gradient));
        }
        if is_weighed {
            term("loose".into(), LOOSE * progress.gravity(), &|gradient| {
                let falling = rules.patterns.iter().filter(|pattern| pattern.goal == PatternGoal::Unsupported);
                falling.map(|pattern| self.convolve(pattern, cells, gradient)).sum::<f32>()
                    + towards(joined, cells, gradient)
            });
        }
        if rules.route.is_some() {
            term("path".into(), PATH, &|gradient| {
                towards(&repaired(|repair| repair.clear_path(SHORT_CUTS)), cells, gradient)
            });
        }
        if let Some(start) = &rules.start {
            term("start".into(), START, &|gradient| {
                towards(&Cells::from_fn(rules.size, |pos| cells[pos].or(start[pos])), cells, gradient)
            });
        }
        terms
    }

    /// The paper's distributional loss: the sum of each share's distance from its target.
    fn shares(&self, cells: &Cells, gradient: &mut RuleGradient) -> f32 {
        let solid =
            Vec::from_iter(cells.iter().filter_map(|(pos, block)| Some((pos, self.palette.canonical((*block)?)))));
        let distance = |&(block, share): &(usize, f32)| {
            let excess =
                solid.iter().filter(|(_, found)| *found == block).count() as f32 / solid.len().max(1) as f32 - share;
            // The gradient fades within the tolerance, or the share would oscillate.
            let derivative = (excess / SHARE_TOLERANCE).clamp(-1.0, 1.0);
            solid.iter().for_each(|&(pos, _)| gradient.add(pos, CellContent::Block(block), derivative));
            excess.abs()
        };
        self.rules.shares.iter().map(distance).sum()
    }

    /// The paper's adjacency loss: convolve with the pattern's one-hot kernel, take off one less than its number of cells,
    /// and sum the ReLU of that. For a reward, the ReLU is given its slope at 0 as well, where one cell is missing, or
    /// nothing would lead to a first match.
    fn convolve(&self, pattern: &ResolvedPattern, cells: &Cells, gradient: &mut RuleGradient) -> f32 {
        let mut matches = 0;
        for anchor in positions(cells.size()).filter(|&anchor| cells[anchor].is_some()) {
            let missing = pattern.fits(cells, anchor, &self.palette).filter(|fits| !fits).count();
            matches += usize::from(missing == 0);
            if missing <= usize::from(pattern.goal == PatternGoal::Rewarded) {
                for &(offset, content) in &pattern.cells {
                    cells.beside(anchor, offset).into_iter().for_each(|pos| gradient.add(pos, content, 1.0));
                }
            }
        }
        matches as f32
    }
}

/// Counts the cells that are solid in one build and not in the other, and leads towards `goal`.
fn towards(goal: &Cells, cells: &Cells, gradient: &mut RuleGradient) -> f32 {
    let wrong = Vec::from_iter(positions(cells.size()).filter(|&pos| goal[pos].is_some() != cells[pos].is_some()));
    wrong.iter().for_each(|&pos| {
        gradient.add(pos, if cells[pos].is_some() { CellContent::Solid } else { CellContent::Air }, 1.0)
    });
    wrong.len() as f32
}
