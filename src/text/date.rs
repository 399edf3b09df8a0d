//! A date that names its month: `2027-01-15`, `15.01.27`, "15th of January", "Jan 15, 2027".

use super::cardinal::{self, WordKind};
use super::cursor::Cursor;
use super::decimal::Decimal;
use super::figure::{Day, Doubt, Figure, Number, Unit, Value, Year};
use super::language::{Role, Roles};
use super::languages::others;
use super::lexer::Gap;
use super::locale::Order;
use super::{calendar, clock};

/// How far around a date without a year we look for words that may give it one.
const NEARBY: usize = 9;

/// The words that a date may begin with.
pub(super) const FIRST_ROLES: Roles = cardinal::FIRST_ROLES.union(Roles::of(&[Role::Month]));

/// A date as it is written, before the source's date completes it.
struct Written<'a> {
    readings: Vec<Day>,
    end: Cursor<'a>,
    /// Its tokens may as well be numbers: `12.10.`, `20270115`.
    is_weak: bool,
}

/// Reads the date at `start` into `figures`. Returns its end, unless its tokens may be numbers too.
/// `near` has the roles of all words that the date may take.
pub(super) fn read<'a>(
    start: Cursor<'a>,
    near: Roles,
    figures: &mut Vec<Figure>,
) -> Option<Cursor<'a>> {
    let in_range =
        || (start.is_digits() || near.has(Role::Month)).then(|| first_of_range(start, near))?;
    let Written { readings, end, is_weak } = written(start, near).or_else(in_range)?;
    // A line break parts a date, unless only a whole date can explain the words around it.
    let is_broken = start.widest_gap_to(end) > Gap::Wide;
    let mut figure = complete(start, readings, end);
    if is_broken {
        figure.doubt = Some(Doubt::Broken);
    } else if end.continues_with("/") && !end.next().next().continues_with("./-")
        || is_shifted(start)
    {
        figure.doubt = Some(Doubt::Neighbour);
    }
    let has_dot = end.previous().is_mark(".");
    figures.extend(year_as_number(start, end).filter(|_| !is_broken));
    figures.push(figure.incidental(is_broken || is_weak && !has_dot));
    if is_broken || is_weak {
        return None;
    }
    Some(last_of_range(start, figures).unwrap_or(end))
}

/// Beside a month's name, a year is a number of its own: "February 2022" states 2022.
fn year_as_number(start: Cursor, end: Cursor) -> Option<Figure> {
    let tokens = || start.up_to(end);
    tokens().find(|&at| month(at).is_some())?;
    let at = tokens().find(|&at| full_year(at).is_some())?;
    let year = Number { unit: Unit::Year, ..Number::of(Decimal::integer(at.digits()?.value)) };
    Some(Figure::new(at.span_to(at.next()), Value::Number(year), None).incidental(true))
}

/// "the day before 4 March" and "zwei Wochen nach dem 4. März" are other days.
fn is_shifted(start: Cursor) -> bool {
    let follows_shift =
        |at: Cursor| at.behind(Role::Shift).is_some_and(|(_, word)| word.follows(Role::Days));
    follows_shift(start)
        || start.behind(Role::BeforeDay).is_some_and(|(_, article)| follows_shift(article))
}

