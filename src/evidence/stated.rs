//! How each kind of value is recognised in a quote.

use std::fmt;
use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::Locale;
use super::fold::Folded;
use super::reading::{self, Decimal, Figure};
use crate::types::{Date, Int, Matching, Money, Text, True, Verbatim};

/// A value that can be looked for in its quote.
///
/// Integers, floats, [`Int`], [`Money`], [`Date`] and [`Verbatim`] are compared. Other text and
/// booleans only need their quote to exist, which is also what an empty `impl` gives your own type.
///
/// ```
/// use anteroom::evidence::{Mention, Passage, Stated};
///
/// #[derive(Clone, Copy, PartialEq)]
/// enum Size { Small, Large }
///
/// impl Stated for Size {
///     fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
///         let words = passage.text().split(|c: char| !c.is_alphabetic());
///         let sizes = words.filter_map(|word| match word {
///             "small" => Some((Size::Small, word)),
///             "large" => Some((Size::Large, word)),
///             _ => None,
///         });
///         let mention = |(size, word): (Size, &str)| {
///             if size == *self { Mention::Same } else { Mention::Other(word.into()) }
///         };
///         Some(sizes.map(mention).collect())
///     }
/// }
/// ```
pub trait Stated {
    /// Each value of this kind that the passage states, or `None` if this kind is not compared.
    fn mentions(&self, passage: &Passage<'_>) -> Option<Vec<Mention>> {
        let _ = passage;
        None
    }

    /// How a reviewer should see the value, if not as its JSON. Money shows 1299 as 12.99.
    fn label(&self) -> Option<String> {
        None
    }
}

/// How one thing that a passage states relates to the proposed value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mention {
    /// It is the value.
    Same,
    /// It is another value, shown to the reviewer as this text.
    Other(String),
    /// It may be the value and may not, for the reason in this text.
    Unclear(String),
}

/// One place where a quote stands, within its source.
pub struct Passage<'a> {
    source: &'a str,
    quote: Range<usize>,
    locale: Option<Locale>,
    fold: bool,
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

    pub(crate) fn is_whole(&self) -> bool {
        let (before, quote, after) = split(self.source, self.quote.clone());
        !joins(before.chars().rev(), quote.chars().next())
            && !joins(after.chars(), quote.chars().next_back())
    }

    fn widened(&self, is_inside: impl Fn(char) -> bool + Copy) -> Range<usize> {
        let (before, quote, after) = split(self.source, self.quote.clone());
        let reach = |edge: Option<char>, outward: &mut dyn Iterator<Item = char>| -> usize {
            let limit = if edge.is_some_and(is_inside) { LONGEST_TOKEN } else { 0 };
            outward.take(limit).take_while(|&c| is_inside(c)).map(char::len_utf8).sum()
        };
        self.quote.start - reach(quote.chars().next(), &mut before.chars().rev())
            ..self.quote.end + reach(quote.chars().next_back(), &mut after.chars())
    }

    fn figures(&self) -> Vec<Figure> {
        reading::read(self.source, self.quote.clone(), self.locale)
    }

    fn numbers(&self, value: Option<Decimal>, as_money: Option<u32>) -> Option<Vec<Mention>> {
        Some(reading::numbers(self.figures(), as_money).iter().map(|n| n.mention(value)).collect())
    }
}

impl fmt::Debug for Passage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Passage").field("bytes", &self.quote).finish_non_exhaustive()
    }
}

fn split(text: &str, part: Range<usize>) -> (&str, &str, &str) {
    let get = |range| text.get(range).unwrap_or_default();
    (get(0..part.start), get(part.clone()), get(part.end..text.len()))
}

/// Scripts that put no spaces between words, so that a neighbouring letter proves nothing.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{0E00}'..='\u{0EFF}' | '\u{2E80}'..='\u{D7AF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..)
}

