//! Where a token starts and ends.
//!
//! Letters and digits belong to one token if nothing visible stands between them, or only a mark
//! or two that identifiers are built with: `RE-41-B`, `john.1985@example.com`, `PO\_7731`.

mod paths;

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::fold::{is_hyphen, is_line_break, plain};
use crate::text::chars::{is_invisible, is_unspaced};
use crate::text::is_abbreviation;

/// Characters that are looked at on each side of an edge. A padded line of a PDF has fewer.
const MOST_CHARACTERS: usize = 256;

pub(super) fn split(text: &str, part: Range<usize>) -> (&str, &str, &str) {
    let get = |range| text.get(range).unwrap_or_default();
    (get(0..part.start), get(part.clone()), get(part.end..text.len()))
}

/// Whether a stretch of the text cuts no token.
pub(crate) fn is_whole(text: &str, part: &Range<usize>) -> bool {
    !splits_token(text, part.end)
        && !splits_token(text, part.start)
        && !cuts_url(text, part.end)
        && !paths::cuts_path(text, part)
}

/// Elsewhere these marks part two tokens, as in `id=7`. `https://example.com/?id` goes on past them.
fn cuts_url(text: &str, end: usize) -> bool {
    let (before, _, after) = split(text, end..end);
    let marks = ['=', '#', '*'];
    let inside = |c: &char| !c.is_whitespace() && !"\"<>|".contains(*c);
    let is_at_mark = after.starts_with(marks) || before.ends_with(marks);
    is_at_mark
        && after.chars().take(MOST_CHARACTERS).find(|c| !marks.contains(c)).is_some_and(is_part)
        && {
            let length: usize = before
                .chars()
                .rev()
                .take(MOST_CHARACTERS)
                .take_while(inside)
                .map(char::len_utf8)
                .sum();
            split(before, before.len() - length..before.len()).1.contains("://")
        }
}

/// Whether an offset falls inside a token: "RE" and "RE-" are both cut from "RE-42".
pub(super) fn splits_token(text: &str, at: usize) -> bool {
    let (before, _, after) = split(text, at..at);
    let is_letter = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    if is_letter(before.as_bytes().last()) && is_letter(after.as_bytes().first())
        || !before.is_empty() && after.starts_with(|c: char| !c.is_ascii() && is_combining_mark(c))
    {
        return true;
    }
    match gap_at(text, at) {
        Some(gap) => {
            let (left, gap, right) = split(text, gap);
            joins(left, gap, right)
        }
        None => hides_its_end(before.chars().rev()) || hides_its_end(after.chars()),
    }
}

/// The spaces and joining marks around an offset, if a letter or digit stands at each end of them.
pub(super) fn gap_at(text: &str, at: usize) -> Option<Range<usize>> {
    let (before, _, after) = split(text, at..at);
    let (start, left) =
        before.char_indices().rev().take(MOST_CHARACTERS).find(|(_, c)| !is_filler(*c))?;
    let (length, right) =
        after.char_indices().take(MOST_CHARACTERS).find(|(_, c)| !is_filler(*c))?;
    (is_part(left) && is_part(right)).then(|| start + left.len_utf8()..at + length)
}

fn joins(left: &str, gap: &str, right: &str) -> bool {
    if let Some(space) = gap.find(char::is_whitespace) {
        let (marks, space) = gap.split_at(space);
        // A path may end in a slash, and "2027/" is seldom all.
        let is_open = marks.ends_with(|c| is_hyphen(c) || matches!(c, '_' | '@'))
            || (marks == "/" && left.ends_with(char::is_numeric));
        return is_open
            && space.contains(is_line_break)
            && space.chars().all(|c| c.is_whitespace() || is_invisible(c))
            && joins(left, marks, right);
    }
    let has_digit = |word: &str| word.contains(char::is_numeric);
    let mut marks = gap.chars().filter(|&c| !is_unseen(c) && c != '\\').map(plain);
    match [marks.next(), marks.next(), marks.next()] {
        [None, ..] => true,
        // "4711,50" and "10:30" are one token. "4711,paid" and "No:4711" are two.
        [Some(','), None, _] => {
            left.ends_with(char::is_numeric) && right.starts_with(char::is_numeric)
        }
        [Some(':'), None, _] => has_digit(last_word(left)) && has_digit(first_word(right)),
        [Some('.'), None, _] => !is_labelled(left, right),
        // "o'neil" is one token, and "Acme's" states "Acme".
        [Some('\''), None, _] => first_word(right) != "s" || is_address(right),
        _ if gap.contains([',', ':']) => false,
        [_, _, None] => true,
        // More marks are a dotted line or the like, except in an address.
        _ => !gap.contains("..") && is_address(right),
    }
}

fn is_labelled(left: &str, right: &str) -> bool {
    is_abbreviation(last_word(left)) && !right.starts_with(char::is_lowercase) && !is_address(right)
}

fn is_address(rest: &str) -> bool {
    rest.chars().take(MOST_CHARACTERS).take_while(|c| !c.is_whitespace()).any(|c| c == '@')
}

fn first_word(text: &str) -> &str {
    split(text, 0..word_length(text.chars())).1
}

fn last_word(text: &str) -> &str {
    split(text, text.len() - word_length(text.chars().rev())..text.len()).1
}

/// The bytes of the letters and digits that come first, with whatever is invisible among them.
pub(super) fn word_length(chars: impl Iterator<Item = char>) -> usize {
    chars
        .take(MOST_CHARACTERS)
        .take_while(|&c| is_part(c) || is_invisible(c))
        .map(char::len_utf8)
        .sum()
}

/// Whether invisible characters push the next letter out of reach, so that the token may go on.
fn hides_its_end(outward: impl Iterator<Item = char>) -> bool {
    let filler = outward.take(MOST_CHARACTERS).take_while(|&c| is_filler(c) && !c.is_whitespace());
    let (length, is_hidden) = filler.fold((0, false), |(n, any), c| (n + 1, any || is_unseen(c)));
    length == MOST_CHARACTERS && is_hidden
}

/// The `º` of "Nº4711" is a letter to Unicode.
fn is_part(c: char) -> bool {
    c.is_alphanumeric() && !is_unspaced(c) && c != 'º'
}

fn is_unseen(c: char) -> bool {
    !c.is_ascii() && (is_invisible(c) || is_combining_mark(c))
}

#[inline]
fn is_filler(c: char) -> bool {
    c == ' ' || !c.is_ascii_alphanumeric() && is_other_filler(c)
}

fn is_other_filler(c: char) -> bool {
    let is_mark = matches!(
        plain(c),
        '-' | '/' | '\\' | '_' | '@' | '+' | '.' | ',' | ':' | '\'' | '&' | '%' | '?' | '~'
    );
    (is_mark && c != '—') || c.is_whitespace() || is_unseen(c)
}
