//! The last step before an effect, and the receipt after it.

use std::fmt;
use std::time::SystemTime;

use serde_json::Value;

use super::binding::{self, Owner, Subject, unix_seconds};
use super::chain::{Case, proof};
use super::history::Progress;
use super::{Action, Approved, Receipt};
use crate::audit::Audit;
use crate::contract::Checked;
use crate::rejection::{Rejection, Stage, code};

proof! {
    /// Leave to carry out one proposal, once. Have your executor take it by value.
    Permit has passed Execution { issued_at: u64 }
}

/// What [`Approved::begin`] allows.
#[derive(Debug)]
#[must_use]
pub enum Begin<A: Action> {
    /// Carry the effect out, and store the receipt in the same transaction.
    Execute(Permit<A>),
    /// It has been done. Do nothing, and answer with the first receipt.
    Replay(Replay),
}

/// The answer to a retry of an operation that has been carried out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Replay {
    /// The first receipt.
    pub receipt: Receipt,
    /// The record of this retry.
    pub audit: Box<Audit>,
}

impl<A: Action> Checked<A> {
    /// Answers a retry. Pass the authenticated caller and the receipt that is stored under the
    /// operation id, if there is one, and go on to [`verify`](Self::verify) only on `None`.
    ///
    /// # Errors
    ///
    /// `declined` if a reviewer has declined this proposal, or `operation_conflict` if the id was
    /// used for another proposal, by another caller or in another scope.
    pub fn replay(
        &self,
        principal: &A::Principal,
        stored: Option<Receipt>,
    ) -> Result<Option<Replay>, Rejection> {
        let Some(receipt) = stored else { return Ok(None) };
        let refused = |rejection: Rejection| rejection.after(self.draft());
        let owner = Owner::of(self.request(), principal);
        let subject = Subject::of(self, Some(owner)).map_err(refused)?;
        if self.is_successor_of(&receipt, receipt.subject().is_retried_by(&subject, self)) {
            return Ok(None);
        }
        replay(self, &subject, receipt, self.audit()).map(Some).map_err(refused)
    }
}

fn replay<A: Action>(
    checked: &Checked<A>,
    subject: &Subject,
    receipt: Receipt,
    mut audit: Audit,
) -> Result<Replay, Rejection> {
    if receipt.reviewer().is_some() {
        checked.report_person();
    }
    // One answer for all three, so that a stranger cannot guess at what the owner proposed.
    if !receipt.subject().is_retried_by(subject, checked) {
        let message =
            "expected an operation id that has not been used for another proposal, caller or scope";
        return Err(Rejection::whole(Stage::Execution, code::OPERATION_CONFLICT, message));
    }
    if receipt.is_declined() {
        return Err(binding::declined());
    }
    checked.report(Progress::Done);
    audit.replayed = true;
    Ok(Replay { receipt, audit: Box::new(audit) })
}

impl<A: Action> Approved<A> {
    /// The stage `execution`. Call it inside your transaction, with the operation's stored receipt and
    /// the facts as read there under a lock.
    ///
    /// # Errors
    ///
    /// Those of [`Checked::replay`], `expired`, or `stale` if the facts are not those that were verified.
    pub fn begin(
        self,
        stored: Option<Receipt>,
        facts: A::Facts,
        now: SystemTime,
    ) -> Result<Begin<A>, Rejection> {
        let Case { checked, subject, facts_digest, decision, .. } = &self.case;
        let refused = |rejection: Rejection| {
            let mut draft = self.case.audit(Stage::Review);
            draft.audit.passed.retain(|&stage| stage != rejection.stage());
            rejection.after(draft)
        };
        // The receipt comes first: the operation's own effect has changed the facts.
        if let Some(receipt) = stored {
            let replayed = replay(checked, subject, receipt, self.audit());
            return replayed.map(Begin::Replay).map_err(refused);
        }
        let still_holds = || {
            decision.iter().try_for_each(|decision| decision.require_approval(&[], now))?;
            binding::require_facts(*facts_digest, binding::facts_digest(&facts)?)
        };
        still_holds().map_err(refused)?;
        Ok(Begin::Execute(Permit::issue(Case { facts, ..self.case }, now)))
    }
}

impl<A: Action> Permit<A> {
    pub(super) fn issue(case: Case<A>, now: SystemTime) -> Self {
        case.checked.report(Progress::Begun);
        Self { case, issued_at: unix_seconds(now) }
    }

    /// The application's id for the operation. A remote effect should use it as its idempotency key.
    pub fn operation(&self) -> &str {
        &self.case.subject.operation
    }

    /// Uses the permit up. `result` is whatever a retry should be answered with.
    pub fn finish(self, result: impl Into<Value>) -> Receipt {
        self.case.checked.report(Progress::Done);
        let entered = self.case.entered();
        let reviewer = self.case.decision.map(|decision| decision.reviewer().into());
        Receipt::executed(*self.case.subject, entered, reviewer, self.issued_at, result.into())
    }
}
