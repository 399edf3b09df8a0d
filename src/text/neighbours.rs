//! What stands beside a number and leaves its value in doubt.

use super::chars::is_latin;
use super::cursor::Cursor;
use super::figure::{Doubt, Number, Unit};
use super::language::Role;
use super::languages::others;
use super::lexer::{Gap, Kind};
use super::negative::Extent;
use super::{cardinal, currency, scale};

/// Marks that leave a number's value alone when they touch it.
const HARMLESS: &str =
    "()[]{}<>\"'`*_|~≈=:;,./\\#@+&!?¿¡«»‹›„“”‘’•·×%°¢…§№≤≥→。、「」『』【】′″®™†";

/// Marks that may group digits or begin their decimals: `1_000`, `12·50`.
const SEPARATOR_LIKE: &str = "_·`‘";

/// Marks that may negate a number even from a distance.
const SIGN_LIKE: &str = "△▲▽▼±∓➖˗⁻₋";

pub(super) fn doubt(number: &Number, extent: Extent) -> Option<Doubt> {
    let Extent { first, digits, after_digits, end } = extent;
    if is_in_a_list(number, extent)
        || has_strange_neighbour(extent)
        || has_scale_before(extent)
        || has_scale_after(end)
        || has_cents_after(number, end)
    {
        Some(Doubt::Neighbour)
    } else if is_torn_at(after_digits) || is_torn_at(digits.previous()) || is_torn_at(digits) {
        Some(Doubt::Broken)
    } else {
        // "point five" may be 0.5.
        let may_be_fraction = number.is_in_words
            && first.behind(Role::Point).is_some_and(|(sense, _)| sense.value == 1);
        (may_be_fraction || is_inexact(number, end)).then_some(Doubt::Inexact)
    }
}

/// In `Bolt,12,250` and `[101,102,103]`, the commas may part fields and group no digits.
fn is_in_a_list(number: &Number, Extent { first, digits, after_digits, end }: Extent) -> bool {
    let opens = || first.touches() && first.previous().is_mark(",[");
    let goes_on = || end.continues_with(",") && end.next().touches() && end.next().is_word();
    number.last_digits != 0 && (opens() || goes_on()) && digits.text_to(after_digits).contains(',')
}

fn has_strange_neighbour(Extent { first, digits, after_digits, end }: Extent) -> bool {
    let is_counted = has_counter(first, end);
    let is_strange = |at: Cursor| match at.mark() {
        Some(mark) => !HARMLESS.contains(mark) && !at.is_dash() && currency::at(at).is_none(),
        None => at.is_word() && !is_latin(at.text()) && !is_counted,
    };
    // `USD.75` may have no dollars, while `Rs.75` is usual.
    let has_point = first.distance_to(digits) == 2
        && first.text().len() == 3
        && first.next().continues_with(".")
        && digits.pair().is_some()
        && digits.distance_to(after_digits) == 1;
    let is_separator = |at: Cursor| at.previous().is_digits() && at.continues_with(SEPARATOR_LIKE);
    let before = first.previous();
    // Thai has no spaces that would tell a scale from the word after it: `12 ล้านบาท`.
    let is_unspaced_word = after_digits.distance_to(end) == 0
        && end.gap() <= Gap::Space
        && end.is_word()
        && end.text().starts_with(|c| matches!(c, '\u{e00}'..='\u{eff}'));
    first.touches() && (is_strange(before) || is_separator(before))
        || end.touches() && (is_strange(end) || is_separator(end))
        || first.gap() <= Gap::Space && before.is_mark(SIGN_LIKE)
        || is_unspaced_word
        || has_point
}

/// `我要300个`. These scripts have no spaces, so the counter shows where the number ends.
fn has_counter(first: Cursor, end: Cursor) -> bool {
    let is_in = |at: Cursor, words: &str| at.is_word() && words.contains(at.text());
    let (before, after) = (first.previous(), end.next());
    let follows_digits = before.touches() && before.previous().is_digits();
    is_in(end, others::COUNTERS)
        && !is_in(after, others::AFTER_COUNTER)
        && !after.is(Role::ForeignScale)
        // `5块5` is five and a half.
        && !after.touching().is_some_and(Cursor::is_digits)
        && !follows_digits
        && !before.is(Role::ForeignScale)
        && !first.line_before().take(4).any(|at| is_in(at, others::BEFORE_NUMBER))
}

