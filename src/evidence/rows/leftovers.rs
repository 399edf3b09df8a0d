//! What a list leaves over: records with an amount in its rows' column, that none of its rows has.
//!
//! In a declared table every record counts. In plain text, those between the rows and next to them do.
//! The rows' sum ends the search.

use std::ops::Range;

use foldhash::HashSet;
use smallvec::SmallVec;

use super::explain::line_number;
use super::place::Placer;
use super::sums::says_sum;
use super::{LONGEST_ROW, List, Matches, Row, Run, values_in};
use crate::evidence::document::{Document, Place};
use crate::evidence::layout::Cell;
use crate::evidence::names::{has_content, number_of};
use crate::evidence::sought::Sought;
use crate::evidence::verdict::FlagReason;
use crate::evidence::{Figure, FlagCode};
use crate::schema::Outline;
use crate::text::Decimal;

/// The records of plain text before the first row and after the last that are next to them. A row's
/// own notes may stand between.
const NEAR_RECORDS: usize = 6;
/// Lines that a message lists.
const LISTED: usize = 5;

pub(super) struct Leftover {
    place: Place,
    /// It has as many figures as a row. One with fewer may be a charge or a note.
    is_like_a_row: bool,
    /// The records from the row before it to the row after it.
    between: Range<usize>,
}

/// What the rows of one list look like, going by the first.
struct Pattern<'d, 'a> {
    document: &'d Document<'a>,
    /// The cell of the row's last figure, which is its amount, or else that of its last text.
    cell: &'a Cell,
    kind: Option<Sought>,
    /// The columns of the row's figures in a declared table.
    columns: SmallVec<[usize; 4]>,
    /// How many figures the row uses, how many its amount's record has, and how many follow the amount.
    used: usize,
    in_record: usize,
    after: usize,
    has_words: bool,
    /// Words follow the amount, as in "10 doses".
    ends_in_words: bool,
    /// How many records of the row come before that of its amount, and how many it has.
    shape: (usize, usize),
    /// Each row's amount has two decimals.
    is_money: bool,
    sum: Option<Decimal>,
}

pub(super) fn find(placer: &Placer, list: &List) -> Vec<Leftover> {
    let mut runs: Vec<_> =
        list.rows.iter().filter_map(|&at| Some((placer.rows.get(at)?, placer.run(at)?))).collect();
    runs.sort_by_key(|(_, run)| (run.document, run.records.start));
    let mut all = Vec::new();
    for runs in runs.chunk_by(|a, b| a.1.document == b.1.document) {
        let document = runs.first().and_then(|(_, run)| placer.matches.documents.get(run.document));
        if let Some(pattern) = document.and_then(|document| Pattern::new(document, runs)) {
            pattern.search(placer, runs, list.is_table, &mut all);
        }
    }
    all
}

/// The flag of a table.
pub(super) fn flag(matches: Matches, leftovers: &[Leftover]) -> Option<Box<FlagReason>> {
    leftovers.first()?;
    let has_row = leftovers.iter().any(|it| it.is_like_a_row);
    let places: Vec<_> =
        leftovers.iter().filter(|it| it.is_like_a_row == has_row).map(|it| it.place).collect();
    let mut lines: Vec<_> =
        places.iter().take(LISTED).map(|&it| line_number(matches, it).to_string()).collect();
    lines.dedup();
    lines.extend((places.len() > LISTED).then(|| "more".into()));
    let lines = format!(
        "{} {}",
        if lines.len() == 1 { "line" } else { "lines" },
        Outline::list(lines, "and")
    );
    let (code, message) = match (has_row, places.len()) {
        (true, 1) => (FlagCode::Omitted, format!("the source has another row, in {lines}")),
        (true, _) => (FlagCode::Omitted, format!("the source has further rows, in {lines}")),
        (false, _) => (
            FlagCode::Ambiguous,
            format!("the source leaves it open: there may be another row, in {lines}"),
        ),
    };
    Some(Box::new(FlagReason { code, message, rivals: places, may_be_settled: true }))
}

