//! What the day on which a source was written says about the parts that a date leaves out.

use time::{Date, Duration, Month};

use super::figure::{Day, Year};

/// Two digits name a year at most this far ahead, or this far back. The years between are open.
const YEARS_AHEAD: i32 = 10;
const YEARS_BACK: i32 = 80;

/// A day with no year is the next such day if that is this near, or the last one if that is.
const DAYS_AHEAD: i64 = 183;
const DAYS_BACK: i64 = 92;

/// Fills in the century or the year, if only one is likely.
pub(super) fn complete(day: Day, today: Date) -> Day {
    let year = match day.year {
        Year::Full(year) => Some(year),
        Year::LastTwo(two) => (today.year() - YEARS_BACK..=today.year() + YEARS_AHEAD)
            .find(|year| year.rem_euclid(100) == i32::from(two)),
        Year::Unknown => (today.year() - 1..=today.year() + 1).find(|&year| {
            day.in_year(year).is_some_and(|date| {
                (-DAYS_BACK..=DAYS_AHEAD).contains(&(date - today).whole_days())
            })
        }),
    };
    Day { year: year.map_or(day.year, Year::Full), ..day }
}

pub(super) fn add_days(today: Date, days: i64) -> Option<Day> {
    today.checked_add(Duration::days(days)).map(Day::from)
}

/// That day of the month which is `months` from today's.
pub(super) fn in_month(today: Date, months: i16, day: u8) -> Day {
    let index = today.year() * 12 + i32::from(u8::from(today.month())) - 1 + i32::from(months);
    let month = Month::January.nth_next(index.rem_euclid(12).try_into().unwrap_or(0));
    Day { year: Year::Full(index.div_euclid(12)), month: Some(month.into()), day: Some(day) }
}

/// The days from today to that weekday of this week, which begins on Monday.
pub(super) fn to_weekday(today: Date, weekday: i16) -> i64 {
    i64::from(weekday) - i64::from(today.weekday().number_days_from_monday())
}
