//! OpenAI's chat completions and responses, and servers that imitate them.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::envelope::{
    BodyError, Function, FunctionCall, Outputs, Read, object, only, spelled_call,
};

#[derive(Deserialize)]
struct Body<'a> {
    error: Option<IgnoredAny>,
    object: Option<String>,
    #[serde(borrow)]
    choices: Option<Vec<&'a RawValue>>,
    status: Option<String>,
    incomplete_details: Option<Incomplete>,
    #[serde(borrow)]
    output: Option<Vec<&'a RawValue>>,
}

#[derive(Deserialize)]
struct Choice<'a> {
    finish_reason: Option<String>,
    /// What the model's own provider said, where a router such as OpenRouter stands between.
    native_finish_reason: Option<String>,
    error: Option<IgnoredAny>,
    #[serde(borrow)]
    message: Option<Message<'a>>,
}

#[derive(Default, Deserialize)]
struct Message<'a> {
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    refusal: Option<String>,
    #[serde(borrow)]
    tool_calls: Option<Vec<FunctionCall<'a>>>,
    #[serde(borrow)]
    function_call: Option<Function<'a>>,
}

#[derive(Deserialize)]
struct Incomplete {
    reason: Option<String>,
}

/// An item's other members depend on its kind, and are read only for the kinds that matter.
#[derive(Deserialize)]
struct Kind {
    r#type: String,
}

#[derive(Deserialize)]
struct Item<'a> {
    status: Option<String>,
    phase: Option<String>,
    content: Option<Vec<Part>>,
    name: Option<String>,
    call_id: Option<String>,
    #[serde(borrow, alias = "input")]
    arguments: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Part {
    r#type: String,
    text: Option<String>,
}

pub(super) fn read(json: &str) -> Read {
    let body: Body = object(json)?;
    if body.error.is_some() || body.object.as_deref() == Some("error") {
        return Err(BodyError::Error);
    }
    match (body.choices, body.status.as_deref()) {
        (Some(choices), None | Some("completed")) => only(choices.into_iter().map(choice)),
        (None, Some("completed")) if body.incomplete_details.is_none() => {
            items(&body.output.unwrap_or_default())
        }
        (_, Some("incomplete" | "completed")) => {
            Err(match body.incomplete_details.and_then(|d| d.reason).as_deref() {
                Some("max_output_tokens" | "max_messages" | "reasoning_deadline_exceeded") => {
                    BodyError::Truncated
                }
                Some("content_filter") => BodyError::Refused,
                _ => BodyError::Unfinished,
            })
        }
        (_, Some("failed")) => Err(BodyError::Error),
        (None, None) if body.output.is_none() => Err(BodyError::Malformed),
        _ => Err(BodyError::Unfinished),
    }
}

fn choice(json: &RawValue) -> Read {
    let choice: Choice = object(json.get())?;
    let message = choice.message.unwrap_or_default();
    match choice.native_finish_reason.map(|reason| reason.to_ascii_lowercase()).as_deref() {
        Some("length" | "max_tokens" | "max_output_tokens" | "model_length")
        | Some("model_context_window_exceeded") => return Err(BodyError::Truncated),
        Some("content_filter" | "refusal" | "safety" | "recitation" | "blocklist" | "spii")
        | Some("prohibited_content") => return Err(BodyError::Refused),
        Some("error" | "failed") => return Err(BodyError::Error),
        Some("incomplete" | "pause_turn" | "malformed_function_call") => {
            return Err(BodyError::Unfinished);
        }
        _ => {}
    }
    let wants_call = match choice.finish_reason.as_deref() {
        _ if choice.error.is_some() => return Err(BodyError::Error),
        // Some servers send an empty refusal beside every answer.
        _ if message.refusal.is_some_and(|text| !text.is_empty()) => {
            return Err(BodyError::Refused);
        }
        Some("stop") => false,
        Some("tool_calls" | "function_call") => true,
        Some("length") => return Err(BodyError::Truncated),
        Some("content_filter") => return Err(BodyError::Refused),
        Some("error") => return Err(BodyError::Error),
        _ => return Err(BodyError::Unfinished),
    };
    let calls = message
        .tool_calls
        .into_iter()
        .flatten()
        .map(FunctionCall::into_call)
        .collect::<Read<_>>()?;
    let mut outputs = Outputs { calls, texts: Vec::new() };
    // Some servers repeat a call in this older member, and some send it empty beside every answer.
    if let Some(Function { name, arguments }) = message.function_call
        && name.as_ref().is_some_and(|name| !name.is_empty())
    {
        let call = spelled_call(name, None, arguments)?;
        if !outputs
            .calls
            .iter()
            .any(|other| (other.name(), other.arguments()) == (call.name(), call.arguments()))
        {
            outputs.calls.push(call);
        }
    }
    // Text beside a call that never came is prose, not the answer.
    if let Some(content) = message.content.map(RawValue::get).filter(|_| !wants_call) {
        outputs.texts = match serde_json::from_str(content) {
            Ok(text) => vec![text],
            Err(_) => texts(serde_json::from_str(content).map_err(|_| BodyError::Malformed)?)?,
        };
    }
    Ok(outputs)
}

fn items(items: &[&RawValue]) -> Read {
    let mut outputs = Outputs::default();
    for json in items.iter().map(|item| item.get()) {
        let is_message = match object::<Kind>(json)?.r#type.as_str() {
            "message" => true,
            "function_call" | "custom_tool_call" => false,
            _ => continue,
        };
        let item: Item = object(json)?;
        match item.status.as_deref() {
            None | Some("completed") => {}
            Some("incomplete") => return Err(BodyError::Truncated),
            Some(_) => return Err(BodyError::Unfinished),
        }
        let mut texts = texts(item.content.unwrap_or_default())?;
        if !is_message {
            outputs.calls.push(spelled_call(item.name, item.call_id, item.arguments)?);
        } else if matches!(item.phase.as_deref(), None | Some("final_answer")) {
            outputs.texts.append(&mut texts);
        }
    }
    Ok(outputs)
}

fn texts(parts: Vec<Part>) -> Read<Vec<String>> {
    let text = |part: Part| match part.r#type.as_str() {
        "refusal" => Some(Err(BodyError::Refused)),
        "output_text" | "text" => part.text.map(Ok),
        _ => None,
    };
    parts.into_iter().filter_map(text).collect()
}
