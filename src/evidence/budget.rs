//! How much reading the quotes of one response may cause.
//!
//! Every place of a quote is read. Many values that each quote a common word would take their
//! number times the source's length, so the quotes with many places share a budget.

use std::ops::Range;

/// What a place costs beyond its own bytes, for the words around it.
const BYTES_A_PLACE: usize = 32;
/// Places that a quote pays for itself, whatever the others cost.
const OWN_PLACES: usize = 32;
/// Enough for 300 equal rows that each quote a price which stands in all of them.
const LEAST_BYTES: usize = 4 << 20;
/// How often over the sources may be read.
const READINGS: usize = 4;

pub(super) struct Budget {
    bytes: usize,
}

impl Budget {
    pub fn new(source_bytes: usize) -> Self {
        Self { bytes: source_bytes.saturating_mul(READINGS).saturating_add(LEAST_BYTES) }
    }

    /// What it costs to read these places.
    pub fn cost(places: &[Range<usize>]) -> usize {
        places.iter().map(|place| place.len() + BYTES_A_PLACE).sum()
    }

    /// Whether a quote's places may be read at this cost. A refusal spends nothing, so that a quote
    /// with too many places leaves the budget to the others.
    pub fn pays(&mut self, quote: &str, cost: usize) -> bool {
        let own = (quote.len() + BYTES_A_PLACE).saturating_mul(OWN_PLACES);
        let left = self.bytes.checked_sub(cost.saturating_sub(own));
        self.bytes = left.unwrap_or(self.bytes);
        left.is_some()
    }
}
