//! Gemini's `generateContent`. Its SDKs save members in snake case, so both spellings are read.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::call::ToolCall;
use super::echo::Echo;
use super::envelope::{Alternatives, finished, object, only, parse};
use super::error::{BodyError, Read};
use super::turn::{Outputs, Turn};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Body<'a> {
    error: Option<IgnoredAny>,
    /// An error's members can also stand at the top.
    code: Option<IgnoredAny>,
    #[serde(alias = "prompt_feedback")]
    prompt_feedback: Option<Feedback>,
    #[serde(borrow)]
    candidates: Option<Alternatives<Candidate<'a>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Feedback {
    #[serde(alias = "block_reason")]
    block_reason: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Candidate<'a> {
    pub index: Option<u64>,
    #[serde(alias = "finish_reason")]
    finish_reason: Option<&'a RawValue>,
    #[serde(borrow)]
    content: Option<Content<'a>>,
}

#[derive(Deserialize)]
struct Content<'a> {
    #[serde(borrow)]
    parts: Option<Vec<&'a RawValue>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Part<'a> {
    text: Option<String>,
    thought: Option<bool>,
    #[serde(borrow, alias = "function_call")]
    function_call: Option<Call<'a>>,
    #[serde(alias = "executable_code")]
    executable_code: Option<IgnoredAny>,
    #[serde(alias = "code_execution_result")]
    code_execution_result: Option<IgnoredAny>,
    #[serde(alias = "tool_call")]
    tool_call: Option<IgnoredAny>,
    #[serde(alias = "tool_response")]
    tool_response: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Call<'a> {
    id: Option<String>,
    name: Option<String>,
    #[serde(borrow)]
    args: Option<&'a RawValue>,
    #[serde(alias = "partial_args")]
    partial_args: Option<IgnoredAny>,
    #[serde(alias = "will_continue")]
    will_continue: Option<bool>,
}

impl Candidate<'_> {
    /// What its finish reason says, if it has one.
    pub fn stop(&self) -> Option<Read<()>> {
        // A client that asks for `enum-encoding=int` gets numbers. Past 8, Vertex's are not Gemini's.
        match self.finish_reason?.get() {
            "0" | r#""FINISH_REASON_UNSPECIFIED""# => None,
            "1" => Some(Ok(())),
            "2" => Some(Err(BodyError::Truncated)),
            "3" | "4" | "6" | "7" | "8" => Some(Err(BodyError::Refused)),
            json => Some(stop(parse::<String>(json).ok().as_deref())),
        }
    }

    /// The JSON of each part.
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        let parts = self.content.iter().flat_map(|content| &content.parts).flatten();
        parts.map(|part| part.get())
    }
}

pub(super) fn read(json: &str) -> Read<Turn> {
    // An error can come as the only item of an array. Anything else in an array is a stream.
    if let Ok([item]) = serde_json::from_str::<[&RawValue; 1]>(json) {
        return Err(candidates(item.get()).err().unwrap_or(BodyError::Malformed));
    }
    only(candidates(json)?.iter().map(|candidate| {
        candidate.stop().unwrap_or(Err(BodyError::Unfinished(None)))?;
        turn(candidate.parts().map(Into::into).collect())
    }))
}

/// The candidates of a body, or of one event of a stream.
pub(super) fn candidates(json: &str) -> Read<Vec<Candidate<'_>>> {
    let body: Body = object(json)?;
    if body.error.is_some() || body.code.is_some() {
        return Err(BodyError::reported(json));
    }
    if body.prompt_feedback.is_some_and(|feedback| feedback.block_reason.is_some()) {
        return Err(BodyError::Refused);
    }
    Ok(body.candidates.map(|few| few.0).unwrap_or_default())
}

fn stop(reason: Option<&str>) -> Read<()> {
    match reason {
        Some("STOP") => Ok(()),
        Some("MAX_TOKENS" | "CONTINUATION") => Err(BodyError::Truncated),
        Some(
            "SAFETY"
            | "RECITATION"
            | "LANGUAGE"
            | "BLOCKLIST"
            | "PROHIBITED_CONTENT"
            | "SPII"
            | "MODEL_ARMOR"
            | "ESCALATION"
            | "PUP_LIMITED_DISABLED"
            | "IMAGE_SAFETY"
            | "IMAGE_PROHIBITED_CONTENT"
            | "IMAGE_RECITATION",
        ) => Err(BodyError::Refused),
        _ => Err(BodyError::stopped_for(reason)),
    }
}

pub(super) fn turn(parts: Vec<String>) -> Read<Turn> {
    let mut awaits_server = false;
    let (mut outputs, mut text) = (Outputs::default(), String::new());
    for json in &parts {
        let part: Part = object(json)?;
        if part.thought == Some(true) {
            outputs.has_reasoning = true;
            continue;
        }
        // Text before a tool that Gemini ran itself is commentary.
        let asks_server = part.executable_code.or(part.tool_call).is_some();
        if asks_server || part.code_execution_result.or(part.tool_response).is_some() {
            text.clear();
            awaits_server = asks_server;
        }
        // One answer may be split over parts. Two answers joined like this fail at `parse`.
        text.extend(part.text);
        if let Some(call) = part.function_call {
            if call.will_continue == Some(true) || call.partial_args.is_some() {
                return Err(BodyError::Unfinished(None));
            }
            let arguments = finished(call.args.map_or("", RawValue::get).into());
            outputs.calls.push(ToolCall::read(call.name, call.id, arguments));
        }
    }
    // A stream says `STOP` before Gemini runs its code too, and could break off there.
    if awaits_server && text.is_empty() && outputs.calls.is_empty() {
        return Err(BodyError::Unfinished(None));
    }
    Ok(Turn::new(Outputs { texts: vec![text], ..outputs }, Echo::Parts(parts)))
}
