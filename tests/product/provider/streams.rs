//! A stream gives the turn that its body would, however it is cut, and nothing before its stop reason.

use anteroom::Rejection;
use anteroom::provider::Provider::{self, *};
use anteroom::provider::Turn;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use super::samples::{self, ARGUMENTS, TEXT};
use crate::support::{outcome, seeded, summary};

const UNFINISHED: &str = "generation: unfinished";

fn read(
    provider: Provider,
    pieces: impl IntoIterator<Item: AsRef<[u8]>>,
) -> Result<Turn, Rejection> {
    let mut stream = provider.stream();
    pieces.into_iter().try_for_each(|piece| stream.push(piece))?;
    stream.finish()
}

/// All that can be seen of a turn.
fn seen(turn: Result<Turn, Rejection>) -> Result<Value, String> {
    let turn = turn.map_err(|rejection| rejection.to_string())?;
    let calls = turn.calls().iter().map(|call| json!([call.id(), call.name(), call.arguments()]));
    Ok(json!([turn.text(), calls.collect::<Value>(), turn.messages()]))
}

fn sse(provider: Provider, events: &[Value]) -> Result<Turn, Rejection> {
    let data = |event: &Value| event.as_str().map_or_else(|| event.to_string(), Into::into);
    read(provider, events.iter().map(|event| format!("data: {}\n\n", data(event))))
}

/// The calls or else the text, or the rejection.
fn result(provider: Provider, events: &[Value]) -> String {
    match sse(provider, events) {
        Ok(turn) if turn.calls().is_empty() => turn.text().into(),
        Ok(turn) => turn.calls().iter().map(|c| [c.name(), c.arguments()].concat()).collect(),
        Err(rejection) => summary(&rejection),
    }
}

fn delta(delta: Value) -> Value {
    json!({"choices": [{"delta": delta}]})
}

fn finish(reason: &str) -> Value {
    json!({"choices": [{"delta": {}, "finish_reason": reason}]})
}

fn part(part: Value, reason: Option<&str>) -> Value {
    json!({"candidates": [{"content": {"parts": [part]}, "finishReason": reason}]})
}

#[test]
fn a_stream_and_its_body_give_the_same_turn() {
    for sample in samples::all() {
        let calls = json!([["a", "f", ARGUMENTS[0]], ["b", "g", ARGUMENTS[1]]]);
        let expected = Ok(json!([TEXT, calls, sample.messages]));
        assert_eq!(seen(sample.provider.turn(&sample.body)), expected);
        for newline in ["\n", "\r\n", "\r"] {
            let framed = sample.framed(&sample.events, newline);
            for text in [&framed, framed.trim_end(), &format!("\u{FEFF}\n{framed}")] {
                assert_eq!(seen(read(sample.provider, [text])), expected);
                assert_eq!(seen(read(sample.provider, text.as_bytes().chunks(1))), expected);
            }
        }
    }
}

