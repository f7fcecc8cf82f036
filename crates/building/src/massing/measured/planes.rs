//! Finding roof planes by region growing.

use super::loss::Residuals;
use crate::geometry::{Set, Spot, sides, square};

/// How far from its plane a column may lie, on a level roof.
const TOLERANCE: f32 = 0.55;
/// A smaller plane is a dormer's or a chimney's.
const FEWEST_COLUMNS: usize = 8;

pub struct RoofPlane {
    pub spots: Vec<Spot>,
    /// The rise for each block along x and along z.
    pub gradient: [f32; 2],
}

/// The sums from which a least-squares plane follows. Positions count from the first column.
#[derive(Default)]
struct Moments {
    /// Of 1, x, z and the height.
    sums: [f64; 4],
    /// Of x², z², xz, and x and z times the height.
    products: [f64; 5],
}

impl Moments {
    fn add(&mut self, [x, z]: Spot, height: f32) {
        let [x, z, y] = [f64::from(x), f64::from(z), f64::from(height)];
        self.sums.iter_mut().zip([1.0, x, z, y]).for_each(|(sum, term)| *sum += term);
        self.products.iter_mut().zip([x * x, z * z, x * z, x * y, z * y]).for_each(|(sum, term)| *sum += term);
    }

    /// The gradient along x and z, and the height at 0, 0.
    fn plane(&self) -> [f32; 3] {
        let [count, x, z, y] = self.sums;
        let [xx, zz, xz, xy, zy] = self.products;
        let [xx, zz, xz] = [xx - x * x / count + 1e-3, zz - z * z / count + 1e-3, xz - x * z / count];
        let [xy, zy] = [xy - x * y / count, zy - z * y / count];
        let [along_x, along_z] = [xy * zz - zy * xz, zy * xx - xy * xz].map(|part| part / (xx * zz - xz * xz));
        [along_x, along_z, (y - along_x * x - along_z * z) / count].map(|part| part as f32)
    }
}

/// Of the open columns. The smoothest columns are the first to grow one.
pub fn roof_planes(residuals: &Residuals) -> Vec<RoofPlane> {
    let heights = residuals.open_heights();
    let round = |seed: Spot| {
        let mut moments = Moments::default();
        square([0, 0], 1).for_each(|[x, z]| moments.add([x, z], heights.at([seed[0] + x, seed[1] + z])));
        moments.plane()
    };
    let error = |[along_x, along_z, level]: [f32; 3], seed: Spot, at: Spot| {
        let height = level + along_x * (at[0] - seed[0]) as f32 + along_z * (at[1] - seed[1]) as f32;
        (heights.at(at) - height).abs() / (1.0 + 0.5 * along_x.hypot(along_z).min(3.0))
    };
    let roughness = |seed: Spot| {
        let plane = round(seed);
        square(seed, 1).map(|at| error(plane, seed, at)).fold(0.0, f32::max)
    };
    let mut seeds = Vec::from_iter(heights.spots_where(|&height| height > 0.0).map(|at| (roughness(at), at)));
    seeds.retain(|(roughness, _)| *roughness <= TOLERANCE);
    seeds.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut taken = Set::default();
    let mut planes = Vec::new();
    for (_, seed) in seeds {
        if !taken.insert(seed) {
            continue;
        }
        let mut plane = round(seed);
        let mut moments = Moments::default();
        let mut spots = vec![seed];
        let mut index = 0;
        while let Some(&at) = spots.get(index) {
            moments.add([at[0] - seed[0], at[1] - seed[1]], heights.at(at));
            index += 1;
            if index % 12 == 0 {
                plane = moments.plane();
            }
            let lies_in = |near: &Spot| heights.at(*near) > 0.0 && error(plane, seed, *near) <= TOLERANCE;
            spots.extend(sides(at).into_iter().filter(lies_in).filter(|&near| taken.insert(near)));
        }
        if spots.len() >= FEWEST_COLUMNS {
            planes.push(RoofPlane { spots, gradient: [plane[0], plane[1]] });
        }
    }
    planes
}
