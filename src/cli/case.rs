//! One line of a case list.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, DeserializeOwned, Deserializer};
use serde_json::value::RawValue;

use super::output::Complaint;
use crate::contract::{Contract, Request, context_in, read_context};
use crate::decode::{Spelled, parse_spelled};

/// Bytes up to which a line is parsed into a tree, which may take eight times as much memory.
const SHORT_LINE: usize = 64 << 10;

/// Other members are ignored. A repeated one is refused, since it is not clear which was meant.
#[derive(Deserialize)]
pub(super) struct Case<'a, Text = Vec<u8>> {
    #[serde(skip)]
    pub line: usize,
    /// The response is JSON and no string, so whatever wrote the case has parsed it already.
    #[serde(skip)]
    pub is_parsed: bool,
    /// The whole line, if it is a usual one. It then holds the response.
    #[serde(skip)]
    usual: Option<Spelled<'a>>,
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
            usual: None,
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
        if let Some(case) = Self::read_usual(bytes, line) {
            return Ok(Some(case));
        }
        let text = str::from_utf8(bytes).map_err(|_| "expected text in UTF-8")?;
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

    /// A short, faultless line whose response is a string. Such a string is full of escapes, which
    /// the decoder's parser reads several times faster than serde_json.
    fn read_usual(bytes: &'a [u8], line: usize) -> Option<Self> {
        let usual = (bytes.len() <= SHORT_LINE).then(|| parse_spelled(bytes))?.ok()?;
        let (mut id, mut context, mut model, mut truth) = Default::default();
        for key in usual.tree.root().keys() {
            let json = usual.json(key.value());
            match key.name() {
                "id" => id = serde_json::from_str(json).ok()?,
                "context" => context = Some(json),
                "response" if key.value().text().is_none() => return None,
                "response_hex" => return None,
                "model" => model = serde_json::from_str(json).ok()?,
                "truth" => truth = serde_json::from_str(json).ok()?,
                _ => {}
            }
        }
        let (context, usual, response, response_hex) = (context?, Some(usual), None, None);
        Some(Self {
            line,
            is_parsed: false,
            usual,
            id,
            context,
            response,
            response_hex,
            model,
            truth,
        })
    }

    /// `read_file` gives the text of a source that the context names by its file.
    pub fn request<C: Contract<Context: DeserializeOwned>>(
        &self,
        read_file: &dyn Fn(&str) -> Result<String, Complaint>,
    ) -> Result<Request<C>, Complaint> {
        match self.usual.as_ref().and_then(|line| Some((line, line.tree.root().get("context")?))) {
            Some((line, context)) => context_in(line, context, read_file),
            None => read_context(self.context.as_bytes(), read_file),
        }
    }

    pub fn id_text(&self) -> Option<String> {
        super::results::id_text(&serde_json::from_str(self.id?.get()).ok()?)
    }

    pub fn response(&self) -> Result<Cow<'_, [u8]>, Complaint> {
        let usual = self.usual.as_ref().and_then(|line| line.tree.root().get("response")?.text());
        match (usual.map(str::as_bytes).or(self.response.as_deref()), &self.response_hex) {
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
