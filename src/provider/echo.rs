//! The assistant's turn as the next request must repeat it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::call::ToolCall;

/// The JSON of a turn as it came. It becomes messages only when they are asked for.
#[derive(Clone)]
pub(super) enum Echo {
    /// The `message` of a chat completion.
    Chat(String),
    /// The `output` of the Responses API, or the `steps` of the Interactions API.
    Items(Vec<String>),
    /// Anthropic's `content`.
    Blocks(Vec<String>),
    /// Gemini's `parts`.
    Parts(Vec<String>),
    /// The `content` of Bedrock's message.
    Bedrock(Vec<String>),
    /// Ollama's `message`.
    Ollama(String),
}

/// The members of a chat message that servers want back, besides its calls. Some answer 400 to a
/// member of their own response, such as `annotations`, so the rest is left out.
const CHAT_MEMBERS: [&str; 9] = [
    "content",
    "reasoning",
    "reasoning_content",
    "reasoning_details",
    "reasoning_opaque",
    "thinking_blocks",
    "tool_plan",
    "extra_content",
    "thought_signature",
];

impl Echo {
    pub fn messages(&self, calls: &[ToolCall]) -> Vec<Value> {
        let values = |list: &[String]| list.iter().map(|json| value(json, 0)).collect::<Vec<_>>();
        let message = |role: &str, key: &str, list: Vec<Value>| {
            Vec::from_iter((!list.is_empty()).then(|| json!({"role": role, key: list})))
        };
        match self {
            Self::Chat(json) => Vec::from_iter(chat(&value(json, 0), calls)),
            Self::Items(items) => values(items),
            Self::Blocks(blocks) => message("assistant", "content", sendable(values(blocks))),
            Self::Parts(parts) => message("model", "parts", joined(values(parts))),
            Self::Bedrock(blocks) => {
                let mut blocks = values(blocks);
                blocks.retain(|block| {
                    block
                        .get("text")
                        .and_then(Value::as_str)
                        .is_none_or(|text| !text.trim().is_empty())
                });
                message("assistant", "content", blocks)
            }
            Self::Ollama(json) => {
                let kept = filled(&value(json, 0), &["content", "thinking", "tool_calls"]);
                Vec::from_iter((!kept.is_empty()).then(|| assistant("".into(), kept)))
            }
        }
    }
}

fn assistant(no_content: Value, members: Map<String, Value>) -> Value {
    let mut message = Map::new();
    message.extend([("role".into(), "assistant".into()), ("content".into(), no_content)]);
    message.extend(members);
    message.into()
}

/// Those of `keys` that hold something.
fn filled(object: &Value, keys: &[&str]) -> Map<String, Value> {
    let is_filled = |value: &&Value| {
        !value.is_null() && *value != "" && !value.as_array().is_some_and(Vec::is_empty)
    };
    let member = |&key: &&str| Some((key.to_owned(), object.get(key).filter(is_filled)?.clone()));
    keys.iter().filter_map(member).collect()
}

fn chat(message: &Value, calls: &[ToolCall]) -> Option<Value> {
    let mut members = filled(message, &CHAT_MEMBERS);
    if calls.is_empty() && !members.contains_key("content") {
        return None;
    }
    if let Some(parsed) = members.get_mut("content").filter(|c| !c.is_string() && !c.is_array()) {
        *parsed = parsed.to_string().into();
    }
    // DeepSeek wants this member beside a call even when it is empty.
    if let Some(reasoning) = message.get("reasoning_content").filter(|text| text.is_string()) {
        members.insert("reasoning_content".into(), reasoning.clone());
    }
    let entry = |(at, call): (usize, &ToolCall)| {
        let (kind, key) =
            if call.is_custom { ("custom", "input") } else { ("function", "arguments") };
        let mut entry = Map::new();
        entry.insert("id".into(), call.message_id().into());
        entry.insert("type".into(), kind.into());
        entry.insert(kind.into(), json!({"name": call.name(), key: call.arguments()}));
        // Gemini's compatible endpoint puts a call's signature here.
        if let Some(sent) = message.get("tool_calls").and_then(|sent| sent.get(at)) {
            entry.extend(filled(sent, &["extra_content"]));
        }
        Value::from(entry)
    };
    if !calls.is_empty() {
        members.insert("tool_calls".into(), calls.iter().enumerate().map(entry).collect());
    }
    Some(assistant(Value::Null, members))
}

