use std::fmt;
use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::unit::Unit;

/// A number in the [unit](super::unit) `U`. In JSON it is just the `T`, and its schema tells the model the unit.
///
/// A source states it in any unit of the same dimension, if the conversion is exact: "2 hours" states
/// 7200 seconds, and not 2. A number with no unit does not state it.
///
/// ```
/// use anteroom::types::{Measure, unit};
/// use anteroom::{Contract, Found, Request, Sources};
///
/// #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct Timer {
///     lasts: Found<Measure<u32, unit::Seconds>>,
/// }
/// # impl Contract for Timer { const NAME: &str = "timer"; const VERSION: u32 = 1; type Context = (); }
///
/// let request = Request::<Timer>::new((), Sources::new().user("chat", "Wake me in an hour and a half."));
/// assert!(request.check(r#"{"lasts": 5400}"#)?.flags().is_empty());
/// assert!(!request.check(r#"{"lasts": 90}"#)?.flags().is_empty());
/// # Ok::<(), anteroom::Rejection>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Measure<T, U>(T, PhantomData<U>);

impl<T, U> Measure<T, U> {
    /// So many of the unit.
    pub const fn new(count: T) -> Self {
        Self(count, PhantomData)
    }

    /// The number.
    pub fn get(self) -> T {
        self.0
    }
}

impl<T, U> std::ops::Deref for Measure<T, U> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: fmt::Debug, U: Unit> fmt::Debug for Measure<T, U> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}{}", self.0, U::SYMBOL)
    }
}

/// With the unit's symbol: `90 min`.
impl<T: fmt::Display, U: Unit> fmt::Display for Measure<T, U> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)?;
        f.write_str(U::SYMBOL)
    }
}

impl<T: Serialize, U> Serialize for Measure<T, U> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>, U> Deserialize<'de> for Measure<T, U> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::new)
    }
}

inline_schema!([T: JsonSchema, U: Unit] Measure<T, U>, format!("{}_in_{}", T::schema_name(), U::ID), |generator| {
    let mut schema = T::json_schema(generator);
    // A field's doc comment replaces a description, and the model must still learn the unit.
    schema.insert("title".into(), U::TITLE.into());
    schema
});
