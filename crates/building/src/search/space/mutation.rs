//! Drawing a genome, and changing one.

use lancet_blocks::Direction;
use lancet_support::random::Rng;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::SearchSpace;
use crate::plan::{Outline, RoofShape};
use crate::search::genome::{Archetype, Cupola, Genome, TowerBuild, TowerSites, Towers, ViewAngle};
use crate::search::stock::Slot;

const CAPS: [(RoofShape, f32); 9] = [
    (RoofShape::Flat, 1.0),
    (RoofShape::Spire, 4.0),
    (RoofShape::Spire, 6.0),
    (RoofShape::Pyramidal, 1.0),
    (RoofShape::Pyramidal, 2.0),
    (RoofShape::Pyramidal, 4.0),
    (RoofShape::Conical, 2.0),
    (RoofShape::Conical, 3.0),
    (RoofShape::Domed, 1.4),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mutation {
    /// One of the three sizes.
    Size,
    /// All three together.
    Scale,
    /// The archetype's own choices, all afresh.
    Variant,
    Switch,
    Roof,
    Pitch,
    /// Other towers altogether, or the archetype's own again.
    Towers,
    /// One thing about the towers.
    TowerDetail,
    TowerRise,
    Cap,
    Cupola,
    Style,
    Walls,
    Dressings,
    Covering,
    View,
}

impl Mutation {
    /// Those that can meet a requirement.
    pub const REPAIRS: [Self; 14] = {
        use Mutation::*;
        [Size, Size, Scale, Variant, Switch, Switch, Roof, Pitch, Towers, TowerDetail, TowerRise, Cap, Cupola, Style]
    };
    /// Those that change the outline.
    pub const OUTLINE: [Self; 16] = {
        use Mutation::*;
        [
            Size,
            Size,
            Size,
            Scale,
            Variant,
            Switch,
            Roof,
            Pitch,
            Towers,
            TowerDetail,
            TowerRise,
            Cap,
            Cupola,
            Cupola,
            View,
            View,
        ]
    };
    /// Those that change the shape enough for a guide to see.
    pub const SHAPE: [Self; 11] = {
        use Mutation::*;
        [Size, Scale, Variant, Variant, Variant, Roof, Pitch, Towers, TowerDetail, Cap, Cupola]
    };
    pub const FINISH: [Self; 8] = {
        use Mutation::*;
        [Style, Style, Walls, Walls, Walls, Dressings, Covering, Covering]
    };
}

fn pick<T: Clone>(choices: &[T], rng: &mut Rng) -> T {
    choices[rng.random_range(0..choices.len())].clone()
}

/// There is at least one choice.
fn pick_weighted(choices: &[(&str, f32)], rng: &mut Rng) -> String {
    let mut left = rng.random::<f32>() * choices.iter().map(|(_, weight)| weight).sum::<f32>();
    let passed = choices.iter().take_while(|(_, weight)| {
        left -= weight;
        left > 0.0
    });
    choices[passed.count().min(choices.len() - 1)].0.into()
}

/// A factor of up to `e` to the power of `spread`, either way.
fn factor(spread: f32, rng: &mut Rng) -> f32 {
    rng.random_range(-spread..spread).exp()
}

impl SearchSpace<'_> {
    /// A usual building of its kind, in the materials that were asked for.
    pub(in crate::search) fn draw(&self, archetype: Archetype, rng: &mut Rng) -> Genome {
        let mut genome = Genome::plain(archetype, pick_weighted(&self.style_choices(archetype), rng));
        let mut mutations = vec![Mutation::Variant];
        if rng.random_bool(archetype.chance_of_towers()) {
            genome.towers = Some(draw_towers(archetype, rng));
            mutations.push(Mutation::Cap);
        }
        genome.cupola = rng.random_bool(archetype.chance_of_cupola()).then(|| draw_cupola(archetype, rng));
        for &slot in self.requirements.materials.keys() {
            genome.materials.insert(slot, pick_weighted(&self.material_choices(slot), rng));
        }
        let is_free = self.photo.is_some() || rng.random_bool(0.5);
        mutations.extend((is_free || genome.materials.contains_key(&Slot::Walls)).then_some(Mutation::Walls));
        mutations.extend(is_free.then_some(Mutation::Covering));
        mutations.into_iter().for_each(|mutation| self.mutate(&mut genome, mutation, rng));
        self.conform(&mut genome);
        genome
    }

    /// After `count` mutations, each of them one of `among`.
    pub(in crate::search) fn mutated(
        &self,
        genome: &Genome,
        among: &[Mutation],
        count: usize,
        rng: &mut Rng,
    ) -> Genome {
        let mut child = genome.clone();
        (0..count).for_each(|_| self.mutate(&mut child, pick(among, rng), rng));
        self.conform(&mut child);
        child
    }

    /// The shape of `genome` in the materials of `other`, and in its style if that suits.
    pub(in crate::search) fn crossed(&self, genome: &Genome, other: &Genome) -> Genome {
        let mut child = Genome { materials: other.materials.clone(), style: other.style.clone(), ..genome.clone() };
        if !self.allows(&child) {
            child.style.clone_from(&genome.style);
        }
        self.conform(&mut child);
        child
    }

    fn mutate(&self, genome: &mut Genome, mutation: Mutation, rng: &mut Rng) {
        let archetype = genome.archetype;
        let scaled = |size: &mut u32, factor: f32| *size = (*size as f32 * factor).round() as u32;
        match mutation {
            Mutation::Size => {
                let spread = pick(&[0.1, 0.4], rng);
                scaled(&mut genome.size[rng.random_range(0..3)], factor(spread, rng));
            }
            Mutation::Scale => {
                let factor = factor(0.3, rng);
                genome.size.iter_mut().for_each(|size| scaled(size, factor));
            }
            Mutation::Variant => genome.variant = rng.random(),
            Mutation::Switch => {
                let options = archetype.options();
                if let Some(&option) = options.choose(rng)
                    && genome.switches.remove(option).is_none()
                {
                    genome.switches.insert(option.into(), rng.random());
                }
            }
            Mutation::Roof => {
                let shapes = [RoofShape::Gabled, RoofShape::Hipped, RoofShape::Flat].map(Some);
                genome.roof = pick(&[&shapes[..], &[None, self.requirements.roof()]].concat(), rng);
            }
            Mutation::Pitch => genome.pitch = pick(&[None, Some(0.5), Some(1.0), Some(1.5), Some(2.0)], rng),
            Mutation::Towers => {
                let is_added = archetype.chance_of_towers() > 0.0 && rng.random_bool(0.85);
                genome.towers = is_added.then(|| draw_towers(archetype, rng));
            }
            Mutation::TowerDetail => {
                let other = draw_towers(archetype, rng);
                let detail = rng.random_range(0..4);
                genome.towers = genome.towers.map(|towers| match detail {
                    0 => Towers { sites: other.sites, ..towers },
                    1 => Towers { build: other.build, outline: other.outline, ..towers },
                    2 if towers.build != TowerBuild::Belfry => Towers { outline: other.outline, ..towers },
                    _ => Towers { girth: other.girth, ..towers },
                });
            }
            Mutation::TowerRise => genome.tower_rise = (genome.tower_rise * factor(0.5, rng)).clamp(0.4, 4.0),
            Mutation::Cap => genome.cap = rng.random_bool(0.85).then(|| pick(&CAPS, rng)),
            Mutation::Cupola => {
                genome.cupola = match genome.cupola {
                    Some(cupola) if rng.random_bool(0.6) => Some(Cupola {
                        across: (cupola.across * factor(0.2, rng)).clamp(0.2, 1.0),
                        rise: (cupola.rise * factor(0.4, rng)).clamp(0.2, 1.5),
                        ..cupola
                    }),
                    _ => (archetype.chance_of_cupola() > 0.0 && rng.random_bool(0.7))
                        .then(|| draw_cupola(archetype, rng)),
                }
            }
            Mutation::Style => genome.style = pick_weighted(&self.style_choices(archetype), rng),
            Mutation::Walls => {
                genome.materials.insert(Slot::Walls, pick_weighted(&self.material_choices(Slot::Walls), rng));
                self.mutate(genome, Mutation::Dressings, rng);
            }
            Mutation::Dressings => {
                let suited = genome.materials.get(&Slot::Walls).and_then(|walls| Slot::Walls.find(walls));
                let choices = match suited {
                    _ if self.requirements.materials.contains_key(&Slot::Dressings) => {
                        self.material_choices(Slot::Dressings)
                    }
                    Some(walls) => walls.dressings.iter().copied().zip([1.0, 0.5, 0.3]).collect(),
                    None => return,
                };
                genome.materials.insert(Slot::Dressings, pick_weighted(&choices, rng));
            }
            Mutation::Covering => {
                genome.materials.insert(Slot::Roof, pick_weighted(&self.material_choices(Slot::Roof), rng));
            }
            Mutation::View => genome.view = turned(genome.view, archetype.front(), rng),
        }
    }
}

