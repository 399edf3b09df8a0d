//! A day that depends on when its source was written: "tomorrow", "the 11th", "Tuesday next week".

use super::calendar::{add_days, in_month, to_weekday};
use super::cardinal::{self, WordKind};
use super::cursor::Cursor;
use super::date;
use super::figure::{Day, Doubt, Figure, Value};
use super::language::{Role, Roles};
use super::lexer::Gap;

const NAMES: Roles = Roles::of(&[Role::DayOffset, Role::WeekOffset, Role::Which, Role::Weekday]);

/// The words that such a day may begin with.
pub(super) const FIRST_ROLES: Roles = cardinal::FIRST_ROLES.union(NAMES);

/// Such a day is named, or else it is a number with a word `near` it that tells it from others.
pub(super) fn may_be_at(start: Cursor, near: Roles) -> bool {
    const TELLING: Roles = Roles::of(&[Role::Days, Role::BeforeDay, Role::MonthOffset]);
    start.roles().has_any(NAMES) || near.has_any(TELLING)
}

pub(super) fn read(start: Cursor<'_>) -> Option<(Figure, Cursor<'_>)> {
    offset(start)
        .or_else(|| weekday(start))
        .or_else(|| distance(start))
        .or_else(|| day_of_month(start))
}

/// The figure for days that are so far from today. If they differ, the week is in doubt.
fn from_today<'a>(
    start: Cursor<'a>,
    end: Cursor<'a>,
    days: impl Fn(time::Date) -> [i64; 2],
) -> (Figure, Cursor<'a>) {
    let span = start.span_to(end);
    let figure = match start.setting().today {
        Some(today) => {
            let mut readings: Vec<_> =
                days(today).into_iter().filter_map(|days| add_days(today, days)).collect();
            readings.dedup();
            let doubt = (readings.len() > 1).then_some(Doubt::Week);
            Figure::new(span, Value::Day(readings), doubt)
        }
        None => Figure::new(span, Value::Day(vec![Day::UNKNOWN]), Some(Doubt::Relative))
            .incidental(true),
    };
    (figure, end)
}

fn offset(start: Cursor<'_>) -> Option<(Figure, Cursor<'_>)> {
    let (days, end) = start.value(Role::DayOffset)?;
    let (mut figure, end) = from_today(start, end, |_| [days.into(); 2]);
    // "a week from tomorrow", "tomorrow week", "morgen in acht Tagen", "Freitag Morgen".
    let is_span = |at: Cursor| at.is(Role::Days) && !at.is(Role::DayOffset);
    let is_shifted = start.line_before().take(2).any(is_span)
        || end
            .rest_of_line()
            .take(3)
            .take_while(|at| at.mark().is_none())
            .enumerate()
            .any(|(index, at)| is_span(at) && (index == 0 || end.is(Role::Distance)));
    if is_shifted || start.follows(Role::Weekday) && start.is_capitalised() {
        (figure.doubt, figure.is_incidental) = (Some(Doubt::Neighbour), true);
    }
    Some((figure, end))
}

fn weekday(start: Cursor<'_>) -> Option<(Figure, Cursor<'_>)> {
    let (weeks_before, which_before) = (start.value(Role::WeekOffset), start.value(Role::Which));
    let at = match (weeks_before, which_before) {
        (Some((_, after)), _) => after.skip(",").after(Role::BeforeDay).unwrap_or(after.skip(",")),
        (None, Some((_, after))) => after,
        (None, None) => start,
    };
    let (weekday, end) =
        at.value(Role::Weekday).filter(|_| start.widest_gap_to(at.next()) <= Gap::Wide)?;
    let next = end.skip(",").near();
    let weeks_after = next.and_then(|next| next.value(Role::WeekOffset));
    let which_after =
        end.near().and_then(|next| next.value(Role::Which)).filter(|(_, after)| !after.is_noun());
    if let Some((weeks, _)) = weeks_before.or(weeks_after) {
        let end = weeks_after.map_or(end, |(_, end)| end);
        return Some(from_today(start, end, |today| {
            [to_weekday(today, weekday) + 7 * i64::from(weeks); 2]
        }));
    }
    let which = which_before.or(which_after).map(|(which, _)| which);
    let end = which_after.map_or(end, |(_, end)| end);
    // "next Sunday" is the first Sunday to come, or the one of next week. Often both are one day.
    let (mut figure, end) = from_today(start, end, |today| {
        let this_week = to_weekday(today, weekday);
        let coming = this_week.rem_euclid(7);
        match which {
            Some(1) => [if coming == 0 { 7 } else { coming }, this_week + 7],
            Some(0) => [coming, this_week],
            Some(_) => [coming - 7, this_week - 7],
            None => [coming, if coming == 0 { 7 } else { coming - 7 }],
        }
    });
    figure.is_incidental |= which.is_none();
    // "a week on Friday", "the last Friday of the month".
    let is_shifted = start.line_before().take(2).any(|at| at.is(Role::Days))
        || end.near().is_some_and(|next| next.is(Role::InDate) && which == Some(-1));
    if is_shifted {
        figure.doubt = Some(Doubt::Week);
    }
    Some((figure, end))
}