/// `TEUR 12`, `Mio. € 12`, `USD mn 12`, and the 5000 of `3万 5000`.
fn has_scale_before(Extent { first, digits, .. }: Extent) -> bool {
    let before = first.previous();
    let word = if before.is_mark(".") && before.touches() { before.previous() } else { before };
    if first.gap() > Gap::Space || !word.is_word() {
        return false;
    }
    if word.previous().is_digits() && word.gap() <= Gap::Space {
        return word.is(Role::ForeignScale) && !is_latin(word.text());
    }
    let has_currency = first.distance_to(digits) > 0 || currency::before(word).is_some();
    let is_scaled_sign = first.touches() && matches!(word.text(), "k" | "K" | "T" | "M");
    has_currency && (word.is(Role::Scale) || is_scaled_sign) || scale::in_currency(word).is_some()
}

/// `12+ million`, `12 (in thousands)`, `12 ('000)` and `1.2 × 10⁶`.
fn has_scale_after(end: Cursor) -> bool {
    let next = end.next();
    if end.gap() > Gap::Space || next.gap() > Gap::Space {
        return false;
    }
    let is_scale = |at: Cursor| at.is(Role::Scale) || at.is(Role::ScaleNote);
    if end.is_mark("(") {
        let inside = if next.is_mark("'’") || next.is(Role::In) { next.next() } else { next };
        return (is_scale(inside) || inside.text() == "000") && !inside.next().is_noun();
    }
    let power = next.next();
    let is_power =
        next.text() == "10" && (power.is_mark("^") || matches!(power.kind(), Some(Kind::Numeral)));
    end.is_mark("+") && next.is(Role::Scale)
        || is_power && (end.is_mark("×*·") || end.text() == "x")
}

/// "$45 and 50 cents", where the number has not taken the cents.
fn has_cents_after(number: &Number, end: Cursor) -> bool {
    let has_cents = |count: Cursor| {
        let in_words = || cardinal::small(count).map(|(_, spoken)| spoken.end);
        let after = count.small().map(|_| count.next()).or_else(in_words);
        after.is_some_and(|word| word.is(Role::Cents) || word.is_mark("¢"))
    };
    number.unit == Unit::Money
        && number.last_digits != 2
        && end.after(Role::And).is_some_and(has_cents)
}

/// Whether white space at this mark may have torn one number in two.
fn is_torn_at(mark: Cursor) -> bool {
    let group = mark.next();
    let Some(digits) = group.digits().filter(|_| mark.is_mark(",.") && mark.previous().is_digits())
    else {
        return false;
    };
    let is_thousands = mark.is_mark(",") && digits.count == 3;
    match (mark.gap(), group.gap()) {
        // `1,250,` above `000`.
        (Gap::None, Gap::Break) => is_thousands,
        // `$1, 250.00`.
        (Gap::None, Gap::Space) => {
            is_thousands
                && currency::before(mark.previous()).is_some()
                && (digits.value < 100 || group.next().continues_with(".,"))
        }
        // `$12 .50`.
        (Gap::Space, Gap::None) => !mark.previous().previous().continues_with(".,"),
        _ => false,
    }
}

/// "two thirds", "8 1/2", "twenty-odd", "the 1990s", "8 and a half".
fn is_inexact(number: &Number, end: Cursor) -> bool {
    let Some(word) = end.skip("-").near() else { return false };
    let is_one = number.integer() == Some(1);
    let is_fraction = word
        .value(Role::Fraction)
        .is_some_and(|(only_one, after)| (only_one == 0 || is_one) && after.past("-").is_none());
    let is_mixed = !end.touches()
        && end.small().is_some_and(|n| n < 10)
        && end.next().continues_with("/")
        && !end.next().next().next().is_mark("/")
        && number.last_digits == 0;
    let is_decade = end.touches() && number.integer().is_some_and(|n| n % 10 == 0);
    let is_rough =
        word.value(Role::Roughly).is_some_and(|(only_tens, _)| only_tens == 0 || is_decade);
    let has_half = !number.is_in_words && word.is(Role::AndAHalf);
    is_fraction || is_mixed || is_rough || has_half
}
