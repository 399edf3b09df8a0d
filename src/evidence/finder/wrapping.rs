//! The lines that one row of a table may take.

use std::ops::Range;

use smallvec::SmallVec;

use super::document::{Document, Place};
use super::outcome::Outcome;
use super::shapes::amounts;
use crate::evidence::query::Target;

/// The most lines in a row, with its blank ones, and the most bytes in each.
const MOST_LINES: usize = 8;
const LONGEST_LINE: usize = 400;

/// The runs of lines that hold `bytes`, from the shortest. None begins or ends with a blank line.
pub(super) fn spans(
    document: &Document,
    bytes: Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    let own = document.line_of(bytes.start);
    let line = |number| document.line(number).filter(|line| line.len() <= LONGEST_LINE);
    let runs = (1..MOST_LINES).flat_map(move |more| {
        (0..=more).filter_map(move |back| Some((own.checked_sub(back)?, more)))
    });
    runs.filter(|&(first, more)| !document.is_blank(first) && !document.is_blank(first + more))
        .filter_map(move |(first, more)| {
            (first..=first + more)
                .try_fold(line(first)?, |span, number| Some(span.start..line(number)?.end))
        })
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
        // Most spans lack the first word or the last, and need not be cut into cells.
        let ends = [text.split_whitespace().next(), text.split_whitespace().next_back()];
        if !ends.into_iter().flatten().all(|word| document.get(span.clone()).contains(word)) {
            *slot = None;
            continue;
        }
        let wanted: SmallVec<[_; 8]> = text.split_whitespace().collect();
        let (mut rest, mut first) = (&*wanted, None);
        let lines = (document.line_of(span.start)..=document.line_of(span.end))
            .filter_map(|number| document.line(number));
        for line in lines {
            match part_in_line(document, line, rest, first.is_some()) {
                Some((bytes, count)) => {
                    rest = rest.get(count..).unwrap_or_default();
                    first = first.or(Some(bytes));
                }
                None if first.is_some() => break,
                None => {}
            }
        }
        *slot = first.filter(|_| rest.is_empty()).map(|cell| document.place(cell));
    }
}

/// Where the line has the next words, and how many those are.
fn part_in_line(
    document: &Document,
    line: Range<usize>,
    wanted: &[&str],
    is_later: bool,
) -> Option<(Range<usize>, usize)> {
    wanted.first().filter(|word| document.get(line.clone()).contains(*word))?;
    part_in_cell(document, line.clone(), wanted).or_else(|| {
        // A later line with an amount is the next row, unless a cell says otherwise.
        let is_next_row = is_later && amounts(document, line.clone()).next().is_some();
        part_among_figures(document, line, wanted).filter(|_| !is_next_row)
    })
}

/// The cell that holds nothing but the next words, and how many those are.
fn part_in_cell(
    document: &Document,
    line: Range<usize>,
    wanted: &[&str],
) -> Option<(Range<usize>, usize)> {
    document.cells(line).into_iter().find_map(|cell| {
        let mut words = document.get(cell.clone()).split_whitespace();
        let count =
            words.try_fold(0, |count, word| (*wanted.get(count)? == word).then_some(count + 1))?;
        (count > 0).then_some((cell, count))
    })
}

/// The same where one space parts the columns: "Green" in `1 Green 2 1.25`, with no word beside it.
fn part_among_figures(
    document: &Document,
    line: Range<usize>,
    wanted: &[&str],
) -> Option<(Range<usize>, usize)> {
    let tokens: SmallVec<[_; 16]> = document.get(line).split_whitespace().collect();
    let is_word = |at: Option<usize>| {
        at.and_then(|at| tokens.get(at)).is_some_and(|token| token.chars().all(char::is_alphabetic))
    };
    (0..tokens.len()).find_map(|at| {
        let count = tokens.iter().skip(at).zip(wanted).take_while(|(a, b)| a == b).count();
        let (first, last) = (tokens.get(at)?, tokens.get(at + count.checked_sub(1)?)?);
        let bytes = document.range_of(first).start..document.range_of(last).end;
        (!is_word(at.checked_sub(1)) && !is_word(Some(at + count))).then_some((bytes, count))
    })
}
