//! A source's structure: cells, each in a record and below the cells that head it.
//!
//! Only this module knows a source's form. It writes the text as a reader would see it, the *shown
//! text*, and all searching happens there. Plain text is shown as it is. A table of any form is shown
//! as lines of `cell | cell |`.

mod csv;
mod html;
mod json;
mod markdown;
mod markup;
mod plain;
mod records;
mod shown;
mod structure;
mod table;
#[cfg(feature = "page")]
pub(crate) mod view;

use std::ops::Range;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

pub(super) use self::records::ends_item;
use self::shown::Shown;
pub(super) use self::structure::{Cell, Structure};
use crate::text::is_cents_word;

/// Bytes of a key or a heading that may still name a unit.
const LONGEST_KEY: usize = 128;

/// A form that cannot be told from a text, so that the application must [declare](super::Source::with_format) it.
///
/// JSON, HTML and Markdown need no declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Format {
    /// Fields that commas, semicolons or tabs part, with a line of headings first.
    Csv,
}

#[derive(Clone, Default)]
pub(super) struct Layout {
    /// `None` if the text is shown as it is.
    shown: Option<Shown>,
    /// That of plain text waits until a label or a row needs it.
    structure: OnceLock<Structure>,
    /// It is JSON or CSV, which a program wrote for a program.
    is_data: bool,
}

impl Layout {
    /// `arguments` are those of the call that the text answers.
    pub fn new(original: &str, format: Option<Format>, arguments: Option<&str>) -> Self {
        let read = match format {
            Some(Format::Csv) => Some(csv::read(original)),
            None => json::read(original, arguments).or_else(|| markup::read(original)),
        };
        read.map_or_else(Self::default, |(shown, structure)| Self {
            is_data: format.is_some() || shown.keys_from.is_some(),
            shown: Some(shown),
            structure: structure.into(),
        })
    }

    /// The shown text, followed by the keys of JSON.
    pub fn text<'a>(&'a self, original: &'a str) -> &'a str {
        self.shown.as_ref().map_or(original, |shown| &shown.text)
    }

    /// The shown text alone, since a key is no value.
    pub fn values<'a>(&'a self, original: &'a str) -> &'a str {
        let Some(shown) = &self.shown else { return original };
        shown.text.get(..shown.keys_from.unwrap_or(shown.text.len())).unwrap_or_default()
    }

    pub fn structure(&self, original: &str) -> &Structure {
        self.structure.get_or_init(|| {
            let mut structure = Structure::default();
            plain::cut(original, 0..original.len(), &mut structure);
            structure
        })
    }

    pub fn is_plain(&self) -> bool {
        self.shown.is_none()
    }

    /// Where the shown text has numbers of JSON, which no locale changes.
    pub fn json_numbers(&self) -> &[Range<usize>] {
        self.shown.as_ref().map_or(&[], |shown| &shown.json_numbers)
    }

    /// The values of JSON or CSV whose key or heading has a word for cents.
    pub fn cents(&self, original: &str) -> Vec<Range<usize>> {
        let Some(structure) = self.structure.get().filter(|_| self.is_data) else {
            return Vec::new();
        };
        let (text, mut known) = (self.text(original), foldhash::HashMap::default());
        let mut says_cents = |heading: usize| {
            let name = text.get(structure.cell(heading).bytes.clone()).unwrap_or_default();
            let read = || name.split(|c: char| !c.is_alphabetic()).any(is_cents_word);
            name.len() <= LONGEST_KEY && *known.entry(name).or_insert_with(read)
        };
        let cells =
            structure.cells.iter().filter(|cell| structure.headings(cell).any(&mut says_cents));
        cells.map(|cell| cell.bytes.clone()).collect()
    }

    /// Where it is not sure how the fields were meant to be parted.
    pub fn unsure(&self) -> &[Range<usize>] {
        self.shown.as_ref().map_or(&[], |shown| &shown.unsure)
    }

    pub fn to_original(&self, bytes: Range<usize>) -> Range<usize> {
        self.shown.as_ref().map_or(bytes.clone(), |shown| shown.to_original(bytes))
    }

    /// What is shown of a stretch of the original. It is empty for a comment, say.
    pub fn to_shown(&self, bytes: Range<usize>) -> Range<usize> {
        self.shown.as_ref().map_or(bytes.clone(), |shown| shown.to_shown(bytes))
    }
}
