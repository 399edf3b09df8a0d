use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::{Contract, Request};
use crate::audit::{Audit, Entry, Normalization};
use crate::decode::{Limits, parse};
use crate::digest::Digest;
use crate::evidence::{Evidence, Flag};
use crate::rejection::{Pointer, Stage};

/// A proposal that has its shape, keeps its rules, and whose quotes exist. It has no authority.
///
/// Only [`Request::check`] and its kin make one. It cannot be cloned or stored, and `Debug` shows no
/// content.
#[must_use]
pub struct Checked<C: Contract> {
    proposal: C,
    request: Request<C>,
    record: Box<Record>,
}

/// All of a `Checked` that does not depend on its contract's type.
pub(crate) struct Record {
    /// The JSON that was checked.
    pub json: String,
    /// It has a number with a point or an exponent.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub has_floats: bool,
    pub evidence: Evidence,
    pub flags: Vec<Flag>,
    pub trail: Trail,
}

/// How a response got here.
#[derive(Default)]
pub(crate) struct Trail {
    pub attempt: u32,
    pub from_provider: bool,
    pub duplicate_keys_checked: bool,
    pub response_sha256: Option<Digest>,
    pub normalized: Vec<Normalization>,
    pub repaired: Vec<Pointer>,
    pub edited: bool,
    /// The facts under which it was sent to review, if it has come back from there.
    pub reviewed_facts: Option<Digest>,
}

impl Trail {
    /// A record in which the stages for which `has_passed` holds have passed, if they ran at all.
    pub fn audit<C: Contract>(
        &self,
        request: &Request<C>,
        has_passed: impl Fn(Stage) -> bool,
    ) -> Audit {
        let has_run = |stage: Stage| match stage {
            Stage::Generation => self.from_provider,
            Stage::Repair => self.attempt > 1 && !self.edited,
            _ => true,
        };
        let mut audit = Audit::of_contract(C::NAME, C::VERSION);
        audit.operation = request.operation.as_deref().map(String::from);
        audit.attempt = self.attempt;
        audit.passed =
            Stage::ALL.iter().copied().filter(|&s| has_run(s) && has_passed(s)).collect();
        audit.normalized.clone_from(&self.normalized);
        audit.repaired = self.repaired.iter().map(Pointer::redacted).collect();
        audit.edited = self.edited;
        audit.duplicate_keys_checked = self.duplicate_keys_checked;
        audit.response_sha256 = self.response_sha256;
        audit.source_sha256 = Some(request.sources().sha256());
        audit
    }
}

impl<C: Contract> Checked<C> {
    pub(super) fn new(proposal: C, request: Request<C>, record: Record) -> Self {
        Self { proposal, request, record: Box::new(record) }
    }

    /// What the model proposes.
    pub fn proposal(&self) -> &C {
        &self.proposal
    }

    /// Gives up the proof for the plain value.
    pub fn into_proposal(self) -> C {
        self.proposal
    }

    /// The proposal as the response spelled it. Every path in flags and evidence points into this.
    pub fn to_json(&self) -> Value {
        serde_json::to_value(&*self.record).unwrap_or_default()
    }

    /// The request that it was checked against.
    pub fn request(&self) -> &Request<C> {
        &self.request
    }

    /// The values that their own quotes do not plainly state.
    pub fn flags(&self) -> &[Flag] {
        &self.record.flags
    }

    /// Where each quote stands in its source.
    pub fn evidence(&self) -> &Evidence {
        &self.record.evidence
    }

    /// The leniency that the response needed. It is empty unless the request allows some.
    pub fn normalized(&self) -> &[Normalization] {
        &self.record.trail.normalized
    }

    /// The paths at which a retry differs from the first readable attempt. The empty pointer is
    /// among them if an earlier attempt did not parse, and differed in more than syntax.
    pub fn repaired(&self) -> &[Pointer] {
        &self.record.trail.repaired
    }

    /// False if the response came as a parsed `Value`, in which a repeated key leaves no trace.
    pub fn duplicate_keys_checked(&self) -> bool {
        self.record.trail.duplicate_keys_checked
    }

    /// A record of this outcome that holds no content.
    pub fn audit(&self) -> Audit {
        self.audit_through(Stage::Repair)
    }

    pub(crate) fn audit_through(&self, last: Stage) -> Audit {
        let mut audit = self.record.trail.audit(&self.request, |stage| stage <= last);
        audit.flags =
            self.flags().iter().map(|flag| Entry::new(flag.path(), flag.code())).collect();
        audit.proposal_digest = Some(self.digest());
        audit
    }

    /// The same for any whitespace, key order, escapes and spelling of whole numbers.
    pub(crate) fn digest(&self) -> Digest {
        Digest::labelled("proposal", &*self.record)
            .unwrap_or_else(|| Digest::of_bytes(self.record.json.as_bytes()))
    }

    pub(crate) fn record(&self) -> &Record {
        &self.record
    }

    pub(crate) fn trail_mut(&mut self) -> &mut Trail {
        &mut self.record.trail
    }
}

/// As the proposal.
impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let tree =
            parse(self.json.as_bytes(), &Limits::WIDEST).map_err(serde::ser::Error::custom)?;
        tree.root().serialize(serializer)
    }
}

impl<C: Contract> fmt::Debug for Checked<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checked")
            .field("contract", &C::NAME)
            .field("flags", &self.flags())
            .finish_non_exhaustive()
    }
}
