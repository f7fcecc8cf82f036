//! One prism of a mapped building, with its roof.

use glam::DVec2;
use lancet_building::massing::Purpose;

use super::areas::Polygon;
use super::tags::MapTags;
use crate::material::Srgba;

/// In metres.
const STOREY: f64 = 3.2;
/// The highest that a roof is guessed to rise.
const HIGHEST_GUESS: f64 = 9.0;

/// Lengths are in metres, x is east and y is north.
#[derive(Clone, Debug)]
pub struct MapPart {
    pub polygon: Polygon,
    pub base: f64,
    pub eaves: f64,
    /// From the eaves to the top.
    pub rise: f64,
    /// `None` if the map does not say, and then it has no rise.
    pub roof: Option<MapRoof>,
    /// The way that its roof slopes down: to one of its eaves, if it has a ridge.
    pub downhill: DVec2,
    pub levels: Option<u32>,
    pub is_height_guessed: bool,
    /// Of its walls, and of its roof.
    pub colours: [Option<Srgba>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapRoof {
    Flat,
    Gabled,
    Hipped,
    Mansard,
    Skillion,
    Pyramidal,
    Dome,
}

impl MapRoof {
    /// The nearest to each of the scheme's shapes.
    fn named(name: &str) -> Option<Self> {
        Some(match name.replace('_', "-").as_str() {
            "flat" => Self::Flat,
            "gabled" | "pitched" | "round" | "gambrel" | "saltbox" | "crosspitched" => Self::Gabled,
            "hipped" | "half-hipped" | "side-hipped" | "hipped-and-gabled" => Self::Hipped,
            "mansard" => Self::Mansard,
            "skillion" | "lean-to" => Self::Skillion,
            "pyramidal" | "pyramid" | "cone" | "conical" | "spire" => Self::Pyramidal,
            "dome" | "onion" | "half-dome" => Self::Dome,
            _ => return None,
        })
    }
}

impl MapPart {
    /// What its own `tags` leave open is taken from those of the whole `building`, or guessed.
    pub fn new(polygon: Polygon, tags: &MapTags, building: &MapTags) -> Self {
        let roof = tags.get("roof:shape").or(tags.get("building:roof")).and_then(MapRoof::named);
        let along = polygon.long_axis();
        let across = if tags.get("roof:orientation") == Some("across") { along } else { along.perp() };
        let downhill =
            tags.bearing("roof:direction").map_or(across, |degrees| DVec2::from(degrees.to_radians().sin_cos()));
        // A winding range is narrower than the rectangle round it.
        let width = polygon.width(downhill).min(1.2 * polygon.area() / polygon.width(downhill.perp()));
        let run = if roof == Some(MapRoof::Skillion) { width } else { width / 2.0 };
        let stated_rise =
            tags.metres("roof:height").or_else(|| Some(run * tags.number("roof:angle")?.min(85.0).to_radians().tan()));
        let mut rise = match roof {
            None | Some(MapRoof::Flat) => 0.0,
            Some(MapRoof::Dome | MapRoof::Pyramidal) => stated_rise.unwrap_or(run),
            Some(_) => {
                let by_levels = tags.number("roof:levels").map(|levels| levels * STOREY).filter(|&rise| rise > 0.0);
                stated_rise
                    .or(by_levels)
                    .unwrap_or((run * if roof == Some(MapRoof::Skillion) { 0.4 } else { 1.0 }).min(HIGHEST_GUESS))
            }
        };
        let base =
            tags.metres("min_height").or_else(|| Some(tags.number("building:min_level")? * STOREY)).unwrap_or(0.0);
        let eaves_by = |tags: &MapTags| {
            let by_levels = tags.number("building:levels").map(|levels| levels * STOREY);
            tags.metres("height").map(|height| height - rise).or(by_levels).filter(|&eaves| eaves + rise > base)
        };
        let stated = eaves_by(tags).or_else(|| eaves_by(building).filter(|_| base == 0.0));
        let eaves = stated.unwrap_or_else(|| {
            if base > 0.0 { base + STOREY } else { usual_eaves(building, width, polygon.width(along)) }
        });
        rise -= (base - eaves).max(0.0);
        let levels = tags
            .number("building:levels")
            .map(|levels| (levels - tags.number("building:min_level").unwrap_or(0.0)) as u32);
        let colours = ["building", "roof"].map(|of| tags.colour(of).or(building.colour(of)));
        Self {
            polygon,
            base,
            eaves: eaves.max(base),
            rise,
            roof,
            downhill,
            levels,
            is_height_guessed: stated.is_none(),
            colours,
        }
    }
}

/// By the kind of building.
fn usual_eaves(building: &MapTags, width: f64, length: f64) -> f64 {
    let kind = building.get("building").unwrap_or_default();
    match kind {
        _ if kind.ends_with("tower") || building.get("man_made") == Some("tower") => (3.0 * width).clamp(10.0, 40.0),
        _ if building.purpose() == Purpose::Hall => (1.2 * width).min(0.6 * length).clamp(7.0, 22.0),
        "garage" | "garages" | "shed" | "hut" | "roof" | "service" | "bungalow" | "greenhouse" => STOREY,
        "house" | "detached" | "semidetached_house" | "terrace" | "pub" => 2.2 * STOREY,
        _ if width < 4.5 || length < 7.0 => STOREY,
        _ => 3.5 * STOREY,
    }
}
