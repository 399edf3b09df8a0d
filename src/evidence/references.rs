//! Which quotes a proposal gives for which of its values.

use std::fmt;

use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

use super::Stated;
use super::citation::Holder;
use super::claim::CitedClaim;
use crate::rejection::Pointer;

/// The quotes of a contract that keeps them in a list of their own, apart from the values.
///
/// See [`Contract::references`](crate::Contract::references). [`Cited`](crate::Cited) needs none of this.
#[derive(Default)]
pub struct References<'a> {
    pub(super) needs: Vec<(Pointer, &'a dyn Stated)>,
    pub(super) quotes: Vec<Quote<'a>>,
}

pub(super) struct Quote<'a> {
    pub value: Pointer,
    pub holder: Holder,
    pub source_id: &'a str,
    pub text: &'a str,
}

impl<'a> References<'a> {
    /// Says that the value at `path` needs at least one quote, and is to be compared with them all.
    pub fn require(&mut self, path: &str, value: &'a dyn Stated) {
        self.needs.push((Pointer::parse(path), value));
    }

    /// Gives a quote for the value at `path`. `entry` is the pointer of the list's item, whose
    /// members `source_id` and `quote` findings point to.
    pub fn quote(&mut self, path: &str, entry: &str, source_id: &'a str, quote: &'a str) {
        let (value, holder) = (Pointer::parse(path), Holder::Entry(entry.into()));
        self.quotes.push(Quote { value, holder, source_id, text: quote });
    }
}

impl fmt::Debug for References<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("References").field("quotes", &self.quotes.len()).finish_non_exhaustive()
    }
}

/// All quotes of a proposal, and for each value that needs some, which of them are its own.
pub(super) struct Quotes<'a> {
    pub(super) quotes: Vec<Quote<'a>>,
    pub(super) values: Vec<(&'a dyn Stated, SmallVec<[usize; 2]>)>,
    /// The values that need a quote and have none.
    pub(super) uncited: Vec<Pointer>,
}

impl<'a> Quotes<'a> {
    /// Takes the paths out of `cited`.
    pub fn new(listed: References<'a>, cited: &'a mut [CitedClaim]) -> Self {
        let References { needs, mut quotes } = listed;
        let mut by_value = HashMap::<&Pointer, SmallVec<_>>::default();
        for (at, quote) in quotes.iter().enumerate() {
            by_value.entry(&quote.value).or_default().push(at);
        }
        let (mut values, mut uncited) = (Vec::with_capacity(needs.len() + cited.len()), Vec::new());
        for (path, value) in needs {
            let own = by_value.get(&path).cloned().unwrap_or_default();
            if own.is_empty() { uncited.push(path) } else { values.push((value, own)) }
        }
        quotes.reserve(cited.len());
        for CitedClaim { quoted: claim, path, is_alone } in cited {
            values.push((&*claim.value, smallvec![quotes.len()]));
            let (value, holder) = (std::mem::take(path), Holder::Parent { is_alone: *is_alone });
            quotes.push(Quote { value, holder, source_id: &claim.source_id, text: &claim.quote });
        }
        Self { quotes, values, uncited }
    }
}
