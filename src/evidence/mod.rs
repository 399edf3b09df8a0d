//! Sources, quotes, and whether a quote states the value beside it.
//!
//! A quote that does not occur in its source blocks a response. A value that its own quote does not
//! state gets a [`Flag`], which neither blocks nor approves: it forces review.
//!
//! An unflagged value is one that its quotes spell out, with no rival beside it. That does not make
//! it true. "8 branches" states 8, and so does "8 pages would be too many".

mod budget;
mod citation;
mod cited;
mod collect;
mod dossier;
mod edges;
mod entered;
mod examine;
mod findable;
mod finder;
mod flag;
mod fold;
mod foreign;
mod found;
mod free_text;
mod gather;
mod groups;
mod labelled;
mod locate;
mod matcher;
mod mention;
mod notebook;
mod occurrences;
mod passage;
mod query;
mod references;
mod search;
mod sightings;
mod sought;
mod sources;
mod stated;
mod transparent;
mod verbatim;

pub use crate::text::{Decimal, Figure, Locale, LocaleError};
pub use citation::{Citation, Location};
pub use cited::Cited;
pub(crate) use collect::{collect, found_so_far};
pub use dossier::Evidence;
#[cfg(feature = "page")]
pub(crate) use edges::is_whole;
pub(crate) use entered::{Entered, exempt};
pub(crate) use examine::examine;
pub use findable::Findable;
pub use flag::{Flag, FlagCode};
pub use found::{Found, Row};
pub(crate) use gather::{cited_so_far, gather};
pub use labelled::{Label, Labelled};
pub use mention::Mention;
pub use passage::Passage;
pub use query::Query;
pub(crate) use references::Claims;
pub use references::References;
pub use sources::{Origin, Source, Sources};
pub use stated::Stated;
