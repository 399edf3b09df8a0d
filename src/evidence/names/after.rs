//! The words after a number: "8 *pages*", "a $50 *deposit*", "$45 *in total*".

use std::ops::Range;

use smallvec::SmallVec;

use super::before::Lead;
use super::{Named, is_count, is_minor, number_of};
use crate::evidence::document::Document;
use crate::text::{is_conjunction, is_linking_word, is_small_word};

const LONGEST_NOUN: usize = 160;
/// The words that surely name a count, as in "two economy tickets", and those that may. Past the
/// second, they do so only up to the first plural: "3 round trip tickets", but not "8 branches need pages".
const NEAR_WORDS: usize = 2;
const FAR_WORDS: usize = 5;

#[derive(Default)]
pub(super) struct Noun {
    pub near: Range<usize>,
    pub far: Range<usize>,
    pub remark: Range<usize>,
    /// It is longer than a unit, so the number needs no name from above.
    pub is_name: bool,
    /// It counts only if no words stand before the number: `9.00 TOTAL`, but not `Tea 2.50 Total 9.00`.
    pub needs_a_start: bool,
    first_end: usize,
    ends_in_link: bool,
    next: Next,
}

/// What the next figure has of these words.
#[derive(Clone, Copy, Default, PartialEq)]
enum Next {
    #[default]
    Nothing,
    /// They lead up to it, and it has no noun: "8 pages $500".
    All,
    /// They lead up to it, and it has a noun too: "2 rooms 5 nights".
    Rest,
    /// As `Rest`, where the first word is plainly this number's: "8 branches need 12 pages".
    LaterWords,
}

impl Noun {
    /// Where the words end that only this number has.
    pub fn takes_until(&self, lead: &Lead) -> usize {
        match self.next {
            Next::Nothing => self.near.end.max(self.far.end),
            // "The total for 3 nights is $45".
            _ if lead.is_loose && self.ends_in_link => self.near.end.max(self.far.end),
            Next::Rest if lead.ends_in_content || lead.is_field => 0,
            Next::Rest | Next::LaterWords => self.first_end,
            Next::All => 0,
        }
    }
}

/// Gives each number of a line its noun, from the last to the first.
pub(super) fn find_nouns(document: &Document, line: &mut [Named]) {
    let structure = document.structure();
    let is_alone = line.iter().filter(|it| !is_minor(it.figure)).count() == 1;
    // The next figure: where it begins, whether it is a count, and whether a noun follows it.
    let (mut next, mut ends_in_figure) = (None::<(usize, bool, bool)>, false);
    for named in line.iter_mut().rev() {
        let (figure, cell) = (named.figure, structure.cell(named.cell));
        let cells = &structure.line_of(cell).cells;
        // In `9.00   TOTAL`, the noun has a cell of its own.
        let leads_line = is_alone && cells.len() == 2 && named.cell == cells.start;
        let leads_line = leads_line && cell.bytes == figure.span && cell.heading.is_none();
        let own = if leads_line {
            structure.cell(named.cell + 1).bytes.clone()
        } else {
            figure.span.end..cell.bytes.end
        };
        let end = next.map_or(own.end, |(start, ..)| start.min(own.end)).max(own.start);
        let bytes = document.head(own.start..end, LONGEST_NOUN);
        let is_followed = next.is_some_and(|(start, ..)| start == bytes.end);
        if number_of(figure).is_some() && !bytes.is_empty() {
            named.noun = noun(document, bytes, is_count(figure), is_followed);
        }
        if is_minor(figure) {
            named.noun.near.end = named.noun.near.end.min(named.noun.first_end);
            named.noun.far = 0..0;
            continue;
        }
        let noun = &mut named.noun;
        let (_, is_next_count, has_next_noun) = next.unwrap_or_default();
        // `Rooms 2 Guests 5` ends with a figure, so each word names the one after it.
        let is_series = noun.next != Next::Nothing && is_next_count == is_count(figure);
        noun.needs_a_start |= is_series && ends_in_figure;
        ends_in_figure = noun.near.is_empty() || is_series && ends_in_figure;
        if noun.next != Next::Nothing && !has_next_noun {
            noun.next = Next::All;
        }
        next = Some((figure.span.start, is_count(figure), !noun.near.is_empty()));
    }
}

/// `is_followed` says that another figure begins where `bytes` end.
fn noun(document: &Document, bytes: Range<usize>, is_count: bool, is_followed: bool) -> Noun {
    let is_plain =
        |gap: &str| gap.chars().all(|c| " -*+×\u{a0}\r\n".contains(c)) && !gap.contains(" - ");
    let (mut words, mut at) = (SmallVec::<[Range<usize>; FAR_WORDS]>::new(), bytes.start);
    let mut stop = None;
    for word in document.words(bytes.clone()) {
        let (gap, text) = (document.get(at..word.start), document.get(word.clone()));
        if !(is_plain(gap) || words.is_empty() && gap == " (") || words.len() == FAR_WORDS {
            break;
        }
        if is_small_word(text) {
            stop = Some(word);
            break;
        }
        at = word.end;
        words.extend((!text.eq_ignore_ascii_case("x")).then_some(word));
    }
    let (rest, all) = (document.get(at..bytes.end), document.get(bytes.clone()));
    let clause = [", ", "; ", "? ", "! "].iter().filter_map(|mark| all.find(mark)).min();
    let has_remark = clause.is_some() || !is_followed && !all.contains(':');
    let remark = bytes.start..if has_remark {
        bytes.start + clause.unwrap_or(all.len())
    } else {
        bytes.start
    };

    let Some((first, last)) = words.first().zip(words.last()) else {
        let near = stop
            .filter(|_| !is_count)
            .and_then(|word| closing(document, word, bytes.end, is_followed));
        return Noun { near: near.unwrap_or_default(), remark, ..Noun::default() };
    };
    if rest.trim_start().starts_with(':') {
        return Noun::default();
    }
    let is_plural = |word: &Range<usize>| {
        document.get(word.clone()).strip_suffix('s').is_some_and(|stem| !stem.ends_with(['s', 'u']))
    };
    let plural = words.iter().position(is_plural).map_or(0, |at| at + 1);
    let near_words = if is_count { NEAR_WORDS.max(plural) } else { 1 };
    let near = first.start..words.get(near_words - 1).unwrap_or(last).end;
    let is_link = |word: Range<usize>| is_linking_word(document.get(word));
    let is_link = stop.is_some() && document.words(at..bytes.end).all(is_link);
    let next = match is_followed && (is_plain(rest) || is_link) {
        false => Next::Nothing,
        true if is_link || words.len() > 1 => Next::LaterWords,
        true => Next::Rest,
    };
    let text = document.get(first.clone());
    Noun {
        far: if is_count && near.end < last.end { near.start..last.end } else { 0..0 },
        near,
        remark,
        is_name: text.chars().count() > 3,
        needs_a_start: !is_count && text.starts_with(char::is_uppercase),
        first_end: first.end,
        ends_in_link: is_link,
        next,
    }
}

/// A preposition and the one word that ends the clause: "$45 in total".
fn closing(
    document: &Document,
    preposition: Range<usize>,
    end: usize,
    is_followed: bool,
) -> Option<Range<usize>> {
    let word = document.words(preposition.end..end).next()?;
    let rest = document.get(word.end..end);
    let is_last = rest.starts_with([',', '.', ';', '!', '?']) || rest.is_empty() && !is_followed;
    (is_last && !is_conjunction(document.get(preposition.clone())))
        .then_some(preposition.start..word.end)
}