/// The flag of a row over several lines, if the rows of its list do not account for the lines around it.
pub(super) fn beside(
    matches: Matches,
    leftovers: &[Leftover],
    run: &Run,
) -> Option<Box<FlagReason>> {
    let next = leftovers.partition_point(|it| {
        (it.place.document, it.between.end) <= (run.document, run.records.start)
    });
    let near = leftovers.get(next).filter(|it| {
        run.is_spread && it.place.document == run.document && it.between.start < run.records.end
    })?;
    let line = line_number(matches, near.place);
    let message = format!(
        "the source leaves it open: the row takes several lines, and no row accounts for line {line}"
    );
    Some(FlagReason::new(FlagCode::Ambiguous, message, vec![near.place]))
}

impl<'d, 'a> Pattern<'d, 'a> {
    fn new(document: &'d Document<'a>, runs: &[(&Row, &Run)]) -> Option<Self> {
        let structure = document.structure();
        let figures = |run: &Run, row: &Row| {
            row.members
                .iter()
                .zip(&run.places)
                .filter(|(it, at)| !it.is_text() && at.is_some())
                .count()
        };
        let &(row, run) = runs
            .iter()
            .rev()
            .filter(|(_, run)| run.is_whole)
            .max_by_key(|(row, run)| figures(run, row))?;
        let cell_of =
            |place: Place| structure.cell_at(place.start).map(|cell| structure.cell(cell));
        let is_own = |place: Place| {
            cell_of(place).is_some_and(|it| {
                run.records.contains(&structure.records_at(it, place.start).start)
            })
        };
        let placed = || {
            row.members
                .iter()
                .zip(&run.places)
                .filter_map(|(it, place)| Some((it, place.filter(|it| is_own(*it))?)))
        };
        let is_number = |sought: Option<Sought>| {
            sought.is_some_and(|it| it.number().is_some() || matches!(it, Sought::Measure(..)))
        };
        let (key, place) = placed().max_by_key(|(it, place)| {
            (is_number(it.query.target.sought()), !it.is_text(), *place)
        })?;
        let cell = cell_of(place)?;
        let record = document.head(
            structure.record(structure.records_at(cell, place.start).start).bytes.clone(),
            LONGEST_ROW,
        );
        let own: SmallVec<[_; 8]> = run
            .figures(document, row)
            .into_iter()
            .filter(|it| record.contains(&it.span.start))
            .collect();
        let mut used: SmallVec<[_; 4]> =
            placed().filter(|(it, _)| !it.is_text()).map(|(_, place)| place).collect();
        used.sort_unstable();
        used.dedup();
        let amounts = || {
            runs.iter().filter_map(|(row, run)| {
                row.members.iter().zip(&run.places).find(|(it, _)| it.field == key.field)
            })
        };
        let has_cents = |place: Place| {
            document
                .figures_in(&place.bytes())
                .iter()
                .any(|it| number_of(it).is_some_and(|it| it.last_digits == 2))
        };
        let mut values = amounts()
            .filter(|(it, _)| !it.query.is_null)
            .map(|(it, _)| it.query.target.sought()?.number());
        Some(Self {
            document,
            cell,
            kind: key.query.target.sought().map(Sought::plain_kind),
            columns: used
                .iter()
                .chain([&place].into_iter().filter(|_| used.is_empty()))
                .filter_map(|&it| Some(cell_of(it)?.columns.start))
                .take(super::MOST_FIGURES)
                .collect(),
            used: used.len(),
            in_record: own.len(),
            after: own.iter().filter(|it| it.span.start > place.start).count(),
            ends_in_words: has_words(document, place.end..record.end.max(place.end)),
            has_words: has_words(document, record),
            shape: (
                structure.records_at(cell, place.start).start - run.records.start,
                run.records.len(),
            ),
            is_money: amounts().filter_map(|(_, place)| *place).all(has_cents),
            sum: values.try_fold(Decimal::integer(0), |sum, value| sum.plus(value?)),
        })
    }

