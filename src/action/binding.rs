//! What exactly a decision is about.

use std::fmt;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{Action, Caller, format_1};
use crate::contract::{Checked, Request};
use crate::digest::Digest;
use crate::evidence::Sources;
use crate::rejection::{Rejection, Stage, code};

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Binding {
    pub subject: Subject,
    /// Of the sources' texts, and all that the application says of them.
    pub sources_digest: Digest,
    pub facts_digest: Digest,
    /// The paths of the values that a reviewer entered.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub entered: Vec<String>,
}

/// One caller's proposal under one operation id. A receipt answers to this alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Subject {
    pub contract: String,
    pub version: u32,
    pub operation: String,
    pub proposal_digest: Digest,
    /// Of the decoded values without their quotes, if that is not the same as `proposal_digest`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub values_digest: Option<Digest>,
    /// There is none in a record of format 1, and before `authorize`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<Owner>,
}

/// Whose operation it is. `Debug` does not say, since an id may be a name or an address.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Owner {
    pub caller: String,
    pub scope: Option<String>,
}

impl Owner {
    pub fn of<A: Action>(request: &Request<A>, principal: &A::Principal) -> Self {
        Self { caller: principal.caller_id(), scope: A::scope(request.context()) }
    }
}

/// An entered path may hold a key that the model chose.
impl fmt::Debug for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Binding")
            .field("subject", &self.subject)
            .field("sources_digest", &self.sources_digest)
            .field("facts_digest", &self.facts_digest)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Owner").finish_non_exhaustive()
    }
}

impl Subject {
    pub fn of<A: Action>(checked: &Checked<A>, owner: Option<Owner>) -> Result<Self, Rejection> {
        let proposal_digest = checked.digests().proposal;
        Ok(Self {
            contract: A::NAME.into(),
            version: A::VERSION,
            operation: operation_of(checked.request())?.into(),
            proposal_digest,
            values_digest: Some(checked.values_digest()).filter(|&own| own != proposal_digest),
            owner,
        })
    }

    pub fn format(&self) -> u32 {
        if self.owner.is_some() { 2 } else { 1 }
    }

    pub fn caller(&self) -> Option<&str> {
        self.owner.as_ref().map(|owner| owner.caller.as_str())
    }

    pub fn scope(&self) -> Option<&str> {
        self.owner.as_ref()?.scope.as_deref()
    }

    /// Whether this, which was stored, has the digest that its format gives to the proposal.
    pub fn has_digest_of<A: Action>(&self, checked: &Checked<A>) -> bool {
        self.proposal_digest
            == format_1::digest(self, checked).unwrap_or(checked.digests().proposal)
    }

    /// As [`is_about`](Self::is_about), but other quotes for the same values make no other operation,
    /// and nor does another way to send them.
    pub fn is_retried_by<A: Action>(&self, now: &Self, checked: &Checked<A>) -> bool {
        let values = self.values_digest.unwrap_or(self.proposal_digest);
        let has_same_values = || {
            format_1::knows_values(self)
                && (values == checked.values_digest() || values == checked.sent_values_digest())
        };
        self.has_same_operation(now) && (self.has_digest_of(checked) || has_same_values())
    }

    /// Whether this, which was stored, is about `now`, the subject of `checked`.
    pub fn is_about<A: Action>(&self, now: &Self, checked: &Checked<A>) -> bool {
        self.has_same_operation(now) && self.has_digest_of(checked)
    }

    fn has_same_operation(&self, now: &Self) -> bool {
        (&self.contract, self.version, &self.operation)
            == (&now.contract, now.version, &now.operation)
            && (format_1::holds_for_anyone(self) || self.owner == now.owner)
    }
}

fn operation_of<A: Action>(request: &Request<A>) -> Result<&str, Rejection> {
    request.operation.as_deref().filter(|id| !id.is_empty()).ok_or_else(|| {
        let message =
            "expected the application to give an operation id to `Request::for_operation`";
        Rejection::whole(Stage::Execution, code::NO_OPERATION_ID, message)
    })
}

impl Binding {
    /// Refuses unless this, which was decided on, is the same as `now`, the binding of `checked`.
    pub fn require<A: Action>(&self, now: &Self, checked: &Checked<A>) -> Result<(), Rejection> {
        if !self.subject.is_about(&now.subject, checked)
            || self.entered != now.entered
            || format_1::is_in_doubt(&self.subject, checked)
        {
            return Err(mismatch());
        }
        require_sources(self.sources_digest, now.sources_digest)?;
        require_facts(self.facts_digest, now.facts_digest)
    }
}

pub(super) fn mismatch() -> Rejection {
    let message = "expected a review of this contract version, this operation, this caller and scope, and exactly this proposal";
    Rejection::whole(Stage::Review, code::MISMATCH, message)
}

pub(super) fn declined() -> Rejection {
    Rejection::whole(Stage::Review, code::DECLINED, "the reviewer declined this proposal")
}

pub(super) fn require_sources(then: Digest, now: Digest) -> Result<(), Rejection> {
    unmoved(then, now, "the sources have changed since the proposal was checked")
}

pub(super) fn require_facts(then: Digest, now: Digest) -> Result<(), Rejection> {
    unmoved(then, now, "the facts have changed since the proposal was verified")
}

fn unmoved(then: Digest, now: Digest, message: &'static str) -> Result<(), Rejection> {
    if then == now { Ok(()) } else { Err(Rejection::whole(Stage::Execution, code::STALE, message)) }
}

pub(super) fn sources_digest(sources: &Sources) -> Digest {
    let digest = texts_and_settings_digest(sources);
    let calls: Vec<_> = sources.entries().map(|(_, source)| source.arguments.as_ref()).collect();
    match calls.iter().any(Option::is_some) {
        true => Digest::of_json(&("sources and calls", digest, calls)),
        false => digest,
    }
}

fn texts_and_settings_digest(sources: &Sources) -> Digest {
    let origins: Vec<_> = sources.iter().map(|(_, _, origin)| origin).collect();
    let settings: Vec<_> =
        sources.entries().map(|(_, source)| (source.locale, source.written_on)).collect();
    let readings: Vec<_> = sources.entries().map(|(_, it)| (it.format, &it.words)).collect();
    // A setting counts only where some source has it, so that stored digests still match.
    if sources.entries().any(|(_, source)| source.offset.is_some()) {
        let offsets: Vec<_> = sources.entries().map(|(_, source)| source.offset).collect();
        Digest::labelled("sources", &(sources.sha256(), origins, settings, readings, offsets))
    } else if readings.iter().any(|(format, words)| format.is_some() || !words.is_empty()) {
        Digest::labelled("sources", &(sources.sha256(), origins, settings, readings))
    } else if settings.iter().any(|setting| *setting != (None, None)) {
        Digest::labelled("sources", &(sources.sha256(), origins, settings))
    } else {
        Digest::labelled("sources", &(sources.sha256(), origins))
    }
    .unwrap_or_else(|| sources.sha256())
}

pub(super) fn facts_digest(facts: &impl Serialize) -> Result<Digest, Rejection> {
    Digest::labelled("facts", facts).ok_or_else(|| {
        Rejection::whole(
            Stage::Reference,
            code::UNREADABLE_FACTS,
            "expected the application's facts to serialize",
        )
    })
}

/// Whole seconds since 1970, which is how stored records tell the time.
pub(super) fn unix_seconds(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_secs())
}
