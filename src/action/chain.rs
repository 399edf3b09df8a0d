//! The proofs between a checked proposal and an approved one.

use std::fmt;
use std::time::SystemTime;

use super::binding::{self, Binding, Owner, Subject};
use super::history::Progress;
use super::{Action, Decision, PendingReview};
use crate::audit::Audit;
use crate::contract::{Checked, Findings};
use crate::digest::Digest;
use crate::rejection::audit::Draft;
use crate::rejection::{Pointer, Rejection, Stage};

/// What every proof in the chain holds.
pub(super) struct Case<A: Action> {
    pub checked: Checked<A>,
    pub facts: A::Facts,
    pub subject: Box<Subject>,
    pub facts_digest: Digest,
    /// The decision that approved it. There is none while it is open, or if review was waived.
    pub decision: Option<Box<Decision>>,
}

impl<A: Action> Case<A> {
    pub fn audit(&self, last_passed: Stage) -> Draft {
        let mut draft = self.checked.audit_through(last_passed);
        draft.audit.passed.retain(|&stage| stage != Stage::Review || self.decision.is_some());
        draft.audit.facts_digest = Some(self.facts_digest);
        draft
    }

    pub fn entered(&self) -> Vec<String> {
        self.checked.entered().map(Pointer::exact).collect()
    }

    /// Only a review needs this, and with it a hash of all the sources.
    fn binding(&self) -> Binding {
        Binding {
            subject: (*self.subject).clone(),
            sources_digest: binding::sources_digest(self.checked.request().sources()),
            facts_digest: self.facts_digest,
            entered: self.entered(),
        }
    }
}

/// Defines a proof with the accessors that all of them have.
macro_rules! proof {
    ($(#[$doc:meta])* $name:ident has passed $stage:ident $({ $field:ident: $type:ty })?) => {
        $(#[$doc])*
        #[must_use]
        pub struct $name<A: Action> {
            pub(super) case: Case<A>,
            $(pub(super) $field: $type,)?
        }

        impl<A: Action> $name<A> {
            /// The value that is proposed. After a reviewer's edit, it is the edited one.
            pub fn proposal(&self) -> &A {
                self.case.checked.proposal()
            }

            /// The proposal with its request, flags and evidence.
            pub fn checked(&self) -> &Checked<A> {
                &self.case.checked
            }

            /// The facts that it was verified against.
            pub fn facts(&self) -> &A::Facts {
                &self.case.facts
            }

            /// A record of this outcome that holds no content.
            pub fn audit(&self) -> Audit {
                self.case.audit(Stage::$stage).finish()
            }
        }

        impl<A: Action> fmt::Debug for $name<A> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.case.checked).finish()
            }
        }
    };
}

pub(super) use proof;

proof! {
    /// A proposal that agrees with the facts that the application loaded.
    Verified has passed Reference
}

proof! {
    /// A proposal that its principal may carry out, once any review is done.
    Authorized has passed Authorization
}

proof! {
    /// A proposal that a person accepted, or that needs no review. Only [`begin`](Self::begin) is left.
    Approved has passed Review
}

/// Where an authorized proposal goes next.
#[derive(Debug)]
#[must_use]
pub enum Route<A: Action> {
    /// The action waives review, and nothing overrides the waiver.
    Approved(Approved<A>),
    /// A person must decide. Store this, and take it up again with [`Request::resume`](crate::Request::resume).
    Review(PendingReview),
}

impl<A: Action> Checked<A> {
    /// The stage `reference`. Call [`replay`](Self::replay) first: after your own commit, the facts
    /// have moved, and a mere retry would be refused here.
    ///
    /// # Errors
    ///
    /// The findings of [`Action::verify`]; `stale` if the proposal is back from review and the facts
    /// are no longer those that it was sent with; `no_operation_id` if the request has none.
    pub fn verify(self, facts: A::Facts) -> Result<Verified<A>, Rejection> {
        self.verify_with(facts, None)
    }

    /// [`verify`](Self::verify) and then [`authorize`](Verified::authorize). If `verify` refuses with
    /// findings that it [shares](Findings::require_shared), [`Action::authorize`] is still asked. Where
    /// that allows the caller, those findings are in the [feedback](Rejection::feedback).
    ///
    /// # Errors
    ///
    /// The first rejection of the two.
    pub fn verify_for(
        self,
        principal: &A::Principal,
        facts: A::Facts,
    ) -> Result<Authorized<A>, Rejection> {
        self.verify_with(facts, Some(principal))?.authorize(principal)
    }

