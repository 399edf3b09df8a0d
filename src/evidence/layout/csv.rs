//! CSV that the application has declared. A field is a cell, and a line a record.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::shown::Shown;
use super::structure::Structure;
use super::table::{Span, Table};

pub(super) fn read(original: &str) -> (Shown, Structure) {
    let (delimiter, is_sure) = delimiter(original);
    let mut to = (Shown::default(), Structure::default());
    let (mut table, mut width, mut start) = (Table::new(&to.1), None, 0);
    for (bytes, ends_line) in fields(original, delimiter) {
        table.begin_cell(Span::ONE, false, &mut to);
        show(original, bytes, &mut to.0);
        if ends_line {
            // A field too many may be the rest of a number, as in `Bolt,1,250` below `item,price`.
            let own = table.end_row(&mut to);
            if !is_sure || own > *width.get_or_insert(own) {
                to.0.unsure.push(start..to.0.text.len());
            }
            start = to.0.text.len();
        }
    }
    table.end(&mut to);
    to
}

/// The delimiter that parts the first line, and all others into as many fields. It is not sure if
/// two do that equally well.
fn delimiter(text: &str) -> (u8, bool) {
    let misfits = |delimiter: u8| {
        let (mut count, mut first, mut misfits) = (0, None, 0_usize);
        for (_, ends_line) in fields(text, delimiter) {
            count += 1;
            if ends_line {
                let width = Some(*first.get_or_insert(count)).filter(|&width| width > 1)?;
                misfits += usize::from(std::mem::take(&mut count) != width);
            }
        }
        Some((misfits, delimiter))
    };
    let mut all: Vec<_> = [b',', b';', b'\t'].into_iter().filter_map(misfits).collect();
    all.sort_unstable();
    match *all {
        [] => (b',', true),
        [(_, only)] => (only, true),
        [(fewest, best), (next, _), ..] => (best, fewest < next),
    }
}

/// Each field with its quotation marks, and whether it is the last of its line.
fn fields(text: &str, delimiter: u8) -> impl Iterator<Item = (Range<usize>, bool)> {
    let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
    let mut at = text.len() - text.trim_start_matches('\u{FEFF}').len();
    std::iter::from_fn(move || {
        let start = at;
        loop {
            let rest = text.as_bytes().get(at..).unwrap_or_default();
            let (result, read, _) = reader.read_field(rest, &mut [0; 256]);
            at += read;
            match result {
                ReadFieldResult::End => return None,
                ReadFieldResult::Field { record_end } => {
                    return Some((start..at - usize::from(!record_end), record_end));
                }
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            }
        }
    })
}

fn show(original: &str, bytes: Range<usize>, shown: &mut Shown) {
    let field = original.get(bytes.clone()).unwrap_or_default().trim_start();
    let (start, field) = (bytes.end - field.len(), field.trim_end());
    let Some(inside) = field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return shown.copy(original, start..start + field.len());
    };
    let mut at = start + 1;
    for (offset, _) in inside.match_indices("\"\"") {
        let pair = start + 1 + offset;
        shown.copy(original, at..pair);
        shown.replace(pair..pair + 2, "\"");
        at = pair + 2;
    }
    shown.copy(original, at..start + 1 + inside.len());
}
