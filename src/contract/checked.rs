use std::collections::HashSet;
use std::fmt;
use std::sync::OnceLock;

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::digests::{self, Digests};
use super::response::{Carrier, Response};
use super::{Contract, Request};
use crate::action::{Hold, Link};
use crate::audit::{Audit, Entry, Normalization};
use crate::debug_checks::debug_expect;
use crate::decode::{Limits, parse, parse_for};
use crate::digest::Digest;
use crate::evidence::{Entered, Evidence, Flag};
use crate::rejection::audit::Draft;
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
    digests: OnceLock<Box<Digests>>,
}

/// All of a `Checked` that does not depend on its contract's type.
pub(crate) struct Record {
    /// The JSON that was checked.
    pub json: String,
    /// The same with its strings as the proposal holds them, if the type respelled any.
    pub respelled: Option<String>,
    /// It has a number with a point or an exponent.
    pub has_floats: bool,
    pub evidence: Evidence,
    pub trail: Trail,
    /// The digest of the decoded values, once it has been asked for.
    pub values_digest: OnceLock<Digest>,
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
    /// In the order of their paths.
    pub entered: Vec<Entered>,
    /// How many of the last flags come from a stored review, and were not raised again.
    pub restored_flags: usize,
    pub reviewed: Option<Reviewed>,
    /// To the history of the toolbox that checked it, if it is an action.
    pub link: Option<Box<Link>>,
    pub hold: Option<Hold>,
}

/// What a proposal was sent to review with, once it has come back from there.
pub(crate) struct Reviewed {
    /// There is none if it is to be reviewed again, whatever the facts are now.
    pub facts_digest: Option<Digest>,
    /// A review of format 1 names none.
    pub caller: Option<String>,
    /// The proposal is the one that a review of format 1 holds, and no edit of it.
    pub is_format_1_text: bool,
}

impl Trail {
    pub(super) fn new(response: Response, attempt: u32) -> Self {
        Self {
            attempt,
            from_provider: response.has_stop_reason(),
            duplicate_keys_checked: !matches!(response.0, Carrier::Parsed(_)),
            ..Self::default()
        }
    }

    /// A record in which the stages for which `has_passed` holds have passed, if they ran at all.
    pub fn audit<C: Contract>(
        &self,
        request: &Request<C>,
        has_passed: impl Fn(Stage) -> bool,
    ) -> Draft {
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
        audit.entered = self.entered.iter().map(|value| value.path.redacted()).collect();
        audit.duplicate_keys_checked = self.duplicate_keys_checked;
        audit.response_sha256 = self.response_sha256;
        let sources = Some(request.sources()).filter(|sources| !sources.are_too_large());
        Draft { audit, sources: sources.cloned() }
    }
}

impl<C: Contract> Checked<C> {
    pub(super) fn new(proposal: C, request: Request<C>, record: Record) -> Self {
        Self { proposal, request, record: Box::new(record), digests: OnceLock::new() }
    }

    /// What the model proposes.
    pub fn proposal(&self) -> &C {
        &self.proposal
    }

    /// Gives up the proof for the plain value.
    pub fn into_proposal(self) -> C {
        self.proposal
    }

    /// The proposal as the response spelled it, apart from what [`Contract::LENIENCY`] filled in or
    /// renamed. Every path in flags and evidence points into this.
    ///
    /// It decodes to the same proposal: `8.0` is written as `8`, except where the type can tell the
    /// two apart, as a `Value` or an untagged enum can.
    pub fn to_json(&self) -> Value {
        Self::value_of(&self.record.json)
    }

    /// [`to_json`](Self::to_json) with each string as the proposal holds it, if any differs.
    pub(crate) fn respelled_json(&self) -> Option<Value> {
        self.record.respelled.as_deref().map(Self::value_of)
    }

    fn value_of(json: &str) -> Value {
        let tree = parse_for::<C>(json.as_bytes(), &Limits::WIDEST);
        debug_expect(tree.map(|tree| tree.root().to_value()).ok(), "checked JSON parses")
    }

