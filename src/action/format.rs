//! The format number of a stored record.
//!
//! A record has the lowest format that can hold it. To add a member to format 2, give it
//! `#[serde(default, skip_serializing_if = "..")]`: records without it then open and serialize as
//! before, and a release that does not know it refuses the record rather than ignore it.

use serde::{Deserialize, Deserializer, de};

pub(super) trait Stored {
    /// The format that the record says it has.
    fn declared_format(&self) -> u32;
    /// The format that its members call for.
    fn format(&self) -> u32;
}

/// Refuses an unknown format, and a record of format 2 that has lost its caller.
pub(super) fn open<'de, D: Deserializer<'de>, T: Stored + Deserialize<'de>>(
    deserializer: D,
) -> Result<Box<T>, D::Error> {
    let record = Box::<T>::deserialize(deserializer)?;
    match record.declared_format() == record.format() {
        true => Ok(record),
        false => Err(de::Error::custom("expected format 1 or 2, with the members of that format")),
    }
}
