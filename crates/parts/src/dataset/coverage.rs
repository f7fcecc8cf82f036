//! What a set of windows holds, and what it lacks.

use std::collections::{BTreeMap, BTreeSet};

use lancet_blocks::schematic::is_unmapped;
use lancet_support::text::{count, dimensions, printable};
use rayon::prelude::*;
use serde::Serialize;

use super::duplicates::{duplicates, leaks};
use super::entry::Entry;
use super::labels::{DEFAULT_KIND, STYLES};
use super::window::Split;
use crate::{Difference, Token};

/// With fewer designs than this, a style or a shape is worth building more of.
const ENOUGH: usize = 5;
/// The openings and lights that Gothic buildings use most.
const USUAL_SHAPES: [(usize, usize); 6] = [(1, 1), (3, 1), (3, 2), (5, 2), (5, 3), (7, 2)];
/// Each family of blocks, by how its tokens' names start.
const FAMILIES: [(&str, &[&str]); 6] = [
    ("stairs", &["STAIR"]),
    ("slabs", &["SLAB"]),
    ("glass", &["PANE", "GLASS"]),
    ("walls or fences", &["WALL"]),
    ("fence gates", &["GATE"]),
    ("trapdoors", &["TRAP"]),
];
/// What stands for a label or a credit that was not given.
const NONE: &str = "(none)";

/// How often each name occurs.
type Counts = BTreeMap<String, u64>;

#[derive(Default, Serialize)]
pub struct Coverage {
    windows: usize,
    unreviewed: usize,
    /// Windows that are not near duplicates of each other.
    designs: usize,
    splits: Counts,
    kinds: Counts,
    styles: Counts,
    /// Whole boxes, frame included.
    sizes: Counts,
    /// Openings and their lights.
    shapes: Counts,
    tokens: Counts,
    /// Cells of blocks that have no token of their own, or that the game does not have.
    unknown_blocks: Counts,
    duplicates: DuplicateCounts,
    builders: Counts,
    licences: Counts,
    /// What is worth building next.
    gaps: Vec<String>,
}

#[derive(Default, Serialize)]
struct DuplicateCounts {
    groups: usize,
    exact: usize,
    near: usize,
    /// Groups that lie in more than one split.
    leaks: usize,
}

impl Coverage {
    pub fn of(entries: &[Entry]) -> Self {
        let groups = duplicates(entries);
        let repeats = || groups.iter().flatten().filter_map(|member| member.difference);
        let exact = repeats().filter(|&difference| difference == Difference::None).count();
        let leaks = groups.iter().filter(|group| leaks(group)).count();
        let mut survey = Self {
            windows: entries.len(),
            unreviewed: entries.iter().filter(|entry| !entry.window.is_reviewed).count(),
            designs: entries.len() - repeats().count(),
            splits: Split::ALL.map(|split| (split.name().into(), 0)).into(),
            duplicates: DuplicateCounts { groups: groups.len(), exact, near: repeats().count() - exact, leaks },
            ..Self::default()
        };
        entries.iter().for_each(|entry| survey.add(entry));
        Self { gaps: survey.gaps(entries), ..survey }
    }

    fn add(&mut self, Entry { window, .. }: &Entry) {
        let anatomy = window.anatomy();
        let provenance = window.credit();
        for (counts, name) in [
            (&mut self.splits, Some(window.split.name().into())),
            (&mut self.kinds, Some(window.kind().to_lowercase())),
            (&mut self.styles, window.style()),
            (&mut self.sizes, Some(dimensions(window.build.size()))),
            (&mut self.shapes, Some(shape((anatomy.width, anatomy.lights)))),
            (&mut self.builders, provenance.builder),
            (&mut self.licences, provenance.licence),
        ] {
            *counts.entry(name.unwrap_or(NONE.into())).or_default() += 1;
        }
        let build = window.upgraded();
        for (state, cells) in build.palette().iter().zip(build.counts()).filter(|&(_, cells)| cells > 0) {
            let token = Token::of(state);
            *self.tokens.entry(token.name().into()).or_default() += cells;
            if token == Token::Unknown || is_unmapped(state) {
                *self.unknown_blocks.entry(state.name().into()).or_default() += cells;
            }
        }
    }

