//! Finds where quotes occur in one source, and which of those places a value is compared with.

use std::cell::OnceCell;
use std::ops::Range;

use smallvec::SmallVec;

use super::Source;
use super::budget::Budget;
use super::fold::{Folded, Folding};
use super::search::{self, Matches, Shared, Wanted};
use super::token_boundaries::is_whole;

/// Places that a citation lists. All places are read.
pub(super) const MAX_PLACES: usize = 16;

/// Where a quote occurs.
#[derive(Default)]
pub(super) struct Places {
    pub ranges: SmallVec<[Range<usize>; 1]>,
    /// The quote occurs only once both it and the source are folded.
    pub folded: bool,
    /// The search ran out of budget, so there may be more.
    pub is_partial: bool,
    to_read: OnceCell<(Vec<Range<usize>>, usize)>,
}

impl Places {
    /// The places that a value is compared with, and what it costs to read them. "8 pages" also
    /// occurs inside "18 pages". Where it stands whole, that is what was quoted.
    pub fn to_read(&self, source: &str) -> (&[Range<usize>], usize) {
        if self.ranges.len() < 2 {
            return (&self.ranges, Budget::cost(&self.ranges));
        }
        let (places, cost) = self.to_read.get_or_init(|| {
            let mut whole = self.ranges.to_vec();
            whole.retain(|at| is_whole(source, at));
            let places = if whole.is_empty() { self.ranges.to_vec() } else { whole };
            let cost = Budget::cost(&places);
            (places, cost)
        });
        (places, *cost)
    }
}

/// For each quote, its places that do not overlap one another.
pub(super) fn locate(source: &Source, quotes: &[&str], fold: bool) -> Shared<Places> {
    Shared::new(quotes, |quotes| {
        let more =
            fold.then(|| search::folded(source.folded(), &needles(quotes), Wanted::Disjoint));
        let mut more = more.into_iter().flatten();
        let places = |mut matches: Matches| {
            let folded = fold && matches.ranges.is_empty();
            more.next().into_iter().for_each(|more| matches.merge(more));
            let Matches { ranges, is_partial } = matches;
            Places { ranges, folded, is_partial, to_read: OnceCell::new() }
        };
        search::exact(&source.text, quotes).into_iter().map(places).collect()
    })
}

/// Whether all these quotes occur once both they and the text are folded. Nothing is kept.
pub(super) fn occur_folded(text: &str, quotes: &[&str]) -> bool {
    let all =
        search::folded(&Folded::unmapped(text, Folding::QUOTE), &needles(quotes), Wanted::First);
    all.iter().all(|matches| !matches.ranges.is_empty())
}

fn needles(quotes: &[&str]) -> Vec<String> {
    quotes.iter().map(|quote| Folding::QUOTE.needle(quote)).collect()
}
