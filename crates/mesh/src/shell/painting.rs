//! Choosing a few materials for a model's colours, and one of them for each cell, without speckle.

use glam::Vec3;

use super::mask::Side;
use super::materials::{Catalogue, ShellMaterial, perceived};
use super::voxels::{Form, Voxels};
use crate::material::Srgba;
use crate::model::SurfaceKind;

/// Colours that agree in these high bits of each channel are taken as one.
const BITS: usize = 5;
/// By how much one more material must lower the mean cost.
const WORTH_ADDING: f32 = 2e-4;
/// What a cell pays for each neighbour of another material: as much as for a colour that is plainly, but not far, off.
const SEAM: f32 = 0.003;
const SWEEPS: usize = 3;

/// For a surface that the file gives no colour: those of stone bricks, deepslate tiles and moss.
pub fn plain_colour(kind: SurfaceKind) -> Srgba {
    match kind {
        SurfaceKind::Roof => [0x36, 0x36, 0x37, 0xff],
        SurfaceKind::Vegetation => [0x59, 0x6e, 0x2d, 0xff],
        _ => [0x7b, 0x7a, 0x7b, 0xff],
    }
}

/// The colours of the voxels, grouped.
struct Histogram {
    /// Each as it is perceived, with its share of what can be seen.
    colours: Vec<(Vec3, f32)>,
    /// For each voxel, its place among them.
    of_voxel: Vec<u16>,
}

/// Gives each voxel one of at most `most` materials, or glass, and returns them.
pub fn paint(voxels: &mut Voxels, catalogue: &Catalogue, most: usize) -> Vec<ShellMaterial> {
    let histogram = Histogram::of(voxels);
    let mut materials = choose(&histogram, &catalogue.materials, most.clamp(1, usize::from(u8::MAX)));
    let costs = |&(colour, _): &(Vec3, f32)| Vec::from_iter(materials.iter().map(|own| own.cost(colour)));
    let costs = Vec::from_iter(histogram.colours.iter().map(costs));
    let nearest = Vec::from_iter(costs.iter().map(|costs| cheapest(costs.iter().copied()) as u8));
    let glass = materials.len() as u8;
    for (voxel, &colour) in voxels.all.iter_mut().zip(&histogram.of_voxel) {
        voxel.material = if voxel.paint.is_glass() { glass } else { nearest[usize::from(colour)] };
    }
    if materials.len() > 1 {
        smooth(voxels, glass, |index| &costs[usize::from(histogram.of_voxel[index])]);
    }
    materials.push(ShellMaterial::glass());
    voxels.all.iter_mut().for_each(|voxel| voxel.can_be_cut = materials[usize::from(voxel.material)].shapes.is_some());
    materials
}

impl Histogram {
    fn of(voxels: &Voxels) -> Self {
        // For each group: its first colour, and its weight.
        let mut groups: Vec<([u8; 3], f32)> = Vec::new();
        let mut places = vec![u16::MAX; 1 << (3 * BITS)];
        let of_voxel = Vec::from_iter(voxels.all.iter().map(|voxel| {
            let colour = voxel.paint.mean();
            let place = &mut places[colour.iter().fold(0, |key, &own| key << BITS | usize::from(own) >> (8 - BITS))];
            if *place == u16::MAX {
                *place = groups.len() as u16;
                groups.push((colour, 0.0));
            }
            groups[usize::from(*place)].1 += f32::from(voxel.open != 0 && !voxel.paint.is_glass());
            *place
        }));
        let total = groups.iter().map(|(_, weight)| weight).sum::<f32>().max(1.0);
        Self { colours: groups.iter().map(|&(colour, weight)| (perceived(colour), weight / total)).collect(), of_voxel }
    }
}

fn cheapest(costs: impl Iterator<Item = f32>) -> usize {
    costs.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}

/// Adds the material that helps most while that is worth while, and after each lets the others be exchanged.
fn choose(histogram: &Histogram, candidates: &[ShellMaterial], most: usize) -> Vec<ShellMaterial> {
    let seen = Vec::from_iter(histogram.colours.iter().filter(|(_, share)| *share > 0.0));
    let costs = |own: &ShellMaterial| Vec::from_iter(seen.iter().map(|(colour, share)| share * own.cost(*colour)));
    let costs = Vec::from_iter(candidates.iter().map(costs));
    let best_beside = |others: &[usize]| {
        let least = |colour: usize| others.iter().map(|&own| costs[own][colour]).fold(f32::INFINITY, f32::min);
        let least = Vec::from_iter((0..seen.len()).map(least));
        let totals = costs.iter().map(|own| own.iter().zip(&least).map(|(a, b)| a.min(*b)).sum::<f32>());
        let totals = Vec::from_iter(totals);
        let best = cheapest(totals.iter().copied());
        (best, totals[best])
    };
    let mut chosen = Vec::new();
    let mut cost = f32::INFINITY;
    while chosen.len() < most {
        let mut more = [&chosen[..], &[best_beside(&chosen).0]].concat();
        let mut lower = cost;
        for _ in 0..more.len() {
            more.remove(0);
            let (best, total) = best_beside(&more);
            more.push(best);
            lower = total;
        }
        if cost - lower < WORTH_ADDING {
            break;
        }
        (chosen, cost) = (more, lower);
    }
    chosen.into_iter().map(|own| candidates[own].clone()).collect()
}

/// Iterated conditional modes under a Potts prior. Glass stays as it is.
fn smooth<'a>(voxels: &mut Voxels, glass: u8, costs: impl Fn(usize) -> &'a [f32]) {
    let mut is_due = vec![true; voxels.len()];
    for _ in 0..SWEEPS {
        for index in 0..voxels.len() {
            let own = voxels[index].material;
            if !std::mem::take(&mut is_due[index]) || own == glass {
                continue;
            }
            let neighbours = Side::ALL.map(|side| voxels.beside(index, side.step()));
            let around = neighbours.map(|next| next.map_or(glass, |next| voxels[next].material));
            let energy = |material: u8| {
                costs(index)[usize::from(material)]
                    - SEAM * around.iter().filter(|&&other| other == material).count() as f32
            };
            let others = around.into_iter().filter(|&other| other != own && other != glass);
            let best = others.fold(own, |best, other| if energy(other) < energy(best) { other } else { best });
            if best != own {
                voxels[index].material = best;
                neighbours.into_iter().flatten().for_each(|next| is_due[next] = true);
            }
        }
    }
}

/// A block that touches others, and none of its own material, takes the commonest of theirs.
pub fn remove_specks(voxels: &mut Voxels, materials: &[ShellMaterial]) {
    let glass = materials.len() as u8 - 1;
    for index in (0..voxels.len()).filter(|_| glass > 1) {
        let voxel = voxels[index];
        let material = |side: Side| {
            voxels.beside(index, side.step()).filter(|&next| voxels[next].is_block()).map(|next| voxels[next].material)
        };
        if !voxel.is_block()
            || voxel.material == glass
            || Side::ALL.into_iter().any(|side| material(side) == Some(voxel.material))
        {
            continue;
        }
        let around = Side::ALL.map(material);
        let suits = |other: &u8| {
            *other != glass && (voxel.form == Form::Cube || materials[usize::from(*other)].shapes.is_some())
        };
        let count = |other: &u8| around.iter().filter(|&&own| own == Some(*other)).count();
        if let Some(commonest) = around.into_iter().flatten().filter(suits).max_by_key(count) {
            voxels[index].material = commonest;
        }
    }
}
