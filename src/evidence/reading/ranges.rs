//! Two quantities that are the ends of a range, or alternatives. Quoting one quotes both.

use std::ops::Range;

use super::quantities::{Quantity, Unit, is_currency};
use super::tokens::{Gap, Tokens};

pub(super) const LINKS: [&str; 5] = ["to", "bis", "or", "oder", "through"];
/// Words that may follow a link, as in "8 bis max. 10".
pub(super) const HEDGES: [&str; 12] = [
    "about",
    "around",
    "maybe",
    "perhaps",
    "even",
    "max",
    "maximal",
    "ca",
    "circa",
    "etwa",
    "höchstens",
    "vielleicht",
];

/// Whether the tokens between two quantities join them. If so, what marks one as an amount marks both.
pub(super) fn join(
    tokens: &Tokens,
    between: Range<usize>,
    low: &mut Quantity,
    high: &mut Quantity,
) -> bool {
    let is_filler = |at: usize| {
        let ends_hedge = tokens.has_mark(at, '.') && tokens.is_word(at - 1, &HEDGES);
        is_currency(tokens, at) || tokens.is_word(at, &HEDGES) || ends_hedge
    };
    let links: Vec<usize> = between.clone().filter(|&at| !is_filler(at)).take(3).collect();
    let is_joined = match *links {
        [link] if tokens.mark(link).is_some() => by_mark(tokens, link, low, high),
        [link] => {
            let is_between = (2..=4).any(|back| {
                tokens.is_word(between.start.wrapping_sub(back), &["between", "zwischen"])
            });
            !high.is_weak
                && (tokens.is_word(link, &LINKS)
                    || (is_between && tokens.is_word(link, &["and", "und"])))
        }
        // "acht- bis zehnseitig", "eine Seite oder zwei".
        [first, link] if tokens.has_mark(first, '-') => tokens.is_word(link, &LINKS),
        [noun, link] => {
            tokens.word(noun).is_some() && tokens.is_word(link, &["or", "oder"]) && !high.is_weak
        }
        _ => false,
    };
    if is_joined {
        low.is_weak = false;
        match (low.unit, high.unit) {
            (Unit::None, unit) => low.unit = unit,
            (unit, Unit::None) => high.unit = unit,
            _ => {}
        }
    }
    is_joined
}

fn by_mark(tokens: &Tokens, link: usize, low: &Quantity, high: &Quantity) -> bool {
    let is_tight = tokens.touches(link) && tokens.touches(link + 1);
    let whole = |quantity: &Quantity| quantity.readings.first().and_then(|number| number.whole());
    match tokens.mark(link) {
        // In "2 - 12,99 €" and "Option 2 - 8 pages" the dash only separates.
        Some('-') => {
            is_tight || (low.tail == high.tail && !low.is_weak && tokens.gap(link) == Gap::Narrow)
        }
        Some('/') => is_tight,
        // "acht, neun Seiten".
        _ => {
            tokens.has_mark(link, ',')
                && tokens.word(link + 1).is_some()
                && whole(low).is_some_and(|n| whole(high) == n.checked_add(1))
        }
    }
}
