//! Dates, times and instants in the order of ISO 8601.

use time::{Date, Month};

/// Which parts there are counts: a day is not its midnight, and a local time is no instant.
#[derive(PartialEq, Eq, Hash, serde::Serialize)]
pub(in crate::decode) struct Moment {
    has_date: bool,
    has_time: bool,
    has_offset: bool,
    /// In UTC if there is an offset.
    minutes: i64,
    /// Apart from the minutes, so that a leap second is not the second after it.
    second: i64,
    /// The digits after the point, without trailing zeros.
    fraction: String,
}

impl Moment {
    /// Reads `2027-01-05`, `9:30`, or `2027-01-05 09:30:00.50+01:00[Europe/Berlin]`.
    pub fn parse(text: &str) -> Option<Self> {
        let (date, time) = match text.split_once(['T', 't', ' ']) {
            Some((date, time)) => (Some(date), Some(time)),
            None if text.contains(':') => (None, Some(text)),
            None => (Some(text), None),
        };
        let whole = time.unwrap_or("00:00");
        let end = whole.find(|c| !matches!(c, '0'..='9' | ':' | '.')).unwrap_or(whole.len());
        let (clock, zone) = whole.split_at_checked(end)?;
        let (clock, fraction) = clock.split_once('.').unwrap_or((clock, ""));
        let (hour, rest) = clock.split_once(':')?;
        let no_seconds = fraction.is_empty().then_some((rest, "00"));
        let (minute, second) = rest.split_once(':').or(no_seconds)?;
        let minutes = date.map_or(Some(0), day)? * 24 * 60 + number(hour, 23)? * 60;
        fraction.bytes().all(|byte| byte.is_ascii_digit()).then_some(Self {
            has_date: date.is_some(),
            has_time: time.is_some(),
            has_offset: !zone.is_empty(),
            minutes: minutes + number(minute, 59)? - offset(zone.trim_start())?,
            second: number(second, 60)?,
            fraction: fraction.trim_end_matches('0').into(),
        })
    }
}

fn number(digits: &str, max: i64) -> Option<i64> {
    let is_plain = digits.len() <= 4 && digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse().ok().filter(|&number| is_plain && number <= max)
}

/// The year has four digits: `27-01-05` can be read in several ways.
fn day(date: &str) -> Option<i64> {
    let (year, rest) = date.split_once('-').filter(|(year, _)| year.len() == 4)?;
    let (month, day) = rest.split_once('-')?;
    let month = Month::try_from(number(month, 12)? as u8).ok()?;
    let date = Date::from_calendar_date(number(year, 9999)? as i32, month, number(day, 31)? as u8);
    Some(date.ok()?.to_julian_day().into())
}

/// Minutes east of UTC. A zone's name after the offset does not change the instant.
fn offset(zone: &str) -> Option<i64> {
    let named = zone.split_once('[').filter(|(offset, name)| {
        !offset.is_empty() && name.ends_with(']') && !name.contains(char::is_whitespace)
    });
    let zone = named.map_or(zone, |(offset, _)| offset);
    if ["", "Z", "UTC"].iter().any(|name| zone.eq_ignore_ascii_case(name)) {
        return Some(0);
    }
    let (hours, rest) = zone.strip_prefix(['+', '-'])?.split_at_checked(2)?;
    let minutes = if rest.is_empty() { "00" } else { rest.strip_prefix(':').unwrap_or(rest) };
    let size = number(hours, 23)? * 60 + number(minutes, 59)?;
    Some(if zone.starts_with('-') { -size } else { size })
}
