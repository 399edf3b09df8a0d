//! What the providers' response bodies have in common.
//!
//! Envelopes are read with derived structs, which pass over unknown members and refuse a known one
//! that is repeated.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::call::ToolCall;
use super::error::{BodyError, MAX_BYTES, Read};
use crate::decode::Limits;
use crate::rejection::Rejection;

pub(super) fn open(body: &[u8]) -> Result<&str, Rejection> {
    Limits::DEFAULT.with_max_bytes(MAX_BYTES).admit(body)?;
    // A body that an operator saved may have gained a byte order mark. The model did not write it.
    let text = str::from_utf8(body).map_err(|_| BodyError::Malformed)?;
    Ok(text.strip_prefix('\u{FEFF}').unwrap_or(text))
}

pub(super) fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Read<T> {
    serde_json::from_str(json).map_err(|_| BodyError::Malformed)
}

/// Reads an object. A derived struct would also take an array, member by member.
pub(super) fn object<'a, T: Deserialize<'a>>(json: &'a str) -> Read<T> {
    if json.trim_ascii_start().starts_with('{') { parse(json) } else { Err(BodyError::Malformed) }
}

/// Whether `text` is one whole JSON object.
pub(super) fn is_object(text: &str) -> bool {
    object::<&RawValue>(text).is_ok()
}

/// Whether a member is there, and is more than an empty string or list.
pub(super) fn is_filled(member: Option<&RawValue>) -> bool {
    member.is_some_and(|json| !matches!(json.get(), r#""""# | "[]"))
}

/// The one choice or candidate, once none of them has failed.
pub(super) fn only<T>(alternatives: impl IntoIterator<Item = Read<T>>) -> Read<T> {
    let mut all = alternatives.into_iter().collect::<Read<Vec<_>>>()?;
    let last = all.pop().ok_or(BodyError::NoOutput)?;
    if all.is_empty() { Ok(last) } else { Err(BodyError::Several) }
}

/// A function's name and arguments, as OpenAI's chat completions and Ollama nest them.
#[derive(Default, Deserialize)]
pub(super) struct Function<'a> {
    pub name: Option<String>,
    #[serde(borrow, alias = "input")]
    pub arguments: Option<&'a RawValue>,
}

impl Function<'_> {
    /// Some servers send every form of call, and leave those that are not meant empty.
    pub fn is_used(&self) -> bool {
        self.name.as_ref().is_some_and(|name| !name.is_empty()) || is_filled(self.arguments)
    }
}

#[derive(Deserialize)]
pub(super) struct FunctionCall<'a> {
    id: Option<String>,
    #[serde(borrow)]
    function: Option<Function<'a>>,
    custom: Option<Function<'a>>,
}

impl FunctionCall<'_> {
    pub fn into_call(self) -> Read<ToolCall> {
        let (function, is_custom) = match (self.function, self.custom.filter(Function::is_used)) {
            (Some(function), Some(_)) if function.is_used() => return Err(BodyError::Several),
            (_, Some(custom)) => (custom, true),
            (Some(function), None) => (function, false),
            (None, None) => return Err(BodyError::Malformed),
        };
        let arguments = spelled(function.arguments)?;
        let arguments = if is_custom { arguments } else { finished(arguments) };
        let mut call = ToolCall::read(function.name, self.id, arguments);
        call.is_custom = is_custom;
        Ok(call)
    }
}

/// Arguments that are JSON in a string, or, from some servers, the JSON itself.
pub(super) fn spelled(arguments: Option<&RawValue>) -> Read<String> {
    match arguments.map_or("", RawValue::get) {
        string if string.starts_with('"') => parse(string),
        json => Ok(json.into()),
    }
}

/// The arguments of a finished call. For a tool without parameters, servers send nothing or `null`.
pub(super) fn finished(arguments: String) -> String {
    if matches!(arguments.trim_ascii(), "" | "null") { "{}".into() } else { arguments }
}

/// One part of a message's content, in either of OpenAI's APIs.
#[derive(Deserialize)]
pub(super) struct Part {
    pub r#type: String,
    text: Option<String>,
}

pub(super) fn texts(parts: Vec<Part>) -> Read<Vec<String>> {
    let text = |part: Part| match part.r#type.as_str() {
        "refusal" => Some(Err(BodyError::Refused)),
        "output_text" | "text" => part.text.map(Ok),
        _ => None,
    };
    parts.into_iter().filter_map(text).collect()
}

/// A list of at most `MAX` items. An item takes a hundred times the memory of the `{}` that can spell it, so
/// the limit on bytes alone would allow gigabytes.
pub(super) struct Few<T, const MAX: usize = 1024>(pub Vec<T>);

/// Choices or candidates. OpenAI's `n` goes up to 128, and Gemini's `candidateCount` to 8.
pub(super) type Alternatives<T> = Few<T, 128>;

impl<T, const MAX: usize> IntoIterator for Few<T, MAX> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'de, T: Deserialize<'de>, const MAX: usize> Deserialize<'de> for Few<T, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Items::<T, MAX>(PhantomData)).map(Self)
    }
}

struct Items<T, const MAX: usize>(PhantomData<T>);

impl<'de, T: Deserialize<'de>, const MAX: usize> Visitor<'de> for Items<T, MAX> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at most {MAX} items")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Vec<T>, A::Error> {
        // Nearly every such list has one item.
        let mut items = Vec::with_capacity(1);
        while let Some(item) = seq.next_element()? {
            if items.len() == MAX {
                return Err(A::Error::invalid_length(MAX + 1, &self));
            }
            items.push(item);
        }
        Ok(items)
    }
}
