//! A verdict as JSON, and for people.

use std::fmt::Write;

use serde::Serialize;

use super::case::Case;
use crate::contract::{Checked, Contract};
use crate::decode::{Limits, parse_for};
use crate::evidence::{Citation, Flag};
use crate::page::paths::{PathNumbers, shortened};
use crate::page::room_for;
use crate::page::rows::{Row, Rows, rows};
use crate::printable::{escape_json_hazards, printable};
use crate::rejection::{Finding, Pointer, Rejection, Segment};

pub(super) type Outcome<C> = Result<Checked<C>, Rejection>;

/// Characters of a value or a quote on one line of a terminal.
const CAP: usize = 120;
/// Bytes for a shortened path.
const PATH_BYTES: usize = 256;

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
            let (flags, citations) = (checked.flags(), checked.evidence().citations());
            let found = checked.evidence().found();
            let all = flags
                .iter()
                .map(Flag::path)
                .chain(citations.iter().chain(found).map(Citation::path));
            let mut paths = Paths::new(all, room_for(checked.record().json.len()));
            paths.list(output, "flags", flags, Flag::path, |flag| &mut flag.path);
            member(output, "normalized", &checked.normalized());
            paths.list(output, "citations", citations, Citation::path, |cited| &mut cited.path);
            if !found.is_empty() {
                paths.list(output, "found", found, Citation::path, |place| &mut place.path);
            }
            member(output, "response_sha256", &checked.record().trail.response_sha256);
        }
        Err(rejection) => {
            member(output, "status", &"blocked");
            member(output, "stage", &rejection.stage());
            let findings = rejection.findings();
            let mut paths = Paths::new(findings.iter().map(Finding::path), room_for(0));
            paths.list(output, "findings", findings, Finding::path, |finding| &mut finding.path);
            if rejection.has_more() {
                member(output, "more_findings", &true);
            }
        }
    }
    if case.is_some_and(|case| case.is_parsed) {
        member(output, "duplicate_keys_checked", &false);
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

/// The paths of one verdict. They are exact, unless together they would dwarf the response.
struct Paths<'a> {
    /// If paths are shortened: what tells apart two that then look alike.
    numbers: Option<PathNumbers<'a>>,
}

impl<'a> Paths<'a> {
    fn new(mut all: impl Iterator<Item = &'a Pointer>, room: usize) -> Self {
        let left = all.try_fold(room, |left, path| left.checked_sub(path_bytes(path)));
        Self { numbers: left.is_none().then(PathNumbers::default) }
    }

    fn list<T: Clone + Serialize>(
        &mut self,
        output: &mut Vec<u8>,
        name: &str,
        items: &'a [T],
        path: fn(&T) -> &Pointer,
        path_mut: fn(&mut T) -> &mut Pointer,
    ) {
        let Some(numbers) = &mut self.numbers else { return member(output, name, &items) };
        let written = items.iter().map(|item| {
            let (mut copy, path) = (item.clone(), path(item));
            if path_bytes(path) > PATH_BYTES {
                let mut short = shortened(&path.0, PATH_BYTES);
                short.0.insert(0, Segment::key(&format!("…{}", numbers.insert(path))));
                *path_mut(&mut copy) = short;
            }
            serde_json::value::to_raw_value(&copy).ok()
        });
        member(output, name, &written.collect::<Vec<_>>());
    }
}

/// About the length of a path as JSON, which has at most 256 characters of a key.
fn path_bytes(path: &Pointer) -> usize {
    let bytes = |segment: &Segment| match segment {
        Segment::Key { name, .. } => 1 + name.len().min(1024),
        Segment::Index(_) => 2,
    };
    path.0.iter().map(bytes).sum()
}

/// The checked text itself, unless it has line breaks to take out or an `8.0` to write as `8`.
/// Writing every proposal anew would add a quarter to a `batch`.
fn proposal<C: Contract>(output: &mut Vec<u8>, checked: &Checked<C>) {
    let record = checked.record();
    if record.has_floats || memchr::memchr3(b'\n', b'\r', b'\t', record.json.as_bytes()).is_some() {
        let tree = parse_for::<C>(record.json.as_bytes(), &Limits::WIDEST).ok();
        return member(output, "proposal", &tree.as_ref().map(|tree| tree.root()));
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
        let place = match (finding.position(), finding.path()) {
            (Some(position), _) => position.to_string(),
            (None, path) if path.0.is_empty() => "the whole response".into(),
            (None, path) => shortened(&path.0, PATH_BYTES).to_string(),
        };
        writeln!(
            text,
            "\n  {place}: {}\n    {}",
            finding.code(),
            printable(finding.message(), usize::MAX)
        )?;
        finding.detail().iter().try_for_each(|detail| writeln!(text, "    {detail}"))?;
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
    let respelled = checked.respelled_json();
    let shown = respelled.as_ref().unwrap_or(&json);
    let Rows { listed, unlisted } = rows(checked, &json, shown);
    for row in listed {
        let Row { path, citations, flags, .. } = &row;
        let value = row.shown().unwrap_or_else(|words| format!("({words})"));
        let sign = if flags.is_empty() { ' ' } else { '!' };
        writeln!(text, "{sign} {} = {}", shortened(&path.0, PATH_BYTES), printable(&value, CAP))?;
        for citation in citations {
            let (id, places) = (citation.source_id(), citation.locations());
            let quote = places.first().and_then(|place| sources.text(id)?.get(place.bytes.clone()));
            let more = if citation.has_more_locations() { "over " } else { "" };
            let times = if places.len() > 1 {
                format!(", {more}{} times", places.len())
            } else {
                String::new()
            };
            let compared = if citation.is_compared() { "compared" } else { "not compared" };
            writeln!(
                text,
                "    quote: \"{}\" ({}{times}), {compared} with the value",
                printable(quote.unwrap_or_default(), CAP),
                printable(id, CAP)
            )?;
        }
        for flag in flags {
            writeln!(text, "    {}: {}", flag.name(), flag.message())?;
            flag.detail().iter().try_for_each(|detail| writeln!(text, "    {detail}"))?;
        }
    }
    if unlisted != 0 {
        writeln!(
            text,
            "\nvalues without a quote that are shown only in the JSON below: {unlisted}"
        )?;
        writeln!(text, "{}", escape_json_hazards(&shown.to_string()))?;
    }
    writeln!(text)?;
    checked.normalized().iter().try_for_each(|step| writeln!(text, "normalised: {step}"))?;
    writeln!(text, "sources: {}", sources.sha256())
}