/// Whether the text that leads `outward` from an edge carries the same token on.
fn joins(mut outward: impl Iterator<Item = char>, edge: Option<char>) -> bool {
    let is_part = |c: char| c.is_alphanumeric() && !is_unspaced(c);
    edge.is_some_and(is_part)
        && match (outward.next().filter(|&c| c != '—').map(super::fold::plain), outward.next()) {
            (Some('-' | '/' | '_' | '@' | '+'), Some(beyond)) => is_part(beyond),
            // "Nr.4711" is two tokens. "1.4711" and "example.org" are one.
            (Some('.'), Some(beyond)) => {
                is_part(beyond) && edge.is_some_and(|e| e.is_numeric() == beyond.is_numeric())
            }
            (Some(','), Some(beyond)) => beyond.is_numeric() && edge.is_some_and(char::is_numeric),
            (next, _) => next.is_some_and(|c| is_part(c) || is_combining_mark(c)),
        }
}

/// Whether an edge of a text falls inside a token: "RE" and "RE-" are both cut from "RE-42".
fn is_cut(mut inward: impl Iterator<Item = char>, outward: impl Iterator<Item = char>) -> bool {
    let edge = inward.next();
    match edge.filter(|&c| !c.is_alphanumeric() && !is_combining_mark(c)) {
        Some(mark) => joins([mark].into_iter().chain(outward), inward.next()),
        None => joins(outward, edge),
    }
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Stated for $type {
            fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
                passage.numbers(i128::try_from(*self).ok().map(|n| Decimal::new(n, 0)), None)
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

macro_rules! floats {
    ($($type:ty)*) => {$(
        impl Stated for $type {
            fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
                passage.numbers(Decimal::parse(&self.to_string()), None)
            }
        }
    )*};
}

floats!(f32 f64);

impl<const MIN: i64, const MAX: i64> Stated for Int<MIN, MAX> {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        self.get().mentions(passage)
    }
}

impl<const MIN: i64, const MAX: i64, const DECIMALS: u32> Stated for Money<MIN, MAX, DECIMALS> {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        passage.numbers(Some(Decimal::new(self.get().into(), DECIMALS)), Some(DECIMALS))
    }

    fn label(&self) -> Option<String> {
        Some(self.to_string())
    }
}

impl Stated for Date {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        Some(
            passage
                .figures()
                .iter()
                .filter_map(|figure| Some(figure.day()?.mention(*self)))
                .collect(),
        )
    }
}

/// The text must stand in the quote as a whole token. Another token that differs from it only in
/// its digits is a rival.
impl<T: AsRef<str>> Stated for Verbatim<T> {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        let around = passage.widened(|c| !c.is_whitespace());
        let (before, quote, after) = split(
            passage.source.get(around.clone())?,
            passage.quote.start - around.start..passage.quote.end - around.start,
        );
        let even = |text: &str| if passage.fold { Folded::new(text).text } else { text.to_owned() };
        let (before, quote, wanted) = (even(before), even(quote), even(self.0.as_ref()));
        let text = [&*before, &*quote, &*even(after)].concat();
        let mask = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "0");
        let (masked, shape) = (mask(&text), mask(&wanted));

        let alike = masked.match_indices(&shape).filter(|_| !crate::types::is_blank(&wanted));
        let mentions = alike.filter_map(|(start, _)| {
            let (left, token, right) = split(&text, start..start + shape.len());
            let in_quote = start < before.len() + quote.len() && before.len() < start + shape.len();
            let is_cut = is_cut(token.chars(), left.chars().rev())
                || is_cut(token.chars().rev(), right.chars());
            (in_quote && !is_cut)
                .then(|| if token == wanted { Mention::Same } else { Mention::Other(token.into()) })
        });
        Some(mentions.collect())
    }
}

/// An unknown value is not compared.
impl<T: Stated> Stated for Option<T> {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        self.as_ref()?.mentions(passage)
    }

    fn label(&self) -> Option<String> {
        self.as_ref()?.label()
    }
}

impl Stated for String {}
impl Stated for bool {}
impl Stated for True {}
impl<P> Stated for Matching<P> {}
impl<const MIN: usize, const MAX: usize> Stated for Text<MIN, MAX> {}
