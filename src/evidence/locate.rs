//! Finds where quotes occur in one text, in time that grows with their sum and not their product.

use std::collections::HashMap;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use memchr::memmem::Finder;

use super::fold::Folded;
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

/// For each quote, its first occurrences that do not overlap one another.
fn find(text: &str, quotes: &[&str]) -> Vec<Vec<Range<usize>>> {
    let one_by_one = || quotes.iter().map(|quote| find_one(text, quote)).collect();
    if quotes.len() <= FEW_QUOTES {
        return one_by_one();
    }
    let mut found: HashMap<&str, Vec<Range<usize>>> =
        quotes.iter().map(|&q| (q, Vec::new())).collect();
    match find_all(text, &mut found) {
        Some(()) => {
            quotes.iter().map(|quote| found.get(quote).cloned().unwrap_or_default()).collect()
        }
        None => one_by_one(),
    }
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

/// Quotes such as "a", "aa" and "aaa" can all match at every byte. So when many matches have been
/// for quotes that have all their places, the search goes on with an automaton without those.
fn find_all(text: &str, found: &mut HashMap<&str, Vec<Range<usize>>>) -> Option<()> {
    let mut done: usize = 0;
    loop {
        let open = found.iter_mut().filter(|(_, places)| places.len() <= MAX_PLACES);
        let (quotes, mut places): (Vec<&str>, Vec<_>) =
            open.map(|(quote, places)| (*quote, places)).unzip();
        let mut builder = AhoCorasick::builder();
        let automaton = builder.kind(Some(AhoCorasickKind::ContiguousNFA)).build(&quotes).ok()?;
        let from = done.saturating_sub(automaton.max_pattern_len());
        // Wasting this many matches costs about as much as building the automaton again.
        let mut patience = quotes.iter().map(|quote| quote.len()).sum::<usize>() * 8 + 1024;
        for hit in automaton.find_overlapping_iter(text.as_bytes().get(from..)?) {
            let places = places.get_mut(hit.pattern().as_usize())?;
            done = from + hit.end();
            if places.len() > MAX_PLACES {
                patience -= 1;
            } else if places.last().is_none_or(|last| last.end <= from + hit.start()) {
                places.push(from + hit.start()..done);
            }
            if patience == 0 {
                break;
            }
        }
        if patience != 0 {
            return Some(());
        }
    }
}