    fn verify_with(
        mut self,
        facts: A::Facts,
        principal: Option<&A::Principal>,
    ) -> Result<Verified<A>, Rejection> {
        self.take_successor();
        let bind = || {
            let (subject, facts_digest) =
                (Subject::of(&self, None)?, binding::facts_digest(&facts)?);
            let flags = Findings::of::<A>(Stage::Reference, |findings| {
                self.proposal().verify(self.request().context(), &facts, findings)
            })?;
            if let Some(then) = self.record().trail.reviewed.as_ref().and_then(|r| r.facts_digest) {
                binding::require_facts(then, facts_digest)?;
            }
            Ok((Box::new(subject), facts_digest, flags))
        };
        let (subject, facts_digest, flags) = bind().map_err(|rejection: Rejection| {
            let mut draft = self.draft();
            draft.audit.facts_digest = binding::facts_digest(&facts).ok();
            let is_allowed = |principal| self.owner_if_allowed(principal, &facts).is_ok();
            rejection.after(draft).disclosed_if(|| principal.is_some_and(is_allowed))
        })?;
        self.add_flags(flags);
        Ok(Verified { case: Case { checked: self, facts, subject, facts_digest, decision: None } })
    }

    fn owner_if_allowed(
        &self,
        principal: &A::Principal,
        facts: &A::Facts,
    ) -> Result<Owner, Rejection> {
        self.proposal().authorize(principal, facts, self.evidence()).map_err(|fault| {
            Rejection::whole(Stage::Authorization, fault.code(), fault.to_string())
        })?;
        let owner = Owner::of(self.request(), principal);
        let sent_for = self.record().trail.reviewed.as_ref().and_then(|r| r.caller.as_ref());
        match sent_for.is_some_and(|caller| *caller != owner.caller) {
            true => Err(binding::mismatch()),
            false => Ok(owner),
        }
    }
}

impl<A: Action> Verified<A> {
    /// The stage `authorization`. From here on, the operation is this principal's.
    ///
    /// # Errors
    ///
    /// The fault that [`Action::authorize`] gave, or `mismatch` if the proposal is back from review
    /// and was sent there for another [caller](PendingReview::caller).
    pub fn authorize(mut self, principal: &A::Principal) -> Result<Authorized<A>, Rejection> {
        let owner = self.checked().owner_if_allowed(principal, self.facts());
        let owner =
            owner.map_err(|rejection| rejection.after(self.case.audit(Stage::Reference)))?;
        self.case.subject.owner = Some(owner);
        Ok(Authorized { case: self.case })
    }
}

impl<A: Action> Authorized<A> {
    /// Sends the proposal to review, unless the action waives that. The waiver does not hold for a
    /// proposal that has a flag, that a repair changed, that a toolbox [holds](Checked::hold), or that
    /// has been in review already.
    pub fn route(self) -> Route<A> {
        let trail = &self.checked().record().trail;
        let is_plain = self.checked().flags().is_empty()
            && trail.repaired.is_empty()
            && trail.reviewed.is_none()
            && self.checked().hold().is_none();
        match is_plain && !self.proposal().needs_review(self.facts()) {
            true => Route::Approved(Approved { case: self.case }),
            false => Route::Review(self.pending_review()),
        }
    }

    /// The review of this proposal, whether or not it needs one. A reviewer's edit is decided on this.
    pub fn pending_review(&self) -> PendingReview {
        let pending = PendingReview::of(self.checked(), &self.case.binding(), self.audit());
        self.checked().report_person();
        self.checked().report(Progress::Parked);
        pending
    }

    /// The stage `review`: takes a person's decision.
    ///
    /// # Errors
    ///
    /// `mismatch` if the decision is about anything or anyone else, `declined`, `expired`, `unacknowledged_flag`,
    /// or `stale` if the sources or the facts have moved.
    pub fn approve(
        mut self,
        decision: &Decision,
        now: SystemTime,
    ) -> Result<Approved<A>, Rejection> {
        self.checked().report_person();
        let flags = self.checked().flags();
        match decision
            .binding()
            .require(&self.case.binding(), self.checked())
            .and_then(|()| decision.require_approval(flags, now))
        {
            Ok(()) => {
                self.case.decision = Some(Box::new(decision.clone()));
                Ok(Approved { case: self.case })
            }
            Err(rejection) => Err(rejection.after(self.audit())),
        }
    }
}
