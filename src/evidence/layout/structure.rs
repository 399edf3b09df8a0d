//! Cells, lines and records. Each is known by its number, and its bytes are those of the shown text.

use std::ops::Range;
use std::sync::OnceLock;

use crate::debug_checks::count_steps;
use crate::evidence::offsets::OffsetIndex;

#[derive(Clone, Default)]
pub(in crate::evidence) struct Structure {
    /// In the order of the text.
    pub cells: Vec<Cell>,
    pub lines: Vec<Line>,
    pub records: Vec<Record>,
    /// For each declared table, the records from its first to its last.
    pub tables: Vec<Range<usize>>,
    /// Of the cells' ends. It is built at the first search, when all cells are there.
    ends: OnceLock<OffsetIndex>,
}

#[derive(Clone, Default)]
pub(in crate::evidence) struct Cell {
    pub bytes: Range<usize>,
    pub line: usize,
    /// Characters in aligned text, and else the columns of its table. In JSON, each key is a column.
    pub columns: Range<usize>,
    /// In a declared table, all records that it belongs to: a cell that spans rows has several, and
    /// so has a member of an object with objects inside it. In plain text, those of its line.
    pub records: Range<usize>,
    /// In plain text, the nearest cell above it in its column.
    pub above: Option<usize>,
    /// The heading of its column, which may have a heading too.
    pub heading: Option<usize>,
}

#[derive(Clone, Default)]
pub(in crate::evidence) struct Line {
    pub cells: Range<usize>,
    /// The source's form says where its cells are. Otherwise they were told from its spaces.
    pub is_declared: bool,
    pub is_heading: bool,
    /// It has a cell for each heading, so it is plainly a row of their table.
    pub fits_headings: bool,
}

/// Values that belong together: an object, a table's row, or a line or clause of plain text.
#[derive(Clone, Default)]
pub(in crate::evidence) struct Record {
    /// With the records inside it.
    pub bytes: Range<usize>,
    pub is_heading: bool,
    /// The nearest record with cells that may belong to this one too.
    pub parent: Option<usize>,
    /// `None` in plain text.
    pub table: Option<usize>,
}

/// The most lines that head a column together, as "Unit" above "price" do.
pub(super) const HEADING_LINES: usize = 3;

impl Structure {
    /// The number of the cell that holds an offset.
    pub fn cell_at(&self, offset: usize) -> Option<usize> {
        count_steps(1);
        let end = |cell: &Cell| cell.bytes.end;
        let ends = self.ends.get_or_init(|| OffsetIndex::new(self.cells.iter().map(end)));
        let at = ends.count_before(&self.cells, offset.saturating_add(1), end);
        self.cells.get(at).filter(|cell| cell.bytes.start <= offset).map(|_| at)
    }

    pub fn cell(&self, number: usize) -> &Cell {
        const NONE: &Cell = &Cell {
            bytes: 0..0,
            line: 0,
            columns: 0..0,
            records: 0..0,
            above: None,
            heading: None,
        };
        count_steps(1);
        self.cells.get(number).unwrap_or(NONE)
    }

    pub fn line_of(&self, cell: &Cell) -> &Line {
        const NONE: &Line =
            &Line { cells: 0..0, is_declared: false, is_heading: false, fits_headings: false };
        self.lines.get(cell.line).unwrap_or(NONE)
    }

    pub fn record(&self, number: usize) -> &Record {
        const NONE: &Record = &Record { bytes: 0..0, is_heading: false, parent: None, table: None };
        count_steps(1);
        self.records.get(number).unwrap_or(NONE)
    }

    /// The cells that lie in a stretch of the text.
    pub fn cells_in(&self, bytes: &Range<usize>) -> &[Cell] {
        let at = |offset| self.cells.partition_point(|cell| cell.bytes.start < offset);
        self.cells.get(at(bytes.start)..at(bytes.end)).unwrap_or_default()
    }

    /// The headings of a cell's column, from the lowest.
    pub fn headings<'a>(&'a self, cell: &Cell) -> impl Iterator<Item = usize> + use<'a> {
        std::iter::successors(cell.heading, |&heading| self.cell(heading).heading)
            .take(HEADING_LINES)
    }

    /// The records that the text at an offset of this cell belongs to.
    pub fn records_at(&self, cell: &Cell, offset: usize) -> Range<usize> {
        if cell.records.len() < 2 || self.line_of(cell).is_declared {
            return cell.records.clone();
        }
        let clauses = self.records.get(cell.records.clone()).unwrap_or_default();
        let begun = clauses.partition_point(|clause| clause.bytes.start <= offset);
        let own = cell.records.start + begun.saturating_sub(1);
        own..own + 1
    }
}
