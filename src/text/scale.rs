//! What multiplies a number: "million", "Mio.", "k", "dozen".

use super::cursor::Cursor;
use super::figure::{Doubt, Number};
use super::language::{Role, Roles};
use super::lexer::Gap;
use super::lexicon::{LEXICON, Sense};
use super::{currency, currency_symbols};

const SCALES: [Role; 4] = [Role::Scale, Role::SingularScale, Role::ShortScale, Role::MoneyScale];

/// The currencies that reports join to a scale, as in `TEUR`. With every code, "TALL" would be one.
const SCALED_CODES: [&str; 13] =
    ["AUD", "CAD", "CHF", "CZK", "DKK", "EUR", "GBP", "HUF", "JPY", "NOK", "PLN", "SEK", "USD"];

/// Applies the scales at `at` to `number`. Returns the place after them, and any doubt.
pub(super) fn apply<'a>(
    number: &mut Number,
    mut at: Cursor<'a>,
    has_currency: bool,
) -> (Cursor<'a>, Option<Doubt>) {
    let mut is_first = true;
    // "5 mil millones" has two.
    for _ in 0..3 {
        let word = at.past("-").filter(|word| word.touches() && word.is_word()).unwrap_or(at);
        if word.is_word()
            && word.near().is_some()
            && let Some((power, end)) = in_currency(word)
        {
            number.change(|n| n.times_ten_to(power));
            return (end, None);
        }
        if !word.is_word() || is_name(word) {
            break;
        }
        if let Some(end) = word.within(Gap::Wide).and_then(|word| word.after(Role::Dozen)) {
            number.change(|n| n.times(12));
            return (end, end.is(Role::AndAHalf).then_some(Doubt::Inexact));
        }
        let senses = senses(number, word);
        let is_full = |sense: &&Sense| matches!(sense.role, Role::Scale | Role::SingularScale);
        if senses.is_empty() {
            return (at, may_scale(number, word, has_currency).then_some(Doubt::Neighbour));
        } else if word.gap() > Gap::Space {
            // Another column or line may begin here, or the number may go on.
            return (at, senses.iter().any(is_full).then_some(Doubt::Broken));
        }
        // An abbreviation's dot is its own where a currency follows.
        let after = word.next();
        let end = after
            .past(".")
            .filter(|end| end.near().and_then(currency::at).is_some())
            .unwrap_or(after);
        let certainty = match senses.iter().all(is_full) {
            // "12.50 Thousand Island" is a price and a dish, and "2.50 Million Users" is not.
            true if number.last_digits == 2 && may_be_name(word) => Certainty::Perhaps,
            true => Certainty::Sure,
            false if is_first => abbreviation(number, word, &senses, has_currency),
            false => Certainty::No,
        };
        if certainty == Certainty::No {
            break;
        }
        let plain = std::mem::take(&mut number.readings);
        let powers = senses.iter().filter_map(|sense| u32::try_from(sense.value).ok());
        let scaled: Option<Vec<_>> =
            powers.flat_map(|power| plain.iter().map(move |n| n.times_ten_to(power))).collect();
        let Some(scaled) = scaled else { return (end, None) };
        let unscaled = plain.into_iter().filter(|_| certainty == Certainty::Perhaps);
        scaled.into_iter().chain(unscaled).for_each(|reading| number.add_reading(reading));
        (at, is_first) = (end, false);
    }
    (at, None)
}

/// Whether a word that is no scale of a known language may still be one.
fn may_scale(number: &Number, word: Cursor, has_currency: bool) -> bool {
    let has_no_cents = number.last_digits != 2;
    // "jt" and "bin" are scales in `Rp 12 jt` and `12 bin TL`. "km" and "de" are none.
    let is_lookalike =
        word.senses(Role::ForeignScale).next().is_some() && has_no_cents && !word.is(Role::InDate);
    if word.gap() > Gap::Wide || word.is(Role::Cents) {
        return false;
    } else if is_lookalike && has_currency && word.text().chars().all(|c| "bdjlnrt".contains(c)) {
        return true;
    }
    let currency_follows = word
        .next()
        .skip(".")
        .near()
        .and_then(currency::at)
        .is_some_and(|(_, end)| !end.is_digits());
    // `$12G`. After cents, such letters are a tax code or a unit: `$1.99ea`.
    let is_suffix = has_currency
        && has_no_cents
        && word.touches()
        && word.text().len() <= 3
        && !word.is(Role::Function);
    currency::at(word).is_none()
        && (word.is(Role::ForeignScale)
            || is_lookalike && currency_follows
            || is_suffix
            || is_letter_before_sign(word.text()))
}

/// `eFt` and `MFt` are thousands and millions of forints. `TALL` is a word.
fn is_letter_before_sign(word: &str) -> bool {
    word.strip_prefix(['e', 'E', 'k', 'K', 'm', 'M', 't', 'T']).is_some_and(|sign| {
        sign.len() > 1
            && sign.starts_with(char::is_uppercase)
            && word.contains(char::is_lowercase)
            && currency_symbols::of_sign(sign).is_some()
    })
}

