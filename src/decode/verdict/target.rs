//! The type being decoded, as function pointers, so that the slow paths are compiled once for all types.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::Error;
use super::read::Reader;
use super::write_back::{self, Notes};
use crate::decode::json::tree::Tree;
use crate::digest::Digest;
use crate::schema::Outline;

pub(in crate::decode) struct Target {
    pub outline: fn() -> Arc<Outline>,
    pub read: fn(&Tree) -> Result<(), Error>,
    pub round_trip: fn(&Tree) -> Result<Notes, Error>,
    /// The digest of what the type writes after reading a tree.
    pub written: fn(&Tree) -> Option<Digest>,
}

impl Target {
    #[inline]
    pub fn of<T: Serialize + DeserializeOwned + JsonSchema + 'static>() -> Self {
        Self {
            outline: Outline::of::<T>,
            read: |tree| T::deserialize(Reader(tree.root())).map(drop),
            round_trip: |tree| round_trip::<T>(tree, Notes::default()).map(|(_, notes)| notes),
            written: |tree| Digest::labelled("value", &T::deserialize(Reader(tree.root())).ok()?),
        }
    }
}

/// Lets a `T` read the tree, and compares what it writes back with the tree.
#[inline]
pub(super) fn round_trip<T: Serialize + DeserializeOwned>(
    tree: &Tree,
    mut notes: Notes,
) -> Result<(T, Notes), Error> {
    let value = T::deserialize(Reader(tree.root()))?;
    write_back::whole(&value, tree, &mut notes)?;
    Ok((value, notes))
}
