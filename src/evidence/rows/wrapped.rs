//! Rows that take more than one line.

use std::ops::Range;

use smallvec::SmallVec;

use super::spots::Spot;
use super::{LONGEST_ROW, MOST_FIGURES, Row, Run, values_in};
use crate::evidence::Figure;
use crate::evidence::document::{Document, Place};
use crate::evidence::layout::ends_item;
use crate::evidence::names::{has_content, is_count, number_of};
use crate::evidence::query::{Query, Target};

/// How far above or below its row's figures a wrapped text may begin, and the longest line of it.
const NEAR_RECORDS: usize = 3;
const LONGEST_LINE: usize = 400;

/// A text that runs down a column of plain text, with other cells between its parts. Its place is that
/// of its first part.
pub(super) fn find(
    document: &Document,
    query: &Query,
    near: &Range<usize>,
    is_taken: impl Fn(usize) -> bool,
) -> Option<Spot> {
    let Target::Text(text, _) = &query.target else { return None };
    let wanted: SmallVec<[&str; 8]> = text.split_whitespace().take(LONGEST_LINE).collect();
    let line = |number: usize| {
        let record = document.structure().records.get(number).filter(|_| !is_taken(number))?;
        (record.table.is_none() && record.bytes.len() <= LONGEST_LINE).then(|| record.bytes.clone())
    };
    let has_amount = |bytes: &Range<usize>| values_in(document, bytes).any(|it| !is_count(it));
    (near.start.saturating_sub(NEAR_RECORDS)..=near.end).find_map(|first| {
        let (mut rest, mut place, mut until) = (&*wanted, None, first);
        while place.is_none() || !rest.is_empty() {
            // Any other line with an amount is another row.
            let bytes = line(until).filter(|bytes| near.contains(&until) || !has_amount(bytes))?;
            let (part, count) = part_in(document, bytes, rest)?;
            (rest, place, until) = (rest.get(count..)?, place.or(Some(part)), until + 1);
        }
        (near.start <= until).then_some(Spot {
            place: document.place(place?),
            record: first,
            until,
        })
    })
}

/// Where a line has the next words with no other word beside them, and how many those are.
fn part_in(
    document: &Document,
    line: Range<usize>,
    wanted: &[&str],
) -> Option<(Range<usize>, usize)> {
    wanted.first().filter(|word| document.get(line.clone()).contains(*word))?;
    // The cell of a short clause may go on far beyond it.
    let cells = document.structure().cells_in(&line).iter();
    cells.filter(|cell| cell.bytes.len() <= LONGEST_LINE).find_map(|cell| {
        let tokens: SmallVec<[_; 16]> =
            document.get(cell.bytes.clone()).split_whitespace().collect();
        let is_word = |at: Option<usize>| {
            at.and_then(|at| tokens.get(at)).is_some_and(|it| it.chars().all(char::is_alphabetic))
        };
        let offset = |token: &str| token.as_ptr().addr() - document.text.as_ptr().addr();
        (0..tokens.len()).filter(|at| !is_word(at.checked_sub(1))).find_map(|at| {
            let count = tokens.iter().skip(at).zip(wanted).take_while(|(a, b)| a == b).count();
            let (first, last) = (tokens.get(at)?, tokens.get(at + count.checked_sub(1)?)?);
            (!is_word(Some(at + count))).then(|| (offset(first)..offset(last) + last.len(), count))
        })
    })
}

