//! Builds a table that the source's form declares, for CSV, HTML and Markdown alike.

use std::ops::Range;

use super::plain::may_be_heading;
use super::shown::{AFTER_CELL, AFTER_LINE, Shown};
use super::structure::{Cell, HEADING_LINES, Line, Record, Structure};

/// How many columns and rows a cell spans.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub columns: usize,
    pub rows: usize,
}

impl Span {
    pub const ONE: Self = Self { columns: 1, rows: 1 };
}

/// Cells that span rows at one time. Each later row steps around them all.
const MOST_HANGING: usize = 32;

pub(super) struct Table {
    first_record: usize,
    /// The lowest heading of each column, in order, and how many columns they cover.
    headings: Vec<usize>,
    width: usize,
    heading_lines: usize,
    has_data: bool,
    /// The cells of earlier rows that reach into this one.
    hanging: Vec<usize>,
    row: Option<Row>,
}

struct Row {
    first_cell: usize,
    start: usize,
    next_column: usize,
    /// The source marks all its cells as headings.
    is_marked: bool,
    open: Option<(usize, Span)>,
}

impl Table {
    pub fn new(structure: &Structure) -> Self {
        Self {
            first_record: structure.records.len(),
            headings: Vec::new(),
            width: 0,
            heading_lines: 0,
            has_data: false,
            hanging: Vec::new(),
            row: None,
        }
    }

    pub fn is_in_cell(&self) -> bool {
        self.row.as_ref().is_some_and(|row| row.open.is_some())
    }

    /// What is shown from now on is the cell's text.
    pub fn begin_cell(&mut self, span: Span, is_heading: bool, to: &mut (Shown, Structure)) {
        self.end_cell(to);
        let (start, first_cell) = (to.0.text.len(), to.1.cells.len());
        let new = Row { first_cell, start, next_column: 0, is_marked: true, open: None };
        let row = self.row.get_or_insert(new);
        row.is_marked &= is_heading;
        row.open = Some((start, span));
    }

    pub fn end_cell(&mut self, (shown, structure): &mut (Shown, Structure)) {
        let Some(row) = &mut self.row else { return };
        let Some((start, span)) = row.open.take() else { return };
        step_around(&self.hanging, &mut row.next_column, structure);
        let (record, first) = (structure.records.len(), row.next_column);
        row.next_column += span.columns;
        structure.cells.push(Cell {
            bytes: shown.trimmed_from(start),
            line: structure.lines.len(),
            columns: first..row.next_column,
            records: record..record + span.rows,
            ..Cell::default()
        });
        shown.text.push_str(AFTER_CELL);
    }

    /// Ends the row, if one has begun, and gives the number of its columns.
    pub fn end_row(&mut self, to: &mut (Shown, Structure)) -> Option<usize> {
        self.end_cell(to);
        let (mut row, (shown, structure)) = (self.row.take()?, to);
        step_around(&self.hanging, &mut row.next_column, structure);
        let cells = row.first_cell..structure.cells.len();
        let texts = || {
            let cells = structure.cells.iter().skip(cells.start);
            cells.filter_map(|cell| shown.text.get(cell.bytes.clone()))
        };
        // Converters often write no `th`, so the first lines without values head the table too.
        let is_first = !self.has_data && self.heading_lines < HEADING_LINES;
        let is_heading = row.is_marked || is_first && texts().all(may_be_heading);
        if row.is_marked && self.has_data {
            (self.headings, self.heading_lines, self.has_data) = (Vec::new(), 0, false);
        }
        // In a row of another width, it is not sure which column a cell is in.
        let fits_headings = row.next_column == self.width;
        for number in cells.clone().filter(|_| fits_headings) {
            let heading = heading_over(&self.headings, &structure.cell(number).columns, structure);
            structure.cells.get_mut(number).into_iter().for_each(|cell| cell.heading = heading);
        }
        let is_title = cells.len() == 1 && self.heading_lines > 0;
        let is_top = row.is_marked || self.heading_lines == 0;
        if is_heading && !is_title {
            self.headings = self.hanging.iter().copied().chain(cells.clone()).collect();
            self.headings.sort_by_key(|&cell| structure.cell(cell).columns.start);
            (self.width, self.heading_lines) = (row.next_column, self.heading_lines + 1);
        }
        self.has_data |= !is_heading;

        // A second line without values may as well be the first row of a table of texts.
        let is_heading = is_heading && is_top;
        let parent = self.hanging.iter().map(|&cell| structure.cell(cell).records.start).max();
        let (bytes, table) = (row.start..shown.text.len(), Some(structure.tables.len()));
        structure.records.push(Record { bytes, is_heading, parent, table });
        let line = Line { cells: cells.clone(), is_declared: true, is_heading, fits_headings };
        structure.lines.push(line);
        shown.text.push_str(AFTER_LINE);

        self.hanging.extend(cells);
        self.hanging.retain(|&cell| structure.cell(cell).records.end > structure.records.len());
        self.hanging.truncate(MOST_HANGING);
        self.hanging.sort_by_key(|&cell| structure.cell(cell).columns.start);
        Some(row.next_column)
    }

    pub fn end(mut self, to: &mut (Shown, Structure)) {
        self.end_row(to);
        let structure = &mut to.1;
        let records = self.first_record..structure.records.len();
        let own = structure.cells.iter_mut().rev();
        for cell in own.take_while(|cell| cell.records.start >= records.start) {
            cell.records.end = cell.records.end.min(records.end);
        }
        structure.tables.push(records);
    }
}

fn step_around(hanging: &[usize], column: &mut usize, structure: &Structure) {
    for Cell { columns, .. } in hanging.iter().map(|&cell| structure.cell(cell)) {
        if columns.contains(column) {
            *column = columns.end;
        }
    }
}

/// The heading that covers all of these columns. A cell that spans several has none.
fn heading_over(headings: &[usize], own: &Range<usize>, structure: &Structure) -> Option<usize> {
    let at = headings.partition_point(|&cell| structure.cell(cell).columns.end < own.end);
    headings.get(at).copied().filter(|&cell| structure.cell(cell).columns.start <= own.start)
}
