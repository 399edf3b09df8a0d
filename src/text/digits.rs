//! A number in digits, with its grouping and its decimal mark: `1.250,00`, `3,40,000`, `1 250`.

use smallvec::{SmallVec, smallvec};

use super::currency;
use super::cursor::Cursor;
use super::decimal::Decimal;
use super::figure::Number;
use super::language::Role;
use super::lexer::{Digits, Gap, Kind};

/// No readable number has more groups of digits.
const MOST_GROUPS: usize = 14;

/// Digits, and the separator before them.
type Group = (char, Digits);

/// Reads the digits at `start`. A number that cannot be read has no readings.
pub(super) fn read(start: Cursor<'_>) -> Option<(Number, Cursor<'_>)> {
    let first = match start.kind()? {
        Kind::Digits(digits) => digits,
        Kind::Numeral => return Some((Number::default(), skip_run(start))),
        _ => return None,
    };
    let (groups, end) = groups(start, first);
    let is_in_list =
        start.touches() && start.previous().is_mark(",") && !is_bare_mark(start.previous())
            || end.past(",").is_some_and(|after| after.touches() && after.is_word());
    let (mut number, mut end) = (evaluate(&groups, start), end);
    // "22,24,26" can be nothing but a list.
    let is_series = groups.len() > 2
        && groups.iter().all(|&(mark, digits)| matches!(mark, ',' | '\0') && digits.count != 3);
    // So can `46.60,1.88`.
    let is_series = is_series || matches!(*groups, [_, ('.', _), (',', _), ('.', _)]);
    let brackets = list_brackets(start, end);
    let has_point = start.setting().conventions.decimal == Some('.');
    // `(3,4)` is a pair where decimals take a point, and `(3,400)` is a loss.
    let is_grouped = places(&groups, '.').is_some();
    let is_tuple = brackets.is_some() && has_point && !is_grouped;
    let may_be_list =
        is_in_list || is_series || is_tuple || brackets.is_some_and(|open| open != '(');
    if let Some(comma) = groups.iter().position(|&(mark, _)| mark == ',').filter(|_| may_be_list) {
        // In `Widget,2,12.50` a comma parts two cells. In `Widget,2,125.00` it may.
        let cell = groups.get(..comma)?;
        if number.readings.is_empty()
            || is_tuple
            || start.previous().continues_with(",") && start.previous().previous().is_digits()
        {
            let length =
                cell.iter().filter(|(mark, _)| !matches!(mark, ' ' | '\0')).count() + cell.len();
            return Some((evaluate(cell, start), (0..length).fold(start, |at, _| at.next())));
        }
        for cell in [cell, groups.get(comma..)?] {
            evaluate(cell, start).readings.into_iter().for_each(|n| number.add_reading(n));
        }
    } else if groups.len() > MOST_GROUPS {
        return Some((Number::default(), skip_run(end)));
    } else if let [(_, left), (' ', right), ref rest @ ..] = *groups
        && rest.iter().all(|&(mark, _)| mark != ' ')
        && start.next().gap() == Gap::Space
        && right.value >= 100
    {
        let left = Decimal::integer(left.value);
        match one_space(start, end, rest) {
            Space::Groups => {}
            Space::Parts => return Some((Number::of(left), start.next())),
            Space::Unclear => {
                let right = evaluate(groups.get(1..)?, start).readings;
                [left].into_iter().chain(right).for_each(|n| number.add_reading(n));
            }
        }
    } else if may_be_columns(start, &groups) {
        groups.iter().for_each(|(_, group)| number.add_reading(Decimal::integer(group.value)));
    } else if groups.len() == 1 && start.touches() && is_bare_mark(start.previous()) {
        // `.75`. A comma may also be a slip of the typist's.
        let fraction = Decimal::new(first.value.into(), first.count.into());
        number.readings.retain(|_| start.previous().is_mark(","));
        number.readings.insert(0, fraction);
        number.last_digits = first.count;
    }
    if let Some((power, after)) = exponent(&number, end) {
        number.change(|n| n.shifted(power));
        (number.last_digits, end) = (0, after);
    }
    let is_numeral = |at: Cursor| matches!(at.kind(), Some(Kind::Numeral));
    if is_numeral(end) && end.gap() <= Gap::Space
        || end.past(".,").is_some_and(|at| at.touches() && is_numeral(at))
    {
        (number, end) = (Number::default(), skip_run(end.skip(".,")));
    }
    Some((number, end))
}

