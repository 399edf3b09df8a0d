use std::fmt;

use serde::{Deserialize, Serialize};

use super::pointer::Pointer;
use super::stage::Stage;
use crate::digest::Digest;
use crate::evidence::Sources;

/// A step of leniency that a response needed. Each is off unless the request or the contract turns it on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Normalization {
    /// A leading block of thinking, such as `<think>…</think>`, was removed.
    ThinkBlock,
    /// An outer code fence was removed.
    CodeFence,
    /// A quote was found only after folding whitespace, typography and Unicode forms.
    FoldedQuote,
    /// A member was left out, and got null or its default.
    OmittedMember,
    /// A member or a variant was named by an alias.
    Alias,
    /// An optional member was sent as a blank string, which its type reads as none.
    BlankAsNone,
}

impl fmt::Display for Normalization {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::ThinkBlock => "a leading <think> block was removed",
            Self::CodeFence => "an outer code fence was removed",
            Self::FoldedQuote => "a quote matches only with whitespace and typography folded",
            Self::OmittedMember => "a member that was left out got its default",
            Self::Alias => "an alias was replaced by the declared name",
            Self::BlankAsNone => "a blank string was read as no value",
        })
    }
}

/// How far a response got, and why it stopped. Every state and every [`Rejection`](crate::Rejection) has an `audit()`.
///
/// It holds names that the contract declares, codes and digests: no value, no quote, and no key that
/// the model chose. A member is `None` when the outcome came before it was known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Audit {
    format: Format,
    /// The contract's name.
    pub contract: Option<String>,
    /// The contract's version.
    pub version: Option<u32>,
    /// The application's id for the operation.
    pub operation: Option<String>,
    /// Which attempt this was, from 1. Zero if no contract was involved.
    pub attempt: u32,
    /// The stages that ran and passed, in order.
    pub passed: Vec<Stage>,
    /// The stage that failed.
    pub failed: Option<Stage>,
    /// The findings of that stage.
    pub findings: Vec<Entry>,
    /// The flags of a passing proposal.
    pub flags: Vec<Entry>,
    /// The flags that a rule has settled, each with that rule's code.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settled: Vec<Entry>,
    /// The leniency that the response needed.
    pub normalized: Vec<Normalization>,
    /// The paths that a retry changed.
    pub repaired: Vec<String>,
    /// Whether a reviewer wrote this proposal, in place of the model's.
    pub edited: bool,
    /// The paths of the values that a reviewer entered, which no source need state.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub entered: Vec<String>,
    /// False if the response came already parsed, so that a repeated key left no trace.
    pub duplicate_keys_checked: bool,
    /// Whether the operation had been carried out before, and its first receipt was returned.
    pub replayed: bool,
    /// The SHA-256 of the response's bytes, before any normalisation.
    pub response_sha256: Option<Digest>,
    /// The sources' fingerprint.
    pub source_sha256: Option<Digest>,
    /// The digest of the proposal, whatever its whitespace and key order. Proposals that decode
    /// differently have different ones.
    pub proposal_digest: Option<Digest>,
    /// The digest of the facts that it was verified against.
    pub facts_digest: Option<Digest>,
}

/// An audit record that still lacks its sources' fingerprint. That takes a pass over all their text,
/// which a long conversation must not pay for each call whose record no one reads.
#[derive(Clone)]
pub(crate) struct Draft {
    pub audit: Audit,
    pub sources: Option<Sources>,
}

impl Draft {
    pub fn finish(self) -> Audit {
        let fingerprint = self.sources.map(|sources| sources.sha256());
        Audit { source_sha256: fingerprint.or(self.audit.source_sha256), ..self.audit }
    }
}

impl From<Audit> for Draft {
    fn from(audit: Audit) -> Self {
        Self { audit, sources: None }
    }
}

impl PartialEq for Draft {
    fn eq(&self, other: &Self) -> bool {
        self.clone().finish() == other.clone().finish()
    }
}

impl Eq for Draft {}

impl fmt::Debug for Draft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.audit.fmt(f)
    }
}

/// The number of the stored format. A record of any other does not open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
struct Format;

impl TryFrom<u32> for Format {
    type Error = &'static str;

    fn try_from(number: u32) -> Result<Self, Self::Error> {
        (number == u32::from(Self)).then_some(Self).ok_or("expected an audit record of format 1")
    }
}

impl From<Format> for u32 {
    fn from(_: Format) -> Self {
        1
    }
}

/// A finding or a flag, without its message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// The JSON Pointer, with `*` for each key that the model chose.
    pub path: String,
    /// The stable code.
    pub code: String,
}

impl Entry {
    pub(crate) fn new(path: &Pointer, code: impl ToString) -> Self {
        Self { path: path.redacted(), code: code.to_string() }
    }
}

impl Audit {
    pub(crate) fn of_contract(name: &str, version: u32) -> Self {
        Self { contract: Some(name.into()), version: Some(version), ..Self::default() }
    }
}
