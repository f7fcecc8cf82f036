//! Windows that the model cannot draw whole: the narrowest and the widest, and those with a chosen head.

use lancet_building::{Arch, LANCETS, MULLIONED, ROSE, WindowOrder};
use lancet_learn::layout::{self, SampleOptions};
use lancet_parts::dataset::DEFAULT_KIND;
use lancet_parts::{Anatomy, Flaw, flaws, tokenise};

use super::batch::first_sound;
use crate::error::Result;
use crate::window_model::{ChosenModel, Draws, ModelTracery, WindowModel};

/// The widths of the starter windows.
const WHOLE_WIDTHS: std::ops::RangeInclusive<usize> = 3..=11;

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub struct ShapeRequest {
    /// lancet, equilateral, four-centred, ogee, round or square [default: as in the training data]
    #[arg(long, value_name = "HEAD", conflicts_with = "from")]
    pub head: Option<Arch>,
    /// Bars across the lights [default: as in the training data, or by the height of a great window]
    #[arg(long, value_name = "N", conflicts_with = "from")]
    pub transoms: Option<usize>,
    /// Add a hood mould, in a layer before the face
    #[arg(long, conflicts_with = "from")]
    pub hood: bool,
}

/// An order for a window, with the style that was asked for.
pub(super) struct OrderedWindows {
    order: WindowOrder,
    style: Option<String>,
}

impl OrderedWindows {
    /// `None` if the model can meet the request by itself.
    pub fn new(model: &WindowModel, shape: &ShapeRequest, options: &SampleOptions) -> Result<Option<Self>> {
        let style = options.style.as_ref().map(|style| style.trim().to_lowercase());
        let is_ruled =
            |style: &String| [MULLIONED, LANCETS, ROSE].contains(&style.as_str()) && !model.has_builders_style(style);
        let is_untaught = |width: usize| !WHOLE_WIDTHS.contains(&width) && !model.has_builders_part_near(width);
        let is_chosen = *shape != ShapeRequest::default() || style.as_ref().is_some_and(is_ruled);
        let is_window = model.kind().eq_ignore_ascii_case(DEFAULT_KIND) && options.start.is_none();
        let is_ordered = is_chosen || is_window && options.width.is_some_and(is_untaught);
        if !is_ordered {
            return Ok(None);
        }
        options.check()?;
        if let Some(depth) = options.depth.filter(|depth| !(1..=2).contains(depth)) {
            return Err(layout::Error::Depth { depth, known: "1, 2".into() }.into());
        }
        let &SampleOptions { width, height, lights, depth, .. } = options;
        let has_hood = shape.hood || depth == Some(2);
        let order = WindowOrder { width, height, head: shape.head, lights, transoms: shape.transoms, has_hood };
        let ordered = Self { order, style };
        ordered.order.check(&ordered.label(model, 0)?)?;
        Ok(Some(ordered))
    }

    fn label(&self, model: &WindowModel, seed: u64) -> Result<String> {
        match (self.style.as_deref(), self.order.head) {
            (Some(ROSE), _) => Ok(ROSE.into()),
            (None, Some(Arch::Square)) => Ok(MULLIONED.into()),
            (None, Some(Arch::FourCentred)) => model.label(Some("perpendicular"), seed),
            (style, _) => model.label(style, seed),
        }
    }

    pub fn draw(&self, chosen: &ChosenModel, options: &SampleOptions) -> Draws {
        let model = &chosen.model;
        let window = |seed| {
            let mut tracery = ModelTracery::new(chosen.clone()).sampling_as(options);
            let label = self.label(model, seed).unwrap_or_default();
            model.built(&self.order.draw(&label, seed, &mut tracery))
        };
        let is_rose = self.style.as_deref() == Some(ROSE);
        first_sound(options, window, |build| {
            let tokens = tokenise(build);
            let Anatomy { width, lights, .. } = Anatomy::measure(&tokens);
            let grave: &[Flaw] = if is_rose { &[Flaw::Pieces] } else { &Flaw::GRAVE };
            !flaws(&tokens, width, self.order.lights.unwrap_or(lights)).iter().any(|flaw| grave.contains(flaw))
        })
    }
}
