//! The texts under a label. A text has no edges that would show it, so it must begin right after the
//! label, or at the start of the cell beside it or below it.

use std::ops::Range;

use foldhash::HashMap;

use super::{Fit, Labelled, Words};
use crate::evidence::Figure;
use crate::evidence::document::{Document, Place, touches};
use crate::evidence::names::{self, is_count, is_minor, number_of};
use crate::text::{Unit, is_function_word, is_linking_word};

/// The most bytes from a label to its value, and the most of a value that are read.
const FARTHEST_VALUE: usize = 400;
/// The most words such as "no." between the two.
const MOST_FILLERS: usize = 4;

/// One place of the label, and what its line holds.
struct Field<'a> {
    words: Range<usize>,
    has_colon: bool,
    /// The value in its line, and those below it.
    beside: Option<Labelled<'a>>,
    below: Vec<Labelled<'a>>,
}

pub(super) fn under<'a>(
    document: &Document<'a>,
    words: &Words,
    is_in_row: bool,
) -> Vec<Labelled<'a>> {
    let structure = document.structure();
    let (mut fields, mut ends_cell, mut leading) = (Vec::new(), HashMap::default(), Vec::new());
    for place in &words.places {
        let Some(number) = structure.cell_at(place.start) else { continue };
        let (cell, line) = (structure.cell(number), structure.line_of(structure.cell(number)));
        let end = if line.is_heading && line.is_declared {
            cell
        } else {
            structure.cell(line.cells.end - 1)
        };
        let rest = document.head(place.end..end.bytes.end.max(place.end), FARTHEST_VALUE);
        let start = past_fillers(document, rest.clone());
        let own = names::before(document, cell.bytes.start..place.end, number).words.start;
        if touches(&words.vetoes, &(own.min(place.start)..start.min(cell.bytes.end).max(place.end)))
        {
            continue;
        }
        if let Some(code) = code_after_date(document, place) {
            fields.push(Field {
                words: place.clone(),
                has_colon: false,
                beside: Some(code),
                below: Vec::new(),
            });
            continue;
        }
        let gap = document.get(place.end..start);
        let has_colon = gap.contains([':', '=']);
        let is_apart = start >= cell.bytes.end;
        let beside = value(document, place, start..rest.end, has_colon || is_apart);
        let beside =
            beside.filter(|_| !ends_sentence(gap, document.get(start..rest.end)) || is_apart);
        if is_apart && !(has_colon && beside.is_some()) {
            ends_cell.insert(number, fields.len());
        }
        leading.extend(code_before(document, place, cell.bytes.start));
        fields.push(Field { words: place.clone(), has_colon, beside, below: Vec::new() });
    }
    for cell in structure.cells.iter().take(if ends_cell.is_empty() { 0 } else { usize::MAX }) {
        let is_declared = structure.line_of(cell).is_declared;
        let headings = structure.headings(cell).filter(|_| is_in_row || is_declared);
        let field = cell.above.into_iter().chain(headings).find_map(|above| ends_cell.get(&above));
        if let Some(field) = field.and_then(|&field| fields.get_mut(field)) {
            let is_column = field.has_colon || cell.heading.is_some();
            let start = past_marks(document, cell.bytes.clone());
            let below = value(document, &field.words, start..cell.bytes.end, is_column);
            // Below `Customer Invoice`, the `C-9 A-17` may be two cells that one space parts.
            let lead = structure
                .cell_at(field.words.start)
                .map(|it| structure.cell(it).bytes.start..field.words.start);
            let follows_words = lead.is_some_and(|lead| {
                document.words(document.tail(lead, FARTHEST_VALUE)).next().is_some()
            });
            let has_parts =
                |it: &Labelled| document.get(it.place.bytes()).contains([' ', ',', ';']);
            field.below.extend(below.map(|it| {
                let is_unsure = !is_declared && follows_words && has_parts(&it);
                let has_colon = |cell: usize| {
                    document.get(document.tail(structure.cell(cell).bytes.clone(), 1)) == ":"
                };
                let labels = std::iter::successors(cell.above, |&it| structure.cell(it).above);
                let fit = if labels.take(2).filter(|&it| has_colon(it)).count() == 2 {
                    Fit::Unsure("the label may belong to another value")
                } else if is_unsure {
                    Fit::Unsure("its line may have more columns than it shows")
                } else {
                    it.fit
                };
                Labelled { text_from: cell.bytes.start, fit, ..it }
            }));
        }
    }
    let mut all: Vec<_> = fields.into_iter().flat_map(|field| choose(document, field)).collect();
    // A code before the label may belong to the words before it, so it counts only if no other does.
    if !all.iter().any(|it| it.is_rival) {
        all.append(&mut leading);
    }
    all.sort_by_key(|it| (it.place, it.fit));
    all.dedup_by_key(|it| it.place);
    all
}

