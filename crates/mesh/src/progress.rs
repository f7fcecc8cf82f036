//! Telling a front end how far long work has got.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StageProgress {
    /// As it is shown, such as `Reading`.
    pub stage: &'static str,
    /// From 0 to 1, within the stage.
    pub share: f32,
}

/// It may be called often, and from any thread. `&|_| {}` ignores the progress.
pub type OnProgress<'a> = &'a (dyn Fn(StageProgress) + Sync);
