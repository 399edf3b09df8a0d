//! The JSON Schema of a type. It is exported for the model, and the decoder keeps an outline of it.

mod bounds;
mod cache;
pub(crate) mod citation;
mod close;
mod describe;
pub(crate) mod dialect;
mod document;
mod outline;
mod reader;
mod shape;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

pub(crate) use self::bounds::{BoundSource, Format, Rule, Unit, self_checked};
pub(crate) use self::cache::ByType;
use self::close::Omission;
pub(crate) use self::document::VERSION_TITLE;
pub(crate) use self::outline::{Outline, Tag};
pub(crate) use self::shape::{Member, Shape, ShapeId};

/// The JSON Schema (draft 2020-12) of what [`decode`](crate::decode()) accepts as a `T`.
///
/// Unlike the output of schemars alone, every struct is closed, a member is required unless it has
/// `skip_serializing_if`, and every integer has its type's bounds. Members keep their declared order.
///
/// ```
/// #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct Search { query: String, limit: Option<u8> }
///
/// let schema = anteroom::schema::<Search>();
/// assert_eq!(schema["required"], serde_json::json!(["query", "limit"]));
/// assert_eq!(schema["additionalProperties"], false);
/// ```
pub fn schema<T: JsonSchema>() -> Value {
    close::export::<T>(SchemaSettings::draft2020_12(), Omission::Refused)
}

/// [`schema`] for a leniency that lets members be left out.
pub(crate) fn with_omissions<T: JsonSchema>() -> Value {
    close::export::<T>(SchemaSettings::draft2020_12(), Omission::Allowed)
}
