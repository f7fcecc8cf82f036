//! How a style builds one kind of volume.

use serde::Deserialize;

use crate::plan::Ceiling;
use crate::tracery::{Arch, is_plain};

/// How the top of a gable wall is finished.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Gable {
    /// With a coping that stands above the roof.
    #[default]
    Coped,
    /// In crow steps.
    Stepped,
    /// With cornices along its foot and up its slopes.
    Pediment,
    /// Under the roof, which sails over it.
    Oversailed,
}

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
    /// Whether the dressings make a frame of posts, beams and braces.
    pub framed: bool,
    pub quoins: bool,
    /// Its rows repeat up the face of the wall, unless some of them stretch.
    pub bands: String,
    /// The same for the lowest of several storeys. Buttresses then stand on that storey.
    pub basement: String,

    pub arch: Arch,
    /// The widest opening of an ordinary window.
    pub window_width: u8,
    /// The highest opening of a window in a storey, or 0 to leave that to the storey.
    pub window_height: u8,
    /// The wall that is left on each side of a window's frame.
    pub window_margin: u8,
    /// Labels of the window model, or `lancets`, `plain` or `sash`. One is chosen for the building.
    pub tracery: Vec<String>,
    /// Whether a moulding projects over each window.
    pub hoods: bool,
    /// Whether tall lights are crossed by a bar.
    pub transoms: bool,
    /// Those that are 2 wider than a window stand round it: the first in the lowest storey, and so on upwards.
    pub surrounds: Vec<String>,
    pub door_arch: Arch,

    pub plinth: String,
    /// Runs under the sills, and between storeys.
    pub string: String,
    /// Runs under the parapet.
    pub cornice: String,
    pub parapet: String,
    /// Whether a pitched roof overhangs the walls, in place of a parapet.
    pub overhangs: bool,
    /// Whether overhanging eaves spread wide, and turn up at their corners.
    pub flared: bool,
    /// Runs round a turret under its top stage, in place of the string.
    pub gallery: String,
    /// Runs under overhanging eaves.
    pub corbel_table: String,

    /// The first that suits the wall's height stands at each pier.
    pub buttresses: Vec<String>,
    /// The first that suits stands round each corner. If none does, there are buttresses.
    pub corners: Vec<String>,
    /// Whether a high hall has flying buttresses over its aisles.
    pub flyers: bool,
    /// The first that suits carries a portico.
    pub columns: Vec<String>,
    /// Stands on each buttress.
    pub pinnacle: String,
    pub corner_pinnacle: String,

    /// Of gabled and hipped roofs.
    pub pitch: f32,
    pub gable: Gable,
    /// Whether the coping of a gable projects from the wall.
    pub verges: bool,
    /// Stands on the coping of a gable at every other block.
    pub crocket: String,
    pub gable_finial: String,
    /// Stands on a spire, a cone or a dome.
    pub roof_finial: String,
    /// The first that suits a dome's width stands on it, in place of that.
    pub cupolas: Vec<String>,
    /// Whether a round dome has ribs.
    pub ribs: bool,
    /// Runs along the ridge.
    pub cresting: String,
    pub lucarne: String,
    pub chimney: String,
    pub dormer: String,
    pub louvre: String,
    pub oriel: String,
}

impl Treatment {
    /// Whether its windows have no tracery.
    pub fn has_plain_windows(&self) -> bool {
        self.tracery.iter().all(|label| is_plain(label)) && !self.tracery.is_empty()
    }

    pub(super) fn part_names(&self) -> impl Iterator<Item = &String> {
        let courses = [&self.plinth, &self.string, &self.cornice, &self.parapet, &self.corbel_table, &self.cresting];
        let tops = [&self.pinnacle, &self.corner_pinnacle, &self.crocket, &self.gable_finial, &self.roof_finial];
        let others = [&self.lucarne, &self.chimney, &self.dormer, &self.louvre, &self.oriel];
        let facings = [&self.bands, &self.basement, &self.gallery];
        let lists = [&self.buttresses, &self.corners, &self.surrounds, &self.columns, &self.cupolas];
        let single = courses.into_iter().chain(tops).chain(others).chain(facings);
        single.chain(lists.into_iter().flatten()).filter(|name| !name.is_empty())
    }
}
