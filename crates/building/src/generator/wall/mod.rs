//! One free-standing wall: plain, with the caller's own parts, or in a style.
//!
//! It is the south front of a hall that is then cut away. From the bottom it is a plinth, storeys of equal height, each
//! on its course, and a parapet. Buttresses stand between the bays and at both ends, and rise above the parapet.

mod elevation;
mod own_parts;
#[cfg(test)]
mod tests;

use lancet_blocks::{BlockState, Build, settled};
use lancet_parts::materials::clearing_openings;
use lancet_parts::stitch::{StitchError, Trim, WallPart, WallParts, WallSize, WindowPart};

use self::elevation::{Elevation, Reserved};
use super::bays::Bays;
use super::glazing::{GlazedWindow, WindowBrief};
use super::works::Works;
use super::{Building, Options, buttresses, courses, doorways, set_tracery, shell, windows};
use crate::error::Error;
use crate::material::{Material, Materials, Palette};
use crate::plan::{Footprint, Roof, RoofShape, Volume, VolumeKind};
use crate::site::{Body, Facade, Site};
use crate::style::{Part, Style, Styles, Treatment};
use crate::tracery::TracerySource;

/// Of the hall whose front the wall is. It is enough for the thickest walls.
const HALL_DEPTH: i32 = 13;
const KIND: VolumeKind = VolumeKind::Hall;

/// It faces south.
pub struct Wall {
    pub size: WallSize,
    pub parts: WallParts,
}

pub struct BuiltWall {
    pub build: Build,
    /// For each storey from the bottom, the name of what stands in each bay, from the left.
    pub bays: Vec<Vec<String>>,
    /// For each storey, the names of its windows, each once.
    pub storeys: Vec<String>,
    /// Of every part that is in the wall.
    pub builders: Vec<String>,
}

impl Wall {
    /// With no style in `options` it is one block thick, in the commonest whole block of its lowest window.
    pub fn build(
        &self,
        styles: &Styles,
        options: &Options,
        tracery: &mut dyn TracerySource,
    ) -> Result<BuiltWall, Error> {
        let style = self.style(styles, options)?;
        let elevation = Elevation::new(self.size, &self.parts, self.reserved(&style, options))?;
        let masonry = elevation.window(0, 0).map_or_else(|| BlockState::new("stone_bricks"), WindowPart::masonry);
        let footprint = Footprint::rectangle([0, 1 - HALL_DEPTH], [elevation.length, HALL_DEPTH]);
        let hall = Volume::new("wall", footprint, elevation.eaves, Roof::new(RoofShape::Flat)).of_kind(KIND);
        let mut site = Site::new(vec![(&hall, &style, 0)]);
        site.bodies[0].faces = vec![Facade::free_standing(elevation.length)];
        site.bodies[0].floors = [0].into_iter().chain(elevation.floors.iter().skip(1).copied()).collect();

        let body = &site.bodies[0];
        let face = &body.faces[0];
        let mut works = Works::new(&site, options.seed);
        works.canvas = own_parts::canvas(&elevation);
        shell::build_walls_only(&mut works, body, face);
        if let (WallPart::OfStyle, Some(bay)) = (&self.parts.doorways, elevation.door_bay) {
            let span = elevation.spans[bay].clone();
            let no_room = StitchError::Doorway(span.len(), elevation.ground_rows());
            doorways::doorway(&mut works, body, face, span, None).ok_or(no_room)?;
        }
        let depth = own_parts::set(&mut works, &elevation, &self.parts, &masonry).max(body.thickness);
        let cut =
            if self.parts.windows.is_none() { self.cut_windows(&mut works, body, &elevation) } else { Vec::new() };
        set_tracery(&mut works, &cut, tracery);
        courses::build(&mut works, body);
        buttresses::build(&mut works, body, &[Bays { piers: elevation.piers.clone(), spans: elevation.spans.clone() }]);

        let materials = match options.style {
            Some(_) => options.materials.clone().or(style.materials.clone()),
            None => Materials::of_stone(Material::of_blocks([masonry])).or(style.materials.clone()),
        };
        let palette = Palette::new(&materials, options.version);
        let is_in_wall = |[x, _, z]: [i32; 3]| (0..elevation.length).contains(&x) && z > -depth;
        let Building { mut build, origin, .. } = Building::of(works, &[palette], &style, &[], &[], is_in_wall);
        if self.parts.windows.is_some() {
            build = settled(&clearing_openings(&build, origin[2] as usize));
        }
        Ok(self.described(build, &elevation, &style))
    }

