//! A source as the review page lays it out: the shown text, cut into prose, tables and records.

use std::ops::{Range, RangeInclusive};

use super::json::token_length;
use super::structure::Cell;
use super::{Format, Layout, html};
use crate::evidence::Source;

/// Levels of JSON that can be read as records. A deeper source is shown as text.
const DEEPEST: usize = 24;
/// The cells that tell a place's record: its first ones, and those before and after the place.
const LEADING_CELLS: usize = 2;
const NEAR_CELLS: usize = 6;

pub(crate) struct View<'a> {
    pub original: &'a str,
    /// The shown text, which all ranges here lie in.
    pub text: &'a str,
    pub form: Form,
    pub parts: Vec<Part>,
    pub has_several_lines: bool,
    /// `None` if the text is shown as it is.
    layout: Option<&'a Layout>,
    /// The offset of each line break of the original.
    breaks: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Plain,
    Json,
    Csv,
    Html,
    /// Markdown, or only the entities of HTML.
    Markup,
}

pub(crate) struct Part {
    pub bytes: Range<usize>,
    pub kind: Kind,
}

pub(crate) enum Kind {
    Prose,
    Table(Vec<Vec<TableCell>>),
    Scalar,
    Null,
    List(Vec<Part>),
    Object(Vec<(String, Part)>),
}

pub(crate) struct TableCell {
    pub bytes: Range<usize>,
    pub columns: usize,
    pub rows: usize,
    pub is_heading: bool,
}

/// A cell, with the heading of its column or its key.
pub(crate) struct Field<'a> {
    pub heading: &'a str,
    pub bytes: Range<usize>,
}

impl<'a> View<'a> {
    pub fn plain(original: &'a str) -> Self {
        let breaks = memchr::memchr_iter(b'\n', original.as_bytes()).collect();
        let parts = vec![Part { bytes: 0..original.len(), kind: Kind::Prose }];
        let has_several_lines = original.trim_end().contains('\n');
        Self {
            original,
            text: original,
            form: Form::Plain,
            parts,
            has_several_lines,
            layout: None,
            breaks,
        }
    }

    pub fn of(source: &'a Source) -> Self {
        let (original, layout) = (source.text(), source.layout());
        let plain = Self::plain(original);
        let form = match (&layout.shown, source.format) {
            (None, _) => return plain,
            (_, Some(Format::Csv)) => Form::Csv,
            (Some(shown), _) if shown.keys_from.is_some() => Form::Json,
            _ if html::has_tags(original) => Form::Html,
            _ => Form::Markup,
        };
        let parts = match form {
            Form::Json => JsonReader { original, layout, at: 0 }.items(0),
            _ => Some(prose_and_tables(layout, original)),
        };
        let Some(parts) = parts else { return plain };
        Self { text: layout.text(original), form, parts, layout: Some(layout), ..plain }
    }

    /// What is shown of a stretch of the original. It is empty for a comment or a key.
    pub fn to_shown(&self, bytes: Range<usize>) -> Range<usize> {
        self.layout.map_or(bytes.clone(), |layout| layout.to_shown(bytes))
    }

    /// The part that an offset lies in.
    pub fn part_at(&self, offset: usize) -> Option<&Part> {
        self.parts.get(self.parts.partition_point(|part| part.bytes.end <= offset))
    }

    /// The lines of the original in which a stretch stands, as flags count them.
    pub fn lines(&self, bytes: Range<usize>) -> Option<RangeInclusive<usize>> {
        let bytes = self.layout.map_or(bytes.clone(), |layout| layout.to_original(bytes));
        (!bytes.is_empty()).then(|| self.line_at(bytes.start)..=self.line_at(bytes.end - 1))
    }

    /// The line of an offset in the original.
    pub fn line_at(&self, offset: usize) -> usize {
        1 + self.breaks.partition_point(|&at| at < offset)
    }

