//! Plain text. Tabs, bars and runs of spaces part a line's cells, and their places tell the columns.

use std::collections::VecDeque;
use std::ops::Range;

use smallvec::SmallVec;

use super::records::clauses;
use super::structure::{Cell, HEADING_LINES, Line, Record, Structure};
use crate::text::is_small_word;

/// The lines above a cell in which its column is followed. Another column may have lines between.
const NEAR_LINES: usize = 3;

/// A line that has been cut.
#[derive(Clone)]
struct Cut {
    cells: Range<usize>,
    /// How many fields its tabs or bars make, if it has any. Its cells' columns then count those.
    fields: Option<usize>,
}

#[derive(Default)]
struct Cutter {
    /// From the nearest.
    recent: VecDeque<Cut>,
    /// The lines that head the current table, from the lowest.
    headings: VecDeque<Cut>,
    /// Only headings have come since they began.
    is_in_headings: bool,
}

/// Adds the cells, lines and records of a stretch of the shown text.
pub(super) fn cut(text: &str, bytes: Range<usize>, structure: &mut Structure) {
    let (mut cutter, mut follows_blank) = (Cutter::default(), true);
    let mut lines = lines(text, bytes).peekable();
    while let Some((start, mut line)) = lines.next() {
        if !line.contains(|c: char| c.is_alphanumeric() || !c.is_ascii() && !c.is_whitespace()) {
            follows_blank = true;
            continue;
        }
        let mut end = start + line.len();
        while let Some((next, lower)) = lines.next_if(|(_, lower)| runs_on(line, lower)) {
            (line, end) = (lower, next + lower.len());
        }
        cutter.push(text, start..end, std::mem::take(&mut follows_blank), structure);
    }
}

/// Each line's start and its text, without the line break.
pub(super) fn lines(text: &str, bytes: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text.get(bytes.clone());
    std::iter::from_fn(move || {
        let all = rest?;
        let length = memchr::memchr2(b'\n', b'\r', all.as_bytes()).unwrap_or(all.len());
        let (line, after) = all.split_at(length);
        rest = after.strip_prefix("\r\n").or_else(|| after.get(1..));
        Some((bytes.end - all.len(), line))
    })
}

/// Whether a cell may head a column. "VAT 19%" may, while "20 pcs" and "Ref: A-7" hold values.
pub(super) fn may_be_heading(cell: &str) -> bool {
    let has_value = cell.split_once(':').is_some_and(|(_, rest)| !rest.trim().is_empty());
    let lead = cell.split(char::is_numeric).next().unwrap_or_default();
    let is_named = || lead.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 2);
    !has_value && (lead.len() == cell.len() || is_named() && !cell.ends_with(char::is_numeric))
}

/// Whether a sentence goes on in the next line: "we need 8" above "pages", "the total is" above "$9".
fn runs_on(upper: &str, lower: &str) -> bool {
    let upper = upper.trim();
    let last = || upper.rsplit(' ').next().filter(|word| word.starts_with(char::is_lowercase));
    let is_prose = |line: &str| !line.contains([':', '|', '\t']) && !line.contains("  ");
    (lower.starts_with(char::is_lowercase) || last().is_some_and(is_small_word))
        && upper.ends_with(char::is_alphanumeric)
        && is_prose(upper)
        && is_prose(lower)
        && !lower.trim().is_empty()
        && upper.split(' ').filter(|word| word.starts_with(char::is_alphabetic)).nth(2).is_some()
        && upper.split(' ').chain(lower.split(' ').take(1)).any(is_small_word)
}