    fn search(
        &self,
        placer: &Placer,
        runs: &[(&Row, &Run)],
        is_table: bool,
        all: &mut Vec<Leftover>,
    ) {
        let (document, structure) = (self.document, self.document.structure());
        let (Some((row, _)), Some((_, last))) = (runs.first(), runs.last()) else { return };
        let table_of = |run: &Run| structure.record(run.records.start).table;
        let own: HashSet<_> = runs.iter().map(|(_, run)| table_of(run)).collect();
        let mut tables = own.clone();
        for &table in own.iter().flatten().filter(|_| is_table && row.depth == 0) {
            for step in [-1, 1] {
                let next = |&it: &usize| {
                    it.checked_add_signed(step).filter(|&next| are_parts(document, it, next))
                };
                let mut parts = std::iter::successors(Some(table), next).skip(1);
                parts.all(|part| tables.insert(Some(part)));
            }
        }
        let extent = |run: &Run| {
            let Some(table) = table_of(run) else {
                let above = (0..run.records.start).rev().take(NEAR_RECORDS);
                let start = run.records.start
                    - above
                        .take_while(|&it| !structure.record(it).is_heading || self.kind.is_none())
                        .count();
                return start..structure.records.len().min(run.records.end + NEAR_RECORDS);
            };
            structure.tables.get(table).cloned().unwrap_or_default()
        };
        let records = runs
            .iter()
            .map(|(_, run)| extent(run))
            .chain(tables.iter().filter_map(|&it| structure.tables.get(it?).cloned()))
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
            .unwrap_or_default();
        let mut has_ended = false;
        for number in records {
            let next = runs.partition_point(|(_, run)| run.records.end <= number);
            let (before, after) = (next.checked_sub(1).and_then(|it| runs.get(it)), runs.get(next));
            let inside = after.filter(|(_, run)| run.records.contains(&number));
            let (record, near) =
                (structure.record(number), [before.filter(|_| inside.is_none()), after]);
            let place = document.place(document.head(record.bytes.clone(), LONGEST_ROW));
            let is_used = |(_, run): &(&Row, &Run)| {
                !run.is_spread || run.places.iter().flatten().any(|it| it.overlaps(place))
            };
            let is_other_row = (!is_table || !own.contains(&record.table))
                && inside.is_none()
                && placer.is_taken(row.depth, document.number, number);
            // What a row with a wrong value leaves over is its own.
            let is_beside_fault =
                record.table.is_none() && near.iter().flatten().any(|(_, run)| !run.is_whole);
            if !tables.contains(&record.table)
                || inside.is_some_and(is_used)
                || is_other_row
                || is_beside_fault
            {
                continue;
            }
            let is_after = number >= last.records.end;
            if record.is_heading && (record.table.is_some() || self.kind.is_some()) {
                // Another table begins, unless the headings are those of a new page.
                has_ended |= is_after && record.table.is_none() && !self.repeats_headings(place);
                continue;
            }
            let found = match record.table {
                Some(_) => self.in_declared(number, place),
                None => {
                    // A row over several lines has its figures in them all.
                    let start = number.saturating_sub(self.shape.0);
                    let own = (start..start + self.shape.1).filter(|&it| {
                        it == number || !placer.is_taken(row.depth, document.number, it)
                    });
                    let count = own.map(|it| {
                        values_in(
                            document,
                            &document.head(structure.record(it).bytes.clone(), LONGEST_ROW),
                        )
                        .count()
                    });
                    self.in_plain(place, count.sum::<usize>() >= self.used)
                }
            };
            let Some((figure, is_like_a_row)) = found else { continue };
            // Once a row is missing, the sum cannot add up.
            let is_sum = is_after
                && (self.is_sum(place, figure, is_like_a_row)
                    || is_table
                        && all.last().is_some_and(|it| it.is_like_a_row)
                        && says_sum(document, place, false));
            // Past the sum, only a declared table's full rows still count.
            if !is_sum && (!has_ended || record.table.is_some() && is_like_a_row && self.used > 1) {
                let start = near
                    .iter()
                    .flatten()
                    .next()
                    .filter(|it| it.1.records.start <= number)
                    .map_or(0, |it| it.1.records.start);
                let between = start..after.map_or(usize::MAX, |(_, run)| run.records.end);
                let trimmed =
                    document.get(place.bytes()).trim_end_matches([' ', '|', '\n']).trim_start();
                let start = trimmed.as_ptr().addr() - document.text.as_ptr().addr();
                all.push(Leftover {
                    place: document.place(start..start + trimmed.len()),
                    is_like_a_row,
                    between,
                });
            }
            has_ended |= is_sum;
        }
    }

    fn repeats_headings(&self, place: Place) -> bool {
        let (document, structure) = (self.document, self.document.structure());
        let own =
            self.cell.heading.map(|heading| document.get(structure.cell(heading).bytes.clone()));
        own.is_some_and(|own| {
            structure
                .cells_in(&place.bytes())
                .iter()
                .any(|cell| document.get(cell.bytes.clone()) == own)
        })
    }