#[cfg(test)]
impl SearchSpace<'_> {
    /// Of each archetype in turn, after so many `mutations` of any sort.
    pub(crate) fn random(&self, seed: u64, index: usize, mutations: usize) -> Genome {
        let rng = &mut lancet_support::random::stream(seed, "test", index);
        let genome = self.draw(Archetype::ALL[index % Archetype::ALL.len()], rng);
        self.mutated(&genome, &[&Mutation::REPAIRS[..], &Mutation::FINISH].concat(), mutations, rng)
    }
}

fn draw_towers(archetype: Archetype, rng: &mut Rng) -> Towers {
    use TowerBuild::{Belfry, Minaret, Rooms, Turret};
    use TowerSites::{Corner, Corners, Front, Pair};
    let (sites, builds): (&[_], &[_]) = match archetype {
        _ if rng.random_bool(0.1) => (&TowerSites::ALL, &TowerBuild::ALL),
        Archetype::Keep => (&[Corners], &[Rooms, Turret]),
        Archetype::Basilica => (&[Corners, Corners, Pair], &[Turret, Rooms]),
        Archetype::Mosque => (&[Corner, Pair, Corners, TowerSites::Six], &[Minaret]),
        Archetype::Tower => (&[Corners, Corner], &[Turret]),
        _ if archetype.front() == Direction::West => (&[Front, Corner, Pair], &[Belfry]),
        _ => (&[Front, Corner, Pair, Corners], &[Belfry, Rooms, Rooms, Turret]),
    };
    let build = pick(builds, rng);
    let outlines = [Outline::Rectangle, Outline::Octagon, Outline::Round];
    let outline = pick(if build == Belfry { &outlines[..1] } else { &outlines }, rng);
    Towers { sites: pick(sites, rng), build, outline, girth: rng.random() }
}

fn draw_cupola(archetype: Archetype, rng: &mut Rng) -> Cupola {
    let (across, roof) = match archetype {
        Archetype::Basilica => (rng.random_range(0.55..0.75), RoofShape::Domed),
        _ => pick(&[(1.0, RoofShape::Domed), (0.35, RoofShape::Domed), (0.35, RoofShape::Spire)], rng),
    };
    Cupola { across, rise: rng.random_range(0.25..0.5), roof }
}

/// A church is photographed from any side, and another building from before its front.
fn turned(view: ViewAngle, front: Direction, rng: &mut Rng) -> ViewAngle {
    let most = if front == Direction::West { 180 } else { 60 };
    match rng.random_range(0..4) {
        0 => ViewAngle { azimuth: rng.random_range(-most..=most), ..view },
        1 => ViewAngle { elevation: (view.elevation + rng.random_range(-8..=8)).clamp(-5, 35), ..view },
        _ => ViewAngle { azimuth: (view.azimuth + rng.random_range(-10..=10)).clamp(-most, most), ..view },
    }
}
