//! A turn's text and calls.

use super::*;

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
fn a_custom_tools_input_is_free_text() {
    for input in ["", "null"] {
        let item = json!({"type": "custom_tool_call", "name": "f", "input": input});
        assert_eq!(arguments(&turn(OpenAiResponses, output(json!([item])))), [input]);
        let calls = json!({"tool_calls": [{"custom": {"name": "f", "input": input}}]});
        assert_eq!(arguments(&turn(OpenAi, chat("tool_calls", calls))), [input]);
    }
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
