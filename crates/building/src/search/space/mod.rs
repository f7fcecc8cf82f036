//! The buildings that a search may try, and what can be known of one without building it.

mod affinity;
mod mutation;
mod prior;

use lancet_blocks::game::DataVersion;
use lancet_support::random::Rng;
use rand::RngExt;

pub use self::affinity::Affinities;
pub(super) use self::mutation::Mutation;
use super::BUILDING_SEED;
use super::genome::{Archetype, Genome, STOREY};
use super::photo::{Mask, Photo};
use super::prompt::Requirements;
use super::requirement::Requirement;
use super::stock::{Slot, plain_name};
use crate::error::Error;
use crate::generator::{Building, Options, generate};
use crate::plan::Plan;
use crate::style::{Style, Styles};
use crate::template::Dimension;
use crate::tracery::RuleTracery;

/// How many mutations are tried to make a genome meet the requirements.
const REPAIRS: usize = 600;
/// What an implied requirement counts for, beside a stated one.
const IMPLIED: f32 = 0.05;
/// What the outline's distance from a photo's counts for in the loss.
const OUTLINE_WEIGHT: f32 = 3.0;

pub struct SearchSpace<'a> {
    pub requirements: &'a Requirements,
    pub photo: Option<&'a Photo>,
    pub affinities: Affinities,
    pub styles: &'a Styles,
    /// The names of the builder's own styles that may be chosen unasked.
    pub own_styles: &'a [String],
    pub version: DataVersion,
}

/// What a genome's plan says of it. The less of each, the better.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Appraisal {
    /// How far it is from the requirements. No loss makes up for any of this.
    pub miss: f32,
    /// For being unusual, for being of a kind or a style unlike the prompt, and for an outline unlike the photo's.
    pub loss: f32,
}

