//! The messages that repeat a turn, and those that return its results.

use super::*;

#[test]
fn an_empty_turn_gives_no_message() {
    for (provider, body) in [
        (OpenAi, chat("stop", json!({"content": ""}))),
        (OpenAiResponses, output(json!([]))),
        (Anthropic, json!({"stop_reason": "end_turn", "content": [{"type": "text", "text": ""}]})),
        (Gemini, parts(json!([{"text": ""}]))),
        (GeminiInteractions, json!({"status": "completed", "steps": []})),
        (
            Bedrock,
            json!({"stopReason": "end_turn", "output": {"message": {"content": [{"text": " "}]}}}),
        ),
        (Ollama, json!({"done": true, "done_reason": "stop", "message": {"content": ""}})),
    ] {
        let turn = turn(provider, body);
        assert_eq!((turn.text(), turn.messages()), ("", vec![]), "for {provider:?}");
        assert!(provider.tool_messages(Vec::<ToolResult>::new()).is_empty());
    }
}

#[test]
fn a_chat_message_keeps_its_reasoning_and_gains_the_ids_that_it_lacks() {
    let signature = json!({"google": {"thought_signature": "c2ln"}});
    let message = json!({"role": "assistant", "content": "On it", "reasoning_content": "Hm", "annotations": [],
    "refusal": null, "tool_calls": [
        {"id": "", "index": 0, "function": {"name": "f", "arguments": "null"}, "extra_content": signature},
        {"id": "", "type": "custom", "custom": {"name": "g", "input": "SELECT 1"}},
    ]});
    let turn = turn(OpenAi, chat("tool_calls", message));
    assert_eq!((turn.text(), turn.calls()[0].id()), ("On it", None));
    assert_eq!(
        turn.messages(),
        [
            json!({"role": "assistant", "content": "On it", "reasoning_content": "Hm", "tool_calls": [
                {"id": "call_0", "type": "function", "function": {"name": "f", "arguments": "{}"}, "extra_content": signature},
                {"id": "call_1", "type": "custom", "custom": {"name": "g", "input": "SELECT 1"}},
            ]})
        ]
    );
    let results = OpenAi.tool_messages(turn.calls().iter().map(|call| ToolResult::ok(call, 1)));
    assert_eq!([&results[0]["tool_call_id"], &results[1]["tool_call_id"]], ["call_0", "call_1"]);
}

