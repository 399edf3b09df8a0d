//! The way back from a stored review to a checked proposal.

use std::collections::HashSet;

use super::review::Pending;
use super::{Action, PendingFlag, PendingReview, binding, marks};
use crate::audit::Normalization;
use crate::contract::{Checked, Request, Response, Reviewed};
use crate::evidence::Flag;
use crate::rejection::{Pointer, Rejection, Stage};
use crate::schema::Outline;

impl<A: Action> Request<A> {
    /// Takes up a stored review, and checks its proposal again. Build the request from the context and
    /// sources as they are now. It needs no operation id, since the review has one, and it folds
    /// quotes if the first request did. Every stored flag is kept.
    ///
    /// # Errors
    ///
    /// `stale` if the sources have moved, `mismatch` if the review is of another contract, version,
    /// operation or scope, or any rejection of [`check`](Self::check).
    pub fn resume(&self, pending: &PendingReview) -> Result<Checked<A>, Rejection> {
        let Pending { binding, proposal, flags, repaired, audit, .. } = &*pending.0;
        let mut checked = self.reopen(pending)?.run(proposal.into(), audit.attempt)?;
        if !binding.subject.has_digest_of(&checked) {
            return Err(binding::mismatch().after(checked.audit()));
        }
        let restored = |flag: &PendingFlag| {
            let path = declared::<A>(Pointer::parse(&flag.path));
            Flag::restored(path, flag.code, flag.message.clone())
        };
        checked.add_flags(lacking(flags, &checked).into_iter().map(restored).collect());

        let trail = checked.trail_mut();
        trail.reviewed = Some(reviewed(pending, binding.subject.format() == 1));
        trail.repaired = repaired.iter().map(|path| declared::<A>(Pointer::parse(path))).collect();
        trail.normalized.clone_from(&audit.normalized);
        trail.from_provider = audit.passed.contains(&Stage::Generation);
        trail.duplicate_keys_checked = audit.duplicate_keys_checked;
        trail.response_sha256 = audit.response_sha256;
        trail.edited = audit.edited;
        Ok(checked)
    }

    /// Checks a reviewer's version in place of a pending proposal. It is a new proposal: it has to be
    /// verified, authorized for the same caller, and decided on its own
    /// [`pending_review`](super::Authorized::pending_review). Values that the reviewer left alone stay
    /// marked as [`repaired`](Checked::repaired).
    ///
    /// # Errors
    ///
    /// As for [`resume`](Self::resume).
    pub fn edit<'a>(
        &self,
        pending: &PendingReview,
        edited: impl Into<Response<'a>>,
    ) -> Result<Checked<A>, Rejection> {
        let Pending { proposal, repaired, audit, .. } = &*pending.0;
        let checked =
            self.reopen(pending).and_then(|request| request.run(edited.into(), audit.attempt));
        let mut checked = checked.map_err(|rejection| {
            let mut audit = rejection.audit();
            audit.edited = true;
            rejection.after(audit)
        })?;
        let mut repaired: Vec<_> = repaired.iter().map(|path| Pointer::parse(path)).collect();
        if let Some(was) =
            (!repaired.is_empty()).then(|| self.readable(proposal.as_bytes())).flatten()
        {
            repaired = marks::surviving(&repaired, &was, &checked.to_json());
        }
        let trail = checked.trail_mut();
        trail.reviewed = Some(reviewed(pending, false));
        trail.repaired = repaired.into_iter().map(declared::<A>).collect();
        trail.edited = true;
        Ok(checked)
    }

    /// This request with the review's operation id and folding, if the review is its own.
    fn reopen(&self, pending: &PendingReview) -> Result<Self, Rejection> {
        let Pending { binding, fold_quotes, .. } = &*pending.0;
        let subject = &binding.subject;
        let is_ours = (subject.contract.as_str(), subject.version) == (A::NAME, A::VERSION)
            && self.operation.as_deref().is_none_or(|own| own == subject.operation)
            && subject.owner.as_ref().is_none_or(|owner| owner.scope == A::scope(self.context()));
        let unmoved = || {
            binding::require_sources(
                binding.sources_digest,
                binding::sources_digest(self.sources()),
            )
        };
        if is_ours { unmoved() } else { Err(binding::mismatch()) }
            .map_err(|r| r.after(pending.audit()))?;

        let fold =
            self.fold_quotes || fold_quotes.unwrap_or_else(|| self.shows_folding(&pending.0));
        Ok(self.clone().with_operation(&subject.operation).with_fold_quotes(fold))
    }

    /// Whether a review of format 1 has a quote or a flag that only folding finds.
    fn shows_folding(&self, pending: &Pending) -> bool {
        let lost = |fold| {
            let checked = self.clone().with_fold_quotes(fold).run((&pending.proposal).into(), 1);
            checked.map_or(0, |checked| lacking(&pending.flags, &checked).len())
        };
        pending.audit.normalized.contains(&Normalization::FoldedQuote)
            || (!pending.flags.is_empty() && lost(true) < lost(false))
    }
}

fn reviewed(pending: &PendingReview, is_format_1_text: bool) -> Reviewed {
    let (facts_digest, caller) = (pending.0.binding.facts_digest, pending.caller());
    Reviewed { facts_digest, caller: caller.map(String::from), is_format_1_text }
}

/// The stored flags that a new check did not raise.
fn lacking<'a, A: Action>(stored: &'a [PendingFlag], checked: &Checked<A>) -> Vec<&'a PendingFlag> {
    let raised: HashSet<_> =
        checked.flags().iter().map(|f| (f.path().capped(), f.code())).collect();
    stored.iter().filter(|flag| !raised.contains(&(flag.path.clone(), flag.code))).collect()
}

/// The path with the keys that the contract declares marked as safe to log.
fn declared<A: Action>(mut path: Pointer) -> Pointer {
    Outline::of::<A>().vouch(&mut path);
    path
}
