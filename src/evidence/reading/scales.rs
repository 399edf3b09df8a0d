//! What multiplies or divides a number: "5k", "2 Mio.", "half a million", "two thirds".

use super::quantities::{Quantity, is_currency};
use super::tokens::Tokens;
use super::{Decimal, words};

const MILLION: i128 = 1_000_000;
const BILLION: i128 = 1_000_000_000;
const HALVES: [&str; 4] = ["half", "halbe", "halben", "halbes"];
/// Words that make a fraction of the number before them, or of the scale after them.
const PARTS: [&str; 16] = [
    "third",
    "thirds",
    "quarter",
    "quarters",
    "fifth",
    "fifths",
    "tenth",
    "tenths",
    "drittel",
    "dritteln",
    "viertel",
    "vierteln",
    "dreiviertel",
    "fünftel",
    "zehntel",
    "anderthalb",
];

/// The factor of a word that can mean nothing else after a number.
pub(super) fn factor(word: &str) -> Option<i128> {
    Some(match word {
        "dozen" | "dutzend" => 12,
        "hundred" | "hundert" => 100,
        "thousand" | "tausend" | "tsd" | "teur" | "keur" => 1_000,
        "lakh" => 100_000,
        "million" | "millionen" | "mio" | "mill" | "mn" | "meur" => MILLION,
        "crore" => 10 * MILLION,
        "milliarde" | "milliarden" | "mrd" | "bn" | "billion" => BILLION,
        "trillion" | "billionen" => 1_000 * BILLION,
        _ => return None,
    })
}

/// Whether a word may belong to a number's scale, and so cannot be cut off by a quote.
pub(super) fn is_part(word: &str) -> bool {
    HALVES.contains(&word) || PARTS.contains(&word) || factor(word).is_some()
}

/// Applies what stands around the number at `at..end`, and gives its new end.
pub(super) fn apply(tokens: &Tokens, at: usize, end: usize, quantity: &mut Quantity) -> usize {
    divide_scale(tokens, at, quantity);
    let end = add_fraction(tokens, end, quantity);
    let Some(word) = tokens.word(end) else { return end };
    // "two third-party plugins" has no fraction.
    let is_fraction = PARTS.contains(&word) || (word == "half" && tokens.is_word(at, &["one"]));
    quantity.is_doubtful |= is_fraction && !tokens.is_hyphen(end + 1);

    // In "5 m €12" the currency is the next number's.
    let is_amount = is_currency(tokens, at.wrapping_sub(1))
        || (is_currency(tokens, end + 1) && tokens.digits(end + 2).is_none());
    let (factor, is_certain) = match word {
        "k" if tokens.touches(end) || is_amount => (1_000, true),
        "t" if is_currency(tokens, end + 1) && tokens.touches(end + 1) => (1_000, true),
        // Without a currency, "5m" may be metres, "12B" a seat, and "2 grand" pianos.
        "m" if tokens.touches(end) || is_amount => (MILLION, is_amount),
        "b" if tokens.touches(end) => (BILLION, is_amount),
        "mil" => (MILLION, is_amount),
        "grand" => (1_000, is_amount),
        _ => match factor(word) {
            Some(factor) => (factor, true),
            None => return end,
        },
    };
    let unscaled = if is_certain { Vec::new() } else { quantity.readings.clone() };
    quantity.map(|n| n.times(factor));
    quantity.readings.splice(..0, unscaled);
    (quantity.is_weak, quantity.is_doubtful) = (false, false);
    end + 1 + usize::from(tokens.has_mark(end + 1, '.') && is_currency(tokens, end + 2))
}

/// Reads "half a million". Any other part of a scale is a number that cannot be read.
fn divide_scale(tokens: &Tokens, at: usize, quantity: &mut Quantity) {
    if tokens.word(at).and_then(factor).is_none() {
        return;
    }
    let is_filler = |&at: &usize| tokens.is_word(at, &["a", "of"]) || tokens.has_mark(at, '-');
    let Some(before) = (0..at).rev().find(|at| !is_filler(at)) else { return };
    if tokens.is_word(before, &HALVES) {
        quantity.map(|n| Some(n.times(50)?.hundredth()));
    } else if tokens.is_word(before, &PARTS) {
        quantity.readings.clear();
    }
}

/// Takes in "and a half" and "point five".
fn add_fraction(tokens: &Tokens, end: usize, quantity: &mut Quantity) -> usize {
    if tokens.is_word(end, &["and"])
        && tokens.is_word(end + 1, &["a"])
        && tokens.is_word(end + 2, &["half"])
    {
        quantity.map(|n| n.plus(Decimal::new(5, 1)));
        return end + 3;
    }
    let has_point = tokens.is_word(end, &["point", "komma"]);
    let Some(tenths) = has_point.then(|| words::read(tokens, end + 1)).flatten() else {
        return end;
    };
    let is_last = tenths.value < 10 && tenths.end == end + 2;
    let is_last = is_last && words::read(tokens, tenths.end).is_none();
    quantity.map(|n| n.plus(Decimal::new(tenths.value, 1)).filter(|_| is_last));
    tenths.end
}
