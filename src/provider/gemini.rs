//! Gemini's `generateContent`. Its SDKs save members in snake case, so both spellings are read.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::envelope::{BodyError, Outputs, Read, call, object, only};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Body<'a> {
    error: Option<IgnoredAny>,
    /// An error's members can also stand at the top.
    code: Option<IgnoredAny>,
    #[serde(alias = "prompt_feedback")]
    prompt_feedback: Option<Feedback>,
    #[serde(borrow)]
    candidates: Option<Vec<&'a RawValue>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Feedback {
    #[serde(alias = "block_reason")]
    block_reason: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Candidate<'a> {
    #[serde(alias = "finish_reason")]
    finish_reason: Option<String>,
    #[serde(borrow)]
    content: Option<Content<'a>>,
}

#[derive(Deserialize)]
struct Content<'a> {
    #[serde(borrow)]
    parts: Option<Vec<Part<'a>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Part<'a> {
    text: Option<String>,
    thought: Option<bool>,
    #[serde(borrow, alias = "function_call")]
    function_call: Option<Call<'a>>,
    #[serde(alias = "code_execution_result")]
    code_execution_result: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Call<'a> {
    id: Option<String>,
    name: Option<String>,
    #[serde(borrow)]
    args: Option<&'a RawValue>,
}

pub(super) fn read(json: &str) -> Read {
    // An error can come as the only item of an array. Anything else in an array is a stream.
    if let Ok([item]) = serde_json::from_str::<[&RawValue; 1]>(json) {
        return Err(if object::<Body>(item.get())?.error.is_some() {
            BodyError::Error
        } else {
            BodyError::Malformed
        });
    }
    let body: Body = object(json)?;
    if body.error.is_some() || body.code.is_some() {
        return Err(BodyError::Error);
    }
    if body.prompt_feedback.is_some_and(|feedback| feedback.block_reason.is_some()) {
        return Err(BodyError::Refused);
    }
    only(body.candidates.into_iter().flatten().map(candidate))
}

fn candidate(json: &RawValue) -> Read {
    let candidate: Candidate = object(json.get())?;
    match candidate.finish_reason.as_deref() {
        Some("STOP") => {}
        Some("MAX_TOKENS" | "CONTINUATION") => return Err(BodyError::Truncated),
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
        ) => return Err(BodyError::Refused),
        _ => return Err(BodyError::Unfinished),
    }
    let (mut calls, mut text) = (Vec::new(), String::new());
    let parts = candidate.content.and_then(|content| content.parts).unwrap_or_default();
    for part in parts.into_iter().filter(|part| part.thought != Some(true)) {
        // Text before code that Gemini ran itself is commentary.
        if part.code_execution_result.is_some() {
            text.clear();
        }
        // One answer may be split over parts. Two answers joined like this fail at `parse`.
        text.extend(part.text);
        calls.extend(part.function_call.map(|Call { id, name, args }| call(name, id, args)));
    }
    Ok(Outputs { calls, texts: vec![text] })
}
