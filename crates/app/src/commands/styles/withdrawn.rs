//! Keeping the styles of withdrawn builders out of use.

use lancet_parts::dataset::Withdrawals;
use lancet_parts::workspace::Workspace;

use super::example::StyleError;
use crate::error::Result;

/// Fails if any of the `credits` of a style, or of the builds for one, names a withdrawn builder.
pub fn check_not_withdrawn<'a>(workspace: &Workspace, credits: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let withdrawals = Withdrawals::load(workspace)?;
    match credits.into_iter().find_map(|credit| withdrawals.named_in(credit)) {
        Some(builder) => Err(StyleError::Withdrawn(builder.into()).into()),
        None => Ok(()),
    }
}
