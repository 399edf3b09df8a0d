//! A turn's text and calls, the messages that repeat it, and those that return its results.

use anteroom::provider::Provider::{self, *};
use anteroom::provider::{Reply, ToolCall, ToolResult, Turn};
use anteroom::{Request, Sources, Stage};
use serde_json::{Value, json};

use crate::support::outcome;

types! { struct Count { n: u8 } }
contract!(Count);

fn request() -> Request<Count> {
    Request::new((), Sources::new())
}

#[track_caller]
fn turn(provider: Provider, body: Value) -> Turn {
    provider.turn(body.to_string()).unwrap()
}

fn refusal(provider: Provider, body: Value) -> String {
    provider.answer(body.to_string().as_bytes()).unwrap_err().to_string()
}

fn chat(reason: &str, message: Value) -> Value {
    json!({"choices": [{"finish_reason": reason, "message": message}]})
}

fn output(items: Value) -> Value {
    json!({"status": "completed", "output": items})
}

fn said(text: &str) -> Value {
    json!({"type": "message", "content": [{"type": "output_text", "text": text}]})
}

fn parts(parts: Value) -> Value {
    json!({"candidates": [{"finishReason": "STOP", "content": {"parts": parts}}]})
}

fn arguments(turn: &Turn) -> Vec<&str> {
    turn.calls().iter().map(ToolCall::arguments).collect()
}

