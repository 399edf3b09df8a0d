//! Ollama's own API.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::envelope::{BodyError, FunctionCall, Outputs, Read, object};

#[derive(Deserialize)]
struct Body<'a> {
    error: Option<IgnoredAny>,
    done: Option<bool>,
    done_reason: Option<String>,
    #[serde(borrow)]
    message: Option<Message<'a>>,
    /// The text of `/api/generate`.
    response: Option<String>,
}

#[derive(Default, Deserialize)]
struct Message<'a> {
    content: Option<String>,
    #[serde(borrow)]
    tool_calls: Option<Vec<FunctionCall<'a>>>,
}

pub(super) fn read(json: &str) -> Read {
    let body: Body = object(json)?;
    match (body.done, body.done_reason.as_deref()) {
        _ if body.error.is_some() => return Err(BodyError::Error),
        (Some(true), Some("stop")) => {}
        (_, Some("length")) => return Err(BodyError::Truncated),
        (None, None) if body.message.is_none() => return Err(BodyError::Malformed),
        _ => return Err(BodyError::Unfinished),
    }
    let Message { content, tool_calls } = body.message.unwrap_or_default();
    let calls =
        tool_calls.into_iter().flatten().map(FunctionCall::into_call).collect::<Read<_>>()?;
    Ok(Outputs { calls, texts: content.into_iter().chain(body.response).collect() })
}
