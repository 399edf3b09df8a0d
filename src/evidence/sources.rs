use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize, Serializer};

use super::fold::Folded;
use crate::digest::Digest;

/// Where a source came from. The application says so, and a model cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Origin {
    /// The person on whose behalf the application acts wrote it.
    User,
    /// Anyone may have written it: a web page, a search result, an attachment.
    Retrieved,
}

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
    /// Boxed, since the map allocates room for eleven at a time.
    by_id: BTreeMap<String, Box<Source>>,
    has_repeated_id: bool,
    sha256: OnceLock<Digest>,
}

#[derive(Clone)]
pub(super) struct Source {
    pub text: String,
    pub origin: Origin,
    folded: OnceLock<Folded>,
}

impl Sources {
    pub(crate) const REPEATED_ID: &str =
        "expected the application to give each source an id of its own";

    /// No sources.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a text that the user wrote.
    #[must_use]
    pub fn user(self, id: impl Into<String>, text: impl Into<String>) -> Self {
        self.with(id.into(), text.into(), Origin::User)
    }

    /// Adds a text that came from anywhere else.
    #[must_use]
    pub fn retrieved(self, id: impl Into<String>, text: impl Into<String>) -> Self {
        self.with(id.into(), text.into(), Origin::Retrieved)
    }

    fn with(mut self, id: String, text: String, origin: Origin) -> Self {
        let shared = Arc::make_mut(&mut self.0);
        match shared.by_id.entry(id) {
            Entry::Occupied(first) => {
                shared.has_repeated_id |=
                    (&first.get().text, first.get().origin) != (&text, origin);
            }
            Entry::Vacant(slot) => {
                slot.insert(Box::new(Source { text, origin, folded: OnceLock::new() }));
            }
        }
        shared.sha256.take();
        self
    }

    /// The text with this id.
    pub fn text(&self, id: &str) -> Option<&str> {
        self.get(id).map(|source| source.text.as_str())
    }

    /// Each source's id, text and origin, in the order of the ids.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str, Origin)> {
        self.0.by_id.iter().map(|(id, source)| (id.as_str(), source.text.as_str(), source.origin))
    }

    /// The fingerprint: the SHA-256 of the id-to-text map as compact JSON with sorted keys.
    pub fn sha256(&self) -> Digest {
        *self.0.sha256.get_or_init(|| Digest::of_json(&self.0.by_id))
    }

    pub(crate) fn has_repeated_id(&self) -> bool {
        self.0.has_repeated_id
    }

    pub(super) fn get(&self, id: &str) -> Option<&Source> {
        self.0.by_id.get(id).map(Box::as_ref)
    }
}

impl Source {
    pub fn folded(&self) -> &Folded {
        self.folded.get_or_init(|| Folded::new(&self.text))
    }
}

impl Serialize for Source {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl fmt::Debug for Sources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sources").field("count", &self.0.by_id.len()).finish_non_exhaustive()
    }
}
