//! Shows a text that has HTML, Markdown or both. What lies outside its tables is plain text.

use std::ops::Range;

use smol_str::SmolStr;

use super::shown::Shown;
use super::structure::Structure;
use super::table::{Span, Table};
use super::{html, markdown, plain};

/// What a stretch of the original does, in place of being shown.
pub(super) enum Mark {
    /// It is shown as this text, which may be empty.
    Text(SmolStr),
    /// It only styles the text around it.
    Style,
    /// It begins or ends a paragraph or the like.
    Break,
    /// It begins or ends a table.
    Table,
    /// It begins or ends a table's row.
    Row,
    Cell {
        span: Span,
        is_heading: bool,
    },
    EndOfCell,
}

pub(super) type Marks = Vec<(Range<usize>, Mark)>;

struct Writer<'a> {
    original: &'a str,
    to: (Shown, Structure),
    table: Option<Table>,
    /// Where the plain text begins that has not been cut into cells yet.
    plain_from: usize,
    /// The tags since the last text.
    styles: usize,
}

/// `None` if the text has no markup.
pub(super) fn read(original: &str) -> Option<(Shown, Structure)> {
    let mut marks = html::marks(original);
    marks.append(&mut markdown::marks(original));
    marks.first()?;
    marks.sort_by_key(|(bytes, _)| (bytes.start, !bytes.is_empty()));
    let mut writer =
        Writer { original, to: Default::default(), table: None, plain_from: 0, styles: 0 };
    let mut at = 0;
    for (bytes, mark) in marks {
        // One inside another, such as a tag in struck-out text, has no effect.
        if at <= bytes.start {
            writer.copy(at..bytes.start);
            at = bytes.end;
            writer.apply(bytes, mark);
        }
    }
    writer.copy(at..original.len());
    writer.end_table();
    writer.end_plain();
    Some(writer.to)
}

impl Writer<'_> {
    fn copy(&mut self, bytes: Range<usize>) {
        let text = self.original.get(bytes.clone()).unwrap_or_default();
        if self.prepare(text) {
            self.to.0.copy(self.original, bytes);
        }
    }

    /// Whether the text is to be shown.
    fn prepare(&mut self, text: &str) -> bool {
        let is_between_cells = self.table.as_ref().is_some_and(|table| !table.is_in_cell());
        if text.is_empty() || is_between_cells && text.trim().is_empty() {
            return false;
        }
        if is_between_cells {
            self.end_table();
        }
        // Styles may set the parts of `<i>12</i><i>99</i>` apart, so it is neither 12 nor 1299.
        let (styles, shown) = (std::mem::take(&mut self.styles), &mut self.to.0.text);
        let touch =
            |is_part: fn(char) -> bool| shown.ends_with(is_part) && text.starts_with(is_part);
        if styles > 0 && touch(char::is_numeric) {
            shown.push(char::REPLACEMENT_CHARACTER);
        } else if styles > 1 && touch(char::is_alphanumeric) {
            shown.push(' ');
        }
        true
    }

    fn apply(&mut self, bytes: Range<usize>, mark: Mark) {
        match (mark, &mut self.table) {
            (Mark::Text(text), _) => {
                if self.prepare(&text) {
                    self.to.0.replace(bytes, &text);
                }
            }
            (Mark::Style, _) => self.styles += 1,
            (Mark::Table, _) => self.end_table(),
            (Mark::Cell { span, is_heading }, Some(table)) => {
                table.begin_cell(span, is_heading, &mut self.to);
            }
            (mark @ Mark::Cell { .. }, None) => {
                self.end_plain();
                self.table = Some(Table::new(&self.to.1));
                self.apply(bytes, mark);
            }
            (Mark::EndOfCell, Some(table)) => table.end_cell(&mut self.to),
            (Mark::Row, Some(table)) => _ = table.end_row(&mut self.to),
            (Mark::Break | Mark::Row | Mark::EndOfCell, _) => self.to.0.text.push('\n'),
        }
    }

    fn end_table(&mut self) {
        if let Some(table) = self.table.take() {
            table.end(&mut self.to);
            self.plain_from = self.to.0.text.len();
        }
    }

    fn end_plain(&mut self) {
        let (shown, structure) = &mut self.to;
        plain::cut(&shown.text, self.plain_from..shown.text.len(), structure);
        shown.text.push('\n');
    }
}