fn written(start: Cursor<'_>, near: Roles) -> Option<Written<'_>> {
    let is_inside = start.previous().continues_with(".") && start.previous().previous().is_digits();
    if is_inside {
        return None;
    }
    let named = || day_first(start).or_else(|| month_first(start)).or_else(|| year_first(start));
    numeric(start).or_else(|| with_units(start)).or_else(|| near.has(Role::Month).then(named)?)
}

fn complete(start: Cursor, mut readings: Vec<Day>, end: Cursor) -> Figure {
    if let Some(today) = start.setting().today {
        for day in &mut readings {
            let completed = calendar::complete(*day, today);
            let is_past = completed.date().is_some_and(|date| date < today);
            if day.year != Year::Unknown
                || !may_have_year(start, end, is_past) && fits_weekday(start, completed)
            {
                *day = completed;
            }
        }
    }
    readings.dedup();
    let doubt = match *readings {
        [Day { year: Year::Unknown, .. }, ..] => Some(Doubt::NoYear),
        [_, _, ..] => Some(Doubt::Order),
        [Day { day: None, .. }] => Some(Doubt::NoDay),
        [Day { year: Year::LastTwo(_), .. }] => Some(Doubt::NoCentury),
        _ => None,
    };
    Figure::new(start.span_to(end), Value::Day(readings), doubt)
}

/// "15 January next year", "28 March to 3 April 2020", "15 Jan 27 Invoice". In "my next flight is
/// May 19", "next" leaves the year open only if the likely day `is_past`.
fn may_have_year(start: Cursor, end: Cursor, is_past: bool) -> bool {
    let is_hint = |at: Cursor| {
        full_year(at).is_some()
            || at.value(Role::Which).is_some_and(|(which, after)| {
                let is_beside = |role| after.is(role) || at.previous().is(role);
                let moves_date = is_beside(Role::Year)
                    || is_beside(Role::Month)
                    || !after.is_noun() && start.distance_to(at) > 0;
                which != 0 && !is_beside(Role::Weekday) && (moves_date || is_past == (which > 0))
            })
    };
    let next = end.skip(".,");
    let is_short_year = next.gap() <= Gap::Space && next.pair().is_some() && !clock::is_at(next);
    // "de 2.028", "nineteen eighty".
    let after_of = between(next);
    let is_unread_year = next.is(Role::InDate) && after_of.is_digits()
        || cardinal::read(after_of)
            .and_then(|spoken| spoken.value.to_integer())
            .is_some_and(|n| n >= 19);
    is_short_year
        || is_unread_year
        || end.rest_of_line().take(NEARBY).chain(start.line_before().take(NEARBY)).any(is_hint)
}

/// Whether a weekday before the date, if there is one, agrees with it.
pub(super) fn fits_weekday(start: Cursor, day: Day) -> bool {
    let is_filler =
        |at: &Cursor| at.is_mark(",.") || at.is(Role::BeforeOrdinal) || at.is(Role::InDate);
    let named = start
        .line_before()
        .take(3)
        .find(|at| !is_filler(at))
        .and_then(|at| at.value(Role::Weekday));
    named
        .zip(day.date())
        .is_none_or(|((weekday, _), date)| calendar::to_weekday(date, weekday) == 0)
}

fn day_of(year: Year, month: u8, day: u8) -> Option<Day> {
    ((1..=12).contains(&month) && (1..=31).contains(&day)).then_some(Day {
        year,
        month: Some(month),
        day: Some(day),
    })
}

fn full_year(at: Cursor) -> Option<Year> {
    let digits =
        at.digits().filter(|digits| digits.count == 4 && (1000..3000).contains(&digits.value))?;
    Some(Year::Full(digits.value.try_into().ok()?))
}

fn is_recent(year: Year) -> bool {
    matches!(year, Year::Full(1900..2100))
}

/// Day and month in the orders that are possible. A locale picks one, and so do dots.
fn in_order(at: Cursor, separator: char, [dmy, mdy, ymd]: [Option<Day>; 3]) -> Vec<Day> {
    let order = at.setting().conventions.order;
    let own = match (order, separator) {
        // Americans write few dates with dots, so such a date may be anyone's.
        (Some(Order::Mdy), '.') => None,
        (Some(Order::Mdy), _) => mdy,
        (Some(Order::Ymd), _) if ymd.is_some() => ymd,
        (Some(Order::Dmy), _) | (_, '.') => dmy,
        _ => None,
    };
    let mut all: Vec<_> =
        own.map_or_else(|| [dmy, mdy, ymd].into_iter().flatten().collect(), |day| vec![day]);
    all.dedup();
    all
}

fn numeric(start: Cursor<'_>) -> Option<Written<'_>> {
    let first = start.digits()?;
    let mark = start.next();
    let Some(separator) = mark.mark().filter(|_| mark.is_mark("./-‐‑–")) else {
        return compact(start, first.value, first.count).or_else(|| spaced(start));
    };
    let (second, is_tight) = (mark.next(), mark.touches() && mark.next().touches());
    let (second_mark, third) = (second.next(), second.next().next());
    if second_mark.mark() != Some(separator)
        || !third.is_digits()
        || !third.touches() && full_year(third).or(full_year(start)).is_none()
    {
        return is_tight.then(|| two_parts(start, separator)).flatten();
    }
    let end = third.next();
    let is_tight = is_tight && second_mark.touches() && third.touches();
    let is_even = mark.gap() == second_mark.gap() && (separator != '.' || mark.touches());
    if end.continues_with(".") || !is_tight && (!is_even || second.gap() > Gap::Space) {
        return None;
    }
    let b = second.small()?;
    let readings = if let Some(year) = full_year(start) {
        vec![day_of(year, b, third.small()?)?]
    } else if let Some(year) = full_year(third) {
        let a = start.small()?;
        in_order(start, separator, [day_of(year, b, a), day_of(year, a, b), None])
    } else {
        let (a, c) = (start.small()?, third.small()?);
        let last = third.pair().map(Year::LastTwo);
        let ymd = start.pair().and_then(|a| day_of(Year::LastTwo(a), b, c));
        let dmy = last.and_then(|year| day_of(year, b, a));
        // `1.13.27` is a version, and `12-34-56-78` a code.
        let is_code = end.continues_with("-") && separator == '-'
            || start.touches() && start.previous().mark() == Some(separator);
        if is_code || separator == '.' && dmy.is_none() && start.setting().locale.is_none() {
            return None;
        }
        in_order(start, separator, [dmy, last.and_then(|year| day_of(year, a, b)), ymd])
    };
    (!readings.is_empty()).then_some(Written { readings, end, is_weak: false })
}

/// `15.01.`, "by 3/15", `01/2027` and `2027-01`.
fn two_parts(start: Cursor<'_>, separator: char) -> Option<Written<'_>> {
    let second = start.next().next();
    let end = second.next();
    if end.continues_with("./-,") {
        return None;
    }
    let month = |year: Option<Year>, month: Option<u8>| {
        let day = Day { day: None, ..day_of(year.filter(|&year| is_recent(year))?, month?, 1)? };
        Some(Written { readings: vec![day], end, is_weak: false })
    };
    let (end, is_weak) = match separator {
        '-' => return month(full_year(start), second.pair()),
        '/' if full_year(second).is_some() => return month(full_year(second), start.small()),
        '/' if start.follows(Role::BeforeDay) && !end.is_noun() => (end, false),
        '.' => (end.past(".")?, !start.follows(Role::BeforeDay) && !start.follows(Role::To)),
        _ => return None,
    };
    let (a, b) = (start.small()?, second.small()?);
    let mdy = day_of(Year::Unknown, a, b).filter(|_| separator == '/');
    let readings = in_order(start, separator, [day_of(Year::Unknown, b, a), mdy, None]);
    (!readings.is_empty()).then_some(Written { readings, end, is_weak })
}

/// `2027年1月15日` and `2027년 1월 15일`.
fn with_units(start: Cursor<'_>) -> Option<Written<'_>> {
    let year = full_year(start).filter(|&year| is_recent(year))?;
    let (month, day) = (start.next().next(), start.next().next().next().next());
    let units = [start, month, day].map(|at| at.next().text());
    others::DATE_UNITS.contains(&units).then_some(())?;
    let readings = vec![day_of(year, month.small()?, day.small()?)?];
    Some(Written { readings, end: day.next().next(), is_weak: false })
}

/// `20270115`.
fn compact(start: Cursor<'_>, digits: u64, count: u8) -> Option<Written<'_>> {
    let year = Year::Full((digits / 10_000).try_into().ok().filter(|_| count == 8)?);
    let day = day_of(year, (digits / 100 % 100).try_into().ok()?, (digits % 100).try_into().ok()?)?;
    is_recent(year).then(|| Written { readings: vec![day], end: start.next(), is_weak: true })
}

/// `2016 10 16` and `18 08 1978`.
fn spaced(start: Cursor<'_>) -> Option<Written<'_>> {
    let (second, third) = (start.next().near()?, start.next().next().near()?);
    let b = second.small()?;
    let readings = match (full_year(start), full_year(third)) {
        (Some(year), _) if is_recent(year) => vec![day_of(year, b, third.small()?)?],
        (_, Some(year)) if is_recent(year) => {
            let a = start.small()?;
            in_order(start, ' ', [day_of(year, b, a), day_of(year, a, b), None])
        }
        _ => return None,
    };
    let end = third.next();
    (!readings.is_empty() && !end.continues_with(".,")).then_some(Written {
        readings,
        end,
        is_weak: true,
    })
}

/// A day of the month, and whether it is marked as one: "15th", "15." or "fifteenth", and not "15".
pub(super) fn day(at: Cursor<'_>) -> Option<(u8, bool, Cursor<'_>)> {
    let (day, is_marked, end) = if let Some(day) = at.small() {
        let after = at.next();
        if after.continues_with(".:")
            || after.continues_with(",") && full_year(after.next()).is_none()
        {
            return None;
        }
        let suffix =
            after.skip(".").touching().and_then(|suffix| suffix.after(Role::OrdinalSuffix));
        let marked = suffix.or_else(|| after.past(".°"));
        (day, marked.is_some(), marked.unwrap_or(after))
    } else {
        let (day, spoken) =
            cardinal::small(at).filter(|(_, spoken)| spoken.kind != WordKind::Single)?;
        (day, spoken.kind == WordKind::Ordinal, spoken.end)
    };
    (1..=31).contains(&day).then_some((day, is_marked, end))
}

#[derive(Clone, Copy)]
struct Month<'a> {
    number: u8,
    /// It needs a year, since it may be an ordinary word: "set", "may".
    is_doubtful: bool,
    may_lead: bool,
    end: Cursor<'a>,
}

fn month(at: Cursor<'_>) -> Option<Month<'_>> {
    let (sense, end) = at.word(Role::Month).or_else(|| at.senses(Role::Month).next())?;
    // An abbreviation's dot, and not the end of a sentence.
    let has_dot = at.text().chars().count() <= 4 && end.skip(".").skip(",").is_digits();
    Some(Month {
        number: sense.value.try_into().ok()?,
        is_doubtful: !at.trusts(sense) || at.is(Role::Verb) && !at.is_capitalised(),
        may_lead: at.senses(Role::Month).any(|(sense, _)| sense.language.language().month_first),
        end: if has_dot { end.skip(".") } else { end },
    })
}

/// Goes past what may stand between two parts of a date.
fn between(at: Cursor<'_>) -> Cursor<'_> {
    let at = at.past("-/.‐‑").and_then(Cursor::touching).unwrap_or(at);
    at.after(Role::InDate).unwrap_or(at)
}

/// The year after a day or a month.
fn year(at: Cursor<'_>) -> Option<(Year, Cursor<'_>)> {
    let aside = at.is_mark("(").then(|| at.next().after(Role::Weekday)?.past(")")).flatten();
    let at = aside.unwrap_or(at);
    let start = between(if at.is_mark(",") { at.next() } else { at });
    if let Some(year) = full_year(start) {
        let end = start.next();
        return (!end.continues_with(".")
            && super::currency::at(end).is_none_or(|(_, after)| {
                end.gap() > Gap::Space || end.is_word() || after.is_digits()
            }))
        .then_some((year, end));
    }
    if let Some(spoken) = cardinal::read(start).filter(|spoken| spoken.kind == WordKind::Cardinal)
        && let Some(year @ 1900..2100) = spoken.value.to_integer()
        && !spoken.end.is_noun()
    {
        return Some((Year::Full(year.try_into().ok()?), spoken.end));
    }
    let has_apostrophe = start.is_mark("'’‘") && start.next().touches();
    let start = if has_apostrophe { start.next() } else { start };
    let end = start.next();
    let is_year = has_apostrophe
        || start.touches()
        || start.gap() <= Gap::Space
            && !end.is_noun()
            && !clock::is_at(start)
            && !at.is(Role::InDate);
    let year = start.pair().filter(|_| is_year && !end.continues_with(".,:"))?;
    Some((Year::LastTwo(year), end))
}

/// Adds the year, if there is one. Only a full year can join parts across a line break.
fn with_year<'a>(
    start: Cursor<'a>,
    day: u8,
    month: Month,
    is_plain: bool,
    at: Cursor<'a>,
) -> Option<Written<'a>> {
    let is_one_line = |end| start.widest_gap_to(end) <= Gap::Wide;
    let found = year(at).filter(|&(year, end)| is_recent(year) || is_one_line(end));
    let (year, end) =
        found.or_else(|| (is_plain && is_one_line(at)).then_some((Year::Unknown, at)))?;
    Some(Written { readings: vec![day_of(year, month.number, day)?], end, is_weak: false })
}

fn day_first(start: Cursor<'_>) -> Option<Written<'_>> {
    let (day, is_marked, after) = day(start)?;
    let name = between(after);
    let month = month(name)?;
    // In "8 March 21, 2027" the day follows the month.
    if !is_marked
        && month_first(name).is_some_and(|date| {
            date.readings.iter().all(|day| day.day.is_some() && is_recent(day.year))
        })
    {
        return None;
    }
    let is_counting =
        start.is_word() && !is_marked && month.may_lead && after.distance_to(name) == 0;
    let is_plain = (!month.is_doubtful || is_marked && name.is(Role::Verb)) && !is_counting;
    with_year(start, day, month, is_plain, month.end)
}

fn month_first(start: Cursor<'_>) -> Option<Written<'_>> {
    let month = month(start)?;
    // "Dec, 12 2018".
    let after_comma =
        month.end.past(",").filter(|day| day.is_digits() && full_year(day.next()).is_some());
    let at = after_comma.unwrap_or(between(month.end));
    let with_day = day(at).and_then(|(day, is_marked, after)| {
        let after = if after.previous().is_mark(".") && full_year(after).is_none() {
            after.previous()
        } else {
            after
        };
        let is_marked = is_marked && at.distance_to(after) > usize::from(at.is_digits());
        let is_counting =
            !is_marked && (at.is_word() || start.follows(Role::BeforeMonth)) && after.is_noun();
        let is_plain = month.may_lead && (!month.is_doubtful || is_marked) && !is_counting;
        // "January 15 to 17, 2027".
        if let Some((_, _, end)) = joined_day(after).filter(|&(last, ..)| last > day)
            && let Some((year, _)) = year(end).filter(|&(year, _)| is_recent(year))
        {
            return Some(Written {
                readings: vec![day_of(year, month.number, day)?],
                end: after,
                is_weak: false,
            });
        }
        with_year(start, day, month, is_plain, after)
    });
    with_day.or_else(|| {
        let year = full_year(at)
            .filter(|&year| is_recent(year) && at.gap() <= Gap::Wide && !month.is_doubtful)?;
        let day = Day { year, month: Some(month.number), day: None };
        Some(Written { readings: vec![day], end: at.next(), is_weak: false })
    })
}

/// "2027-Jan-15".
fn year_first(start: Cursor<'_>) -> Option<Written<'_>> {
    let own = full_year(start).filter(|&year| is_recent(year))?;
    let month = month(between(start.next().skip(",")).within(Gap::Space)?)?;
    let (day, _, end) = day(between(month.end).within(Gap::Space)?)?;
    let has_other_year = year(end).is_some_and(|(year, _)| is_recent(year));
    (!has_other_year).then_some(Written {
        readings: vec![day_of(own, month.number, day)?],
        end,
        is_weak: false,
    })
}

/// Goes past the dash, "to" or "or" between two days, and any "the" or weekday after it.
fn joiner(at: Cursor<'_>) -> Option<Cursor<'_>> {
    let at = at.near()?;
    let word = [Role::To, Role::Or, Role::And].into_iter().find_map(|role| at.after(role));
    let at = word.or_else(|| (at.is_dash() || at.is_mark("/&")).then(|| at.next()))?;
    let at = at.after(Role::BeforeDay).unwrap_or(at);
    at.after(Role::Weekday).map_or(at, |after| after.skip(",")).near()
}

fn joined_day(at: Cursor<'_>) -> Option<(u8, bool, Cursor<'_>)> {
    day(joiner(at)?).filter(|&(_, _, end)| {
        month(between(end)).is_none() && !end.is_noun() && !end.continues_with("/-")
    })
}

/// The "15" of "15-17 January 2027".
fn first_of_range(start: Cursor<'_>, near: Roles) -> Option<Written<'_>> {
    let (first, is_marked, end) = day(start).filter(|_| !start.follows(Role::Heading))?;
    let last_start = joiner(end).filter(|at| at.is_digits() || day(*at).is_some())?;
    let mut last = written(last_start, near).filter(|last| !last.is_weak)?;
    // "8 bis 21.03.2027" is a count and a deadline.
    if !is_marked && end.is_word() && numeric(last_start).is_some() {
        return None;
    }
    let (own, ..) = last_start.small().map(|day| (day, false, end)).or_else(|| day(last_start))?;
    last.readings.retain(|reading| reading.day == Some(own) && first < own);
    last.readings.iter_mut().for_each(|reading| reading.day = Some(first));
    (!last.readings.is_empty()).then_some(Written { end, ..last })
}

/// The "17" of "January 15 to 17, 2027".
fn last_of_range<'a>(start: Cursor<'a>, figures: &mut Vec<Figure>) -> Option<Cursor<'a>> {
    let first = month_first(start)?;
    let (&[day], at) = (&*first.readings, joiner(first.end)?) else { return None };
    let (last, _, after) =
        joined_day(first.end).filter(|&(last, ..)| Some(last) > day.day && !clock::is_at(at))?;
    let end = year(after).map_or(after, |(_, end)| end);
    figures.push(complete(at, vec![Day { day: Some(last), ..day }], end));
    Some(end)
}
