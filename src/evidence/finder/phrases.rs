//! Where a label's words stand in a text.

use std::ops::Range;

use crate::text::chars::{is_dash, is_invisible, is_unspaced};

/// The most spaces and hyphens that a phrase's one space matches. More would part two columns.
const WIDEST_SPACE: usize = 3;

/// Each place where one of the phrases stands as whole words, in any case. The longest wins.
pub(super) fn find(text: &str, phrases: &[&str]) -> Vec<Range<usize>> {
    if phrases.is_empty() {
        return Vec::new();
    }
    let phrases: Vec<_> = phrases.iter().map(|phrase| phrase.trim().to_lowercase()).collect();
    let firsts: Vec<_> = phrases.iter().filter_map(|phrase| phrase.chars().next()).collect();
    let (mut found, mut previous) = (Vec::<Range<usize>>::new(), None);
    let is_first: [bool; 128] =
        std::array::from_fn(|byte| firsts.contains(&lower(char::from(byte as u8))));
    for (start, c) in text.char_indices() {
        if is_first.get(c as usize) == Some(&false) {
            previous = Some(c);
            continue;
        }
        let may_start = !joins(previous, Some(c)) && firsts.contains(&lower(c));
        if may_start && found.last().is_none_or(|last| last.end <= start) {
            let rest = text.get(start..).unwrap_or_default();
            let longest = phrases.iter().filter_map(|phrase| length(rest, phrase)).max();
            found.extend(longest.map(|length| start..start + length));
        }
        previous = if is_invisible(c) { previous } else { Some(c) };
    }
    found
}

/// Whether any of the sorted `places` overlaps `bytes`.
pub(super) fn any_in(places: &[Range<usize>], bytes: Range<usize>) -> bool {
    let next = places.partition_point(|place| place.end <= bytes.start);
    places.get(next).is_some_and(|place| place.start < bytes.end)
}

/// The bytes that `phrase` takes at the start of `text`.
fn length(text: &str, phrase: &str) -> Option<usize> {
    let is_space = |c: char| matches!(c, ' ' | '\u{a0}' | '_') || is_dash(c);
    let mut chars = text.char_indices().filter(|&(_, c)| !is_invisible(c)).peekable();
    for wanted in phrase.chars() {
        let (_, c) = chars.next()?;
        if is_space(wanted) && is_space(c) {
            for _ in 1..WIDEST_SPACE {
                chars.next_if(|&(_, c)| is_space(c));
            }
        } else if lower(c) != lower(wanted) {
            return None;
        }
    }
    let next = chars.next();
    let is_whole = !phrase.is_empty() && !joins(phrase.chars().next_back(), next.map(|(_, c)| c));
    is_whole.then(|| next.map_or(text.len(), |(at, _)| at))
}

fn lower(c: char) -> char {
    match c {
        '’' => '\'',
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        _ => c.to_lowercase().next().unwrap_or(c),
    }
}

fn joins(left: Option<char>, right: Option<char>) -> bool {
    [left, right].into_iter().all(|c| c.is_some_and(|c| c.is_alphabetic() && !is_unspaced(c)))
}
