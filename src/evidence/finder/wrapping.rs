//! When several lines are one row of a table.

use std::ops::Range;

use super::document::{Document, Place, has_long_word};
use super::outcome::Outcome;
use crate::evidence::query::Target;
use crate::text::{Unit, Value};

/// The most lines in a row, and the most bytes in each.
const MOST_LINES: usize = 4;
const LONGEST_LINE: usize = 400;

/// The runs of lines that hold `bytes`, from the shortest. A blank line ends a row.
pub(super) fn spans(
    document: &Document,
    bytes: Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    let own = document.line_of(bytes.start);
    let line = |number| {
        document.line(number).filter(|line| {
            line.len() <= LONGEST_LINE && !document.get(line.clone()).trim().is_empty()
        })
    };
    let runs = (1..MOST_LINES).flat_map(move |more| {
        (0..=more).filter_map(move |back| Some((own.checked_sub(back)?, more)))
    });
    runs.filter_map(move |(first, more)| {
        (first..=first + more)
            .try_fold(line(first)?, |span, number| Some(span.start..line(number)?.end))
    })
}

/// The amounts in some bytes. A plain number at the end of a line counts as one.
pub(super) fn amounts<'a>(
    document: &Document<'a>,
    bytes: Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    let figures = document.figures(bytes.clone()).filter(move |figure| match &figure.value {
        Value::Number(number) if number.unit != Unit::Percent && !number.is_in_words => {
            let rest =
                document.get(figure.span.end..bytes.end).trim_start_matches([' ', '|', '\t']);
            number.is_amount() || rest.is_empty() || rest.starts_with(['\r', '\n'])
        }
        _ => false,
    });
    figures.map(|figure| figure.bytes())
}

/// Whether the lines of these places are one row. Each line with an amount must give the row a
/// figure, and only one line may have both words and amounts: two such lines are two rows.
pub(super) fn is_one_row<'m>(
    document: &Document,
    members: impl Iterator<Item = (&'m Target, &'m Option<Place>)>,
) -> bool {
    let places: Vec<_> = members
        .filter_map(|(target, place)| Some((target.sought().is_some(), place.as_ref()?.bytes())))
        .collect();
    let first = places.iter().map(|(_, bytes)| document.line_of(bytes.start)).min().unwrap_or(0);
    let last = places.iter().map(|(_, bytes)| document.line_of(bytes.end)).max().unwrap_or(0);
    let mut full_lines = 0;
    for line in (first..=last).filter_map(|number| document.line(number)) {
        let is_in_text = |amount: &Range<usize>| {
            places.iter().any(|(is_figure, bytes)| {
                !is_figure && bytes.start <= amount.start && amount.end <= bytes.end
            })
        };
        let amounts: Vec<_> =
            amounts(document, line.clone()).filter(|amount| !is_in_text(amount)).collect();
        if amounts.is_empty() {
            continue;
        } else if !places.iter().any(|(is_figure, bytes)| *is_figure && amounts.contains(bytes)) {
            return false;
        }
        let has_text =
            places.iter().any(|(is_figure, bytes)| !is_figure && line.contains(&bytes.start));
        // "2 Stück x 1,50" has a word, and is no row of its own.
        let starts_with_word = document
            .get(line)
            .trim_start_matches(|c: char| !c.is_alphanumeric())
            .split_whitespace()
            .next()
            .is_some_and(has_long_word);
        let is_sum =
            amounts.len() == 1 && places.iter().filter(|(is_figure, _)| *is_figure).count() > 1;
        let has_words = has_long_word(
            document.get(
                document
                    .line(document.line_of(amounts.first().map_or(0, |amount| amount.start)))
                    .unwrap_or_default(),
            ),
        );
        full_lines += usize::from(has_text || starts_with_word || has_words && !is_sum);
    }
    full_lines <= 1
}

/// Places each text that stands nowhere in one piece, if it runs down a column of `span` with other
/// cells between its parts. Its place is that of its first part.
pub(super) fn find_texts<'m>(
    document: &Document,
    members: impl Iterator<Item = (&'m Target, &'m Outcome)>,
    fit: &mut [Option<Place>],
    span: &Range<usize>,
) {
    for ((target, outcome), slot) in members.zip(fit) {
        let (Target::Text(text, _), true) = (target, outcome.places.is_empty() && outcome.may_wrap)
        else {
            continue;
        };
        let mut wanted = text.split_whitespace().peekable();
        let mut first = None;
        let lines = (document.line_of(span.start)..=document.line_of(span.end))
            .filter_map(|number| document.line(number));
        for line in lines {
            let continues = |cell: &Range<usize>| {
                let mut rest = wanted.clone();
                !cell.is_empty()
                    && document
                        .get(cell.clone())
                        .split_whitespace()
                        .all(|word| rest.next() == Some(word))
            };
            match document.cells(line).into_iter().find(continues) {
                Some(cell) => {
                    wanted.nth(document.get(cell.clone()).split_whitespace().count() - 1);
                    first = first.or(Some(cell));
                }
                None if first.is_some() => break,
                None => {}
            }
        }
        *slot = first.filter(|_| wanted.peek().is_none()).map(|cell| document.place(cell));
    }
}
