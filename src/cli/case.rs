//! One line of a case list.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer};
use serde_json::value::RawValue;

use super::output::Complaint;

/// Other members are ignored. A repeated one is refused, since it is not clear which was meant.
#[derive(Deserialize)]
pub(super) struct Case<'a, Text = Vec<u8>> {
    #[serde(skip)]
    pub line: usize,
    /// The response is JSON and no string, so whatever wrote the case has parsed it already.
    #[serde(skip)]
    pub is_parsed: bool,
    #[serde(borrow)]
    pub id: Option<&'a RawValue>,
    #[serde(borrow, deserialize_with = "json")]
    pub context: &'a str,
    response: Option<Text>,
    /// In place of `response`, for bytes that are not UTF-8.
    response_hex: Option<String>,
    #[serde(borrow)]
    pub model: Option<&'a RawValue>,
    #[serde(borrow)]
    pub truth: Option<&'a RawValue>,
}

fn json<'a, D: Deserializer<'a>>(deserializer: D) -> Result<&'a str, D::Error> {
    <&RawValue>::deserialize(deserializer).map(RawValue::get)
}

impl<'a, Text> Case<'a, Text> {
    fn finish(self, line: usize, bytes: fn(Text) -> Vec<u8>) -> Case<'a> {
        let Self { id, context, response, response_hex, model, truth, .. } = self;
        Case {
            line,
            is_parsed: false,
            id,
            context,
            response: response.map(bytes),
            response_hex,
            model,
            truth,
        }
    }
}

impl<'a> Case<'a> {
    /// The case on a line, or `None` if the line is blank.
    pub fn read(bytes: &'a [u8], line: usize) -> Result<Option<Self>, Complaint> {
        let text = simdutf8::basic::from_utf8(bytes).map_err(|_| "expected text in UTF-8")?;
        let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}');
        if text.is_empty() {
            return Ok(None);
        }
        if !text.starts_with('{') {
            return Err("expected a whole case on each line, as one JSON object".into());
        }
        let case = serde_json::from_str::<Case<Bytes>>(text)
            .map(|case| case.finish(line, |bytes| bytes.0));
        let case = case.or_else(|error| {
            let case = serde_json::from_str::<Case<&RawValue>>(text)?;
            let is_parsed = case.response.is_some_and(|json| json.get().starts_with('{'));
            is_parsed
                .then(|| Case { is_parsed, ..case.finish(line, |json| json.get().into()) })
                .ok_or(error)
        });
        case.map(Some).map_err(|error| match error.is_eof() {
            true => "expected a whole case on each line, but this one breaks off".into(),
            false => error.to_string().replace(" at line 1 column", " at column"),
        })
    }

    pub fn id_text(&self) -> Option<String> {
        super::results::id_text(&serde_json::from_str(self.id?.get()).ok()?)
    }

    pub fn response(&self) -> Result<Cow<'_, [u8]>, Complaint> {
        match (self.response.as_deref(), &self.response_hex) {
            (Some(bytes), None) => Ok(Cow::Borrowed(bytes)),
            (None, Some(hex)) => Ok(hex::decode(hex.as_bytes())
                .map_err(|_| "response_hex: expected pairs of hexadecimal digits")?
                .into()),
            _ => Err("expected either \"response\" or \"response_hex\", as a string".into()),
        }
    }
}

/// A string's bytes. Half a surrogate pair in it is the model's fault, and must reach the check.
struct Bytes(Vec<u8>);

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl de::Visitor<'_> for Visitor {
            type Value = Bytes;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("the response as a string or an object")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Bytes, E> {
                Ok(Bytes(bytes.to_vec()))
            }
        }
        deserializer.deserialize_bytes(Visitor)
    }
}
