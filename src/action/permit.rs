//! The last step before an effect, and the receipt after it.

use std::fmt;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::binding::{self, Subject, unix_seconds};
use super::chain::{Case, proof};
use super::{Action, Approved};
use crate::audit::Audit;
use crate::contract::Checked;
use crate::rejection::{Rejection, Stage};
use crate::types::Version;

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

/// The record that an operation was carried out. Store it as JSON, under a unique operation id.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct Receipt {
    format: Version<1>,
    subject: Box<Subject>,
    reviewer: Option<String>,
    issued_at: u64,
    result: Box<Value>,
}

impl<A: Action> Checked<A> {
    /// Answers a retry. Pass the receipt that is stored under the operation id, if there is one, and
    /// go on to [`verify`](Self::verify) only on `None`.
    ///
    /// # Errors
    ///
    /// `operation_conflict` if the id was used for another proposal.
    pub fn replay(&self, stored: Option<Receipt>) -> Result<Option<Replay>, Rejection> {
        stored.map(|receipt| replay(Subject::of(self), receipt, self.audit())).transpose()
    }
}

fn replay(
    subject: Result<Subject, Rejection>,
    receipt: Receipt,
    mut audit: Audit,
) -> Result<Replay, Rejection> {
    let message = "expected an operation id that has not been used for another proposal";
    match subject {
        Ok(subject) if subject == *receipt.subject => {
            audit.replayed = true;
            Ok(Replay { receipt, audit: Box::new(audit) })
        }
        Ok(_) => {
            Err(Rejection::whole(Stage::Execution, "operation_conflict", message).after(audit))
        }
        Err(rejection) => Err(rejection.after(audit)),
    }
}

impl<A: Action> Approved<A> {
    /// The stage `execution`. Call it inside your transaction, with the operation's stored receipt and
    /// the facts as read there under a lock.
    ///
    /// # Errors
    ///
    /// `operation_conflict`, `expired`, or `stale` if the facts are not those that were verified.
    pub fn begin(
        self,
        stored: Option<Receipt>,
        facts: A::Facts,
        now: SystemTime,
    ) -> Result<Begin<A>, Rejection> {
        let Case { binding: bound, decision, .. } = &self.case;
        // The receipt comes first: the operation's own effect has changed the facts.
        if let Some(receipt) = stored {
            return replay(Ok(bound.subject.clone()), receipt, self.audit()).map(Begin::Replay);
        }
        let still_holds = || {
            decision.iter().try_for_each(|decision| decision.require_approval([], now))?;
            binding::require_facts(bound.facts_digest, binding::facts_digest(&facts)?)
        };
        still_holds().map_err(|rejection| {
            let mut audit = self.audit();
            audit.passed.retain(|&stage| stage != rejection.stage());
            rejection.after(audit)
        })?;
        Ok(Begin::Execute(Permit {
            case: Case { facts, ..self.case },
            issued_at: unix_seconds(now),
        }))
    }
}

impl<A: Action> Permit<A> {
    /// The application's id for the operation. A remote effect should use it as its idempotency key.
    pub fn operation(&self) -> &str {
        &self.case.binding.subject.operation
    }

    /// Uses the permit up. `result` is whatever a retry should be answered with.
    pub fn finish(self, result: impl Into<Value>) -> Receipt {
        let reviewer = self.case.decision.map(|decision| decision.reviewer().into());
        let (subject, result) = (Box::new(self.case.binding.subject), Box::new(result.into()));
        Receipt { format: Version, subject, reviewer, issued_at: self.issued_at, result }
    }
}

impl Receipt {
    /// The application's id for the operation.
    pub fn operation(&self) -> &str {
        &self.subject.operation
    }

    /// Who approved it, unless review was waived.
    pub fn reviewer(&self) -> Option<&str> {
        self.reviewer.as_deref()
    }

    /// What the executor passed to [`Permit::finish`].
    pub fn result(&self) -> &Value {
        &self.result
    }
}

impl fmt::Debug for Receipt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Receipt").field("subject", &self.subject).finish_non_exhaustive()
    }
}
