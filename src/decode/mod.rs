//! Bytes to `T`, in three steps that `read` takes in turn:
//!
//! 1. `json` parses the text into a tree.
//! 2. `verdict` decides whether the tree is a `T`, and stops at the first fault.
//! 3. `explain` runs only after a refusal, to find and word every fault. It cannot accept anything.
//!
//! The last two use `matching`, which compares a tree with what the type's schema declares.
//! Under a `Leniency`, `lenient` first rewrites the text into one that needs none.

mod explain;
mod json;
mod leniency;
mod lenient;
mod limits;
mod matching;
mod mismatch;
mod parsed;
mod verdict;
mod written;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) use self::json::parse::parse;
pub(crate) use self::json::syntax::JSON_SPACE;
pub(crate) use self::json::tree::{Item, Tree};
pub use self::leniency::Leniency;
pub use self::limits::Limits;
#[cfg(feature = "cli")]
pub(crate) use self::matching::bounds::has_kind;
#[cfg(feature = "testing")]
pub(crate) use self::matching::conform::places;
pub(crate) use self::matching::conform::{containers, declared_at, inside};
use self::matching::floats;
pub use self::parsed::Decoded;
pub(crate) use self::parsed::respell;
pub(crate) use self::verdict::mark::Marked;
use self::verdict::target::Target;
pub(crate) use self::verdict::{marks, read_again};
pub(crate) use self::written::{Sameness, as_written};
use crate::rejection::Rejection;
use crate::schema::Outline;

/// Reads a model's response as a `T`, under [`Limits::DEFAULT`].
///
/// It stands in for `serde_json::from_slice`, and drops, defaults and coerces nothing: an unknown or
/// repeated key, an absent `Option` and an array in place of a struct are all refused. `8.0` is the
/// integer 8. Bounds that schemars' or garde's attributes declare are enforced. Success
/// establishes the shape, not that any value is true. A [`Leniency`] lets members be left out.
///
/// ```
/// # use {schemars::JsonSchema, serde::{Deserialize, Serialize}};
/// #[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
/// #[serde(tag = "tool", rename_all = "snake_case")]
/// enum Call {
///     Search { query: String, limit: u8 },
///     Stop,
/// }
///
/// assert_eq!(anteroom::decode::<Call>(br#"{"tool": "stop"}"#)?, Call::Stop);
///
/// let sent = br#"{"tool": "search", "query": "rye", "limit": "5", "role": "admin"}"#;
/// let rejection = anteroom::decode::<Call>(sent).unwrap_err();
/// let codes: Vec<_> = rejection.findings().iter().map(|finding| finding.code()).collect();
/// assert_eq!(codes, ["wrong_type", "unknown_field"]);
/// # Ok::<(), anteroom::Rejection>(())
/// ```
///
/// # Errors
///
/// A [`Rejection`] at the stage `input`, `parse` or `schema`, or at `business` for a date that is
/// spelled correctly and does not exist.
pub fn decode<T>(bytes: &[u8]) -> Result<T, Rejection>
where
    T: Serialize + DeserializeOwned + JsonSchema + 'static,
{
    Limits::DEFAULT.decode(bytes)
}

/// Like [`decode`], for JSON that a client library has already parsed.
///
/// Prefer bytes where you have them: that parser has silently kept one of any repeated keys.
///
/// ```
/// let arguments = serde_json::json!([1, 2.0]);
/// assert_eq!(anteroom::decode_value::<Vec<u8>>(&arguments)?.value, [1, 2]);
/// # Ok::<(), anteroom::Rejection>(())
/// ```
///
/// # Errors
///
/// As for [`decode`]. The size limit applies to the value's compact JSON.
pub fn decode_value<T>(value: &Value) -> Result<Decoded<T>, Rejection>
where
    T: Serialize + DeserializeOwned + JsonSchema + 'static,
{
    Limits::DEFAULT.decode_value(value)
}

impl Limits {
    /// [`decode`] under these limits.
    ///
    /// # Errors
    ///
    /// As for [`decode`].
    pub fn decode<T>(&self, bytes: &[u8]) -> Result<T, Rejection>
    where
        T: Serialize + DeserializeOwned + JsonSchema + 'static,
    {
        read(bytes, self).map(|decoded| decoded.value)
    }

    /// [`decode_value`] under these limits.
    ///
    /// # Errors
    ///
    /// As for [`decode_value`].
    pub fn decode_value<T>(&self, value: &Value) -> Result<Decoded<T>, Rejection>
    where
        T: Serialize + DeserializeOwned + JsonSchema + 'static,
    {
        let value = self.decode(&respell(value, self)?)?;
        Ok(Decoded { value, normalized: &[] })
    }
}

pub(crate) struct Accepted<'a, T> {
    pub value: T,
    pub tree: Tree<'a>,
}

#[inline]
pub(crate) fn read<'a, T>(bytes: &'a [u8], limits: &Limits) -> Result<Accepted<'a, T>, Rejection>
where
    T: Serialize + DeserializeOwned + JsonSchema + 'static,
{
    let mut tree = parse(bytes, limits)
        .map_err(|rejection| Outline::borrowed::<T>().mark_declared_keys_in(rejection))?;
    match verdict::decide(&mut tree) {
        Ok(value) => Ok(Accepted { value, tree }),
        Err(mismatch) => {
            let retry = |tree: &mut Tree| verdict::attempt::<T>(tree).map(drop);
            Err(explain::explain(&tree, mismatch, &Target::of::<T>(), retry, limits))
        }
    }
}

/// Parses JSON that is meant for a `T`, into a tree that writes `8.0` as `8` only where a `T` cannot
/// tell the two apart.
pub(crate) fn parse_for<'a, T: JsonSchema + 'static>(
    bytes: &'a [u8],
    limits: &Limits,
) -> Result<Tree<'a>, Rejection> {
    let mut tree = parse(bytes, limits)?;
    tree.distinct_floats = floats::distinct(&tree, Outline::borrowed::<T>());
    Ok(tree)
}
