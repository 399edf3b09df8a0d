//! Stop reasons, error bodies, and where each provider puts its answer.

use anteroom::provider::Provider::{self, *};
use serde_json::{Value, json};

use crate::support::{inquiry, outcome, valid_inquiry};

/// The answer, or the code for which there is none.
fn answer(provider: Provider, body: &Value) -> String {
    provider.answer(body.to_string().as_bytes()).unwrap_or_else(|rejection| {
        assert_eq!(rejection.stage().as_str(), "generation");
        assert!(!format!("{rejection} {rejection:?}").contains("secret"));
        rejection.findings()[0].code().into()
    })
}

#[track_caller]
fn answers(provider: Provider, cases: &[(Value, &str)]) {
    for (body, expected) in cases {
        assert_eq!(answer(provider, body), *expected, "for {body}");
    }
}

/// Each stop reason stands beside an answer that would parse. No reason at all is unfinished.
#[track_caller]
fn reasons(provider: Provider, body: impl Fn(Value) -> Value, table: &[(&str, &str)]) {
    for (names, expected) in table.iter().chain(&[("something_new", "unfinished")]) {
        names.split(' ').for_each(|name| answers(provider, &[(body(json!(name)), expected)]));
    }
    answers(provider, &[(body(json!(null)), "unfinished")]);
}

fn chat(reason: impl Into<Value>, message: Value) -> Value {
    json!({"choices": [{"finish_reason": reason.into(), "message": message, "new": 1}], "usage": {}})
}

fn function(arguments: Value) -> Value {
    json!({"id": "c1", "type": "function", "function": {"name": "f", "arguments": arguments}})
}

fn message(phase: Value, text: &str) -> Value {
    json!({"type": "message", "status": "completed", "phase": phase, "content": [{"type": "output_text", "text": text}]})
}

fn completed(output: Value) -> Value {
    json!({"status": "completed", "error": null, "incomplete_details": null, "output": output})
}

