//! Where a label's phrases stand in a text.

use std::ops::Range;

use crate::debug_checks::count_steps;
use crate::text::chars::{is_dash, is_invisible, is_unspaced};

/// The most spaces and hyphens that a phrase's one space matches. More would part two columns.
const WIDEST_SPACE: usize = 3;

/// Some phrases, in lower case and sorted by their first characters.
pub(super) struct Phrases<'p>(Vec<Phrase<'p>>);

struct Phrase<'p> {
    first: char,
    text: &'p str,
    /// It was written as `*rechnung`.
    may_end_a_word: bool,
}

impl<'p> Phrases<'p> {
    pub fn new(phrases: impl Iterator<Item = &'p str>) -> Self {
        let phrase = |written: &'p str| {
            let text = written.trim_start_matches('*').trim();
            let may_end_a_word = written.starts_with('*');
            Some(Phrase { first: lower(text.chars().next()?), text, may_end_a_word })
        };
        let mut all: Vec<_> = phrases.filter_map(phrase).collect();
        all.sort_unstable_by_key(|phrase| phrase.first);
        Self(all)
    }

    /// Each place where one of them stands as whole words, in any case. The longest wins.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = Vec::<Range<usize>>::new();
        let mut may_begin = [false; 256];
        for Phrase { first, .. } in &self.0 {
            let bytes = [*first, first.to_ascii_uppercase()].map(|c| usize::from(c as u8));
            for byte in if first.is_ascii() { bytes.into() } else { Vec::from_iter(0xC0..256) } {
                may_begin.get_mut(byte).into_iter().for_each(|it| *it = true);
            }
        }
        let starts = text.bytes().enumerate().take(if self.0.is_empty() { 0 } else { text.len() });
        for (start, _) in
            starts.filter(|&(_, byte)| may_begin.get(usize::from(byte)) == Some(&true))
        {
            let Some((before, rest)) = text.split_at_checked(start) else { continue };
            if found.last().is_some_and(|last| start < last.end) {
                continue;
            }
            let first = rest.chars().next().map(lower);
            let from = self.0.partition_point(|phrase| Some(phrase.first) < first);
            let is_inside = is_inside_word(before, first);
            let fitting = self.0.iter().skip(from).take_while(|phrase| Some(phrase.first) == first);
            let fitting = fitting.filter(|phrase| phrase.may_end_a_word || !is_inside);
            let longest = fitting.filter_map(|phrase| length(rest, phrase.text)).max();
            found.extend(longest.map(|length| start..start + length));
        }
        found
    }
}

/// "Subtotal" and "Sub-total" are other words than "total".
fn is_inside_word(before: &str, first: Option<char>) -> bool {
    let mut earlier = before.chars().rev().take(8).filter(|&c| !is_invisible(c));
    let last = earlier.next();
    joins(if last == Some('-') { earlier.next() } else { last }, first)
}

/// The bytes that `phrase` takes at the start of `text`.
fn length(text: &str, phrase: &str) -> Option<usize> {
    count_steps(1);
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
    let is_whole = !joins(phrase.chars().next_back(), next.map(|(_, c)| c));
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
