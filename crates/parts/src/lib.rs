//! Windows and other parts of buildings, as grids of geometry tokens.
//!
//! A part faces south: its viewer has east on the right and sees the layer with the highest z.

pub mod dataset;
mod drawing;
mod find;
pub mod lookup;
pub mod materials;
mod measure;
mod resizing;
pub mod stitch;
mod tokens;
pub mod workspace;

pub use drawing::Drawing;
pub use find::{Axis, Embrasure, Finder, Proposal, embrasures, find, find_counting, guess_facing, split_sheet};
pub use materials::glazing::{glazed, glazing_layer, reglazed, unglazed};
pub use materials::materialise::{bare_state, materialise};
pub use materials::paste::{as_stored, ready_to_paste};
pub use measure::anatomy::{Anatomy, Zones};
pub use measure::design::{Design, Difference, without_repeated_rows};
pub use measure::face_pattern::FacePattern;
pub use measure::lights::light_row;
pub use measure::outline::within_frame;
pub use measure::soundness::{Flaw, flaws};
pub use resizing::{heightened, widened};
pub use tokens::colour::{Colouring, best_side, token_colour};
pub use tokens::grid::{
    Digest, Tokens, digest, drawn, is_symmetric, mirrored, stacks, token_bytes, token_counts, tokenise,
};
pub use tokens::patch::{BadGeometry, Patch, PatchGeometry};
pub use tokens::prediction::{TokenProbabilities, likeliest, reconstruction_accuracy};
pub use tokens::token::Token;
