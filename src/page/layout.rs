//! One source as numbered lines, tables and records, with a link at each mark.
//!
//! Every element is written here. Of the source's own markup, only the spans of cells get through.

use std::ops::Range;

use maud::{Markup, PreEscaped, html};

use super::links::{Layer, Links};
use super::marks::Mark;
use super::table::{MAX_COLUMNS, MAX_SPARSENESS};
use super::text::{has_columns, is_figure, visible};
use crate::evidence::view::{Form, Kind, Part, TableCell, View};
use crate::text::chars::{is_hazard, is_unspaced};

/// Characters beyond which a line is prose, whatever gaps it has.
const WIDEST_TABLE: usize = 240;
/// Columns that one cell may span. A browser lays out each of them.
const WIDEST_CELL: usize = 64;
/// Values that a list or an object may have, and still fit in a table's cell.
const MAX_IN_CELL: usize = 4;

pub(super) struct Writer<'w, 'a> {
    view: &'w View<'a>,
    layer: Layer,
    /// A mark stops being a target once its id is written.
    stretches: Vec<(Range<usize>, Mark)>,
    links: &'w Links<'a>,
    title: &'w mut dyn FnMut(usize) -> Option<String>,
}

impl<'w, 'a> Writer<'w, 'a> {
    pub fn write(
        view: &'w View<'a>,
        layer: Layer,
        stretches: Vec<(Range<usize>, Mark)>,
        links: &'w Links<'a>,
        title: &'w mut dyn FnMut(usize) -> Option<String>,
    ) -> Markup {
        let mut this = Self { view, layer, stretches, links, title };
        let mut html = match (view.form, &view.parts[..]) {
            (_, [only]) => this.part(only),
            (Form::Json, items) => this.list(items),
            (_, parts) => html! { @for part in parts { (this.part(part)) } },
        };
        // A mark may lie wholly between two cells, and a link must still lead somewhere.
        for (bytes, _) in this.stretches.iter().filter(|(_, mark)| mark.is_target) {
            html.0 += &html! { span id=(links.mark(layer, bytes.start)) {} }.0;
        }
        html
    }

