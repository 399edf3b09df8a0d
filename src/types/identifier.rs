use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

/// An IBAN, a tax number or any other code whose spaces only group it. In JSON it is just the `T`.
///
/// When it is [`Cited`](crate::Cited), it must stand whole in its quote, as a
/// [`Verbatim`](super::Verbatim) must, but either may have spaces where the other has none. The text
/// is kept as it was written, and two identifiers that differ only in spaces are equal.
///
/// ```
/// use anteroom::types::Identifier;
///
/// let iban: Identifier = anteroom::decode(br#""DE02 1203 0000 0000 2020 51""#)?;
/// assert_eq!(iban, Identifier("DE02120300000000202051".into()));
/// assert_eq!(iban.compact(), "DE02120300000000202051");
/// # Ok::<(), anteroom::Rejection>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Identifier<T = String>(pub T);

impl<T: AsRef<str>> Identifier<T> {
    /// The text with no whitespace.
    pub fn compact(&self) -> String {
        self.characters().collect()
    }

    fn characters(&self) -> impl Iterator<Item = char> {
        self.0.as_ref().chars().filter(|c| !c.is_whitespace())
    }
}

impl<T: AsRef<str>> PartialEq for Identifier<T> {
    fn eq(&self, other: &Self) -> bool {
        self.characters().eq(other.characters())
    }
}

impl<T: AsRef<str>> Eq for Identifier<T> {}

impl<T: AsRef<str>> Hash for Identifier<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.compact().hash(state);
    }
}

impl<T> std::ops::Deref for Identifier<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

inline_schema!([T: schemars::JsonSchema] Identifier<T>, T::schema_name(), |generator| {
    generator.subschema_for::<T>()
});
