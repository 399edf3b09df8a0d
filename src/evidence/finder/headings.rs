//! The cells that stand under a heading.

use std::ops::Range;

use super::document::{Document, has_long_word};

/// No table is wider, in bytes.
const LONGEST_LINE: usize = 1000;

/// Blank lines or rules that may stand between two rows of a table.
const MOST_SKIPPED: usize = 2;

pub(super) struct Column<'d, 'a> {
    document: &'d Document<'a>,
    /// The heading's cell. It is the label alone where the line has no cells.
    pub heading: Range<usize>,
    /// Nothing else is in the heading's line.
    pub is_alone: bool,
    line: Range<usize>,
    number: usize,
    cells: Vec<Range<usize>>,
}

impl<'d, 'a> Column<'d, 'a> {
    /// The column that a label heads, unless its cell gives a value of its own or is a sentence.
    pub fn new(document: &'d Document<'a>, label: Range<usize>) -> Option<Self> {
        let number = document.line_of(label.start);
        let line = document.line(number).filter(|line| line.len() <= LONGEST_LINE)?;
        let cells = document.cells(line.clone());
        let cell =
            cells.iter().find(|cell| cell.start <= label.start && label.start < cell.end)?.clone();
        let rest = document.get(label.end..cell.end);
        let has_value = rest.split_once(':').is_some_and(|(_, value)| {
            value.contains(char::is_alphanumeric) && !value.ends_with(':')
        });
        if has_value
            || rest.ends_with(['?', '!'])
            || document.get(cell.clone()).split(' ').nth(9).is_some()
        {
            return None;
        }
        let is_alone = cells.len() == 1
            && document
                .get(cell.clone())
                .split(' ')
                .nth(document.get(label.clone()).split(' ').count() + 1)
                .is_none();
        let heading = if cells.len() > 1 || is_alone { cell } else { label };
        Some(Self { document, heading, is_alone, line, number, cells })
    }

    /// For each line of the table from the top, its bytes and the cell under the heading.
    pub fn rows(&self) -> impl Iterator<Item = (Range<usize>, Option<Range<usize>>)> {
        let is_row =
            |line: &Range<usize>| self.document.get(line.clone()).contains(char::is_alphanumeric);
        let mut lines = (self.number + 1..).map_while(|number| self.document.line(number));
        let rows = std::iter::from_fn(move || lines.by_ref().take(MOST_SKIPPED + 1).find(is_row));
        rows.take_while(|line| line.len() <= LONGEST_LINE)
            .map(|line| (line.clone(), self.cell_in(line)))
    }

    fn cell_in(&self, line: Range<usize>) -> Option<Range<usize>> {
        let document = self.document;
        let cells = document.cells(line.clone());
        if self.cells.len() == 1 && !self.is_alone {
            // With one space between columns, only the first and the last can be told.
            let tokens: Vec<_> = document.get(line).split_whitespace().collect();
            let (before, after) =
                (self.line.start..self.heading.start, self.heading.end..self.line.end);
            let is_open = |side: Range<usize>| !document.get(side).contains(char::is_alphabetic);
            let token = if is_open(before) {
                tokens.first()
            } else {
                tokens.last().filter(|_| is_open(after))
            };
            return token.map(|token| document.range_of(token));
        }
        let columns = |line: &Range<usize>, cell: &Range<usize>| {
            let start = document.get(line.start..cell.start).chars().count();
            start..start + document.get(cell.clone()).chars().count()
        };
        if cells.len() == self.cells.len() && (cells.len() > 1 || self.is_alone) {
            return self
                .cells
                .iter()
                .zip(cells)
                .find(|(heading, _)| **heading == self.heading)
                .map(|(_, cell)| cell);
        }
        let own = columns(&self.line, &self.heading);
        let position = cells.iter().position(|cell| {
            let cell = columns(&line, cell);
            cell.start < own.end && own.start < cell.end
        })?;
        // In "Cash  10.00" the amount has a label of its own.
        let before = position.checked_sub(1).and_then(|before| cells.get(before));
        let is_labelled = before.is_some_and(|cell| {
            let text = document.get(cell.clone());
            text.ends_with(':')
                || self.is_alone
                    && has_long_word(text)
                    && !text.contains(|c: char| c.is_ascii_digit() || c == '@')
        });
        cells.get(position).filter(|_| !is_labelled).cloned()
    }
}
