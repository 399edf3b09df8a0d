//! For each provider, one turn with thinking, prose and two calls: as a body, as events, and as it is sent back.

use anteroom::provider::Provider::{self, *};
use serde_json::{Value, json};

pub const TEXT: &str = "Grüße 😀";
/// Spacing and a repeated key show that the bytes are kept.
pub const ARGUMENTS: [&str; 2] = [r#"{"n": 1,"n":2}"#, "{}"];

pub struct Sample {
    pub provider: Provider,
    pub body: String,
    pub events: Vec<String>,
    /// The place of the first event that says the turn is finished.
    pub stop: usize,
    pub messages: Value,
}

impl Sample {
    fn new(provider: Provider, body: Value, events: Value, stop: usize, messages: Value) -> Self {
        // A `Value` cannot hold a repeated key, so it goes in as text.
        let write = |json: &Value| json.to_string().replace(r#"{"n":2}"#, ARGUMENTS[0]);
        let events = events.as_array().unwrap().iter().map(write).collect();
        Self { provider, body: write(&body), events, stop, messages }
    }

    /// The stream of these events, with `newline` at the end of each line.
    pub fn framed(&self, events: &[String], newline: &str) -> String {
        let frame = |event: &String| match self.provider {
            Ollama => format!("{event}\n"),
            _ => format!(": waiting\n\nevent: any\ndata: {event} \n\n"),
        };
        events.iter().map(frame).collect::<String>().replace('\n', newline)
    }
}

pub fn all() -> [Sample; 5] {
    [chat(), responses(), anthropic(), gemini(), ollama()]
}

fn chat() -> Sample {
    let call = |id, name, arguments| json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}});
    let detail = |text| json!({"type": "reasoning.text", "index": 0, "text": text});
    let sealed = json!({"type": "reasoning.encrypted", "index": 0, "data": "ZW5j"});
    let message = json!({"role": "assistant", "content": TEXT, "reasoning": "Let me",
        "reasoning_details": [{"type": "reasoning.text", "index": 0, "text": "Let me", "signature": "c2ln"}, sealed],
        "tool_calls": [call("a", "f", ARGUMENTS[0]), call("b", "g", "{}")]});
    let delta =
        |delta: Value| json!({"choices": [{"index": 0, "delta": delta, "finish_reason": null}]});
    let piece = |index: u8, id, name, arguments| {
        delta(
            json!({"tool_calls": [{"index": index, "id": id, "function": {"name": name, "arguments": arguments}}]}),
        )
    };
    let events = json!([
        delta(json!({"role": "assistant", "content": "", "refusal": null, "reasoning": "Let", "reasoning_details": [detail("Let")]})),
        delta(json!({"reasoning": " me", "reasoning_details": [detail(" me")]})),
        delta(json!({"reasoning_details": [{"type": "reasoning.text", "index": 0, "signature": "c2ln"}, sealed]})),
        delta(json!({"content": "Grü"})),
        delta(json!({"content": "ße 😀"})),
        piece(1, "a", "f", ""),
        piece(1, "", "", r#"{"n": 1,"#),
        piece(2, "b", "g", ""),
        piece(1, "", "", r#""n":2}"#),
        {"choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls"}]},
        {"choices": [{"index": 0, "delta": {"content": ""}, "finish_reason": "tool_calls"}]},
        {"choices": [], "usage": {}},
    ]);
    let body = json!({"choices": [{"finish_reason": "tool_calls", "message": message}]});
    Sample::new(OpenAi, body, events, 9, json!([message]))
}

fn responses() -> Sample {
    let call = |id, name, arguments| json!({"type": "function_call", "id": "fc", "call_id": id, "name": name, "arguments": arguments});
    let items = json!([
        {"type": "reasoning", "id": "rs", "summary": [], "encrypted_content": "ZW5j"},
        {"type": "message", "phase": "final_answer", "content": [{"type": "output_text", "text": TEXT}]},
        call("a", "f", ARGUMENTS[0]),
        call("b", "g", "{}"),
    ]);
    let body = json!({"status": "completed", "output": items});
    let mut events = vec![
        json!({"type": "response.created", "response": {"status": "in_progress", "output": []}}),
    ];
    for (at, item) in items.as_array().unwrap().iter().enumerate() {
        events.push(json!({"type": "response.output_item.added", "output_index": at, "item": {}}));
        events.push(json!({"type": "response.output_text.delta", "delta": "x"}));
        events.push(json!({"type": "response.output_item.done", "output_index": at, "item": item}));
    }
    events.push(json!({"type": "response.completed", "response": body}));
    Sample::new(OpenAiResponses, body, events.into(), 13, items)
}

