//! The cells that stand under a heading.

use std::ops::Range;

use super::document::{Cells, Document, has_long_word, separator};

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
    cells: Cells,
    /// What parts the headings, and so the cells below them.
    separator: Option<char>,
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
        let separator = separator(document.get(line.clone()));
        Some(Self { document, heading, is_alone, line, number, cells, separator })
    }

    /// One space parts the headings, as in "Date Due Customer".
    pub fn is_crowded(&self) -> bool {
        self.cells.len() == 1 && !self.is_alone
    }

    /// Several labels stand above several values, one to a line, so the next line may be another's.
    pub fn is_stacked(&self) -> bool {
        let document = self.document;
        let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
        let mut above =
            (0..self.number).rev().take(MOST_SKIPPED).filter(|&n| !document.is_blank(n));
        let above =
            above.next().and_then(|number| document.line(number)).map(|it| document.get(it));
        let is_value = |(line, _): &(Range<usize>, _)| {
            has_digit(document.get(line.clone())) && self.tokens(line.clone()).len() == 1
        };
        self.is_alone
            && above.is_some_and(|text| !has_digit(text))
            && self.rows().take(2).filter(is_value).count() == 2
    }

    /// How many cells a line of the table has.
    pub fn width(&self, line: Range<usize>) -> usize {
        if self.is_crowded() { self.tokens(line).len() } else { self.cells_of(line).len() }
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

    fn cells_of(&self, line: Range<usize>) -> Cells {
        match self.separator {
            None => self.document.cells(line),
            separator => self.document.cells_by(line, separator),
        }
    }

    /// The cells of a line with one space between them: each figure or code, and each run of words.
    fn tokens(&self, line: Range<usize>) -> Vec<Range<usize>> {
        let document = self.document;
        let figures: Vec<_> = document.figures(line.clone()).map(|figure| figure.bytes()).collect();
        let is_word = |token: &str| !token.contains(|c: char| c.is_ascii_digit());
        let tokens: Vec<_> = document.get(line).split_whitespace().collect();
        let figure_of = |token| {
            let token = document.range_of(token);
            figures.iter().find(|figure| figure.start < token.end && token.start < figure.end)
        };
        let cells = tokens.chunk_by(|a, b| match (figure_of(a), figure_of(b)) {
            (None, None) => is_word(a) && is_word(b),
            (a, b) => a == b,
        });
        cells.filter_map(|cell| document.range_of_all(cell)).collect()
    }

    /// With one space between columns, cells are counted off if there are as many as headings. A
    /// heading ends at its colon, or else before a capital. Otherwise only the ends can be told.
    fn token_in(&self, line: Range<usize>) -> Option<Range<usize>> {
        let document = self.document;
        let (before, after) =
            (self.line.start..self.heading.start, self.heading.end..self.line.end);
        let text = document.get(self.line.clone()).trim();
        let words: Vec<_> = text.split_whitespace().collect();
        let headings: Vec<_> = (words.chunk_by(|a, b| {
            let is_in_label = self.heading.contains(&document.range_of(b).start.saturating_sub(1));
            if text.ends_with(':') {
                !a.ends_with(':')
            } else {
                is_in_label || !b.starts_with(char::is_uppercase)
            }
        }))
        .filter_map(|heading| document.range_of_all(heading))
        .collect();
        let cells = self.tokens(line.clone());
        if headings.len() > 1 && headings.len() == cells.len() {
            let own = headings.iter().position(|heading| heading.contains(&self.heading.start))?;
            return cells.get(own).cloned();
        }
        let is_open = |side: Range<usize>| !document.get(side).contains(char::is_alphabetic);
        let mut tokens = document.get(line).split_whitespace();
        let token = if is_open(before) {
            tokens.next()
        } else {
            tokens.next_back().filter(|_| is_open(after))
        };
        token.map(|token| document.range_of(token))
    }

    fn cell_in(&self, line: Range<usize>) -> Option<Range<usize>> {
        let document = self.document;
        if self.is_crowded() {
            return self.token_in(line);
        }
        let cells = self.cells_of(line.clone());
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
