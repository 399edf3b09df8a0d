//! Ollama's own API.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::echo::Echo;
use super::envelope::{FunctionCall, is_filled, object};
use super::error::{BodyError, Read};
use super::turn::{Outputs, Turn};

#[derive(Deserialize)]
struct Body<'a> {
    error: Option<IgnoredAny>,
    done: Option<bool>,
    done_reason: Option<String>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
    /// The text of `/api/generate`.
    response: Option<&'a RawValue>,
    thinking: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Message<'a> {
    content: Option<String>,
    #[serde(borrow)]
    thinking: Option<&'a RawValue>,
    tool_calls: Option<Vec<FunctionCall<'a>>>,
}

pub(super) fn read(json: &str) -> Read<Turn> {
    let body: Body = object(json)?;
    if body.error.is_some() {
        return Err(BodyError::reported(json));
    }
    let message = match body.message {
        Some(message) => message.get().into(),
        None if body.done.is_none() && body.done_reason.is_none() => {
            return Err(BodyError::Malformed);
        }
        None => {
            let [content, thinking] =
                [body.response, body.thinking].map(|text| text.map_or("null", RawValue::get));
            format!(r#"{{"content":{content},"thinking":{thinking}}}"#)
        }
    };
    stop(body.done == Some(true), body.done_reason.as_deref())?;
    turn(message)
}

pub(super) fn stop(is_done: bool, reason: Option<&str>) -> Read<()> {
    match reason {
        Some("stop") if is_done => Ok(()),
        Some("length") => Err(BodyError::Truncated),
        _ => Err(BodyError::stopped_for(reason)),
    }
}

pub(super) fn turn(message: String) -> Read<Turn> {
    let Message { content, thinking, tool_calls } = object(&message)?;
    let outputs = Outputs {
        calls: tool_calls
            .into_iter()
            .flatten()
            .map(FunctionCall::into_call)
            .collect::<Read<_>>()?,
        texts: Vec::from_iter(content),
        has_reasoning: is_filled(thinking),
        ..Outputs::default()
    };
    Ok(Turn::new(outputs, Echo::Ollama(message)))
}