/// The opening bracket, if the digits from `start` to `end` may be the items of `(3,4)` or `[-1,2,-3]`.
/// With a currency beside the brackets they are an amount.
fn list_brackets(start: Cursor, end: Cursor) -> Option<char> {
    let sign = start.touching()?.previous();
    let open = if sign.is_dash() { sign.touching()?.previous() } else { sign };
    let is_closed = end.past(")]}").is_some() || end.past(",").is_some_and(Cursor::is_dash);
    let is_amount = currency::before(open).is_some() || currency::at(end.next()).is_some();
    open.mark().filter(|_| open.is_mark("([{") && is_closed && !is_amount)
}

/// The power of ten after the digits of `1e-9`, `6.02E23`, `3 x 10^8` or `1.6×10⁻¹⁹`.
fn exponent<'a>(number: &Number, at: Cursor<'a>) -> Option<(i32, Cursor<'a>)> {
    let signed = |at: Cursor<'a>| {
        let has_sign = at.touching()?.is_mark("+") || at.is_dash();
        let digits = if has_sign { at.next().touching()? } else { at };
        let power = i32::from(digits.small()?);
        Some((if at.is_dash() { -power } else { power }, digits.next()))
    };
    let (power, end) = if at.touches() && matches!(at.text(), "e" | "E") {
        // `12E45` is a code.
        let is_scientific = number.integer().is_none_or(|n| n < 10) || !at.next().is_digits();
        signed(at.next()).filter(|_| is_scientific)?
    } else {
        let is_times = at.near()?.is_mark("×*·") || matches!(at.text(), "x" | "X");
        let ten = at.next().near().filter(|ten| is_times && ten.text() == "10")?;
        match ten.next().past("^") {
            Some(open) if open.is_mark("(") => {
                signed(open.next()).and_then(|(power, end)| Some((power, end.past(")")?)))?
            }
            Some(power) => signed(power)?,
            None => raised(ten.next())?,
        }
    };
    let goes_on = end.touches() && end.is_word() && matches!(at.text(), "e" | "E")
        || end.continues_with(".-_");
    (!goes_on).then_some((power, end))
}

/// `⁻¹⁹`.
fn raised(at: Cursor<'_>) -> Option<(i32, Cursor<'_>)> {
    let digit = |at: Cursor| {
        let value = "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|c| at.touches() && at.text().chars().eq([c]))?;
        i32::try_from(value).ok()
    };
    let (sign, first) = at.past("⁻").map_or((1, at), |after| (-1, after));
    Some(match (digit(first)?, digit(first.next())) {
        (tens, Some(ones)) => (sign * (tens * 10 + ones), first.next().next()),
        (ones, None) => (sign * ones, first.next()),
    })
}

/// `2 125 250` may be a count, a price and their product.
fn may_be_columns(start: Cursor, groups: &[Group]) -> bool {
    matches!(groups, [(_, count), (' ', price), (' ', total)] if price.value >= 100 && count.value * price.value == total.value)
        && start.next().gap() == Gap::Space
        && currency::before(start).is_none()
}

/// A point or comma that can only begin a number, since no word or number ends before it.
fn is_bare_mark(at: Cursor) -> bool {
    let before = at.previous();
    at.is_mark(".,")
        && (!at.touches()
            || before.is_dash()
            || before.is_mark("([=:+~") && at.is_mark(".")
            || before.is_mark("|>*") && at.is_mark(".")
            || before.mark().is_some()
                && currency::at(before).is_some()
                && !before.previous().is_digits())
}

fn groups(start: Cursor<'_>, first: Digits) -> (SmallVec<[Group; 4]>, Cursor<'_>) {
    let (mut groups, mut end): (SmallVec<_>, _) = (smallvec![('\0', first)], start.next());
    let may_group = first.count <= 3 && is_unpadded(first);
    while groups.len() <= MOST_GROUPS {
        let is_spaced = matches!(end.gap(), Gap::Space | Gap::FixedSpace);
        if end.continues_with(",.'’")
            && let (Some(mark), Some(digits)) = (end.mark(), end.next().digits())
        {
            groups.push((mark, digits));
            end = end.next().next();
        } else if let Some(digits) = end.digits().filter(|digits| digits.count == 3)
            && is_spaced
            && may_group
            && groups.iter().skip(1).all(|&(mark, _)| mark == ' ')
            && !start.follows(Role::Heading)
        {
            groups.push((' ', digits));
            end = end.next();
        } else {
            break;
        }
    }
    (groups, end)
}

fn is_unpadded(digits: Digits) -> bool {
    digits.value.checked_ilog10().map(|log| log + 1) == Some(digits.count.into())
}

