//! A verdict as JSON, and for people.

use std::fmt::Write;

use serde::Serialize;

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
    output.push(b'{');
    if let Some(case) = case {
        member(output, "id", &case.id);
        if case.id.is_none() {
            member(output, "line", &case.line);
        }
    }
    match outcome {
        Ok(checked) => {
            member(output, "status", &"review_required");
            proposal(output, checked);
            member(output, "source_sha256", &checked.request().sources().sha256());
            member(output, "flags", &checked.flags());
            member(output, "normalized", &checked.normalized());
            member(output, "citations", checked.evidence());
            member(output, "response_sha256", &checked.record().trail.response_sha256);
        }
        Err(rejection) => {
            member(output, "status", &"blocked");
            member(output, "stage", &rejection.stage());
            member(output, "findings", &rejection.findings());
            if rejection.has_more() {
                member(output, "more_findings", &true);
            }
        }
    }
    output.pop();
    output.extend_from_slice(b"}\n");
}

fn member(output: &mut Vec<u8>, name: &str, value: &impl Serialize) {
    [b"\"", name.as_bytes(), b"\":"].iter().for_each(|part| output.extend_from_slice(part));
    // Writing the library's own types into a vector cannot fail.
    let _ = serde_json::to_writer(&mut *output, value);
    output.push(b',');
}

/// The checked text itself, unless it has line breaks to take out or an `8.0` to write as `8`.
fn proposal<C: Contract>(output: &mut Vec<u8>, checked: &Checked<C>) {
    let record = checked.record();
    if record.has_floats || memchr::memchr3(b'\n', b'\r', b'\t', record.json.as_bytes()).is_some() {
        return member(output, "proposal", record);
    }
    [b"\"proposal\":", record.json.as_bytes(), b","]
        .iter()
        .for_each(|part| output.extend_from_slice(part));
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
