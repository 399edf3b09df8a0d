//! The words that name each figure. A label counts for a figure if one of its names holds it.
//!
//! A figure is named by the words before it in its line, and a count also by its noun. If its own cell
//! has no such words, the words above it name it too. Where words may belong to either of two figures,
//! both get them, and so neither is sure.

mod above;
mod after;
mod before;

use std::ops::Range;

use self::after::Noun;
pub(super) use self::before::{before, has_content};
use super::Figure;
use super::document::Document;
use crate::text::{Doubt, Number, Unit, Value};

/// The figures in a row that one name is passed on to, as in `Total  1  278.61  40.39  319.00`.
const MOST_SHARING: usize = 8;

#[derive(Clone)]
pub(super) struct Name {
    /// The figure's number in its document.
    pub figure: usize,
    pub words: Range<usize>,
    pub side: Side,
    /// If not, the words are too far from the figure to be surely its own.
    pub is_sure: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    /// The heading of its column, or its key. In a row, it holds for the whole column.
    Heading,
    /// In its own line.
    Beside,
    /// Words after it that can only take a label away: `9.00 excl. VAT`.
    Remark,
    Above,
}

/// A figure of the line at hand.
struct Named<'a> {
    number: usize,
    figure: &'a Figure,
    cell: usize,
    noun: Noun,
}

pub(super) fn of_figures(document: &Document) -> Vec<Name> {
    let (structure, mut names) = (document.structure(), Vec::new());
    let mut above = above::Columns::new(document);
    let named = document.figures().iter().enumerate().filter_map(|(number, &figure)| {
        let cell = structure.cell_at(figure.span.start)?;
        Some(Named { number, figure, cell, noun: Noun::default() })
    });
    let mut all: Vec<_> = named.collect();
    for line in all.chunk_by_mut(|a, b| structure.cell(a.cell).line == structure.cell(b.cell).line)
    {
        after::find_nouns(document, line);
        name_line(document, line, &mut above, &mut names);
    }
    names
}

fn name_line(
    document: &Document,
    line: &[Named],
    above: &mut above::Columns,
    names: &mut Vec<Name>,
) {
    let structure = document.structure();
    let Some(first) = line.first().map(|first| structure.cell(first.cell)) else { return };
    // Where the words begin that no figure has taken.
    let mut free = structure.cell(structure.line_of(first).cells.start).bytes.start;
    // The last words that named a figure, their cell, and how many figures have had them.
    let mut last = None::<(Range<usize>, usize, usize)>;
    let (mut follows_percentage, mut is_in_brackets) = (false, false);
    // The name goes on past its figure, as in `Total for 2 nights: 180.00`.
    let mut name_goes_on = false;
    for Named { number, figure, cell, noun } in line {
        let mut add = |words: Range<usize>, side, is_sure| {
            names.extend((!words.is_empty()).then_some(Name {
                figure: *number,
                words,
                side,
                is_sure,
            }));
        };
        let lead = before(document, free.min(figure.span.start)..figure.span.start, *cell);
        let noun = if noun.needs_a_start && lead.has_content { &Noun::default() } else { noun };
        let has_closed = || {
            document
                .get(document.tail(free.min(figure.span.start)..figure.span.start, 64))
                .contains(')')
        };
        is_in_brackets = lead.bracket.is_some() || is_in_brackets && !has_closed();
        let passes_on = !lead.is_cut_off
            && !is_in_brackets
            && (!lead.has_content || lead.is_field && follows_percentage || name_goes_on);
        let shared = last.clone().filter(|(.., count)| passes_on && *count < MOST_SHARING);
        // "a room for 4 days" counts days, and "the weight is 5 kg" gives a weight.
        let counts_its_noun = is_count(figure) && !noun.near.is_empty() && lead.is_loose;
        // A figure in brackets leaves the words before them to the next: `Total (3 items) 9.00`.
        let outer = lead.bracket.map(|at| before(document, free.min(at)..at, *cell));
        let mut is_named_in_cell =
            noun.is_name || outer.as_ref().is_some_and(|it| it.has_content && !it.is_in_other_cell);
        if !counts_its_noun {
            add(lead.words.clone(), Side::Beside, true);
            add(lead.before_colon.clone(), Side::Beside, false);
            shared.iter().for_each(|(words, ..)| add(words.clone(), Side::Beside, true));
            is_named_in_cell |= lead.has_content && !lead.is_in_other_cell
                || shared.as_ref().is_some_and(|(_, own, _)| own == cell);
        }
        add(noun.near.clone(), Side::Beside, true);
        add(noun.far.clone(), Side::Beside, false);
        add(noun.remark.clone(), Side::Remark, false);
        above.name(*cell, is_named_in_cell, is_minor(figure), &mut add);

        if is_minor(figure) {
            continue;
        }
        last = match outer.as_ref().unwrap_or(&lead) {
            own if own.has_content => {
                Some((own.words.clone(), if own.is_in_other_cell { usize::MAX } else { *cell }, 1))
            }
            own if own.is_cut_off => None,
            _ => last.map(|(words, cell, count)| (words, cell, count + 1)),
        };
        follows_percentage = number_of(figure).is_some_and(|number| number.unit == Unit::Percent);
        let rest = figure.span.end..structure.cell(*cell).bytes.end.max(figure.span.end);
        let rest = document.get(document.head(rest, 8));
        name_goes_on = number_of(figure).is_some()
            && rest.strip_prefix(' ').is_some_and(|it| it.starts_with(char::is_alphabetic))
            && lead.ends_in_preposition(document);
        free = figure.span.end.max(noun.takes_until(&lead));
    }
}

/// It is more likely a word, like "due" or the article "eine", or it is a currency. It parts no name.
pub(super) fn is_minor(figure: &Figure) -> bool {
    matches!(figure.value, Value::Currency(_))
        || figure.is_part_of_date()
        || figure.doubt == Some(Doubt::Lookalike)
        || figure.is_incidental && figure.doubt.is_some()
}

pub(super) fn number_of(figure: &Figure) -> Option<&Number> {
    if let Value::Number(number) = &figure.value { Some(number) } else { None }
}

/// It has no unit and no decimals.
pub(super) fn is_count(figure: &Figure) -> bool {
    number_of(figure).is_some_and(|it| it.unit == Unit::None && matches!(it.last_digits, 0 | 3))
}
