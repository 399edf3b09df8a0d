//! Values that must belong to certain words.

use std::borrow::Cow;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::query::{LabelWords, Query};
use super::transparent::transparent;
use super::{Findable, Mention, Passage, Stated, lookup, nulls, recorder};

/// The words that a [`Labelled`] value belongs to.
///
/// They match as whole words in any case, so "Subtotal" is not "total". A space in a phrase also
/// matches a hyphen. List each form that you expect: "page" and "pages". With a star before it, a
/// phrase may end a compound: `*rechnung` matches "Handelsrechnung".
///
/// [`label!`](crate::label) declares one in a line.
pub trait Label {
    /// One of these must belong to the value: before or after it in its line or clause, or as the
    /// heading above it.
    const WORDS: &'static [&'static str];
    /// None of these may belong to it, as "sub total" does to a subtotal.
    const NOT: &'static [&'static str] = &[];
    /// Whether the sources may have other values under this label, as a receipt has several totals.
    /// If not, a second value is flagged wherever it stands. In a [`Row`](struct@crate::Row) this has no
    /// effect, since other rows' values are no rivals.
    const SEVERAL: bool = false;
}

/// Declares a [`Label`]: its words, then perhaps its [`NOT`](Label::NOT), then perhaps `several`.
///
/// ```
/// anteroom::label!(Pages: ["page", "pages"]);
/// anteroom::label!(pub Total: ["total", "amount due"], not ["sub total"], several);
///
/// use anteroom::evidence::Label;
/// assert!(Total::SEVERAL && !Pages::SEVERAL && Total::NOT == ["sub total"]);
/// ```
#[macro_export]
macro_rules! label {
    ($(#[$meta:meta])* $vis:vis $name:ident: $words:expr $(, not $not:expr)? $(,)?) => {
        $crate::label!(@with false, $(#[$meta])* $vis $name: $words $(, not $not)?);
    };
    ($(#[$meta:meta])* $vis:vis $name:ident: $words:expr $(, not $not:expr)?, several $(,)?) => {
        $crate::label!(@with true, $(#[$meta])* $vis $name: $words $(, not $not)?);
    };
    (@with $several:literal, $(#[$meta:meta])* $vis:vis $name:ident: $words:expr $(, not $not:expr)?) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug)]
        $vis struct $name;

        impl $crate::evidence::Label for $name {
            const WORDS: &'static [&'static str] = &$words;
            $(const NOT: &'static [&'static str] = &$not;)?
            const SEVERAL: bool = $several;
        }
    };
}

/// A value that must stand under a [`Label`]. It has the JSON and the schema of a `T`.
///
/// It is looked for as a [`Found`](struct@crate::Found) is, or in its quote if it is in a [`Cited`](crate::Cited).
/// A null for an `Option<Labelled<..>>` is flagged if a source has a value under the label.
///
/// ```
/// use anteroom::{Labelled, Request, Sources};
///
/// anteroom::label!(Pages: ["page", "pages"]);
///
/// #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct Brief {
///     pages: Labelled<u32, Pages>,
/// }
/// anteroom::contract!(Brief, "brief", 1);
///
/// let request = Request::<Brief>::new((), Sources::new().user("mail", "Our 8 branches need 12 pages."));
/// assert!(request.check(r#"{"pages": 12}"#)?.flags().is_empty());
/// let checked = request.check(r#"{"pages": 8}"#)?;
/// assert_eq!(checked.flags()[0].message(), r#"the source states 12 as "pages""#);
/// # Ok::<(), anteroom::Rejection>(())
/// ```
pub struct Labelled<T, L>(T, PhantomData<fn() -> L>);

transparent!(Labelled<T, L>);

impl<T, L> Labelled<T, L> {
    const fn wrap(value: T) -> Self {
        Self(value, PhantomData)
    }
}

impl<T: Findable, L: Label> From<T> for Labelled<T, L> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T: Findable, L: Label> Labelled<T, L> {
    /// Wraps a value.
    pub fn new(value: T) -> Self {
        recorder::note_made(|| Self::with_label(Some(&value)));
        Self::wrap(value)
    }

    fn with_label(value: Option<&T>) -> Query {
        let label = const { &LabelWords::of::<L>() };
        Query { label: Some(label), ..T::query(value) }
    }
}

impl<T: Findable, L: Label> Findable for Labelled<T, L> {
    fn query(value: Option<&Self>) -> Query {
        Self::with_label(value.map(|value| &value.0))
    }
}

impl<T: Findable, L: Label> Stated for Labelled<T, L> {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        Some(lookup::mentions(&Self::query(Some(self)), passage))
    }

    fn label(&self) -> Option<String> {
        Self::query(Some(self)).shown()
    }

    fn labelled_query(&self) -> Option<Query> {
        Some(Self::query(Some(self)))
    }

    fn labelled_null() -> Option<Query> {
        Some(Self::query(None))
    }
}

impl<T: Default, L> Default for Labelled<T, L> {
    fn default() -> Self {
        Self::wrap(T::default())
    }
}

impl<T: Serialize + Findable, L: Label> Serialize for Labelled<T, L> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if recorder::is_held() {
            return self.0.serialize(serializer);
        }
        recorder::write(&self.0, || Self::query(Some(self)), serializer)
    }
}

impl<'de, T: Deserialize<'de> + Serialize + Findable, L: Label> Deserialize<'de>
    for Labelled<T, L>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if recorder::is_held() {
            return T::deserialize(deserializer).map(Self::wrap);
        }
        recorder::read(|value| Self::with_label(Some(value)), deserializer).map(Self::wrap)
    }
}

impl<T: JsonSchema + Findable, L: Label> JsonSchema for Labelled<T, L> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn schema_id() -> Cow<'static, str> {
        format!("anteroom::Labelled<{}, {}>", T::schema_id(), std::any::type_name::<L>()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let schema = generator.subschema_for::<T>();
        nulls::mark(generator, schema, || Self::with_label(None))
    }
}
