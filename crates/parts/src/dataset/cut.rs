//! Cutting the windows out of one schematic.

use std::collections::HashSet;
use std::path::Path;
use std::str::FromStr;

use lancet_blocks::Structure;
use lancet_blocks::game::DataVersion;
use lancet_blocks::{Bounds, Build, Direction, Point, Region};
use lancet_support::files;

use super::error::Error;
use super::window::{Labels, Origin, Provenance, Split, SplitSource, Window, fits};
use crate::materials::paste::as_stored;
use crate::{Design, Finder, Proposal, find, guess_facing, split_sheet, tokenise};

/// How much round a window is looked at, to guess its facing.
const SURROUNDINGS: Point = [8, 512, 8];
/// A selection that is no deeper than this may be a single window with the wall round it.
const DEEPEST_WINDOW: usize = 6;
/// The user may box a deep window, or a porch with it. A box that is deeper still holds a building.
const DEEPEST_BOX: usize = 12;

/// What a schematic is taken to hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ImportMode {
    /// One window. What looks like a building is refused.
    #[default]
    Single,
    /// One window, whatever it looks like.
    Whole,
    /// A building. Its windows come in unreviewed.
    Find,
    /// Windows in rows on a flat world.
    Sheet,
    /// One window or a building, whichever it looks like.
    Auto,
    /// As [`Self::Auto`], for what nobody asked for: a single window too comes in unreviewed.
    Guess,
}

impl FromStr for ImportMode {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = [("auto", Self::Auto), ("whole", Self::Whole), ("find", Self::Find), ("sheet", Self::Sheet)];
        let found = named.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        found.map(|(_, cut)| cut).ok_or("choose auto, whole, find or sheet")
    }
}

/// Where a bay, a buttress or the like lies in a build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PartBox {
    /// Its `kind` label.
    pub kind: &'static str,
    pub region: Region,
    /// The side that looks outwards.
    pub facing: Direction,
}

/// A schematic that has been read, and what the user said of it.
pub struct Cutter<'a> {
    pub path: &'a Path,
    pub schematic: &'a mut Structure,
    /// Whether the user chose the box, which is then kept with its air.
    pub is_boxed: bool,
    /// The side that looks outwards. It is guessed if `None`.
    pub facing: Option<Direction>,
}

