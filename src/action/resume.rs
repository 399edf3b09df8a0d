//! The way back from a stored review to a checked proposal.

use std::collections::HashSet;

use super::review::Pending;
use super::{Action, PendingFlag, PendingReview, binding, format_1, marks};
use crate::contract::{Checked, Request, Response, Reviewed};
use crate::evidence::{Flag, Sources};
use crate::rejection::{Pointer, Rejection, Stage};
use crate::schema::Outline;

impl<A: Action> Request<A> {
    /// The request for an action. `operation` is the application's id for what is to be done. Use the
    /// same id for every retry of one intent, and never take it from a model.
    pub fn for_operation(
        operation: impl Into<String>,
        context: A::Context,
        sources: Sources,
    ) -> Self {
        Self::new(context, sources).with_operation(operation)
    }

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
        let entered = pointers(&binding.entered);
        let mut checked =
            self.reopen(pending)?.run_with_entered(proposal.into(), audit.attempt, &entered)?;
        if !binding.subject.has_digest_of(&checked) {
            return Err(binding::mismatch().after(checked.audit()));
        }
        let restored = |flag: &PendingFlag| {
            let path = declared::<A>(Pointer::parse(&flag.path));
            let mut restored = Flag::restored(path, flag.code, flag.message.clone());
            restored.rule = flag.rule.clone().map(Into::into);
            restored.detail.clone_from(&flag.detail);
            restored
        };
        checked.restore_flags(lacking(flags, &checked).into_iter().map(restored).collect());

