//! The units of a point cloud, which are feet in much of America.

use las::Header;
use las::crs::GeoTiffData;

use crate::error::ModelFault;
use crate::units::{FOOT, US_SURVEY_FOOT};

/// GeoTIFF's keys.
const MODEL_TYPE: u16 = 1024;
const LINEAR_UNITS: u16 = 3076;
const VERTICAL_UNITS: u16 = 4099;
/// A value of [`MODEL_TYPE`].
const GEOGRAPHIC: u16 = 2;

/// In metres.
#[derive(Debug, PartialEq)]
pub struct Units {
    pub horizontal: f64,
    pub vertical: f64,
}

impl Units {
    /// Metres, unless the header says otherwise.
    pub fn of(header: &Header) -> Result<Self, ModelFault> {
        let stated = match header.get_wkt_crs_bytes() {
            Some(text) => Self::in_well_known_text(&String::from_utf8_lossy(text).to_uppercase()),
            None => Self::in_geotiff_keys(header),
        };
        stated.ok_or_else(|| ModelFault::Unsupported {
            what: "a survey in degrees of latitude and longitude".into(),
            remedy: "Project it to metres, with PDAL's reprojection filter or in QGIS",
        })
    }

    fn new(horizontal: Option<f64>, vertical: Option<f64>) -> Self {
        let horizontal = horizontal.unwrap_or(1.0);
        Self { horizontal, vertical: vertical.unwrap_or(horizontal) }
    }

    /// `None` if it is in degrees.
    fn in_geotiff_keys(header: &Header) -> Option<Self> {
        let entries = header.get_geotiff_crs().ok().flatten().map_or(Vec::new(), |keys| keys.entries);
        let value = |key: u16| match entries.iter().find(|entry| entry.id == key)?.data {
            GeoTiffData::U16(value) => Some(value),
            _ => None,
        };
        let metres = |key: u16| match value(key)? {
            9001 => Some(1.0),
            9002 => Some(FOOT),
            9003 => Some(US_SURVEY_FOOT),
            _ => None,
        };
        (value(MODEL_TYPE) != Some(GEOGRAPHIC)).then(|| Self::new(metres(LINEAR_UNITS), metres(VERTICAL_UNITS)))
    }

    /// `None` if it is in degrees. A system names its own unit last, after those of its datum and its projection.
    fn in_well_known_text(text: &str) -> Option<Self> {
        let (horizontal, vertical) =
            ["VERT_CS[", "VERTCS[", "VERTCRS["].iter().find_map(|word| text.split_once(word)).unwrap_or((text, ""));
        let metres = |system: &str| {
            let factor = system.rsplit_once("UNIT[")?.1.split([',', ']']).nth(1)?.trim().parse().ok();
            factor.filter(|factor: &f64| (0.1..10.0).contains(factor))
        };
        let is_geographic = horizontal.contains("GEOG") && !horizontal.contains("PROJ");
        (!is_geographic).then(|| Self::new(metres(horizontal), metres(vertical)))
    }
}