    /// The style without the parts that are the caller's, or that the wall is not to have.
    fn style(&self, styles: &Styles, options: &Options) -> Result<Style, Error> {
        let mut style = styles.get(options.style.as_deref().unwrap_or(Styles::DEFAULT))?.clone();
        let mut treatment = if options.style.is_some() { style.treatment(KIND).clone() } else { Treatment::default() };
        let WallParts { windows, buttress, course, parapet, .. } = &self.parts;
        if !matches!(parapet, WallPart::OfStyle) {
            treatment.parapet.clear();
            treatment.cornice.clear();
        }
        // The course of a single storey runs under the style's sills, which would be across the caller's windows.
        if !matches!(course, WallPart::OfStyle) || windows.is_some() && self.size.sections == 1 {
            treatment.string.clear();
        }
        if !matches!(buttress, WallPart::OfStyle) {
            treatment.buttresses.clear();
        }
        if windows.is_some() {
            treatment.thickness = 1;
        }
        style.set_treatment(KIND, treatment);
        Ok(style)
    }

    fn reserved(&self, style: &Style, options: &Options) -> Reserved {
        let treatment = style.treatment(KIND);
        let rows = |name: &str| style.part(name).map_or(0, |part: &Part| (part.height() - part.drop) as usize);
        let own_rows = |trim: &WallPart<Trim>| trim.own().map(Trim::height);
        Reserved {
            plinth: rows(&treatment.plinth),
            course: own_rows(&self.parts.course).unwrap_or(rows(&treatment.string)),
            cornice: usize::from(style.part(&treatment.cornice).is_some()),
            parapet: own_rows(&self.parts.parapet).unwrap_or(rows(&treatment.parapet)),
            pier: self.parts.buttress.own().map_or(usize::from(options.style.is_some()), Trim::width),
        }
    }

    fn cut_windows<'a>(&self, works: &mut Works<'a>, body: &'a Body, elevation: &Elevation) -> Vec<GlazedWindow<'a>> {
        let label = windows::label(body, works.seed);
        let mut cut = Vec::new();
        for (storey, bay) in elevation.openings() {
            let rows = elevation.window_rows(storey);
            let sill = if self.size.sections == 1 { windows::hall_sill(body) } else { rows.start + 1 };
            let rows = sill.clamp(rows.start + 1, rows.end - 4)..rows.end - 1;
            let usual = WindowBrief::usual(body, &body.faces[0], &elevation.spans[bay], rows, label);
            cut.extend(WindowBrief { widest: self.size.width as i32, ..usual }.cut(works));
        }
        cut
    }

    fn described(&self, build: Build, elevation: &Elevation, style: &Style) -> BuiltWall {
        let name = |part: Option<&WindowPart>| part.map_or(&style.name, |part| &part.name).clone();
        let mut bays = vec![vec![name(elevation.doorway); elevation.spans.len()]; self.size.sections];
        let mut storeys = vec![Vec::new(); self.size.sections];
        for (storey, bay) in elevation.openings() {
            bays[storey][bay] = name(elevation.window(storey, bay));
            if !storeys[storey].contains(&bays[storey][bay]) {
                storeys[storey].push(bays[storey][bay].clone());
            }
        }
        let windows = elevation.openings().filter_map(|(storey, bay)| elevation.window(storey, bay));
        let trims =
            [&self.parts.buttress, &self.parts.course, &self.parts.parapet].into_iter().filter_map(WallPart::own);
        let builders =
            windows.chain(elevation.doorway).map(|part| &part.builder).chain(trims.map(|trim| &trim.builder));
        BuiltWall {
            build,
            bays,
            storeys: storeys.iter().map(|names| names.join(", ")).collect(),
            builders: builders.flatten().cloned().collect(),
        }
    }
}
