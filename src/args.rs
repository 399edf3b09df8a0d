//! A tool's arguments, checked while another library deserializes them.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::decode::Leniency;
use crate::rejection::audit::Normalization;
use crate::schema::dialect::{Dialect, translate};

/// The arguments of an existing tool, with the checks of [`decode`](crate::decode()).
///
/// Write `Parameters<Args<Search>>` in rmcp, or `type Args = Args<Search>` in rig. It decodes with
/// [`Leniency::OmittedAndAliases`], so a call that leaves an `Option` out keeps working, and its
/// schema says so. So does `""` for an `Option` whose `deserialize_with` reads that as none. The text of its error is the model's [feedback](crate::Rejection::feedback).
///
/// ```
/// #[derive(Debug, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct Search { query: String, limit: Option<u8> }
///
/// let args: anteroom::Args<Search> = serde_json::from_str(r#"{"query": "rye"}"#)?;
/// assert_eq!(args.limit, None);
///
/// let error = serde_json::from_str::<anteroom::Args<Search>>(r#"{"query": "rye", "limt": 5}"#).unwrap_err();
/// assert!(error.to_string().contains(r#""path":"/limt""#));
/// # Ok::<(), serde_json::Error>(())
/// ```
///
/// It stands for the whole arguments, read by serde_json, and not for a member. A repeated key is
/// refused only if it gets this far: rmcp and rig have kept the last one by then. The error may
/// hold a key that the model chose, so keep it out of logs. `Debug` shows no content.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Args<T> {
    /// The arguments.
    pub value: T,
    /// The leniency that they needed.
    pub normalized: &'static [Normalization],
}

/// For calling a tool from your own code. It checks nothing.
impl<T> From<T> for Args<T> {
    fn from(value: T) -> Self {
        Self { value, normalized: &[] }
    }
}

impl<T> Deref for Args<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<'de, T: Serialize + DeserializeOwned + JsonSchema + 'static> Deserialize<'de> for Args<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Box::<RawValue>::deserialize(deserializer)?;
        match Leniency::OmittedAndAliases.decode(json.get().as_bytes()) {
            Ok(decoded) => Ok(Self { value: decoded.value, normalized: decoded.normalized }),
            Err(rejection) => Err(D::Error::custom(rejection.feedback())),
        }
    }
}

impl<T: JsonSchema> JsonSchema for Args<T> {
    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn schema_id() -> Cow<'static, str> {
        format!("anteroom::Args<{}>", T::schema_id()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let whole = Leniency::Omitted.schema::<T>();
        let is_object = translate(&whole, Dialect::Mcp, true).is_ok();
        let mut schema = Schema::try_from(whole).unwrap_or_default();
        schema.remove("$schema");
        if let Some(Value::Object(definitions)) = schema.remove("$defs") {
            generator.definitions_mut().extend(definitions);
        }
        // rmcp takes no tool whose root lacks this, as that of a tagged enum does.
        if is_object && schema.get("type").is_none() {
            schema.insert("type".into(), "object".into());
        }
        schema
    }
}

impl<T> fmt::Debug for Args<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Args").field("normalized", &self.normalized).finish_non_exhaustive()
    }
}
