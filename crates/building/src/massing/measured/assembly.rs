//! The volumes so far, and the moves that lower their energy.

use rayon::prelude::*;

use super::climb::RankedPrimitive;
use super::loss::{Penalties, Residuals};
use super::primitive::{Base, Primitive};
use super::proposals::{at_least, propose};
use crate::geometry::{Raster, Set, Spot, bounds_of, regions};
use crate::plan::{Corner, MIN_SPAN, Outline, RoofShape};

/// The most volumes in one building.
const MOST_VOLUMES: usize = 40;
/// How many of the best proposals are improved before one is chosen.
const SHORTLIST: usize = 8;
/// How many of those that were not chosen are later tried in place of those that were.
const RESERVES: usize = 40;
/// How far above the roofs a turret stands at least, and the share of a volume's price that it must gain.
const TURRET_RISE: f32 = 4.0;
const TURRET_PRICE: f32 = 0.04;
/// A smaller gain is not worth a change.
const EPSILON: f32 = 0.5;

/// How the first round of a search is run.
#[derive(Clone, Copy)]
pub struct Start {
    penalties: Penalties,
    /// A winding roof may cover several wings roughly, and leave too little for their own to gain.
    is_boxes_only: bool,
}

impl Start {
    /// The first volumes decide much of the rest, and no one start suits every building.
    pub const ALL: [Self; 3] = [
        Self { penalties: Penalties::EARLY, is_boxes_only: false },
        Self { penalties: Penalties::EARLY, is_boxes_only: true },
        Self { penalties: Penalties::STRICT, is_boxes_only: true },
    ];
}

pub struct Assembly {
    pub residuals: Residuals,
    members: Vec<Member>,
    /// Only its changes mean anything.
    energy: f32,
}

#[derive(Clone)]
struct Member {
    candidate: RankedPrimitive,
    bounds: [Corner; 2],
}

impl Member {
    fn new(candidate: RankedPrimitive) -> Self {
        Self { bounds: bounds_of(&Vec::from_iter(candidate.samples.iter().map(|sample| sample.at))), candidate }
    }

    fn heights(&self) -> impl Iterator<Item = (Spot, f32)> {
        self.candidate.samples.iter().map(|sample| (sample.at, self.candidate.primitive.profile.height(sample.rise)))
    }
}

/// Whether two boxes overlap, or come within `gap` of each other.
pub fn are_near([min, max]: [Corner; 2], [other_min, other_max]: [Corner; 2], gap: i32) -> bool {
    (0..2).all(|axis| min[axis] <= other_max[axis] + gap && other_min[axis] <= max[axis] + gap)
}

impl Assembly {
    pub fn new(heights: &Raster<f32>) -> Self {
        Self { residuals: Residuals::new(heights), members: Vec::new(), energy: 0.0 }
    }

    pub fn primitives(&self) -> impl Iterator<Item = &Primitive> {
        self.members.iter().map(|member| &member.candidate.primitive)
    }

    pub fn primitive(&self, index: usize) -> &Primitive {
        &self.members[index].candidate.primitive
    }

    /// The energy of the whole, by which assemblies are compared.
    pub fn cost(&self) -> f32 {
        let price =
            |Member { candidate, .. }: &Member| self.residuals.price(&candidate.primitive, candidate.samples.len());
        self.residuals.loss() + self.members.iter().map(price).sum::<f32>()
    }

    pub fn search(&mut self, start: Start) {
        for (round, penalties) in
            [start.penalties, Penalties::EARLY, Penalties::LATE, Penalties::LATE].into_iter().enumerate()
        {
            self.residuals.set_penalties(penalties);
            let mut pool = propose(&self.residuals);
            if round == 0 && start.is_boxes_only {
                pool.retain(|own| own.primitive.upright().is_some());
            }
            let reserves = self.add_greedily(pool);
            self.refine(RankedPrimitive::reshape);
            reserves.into_iter().chain(self.mergers()).for_each(|candidate| self.try_in_place_of_others(candidate));
            self.refine(RankedPrimitive::climb);
        }
    }

