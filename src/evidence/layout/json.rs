//! JSON, or several objects in a row. A scalar is a cell, and its key is its heading.
//!
//! An object is a record, and its scalars belong to the objects inside it too. So is a list inside a
//! list. Each scalar of any other list is a record of its own: in `{"items": ["Tea", "Cake"],
//! "prices": [3, 5]}`, nothing ties Tea to either price.
//!
//! If only one scalar of an object has digits, the object's key heads it too: `"total": {"amount": 9}`.
//!
//! The result of a call is read as if an object with the call's arguments stood around it.

use std::ops::Range;

use foldhash::HashMap;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};
use smallvec::SmallVec;

use super::shown::{AFTER_CELL, AFTER_LINE, Shown};
use super::structure::{Cell, Line, Record, Structure};

/// An object or a list that has begun.
struct Open {
    is_object: bool,
    /// It is the record, and not merely inside it.
    is_record: bool,
    record: Option<usize>,
    /// That of the records directly inside it.
    table: usize,
    key: Option<usize>,
    expects_key: bool,
    items: usize,
    /// Its first two cells with digits.
    figures: SmallVec<[usize; 2]>,
}

#[derive(Default)]
struct Reader<'a> {
    original: &'a str,
    shown: Shown,
    structure: Structure,
    open: Vec<Open>,
    /// Each key as it is written, with its number.
    keys: HashMap<&'a str, usize>,
    /// For each record, the number after that of the last record inside it.
    ends: Vec<usize>,
    /// The cells that their object's key heads too, each with that key.
    outer_keys: Vec<(usize, usize)>,
}

/// Arguments of one call that join its result.
const MOST_ARGUMENTS: usize = 32;

pub(super) fn read(original: &str, arguments: Option<&str>) -> Option<(Shown, Structure)> {
    let text = original.trim_start_matches('\u{FEFF}').trim_start();
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    if !text.starts_with(['{', '[']) || !values.all(|value| value.is_ok()) {
        return None;
    }
    let arguments = arguments.map(|json| joining(json, original)).unwrap_or_default();
    let mut reader = Reader { original, ..Reader::default() };
    reader.structure.tables.push(0..0);
    reader.begin_call(&arguments);
    // The text is valid, so the first byte of each token tells its kind.
    let mut at = original.len() - text.len();
    while let Some(rest @ [first, ..]) = original.as_bytes().get(at..) {
        let length = token_length(rest);
        match first {
            b'{' | b'[' => reader.begin(*first == b'{'),
            b'}' | b']' => reader.end(),
            b',' => reader.open.last_mut().into_iter().for_each(Open::next),
            b':' | b' ' | b'\t' | b'\r' | b'\n' | b'n' => {}
            _ => reader.scalar(at..at + length)?,
        }
        at += length;
    }
    reader.end();
    Some(reader.finish())
}

/// The strings and numbers among a call's arguments, each with its key in quotes. Where the result has
/// a key too, it says so itself: the second leg of a trip may have another `date` than was asked for.
fn joining(arguments: &str, result: &str) -> Vec<(String, Value)> {
    let members: Map<_, _> = serde_json::from_str(arguments).unwrap_or_default();
    let scalars = members.into_iter().filter(|(_, value)| value.is_string() || value.is_number());
    let quoted =
        scalars.take(MOST_ARGUMENTS).map(|(key, value)| (Value::from(key).to_string(), value));
    quoted.filter(|(key, _)| !result.contains(key)).collect()
}

pub(super) fn token_length(rest: &[u8]) -> usize {
    let is_inside = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    let [b'"', inside @ ..] = rest else { return rest.iter().take_while(is_inside).count().max(1) };
    let mut is_escaped = false;
    let ends = |&byte: &u8| {
        let was_escaped = is_escaped;
        is_escaped = byte == b'\\' && !was_escaped;
        byte == b'"' && !was_escaped
    };
    inside.iter().position(ends).map_or(rest.len(), |length| length + 2)
}

impl Open {
    fn next(&mut self) {
        (self.expects_key, self.items) = (self.is_object, self.items + 1);
    }
}

impl<'a> Reader<'a> {
    /// Opens the object around a result. Its cells have no bytes in the original.
    fn begin_call(&mut self, arguments: &'a [(String, Value)]) {
        if arguments.is_empty() {
            return;
        }
        self.begin(true);
        for (column, (key, value)) in arguments.iter().enumerate() {
            self.keys.insert(key, column);
            let start = self.shown.text.len();
            self.shown
                .replace(0..0, &value.as_str().map_or_else(|| value.to_string(), String::from));
            let bytes = self.shown.trimmed_from(start);
            self.shown.json_numbers.extend(value.is_number().then(|| bytes.clone()));
            let (columns, heading) = (column..column + 1, Some(column));
            self.push(Cell { bytes, columns, records: 0..1, heading, ..Cell::default() }, false);
        }
        self.open.iter_mut().for_each(|open| open.expects_key = false);
    }

    fn begin(&mut self, is_object: bool) {
        let outer = self.open.last();
        let is_record = is_object || outer.is_some_and(|outer| !outer.is_object);
        let (key, mut record) = outer.map_or((None, None), |outer| (outer.key, outer.record));
        let mut table = outer.map_or(0, |outer| outer.table);
        if is_record {
            record = Some(self.begin_record());
        }
        if !is_object {
            table = self.structure.tables.len();
            self.structure.tables.push(0..0);
        }
        let expects_key = is_object;
        let (items, figures) = (0, SmallVec::new());
        self.open.push(Open {
            is_object,
            is_record,
            record,
            table,
            key,
            expects_key,
            items,
            figures,
        });
    }

