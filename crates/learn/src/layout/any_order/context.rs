//! The layout network's inputs for one place.

use std::array::from_fn;
use std::ops::Range;
use std::sync::LazyLock;

use lancet_blocks::Pos;
use lancet_parts::Token;

use super::lattice::{CELLS, MotifPlace, OUTSIDE, Symbol, UNKNOWN};
use crate::layout::WindowSpec;
use crate::motif::Quad;

/// The most styles that a model tells apart.
pub const STYLES: usize = 15;
const SYMBOLS: usize = OUTSIDE as usize + 1;

/// How far the context reaches beyond a place, in its own layer and in the next one towards the face.
const OWN_REACH: isize = 2;
const NEXT_REACH: isize = 1;

/// The 6×6 cells round a place, 4×4 in the next layer, the four of its mirror image, and the other features.
pub const INPUTS: usize = cells_within(OWN_REACH) + cells_within(NEXT_REACH) + CELLS.len() + Feature::ALL.len();
/// Every input is a row of one embedding table of this length: the symbols, and then the values of each feature.
pub const VOCABULARY: usize = {
    let mut rows = SYMBOLS;
    let mut index = 0;
    while index < Feature::ALL.len() {
        rows += Feature::ALL[index].values();
        index += 1;
    }
    rows
};

const fn cells_within(reach: isize) -> usize {
    (2 + 2 * reach).pow(2) as usize
}

/// An input that is not a cell. Sizes are given as clamped distances, so that a size that training never met still gives
/// only inputs that it did.
#[derive(Clone, Copy)]
enum Feature {
    RowsFromTop,
    RowsFromBottom,
    /// 0 if the height of the head is left open.
    RowsAboveLights,
    ColumnsFromMiddle,
    ColumnsFromEdge,
    /// It is constant along the slope of an arch.
    Diagonal,
    /// Whether each of two columns, starting this far out from the place, is solid, open or outside in the lights.
    Mullions(isize),
    Lights,
    /// The part's depth, and the layer's distance from the face.
    DepthAndLayer,
    Style,
    IsTuned,
}

impl Feature {
    /// Checkpoints depend on this order, and on [`Self::values`].
    const ALL: [Self; 14] = [
        Self::RowsFromTop,
        Self::RowsFromBottom,
        Self::RowsAboveLights,
        Self::ColumnsFromMiddle,
        Self::ColumnsFromEdge,
        Self::Diagonal,
        Self::Mullions(-4),
        Self::Mullions(-2),
        Self::Mullions(0),
        Self::Mullions(2),
        Self::Lights,
        Self::DepthAndLayer,
        Self::Style,
        Self::IsTuned,
    ];

    /// How many values it is clamped to.
    const fn values(self) -> usize {
        match self {
            Self::RowsFromTop => 13,
            Self::RowsFromBottom => 9,
            Self::RowsAboveLights => 16,
            Self::ColumnsFromMiddle => 12,
            Self::ColumnsFromEdge => 8,
            Self::Diagonal => 14,
            Self::Mullions(_) => 3 * 3,
            Self::Lights => 7,
            Self::DepthAndLayer => 3 * 5,
            Self::Style => STYLES + 1,
            Self::IsTuned => 2,
        }
    }
}

/// The rows of the embedding table that the input at `index` can name.
pub fn values_of(index: usize) -> Range<usize> {
    let Some(feature) = index.checked_sub(INPUTS - Feature::ALL.len()) else { return 0..SYMBOLS };
    let first = SYMBOLS + Feature::ALL[..feature].iter().map(|earlier| earlier.values()).sum::<usize>();
    first..first + Feature::ALL[feature].values()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ContextFeatures {
    pub inputs: [u8; INPUTS],
    /// The place's mirror image, as far as that is known.
    mirror_image: Quad,
    is_on_axis: bool,
}

impl ContextFeatures {
    /// For each cell and each token, 1 if that token there would keep the part symmetric.
    pub fn symmetry_matches(&self) -> [[f32; Token::COUNT]; 4] {
        static UPRIGHT: LazyLock<[f32; Token::COUNT]> =
            LazyLock::new(|| Token::ALL.map(|token| f32::from(token.mirrored() == token)));
        from_fn(|cell| match self.mirror_image[cell] {
            UNKNOWN if self.is_on_axis && CELLS[cell][0] == 0 => *UPRIGHT,
            mirror_image => from_fn(|token| f32::from(token == usize::from(mirror_image))),
        })
    }
}

/// A [`WindowSpec`] as the network is told it.
#[derive(Clone, Copy)]
pub struct Conditioning<'a> {
    pub spec: &'a WindowSpec,
    pub head: Option<usize>,
    pub style: usize,
    /// Whether the part is one that the model was tuned to.
    pub is_tuned: bool,
}

impl Conditioning<'_> {
    pub fn context(self, place: MotifPlace, read: impl Fn(Pos) -> Symbol) -> ContextFeatures {
        let WindowSpec { size, face, .. } = *self.spec;
        let inner = (place.layer != face)
            .then(|| MotifPlace { layer: if place.layer < face { place.layer + 1 } else { place.layer - 1 }, ..place });
        let mirror_image = CELLS.map(|offset| place.mirror_image().look(size, offset, &read));

        let mut inputs = [OUTSIDE; INPUTS];
        let (round, rest) = inputs.split_at_mut(cells_within(OWN_REACH));
        let (beside, rest) = rest.split_at_mut(cells_within(NEXT_REACH));
        let (opposite, features) = rest.split_at_mut(CELLS.len());
        let look_round = |place: MotifPlace, reach: isize, square: &mut [Symbol]| {
            for (down, row) in (-reach..).zip(square.chunks_mut(2 + 2 * reach as usize)) {
                for (out, symbol) in (-reach..).zip(row) {
                    *symbol = place.look(size, [out, down], &read);
                }
            }
        };
        look_round(place, OWN_REACH, round);
        if let Some(inner) = inner {
            look_round(inner, NEXT_REACH, beside);
        }
        opposite.copy_from_slice(&mirror_image);
        let mut first_row = SYMBOLS;
        for (input, feature) in features.iter_mut().zip(Feature::ALL) {
            *input = (first_row + self.feature(feature, place).clamp(0, feature.values() as isize - 1) as usize) as u8;
            first_row += feature.values();
        }
        ContextFeatures { inputs, mirror_image, is_on_axis: place.is_on_axis(size) }
    }

    fn feature(self, feature: Feature, place: MotifPlace) -> isize {
        let spec = self.spec;
        let MotifPlace { row, column, layer, .. } = place;
        let [width, height, depth] = spec.size.map(usize::cast_signed);
        let openness = |out| spec.plan.get(place.x(spec.size[0], out)).map_or(2, |&is_open| isize::from(is_open));
        match feature {
            Feature::RowsFromTop => row + 1,
            Feature::RowsFromBottom => height - 1 - row,
            Feature::RowsAboveLights => self.head.map_or(0, |head| (head as isize - row + 3).max(1)),
            Feature::ColumnsFromMiddle => column + width % 2,
            Feature::ColumnsFromEdge => (width + 1) / 2 - column - 1,
            Feature::Diagonal => row - column + 5,
            Feature::Mullions(out) => 3 * openness(out) + openness(out + 1),
            Feature::Lights => spec.lights as isize,
            Feature::DepthAndLayer => 5 * (depth - 1).min(2) + (layer as isize - spec.face as isize).clamp(-2, 2) + 2,
            Feature::Style => self.style as isize,
            Feature::IsTuned => self.is_tuned.into(),
        }
    }
}

const _: () = assert!(VOCABULARY <= 256, "an input is a byte");
