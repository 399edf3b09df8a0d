//! Compares text that must stand in its quote as it is.

use std::ops::Range;

use super::fold::{Folded, Folding, Spaces, mask};
use super::groups::{is_one_identifier, stands_whole};
use super::occurrences::is_same_name;
use super::search::{self, Wanted};
use super::sought::Sought;
use super::token_boundaries::split;
use super::{Mention, Passage, Stated};
use crate::types::{Iban, Identifier, Name, Verbatim, is_blank};

/// Characters by which a value may reach past a quote that cuts it. A source may have no spaces.
const LONGEST_TOKEN: usize = 120;
/// How many times as long as its place a value may be, through spaces and decomposed letters. A
/// longer one is not read, or each of its many short quotes would cost its whole length.
const MOST_GROWTH: usize = 8;

/// The text must stand in the quote as a whole token. Another token that differs from it only in
/// its digits is a rival.
impl<T: AsRef<str>> Stated for Verbatim<T> {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        let spaces = if passage.fold { Spaces::Single } else { Spaces::Kept };
        Some(mentions(self.0.as_ref(), passage, spaces))
    }
}

/// As [`Verbatim`], but the spaces that group it do not count.
impl<T: AsRef<str>> Stated for Identifier<T> {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        Some(mentions(self.0.as_ref(), passage, Spaces::Dropped))
    }
}

/// As [`Verbatim`], but its letter case and separators do not count.
impl<T: AsRef<str>> Stated for Name<T> {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        let as_text = mentions(self.0.as_ref(), passage, Spaces::AsInNames);
        match Sought::of_name(self.0.as_ref()) {
            Some(sought) if !as_text.contains(&Mention::Same) => passage.compare(sought),
            _ => Some(as_text),
        }
    }
}

impl Stated for Iban {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        Identifier(self.as_str()).mentions(passage)
    }
}

fn mentions(value: &str, passage: &Passage, spaces: Spaces) -> Vec<Mention> {
    let (source, quote) = (passage.source, &passage.quote);
    let around = widened(source, quote);
    if value.len() / MOST_GROWTH > around.len() || is_blank(value) {
        return Vec::new();
    }
    let in_source = |range: &Range<usize>| around.start + range.start..around.start + range.end;
    let counts = |range: &Range<usize>| {
        let range = in_source(range);
        range.start < quote.end && quote.start < range.end && stands_whole(source, &range)
    };
    let mut is_partial = false;
    let mut find = |text: &Folded, needle: String| {
        let all = search::folded(text, &[needle], Wanted::DisjointWhere(&counts));
        is_partial |= all.iter().any(|matches| matches.is_partial);
        let ranges = all.iter().flat_map(|matches| &matches.ranges).map(in_source);
        let is_one = |range: &_| spaces != Spaces::Dropped || is_one_identifier(source, range);
        ranges.filter(is_one).collect::<Vec<_>>()
    };

    let form = Folding { typography: passage.fold, spaces };
    let (text, needle) =
        (Folded::in_form(split(source, around.clone()).1, form), form.needle(value));
    let shape = needle.contains(|c: char| c.is_ascii_digit()).then(|| mask(&needle));
    let mut same = find(&text, needle);
    same.retain(|it| {
        spaces != Spaces::AsInNames || is_same_name(split(source, it.clone()).1, value)
    });
    let mut rivals = shape.map(|shape| find(&text.masked(), shape)).unwrap_or_default();
    rivals.retain(|range| same.binary_search_by_key(&range.start, |same| same.start).is_err());

    let rivals = rivals.into_iter().map(|range| Mention::Other(split(source, range).1.into()));
    let unread =
        is_partial.then(|| Mention::Unclear("it is too repetitive to read in full".into()));
    same.first().map(|_| Mention::Same).into_iter().chain(rivals).chain(unread).collect()
}

/// The quote, with all that touches it up to the next whitespace.
fn widened(source: &str, quote: &Range<usize>) -> Range<usize> {
    fn reach(edge: Option<char>, outward: impl Iterator<Item = char>) -> usize {
        let limit = if edge.is_some_and(char::is_whitespace) { 0 } else { LONGEST_TOKEN };
        outward.take(limit).take_while(|c| !c.is_whitespace()).map(char::len_utf8).sum()
    }
    let (before, text, after) = split(source, quote.clone());
    quote.start - reach(text.chars().next(), before.chars().rev())
        ..quote.end + reach(text.chars().next_back(), after.chars())
}
