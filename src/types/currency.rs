use std::fmt;
use std::str::FromStr;

use schemars::json_schema;
use serde::{Serialize, Serializer};

use crate::Fault;
use crate::schema::self_checked;
use crate::text::currencies;

/// A currency, written as its ISO 4217 code: `EUR`.
///
/// Every currency that has been legal tender since 2020 is known. Any other text fails at `schema`.
///
/// ```
/// use anteroom::types::Currency;
///
/// assert_eq!(Currency::new("EUR")?.as_str(), "EUR");
/// assert!(Currency::new("eur").is_err() && Currency::new("EUX").is_err());
/// # Ok::<(), anteroom::Fault>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Currency(&'static str);

impl Currency {
    /// Checks the code.
    ///
    /// # Errors
    ///
    /// A [`Fault`] that says what was expected.
    pub fn new(code: &str) -> Result<Self, Fault> {
        let known = currencies().iter().find(|row| row.code == code);
        known.map(|row| Self(row.code)).ok_or(Fault::expected("an ISO 4217 code, such as EUR"))
    }

    /// The code.
    pub const fn as_str(&self) -> &'static str {
        self.0
    }
}

impl TryFrom<String> for Currency {
    type Error = Fault;

    fn try_from(code: String) -> Result<Self, Fault> {
        Self::new(&code)
    }
}

impl FromStr for Currency {
    type Err = Fault;

    fn from_str(code: &str) -> Result<Self, Fault> {
        Self::new(code)
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0)
    }
}

impl Serialize for Currency {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0)
    }
}

deserialize_checked!([] Currency, String);

// No `enum`: providers limit how many such values a whole schema may hold.
inline_schema!([] Currency, "Currency", |generator| {
    let codes: Vec<_> = currencies().iter().map(|row| row.code).collect();
    let pattern = format!("^({})$", codes.join("|"));
    self_checked(generator, json_schema!({"type": "string", "pattern": pattern}))
});
