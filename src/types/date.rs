use std::fmt;
use std::str::FromStr;

use schemars::json_schema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Fault;
use crate::debug_checks::debug_expect;
use crate::rejection::code;
use crate::schema::self_checked;
use crate::text::iso::date_parts;

const SPELLING: &str = "a date written as YYYY-MM-DD";
const NO_SUCH_DATE: Fault = Fault::new(code::NO_SUCH_DATE, "expected a day that exists");

/// A day of the calendar in the years 1 to 9999, written as `2027-01-15`.
///
/// Another spelling fails at `schema`. A day that does not exist, such as `2027-02-30`, is spelled
/// correctly, and fails at `business` as `no_such_date`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date(time::Date);

impl Date {
    /// Checks that the day exists.
    ///
    /// # Errors
    ///
    /// The [`Fault`] `no_such_date`.
    pub fn new(year: i32, month: u8, day: u8) -> Result<Self, Fault> {
        let month = month.try_into().map_err(|_| NO_SUCH_DATE)?;
        time::Date::from_calendar_date(year, month, day).map_err(|_| NO_SUCH_DATE)?.try_into()
    }

    /// The day, for arithmetic with the `time` crate.
    pub const fn get(self) -> time::Date {
        self.0
    }

    fn with_text<R>(self, then: impl FnOnce(&str) -> R) -> R {
        let (year, month, day) = self.0.to_calendar_date();
        let pair = |n: i32| [b'0' + (n / 10) as u8, b'0' + (n % 10) as u8];
        let ([a, b], [c, d]) = (pair(year / 100), pair(year % 100));
        let ([e, f], [g, h]) = (pair(u8::from(month).into()), pair(day.into()));
        then(debug_expect(
            str::from_utf8(&[a, b, c, d, b'-', e, f, b'-', g, h]).ok(),
            "ASCII digits",
        ))
    }
}

impl TryFrom<time::Date> for Date {
    type Error = Fault;

    fn try_from(date: time::Date) -> Result<Self, Fault> {
        if (1..=9999).contains(&date.year()) { Ok(Self(date)) } else { Err(NO_SUCH_DATE) }
    }
}

impl From<Date> for time::Date {
    fn from(date: Date) -> Self {
        date.0
    }
}

impl FromStr for Date {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let (year, month, day) = date_parts(text).ok_or(Fault::expected(SPELLING))?;
        Self::new(year, month, day)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_text(|text| f.pad(text))
    }
}

impl Serialize for Date {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.with_text(|text| serializer.serialize_str(text))
    }
}

impl<'de> Deserialize<'de> for Date {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Spelled;
        impl de::Visitor<'_> for Spelled {
            type Value = Date;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(SPELLING)
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Date, E> {
                text.parse().map_err(E::custom)
            }
        }
        deserializer.deserialize_str(Spelled)
    }
}

// No `format`: some validators assert it, and would then refuse at `schema` what fails at `business`.
inline_schema!([] Date, "Date", |generator| {
    self_checked(generator, json_schema!({"type": "string", "pattern": "^[0-9]{4}-[0-9]{2}-[0-9]{2}$"}))
});
