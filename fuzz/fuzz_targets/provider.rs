//! An unfinished answer never passes. The oracle reads the stop reason on its own, from a `Value`.

#![no_main]

use anteroom::Response;
use anteroom::provider::Provider;
use anteroom_fuzz::{INQUIRY, assert_clean, assert_no_marker};
use serde_json::Value;

fn is_finished(provider: Provider, body: &Value) -> bool {
    let is =
        |value: &Value, names: &[&str]| value.as_str().is_some_and(|name| names.contains(&name));
    let all = |list: &Value, holds: &dyn Fn(&Value) -> bool| {
        list.as_array().is_some_and(|list| list.iter().all(holds))
    };
    let either = |value: &Value, a: &str, b: &str| {
        if value[a].is_null() { value[b].clone() } else { value[a].clone() }
    };
    if provider == Provider::Bedrock {
        return is(&body["stopReason"], &["end_turn", "tool_use"]);
    }
    body["error"].is_null()
        && match provider {
            Provider::OpenAi if body["choices"].is_null() => {
                is(&body["status"], &["completed"]) && body["incomplete_details"].is_null()
            }
            Provider::OpenAi => all(&body["choices"], &|choice| {
                is(&choice["finish_reason"], &["stop", "tool_calls", "function_call"])
                    && choice["message"]["refusal"].as_str().is_none_or(str::is_empty)
            }),
            Provider::Anthropic => is(&body["stop_reason"], &["end_turn", "tool_use"]),
            Provider::Gemini => {
                either(
                    &either(body, "promptFeedback", "prompt_feedback"),
                    "blockReason",
                    "block_reason",
                )
                .is_null()
                    && all(&body["candidates"], &|candidate| {
                        let reason = either(candidate, "finishReason", "finish_reason");
                        reason == "STOP" || reason == 1
                    })
            }
            Provider::GeminiInteractions => is(&body["status"], &["completed", "requires_action"]),
            _ => body["done"] == true && is(&body["done_reason"], &["stop"]),
        }
}

anteroom_fuzz::target!(fuzz);

fn fuzz(data: &[u8]) {
    // A body that `Value` cannot hold, such as one with 1e999 in an unknown member, has no oracle.
    let body =
        serde_json::from_slice::<Value>(data.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(data));
    for provider in [
        Provider::OpenAi,
        Provider::Anthropic,
        Provider::Gemini,
        Provider::GeminiInteractions,
        Provider::Bedrock,
        Provider::Ollama,
    ] {
        match provider.tool_calls(data) {
            Ok(calls) => {
                assert!(
                    body.iter().all(|body| is_finished(provider, body)),
                    "{provider:?} passed an unfinished answer"
                );
                assert!(
                    calls.len() < 2 || provider.answer(data).is_err(),
                    "one of several calls was picked"
                );
                assert_no_marker(calls);
            }
            Err(rejection) => assert_eq!(provider.answer(data), Err(rejection)),
        }
        INQUIRY
            .check(Response::body(provider, data))
            .map_or_else(|rejection| assert_clean(&rejection), assert_no_marker);
    }
}
