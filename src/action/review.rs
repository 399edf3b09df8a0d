//! Pending reviews and decisions: plain data that outlives the process.

use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::Action;
use super::binding::{self, Binding, unix_seconds};
use super::chain::Case;
use crate::audit::{Audit, Normalization};
use crate::contract::{Checked, Request, Response};
use crate::decode::Limits;
use crate::digest::Digest;
use crate::evidence::{Flag, FlagCode};
use crate::rejection::{Finding, Pointer, Rejection, Stage};
use crate::schema::Outline;
use crate::types::Version;

/// A proposal that waits for a person. Store it as JSON.
///
/// It is no proof: [`Request::resume`] runs every check again. It holds the proposal, which `Debug`
/// does not show.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
#[must_use]
pub struct PendingReview(Box<Pending>);

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Pending {
    format: Version<1>,
    binding: Binding,
    /// A string, so that no database or JSON library respells it.
    proposal: String,
    flags: Vec<PendingFlag>,
    repaired: Vec<String>,
    audit: Audit,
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
}

/// A person's answer to one [`PendingReview`]. Store it as JSON.
///
/// It is bound to the contract and its version, the operation id, the proposal, the sources and the
/// facts. It is not signed: whoever can write to its storage can approve.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct Decision {
    format: Version<1>,
    binding: Binding,
    reviewer: String,
    outcome: Outcome,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
enum Outcome {
    Approved { acknowledged: Vec<(String, FlagCode)>, expires_at: u64 },
    Declined,
}

impl PendingReview {
    pub(super) fn of<A: Action>(case: &Case<A>) -> Self {
        let stored = |flag: &Flag| PendingFlag {
            path: flag.path().capped(),
            code: flag.code(),
            message: flag.message().into(),
        };
        Self(Box::new(Pending {
            format: Version,
            binding: (*case.binding).clone(),
            proposal: case.checked.record().json.clone(),
            flags: case.checked.flags().iter().map(stored).collect(),
            repaired: case.checked.repaired().iter().map(Pointer::capped).collect(),
            audit: case.audit(Stage::Authorization),
        }))
    }

    /// The application's id for the operation.
    pub fn operation(&self) -> &str {
        &self.0.binding.subject.operation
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
        let acknowledged = self.flags().iter().map(|flag| (flag.path.clone(), flag.code)).collect();
        Ok(self.decide(
            reviewer.into(),
            Outcome::Approved { acknowledged, expires_at: unix_seconds(expires_at) },
        ))
    }

    /// Refuses this proposal.
    pub fn decline(&self, reviewer: impl Into<String>) -> Decision {
        self.decide(reviewer.into(), Outcome::Declined)
    }

    fn decide(&self, reviewer: String, outcome: Outcome) -> Decision {
        Decision { format: Version, binding: self.0.binding.clone(), reviewer, outcome }
    }
}

impl Decision {
    /// Who decided, as the application named them.
    pub fn reviewer(&self) -> &str {
        &self.reviewer
    }

    pub(super) fn binding(&self) -> &Binding {
        &self.binding
    }

    pub(super) fn require_approval<'a>(
        &self,
        flags: impl IntoIterator<Item = (&'a Pointer, FlagCode)>,
        now: SystemTime,
    ) -> Result<(), Rejection> {
        let Outcome::Approved { acknowledged, expires_at } = &self.outcome else {
            return Err(Rejection::whole(
                Stage::Review,
                "declined",
                "the reviewer declined this proposal",
            ));
        };
        if unix_seconds(now) >= *expires_at {
            return Err(Rejection::whole(Stage::Review, "expired", "the approval has expired"));
        }
        let seen: HashSet<_> = acknowledged.iter().collect();
        let unseen =
            flags.into_iter().filter(|(path, code)| !seen.contains(&(path.capped(), *code)));
        refuse_unacknowledged(unseen.map(|(path, _)| path.clone()))
    }
}

fn refuse_unacknowledged(paths: impl Iterator<Item = Pointer>) -> Result<(), Rejection> {
    let finding = |path| {
        Finding::new(path, "unacknowledged_flag", "expected the reviewer to acknowledge this flag")
    };
    let findings: Vec<_> = paths.map(finding).collect();
    match findings.is_empty() {
        true => Ok(()),
        false => Err(Rejection::new(Stage::Review, findings, Limits::DEFAULT.max_findings())),
    }
}

impl<A: Action> Request<A> {
    /// Takes up a stored review, and checks its proposal again. Build the request from the context and
    /// sources as they are now. It needs no operation id, since the review has one.
    ///
    /// # Errors
    ///
    /// `stale` if the sources have moved, `mismatch` if the review is of another contract, version or
    /// operation, or any rejection of [`check`](Self::check).
    pub fn resume(&self, pending: &PendingReview) -> Result<Checked<A>, Rejection> {
        let Pending { binding, proposal, repaired, audit, .. } = &*pending.0;
        let mut checked = self.reopen(pending, proposal.into())?;
        if checked.digest() != binding.subject.proposal_digest {
            return Err(binding::mismatch().after(checked.audit()));
        }
        let (trail, outline) = (checked.trail_mut(), Outline::of::<A>());
        trail.repaired = repaired.iter().map(|path| Pointer::parse(path)).collect();
        trail.repaired.iter_mut().for_each(|path| outline.vouch(path));
        trail.normalized.clone_from(&audit.normalized);
        trail.from_provider = audit.passed.contains(&Stage::Generation);
        trail.duplicate_keys_checked = audit.duplicate_keys_checked;
        trail.response_sha256 = audit.response_sha256;
        trail.edited = audit.edited;
        Ok(checked)
    }

    /// Checks a reviewer's version in place of a pending proposal. It is a new proposal: it has to be
    /// verified and authorized, and decided on its own [`pending_review`](super::Authorized::pending_review).
    ///
    /// # Errors
    ///
    /// As for [`resume`](Self::resume).
    pub fn edit<'a>(
        &self,
        pending: &PendingReview,
        edited: impl Into<Response<'a>>,
    ) -> Result<Checked<A>, Rejection> {
        let mut checked = self.reopen(pending, edited.into()).map_err(|rejection| {
            let mut audit = rejection.audit();
            audit.edited = true;
            rejection.after(audit)
        })?;
        checked.trail_mut().edited = true;
        Ok(checked)
    }

    fn reopen(&self, pending: &PendingReview, response: Response) -> Result<Checked<A>, Rejection> {
        let Pending { binding, audit, .. } = &*pending.0;
        let subject = &binding.subject;
        let is_ours = (subject.contract.as_str(), subject.version) == (A::NAME, A::VERSION)
            && self.operation.as_deref().is_none_or(|own| own == subject.operation);
        let unmoved = || {
            binding::require_sources(
                binding.sources_digest,
                binding::sources_digest(self.sources()),
            )
        };
        if is_ours { unmoved() } else { Err(binding::mismatch()) }
            .map_err(|r| r.after(pending.audit()))?;

        let mut request = self.clone().with_operation(&subject.operation);
        if audit.normalized.contains(&Normalization::FoldedQuote) {
            request = request.with_fold_quotes(true);
        }
        let mut checked = request.run(response, audit.attempt)?;
        checked.trail_mut().reviewed_facts = Some(binding.facts_digest);
        Ok(checked)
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
            .field("binding", &self.binding)
            .field("declined", &(self.outcome == Outcome::Declined))
            .finish_non_exhaustive()
    }
}