impl Cutter<'_> {
    /// Each is turned to face south, and waits to be given its split.
    pub(super) fn windows(mut self, mode: ImportMode, finder: Finder) -> Result<Vec<Result<Window, Error>>, Error> {
        if mode == ImportMode::Whole {
            return Ok(vec![self.whole()]);
        }
        if mode == ImportMode::Single {
            return Ok(vec![self.single()]);
        }
        if !(mode == ImportMode::Auto && self.is_boxed || self.schematic.trim()) {
            return Err(Error::OnlyAir(self.path.into()));
        }
        let build = self.schematic.build()?;
        if mode == ImportMode::Sheet {
            let window = |(region, facing)| {
                let window = self.piece(&build, region, self.facing.unwrap_or(facing))?;
                // Windows that touch come in as one.
                Ok(Window { is_reviewed: find(&window.build).len() < 2, ..window })
            };
            return Ok(split_sheet(&build).into_iter().map(window).collect());
        }
        let proposals = finder(&build);
        let [width, _, length] = build.size();
        let is_one = mode != ImportMode::Find
            && proposals.len() < 2
            && width.min(length) <= DEEPEST_WINDOW
            && fits(build.size());
        let windows = if is_one { vec![self.whole()] } else { self.found(&build, &proposals) };
        let is_reviewed = is_one && mode == ImportMode::Auto;
        Ok(windows.into_iter().map(|window| window.map(|window| Window { is_reviewed, ..window })).collect())
    }

    fn single(&mut self) -> Result<Window, Error> {
        let window = self.whole()?;
        let size @ [width, _, length] = window.build.bounds().map_or(window.build.size(), Region::size);
        let depth = width.min(length);
        let proposals = find(&window.build);
        let openings = if is_under_one_arch(&window.build, &proposals) { 1 } else { separate_openings(&proposals) };
        let is_building = match self.is_boxed {
            true => depth > DEEPEST_BOX || depth > DEEPEST_WINDOW && openings > 1,
            false => depth > DEEPEST_WINDOW || openings > 1,
        };
        if is_building { Err(Error::NotOneWindow { path: self.path.into(), size, openings }) } else { Ok(window) }
    }

    /// The selection as one window.
    pub fn whole(&mut self) -> Result<Window, Error> {
        if !self.is_boxed && !self.schematic.trim() {
            return Err(Error::OnlyAir(self.path.into()));
        }
        self.check_size(self.schematic.selection())?;
        let (around, region) = self.schematic.build_with_margin(SURROUNDINGS)?;
        let facing = self.facing.unwrap_or_else(|| guess_facing(&tokenise(&around), region));
        let build = around.cut(region);
        build.bounds().ok_or_else(|| Error::OnlyAir(self.path.into()))?;
        Ok(self.window(build, self.schematic.selection(), facing))
    }

    /// Of repeats that would teach a model the same, only the best is worth a review.
    fn found(&self, build: &Build, proposals: &[Proposal]) -> Vec<Result<Window, Error>> {
        let mut seen = HashSet::new();
        let is_new = |proposal: &&Proposal| {
            let tokens = tokenise(&proposal.cut(build));
            seen.insert((Design::of(&tokens), tokens.size()))
        };
        let window = |proposal: &Proposal| {
            let facing = self.facing.filter(|told| !told.is_across(proposal.facing)).unwrap_or(proposal.facing);
            let labels = Labels::from_iter(proposal.is_arch.then(|| ("kind".into(), proposal.kind().into())));
            Ok(Window { labels, ..self.piece(build, proposal.region, facing)? })
        };
        proposals.iter().filter(is_new).map(window).collect()
    }

    /// One of each design, with its kind. They wait for a review. Any that a window file could not hold is left out.
    pub(super) fn parts(&self, boxes: &[PartBox]) -> Result<Vec<(&'static str, Window)>, Error> {
        let build = self.schematic.build()?;
        let mut seen = HashSet::new();
        let mut parts = Vec::new();
        for &PartBox { kind, region, facing } in boxes.iter().filter(|part| fits(part.region.size())) {
            let window = self.piece(&build, region, facing)?;
            if window.build.bounds().is_some() && seen.insert((kind, window.design(), window.build.size())) {
                let labels = Labels::from_iter([("kind".into(), kind.into())]);
                parts.push((kind, Window { labels, is_reviewed: false, ..window }));
            }
        }
        Ok(parts)
    }

    fn piece(&self, build: &Build, region: Region, facing: Direction) -> Result<Window, Error> {
        let bounds = self.schematic.locate(region);
        self.check_size(bounds).map(|()| self.window(build.cut(region), bounds, facing))
    }

    fn check_size(&self, bounds: Bounds) -> Result<(), Error> {
        if fits(bounds.size()) { Ok(()) } else { Err(Error::TooLarge { path: self.path.into(), size: bounds.size() }) }
    }

    fn window(&self, build: Build, bounds: Bounds, facing: Direction) -> Window {
        let schematic = &self.schematic;
        let origin = Origin::of(schematic.credit.author.as_deref());
        let source = Some(files::name(self.path));
        let builder = schematic.credit.author.clone();
        Window {
            build: as_stored(build.turned(facing.turns_to(Direction::South))),
            data_version: DataVersion::NEWEST.max(schematic.data_version.unwrap_or(DataVersion::NEWEST)),
            split: Split::Train,
            split_source: SplitSource::Unmarked,
            is_reviewed: true,
            labels: Labels::new(),
            provenance: Provenance {
                origin,
                source,
                region: Some(bounds),
                facing: Some(facing),
                builder,
                licence: None,
                sampled_as: None,
            },
        }
    }
}

/// A great window with heavy piers looks like several to the finder. But its outer lights reach its jambs, and it has
/// no wall above its shoulders.
fn is_under_one_arch(build: &Build, proposals: &[Proposal]) -> bool {
    let Some(Region { min, max }) = build.bounds() else { return false };
    let occupied = build.occupied();
    let is_jamb = |x: usize| {
        let has_light = proposals.iter().any(|own| own.region.min[0] <= x && x <= own.region.max[0]);
        has_light && (min[2]..=max[2]).all(|z| !occupied[[x, max[1], z]])
    };
    max[0] - min[0] < max[1] - min[1] && is_jamb(min[0]) && is_jamb(max[0])
}

/// The finder may also propose a light or a foil of a large window. Those lie within its width, and are not counted.
fn separate_openings(proposals: &[Proposal]) -> usize {
    let columns =
        |proposal: &Proposal| [proposal.region.min, proposal.region.max].map(|corner| proposal.axis.swap(corner)[0]);
    let is_part_of = |part: &Proposal, whole: &Proposal| {
        let [[left, right], [whole_left, whole_right]] = [part, whole].map(columns);
        // A window in another storey lies within the width of one that has a hood.
        let shares_rows = part.region.min[1] <= whole.region.max[1] && whole.region.min[1] <= part.region.max[1];
        let is_small =
            2 * (right - left + 1) * part.region.size()[1] <= (whole_right - whole_left + 1) * whole.region.size()[1];
        (shares_rows || is_small)
            && part.axis == whole.axis
            && whole_left <= left
            && right <= whole_right
            && right - left < whole_right - whole_left
    };
    proposals.iter().filter(|part| !proposals.iter().any(|whole| is_part_of(part, whole))).count()
}
