//! Amazon Bedrock's Converse API.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::call::ToolCall;
use super::echo::Echo;
use super::envelope::{finished, object};
use super::error::{BodyError, Read};
use super::turn::{Outputs, Stop, Turn};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Body<'a> {
    /// An error has only this. Its kind is in a header.
    #[serde(alias = "Message")]
    message: Option<IgnoredAny>,
    stop_reason: Option<String>,
    #[serde(borrow)]
    output: Option<Output<'a>>,
}

#[derive(Deserialize)]
struct Output<'a> {
    #[serde(borrow)]
    message: Message<'a>,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow)]
    content: Vec<&'a RawValue>,
}

/// It has one member, which names its kind.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Block<'a> {
    text: Option<String>,
    citations_content: Option<Cited>,
    reasoning_content: Option<IgnoredAny>,
    #[serde(borrow)]
    tool_use: Option<Tool<'a>>,
    tool_result: Option<Tool<'a>>,
}

#[derive(Deserialize)]
struct Cited {
    content: Option<Vec<CitedText>>,
}

#[derive(Deserialize)]
struct CitedText {
    text: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tool<'a> {
    tool_use_id: Option<String>,
    name: Option<String>,
    r#type: Option<String>,
    #[serde(borrow)]
    input: Option<&'a RawValue>,
}

pub(super) fn read(json: &str) -> Read<Turn> {
    let body: Body = object(json)?;
    if body.message.is_some() {
        return Err(BodyError::reported(json));
    }
    if body.stop_reason.is_none() && body.output.is_none() {
        return Err(BodyError::Malformed);
    }
    let blocks = body.output.into_iter().flat_map(|output| output.message.content);
    turn(stop(body.stop_reason.as_deref())?, blocks.map(|block| (block.get().into(), None)))
}

pub(super) fn stop(reason: Option<&str>) -> Read<Stop> {
    match reason {
        Some("end_turn") => Ok(Stop::Done),
        Some("tool_use") => Ok(Stop::ForCalls),
        Some("max_tokens" | "model_context_window_exceeded") => Err(BodyError::Truncated),
        Some("guardrail_intervened" | "content_filtered" | "refusal") => Err(BodyError::Refused),
        _ => Err(BodyError::stopped_for(reason)),
    }
}

/// Each block comes as JSON, and from a stream with the text of its input, which may not be JSON.
pub(super) fn turn(
    stop: Stop,
    blocks: impl IntoIterator<Item = (String, Option<String>)>,
) -> Read<Turn> {
    let (mut outputs, mut echo, mut is_split) = (Outputs::default(), Vec::new(), false);
    let mut answered = BTreeSet::new();
    for (json, streamed_input) in blocks {
        let block: Block = object(&json)?;
        outputs.has_reasoning |= block.reasoning_content.is_some();
        outputs.texts.extend(block.text);
        if let Some(Cited { content }) = block.citations_content {
            outputs.texts.extend(content.into_iter().flatten().filter_map(|part| part.text));
            is_split = true;
        }
        match (block.tool_use, block.tool_result) {
            (Some(call), None) if call.r#type.as_deref() != Some("server_tool_use") => {
                let input = streamed_input.or(call.input.map(|input| input.get().into()));
                let input = finished(input.unwrap_or_default());
                outputs.calls.push(ToolCall::read(call.name, call.tool_use_id, input));
            }
            (None, None) => {}
            // Text before a tool that the server ran is commentary.
            (_, result) => {
                answered.extend(result.and_then(|result| result.tool_use_id));
                outputs.texts.clear();
                is_split = true;
            }
        }
        echo.push(json);
    }
    outputs.calls.retain(|call| !call.id().is_some_and(|id| answered.contains(id)));
    // An answer that draws on documents or on a server's tool is split where its citations change.
    if is_split {
        outputs.texts = vec![outputs.texts.concat()];
    }
    Ok(Turn::new(Outputs { stop, ..outputs }, Echo::Bedrock(echo)))
}
