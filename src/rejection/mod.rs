//! Stages, findings and the one error type.

pub(crate) mod audit;
pub mod code;
mod fault;
mod finding;
mod pointer;
mod stage;

use std::borrow::Cow;
use std::fmt;

pub use fault::Fault;
pub(crate) use finding::{Detail, Slip};
pub use finding::{Finding, Position};
pub(crate) use pointer::Segment;
pub use pointer::{Pointer, PointerError};
pub use stage::Stage;

use self::audit::{Audit, Draft, Entry};

/// Why a response went no further: the earliest stage that failed, with all its findings.
///
/// `Display` and `Debug` hold nothing that a model or a source wrote, so both can be logged.
///
/// ```
/// let rejection = anteroom::decode::<Vec<u8>>(br#"[1, "2", 300]"#).unwrap_err();
/// assert_eq!(rejection.stage(), anteroom::Stage::Schema);
///
/// let paths: Vec<_> = rejection.findings().iter().map(|f| f.path().to_string()).collect();
/// assert_eq!(paths, ["/1", "/2"]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection(Box<Inner>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Inner {
    stage: Stage,
    findings: Vec<Finding>,
    has_more: bool,
    /// The record of the way here, when a contract was involved.
    trail: Option<Box<Draft>>,
    /// The caller is authorized, so the findings that `verify` shares may reach the model.
    is_disclosed: bool,
}

/// Findings that `Display` spells out, which keeps a log line short.
const DISPLAYED_FINDINGS: usize = 5;

impl Rejection {
    /// The earliest stage that failed.
    pub fn stage(&self) -> Stage {
        self.0.stage
    }

    /// The faults of that stage. There is always at least one.
    pub fn findings(&self) -> &[Finding] {
        &self.0.findings
    }

    /// Whether there were more findings than [`Limits`](crate::Limits) keeps.
    pub fn has_more(&self) -> bool {
        self.0.has_more
    }

    /// A sentence for an end user. It is the same whether a record is missing or forbidden, so it
    /// does not tell an outsider which records exist.
    pub fn public_message(&self) -> &'static str {
        "This request could not be carried out."
    }

    /// What to tell the model. Keep it out of logs, since it may show a key that the model chose.
    ///
    /// Faults that the model can mend are listed as JSON, so that such a key stays a string. From
    /// the stage `reference` on, the text is the [neutral one](Self::public_message): `verify` may
    /// have looked at a record that is not the caller's. Only if the caller has proved to be authorized
    /// does it list the findings that `verify` has [shared](crate::Findings::require_shared).
    ///
    /// ```
    /// let rejection = anteroom::decode::<Vec<u8>>(b"[1, 300]").unwrap_err();
    /// assert!(rejection.feedback().contains(r#""path":"/1""#));
    /// ```
    pub fn feedback(&self) -> String {
        let keep = match self.stage() {
            Stage::Input | Stage::Parse | Stage::Schema => {
                " Keep every other value and every quote exactly as it was."
            }
            Stage::Generation | Stage::Business | Stage::Source | Stage::Repair => "",
            _ if self.0.is_disclosed => return self.shared_reasons(),
            _ => return self.public_message().into(),
        };
        let findings = serde_json::json!(self.findings()).to_string();
        let more = if self.has_more() { " There are more faults than are listed." } else { "" };
        format!(
            "Your response was refused. Send the whole JSON value again with the faults below corrected.{keep}{more}\n{}",
            crate::printable::escape_json_hazards(&findings),
        )
    }

    /// A record of this outcome that holds no content.
    pub fn audit(&self) -> Audit {
        let mut audit = self.0.trail.as_deref().cloned().map(Draft::finish).unwrap_or_default();
        audit.failed = Some(self.stage());
        audit.findings = self.findings().iter().map(|f| Entry::new(f.path(), f.code())).collect();
        audit
    }

    pub(crate) fn new(stage: Stage, mut findings: Vec<Finding>, keep: usize) -> Self {
        let has_more = findings.len() > keep;
        findings.truncate(keep);
        Self(Box::new(Inner { stage, findings, has_more, trail: None, is_disclosed: false }))
    }

    /// A rejection with one finding about the whole response.
    pub(crate) fn whole(
        stage: Stage,
        code: &'static str,
        message: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self::new(stage, vec![Finding::new(Pointer::default(), code, message)], 1)
    }

    pub(crate) fn findings_mut(&mut self) -> &mut [Finding] {
        &mut self.0.findings
    }

    pub(crate) fn after(mut self, trail: impl Into<Draft>) -> Self {
        self.0.trail = Some(Box::new(trail.into()));
        self
    }

    /// Lets the model read the shared findings, if there are any and `may_know` says so.
    pub(crate) fn disclosed_if(mut self, may_know: impl FnOnce() -> bool) -> Self {
        self.0.is_disclosed = self.findings().iter().any(|f| f.is_shared) && may_know();
        self
    }

    fn shared_reasons(&self) -> String {
        let shared: Vec<_> = self.findings().iter().filter(|finding| finding.is_shared).collect();
        format!(
            "This request was not carried out, for the reasons below. Correct a mistake of your own, or tell the user.\n{}",
            crate::printable::escape_json_hazards(&serde_json::json!(shared).to_string()),
        )
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.stage())?;
        for (index, finding) in self.findings().iter().take(DISPLAYED_FINDINGS).enumerate() {
            write!(f, "{} {finding}", if index == 0 { ":" } else { " |" })?;
        }
        match (self.findings().len().saturating_sub(DISPLAYED_FINDINGS), self.has_more()) {
            (0, false) => Ok(()),
            (rest, false) => write!(f, " | and {rest} more"),
            (_, true) => f.write_str(" | and more"),
        }
    }
}

impl std::error::Error for Rejection {}
