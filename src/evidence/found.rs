//! Values that the library finds in the sources itself.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Findable;
use super::claim::GroupKind;
use super::recorder::{self, Content};
use super::transparent::{same_schema, transparent};

/// A plain value that some source must state. It has the JSON and the schema of a `T`.
///
/// Checking a [`Contract`](crate::Contract) looks for the value in every source, and flags it if none
/// states it. That shows that the value was not invented. To show that it is the right one for its
/// field, give it a [label](super::Labelled) or put it in a [`Row`](struct@Row).
///
/// ```
/// use anteroom::{Contract, Found, Request, Sources};
///
/// #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct Brief {
///     pages: Found<u32>,
/// }
/// # impl Contract for Brief { const NAME: &str = "brief"; const VERSION: u32 = 1; type Context = (); }
///
/// let request = Request::<Brief>::new((), Sources::new().user("mail", "We need eight pages."));
/// assert!(request.check(r#"{"pages": 8}"#)?.flags().is_empty());
/// let checked = request.check(r#"{"pages": 9}"#)?;
/// assert_eq!(checked.flags()[0].message(), "no source states this value; the nearest is 8");
/// # Ok::<(), anteroom::Rejection>(())
/// ```
///
/// A type that cannot be looked for does not compile:
///
/// ```compile_fail,E0277
/// #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct Brief {
///     urgent: anteroom::Found<bool>,
/// }
/// ```
pub struct Found<T>(pub T, Private);

/// One row of a table. The [`Found`](struct@Found) values inside it must stand together in a source, and no other
/// row may stand there. It has the JSON and the schema of a `T`.
///
/// ```
/// use anteroom::{Contract, Found, Request, Row, Sources};
///
/// #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct Receipt {
///     lines: Vec<Row<Line>>,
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
/// let checked = request.check(r#"{"lines": [{"item": "Tea", "price": 4.2}]}"#)?;
/// assert_eq!(checked.flags()[0].message(), "its row, in line 1, states 2.5");
/// # Ok::<(), anteroom::Rejection>(())
/// ```
pub struct Row<T>(pub T, Private);

/// Makes every way to wrap a value go through a function.
#[derive(Clone, Copy)]
struct Private;

transparent!(Found<T>);
transparent!(Row<T>);
same_schema!(Found);
same_schema!(Row);

impl<T> Found<T> {
    const fn wrap(value: T) -> Self {
        Self(value, Private)
    }
}

impl<T: Findable> Found<T> {
    /// Wraps a value. It is looked for only when a response is checked, also if the contract's own
    /// code wraps it while that response is read.
    pub fn new(value: T) -> Self {
        recorder::note_made(|| T::query(Some(&value)));
        Self::wrap(value)
    }
}

impl<T: Findable> From<T> for Found<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T> Row<T> {
    pub(super) const fn wrap(value: T) -> Self {
        Self(value, Private)
    }

    /// Wraps a value. A contract that does so while it reads a response must also write the `Row`.
    pub fn new(value: T) -> Self {
        recorder::note_read(|| Content::MadeGroup);
        Self::wrap(value)
    }

    fn note() -> Content {
        Content::Group(GroupKind::Row(std::any::type_name::<T>()))
    }
}

impl<T> From<T> for Row<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T: Default> Default for Row<T> {
    fn default() -> Self {
        Self::wrap(T::default())
    }
}

/// With `#[serde(default)]`, a member that is left out is checked as a null is.
impl<T: Default + Findable> Default for Found<T> {
    fn default() -> Self {
        let value = T::default();
        if T::query(Some(&value)).is_null { Self::new(value) } else { Self::wrap(value) }
    }
}

impl<T: Serialize + Findable> Serialize for Found<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        recorder::write(&self.0, || T::query(Some(&self.0)), serializer)
    }
}

impl<'de, T: Deserialize<'de> + Serialize + Findable> Deserialize<'de> for Found<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        recorder::read(|value| T::query(Some(value)), deserializer).map(Self::wrap)
    }
}

impl<T: Serialize> Serialize for Row<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        recorder::in_group(recorder::note_written(Self::note), || self.0.serialize(serializer))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Row<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let ticket = recorder::note_read(Self::note);
        recorder::in_group(ticket, || T::deserialize(deserializer)).map(Self::wrap)
    }
}
