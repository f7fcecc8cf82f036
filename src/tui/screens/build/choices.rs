//! What is chosen on the Build screen, and how each key changes it.

use std::path::PathBuf;

use lancet_app::commands::build::{GenerateRequest, LikeRequest, SourceRequest, StyleCache};
use lancet_blocks::game::DataVersion;
use lancet_building::plan::{MAX_HEIGHT, MIN_HEIGHT, RoofShape};
use lancet_building::{Dimension, Styles, Template};
use lancet_parts::materials::palette_names;
use lancet_parts::workspace::Workspace;
use lancet_support::files;

use crate::tui::keys::{BuildChoice, Way};

/// Sizes move by two, so that what has a middle block keeps one.
const STEP: u32 = 2;
/// Of the walls on an outline, when a height is first asked for.
const OUTLINE_HEIGHT: u32 = 12;
const COVERINGS: [&str; 8] = ["slate", "lead", "copper", "brick", "spruce", "dark-oak", "stone-brick", "nether-brick"];

#[derive(Clone, PartialEq)]
enum StyleChoice {
    Named { name: String, is_learned: bool },
    Like(PathBuf, StyleCache),
}

/// `None` leaves a choice to the seed, the plan or the style.
pub struct Choices {
    /// All but its style and its materials.
    source: SourceRequest,
    /// The files that were last opened, which come after the templates.
    opened: Vec<SourceRequest>,
    /// The build that was last chosen to learn from, which comes after the styles.
    example: Option<StyleChoice>,
    style: Option<StyleChoice>,
    varies_windows: bool,
    stone: Option<String>,
    covering: Option<String>,
    pub seed: u64,
}

impl Choices {
    pub fn new(seed: u64) -> Self {
        Self {
            source: SourceRequest::new(Template::ALL[0].name()),
            opened: Vec::new(),
            example: None,
            style: None,
            varies_windows: false,
            stone: None,
            covering: None,
            seed,
        }
    }

    /// With the first of `plans` chosen.
    pub fn of_plans(plans: Vec<SourceRequest>, seed: u64) -> Self {
        let usual = Self::new(seed);
        Self { source: plans.first().cloned().unwrap_or(usual.source.clone()), opened: plans, ..usual }
    }

    pub fn request(&self) -> GenerateRequest {
        let materials =
            Vec::from_iter(self.stone.iter().cloned().chain(self.covering.iter().map(|roof| format!("roof={roof}"))));
        let materials = (!materials.is_empty()).then(|| materials.join(", "));
        let (style, like) = match self.style.clone() {
            Some(StyleChoice::Named { name, .. }) => (Some(name), LikeRequest::default()),
            Some(StyleChoice::Like(build, learned)) => {
                (None, LikeRequest { builds: vec![build], like_areas: Vec::new(), learned })
            }
            None => (None, LikeRequest::default()),
        };
        GenerateRequest {
            source: SourceRequest { style, materials, ..self.source.clone() },
            like,
            vary_windows: self.varies_windows,
            ..GenerateRequest::default()
        }
    }

    pub fn build_like(&mut self, example: PathBuf) {
        self.example = Some(StyleChoice::Like(example, StyleCache::default()));
        self.style = self.example.clone();
    }

    /// A plan may name its own style and materials, so those are left to it.
    pub fn open(&mut self, source: SourceRequest) {
        if source.is_plan() {
            *self = Self { example: self.example.take(), ..Self::new(self.seed) };
        }
        self.opened = vec![source.clone()];
        self.source = source;
    }

    /// One that has just been learned, in its own materials.
    pub fn choose_style(&mut self, name: &str) {
        self.style = Some(StyleChoice::Named { name: name.into(), is_learned: true });
        self.stone = None;
        self.covering = None;
    }

    /// Keeps the building and the seed.
    pub fn reset(&mut self) {
        let opened = self.opened.iter().find(|opened| opened.source == self.source.source).cloned();
        let source = opened.unwrap_or_else(|| SourceRequest::new(&self.source.source));
        let opened = std::mem::take(&mut self.opened);
        *self = Self { source, opened, example: self.example.take(), ..Self::new(self.seed) };
    }