    /// Only what a model would learn from counts: accepted windows, and each design once.
    fn gaps(&self, entries: &[Entry]) -> Vec<String> {
        let accepted = entries.par_iter().filter(|entry| entry.window.is_accepted_as(DEFAULT_KIND)).map(
            |Entry { window, .. }| {
                let anatomy = window.anatomy();
                (window.design(), window.style(), (anatomy.width, anatomy.lights))
            },
        );
        let accepted: Vec<_> = accepted.collect();
        let scarce = |name: String, designs: BTreeSet<_>| {
            (designs.len() < ENOUGH).then(|| (designs.len(), format!("{name}: {}", count(designs.len(), "design"))))
        };
        let styles = STYLES.into_iter().filter_map(|style| {
            let designs =
                accepted.iter().filter(|(_, own, _)| own.as_deref() == Some(style)).map(|(design, ..)| design);
            scarce(format!("{style} tracery"), designs.collect())
        });
        let shapes = USUAL_SHAPES.into_iter().filter_map(|usual| {
            scarce(shape(usual), accepted.iter().filter(|(.., own)| *own == usual).map(|(design, ..)| design).collect())
        });
        let mut scarce = Vec::from_iter(styles.chain(shapes));
        scarce.sort_by_key(|&(designs, _)| designs);

        let is_used =
            |starts: &[&str]| self.tokens.keys().any(|token| starts.iter().any(|start| token.starts_with(start)));
        let unused = FAMILIES
            .iter()
            .filter(|(_, starts)| !is_used(starts))
            .map(|(family, _)| format!("no window uses {family}"));
        scarce.into_iter().map(|(_, gap)| gap).chain(unused).collect()
    }

    /// For people, in at most `width` columns.
    pub fn lines(&self, width: usize) -> Vec<String> {
        let wrapped = |(heading, text): (&str, String)| {
            let first = format!("{heading:12}");
            let rest = " ".repeat(12);
            let options = textwrap::Options::new(width).initial_indent(&first).subsequent_indent(&rest);
            Vec::from_iter(textwrap::wrap(&printable(&text), options).into_iter().map(String::from))
        };
        self.sections().into_iter().flat_map(wrapped).collect()
    }

    /// Each heading with what there is to say under it.
    fn sections(&self) -> Vec<(&'static str, String)> {
        let Self { windows, designs, unreviewed, duplicates: DuplicateCounts { groups, exact, near, leaks }, .. } =
            *self;
        let mend = if leaks > 0 {
            format!("; {leaks} in more than one split, which `lancet split` mends")
        } else {
            String::new()
        };
        let counted = [
            ("Splits", &self.splits),
            ("Kinds", &self.kinds),
            ("Styles", &self.styles),
            ("Shapes", &self.shapes),
            ("Sizes", &self.sizes),
            ("Tokens", &self.tokens),
            ("Unknown", &self.unknown_blocks),
            ("Builders", &self.builders),
            ("Licences", &self.licences),
        ];
        let totals = [
            ("Windows", format!("{windows}, of {}; {unreviewed} unreviewed", count(designs, "design"))),
            ("Duplicates", format!("{exact} exact and {near} near, in {}{mend}", count(groups, "group"))),
        ];
        let headings = ["Build next"].into_iter().chain(std::iter::repeat(""));
        let gaps = headings.zip(self.gaps.iter().cloned());
        totals.into_iter().chain(gaps).chain(counted.map(|(heading, counts)| (heading, ranked(counts)))).collect()
    }
}

fn shape((width, lights): (usize, usize)) -> String {
    format!("{width} wide with {}", count(lights, "light"))
}

/// The commonest first. There is room for every token.
fn ranked(counts: &Counts) -> String {
    let mut ranked = Vec::from_iter(counts);
    ranked.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let rest = ranked.len().checked_sub(Token::COUNT).filter(|&rest| rest > 0).map(|rest| format!("and {rest} more"));
    let listed = ranked.iter().take(Token::COUNT).map(|(name, count)| format!("{name} ({count})")).chain(rest);
    Some(Vec::from_iter(listed).join(", ")).filter(|text| !text.is_empty()).unwrap_or("none".into())
}
