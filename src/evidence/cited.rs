use std::borrow::Cow;
use std::cell::RefCell;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use super::Stated;
use crate::decode::QUOTE_MARK;

/// A value with the words that it rests on.
///
/// Wherever it sits in a [`Contract`](crate::Contract), checking finds the quote in the source and
/// compares the value with it, as the value's [`Stated`] says. [`decode`](crate::decode()) alone
/// has no sources, and checks neither.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cited<T> {
    /// What the model proposes.
    pub value: T,
    /// The id of one of the request's [`Sources`](crate::Sources).
    pub source_id: String,
    /// Words from that source, exactly as they stand there.
    pub quote: String,
}

pub(crate) type Gathered = Cited<Box<dyn Stated>>;

thread_local! {
    /// Where each `Cited` leaves a copy of itself during `gather`. serde's traversal is the only one
    /// that every contract already has, and it cannot carry a trait object through a serializer.
    static GATHERING: RefCell<Option<Vec<Gathered>>> = const { RefCell::new(None) };
}

/// Every `Cited` inside a value, in the order in which it serializes.
pub(crate) fn gather(value: &impl Serialize) -> Option<Vec<Gathered>> {
    /// Ends the gathering even if a contract's own `Serialize` panics.
    struct Restore(Option<Vec<Gathered>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            GATHERING.set(self.0.take());
        }
    }
    let _restore = Restore(GATHERING.replace(Some(Vec::new())));
    serde_json::to_writer(std::io::sink(), value).ok()?;
    GATHERING.take()
}

impl<T: Serialize + Stated + Clone + 'static> Serialize for Cited<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // The mark is on the member: a tagged enum or a `flatten` would swallow one on the struct.
        struct Quote<'a>(&'a str);
        impl Serialize for Quote<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_newtype_struct(QUOTE_MARK, self.0)
            }
        }
        let mut members = serializer.serialize_struct("Cited", 3)?;
        members.serialize_field("value", &self.value)?;
        members.serialize_field("source_id", &self.source_id)?;
        members.serialize_field("quote", &Quote(&self.quote))?;
        if GATHERING.with_borrow(Option::is_some) {
            let Self { value, source_id, quote } = self.clone();
            let copy: Gathered = Cited { value: Box::new(value), source_id, quote };
            GATHERING.with_borrow_mut(|all| all.get_or_insert_default().push(copy));
        }
        members.end()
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
