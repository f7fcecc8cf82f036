//! The kinds of building that a search chooses among: the templates, and fifteen more.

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
    TownHall,
    Temple,
    Mosque,
    Lighthouse,
    Pagoda,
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
    /// The chance that it has towers other than those that `draw` gives it, that it has a cupola, and that it has a
    /// portico if its style has pediments. At 0 it cannot.
    chances: [f64; 3],
}

const CHURCHLY: &[&str] = &["decorated", "perpendicular", "early-english", "classical"];
const COLLEGIATE: &[&str] = &["oxford", "tudor", "perpendicular", "classical"];
const MILITARY: &[&str] = &["early-english", "decorated", "tudor"];

const ENTRIES: [Entry; 24] = [
    Entry {
        name: "chapel",
        sizes: Sizes::Of(Template::Chapel),
        draw: layouts::chapel,
        options: &["porch", "rose"],
        styles: &["perpendicular", "decorated", "early-english"],
        chances: [0.1, 0.05, 0.5],
    },
    Entry {
        name: "church",
        sizes: Sizes::Of(Template::Church),
        draw: layouts::church,
        options: &["apse", "rose"],
        styles: CHURCHLY,
        chances: [0.1, 0.03, 0.01],
    },
    Entry {
        name: "cathedral",
        sizes: Sizes::Of(Template::Cathedral),
        draw: layouts::cathedral,
        options: &["crossing-tower", "dome", "rose"],
        styles: CHURCHLY,
        chances: [0.0, 0.0, 0.5],
    },
    Entry {
        name: "hall",
        sizes: Sizes::Of(Template::Hall),
        draw: |sketch| Template::Hall.draw(sketch),
        options: &[],
        styles: &["oxford", "tudor", "perpendicular", "decorated", "timber-frame"],
        chances: [0.15, 0.03, 0.0],
    },
    Entry {
        name: "tower",
        sizes: Sizes::Of(Template::Tower),
        draw: |sketch| Template::Tower.draw(sketch),
        options: &[],
        styles: &["perpendicular", "decorated", "early-english", "tudor", "flemish", "classical"],
        chances: [0.02, 0.0, 0.0],
    },
    Entry {
        name: "gatehouse",
        sizes: Sizes::Of(Template::Gatehouse),
        draw: |sketch| Template::Gatehouse.draw(sketch),
        options: &[],
        styles: &["tudor", "oxford", "early-english", "flemish"],
        chances: [0.02, 0.03, 0.0],
    },
    Entry {
        name: "quad",
        sizes: Sizes::Of(Template::Quad),
        draw: |sketch| Template::Quad.draw(sketch),
        options: &[],
        styles: COLLEGIATE,
        chances: [0.1, 0.0, 0.0],
    },
    Entry {
        name: "castle",
        sizes: Sizes::Of(Template::Castle),
        draw: layouts::castle,
        options: &["side-towers"],
        styles: MILITARY,
        chances: [0.0, 0.0, 0.0],
    },
    Entry {
        name: "house",
        sizes: Sizes::Of(Template::House),
        draw: |sketch| Template::House.draw(sketch),
        options: &[],
        styles: &["tudor", "oxford", "timber-frame", "georgian", "flemish", "early-english"],
        chances: [0.15, 0.03, 0.5],
    },
    Entry {
        name: "abbey",
        sizes: Sizes::Own([[60, 83, 300], [11, 15, 31], [16, 25, 60]]),
        draw: layouts::abbey,
        options: &["tower", "spire", "apse", "rose"],
        styles: &["early-english", "decorated", "perpendicular"],
        chances: [0.05, 0.03, 0.0],
    },
    Entry {
        name: "cottage",
        sizes: Sizes::Own([[11, 27, 60], [7, 11, 21], [6, 8, 20]]),
        draw: layouts::cottage,
        options: &["wing", "porch", "bay-window"],
        styles: &["cob", "timber-frame", "tudor", "early-english"],
        chances: [0.03, 0.01, 0.01],
    },
    Entry {
        name: "terrace",
        sizes: Sizes::Own([[9, 39, 200], [11, 19, 41], [8, 20, 50]]),
        draw: layouts::terrace,
        options: &["bay-windows"],
        styles: &["flemish", "timber-frame", "georgian", "tudor", "oxford"],
        chances: [0.03, 0.01, 0.0],
    },
    Entry {
        name: "palace",
        sizes: Sizes::Own([[19, 73, 400], [9, 15, 41], [8, 20, 122]]),
        draw: layouts::palace,
        options: &["wings", "one-wing", "frontispiece", "court"],
        styles: &["classical", "georgian", "oxford", "tudor", "flemish", "ottoman", "japanese"],
        chances: [0.35, 0.25, 0.8],
    },
    Entry {
        name: "barn",
        sizes: Sizes::Own([[17, 45, 300], [9, 19, 41], [6, 10, 30]]),
        draw: layouts::barn,
        options: &["porch", "aisles", "louvre"],
        styles: &["early-english", "tudor"],
        chances: [0.03, 0.03, 0.0],
    },
    Entry {
        name: "keep",
        sizes: Sizes::Own([[11, 27, 120], [11, 27, 120], [12, 32, 120]]),
        draw: layouts::keep,
        options: &["forebuilding", "windows"],
        styles: MILITARY,
        chances: [0.9, 0.1, 0.0],
    },
    Entry {
        name: "basilica",
        sizes: Sizes::Own([[19, 41, 160], [19, 41, 160], [10, 22, 60]]),
        draw: layouts::basilica,
        options: &["arms"],
        styles: &["classical", "ottoman", "oxford", "early-english"],
        chances: [0.6, 0.97, 0.7],
    },
    Entry {
        name: "rotunda",
        sizes: Sizes::Own([[13, 47, 120], [13, 47, 120], [8, 29, 60]]),
        draw: layouts::rotunda,
        options: &["drum", "porch", "wings"],
        styles: &["classical", "ottoman", "decorated", "early-english"],
        chances: [0.0, 0.0, 0.1],
    },
    Entry {
        name: "beacon",
        sizes: Sizes::Own([[9, 17, 61], [9, 17, 61], [16, 50, 240]]),
        draw: layouts::beacon,
        options: &["wing", "turret"],
        styles: &["early-english", "oxford", "tudor", "decorated"],
        chances: [0.0, 0.0, 0.0],
    },
    Entry {
        name: "arena",
        sizes: Sizes::Own([[45, 83, 300], [45, 71, 300], [10, 26, 62]]),
        draw: layouts::arena,
        options: &["gallery"],
        styles: &["classical", "oxford"],
        chances: [0.0, 0.0, 0.0],
    },
    Entry {
        name: "town hall",
        sizes: Sizes::Own([[25, 77, 300], [11, 17, 35], [8, 26, 50]]),
        draw: layouts::town_hall,
        options: &["tower", "wings", "turrets"],
        styles: &["flemish", "georgian", "classical", "tudor", "oxford", "timber-frame"],
        chances: [0.01, 0.01, 0.01],
    },
    Entry {
        name: "temple",
        sizes: Sizes::Own([[11, 33, 81], [11, 45, 200], [8, 19, 40]]),
        draw: layouts::temple,
        options: &[],
        styles: &["classical"],
        chances: [0.0, 0.01, 0.0],
    },
    Entry {
        name: "mosque",
        sizes: Sizes::Own([[19, 47, 160], [19, 47, 160], [10, 17, 40]]),
        draw: layouts::mosque,
        options: &["half-domes", "corner-domes", "porch", "minarets"],
        styles: &["ottoman"],
        chances: [0.01, 0.0, 0.0],
    },
    Entry {
        name: "lighthouse",
        sizes: Sizes::Own([[9, 15, 41], [9, 15, 41], [16, 42, 240]]),
        draw: layouts::lighthouse,
        options: &["round", "lantern", "wing"],
        styles: &["lighthouse"],
        chances: [0.0, 0.0, 0.0],
    },
    Entry {
        name: "pagoda",
        sizes: Sizes::Own([[9, 19, 61], [9, 19, 61], [16, 45, 240]]),
        draw: layouts::pagoda,
        options: &["wing"],
        styles: &["japanese"],
        chances: [0.0, 0.0, 0.0],
    },
];

