//! Names the reason why a text is not one JSON value.

use crate::decode::limits::Limits;
use crate::rejection::{Position, Rejection, Stage};

/// Where parsing stopped, and why.
#[derive(Clone, Copy)]
pub(super) struct Halt {
    pub flaw: Flaw,
    pub at: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flaw {
    Truncated,
    Deep,
    Infinite,
    Trailing,
    TrailingComma,
    Value,
    Word,
    Number,
    Key,
    AfterKey,
    AfterMember,
    AfterItem,
    Control,
    Escape,
    Surrogate,
}

impl Flaw {
    #[inline]
    pub fn at(self, at: usize) -> Halt {
        Halt { flaw: self, at }
    }

    /// The code and the message, if the text as a whole shows no likelier cause.
    fn wording(self) -> (&'static str, &'static str) {
        let message = match self {
            Self::Truncated => {
                return ("truncated", "expected the JSON to be complete, but it breaks off");
            }
            Self::Infinite => {
                return (
                    "non_finite_number",
                    "expected a finite number within the range of a double",
                );
            }
            Self::Deep => return ("too_deep", "expected fewer levels of nesting"),
            Self::Trailing => {
                return ("trailing_text", "expected one JSON value and nothing after it");
            }
            Self::TrailingComma => "expected valid JSON: trailing comma",
            Self::Value => "expected valid JSON: expected value",
            Self::Word => "expected valid JSON: expected `true`, `false` or `null`",
            Self::Number => "expected valid JSON: invalid number",
            Self::Key => "expected valid JSON: key must be a string",
            Self::AfterKey => "expected valid JSON: expected `:`",
            Self::AfterMember => "expected valid JSON: expected `,` or `}`",
            Self::AfterItem => "expected valid JSON: expected `,` or `]`",
            Self::Control => "expected valid JSON: unescaped control character in a string",
            Self::Escape => "expected valid JSON: invalid escape",
            Self::Surrogate => "expected each surrogate escape to be half of a pair",
        };
        ("syntax", message)
    }
}

pub(crate) const JSON_SPACE: [char; 4] = [' ', '\t', '\n', '\r'];

pub(super) fn not_utf8(bytes: &[u8]) -> Rejection {
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    located(
        Rejection::whole(Stage::Parse, "not_utf8", "expected text in UTF-8"),
        valid,
        valid.len(),
    )
}

#[cold]
pub(super) fn explain(text: &str, Halt { flaw, mut at }: Halt, limits: &Limits) -> Rejection {
    let body = text.trim_start_matches(JSON_SPACE);
    let rest = text.as_bytes().get(at..).unwrap_or_default();
    let opens_value = body.starts_with(['{', '[', '"']);

    let (code, message) = match flaw {
        Flaw::Deep => return located(limits.too_deep(), text, at),
        Flaw::Trailing if opens_value || !rest.iter().any(|byte| b"{[".contains(byte)) => {
            flaw.wording()
        }
        _ if body.is_empty() => {
            at = at.saturating_sub(1);
            ("empty", "expected a JSON value, but the response is empty")
        }
        _ if text.starts_with('\u{FEFF}') => ("byte_order_mark", "expected no byte order mark"),
        _ if body.starts_with("```") || body.starts_with("~~~") => {
            ("code_fence", "expected bare JSON, with no code fence around it")
        }
        Flaw::Truncated | Flaw::Infinite => flaw.wording(),
        _ if names_no_number(flaw, text, at) => Flaw::Infinite.wording(),
        _ if !opens_value && (body.contains(char::is_alphabetic) || body.contains(['{', '['])) => {
            at = text.len() - body.len();
            ("leading_text", "expected only JSON, with no text before it")
        }
        _ => flaw.wording(),
    };
    located(Rejection::whole(Stage::Parse, code, message), text, at)
}

/// Whether a value was due and the text there is NaN or an infinity, as JavaScript or Python write them.
fn names_no_number(flaw: Flaw, text: &str, at: usize) -> bool {
    let start = match flaw {
        Flaw::Value | Flaw::Number => at,
        // `nan` is taken for a misspelled `null`, which stops one letter later.
        Flaw::Word => at.saturating_sub(1),
        _ => return false,
    };
    let rest = text.as_bytes().get(start..).unwrap_or_default();
    let word = rest.split(|byte| !byte.is_ascii_alphabetic()).next().unwrap_or_default();
    ["nan", "inf", "infinity"].iter().any(|name| word.eq_ignore_ascii_case(name.as_bytes()))
}

fn located(mut rejection: Rejection, text: &str, at: usize) -> Rejection {
    let before = (0..=at).rev().find_map(|end| text.get(..end)).unwrap_or_default();
    let position = Position {
        line: 1 + memchr::memchr_iter(b'\n', before.as_bytes()).count(),
        column: 1 + before.rsplit('\n').next().unwrap_or_default().chars().count(),
    };
    rejection.findings_mut().iter_mut().for_each(|finding| finding.position = Some(position));
    rejection
}
