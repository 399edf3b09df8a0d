//! Identifiers that are printed in groups, such as IBANs, card numbers and telephone numbers.
//!
//! A space also parts two columns, so it is the shape of the groups that tells one from the other:
//! `4111 1111 1111 1111` is one identifier, and `4711 2 100` is three numbers.

use std::iter::successors;
use std::ops::Range;

use smol_str::SmolStr;

use super::fold::is_line_break;
use super::token_boundaries::{gap_at, is_whole, split, splits_token, word_length};
use crate::text::chars::is_invisible;
use crate::types::modulo_97;

/// The groups of the longest IBAN, and the characters of the shortest, by ISO 13616.
const MOST_GROUPS: usize = 9;
const SHORTEST_IBAN: usize = 15;
/// Bytes past which a text is no grouped number.
const LONGEST_NUMBER: usize = 64;

/// Whether a stretch of the text cuts neither a token nor a grouped identifier.
pub(super) fn stands_whole(text: &str, range: &Range<usize>) -> bool {
    if !is_whole(text, range) {
        return false;
    }
    let value = split(text, range.clone()).1;
    ![range.start, range.end].iter().any(|&at| splits_groups(text, at, value))
}

/// Whether all whitespace in a stretch merely groups it. A line break, a tab or a wide gap parts
/// two values, unless the identifier plainly goes on: "RE-41⏎2" does not state `RE-412`.
pub(super) fn is_one_identifier(text: &str, range: &Range<usize>) -> bool {
    let (mut at, mut rest) = (range.start, split(text, range.clone()).1);
    while let Some(start) = rest.find(char::is_whitespace) {
        let from_space = rest.split_at(start).1;
        let (space, tail) = from_space.split_at(from_space.len() - from_space.trim_start().len());
        at += start;
        if !(is_narrow(space) || splits_token(text, at) || splits_groups(text, at, "")) {
            return false;
        }
        (at, rest) = (at + space.len(), tail);
    }
    true
}

/// A token of digits and capitals, or of letters with some digit.
struct Group {
    text: SmolStr,
    span: Range<usize>,
    /// One space stands between it and its neighbour on the way to the offset in question.
    is_near: bool,
}

impl Group {
    fn has_digit(&self) -> bool {
        self.text.contains(|c: char| c.is_ascii_digit())
    }

    fn is_number(&self) -> bool {
        self.text.bytes().all(|byte| byte.is_ascii_digit())
    }

    fn starts_iban(&self) -> bool {
        matches!(self.text.as_bytes(), [a, b, b'0'..=b'9', b'0'..=b'9'] if a.is_ascii_alphabetic() && b.is_ascii_alphabetic())
    }
}

/// If the `value` at this edge is itself a number in groups, any further group of digits may belong to it.
fn splits_groups(text: &str, at: usize, value: &str) -> bool {
    let outward = |is_left| {
        let next = move |group: &Group| {
            neighbour(text, if is_left { group.span.start } else { group.span.end }, is_left)
        };
        successors(neighbour(text, at, is_left), next).take(MOST_GROUPS).collect::<Vec<_>>()
    };
    // Only an IBAN goes on past a wide gap, and its groups have four characters.
    let may_join = gap_at(text, at).is_some_and(|gap| {
        let (before, space, _) = split(text, gap);
        let last =
            before.get(before.len() - word_length(before.chars().rev())..).unwrap_or_default();
        is_narrow(space) || last.chars().filter(|&c| !is_invisible(c)).count() == 4
    });
    if !may_join || neighbour(text, at, false).is_none() || neighbour(text, at, true).is_none() {
        return false;
    }
    let left = outward(true);
    if !left.first().is_some_and(|group| group.is_near) && !left.iter().any(Group::starts_iban) {
        return false;
    }
    let right = outward(false);
    splits_iban(&left, &right).unwrap_or_else(|| {
        let (left, right) = (leading(&left, |g| g.is_near), leading(&right, |g| g.is_near));
        splits_fours(left, right) || splits_number(text, left, right, is_grouped_number(value))
    })
}

