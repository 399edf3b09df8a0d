//! Turns a refusal into findings. It runs only after `verdict` has refused, and always ends in a
//! rejection, so a mistake here can misword a refusal and can never accept a response.

mod calendar;
mod probe;
mod search;
mod variant;
mod wording;

use super::json::tree::Tree;
use super::limits::Limits;
use super::matching::backtracking::is_affordable;
use super::mismatch::{Cause, Mismatch};
use super::verdict::target::Target;
use crate::rejection::{Rejection, Stage};

/// `retry` gives the verdict on another tree. It only tells the stage of an impossible date.
#[cold]
pub(super) fn explain(
    tree: &Tree,
    mismatch: Mismatch,
    target: &Target,
    retry: fn(&mut Tree) -> Result<(), Mismatch>,
    limits: &Limits,
) -> Rejection {
    let (keep, outline) = (limits.max_findings(), (target.outline)());
    // With these causes, no `Date` has refused its day.
    let mended = (!matches!(mismatch.cause, Cause::Bound | Cause::Changed))
        .then(|| calendar::mend(tree))
        .flatten()
        .filter(|mended| is_affordable(&mended.tree, &outline));
    let (stage, findings) = match mended {
        None => (Stage::Schema, search::locate(search::run(tree, mismatch, target, keep), tree)),
        Some(mut mended) => match retry(&mut mended.tree) {
            Ok(()) => (Stage::Business, mended.findings(tree, target, keep)),
            Err(mismatch) => (Stage::Schema, mended.other_findings(tree, mismatch, target, keep)),
        },
    };
    outline.mark_declared_keys_in(Rejection::new(stage, findings, keep))
}
