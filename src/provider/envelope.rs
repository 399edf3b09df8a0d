//! What the providers' response bodies have in common.
//!
//! Envelopes are read with derived structs, which pass over unknown members and refuse a known one
//! that is repeated. A provider's own error text is never kept: it may quote the prompt.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Provider, ToolCall};
use crate::decode::Limits;
use crate::rejection::{Rejection, Stage, code};

#[derive(Default)]
pub(super) struct Outputs {
    pub calls: Vec<ToolCall>,
    pub texts: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) enum BodyError {
    Truncated,
    Refused,
    Error,
    Malformed,
    NoOutput,
    Several,
    Unfinished,
}

pub(super) type Read<T = Outputs> = Result<T, BodyError>;

impl From<BodyError> for Rejection {
    fn from(failure: BodyError) -> Self {
        let (code, message) = match failure {
            BodyError::Truncated => {
                (code::TRUNCATED, "the answer was cut off at a limit; allow more output tokens")
            }
            BodyError::Refused => {
                (code::REFUSED, "the model refused, or a content filter stopped it")
            }
            BodyError::Error => (code::PROVIDER_ERROR, "the provider reported an error"),
            BodyError::Malformed => (
                code::PROVIDER_ERROR,
                "expected one complete JSON response body of this provider, not a stream or other text",
            ),
            BodyError::NoOutput => (
                code::NO_OUTPUT,
                "expected an answer, or the tool call that the stop reason announces",
            ),
            BodyError::Several => {
                (code::SEVERAL_OUTPUTS, "expected one answer, but the response has several")
            }
            BodyError::Unfinished => {
                (code::UNFINISHED, "expected a stop reason that says the answer is finished")
            }
        };
        Self::whole(Stage::Generation, code, message)
    }
}

/// Errors and stop reasons that providers document. Naming one of these repeats no content.
const KNOWN_CAUSES: &str = "invalid_api_key authentication_error permission_error billing_error insufficient_quota \
    rate_limit_exceeded rate_limit_error overloaded_error timeout_error context_length_exceeded model_not_found \
    not_found_error invalid_prompt invalid_request_error server_error api_error UNAUTHENTICATED PERMISSION_DENIED \
    RESOURCE_EXHAUSTED INVALID_ARGUMENT NOT_FOUND UNAVAILABLE INTERNAL schema_enforcement_failed pause_turn \
    stop_sequence server_timeout MALFORMED_FUNCTION_CALL MALFORMED_RESPONSE UNEXPECTED_TOOL_CALL cancelled queued \
    in_progress abort repetition";

impl BodyError {
    pub fn explained(self, body: &str) -> Rejection {
        let mut rejection = Rejection::from(self);
        let cause = || KNOWN_CAUSES.split(' ').find(|cause| body.contains(&format!("\"{cause}\"")));
        if let Some(cause) = matches!(self, Self::Error | Self::Unfinished).then(cause).flatten() {
            rejection
                .findings_mut()
                .iter_mut()
                .for_each(|finding| finding.append(&format!("the body says {cause}")));
        }
        rejection
    }
}

pub(super) fn open(body: &[u8]) -> Result<&str, Rejection> {
    Limits::DEFAULT.with_max_bytes(Provider::MAX_BODY_BYTES).admit(body)?;
    // A body that an operator saved may have gained a byte order mark. The model did not write it.
    let text = str::from_utf8(body).map_err(|_| BodyError::Malformed)?;
    Ok(text.strip_prefix('\u{FEFF}').unwrap_or(text))
}

/// Reads an object. A derived struct would also take an array, member by member.
pub(super) fn object<'a, T: Deserialize<'a>>(json: &'a str) -> Read<T> {
    let is_object = json.trim_start().starts_with('{');
    is_object.then(|| serde_json::from_str(json).ok()).flatten().ok_or(BodyError::Malformed)
}

/// The one choice or candidate, once none of them has failed.
pub(super) fn only(alternatives: impl IntoIterator<Item = Read>) -> Read {
    let mut all = alternatives.into_iter().collect::<Read<Vec<_>>>()?;
    let last = all.pop().ok_or(BodyError::NoOutput)?;
    if all.is_empty() { Ok(last) } else { Err(BodyError::Several) }
}

/// A function's name and arguments, as OpenAI's chat completions and Ollama nest them.
#[derive(Deserialize)]
pub(super) struct Function<'a> {
    pub name: Option<String>,
    #[serde(borrow, alias = "input")]
    pub arguments: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub(super) struct FunctionCall<'a> {
    id: Option<String>,
    #[serde(borrow, alias = "custom")]
    function: Function<'a>,
}

impl FunctionCall<'_> {
    pub fn into_call(self) -> Read<ToolCall> {
        spelled_call(self.function.name, self.id, self.function.arguments)
    }
}

/// A call whose arguments are JSON in a string, or, from some servers, the JSON itself.
pub(super) fn spelled_call(
    name: Option<String>,
    id: Option<String>,
    arguments: Option<&RawValue>,
) -> Read<ToolCall> {
    let mut call = call(name, id, arguments);
    if call.arguments.starts_with('"') {
        let text: String =
            serde_json::from_str(&call.arguments).map_err(|_| BodyError::Malformed)?;
        // A tool without parameters may be called with an empty string.
        call.arguments = if text.is_empty() { "{}".into() } else { text };
    }
    Ok(call)
}

pub(super) fn call(
    name: Option<String>,
    id: Option<String>,
    arguments: Option<&RawValue>,
) -> ToolCall {
    ToolCall {
        name: name.unwrap_or_default(),
        id,
        arguments: arguments.map_or("{}", RawValue::get).into(),
    }
}
