//! Evens out what PDFs and word processors do to text, and remembers where everything was.

use std::iter::once;
use std::ops::Range;

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// A text in NFC, with one space for each run of whitespace, and plain quotation marks and dashes.
#[derive(Clone)]
pub(super) struct Folded {
    pub text: String,
    /// The stretches that changed, in order. Between them, both texts advance alike.
    edits: Vec<Edit>,
}

#[derive(Clone)]
struct Edit {
    folded: Range<usize>,
    original: Range<usize>,
}

/// The folded text alone.
pub(super) fn fold(original: &str) -> String {
    fold_noting(original, |_| {})
}

fn fold_noting(original: &str, mut note: impl FnMut(Edit)) -> String {
    let (mut text, mut rest) = (String::with_capacity(original.len()), original);
    while !rest.is_empty() {
        let (unchanged, tail) = rest.split_at(plain_prefix(rest.as_bytes()));
        text.push_str(unchanged);
        let (unit, tail) = tail.split_at(unit_length(tail));
        let (from, end) = (text.len(), original.len() - tail.len());
        match unit.starts_with(char::is_whitespace) {
            true => text.push(' '),
            false if is_nfc_quick(unit.chars()) == IsNormalized::Yes => {
                text.extend(unit.chars().map(plain))
            }
            false => text.extend(unit.nfc().map(plain)),
        }
        // One byte in place of another moves nothing.
        if text.get(from..) != Some(unit) && unit.len() > 1 {
            note(Edit { folded: from..text.len(), original: end - unit.len()..end });
        }
        rest = tail;
    }
    text
}

impl Folded {
    pub fn new(original: &str) -> Self {
        let mut edits = Vec::new();
        Self { text: fold_noting(original, |edit| edits.push(edit)), edits }
    }

    /// The stretch of the original that a stretch of the folded text stands for.
    pub fn original(&self, folded: Range<usize>) -> Range<usize> {
        self.offset(folded.start, |edit| edit.start)..self.offset(folded.end, |edit| edit.end)
    }

    fn offset(&self, at: usize, inside: impl Fn(&Range<usize>) -> usize) -> usize {
        let before = self.edits.partition_point(|edit| edit.folded.start < at);
        match before.checked_sub(1).and_then(|last| self.edits.get(last)) {
            None => at,
            Some(edit) if at < edit.folded.end => inside(&edit.original),
            Some(edit) => edit.original.end + (at - edit.folded.end),
        }
    }
}

/// How many bytes are ASCII that folding keeps. The last before anything else is left out, since an
/// accent or more whitespace may follow it.
fn plain_prefix(bytes: &[u8]) -> usize {
    let is_kept = |pair: &&[u8]| match **pair {
        [b' ', next] => next.is_ascii_graphic(),
        [byte, next] => byte.is_ascii_graphic() && next.is_ascii(),
        _ => false,
    };
    bytes.windows(2).take_while(is_kept).count()
}

/// The length of the first run of whitespace, or of the first character with those that attach to it.
fn unit_length(text: &str) -> usize {
    let is_space = text.starts_with(char::is_whitespace);
    let continues = |c: char| match is_space {
        true => c.is_whitespace(),
        false => {
            canonical_combining_class(c) != 0
                || (!c.is_whitespace() && is_nfc_quick(once(c)) != IsNormalized::Yes)
        }
    };
    text.char_indices().skip(1).find(|&(_, c)| !continues(c)).map_or(text.len(), |(at, _)| at)
}

pub(super) fn plain(c: char) -> char {
    match c {
        '‘' | '’' | '‚' | '‛' | '‹' | '›' => '\'',
        '“' | '”' | '„' | '‟' | '«' | '»' => '"',
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        _ => c,
    }
}
