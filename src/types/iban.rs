use std::fmt;
use std::str::FromStr;

use schemars::json_schema;
use serde::Serialize;

use super::Identifier;
use crate::Fault;
use crate::schema::self_checked;

/// An international bank account number: two capitals, two digits, and 11 to 30 capitals or digits.
///
/// Single spaces may group it, and do not count. It is [found](struct@crate::Found) in any grouping, also over
/// a line break. Wrong check digits are no fault of shape, since a source may really print them: ask
/// [`has_valid_digits`](Self::has_valid_digits) in your rules, and flag or refuse as you see fit.
///
/// ```
/// use anteroom::types::Iban;
///
/// let iban: Iban = "DE02 1203 0000 0000 2020 51".parse()?;
/// assert_eq!(iban.compact(), "DE02120300000000202051");
/// assert!(iban.has_valid_digits());
/// assert!(!"DE02120300000000202052".parse::<Iban>()?.has_valid_digits());
/// assert!("DE02 1203".parse::<Iban>().is_err());
/// # Ok::<(), anteroom::Fault>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub struct Iban(Identifier);

impl Iban {
    /// Checks the shape.
    ///
    /// # Errors
    ///
    /// A [`Fault`] that says what was expected.
    pub fn new(text: impl Into<String>) -> Result<Self, Fault> {
        let text = text.into();
        let is_part = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit();
        let has_shape = match text.as_bytes() {
            [b'A'..=b'Z', b'A'..=b'Z', b'0'..=b'9', b'0'..=b'9', rest @ ..] => {
                let parts = || rest.iter().copied().filter(|&byte| byte != b' ');
                (11..=30).contains(&parts().count()) && parts().all(is_part)
            }
            _ => false,
        };
        let is_iban = has_shape && !text.contains("  ") && !text.ends_with(' ');
        let expected = "an IBAN: two capitals, two digits, and 11 to 30 capitals or digits";
        is_iban.then_some(Self(Identifier(text))).ok_or(Fault::expected(expected))
    }

    /// As it was written.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// With no spaces.
    pub fn compact(&self) -> String {
        self.0.compact()
    }

    /// Whether its check digits fit, by ISO 7064. That shows a misread or mistyped character, and not
    /// that the account exists or whose it is.
    pub fn has_valid_digits(&self) -> bool {
        let (head, rest) = self.as_str().split_at_checked(4).unwrap_or_default();
        modulo_97(modulo_97(0, rest), head) == 1
    }
}

/// Carries a remainder on over some more letters and digits.
pub(crate) fn modulo_97(remainder: u32, group: &str) -> u32 {
    let digits = group.chars().filter_map(|c| c.to_digit(36));
    digits.fold(remainder, |sum, digit| (sum * if digit < 10 { 10 } else { 100 } + digit) % 97)
}

impl TryFrom<String> for Iban {
    type Error = Fault;

    fn try_from(text: String) -> Result<Self, Fault> {
        Self::new(text)
    }
}

impl FromStr for Iban {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        Self::new(text)
    }
}

impl fmt::Display for Iban {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

deserialize_checked!([] Iban, String);

inline_schema!([] Iban, "Iban", |generator| {
    let pattern = "^[A-Z]{2}[0-9]{2}( ?[A-Z0-9]){11,30}$";
    self_checked(generator, json_schema!({"type": "string", "pattern": pattern}))
});
