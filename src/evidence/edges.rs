//! Where a token starts and ends.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

pub(super) fn split(text: &str, part: Range<usize>) -> (&str, &str, &str) {
    let get = |range| text.get(range).unwrap_or_default();
    (get(0..part.start), get(part.clone()), get(part.end..text.len()))
}

/// Scripts that put no spaces between words, so that a neighbouring letter proves nothing.
pub(super) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{0E00}'..='\u{0EFF}' | '\u{2E80}'..='\u{D7AF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..)
}

/// Whether the text that leads `outward` from an edge carries the same token on.
pub(super) fn joins(mut outward: impl Iterator<Item = char>, edge: Option<char>) -> bool {
    let is_part = |c: char| c.is_alphanumeric() && !is_unspaced(c);
    edge.is_some_and(is_part)
        && match (outward.next().filter(|&c| c != '—').map(super::fold::plain), outward.next()) {
            (Some('-' | '/' | '_' | '@' | '+'), Some(beyond)) => is_part(beyond),
            // "Nr.4711" is two tokens. "1.4711" and "example.org" are one.
            (Some('.'), Some(beyond)) => {
                is_part(beyond) && edge.is_some_and(|e| e.is_numeric() == beyond.is_numeric())
            }
            (Some(','), Some(beyond)) => beyond.is_numeric() && edge.is_some_and(char::is_numeric),
            (next, _) => next.is_some_and(|c| is_part(c) || is_combining_mark(c)),
        }
}

/// Whether an edge of a text falls inside a token: "RE" and "RE-" are both cut from "RE-42".
pub(super) fn is_cut(
    mut inward: impl Iterator<Item = char>,
    outward: impl Iterator<Item = char>,
) -> bool {
    let edge = inward.next();
    match edge.filter(|&c| !c.is_alphanumeric() && !is_combining_mark(c)) {
        Some(mark) => joins([mark].into_iter().chain(outward), inward.next()),
        None => joins(outward, edge),
    }
}