    /// Takes over volumes that were found at another scale.
    pub fn start_from(&mut self, primitives: impl Iterator<Item = Primitive>) {
        self.residuals.set_penalties(Penalties::LATE);
        for primitive in primitives {
            RankedPrimitive::new(primitive, &self.residuals)
                .into_iter()
                .for_each(|own| self.insert(self.members.len(), own));
        }
        self.refine(RankedPrimitive::climb);
    }

    /// Makes all of the `changes`, each of which names a member, unless they cost more than `allowance` plain volumes.
    pub fn try_changes(&mut self, changes: &[(usize, Primitive)], allowance: f32) -> bool {
        let start = self.energy;
        let candidates = changes.iter().map(|(_, primitive)| RankedPrimitive::new(primitive.clone(), &self.residuals));
        let Some(candidates) = candidates.map(|own| own.filter(|own| own.gain > f32::MIN)).collect::<Option<Vec<_>>>()
        else {
            return false;
        };
        let indices = || changes.iter().map(|&(index, _)| index);
        let before = Vec::from_iter(indices().zip(candidates).map(|(index, new)| (index, self.replace(index, new))));
        let is_kept = self.energy <= start + allowance * self.residuals.unit_price;
        if !is_kept {
            before.into_iter().rev().for_each(|(index, old)| drop(self.replace(index, old)));
        }
        is_kept
    }

    /// Puts `parts` in place of a member, unless they cost more than `allowance` plain volumes.
    pub fn try_split(&mut self, index: usize, parts: Vec<Primitive>, allowance: f32) {
        let start = self.energy;
        let whole = self.remove(index);
        let first = self.members.len();
        for part in parts {
            if let Some(mut candidate) = RankedPrimitive::new(part, &self.residuals) {
                candidate.climb(&self.residuals);
                if self.is_worth_adding(&candidate) {
                    self.insert(self.members.len(), candidate);
                }
            }
        }
        if self.energy > start + allowance * self.residuals.unit_price || self.members.len() > MOST_VOLUMES {
            (first..self.members.len()).rev().for_each(|part| drop(self.remove(part)));
            self.insert(index, whole);
        }
    }

    /// Puts one volume, on the base of `outer` and with the kind of roof that `inner` has, in place of both, unless that
    /// costs more than `allowance` plain volumes.
    pub fn try_merge(&mut self, inner: usize, outer: usize, allowance: f32) -> bool {
        let start = self.energy;
        let base = self.primitive(outer).base.clone();
        let &Primitive { shape, direction, .. } = self.primitive(inner);
        let removed = [inner.max(outer), inner.min(outer)].map(|index| (index, self.remove(index)));
        let most = start + allowance * self.residuals.unit_price;
        let merged = RankedPrimitive::roofed(base, (shape, direction), &self.residuals);
        let Some(merged) = merged.filter(|merged| self.energy - merged.gain <= most) else {
            removed.into_iter().rev().for_each(|(index, member)| self.insert(index, member));
            return false;
        };
        self.insert(self.members.len(), merged);
        true
    }

    /// The columns over which a member's roof is the highest.
    pub fn shown(&self, index: usize) -> Vec<Spot> {
        let heights = self.members[index].heights();
        heights.filter(|&(at, height)| height >= self.residuals.columns.at(at).fitted).map(|(at, _)| at).collect()
    }

