//! The kinds of building that a search chooses among: the templates, and ten more.

use std::ops::RangeInclusive;

use lancet_blocks::Direction::{self, South, West};
use serde::{Deserialize, Serialize};

use super::layouts;
use crate::plan::Volume;
use crate::template::sketch::Sketch;
use crate::template::{Dimension, Template};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Archetype {
    Chapel,
    Church,
    Cathedral,
    Hall,
    Tower,
    Gatehouse,
    Quad,
    Castle,
    House,
    Abbey,
    Cottage,
    Terrace,
    Palace,
    Barn,
    Keep,
    Basilica,
    Rotunda,
    Beacon,
    Arena,
}

/// Where its sizes come from.
enum Sizes {
    Of(Template),
    /// The least, the usual and the greatest of each dimension.
    Own([[u32; 3]; 3]),
}

struct Entry {
    name: &'static str,
    sizes: Sizes,
    draw: fn(&Sketch) -> Vec<Volume>,
    /// The parts that it may have or lack, besides its template's.
    options: &'static [&'static str],
    /// The built-in styles that suit it, the best first.
    styles: &'static [&'static str],
    /// The chance that it has towers other than those that `draw` gives it, and that it has a cupola. At 0 it cannot.
    chances: [f64; 2],
}

const GOTHIC: &[&str] = &["decorated", "perpendicular", "early-english"];
const COLLEGIATE: &[&str] = &["oxford", "tudor", "perpendicular"];
const DOMESTIC: &[&str] = &["tudor", "oxford", "early-english"];
const MILITARY: &[&str] = &["early-english", "decorated", "tudor"];

const ENTRIES: [Entry; 19] = [
    Entry {
        name: "chapel",
        sizes: Sizes::Of(Template::Chapel),
        draw: layouts::chapel,
        options: &["porch", "rose"],
        styles: &["perpendicular", "decorated", "early-english"],
        chances: [0.1, 0.05],
    },
    Entry {
        name: "church",
        sizes: Sizes::Of(Template::Church),
        draw: layouts::church,
        options: &["apse", "rose"],
        styles: GOTHIC,
        chances: [0.1, 0.03],
    },
    Entry {
        name: "cathedral",
        sizes: Sizes::Of(Template::Cathedral),
        draw: layouts::cathedral,
        options: &["crossing-tower", "dome", "rose"],
        styles: GOTHIC,
        chances: [0.0, 0.0],
    },
    Entry {
        name: "hall",
        sizes: Sizes::Of(Template::Hall),
        draw: |sketch| Template::Hall.draw(sketch),
        options: &[],
        styles: &["oxford", "tudor", "perpendicular", "decorated"],
        chances: [0.15, 0.03],
    },
    Entry {
        name: "tower",
        sizes: Sizes::Of(Template::Tower),
        draw: |sketch| Template::Tower.draw(sketch),
        options: &[],
        styles: &["perpendicular", "decorated", "early-english", "tudor"],
        chances: [0.02, 0.0],
    },
    Entry {
        name: "gatehouse",
        sizes: Sizes::Of(Template::Gatehouse),
        draw: |sketch| Template::Gatehouse.draw(sketch),
        options: &[],
        styles: DOMESTIC,
        chances: [0.02, 0.03],
    },
    Entry {
        name: "quad",
        sizes: Sizes::Of(Template::Quad),
        draw: |sketch| Template::Quad.draw(sketch),
        options: &[],
        styles: COLLEGIATE,
        chances: [0.1, 0.0],
    },
    Entry {
        name: "castle",
        sizes: Sizes::Of(Template::Castle),
        draw: layouts::castle,
        options: &["side-towers"],
        styles: MILITARY,
        chances: [0.0, 0.0],
    },
    Entry {
        name: "house",
        sizes: Sizes::Of(Template::House),
        draw: |sketch| Template::House.draw(sketch),
        options: &[],
        styles: DOMESTIC,
        chances: [0.15, 0.03],
    },
    Entry {
        name: "abbey",
        sizes: Sizes::Own([[60, 83, 300], [11, 15, 31], [16, 25, 60]]),
        draw: layouts::abbey,
        options: &["tower", "spire", "apse", "rose"],
        styles: &["early-english", "decorated", "perpendicular"],
        chances: [0.05, 0.03],
    },
    Entry {
        name: "cottage",
        sizes: Sizes::Own([[11, 27, 60], [7, 13, 21], [6, 8, 20]]),
        draw: layouts::cottage,
        options: &["wing", "porch", "bay-window"],
        styles: &["tudor", "early-english"],
        chances: [0.03, 0.01],
    },
    Entry {
        name: "terrace",
        sizes: Sizes::Own([[9, 39, 200], [11, 19, 41], [8, 20, 50]]),
        draw: layouts::terrace,
        options: &["bay-windows"],
        styles: DOMESTIC,
        chances: [0.03, 0.01],
    },
    Entry {
        name: "palace",
        sizes: Sizes::Own([[19, 73, 400], [9, 15, 41], [8, 20, 122]]),
        draw: layouts::palace,
        options: &["wings", "one-wing", "frontispiece", "court"],
        styles: &["oxford", "tudor"],
        chances: [0.35, 0.25],
    },
    Entry {
        name: "barn",
        sizes: Sizes::Own([[17, 45, 300], [9, 19, 41], [6, 10, 30]]),
        draw: layouts::barn,
        options: &["porch", "aisles", "louvre"],
        styles: &["early-english", "tudor"],
        chances: [0.03, 0.03],
    },
    Entry {
        name: "keep",
        sizes: Sizes::Own([[11, 27, 120], [11, 27, 120], [12, 32, 120]]),
        draw: layouts::keep,
        options: &["forebuilding", "windows"],
        styles: MILITARY,
        chances: [0.9, 0.1],
    },
    Entry {
        name: "basilica",
        sizes: Sizes::Own([[19, 41, 160], [19, 41, 160], [10, 22, 60]]),
        draw: layouts::basilica,
        options: &["arms"],
        styles: &["oxford", "perpendicular", "early-english"],
        chances: [0.6, 0.97],
    },
    Entry {
        name: "rotunda",
        sizes: Sizes::Own([[13, 39, 120], [13, 39, 120], [8, 21, 60]]),
        draw: layouts::rotunda,
        options: &["drum", "porch", "wings"],
        styles: &["oxford", "perpendicular", "decorated", "early-english"],
        chances: [0.0, 0.0],
    },
    Entry {
        name: "beacon",
        sizes: Sizes::Own([[9, 17, 61], [9, 17, 61], [16, 50, 240]]),
        draw: layouts::beacon,
        options: &["lantern", "tiers", "wing", "turret"],
        styles: &["early-english", "oxford", "tudor", "decorated"],
        chances: [0.0, 0.0],
    },
    Entry {
        name: "arena",
        sizes: Sizes::Own([[45, 83, 300], [45, 71, 300], [10, 26, 62]]),
        draw: layouts::arena,
        options: &["gallery"],
        styles: &["oxford", "perpendicular"],
        chances: [0.0, 0.0],
    },
];