        let trail = checked.trail_mut();
        trail.reviewed = Some(reviewed(pending, binding.subject.format() == 1));
        trail.repaired = repaired.iter().map(|path| declared::<A>(Pointer::parse(path))).collect();
        trail.normalized.clone_from(&audit.normalized);
        trail.from_provider = audit.passed.contains(&Stage::Generation);
        trail.duplicate_keys_checked = audit.duplicate_keys_checked;
        trail.response_sha256 = audit.response_sha256;
        trail.edited = audit.edited;
        trail.hold = pending.hold();
        Ok(checked)
    }

    /// Checks a stored proposal against the sources as they are now, where [`resume`](Self::resume)
    /// would say `stale`. Verify it against today's facts and authorize it. It then always goes to
    /// review, with today's flags, and no earlier decision holds unless nothing has moved.
    ///
    /// # Errors
    ///
    /// As for [`resume`](Self::resume), apart from `stale`. If a quote is gone, that is `quote_not_found`.
    pub fn review_again(&self, pending: &PendingReview) -> Result<Checked<A>, Rejection> {
        self.with_todays_sources(pending, |unbound| self.resume(unbound))
    }

    /// As [`enter`](Self::enter), against the sources as they are now. It lets a reviewer replace a
    /// quote that is gone. As after [`review_again`](Self::review_again), it always goes to review.
    ///
    /// # Errors
    ///
    /// As for [`enter`](Self::enter), apart from `stale`.
    pub fn enter_again<'a>(
        &self,
        pending: &PendingReview,
        edited: impl Into<Response<'a>>,
        entered: &[&str],
    ) -> Result<Checked<A>, Rejection> {
        self.with_todays_sources(pending, |unbound| self.enter(unbound, edited, entered))
    }

    fn with_todays_sources(
        &self,
        pending: &PendingReview,
        check: impl FnOnce(&PendingReview) -> Result<Checked<A>, Rejection>,
    ) -> Result<Checked<A>, Rejection> {
        let mut unbound = pending.clone();
        unbound.0.binding.sources_digest = binding::sources_digest(self.sources());
        unbound.0.flags.clear();
        let mut checked = check(&unbound)?;
        checked.trail_mut().reviewed.iter_mut().for_each(|reviewed| reviewed.facts_digest = None);
        Ok(checked)
    }

    /// Checks a reviewer's version in place of a pending proposal. It is a new proposal: it has to be
    /// verified, authorized for the same caller, and decided on its own
    /// [`pending_review`](super::Authorized::pending_review). Values that the reviewer left alone stay
    /// marked as [`repaired`](Checked::repaired) or [`entered`](Checked::entered).
    ///
    /// # Errors
    ///
    /// As for [`resume`](Self::resume).
    pub fn edit<'a>(
        &self,
        pending: &PendingReview,
        edited: impl Into<Response<'a>>,
    ) -> Result<Checked<A>, Rejection> {
        let edited = edited.into();
        self.revise(pending, edited, &self.still_entered(pending, edited).unwrap_or_default())
    }

    /// As [`edit`](Self::edit), where the values at the paths `entered` rest on the reviewer's word,
    /// as one does that they read from a scan. Those need no quote and are compared with no source.
    /// The rules still run on them.
    ///
    /// Each path names one value, or the [`Cited`](crate::Cited) that holds it, whose `source_id` and
    /// `quote` may then be empty. The list replaces [`PendingReview::entered`]. Take it from the
    /// reviewer, never from a model.
    ///
    /// # Errors
    ///
    /// As for [`resume`](Self::resume), or `no_such_value` for a path that names no single value.
    pub fn enter<'a>(
        &self,
        pending: &PendingReview,
        edited: impl Into<Response<'a>>,
        entered: &[&str],
    ) -> Result<Checked<A>, Rejection> {
        self.revise(pending, edited.into(), &pointers(entered))
    }

    /// The paths in `edited` of the entered values that it leaves alone.
    fn still_entered(&self, pending: &PendingReview, edited: Response) -> Option<Vec<Pointer>> {
        pending.entered().first()?;
        let was = self.readable(pending.proposal_json().as_bytes())?;
        let now = self.readable(&self.payload(edited).ok()?)?;
        Some(marks::unchanged(&pointers(pending.entered()), &was, &now))
    }

    fn revise(
        &self,
        pending: &PendingReview,
        edited: Response,
        entered: &[Pointer],
    ) -> Result<Checked<A>, Rejection> {
        let Pending { proposal, repaired, audit, .. } = &*pending.0;
        let checked = self
            .reopen(pending)
            .and_then(|request| request.run_with_entered(edited, audit.attempt, entered));
        let mut checked = checked.map_err(|rejection| {
            let mut audit = rejection.audit();
            audit.edited = true;
            rejection.after(audit)
        })?;
        let mut repaired = pointers(repaired);
        if let Some(was) =
            (!repaired.is_empty()).then(|| self.readable(proposal.as_bytes())).flatten()
        {
            repaired = marks::surviving(&repaired, &was, &checked.to_json());
        }
        let trail = checked.trail_mut();
        trail.reviewed = Some(reviewed(pending, false));
        trail.repaired = repaired.into_iter().map(declared::<A>).collect();
        trail.edited = true;
        trail.hold = pending.hold();
        Ok(checked)
    }

    /// This request with the review's operation id, tool and folding, if the review is its own.
    fn reopen(&self, pending: &PendingReview) -> Result<Self, Rejection> {
        let Pending { binding, fold_quotes, tool, .. } = &*pending.0;
        let subject = &binding.subject;
        let is_ours = (subject.contract.as_str(), subject.version) == (A::NAME, A::VERSION)
            && self.operation.as_deref().is_none_or(|own| own == subject.operation)
            && tool.as_ref().is_none_or(|tool| [tool.as_str(), A::NAME].contains(&self.tool()))
            && subject.owner.as_ref().is_none_or(|owner| owner.scope == A::scope(self.context()));
        let unmoved = || {
            binding::require_sources(
                binding.sources_digest,
                binding::sources_digest(self.sources()),
            )
        };
        if is_ours { unmoved() } else { Err(binding::mismatch()) }
            .map_err(|r| r.after(pending.audit()))?;

        let fold = self.fold_quotes
            || fold_quotes.unwrap_or_else(|| format_1::shows_folding(self, &pending.0));
        let request = self.clone().with_tool(tool.as_deref().unwrap_or(self.tool()));
        Ok(request.with_operation(&subject.operation).with_fold_quotes(fold))
    }
}

fn pointers(paths: &[impl AsRef<str>]) -> Vec<Pointer> {
    paths.iter().map(|path| Pointer::parse(path.as_ref())).collect()
}

fn reviewed(pending: &PendingReview, is_format_1_text: bool) -> Reviewed {
    let (facts_digest, caller) = (Some(pending.0.binding.facts_digest), pending.caller());
    Reviewed { facts_digest, caller: caller.map(String::from), is_format_1_text }
}

/// The stored flags that a new check did not raise.
pub(super) fn lacking<'a, A: Action>(
    stored: &'a [PendingFlag],
    checked: &Checked<A>,
) -> Vec<&'a PendingFlag> {
    let raised: HashSet<_> = checked.flags().iter().map(Flag::key).collect();
    stored.iter().filter(|flag| !raised.contains(&flag.key())).collect()
}

/// The path with the keys that the contract declares marked as safe to log.
fn declared<A: Action>(mut path: Pointer) -> Pointer {
    Outline::of::<A>().mark_declared_keys(&mut path);
    path
}
