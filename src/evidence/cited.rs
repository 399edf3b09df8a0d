use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::claim::Quoted;
use super::recorder::{self, Content};
use super::stated::Stated;
use crate::decode::Marked;
use crate::schema::citation::{QUOTE, SOURCE_ID};

/// A value with the words that it rests on.
///
/// Wherever it sits in a [`Contract`](crate::Contract), checking finds the quote in the source and
/// compares the value with it, as the value's [`Stated`] says. [`decode`](crate::decode()) alone
/// has no sources, and checks neither.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cited<T> {
    /// What the model proposes.
    pub value: T,
    /// The id of one of the request's [`Sources`](crate::Sources).
    pub source_id: String,
    /// Words from that source, exactly as they stand there.
    pub quote: String,
}

impl<T: Stated + Clone + 'static> Cited<T> {
    fn claim(&self, address: Option<usize>) -> Content {
        let Self { value, source_id, quote } = recorder::holding(|| self.clone());
        Content::Cited(Box::new(Quoted { value: Box::new(value), source_id, quote, address }))
    }
}

impl<T: Serialize + Stated + Clone + 'static> Serialize for Cited<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let ticket = recorder::note_written(|| self.claim(None));
        let mut members = serializer.serialize_struct("Cited", 3)?;
        recorder::holding(|| members.serialize_field("value", &self.value))?;
        members.serialize_field(SOURCE_ID, &self.source_id)?;
        // The mark is on a member: a tagged enum or a `flatten` would swallow one on the struct.
        members.serialize_field(QUOTE, &Marked { ticket, value: &self.quote })?;
        members.end()
    }
}

impl<'de, T: Deserialize<'de> + Stated + Clone + 'static> Deserialize<'de> for Cited<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(rename = "Cited", deny_unknown_fields)]
        struct Members<T> {
            value: T,
            source_id: String,
            quote: Quote,
        }
        let Members { value, source_id, quote } =
            recorder::holding(|| Members::deserialize(deserializer))?;
        let cited = Self { value, source_id, quote: quote.text };
        recorder::note_read(|| cited.claim(quote.address));
        Ok(cited)
    }
}

/// A string that remembers where in the input it was borrowed from.
struct Quote {
    text: String,
    address: Option<usize>,
}

impl<'de> Deserialize<'de> for Quote {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Quote;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string")
            }

            fn visit_str<E>(self, text: &str) -> Result<Quote, E> {
                Ok(Quote { text: text.into(), address: None })
            }

            fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Quote, E> {
                Ok(Quote { text: text.into(), address: Some(text.as_ptr().addr()) })
            }
        }
        deserializer.deserialize_str(Visitor)
    }
}

impl<T: JsonSchema> JsonSchema for Cited<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Cited_{}", T::schema_name()).into()
    }

    fn schema_id() -> Cow<'static, str> {
        format!("anteroom::Cited<{}>", T::schema_id()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": "object",
            "properties": {
                "value": generator.subschema_for::<T>(),
                "source_id": {"type": "string"},
                "quote": {
                    "description": "The shortest passage of that source that states the value, copied exactly.",
                    "type": "string",
                },
            },
            "required": ["value", "source_id", "quote"],
            "additionalProperties": false,
        })
    }
}
