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
            Ollama | Bedrock => format!("{event}\n"),
            _ => format!(": waiting\n\nevent: any\ndata: {event} \n\n"),
        };
        events.iter().map(frame).collect::<String>().replace('\n', newline)
    }
}

pub fn all() -> [Sample; 7] {
    [chat(), responses(), anthropic(), gemini(), ollama(), interactions(), bedrock()]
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

fn interactions() -> Sample {
    let call = |id, name, arguments: Value| json!({"type": "function_call", "id": id, "name": name, "arguments": arguments});
    let text = |text| json!({"type": "text", "text": text});
    let notes = json!([{"type": "url_citation", "start_index": 0}]);
    let search = json!({"type": "google_search_call", "id": "s", "arguments": {"queries": ["q"]}});
    let steps = json!([
        {"type": "thought", "summary": [text("Let me")], "signature": "c2ln"},
        search,
        {"type": "model_output", "content": [{"type": "text", "text": TEXT, "annotations": notes}]},
        call("a", "f", json!({"n": 2})),
        call("b", "g", json!({})),
    ]);
    let start =
        |at: u8, step: Value| json!({"event_type": "step.start", "index": at, "step": step});
    let delta = |at: u8, kind: &str, key: &str, piece: Value| json!({"event_type": "step.delta", "index": at, "delta": {"type": kind, key: piece}});
    let events = json!([
        {"event_type": "interaction.created", "interaction": {"id": "i"}},
        {"event_type": "interaction.status_update", "status": "in_progress"},
        start(0, json!({"type": "thought"})),
        delta(0, "thought_summary", "content", text("Let")),
        delta(0, "thought_summary", "content", text(" me")),
        delta(0, "thought_signature", "signature", json!("c2ln")),
        {"event_type": "step.stop", "index": 0},
        start(1, json!({"type": "google_search_call", "id": "s"})),
        delta(1, "google_search_call", "arguments", search["arguments"].clone()),
        start(2, json!({"type": "model_output", "content": [text("Grü")]})),
        delta(2, "text", "text", json!("ße 😀")),
        delta(2, "text_annotation_delta", "annotations", notes),
        start(3, call("a", "f", json!({}))),
        delta(3, "arguments_delta", "arguments", json!(r#"{"n": 1,"#)),
        start(4, call("b", "g", json!({}))),
        delta(3, "arguments_delta", "arguments", json!(r#""n":2}"#)),
        {"event_type": "interaction.completed", "interaction": {"status": "requires_action"}},
    ]);
    let body = json!({"status": "requires_action", "steps": steps});
    Sample::new(GeminiInteractions, body, events, 16, steps)
}

fn bedrock() -> Sample {
    let call = |id, name, input: Value| json!({"toolUse": {"toolUseId": id, "name": name, "input": input}});
    let search = json!({"toolUseId": "s", "name": "grounding", "type": "server_tool_use"});
    let citation = json!({"title": "x"});
    let message = json!({"role": "assistant", "content": [
        {"reasoningContent": {"reasoningText": {"text": "Let me", "signature": "c2ln"}}},
        {"reasoningContent": {"redactedContent": "ZW5j"}},
        {"toolUse": {"toolUseId": "s", "name": "grounding", "type": "server_tool_use", "input": {}}},
        {"toolResult": {"toolUseId": "s", "content": [{"text": "found"}]}},
        {"text": "Grü"},
        {"citationsContent": {"content": [{"text": "ße 😀"}], "citations": [citation]}},
        call("a", "f", json!({"n": 2})),
        call("b", "g", json!({})),
    ]});
    let start = |at: u8, start: Value| json!({"contentBlockStart": {"contentBlockIndex": at, "start": start}});
    let delta = |at: u8, key: &str, piece: Value| json!({"contentBlockDelta": {"contentBlockIndex": at, "delta": {key: piece}, "p": "abc"}});
    let events = json!([
        {"messageStart": {"role": "assistant"}},
        delta(0, "text", json!("")),
        delta(0, "reasoningContent", json!({"text": "Let"})),
        delta(0, "reasoningContent", json!({"text": " me"})),
        delta(0, "reasoningContent", json!({"signature": "c2ln"})),
        {"contentBlockStop": {"contentBlockIndex": 0}},
        delta(1, "reasoningContent", json!({"redactedContent": "ZW5j"})),
        start(2, json!({"toolUse": search})),
        start(3, json!({"toolResult": {"toolUseId": "s"}})),
        delta(3, "toolResult", json!([{"text": "found"}])),
        delta(4, "text", json!("Grü")),
        delta(5, "citation", citation),
        delta(5, "text", json!("ße 😀")),
        start(6, json!({"toolUse": {"toolUseId": "a", "name": "f"}})),
        delta(6, "toolUse", json!({"input": r#"{"n": 1,"#})),
        delta(6, "toolUse", json!({"input": r#""n":2}"#})),
        start(7, json!({"toolUse": {"toolUseId": "b", "name": "g"}})),
        delta(7, "toolUse", json!({"input": ""})),
        {"messageStop": {"stopReason": "tool_use"}},
        {"metadata": {"usage": {}}},
    ]);
    let body = json!({"stopReason": "tool_use", "output": {"message": message}});
    Sample::new(Bedrock, body, events, 18, json!([message]))
}