/// Anthropic refuses blank text, except between other text, and a call without a result. Of a model
/// that declined before a `fallback` block, only the text and the finished server tools count.
fn sendable(blocks: Vec<Value>) -> Vec<Value> {
    fn member<'a>(block: &'a Value, key: &str) -> &'a str {
        block.get(key).and_then(Value::as_str).unwrap_or_default()
    }
    let is = |block: &Value, kind: &str| member(block, "type") == kind;
    let fallback = blocks.iter().rposition(|block| is(block, "fallback")).unwrap_or(0);
    let answered: BTreeSet<_> = blocks.iter().map(|block| member(block, "tool_use_id")).collect();
    let counts = |&(at, block): &(usize, &Value)| match member(block, "type") {
        "text" => !member(block, "text").is_empty(),
        _ if at >= fallback => true,
        "tool_use" | "thinking" | "redacted_thinking" | "connector_text" => false,
        kind => !kind.ends_with("_tool_use") || answered.contains(member(block, "id")),
    };
    let kept: Vec<_> = blocks.iter().enumerate().filter(counts).map(|(_, block)| block).collect();
    let is_blank = |block: &&Value| is(block, "text") && member(block, "text").trim().is_empty();
    let runs = kept.chunk_by(|a, b| is(a, "text") && is(b, "text"));
    let kept = runs.filter(|run| !run.iter().all(is_blank)).flatten();
    let kept: Vec<Value> = kept.map(|&block| block.clone()).collect();
    if kept.iter().all(|block| is(block, "fallback")) { Vec::new() } else { kept }
}

/// Joins neighbouring parts that hold only text, as a stream sends them. A part with a signature
/// must come back as it was, so it is never joined.
fn joined(parts: Vec<Value>) -> Vec<Value> {
    let is_plain = |part: &Value| {
        part.as_object()
            .is_some_and(|part| part.keys().all(|key| key == "text" || key == "thought"))
    };
    let mut all: Vec<Value> = Vec::new();
    for part in parts {
        if is_plain(&part) {
            let text = part.get("text").and_then(Value::as_str).unwrap_or_default();
            if let Some(last) = all.last_mut()
                && is_plain(last)
                && last.get("thought") == part.get("thought")
                && let Some(Value::String(before)) = last.get_mut("text")
            {
                before.push_str(text);
                continue;
            } else if text.is_empty() {
                continue;
            }
        }
        all.push(part);
    }
    all
}

/// Reads JSON that may hold what a `Value` cannot, such as `1e999` in a call's arguments. Such
/// arguments become `{}`, so that the call can still be sent back beside its rejection.
fn value(json: &str, depth: usize) -> Value {
    /// Arguments lie no deeper than this in any message.
    const MAX_DEPTH: usize = 4;
    let member = |(key, json): (String, &RawValue)| {
        let value = match key.as_str() {
            "input" | "args" | "arguments" => {
                serde_json::from_str(json.get()).unwrap_or_else(|_| json!({}))
            }
            _ => value(json.get(), depth + 1),
        };
        (key, value)
    };
    if let Ok(value) = serde_json::from_str(json) {
        value
    } else if depth > MAX_DEPTH {
        Value::Null
    } else if let Ok(members) = serde_json::from_str::<BTreeMap<String, &RawValue>>(json) {
        members.into_iter().map(member).collect()
    } else if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(json) {
        items.into_iter().map(|item| value(item.get(), depth + 1)).collect()
    } else {
        Value::Null
    }
}
