//! A loaded model as the source of a building's windows.

use std::collections::{BTreeSet, HashMap, HashSet};

use lancet_building::{LANCETS, MULLIONED, Styles, TraceryRequest, TracerySource};
use lancet_learn::layout::{self, Inpainting, Keep, SampleOptions};
use lancet_parts::workspace::Workspace;
use lancet_parts::{Anatomy, Token, Tokens, materialise};
use lancet_support::random;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::library::{ChosenModel, ModelUsed};
use super::lights::{Begun, set_out};
use super::model::WindowModel;
use crate::error::Result;
use crate::training::STARTER;

/// How many windows the first of a family is chosen from.
const CANDIDATES: usize = 6;
/// The quarter blocks of stone in the smallest figure that is worth having over the lights.
const LEAST_FIGURE: usize = 8;
/// The most designs for one outline. More bays than this repeat them, which bounds the time that a long wall takes.
const MOST_DESIGNS: usize = 12;

impl WindowModel {
    /// The label for the tracery of a `style`, which is one of the model's, a rule's or a built-in building's.
    ///
    /// With none, the starter model takes one of its own by the `seed`, and any other model draws as its parts are.
    pub fn label(&self, style: Option<&str>, seed: u64) -> Result<String> {
        let mut own = self.styles();
        own.retain(|style| style != MULLIONED);
        let mut rng = random::stream(seed, "style", 0);
        let Some(asked) = style.map(|style| style.trim().to_lowercase()) else {
            return Ok(own.choose(&mut rng).filter(|_| self.id() == STARTER).cloned().unwrap_or_default());
        };
        let known = [own, vec![MULLIONED.into(), LANCETS.into()]].concat();
        let of_building = || Styles::built_in().get(&asked).ok()?.tracery().choose(&mut rng).cloned();
        let label = known.contains(&asked).then(|| asked.clone()).or_else(of_building);
        Ok(label.ok_or_else(|| layout::Error::OtherStyle { asked, known: known.join(", ") })?)
    }

    /// Up to `count` windows in the frame of `request`, which have the same lights and differ slightly in their heads.
    ///
    /// A style that it does not know is ignored. The air beside the arch may be drawn on too.
    fn draw_family(&self, request: &TraceryRequest, count: usize, usual: &SampleOptions) -> Vec<Tokens> {
        let &TraceryRequest { ref outline, label: ref style, lights, seed, .. } = request;
        let is_known =
            self.learned().iter().any(|part| part.style.as_deref().is_some_and(|own| own.eq_ignore_ascii_case(style)));
        let draw = |start: &Tokens, keep, count| {
            let start = Some(Inpainting { build: materialise(start), keep });
            let options =
                SampleOptions { count, seed, lights, style: is_known.then(|| style.into()), start, ..usual.clone() };
            self.recent
                .get(options, |options| self.draw_tokens(options).map(|draws| draws.accepted).unwrap_or_default())
        };
        let light_rows = |window: &Tokens| {
            let zones = Anatomy::measure(window).zones;
            zones.sill + zones.lights
        };
        let is_bare = |window: &Tokens| Anatomy::measure(window).lights < 2;
        let has_tall_lights = |window: &Tokens| 2 * light_rows(window) >= window.size()[1];
        let stone = |window: &Tokens| stone_in(window, outline);
        // A builder's own model keeps its own way of dividing a window.
        let begun = set_out(outline, style, lights).filter(|_| self.id() == STARTER);
        let keep = begun.as_ref().map_or(Keep::Blocks, |begun| Keep::Cells(begun.kept()));
        let start = begun.unwrap_or_else(|| Begun { window: outline.clone(), rows: 0 });
        let is_plain = |window: &Tokens| stone(window) < stone(&start.window) + LEAST_FIGURE;
        let candidates = draw(&start.window, keep, CANDIDATES).into_iter();
        let Some(first) = candidates
            .min_by_key(|window| (is_bare(window), !has_tall_lights(window), is_plain(window), stone(window)))
        else {
            return Vec::new();
        };
        let mut family = Vec::new();
        if count > 1 {
            // The lowest third of the head holds the arches of the lights.
            let shared = light_rows(&first) + (first.size()[1] - light_rows(&first)) / 3;
            let kept = Begun { rows: shared.max(start.rows), ..start }.kept();
            let wanted = count.min(MOST_DESIGNS) - 1;
            family = draw(&first, Keep::Cells(kept), 2 * wanted);
            family.retain(|window| is_bare(&first) || !is_bare(window));
            let mut seen = HashSet::from([first.clone()]);
            family.retain(|window| seen.insert(window.clone()));
            family.sort_by_key(|window| window.iter().filter(|&(pos, &token)| first[pos] != token).count());
            family.truncate(wanted);
        }
        family.insert(0, first);
        family
    }
}

/// How many quarter blocks of the opening are filled. A head with many looks clogged from the ground.
fn stone_in(window: &Tokens, outline: &Tokens) -> usize {
    let quarters = |token: Token| match token {
        Token::Full => 4,
        Token::StairBottom(_) | Token::StairTop(_) => 3,
        _ if token.is_open() => 0,
        _ => 2,
    };
    window.iter().filter(|&(pos, _)| outline[pos] == Token::Air).map(|(_, &token)| quarters(token)).sum()
}

/// A model that draws a building's tracery, and remembers what it drew.
pub struct ModelTracery {
    chosen: ChosenModel,
    options: SampleOptions,
    drawn: Vec<Tokens>,
}

impl ModelTracery {
    pub fn new(chosen: ChosenModel) -> Self {
        Self { chosen, options: SampleOptions::default(), drawn: Vec::new() }
    }