fn neighbour(text: &str, at: usize, is_left: bool) -> Option<Group> {
    let gap = gap_at(text, at)?;
    let (before, space, after) = split(text, gap.clone());
    let span = match is_left {
        true => gap.start - word_length(before.chars().rev())..gap.start,
        false => gap.end..gap.end + word_length(after.chars()),
    };
    let word = split(text, span.clone()).1;
    let is_group = space.chars().all(|c| c.is_whitespace() || is_invisible(c))
        && word.chars().all(|c| c.is_ascii() || is_invisible(c))
        && (word.contains(|c: char| c.is_ascii_digit()) || !word.contains(char::is_lowercase))
        && !splits_token(text, if is_left { span.start } else { span.end });
    is_group.then(|| Group {
        text: if word.is_ascii() { word.into() } else { word.replace(is_invisible, "").into() },
        span,
        is_near: is_narrow(space),
    })
}

/// The check digits of an IBAN say where it ends, even across lines. `None` if none reaches here.
fn splits_iban(left: &[Group], right: &[Group]) -> Option<bool> {
    let heads = left.iter().enumerate().filter(|(_, group)| group.starts_iban());
    let ends = heads.filter_map(|(head, group)| {
        let rest = left.iter().take(head).rev().chain(right).take(MOST_GROUPS - 1);
        let (mut remainder, mut length, mut end) = (0, 4, None);
        for (count, next) in (1..).zip(rest) {
            if length % 4 != 0 || next.text.len() > 4 {
                break;
            }
            (remainder, length) = (modulo_97(remainder, &next.text), length + next.text.len());
            if length >= SHORTEST_IBAN && modulo_97(remainder, &group.text) == 1 {
                end = Some(count);
            }
        }
        end.filter(|&count| count >= head).map(|count| count > head)
    });
    ends.max()
}

/// Three or more groups of four, of which the last may be shorter.
fn splits_fours(left: &[Group], right: &[Group]) -> bool {
    let is_four = |group: &Group| group.text.len() == 4;
    let (left, fours) = (leading(left, is_four), leading(right, is_four));
    let last = right.get(fours.len()).filter(|group| group.text.len() < 4);
    let before = left.iter().filter(|group| group.has_digit()).count();
    let after = fours.iter().chain(last).filter(|group| group.has_digit()).count();
    let is_label = left.first().is_some_and(|group| !group.has_digit())
        && right.first().is_some_and(Group::starts_iban);
    before > 0 && after > 0 && before + after >= 3 && !is_label
}

/// A telephone number, or three or more groups of digits that are equally long.
fn splits_number(text: &str, left: &[Group], right: &[Group], is_grouped: bool) -> bool {
    let (left, right) = (leading(left, Group::is_number), leading(right, Group::is_number));
    let (Some(nearest), Some(first), [_, ..]) = (left.first(), left.last(), right) else {
        return false;
    };
    let digits: usize = left.iter().chain(right).map(|group| group.text.len()).sum();
    let is_telephone = split(text, first.span.clone()).0.ends_with('+')
        || (first.text.starts_with('0') && (3..=5).contains(&first.text.len()) && digits >= 9);
    let alike = |groups| leading(groups, |group| group.text.len() == nearest.text.len()).len();
    let is_regular = nearest.text.len() > 1 && alike(right) > 0 && alike(left) + alike(right) >= 3;
    is_grouped || is_telephone || is_regular
}

fn is_grouped_number(value: &str) -> bool {
    value.len() <= LONGEST_NUMBER
        && !value.contains(char::is_lowercase)
        && value.split_whitespace().nth(1).is_some()
        && value.split_whitespace().skip(1).all(|group| group.contains(char::is_numeric))
        && value.split_whitespace().filter(|group| group.contains(char::is_numeric)).count() > 1
}

fn leading(groups: &[Group], is_kept: impl Fn(&Group) -> bool) -> &[Group] {
    groups.split_at(groups.iter().take_while(|group| is_kept(group)).count()).0
}

fn is_narrow(space: &str) -> bool {
    let mut seen = space.chars().filter(|&c| !is_invisible(c));
    seen.next().is_some_and(|c| c != '\t' && !is_line_break(c)) && seen.next().is_none()
}