#[test]
fn arguments_that_no_value_can_hold_are_still_sent_back_as_a_call() {
    let deep = format!(r#"{{"n":{}{}}}"#, "[".repeat(500), "]".repeat(500));
    // With serde_json's `arbitrary_precision`, a `Value` can hold the first.
    let inputs = [r#"{"n":1e999}"#, r#"{"n":"\ud800"}"#, &deep];
    for input in inputs.into_iter().filter(|input| serde_json::from_str::<Value>(input).is_err()) {
        let body = format!(
            r#"{{"stop_reason":"tool_use","content":[{{"type":"tool_use","id":"t","name":"f","input":{input}}}]}}"#
        );
        let turn = Anthropic.turn(body).unwrap();
        assert_eq!(arguments(&turn), [input]);
        let block = json!({"type": "tool_use", "id": "t", "name": "f", "input": {}});
        assert_eq!(turn.messages()[0]["content"], json!([block]));
    }
}

#[test]
fn calls_of_a_model_that_declined_are_neither_run_nor_sent_back() {
    let call = |id| json!({"type": "tool_use", "id": id, "name": "f", "input": {}});
    let content = json!([call("old"), {"type": "fallback"}, call("new")]);
    let turn = turn(Anthropic, json!({"stop_reason": "tool_use", "content": content}));
    assert_eq!(turn.calls().iter().map(ToolCall::id).collect::<Vec<_>>(), [Some("new")]);
    assert_eq!(turn.messages()[0]["content"], json!([{"type": "fallback"}, call("new")]));
}

#[test]
fn results_take_each_apis_form() {
    let (a, b) = (ToolCall::new("f", Some("a"), "{}"), ToolCall::new("g", Some("b"), "{}"));
    let results = [ToolResult::ok(&a, json!({"n": 1})), ToolResult::error(&b, "gone")];
    let messages = |provider: Provider| Value::from(provider.tool_messages(&results));
    assert_eq!(
        messages(OpenAi),
        json!([{"role": "tool", "tool_call_id": "a", "content": r#"{"n":1}"#},
            {"role": "tool", "tool_call_id": "b", "content": "Error: gone"}])
    );
    assert_eq!(
        messages(OpenAiResponses),
        json!([{"type": "function_call_output", "call_id": "a", "output": r#"{"n":1}"#},
            {"type": "function_call_output", "call_id": "b", "output": "Error: gone"}])
    );
    assert_eq!(
        messages(Anthropic),
        json!([{"role": "user", "content": [
            {"type": "tool_result", "tool_use_id": "a", "content": r#"{"n":1}"#},
            {"type": "tool_result", "tool_use_id": "b", "content": "gone", "is_error": true}]}])
    );
    assert_eq!(
        messages(Gemini),
        json!([{"role": "user", "parts": [
            {"functionResponse": {"name": "f", "id": "a", "response": {"output": {"n": 1}}}},
            {"functionResponse": {"name": "g", "id": "b", "response": {"error": "gone"}}}]}])
    );
    assert_eq!(
        messages(Ollama),
        json!([{"role": "tool", "tool_name": "f", "tool_call_id": "a", "content": r#"{"n":1}"#},
            {"role": "tool", "tool_name": "g", "tool_call_id": "b", "content": "Error: gone"}])
    );
    assert_eq!(
        messages(GeminiInteractions),
        json!([{"type": "function_result", "call_id": "a", "name": "f", "result": r#"{"n":1}"#},
            {"type": "function_result", "call_id": "b", "name": "g", "result": "gone", "is_error": true}])
    );
    let block = |id, text| json!({"toolResult": {"toolUseId": id, "content": [{"text": text}]}});
    assert_eq!(
        messages(Bedrock),
        json!([{"role": "user", "content": [block("a", r#"{"n":1}"#), block("b", "Error: gone")]}])
    );
    assert_eq!(
        Bedrock.tool_messages([ToolResult::ok(&a, "")])[0]["content"][0],
        block("a", r#""""#)
    );
    assert_eq!(
        results[0].to_mcp(),
        json!({"resultType": "complete", "content": [{"type": "text", "text": r#"{"n":1}"#}],
            "structuredContent": {"n": 1}, "isError": false})
    );
    let plain = ToolResult::ok(&ToolCall::new("f", None, "{}"), "done");
    assert_eq!(
        Gemini.tool_messages([&plain])[0]["parts"][0]["functionResponse"],
        json!({"name": "f", "response": {"output": "done"}})
    );
    assert_eq!(plain.to_mcp()["content"][0]["text"], "done");
    assert_eq!(plain.to_mcp().get("structuredContent"), None);
}

#[test]
fn a_result_follows_its_calls_kind_and_toolset() {
    let item =
        json!({"type": "custom_tool_call", "call_id": "c", "name": "sql", "input": "SELECT 1"});
    let custom = turn(OpenAiResponses, output(json!([item])));
    let messages = OpenAiResponses.tool_messages([ToolResult::ok(&custom.calls()[0], "1")]);
    assert_eq!(messages[0]["type"], "custom_tool_call_output");

    let block = json!({"type": "tool_use", "id": "t", "name": "click", "toolset_name": "browser", "input": {}});
    let member = turn(Anthropic, json!({"stop_reason": "tool_use", "content": [block]}));
    assert_eq!(member.calls()[0].namespace(), Some("browser"));
    let messages = Anthropic.tool_messages([ToolResult::ok(&member.calls()[0], "1")]);
    assert_eq!(messages[0]["content"][0]["toolset_name"], "browser");
}

#[test]
fn a_rejected_call_gets_the_feedback_and_logs_get_no_content() {
    let call = ToolCall::new("test", Some("secret"), r#"{"n":1,"secret":2}"#);
    let rejection = request().check(&call).unwrap_err();
    let result = ToolResult::rejected(&call, &rejection);
    assert!(result.is_error());
    assert_eq!(result.to_mcp()["content"][0]["text"], rejection.feedback());

    let turn = turn(OpenAi, chat("stop", json!({"content": "secret"})));
    let mut stream = OpenAi.stream();
    stream.push("data: secret").unwrap();
    assert!(!format!("{call:?} {result:?} {turn:?} {stream:?}").contains("secret"));
}

#[test]
fn a_pause_is_no_turn_and_can_be_sent_back() {
    let content =
        json!([{"type": "server_tool_use", "id": "s"}, {"type": "text", "text": r#"{"n":1}"#}]);
    let body = json!({"stop_reason": "pause_turn", "content": content}).to_string();
    assert_eq!(outcome(Anthropic.turn(&body)), "generation: unfinished");
    assert_eq!(outcome(Anthropic.tool_calls(body.as_bytes())), "generation: unfinished");
    assert_eq!(paused(Anthropic, &body), json!([{"role": "assistant", "content": content}]));

    let ran = json!({"type": "program_output", "result": "1"});
    let body = output(json!([ran])).to_string();
    assert_eq!(outcome(OpenAiResponses.turn(&body)), "generation: no_output");
    assert_eq!(paused(OpenAiResponses, &body), json!([ran]));
    let answered = OpenAiResponses.reply(output(json!([ran, said("1")])).to_string());
    assert!(matches!(answered, Ok(Reply::Finished(turn)) if turn.text() == "1"));
}

#[test]
fn anthropic_gets_back_only_the_blocks_that_it_takes() {
    let sent = |content: Value| {
        let turn = turn(Anthropic, json!({"stop_reason": "end_turn", "content": content}));
        turn.messages().pop().map(|message| message["content"].clone())
    };
    let text = |text| json!({"type": "text", "text": text});
    let (fallback, thought) = (json!({"type": "fallback"}), json!({"type": "thinking"}));
    assert_eq!(sent(json!([text("\n\n")])), None);
    assert_eq!(sent(json!([fallback, text(" ")])), None);
    assert_eq!(sent(json!([text(" "), thought, text("1")])), Some(json!([thought, text("1")])));
    let spaced = json!([text("1"), text(" "), text("2")]);
    assert_eq!(sent(spaced.clone()), Some(spaced));

    let search = |id| json!({"type": "server_tool_use", "id": id});
    let found = json!({"type": "web_search_tool_result", "tool_use_id": "a"});
    let connector = json!({"type": "connector_text"});
    assert_eq!(
        sent(json!([search("a"), found, connector, search("b"), fallback, text("1")])),
        Some(json!([search("a"), found, fallback, text("1")]))
    );
}

#[test]
fn what_an_api_would_misread_goes_back_in_a_form_that_it_takes() {
    let caller = json!({"type": "program", "caller_id": "p1"});
    let item = json!({"type": "function_call", "call_id": "c", "name": "f", "caller": caller});
    let called = turn(OpenAiResponses, output(json!([{"type": "program"}, item])));
    let schema = json!({"all": [{"$ref": "#/a"}]});
    let result = ToolResult::ok(&called.calls()[0], schema.clone());
    assert_eq!(OpenAiResponses.tool_messages([&result])[0]["caller"], caller);
    let part = &Gemini.tool_messages([&result])[0]["parts"][0];
    assert_eq!(part["functionResponse"]["response"], json!({"output": schema.to_string()}));

    let parsed = turn(OpenAi, chat("stop", json!({"content": {"n": 1}})));
    assert_eq!(parsed.messages()[0]["content"], r#"{"n":1}"#);
}

#[test]
fn mcp_gets_a_protocol_error_only_for_an_unknown_tool() {
    let answer = |name| {
        let call = ToolCall::new(name, None, "{}");
        ToolResult::rejected(&call, &request().check(&call).unwrap_err()).to_mcp_response()
    };
    assert_eq!(answer("other").unwrap_err()["code"], -32602);
    assert_eq!(answer("test").unwrap()["isError"], true);
}
