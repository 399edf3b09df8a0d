//! Other crates' decimals, dates, times of day and date-times, compared as ours are.

use super::query::Target;
use super::sought::Sought;
use super::{Findable, Mention, Passage, Query, Stated};
use crate::types::{Date, Time};

/// Compares each type as the value of ours that it converts to. One that has no such value, as a
/// day in the year 0 has not, is stated by no quote.
macro_rules! stated_as {
    ($($(#[$feature:meta])? $type:ty => $own:ty, |$value:ident| $ours:expr;)*) => {$(
        $(#[$feature])?
        impl Stated for $type {
            fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
                let $value = *self;
                $ours.map_or(Some(Vec::new()), |ours| ours.mentions(passage))
            }
        }

        $(#[$feature])?
        impl Findable for $type {
            fn query(value: Option<&Self>) -> Query {
                let ours = value.and_then(|&$value| $ours.into_iter().next());
                Query { is_null: value.is_none(), ..<$own>::query(ours.as_ref()) }
            }
        }
    )*};
}

stated_as! {
    time::Date => Date, |day| Date::try_from(day);
    #[cfg(feature = "chrono")]
    chrono::NaiveDate => Date, |day| chrono_date(day);
    #[cfg(feature = "jiff")]
    jiff::civil::Date => Date, |day| Date::new(day.year().into(), day.month() as u8, day.day() as u8);
    #[cfg(feature = "jiff02")]
    jiff02::civil::Date => Date, |day| Date::new(day.year().into(), day.month() as u8, day.day() as u8);

    time::Time => Time, |at| Time::try_from(at);
    #[cfg(feature = "chrono")]
    chrono::NaiveTime => Time, |at| chrono_time(at);
    #[cfg(feature = "jiff")]
    jiff::civil::Time => Time, |at| whole_seconds([at.hour(), at.minute(), at.second()], at.subsec_nanosecond());
    #[cfg(feature = "jiff02")]
    jiff02::civil::Time => Time, |at| whole_seconds([at.hour(), at.minute(), at.second()], at.subsec_nanosecond());
}

/// `Local` is a reading of the source's own clock, and `Instant` one of UTC.
macro_rules! date_times {
    ($($(#[$feature:meta])? [$($generics:tt)*] $type:ty => $kind:ident, |$value:ident| $at:expr;)*) => {$(
        $(#[$feature])?
        impl<$($generics)*> Stated for $type {
            fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
                let $value = self;
                passage.compare(Sought::$kind($at))
            }
        }

        $(#[$feature])?
        impl<$($generics)*> Findable for $type {
            fn query(value: Option<&Self>) -> Query {
                let target = |at| Target::Figure(Sought::$kind(at));
                Query::new(value.map(|$value| target($at)), target(None))
            }
        }
    )*};
}

#[cfg(any(feature = "jiff", feature = "jiff02"))]
macro_rules! civil {
    ($at:expr) => {{
        let day = Date::new($at.year().into(), $at.month() as u8, $at.day() as u8);
        joined(
            day.ok(),
            whole_seconds([$at.hour(), $at.minute(), $at.second()], $at.subsec_nanosecond()),
        )
    }};
}

date_times! {
    [] time::PrimitiveDateTime => Local, |at| Some(*at);
    #[cfg(feature = "chrono")]
    [] chrono::NaiveDateTime => Local, |at| joined(chrono_date(*at).ok(), chrono_time(*at));
    #[cfg(feature = "jiff")]
    [] jiff::civil::DateTime => Local, |at| civil!(at);
    #[cfg(feature = "jiff02")]
    [] jiff02::civil::DateTime => Local, |at| civil!(at);

    [] time::OffsetDateTime => Instant, |at| in_utc(at.unix_timestamp(), at.nanosecond());
    [] time::UtcDateTime => Instant, |at| in_utc(at.unix_timestamp(), at.nanosecond());
    #[cfg(feature = "chrono")]
    [Zone: chrono::TimeZone] chrono::DateTime<Zone> => Instant, |at| in_utc(at.timestamp(), at.timestamp_subsec_nanos());
    #[cfg(feature = "jiff")]
    [] jiff::Timestamp => Instant, |at| in_utc(at.as_second(), at.subsec_nanosecond());
    #[cfg(feature = "jiff")]
    [] jiff::ZonedDateTime => Instant, |at| in_utc(at.timestamp().as_second(), at.subsec_nanosecond());
    #[cfg(feature = "jiff02")]
    [] jiff02::Timestamp => Instant, |at| in_utc(at.as_second(), at.subsec_nanosecond());
    #[cfg(feature = "jiff02")]
    [] jiff02::Zoned => Instant, |at| in_utc(at.timestamp().as_second(), at.subsec_nanosecond());
}

/// No text states a fraction of a second.
fn in_utc(seconds: i64, nanoseconds: impl Into<i64>) -> Option<time::PrimitiveDateTime> {
    let at = time::UtcDateTime::from_unix_timestamp(seconds).ok()?;
    (nanoseconds.into() == 0).then(|| at.date().with_time(at.time()))
}

#[cfg(any(feature = "chrono", feature = "jiff", feature = "jiff02"))]
fn joined(day: Option<Date>, time: Option<Time>) -> Option<time::PrimitiveDateTime> {
    Some(day?.get().with_time(time?.get()))
}

#[cfg(any(feature = "chrono", feature = "jiff", feature = "jiff02"))]
fn whole_seconds([hour, minute, second]: [i8; 3], nanosecond: i32) -> Option<Time> {
    Time::new(hour as u8, minute as u8, second as u8).ok().filter(|_| nanosecond == 0)
}

/// chrono keeps a leap second in the nanoseconds, so `23:59:60` does not pass as `23:59:59`.
#[cfg(feature = "chrono")]
fn chrono_time(at: impl chrono::Timelike) -> Option<Time> {
    whole_seconds([at.hour(), at.minute(), at.second()].map(|n| n as i8), at.nanosecond() as i32)
}

#[cfg(feature = "chrono")]
fn chrono_date(day: impl chrono::Datelike) -> Result<Date, crate::Fault> {
    Date::new(day.year(), day.month() as u8, day.day() as u8)
}

#[cfg(feature = "rust_decimal")]
impl Stated for rust_decimal::Decimal {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        passage.compare(Sought::Number(super::Decimal::parse(&self.to_string())))
    }
}

#[cfg(feature = "rust_decimal")]
impl Findable for rust_decimal::Decimal {
    fn query(value: Option<&Self>) -> Query {
        let ours = value.and_then(|value| super::Decimal::parse(&value.to_string()));
        Query { is_null: value.is_none(), ..super::Decimal::query(ours.as_ref()) }
    }
}
