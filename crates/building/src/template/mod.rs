//! Templates: plans for the usual kinds of building, which vary with the seed.

mod castle;
mod churches;
mod colleges;
pub(crate) mod sketch;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::str::FromStr;

use lancet_support::random;
use rand::RngExt;

use self::sketch::Sketch;
use crate::error::Error;
use crate::plan::{Plan, Volume};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Template {
    Chapel,
    Church,
    Cathedral,
    Hall,
    Tower,
    Gatehouse,
    Quad,
    Castle,
    House,
}

/// A size of a template, in blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    /// From west to east, over the walls.
    Length,
    /// From north to south, over the walls of the main body.
    Width,
    /// To the eaves of the main body.
    Height,
}

impl Dimension {
    pub const ALL: [Self; 3] = [Self::Length, Self::Width, Self::Height];

    pub fn name(self) -> &'static str {
        ["length", "width", "height"][self as usize]
    }
}

/// What a builder settles. The seed settles the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TemplateOptions {
    /// In the order of [`Dimension::ALL`].
    pub size: [Option<u32>; 3],
    /// Those of [`Template::options`] that it is to have, or not to have.
    pub switches: BTreeMap<String, bool>,
    pub seed: u64,
}

struct Entry {
    name: &'static str,
    description: &'static str,
    /// The least, the usual and the greatest of each dimension.
    sizes: [[u32; 3]; 3],
    /// The seed may take this from each usual size, or add it.
    variation: [u32; 3],
    /// The style that suits it best.
    style: &'static str,
    draw: fn(&Sketch) -> Vec<Volume>,
    options: &'static [&'static str],
}

const ENTRIES: [Entry; 9] = [
    Entry {
        name: "chapel",
        description: "One tall vaulted room between corner turrets, as at King's College",
        sizes: [[25, 75, 400], [11, 21, 41], [12, 29, 80]],
        variation: [10, 2, 1],
        style: "perpendicular",
        draw: churches::chapel,
        options: &["turrets", "side-chapels", "apse"],
    },
    Entry {
        name: "church",
        description: "A parish church: west tower, nave, aisles, porch and chancel",
        sizes: [[36, 75, 300], [9, 13, 31], [10, 27, 60]],
        variation: [8, 0, 1],
        style: "decorated",
        draw: churches::church,
        options: &["tower", "spire", "aisles", "porch", "transepts"],
    },
    Entry {
        name: "cathedral",
        description: "A cross of aisled arms, with flying buttresses and three towers",
        sizes: [[90, 140, 600], [13, 19, 41], [22, 35, 100]],
        variation: [10, 2, 2],
        style: "decorated",
        draw: churches::cathedral,
        options: &["west-towers", "spire", "apse", "chapter-house"],
    },
    Entry {
        name: "hall",
        description: "A college dining hall with an open roof, a bay window and a louvre",
        sizes: [[25, 67, 300], [11, 17, 35], [10, 21, 50]],
        variation: [8, 2, 1],
        style: "oxford",
        draw: colleges::hall,
        options: &["bay-window", "louvre", "porch"],
    },
    Entry {
        name: "tower",
        description: "A bell tower, as at Magdalen College",
        sizes: [[7, 17, 41], [7, 17, 41], [16, 54, 200]],
        variation: [2, 2, 4],
        style: "perpendicular",
        draw: churches::tower,
        options: &["spire", "stair-turret"],
    },
    Entry {
        name: "gatehouse",
        description: "A gate tower with turrets and an oriel, between two wings",
        sizes: [[13, 65, 200], [9, 13, 31], [14, 28, 60]],
        variation: [8, 2, 2],
        style: "tudor",
        draw: colleges::gatehouse,
        options: &["wings", "turrets", "oriel"],
    },
    Entry {
        name: "quad",
        description: "Four ranges round a court, with a gate tower and a hall",
        sizes: [[41, 91, 400], [41, 79, 400], [10, 14, 30]],
        variation: [12, 6, 0],
        style: "oxford",
        draw: colleges::quad,
        options: &["gate-tower", "hall"],
    },
    Entry {
        name: "castle",
        description: "Curtain walls with towers, a gatehouse, a hall and a keep",
        sizes: [[53, 113, 400], [45, 83, 400], [8, 12, 30]],
        variation: [8, 6, 1],
        style: "early-english",
        draw: castle::castle,
        options: &["keep", "round-towers", "cones"],
    },
    Entry {
        name: "house",
        description: "A gabled manor house with cross wings and a porch",
        sizes: [[15, 45, 120], [7, 11, 21], [6, 14, 26]],
        variation: [6, 0, 0],
        style: "tudor",
        draw: colleges::house,
        options: &["wings", "porch", "bay-windows"],
    },
];

impl Template {
    pub const ALL: [Self; 9] = [
        Self::Chapel,
        Self::Church,
        Self::Cathedral,
        Self::Hall,
        Self::Tower,
        Self::Gatehouse,
        Self::Quad,
        Self::Castle,
        Self::House,
    ];

    pub fn name(self) -> &'static str {
        self.entry().name
    }

    pub fn description(self) -> &'static str {
        self.entry().description
    }

    /// The names of the parts that it may have or lack.
    pub fn options(self) -> &'static [&'static str] {
        self.entry().options
    }

    pub fn range(self, dimension: Dimension) -> RangeInclusive<u32> {
        let [least, _, greatest] = self.entry().sizes[dimension as usize];
        least..=greatest
    }

    /// Its usual length, width and height.
    pub(crate) fn usual_size(self) -> [u32; 3] {
        self.entry().sizes.map(|[_, usual, _]| usual)
    }

    /// The sizes of `sketch` must be within its ranges.
    pub(crate) fn draw(self, sketch: &Sketch) -> Vec<Volume> {
        (self.entry().draw)(sketch)
    }

    /// Its length, width and height: those asked for, or else those that the seed gives.
    pub fn size(self, options: &TemplateOptions) -> [u32; 3] {
        let Entry { sizes, variation, .. } = self.entry();
        let by_chance = |index: usize| {
            // A tower stays square.
            let draw = if self == Self::Tower { index.max(1) } else { index };
            sizes[index][1] + random::stream(options.seed, "size", draw).random_range(0..3) * variation[index]
                - variation[index]
        };
        [0, 1, 2].map(|index| options.size[index].unwrap_or_else(|| by_chance(index)))
    }

    pub fn plan(self, options: &TemplateOptions) -> Result<Plan, Error> {
        self.check(options)?;
        let [length, width, height] = self.size(options).map(|extent| extent as i32);
        let sketch = Sketch { length, width, height, switches: &options.switches, seed: options.seed };
        Ok(Plan { style: Some(self.entry().style.into()), volumes: self.draw(&sketch), ..Plan::default() })
    }

    fn check(self, options: &TemplateOptions) -> Result<(), Error> {
        let template = self.name();
        for (dimension, asked) in Dimension::ALL.into_iter().zip(self.size(options)) {
            let nearest = asked.clamp(*self.range(dimension).start(), *self.range(dimension).end());
            if nearest != asked {
                return Err(Error::TemplateSize { template, dimension: dimension.name(), asked, nearest });
            }
        }
        match options.switches.keys().find(|name| !self.options().contains(&name.as_str())) {
            Some(name) => Err(Error::UnknownOption { template, name: name.clone(), known: self.options().join(", ") }),
            None => Ok(()),
        }
    }

    fn entry(self) -> &'static Entry {
        &ENTRIES[self as usize]
    }
}

impl FromStr for Template {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|template| template.name().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| format!("a template is one of: {}", Self::ALL.map(Self::name).join(", ")))
    }
}
