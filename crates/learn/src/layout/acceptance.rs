//! What a sample must satisfy: the rules that the training parts keep, and not being a copy of one.

use lancet_parts::{Anatomy, Design, Flaw, Tokens, flaws};

use super::{KnownParts, WindowSpec};

pub struct AcceptanceRules<'a> {
    pub rules: Vec<Flaw>,
    /// Whether only a difference in the head makes a new design, as it does if the parts have lights.
    pub compares_heads: bool,
    known: &'a KnownParts,
}

impl<'a> AcceptanceRules<'a> {
    pub fn of(known: &'a KnownParts) -> Self {
        Self { rules: known.rules.clone(), compares_heads: known.rules.contains(&Flaw::Lights), known }
    }

    pub fn is_sound(&self, tokens: &Tokens, spec: &WindowSpec) -> bool {
        flaws(tokens, spec.width, spec.lights).iter().all(|flaw| !self.rules.contains(flaw))
    }

    /// What counts in telling two parts apart.
    pub fn design(&self, tokens: &Tokens) -> Design {
        if self.compares_heads { Design::of_head(tokens) } else { Design::of(tokens) }
    }

    pub fn is_copy(&self, design: Design) -> bool {
        if self.compares_heads { &self.known.heads } else { &self.known.designs }.contains(&design)
    }
}

/// The flaws of a part, judged by its own measured width and lights.
pub fn own_flaws(tokens: &Tokens) -> Vec<Flaw> {
    let Anatomy { width, lights, .. } = Anatomy::measure(tokens);
    flaws(tokens, width, lights)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::part::drawn;

    #[test]
    fn rules_follow_the_data() {
        let [window, doorway] = ["##### #F^7# #...# #...# #nnn#", "##### #F^7# #...# #...#"].map(drawn);
        let spec = WindowSpec::of(&doorway);
        let [windows, doorways] = [&window, &doorway].map(|part| KnownParts::new(vec![part.clone()]));
        assert!(!AcceptanceRules::of(&windows).is_sound(&doorway.tokens, &spec));
        let rules = AcceptanceRules::of(&doorways);
        assert!(rules.is_sound(&doorway.tokens, &spec));
        assert!(rules.is_copy(rules.design(&drawn("..|.. ##### #F^7# #:::# #:::# #:::# #####").tokens)));
        assert!(!rules.is_copy(rules.design(&drawn("##### #F#7# #...# #...#").tokens)));
    }
}
