//! The record of how an operation ended.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::binding::Subject;
use super::format::{self, Stored};

/// The record that an operation was carried out, or that a reviewer declined it. Store it as JSON,
/// under a unique operation id.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
#[must_use]
pub struct Receipt(#[serde(deserialize_with = "format::open")] Box<Record>);

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Record {
    format: u32,
    subject: Subject,
    reviewer: Option<String>,
    /// When the permit was issued. A decline had none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    issued_at: Option<u64>,
    result: Value,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    declined: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    entered: Vec<String>,
}

impl Stored for Record {
    fn declared_format(&self) -> u32 {
        self.format
    }

    fn format(&self) -> u32 {
        if self.declined { 2 } else { self.subject.format() }
    }
}

impl Receipt {
    /// The application's id for the operation.
    pub fn operation(&self) -> &str {
        &self.0.subject.operation
    }

    /// The [id](super::Caller::caller_id) of the principal whose operation it was. Format 1 has none.
    pub fn caller(&self) -> Option<&str> {
        self.0.subject.caller()
    }

    /// The action's [scope](super::Action::scope), if it has one.
    pub fn scope(&self) -> Option<&str> {
        self.0.subject.scope()
    }

    /// Who approved or declined it, unless review was waived.
    pub fn reviewer(&self) -> Option<&str> {
        self.0.reviewer.as_deref()
    }

    /// The paths of the executed values that a reviewer [entered](crate::Request::enter).
    pub fn entered(&self) -> &[String] {
        &self.0.entered
    }

    /// Whether a reviewer declined the proposal, so that nothing was carried out.
    pub fn is_declined(&self) -> bool {
        self.0.declined
    }

    /// What the executor passed to [`Permit::finish`](super::Permit::finish). Null after a decline.
    pub fn result(&self) -> &Value {
        &self.0.result
    }

    pub(super) fn executed(
        subject: Subject,
        entered: Vec<String>,
        reviewer: Option<String>,
        issued_at: u64,
        result: Value,
    ) -> Self {
        let (format, issued_at) = (subject.format(), Some(issued_at));
        Self(Box::new(Record {
            format,
            subject,
            reviewer,
            issued_at,
            result,
            declined: false,
            entered,
        }))
    }

    pub(super) fn declined(subject: Subject, reviewer: String) -> Self {
        let (reviewer, result) = (Some(reviewer), Value::Null);
        Self(Box::new(Record {
            format: 2,
            subject,
            reviewer,
            issued_at: None,
            result,
            declined: true,
            entered: Vec::new(),
        }))
    }

    pub(super) fn subject(&self) -> &Subject {
        &self.0.subject
    }
}

impl fmt::Debug for Receipt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Receipt")
            .field("subject", &self.0.subject)
            .field("declined", &self.0.declined)
            .finish_non_exhaustive()
    }
}