/// The end of digits and numerals that run on without a word between them.
fn skip_run(mut at: Cursor<'_>) -> Cursor<'_> {
    let is_numeric = |at: Cursor| matches!(at.kind(), Some(Kind::Digits(_) | Kind::Numeral));
    at = at.next();
    loop {
        let next = at.skip(",.'’");
        let is_group =
            at.gap() <= Gap::Space && at.digits().is_some_and(|digits| digits.count == 3);
        if !(is_numeric(next) && next.touches() || is_group) {
            return at;
        }
        at = next.next();
    }
}

/// What the space in `2 125.00` does.
enum Space {
    Groups,
    Parts,
    Unclear,
}

fn one_space(start: Cursor, end: Cursor, rest: &[Group]) -> Space {
    let setting = start.setting();
    let is_usual = match setting.locale {
        Some(_) => setting.conventions.groups_by_space,
        None => rest.iter().all(|&(mark, _)| mark != '.'),
    };
    let after_currency = currency::at(end).map_or(end, |(_, after)| after);
    let has_column = after_currency.gap() == Gap::Space && after_currency.is_digits();
    let has_currency = currency::before(start)
        .is_some_and(|(_, sign)| !(sign.gap() <= Gap::Space && sign.previous().is_digits()));
    match (is_usual, has_column) {
        (false, _) if start.habits().is_international && has_currency => Space::Unclear,
        _ if has_currency => Space::Groups,
        (true, false) => Space::Groups,
        (false, true) if !rest.is_empty() => Space::Parts,
        _ => Space::Unclear,
    }
}

/// The readings with either decimal mark. Where both are possible, the locale may decide.
fn evaluate(groups: &[Group], at: Cursor) -> Number {
    if let [(_, only)] = groups {
        return Number::of(Decimal::integer(only.value));
    }
    let last = groups.last().filter(|(mark, _)| matches!(mark, '.' | ','));
    let mut number =
        Number { last_digits: last.map_or(0, |(_, digits)| digits.count), ..Number::default() };
    let digits = joined(groups);
    let with_mark = |mark| Some(Decimal::new(digits?, places(groups, mark)?.into()));
    let (point, comma) = (with_mark('.'), with_mark(','));
    let settled = match (point, comma, last) {
        (Some(_), Some(_), Some(&(mark, _))) => decimal_mark(at, mark),
        _ => None,
    };
    let readings = match settled {
        Some('.') => [point, None],
        Some(_) => [comma, None],
        None if last.is_some_and(|&(mark, _)| mark == '.') => [comma, point],
        None => [point, comma],
    };
    readings.into_iter().flatten().for_each(|reading| number.add_reading(reading));
    number
}

/// The locale's decimal mark, if that settles what `written` means in `1.250` or `1,250`.
fn decimal_mark(at: Cursor, written: char) -> Option<char> {
    let (locale, conventions) = (at.setting().locale?, at.setting().conventions);
    let decimal = conventions.decimal?;
    // Where spaces or apostrophes group digits, the other mark is foreign and may be either.
    let groups_otherwise =
        conventions.groups_by_space || matches!(locale.region(), Some("CH" | "LI"));
    let is_foreign = written != decimal && groups_otherwise;
    // An international language is written both ways where the region has a decimal comma.
    let is_mixed = at.habits().is_international && decimal == ',';
    (!is_foreign && !is_mixed).then_some(decimal)
}

/// How many digits follow the `decimal` mark. `None` if the groups do not fit that mark.
fn places(groups: &[Group], decimal: char) -> Option<u8> {
    let (whole, places) = match groups {
        [whole @ .., (mark, fraction)] if *mark == decimal && !whole.is_empty() => {
            (whole, fraction.count)
        }
        _ => (groups, 0),
    };
    if let [(_, first), ref middle @ .., (separator, last)] = *whole {
        let all_have =
            |count| middle.iter().all(|&(mark, group)| mark == separator && group.count == count);
        let is_indian = separator == ',' && first.count <= 2 && all_have(2);
        let is_grouped = first.count <= 3 && is_unpadded(first) && last.count == 3;
        if separator == decimal || !is_grouped || !(all_have(3) || is_indian) {
            return None;
        }
    }
    Some(places)
}

/// All digits as one number.
fn joined(groups: &[Group]) -> Option<i128> {
    if groups.iter().map(|(_, group)| u32::from(group.count)).sum::<u32>() < 20 {
        let append = |all, (_, group): &Group| all * 10_u64.pow(group.count.into()) + group.value;
        return Some(groups.iter().fold(0, append).into());
    }
    groups.iter().try_fold(0_i128, |all, (_, group)| {
        all.checked_mul(10_i128.checked_pow(group.count.into())?)?.checked_add(group.value.into())
    })
}
