use std::fmt;
use std::str::FromStr;

use schemars::json_schema;
use serde::{Serialize, Serializer};

use crate::Fault;
use crate::schema::self_checked;

const NO_TIME: Fault = Fault::expected("a time of day from 00:00 to 23:59, as HH:MM or HH:MM:SS");

/// A time of day to the second, with no zone. It is written as `19:30`, or as `19:30:15` if the
/// seconds are not zero.
///
/// `19:30:00` is read too. Any other spelling, and a time such as `24:00`, fails at `schema`.
///
/// ```
/// use anteroom::types::Time;
///
/// assert_eq!(anteroom::decode::<Time>(br#""19:30""#)?, Time::new(19, 30, 0)?);
/// assert!("7:30 pm".parse::<Time>().is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(time::Time);

impl Time {
    /// Checks that the time exists on a 24-hour clock.
    ///
    /// # Errors
    ///
    /// A [`Fault`] that says what was expected.
    pub fn new(hour: u8, minute: u8, second: u8) -> Result<Self, Fault> {
        time::Time::from_hms(hour, minute, second).map(Self).map_err(|_| NO_TIME)
    }

    /// The time, for arithmetic with the `time` crate.
    pub const fn get(self) -> time::Time {
        self.0
    }
}

/// Refuses a fraction of a second, which would be lost.
impl TryFrom<time::Time> for Time {
    type Error = Fault;

    fn try_from(time: time::Time) -> Result<Self, Fault> {
        if time.nanosecond() == 0 { Ok(Self(time)) } else { Err(Fault::expected("whole seconds")) }
    }
}

impl From<Time> for time::Time {
    fn from(time: Time) -> Self {
        time.0
    }
}

impl TryFrom<String> for Time {
    type Error = Fault;

    fn try_from(text: String) -> Result<Self, Fault> {
        text.parse()
    }
}

impl FromStr for Time {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let pair = |tens: u8, ones: u8| match (tens, ones) {
            (b'0'..=b'9', b'0'..=b'9') => Ok((tens - b'0') * 10 + (ones - b'0')),
            _ => Err(NO_TIME),
        };
        match *text.as_bytes() {
            [a, b, b':', c, d] => Self::new(pair(a, b)?, pair(c, d)?, 0),
            [a, b, b':', c, d, b':', e, f] => Self::new(pair(a, b)?, pair(c, d)?, pair(e, f)?),
            _ => Err(NO_TIME),
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.0.as_hms() {
            (hour, minute, 0) => format!("{hour:02}:{minute:02}"),
            (hour, minute, second) => format!("{hour:02}:{minute:02}:{second:02}"),
        })
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

deserialize_checked!([] Time, String);

// No `format`: JSON Schema's `time` needs seconds and a zone.
inline_schema!([] Time, "Time", |generator| {
    let pattern = "^([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9])?$";
    self_checked(generator, json_schema!({"type": "string", "pattern": pattern}))
});
