//! What exactly a decision is about.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::Action;
use crate::contract::{Checked, Request};
use crate::digest::Digest;
use crate::evidence::Sources;
use crate::rejection::{Rejection, Stage};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Binding {
    pub subject: Subject,
    /// Of the sources' texts and origins.
    pub sources_digest: Digest,
    pub facts_digest: Digest,
}

/// One proposal under one operation id. A receipt answers to this alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Subject {
    pub contract: String,
    pub version: u32,
    pub operation: String,
    pub proposal_digest: Digest,
}

impl Subject {
    pub fn of<A: Action>(checked: &Checked<A>) -> Result<Self, Rejection> {
        let operation = operation_of(checked.request())?.into();
        Ok(Self {
            contract: A::NAME.into(),
            version: A::VERSION,
            operation,
            proposal_digest: checked.digest(),
        })
    }
}

fn operation_of<A: Action>(request: &Request<A>) -> Result<&str, Rejection> {
    request.operation.as_deref().filter(|id| !id.is_empty()).ok_or_else(|| {
        let message =
            "expected the application to set an operation id with `Request::with_operation`";
        Rejection::whole(Stage::Execution, "no_operation_id", message)
    })
}

impl Binding {
    /// Refuses unless this, which was stored, is the same as what holds now.
    pub fn require(&self, now: &Self) -> Result<(), Rejection> {
        if self.subject != now.subject {
            return Err(mismatch());
        }
        require_sources(self.sources_digest, now.sources_digest)?;
        require_facts(self.facts_digest, now.facts_digest)
    }
}

pub(super) fn mismatch() -> Rejection {
    let message =
        "expected a review of this contract version, this operation and exactly this proposal";
    Rejection::whole(Stage::Review, "mismatch", message)
}

pub(super) fn require_sources(then: Digest, now: Digest) -> Result<(), Rejection> {
    unmoved(then, now, "the sources have changed since the proposal was checked")
}

pub(super) fn require_facts(then: Digest, now: Digest) -> Result<(), Rejection> {
    unmoved(then, now, "the facts have changed since the proposal was verified")
}

fn unmoved(then: Digest, now: Digest, message: &'static str) -> Result<(), Rejection> {
    if then == now { Ok(()) } else { Err(Rejection::whole(Stage::Execution, "stale", message)) }
}

pub(super) fn sources_digest(sources: &Sources) -> Digest {
    let origins: Vec<_> = sources.iter().map(|(_, _, origin)| origin).collect();
    Digest::labelled("sources", &(sources.sha256(), origins)).unwrap_or_else(|| sources.sha256())
}

pub(super) fn facts_digest(facts: &impl Serialize) -> Result<Digest, Rejection> {
    Digest::labelled("facts", facts).ok_or_else(|| {
        Rejection::whole(
            Stage::Reference,
            "unreadable_facts",
            "expected the application's facts to serialize",
        )
    })
}

/// Whole seconds since 1970, which is how stored records tell the time.
pub(super) fn unix_seconds(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_secs())
}
