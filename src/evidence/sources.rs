//! The sources of one request.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Origin, Source};
use crate::digest::Digest;

/// The texts that a response may quote, by id.
///
/// Clones share the texts, their fingerprint and their folded form, each of which is computed once.
/// `Debug` shows no text.
///
/// Each source needs an id of its own. If two different ones share an id, it is not clear which a
/// quote means, and every check is refused as `duplicate_source`.
///
/// ```
/// let sources = anteroom::Sources::new()
///     .user("mail", "We need eight pages.")
///     .retrieved("faq", "Sites start at five pages.");
/// assert_eq!(sources.text("mail"), Some("We need eight pages."));
/// ```
#[derive(Clone, Default)]
pub struct Sources(Arc<Shared>);

#[derive(Clone, Default)]
struct Shared {
    /// Shared, so that to add one beside a living clone copies no text and reads none again.
    by_id: BTreeMap<String, Arc<Source>>,
    has_repeated_id: bool,
    bytes: usize,
    sha256: OnceLock<Digest>,
}

impl Sources {
    /// The most text that the sources of one request may hold together: 128 MiB. Past it, every
    /// response is refused as `source: too_large`, and no text is searched.
    pub const MAX_BYTES: usize = 128 << 20;

    pub(crate) const REPEATED_ID: &str =
        "expected the application to give each source an id of its own";

    /// No sources.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a text that the user wrote.
    #[must_use]
    pub fn user(self, id: impl Into<String>, text: impl Into<String>) -> Self {
        self.with(id, Source::user(text))
    }

    /// Adds a text that came from anywhere else.
    #[must_use]
    pub fn retrieved(self, id: impl Into<String>, text: impl Into<String>) -> Self {
        self.with(id, Source::retrieved(text))
    }

    /// Adds the application's own data.
    #[must_use]
    pub fn record(self, id: impl Into<String>, text: impl Into<String>) -> Self {
        self.with(id, Source::record(text))
    }

    /// Adds a source, which may have a locale and a date.
    #[must_use]
    pub fn with(mut self, id: impl Into<String>, source: Source) -> Self {
        let shared = Arc::make_mut(&mut self.0);
        match shared.by_id.entry(id.into()) {
            Entry::Occupied(first) => shared.has_repeated_id |= **first.get() != source,
            Entry::Vacant(slot) => {
                let size = source.text.len() + source.arguments.as_ref().map_or(0, String::len);
                shared.bytes = shared.bytes.saturating_add(size);
                slot.insert(Arc::new(source));
            }
        }
        shared.sha256.take();
        self
    }

    /// The source with this id.
    pub fn get(&self, id: &str) -> Option<&Source> {
        self.0.by_id.get(id).map(Arc::as_ref)
    }

    /// The text with this id.
    pub fn text(&self, id: &str) -> Option<&str> {
        self.get(id).map(|source| source.text.as_str())
    }

    /// Each source's id, text and origin, in the order of the ids.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str, Origin)> {
        self.entries().map(|(id, source)| (id, source.text(), source.origin))
    }

    /// The fingerprint: the SHA-256 of the id-to-text map as compact JSON with sorted keys.
    pub fn sha256(&self) -> Digest {
        *self.0.sha256.get_or_init(|| Digest::of_json(&Texts(self)))
    }

    /// Of all texts together.
    pub(super) fn bytes(&self) -> usize {
        self.0.bytes
    }

    pub(crate) fn are_too_large(&self) -> bool {
        self.0.bytes > Self::MAX_BYTES
    }

    pub(crate) fn has_repeated_id(&self) -> bool {
        self.0.has_repeated_id
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&str, &Source)> {
        self.0.by_id.iter().map(|(id, source)| (id.as_str(), source.as_ref()))
    }
}

/// As a map from each id to its text and all that is said of it. It fails if two sources share an id.
impl Serialize for Sources {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.has_repeated_id() {
            return Err(serde::ser::Error::custom(Self::REPEATED_ID));
        }
        serializer.collect_map(self.entries())
    }
}

/// It fails if an id is repeated, where a map would keep only the last.
impl<'de> Deserialize<'de> for Sources {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ById)
    }
}

struct ById;

impl<'de> de::Visitor<'de> for ById {
    type Value = Sources;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from ids to sources")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Sources, A::Error> {
        let mut sources = Sources::new();
        while let Some((id, source)) = map.next_entry::<String, Source>()? {
            if sources.get(&id).is_some() {
                return Err(de::Error::custom(Sources::REPEATED_ID));
            }
            sources = sources.with(id, source);
        }
        Ok(sources)
    }
}

/// The map from id to text, which is all that the fingerprint covers.
struct Texts<'a>(&'a Sources);

impl Serialize for Texts<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(id, text, _)| (id, text)))
    }
}

impl fmt::Debug for Sources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sources").field("count", &self.0.by_id.len()).finish_non_exhaustive()
    }
}