    /// The cells that tell which record a stretch is in, and whether it has more. Prose has none.
    pub fn record_around(&self, bytes: &Range<usize>) -> Option<(Vec<Field<'a>>, bool)> {
        let structure = self.layout?.structure(self.original);
        let own = structure.cell(structure.cell_at(bytes.start)?);
        structure.line_of(own).is_declared.then_some(())?;
        let record = &structure.record(own.records.start).bytes;
        let cells = structure.cells_in(&(record.start..record.end.max(bytes.end)));
        let at = cells.partition_point(|cell| cell.bytes.start < own.bytes.start);
        let near = at.saturating_sub(NEAR_CELLS)..cells.len().min(at + NEAR_CELLS + 1);
        let chosen = (0..LEADING_CELLS.min(near.start)).chain(near);
        // The cells of an object inside this one tell nothing of it.
        let belongs = |cell: &&Cell| {
            cell.records.start == own.records.start || bytes.contains(&cell.bytes.start)
        };
        let chosen = chosen.filter_map(|at| cells.get(at)).filter(belongs);
        let is_cut = chosen.clone().count() < cells.len();
        let field = |cell: &Cell| {
            let heading =
                cell.heading.and_then(|it| self.text.get(structure.cell(it).bytes.clone()));
            Field { heading: heading.unwrap_or_default(), bytes: cell.bytes.clone() }
        };
        let filled = chosen.filter(|cell| !cell.bytes.is_empty());
        Some((filled.map(field).collect(), is_cut))
    }
}

fn prose_and_tables(layout: &Layout, original: &str) -> Vec<Part> {
    let (structure, mut parts, mut done) = (layout.structure(original), Vec::new(), 0);
    for records in structure.tables.iter().filter_map(|it| structure.records.get(it.clone())) {
        let Some((first, last)) = records.first().zip(records.last()) else { continue };
        let rows = records.iter().map(|record| {
            let cell = |cell: &Cell| TableCell {
                bytes: cell.bytes.clone(),
                columns: cell.columns.len(),
                rows: cell.records.len(),
                is_heading: record.is_heading,
            };
            structure.cells_in(&record.bytes).iter().map(cell).collect()
        });
        let bytes = first.bytes.start..last.bytes.end;
        parts.push(Part { bytes: done..bytes.start, kind: Kind::Prose });
        done = bytes.end;
        parts.push(Part { bytes, kind: Kind::Table(rows.collect()) });
    }
    parts.push(Part { bytes: done..layout.text(original).len(), kind: Kind::Prose });
    parts
}

/// Reads valid JSON once more, since the structure keeps no nulls and no keys of objects or lists.
struct JsonReader<'a> {
    original: &'a str,
    layout: &'a Layout,
    at: usize,
}

impl<'a> JsonReader<'a> {
    /// The next token, unless the object, the list or the text ends.
    fn token(&mut self) -> Option<&'a str> {
        let is_filler = |c: char| c.is_whitespace() || matches!(c, ',' | ':' | '\u{FEFF}');
        let rest = self.original.get(self.at..)?.trim_start_matches(is_filler);
        let token = rest.get(..token_length(rest.as_bytes()))?;
        self.at = self.original.len() - rest.len() + token.len();
        Some(token).filter(|token| !matches!(*token, "]" | "}"))
    }

    /// `None` if they lie too deep.
    fn items(&mut self, depth: usize) -> Option<Vec<Part>> {
        let mut items = Vec::new();
        while let Some(token) = self.token() {
            items.push(self.value(token, depth)?);
        }
        Some(items)
    }

    fn value(&mut self, token: &str, depth: usize) -> Option<Part> {
        let start = self.at - token.len();
        let kind = match token {
            "[" | "{" if depth == DEEPEST => return None,
            "[" => Kind::List(self.items(depth + 1)?),
            "{" => {
                let mut members = Vec::new();
                while let Some(key) = self.token() {
                    let name = serde_json::from_str(key).unwrap_or_else(|_| key.to_owned());
                    let token = self.token()?;
                    members.push((name, self.value(token, depth + 1)?));
                }
                Kind::Object(members)
            }
            "null" => Kind::Null,
            _ => Kind::Scalar,
        };
        Some(Part { bytes: self.layout.to_shown(start..self.at), kind })
    }
}
