//! The stages in a reviewer's words.

use maud::{Markup, html};

use crate::audit::Audit;
use crate::rejection::Stage;

/// The stages that ran, folded away.
pub(super) fn list(audit: &Audit) -> Markup {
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

pub(super) fn failure(stage: Stage) -> &'static str {
    match stage {
        Stage::Generation => "The provider gave no single, finished answer.",
        Stage::Input => "The response is too large.",
        Stage::Parse => "The response cannot be read as one JSON value.",
        Stage::Schema => "The response does not have the contract’s shape.",
        Stage::Business => "The response breaks a rule of the contract.",
        Stage::Source => "The sources do not back the response.",
        Stage::Repair => "Retries did not mend the response.",
        Stage::Reference => "The proposal does not agree with the application’s records.",
        Stage::Authorization => "The caller may not ask for this.",
        Stage::Review => "No valid approval covers the proposal.",
        Stage::Execution => "The proposal cannot be carried out as things stand.",
    }
}