#[test]
fn a_stream_that_ends_before_its_stop_reason_never_passes() {
    for sample in samples::all() {
        let text = sample.framed(&sample.events[..=sample.stop], "\n");
        let whole = text.trim_end().as_bytes();
        assert_eq!(outcome(read(sample.provider, [whole])), "ok");
        for end in 0..whole.len() {
            let cut = outcome(read(sample.provider, [&whole[..end]]));
            assert_eq!(cut, UNFINISHED, "for {:?} at {end}", sample.provider);
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    /// Half of the streams have one byte changed, so that refusals are compared too.
    #[test]
    fn any_split_gives_the_same_outcome(
        which in 0..7_usize,
        newline in prop::sample::select(&["\n", "\r\n", "\r"][..]),
        cuts in prop::collection::vec(any::<Index>(), 0..40),
        damage in any::<Option<(Index, u8)>>(),
    ) {
        let sample = &samples::all()[which];
        let mut bytes = sample.framed(&sample.events, newline).into_bytes();
        if let Some((at, byte)) = damage {
            *at.get_mut(&mut bytes) = byte;
        }
        let mut cuts: Vec<_> = cuts.iter().map(|at| at.index(bytes.len())).chain([0, bytes.len()]).collect();
        cuts.sort_unstable();
        let pieces = cuts.windows(2).map(|ends| &bytes[ends[0]..ends[1]]);
        prop_assert_eq!(seen(read(sample.provider, pieces)), seen(read(sample.provider, [&bytes])));
    }
}

#[test]
fn stop_reasons_mean_what_they_do_in_a_body() {
    let text = delta(json!({"content": "1"}));
    let routed = json!({"choices": [{"finish_reason": "stop", "native_finish_reason": "length"}]});
    let stop = |reason| json!({"type": "message_delta", "delta": {"stop_reason": reason}});
    let cut_off =
        json!({"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}});
    for (provider, events, code) in [
        (OpenAi, vec![text.clone(), finish("length"), finish("stop")], "truncated"),
        (OpenAi, vec![text.clone(), routed], "truncated"),
        (OpenAi, vec![text.clone(), json!("[DONE]")], "unfinished"),
        (OpenAi, vec![text.clone(), finish("tool_calls")], "no_output"),
        (OpenAi, vec![delta(json!({"refusal": "No"})), finish("stop")], "refused"),
        (
            OpenAi,
            vec![text, finish("stop"), json!({"choices": [{"index": 1, "finish_reason": "stop"}]})],
            "several_outputs",
        ),
        (
            OpenAiResponses,
            vec![json!({"type": "response.incomplete", "response": cut_off})],
            "truncated",
        ),
        (Anthropic, vec![stop("max_tokens"), stop("end_turn")], "truncated"),
        (Anthropic, vec![stop("pause_turn")], "unfinished"),
        (
            Gemini,
            vec![part(json!({"text": "1"}), Some("SAFETY")), part(json!({}), Some("STOP"))],
            "refused",
        ),
        (Gemini, vec![json!({"promptFeedback": {"blockReason": "OTHER"}})], "refused"),
    ] {
        assert_eq!(result(provider, &events), format!("generation: {code}"), "for {events:?}");
    }
    let line = r#"{"response": "1", "done": true, "done_reason": "length"}"#;
    assert_eq!(outcome(read(Ollama, [line])), "generation: truncated");
    assert_eq!(read(Ollama, [line.replace("length", "stop")]).unwrap().text(), "1");
}

#[test]
fn a_stop_reason_covers_only_what_came_before_it() {
    let mut events =
        vec![delta(json!({"content": "1"})), finish("stop"), delta(json!({"content": "2"}))];
    assert_eq!(result(OpenAi, &events), UNFINISHED);
    events.push(json!("[DONE]"));
    assert_eq!(result(OpenAi, &events), "12");

    let events = [
        part(json!({"executableCode": {}}), Some("STOP")),
        part(json!({"codeExecutionResult": {}}), None),
        part(json!({"text": "1"}), None),
        part(json!({"text": "2"}), Some("STOP")),
    ];
    let results = [1, 2, 3, 4].map(|count| result(Gemini, &events[..count]));
    assert_eq!(results, [UNFINISHED, UNFINISHED, UNFINISHED, "12"]);
    for nothing in [json!({"candidates": [{"content": {}}]}), part(json!({"text": ""}), None)] {
        assert_eq!(result(Gemini, &[events[3].clone(), nothing]), "2");
    }
}

#[test]
fn a_fallback_model_goes_on_with_the_text_that_was_kept() {
    let start = |at: u8, block: Value| json!({"type": "content_block_start", "index": at, "content_block": block});
    let text = |at, text| start(at, json!({"type": "text", "text": text}));
    let fallback = |at| start(at, json!({"type": "fallback"}));
    let cut = |at: u8| json!({"type": "content_block_stop", "index": at, "incomplete": true});
    let end = || json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}});
    let call = start(1, json!({"type": "tool_use", "name": "f"}));
    let thought = start(2, json!({"type": "thinking"}));
    for (events, expected) in [
        (vec![text(0, "Do not "), fallback(1), text(2, "restart."), end()], "Do not restart."),
        (vec![text(0, "No"), call, cut(1), fallback(1), thought, text(3, "t."), end()], "Not."),
        (vec![text(0, "I ca"), cut(0), fallback(0), text(1, "Yes."), end()], "Yes."),
        (vec![text(0, "Yes"), text(1, ", unless"), cut(1), end()], UNFINISHED),
    ] {
        assert_eq!(result(Anthropic, &events), expected);
    }
}

#[test]
fn two_responses_in_one_stream_are_not_joined() {
    for sample in samples::all().iter().filter(|sample| sample.provider != Gemini) {
        let done = if sample.provider == OpenAi { "data: [DONE]\n\n" } else { "" };
        let text = sample.framed(&sample.events, "\n");
        assert_eq!(
            outcome(read(sample.provider, [&text, done, &text])),
            "generation: several_outputs"
        );
    }
}

#[test]
fn an_error_is_given_at_once_and_for_good_without_its_text() {
    let error = json!({"error": {"type": "overloaded_error", "message": "secret"}});
    for sample in samples::all() {
        let mut endings = vec![sample.framed(&[error.to_string()], "\n")];
        if ![Ollama, Bedrock].contains(&sample.provider) {
            let flat = r#"{"code": "overloaded_error", "message": "secret"}"#;
            endings.extend([format!("error: {flat}\n"), format!("event: error\ndata: {flat}\n\n")]);
        }
        for ending in endings {
            let mut stream = sample.provider.stream();
            stream.push(sample.framed(&sample.events, "\n")).unwrap();
            let said = stream.push(ending).unwrap_err().to_string();
            assert!(said.ends_with("the body says overloaded_error") && !said.contains("secret"));
            assert_eq!(stream.push("\n").unwrap_err().to_string(), said);
            assert_eq!(stream.finish().unwrap_err().to_string(), said);
        }
    }
}

#[test]
fn what_comes_in_place_of_a_stream_is_read_or_named() {
    for sample in samples::all() {
        let provider = sample.provider;
        assert_eq!(seen(read(provider, [&sample.body])), seen(provider.turn(&sample.body)));
        for text in
            ["<html>502</html>", "<html>\n502\n</html>\n", "{\n  \"error\": {}\n}", "data: [1]\n\n"]
        {
            assert_eq!(outcome(read(provider, [text])), "generation: provider_error", "for {text}");
        }
        if provider == Gemini {
            let array = format!("[{}]", sample.events.join("\r\n,\r\n"));
            assert_eq!(seen(read(Gemini, [&array])), seen(Gemini.turn(&sample.body)));
            assert_eq!(outcome(read(Gemini, [&array[..array.len() - 1]])), UNFINISHED);
        }
    }
}

#[test]
fn events_that_a_client_has_cut_out_give_the_same_turn() {
    for sample in samples::all() {
        let mut stream = sample.provider.stream();
        for event in &sample.events {
            let (name, data) = match sample.provider {
                Bedrock => event[2..event.len() - 1].split_once("\":").unwrap(),
                _ => ("any", &**event),
            };
            stream.push_event(name, data).unwrap();
        }
        assert_eq!(seen(stream.finish()), seen(sample.provider.turn(&sample.body)));
        if sample.provider == Bedrock {
            assert_eq!(seen(read(Bedrock, &sample.events)), seen(Bedrock.turn(&sample.body)));
        }
    }
    let mut stream = Bedrock.stream();
    let refusal = stream.push_event("throttlingException", r#"{"message": "secret"}"#).unwrap_err();
    assert!(refusal.to_string().ends_with("an error; the body says throttlingException"));
    assert_eq!(stream.finish().unwrap_err(), refusal);
    let framed =
        b"\0\0\0\x8b\0\0\0\x52\x0b:event-type\x07\0\x0bmessageStop{\"stopReason\":\"end_turn\"}";
    assert_eq!(outcome(read(Bedrock, [framed])), "generation: provider_error");
}

#[test]
fn an_interactions_last_event_may_hold_its_steps() {
    let steps = json!([{"type": "model_output", "content": [{"type": "text", "text": "1"}]}]);
    let last = |status| json!({"event_type": "interaction.completed", "interaction": {"status": status, "steps": steps}});
    assert_eq!(result(GeminiInteractions, &[last("completed")]), "1");
    let hops = [last("requires_continuation"), last("completed")];
    assert_eq!(result(GeminiInteractions, &hops), "generation: truncated");
}

#[test]
fn data_may_span_lines_and_a_surrogate_pair_two_events() {
    let text = concat!(
        "data:{\"choices\":\nid: 1\ndata: [{\"delta\":{\"content\":\"\\ud83d\"}}]}\n\n",
        "data: {\"choices\":[{\"delta\":{\"content\":\"\\ude00\"},\"finish_reason\":\"stop\"}]}",
    );
    assert_eq!(read(OpenAi, [text]).unwrap().text(), "😀");
}

#[test]
fn calls_are_told_apart_without_a_reliable_index() {
    for (pieces, expected) in [
        (json!([[null, "a", "f", "{"], [null, null, null, "}"], [null, "b", "f", "{}"]]), "f{}f{}"),
        (
            json!([[null, "a", "f", "["], [null, "b", "g", "[2]"], [null, "a", null, "1]"]]),
            "f[1]g[2]",
        ),
        (json!([[0, "a", "f", "{}"], [0, "b", "f", "["], [0, null, null, "]"]]), "f{}f[]"),
        (json!([[0, "", "f", "{}"], [0, "", "f", "{}"], [0, "", "g", ""]]), "f{}f{}g{}"),
        (json!([[0, "a", "f", "["], [0, "a", "f", "1"], [0, "new", null, "]"]]), "f[1]"),
        (
            json!([[0, "a", "fi", ""], [0, null, "nd", ""], [0, null, null, {"n": 1}], [1, "", "", ""]]),
            r#"find{"n":1}"#,
        ),
        (json!([[0, "a", "f", r#"["\\x{a}"#], [0, "a", "f", r#"{b}"]"#]]), r#"f["\\x{a}{b}"]"#),
        (json!([[0, "", "f", r#"["\"{a}"#], [0, "", "f", r#"{b}"]"#]]), r#"f["\"{a}{b}"]"#),
        (json!([[0, "", "f", r#"{"a":"\\"}"#], [0, "", "f", "{}"]]), r#"f{"a":"\\"}f{}"#),
        (json!([[1, "b", "g", "2"], [0, "a", "f", "1"]]), "f1g2"),
    ] {
        let event = |p: &Value| {
            delta(
                json!({"tool_calls": [{"index": p[0], "id": p[1], "function": {"name": p[2], "arguments": p[3]}}]}),
            )
        };
        let events = pieces.as_array().unwrap().iter().map(event).chain([finish("tool_calls")]);
        assert_eq!(result(OpenAi, &events.collect::<Vec<_>>()), expected, "for {pieces}");
    }
}

#[test]
fn content_may_switch_between_parts_and_a_string() {
    let thinking = |text| json!({"type": "thinking", "thinking": [{"type": "text", "text": text}]});
    let pieces = [
        json!([thinking("H")]),
        json!([thinking("m"), {"type": "text", "text": "1"}]),
        json!("44"),
    ];
    let events = pieces.map(|content| delta(json!({"content": content})));
    let turn = sse(OpenAi, &[&events[..], &[finish("stop")]].concat()).unwrap();
    assert_eq!(turn.text(), "144");
    assert_eq!(
        turn.messages()[0]["content"],
        json!([thinking("Hm"), {"type": "text", "text": "144"}])
    );
}

#[test]
fn items_that_the_last_event_leaves_out_come_from_the_earlier_ones() {
    let [_, sample, ..] = samples::all();
    let mut without_reasoning = sample.messages.clone();
    without_reasoning[0].as_object_mut().unwrap().remove("encrypted_content");
    let ending = |count: usize, output: &Value| {
        let last = json!({"type": "response.completed", "response": {"status": "completed", "output": output}});
        let events = [&sample.events[..count], &[last.to_string()]].concat();
        read(OpenAiResponses, [sample.framed(&events, "\n")])
    };
    for output in [json!([]), without_reasoning] {
        assert_eq!(seen(ending(sample.stop, &output)), seen(OpenAiResponses.turn(&sample.body)));
    }
    assert_eq!(outcome(ending(sample.stop - 1, &json!([]))), UNFINISHED);
}

#[test]
fn streamed_input_that_is_not_json_stays_in_its_call() {
    let input = r#"{},"name":"other""#;
    let block = json!({"type": "tool_use", "id": "t", "name": "f", "input": {}});
    let events = [
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": {"partial_json": input}}),
        json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}}),
    ];
    assert_eq!(result(Anthropic, &events), format!("f{input}"));
    assert_eq!(sse(Anthropic, &events).unwrap().messages()[0]["content"], json!([block]));
    assert_eq!(result(Anthropic, &events[1..]), "generation: provider_error");
}

#[test]
fn arguments_by_path_are_written_in_order() {
    let events = |args: Value| {
        [
            part(
                json!({"functionCall": {"name": "f", "willContinue": true}, "thoughtSignature": "c2ln"}),
                None,
            ),
            part(json!({"functionCall": {"partialArgs": args, "willContinue": true}}), None),
            part(json!({"functionCall": {}}), Some("STOP")),
        ]
    };
    let number = |path| json!({"jsonPath": path, "numberValue": 1});
    let open = json!({"jsonPath": "$.a[0].s", "stringValue": "x\"", "willContinue": true});
    let nested = json!([open, {"jsonPath": "$.a[0].s", "stringValue": "y"}, {"jsonPath": "$.a[1][0]", "nullValue": null},
        {"jsonPath": r#"$['b.\'"']"#, "boolValue": false}]);
    for (args, expected) in [
        (nested, r#"f{"a":[{"s":"x\"y"},[null]],"b.'\"":false}"#),
        (json!([]), "f{}"),
        (json!([number("$.n"), number("$.n")]), r#"f{"n":1,"n":1}"#),
        (json!([number("$.n"), number("$.n.m")]), r#"f{"n":1,"n":{"m":1}}"#),
        (json!([number("$.a[4000000000]")]), "generation: provider_error"),
        (json!([open]), UNFINISHED),
    ] {
        assert_eq!(result(Gemini, &events(args)), expected);
    }
    let [start, args, end] = events(json!([number("$.n")]));
    let turn = sse(Gemini, &[start.clone(), args.clone(), end]).unwrap();
    let call = json!({"functionCall": {"name": "f", "args": {"n": 1}}, "thoughtSignature": "c2ln"});
    assert_eq!(turn.messages()[0]["parts"], json!([call]));
    assert_eq!(result(Gemini, &[start, args, part(json!({}), Some("STOP"))]), UNFINISHED);
}

/// Pushes pieces until the stream refuses one, and gives the most memory that it held.
fn flood(provider: Provider, piece: impl Fn(usize) -> String) -> u64 {
    let mut stream = provider.stream();
    let memory = allocation_counter::measure(|| {
        let refusal = (0..100_000).find_map(|at| stream.push(piece(at)).err()).unwrap();
        assert_eq!(summary(&refusal), "input: too_large");
    });
    assert_eq!(outcome(stream.finish()), "input: too_large");
    memory.bytes_max
}

#[test]
fn a_stream_past_the_limit_is_refused_in_bounded_memory() {
    let long = "x".repeat(1 << 20);
    let data = |event: Value| format!("data: {}\n\n", event.to_string().replace("LONG", &long));
    let peaks = [
        flood(OpenAi, |_| long.clone()),
        flood(OpenAi, |_| format!("data: {long}\n")),
        flood(OpenAi, |_| format!("{{{long}")),
        flood(OpenAi, |_| data(delta(json!({"reasoning": "LONG"})))),
        flood(OpenAi, |at| data(json!({"choices": [{"index": at}]}))),
        flood(OpenAi, |at| {
            data(delta(json!({"tool_calls": [{"index": at, "function": {"name": "f"}}]})))
        }),
        flood(OpenAiResponses, |_| {
            data(json!({"type": "response.output_item.done", "item": {"id": "LONG"}}))
        }),
        flood(Anthropic, |at| {
            data(
                json!({"type": "content_block_start", "index": at, "content_block": {"type": "text"}}),
            )
        }),
        flood(Gemini, |_| data(part(json!({"text": "LONG"}), None))),
        flood(GeminiInteractions, |at| {
            data(json!({"event_type": "step.start", "index": at, "step": {"type": "thought"}}))
        }),
        flood(Bedrock, |at| {
            let payload = json!({"contentBlockIndex": at, "delta": {"text": "1"}});
            format!("{}\n", json!({"contentBlockDelta": payload}))
        }),
        flood(Ollama, |_| format!("{{\"done\":false,\"response\":\"{long}\"}}\n")),
    ];
    // A buffer that doubles holds its old and its new size for a moment.
    assert!(peaks.iter().all(|&peak| peak < 4 * Provider::MAX_BODY_BYTES as u64), "{peaks:?}");
}

#[test]
fn an_event_of_empty_items_is_refused_before_it_is_held() {
    let items = vec!["{}"; 100_000].join(",");
    for (provider, event) in [
        (OpenAi, r#"{"choices":[ITEMS]}"#),
        (OpenAi, r#"{"choices":[{"delta":{"tool_calls":[ITEMS]}}]}"#),
        (Gemini, r#"{"candidates":[ITEMS]}"#),
    ] {
        let text = format!("data: {}\n\n", event.replace("ITEMS", &items));
        let memory = allocation_counter::measure(|| {
            assert_eq!(outcome(read(provider, [&text])), "generation: provider_error");
        });
        assert!(memory.bytes_max < 2 * text.len() as u64);
    }
}

#[test]
fn a_stream_may_be_longer_than_a_body() {
    let padded = json!({"choices": [{"delta": {"content": "1"}}], "padding": "x".repeat(1 << 20)});
    let (event, last) = (format!("data: {padded}\n\n"), format!("data: {}", finish("stop")));
    let memory = allocation_counter::measure(|| {
        let turn = read(OpenAi, std::iter::repeat_n(&event, 20).chain([&last])).unwrap();
        assert_eq!(turn.text(), "1".repeat(20));
    });
    assert!(memory.bytes_max < 3 << 20);
}