    /// The request that it was checked against.
    pub fn request(&self) -> &Request<C> {
        &self.request
    }

    /// The values that their sources do not plainly state, and those that a rule has flagged.
    pub fn flags(&self) -> &[Flag] {
        self.record.evidence.flags()
    }

    /// Where each quote stands in its source.
    pub fn evidence(&self) -> &Evidence {
        &self.record.evidence
    }

    /// The leniency that the response needed. It is empty unless the request or the contract allows some.
    pub fn normalized(&self) -> &[Normalization] {
        &self.record.trail.normalized
    }

    /// The paths at which a retry differs from the first attempt. It is the empty pointer alone if
    /// an earlier attempt did not parse, or was wrapped as a whole. After a
    /// reviewer's edit, those remain that the reviewer left alone.
    pub fn repaired(&self) -> &[Pointer] {
        &self.record.trail.repaired
    }

    /// The paths of the values that a reviewer [entered](Request::enter), which no source need state.
    pub fn entered(&self) -> impl ExactSizeIterator<Item = &Pointer> {
        self.record.trail.entered.iter().map(|value| &value.path)
    }

    /// False if the response came as a parsed `Value`, in which a repeated key leaves no trace.
    pub fn duplicate_keys_checked(&self) -> bool {
        self.record.trail.duplicate_keys_checked
    }

    /// A record of this outcome that holds no content.
    pub fn audit(&self) -> Audit {
        self.draft().finish()
    }

    pub(crate) fn draft(&self) -> Draft {
        self.audit_through(Stage::Repair)
    }

    pub(crate) fn audit_through(&self, last: Stage) -> Draft {
        let mut draft = self.record.trail.audit(&self.request, |stage| stage <= last);
        draft.audit.flags =
            self.flags().iter().map(|flag| Entry::new(flag.path(), flag.name())).collect();
        let settled = self.evidence().settled().iter();
        draft.audit.settled = settled.map(|flag| Entry::new(flag.path(), flag.name())).collect();
        draft.audit.proposal_digest = Some(self.digests().proposal);
        draft
    }

    pub(crate) fn digests(&self) -> Digests {
        **self.digests.get_or_init(|| {
            Box::new(Digests::of(&self.proposal, &self.record.json, self.record.has_floats))
        })
    }

    /// Whether another proposal may have the same [`Digests::json`].
    pub(crate) fn depends_on_spelling(&self) -> bool {
        let Digests { json, proposal } = self.digests();
        let with_integers =
            || debug_expect(serde_json::to_value(&*self.record).ok(), "a record is JSON");
        json != proposal || digests::depends_on_spelling::<C>(with_integers())
    }

    pub(crate) fn record(&self) -> &Record {
        &self.record
    }

    pub(crate) fn restore_flags(&mut self, flags: Vec<Flag>) {
        self.record.trail.restored_flags = flags.len();
        self.record.evidence.flags_mut().extend(flags);
    }

    /// Adds the flags of `verify`. Each takes the place of its copy from a stored review.
    pub(crate) fn add_flags(&mut self, raised: Vec<Flag>) {
        let Record { evidence, trail, .. } = &mut *self.record;
        let flags = evidence.flags_mut();
        let mut restored = flags.split_off(flags.len().saturating_sub(trail.restored_flags));
        let keys: HashSet<_> = raised.iter().map(Flag::key).collect();
        restored.retain(|flag| !keys.contains(&flag.key()));
        trail.restored_flags = restored.len();
        flags.extend(raised.into_iter().chain(restored));
    }

    pub(super) fn request_mut(&mut self) -> &mut Request<C> {
        &mut self.request
    }

    pub(crate) fn trail_mut(&mut self) -> &mut Trail {
        &mut self.record.trail
    }
}

/// As the proposal with every `8.0` written as `8`, which is what its digest is of.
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