/// With a text beside the label and one below it, either may be its value. Only a code is plainly one.
fn choose<'a>(
    document: &Document,
    field: Field<'a>,
) -> impl Iterator<Item = Labelled<'a>> + use<'a> {
    let Field { mut beside, mut below, .. } = field;
    let is_code = |it: &Labelled| is_code(document, it.place);
    match beside.as_ref().map(is_code).zip(below.first().map(is_code)) {
        Some((true, false)) => below.clear(),
        Some((false, true)) => beside = None,
        Some(_) => {
            let unsure = Fit::Unsure("a text stands both beside its label and below it");
            beside.iter_mut().chain(&mut below).for_each(|it| it.fit = unsure);
        }
        None => {}
    }
    beside.into_iter().chain(below)
}

/// What stands at the start of `bytes`, up to the end of its cell or clause, unless it is another label.
/// `is_field` says that it is a value, and not just the sentence going on.
fn value<'a>(
    document: &Document,
    label: &Range<usize>,
    bytes: Range<usize>,
    is_field: bool,
) -> Option<Labelled<'a>> {
    let rest = document.get(document.head(bytes.clone(), FARTHEST_VALUE));
    let length =
        ["  ", "\t", "|", ", ", "; ", ". "].iter().filter_map(|mark| rest.find(mark)).min();
    let text = rest.get(..length.unwrap_or(rest.len()))?.trim_end();
    let is_label = text
        .split_once(':')
        .is_some_and(|(name, value)| !has_digit(name) && !value.starts_with('/'));
    let is_none = ["n/a", "none", "null"].iter().any(|none| text.eq_ignore_ascii_case(none));
    (!text.is_empty() && !is_label).then(|| Labelled {
        place: document.place(bytes.start..bytes.start + text.len()),
        words: label.clone(),
        fit: Fit::Sure,
        is_rival: !is_none && (is_field || begins_with_code(text)),
        figure: None,
        text_from: label.end,
    })
}

fn past_marks(document: &Document, bytes: Range<usize>) -> usize {
    document
        .words(document.head(bytes.clone(), FARTHEST_VALUE))
        .next()
        .map_or(bytes.end, |word| word.start)
}

/// Where the first word begins that is no filler, as those of "Invoice *(copy) no.* 42" are.
fn past_fillers(document: &Document, bytes: Range<usize>) -> usize {
    let (mut at, mut is_bracketed, mut has_colon) = (bytes.start, false, false);
    for (count, word) in document.words(bytes.clone()).enumerate() {
        let (gap, text) = (document.get(at..word.start), document.get(word.clone()));
        let rest = document.get(word.end..bytes.end);
        has_colon |= gap.contains(':');
        is_bracketed = gap.contains('(') && !has_colon || is_bracketed && !gap.contains(')');
        let is_short = text.chars().count() <= 2 && !has_digit(text) && !is_function_word(text);
        let is_whole = rest.is_empty()
            || rest.starts_with([' ', '\u{a0}', '.', ':', '°', '#', '\t', '\r', '\n']);
        let is_filler = is_whole
            && (is_linking_word(text) || is_short && !has_colon && !is_code_prefix(text, rest));
        let is_aside = is_bracketed && rest.contains(')');
        if count == MOST_FILLERS || !is_filler && !is_aside {
            return word.start;
        }
        at = word.end;
    }
    bytes.end
}

/// The "RE" of "Invoice RE 42".
fn is_code_prefix(word: &str, rest: &str) -> bool {
    word.len() == 2 && word.bytes().all(|byte| byte.is_ascii_uppercase()) && rest.starts_with(' ')
}

/// In "Thanks for the invoice. Ames will pay", the label has no value.
fn ends_sentence(gap: &str, rest: &str) -> bool {
    gap.starts_with([';', '!', '?'])
        || gap.starts_with(", ")
        || gap.starts_with(". ") && !gap.contains(':') && !begins_with_code(rest)
}

