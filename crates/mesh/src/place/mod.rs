//! Standing a model on the grid of blocks: which objects, which way up, how large, and how turned.

mod crop;
mod listing;
mod samples;
mod select;
#[cfg(test)]
mod tests;
mod turn;
mod up;

use glam::{DAffine3, DMat3, DVec3};

pub use self::crop::Crop;
pub use self::listing::{ListedObject, ObjectListing};
use crate::error::{ModelError, ModelFault};
use crate::model::{Model, UpAxis};

/// What the builder says of a model. The rest is read from it or guessed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Placement {
    /// Without it, a block is a metre.
    pub size: Option<Sizing>,
    pub up: Option<UpAxis>,
    /// Degrees, anticlockwise from above. Without it, its walls are brought onto the grid.
    pub turn: Option<f64>,
    pub crop: Option<Crop>,
    /// Ids or names of objects. With none, the whole model is taken, unless it is a collection of several
    /// that is not cropped.
    pub select: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sizing {
    /// Blocks for each unit of the model.
    Scale(f64),
    /// In blocks, from its lowest point to its highest.
    Height(f64),
    /// In blocks, along its longest side before it is turned.
    Longest(f64),
}

/// A model in the game's axes: a unit is a block, x is east, y is up and z is south. Its minimum corner is 0,0,0.
#[derive(Clone, Debug)]
pub struct PlacedModel {
    pub model: Model,
    /// Its maximum corner.
    pub extent: DVec3,
    /// Blocks for each unit of the file.
    pub scale: f64,
    /// In the file.
    pub up: UpAxis,
    pub is_up_guessed: bool,
    /// How far it was turned: degrees, anticlockwise from above.
    pub turn: f64,
    /// From the file's coordinates to these.
    pub transform: DAffine3,
}

impl Model {
    /// The result may be of any size, so check its `extent` before making a grid for it.
    pub fn place(self, placement: &Placement) -> Result<PlacedModel, ModelError> {
        let path = self.path.clone();
        place(self, placement).map_err(|fault| fault.in_file(&path))
    }

    /// The one that its format fixes, or else a guess.
    pub fn up_axis(&self) -> UpAxis {
        self.up.unwrap_or_else(|| up::guess(self))
    }

    pub(crate) fn transform(&mut self, transform: DAffine3) {
        self.meshes_mut().flat_map(|mesh| &mut mesh.positions).for_each(|at| *at = transform.transform_point3(*at));
    }
}

fn place(mut model: Model, placement: &Placement) -> Result<PlacedModel, ModelFault> {
    if placement.crop.is_none() || !placement.select.is_empty() {
        select::retain(&mut model, &placement.select)?;
    }
    let is_up_guessed = placement.up.or(model.up).is_none();
    let up = placement.up.unwrap_or_else(|| model.up_axis());
    placement.crop.map_or(Ok(()), |crop| crop.apply(&mut model, up))?;
    let upright = match up {
        UpAxis::Y => DMat3::IDENTITY,
        // Surveys have y to the north.
        UpAxis::Z => DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y),
    };
    let bounds = model.bounds();
    let extent = (upright * bounds.extent()).abs();
    let scale = match placement.size {
        Some(Sizing::Scale(scale)) => scale,
        Some(Sizing::Height(_)) if extent.y <= 0.0 => return Err(ModelFault::Flat),
        Some(Sizing::Height(height)) => height / extent.y,
        Some(Sizing::Longest(length)) => length / extent.max_element().max(f64::MIN_POSITIVE.sqrt()),
        None => model.metres_per_unit.ok_or_else(|| ModelFault::NoUnits(measurements(extent)))?,
    };
    if scale <= 0.0 {
        return Err(ModelFault::TooSmall);
    }
    if !(extent * scale).is_finite() {
        return Err(ModelFault::NotFinite);
    }
    // Survey coordinates are made small first, as scaling and turning them would lose digits.
    let to_origin = DAffine3::from_translation(-bounds.min);
    let stood = DAffine3::from_mat3(upright * scale);
    model.transform(to_origin);
    model.transform(stood);

    let turn = placement.turn.unwrap_or_else(|| turn::to_grid(&model));
    let turned = DAffine3::from_rotation_y(turn.to_radians());
    model.transform(turned);
    let bounds = model.bounds();
    let to_corner = DAffine3::from_translation(-bounds.min);
    model.transform(to_corner);

    let transform = to_corner * turned * stood * to_origin;
    Ok(PlacedModel { model, extent: bounds.extent(), scale, up, is_up_guessed, turn, transform })
}

fn measurements(extent: DVec3) -> String {
    let [wide, high, long] = extent.to_array().map(three_figures);
    format!("{wide} by {long}, and {high} high")
}

/// `0.0123`, `12.3` or `1234`.
pub fn three_figures(number: f64) -> String {
    let decimals = (2.0 - number.abs().log10().floor()).clamp(0.0, 9.0) as usize;
    let text = format!("{number:.decimals$}");
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

impl PlacedModel {
    /// What was guessed and done, as a sentence for the builder.
    pub fn summary(&self) -> String {
        let up = match self.is_up_guessed {
            true => format!("Guessed that {} is up (--up overrules that)", self.up),
            false => format!("{} is up", self.up.to_string().to_uppercase()),
        };
        let turn = match self.turn {
            turn if turn.abs() < 0.05 => String::new(),
            turn => format!("; turned {:.1}° {}clockwise", turn.abs(), if turn > 0.0 { "anti" } else { "" }),
        };
        format!("{up}; scale {}{turn}", three_figures(self.scale))
    }
}