impl Archetype {
    pub const ALL: [Self; 24] = [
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
        Self::TownHall,
        Self::Temple,
        Self::Mosque,
        Self::Lighthouse,
        Self::Pagoda,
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
        let portico: &[_] = if self.chance_of_portico() > 0.0 { &["portico"] } else { &[] };
        [inherited, self.entry().options, portico].concat()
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

    pub fn chance_of_portico(self) -> f64 {
        self.entry().chances[2]
    }

    /// Whether it is known by its outline, so that other roofs or proportions would spoil it.
    pub fn has_set_form(self) -> bool {
        matches!(
            self,
            Self::Cottage
                | Self::Terrace
                | Self::Barn
                | Self::Rotunda
                | Self::TownHall
                | Self::Temple
                | Self::Mosque
                | Self::Lighthouse
                | Self::Pagoda
        )
    }

    /// The side with the main door.
    pub fn front(self) -> Direction {
        if matches!(self, Self::Chapel | Self::Church | Self::Cathedral | Self::Abbey) { West } else { South }
    }

    /// Whether it is as wide as it is long.
    pub fn is_square(self) -> bool {
        matches!(self, Self::Tower | Self::Rotunda | Self::Beacon | Self::Mosque | Self::Lighthouse | Self::Pagoda)
    }

    /// Whether its walls are a whole number of storeys high.
    pub fn is_storeyed(self) -> bool {
        matches!(
            self,
            Self::Quad | Self::House | Self::Cottage | Self::Terrace | Self::Palace | Self::Arena | Self::TownHall
        )
    }

    /// Whether its main body can be given a number of storeys.
    pub fn has_floors(self) -> bool {
        self.is_storeyed()
            || matches!(
                self,
                Self::Tower | Self::Gatehouse | Self::Keep | Self::Beacon | Self::Lighthouse | Self::Rotunda
            )
    }

    pub fn draw(self, sketch: &Sketch) -> Vec<Volume> {
        (self.entry().draw)(sketch)
    }

    fn entry(self) -> &'static Entry {
        &ENTRIES[self as usize]
    }
}