    fn end(&mut self) {
        let Some(Open { is_record: true, record: Some(record), is_object, figures, .. }) =
            self.open.pop()
        else {
            return;
        };
        self.end_record(record);
        if let (true, &[cell], Some(Open { is_object: true, key: Some(key), .. })) =
            (is_object, &*figures, self.open.last())
        {
            self.outer_keys.push((cell, *key));
        }
    }

    fn begin_record(&mut self) -> usize {
        let (parent, table) = self.open.last().map_or((None, 0), |open| (open.record, open.table));
        let (number, start) = (self.structure.records.len(), self.shown.text.len());
        if let Some(records) = self.structure.tables.get_mut(table) {
            *records = if records.end == 0 { number } else { records.start }..number + 1;
        }
        let record = Record { bytes: start..start, is_heading: false, parent, table: Some(table) };
        self.structure.records.push(record);
        self.ends.push(number + 1);
        number
    }

    fn end_record(&mut self, number: usize) {
        let count = self.structure.records.len();
        if let Some((record, end)) =
            self.structure.records.get_mut(number).zip(self.ends.get_mut(number))
        {
            (record.bytes.end, *end) = (self.shown.text.len(), count);
        }
    }

    /// `None` if it stands outside any object or list.
    fn scalar(&mut self, bytes: Range<usize>) -> Option<()> {
        let (token, open) = (self.original.get(bytes.clone())?, self.open.last_mut()?);
        if std::mem::take(&mut open.expects_key) {
            let count = self.keys.len();
            open.key = Some(*self.keys.entry(token).or_insert(count));
            return Some(());
        }
        let is_tuple = open.is_record && !open.is_object;
        let column = if is_tuple { open.items } else { open.key.unwrap_or(0) };
        let (heading, shared) = (open.key, open.record.filter(|_| open.is_record));
        let record = shared.unwrap_or_else(|| self.begin_record());

        let start = self.shown.text.len();
        match token.starts_with('"') {
            true => unescape(self.original, bytes.start + 1..bytes.end - 1, &mut self.shown),
            false => self.shown.copy(self.original, bytes),
        }
        let bytes = self.shown.trimmed_from(start);
        if !token.starts_with(['"', 't', 'f']) {
            self.shown.json_numbers.push(bytes.clone());
        }
        let has_digits =
            self.shown.text.get(bytes.clone()).is_some_and(|it| it.contains(char::is_numeric));
        if let Some(open) = self.open.last_mut().filter(|it| has_digits && it.figures.len() < 2) {
            open.figures.push(self.structure.cells.len());
        }
        let (columns, records) = (column..column + 1, record..record + 1);
        self.push(Cell { bytes, columns, records, heading, ..Cell::default() }, false);
        if shared.is_none() {
            self.end_record(record);
        }
        Some(())
    }

    /// Each cell has a line to itself, so that none is named by the one before it.
    fn push(&mut self, cell: Cell, is_heading: bool) {
        let Structure { cells, lines, .. } = &mut self.structure;
        let own = cells.len()..cells.len() + 1;
        cells.push(Cell { line: lines.len(), ..cell });
        lines.push(Line { cells: own, is_declared: true, is_heading, fits_headings: true });
        self.shown.text.extend([AFTER_CELL, AFTER_LINE]);
    }

    /// Gives the number of the key's cell.
    fn push_key(&mut self, key: &str, heading: Option<usize>) -> usize {
        let start = self.shown.text.len();
        push_words(&serde_json::from_str::<String>(key).unwrap_or_default(), &mut self.shown.text);
        self.push(Cell { bytes: self.shown.trimmed_from(start), heading, ..Cell::default() }, true);
        self.structure.cells.len() - 1
    }

    fn finish(mut self) -> (Shown, Structure) {
        let first_key = self.structure.cells.len();
        for cell in &mut self.structure.cells {
            cell.heading = cell.heading.map(|key| first_key + key);
            cell.records.end = self.ends.get(cell.records.start).copied().unwrap_or_default();
        }
        self.shown.keys_from = Some(self.shown.text.len());
        let mut keys: Vec<_> = self.keys.drain().map(|(key, number)| (number, key)).collect();
        keys.sort_unstable();
        keys.iter().for_each(|(_, key)| _ = self.push_key(key, None));
        let mut pairs = HashMap::default();
        for (cell, outer) in std::mem::take(&mut self.outer_keys) {
            let own = self.structure.cell(cell).columns.start;
            let Some((_, key)) = keys.get(own) else { continue };
            let heading = *pairs
                .entry((own, outer))
                .or_insert_with(|| self.push_key(key, Some(first_key + outer)));
            self.structure
                .cells
                .get_mut(cell)
                .into_iter()
                .for_each(|it| it.heading = Some(heading));
        }
        (self.shown, self.structure)
    }
}

/// Writes `dueDate` as "due Date".
fn push_words(key: &str, text: &mut String) {
    for c in key.chars() {
        if c.is_uppercase() && text.ends_with(char::is_lowercase) {
            text.push(' ');
        }
        text.push(c);
    }
}

fn unescape(original: &str, mut bytes: Range<usize>, shown: &mut Shown) {
    while let Some(offset) = original.get(bytes.clone()).and_then(|rest| rest.find('\\')) {
        let start = bytes.start + offset;
        // A pair of surrogates is one character.
        let read = [2, 6, 12].into_iter().find_map(|length| {
            let escape = original.get(start..start + length)?;
            Some((length, serde_json::from_str::<String>(&format!("\"{escape}\"")).ok()?))
        });
        let (length, text) = read.unwrap_or((6, char::REPLACEMENT_CHARACTER.into()));
        shown.copy(original, bytes.start..start);
        shown.replace(start..start + length, &text);
        bytes.start = start + length;
    }
    shown.copy(original, bytes);
}
