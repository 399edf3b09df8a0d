//! The opt-in for types that were written for serde_json.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::lenient::{self, Completed, Wanted};
use super::limits::Limits;
use super::parsed::{Decoded, respell};
use crate::rejection::Rejection;

/// Whether a response may leave members out, and use the names in `#[serde(alias)]`.
///
/// Nothing else becomes lenient. An unknown member, one member under two of its names, and a value
/// out of bounds are still refused. For a contract, set [`Contract::LENIENCY`](crate::Contract::LENIENCY).
///
/// ```
/// use anteroom::{Leniency, audit::Normalization};
///
/// #[derive(Debug, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct Search {
///     #[serde(alias = "q")]
///     query: String,
///     site: Option<String>,
/// }
///
/// let decoded = Leniency::Omitted.decode::<Search>(br#"{"query": "rye"}"#)?;
/// assert_eq!((decoded.value.site, decoded.normalized), (None, &[Normalization::OmittedMember][..]));
/// assert_eq!(Leniency::Omitted.schema::<Search>()["required"], serde_json::json!(["query"]));
///
/// assert!(Leniency::Omitted.decode::<Search>(br#"{"q": "rye"}"#).is_err());
/// assert!(Leniency::OmittedAndAliases.decode::<Search>(br#"{"q": "rye"}"#).is_ok());
/// # Ok::<(), anteroom::Rejection>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Leniency {
    /// Every member is sent, under its declared name.
    #[default]
    Strict,
    /// An `Option` may be left out, and so may a member with `#[serde(default)]`. An `Option` may also
    /// be a blank string, if its own `deserialize_with` reads that as none.
    Omitted,
    /// A member or a variant may go by an alias.
    Aliases,
    /// Both.
    OmittedAndAliases,
}

impl Leniency {
    /// [`decode`](crate::decode()) with this leniency, and a record of what the response needed.
    ///
    /// # Errors
    ///
    /// As for [`decode`](crate::decode()). A finding's path has the declared name, not an alias.
    pub fn decode<T>(self, bytes: &[u8]) -> Result<Decoded<T>, Rejection>
    where
        T: Serialize + DeserializeOwned + JsonSchema + 'static,
    {
        self.decode_within(bytes, &Limits::DEFAULT)
    }

    /// [`decode_value`](crate::decode_value) with this leniency.
    ///
    /// # Errors
    ///
    /// As for [`decode`](Self::decode).
    pub fn decode_value<T>(self, value: &Value) -> Result<Decoded<T>, Rejection>
    where
        T: Serialize + DeserializeOwned + JsonSchema + 'static,
    {
        self.decode(&respell(value, &Limits::DEFAULT)?)
    }

    /// [`decode`](Self::decode) under other limits. They also hold with the defaults filled in.
    ///
    /// # Errors
    ///
    /// As for [`decode`](Self::decode).
    pub fn decode_within<T>(self, bytes: &[u8], limits: &Limits) -> Result<Decoded<T>, Rejection>
    where
        T: Serialize + DeserializeOwned + JsonSchema + 'static,
    {
        let (value, normalized) = match self.complete::<T>(bytes, limits)? {
            Some(Completed { value: Some(value), steps, .. }) => (value, steps),
            Some(Completed { json, steps, .. }) => (limits.decode(json.as_bytes())?, steps),
            None => (limits.decode(bytes)?, &[][..]),
        };
        Ok(Decoded { value, normalized })
    }

    /// [`schema`](crate::schema()), in which a member that may be left out is not required. It names
    /// no alias, so a model is asked for the declared names.
    pub fn schema<T: JsonSchema>(self) -> Value {
        if self.allows_omitted() {
            crate::schema::with_omissions::<T>()
        } else {
            crate::schema::<T>()
        }
    }

    pub(crate) const fn allows_omitted(self) -> bool {
        matches!(self, Self::Omitted | Self::OmittedAndAliases)
    }

    /// The response as the strict decoder is to see it, if that is not as it stands.
    #[inline]
    pub(crate) fn complete<T>(
        self,
        bytes: &[u8],
        limits: &Limits,
    ) -> Result<Option<Completed<T>>, Rejection>
    where
        T: Serialize + DeserializeOwned + JsonSchema + 'static,
    {
        self.wanted().map_or(Ok(None), |wanted| lenient::complete(bytes, wanted, limits))
    }

    /// The form in which two attempts are compared, if that is not as they stand.
    pub(crate) fn condense<T>(self, bytes: &[u8], limits: &Limits) -> Option<String>
    where
        T: Serialize + DeserializeOwned + JsonSchema + 'static,
    {
        lenient::condense::<T>(bytes, self.wanted()?, limits)
    }

    #[inline]
    fn wanted(self) -> Option<Wanted> {
        let aliases = matches!(self, Self::Aliases | Self::OmittedAndAliases);
        (self != Self::Strict).then_some(Wanted { omitted: self.allows_omitted(), aliases })
    }
}
