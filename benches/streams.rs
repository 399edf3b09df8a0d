//! Reading a stream, against only parsing each of its events into a `Value`.

mod support;

use std::hint::black_box;

use anteroom::provider::Provider;
use serde_json::{Value, json};
use support::race;

/// The events of an answer of `tokens` words, with the members that the provider sends.
fn events(provider: Provider, tokens: usize) -> Vec<Value> {
    let words =
        || ["The", " order", " ships", " on", " Monday", ".\n"].into_iter().cycle().take(tokens);
    match provider {
        Provider::OpenAi => {
            let chunk = |delta: Value, reason: Option<&str>| {
                json!({"id": "chatcmpl-0123456789abcdefghijklmnopqrs", "object": "chat.completion.chunk",
                    "created": 1_790_000_000, "model": "some-model-2026-01-01", "system_fingerprint": "fp_0123456789",
                    "choices": [{"index": 0, "delta": delta, "logprobs": null, "finish_reason": reason}]})
            };
            let deltas = words().map(|word| chunk(json!({"content": word}), None));
            deltas.chain([chunk(json!({}), Some("stop"))]).collect()
        }
        Provider::OpenAiResponses => {
            let item = json!({"type": "message", "id": "msg_0123456789", "status": "completed", "role": "assistant",
                "content": [{"type": "output_text", "annotations": [], "text": words().collect::<String>()}]});
            let deltas = words().enumerate().map(|(at, word)| {
                json!({"type": "response.output_text.delta", "sequence_number": at, "item_id": "msg_0123456789",
                    "output_index": 0, "content_index": 0, "delta": word, "logprobs": []})
            });
            let last = [
                json!({"type": "response.output_item.done", "output_index": 0, "item": item}),
                json!({"type": "response.completed", "response": {"status": "completed", "output": [item]}}),
            ];
            deltas.chain(last).collect()
        }
        Provider::Anthropic => {
            let first = json!({"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}});
            let deltas = words().map(|word| {
                json!({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": word}})
            });
            let last = json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}});
            [first].into_iter().chain(deltas).chain([last]).collect()
        }
        Provider::Gemini => {
            let event = |text: &str, reason: Option<&str>| {
                json!({"candidates": [{"content": {"parts": [{"text": text}], "role": "model"}, "finishReason": reason}],
                    "usageMetadata": {"promptTokenCount": 120, "totalTokenCount": 150}, "modelVersion": "some-model"})
            };
            words().map(|word| event(word, None)).chain([event("", Some("STOP"))]).collect()
        }
        _ => {
            let line = |text: &str, reason: Option<&str>| {
                json!({"model": "some-model", "created_at": "2026-11-09T10:00:00.000000Z",
                    "message": {"role": "assistant", "content": text}, "done": reason.is_some(), "done_reason": reason})
            };
            words().map(|word| line(word, None)).chain([line("", Some("stop"))]).collect()
        }
    }
}

fn main() {
    use Provider::{Anthropic, Gemini, Ollama, OpenAi, OpenAiResponses};
    println!("{:16} {:>6} {:>12} {:>8} {:>14}", "", "tokens", "as Values", "stream", "bytewise");
    for provider in [OpenAi, OpenAiResponses, Anthropic, Gemini, Ollama] {
        for tokens in [20, 2_000] {
            let (before, after) = if provider == Ollama { ("", "\n") } else { ("data: ", "\n\n") };
            let frame = |event: &Value| format!("{before}{event}{after}");
            let text: String = events(provider, tokens).iter().map(frame).collect();
            let read = |size: usize| {
                let mut stream = provider.stream();
                assert!(text.as_bytes().chunks(size).all(|piece| stream.push(piece).is_ok()));
                assert!(black_box(stream.finish()).is_ok());
            };
            let mut parse = || {
                for event in text.lines().filter_map(|line| line.strip_prefix(before)) {
                    if !event.is_empty() {
                        assert!(black_box(serde_json::from_str::<Value>(event)).is_ok());
                    }
                }
            };
            let [base, pieces, bytes] = race([&mut parse, &mut || read(1400), &mut || read(1)]);
            let (name, micros) = (format!("{provider:?}"), base * 1e6);
            let (ratio, each) = (pieces / base, bytes * 1e9 / text.len() as f64);
            println!("{name:16} {tokens:6} {micros:9.1} µs {ratio:7.2}x {each:6.1} ns/byte");
        }
    }
}