/// The senses of a scale word. If the source's language has one, the others do not count.
fn senses(number: &Number, word: Cursor) -> Vec<&'static Sense> {
    if !word.roles().has_any(const { Roles::of(&SCALES) }) {
        return Vec::new();
    }
    let all = SCALES.into_iter().flat_map(|role| word.senses(role)).map(|(sense, _)| sense);
    // Nobody writes "5 Billion" in German, so that is English.
    let is_singular = number.integer().is_none_or(|n| n == 1);
    let fits = |sense: &&Sense| {
        word.trusts(sense)
            && (sense.role != Role::SingularScale || is_singular || word.is_own(sense))
    };
    let mut senses: Vec<_> = all.filter(fits).collect();
    if senses.iter().any(|sense| word.is_own(sense)) {
        senses.retain(|sense| word.is_own(sense));
    } else if word.is(Role::Cents)
        || word.senses(Role::ForeignScale).any(|(sense, _)| word.is_own(sense))
    {
        // Czech "mil." is neither the Spanish nor the English word.
        senses.clear();
    } else if number.integer().is_none() && !number.has_decimal_comma {
        senses.retain(|sense| sense.role != Role::SingularScale);
    }
    senses
}

/// "Grand Total", "B&B" and "T-shirt" multiply nothing.
fn is_name(word: Cursor) -> bool {
    let is_cut_off = word.gap() > Gap::Space || word.is(Role::ShortScale);
    let is_initial = word.text().len() == 1
        && word.next().past("&-").and_then(Cursor::touching).is_some_and(Cursor::is_word)
        && word.is_capitalised();
    !word.touches() && (is_initial || is_cut_off && may_be_name(word))
}

/// A scale word and another word, both with capitals.
fn may_be_name(word: Cursor) -> bool {
    let next = word.next();
    let begins_names = SCALES
        .into_iter()
        .flat_map(|role| word.senses(role))
        .any(|(sense, _)| sense.language.language().scales_in_names);
    begins_names
        && word.text().len() > 1
        && word.is_capitalised()
        && next.gap() == Gap::Space
        && next.is_capitalised()
        && currency::at(next).is_none()
}

/// The `T` of `T€` or the `k` of `kEUR`.
pub(super) fn in_currency(word: Cursor<'_>) -> Option<(u32, Cursor<'_>)> {
    let text = word.text();
    let coded = text
        .split_at_checked(text.len().wrapping_sub(3))
        .filter(|(_, code)| code.starts_with(|c: char| c.is_ascii_uppercase()));
    let scale = coded.filter(|(_, code)| SCALED_CODES.contains(code)).map(|(scale, _)| scale);
    let power = match scale.unwrap_or(text) {
        "k" | "K" | "T" => 3,
        "M" => 6,
        _ if scale.is_none() => return None,
        "t" => 3,
        "m" => 6,
        word => {
            let senses = &LEXICON.get(&word.to_lowercase())?.senses;
            senses.iter().find(|sense| sense.role == Role::Scale)?.value.try_into().ok()?
        }
    };
    let next = word.next();
    let has_sign = next.touches()
        && next.is_mark("€$£")
        && !next.next().touching().is_some_and(Cursor::is_digits);
    (has_sign || scale.is_some()).then_some((power, next))
}

#[derive(Clone, Copy, PartialEq)]
enum Certainty {
    Sure,
    Perhaps,
    No,
}

/// Whether a letter or a short word is a scale here. It may be a unit, or a receipt's tax code.
fn abbreviation(number: &Number, word: Cursor, senses: &[&Sense], has_currency: bool) -> Certainty {
    let next = word.next();
    let currency_follows = next
        .skip(".")
        .near()
        .and_then(currency::at)
        .is_some_and(|(_, end)| !(end.near().is_some() && end.is_digits()));
    let is_money = has_currency || currency_follows;
    let (is_letter, is_capital) = (word.text().len() == 1, word.is_capitalised());
    let power = senses.first().map_or(0, |sense| sense.value);
    let needs_money = senses.iter().all(|sense| sense.role == Role::MoneyScale);
    let may_be_tax_code = is_letter && is_capital && number.last_digits == 2;
    if next.touching().is_some_and(Cursor::is_digits) {
        return Certainty::Perhaps;
    }
    match (word.touches(), is_money) {
        (_, false) if needs_money => Certainty::No,
        (false, true) if needs_money && may_be_tax_code => Certainty::No,
        (_, true) if needs_money && is_letter => Certainty::Perhaps,
        (true, true) => Certainty::Sure,
        (true, false) if word.text() == "k" || word.text() == "M" && number.last_digits != 2 => {
            Certainty::Sure
        }
        (false, false) if word.text() == "k" && !next.near().is_some_and(Cursor::is_word) => {
            Certainty::Sure
        }
        (true, false) => Certainty::Perhaps,
        (false, true)
            if currency_follows
                || !may_be_tax_code && !next.is_noun() && next.past("/.").is_none() =>
        {
            Certainty::Sure
        }
        (false, true) => Certainty::Perhaps,
        (false, false) if may_be_tax_code => Certainty::No,
        // "5 m of cable" and "flat 5 B" are plain. "5 k", "5 M" and "1.5 B" are not.
        (false, false)
            if is_letter
                && power != 3
                && !(is_capital && (power == 6 || number.last_digits != 0)) =>
        {
            Certainty::No
        }
        (false, false) => Certainty::Perhaps,
    }
}
