//! Whether a number is negative: `-45`, `45-`, `(45.00)`, `45 CR`, "minus 45".

use super::cursor::Cursor;
use super::figure::{Number, Unit};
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
    let has_currency = first.distance_to(digits) > 0;
    let starts = || [first, digits].into_iter().take(1 + usize::from(has_currency));
    let ends =
        || [after_digits, end].into_iter().take(1 + usize::from(after_digits.distance_to(end) > 0));
    for at in starts() {
        let (sign, mark) = (leading(number, at, end), at.previous());
        if sign != Sign::Positive {
            return (sign, if mark.distance_to(first) > 0 { mark } else { first });
        }
    }
    let is_open =
        ends().any(|end| trailing(number, end) || starts().any(|at| is_bracketed(number, at, end)));
    let side = first
        .behind(Role::Ledger)
        .filter(|(sense, at)| !sense.is_lookalike && at.is_capitalised() && number.is_amount());
    let is_open = is_open || side.is_some() || has_distant_sign(number, first);
    (if is_open { Sign::Either } else { Sign::Positive }, first)
}

/// The sign before a number that no mark after it can negate, and where the figure begins with it.
pub(super) fn before<'a>(number: &Number, first: Cursor<'a>, end: Cursor) -> (Sign, Cursor<'a>) {
    let sign = leading(number, first, end);
    (sign, if sign == Sign::Positive { first } else { first.previous() })
}

/// `(-) 45`, the accountant's `./. 45`, and a dash before a currency that is not known: `-U$S 45.00`.
fn has_distant_sign(number: &Number, first: Cursor) -> bool {
    let before = || first.line_before().take(4);
    let is_symbol = first.previous().is_mark(").")
        && before()
            .nth(2)
            .is_some_and(|at| matches!(at.text_to(first), "(-)" | "(−)" | "(–)" | "./."));
    let is_dashed_sign = |dash: Cursor| {
        let sign = dash.next();
        let opens_word = || !dash.touches() || dash.previous().is_mark("|,;:(>\"");
        dash.is_dash()
            && opens_word()
            && sign.is_word()
            && dash.widest_gap_to(first) <= Gap::None
            && (1..=3).contains(&sign.text_to(first).chars().count())
    };
    is_symbol || number.is_amount() && first.gap() <= Gap::Space && before().any(is_dashed_sign)
}

fn leading(number: &Number, at: Cursor, end: Cursor) -> Sign {
    let abbreviated = || {
        at.previous()
            .past(".")
            .and_then(|_| at.previous().behind(Role::Minus))
            .filter(|(sense, _)| sense.value == 1)
    };
    if let Some((sense, word)) =
        at.behind(Role::Minus).or_else(abbreviated).filter(|_| !at.follows(Role::Idiom))
    {
        let is_subtraction = word.near().is_some() && word.previous().is_digits();
        return if is_subtraction || sense.value == 1 { Sign::Either } else { Sign::Negative };
    }
    let (dash, before) = (at.previous(), at.previous().previous());
    if !dash.is_dash() || at.gap() == Gap::Break || is_in_another_cell(dash) {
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

/// Whether a dash ends a word in the cell before, as in `Unfall-     7,98`, or marks an empty cell.
/// Among spaces, a short dash may be a sign that is aligned to the left of its column.
fn is_in_another_cell(dash: Cursor) -> bool {
    let gap = dash.next().gap();
    let ends_word =
        dash.touches() && dash.previous().is_word() && super::currency::before(dash).is_none();
    let is_alone = dash.gap().min(gap) >= if dash.is_mark("—") { Gap::Wide } else { Gap::Tab };
    gap >= Gap::Wide && !dash.is_mark("−") && (ends_word || is_alone)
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
    // A cell that holds only "CR".
    if at.is_mark("|,;") && after.is(Role::Ledger) && after.gap() <= Gap::Wide {
        return number.is_amount()
            && (after.next().is_mark("|,;") || after.next().gap() == Gap::Break);
    }
    if at.is_mark("([") && at.gap() <= Gap::Wide && (after.is(Role::Ledger) || after.is_dash()) {
        return after.next().is_mark(")]");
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
    // Reports put the closing bracket in a cell of its own.
    let close = if end.is_mark("|") { end.next() } else { end };
    let is_round = (open.is_mark("(") || end.is_mark("|")) && close.is_mark(")");
    let is_angled = open.is_mark("<") && end.is_mark(">");
    let is_aside = || {
        open.previous().is(Role::Cardinal) || end.next().is_word() && end.next().gap() == Gap::Space
    };
    (is_round || is_angled)
        && first.gap() < Gap::Break
        && !number.is_in_words
        && number.unit != Unit::Percent
        && (number.is_amount() || !is_aside())
}
