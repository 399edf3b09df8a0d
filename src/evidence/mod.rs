//! Sources, quotes, and whether a quote states the value beside it.
//!
//! A quote that does not occur in its source blocks a response. A value that its own quote does not
//! state gets a [`Flag`], which neither blocks nor approves: it forces review.
//!
//! An unflagged value is one that its quotes spell out, with no rival beside it. That does not make
//! it true. "8 branches" states 8, and so does "8 pages would be too many".

mod budget;
mod candidates;
mod choice;
mod citation;
mod cited;
mod claim;
mod collect;
mod document;
mod echo;
mod entered;
mod examine;
mod findable;
mod flag;
mod fold;
mod foreign;
mod found;
mod found_places;
mod free_text;
mod groups;
mod labelled;
mod labels;
mod layout;
mod locate;
mod lookup;
mod matcher;
mod measures;
mod names;
mod nulls;
mod occurrences;
mod offsets;
mod passage;
mod query;
mod recorder;
mod references;
mod result;
mod rows;
mod search;
mod siblings;
mod sought;
mod source;
mod sources;
mod stated;
mod table;
mod token_boundaries;
mod transparent;
mod unused;
mod verbatim;
mod verdict;

pub use crate::text::{Decimal, Figure, Locale, LocaleError};
pub use choice::Choice;
pub use citation::{Citation, Location};
pub use cited::Cited;
pub(crate) use collect::collect;
pub(crate) use entered::{Entered, exempt};
pub(crate) use examine::examine;
pub use findable::Findable;
pub use flag::{Flag, FlagCode};
pub(crate) use found_places::{Setting, Settlement};
pub use labelled::{Label, Labelled};
pub use layout::Format;
#[cfg(feature = "page")]
pub(crate) use layout::view;
pub use passage::Passage;
pub use query::Query;
pub(crate) use recorder::Tally;
pub use references::References;
pub use result::Evidence;
pub use source::{Origin, Source};
pub use sources::Sources;
pub use stated::{Mention, Stated};
pub use table::Table;
#[cfg(feature = "page")]
pub(crate) use token_boundaries::is_whole;
pub(crate) use unused::unused_figures;

pub use self::found::{Found, Row};

/// The same as [`Found::new`]. It is a function, so that a check learns of each value that is wrapped.
#[allow(non_snake_case)]
pub fn Found<T: Findable>(value: T) -> Found<T> {
    Found::new(value)
}

/// The same as [`Row::new`].
#[allow(non_snake_case)]
pub fn Row<T>(value: T) -> Row<T> {
    Row::new(value)
}
