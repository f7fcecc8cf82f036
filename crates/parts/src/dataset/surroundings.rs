//! A window in the build that it was cut from: finding that again, and place_in_source anew.

use std::path::{Path, PathBuf};

use lancet_blocks::schematic;
use lancet_blocks::{Bounds, Build, Direction, Point, Region, Transform, offset};
use lancet_support::files;

use super::error::Error;
use super::sources::{remember, remembered, schematics_at};
use super::window::{Window, fits};
use crate::workspace::Workspace;
use crate::{as_stored, tokenise};

/// How much of the build is shown on each side of the box.
const MARGIN: Point = [5; 3];

#[derive(Clone)]
pub struct Surroundings {
    pub source: PathBuf,
    /// Turned as the window is, to face south.
    pub build: Build,
    /// The window's box in `build`.
    pub region: Region,
    /// The box of `build` in the source.
    bounds: Bounds,
    facing: Direction,
}

impl Surroundings {
    /// From the file `named`, or else from any of the source's name that still holds the window.
    pub fn of(workspace: &Workspace, window: &Window, named: Option<&Path>) -> Result<Self, Error> {
        let path = locate(workspace, window, named)?;
        let (_, region, facing) = place_in_source(window)?;
        Self::around(&path, region, facing)
    }

    fn around(path: &Path, area: Bounds, facing: Direction) -> Result<Self, Error> {
        let mut schematic = schematic::read(path, Some(area))?;
        let mut margin = MARGIN;
        // Of a world only the box is read.
        if schematic.is_from_world() {
            (schematic, margin) = (schematic::read(path, Some(area.grown(MARGIN)))?, [0; 3]);
        }
        let (build, selected) = schematic.build_with_margin(margin)?;
        let bounds = Bounds::at(offset(schematic.selection().min, selected.min.map(|n| -(n as i64))), build.size());
        let turn = Transform::turns(facing.turns_to(Direction::South));
        let region = turn.bounds(bounds).region(turn.bounds(area));
        Ok(Self { source: path.into(), build: build.transformed(turn), region, bounds, facing })
    }

    /// The box in the source of a `region` of [`Self::build`].
    pub fn locate(&self, region: Region) -> Bounds {
        let turned = Transform::turns(self.facing.turns_to(Direction::South)).bounds(self.bounds);
        let area = Bounds::at(offset(turned.min, region.min.map(|n| n as i64)), region.size());
        Transform::turns(Direction::South.turns_to(self.facing)).bounds(area)
    }
}

impl Window {
    /// Seen from its other side.
    pub fn flipped(mut self) -> Self {
        self.provenance.facing = self.provenance.facing.map(Direction::opposite);
        Self { build: self.build.turned(2), ..self }
    }

    /// Cut again from its source, which is looked for unless it is `named`.
    pub fn recut(self, workspace: &Workspace, area: Bounds, named: Option<&Path>) -> Result<Self, Error> {
        let path = locate(workspace, &self, named)?;
        let (_, _, facing) = place_in_source(&self)?;
        if !fits(area.size()) {
            return Err(Error::TooLarge { path, size: area.size() });
        }
        let mut window = self.rebuilt(cut(&path, area, facing)?);
        window.provenance.region = Some(area);
        Ok(window)
    }
}

fn place_in_source(window: &Window) -> Result<(&str, Bounds, Direction), Error> {
    let provenance = &window.provenance;
    match (&provenance.source, provenance.region, provenance.facing) {
        (Some(source), Some(region), Some(facing)) => Ok((source, region, facing)),
        _ => Err(Error::NotCut),
    }
}

fn cut(path: &Path, area: Bounds, facing: Direction) -> Result<Build, Error> {
    Ok(as_stored(schematic::read(path, Some(area))?.build()?.turned(facing.turns_to(Direction::South))))
}

fn locate(workspace: &Workspace, window: &Window, named: Option<&Path>) -> Result<PathBuf, Error> {
    let (name, area, facing) = place_in_source(window)?;
    let holds_it = |path: &Path| cut(path, area, facing).map(|build| tokenise(&build) == window.tokens());
    if let Some(path) = named {
        return match holds_it(path)? {
            true => remember(workspace, [(name.into(), path)]).map(|()| path.into()),
            false => Err(Error::OtherSource(path.into())),
        };
    }
    let folders = workspace.tool_folders()?.into_iter().map(|(_, folder)| folder).chain([workspace.schematics()]);
    let in_folders = folders.flat_map(|folder| schematics_at(&folder).unwrap_or_default());
    let known = remembered(workspace).into_iter().chain(in_folders.map(|path| (files::name(&path), path)));
    let mut same_name = known.filter(|(own, _)| own == name).map(|(_, path)| path);
    same_name.find(|path| holds_it(path).unwrap_or(false)).ok_or_else(|| Error::LostSource(name.into()))
}
