//! How a [`Cited`](crate::Cited) is spelled in JSON, for the code that has no type to ask.

pub(crate) const SOURCE_ID: &str = "source_id";
pub(crate) const QUOTE: &str = "quote";
/// The members that say where a value comes from.
pub(crate) const KEYS: [&str; 2] = [SOURCE_ID, QUOTE];

/// Whether an object cites a source. `has` says whether it has a member of a given name.
pub(crate) fn is_citation(has: impl Fn(&str) -> bool) -> bool {
    KEYS.into_iter().all(has)
}
