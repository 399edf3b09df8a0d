//! One choice of OpenAI's chat completions, or of a server that imitates them.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::call::ToolCall;
use super::echo::Echo;
use super::envelope::{
    Function, FunctionCall, Part, finished, is_filled, object, parse, spelled, texts,
};
use super::error::{BodyError, Read};
use super::turn::{Outputs, Stop, Turn};

#[derive(Deserialize)]
struct Choice<'a> {
    finish_reason: Option<String>,
    native_finish_reason: Option<String>,
    #[serde(borrow)]
    error: Option<&'a RawValue>,
    message: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    refusal: Option<&'a RawValue>,
    reasoning: Option<&'a RawValue>,
    reasoning_content: Option<&'a RawValue>,
    tool_calls: Option<Vec<FunctionCall<'a>>>,
    function_call: Option<Function<'a>>,
}

pub(super) fn read(json: &RawValue) -> Read<Turn> {
    let choice: Choice = object(json.get())?;
    if let Some(error) = choice.error {
        return Err(BodyError::reported(error.get()));
    }
    let stop = stop(choice.finish_reason.as_deref(), choice.native_finish_reason.as_deref());
    turn(stop, choice.message.map_or("{}", RawValue::get).into())
}

/// Whether a stop reason announces a call, if it says that the turn is finished. `native` is what the
/// model's own provider said, where a router such as OpenRouter stands between.
pub(super) fn stop(reason: Option<&str>, native: Option<&str>) -> Read<bool> {
    let failure = |reason: &str| match reason.to_ascii_lowercase().as_str() {
        "length" | "max_tokens" | "max_output_tokens" | "model_length" => {
            Some(BodyError::Truncated)
        }
        "model_context_window_exceeded" => Some(BodyError::Truncated),
        "content_filter" | "refusal" | "safety" | "recitation" | "blocklist" | "spii" => {
            Some(BodyError::Refused)
        }
        "prohibited_content" => Some(BodyError::Refused),
        "error" | "failed" => Some(BodyError::Error(None)),
        "incomplete" | "pause_turn" | "malformed_function_call" => {
            Some(BodyError::stopped_for(Some(reason)))
        }
        _ => None,
    };
    match (native.and_then(failure), reason) {
        (Some(failure), _) => Err(failure),
        (None, Some("stop" | "eos" | "eos_token")) => Ok(false),
        (None, Some("tool_calls" | "function_call")) => Ok(true),
        (None, _) => Err(reason.and_then(failure).unwrap_or(BodyError::stopped_for(reason))),
    }
}

pub(super) fn turn(stop: Read<bool>, json: String) -> Read<Turn> {
    let message: Message = object(&json).map_err(|error| stop.err().unwrap_or(error))?;
    // Some servers send an empty refusal beside every answer.
    if is_filled(message.refusal) {
        return Err(BodyError::Refused);
    }
    let stop = if stop? { Stop::ForCalls } else { Stop::Done };
    let calls = message.tool_calls.into_iter().flatten().map(FunctionCall::into_call);
    let mut calls = calls.collect::<Read<Vec<_>>>()?;
    // Some servers repeat a call in this older member, and some send it empty beside every answer.
    if let Some(Function { name, arguments }) = message.function_call
        && name.as_ref().is_some_and(|name| !name.is_empty())
    {
        let call = ToolCall::read(name, None, finished(spelled(arguments)?));
        let is_same =
            |other: &ToolCall| (other.name(), other.arguments()) == (call.name(), call.arguments());
        if !calls.iter().any(is_same) {
            calls.push(call);
        }
    }
    let texts = match message.content.map(RawValue::get) {
        None => Vec::new(),
        Some(string) if string.starts_with('"') => vec![parse(string)?],
        // Cloudflare sends a structured answer as the JSON itself.
        Some(json) if !json.starts_with('[') => vec![json.into()],
        Some(parts) => {
            let parts: Vec<Part> = parse(parts)?;
            // Mistral splits one answer around its references.
            let is_split = parts.iter().any(|part| part.r#type == "reference");
            if is_split { vec![texts(parts)?.concat()] } else { texts(parts)? }
        }
    };
    let has_reasoning = is_filled(message.reasoning) || is_filled(message.reasoning_content);
    Ok(Turn::new(Outputs { calls, texts, stop, has_reasoning }, Echo::Chat(json)))
}
