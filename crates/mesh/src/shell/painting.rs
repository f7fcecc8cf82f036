//! Choosing a few materials for a model's colours, and one of them for each cell, without speckle.

use glam::Vec3;

use super::materials::{BlockCatalogue, ShellMaterial, perceived};
use super::voxels::{Form, Voxel, Voxels};
use crate::material::Srgba;
use crate::model::SurfaceKind;

/// Colours that agree in these high bits of each channel are taken as one.
const BITS: usize = 5;
/// By how much one more material must lower the mean cost.
const WORTH_ADDING: f32 = 2e-4;
/// What a cell pays for each neighbour of another material: as much as for a colour that is plainly, but not far, off.
const SEAM: f32 = 0.003;
const PATCH_SEAM: f32 = 1.3 * SEAM;
/// In blocks. A longer patch is a band or a rib, however long its border.
const LARGEST_PATCH: usize = 20;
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

/// The materials that were chosen, and how well each suits each voxel.
pub struct Painting {
    /// The last is glass.
    pub materials: Vec<ShellMaterial>,
    /// For each colour of the histogram, and each material but glass.
    costs: Vec<Vec<f32>>,
    colour_of_voxel: Vec<u16>,
}

impl Painting {
    /// Gives each voxel one of at most `most` materials, or glass.
    pub fn apply(voxels: &mut Voxels, catalogue: &BlockCatalogue, most: u8) -> Self {
        let histogram = Histogram::of(voxels);
        let mut materials = choose(&histogram, &catalogue.materials, most.clamp(1, u8::MAX - 1).into());
        let costs = |&(colour, _): &(Vec3, f32)| Vec::from_iter(materials.iter().map(|own| own.cost(colour)));
        let costs = Vec::from_iter(histogram.colours.iter().map(costs));
        let nearest = Vec::from_iter(costs.iter().map(|costs| cheapest(costs.iter().copied()) as u8));
        materials.push(ShellMaterial::glass());
        let painting = Self { materials, costs, colour_of_voxel: histogram.of_voxel };
        for (voxel, &colour) in voxels.all.iter_mut().zip(&painting.colour_of_voxel) {
            voxel.material = if voxel.paint.is_glass() { painting.glass() } else { nearest[usize::from(colour)] };
        }
        if painting.has_choice() {
            painting.smooth(voxels);
        }
        voxels.all.iter_mut().for_each(|voxel| voxel.can_be_cut = painting.can_be_cut(voxel.material));
        painting
    }

    fn glass(&self) -> u8 {
        self.materials.len() as u8 - 1
    }

    fn has_choice(&self) -> bool {
        self.glass() > 1
    }

    fn can_be_cut(&self, material: u8) -> bool {
        self.materials[usize::from(material)].shapes.is_some()
    }

    /// Nothing for a voxel that was added behind the surface.
    #[inline]
    fn cost(&self, index: usize, material: u8) -> f32 {
        self.colour_of_voxel.get(index).map_or(0.0, |&colour| self.costs[usize::from(colour)][usize::from(material)])
    }

    /// Iterated conditional modes under a Potts prior. Glass stays as it is.
    fn smooth(&self, voxels: &mut Voxels) {
        let glass = self.glass();
        let mut is_due = vec![true; voxels.len()];
        for _ in 0..SWEEPS {
            for index in 0..voxels.len() {
                if !std::mem::take(&mut is_due[index]) || voxels[index].material == glass {
                    continue;
                }
                let own = voxels[index].material;
                let neighbours = voxels.around(index);
                let around = neighbours.map(|next| next.map_or(glass, |next| voxels[next].material));
                let energy = |material: u8| {
                    self.cost(index, material) - SEAM * around.iter().filter(|&&other| other == material).count() as f32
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

    /// The same prior on whole patches of blocks, which no change of one block would shrink. A patch takes a
    /// neighbour's material unless its colour is worth its border, and one of a single block always does.
    pub fn merge_patches(&self, voxels: &mut Voxels) {
        let is_painted = |voxel: &Voxel| voxel.is_block() && voxel.material != self.glass();
        let mut is_seen = vec![false; voxels.len()];
        let mut patch = Vec::new();
        let mut borders = vec![0_u32; self.materials.len()];
        for seed in (0..voxels.len()).filter(|_| self.has_choice()) {
            if !is_painted(&voxels[seed]) || std::mem::replace(&mut is_seen[seed], true) {
                continue;
            }
            let own = voxels[seed].material;
            patch.clear();
            patch.push(seed);
            borders.fill(0);
            let mut done = 0;
            while let Some(&index) = patch.get(done) {
                done += 1;
                for next in voxels.around(index).into_iter().flatten().filter(|&next| is_painted(&voxels[next])) {
                    if voxels[next].material != own {
                        borders[usize::from(voxels[next].material)] += 1;
                    } else if !std::mem::replace(&mut is_seen[next], true) {
                        patch.push(next);
                    }
                }
            }
            if patch.len() > LARGEST_PATCH {
                continue;
            }
            let has_shapes = patch.iter().any(|&index| voxels[index].form != Form::Cube);
            let energy = |material: u8| {
                let cost: f32 = patch.iter().map(|&index| self.cost(index, material)).sum();
                (material, cost - PATCH_SEAM * borders[usize::from(material)] as f32)
            };
            let suits = |&other: &u8| borders[usize::from(other)] > 0 && (!has_shapes || self.can_be_cut(other));
            let choices = (patch.len() > 1).then_some(own).into_iter().chain((0..self.glass()).filter(suits));
            if let Some((best, _)) = choices.map(energy).min_by(|a, b| a.1.total_cmp(&b.1)) {
                patch.iter().for_each(|&index| voxels[index].material = best);
            }
        }
    }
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