fn anthropic() -> Sample {
    let call = |id, name, input: Value| json!({"type": "tool_use", "id": id, "name": name, "input": input});
    let (citation, sealed) =
        (json!({"cited_text": "x"}), json!({"type": "redacted_thinking", "data": "ZW5j"}));
    let content = json!([
        {"type": "thinking", "thinking": "Let me", "signature": "c2ln"},
        sealed,
        {"type": "text", "text": TEXT, "citations": [citation, citation]},
        call("a", "f", json!({"n": 2})),
        call("b", "g", json!({})),
    ]);
    let start = |at: u8, block: Value| json!({"type": "content_block_start", "index": at, "content_block": block});
    let delta = |at: u8, kind: &str, key: &str, piece: Value| json!({"type": "content_block_delta", "index": at, "delta": {"type": kind, key: piece}});
    let events = json!([
        {"type": "message_start", "message": {"content": [], "stop_reason": null}},
        start(0, json!({"type": "thinking", "thinking": "", "signature": ""})),
        delta(0, "thinking_delta", "thinking", json!("Let")),
        delta(0, "thinking_delta", "thinking", json!(" me")),
        delta(0, "signature_delta", "signature", json!("c2ln")),
        {"type": "content_block_stop", "index": 0},
        start(1, sealed),
        {"type": "ping"},
        start(2, json!({"type": "text", "text": "Grü", "citations": []})),
        delta(2, "citations_delta", "citation", citation.clone()),
        delta(2, "citations_delta", "citation", citation),
        delta(2, "text_delta", "text", json!("ße 😀")),
        start(3, call("a", "f", json!({}))),
        delta(3, "input_json_delta", "partial_json", json!(r#"{"n": 1,"#)),
        delta(3, "input_json_delta", "partial_json", json!(r#""n":2}"#)),
        start(4, call("b", "g", json!({}))),
        delta(4, "input_json_delta", "partial_json", json!("")),
        {"type": "message_delta", "delta": {"stop_reason": "tool_use", "stop_sequence": null}},
        {"type": "message_stop"},
    ]);
    let body = json!({"stop_reason": "tool_use", "content": content});
    Sample::new(Anthropic, body, events, 17, json!([{"role": "assistant", "content": content}]))
}

fn gemini() -> Sample {
    let first = json!({"functionCall": {"id": "a", "name": "f", "args": {"n": 2}}, "thoughtSignature": "c2ln"});
    let second = json!({"functionCall": {"id": "b", "name": "g"}});
    let signed = json!({"text": "", "thoughtSignature": "ZW5k"});
    let parts = json!([{"text": "Let me", "thought": true}, {"text": TEXT}, first, second, signed]);
    let event = |parts: Value, reason: Value| json!({"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": reason}]});
    let events = json!([
        event(json!([{"text": "Let", "thought": true}]), json!(null)),
        event(json!([{"text": " me", "thought": true}, {"text": "Grü"}]), json!(null)),
        event(json!([{"text": "ße 😀"}, first]), json!(null)),
        event(json!([{"text": ""}, second, signed]), json!("STOP")),
        {"usageMetadata": {}},
    ]);
    let body = event(parts.clone(), json!("STOP"));
    Sample::new(Gemini, body, events, 3, json!([{"role": "model", "parts": parts}]))
}

fn ollama() -> Sample {
    let first = json!({"id": "a", "function": {"name": "f", "arguments": {"n": 2}}});
    let second = json!({"id": "b", "function": {"name": "g", "arguments": {}}});
    let message = json!({"role": "assistant", "content": TEXT, "thinking": "Let me", "tool_calls": [first, second]});
    let events = json!([
        {"done": false, "message": {"content": "", "thinking": "Let"}},
        {"done": false, "message": {"content": "Grü", "thinking": " me"}},
        {"done": false, "message": {"content": "ße 😀", "tool_calls": [first]}},
        {"done": false, "message": {"content": "", "tool_calls": [second]}},
        {"done": true, "done_reason": "stop", "message": {"content": ""}},
    ]);
    let body = json!({"done": true, "done_reason": "stop", "message": message});
    Sample::new(Ollama, body, events, 4, json!([message]))
}
