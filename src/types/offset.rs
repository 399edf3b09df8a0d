use std::fmt;
use std::str::FromStr;

use schemars::json_schema;
use serde::{Serialize, Serializer};

use crate::Fault;
use crate::schema::self_checked;

const NO_OFFSET: Fault = Fault::expected("an offset from UTC of up to 14:59, as +HH:MM or -HH:MM");

/// How far a clock is ahead of UTC, written as `+01:00` or `-05:00`. A [`Source`](crate::evidence::Source) may have one.
///
/// ```
/// use anteroom::types::Offset;
///
/// assert_eq!("-03:30".parse::<Offset>()?, Offset::from_minutes(-210)?);
/// assert!("EST".parse::<Offset>().is_err());
/// # Ok::<(), anteroom::Fault>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Offset(i16);

impl Offset {
    /// `+00:00`.
    pub const UTC: Self = Self(0);

    /// Checks so many minutes east of UTC.
    ///
    /// # Errors
    ///
    /// A [`Fault`] that says what was expected.
    pub fn from_minutes(minutes: i32) -> Result<Self, Fault> {
        i16::try_from(minutes)
            .ok()
            .filter(|it| it.unsigned_abs() < 15 * 60)
            .map(Self)
            .ok_or(NO_OFFSET)
    }

    /// The minutes east of UTC.
    pub const fn minutes(self) -> i16 {
        self.0
    }
}

impl TryFrom<String> for Offset {
    type Error = Fault;

    fn try_from(text: String) -> Result<Self, Fault> {
        text.parse()
    }
}

impl FromStr for Offset {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let (sign, size) = match text.split_at_checked(1) {
            Some(("+", size)) if size.len() == 5 => (1, size),
            Some(("-", size)) if size.len() == 5 => (-1, size),
            _ => return Err(NO_OFFSET),
        };
        let size = size.parse::<super::Time>().map_err(|_| NO_OFFSET)?.get();
        Self::from_minutes(sign * (i32::from(size.hour()) * 60 + i32::from(size.minute())))
    }
}

impl fmt::Display for Offset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, size) = (if self.0 < 0 { '-' } else { '+' }, self.0.unsigned_abs());
        f.pad(&format!("{sign}{:02}:{:02}", size / 60, size % 60))
    }
}

impl Serialize for Offset {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

deserialize_checked!([] Offset, String);

inline_schema!([] Offset, "Offset", |generator| {
    self_checked(generator, json_schema!({"type": "string", "pattern": "^[+-](0[0-9]|1[0-4]):[0-5][0-9]$"}))
});
