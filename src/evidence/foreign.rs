//! Other crates' decimals, dates and times of day, compared as ours are.

use super::{Mention, Passage, Stated};
use crate::types::{Date, Time};

/// Compares each type as the value of ours that it converts to. One that has no such value, as a
/// day in the year 0 has not, is stated by no quote.
macro_rules! stated_as {
    ($($(#[$feature:meta])? $type:ty => |$value:ident| $ours:expr;)*) => {$(
        $(#[$feature])?
        impl Stated for $type {
            fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
                let $value = *self;
                $ours.map_or(Some(Vec::new()), |ours| ours.mentions(passage))
            }
        }
    )*};
}

stated_as! {
    time::Date => |day| Date::try_from(day);
    #[cfg(feature = "chrono")]
    chrono::NaiveDate => |day| chrono_date(day);
    #[cfg(feature = "jiff")]
    jiff::civil::Date => |day| Date::new(day.year().into(), day.month() as u8, day.day() as u8);
    #[cfg(feature = "jiff02")]
    jiff02::civil::Date => |day| Date::new(day.year().into(), day.month() as u8, day.day() as u8);

    time::Time => |at| Time::try_from(at);
    #[cfg(feature = "chrono")]
    chrono::NaiveTime => |at| chrono_time(at);
    #[cfg(feature = "jiff")]
    jiff::civil::Time => |at| whole_seconds([at.hour(), at.minute(), at.second()], at.subsec_nanosecond());
    #[cfg(feature = "jiff02")]
    jiff02::civil::Time => |at| whole_seconds([at.hour(), at.minute(), at.second()], at.subsec_nanosecond());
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
        passage.compare(super::sought::Sought::Number(super::Decimal::parse(&self.to_string())))
    }
}