impl Cutter {
    fn push(&mut self, text: &str, bytes: Range<usize>, follows_blank: bool, to: &mut Structure) {
        let cut = push_cells(text, bytes.clone(), to);
        let texts = || cut.cells.clone().filter_map(|cell| text.get(to.cell(cell).bytes.clone()));
        let is_like_headings = cut.cells.len() > 1 && texts().all(may_be_heading);
        let widest = self.headings.iter().map(|line| line.cells.len()).max().unwrap_or(0);
        let begins_table = is_like_headings && (follows_blank || cut.cells.len() > widest);
        if begins_table && (follows_blank || !self.is_in_headings) {
            self.headings.clear();
        }
        let pair = |upper| Pair::new(upper, &cut, to);
        let headings: SmallVec<[_; 3]> = self.headings.iter().map(pair).collect();
        // A line with a cell for each of these hides the lines above it.
        let mut recent = SmallVec::<[Pair; 3]>::new();
        for upper in &self.recent {
            if recent.last().is_none_or(|nearer| nearer.by != By::Order) {
                recent.push(pair(upper));
            }
        }
        let fits_headings = headings.first().is_some_and(Pair::fits);

        let first = to.records.len();
        let is_heading = begins_table;
        let record = |bytes| Record { bytes, is_heading, parent: None, table: None };
        clauses(text, bytes, cut.cells.len(), |clause| to.records.push(record(clause)));
        for number in cut.cells.clone() {
            let heading = headings.iter().find_map(|pair| pair.over(number, to));
            let above = above(text, &recent, number, to);
            if let Some(cell) = to.cells.get_mut(number) {
                (cell.heading, cell.above, cell.records) =
                    (heading, above, first..to.records.len());
            }
        }
        let cells = cut.cells.clone();
        to.lines.push(Line { cells, is_declared: false, is_heading, fits_headings });

        self.is_in_headings = begins_table || self.is_in_headings && is_like_headings;
        if self.is_in_headings && (begins_table || self.headings.len() < HEADING_LINES) {
            self.headings.push_front(cut.clone());
            self.headings.truncate(HEADING_LINES);
        }
        self.recent.push_front(cut);
        self.recent.truncate(NEAR_LINES);
    }
}

/// The nearest cell above one of the lower line.
fn above(text: &str, recent: &[Pair], number: usize, to: &Structure) -> Option<usize> {
    let (cell, Pair { upper, lower, .. }) = (to.cell(number), recent.first()?);
    let left = (number > lower.cells.start).then(|| to.cell(number - 1));
    // A value at the right margin may have its name at the left of the line above.
    let last = upper.cells.end - 1;
    let is_indented = number + 1 == lower.cells.end
        && (upper.fields, lower.fields) == (None, None)
        && left.is_none_or(|left| left.columns.end < to.cell(last).columns.start)
        && to.cell(last).columns.end <= cell.columns.start
        && text.get(cell.bytes.clone()).is_some_and(|it| it.contains(char::is_numeric));
    if is_indented {
        return Some(last);
    }
    let is_over =
        |pair: &&Pair| pair.by == By::Order || !pair.upper.overlaps(lower, cell, to).is_empty();
    let pair = recent.iter().find(is_over)?;
    // A title over several cells is above none of them.
    let is_only = |&upper: &usize| {
        pair.by == By::Order || lower.overlaps(&pair.upper, to.cell(upper), to).len() == 1
    };
    pair.over(number, to).filter(is_only)
}

/// Two lines, and how the cells of the lower one are told to be below those of the upper one.
struct Pair {
    upper: Cut,
    lower: Cut,
    by: By,
}

#[derive(Clone, Copy, PartialEq)]
enum By {
    /// They have equally many cells, which need not be aligned.
    Order,
    Overlap,
    /// They have equally many, and are aligned in another way. Only where both agree is it sure.
    Both,
}

impl Pair {
    fn new(upper: &Cut, lower: &Cut, to: &Structure) -> Self {
        let is_even = upper.cells.len() == lower.cells.len()
            && upper.cells.len() > 1
            && upper.fields.is_some() == lower.fields.is_some()
            && (upper.fields.is_none() || upper.fields != lower.fields);
        let by = if is_even {
            let overs = || lower.cells.clone().map(|cell| upper.overlaps(lower, to.cell(cell), to));
            let is_wide = |line: &Cut| {
                line.cells
                    .clone()
                    .skip(1)
                    .any(|it| to.cell(it - 1).columns.end + 3 < to.cell(it).columns.start)
            };
            let is_shifted = overs()
                .zip(upper.cells.clone())
                .any(|(over, own)| over.len() == 1 && over.start != own);
            if is_shifted && is_wide(upper) && is_wide(lower) { By::Both } else { By::Order }
        } else {
            By::Overlap
        };
        Self { upper: upper.clone(), lower: lower.clone(), by }
    }

