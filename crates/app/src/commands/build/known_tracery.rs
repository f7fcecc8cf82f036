//! The window model's answers for one building, which a draft of the next can use without waiting for the model.

use lancet_building::{TraceryRequest, TracerySource};
use lancet_parts::Tokens;

#[derive(Clone, Default)]
pub struct KnownTracery(Vec<(TraceryRequest, Option<Tokens>)>);

/// A request that it has not seen is left to the rules.
impl TracerySource for KnownTracery {
    fn draw(&mut self, requests: &[TraceryRequest]) -> Vec<Option<Tokens>> {
        requests.iter().map(|request| self.0.iter().find(|(known, _)| known == request)?.1.clone()).collect()
    }
}

/// Passes requests on to `source`, and adds its answers to `known`.
pub(super) struct Recording<'a> {
    pub source: &'a mut dyn TracerySource,
    pub known: &'a mut KnownTracery,
}

impl TracerySource for Recording<'_> {
    fn draw(&mut self, requests: &[TraceryRequest]) -> Vec<Option<Tokens>> {
        let answers = self.source.draw(requests);
        self.known.0.extend(requests.iter().cloned().zip(answers.iter().cloned()));
        answers
    }
}
