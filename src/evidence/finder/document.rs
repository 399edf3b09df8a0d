//! A source as lines, cells and figures.

use std::cell::OnceCell;
use std::ops::Range;

use crate::evidence::{Figure, Locale, Source};
use crate::text::Index;

/// A stretch of one of the documents. Places sort in the order of reading.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::evidence) struct Place {
    pub document: usize,
    pub start: usize,
    pub end: usize,
}

pub(in crate::evidence) struct Document<'a> {
    pub id: &'a str,
    pub source: &'a Source,
    pub text: &'a str,
    number: usize,
    index: &'a Index,
    line_starts: OnceCell<Vec<usize>>,
}

impl Place {
    pub fn bytes(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.document == other.document && self.start < other.end && other.start < self.end
    }
}

impl<'a> Document<'a> {
    pub fn new(number: usize, id: &'a str, source: &'a Source, locale: Option<Locale>) -> Self {
        let index = source.index(source.locale.or(locale));
        Self { id, source, text: &source.text, number, index, line_starts: OnceCell::new() }
    }

    pub fn place(&self, bytes: Range<usize>) -> Place {
        Place { document: self.number, start: bytes.start, end: bytes.end }
    }

    pub fn get(&self, bytes: Range<usize>) -> &'a str {
        self.text.get(bytes).unwrap_or_default()
    }

    /// The figures that lie wholly inside `bytes`.
    pub fn figures(&self, bytes: Range<usize>) -> impl Iterator<Item = &'a Figure> + use<'a> {
        self.index.within(self.text, bytes)
    }

    /// The number, from 0, of the line that holds an offset.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset).saturating_sub(1)
    }

    /// A line's bytes, without its line break.
    pub fn line(&self, number: usize) -> Option<Range<usize>> {
        let start = *self.line_starts().get(number)?;
        let end = self.line_starts().get(number + 1).map_or(self.text.len(), |next| next - 1);
        Some(start..end)
    }

    /// The line or lines of `bytes`, but no more than `reach` bytes on either side.
    pub fn around(&self, bytes: Range<usize>, reach: usize) -> Range<usize> {
        let line = |offset| self.line(self.line_of(offset)).unwrap_or(offset..offset);
        let boundary =
            |at: usize| (0..=at).rev().find(|&at| self.text.is_char_boundary(at)).unwrap_or(0);
        boundary(line(bytes.start).start.max(bytes.start.saturating_sub(reach)))
            ..boundary(line(bytes.end).end.min(bytes.end + reach)).max(bytes.end)
    }

    /// The cells of a line, trimmed. Bars, tabs or semicolons part them, or else runs of spaces.
    pub fn cells(&self, line: Range<usize>) -> Vec<Range<usize>> {
        let text = self.get(line.clone());
        let is_csv = !text.contains(", ")
            && !text.contains("  ")
            && text.contains(|c: char| c.is_alphabetic());
        let separator = ["|", "\t", ";"].into_iter().find(|separator| text.contains(separator));
        let separator = separator.or((is_csv && text.matches(',').nth(1).is_some()).then_some(","));
        let cells = text.split(separator.unwrap_or("  ")).map(str::trim);
        let cells = cells.filter(|cell| separator.is_some() || !cell.is_empty());
        cells.map(|cell| self.range_of(cell)).collect()
    }

    /// Where a slice of the text stands in it.
    pub fn range_of(&self, part: &str) -> Range<usize> {
        let start =
            part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr()).min(self.text.len());
        start..start + part.len()
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes).map(|at| at + 1);
            let is_crlf = |at: &usize| bytes.get(at - 1..=*at) == Some(b"\r\n");
            [0].into_iter().chain(breaks.filter(|at| !is_crlf(at))).collect()
        })
    }
}

/// The runs of letters in a text.
pub(super) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// Whether a text has a word that is longer than a unit or a currency's code.
pub(super) fn has_long_word(text: &str) -> bool {
    words(text).any(|word| word.chars().nth(3).is_some())
}