impl Archetype {
    pub const ALL: [Self; 19] = [
        Self::Chapel,
        Self::Church,
        Self::Cathedral,
        Self::Hall,
        Self::Tower,
        Self::Gatehouse,
        Self::Quad,
        Self::Castle,
        Self::House,
        Self::Abbey,
        Self::Cottage,
        Self::Terrace,
        Self::Palace,
        Self::Barn,
        Self::Keep,
        Self::Basilica,
        Self::Rotunda,
        Self::Beacon,
        Self::Arena,
    ];

    /// The templates come first, in their own order.
    pub fn of(template: Template) -> Self {
        Self::ALL[template as usize]
    }

    pub fn name(self) -> &'static str {
        self.entry().name
    }

    pub fn styles(self) -> &'static [&'static str] {
        self.entry().styles
    }

    /// The names of the parts that it may have or lack.
    pub fn options(self) -> Vec<&'static str> {
        let inherited = if let Sizes::Of(template) = self.entry().sizes { template.options() } else { &[] };
        [inherited, self.entry().options].concat()
    }

    pub fn usual_size(self) -> [u32; 3] {
        match self.entry().sizes {
            Sizes::Of(template) => template.usual_size(),
            Sizes::Own(sizes) => sizes.map(|[_, usual, _]| usual),
        }
    }

    pub fn range(self, dimension: Dimension) -> RangeInclusive<u32> {
        match self.entry().sizes {
            Sizes::Of(template) => template.range(dimension),
            Sizes::Own(sizes) => sizes[dimension as usize][0]..=sizes[dimension as usize][2],
        }
    }

    pub fn chance_of_towers(self) -> f64 {
        self.entry().chances[0]
    }

    pub fn chance_of_cupola(self) -> f64 {
        self.entry().chances[1]
    }

    /// The side with the main door.
    pub fn front(self) -> Direction {
        if matches!(self, Self::Chapel | Self::Church | Self::Cathedral | Self::Abbey) { West } else { South }
    }

    /// Whether it is as wide as it is long.
    pub fn is_square(self) -> bool {
        matches!(self, Self::Tower | Self::Rotunda | Self::Beacon)
    }

    /// Whether its walls are a whole number of storeys high.
    pub fn is_storeyed(self) -> bool {
        matches!(self, Self::Quad | Self::House | Self::Cottage | Self::Terrace | Self::Palace | Self::Arena)
    }

    /// Whether its main body can be given a number of storeys.
    pub fn has_floors(self) -> bool {
        self.is_storeyed() || matches!(self, Self::Tower | Self::Gatehouse | Self::Keep | Self::Beacon)
    }

    pub fn draw(self, sketch: &Sketch) -> Vec<Volume> {
        (self.entry().draw)(sketch)
    }

    fn entry(self) -> &'static Entry {
        &ENTRIES[self as usize]
    }
}
