//! Whether a number is negative: `-45`, `45-`, `(45.00)`, `45 CR`, "minus 45".

use super::cursor::Cursor;
use super::figure::Number;
use super::language::Role;
use super::lexer::Gap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sign {
    Positive,
    Either,
    Negative,
}

/// Where a number stands. For `US$ 45.00 net`, `first` is at `US`, `digits` at `45` and `end` at `net`.
#[derive(Clone, Copy)]
pub(super) struct Extent<'a> {
    pub first: Cursor<'a>,
    pub digits: Cursor<'a>,
    /// After the digits and their scale.
    pub after_digits: Cursor<'a>,
    pub end: Cursor<'a>,
}

/// The sign, and where the figure begins with it.
pub(super) fn read<'a>(number: &Number, extent: Extent<'a>) -> (Sign, Cursor<'a>) {
    let Extent { first, digits, after_digits, end } = extent;
    let signs = [first, digits].map(|at| (leading(number, at, end), at.previous()));
    if let Some((sign, at)) = signs.into_iter().find(|(sign, _)| *sign != Sign::Positive) {
        return (sign, if at.distance_to(first) > 0 { at } else { first });
    }
    let is_open = [after_digits, end].into_iter().any(|at| trailing(number, at))
        || [first, digits]
            .into_iter()
            .any(|at| [after_digits, end].into_iter().any(|end| is_bracketed(number, at, end)));
    let side = first
        .behind(Role::Ledger)
        .filter(|(sense, at)| !sense.is_lookalike && at.is_capitalised() && number.is_amount());
    (if is_open || side.is_some() { Sign::Either } else { Sign::Positive }, first)
}

fn leading(number: &Number, at: Cursor, end: Cursor) -> Sign {
    if let Some((_, word)) = at.behind(Role::Minus).filter(|_| !at.follows(Role::Idiom)) {
        return if word.near().is_some() && word.previous().is_digits() {
            Sign::Either
        } else {
            Sign::Negative
        };
    }
    // Markdown may close or open emphasis between a sign and its number: `-**45**`.
    let at = at
        .line_before()
        .take_while(|mark| mark.is_mark("*_\\") && mark.next().touches())
        .last()
        .unwrap_or(at);
    let (dash, before) = (at.previous(), at.previous().previous());
    if !dash.is_dash() || at.gap() == Gap::Break {
        return Sign::Positive;
    }
    let is_number_before = ends_number(before) && dash.gap() <= Gap::Space;
    let if_amount = if number.is_amount() { Sign::Either } else { Sign::Positive };
    if number.is_in_words {
        // The dash of "twenty-one" or of a list.
        Sign::Positive
    } else if is_number_before && dash.touches() && at.touches() {
        // A range.
        Sign::Positive
    } else if dash.is_mark("−") {
        Sign::Negative
    } else if !at.touches() {
        // In "8- 9" and "12,- 9" the dash ends the number before.
        if dash.touches() && (is_number_before || before.is_mark(",.")) {
            Sign::Positive
        } else {
            if_amount
        }
    } else if dash.touches() && before.is_word() && super::currency::before(dash).is_none() {
        if_amount
    } else if dash.touches() && (before.is_dash() || before.is_mark("/)")) || dash.is_mark("—") {
        Sign::Either
    } else if dash.gap() == Gap::Break
        && !number.is_amount()
        && end.is_word()
        && end.gap() <= Gap::Space
    {
        // "-8 pages" may be an item of a list.
        Sign::Either
    } else {
        Sign::Negative
    }
}

/// Whether the token is the last of `10`, `10%`, `10€` or `10k`.
fn ends_number(at: Cursor) -> bool {
    let is_unit = at.is_mark("%€$£") || at.is_word() && at.touches();
    at.is_digits() || is_unit && at.gap() <= Gap::Space && at.previous().is_digits()
}

fn trailing(number: &Number, at: Cursor) -> bool {
    let after = at.next();
    if let Some((sense, _)) = at.within(Gap::Tab).and_then(|at| at.word(Role::Ledger)) {
        return number.is_amount()
            || at.is_capitalised() && !sense.is_lookalike && at.gap() <= Gap::Space;
    }
    if at.is_mark("(") && at.gap() <= Gap::Wide && (after.is(Role::Ledger) || after.is_dash()) {
        return after.next().is_mark(")");
    }
    if number.is_in_words || !at.is_dash() || at.is_mark("—") {
        return false;
    }
    match at.touches() {
        // Not "8-10", "8-page", "$8-$10" or "8- bis 10-seitig".
        true => {
            let is_joined = after.touches()
                && (after.is_digits()
                    || after.is_word() && !number.is_amount()
                    || after.is_mark("$€£") && after.next().is_digits());
            !is_joined && !after.is(Role::To) && !after.is(Role::Or) && !after.is(Role::And)
        }
        false => {
            number.is_amount()
                && at.gap() <= Gap::Space
                && (after.gap() > Gap::Space || after.is_mark("|"))
        }
    }
}

/// Accountants put a loss in brackets. "three (3) pages" is no loss.
fn is_bracketed(number: &Number, first: Cursor, end: Cursor) -> bool {
    let open = first.previous();
    let is_round = open.is_mark("(") && end.is_mark(")");
    let is_angled = open.is_mark("<") && end.is_mark(">");
    let is_aside = open.previous().is(Role::Cardinal)
        || end.next().is_word() && end.next().gap() == Gap::Space;
    (is_round || is_angled)
        && first.gap() < Gap::Break
        && !number.is_in_words
        && number.unit != super::figure::Unit::Percent
        && (number.is_amount() || !is_aside)
}
