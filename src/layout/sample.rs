//! Drawing a batch of windows from any model.

use rand::seq::IndexedRandom;

use super::lights::light_row;
use super::{Error, Generator};
use crate::dataset::MAX_SIZE;
use crate::learn::{OutOfRange, within};
use crate::random::{self, Rng};
use crate::window::{Tokens, squat};

pub const MAX_COUNT: usize = 10_000;
pub const TEMPERATURES: std::ops::RangeInclusive<f32> = 0.1..=10.0;
/// Draws before a repeat is let through.
const TRIES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The opening between the jambs.
    pub width: usize,
    /// Every row, sill and frame included.
    pub height: usize,
    pub lights: usize,
}

/// What is left open is taken from the windows that the model learned from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    pub count: usize,
    pub width: Option<usize>,
    pub height: Option<usize>,
    pub lights: Option<usize>,
    pub style: Option<String>,
    /// Choose among this many of the likeliest motifs, instead of the preset's number.
    pub top_k: Option<usize>,
    /// Below 1 the likeliest motifs gain, and above it the others.
    pub temperature: Option<f32>,
    /// Keep every draw, and force no symmetry.
    pub raw: bool,
    pub seed: u64,
}

impl Request {
    /// The limits that hold for every model.
    pub fn check(&self) -> Result<(), OutOfRange> {
        within("count", self.count, 1..=MAX_COUNT)?;
        self.width.map_or(Ok(()), |width| within("width", width, 1..=MAX_SIZE[0] - 2))?;
        self.lights.map_or(Ok(()), |lights| within("lights", lights, 1..=(MAX_SIZE[0] - 1) / 2))?;
        self.top_k.map_or(Ok(()), |top_k| within("top-k", top_k, 1..=1024))?;
        self.temperature.map_or(Ok(()), |heat| within("temperature", heat, TEMPERATURES))
    }
}

/// `known` are the shapes that the model learned from.
pub fn sample(model: &dyn Generator, known: &[Shape], request: &Request) -> Result<Vec<Tokens>, Error> {
    let [lowest, usual] = model.heights();
    request.check()?;
    request.height.map_or(Ok(()), |height| within("height", height, lowest..=MAX_SIZE[1]))?;

    let mut windows = Vec::new();
    let mut seen = std::collections::HashSet::new();
    for index in 0..request.count {
        let mut rng = random::stream(request.seed, "sample", index);
        let mut draw = || model.generate(choose_shape(known, request, usual, &mut rng), request, &mut rng);
        let mut window = draw()?;
        for _ in 1..TRIES {
            // A change of height is not a new design.
            if request.raw || seen.insert(squat(&window)) {
                break;
            }
            window = draw()?;
        }
        windows.push(window);
    }
    Ok(windows)
}

/// One of the known shapes nearest to the request, bent to fit it.
fn choose_shape(known: &[Shape], request: &Request, least_height: usize, rng: &mut Rng) -> Shape {
    let gap = |asked: Option<usize>, known: usize| asked.map_or(0, |asked| asked.abs_diff(known));
    let distance = |shape: &Shape| gap(request.width, shape.width) + gap(request.lights, shape.lights);
    let least = known.iter().map(distance).min();
    let nearest: Vec<_> = known.iter().filter(|shape| Some(distance(shape)) == least).collect();
    let like = nearest.choose(rng).map_or(Shape { width: 5, height: 12, lights: 2 }, |&&shape| shape);

    // Lights keep their width and change in number, or the other way round.
    let pitch = ((like.width + 1) as f32 / like.lights.max(1) as f32).max(2.0);
    let width = request.width.unwrap_or_else(|| {
        let width = request.lights.map_or(like.width, |lights| (lights as f32 * pitch).round() as usize - 1);
        width.clamp(1, MAX_SIZE[0] - 2)
    });
    let lights = request.lights.unwrap_or_else(|| {
        let wanted = ((width + 1) as f32 / pitch).round() as usize;
        (1..=wanted).rev().find(|&lights| light_row(width, lights).is_ok()).unwrap_or(1)
    });
    Shape { width, height: request.height.unwrap_or(like.height.max(least_height)), lights }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_not_asked_for_follows_the_nearest_known_window() {
        let known = [Shape { width: 5, height: 12, lights: 2 }, Shape { width: 3, height: 5, lights: 1 }];
        for ([width, lights], expected) in [
            ([Some(5), None], [5, 12, 2]),
            ([Some(11), None], [11, 12, 4]),
            ([None, Some(3)], [8, 12, 3]),
            ([Some(1), None], [1, 9, 1]),
        ] {
            let request = Request { width, lights, ..Request::default() };
            let shape = choose_shape(&known, &request, 9, &mut random::stream(0, "test", 0));
            assert_eq!([shape.width, shape.height, shape.lights], expected);
        }
    }
}
