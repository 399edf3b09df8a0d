use std::fmt;
use std::ops::Range;

use serde::Serialize;

use super::Origin;
use crate::rejection::{Pointer, Segment};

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
    pub(super) source_id: String,
    #[serde(skip)]
    pub(super) origin: Origin,
    pub(super) locations: Vec<Location>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) more_locations: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) folded: bool,
    /// The value is of a kind that can be read out of a quote.
    #[serde(skip)]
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

    /// Whether the quote was found only after folding whitespace and typography.
    pub fn is_folded(&self) -> bool {
        self.folded
    }
}

/// All that a proposal cites.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Evidence(pub(super) Vec<Citation>);

impl Evidence {
    /// Each quote, in the order of the contract.
    pub fn citations(&self) -> &[Citation] {
        &self.0
    }

    /// Whether the value at `path` is cited, and only from sources that the user wrote.
    ///
    /// The path names one cited value, or the [`Cited`](crate::Cited) that holds it. For anything
    /// larger the answer is false, since uncited values may stand beside the cited ones.
    pub fn is_from_user(&self, path: &str) -> bool {
        let path = Pointer::parse(path);
        let inner = path.join(Segment::key("value"));
        let is_for = |c: &&Citation| c.path == path || (c.holder == path && c.path == inner);
        let mut own = self.0.iter().filter(is_for).peekable();
        own.peek().is_some() && own.all(|citation| citation.origin == Origin::User)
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
