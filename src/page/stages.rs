//! The stages in a reviewer's words.

use maud::{Markup, html};

use super::text::{pointer, visible};
use crate::audit::Audit;
use crate::rejection::{Finding, Stage};

/// The stages that ran and the findings as a programmer knows them, folded away.
pub(super) fn list(audit: &Audit, findings: &[Finding]) -> Markup {
    html! {
        details {
            summary { "Technical checks" }
            p.note {
                @if audit.failed.is_some() { "The checks run in order, and stop at the first that fails." }
                @else { "These say that the response is well formed. They do not say that it is right." }
            }
            dl.stages {
                @for &stage in &audit.passed { div { dt { (stage) } dd { (success(stage)) } } }
                @if let Some(stage) = audit.failed { div { dt { (stage) } dd { strong { "stopped here" } } } }
            }
            @for finding in findings {
                p.note {
                    code { (finding.code()) }
                    @if !finding.path().0.is_empty() { " at " (pointer(finding.path())) }
                    ": " (visible(finding.message()))
                }
            }
            @if let Some(digest) = audit.source_sha256 {
                p.note { "Fingerprint of the sources (SHA-256): " code { (digest) } }
            }
        }
    }
}

fn success(stage: Stage) -> &'static str {
    match stage {
        Stage::Generation => "the provider finished one answer",
        Stage::Input => "it is within the size limit",
        Stage::Parse => "it is one JSON value",
        Stage::Schema => "it has the contract’s shape",
        Stage::Business => "it keeps the contract’s rules",
        Stage::Source => "its quotes occur in the sources",
        Stage::Repair => "the retry changed only what was faulty",
        Stage::Reference => "it agrees with the application’s records",
        Stage::Authorization => "the principal may ask for it",
        Stage::Review => "a decision was recorded",
        Stage::Execution => "nothing had moved",
    }
}

/// What failed, and what would help.
pub(super) fn failure(stage: Stage) -> (&'static str, &'static str) {
    let again = "Ask the model again, or enter the values yourself.";
    let correct = "It can be approved once that is corrected.";
    let not_now = "It cannot be approved as things stand.";
    match stage {
        Stage::Generation => ("The model gave no single, finished answer.", again),
        Stage::Input => ("The response is too large.", again),
        Stage::Parse => ("The response cannot be read.", again),
        Stage::Schema => ("A value is missing, unexpected or not allowed.", correct),
        Stage::Business => ("The response breaks a rule.", correct),
        Stage::Source => ("The sources do not back the response.", correct),
        Stage::Repair => ("The model’s retries did not mend the response.", correct),
        Stage::Reference => {
            ("The proposal does not agree with the application’s records.", not_now)
        }
        Stage::Authorization => ("The caller may not ask for this.", not_now),
        Stage::Review => ("No valid approval covers the proposal.", "It needs a new decision."),
        Stage::Execution => ("The proposal cannot be carried out.", not_now),
    }
}