    fn text(&self, bytes: &Range<usize>) -> &'a str {
        self.view.text.get(bytes.clone()).unwrap_or_default()
    }

    fn part(&mut self, Part { bytes, kind }: &Part) -> Markup {
        match kind {
            Kind::Prose => self.prose(bytes),
            Kind::Table(rows) => self.table(rows),
            Kind::Scalar if bytes.is_empty() => html! { i.none { "empty text" } },
            Kind::Scalar => html! { bdi { (self.marked(bytes.clone())) } },
            Kind::Null => html! { i.none { "null" } },
            Kind::List(items) if items.is_empty() => html! { i.none { "empty list" } },
            Kind::List(items) => self.list(items),
            Kind::Object(members) if members.is_empty() => html! { i.none { "no entries" } },
            Kind::Object(members) => html! {
                dl { @for (key, value) in members {
                    div.nested[!is_small(value) || matches!(value.kind, Kind::Object(_))] {
                        dt { bdi { (visible(key)) } }
                        dd { (self.part(value)) }
                    }
                } }
            },
        }
    }

    fn prose(&mut self, bytes: &Range<usize>) -> Markup {
        let (text, view) = (self.text(bytes), self.view);
        if view.form != Form::Plain && text.trim().is_empty() {
            return html! {};
        }
        let width = table_width(text);
        html! {
            div.prose.numbered[view.has_several_lines].columns[width.is_some()]
                style=[width.map(|width| format!("--columns:{width}"))] dir="auto" {
                @for line in lines(text, bytes.start, view.form, width.is_some()) {
                    @if let Some(lines) = view.lines(line.clone()).filter(|_| view.has_several_lines) {
                        i data-line=(lines.start()) {}
                    }
                    (self.marked(line)) "\n"
                }
            }
        }
    }

    fn table(&mut self, rows: &[Vec<TableCell>]) -> Markup {
        // Mails are laid out with tables, many of which hold only a picture or a gap.
        if rows.iter().flatten().all(|cell| cell.bytes.is_empty()) {
            return html! {};
        }
        let data = rows.iter().find(|row| !row.iter().any(|cell| cell.is_heading));
        let span = |count: usize| (count > 1).then_some(count);
        html! {
            table { @for row in rows { tr {
                @let ends = row.first().zip(row.last());
                (self.line_cell(ends.map_or(0..0, |(first, last)| first.bytes.start..last.bytes.end)))
                @for (at, cell) in row.iter().enumerate() {
                    @let (columns, rows) = (span(cell.columns.min(WIDEST_CELL)), span(cell.rows));
                    @let text = self.text(&cell.bytes);
                    @let inner = html! {
                        @let lines = lines(text, cell.bytes.start, Form::Html, false);
                        @for (at, line) in lines.filter(|line| !line.is_empty()).enumerate() {
                            @if at != 0 { "\n" } (self.marked(line))
                        }
                    };
                    @let below = data.filter(|data| data.len() == row.len()).and_then(|data| data.get(at));
                    @if cell.is_heading { th.number[below.is_some_and(|it| is_figure(self.text(&it.bytes)))] scope="col" colspan=[columns] rowspan=[rows] dir="auto" { (inner) } }
                    @else { td.number[is_figure(text)] colspan=[columns] rowspan=[rows] dir="auto" { (inner) } }
                }
            } } }
        }
    }

    /// A list of JSON: a table if its items are alike, and otherwise one item after the other.
    fn list(&mut self, items: &[Part]) -> Markup {
        if items.iter().all(is_scalar) {
            return html! { ul { @for item in items { li { (self.part(item)) } } } };
        }
        let Some(columns) = columns(items) else {
            return html! {
                ol { @for (at, item) in items.iter().enumerate() {
                    li { p.note { "#" (at + 1) @if let Some(lines) = self.lines(item.bytes.clone()) { " · line " (lines) } } (self.part(item)) }
                } }
            };
        };
        html! {
            table {
                @if !columns.is_empty() {
                    tr {
                        @if self.view.has_several_lines { td {} }
                        @for key in &columns { th.number[self.is_number(items.first().and_then(|it| member(it, key)))] scope="col" { bdi { (visible(key)) } } }
                    }
                }
                @for item in items { tr {
                    (self.line_cell(item.bytes.clone()))
                    @match &item.kind {
                        Kind::List(values) => @for value in values { (self.cell(Some(value))) },
                        _ => @for key in &columns { (self.cell(member(item, key))) },
                    }
                } }
            }
        }
    }

    fn cell(&mut self, value: Option<&Part>) -> Markup {
        html! { td.number[self.is_number(value)] { @if let Some(value) = value { (self.part(value)) } } }
    }

    fn is_number(&self, value: Option<&Part>) -> bool {
        value.is_some_and(|it| is_scalar(it) && is_figure(self.text(&it.bytes)))
    }

    /// "7" or "7–9", unless the whole source is one line.
    fn lines(&self, bytes: Range<usize>) -> Option<String> {
        let lines = self.view.lines(bytes).filter(|_| self.view.has_several_lines)?;
        let (first, last) = lines.into_inner();
        Some(if first == last { first.to_string() } else { format!("{first}–{last}") })
    }

    fn line_cell(&self, bytes: Range<usize>) -> Markup {
        html! { @if self.view.has_several_lines { td data-line=[self.lines(bytes)] {} } }
    }

    fn marked(&mut self, bytes: Range<usize>) -> Markup {
        let Self { view, layer, stretches, links, title } = self;
        let part = |range| visible(view.text.get(range).unwrap_or_default());
        let first = stretches.partition_point(|(own, _)| own.end <= bytes.start);
        let later = stretches.iter_mut().skip(first);
        let (mut html, mut done) = (String::new(), bytes.start);
        for (own, mark) in later.take_while(|(own, _)| own.start < bytes.end && !bytes.is_empty()) {
            let (start, end) = (own.start.max(bytes.start), own.end.min(bytes.end));
            let id = std::mem::take(&mut mark.is_target).then(|| links.mark(*layer, own.start));
            html += &html! {
                (part(done..start))
                a id=[id] href={ "#" (links.value(mark.value)) } title=[title(mark.value)] {
                    mark class=(mark.class) { (part(start..end)) }
                }
            }
            .0;
            done = end;
        }
        PreEscaped(html + &html! { (part(done..bytes.end)) }.0)
    }
}

