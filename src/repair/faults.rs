//! Where a refused attempt was at fault, as a tree that is walked beside its JSON.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::rejection::{Finding, Rejection, Segment, Slip, code};
use crate::schema::Outline;

/// The faults at and below one value.
#[derive(Default)]
pub(super) struct Faults {
    pub here: Option<Allowed>,
    /// An earlier retry replaced this string. Whether it is a quote shows only once one passes.
    pub is_replaced: bool,
    /// By key, or by index in digits.
    below: BTreeMap<String, Faults>,
}

/// What a retry may do at the path of a finding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Allowed {
    /// Change, add or remove the value.
    Anything,
    /// Complete the tag that is the value, as in `{"op": "assign"}`.
    CompleteTag,
    /// Complete the tag that is the key, as in `{"assign": {..}}`.
    CompleteKey,
    /// Add items to the list, or leave some out.
    Resize,
}

impl Faults {
    pub fn none() -> &'static Self {
        static NONE: Faults = Faults { here: None, is_replaced: false, below: BTreeMap::new() };
        &NONE
    }

    /// Neighbours under one key are added together, so that a long key is not read once for each.
    pub fn add(&mut self, findings: &[Finding], depth: usize) {
        for group in findings.chunk_by(|a, b| a.path.0.get(depth) == b.path.0.get(depth)) {
            let Some(first) = group.first() else { continue };
            match first.path.0.get(depth).map(Segment::text) {
                Some(key) => self.below.entry(key.into()).or_default().add(group, depth + 1),
                None if first.code() == code::DRIFTED => self.is_replaced = true,
                None => self.here = self.here.or(Some(Allowed::by(first))),
            }
        }
    }

    pub fn at(&self, key: &str) -> &Self {
        self.below.get(key).unwrap_or(Self::none())
    }

    pub fn is_empty(&self) -> bool {
        self.here.is_none() && !self.is_replaced && self.below.is_empty()
    }

    /// Whether a key of this object names a variant that there is not.
    pub fn has_unknown_variant(&self) -> bool {
        self.below.values().any(|key| key.here == Some(Allowed::CompleteKey))
    }
}

impl Allowed {
    fn by(finding: &Finding) -> Self {
        match finding.slip {
            Some(Slip::Tag) if finding.code() == code::UNKNOWN_FIELD => Self::CompleteKey,
            Some(Slip::Tag) => Self::CompleteTag,
            // A top-level member with one possible value is the tag of a contract with one operation.
            Some(Slip::Constant) if finding.path.0.len() == 1 => Self::CompleteTag,
            Some(Slip::Length) => Self::Resize,
            _ => Self::Anything,
        }
    }
}

/// Whether an attempt is something around an answer, such as `[{..}]` or `{"result": {..}}`, or the
/// schema itself. Its paths then say nothing about those of a retry.
pub(super) fn is_wrapped(attempt: &Value, rejection: &Rejection, outline: &Outline) -> bool {
    let findings = rejection.findings();
    let is_about_whole = |finding: &Finding| match finding.path.0.len() {
        0 => finding.code() == code::WRONG_TYPE,
        depth => depth == 1 && finding.slip == Some(Slip::Echo),
    };
    let is_declared = |key: &String| outline.shapes(Outline::ROOT).any(|s| s.value(key).is_some());
    let has_unknown_variant =
        findings.iter().any(|finding| Allowed::by(finding) == Allowed::CompleteKey);
    let may_be_answer = |inner: &Value| match inner {
        // In `{"asign": {"id": 1}}`, the object is what the variant holds.
        _ if has_unknown_variant => {
            inner.as_object().is_some_and(|inner| inner.keys().any(is_declared))
        }
        Value::String(text) => text.trim_start().starts_with(['{', '[']),
        _ => inner.is_object() || inner.is_array(),
    };
    findings.iter().any(is_about_whole)
        || attempt.as_object().is_some_and(|outer| {
            !outer.keys().any(is_declared) && outer.values().any(may_be_answer)
        })
}
