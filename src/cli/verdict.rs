//! A verdict as JSON, and for people.

use std::fmt::Write;

use serde::ser::{SerializeMap, Serializer};

use super::case::Case;
use crate::contract::{Checked, Contract};
use crate::page::rows::{Row, rows};
use crate::printable::printable;
use crate::rejection::Rejection;

pub(super) type Outcome<C> = Result<Checked<C>, Rejection>;

/// Characters of a path, a value or a quote on one line of a terminal.
const CAP: usize = 120;

/// Appends one line of JSON.
pub(super) fn write_json<C: Contract>(
    output: &mut Vec<u8>,
    case: Option<&Case>,
    outcome: &Outcome<C>,
) {
    let write = |output: &mut Vec<u8>| -> serde_json::Result<()> {
        let mut serializer = serde_json::Serializer::new(output);
        let mut verdict = serializer.serialize_map(None)?;
        if let Some(case) = case {
            verdict.serialize_entry("id", &case.id)?;
            case.id.map_or_else(|| verdict.serialize_entry("line", &case.line), |_| Ok(()))?;
        }
        match outcome {
            Ok(checked) => {
                verdict.serialize_entry("status", "review_required")?;
                verdict.serialize_entry("proposal", checked.record())?;
                verdict.serialize_entry("source_sha256", &checked.request().sources().sha256())?;
                verdict.serialize_entry("flags", checked.flags())?;
                verdict.serialize_entry("normalized", checked.normalized())?;
                verdict.serialize_entry("citations", checked.evidence())?;
                verdict
                    .serialize_entry("response_sha256", &checked.record().trail.response_sha256)?;
            }
            Err(rejection) => {
                verdict.serialize_entry("status", "blocked")?;
                verdict.serialize_entry("stage", &rejection.stage())?;
                verdict.serialize_entry("findings", rejection.findings())?;
                if rejection.has_more() {
                    verdict.serialize_entry("more_findings", &true)?;
                }
            }
        }
        verdict.end()
    };
    // Writing the library's own types into a vector cannot fail.
    let _ = write(output);
    output.push(b'\n');
}

pub(super) fn for_people<C: Contract>(outcome: &Outcome<C>) -> String {
    let mut text = String::new();
    let _ = match outcome {
        Ok(checked) => passed(&mut text, checked),
        Err(rejection) => blocked(&mut text, rejection),
    };
    text
}

fn blocked(text: &mut String, rejection: &Rejection) -> std::fmt::Result {
    writeln!(text, "blocked at stage {}", rejection.stage())?;
    for finding in rejection.findings() {
        let place = match (finding.position(), finding.path().capped()) {
            (Some(position), _) => position.to_string(),
            (None, path) if path.is_empty() => "the whole response".into(),
            (None, path) => printable(&path, CAP).to_string(),
        };
        writeln!(
            text,
            "\n  {place}: {}\n    {}",
            finding.code(),
            printable(finding.message(), usize::MAX)
        )?;
    }
    if rejection.has_more() {
        writeln!(text, "\n  There are more findings than are listed.")?;
    }
    Ok(())
}

fn passed<C: Contract>(text: &mut String, checked: &Checked<C>) -> std::fmt::Result {
    let (json, sources) = (checked.to_json(), checked.request().sources());
    let flagged = match checked.flags().len() {
        0 => "no value is flagged".into(),
        1 => "1 value is flagged".into(),
        count => format!("{count} values are flagged"),
    };
    writeln!(text, "review_required: {flagged}; nothing is approved\n")?;
    for row in rows(checked, &json) {
        let Row { path, citations, flags, .. } = &row;
        let value = row.shown().unwrap_or_else(|words| format!("({words})"));
        let sign = if flags.is_empty() { ' ' } else { '!' };
        writeln!(text, "{sign} {} = {}", printable(&path.capped(), CAP), printable(&value, CAP))?;
        for citation in citations {
            let (id, places) = (citation.source_id(), citation.locations());
            let quote = places.first().and_then(|place| sources.text(id)?.get(place.bytes.clone()));
            let more = if citation.has_more_locations() { "over " } else { "" };
            let times = if places.len() > 1 {
                format!(", {more}{} times", places.len())
            } else {
                String::new()
            };
            writeln!(
                text,
                "    quote: \"{}\" ({}{times})",
                printable(quote.unwrap_or_default(), CAP),
                printable(id, CAP)
            )?;
        }
        flags
            .iter()
            .try_for_each(|flag| writeln!(text, "    {}: {}", flag.code(), flag.message()))?;
    }
    writeln!(text)?;
    checked.normalized().iter().try_for_each(|step| writeln!(text, "normalised: {step}"))?;
    writeln!(text, "sources: {}", sources.sha256())
}
