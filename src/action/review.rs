//! Pending reviews and decisions: plain data that outlives the process.

use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::binding::{self, Binding, unix_seconds};
use super::format::{self, Stored};
use super::{Action, Hold, Receipt};
use crate::audit::Audit;
use crate::contract::Checked;
use crate::decode::Limits;
use crate::digest::Digest;
use crate::evidence::{Flag, FlagCode};
use crate::rejection::{Finding, Pointer, Rejection, Stage, code};

/// A proposal that waits for a person. Store it as JSON.
///
/// It is no proof: [`Request::resume`](crate::Request::resume) runs every check again. It holds the proposal, which `Debug`
/// does not show.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
#[must_use]
pub struct PendingReview(#[serde(deserialize_with = "format::open")] pub(super) Box<Pending>);

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Pending {
    format: u32,
    pub binding: Binding,
    /// A string, so that no database or JSON library respells it.
    pub proposal: String,
    pub flags: Vec<PendingFlag>,
    pub repaired: Vec<String>,
    /// Whether the request folded quotes. Format 1 does not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fold_quotes: Option<bool>,
    /// The tool's name, if it is not the contract's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hold: Option<Hold>,
    pub audit: Audit,
}

impl Stored for Pending {
    fn declared_format(&self) -> u32 {
        self.format
    }

    fn format(&self) -> u32 {
        self.binding.subject.format()
    }
}

/// A [`Flag`] as it is stored.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PendingFlag {
    /// The flagged value. To acknowledge the flag, pass this to [`PendingReview::approve`].
    pub path: String,
    /// The kind of doubt.
    pub code: FlagCode,
    /// The doubt in plain words. Keep it out of logs.
    pub message: String,
    /// The application's own code, if one of its rules raised the flag.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// What that rule added for the reviewer. Keep it out of logs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

impl PendingFlag {
    /// As [`Flag::key`].
    pub(super) fn key(&self) -> (String, String) {
        (self.path.clone(), self.code.qualified(self.rule.as_deref()))
    }
}

/// A person's answer to one [`PendingReview`]. Store it as JSON.
///
/// It is bound to the contract and its version, the operation id, the caller and scope, the proposal,
/// the sources and the facts. It is not signed: whoever can write to its storage can approve.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
#[must_use]
pub struct Decision(#[serde(deserialize_with = "format::open")] Box<Decided>);

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Decided {
    format: u32,
    binding: Binding,
    reviewer: String,
    outcome: Outcome,
}

impl Stored for Decided {
    fn declared_format(&self) -> u32 {
        self.format
    }

    fn format(&self) -> u32 {
        self.binding.subject.format()
    }
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
enum Outcome {
    Approved { acknowledged: Vec<(String, String)>, expires_at: u64 },
    Declined,
}

impl PendingReview {
    pub(super) fn of<A: Action>(checked: &Checked<A>, binding: &Binding, audit: Audit) -> Self {
        let stored = |flag: &Flag| PendingFlag {
            path: flag.path().capped(),
            code: flag.code(),
            message: flag.message().into(),
            rule: flag.rule().map(String::from),
            detail: flag.detail().map(String::from),
        };
        Self(Box::new(Pending {
            format: binding.subject.format(),
            binding: binding.clone(),
            proposal: checked.record().json.clone(),
            flags: checked.flags().iter().map(stored).collect(),
            repaired: checked.repaired().iter().map(Pointer::capped).collect(),
            fold_quotes: Some(checked.request().fold_quotes),
            tool: Some(checked.request().tool()).filter(|&tool| tool != A::NAME).map(String::from),
            hold: checked.hold(),
            audit,
        }))
    }

    /// The name of the tool that was called. It is the contract's, unless the request gave another.
    pub fn tool(&self) -> &str {
        self.0.tool.as_deref().unwrap_or(&self.0.binding.subject.contract)
    }

    /// The application's id for the operation.
    pub fn operation(&self) -> &str {
        &self.0.binding.subject.operation
    }

    /// The [id](super::Caller::caller_id) of the principal that it was sent for. Load that one, not
    /// the reviewer, to authorize the resumed proposal. Format 1 has none.
    pub fn caller(&self) -> Option<&str> {
        self.0.binding.subject.caller()
    }

    /// The [scope](Action::scope) that it was sent in, if the action has one.
    pub fn scope(&self) -> Option<&str> {
        self.0.binding.subject.scope()
    }

    /// Identifies what is up for review. Put it in your form, and refuse an answer that carries
    /// another: the reviewer was then looking at an earlier proposal.
    pub fn digest(&self) -> Digest {
        Digest::of_json(&self.0.binding)
    }

    /// The proposal's JSON, as a starting point for an edit.
    pub fn proposal_json(&self) -> &str {
        &self.0.proposal
    }

    /// What the reviewer must acknowledge.
    pub fn flags(&self) -> &[PendingFlag] {
        &self.0.flags
    }

    /// Why a toolbox sent it to review, if one did. It needs no acknowledgement, but whoever decides
    /// should see its [message](Hold::message).
    pub fn hold(&self) -> Option<Hold> {
        self.0.hold
    }

    /// The paths of the values that a reviewer [entered](crate::Request::enter).
    pub fn entered(&self) -> &[String] {
        &self.0.binding.entered
    }

    /// The record of how it got here. It holds no content.
    pub fn audit(&self) -> Audit {
        self.0.audit.clone()
    }

    /// Accepts exactly this proposal, until `expires_at`. The application must have authenticated the
    /// reviewer. `acknowledged` are the paths of the flags that they have looked at.
    ///
    /// # Errors
    ///
    /// `unacknowledged_flag`, for each flag that is not among them.
    pub fn approve(
        &self,
        reviewer: impl Into<String>,
        acknowledged: &[&str],
        expires_at: SystemTime,
    ) -> Result<Decision, Rejection> {
        let seen: BTreeSet<_> = acknowledged.iter().collect();
        let unseen = self.flags().iter().filter(|flag| !seen.contains(&flag.path.as_str()));
        refuse_unacknowledged(unseen.map(|flag| Pointer::parse(&flag.path)))
            .map_err(|r| r.after(self.audit()))?;
        let acknowledged = self.flags().iter().map(PendingFlag::key).collect();
        Ok(self.decide(
            reviewer.into(),
            Outcome::Approved { acknowledged, expires_at: unix_seconds(expires_at) },
        ))
    }

    /// Refuses this proposal. Store the decision's [`decline_receipt`](Decision::decline_receipt), or
    /// the proposal can be sent again.
    pub fn decline(&self, reviewer: impl Into<String>) -> Decision {
        self.decide(reviewer.into(), Outcome::Declined)
    }

    fn decide(&self, reviewer: String, outcome: Outcome) -> Decision {
        let (format, binding) = (self.0.format, self.0.binding.clone());
        Decision(Box::new(Decided { format, binding, reviewer, outcome }))
    }
}

impl Decision {
    /// Who decided, as the application named them.
    pub fn reviewer(&self) -> &str {
        &self.0.reviewer
    }

    /// For a decline, the receipt that closes the operation. Store it under the operation id, where
    /// an execution's receipt would go. The same proposal is then refused as `declined`, and any other
    /// as an `operation_conflict`. An approval has none: its receipt comes from the permit.
    pub fn decline_receipt(&self) -> Option<Receipt> {
        let Decided { binding, reviewer, outcome, .. } = &*self.0;
        (*outcome == Outcome::Declined)
            .then(|| Receipt::declined(binding.subject.clone(), reviewer.clone()))
    }

    pub(super) fn binding(&self) -> &Binding {
        &self.0.binding
    }

    pub(super) fn require_approval(
        &self,
        flags: &[Flag],
        now: SystemTime,
    ) -> Result<(), Rejection> {
        let Outcome::Approved { acknowledged, expires_at } = &self.0.outcome else {
            return Err(binding::declined());
        };
        if unix_seconds(now) >= *expires_at {
            return Err(Rejection::whole(Stage::Review, code::EXPIRED, "the approval has expired"));
        }
        let seen: HashSet<_> = acknowledged.iter().collect();
        let unseen = flags.iter().filter(|flag| !seen.contains(&flag.key()));
        refuse_unacknowledged(unseen.map(|flag| flag.path().clone()))
    }
}

fn refuse_unacknowledged(paths: impl Iterator<Item = Pointer>) -> Result<(), Rejection> {
    let finding = |path| {
        Finding::new(
            path,
            code::UNACKNOWLEDGED_FLAG,
            "expected the reviewer to acknowledge this flag",
        )
    };
    let findings: Vec<_> = paths.map(finding).collect();
    match findings.is_empty() {
        true => Ok(()),
        false => Err(Rejection::new(Stage::Review, findings, Limits::DEFAULT.max_findings())),
    }
}

impl fmt::Debug for PendingReview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PendingReview").field("audit", &self.0.audit).finish_non_exhaustive()
    }
}

impl fmt::Debug for PendingFlag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PendingFlag").field("code", &self.code).finish_non_exhaustive()
    }
}

impl fmt::Debug for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut debug = f.debug_struct("Decision");
        debug
            .field("binding", &self.0.binding)
            .field("declined", &(self.0.outcome == Outcome::Declined))
            .finish_non_exhaustive()
    }
}
