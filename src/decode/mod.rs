//! Bytes to `T`: parse into a tree, let `T` read the tree, and check that `T` writes it back.

mod backtracking;
mod bounds;
mod calendar;
mod conform;
mod decimal;
mod error;
mod floats;
mod gaps;
mod hidden;
mod limits;
mod mark;
mod meaning;
mod parse;
mod parsed;
mod read;
mod search;
mod spelling;
mod syntax;
mod tree;
mod write_back;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

#[cfg(feature = "cli")]
pub(crate) use self::conform::has_kind;
#[cfg(feature = "testing")]
pub(crate) use self::conform::places;
use self::error::{Cause, Error, Mismatch};
pub use self::limits::Limits;
pub(crate) use self::mark::{Mark, Marked};
pub(crate) use self::parse::parse;
pub use self::parsed::Decoded;
pub(crate) use self::parsed::respell;
use self::read::Reader;
pub(crate) use self::syntax::JSON_SPACE;
#[cfg(any(feature = "cli", feature = "testing"))]
pub(crate) use self::tree::Item;
pub(crate) use self::tree::Tree;
use self::write_back::{Form, Notes};
use crate::digest::Digest;
use crate::rejection::{Rejection, Stage};
use crate::schema::Outline;

/// How the keys start that `serde_json::Value` reads as a number or as raw JSON, under some features.
const RESERVED_PREFIX: &str = "$serde_json::private::";
/// Levels of nesting up to which serde's backtracking in untagged enums stays small.
const SHALLOW: usize = 6;
const NUMBER_TOKEN: &str = "$serde_json::private::Number";

/// Reads a model's response as a `T`, under [`Limits::DEFAULT`].
///
/// It stands in for `serde_json::from_slice`, and drops, defaults and coerces nothing: an unknown or
/// repeated key, an absent `Option` and an array in place of a struct are all refused. `8.0` is the
/// integer 8. Bounds that schemars' or garde's attributes declare are enforced. Success
/// establishes the shape, not that any value is true.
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
        Ok(Decoded { value, duplicate_keys_checked: false })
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
    let target = Target::of::<T>();
    let mut tree =
        parse(bytes, limits).map_err(|rejection| target.mark_declared_keys(rejection))?;
    loop {
        match attempt(&mut tree) {
            Ok((value, _)) => return Ok(Accepted { value, tree }),
            // Floats stay floats at first, so that a `Value` or an untagged enum gets what
            // serde_json would give it.
            Err(_) if tree.has_floats && target.make_integers(&mut tree) => {}
            Err(mismatch) => return Err(target.explain(&tree, mismatch, limits)),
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

/// Writes an accepted value back once more, and tells where its [`Marked`] parts land.
pub(crate) fn marks(value: &impl Serialize, tree: &Tree) -> Option<Vec<Mark>> {
    let mut notes = Notes::default();
    write_back::compare(value, tree.root(), &mut notes).ok().map(|()| notes.marks)
}

/// Lets a type read an accepted tree once more, for what its parts note on the way.
pub(crate) fn read_again<T: DeserializeOwned>(tree: &Tree) {
    drop(T::deserialize(Reader(tree.root())));
}

#[inline]
fn attempt<T>(tree: &mut Tree) -> Result<(T, Notes), Mismatch>
where
    T: Serialize + DeserializeOwned + JsonSchema + 'static,
{
    let outline = Outline::borrowed::<T>();
    if outline.may_backtrack() && tree.depth > SHALLOW {
        backtracking::refuse_hopeless(tree, outline)?;
    }
    let (value, mut notes) =
        round_trip(tree, Some(Form::of(outline))).map_err(|error| error.mismatch())?;
    if !notes.is_exact() || tree.has_reserved_key || tree.has_rounded_integer {
        if let Some(&at) = notes.changed.first() {
            return Err(Mismatch { cause: Cause::Changed, at: Some(at) });
        }
        gaps::check(tree, &notes, &Target::of::<T>())?;
        tree.respelled = std::mem::take(&mut notes.respelled);
        tree.respelled.sort_unstable();
    }
    if !notes.new_forms.is_empty() {
        hidden::refuse(tree, std::mem::take(&mut notes.new_forms), &Target::of::<T>())?;
    }
    if outline.needs_enforcing(Outline::ROOT) {
        conform::check_bounds(tree, outline)?;
    }
    Ok((value, notes))
}

#[inline]
fn round_trip<T: Serialize + DeserializeOwned>(
    tree: &Tree,
    start: Option<Form>,
) -> Result<(T, Notes), Error> {
    let value = T::deserialize(Reader(tree.root()))?;
    let mut notes = Notes { start, ..Notes::default() };
    write_back::compare(&value, tree.root(), &mut notes)?;
    Ok((value, notes))
}

/// The type being decoded, for the slow paths, which are compiled once for all types.
struct Target {
    outline: fn() -> Arc<Outline>,
    read: fn(&Tree) -> Result<(), Error>,
    round_trip: fn(&Tree) -> Result<Notes, Error>,
    /// The digest of what the type writes after reading a tree.
    written: fn(&Tree) -> Option<Digest>,
    attempt: fn(&mut Tree) -> Result<(), Mismatch>,
}

impl Target {
    #[inline]
    fn of<T: Serialize + DeserializeOwned + JsonSchema + 'static>() -> Self {
        Self {
            outline: Outline::of::<T>,
            read: |tree| T::deserialize(Reader(tree.root())).map(drop),
            round_trip: |tree| round_trip::<T>(tree, None).map(|(_, notes)| notes),
            written: |tree| Digest::labelled("value", &T::deserialize(Reader(tree.root())).ok()?),
            attempt: |tree| attempt::<T>(tree).map(drop),
        }
    }

    /// Rewrites `8.0` as `8` where an integer is declared, or everywhere in a response whose names
    /// or kinds are wrong. Says whether there was any such number.
    #[cold]
    fn make_integers(&self, tree: &mut Tree) -> bool {
        match conform::floats_for_integers(tree, &(self.outline)()) {
            Some(nodes) => tree.make_integers(nodes),
            None => tree.make_integers(0..tree.nodes.len()),
        }
    }

    #[cold]
    fn explain(&self, tree: &Tree, mismatch: Mismatch, limits: &Limits) -> Rejection {
        let keep = limits.max_findings();
        // With these causes, no `Date` has refused its day.
        let mended = (!matches!(mismatch.cause, Cause::Bound | Cause::Changed))
            .then(|| calendar::mend(tree))
            .flatten()
            .filter(|mended| backtracking::is_affordable(&mended.tree, &(self.outline)()));
        let (stage, findings) = match mended {
            None => (Stage::Schema, search::locate(search::run(tree, mismatch, self, keep), tree)),
            Some(mut mended) => match (self.attempt)(&mut mended.tree) {
                Ok(()) => (Stage::Business, mended.findings(tree, self, keep)),
                Err(mismatch) => (Stage::Schema, mended.other_findings(tree, mismatch, self, keep)),
            },
        };
        self.mark_declared_keys(Rejection::new(stage, findings, keep))
    }

    #[cold]
    fn mark_declared_keys(&self, rejection: Rejection) -> Rejection {
        (self.outline)().mark_declared_keys_in(rejection)
    }
}

/// A name without its letter case and punctuation, so that `assignTicket` is `assign_ticket`.
pub(crate) fn bare_name(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
