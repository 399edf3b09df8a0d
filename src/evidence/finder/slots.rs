//! Where a text that belongs to a label begins.

use std::ops::Range;

use super::bond::is_amount;
use super::document::{Document, ends_with_name, has_long_word, words};
use super::headings::Column;
use super::inline::REACH;
use super::phrases;
use crate::evidence::query::LabelWords;
use crate::text::{Value, is_function_word, is_linking_word};

/// The room that a label leaves for its value.
pub(super) struct Slot {
    pub label: Range<usize>,
    /// The value begins here. In "Invoice no. # 42" that is anywhere from "no." to "42".
    pub starts: Range<usize>,
    /// What stands there, up to the end of its cell or clause.
    pub content: Range<usize>,
    /// A colon or a heading says that the content is a value, and not just the sentence going on.
    pub is_explicit: bool,
}

/// The slots of a label, in the order of where they start.
pub(super) fn slots(document: &Document, label: LabelWords, is_in_row: bool) -> Vec<Slot> {
    let (places, vetoes) =
        (phrases::find(document.text, label.words), phrases::find(document.text, label.not));
    let (mut slots, mut leading) = (Vec::new(), Vec::new());
    for place in &places {
        let line = document.around(place.clone(), REACH);
        let after = after(document, place, line.end);
        if phrases::any_in(
            &vetoes,
            place.start..after.as_ref().map_or(place.end, |slot| slot.starts.end),
        ) {
            continue;
        }
        let has_value = after
            .as_ref()
            .is_some_and(|slot| slot.is_explicit || has_digit(first_token(document, slot)));
        slots.extend(after);
        if has_value {
            continue;
        }
        leading.extend(before(document, place, line.start));
        let column = Column::new(document, place.clone()).filter(|column| {
            // "Invoice date" heads no invoice number.
            let rest = document.get(place.end..column.heading.end.max(place.end));
            words(rest).all(is_filler)
                && !phrases::any_in(&vetoes, column.heading.clone())
                && !column.is_stacked()
        });
        let rows = column.iter().flat_map(Column::rows).enumerate();
        let rows = rows.take_while(|(index, (line, _))| {
            *index == 0 || is_in_row && !phrases::any_in(&places, line.clone())
        });
        for cell in rows.filter_map(|(_, (_, cell))| cell) {
            let value =
                document.get(cell.clone()).trim_start_matches(|c: char| !c.is_alphanumeric());
            let is_explicit = column.as_ref().is_some_and(|column| {
                !column.is_alone || document.get(column.heading.clone()).ends_with(':')
            }) && !value.contains(':');
            let content = document.range_of(value);
            slots.push(Slot {
                label: place.clone(),
                starts: cell.start..content.start + 1,
                content,
                is_explicit,
            });
        }
    }
    // A code before the label may belong to the words before it, so it counts only if no other does.
    if !slots.iter().any(|slot| slot.is_filled(document)) {
        slots.append(&mut leading);
    }
    slots.sort_by_key(|slot| slot.starts.start);
    slots
}

impl Slot {
    /// Whether a text that ends at `end` leaves out the rest of a code, as "RE" does in "No.: RE 42".
    pub fn is_cut_at(&self, document: &Document, end: usize) -> bool {
        let rest = document.get(end..self.content.end).strip_prefix(' ').unwrap_or_default();
        let next = rest.split(' ').next().unwrap_or_default();
        let is_other_field = || {
            let mut figures = document.figures(end..self.content.end);
            figures.next().is_some_and(|it| is_amount(it) || !matches!(it.value, Value::Number(_)))
        };
        let is_code = !has_long_word(document.get(self.content.clone()));
        self.is_explicit && is_code && has_digit(next) && !is_other_field()
    }

    /// Whether it plainly holds a value, which is then a rival of any other.
    pub fn is_filled(&self, document: &Document) -> bool {
        let content = document.get(self.content.clone());
        let is_none = ["n/a", "none", "null"].iter().any(|none| content.eq_ignore_ascii_case(none));
        !content.is_empty()
            && !is_none
            && (self.is_explicit || has_digit(first_token(document, self)))
    }
}

fn after(document: &Document, label: &Range<usize>, end: usize) -> Option<Slot> {
    let mut rest = document.get(label.end..end);
    let is_ended = rest.starts_with([',', ';', '!', '?'])
        || rest.starts_with(". ")
            && !rest.starts_with(".  ")
            && !rest.trim_start_matches(['.', ' ']).split(' ').next().is_some_and(has_digit);
    if is_ended && !rest.get(1..).is_some_and(|cell| cell.starts_with(char::is_alphanumeric)) {
        return None;
    }
    for _ in 0..4 {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let word = words(rest).next().filter(|word| rest.starts_with(word)).unwrap_or_default();
        let after = rest.get(word.len()..).unwrap_or_default();
        let is_token = after.starts_with([' ', '.', ':', '°', '#', '\t']);
        if word.is_empty()
            || !is_token
            || !is_filler(word)
            || document.get(label.end..document.range_of(rest).start).contains(':')
                && !is_linking_word(word)
        {
            break;
        }
        rest = after;
    }
    let rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
    let length =
        ["  ", "\t", "|", ", ", "; ", ". "].iter().filter_map(|mark| rest.find(mark)).min();
    let content = document.range_of(rest.get(..length.unwrap_or(rest.len()))?.trim_end());
    let gap = document.get(label.end..content.start);
    // In "Name:    Date:" the second word is the next label.
    let is_label = document.get(content.clone()).split_once(':').is_some_and(|(name, value)| {
        !has_digit(name)
            && !value.starts_with('/')
            && words(name).nth(2).is_none()
            && gap.contains("  ")
    });
    let is_explicit = gap.contains([':', '=']);
    (!content.is_empty() && !is_label).then(|| Slot {
        label: label.clone(),
        starts: label.end..content.start + 1,
        content,
        is_explicit,
    })
}

/// The code of "the RE-42 invoice", but not that of "Customer C-9 Invoice".
fn before(document: &Document, label: &Range<usize>, start: usize) -> Option<Slot> {
    let token = document
        .get(start..label.start)
        .strip_suffix(' ')?
        .rsplit(' ')
        .next()
        .filter(|token| has_digit(token) && token.ends_with(char::is_alphanumeric))?;
    let content = document.range_of(token);
    (!ends_with_name(document.get(start..content.start))).then(|| Slot {
        label: label.clone(),
        starts: content.start..content.start + 1,
        content,
        is_explicit: false,
    })
}

/// "no", "nr", "is", "number".
fn is_filler(word: &str) -> bool {
    word.chars().nth(2).is_none() && !is_function_word(word) || is_linking_word(word)
}

fn first_token<'a>(document: &Document<'a>, slot: &Slot) -> &'a str {
    document.get(slot.content.clone()).split(' ').next().unwrap_or_default()
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}
