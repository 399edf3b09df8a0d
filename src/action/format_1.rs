//! What a review, decision or receipt of format 1 does not say, and how it is opened all the same.

use super::Action;
use super::binding::Subject;
use super::resume::lacking;
use super::review::Pending;
use crate::audit::Normalization;
use crate::contract::{Checked, Request};
use crate::digest::Digest;

/// It names no caller or scope.
pub(super) fn holds_for_anyone(stored: &Subject) -> bool {
    stored.format() == 1
}

/// The digest that it gives to a proposal, which is the same for `500` and `500.0`. `None` for a later format.
pub(super) fn digest<A: Action>(stored: &Subject, checked: &Checked<A>) -> Option<Digest> {
    (stored.format() == 1).then(|| checked.digests().json)
}

/// With that digest, it does not know which values it was about.
pub(super) fn knows_values(stored: &Subject) -> bool {
    stored.format() > 1
}

/// Where `500` and `500.0` are two proposals, only the stored review says which the reviewer saw.
pub(super) fn is_in_doubt<A: Action>(stored: &Subject, checked: &Checked<A>) -> bool {
    let reviewed = checked.record().trail.reviewed.as_ref();
    stored.format() == 1
        && !reviewed.is_some_and(|reviewed| reviewed.is_format_1_text)
        && checked.depends_on_spelling()
}

/// It does not say whether quotes were folded. They were if it has a quote or a flag that only folding finds.
pub(super) fn shows_folding<A: Action>(request: &Request<A>, pending: &Pending) -> bool {
    let lost = |fold| {
        let checked = request.clone().with_fold_quotes(fold).run((&pending.proposal).into(), 1);
        checked.map_or(0, |checked| lacking(&pending.flags, &checked).len())
    };
    pending.audit.normalized.contains(&Normalization::FoldedQuote)
        || (!pending.flags.is_empty() && lost(true) < lost(false))
}