    fn is_sum(&self, place: Place, figure: Option<&Figure>, is_like_a_row: bool) -> bool {
        let document = self.document;
        let adds_up = self.sum.is_some() && figure.and_then(Figure::number) == self.sum;
        let says_so = says_sum(document, place, adds_up);
        // A line like a row may only happen to have the sum.
        if is_like_a_row { adds_up && says_so } else { adds_up || says_so }
    }

    /// The record's amount, if it has a value in the rows' columns, and whether it has one in them all.
    fn in_declared(&self, record: usize, place: Place) -> Option<(Option<&'a Figure>, bool)> {
        let (document, mut amount, mut count) = (self.document, None, 0);
        let cells = document
            .structure()
            .cells_in(&place.bytes())
            .iter()
            .filter(|it| it.records.start == record && !it.bytes.is_empty());
        for cell in cells {
            let figure = values_in(document, &cell.bytes).next();
            let has_column = self.columns.iter().any(|column| cell.columns.contains(column));
            count += usize::from(has_column && (figure.is_some() || self.kind.is_none()));
            amount = amount.or(figure.filter(|_| cell.columns.contains(&self.cell.columns.start)));
        }
        (count > 0).then_some((amount, count >= self.columns.len()))
    }

    fn in_plain(&self, place: Place, is_like_a_row: bool) -> Option<(Option<&'a Figure>, bool)> {
        let (document, structure) = (self.document, self.document.structure());
        let (line, cells) = (structure.line_of(self.cell), structure.cells_in(&place.bytes()));
        let Some(kind) = self.kind else {
            return (cells.len().max(1) >= line.cells.len()).then_some((None, false));
        };
        let figures: SmallVec<[_; 8]> = values_in(document, &place.bytes()).collect();
        let counted =
            figures.iter().rev().nth(self.after).copied().filter(|it| kind.is_kind_of(it));
        let fits = |figure: &Figure| match self.is_money {
            true => number_of(figure).is_some_and(|it| it.last_digits == 2),
            // Not the count in a sentence, such as "Keep them indoors for 28 days".
            false => {
                is_like_a_row
                    || self.ends_in_words
                    || !has_words(document, figure.span.end..place.end)
            }
        };
        let in_column = |cell: &&Cell| {
            cell.columns.start < self.cell.columns.end && self.cell.columns.start < cell.columns.end
        };
        let found =
            if line.cells.len() > 1 && cells.len() > 1 {
                let alone = |cell: &Cell| {
                    values_in(document, &cell.bytes).find(|it| {
                        kind.is_kind_of(it)
                            && (fits(it) && self.is_money
                                || !has_words(document, cell.bytes.clone()))
                    })
                };
                cells.iter().filter(in_column).find_map(alone).or(counted
                    .filter(|it| cells.len() == line.cells.len() || is_like_a_row && fits(it)))
            } else if line.cells.len() > 1 {
                counted.filter(|it| {
                    fits(it) && (is_like_a_row || cells.iter().any(|cell| in_column(&cell)))
                })
            } else {
                let is_alike = || {
                    figures.len() == self.in_record
                        && self.has_words
                        && has_words(document, place.bytes())
                        && !document.get(place.bytes()).contains(':')
                };
                counted.filter(|it| fits(it) || is_alike())
            };
        found.map(|figure| (Some(figure), is_like_a_row))
    }
}

fn has_words(document: &Document, bytes: Range<usize>) -> bool {
    document.words(bytes).any(|word| has_content(document.get(word)))
}

/// Whether two declared tables are parts of one: they have the same headings, as on two pages, or each
/// is a single row of as many cells, as the items of an HTML mail often are.
fn are_parts(document: &Document, a: usize, b: usize) -> bool {
    let structure = document.structure();
    let form = |table: usize| {
        let records = structure.tables.get(table).filter(|it| !it.is_empty())?;
        let first = structure.record(records.start);
        let cells = structure.cells_in(&first.bytes);
        let is_one_line = cells.len() > 1 && cells.first()?.line == cells.last()?.line;
        let headings = first.is_heading.then(|| document.get(first.bytes.clone()));
        (is_one_line && (first.is_heading || records.len() == 1)).then_some((cells.len(), headings))
    };
    form(a).is_some_and(|it| Some(it) == form(b))
}
