//! A list of objects or tuples as a table: a line for each item, and a column for each member.

use maud::{Markup, html};
use serde_json::{Map, Value};

use super::entries::{Entry, State};
use super::text::{BRIEF_NAME, is_figure, name};
use super::values::Values;
use crate::rejection::Segment;

/// More columns than these are easier to read one below the other.
pub(super) const MAX_COLUMNS: usize = 16;
/// Values in one item. A larger item is a document of its own, and its lists may be tables.
const MAX_IN_ITEM: usize = 32;
/// Cells for each value. This also bounds the markup that empty cells take.
pub(super) const MAX_SPARSENESS: usize = 4;

pub(super) struct Table<'a> {
    path: &'a [Segment],
    columns: Vec<&'a Segment>,
    lines: Vec<Line<'a>>,
}

struct Line<'a> {
    index: usize,
    /// What is said of the item as a whole: its quote, a rule's flag, or that it is null.
    whole: Vec<&'a Entry<'a>>,
    cells: Vec<Cell<'a>>,
}

struct Cell<'a> {
    column: usize,
    /// The path from the member to the value, if the member holds several.
    below: &'a [Segment],
    entry: &'a Entry<'a>,
}

impl<'a> Table<'a> {
    /// The table of the entries inside a list whose path has `depth` segments, if they make one.
    pub fn of(entries: &'a [Entry<'a>], depth: usize) -> Option<Self> {
        let index = |entry: &Entry| entry.row.path.0.get(depth).and_then(Segment::index);
        let (mut columns, mut lines) = (Vec::<&Segment>::new(), Vec::new());
        for item in entries.chunk_by(|a, b| index(a) == index(b)) {
            let mut line = Line { index: index(item.first()?)?, whole: vec![], cells: vec![] };
            (item.len() <= MAX_IN_ITEM).then_some(())?;
            for entry in item {
                // The members of a `Cited` item stand below its `value`.
                let is_cited = line.whole.iter().any(|whole| whole.row.is_wrapped);
                let inside = match entry.row.name().get(depth + 1..)? {
                    [first, rest @ ..]
                        if is_cited && !rest.is_empty() && first.text() == "value" =>
                    {
                        rest
                    }
                    inside => inside,
                };
                let Some((member, below)) = inside.split_first() else {
                    line.whole.push(entry);
                    continue;
                };
                let column = columns.iter().position(|&own| own == member).unwrap_or(columns.len());
                columns.extend((column == columns.len()).then_some(member));
                (columns.len() <= MAX_COLUMNS).then_some(())?;
                line.cells.push(Cell { column, below, entry });
            }
            lines.push(line);
        }
        let is_dense = lines.len() * columns.len() <= MAX_SPARSENESS * entries.len();
        let path = entries.first()?.row.path.0.get(..depth)?;
        (!columns.is_empty() && is_dense).then_some(Self { path, columns, lines })
    }

    pub fn render(&self, values: &mut Values) -> Markup {
        let columns: Vec<_> = (0..self.columns.len()).map(|at| self.column(at, values)).collect();
        let whole = Column { state: None, tags: String::new(), is_numeric: false };
        html! {
            div.table tabindex="0" { table {
                caption.name { (values.name(self.path)) }
                thead { tr {
                    th scope="col" { "#" }
                    @for (&member, column) in self.columns.iter().zip(&columns) {
                        th.number[column.is_numeric] scope="col" {
                            p.name { (name(std::slice::from_ref(member), BRIEF_NAME)) }
                            @if let Some(state) = column.state { (state) }
                            (maud::PreEscaped(&column.tags))
                        }
                    }
                } }
                tbody { @for line in &self.lines { tr {
                    th scope="row" {
                        (line.index + 1)
                        @for entry in &line.whole { (whole.item(entry, values)) }
                    }
                    @for (at, column) in columns.iter().enumerate() {
                        td.number[column.is_numeric] {
                            @for cell in line.cells.iter().filter(|cell| cell.column == at) { (column.cell(cell, values)) }
                        }
                    }
                } } }
            } }
        }
    }

    fn column(&self, at: usize, values: &Values) -> Column {
        let cells = self.lines.iter().flat_map(|line| &line.cells).filter(|cell| cell.column == at);
        let filled = || {
            cells
                .clone()
                .map(|cell| cell.entry)
                .filter(|entry| entry.row.value != Some(&Value::Null))
        };
        let count = |state: &State| filled().filter(|entry| entry.state == *state).count();
        let states = State::SHOWN.into_iter().filter(|state| !state.has_reasons());
        let mut tags = filled().filter(|e| !e.state.has_reasons()).map(|e| values.tags(e).0);
        let first = tags.next().unwrap_or_default();
        Column {
            state: states.max_by_key(count).filter(|state| count(state) != 0),
            tags: if tags.all(|own| own == first) { first } else { String::new() },
            is_numeric: filled().all(|entry| entry.row.shown().is_ok_and(|it| is_figure(&it))),
        }
    }
}

/// What a column's heading says once, so that only the cells that differ need to.
struct Column {
    state: Option<State>,
    tags: String,
    is_numeric: bool,
}

impl Column {
    fn cell(&self, &Cell { below, entry, .. }: &Cell, values: &mut Values) -> Markup {
        let below = html! { @if !below.is_empty() { span.note { (values.name(below)) ": " } } };
        let id = values.links.value(entry.number);
        // A null says "unknown", which claims nothing.
        let is_plain_null =
            entry.state == State::Unchecked && entry.row.value == Some(&Value::Null);
        html! {
            @if entry.state == State::Flagged {
                p.flagged { (below) a href={ "#" (id) } { span role="img" aria-label="flagged" { "⚑ " } (entry.text()) } }
            } @else if entry.state == State::Settled {
                p { (below) a href={ "#" (id) } { (entry.text()) } " " (entry.state) }
            } @else {
                p id=(id) {
                    (below) (entry.linked(values.links))
                    @if Some(entry.state) != self.state && !is_plain_null { " " (entry.state) }
                    @if self.tags.is_empty() { (values.tags(entry)) }
                }
            }
        }
    }

    /// An entry for a whole item. Its members have cells, so it needs only its state and its link.
    fn item(&self, entry: &Entry, values: &mut Values) -> Markup {
        let has_members = |value: &Value| {
            value
                .as_object()
                .map(Map::len)
                .or(value.as_array().map(Vec::len))
                .is_some_and(|n| n != 0)
        };
        if !entry.row.value.is_some_and(has_members) {
            return self.cell(&Cell { column: 0, below: &[], entry }, values);
        }
        let id = values.links.value(entry.number);
        let (id, target) = match entry.state.has_reasons() {
            true => (None, Some(format!("#{id}"))),
            false => (Some(id), entry.quotes.first().and_then(|quote| quote.link(values.links))),
        };
        html! {
            " " a id=[id] href=[target] { (entry.state) } (values.tags(entry))
        }
    }
}
