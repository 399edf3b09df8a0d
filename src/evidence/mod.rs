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
mod edges;
mod entered;
mod flag;
mod fold;
mod foreign;
mod free_text;
mod gather;
mod groups;
mod locate;
mod matcher;
#[allow(dead_code)]
mod occurrences;
mod passage;
mod references;
mod search;
mod sought;
mod sources;
mod stated;
mod verbatim;

pub use crate::text::{Decimal, Figure, Locale, LocaleError};
pub use citation::{Citation, Evidence, Location};
pub use cited::Cited;
#[cfg(feature = "page")]
pub(crate) use edges::is_whole;
pub(crate) use entered::{Entered, exempt};
pub use flag::{Flag, FlagCode};
pub(crate) use gather::{Tally, gather};
pub use passage::Passage;
pub use references::References;
pub(crate) use references::{Claims, examine};
pub use sources::{Origin, Source, Sources};
pub use stated::{Mention, Stated};
