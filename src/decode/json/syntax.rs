//! Names the reason why a text is not one JSON value.

use crate::decode::limits::Limits;
use crate::rejection::{Position, Rejection, Stage};

/// A reason to stop that serde_json's error does not carry.
#[derive(Clone, Copy)]
pub(in crate::decode) enum Halt {
    Deep,
    Infinite,
    Trailing,
}

pub(crate) const JSON_SPACE: [char; 4] = [' ', '\t', '\n', '\r'];

const NON_FINITE: (&str, &str) =
    ("non_finite_number", "expected a finite number within the range of a double");
const LEADING: (&str, &str) = ("leading_text", "expected only JSON, with no text before it");

pub(in crate::decode) fn not_utf8(bytes: &[u8]) -> Rejection {
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    located(
        Rejection::whole(Stage::Parse, "not_utf8", "expected text in UTF-8"),
        valid,
        valid.len(),
    )
}

#[cold]
pub(in crate::decode) fn explain(
    text: &str,
    error: &serde_json::Error,
    halt: Option<Halt>,
    limits: &Limits,
) -> Rejection {
    let line_start: usize =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let mut at = (line_start + error.column()).saturating_sub(1);
    let body = text.trim_start_matches(JSON_SPACE);
    let start = text.len() - body.len();
    let rest = text.as_bytes().get(at..).unwrap_or_default();
    // serde_json's syntax errors are fixed phrases. They never quote the input.
    let phrase = error.to_string();
    let phrase = phrase.split(" at line ").next().unwrap_or_default();
    let opens_value = body.starts_with(['{', '[', '"']);
    let detail;

    let (code, message) = match halt {
        Some(Halt::Deep) => return located(limits.too_deep(), text, at),
        Some(Halt::Infinite) => NON_FINITE,
        Some(Halt::Trailing) if opens_value || !rest.iter().any(|byte| b"{[".contains(byte)) => {
            ("trailing_text", "expected one JSON value and nothing after it")
        }
        _ if body.is_empty() => ("empty", "expected a JSON value, but the response is empty"),
        _ if text.starts_with('\u{FEFF}') => ("byte_order_mark", "expected no byte order mark"),
        _ if body.starts_with("```") || body.starts_with("~~~") => {
            ("code_fence", "expected bare JSON, with no code fence around it")
        }
        _ if error.is_eof() => {
            at = text.len();
            ("truncated", "expected the JSON to be complete, but it breaks off")
        }
        _ if phrase == "number out of range" || names_no_number(phrase, rest, text, at) => {
            NON_FINITE
        }
        _ if phrase.contains("hex escape") => {
            ("syntax", "expected each surrogate escape to be half of a pair")
        }
        _ if !opens_value && (body.contains(char::is_alphabetic) || body.contains(['{', '['])) => {
            at = start;
            LEADING
        }
        _ => {
            detail = format!("expected valid JSON: {phrase}");
            ("syntax", detail.as_str())
        }
    };
    located(Rejection::whole(Stage::Parse, code, message.to_owned()), text, at)
}

/// Whether a value was due and the text there is NaN or an infinity, as JavaScript or Python write them.
fn names_no_number(phrase: &str, rest: &[u8], text: &str, at: usize) -> bool {
    // serde_json takes `nan` for a misspelled `null`, and stops one letter later.
    let rest = match phrase {
        "expected value" | "invalid number" => rest,
        "expected ident" => text.as_bytes().get(at.saturating_sub(1)..).unwrap_or_default(),
        _ => return false,
    };
    let word = rest.split(|byte| !byte.is_ascii_alphabetic()).next().unwrap_or_default();
    ["nan", "inf", "infinity"].iter().any(|name| word.eq_ignore_ascii_case(name.as_bytes()))
}

fn located(mut rejection: Rejection, text: &str, at: usize) -> Rejection {
    let mut position = Position { line: 1, column: 1 };
    for (_, c) in text.char_indices().take_while(|(start, c)| start + c.len_utf8() <= at) {
        position = match c {
            '\n' => Position { line: position.line + 1, column: 1 },
            _ => Position { column: position.column + 1, ..position },
        };
    }
    rejection.findings_mut().iter_mut().for_each(|finding| finding.position = Some(position));
    rejection
}
