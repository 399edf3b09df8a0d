//! Reads the numbers and dates that a quote touches, as they stand in the source.
//!
//! A wrong value must never look stated. So whatever can be read in two ways keeps both readings,
//! and whatever is numeric and cannot be read still counts as a rival.

mod cardinal;
mod dates;
mod decimal;
mod digits;
mod quantities;
mod ranges;
mod scales;
mod tokens;
mod words;

use std::ops::Range;

pub(super) use self::dates::Day;
pub(super) use self::decimal::Decimal;
pub(super) use self::quantities::{Quantity, numbers};
use self::tokens::Tokens;
use crate::text::Locale;

/// A number or a date in the source.
pub(super) struct Figure {
    /// Its bytes. The two ends of a range such as "8 to 10" each cover the whole range.
    span: Range<usize>,
    kind: Kind,
}

enum Kind {
    Quantity(Quantity),
    Day(Day),
}

impl Figure {
    pub fn day(&self) -> Option<&Day> {
        if let Kind::Day(day) = &self.kind { Some(day) } else { None }
    }
}

pub(super) fn read(source: &str, quote: Range<usize>, locale: Option<Locale>) -> Vec<Figure> {
    let tokens = Tokens::around(source, quote.clone());
    let (mut figures, mut at, mut last_quantity) = (Vec::<Figure>::new(), 0, None);
    while at < tokens.len() {
        if let Some(end) = dates::time_of_day(&tokens, at).or_else(|| dates::week(&tokens, at)) {
            at = end;
        } else if let Some((days, end)) = dates::read(&tokens, at, locale) {
            // "12.10." is a date without a year, or an amount at the end of a sentence.
            let doubles =
                days.iter().all(Day::lacks_year).then(|| quantities::read(&tokens, at, locale));
            let double = doubles.flatten().filter(|(_, stop)| stop + 1 == end && *stop > at + 1);
            let double = double.map(|(quantity, _)| Kind::Quantity(quantity.weakened()));
            let kinds = days.into_iter().map(Kind::Day).chain(double);
            figures.extend(kinds.map(|kind| Figure { span: tokens.span(at..end), kind }));
            at = end;
        } else if let Some((mut quantity, end)) = quantities::read(&tokens, at, locale) {
            let mut span = tokens.span(at..end);
            if let (Some(after), Some(Figure { span: earlier, kind: Kind::Quantity(low) })) =
                (last_quantity, figures.last_mut())
                && ranges::join(&tokens, after..at, low, &mut quantity)
            {
                span.start = earlier.start;
                earlier.end = span.end;
            }
            figures.push(Figure { span, kind: Kind::Quantity(quantity) });
            (at, last_quantity) = (end, Some(end));
        } else {
            at = tokens.skip_code(at);
        }
    }
    figures.retain(|figure| figure.span.start < quote.end && quote.start < figure.span.end);
    figures
}