    /// Adds the turrets and spirelets that stand well clear of the roofs. They are small, but they make the skyline.
    pub fn add_turrets(&mut self) {
        self.residuals.unit_price *= TURRET_PRICE;
        let excess =
            self.residuals.columns.map(|_, own| if own.fitted > 0.0 { own.measured - own.fitted } else { 0.0 });
        let is_clear = |at: Spot| excess.at(at) >= TURRET_RISE / 2.0;
        for peak in regions(excess.iter().map(|(at, _)| at).filter(|&at| is_clear(at)), is_clear) {
            let bounds @ [min, max] = bounds_of(&peak);
            let spans = [max[0] - min[0], max[1] - min[1]];
            let is_high = peak.iter().any(|&at| excess.at(at) >= TURRET_RISE);
            if !is_high
                || peak.len() < 5
                || spans.iter().any(|span| !(2..=7).contains(span))
                || self.members.len() >= MOST_VOLUMES
            {
                continue;
            }
            let base = Base::upright(at_least(bounds, spans[0].max(spans[1]).max(MIN_SPAN)), Outline::Rectangle);
            let mut turrets = RankedPrimitive::all_roofs(&base, &self.residuals);
            turrets.retain(|turret| self.is_worth_adding(turret));
            // So few columns cannot show a roof's shape, and most such things are pointed.
            if let Some(turret) = turrets.into_iter().min_by_key(|own| own.primitive.shape != RoofShape::Pyramidal) {
                self.insert(self.members.len(), turret);
            }
        }
    }

    /// Drops what no longer earns its price.
    pub fn prune(&mut self) {
        self.refine(RankedPrimitive::rescore);
    }

    fn insert(&mut self, index: usize, candidate: RankedPrimitive) {
        self.energy += self.residuals.price(&candidate.primitive, candidate.samples.len());
        let member = Member::new(candidate);
        for (at, height) in member.heights() {
            if height > self.residuals.columns.at(at).fitted {
                self.energy += self.residuals.set(at, height);
            }
        }
        self.members.insert(index, member);
    }

    fn remove(&mut self, index: usize) -> RankedPrimitive {
        let member = self.members.remove(index);
        let mut under = Raster::from_fn(member.bounds, 0, |_| 0.0_f32);
        for other in self.members.iter().filter(|other| are_near(other.bounds, member.bounds, -1)) {
            other.heights().for_each(|(at, height)| under.set(at, under.at(at).max(height)));
        }
        let Member { candidate, .. } = member;
        self.energy +=
            candidate.samples.iter().map(|sample| self.residuals.set(sample.at, under.at(sample.at))).sum::<f32>();
        self.energy -= self.residuals.price(&candidate.primitive, candidate.samples.len());
        candidate
    }

    fn replace(&mut self, index: usize, candidate: RankedPrimitive) -> RankedPrimitive {
        let old = self.remove(index);
        self.insert(index, candidate);
        old
    }

    /// Whether it would gain, and show as more than a ledge along other volumes. A tower's stage may be a ledge.
    fn is_worth_adding(&self, candidate: &RankedPrimitive) -> bool {
        if candidate.gain <= 0.0 {
            return false;
        }
        let profile = candidate.primitive.profile;
        let showing = candidate
            .samples
            .iter()
            .filter(|own| profile.height(own.rise) > self.residuals.columns.at(own.at).fitted + 0.5);
        let shown = Set::from_iter(showing.map(|sample| sample.at));
        let starts_square =
            |&&[x, z]: &&Spot| [[x + 1, z], [x, z + 1], [x + 1, z + 1]].iter().all(|at| shown.contains(at));
        let is_lower_stage = candidate.primitive.is_tower() && 5 * shown.len() >= candidate.samples.len();
        is_lower_stage || shown.iter().filter(starts_square).count() >= (shown.len() / 4).max(3)
    }

    /// Returns the best of the proposals that were improved and not chosen.
    fn add_greedily(&mut self, mut pool: Vec<RankedPrimitive>) -> Vec<RankedPrimitive> {
        let mut reserves: Vec<RankedPrimitive> = Vec::new();
        let mut failures = 0;
        while !pool.is_empty() && self.members.len() < MOST_VOLUMES && failures < 2 {
            pool.par_iter_mut().for_each(|candidate| candidate.rescore(&self.residuals));
            pool.retain(|candidate| {
                candidate.gain > -self.residuals.price(&candidate.primitive, candidate.samples.len())
            });
            pool.sort_by(|a, b| a.gain.total_cmp(&b.gain));
            let mut shortlist = pool.split_off(pool.len().saturating_sub(SHORTLIST));
            shortlist.par_iter_mut().for_each(|candidate| candidate.climb(&self.residuals));
            shortlist.retain(|candidate| self.is_worth_adding(candidate));
            shortlist.sort_by(|a, b| a.gain.total_cmp(&b.gain));
            shortlist.dedup_by(|a, b| a.primitive == b.primitive);
            match shortlist.pop() {
                Some(best) => self.insert(self.members.len(), best),
                None => failures += 1,
            }
            for candidate in shortlist {
                if reserves.iter().all(|other| other.primitive != candidate.primitive) {
                    reserves.push(candidate.clone());
                }
                pool.push(candidate);
            }
        }
        reserves.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        reserves.truncate(RESERVES);
        reserves
    }

