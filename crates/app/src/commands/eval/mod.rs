//! `eval`: measuring a window model beside two baselines, the post's model and wave function collapse.

mod contender;
mod request;
mod result;
mod scores;
mod sheets;
mod sizes;

pub use request::EvalRequest;
pub use result::EvalResult;
