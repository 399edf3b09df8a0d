//! A source as lines, cells and figures.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use smallvec::SmallVec;

use crate::evidence::{Figure, Locale, Source};
use crate::text::{Index, is_function_word, is_linking_word};

/// The cells of one line. A wrapped row cuts the same line many times, so a few need no allocation.
pub(super) type Cells = SmallVec<[Range<usize>; 8]>;

/// A stretch of one of the documents. Places sort in the order of reading.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::evidence) struct Place {
    pub document: usize,
    pub start: usize,
    pub end: usize,
}

pub(in crate::evidence) struct Document<'a> {
    pub text: &'a str,
    number: usize,
    index: &'a Index,
    line_starts: OnceCell<Vec<usize>>,
    /// The line that was last asked for. The next offset is mostly in it too.
    latest_line: Cell<usize>,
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
    pub fn new(number: usize, source: &'a Source, locale: Option<Locale>) -> Self {
        let index = source.index(source.locale.or(locale));
        Self {
            text: &source.text,
            number,
            index,
            line_starts: OnceCell::new(),
            latest_line: Cell::new(0),
        }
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
        let starts = self.line_starts();
        if !matches!(starts.get(self.latest_line.get()..), Some(&[start, next, ..]) if (start..next).contains(&offset))
        {
            self.latest_line
                .set(starts.partition_point(|&start| start <= offset).saturating_sub(1));
        }
        self.latest_line.get()
    }

    /// A line's bytes, without its line break.
    pub fn line(&self, number: usize) -> Option<Range<usize>> {
        let start = *self.line_starts().get(number)?;
        let end = self.line_starts().get(number + 1).map_or(self.text.len(), |next| next - 1);
        let has_return = start < end && self.text.as_bytes().get(end - 1) == Some(&b'\r');
        Some(start..end - usize::from(has_return))
    }

    /// The line or lines of `bytes`, but no more than `reach` bytes on either side.
    pub fn around(&self, bytes: Range<usize>, reach: usize) -> Range<usize> {
        let line = |offset| self.line(self.line_of(offset)).unwrap_or(offset..offset);
        let boundary =
            |at: usize| (0..=at).rev().find(|&at| self.text.is_char_boundary(at)).unwrap_or(0);
        boundary(line(bytes.start).start.max(bytes.start.saturating_sub(reach)))
            ..boundary(line(bytes.end).end.min(bytes.end + reach)).max(bytes.end)
    }

    /// As [`around`](Self::around), with the line before and after it where a sentence runs on.
    pub fn sentence_around(&self, bytes: Range<usize>, reach: usize) -> Range<usize> {
        let (own, number) = (self.around(bytes.clone(), reach), self.line_of(bytes.start));
        let joined = |upper: usize| {
            let (upper, lower) = (self.line(upper)?, self.line(upper + 1)?);
            let is_short = upper.len().max(lower.len()) <= reach;
            (is_short && runs_on(self.get(upper.clone()), self.get(lower.clone())))
                .then_some(upper.start..lower.end)
        };
        number.checked_sub(1).and_then(joined).map_or(own.start, |both| both.start)
            ..joined(number).map_or(own.end, |both| both.end)
    }

    pub fn is_blank(&self, number: usize) -> bool {
        self.line(number).is_none_or(|line| self.get(line).trim_start().is_empty())
    }

    /// The cells of a line, trimmed.
    pub fn cells(&self, line: Range<usize>) -> Cells {
        self.cells_by(line.clone(), separator(self.get(line)))
    }

    /// With no separator, runs of spaces part the cells. One inside quotation marks parts nothing.
    pub fn cells_by(&self, line: Range<usize>, separator: Option<char>) -> Cells {
        let (text, mut is_quoted) = (self.get(line), false);
        let Some(separator) = separator else {
            let cells = text.split("  ").map(str::trim).filter(|cell| !cell.is_empty());
            return cells.map(|cell| self.range_of(cell)).collect();
        };
        let has_quotes = matches!(separator, ',' | ';') && text.matches('"').count() % 2 == 0;
        let cells = text.split(|c| {
            is_quoted ^= c == '"' && has_quotes;
            c == separator && !is_quoted
        });
        cells.map(|cell| self.range_of(cell.trim().trim_matches('"'))).collect()
    }

    /// From the first of some slices of the text to the last.
    pub fn range_of_all(&self, parts: &[&str]) -> Option<Range<usize>> {
        Some(self.range_of(parts.first()?).start..self.range_of(parts.last()?).end)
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

/// A bar, a tab, a semicolon, or the comma of CSV: one that no space follows and that is in no number.
pub(super) fn separator(line: &str) -> Option<char> {
    let is_csv = || {
        let mut commas = line.split(',').zip(line.split(',').skip(1));
        let is_in_number =
            |a: &str, b: &str| a.ends_with(char::is_numeric) && b.starts_with(char::is_numeric);
        !line.contains("  ")
            && commas.any(|(a, b)| !b.is_empty() && !b.starts_with(' ') && !is_in_number(a, b))
    };
    ['|', '\t', ';']
        .into_iter()
        .find(|&mark| line.contains(mark))
        .or_else(|| is_csv().then_some(','))
}

/// Whether a line of prose goes on in the next: "we need 8" above "pages", "the total is" above "$9".
fn runs_on(upper: &str, lower: &str) -> bool {
    let upper = upper.trim();
    let is_prose = words(upper).nth(2).is_some()
        && upper.ends_with(char::is_alphanumeric)
        && !upper.contains([':', '|', '\t'])
        && ![upper, lower].iter().any(|line| line.contains("  "))
        && !lower.contains(':');
    let last = upper.rsplit(' ').next().filter(|word| word.starts_with(char::is_lowercase));
    is_prose
        && (lower.starts_with(char::is_lowercase)
            || last.is_some_and(|word| is_function_word(word) || is_linking_word(word)))
}

/// Whether a text has a long word, or one like "Tea" that is no code.
pub(super) fn has_name(text: &str) -> bool {
    let has_letter = text.bytes().any(|byte| byte >= b'A');
    has_letter
        && words(text).any(|word| {
            let mut rest = word.chars().skip(2);
            rest.next().is_some_and(|third| third.is_lowercase() || rest.next().is_some())
        })
}

/// Whether a text ends with a word like "Sent" or "Customer:", which labels what follows.
pub(super) fn ends_with_name(text: &str) -> bool {
    let last = text.trim_end_matches([' ', ':']).rsplit(' ').next().unwrap_or_default();
    last.starts_with(char::is_uppercase)
        && last.chars().all(char::is_alphabetic)
        && has_long_word(last)
        && !is_function_word(last)
}

/// The runs of letters in a text.
pub(super) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// Whether a text has a word that is longer than a unit or a currency's code.
pub(super) fn has_long_word(text: &str) -> bool {
    words(text).any(|word| word.chars().nth(3).is_some())
}