/// The lines of a text that begins at `start`. Where markup was taken out, so are the blank lines
/// that it leaves, all but one in a row. The indentation of HTML means nothing outside of columns.
fn lines(
    text: &str,
    start: usize,
    form: Form,
    has_columns: bool,
) -> impl Iterator<Item = Range<usize>> {
    let text = if form == Form::Plain { text } else { text.trim_end() };
    let (mut next, mut follows_blank) = (start, true);
    text.split_inclusive('\n').filter_map(move |whole| {
        let start = next;
        next += whole.len();
        let (line, is_blank) = (whole.lines().next()?, whole.trim().is_empty());
        if std::mem::replace(&mut follows_blank, is_blank) && is_blank && form != Form::Plain {
            return None;
        }
        let is_trimmed = is_blank || form == Form::Html && !has_columns;
        let kept = if is_trimmed { line.trim_start() } else { line };
        Some(start + line.len() - kept.len()..start + line.len())
    })
}

fn member<'p>(object: &'p Part, key: &str) -> Option<&'p Part> {
    let Kind::Object(members) = &object.kind else { return None };
    members.iter().find(|(own, _)| own == key).map(|(_, value)| value)
}

fn is_scalar(part: &Part) -> bool {
    matches!(part.kind, Kind::Scalar | Kind::Null)
}

fn is_small(part: &Part) -> bool {
    match &part.kind {
        Kind::List(items) => items.len() <= MAX_IN_CELL && items.iter().all(is_scalar),
        Kind::Object(all) => all.len() <= MAX_IN_CELL && all.iter().all(|(_, it)| is_scalar(it)),
        _ => true,
    }
}

/// The keys that head a table of these items, if they make one. A table of lists has none.
fn columns(items: &[Part]) -> Option<Vec<&str>> {
    let is_row = |item: &Part| matches!(&item.kind, Kind::List(all) if all.iter().all(is_scalar));
    if items.iter().all(is_row) {
        return Some(Vec::new());
    }
    let (mut columns, mut cells) = (Vec::new(), 0);
    for item in items {
        let Kind::Object(members) = &item.kind else { return None };
        for (at, (key, value)) in members.iter().enumerate() {
            // A cell has room for one value, and a source may repeat a key.
            let is_repeated = members.iter().take(at).any(|(other, _)| other == key);
            columns.extend((!columns.contains(&&**key)).then_some(&**key));
            (is_small(value) && !is_repeated && columns.len() <= MAX_COLUMNS).then_some(())?;
        }
        cells += members.len();
    }
    let is_dense = cells != 0 && items.len() * columns.len() <= MAX_SPARSENESS * cells;
    (items.len() > 1 && is_dense).then_some(columns)
}

/// The width in characters of the widest line that has columns, if several have. Lines up to that
/// width must not wrap. Longer ones are prose, and may.
fn table_width(text: &str) -> Option<usize> {
    let width = |line: &str| {
        line.trim_end().chars().fold(0, |width, c| match c {
            '\t' => width + 8 - width % 8,
            _ if is_hazard(c) => width + " U+202E ".len(),
            _ => width + 1 + usize::from(is_unspaced(c) || c.len_utf8() == 4),
        })
    };
    let lines = text.lines().filter(|line| has_columns(line));
    let mut widths = lines.map(width).filter(|&width| width <= WIDEST_TABLE);
    let first = widths.next()?;
    Some(widths.max()?.max(first))
}