    /// With the temperature, the top-k and the symmetry of `options`.
    pub fn sampling_as(self, &SampleOptions { temperature, top_k, mirror, .. }: &SampleOptions) -> Self {
        Self { options: SampleOptions { temperature, top_k, mirror, ..SampleOptions::default() }, ..self }
    }

    pub fn model(&self) -> &ModelUsed {
        &self.chosen.used
    }

    pub fn windows_drawn(&self) -> usize {
        self.drawn.len()
    }

    /// The builders whose windows taught the model, if it has drawn any.
    pub fn builders(&self) -> BTreeSet<String> {
        let parts = if self.drawn.is_empty() { &[] } else { self.chosen.model.parts() };
        parts.iter().filter_map(|entry| entry.window.builder()).collect()
    }

    /// Notes what it drew, so that a withdrawal can follow those windows into other runs.
    pub fn record(&self, workspace: &Workspace) -> Result<()> {
        self.chosen.record_samples(workspace, &Vec::from_iter(self.drawn.iter().map(materialise)))
    }
}

fn family(request: &TraceryRequest) -> (&Tokens, &str, Option<usize>) {
    (&request.outline, &request.label, request.lights)
}

/// Requests for one outline and style are drawn as one batch, which is quicker and gives each another design.
impl TracerySource for ModelTracery {
    fn draw(&mut self, requests: &[TraceryRequest]) -> Vec<Option<Tokens>> {
        // The first request of each family, and its seeds in the order that they are first asked for.
        let mut families = HashMap::<_, (&TraceryRequest, Vec<u64>)>::new();
        for request in requests {
            let (_, seeds) = families.entry(family(request)).or_insert((request, Vec::new()));
            if !seeds.contains(&request.seed) {
                seeds.push(request.seed);
            }
        }
        let model = &self.chosen.model;
        let batches: HashMap<_, _> = families
            .par_iter()
            .map(|(&key, (first, seeds))| (key, model.draw_family(first, seeds.len(), &self.options)))
            .collect();
        let answer = |request: &TraceryRequest| {
            let place = families[&family(request)].1.iter().position(|&seed| seed == request.seed)?;
            batches[&family(request)].iter().cycle().nth(place).cloned()
        };
        let answers = Vec::from_iter(requests.iter().map(answer));
        self.drawn.extend(answers.iter().flatten().cloned());
        answers
    }
}

#[cfg(test)]
mod tests {
    use lancet_learn::nn::DeviceChoice;
    use lancet_parts::{Anatomy, Token, drawn};

    use super::*;
    use crate::window_model::{ModelChoice, ModelLibrary};

    const FRAMES: [&str; 3] = [
        "..J#L.. .JF.7L. JF...7L #.....# #.....# #.....# #.....# #.....# #.....# #.....# #nnnnn#",
        "...J#L... ..JF.7L.. .JF...7L. JF.....7L #.......# #.......# #.......# #.......# #.......# #.......# #.......# #nnnnnnn#",
        "....J#L.... ...JF.7L... ..JF...7L.. .JF.....7L. JF.......7L #.........# #.........# #.........# #.........# #.........# #.........# #.........# #.........# #nnnnnnnnn#",
    ];

    #[test]
    fn each_frame_is_kept_and_filled_with_a_design_for_each_seed() {
        let folder = tempfile::tempdir().unwrap();
        let library = ModelLibrary::new(DeviceChoice::Cpu);
        let chosen = library.choose(&Workspace::new(folder.path()), &ModelChoice::default()).unwrap();
        let model = chosen.model.clone();
        let request = |(frame, seed): (&str, u64)| {
            let outline = drawn(frame);
            TraceryRequest { width: outline.size()[0] - 2, outline, label: "geometric".into(), lights: None, seed }
        };
        let requests =
            Vec::from_iter(FRAMES.into_iter().flat_map(|frame| [1, 2, 1].map(|seed| request((frame, seed)))));
        let answers = Vec::from_iter(ModelTracery::new(chosen).draw(&requests).into_iter().map(Option::unwrap));
        for (TraceryRequest { outline, .. }, answer) in requests.iter().zip(&answers) {
            assert!(outline.iter().all(|(pos, &token)| token == Token::Air || answer[pos] == token));
            assert!(outline.iter().filter(|&(pos, &token)| answer[pos] != token).count() >= 8, "it has tracery");
            assert!(outline.size()[0] < 9 || Anatomy::measure(answer).lights > 1, "a wide window has mullions");
        }
        assert_eq!(HashSet::<_>::from_iter(&answers).len(), 6);
        assert!(answers.chunks(3).all(|alike| alike[0] == alike[2]));
        assert_eq!(
            model
                .draw_family(
                    &TraceryRequest { label: "baroque".into(), ..requests[0].clone() },
                    1,
                    &SampleOptions::default()
                )
                .len(),
            1
        );
    }

    #[test]
    fn the_bays_of_a_wall_share_their_lights_and_differ_in_their_heads() {
        let folder = tempfile::tempdir().unwrap();
        let chosen =
            ModelLibrary::new(DeviceChoice::Cpu).choose(&Workspace::new(folder.path()), &ModelChoice::default());
        let outline = drawn(&format!("...J#L... ..JF.7L.. .JF...7L. JF.....7L {}#nnnnnnn#", "#.......# ".repeat(14)));
        let request =
            |seed| TraceryRequest { outline: outline.clone(), width: 7, label: "geometric".into(), lights: None, seed };
        let windows = Vec::from_iter(
            ModelTracery::new(chosen.unwrap()).draw(&[0, 1, 2, 3, 4].map(request)).into_iter().flatten(),
        );
        assert_eq!(windows.len(), 5);
        assert!(windows.iter().all(|window| window.rows()[..6] == windows[0].rows()[..6]));
        assert!(windows.windows(2).all(|pair| pair[0] != pair[1]));
    }
}
