//! Values that the library finds in the sources itself.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Findable;
use super::collect;
use super::transparent::transparent;

/// A plain value that some source must state. It has the JSON and the schema of a `T`.
///
/// Checking a [`Contract`](crate::Contract) looks for the value in every source, and flags it if none
/// states it. That shows that the value was not invented. To show that it is the right one for its
/// field, give it a [label](super::Labelled) or put it in a [`Row`].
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
pub struct Found<T>(pub T);

/// One row of a table. The [`Found`] values inside it must stand together in a source, and no other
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
#[derive(Default)]
pub struct Row<T>(pub T);

transparent!(Found<T>);
transparent!(Row<T>);

impl<T> Found<T> {
    /// Wraps a value. It is looked for only when a response is checked.
    pub const fn new(value: T) -> Self {
        Self(value)
    }
}

impl<T> Row<T> {
    /// Wraps a value.
    pub const fn new(value: T) -> Self {
        Self(value)
    }
}

/// With `#[serde(default)]`, a member that is left out is checked as a null is.
impl<T: Default + Findable> Default for Found<T> {
    fn default() -> Self {
        let value = T::default();
        let query = T::query(Some(&value));
        if query.is_null {
            collect::note_read(|| (query, None));
        }
        Self(value)
    }
}

impl<T: Serialize + Findable> Serialize for Found<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        collect::write(&self.0, || T::query(Some(&self.0)), serializer)
    }
}

impl<'de, T: Deserialize<'de> + Serialize + Findable> Deserialize<'de> for Found<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        collect::read(|value| T::query(Some(value)), deserializer).map(Self)
    }
}

impl<T: Serialize> Serialize for Row<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        collect::in_row(|| self.0.serialize(serializer))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Row<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        collect::in_row(|| T::deserialize(deserializer)).map(Self)
    }
}
