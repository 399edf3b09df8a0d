//! The whole chain in one call.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{Action, Decision, PendingReview, Permit, Receipt, Replay, Route};
use crate::contract::Checked;
use crate::evidence::Sources;
use crate::rejection::Rejection;

/// What the application is to do next with a proposal.
#[derive(Debug)]
#[must_use]
pub enum Step<A: Action> {
    /// Carry the effect out, and store the receipt in the same transaction.
    Execute(Permit<A>),
    /// It has been done. Answer with the first receipt.
    Replay(Replay),
    /// A person must decide. Store this.
    Review(Parked),
}

/// A pending review with the sources that it rests on, so that it outlives its conversation. Store it
/// as JSON. It holds the sources' texts, which `Debug` does not show.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parked {
    /// The review.
    pub review: PendingReview,
    /// The sources as they were. If they are changed, the review is `stale`.
    pub sources: Sources,
}

impl<A: Action> Checked<A> {
    /// Runs [`replay`](Self::replay), [`verify_for`](Self::verify_for), `route` or `approve`,
    /// and `begin`. Call it inside your transaction, with the facts and the operation's stored receipt
    /// as read there under a lock. Pass a decision if the proposal is back from review.
    ///
    /// # Errors
    ///
    /// The first rejection of those steps.
    pub fn advance(
        self,
        principal: &A::Principal,
        facts: A::Facts,
        stored: Option<Receipt>,
        decision: Option<&Decision>,
        now: SystemTime,
    ) -> Result<Step<A>, Rejection> {
        if let Some(replay) = self.replay(principal, stored)? {
            return Ok(Step::Replay(replay));
        }
        let sources = self.request().sources().clone();
        let authorized = self.verify_for(principal, facts)?;
        let route = match decision {
            Some(decision) => Route::Approved(authorized.approve(decision, now)?),
            None => authorized.route(),
        };
        Ok(match route {
            Route::Approved(approved) => Step::Execute(Permit::issue(approved.case, now)),
            Route::Review(review) => Step::Review(Parked { review, sources }),
        })
    }
}
