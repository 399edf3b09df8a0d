//! What the examples share.

use anteroom::Rejection;

/// "stage: code" of the first finding, or what the step gave.
pub fn brief(outcome: Result<String, Rejection>) -> String {
    outcome.unwrap_or_else(|rejection| {
        let code = rejection.findings().first().map_or("", |finding| finding.code());
        format!("{}: {code}", rejection.stage())
    })
}