    pub fn change(&mut self, choice: BuildChoice, way: Way, workspace: &Workspace) {
        match choice {
            BuildChoice::Source => {
                let all = Vec::from_iter(
                    Template::ALL
                        .map(|template| SourceRequest::new(template.name()))
                        .into_iter()
                        .chain(self.opened.clone()),
                );
                let place = all.iter().position(|other| other.source == self.source.source).unwrap_or(0);
                // Sizes, parts and the roof suit one building only, so they go with it.
                self.source = all[way.round(place, all.len())].clone();
            }
            BuildChoice::Size(dimension) => self.resize(dimension, way),
            BuildChoice::Style => {
                // A style file that cannot be read is named where the building would be.
                let styles = Styles::with_folder(&workspace.styles()).unwrap_or_else(|_| Styles::built_in());
                let named = styles
                    .all()
                    .iter()
                    .map(|own| StyleChoice::Named { name: own.name.clone(), is_learned: own.is_learned() });
                step(&mut self.style, named.chain(self.example.clone()), way);
            }
            BuildChoice::Tracery => self.varies_windows ^= self.applies(choice),
            BuildChoice::Stone => {
                let version = workspace.game_version().ok().flatten().unwrap_or(DataVersion::DEFAULT);
                let names =
                    ["limestone", "rubble"].map(String::from).into_iter().chain(palette_names(workspace, version));
                step(&mut self.stone, names, way);
            }
            BuildChoice::Covering => step(&mut self.covering, COVERINGS.map(String::from), way),
            BuildChoice::Roof => step(&mut self.source.roof, RoofShape::ALL, way),
            BuildChoice::Seed => self.seed = self.seed.saturating_add_signed(way.sign() as i64),
        }
    }

    /// From being left to the seed, to being there, to not being there, and round again.
    pub fn switch_part(&mut self, place: usize) {
        let Some(&(name, is_wanted)) = self.parts().get(place) else { return };
        let SourceRequest { with, without, .. } = &mut self.source;
        with.retain(|part| part != name);
        without.retain(|part| part != name);
        match is_wanted {
            None => with.push(name.into()),
            Some(true) => without.push(name.into()),
            Some(false) => {}
        }
    }

    /// The template's optional parts, and whether each was asked for.
    pub fn parts(&self) -> Vec<(&'static str, Option<bool>)> {
        let is_in = |parts: &[String], name: &str| parts.iter().any(|part| part == name);
        let wish = |name| {
            is_in(&self.source.with, name).then_some(true).or(is_in(&self.source.without, name).then_some(false))
        };
        self.source.template().map_or(&[][..], Template::options).iter().map(|&name| (name, wish(name))).collect()
    }

    /// What was chosen, or `None` if that is left open.
    pub fn chosen(&self, choice: BuildChoice) -> Option<String> {
        match choice {
            BuildChoice::Source => Some(files::name(&self.source.source)),
            BuildChoice::Size(dimension) => self.source.sizes()[dimension as usize].map(|size| size.to_string()),
            BuildChoice::Style => self.style.as_ref().map(|style| match style {
                StyleChoice::Named { name, .. } => name.clone(),
                StyleChoice::Like(build, _) => format!("like {}", files::name(build)),
            }),
            BuildChoice::Tracery => self.varies_windows.then(|| "drawn anew".into()),
            BuildChoice::Stone => self.stone.clone(),
            BuildChoice::Covering => self.covering.clone(),
            BuildChoice::Roof => self.source.roof.map(|shape| shape.name().into()),
            BuildChoice::Seed => Some(self.seed.to_string()),
        }
    }

    /// Of a template: the one that was chosen, or else the seed's.
    pub fn size(&self, dimension: Dimension) -> Option<u32> {
        Some(self.source.template()?.size(&self.source.template_options(self.seed).ok()?)[dimension as usize])
    }

    /// A file has its own sizes, but an outline needs a height. A 3-D model was given its size when it was opened.
    pub fn applies(&self, choice: BuildChoice) -> bool {
        match choice {
            BuildChoice::Size(_) if self.source.template().is_some() => true,
            BuildChoice::Size(dimension) => {
                dimension == Dimension::Height && !self.source.is_plan() && !self.source.is_model()
            }
            BuildChoice::Tracery => {
                matches!(self.style, Some(StyleChoice::Like(..) | StyleChoice::Named { is_learned: true, .. }))
            }
            _ => true,
        }
    }

    fn resize(&mut self, dimension: Dimension, way: Way) {
        if !self.applies(BuildChoice::Size(dimension)) {
            return;
        }
        let range =
            self.source.template().map_or(MIN_HEIGHT as u32..=MAX_HEIGHT as u32, |template| template.range(dimension));
        let next = self.size(dimension).or(self.source.placement.height).map_or(OUTLINE_HEIGHT, |size| {
            size.saturating_add_signed(STEP as i32 * way.sign() as i32).clamp(*range.start(), *range.end())
        });
        let SourceRequest { length, width, placement, .. } = &mut self.source;
        *[length, width, &mut placement.height][dimension as usize] = Some(next);
    }
}

/// To the next of `all` in a ring, in which no choice comes before the first.
fn step<T: PartialEq>(chosen: &mut Option<T>, all: impl IntoIterator<Item = T>, way: Way) {
    let mut ring = Vec::from_iter([None].into_iter().chain(all.into_iter().map(Some)));
    let place = ring.iter().position(|own| own == chosen).unwrap_or(0);
    *chosen = ring.swap_remove(way.round(place, ring.len()));
}
