//! How a style builds one kind of volume.

use serde::Deserialize;

use crate::plan::Ceiling;
use crate::tracery::Arch;

/// Parts are given by name, and an empty name means none.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Treatment {
    /// Of the walls, where the volume is wide enough.
    pub thickness: u8,
    /// The least and the greatest distance from pier to pier. Higher walls have wider bays.
    pub bay: [u8; 2],
    /// The usual height from floor to floor, or 0 for one room up to the roof.
    pub storey: u8,
    pub ceiling: Ceiling,

    pub arch: Arch,
    /// The widest opening of an ordinary window.
    pub window_width: u8,
    /// The wall that is left on each side of a window's frame.
    pub window_margin: u8,
    /// Labels of the window model, or `lancets`. One is chosen for the building.
    pub tracery: Vec<String>,
    /// Whether a moulding projects over each window.
    pub hoods: bool,
    /// Whether tall lights are crossed by a bar.
    pub transoms: bool,
    pub door_arch: Arch,

    pub plinth: String,
    /// Runs under the sills, and between storeys.
    pub string: String,
    /// Runs under the parapet.
    pub cornice: String,
    pub parapet: String,
    /// Whether a pitched roof overhangs the walls, in place of a parapet.
    pub overhangs: bool,
    /// Runs under overhanging eaves.
    pub corbel_table: String,

    /// The first that suits the wall's height stands at each pier.
    pub buttresses: Vec<String>,
    /// The first that suits stands round each corner. If none does, there are buttresses.
    pub corners: Vec<String>,
    /// Stands on each buttress.
    pub pinnacle: String,
    pub corner_pinnacle: String,

    /// Of gabled and hipped roofs.
    pub pitch: f32,
    /// Whether the coping of a gable projects from the wall.
    pub verges: bool,
    /// Stands on the coping of a gable at every other block.
    pub crocket: String,
    pub gable_finial: String,
    /// Stands on a spire, a cone or a dome.
    pub roof_finial: String,
    /// Runs along the ridge.
    pub cresting: String,
    pub lucarne: String,
    pub chimney: String,
    pub dormer: String,
    pub louvre: String,
    pub oriel: String,
}

impl Treatment {
    pub(super) fn part_names(&self) -> impl Iterator<Item = &String> {
        let courses = [&self.plinth, &self.string, &self.cornice, &self.parapet, &self.corbel_table, &self.cresting];
        let tops = [&self.pinnacle, &self.corner_pinnacle, &self.crocket, &self.gable_finial, &self.roof_finial];
        let others = [&self.lucarne, &self.chimney, &self.dormer, &self.louvre, &self.oriel];
        let single = courses.into_iter().chain(tops).chain(others);
        single.chain(&self.buttresses).chain(&self.corners).filter(|name| !name.is_empty())
    }
}