/// Whether the run can be one row, and not parts of two. It notes whether the run is spread.
pub(super) fn is_one_row(document: &Document, row: &Row, run: &mut Run) -> bool {
    let structure = document.structure();
    if structure.record(run.records.start).table.is_some() {
        return !has_rows_in_a_cell(document, run) && !joins_tiles(document, row, run);
    }
    if run.records.len() == 1 {
        return true;
    }
    let placed = || {
        row.members.iter().zip(&run.places).filter_map(|(member, place)| Some((member, (*place)?)))
    };
    let Some((_, name)) = placed().find(|(member, _)| member.is_text()).or(placed().next()) else {
        return false;
    };
    let is_used = |bytes: Range<usize>| {
        placed().any(|(_, place)| place.overlaps(document.place(bytes.clone())))
    };
    let stretch = |record| {
        document.place(document.head(structure.record(record).bytes.clone(), LONGEST_LINE))
    };
    let lines = || run.records.clone().map(stretch);
    let figures = |line: Place| {
        values_in(document, &line.bytes()).filter(|it| !name.overlaps(document.place(it.bytes())))
    };
    let own = || lines().filter(|line| line.overlaps(name)).flat_map(figures);
    let unused_beside_name = if own().any(|it| is_used(it.bytes())) { 0 } else { own().count() };
    // `Tea, 2.50; Cake, 4.20` has two rows, however its commas are read.
    let ends_row = |line: Place| ends_item(document.get(line.bytes()).trim_end());
    if lines().rev().skip(1).any(|line| ends_row(line) && !line.overlaps(name)) {
        return false;
    }
    // What stands above a table's headings is none of its rows.
    let mut between = run
        .records
        .clone()
        .skip(1)
        .take(run.records.len().saturating_sub(2))
        .map(|it| structure.record(it));
    if between.any(|it| it.is_heading && !is_used(it.bytes.clone()))
        && run.places.iter().flatten().min() == Some(&name)
    {
        return false;
    }
    let mut is_spread = false;
    for line in lines().filter(|line| !line.overlaps(name) && is_used(line.bytes())) {
        is_spread = true;
        // The words of "Price: 4.20" name the value, while those of "Soup 4.20" name another row.
        let after_colon =
            document.get(line.bytes()).find(':').map_or(line.start, |at| line.start + at);
        let is_figure = |word: &Range<usize>| !document.figures_in(word).is_empty();
        let is_name = |word: &Range<usize>| {
            has_content(document.get(word.clone())) && !is_used(word.clone()) && !is_figure(word)
        };
        let other_name = document.words(after_colon..line.end).find(is_name);
        let has_text = placed().any(|(member, place)| member.is_text() && place.overlaps(line));
        let leads = |word: &Range<usize>| {
            document.words(line.bytes()).find(|it| is_used(it.clone()) || !is_figure(it)).as_ref()
                == Some(word)
                && document.get(word.clone()).starts_with(char::is_uppercase)
        };
        let is_wrapped = |word: &Range<usize>| {
            let is_rest = |text: &str, place: Place| {
                place.bytes().len() < text.len() && text.contains(document.get(word.clone()))
            };
            placed().any(|(it, place)| matches!(&it.query.target, Target::Text(text, _) if is_rest(text, place)))
        };
        if other_name.is_some_and(|word| {
            !is_wrapped(&word)
                && (has_text || leads(&word) || unused_beside_name == figures(line).count())
        }) {
            return false;
        }
    }
    run.is_spread = is_spread;
    true
}

/// One declared cell may hold a whole list, as `Tea<br>Cake` beside `2.50<br>4.20` does. Nothing then
/// says which of its lines or clauses belong together.
fn has_rows_in_a_cell(document: &Document, run: &Run) -> bool {
    let structure = document.structure();
    let parts = |text: &str| {
        text.contains(['\n', ';', '}']) || [", ", ". ", "></"].iter().any(|it| text.contains(it))
    };
    let mut places: SmallVec<[_; 4]> = run
        .places
        .iter()
        .flatten()
        .filter_map(|it| Some((structure.cell_at(it.start)?, *it)))
        .collect();
    places.sort_unstable();
    let is_alone = places.first().map(|it| it.0) == places.last().map(|it| it.0);
    places.chunk_by(|a, b| a.0 == b.0).any(|own| {
        let Some(((cell, first), (_, last))) = own.first().zip(own.last()) else { return false };
        let bytes = structure.cell(*cell).bytes.clone();
        let is_split = own.iter().zip(own.iter().skip(1)).any(|(a, b)| {
            parts(document.get(document.head(a.1.end..b.1.start.max(a.1.end), LONGEST_ROW)))
        });
        let has_other_line = || {
            let around = document.tail(bytes.start..first.start, LONGEST_LINE).start
                ..document.head(last.end..bytes.end, LONGEST_LINE).end;
            let is_figure = values_in(document, &around).any(|it| it.span == first.bytes());
            is_figure
                && values_in(document, &around).any(|it| {
                    document
                        .get(it.span.start.min(first.start)..it.span.start.max(first.start))
                        .contains('\n')
                })
        };
        is_split || !is_alone && bytes != first.bytes() && has_other_line()
    })
}

/// In a grid such as `Mug $12 | Bowl $15`, each cell is a row. Its name takes no amount from the next.
fn joins_tiles(document: &Document, row: &Row, run: &Run) -> bool {
    let structure = document.structure();
    let cells = |is_text: bool| {
        let members = row.members.iter().zip(&run.places).take(MOST_FIGURES);
        let places = members.filter(move |(it, _)| it.is_text() == is_text).filter_map(|it| *it.1);
        places.filter_map(|place| {
            let cell = structure.cell(structure.cell_at(place.start)?);
            (cell.bytes != place.bytes()).then(|| document.head(cell.bytes.clone(), LONGEST_LINE))
        })
    };
    let is_free = |bytes: Range<usize>| {
        let place = document.place(bytes);
        !run.places.iter().flatten().take(MOST_FIGURES).any(|it| it.overlaps(place))
    };
    let has_amount = |cell: Range<usize>| {
        let is_amount = |it: &Figure| number_of(it).is_some() && !is_count(it);
        values_in(document, &cell).any(|it| is_amount(it) && is_free(it.bytes()))
    };
    let has_name = |cell: Range<usize>| {
        let name = document.words(cell).next();
        name.is_some_and(|word| has_content(document.get(word.clone())) && is_free(word))
    };
    let tile = cells(true).find(|cell| has_amount(cell.clone()));
    tile.is_some_and(|tile| cells(false).filter(|cell| *cell != tile).any(has_name))
}
