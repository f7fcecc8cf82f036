//! The search itself: generations of buildings, each bred from the best distinct ones so far.

use image::{RgbImage, RgbaImage};
use lancet_support::random::{self, Rng};
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::element::Element;
use super::genome::Genome;
use super::photo::{Colouring, Tone};
use super::preview;
use super::space::{Appraisal, Mutation, SearchSpace};
use crate::material::Material;
use crate::plan::Plan;

/// How many buildings a step shows to the scorer.
pub const GENERATION_SIZE: usize = 8;
/// How many of the best distinct buildings breed, and keep their pictures.
const PARENTS: usize = 4;
/// Mutations tried to fit a photo's outline: for a founder, and for a child.
const FOUNDER_FIT: usize = 1000;
const CHILD_FIT: usize = 60;
/// Children drawn for one place in a generation, before it is left empty.
const ATTEMPTS: usize = 12;
/// A child whose plan alone loses this much more than its parent's is not worth building.
const HOPELESS: f32 = 0.3;
const COLOUR_WEIGHT: f32 = 1.5;
/// The loss for a door or a window that the plan wishes for and the building lacks.
const UNMET_WISH: f32 = 0.2;

/// Says how far pictures are from what is wanted.
pub trait Scorer {
    /// One for each. A loss should be about 1 more for a wrong kind of building than for the right one.
    fn losses(&self, pictures: &[RgbImage]) -> Vec<f32>;
}

/// A building that has been scored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Individual {
    pub genome: Genome,
    /// How far it is from the requirements.
    miss: f32,
    pub loss: f32,
    #[serde(skip)]
    picture: Option<RgbaImage>,
}

/// After a step.
pub struct Losses {
    pub best: f32,
    /// The mean of the step's own buildings, if it had any.
    pub generation: Option<f32>,
}

pub struct Search<'a> {
    pub space: SearchSpace<'a>,
    seed: u64,
    /// The first buildings, the most promising first.
    founders: Vec<Genome>,
    /// Every building so far, the best first.
    population: Vec<Individual>,
}

impl<'a> Search<'a> {
    pub fn new(space: SearchSpace<'a>, seed: u64) -> Self {
        Self { founders: founders(&space, seed), space, seed, population: Vec::new() }
    }

    /// All that a stopped search needs to go on.
    pub fn population(&self) -> &[Individual] {
        &self.population
    }

    pub fn restore(&mut self, population: Vec<Individual>) {
        self.population = population;
        self.population.retain(|individual| self.space.allows(&individual.genome));
        self.keep_pictures();
    }

    /// Breeds, builds and scores generation number `step`. `None` while no building could be made.
    pub fn step(&mut self, step: usize, scorer: &dyn Scorer) -> Option<Losses> {
        let built = Vec::from_par_iter(self.propose(step).into_par_iter().filter_map(|genome| self.build(genome)));
        let pictures = Vec::from_iter(built.iter().flat_map(|own| &own.picture).map(preview::halved));
        let scored = built.into_iter().zip(scorer.losses(&pictures));
        let scored = Vec::from_iter(scored.map(|(own, loss)| Individual { loss: own.loss + loss, ..own }));
        let generation =
            (!scored.is_empty()).then(|| scored.iter().map(|own| own.loss).sum::<f32>() / scored.len() as f32);
        self.population.extend(scored);
        self.population.sort_by(|a, b| a.miss.total_cmp(&b.miss).then(a.loss.total_cmp(&b.loss)));
        self.keep_pictures();
        Some(Losses { best: self.population.first()?.loss, generation })
    }

    /// Up to `count`, of which none is a near copy of a better one.
    pub fn best(&self, count: usize) -> Vec<&Individual> {
        self.best_places(count).into_iter().map(|place| &self.population[place]).collect()
    }

    /// The best building over the next best, and what was taken for the building in the photo.
    pub fn picture(&self) -> RgbImage {
        let pictures = Vec::from_iter(self.best(PARENTS).into_iter().flat_map(|own| &own.picture));
        let photo = self.space.photo.map(|photo| photo.cut_out());
        preview::sheet(
            pictures.first().copied(),
            &Vec::from_iter(photo.into_iter().chain(pictures.iter().skip(1).copied())),
        )
    }

    fn best_places(&self, count: usize) -> Vec<usize> {
        let mut chosen: Vec<(usize, Traits)> = Vec::new();
        for (place, individual) in self.population.iter().enumerate() {
            if chosen.len() == count {
                break;
            }
            let traits = Traits::of(&individual.genome, &self.space);
            if chosen.iter().all(|(_, other)| traits.is_distinct_from(other)) {
                chosen.push((place, traits));
            }
        }
        chosen.into_iter().map(|(place, _)| place).collect()
    }

    /// The parents have theirs, and no others.
    fn keep_pictures(&mut self) {
        let parents = self.best_places(PARENTS);
        for (place, individual) in self.population.iter_mut().enumerate() {
            if !parents.contains(&place) {
                individual.picture = None;
            } else if individual.picture.is_none() {
                let building = self.space.build(&individual.genome).ok();
                individual.picture = building.map(|building| preview::draw(&building.build, individual.genome.view));
            }
        }
    }