    /// Takes each member out, improves it, and puts it back if it is still worth it.
    fn refine(&mut self, improve: impl Fn(&mut RankedPrimitive, &Residuals)) {
        for index in (0..self.members.len()).rev() {
            let mut candidate = self.remove(index);
            improve(&mut candidate, &self.residuals);
            if self.is_worth_adding(&candidate) {
                self.insert(index, candidate);
            }
        }
    }

    /// For each two members that touch and nearly fill one box, that box under the roof of each.
    fn mergers(&self) -> Vec<RankedPrimitive> {
        let area = |[min, max]: [Corner; 2]| (max[0] - min[0]) * (max[1] - min[1]);
        let mut mergers = Vec::new();
        for (own, other) in self.members.iter().flat_map(|own| self.members.iter().map(move |other| (own, other))) {
            let bounds = [
                [0, 1].map(|axis| own.bounds[0][axis].min(other.bounds[0][axis])),
                [0, 1].map(|axis| own.bounds[1][axis].max(other.bounds[1][axis])),
            ];
            let is_compact = 4 * area(bounds) <= 5 * (area(own.bounds) + area(other.bounds));
            if bounds != own.bounds && is_compact && are_near(own.bounds, other.bounds, 1) {
                let outlines = [other, own].map(|member| member.candidate.primitive.upright().unwrap_or_default().1);
                let outline = outlines.into_iter().find(|&outline| outline != Outline::Rectangle).unwrap_or_default();
                let base = Base::upright(bounds, outline);
                mergers.extend(RankedPrimitive::new(
                    Primitive { base, ..own.candidate.primitive.clone() },
                    &self.residuals,
                ));
            }
        }
        mergers
    }

    /// Swaps it for the members whose roofs it nearly matches, if that lowers the energy.
    fn try_in_place_of_others(&mut self, candidate: RankedPrimitive) {
        let rival = Member::new(candidate);
        let mut roof = Raster::from_fn(rival.bounds, 0, |_| 0.0);
        rival.heights().for_each(|(at, height)| roof.set(at, height));
        let is_matched = |member: &Member| {
            let shown =
                Vec::from_iter(member.heights().filter(|&(at, height)| height >= self.residuals.columns.at(at).fitted));
            let is_near = |&&(at, height): &&(Spot, f32)| (roof.at(at) - height).abs() <= 1.5 + 0.1 * height;
            2 * shown.iter().filter(is_near).count() >= shown.len()
        };
        let near =
            (0..self.members.len()).rev().filter(|&index| are_near(self.members[index].bounds, rival.bounds, -1));
        let matched = Vec::from_iter(near.filter(|&index| is_matched(&self.members[index])));
        let start = self.energy;
        let removed = Vec::from_iter(matched.into_iter().map(|index| self.remove(index)));
        let Member { mut candidate, .. } = rival;
        candidate.rescore(&self.residuals);
        if candidate.gain >= 0.6 * (self.energy - start) && !removed.is_empty() {
            candidate.climb(&self.residuals);
        }
        let has_room = self.members.len() < MOST_VOLUMES;
        let is_better = has_room && candidate.gain > self.energy - start + EPSILON && self.is_worth_adding(&candidate);
        for kept in if is_better { vec![candidate] } else { removed } {
            self.insert(self.members.len(), kept);
        }
    }
}