#[test]
fn another_clients_call_keeps_its_bytes() {
    let check = |bytes: &[u8]| outcome(request().check(&ToolCall::new("test", None, bytes)));
    assert_eq!(check(br#"{"n":1}"#), "ok");
    assert_eq!(check(br#"{"n":1,"n":2}"#), "parse: duplicate_key /n");
    assert_eq!(check(b"{\"n\xff\":1}"), "parse: not_utf8");
    assert_eq!(check(b""), "parse: empty");
    assert_eq!(ToolCall::new("f", None, b"\xff").argument_bytes(), b"\xff");
    let other = ToolCall::new("other", Some("c"), "{}");
    assert_eq!(outcome(request().check(&other)), "generation: unknown_tool");
}

#[test]
fn generation_counts_as_passed_only_where_the_stop_reason_was_read() {
    let call = json!({"function": {"name": "test", "arguments": r#"{"n":1}"#}});
    let turn = turn(OpenAi, chat("tool_calls", json!({"tool_calls": [call]})));
    let foreign = ToolCall::new("test", None, r#"{"n":1}"#);
    let checked =
        [request().check(&turn), request().check(&turn.calls()[0]), request().check(&foreign)];
    let passed =
        checked.map(|checked| checked.unwrap().audit().passed.contains(&Stage::Generation));
    assert_eq!(passed, [true, true, false]);
}

#[test]
fn a_turn_is_checked_as_its_body_is() {
    let call = |name| json!({"function": {"name": name, "arguments": r#"{"n":1}"#}});
    for (message, expected) in [
        (json!({"content": r#"{"n":1}"#}), "ok"),
        (json!({"content": "Sure", "tool_calls": [call("test")]}), "ok"),
        (json!({"tool_calls": [call("other")]}), "generation: unknown_tool"),
        (json!({"tool_calls": [call("test"), call("test")]}), "generation: several_outputs"),
        (json!({"content": ""}), "generation: no_output"),
    ] {
        assert_eq!(outcome(request().check(&turn(OpenAi, chat("stop", message)))), expected);
    }
}

#[test]
fn a_turn_that_lost_its_call_is_no_final_answer() {
    let body = chat("tool_calls", json!({"content": "I will refund it."}));
    assert_eq!(outcome(OpenAi.turn(body.to_string())), "generation: no_output");
}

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
fn a_cause_is_read_from_its_own_member() {
    for reason in ["compaction", "server_timeout", "stop_sequence"] {
        let body = json!({"stop_sequence": null, "stop_reason": reason, "content": []});
        assert!(refusal(Anthropic, body).ends_with(&format!("the body says {reason}")));
    }
    let quoted = chat("new_reason", json!({"content": "cancelled"}));
    assert!(!refusal(OpenAi, quoted).contains("cancelled"));
}

#[test]
fn compatible_servers_say_errors_and_stops_in_their_own_way() {
    let text = json!({"content": "1"});
    for reason in ["eos", "eos_token"] {
        assert_eq!(turn(OpenAi, chat(reason, text.clone())).text(), "1");
    }
    assert!(refusal(OpenAi, chat("model_length", text)).contains("truncated"));
    for body in [
        json!({"detail": [{"msg": "secret"}]}),
        json!({"status": 422, "title": "secret"}),
        json!({"status": 400, "error": "secret"}),
    ] {
        assert!(refusal(OpenAi, body).ends_with("the provider reported an error"));
    }
    let thought = chat("stop", json!({"content": "", "reasoning_content": r#"{"n":1}"#}));
    assert!(refusal(OpenAi, thought).contains("only reasoning"));
}

#[test]
fn a_call_is_read_beside_an_empty_call_of_the_other_kind() {
    let body = |custom: Value| {
        let call = json!({"function": {"name": "f", "arguments": "1"}, "custom": custom});
        chat("tool_calls", json!({"tool_calls": [call]}))
    };
    for custom in [json!(null), json!({"name": "", "input": ""})] {
        assert_eq!(arguments(&turn(OpenAi, body(custom))), ["1"]);
    }
    assert!(refusal(OpenAi, body(json!({"name": "g", "input": "2"}))).contains("several_outputs"));
}

#[test]
fn a_finished_call_without_arguments_has_an_empty_object() {
    for nothing in [json!("null"), json!(null), json!("")] {
        let call = json!({"function": {"name": "f", "arguments": nothing}});
        assert_eq!(
            arguments(&turn(OpenAi, chat("tool_calls", json!({"tool_calls": [call]})))),
            ["{}"]
        );
        let item = json!({"type": "function_call", "name": "f", "arguments": nothing});
        assert_eq!(arguments(&turn(OpenAiResponses, output(json!([item])))), ["{}"]);
    }
}

#[test]
fn a_call_in_progress_counts_only_if_it_is_whole() {
    let body = |arguments| {
        output(
            json!([{"type": "function_call", "status": "in_progress", "name": "f", "arguments": arguments}]),
        )
    };
    assert_eq!(arguments(&turn(OpenAiResponses, body(r#"{"n":1}"#))), [r#"{"n":1}"#]);
    for cut in ["", r#"{"n":1"#] {
        assert!(refusal(OpenAiResponses, body(cut)).contains("unfinished"));
    }
}

#[test]
fn a_cited_answer_is_joined_after_the_last_server_tool() {
    let text = |text| json!({"type": "text", "text": text});
    let cited = json!({"type": "text", "text": "1", "citations": [{"cited_text": "one"}]});
    let searched = [
        text("Let me look"),
        json!({"type": "server_tool_use"}),
        json!({"type": "web_search_tool_result"}),
    ];
    for before in [&searched[..], &[]] {
        let content = [before, &[text(r#"{"n":"#), cited.clone(), text("}")]].concat();
        let turn = turn(Anthropic, json!({"stop_reason": "end_turn", "content": content}));
        assert_eq!(request().check(&turn).unwrap().to_json(), json!({"n": 1}));
        assert_eq!(turn.messages()[0]["content"], json!(content));
    }
}

#[test]
fn tools_that_the_server_ran_are_not_the_callers() {
    let search =
        json!({"type": "custom_tool_call", "call_id": "c", "name": "x_new_search", "input": "{}"});
    let with_tools = |tools: Value| json!({"status": "completed", "output": [search, said("1")], "tools": tools});
    let searched = turn(OpenAiResponses, with_tools(json!([{"type": "x_search"}])));
    assert_eq!((searched.calls().len(), searched.text()), (0, "1"));
    let declared = json!([{"type": "x_search"}, {"type": "custom", "name": "x_new_search"}]);
    assert_eq!(turn(OpenAiResponses, with_tools(declared)).calls().len(), 1);

    let items = json!([said("Looking"), {"type": "web_search_call", "status": {}}, said("1")]);
    assert_eq!(turn(OpenAiResponses, output(items)).text(), "1");
    let grounded =
        json!([{"text": "Looking"}, {"toolCall": {}}, {"toolResponse": {}}, {"text": "1"}]);
    let grounded = turn(Gemini, parts(grounded));
    assert_eq!((grounded.calls().len(), grounded.text()), (0, "1"));
}

/// The messages of a reply that is a pause.
#[track_caller]
fn paused(provider: Provider, body: &str) -> Value {
    let Reply::Paused(turn) = provider.reply(body).unwrap() else { panic!("for {body}") };
    assert_eq!((turn.text(), turn.calls().len()), ("", 0));
    assert_eq!(request().check(&turn).unwrap_err().stage(), Stage::Generation);
    turn.messages().into()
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
fn a_call_in_a_namespace_is_not_the_applications_tool() {
    anteroom::toolbox! { enum Tool { Count(Count) } }
    let tools = anteroom::tools::Toolbox::<Tool>::new("m1", (), Sources::new());
    let item = |namespace| json!({"type": "function_call", "namespace": namespace, "name": "test", "arguments": r#"{"n":1}"#});
    let block =
        json!({"type": "tool_use", "toolset_name": "crm", "name": "test", "input": {"n": 1}});
    for turn in [
        turn(OpenAiResponses, output(json!([item("crm")]))),
        turn(Anthropic, json!({"stop_reason": "tool_use", "content": [block]})),
    ] {
        let call = turn.calls()[0].clone().accept_namespace("other");
        let refused = [outcome(request().check(&turn)), outcome(tools.check(&call))];
        assert_eq!(refused, ["generation: unknown_tool"; 2]);
        let Tool::Count(count) = tools.check(&call.accept_namespace("crm")).unwrap();
        assert_eq!(count.proposal().n, 1);
    }
    let loaded = |kind| {
        let tools = json!([{"type": kind, "name": "test"}]);
        let body = json!({"status": "completed", "output": [item("test")], "tools": tools});
        outcome(request().check(&turn(OpenAiResponses, body)))
    };
    assert_eq!([loaded("function"), loaded("namespace")], ["ok", "generation: unknown_tool"]);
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
fn a_custom_tools_input_is_free_text() {
    for input in ["", "null"] {
        let item = json!({"type": "custom_tool_call", "name": "f", "input": input});
        assert_eq!(arguments(&turn(OpenAiResponses, output(json!([item])))), [input]);
        let calls = json!({"tool_calls": [{"custom": {"name": "f", "input": input}}]});
        assert_eq!(arguments(&turn(OpenAi, chat("tool_calls", calls))), [input]);
    }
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

#[test]
fn text_is_no_answer_while_the_model_waits() {
    for kind in ["mcp_approval_request", "shell_call", "computer_call"] {
        for items in [json!([said("1"), {"type": kind}]), json!([{"type": kind}, said("1")])] {
            let body = output(items.clone()).to_string();
            assert_eq!(outcome(OpenAiResponses.turn(&body)), "generation: no_output", "for {kind}");
            assert_eq!(paused(OpenAiResponses, &body), items);
        }
    }
    let ran = json!([{"type": "shell_call"}, {"type": "shell_call_output"}, said("1")]);
    assert_eq!(turn(OpenAiResponses, output(ran)).text(), "1");
}

#[test]
fn thinking_comes_off_in_each_templates_form() {
    let lenient = request().with_unwrap(true);
    for thought in [
        "Count {\"n\": 2}?\n</think>\n\n",
        "[THINK]Hm[/THINK]",
        "1. A 5\" nail.\n</think>",
        "</think>",
    ] {
        let text = format!(r#"{thought}{{"n":1}}"#);
        assert_eq!(lenient.check(&text).unwrap().to_json(), json!({"n": 1}), "for {text}");
        assert!(
            request().check(&text).unwrap_err().to_string().contains("with_unwrap"),
            "for {text}"
        );
    }
}

#[test]
fn a_closing_tag_in_a_string_never_chooses_the_answer() {
    types! { struct Note(Value); }
    contract!(Note);
    let request = Request::<Note>::new((), Sources::new()).with_unwrap(true);
    for text in [r#"["\"</think>"]"#, "```json\n[\"\\\"</think>\"]\n```"] {
        assert_eq!(request.check(text).unwrap().to_json(), json!(["\"</think>"]));
    }
    for text in [
        r#"{"a":"</think>7"#,
        "{\"a\":\"\n</think>7",
        r#"Sure: {"a":"</think>7"#,
        "Hm <think></think>7",
    ] {
        assert_eq!(request.check(text).unwrap_err().stage(), Stage::Parse, "for {text}");
    }
}