    /// Founders while there are any, and then children. None has the plan of an earlier one.
    pub(super) fn propose(&self, step: usize) -> Vec<Genome> {
        let mut plans = Vec::from_iter(self.population.iter().map(|own| self.space.plan(&own.genome)));
        let parents = self.best(PARENTS);
        let mut proposed = Vec::new();
        for place in step * GENERATION_SIZE..(step + 1) * GENERATION_SIZE {
            let mut rng = random::stream(self.seed, "generation", place);
            let children = (0..ATTEMPTS).filter_map(|_| self.child(&parents, &mut rng));
            let mut candidates = self.founders.get(place).cloned().into_iter().chain(children);
            if let Some(genome) = candidates.find(|genome| !plans.contains(&self.space.plan(genome))) {
                plans.push(self.space.plan(&genome));
                proposed.push(genome);
            }
        }
        proposed
    }

    /// `None` if its plan already shows that it cannot do well.
    fn child(&self, parents: &[&Individual], rng: &mut Rng) -> Option<Genome> {
        let space = &self.space;
        // The better of two draws.
        let rank =
            |rng: &mut Rng| rng.random_range(0..parents.len().max(1)).min(rng.random_range(0..parents.len().max(1)));
        let parent = parents.get(rank(rng))?;
        let child = match rng.random_range(0..10) {
            0 => space.crossed(&parent.genome, &parents[rank(rng)].genome),
            1..5 => space.mutated(&parent.genome, &Mutation::FINISH, rng.random_range(1..=2), rng),
            _ => {
                let changed = space.mutated(&parent.genome, &Mutation::SHAPE, rng.random_range(1..=3), rng);
                space.fit_outline(space.repair(changed, rng), CHILD_FIT, rng)
            }
        };
        let limit = space.appraise(&parent.genome);
        (space.appraise(&child) <= Appraisal { loss: limit.loss + HOPELESS, ..limit }).then_some(child)
    }

    /// With all of its loss but the scorer's. `None` if it cannot be built or entered.
    fn build(&self, genome: Genome) -> Option<Individual> {
        let building = self.space.build(&genome).ok().filter(|building| !building.doors.is_empty())?;
        let picture = preview::draw(&building.build, genome.view);
        let Appraisal { miss, loss } = self.space.appraise(&genome);
        let colours = self.space.photo.map_or(0.0, |photo| photo.colouring.distance(Colouring::of(&picture)));
        let loss = loss + COLOUR_WEIGHT * colours + UNMET_WISH * building.unmet.len() as f32;
        Some(Individual { genome, miss, loss, picture: Some(picture) })
    }
}

/// Each archetype is drawn in turn. Of those that come nearest to the requirements, the most promising are kept.
fn founders(space: &SearchSpace, seed: u64) -> Vec<Genome> {
    let archetypes = space.requirements.archetypes();
    let draws = (3 * archetypes.len()).max(2 * GENERATION_SIZE);
    let drawn = (0..draws).into_par_iter().map(|index| {
        let rng = &mut random::stream(seed, "founder", index);
        let genome = space.repair(space.draw(archetypes[index % archetypes.len()], rng), rng);
        let genome = space.fit_outline(genome, FOUNDER_FIT, rng);
        (space.appraise(&genome), genome)
    });
    let mut drawn = Vec::from_par_iter(drawn);
    // Of one kind and with no photo, the least odd would be all alike.
    let is_ranked = space.photo.is_some() || archetypes.len() > 1;
    let loss = |appraisal: &Appraisal| if is_ranked { appraisal.loss } else { 0.0 };
    drawn.sort_by(|(a, _), (b, _)| a.miss.total_cmp(&b.miss).then(loss(a).total_cmp(&loss(b))));
    let able = drawn.iter().filter(|(appraisal, _)| appraisal.miss <= drawn[0].0.miss).count();
    drawn.into_iter().take(able.clamp(GENERATION_SIZE, 2 * GENERATION_SIZE)).map(|(_, genome)| genome).collect()
}

/// What tells one building from another at a glance.
struct Traits {
    kind: &'static str,
    plan: Plan,
    size: [u32; 3],
    counts: [u32; 7],
}

impl Traits {
    fn of(genome: &Genome, space: &SearchSpace) -> Self {
        use Element::{Aisle, Dome, Spire, Tower, Transept, Turret, Wing};
        let mut plan = space.plan(genome);
        let style = space.style(genome);
        plan.materials = plan.materials.or(style.materials.clone());
        let counts = [Tower, Turret, Spire, Dome, Wing, Aisle, Transept].map(|part| part.count(&plan.volumes, style));
        Self { kind: genome.kind(), plan, size: genome.size, counts }
    }

    /// Another kind of building, or one that differs in two ways.
    fn is_distinct_from(&self, other: &Self) -> bool {
        let roofs = |plan: &Plan| Vec::from_iter(plan.volumes.iter().map(|volume| volume.roof.shape));
        let looks_unlike = |own: &Option<Material>, other: &Option<Material>| {
            let tones = own.as_ref().map(Tone::of_material).zip(other.as_ref().map(Tone::of_material));
            tones.is_some_and(|(own, other)| own.distance(other) > Tone::ALIKE)
        };
        let differences = [
            self.counts != other.counts,
            roofs(&self.plan) != roofs(&other.plan),
            self.size.iter().zip(other.size).any(|(&own, other)| 5 * own.abs_diff(other) > own),
            self.plan.style != other.plan.style,
            looks_unlike(&self.plan.materials.walls, &other.plan.materials.walls),
            looks_unlike(&self.plan.materials.roof, &other.plan.materials.roof),
        ];
        self.kind != other.kind || differences.into_iter().filter(|&differs| differs).count() >= 2
    }
}