/// The code of "the RE-42 invoice", but not that of "Customer C-9 Invoice".
fn code_before<'a>(
    document: &Document,
    label: &Range<usize>,
    start: usize,
) -> Option<Labelled<'a>> {
    let lead = document.get(document.tail(start..label.start, FARTHEST_VALUE)).strip_suffix(' ')?;
    let mut words = lead.rsplit(' ');
    let code =
        words.next().filter(|code| has_digit(code) && code.ends_with(char::is_alphanumeric))?;
    let is_named =
        words.next().is_some_and(|word| word.len() > 3 && word.starts_with(char::is_uppercase));
    let bytes = label.start - 1 - code.len()..label.start - 1;
    let found = value(document, label, bytes.clone(), false).filter(|_| !is_named)?;
    Some(Labelled { text_from: bytes.start, ..found })
}

/// The code of "Invoice of 4 May no. 42", also with each part in a line of its own.
fn code_after_date<'a>(document: &Document, label: &Range<usize>) -> Option<Labelled<'a>> {
    let rest = document.head(label.end..document.values.len().max(label.end), FARTHEST_VALUE);
    let start = past_fillers(document, rest.clone());
    let date = document.figures_in(&(start..start + 1)).iter().find(|it| it.date().is_some())?;
    let marker = document
        .words(date.span.end..rest.end)
        .next()
        .filter(|it| is_linking_word(document.get(it.clone())))?;
    let start = document.words(marker.end..rest.end).next()?.start;
    let structure = document.structure();
    let code =
        value(document, label, start..structure.cell(structure.cell_at(start)?).bytes.end, false)?;
    Some(Labelled { text_from: marker.end, ..code })
        .filter(|it| it.is_rival && is_code(document, it.place))
}

/// Whether a text is like `A-17` or `RE 42`, and is no date or amount.
pub(super) fn is_code(document: &Document, place: Place) -> bool {
    let mut words = document.get(place.bytes()).split(char::is_whitespace);
    let first = words.next().unwrap_or_default();
    let is_other = |figure: &&Figure| {
        figure.span.end >= place.start + first.len()
            && !is_minor(figure)
            && match number_of(figure) {
                Some(number) => number.last_digits == 2 || number.unit != Unit::None,
                // `20270104` may as well be a code.
                None => {
                    figure.date().is_some()
                        && !document.get(figure.bytes()).bytes().all(|it| it.is_ascii_digit())
                }
            }
    };
    (has_digit(first) || first.len() <= 3 && words.next().is_some_and(has_digit))
        && !document
            .figures_in(&(place.start.saturating_sub(1)..place.start + 1))
            .iter()
            .any(is_other)
}

/// Whether a text leaves out the rest of a code, as "RE" does in "No.: RE 42".
pub(super) fn is_cut(document: &Document, whole: &Labelled, own: Place) -> bool {
    let rest = own.end..whole.place.end.max(own.end);
    let is_other_field = document.figures_in(&rest).iter().any(|it| !is_minor(it) && !is_count(it));
    let has_long_word = |word: Range<usize>| word.len() > 3 && !has_digit(document.get(word));
    document.get(rest).strip_prefix(char::is_whitespace).is_some_and(begins_with_code)
        && !is_other_field
        && !document.words(whole.place.bytes()).any(has_long_word)
}

/// The words before a text in its line, and those above it if it begins its cell.
pub(super) fn names_at(document: &Document, start: usize) -> Vec<Range<usize>> {
    let structure = document.structure();
    let Some(number) = structure.cell_at(start) else { return Vec::new() };
    let cell = structure.cell(number);
    let line = structure.cell(structure.line_of(cell).cells.start).bytes.start;
    let earlier = document.figures_in(&document.tail(line..start, FARTHEST_VALUE)).iter().rev();
    let free = earlier.filter(|it| !is_minor(it)).map(|it| it.span.end).find(|&end| end < start);
    let lead = names::before(document, free.unwrap_or(line)..start, number);
    let above = cell
        .above
        .or(cell.heading)
        .filter(|_| lead.words.end <= cell.bytes.start || lead.words.is_empty());
    [lead.words]
        .into_iter()
        .chain(above.map(|cell| document.head(structure.cell(cell).bytes.clone(), FARTHEST_VALUE)))
        .collect()
}

fn begins_with_code(text: &str) -> bool {
    has_digit(text.split(char::is_whitespace).next().unwrap_or_default())
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}
