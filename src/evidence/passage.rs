//! One place of a quote, as a value that is compared with it sees it.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use super::sought::Sought;
use super::token_boundaries::{is_whole, split};
use super::{Figure, Locale, Mention, Source};
use crate::text::Layer;
use crate::text::chars::is_unspaced;

/// One place where a quote stands, within its source.
pub struct Passage<'a> {
    pub(super) whole: &'a Source,
    /// The source's shown text, and the quote's place in that.
    pub(super) source: &'a str,
    pub(super) quote: Range<usize>,
    locale: Option<Locale>,
    pub(super) fold: bool,
    /// Where to note the value that is compared with the figures.
    sought: Option<&'a OnceLock<Sought>>,
}

/// How far a cut word is followed. No number or id is longer, and a source may have no spaces at all.
const LONGEST_TOKEN: usize = 120;
/// Rivals whose places are kept: more than a flag's message lists.
const MAX_RIVALS: usize = 8;

impl<'a> Passage<'a> {
    pub(crate) fn new(
        source: &'a Source,
        quote: Range<usize>,
        locale: Option<Locale>,
        fold: bool,
    ) -> Self {
        let locale = source.locale.or(locale);
        let (shown, quote) =
            (source.layout().values(&source.text), source.layout().to_shown(quote));
        Self { whole: source, source: shown, quote, locale, fold, sought: None }
    }

    /// The source's text at the quote as a reader sees it, without markup or escapes. Any word that the
    /// quote cuts through is made whole.
    pub fn text(&self) -> &'a str {
        self.source
            .get(self.widened(|c| c.is_alphanumeric() && !is_unspaced(c)))
            .unwrap_or_default()
    }

    /// The source's locale, or else the contract's.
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

    /// The numbers, dates, times and currencies that the quote touches, each read whole as it
    /// stands in the source. If the quote shows one end of "8 to 10", both ends are given.
    ///
    /// ```
    /// use anteroom::evidence::{Mention, Passage, Stated};
    ///
    /// struct Grams(u32);
    ///
    /// impl Stated for Grams {
    ///     fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
    ///         let mention = |number: anteroom::evidence::Decimal| match number.to_integer() {
    ///             Some(grams) if grams == i128::from(self.0) => Mention::Same,
    ///             _ => Mention::Other(number.to_string()),
    ///         };
    ///         Some(passage.figures().filter_map(|figure| figure.number()).map(mention).collect())
    ///     }
    /// }
    /// ```
    pub fn figures(&self) -> impl Iterator<Item = &'a Figure> + use<'a> {
        let quote = self.whole.layout().to_original(self.quote.clone());
        self.whole
            .reading(self.locale, Layer::Plain)
            .in_original(self.whole)
            .touching(&self.whole.text, quote)
    }

    /// Those among which a kind of value is found, at their places in the shown text.
    fn shown_figures(&self, kind: Sought) -> impl Iterator<Item = &'a Figure> + use<'a> {
        self.whole
            .reading(self.locale, kind.layer())
            .index
            .touching(self.source, self.quote.clone())
    }

    /// The same passage, which notes the figure's value that is compared with it.
    pub(super) fn noting(self, slot: &'a OnceLock<Sought>) -> Self {
        Self { sought: Some(slot), ..self }
    }

    pub(super) fn compare(&self, sought: Sought) -> Option<Vec<Mention>> {
        self.sought.into_iter().for_each(|slot| _ = slot.set(sought));
        Some(sought.mentions(self.shown_figures(sought), self.source))
    }

    /// If the passage states one end of a range as the value, and nothing else but its other ends: where
    /// that end begins, and where the others do.
    pub(super) fn range_ends(&self, sought: Sought) -> Option<(usize, Vec<usize>)> {
        let figures = sought.relevant(self.shown_figures(sought));
        let own = figures.iter().find(|figure| sought.is(figure) && figure.is_linked())?;
        let others = figures.iter().filter(|figure| !sought.is(figure));
        let start = |it: &&Figure| own.reach.contains(&it.span.start).then_some(it.span.start);
        Some((own.span.start, others.map(start).collect::<Option<_>>()?))
    }

    /// Where the passage states something else than a value. `mentions` compares the two.
    pub(super) fn rivals(
        self,
        mentions: impl FnOnce(&Passage) -> Option<Vec<Mention>>,
    ) -> Box<[Range<usize>]> {
        let (slot, layout) = (OnceLock::new(), self.whole.layout());
        let original = |bytes| layout.to_original(bytes);
        let passage = self.noting(&slot);
        let mentions = mentions(&passage).unwrap_or_default();
        if let Some(sought) = slot.get() {
            let figures = sought.relevant(passage.shown_figures(*sought)).into_iter();
            let others = figures.filter(|figure| !sought.may_be(figure));
            return others.take(MAX_RIVALS).map(|figure| original(figure.bytes())).collect();
        }
        // A kind that is no figure, such as an id, names its rivals by their text.
        let around = passage.widened(|c| !c.is_whitespace());
        let text = passage.source.get(around.clone()).unwrap_or_default();
        let others = mentions.iter().filter_map(|mention| match mention {
            Mention::Other(other) => Some(other.trim_matches('"')),
            _ => None,
        });
        let place = |other: &str| {
            let places = text.match_indices(other).map(|(at, _)| around.start + at);
            let mut places = places.take(MAX_RIVALS).map(|start| start..start + other.len());
            places.find(|place| is_whole(passage.source, place))
        };
        others.take(MAX_RIVALS).filter_map(place).map(original).collect()
    }
}

impl fmt::Debug for Passage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Passage").field("bytes", &self.quote).finish_non_exhaustive()
    }
}
