//! The words before a value, back to the start of their cell or clause.

use std::ops::Range;

use crate::evidence::document::Document;
use crate::text::{currencies, is_abbreviation, is_conjunction, is_preposition, is_small_word};

/// The most bytes from a name to its value. Columns may be far apart.
const FARTHEST_NAME: usize = 400;
/// The most words of a name in a sentence, and in a cell or before a colon.
const WORDS_IN_PROSE: usize = 7;
const WORDS_IN_FIELD: usize = 14;

#[derive(Default)]
pub(in crate::evidence) struct Lead {
    pub words: Range<usize>,
    /// "Due" in "Due: on receipt, sent 4 May".
    pub before_colon: Range<usize>,
    /// It has a word that names something, unlike "of", "EUR" or words in brackets.
    pub has_content: bool,
    /// Its last word is such a one.
    pub ends_in_content: bool,
    /// A colon or a cell's edge leads from it to the value.
    pub is_field: bool,
    pub is_in_other_cell: bool,
    /// A preposition or a point stands between it and the value.
    pub is_loose: bool,
    /// It begins a clause or a cell, so no earlier words reach the value.
    pub is_cut_off: bool,
    /// Where the bracket opens that the value is in.
    pub bracket: Option<usize>,
}

impl Lead {
    /// Whether a preposition leads to its value, which may then be part of a longer name, as the 2 of
    /// `Total for 2 nights: 180.00` is.
    pub(super) fn ends_in_preposition(&self, document: &Document) -> bool {
        let mut last_words = document.words(self.words.clone()).rev().take(2);
        self.is_loose || !self.is_field && last_words.any(|it| is_preposition(document.get(it)))
    }
}

/// The words at the end of `bytes`, after which a value stands in `cell`.
pub(in crate::evidence) fn before(document: &Document, bytes: Range<usize>, cell: usize) -> Lead {
    let (structure, bytes) = (document.structure(), document.tail(bytes, FARTHEST_NAME));
    let has_lines = structure.line_of(structure.cell(cell)).is_declared;
    let mut lead = Lead { words: bytes.end..bytes.end, is_cut_off: true, ..Lead::default() };
    let (mut words, mut depth) = (document.words(bytes.clone()).rev(), 0_usize);
    // The words so far. A code such as `RE-41-B` is one.
    let mut count = 0;
    for run in 0..2 * WORDS_IN_FIELD {
        let word = words.next();
        let from = word.as_ref().map_or(bytes.start, |word| word.end);
        let gap = document.get(from..lead.words.start);
        let text = word.clone().map_or("", |word| document.get(word));
        let (mut is_edge, mut has_colon) = (has_pair(gap, b"  "), false);
        for (at, byte) in gap.bytes().enumerate().rev() {
            match byte {
                b'\t' | b'|' => is_edge = true,
                b':' | b'=' => has_colon = true,
                b'\n' if has_lines && !gap.contains('|') => return lead,
                b')' => depth += 1,
                b'(' if depth == 0 => return Lead { bracket: Some(from + at), ..lead },
                b'(' => depth -= 1,
                _ => {}
            }
        }
        if lead.has_content && (is_edge || has_colon) {
            if !is_edge && !lead.is_field {
                lead.before_colon = before(document, bytes.start..lead.words.start, cell).words;
            }
            break;
        }
        lead.is_field |= is_edge || has_colon;
        lead.is_in_other_cell |= is_edge;
        let is_prose = depth == 0 && !lead.is_in_other_cell;
        count += usize::from(run > 0 && gap.contains(char::is_whitespace));
        let most = if lead.is_field { WORDS_IN_FIELD } else { WORDS_IN_PROSE };
        if count == most
            || has_pair(gap, b"; ")
            || is_prose && (ends_clause(gap, text, count) || !lead.is_field && is_conjunction(text))
        {
            break;
        }
        let Some(word) = word else { return Lead { is_cut_off: false, ..lead } };
        if run == 0 {
            lead.is_loose = !lead.is_field && is_preposition(text) || has_pair(gap, b". ");
            (lead.words.end, lead.ends_in_content) = (word.end, has_content(text));
        }
        lead.words.start = word.start;
        lead.has_content = lead.has_content || depth == 0 && has_content(text);
    }
    lead
}

/// A point after a short word ends no sentence if few words follow: "incl. VAT 11.90".
fn ends_clause(gap: &str, word_before: &str, words_after: usize) -> bool {
    let may_abbreviate = || {
        (1..=4).contains(&word_before.chars().count()) && words_after <= 2
            || is_abbreviation(word_before)
    };
    let is_point = has_pair(gap, b". ") && !has_pair(gap, b"..") && !gap.contains(':');
    has_pair(gap, b", ") || gap.contains(['!', '?']) || is_point && !may_abbreviate()
}

/// For a gap of a few bytes, where `str::contains` takes longer to prepare than to search.
fn has_pair(gap: &str, pair: &[u8; 2]) -> bool {
    gap.as_bytes().windows(2).any(|own| own == pair)
}

pub(in crate::evidence) fn has_content(word: &str) -> bool {
    word.len() > 2
        && !word.contains(char::is_numeric)
        && !is_small_word(word)
        && (word.len() > 3 || currencies().binary_search_by_key(&word, |row| row.code).is_err())
}
