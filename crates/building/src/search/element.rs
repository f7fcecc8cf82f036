//! The parts of a building that words can name, and how to count them in a plan.

use crate::plan::{Feature, Footprint, Outline, RoofShape, Volume, VolumeKind};
use crate::style::Style;

/// The eaves of the lowest hall that gets flying buttresses.
const FLYERS: i32 = 27;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Tower,
    BellTower,
    GateTower,
    Turret,
    Minaret,
    Spire,
    Dome,
    Lantern,
    Keep,
    Hall,
    Wing,
    Court,
    Gateway,
    Porch,
    Portico,
    Aisle,
    Transept,
    Apse,
    ChapterHouse,
    BayWindow,
    Oriel,
    Rose,
    Tier,
    Buttress,
    FlyingButtress,
    Pinnacle,
    Battlement,
    Chimney,
    Dormer,
}

impl Element {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tower => "tower",
            Self::BellTower => "bell tower",
            Self::GateTower => "gate tower",
            Self::Turret => "turret",
            Self::Minaret => "minaret",
            Self::Spire => "spire",
            Self::Dome => "dome",
            Self::Lantern => "lantern",
            Self::Keep => "keep",
            Self::Hall => "hall",
            Self::Wing => "wing",
            Self::Court => "court",
            Self::Gateway => "gateway",
            Self::Porch => "porch",
            Self::Portico => "portico",
            Self::Aisle => "aisle",
            Self::Transept => "transept",
            Self::Apse => "apse",
            Self::ChapterHouse => "chapter house",
            Self::BayWindow => "bay window",
            Self::Oriel => "oriel",
            Self::Rose => "rose window",
            Self::Tier => "tier",
            Self::Buttress => "buttress",
            Self::FlyingButtress => "flying buttress",
            Self::Pinnacle => "pinnacle",
            Self::Battlement => "battlement",
            Self::Chimney => "chimney",
            Self::Dormer => "dormer",
        }
    }

    /// Whether a plan says how many there are. The style sets out the others, all along a wall or a roof.
    pub fn is_countable(self) -> bool {
        (self as usize) < Self::Buttress as usize
    }

    /// Whether what is said of it, such as "round" or "tall", is said of the towers.
    pub fn is_a_tower(self) -> bool {
        matches!(self, Self::Tower | Self::BellTower | Self::GateTower | Self::Turret | Self::Minaret)
    }

    /// Whether a volume is a tower or a turret of any sort, or the top of one.
    pub fn is_towering(volume: &Volume) -> bool {
        ["tower", "turret", "minaret", "stage"].iter().any(|name| volume.name.ends_with(name))
    }

    pub fn count(self, volumes: &[Volume], style: &Style) -> u32 {
        volumes.iter().filter(|volume| self.is_in(volume, volumes, style)).count() as u32
    }

    fn is_in(self, volume: &Volume, all: &[Volume], style: &Style) -> bool {
        let is_named = |name: &str| volume.name.ends_with(name);
        let wishes = |feature| volume.wishes.iter().any(|wish| wish.feature == feature);
        let treatment = style.treatment(volume.kind.unwrap_or(VolumeKind::Hall));
        let Volume { roof, kind, .. } = volume;
        let has_ridge = matches!(roof.shape, RoofShape::Gabled | RoofShape::Hipped);
        match self {
            Self::Tower => is_named("tower"),
            Self::BellTower => *kind == Some(VolumeKind::Tower) && volume.base == 0,
            Self::GateTower => is_named("gate tower") || is_named("gatehouse"),
            Self::Turret => is_named("turret"),
            Self::Minaret => is_named("minaret"),
            Self::Spire => {
                let is_steep = roof.shape != RoofShape::Domed && roof.pitch.is_some_and(|pitch| pitch >= 3.5);
                (roof.shape == RoofShape::Spire || is_steep) && !is_named("turret") && !is_named("minaret")
            }
            Self::Dome => roof.shape == RoofShape::Domed && !is_named("minaret") && !is_named("lantern"),
            Self::Lantern => is_named("lantern") || wishes(Feature::Louvre),
            Self::Keep => is_named("keep"),
            Self::Hall => is_named("hall"),
            Self::Wing => is_named("wing"),
            Self::Court => ["south range", "back range", "north curtain", "ring"].into_iter().any(is_named),
            Self::Gateway => wishes(Feature::Gateway),
            Self::Porch => is_named("porch") || is_named("frontispiece"),
            Self::Portico => wishes(Feature::Portico),
            Self::Aisle => is_named("aisle"),
            Self::Transept => is_named("transept") || is_named("th arm"),
            Self::Apse => outline_of(volume) == Outline::ApseEast,
            Self::ChapterHouse => is_named("chapter house"),
            Self::BayWindow => is_named("bay window"),
            Self::Oriel => wishes(Feature::Oriel),
            Self::Rose => wishes(Feature::Rose),
            Self::Tier => *kind == Some(VolumeKind::Range) && Self::is_towering(volume),
            Self::Buttress => !treatment.buttresses.is_empty(),
            Self::FlyingButtress => *kind == Some(VolumeKind::Aisle) && all[0].eaves >= FLYERS && treatment.flyers,
            Self::Pinnacle => !treatment.pinnacle.is_empty() || !treatment.corner_pinnacle.is_empty(),
            Self::Battlement => {
                let has_parapet = roof.shape == RoofShape::Flat || (has_ridge && !treatment.overhangs);
                has_parapet && treatment.parapet.contains("battlement")
            }
            Self::Chimney => has_ridge && !treatment.chimney.is_empty(),
            Self::Dormer => has_ridge && !treatment.dormer.is_empty(),
        }
    }
}

/// The only polygon that a search draws is a ring.
pub fn outline_of(volume: &Volume) -> Outline {
    match volume.footprint {
        Footprint::Boxed { outline, .. } => outline,
        Footprint::Polygon { .. } => Outline::Round,
    }
}