#[test]
fn chat_completions_and_compatible_servers() {
    reasons(
        OpenAi,
        |reason| chat(reason, json!({"content": "Sure", "tool_calls": [function(json!("1"))]})),
        &[
            ("stop tool_calls function_call", "1"),
            ("length", "truncated"),
            ("content_filter", "refused"),
            ("abort repetition", "unfinished"),
            ("error", "provider_error"),
        ],
    );
    let choice = chat("stop", json!({"content": "1"}))["choices"][0].clone();
    answers(
        OpenAi,
        &[
            (
                chat(
                    "stop",
                    json!({"content": "1", "tool_calls": [], "refusal": "", "reasoning_content": "2", "reasoning": "3"}),
                ),
                "1",
            ),
            (
                chat(
                    "stop",
                    json!({"content": [{"type": "thinking"}, {"type": "text", "text": "1"}]}),
                ),
                "1",
            ),
            (chat("stop", json!({"content": "1", "refusal": "secret"})), "refused"),
            (chat("stop", json!({"content": " "})), "no_output"),
            (chat("tool_calls", json!({"content": "1", "tool_calls": []})), "no_output"),
            (chat("length", json!({"content": ""})), "truncated"),
            (chat("stop", json!({"content": {"b": 1, "a": 2}})), r#"{"b":1,"a":2}"#),
            (chat("function_call", json!({"function_call": {"name": "f", "arguments": "1"}})), "1"),
            (chat("tool_calls", json!({"tool_calls": [function(json!(""))]})), "{}"),
            (chat("tool_calls", json!({"tool_calls": [function(json!({"a": 1}))]})), r#"{"a":1}"#),
            (
                chat(
                    "tool_calls",
                    json!({"tool_calls": [{"type": "custom", "custom": {"name": "f", "input": "1"}}]}),
                ),
                "1",
            ),
            (json!({"choices": [choice, choice]}), "several_outputs"),
            (json!({"choices": []}), "no_output"),
            (json!({"choices": [["stop", null, {"content": "1"}]]}), "provider_error"),
        ],
    );
}

#[test]
fn the_responses_api() {
    let output = json!([message(json!(null), "1")]);
    reasons(
        OpenAiResponses,
        |status| json!({"status": status, "output": output}),
        &[
            ("completed", "1"),
            ("failed", "provider_error"),
            ("incomplete cancelled queued in_progress", "unfinished"),
        ],
    );
    for status in ["incomplete", "completed"] {
        reasons(
            OpenAi,
            |reason| json!({"status": status, "incomplete_details": {"reason": reason}, "output": output}),
            &[
                ("max_output_tokens max_messages reasoning_deadline_exceeded", "truncated"),
                ("content_filter", "refused"),
                ("steered", "unfinished"),
            ],
        );
    }
    let call = |status| json!({"type": "function_call", "status": status, "name": "f", "call_id": "c", "arguments": "2"});
    answers(
        OpenAi,
        &[
            (
                completed(
                    json!([{"type": "reasoning", "content": 1}, message(json!("commentary"), "3"), message(json!("new"), "4"), message(json!("final_answer"), "1")]),
                ),
                "1",
            ),
            (completed(json!([message(json!(null), "1"), call("completed")])), "2"),
            (completed(json!([call("incomplete")])), "truncated"),
            (completed(json!([call("in_progress")])), "unfinished"),
            (
                completed(json!([message(json!(null), "1"), message(json!(null), "2")])),
                "several_outputs",
            ),
            (completed(json!([message(json!(null), "1"), message(json!(null), "1")])), "1"),
            (completed(json!([message(json!("commentary"), "1")])), "no_output"),
            (
                completed(
                    json!([call("completed"), {"type": "message", "content": [{"type": "refusal", "refusal": "secret"}]}]),
                ),
                "refused",
            ),
        ],
    );
}

#[test]
fn anthropic() {
    let body = |reason: &str, content: Value| json!({"type": "message", "stop_reason": reason, "content": content});
    let (text, tool) = (
        json!({"type": "text", "text": "1"}),
        json!({"type": "tool_use", "id": "t", "name": "f", "input": {}}),
    );
    reasons(
        Anthropic,
        |reason| json!({"stop_reason": reason, "content": [text]}),
        &[
            ("end_turn", "1"),
            ("tool_use", "no_output"),
            ("max_tokens model_context_window_exceeded", "truncated"),
            ("refusal", "refused"),
            (
                "schema_enforcement_failed pause_turn stop_sequence server_timeout compaction",
                "unfinished",
            ),
        ],
    );
    answers(
        Anthropic,
        &[
            (body("tool_use", json!([text, tool])), "{}"),
            (body("max_tokens", json!([tool])), "truncated"),
            (body("end_turn", json!([tool])), "unfinished"),
            (
                body(
                    "end_turn",
                    json!([{"type": "thinking", "thinking": "2"}, {"type": "redacted_thinking"}, text]),
                ),
                "1",
            ),
            (
                body(
                    "end_turn",
                    json!([{"type": "text", "text": "2"}, {"type": "server_tool_use", "input": {}}, text]),
                ),
                "1",
            ),
            (
                body(
                    "end_turn",
                    json!([{"type": "text", "text": "2"}, {"type": "fallback"}, text]),
                ),
                "21",
            ),
            (body("end_turn", json!([text, text])), "several_outputs"),
            (body("tool_use", json!([tool, tool])), "several_outputs"),
        ],
    );
}

#[test]
fn gemini() {
    let candidate =
        |reason: Value, parts: Value| json!({"finishReason": reason, "content": {"parts": parts}});
    let one = json!([{"text": "1"}]);
    reasons(
        Gemini,
        |reason| json!({"candidates": [candidate(reason, one.clone())]}),
        &[
            ("STOP", "1"),
            ("MAX_TOKENS CONTINUATION", "truncated"),
            (
                "SAFETY RECITATION LANGUAGE BLOCKLIST PROHIBITED_CONTENT SPII MODEL_ARMOR ESCALATION PUP_LIMITED_DISABLED IMAGE_SAFETY IMAGE_PROHIBITED_CONTENT IMAGE_RECITATION",
                "refused",
            ),
            (
                "MALFORMED_FUNCTION_CALL MALFORMED_RESPONSE UNEXPECTED_TOOL_CALL TOO_MANY_TOOL_CALLS MISSING_THOUGHT_SIGNATURE NO_IMAGE IMAGE_OTHER OTHER FINISH_REASON_UNSPECIFIED",
                "unfinished",
            ),
        ],
    );
    let numbered = ["unfinished", "1", "truncated", "refused", "refused", "unfinished"];
    for (number, expected) in numbered.into_iter().enumerate() {
        let body = json!({"candidates": [candidate(json!(number), one.clone())]});
        answers(Gemini, &[(body, expected)]);
    }
    for reason in "SAFETY OTHER BLOCKLIST PROHIBITED_CONTENT IMAGE_SAFETY MODEL_ARMOR JAILBREAK BLOCKED_REASON_UNSPECIFIED".split(' ') {
        answers(Gemini, &[(json!({"promptFeedback": {"blockReason": reason}}), "refused")]);
    }
    let stopped = |parts: Value| json!({"promptFeedback": {}, "candidates": [candidate(json!("STOP"), parts)]});
    answers(
        Gemini,
        &[
            (
                stopped(
                    json!([{"text": "9", "thought": true}, {"text": "[1,", "thoughtSignature": "x"}, {"text": "2]", "thought": false}]),
                ),
                "[1,2]",
            ),
            (stopped(json!([{"text": "Calling"}, {"functionCall": {"name": "f"}}])), "{}"),
            (
                stopped(json!([{"text": "Let me"}, {"codeExecutionResult": {}}, {"text": "[1]"}])),
                "[1]",
            ),
            (stopped(json!(null)), "no_output"),
            (json!({"candidates": [{"finishReason": "STOP"}]}), "no_output"),
            (
                json!({"candidates": [candidate(json!("STOP"), one.clone()), candidate(json!("STOP"), one.clone())]}),
                "several_outputs",
            ),
            (json!([stopped(one)]), "provider_error"),
        ],
    );
}

#[test]
fn gemini_interactions() {
    let said = |text| json!({"type": "model_output", "content": [{"type": "text", "text": text}]});
    reasons(
        GeminiInteractions,
        |status| json!({"status": status, "steps": [said("[1,"), {"type": "thought"}, said("2]")]}),
        &[
            ("completed", "[1,2]"),
            ("requires_action", "no_output"),
            ("incomplete budget_exceeded requires_continuation", "truncated"),
            ("failed", "provider_error"),
            ("in_progress queued cancelled idle", "unfinished"),
        ],
    );
    let done = |steps: Value| json!({"status": "completed", "steps": steps});
    let call = json!({"type": "function_call", "id": "c", "name": "f", "arguments": {"n": 1}});
    let answer = json!({"type": "function_result", "call_id": "c", "result": "2"});
    answers(
        GeminiInteractions,
        &[
            (done(json!([said("Sure"), call])), r#"{"n":1}"#),
            (done(json!([said("Sure"), call, answer, said("1")])), "1"),
            (done(json!([said("2"), call, {"type": "user_input"}, said("1")])), "1"),
            (done(json!([said("2"), {"type": "code_execution_call"}, said("1")])), "1"),
            (
                done(json!([said("1"), {"type": "model_output", "error": {"message": "secret"}}])),
                "provider_error",
            ),
            (
                json!({"status": "completed", "outputs": [{"type": "text", "text": "1"}]}),
                "provider_error",
            ),
            (json!({"error": {"code": "invalid_request", "message": "secret"}}), "provider_error"),
        ],
    );
}

#[test]
fn bedrock() {
    let body = |reason: Value, content: Value| json!({"stopReason": reason, "output": {"message": {"content": content}}});
    reasons(
        Bedrock,
        |reason| body(reason, json!([{"reasoningContent": {}}, {"text": "1"}])),
        &[
            ("end_turn", "1"),
            ("tool_use", "no_output"),
            ("max_tokens model_context_window_exceeded", "truncated"),
            ("guardrail_intervened content_filtered", "refused"),
            ("stop_sequence malformed_model_output malformed_tool_use", "unfinished"),
        ],
    );
    let done = |content| body(json!("end_turn"), content);
    let call = json!({"toolUse": {"toolUseId": "c", "name": "f", "input": {"n": 1}}});
    let answer = json!({"toolResult": {"toolUseId": "c"}});
    answers(
        Bedrock,
        &[
            (done(json!([{"text": "Sure"}, call])), r#"{"n":1}"#),
            (done(json!([{"text": "Sure"}, call, answer, {"text": "1"}])), "1"),
            (done(json!([{"text": "1"}, {"text": "2"}])), "several_outputs"),
            (json!({"message": "secret"}), "provider_error"),
            (json!({"Message": "secret"}), "provider_error"),
        ],
    );
}

#[test]
fn ollama() {
    reasons(
        Ollama,
        |reason| json!({"done": true, "done_reason": reason, "message": {"content": "1", "thinking": "2"}}),
        &[("stop", "1"), ("length", "truncated"), ("load unload", "unfinished")],
    );
    answers(
        Ollama,
        &[
            (
                json!({"done": false, "done_reason": "stop", "message": {"content": "1"}}),
                "unfinished",
            ),
            (json!({"done": true, "done_reason": "stop", "response": "1"}), "1"),
            (
                json!({"done": true, "done_reason": "stop", "message": {"content": "Sure", "tool_calls": [function(json!({}))]}}),
                "{}",
            ),
        ],
    );
}

#[test]
fn every_error_body_is_a_provider_error_without_its_text() {
    let google = json!({"code": 429, "message": "secret", "status": "RESOURCE_EXHAUSTED"});
    let bodies = [
        (OpenAi, json!({"error": {"message": "secret", "type": "x", "param": null, "code": null}})),
        (OpenAi, json!({"error": {"code": 500, "message": "secret", "type": "server_error"}})),
        (OpenAi, json!({"object": "error", "message": "secret", "code": 400})),
        (
            OpenAi,
            json!({"status": "completed", "error": {"code": "server_error", "message": "secret"}, "output": [message(json!(null), "1")]}),
        ),
        (
            Anthropic,
            json!({"type": "error", "error": {"type": "overloaded_error", "message": "secret"}, "request_id": "r"}),
        ),
        (Gemini, json!({"error": google})),
        (Gemini, json!([{"error": google}])),
        (Gemini, google),
        (Ollama, json!({"error": "secret"})),
    ];
    for (provider, body) in bodies {
        answers(provider, &[(body, "provider_error")]);
    }
    let streamed = b"{\"done\":false,\"message\":{\"content\":\"1\"}}\n{\"error\":\"secret\"}\n";
    for body in [&b"<html>502</html>"[..], b"", b"[]", b"\xff", streamed] {
        for provider in [OpenAi, Anthropic, Gemini, GeminiInteractions, Bedrock, Ollama] {
            assert_eq!(outcome(provider.answer(body)), "generation: provider_error");
        }
    }
    let twice = br#"{"choices":[{"finish_reason":"length","finish_reason":"stop","message":{"content":"1"}}]}"#;
    assert_eq!(outcome(OpenAi.answer(twice)), "generation: provider_error");
}

#[test]
fn all_tool_calls_are_handed_over_with_their_raw_arguments() {
    let body = format!(
        r#"{{"stop_reason":"tool_use","content":[{{"type":"tool_use","id":"a","name":"f","input":{}}},
            {{"type":"tool_use","id":"b","name":"g","input":{{"n": 1e999}}}}]}}"#,
        valid_inquiry()
    );
    let calls = Anthropic.tool_calls(body.as_bytes()).unwrap();
    assert_eq!(
        calls.iter().map(|call| (call.id(), call.name())).collect::<Vec<_>>(),
        [(Some("a"), "f"), (Some("b"), "g")]
    );
    assert_eq!(
        [0, 1].map(|at| outcome(inquiry().with_tool(calls[at].name()).check(&calls[at]))),
        ["ok", "parse: non_finite_number"]
    );
    assert_eq!(calls[1].arguments(), r#"{"n": 1e999}"#);
}

#[test]
fn the_envelope_has_its_own_limit() {
    let mut body = chat("stop", json!({"content": "1", "reasoning": "x".repeat(20_000)}))
        .to_string()
        .into_bytes();
    assert_eq!(
        outcome(inquiry().check(anteroom::Response::body(OpenAi, &body))),
        "schema: wrong_type"
    );
    body.resize(Provider::MAX_BODY_BYTES + 1, b' ');
    assert_eq!(outcome(OpenAi.answer(&body)), "input: too_large");
}

#[test]
fn a_documented_cause_is_named() {
    let body = json!({"error": {"message": "secret", "type": "invalid_request_error", "code": "invalid_api_key"}});
    assert!(
        OpenAi
            .answer(body.to_string().as_bytes())
            .unwrap_err()
            .to_string()
            .ends_with("the body says invalid_api_key")
    );
}

#[test]
fn a_call_in_the_older_member_counts_unless_it_is_a_repeat() {
    let both = |old| {
        chat(
            "tool_calls",
            json!({"tool_calls": [function(json!("1"))], "function_call": {"name": "f", "arguments": old}}),
        )
    };
    answers(OpenAi, &[(both("1"), "1"), (both("2"), "several_outputs")]);
    let placeholder = json!({"content": "[1]", "function_call": {"name": "", "arguments": ""}});
    answers(OpenAi, &[(chat("stop", placeholder), "[1]")]);
}

#[test]
fn a_call_passes_only_under_the_contracts_tool_name() {
    use anteroom::{Request, Response, Sources};
    types! { struct Delete { id: u8 } }
    contract!(Delete);
    let request = Request::<Delete>::new((), Sources::new());
    let outcomes = |request: &Request<Delete>, name: &str| {
        let call = json!({"id": "c", "function": {"name": name, "arguments": r#"{"id":42}"#}});
        let body = chat("tool_calls", json!({"tool_calls": [call]})).to_string();
        let calls = Provider::OpenAi.tool_calls(body.as_bytes()).unwrap();
        [request.check(Response::body(Provider::OpenAi, &body)), request.check(&calls[0])]
            .map(crate::support::outcome)
    };
    assert_eq!(outcomes(&request, "test"), ["ok"; 2]);
    assert_eq!(outcomes(&request, "get_ticket"), ["generation: unknown_tool"; 2]);
    let renamed = request.with_tool("delete_ticket");
    assert_eq!(outcomes(&renamed, "delete_ticket"), ["ok"; 2]);
    assert_eq!(outcomes(&renamed, "test"), ["generation: unknown_tool"; 2]);
}

#[test]
fn the_native_stop_reason_behind_a_router_counts() {
    let body = |native: &str| {
        let message = json!({"tool_calls": [function(json!(""))]});
        json!({"choices": [{"finish_reason": "tool_calls", "native_finish_reason": native, "message": message}]})
    };
    let cases = [
        (body("length"), "truncated"),
        (body("MAX_TOKENS"), "truncated"),
        (body("max_output_tokens"), "truncated"),
        (body("SAFETY"), "refused"),
        (body("tool_use"), "{}"),
    ];
    answers(Provider::OpenAi, &cases);
}
