//! One place of a quote, as a value that is compared with it sees it.

use std::fmt;
use std::ops::Range;

use super::edges::{is_unspaced, split};
use super::reading::{self, Decimal, Figure};
use super::{Locale, Mention};

/// One place where a quote stands, within its source.
pub struct Passage<'a> {
    pub(super) source: &'a str,
    pub(super) quote: Range<usize>,
    locale: Option<Locale>,
    pub(super) fold: bool,
}

/// How far a cut word is followed. No number or id is longer, and a source may have no spaces at all.
const LONGEST_TOKEN: usize = 120;

impl<'a> Passage<'a> {
    pub(crate) fn new(
        source: &'a str,
        quote: Range<usize>,
        locale: Option<Locale>,
        fold: bool,
    ) -> Self {
        Self { source, quote, locale, fold }
    }

    /// The source's text at the quote, with any word that the quote cuts through made whole.
    pub fn text(&self) -> &'a str {
        self.source
            .get(self.widened(|c| c.is_alphanumeric() && !is_unspaced(c)))
            .unwrap_or_default()
    }

    /// The locale that the contract declares.
    pub fn locale(&self) -> Option<Locale> {
        self.locale
    }

    pub(super) fn widened(&self, is_inside: impl Fn(char) -> bool + Copy) -> Range<usize> {
        let (before, quote, after) = split(self.source, self.quote.clone());
        let reach = |edge: Option<char>, outward: &mut dyn Iterator<Item = char>| -> usize {
            let limit = if edge.is_some_and(is_inside) { LONGEST_TOKEN } else { 0 };
            outward.take(limit).take_while(|&c| is_inside(c)).map(char::len_utf8).sum()
        };
        self.quote.start - reach(quote.chars().next(), &mut before.chars().rev())
            ..self.quote.end + reach(quote.chars().next_back(), &mut after.chars())
    }

    pub(super) fn figures(&self) -> Vec<Figure> {
        reading::read(self.source, self.quote.clone(), self.locale)
    }

    pub(super) fn numbers(
        &self,
        value: Option<Decimal>,
        as_money: Option<u32>,
    ) -> Option<Vec<Mention>> {
        Some(reading::numbers(self.figures(), as_money).iter().map(|n| n.mention(value)).collect())
    }
}

impl fmt::Debug for Passage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Passage").field("bytes", &self.quote).finish_non_exhaustive()
    }
}
