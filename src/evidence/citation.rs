use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use serde::{Serialize, Serializer};

use super::flag::Flag;
use super::sources::Origin;
use crate::rejection::Pointer;

/// One place where a quote stands in its source. It is computed here, never taken from the model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// Byte offsets into the original source, for slicing a Rust string.
    #[serde(skip)]
    pub bytes: Range<usize>,
    /// The same place in Unicode code points. It serializes as `start` and `end`.
    #[serde(flatten)]
    pub chars: Range<usize>,
}

/// A quote that was found in its source, with the value that it is given for.
#[derive(Clone, PartialEq, Eq, Serialize)]
pub struct Citation {
    pub(crate) path: Pointer,
    #[serde(skip)]
    pub(crate) holder: Pointer,
    /// The holder is a `Cited` and nothing more.
    #[serde(skip)]
    pub(super) is_alone: bool,
    pub(super) source_id: String,
    #[serde(skip)]
    pub(super) origin: Origin,
    pub(super) locations: Vec<Location>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) more_locations: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) folded: bool,
    /// The value is of a kind that can be read out of a quote.
    pub(crate) compared: bool,
    #[serde(skip)]
    pub(crate) label: Option<String>,
}

impl Citation {
    /// The value that the quote is given for.
    pub fn path(&self) -> &Pointer {
        &self.path
    }

    /// The source that holds the quote.
    pub fn source_id(&self) -> &str {
        &self.source_id
    }

    /// How the application labelled that source.
    pub fn origin(&self) -> Origin {
        self.origin
    }

    /// Each place where the quote occurs, in order: at least one, and at most 16.
    pub fn locations(&self) -> &[Location] {
        &self.locations
    }

    /// Whether the quote occurs in more places than are listed.
    pub fn has_more_locations(&self) -> bool {
        self.more_locations
    }

    /// Whether the value was compared with the quote. If not, all that is known is that the quote
    /// exists: a `Cited<String>` may hold any text beside it.
    pub fn is_compared(&self) -> bool {
        self.compared
    }

    /// Whether the quote was found only after folding whitespace and typography.
    pub fn is_folded(&self) -> bool {
        self.folded
    }
}

/// What the sources say of a proposal's values. It serializes as its citations.
#[derive(Clone, Default)]
pub struct Evidence {
    citations: Vec<Citation>,
    pub(crate) flags: Vec<Flag>,
    /// For each cited value, whether the user's text states it. It is built when first asked for.
    from_user: OnceLock<HashMap<Pointer, bool>>,
}

impl Evidence {
    pub(super) fn new(citations: Vec<Citation>, flags: Vec<Flag>) -> Self {
        Self { citations, flags, from_user: OnceLock::new() }
    }

    /// The flags, to change them. Answers that rested on them are forgotten.
    pub(crate) fn flags_mut(&mut self) -> &mut Vec<Flag> {
        self.from_user.take();
        &mut self.flags
    }

    /// Each quote, in the order of the response.
    pub fn citations(&self) -> &[Citation] {
        &self.citations
    }

    /// The values that their own quotes do not plainly state.
    pub fn flags(&self) -> &[Flag] {
        &self.flags
    }

    /// Whether the user's own text states the value at `path`: it was [compared](Citation::is_compared)
    /// with its quotes, has no flag, and quotes nothing but sources that the user wrote.
    ///
    /// The path names one cited value, or the [`Cited`](crate::Cited) that holds it. For anything
    /// larger the answer is false, since uncited values may stand beside the cited ones.
    pub fn is_from_user(&self, path: &str) -> bool {
        let by_path = self.from_user.get_or_init(|| {
            let mut by_path: HashMap<_, _> =
                self.flags.iter().map(|flag| (flag.path().clone(), false)).collect();
            for citation in &self.citations {
                // A rule may flag a value by the path of its `Cited`.
                let is_flagged = citation.is_alone && by_path.get(&citation.holder) == Some(&false);
                let is_stated = by_path.entry(citation.path.clone()).or_insert(true);
                *is_stated &= !is_flagged && citation.compared && citation.origin == Origin::User;
                let is_stated = *is_stated;
                by_path.extend(citation.is_alone.then(|| (citation.holder.clone(), is_stated)));
            }
            by_path
        });
        by_path.get(&Pointer::parse(path)) == Some(&true)
    }
}

impl PartialEq for Evidence {
    fn eq(&self, other: &Self) -> bool {
        (&self.citations, &self.flags) == (&other.citations, &other.flags)
    }
}

impl Eq for Evidence {}

impl Serialize for Evidence {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.citations.serialize(serializer)
    }
}

impl fmt::Debug for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Evidence")
            .field("citations", &self.citations)
            .field("flags", &self.flags)
            .finish()
    }
}

impl fmt::Debug for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Citation")
            .field("origin", &self.origin)
            .field("locations", &self.locations)
            .finish_non_exhaustive()
    }
}