impl SearchSpace<'_> {
    pub fn plan(&self, genome: &Genome) -> Plan {
        genome.plan(self.style(genome))
    }

    /// What was asked for and `genome` does not have, each in a few words.
    pub fn unmet(&self, genome: &Genome) -> Vec<String> {
        let style = self.style(genome);
        let volumes = genome.volumes(style);
        let stated = self.requirements.stated.iter().filter(|own| !own.is_relative());
        let unmet = stated.filter(|own| own.miss(genome, &volumes, style) > 0.0).map(ToString::to_string);
        unmet.chain(self.requirements.unavailable.iter().cloned()).collect()
    }

    /// Such as `church, decorated, in brick under slate`.
    pub fn describe(&self, genome: &Genome) -> String {
        let materials = self.plan(genome).materials.or(self.style(genome).materials.clone());
        let named = |slot, material: Option<crate::Material>| {
            let name = plain_name(slot, &material?.to_string());
            Some(name).filter(|name| !name.contains(','))
        };
        let walls = named(Slot::Walls, materials.walls).map(|name| format!(", {name} walls"));
        let roof = named(Slot::Roof, materials.roof).map(|name| format!(", {name} roof"));
        format!("{}, {} style{}{}", genome.kind(), genome.style, walls.unwrap_or_default(), roof.unwrap_or_default())
    }

    /// Whether it may still be built. A style can be deleted or withdrawn while a search is stopped.
    pub(super) fn allows(&self, genome: &Genome) -> bool {
        self.style_choices(genome.archetype).iter().any(|(name, _)| *name == genome.style)
    }

    /// With its tracery drawn by rule, which is quick and looks alike in a small picture.
    pub(super) fn build(&self, genome: &Genome) -> Result<Building, Error> {
        let options = Options { seed: BUILDING_SEED, version: self.version, ..Options::default() };
        generate(&self.plan(genome), self.styles, &options, &mut RuleTracery)
    }

    pub(super) fn appraise(&self, genome: &Genome) -> Appraisal {
        let style = self.style(genome);
        let volumes = genome.volumes(style);
        let miss = |all: &[Requirement]| all.iter().map(|own| own.miss(genome, &volumes, style)).sum::<f32>();
        let outline = self
            .photo
            .and_then(|photo| Some(photo.mask.as_ref()?.distance(&Mask::of_volumes(&volumes, style, genome.view)?)));
        Appraisal {
            miss: miss(&self.requirements.stated) + IMPLIED * miss(&self.requirements.implied),
            loss: self.oddness(genome) + self.remoteness(genome) + OUTLINE_WEIGHT * outline.unwrap_or(0.0),
        }
    }

    /// Changes `genome` only in ways that bring it nearer to the requirements, until it meets them or no way is found.
    pub(super) fn repair(&self, mut genome: Genome, rng: &mut Rng) -> Genome {
        let mut miss = self.appraise(&genome).miss;
        for _ in 0..REPAIRS {
            if miss == 0.0 {
                break;
            }
            let changed = self.mutated(&genome, &Mutation::REPAIRS, rng.random_range(1..=2), rng);
            let nearer = self.appraise(&changed).miss;
            if nearer < miss {
                (genome, miss) = (changed, nearer);
            }
        }
        genome
    }

    /// Simulated annealing towards the photo's outline, for so many `steps`. It misses no more than it did.
    pub(super) fn fit_outline(&self, genome: Genome, steps: usize, rng: &mut Rng) -> Genome {
        const HOTTEST: f32 = 0.08;
        if !self.photo.is_some_and(Photo::has_outline) {
            return genome;
        }
        let mut current = (self.appraise(&genome), genome);
        let mut best = current.clone();
        for step in 0..steps {
            let temperature = HOTTEST * (1.0 - step as f32 / steps as f32).powi(2);
            let changed = self.mutated(&current.1, &Mutation::OUTLINE, rng.random_range(1..=2), rng);
            let appraisal = self.appraise(&changed);
            let allowed = Appraisal { loss: current.0.loss - temperature * rng.random::<f32>().ln(), ..current.0 };
            if appraisal < allowed {
                current = (appraisal, changed);
            }
            if current.0 < best.0 {
                best = current.clone();
            }
        }
        best.1
    }

    /// Brings the sizes within the archetype's ranges, and them and the materials to what was asked for.
    fn conform(&self, genome: &mut Genome) {
        // A photo's colours come before those of a built-in style.
        let is_known_by_materials = self.style(genome).keeps_materials && self.photo.is_none();
        if is_known_by_materials || self.own_styles.contains(&genome.style) {
            genome.materials.retain(|slot, _| self.requirements.materials.contains_key(slot));
        }
        let archetype = genome.archetype;
        let [length, width, height] = &mut genome.size;
        // Odd sides have a middle block, for a door or a ridge.
        (*length, *width) = (*length | 1, *width | 1);
        let storeys = |count: u32| count.saturating_mul(STOREY as u32).saturating_add(2);
        let all = || self.requirements.implied.iter().chain(&self.requirements.stated);
        if archetype.is_storeyed() && !all().any(|own| matches!(own, Requirement::Top(_))) {
            *height = storeys((*height + 1) / STOREY as u32);
        }
        if archetype.is_square() {
            *length = *width;
        }
        for requirement in all() {
            match *requirement {
                Requirement::Size(Dimension::Length | Dimension::Width, size) if archetype.is_square() => {
                    genome.size[..2].fill(size);
                }
                Requirement::Size(dimension, size) => genome.size[dimension as usize] = size,
                Requirement::Storeys(count) if archetype.has_floors() => {
                    genome.storeys = Some(count).filter(|&count| count > 0);
                    genome.size[2] =
                        if archetype == Archetype::Tower { storeys(count.saturating_mul(2)) } else { storeys(count) };
                }
                _ => {}
            }
        }
        for (size, dimension) in genome.size.iter_mut().zip(Dimension::ALL) {
            *size = (*size).clamp(*archetype.range(dimension).start(), *archetype.range(dimension).end());
        }
    }

    pub(super) fn style(&self, genome: &Genome) -> &Style {
        self.styles.get(&genome.style).unwrap_or(&self.styles.all()[0])
    }
}
