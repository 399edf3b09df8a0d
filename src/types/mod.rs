//! Values that cannot be invalid, and that tell the schema their bounds.
//!
//! A bound in a type holds wherever a value is made. One in an attribute, such as
//! `#[schemars(range(..))]`, is enforced only when a response is decoded.
//!
//! ```
//! use anteroom::types::{Date, Int, List, Text};
//!
//! #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
//! struct Order {
//!     copies: Int<1, 500>,
//!     titles: List<Text<1, 80>, 1, 10>,
//!     due: Option<Date>,
//! }
//!
//! let order: Order = anteroom::decode(br#"{"copies": 8.0, "titles": ["Rye"], "due": null}"#)?;
//! assert_eq!(order.copies.get(), 8);
//! assert!(Int::<1, 500>::new(501).is_err());
//! # Ok::<(), anteroom::Rejection>(())
//! ```
//!
//! Bounds that nothing could meet do not compile, once the type is built, decoded or exported:
//!
//! ```
//! # use anteroom::types::*;
//! let _ = (Int::<1, 5>::new(3), Text::<1, 5>::new("a"), List::<u8, 1, 5>::new(vec![1]));
//! ```
//! ```compile_fail,E0080
//! let _ = anteroom::types::Int::<5, 1>::new(3);
//! ```
//! ```compile_fail,E0080
//! let _ = anteroom::decode::<anteroom::types::Text<5, 1>>(b"\"a\"");
//! ```
//! ```compile_fail,E0080
//! let _ = anteroom::schema::<anteroom::types::List<u8, 5, 1>>();
//! ```

/// Makes a type deserialize as `$from` and then through its `TryFrom`, so that there is one way in.
macro_rules! deserialize_checked {
    ([$($generics:tt)*] $type:ty, $from:ty) => {
        impl<'de, $($generics)*> serde::Deserialize<'de> for $type {
            #[inline(always)]
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let unchecked = <$from as serde::Deserialize>::deserialize(deserializer)?;
                Self::try_from(unchecked).map_err(serde::de::Error::custom)
            }
        }
    };
}

/// Gives a type a schema that stands where the type is used.
macro_rules! inline_schema {
    ([$($generics:tt)*] $type:ty, $name:expr, |$generator:pat_param| $schema:expr) => {
        impl<$($generics)*> schemars::JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                $name.into()
            }

            fn schema_id() -> std::borrow::Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema($generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                $schema
            }
        }
    };
}

/// Gives a string newtype with a `TryFrom<String>` the usual ways in and out.
macro_rules! string_like {
    ([$($generics:tt)*] $type:ty) => {
        deserialize_checked!([$($generics)*] $type, String);

        impl<$($generics)*> $type {
            /// Checks the text.
            ///
            /// # Errors
            ///
            /// A [`Fault`](crate::Fault) that says what was expected.
            pub fn new(text: impl Into<String>) -> Result<Self, crate::Fault> {
                Self::try_from(text.into())
            }

            /// The text.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl<$($generics)*> std::ops::Deref for $type {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl<$($generics)*> AsRef<str> for $type {
            fn as_ref(&self) -> &str {
                &self.0
            }
        }

        impl<$($generics)*> std::str::FromStr for $type {
            type Err = crate::Fault;

            fn from_str(text: &str) -> Result<Self, crate::Fault> {
                Self::new(text)
            }
        }

        impl<$($generics)*> From<$type> for String {
            fn from(text: $type) -> String {
                text.0
            }
        }

        impl<$($generics)*> std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(&self.0)
            }
        }

        impl<$($generics)*> serde::Serialize for $type {
            #[inline(always)]
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(&self.0)
            }
        }
    };
}

mod constant;
mod currency;
mod date;
mod iban;
mod identifier;
mod list;
mod matching;
mod measure;
mod name;
mod number;
mod offset;
mod schema_of;
mod text;
mod time_of_day;
pub mod unit;

pub use constant::{True, Version};
pub use currency::Currency;
pub use date::Date;
pub use iban::Iban;
pub(crate) use iban::modulo_97;
pub use identifier::Identifier;
pub use list::List;
pub use matching::{Matching, Pattern};
pub use measure::Measure;
pub use name::Name;
pub(crate) use number::in_major_units;
pub use number::{Int, Money};
pub use offset::Offset;
pub use schema_of::SchemaOf;
pub(crate) use text::is_blank;
pub use text::{Text, Verbatim};
pub use time_of_day::Time;
