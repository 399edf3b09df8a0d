//! Anthropic's Messages API.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::envelope::{BodyError, Outputs, Read, call, object};

#[derive(Deserialize)]
struct Body<'a> {
    r#type: Option<String>,
    error: Option<IgnoredAny>,
    stop_reason: Option<String>,
    #[serde(borrow)]
    content: Option<Vec<Block<'a>>>,
}

#[derive(Deserialize)]
struct Block<'a> {
    r#type: String,
    text: Option<String>,
    id: Option<String>,
    name: Option<String>,
    #[serde(borrow)]
    input: Option<&'a RawValue>,
}

pub(super) fn read(json: &str) -> Read {
    let body: Body = object(json)?;
    let wants_call = match body.stop_reason.as_deref() {
        _ if body.error.is_some() || body.r#type.as_deref() == Some("error") => {
            return Err(BodyError::Error);
        }
        Some("end_turn") => false,
        Some("tool_use") => true,
        Some("max_tokens" | "model_context_window_exceeded") => return Err(BodyError::Truncated),
        Some("refusal") => return Err(BodyError::Refused),
        None if body.content.is_none() => return Err(BodyError::Malformed),
        _ => return Err(BodyError::Unfinished),
    };
    let mut outputs = Outputs::default();
    for block in body.content.unwrap_or_default() {
        match block.r#type.as_str() {
            "text" if !wants_call => outputs.texts.extend(block.text),
            "tool_use" => outputs.calls.push(call(block.name, block.id, block.input)),
            // What came before is from a model that declined, or is commentary on the way to a tool.
            "fallback" => outputs = Outputs::default(),
            "server_tool_use" | "mcp_tool_use" => outputs.texts.clear(),
            _ => {}
        }
    }
    // A tool's input is only promised to be whole when the turn stopped for it.
    if wants_call || outputs.calls.is_empty() { Ok(outputs) } else { Err(BodyError::Unfinished) }
}
