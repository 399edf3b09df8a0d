//! A value's places in one source.

use std::fmt;
use std::ops::Range;

use serde::Serialize;
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::sought::Sought;
use super::{Origin, Source, Sources};
use crate::rejection::Pointer;

/// One place where a quote stands in its source. It is computed here, never taken from the model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct Location {
    /// Byte offsets into the original source, for slicing a Rust string.
    #[serde(skip)]
    pub bytes: Range<usize>,
    /// The same place in Unicode code points. It serializes as `start` and `end`.
    pub chars: Range<usize>,
}

/// A quote, or a value that the library found itself, at its places in one source.
#[derive(Clone, PartialEq, Eq, Serialize)]
pub struct Citation {
    pub(crate) path: Pointer,
    #[serde(skip)]
    pub(super) holder: Holder,
    pub(super) source_id: SmolStr,
    #[serde(skip)]
    pub(super) origin: Origin,
    pub(super) locations: SmallVec<[Location; 1]>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) more_locations: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) folded: bool,
    /// The value is of a kind that can be read out of a quote.
    pub(crate) compared: bool,
    #[serde(skip)]
    pub(crate) label: Option<String>,
    /// The value, if it was compared with figures.
    #[serde(skip)]
    pub(super) sought: Option<Sought>,
    /// If the value is flagged, the bytes of the source at which the quote states something else.
    /// For a rival, its places beyond those that are listed.
    #[serde(skip)]
    pub(crate) rivals: Box<[Range<usize>]>,
}

/// The object that holds a value's `source_id` and `quote`.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Holder {
    /// The library found the value itself.
    None,
    /// It holds the value too. If it is a `Cited` and nothing more, its path stands for the value's.
    Parent { is_alone: bool },
    /// The pointer of an item in a list of quotes.
    Entry(SmolStr),
}

impl Holder {
    pub fn of(&self, value: &Pointer) -> Pointer {
        match self {
            Self::None => Pointer::default(),
            Self::Parent { .. } => value.parent(),
            Self::Entry(pointer) => Pointer::parse(pointer),
        }
    }
}

impl Citation {
    /// The object that holds `source_id` and `quote`.
    pub(crate) fn holder(&self) -> Pointer {
        self.holder.of(&self.path)
    }

    /// Whether the model gave it. Otherwise the library found it.
    #[cfg(feature = "page")]
    pub(crate) fn is_quote(&self) -> bool {
        self.holder != Holder::None
    }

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

impl fmt::Debug for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Citation")
            .field("origin", &self.origin)
            .field("locations", &self.locations)
            .finish_non_exhaustive()
    }
}

/// Fills in the offsets in code points, with one pass over each source.
pub(super) fn count_code_points<'a>(
    citations: impl Iterator<Item = &'a mut Citation>,
    sources: &Sources,
) {
    let mut all = SmallVec::<[(&str, &mut Location); 8]>::new();
    for Citation { source_id, locations, .. } in citations {
        match sources.get(source_id).is_some_and(Source::is_ascii) {
            true => locations.iter_mut().for_each(|place| place.chars = place.bytes.clone()),
            false => all.extend(locations.iter_mut().map(|place| (source_id.as_str(), place))),
        }
    }
    all.sort_unstable_by_key(|(id, location)| (*id, location.bytes.start));
    for group in all.chunk_by_mut(|a, b| a.0 == b.0) {
        let text = group.first().and_then(|(id, _)| sources.text(id)).unwrap_or_default();
        let count = |range: Range<usize>| text.get(range).map_or(0, |part| part.chars().count());
        let (mut bytes, mut chars) = (0, 0);
        for (_, location) in group {
            chars += count(bytes..location.bytes.start);
            bytes = location.bytes.start;
            location.chars = chars..chars + count(location.bytes.clone());
        }
    }
}
