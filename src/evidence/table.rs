//! A whole table of a source.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Row;
use super::claim::GroupKind;
use super::recorder::{self, Content};
use crate::decode::Marked;

/// A whole table: each of its rows once, in the source's order. It has the JSON and the schema of a
/// `Vec<T>`, and derefs to `[T]`.
///
/// Each item is checked as a [`Row`](struct@Row) is. The table itself is flagged if it is empty, or if the source
/// has a row that it lacks.
///
/// ```
/// use anteroom::{Contract, Found, Request, Sources, Table};
///
/// #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct Receipt {
///     lines: Table<Line>,
/// }
///
/// #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct Line {
///     item: Found<String>,
///     price: Found<f64>,
/// }
/// # impl Contract for Receipt { const NAME: &str = "receipt"; const VERSION: u32 = 1; type Context = (); }
///
/// let request = Request::<Receipt>::new((), Sources::new().retrieved("scan", "Tea  2.50\nCake  4.20"));
/// let checked = request.check(r#"{"lines": [{"item": "Tea", "price": 2.5}]}"#)?;
/// assert_eq!(checked.flags()[0].message(), "the source has another row, in line 2");
/// # Ok::<(), anteroom::Rejection>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Table<T>(Vec<T>);

impl<T> Table<T> {
    /// Wraps the rows. They are looked for only when a response is checked.
    pub fn new(rows: Vec<T>) -> Self {
        recorder::note_read(|| Content::MadeGroup);
        Self(rows)
    }

    /// The rows themselves.
    pub fn into_inner(self) -> Vec<T> {
        self.0
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        recorder::note_read(|| Content::Group(GroupKind::Table));
        Self(Vec::new())
    }
}

impl<T> From<Vec<T>> for Table<T> {
    fn from(rows: Vec<T>) -> Self {
        Self::new(rows)
    }
}

impl<T> std::ops::Deref for Table<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> IntoIterator for Table<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a Table<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

struct Rows<'a, T>(&'a [T]);

impl<T: Serialize> Serialize for Rows<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(Row::wrap))
    }
}

impl<T: Serialize> Serialize for Table<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let ticket = recorder::note_written(|| Content::Group(GroupKind::Table));
        recorder::in_group(ticket, || {
            Marked { ticket, value: &Rows(&self.0) }.serialize(serializer)
        })
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let ticket = recorder::note_read(|| Content::Group(GroupKind::Table));
        let rows = recorder::in_group(ticket, || Vec::<Row<T>>::deserialize(deserializer))?;
        Ok(Self(rows.into_iter().map(Row::into_inner).collect()))
    }
}

impl<T: JsonSchema> JsonSchema for Table<T> {
    fn inline_schema() -> bool {
        Vec::<T>::inline_schema()
    }

    fn schema_name() -> Cow<'static, str> {
        Vec::<T>::schema_name()
    }

    fn schema_id() -> Cow<'static, str> {
        Vec::<T>::schema_id()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Vec::<T>::json_schema(generator)
    }
}
