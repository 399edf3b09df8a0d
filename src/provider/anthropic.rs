//! Anthropic's Messages API.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::call::ToolCall;
use super::echo::Echo;
use super::envelope::{finished, is_filled, object};
use super::error::{BodyError, Read};
use super::turn::{Outputs, Turn};

#[derive(Deserialize)]
struct Body<'a> {
    r#type: Option<String>,
    error: Option<IgnoredAny>,
    stop_reason: Option<String>,
    #[serde(borrow)]
    content: Option<Vec<&'a RawValue>>,
}

#[derive(Deserialize)]
struct Block<'a> {
    r#type: String,
    text: Option<String>,
    id: Option<String>,
    name: Option<String>,
    toolset_name: Option<String>,
    #[serde(borrow)]
    input: Option<&'a RawValue>,
    citations: Option<&'a RawValue>,
}

pub(super) fn read(json: &str) -> Read<Turn> {
    let body: Body = object(json)?;
    if body.error.is_some() || body.r#type.as_deref() == Some("error") {
        return Err(BodyError::reported(json));
    }
    if body.stop_reason.is_none() && body.content.is_none() {
        return Err(BodyError::Malformed);
    }
    let blocks = body.content.into_iter().flatten().map(|block| (block.get().into(), None));
    turn(stop(body.stop_reason.as_deref())?, blocks)
}

/// Whether a stop reason announces a call, if it says that the turn is finished.
pub(super) fn stop(reason: Option<&str>) -> Read<bool> {
    match reason {
        Some("end_turn") => Ok(false),
        Some("tool_use") => Ok(true),
        Some("max_tokens" | "model_context_window_exceeded") => Err(BodyError::Truncated),
        Some("refusal") => Err(BodyError::Refused),
        _ => Err(BodyError::stopped_for(reason)),
    }
}

/// Each block comes as JSON, and from a stream with the text of its input, which may not be JSON.
pub(super) fn turn(
    announces_call: bool,
    blocks: impl IntoIterator<Item = (String, Option<String>)>,
) -> Read<Turn> {
    let (mut outputs, mut echo, mut is_split) = (Outputs::default(), Vec::new(), false);
    for (json, streamed_input) in blocks {
        let block: Block = object(&json)?;
        match block.r#type.as_str() {
            "text" => {
                is_split |= is_filled(block.citations);
                outputs.texts.extend(block.text);
            }
            "tool_use" => {
                let input = streamed_input.or_else(|| block.input.map(|input| input.get().into()));
                let input = finished(input.unwrap_or_default());
                let mut call = ToolCall::read(block.name, block.id, input);
                call.namespace = block.toolset_name;
                outputs.calls.push(call);
            }
            "thinking" | "redacted_thinking" => outputs.has_reasoning = true,
            // What came before is from a model that declined, or is commentary on the way to a tool.
            "fallback" => outputs = Outputs::default(),
            kind if kind.ends_with("_tool_use") || kind.ends_with("_tool_result") => {
                outputs.texts.clear();
                is_split = true;
            }
            _ => {}
        }
        echo.push(json);
    }
    // A tool's input is only promised to be whole when the turn stopped for it.
    if !announces_call && !outputs.calls.is_empty() {
        return Err(BodyError::Unfinished(None));
    }
    // An answer that draws on documents or on a server's tool is split where its citations change.
    if is_split {
        outputs.texts = vec![outputs.texts.concat()];
    }
    Ok(Turn::new(Outputs { announces_call, ..outputs }, Echo::Blocks(echo)))
}
