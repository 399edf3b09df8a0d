//! Finds where quotes occur in one text, in time that grows with their sum and not their product.

use std::ops::{ControlFlow, Range};

use memchr::memmem::Finder;

use super::fold::{Folded, fold};
use super::matcher::Matcher;
use super::sources::Source;

/// Places that are reported for one quote. A quote that occurs more often points at nothing.
pub(super) const MAX_PLACES: usize = 16;
/// Quotes up to which scanning the text for each beats building an automaton for all.
const FEW_QUOTES: usize = 16;
/// Bytes of text up to which trying each place with the right first byte beats preparing a searcher.
const SHORT_TEXT: usize = 1024;

/// Where a quote occurs. One more than the cap is kept, to show that there are more.
#[derive(Default)]
pub(super) struct Places {
    pub ranges: Vec<Range<usize>>,
    /// The quote occurs only once both it and the source are folded.
    pub folded: bool,
}

pub(super) fn locate(source: &Source, quotes: &[&str], fold: bool) -> Vec<Places> {
    let exact = find(&source.text, quotes).into_iter();
    let mut all: Vec<_> = exact.map(|ranges| Places { ranges, folded: false }).collect();
    if fold {
        let folded: Vec<_> = quotes.iter().map(|quote| Folded::new(quote.trim())).collect();
        let folded: Vec<_> = folded.iter().map(|quote| quote.text.as_str()).collect();
        for (places, more) in all.iter_mut().zip(find(&source.folded().text, &folded)) {
            places.folded = places.ranges.is_empty();
            for range in more.into_iter().map(|range| source.folded().original(range)) {
                if !places
                    .ranges
                    .iter()
                    .any(|known| known.start < range.end && range.start < known.end)
                {
                    places.ranges.push(range);
                }
            }
            places.ranges.sort_by_key(|range| range.start);
        }
    }
    all
}

/// Whether all these quotes occur once both they and the text are folded. Nothing is kept.
pub(super) fn occur_folded(text: &str, quotes: &[&str]) -> bool {
    let folded: Vec<_> = quotes.iter().map(|quote| fold(quote.trim())).collect();
    let folded: Vec<_> = folded.iter().map(String::as_str).collect();
    find(&fold(text), &folded).iter().all(|places| !places.is_empty())
}

/// For each quote, its first occurrences that do not overlap one another.
fn find(text: &str, quotes: &[&str]) -> Vec<Vec<Range<usize>>> {
    if quotes.len() <= FEW_QUOTES {
        return quotes.iter().map(|quote| find_one(text, quote)).collect();
    }
    let mut needles: Vec<_> =
        quotes.iter().copied().filter(|quote| (1..=text.len()).contains(&quote.len())).collect();
    needles.sort_unstable();
    needles.dedup();
    let mut found: Vec<(usize, Vec<Range<usize>>)> =
        needles.iter().map(|needle| (needle.len(), Vec::new())).collect();
    Matcher::new(&needles).find(text, |needle, end| {
        let Some((length, places)) = found.get_mut(needle) else { return ControlFlow::Break(()) };
        if places.last().is_none_or(|last| last.end <= end - *length) {
            places.push(end - *length..end);
        }
        if places.len() > MAX_PLACES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let places = |quote| Some(found.get(needles.binary_search(quote).ok()?)?.1.clone());
    quotes.iter().map(|quote| places(quote).unwrap_or_default()).collect()
}

fn find_one(text: &str, quote: &str) -> Vec<Range<usize>> {
    let (text, quote) = (text.as_bytes(), quote.as_bytes());
    let place = |at| at..at + quote.len();
    match quote.first().filter(|_| text.len() <= SHORT_TEXT) {
        Some(&first) => {
            let mut free = 0;
            let starts = memchr::memchr_iter(first, text).filter(|&at| {
                let is_hit = free <= at && text.get(place(at)) == Some(quote);
                free = if is_hit { place(at).end } else { free };
                is_hit
            });
            starts.take(MAX_PLACES + 1).map(place).collect()
        }
        None => Finder::new(quote).find_iter(text).take(MAX_PLACES + 1).map(place).collect(),
    }
}
