//! Anthropic's Messages API.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::call::ToolCall;
use super::echo::Echo;
use super::envelope::{finished, is_filled, object};
use super::error::{BodyError, Read};
use super::turn::{Outputs, Stop, Turn};

#[derive(Deserialize)]
struct Body<'a> {
    r#type: Option<String>,
    error: Option<IgnoredAny>,
    stop_reason: Option<String>,
    #[serde(borrow)]
    content: Option<Vec<&'a RawValue>>,
    incomplete_content: Option<Vec<IgnoredAny>>,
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
    let is_cut = body.incomplete_content.is_some_and(|blocks| !blocks.is_empty());
    turn(stop(body.stop_reason.as_deref())?, blocks, is_cut)
}

pub(super) fn stop(reason: Option<&str>) -> Read<Stop> {
    match reason {
        Some("end_turn") => Ok(Stop::Done),
        Some("tool_use") => Ok(Stop::ForCalls),
        Some("pause_turn" | "compaction") => Ok(Stop::Paused(BodyError::stopped_for(reason))),
        Some("max_tokens" | "model_context_window_exceeded") => Err(BodyError::Truncated),
        Some("refusal") => Err(BodyError::Refused),
        _ => Err(BodyError::stopped_for(reason)),
    }
}

/// Each block comes as JSON, and from a stream with the text of its input, which may not be JSON.
/// `is_cut` says that a last block was left out, because it was not complete.
pub(super) fn turn(
    stop: Stop,
    blocks: impl IntoIterator<Item = (String, Option<String>)>,
    is_cut: bool,
) -> Read<Turn> {
    if is_cut && !matches!(stop, Stop::Paused(_)) {
        return Err(BodyError::Unfinished(None));
    }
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
                let call = ToolCall::read(block.name, block.id, input);
                outputs.calls.push(call.in_namespace(block.toolset_name));
            }
            "thinking" | "redacted_thinking" => outputs.has_reasoning = true,
            // The next model goes on with the text of the one that declined, and makes its own calls.
            "fallback" => {
                outputs.calls.clear();
                is_split = true;
            }
            // Text before a tool that the server ran is commentary.
            kind if kind.ends_with("_tool_use") || kind.ends_with("_tool_result") => {
                outputs.texts.clear();
                is_split = true;
            }
            _ => {}
        }
        echo.push(json);
    }
    // A tool's input is only promised to be whole when the turn stopped for it.
    if stop != Stop::ForCalls && !outputs.calls.is_empty() {
        return Err(BodyError::Unfinished(None));
    }
    // An answer that draws on documents or on a server's tool is split where its citations change.
    if is_split {
        outputs.texts = vec![outputs.texts.concat()];
    }
    Ok(Turn::new(Outputs { stop, ..outputs }, Echo::Blocks(echo)))
}