    fn fits(&self) -> bool {
        self.by == By::Order
            || self.upper.fields.is_some() && self.upper.fields == self.lower.fields
    }

    /// The one cell of the upper line that is in the column of one of the lower.
    fn over(&self, number: usize, to: &Structure) -> Option<usize> {
        let in_order = self.upper.cells.start + (number - self.lower.cells.start);
        let found = self.upper.overlaps(&self.lower, to.cell(number), to);
        match self.by {
            By::Order => Some(in_order),
            By::Overlap => (found.len() == 1).then_some(found.start),
            By::Both => (found == (in_order..in_order + 1)).then_some(in_order),
        }
    }
}

impl Cut {
    /// The cells of this line that share columns with a cell of another.
    fn overlaps(&self, other: &Self, cell: &Cell, to: &Structure) -> Range<usize> {
        let cells = to.cells.get(self.cells.clone()).filter(|_| self.fields == other.fields);
        let cells = cells.unwrap_or_default();
        let first = cells.partition_point(|own| own.columns.end <= cell.columns.start);
        let end = cells.partition_point(|own| own.columns.start < cell.columns.end);
        self.cells.start + first..self.cells.start + end.max(first)
    }
}

fn push_cells(text: &str, bytes: Range<usize>, to: &mut Structure) -> Cut {
    let (line, first) = (text.get(bytes.clone()).unwrap_or_default(), to.cells.len());
    let count = memchr::memchr2_iter(b'\t', b'|', line.as_bytes()).count();
    let fields = (count > 0).then_some(count + 1);
    let (mut at, mut column) = (bytes.start, 0);
    let ends = memchr::memchr2_iter(b'\t', b'|', line.as_bytes()).chain([line.len()]);
    for (field, end) in ends.enumerate() {
        let mut rest = line.get(at - bytes.start..end).unwrap_or_default();
        loop {
            let trimmed = rest.trim_start();
            let skipped = rest.split_at(rest.len() - trimmed.len()).0;
            let length = trimmed.as_bytes().windows(2).position(|pair| pair == b"  ");
            let cell = trimmed.split_at(length.unwrap_or(trimmed.len())).0.trim_end();
            at += skipped.len();
            column += skipped.chars().count();
            if cell.is_empty() {
                break;
            }
            let width = cell.chars().count();
            let columns = if fields.is_some() { field..field + 1 } else { column..column + width };
            push_cell(text, at..at + cell.len(), columns, first, to);
            (at, column, rest) = (at + cell.len(), column + width, trimmed.split_at(cell.len()).1);
        }
        at += 1;
    }
    Cut { cells: first..to.cells.len(), fields }
}

/// A colon joins the cell before it, and a number its currency's sign: `Total   :   $   12`.
fn push_cell(
    text: &str,
    bytes: Range<usize>,
    columns: Range<usize>,
    first: usize,
    to: &mut Structure,
) {
    let get = |bytes: &Range<usize>| text.get(bytes.clone()).unwrap_or_default();
    let is_sign = |cell: &Cell| matches!(get(&cell.bytes), "$" | "€" | "£" | "¥");
    let (line, own) = (to.lines.len(), get(&bytes));
    match to.cells.get_mut(first..).and_then(|cells| cells.last_mut()) {
        Some(last) if own == ":" => last.bytes.end = bytes.end,
        Some(last) if is_sign(last) && own.starts_with(char::is_numeric) => {
            (last.bytes.end, last.columns) = (bytes.end, columns);
        }
        _ => to.cells.push(Cell { bytes, line, columns, ..Cell::default() }),
    }
}