/// "in 3 days", "two weeks ago". The count stays a number too.
fn distance(start: Cursor<'_>) -> Option<(Figure, Cursor<'_>)> {
    let in_words = || {
        cardinal::small(start)
            .filter(|(_, spoken)| spoken.kind != WordKind::Ordinal)
            .map(|(count, spoken)| (count, spoken.end))
    };
    let article =
        || start.value(Role::Halves).filter(|&(halves, _)| halves == 2).map(|(_, end)| (1, end));
    let (count, after) =
        start.small().map(|count| (count, start.next())).or_else(in_words).or_else(article)?;
    let (length, end) = after.near()?.value(Role::Days)?;
    let suffix = end
        .near()
        .and_then(|end| end.value(Role::Distance))
        .filter(|(_, after)| !after.is_noun() && !after.is_digits());
    let prefix = start.behind(Role::Distance).map(|(sense, _)| (sense.value, end));
    let (direction, end) = suffix.or(prefix)?;
    let (mut figure, _) =
        from_today(start, end, |_| [i64::from(count) * i64::from(length * direction); 2]);
    // "in 2 weeks and 3 days", "2 weeks and 3 days ago".
    let is_span = |at: Cursor| at.is(Role::Days);
    let has_more = end.is(Role::And) && end.rest_of_line().take(4).any(is_span)
        || start.follows(Role::And) && start.line_before().take(2).any(is_span)
        || end.is(Role::AndAHalf);
    if has_more {
        figure.doubt = Some(Doubt::Neighbour);
    }
    Some((figure.incidental(true), start))
}

/// "the 11th", "6th of this month".
fn day_of_month(start: Cursor<'_>) -> Option<(Figure, Cursor<'_>)> {
    let (day, is_marked, after) = date::day(start)?;
    let months = after.near().and_then(|after| after.value(Role::MonthOffset));
    let lead = start.behind(Role::BeforeDay).filter(|(sense, _)| {
        // A dot marks a day in German, and ends a sentence in English.
        let has_dot = after.previous().is_mark(".");
        sense.value == 1 || is_marked && (!has_dot || start.follows(Role::BeforeOrdinal))
    });
    // "the 11th floor", "the 11th 2027", "the 11th of May".
    let goes_on = after.is_noun()
        || after.is_digits() && after.gap() <= Gap::Space
        || after.is_mark("%-")
        || after.is(Role::InDate) && !after.is(Role::Function);
    if months.is_none() && (lead.is_none() || goes_on) {
        return None;
    }
    let end = months.map_or(after, |(_, end)| end);
    // In "from 8 April to the 10th" the month is April, whatever today's is.
    let is_other_month = |at: Cursor| {
        let named = at.value(Role::Month).filter(|_| at.is_capitalised() || !at.is(Role::Verb));
        let today = start.setting().today.map(|today| i16::from(u8::from(today.month())));
        named.is_some_and(|(month, _)| Some(month) != today)
            || at.value(Role::MonthOffset).is_some_and(|(months, _)| months != 0)
    };
    let names_month =
        end.rest_of_line().take(20).chain(start.line_before().take(20)).any(is_other_month);
    let readings = match (start.setting().today, months) {
        (Some(today), Some((months, _))) => vec![in_month(today, months, day)],
        (Some(today), None)
            if day >= today.day()
                && !names_month
                && date::fits_weekday(start, in_month(today, 0, day)) =>
        {
            vec![in_month(today, 0, day)]
        }
        // A day that has passed may be this month's or the next's.
        _ => vec![Day { day: Some(day), ..Day::UNKNOWN }],
    };
    let doubt = readings.iter().any(|day| day.month.is_none()).then_some(Doubt::NoMonth);
    let figure = Figure::new(start.span_to(end), Value::Day(readings), doubt);
    // "the second" may be the second of anything.
    Some((
        figure.incidental(start.is_word() && months.is_none()),
        if is_marked { end } else { start },
    ))
}
