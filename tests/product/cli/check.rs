use super::*;
use crate::support::{changed, read, valid_inquiry};

const NINE: &str = "inquiry/review_required/nine-pages-quote-says-eight.txt";

#[test]
fn a_passing_verdict_has_the_proposal_its_flags_and_its_places() {
    let run = run(&["check", "--json", "--context", CONTEXT, NINE], "");
    let verdict = &run.lines()[0];
    assert_eq!(
        (run.status, &verdict["status"], &verdict["proposal"]),
        (0, &json!("review_required"), &read_json(NINE))
    );
    assert_eq!(
        verdict["flags"],
        json!([{"path": "/requested_pages", "code": "differs", "message": "the quote states 8"}])
    );
    assert_eq!(
        (&verdict["normalized"], &verdict["citations"][2]["locations"]),
        (&json!([]), &json!([{"start": 75, "end": 86}]))
    );
}

#[test]
fn a_compared_value_is_told_from_one_that_only_has_a_quote() {
    let text = run(&["check", "--context", CONTEXT, NINE], "").out;
    let quote_of = |path| text.lines().skip_while(|line| !line.contains(path)).nth(1).unwrap();
    assert!(quote_of("/requested_pages").ends_with("), compared with the value"), "{text}");
    assert!(quote_of("/summary").ends_with("), not compared with the value"), "{text}");
    let html = run(&["review", "--context", CONTEXT, NINE], "").out;
    let row_of = |name| html.split("<li").find(|row| row.contains(name)).unwrap();
    assert!(row_of(">requested pages<").contains("Compared with the value"));
    assert!(row_of(">summary<").contains("not compared"));
}

#[test]
fn a_call_to_a_tool_of_another_name_passes_only_if_that_name_is_given() {
    let call = json!({"type": "tool_use", "id": "1", "name": "extract", "input": valid_inquiry()});
    let body = json!({"type": "message", "stop_reason": "tool_use", "content": [call]});
    let (line, body) = (case("a", &body).to_string(), body.to_string());
    for (command, input) in [
        (&["check", "--context", CONTEXT][..], &body),
        (&["review", "--context", CONTEXT], &body),
        (&["batch"], &line),
        (&["report", "--max-blocked", "0"], &line),
    ] {
        let runs = [&[][..], &["--tool", "other"], &["--tool", "extract"]]
            .map(|tool| run(&[command, tool, &["--provider", "anthropic", "-"]].concat(), input));
        assert!(runs[0].out.contains("unknown_tool"), "{}", runs[0].out);
        assert_eq!(runs.map(|run| run.status), [1, 1, 0]);
    }
}

#[test]
fn a_blocked_verdict_reads_well() {
    let check = |response: &str| run(&["check", "--context", CONTEXT, "-"], response);
    let schema = check(&changed(&valid_inquiry(), &[("/requested_pages", json!(0))]).to_string());
    assert_eq!(
        (schema.status, &*schema.out),
        (
            1,
            "blocked at stage schema\n\n  /requested_pages: invalid_value\n    expected an integer from 1 to 200 or null\n"
        )
    );
    assert!(check("{\n  \"a\" 1}").out.contains("line 2, column 7: syntax"));
}

#[test]
fn no_control_character_reaches_the_terminal() {
    let hostile = "\u{1b}[2J\u{7}\r\u{7f}\u{9b}\u{202e}";
    for response in [
        json!({hostile: 1}),
        changed(&valid_inquiry(), &[("/summary", json!(format!("a{hostile}")))]),
    ] {
        let line = changed(&case(hostile, &response), &[("/model", json!(hostile))]).to_string();
        let runs = [
            run(&["check", "--context", CONTEXT, "-"], response.to_string()),
            run(&["check", "--json", "--context", CONTEXT, "-"], response.to_string()),
            run(
                &["task", "--context", "-"],
                changed(&read_json(CONTEXT), &[("/sources/x", json!(hostile))]).to_string(),
            ),
            run(
                &["task", "--context", "-"],
                changed(&read_json(CONTEXT), &[(&format!("/{hostile}"), json!(1))]).to_string(),
            ),
            run(&["batch", "-"], &line),
            run(&["report", "-"], &line),
        ];
        for Run { out, err, .. } in runs {
            let all = out + &err;
            assert!(
                all.contains("[2J")
                    && !all.contains(['\u{1b}', '\u{7}', '\r', '\u{7f}', '\u{9b}', '\u{202e}']),
                "{all:?}"
            );
        }
    }
}

#[test]
fn an_endless_response_is_refused_at_the_limit() {
    let mut child = spawn(&["check", "--context", CONTEXT, "-"]);
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(&[b' '; 8193]).unwrap();
    // Standard input stays open, so a command that read on would wait for ever.
    assert!(
        String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap().contains("too_large")
    );
}

#[test]
fn a_bad_context_is_the_operators_fault_and_names_the_cause() {
    let good = read(CONTEXT);
    let with =
        |path: &str, value| changed(&read_json(CONTEXT), &[(path, value)]).to_string().into_bytes();
    let source = |value| with("/sources/brief-01", value);
    let cases = [
        (with("/received_on", json!("2026-02-30")), "received_on: expected a day that exists"),
        (with("/inquiry_id", json!(42)), "inquiry_id: invalid type"),
        (with("/recieved", json!(1)), "unknown field `recieved`"),
        (with("/sources/brief-01", json!(null)), "text of \"brief-01\""),
        (source(json!({"locale": "de"})), "text of \"brief-01\""),
        (source(json!({"text": "", "date": "2026-11-06"})), "unknown member \"date\""),
        (source(json!({"text": "", "origin": "web"})), "origin \"web\": expected \"user\""),
        (source(json!({"text": "", "locale": "german"})), "locale \"german\": unknown language"),
        (source(json!({"text": "", "locale": "de-XY"})), "unknown script or region"),
        (source(json!({"text": "", "locale": 7})), "locale: expected a string"),
        (source(json!({"text": "", "written_on": "06.11.2026"})), "YYYY-MM-DD"),
        (source(json!({"text": "", "written_on": "2026-02-30"})), "expected a day that exists"),
        (with("/sources", json!([])), "\"sources\""),
        (br#"{"sources": {}}"#.to_vec(), "used: missing field `inquiry_id`"),
        (br#"{"sources": {"a": "", "a": ""}}"#.to_vec(), "/sources/a: expected each key once"),
        (b"{\n,".to_vec(), "line 2, column 1"),
        (good.encode_utf16().flat_map(u16::to_le_bytes).collect(), "UTF-8"),
        (Vec::new(), "it is empty"),
    ];
    for (context, cause) in cases {
        let run = run(&["check", "--context", "-", NINE], context);
        assert!(
            run.status == 2 && run.out.is_empty() && run.err.contains(cause),
            "{} is not {cause}",
            run.err
        );
    }
    for args in [["no-such-file", NINE], [CONTEXT, "no-such-file"], ["-", "-"]] {
        assert_eq!(run(&["check", "--context", args[0], args[1]], &good).status, 2);
    }
    let saved_on_windows = format!("\u{feff}{}\r\n", good.replace('\n', "\r\n"));
    assert_eq!(
        run(&["check", "--context", "-", NINE], saved_on_windows).out,
        run(&["check", "--context", CONTEXT, NINE], "").out
    );
}

#[test]
fn a_source_may_be_an_object_with_its_origin_locale_and_date() {
    let plain = read_json(CONTEXT);
    let text = &plain["sources"]["brief-01"];
    let output = |args: &[&str], source: &Value| {
        let context = changed(&plain, &[("/sources/brief-01", source.clone())]);
        run(&[args, &["--context", "-"]].concat(), context.to_string()).out
    };
    let bare = json!({"text": text, "origin": null, "locale": null, "written_on": null});
    assert_eq!(output(&["task"], &bare), output(&["task"], text));

    let full =
        json!({"text": text, "origin": "record", "locale": "de_at", "written_on": "2026-11-06"});
    let task: Value = serde_json::from_str(&output(&["task"], &full)).unwrap();
    assert_eq!(
        task["untrusted_sources"],
        json!([{"source_id": "brief-01", "locale": "de-AT", "written_on": "2026-11-06", "text": text}])
    );
    let verdict = output(&["check", NINE], &full);
    assert!(verdict.contains("2c56aaaa"), "the fingerprint covers only the texts: {verdict}");
}

#[test]
fn the_other_commands_print_what_the_library_gives() {
    let json = |args: &[&str]| serde_json::from_str::<Value>(&run(args, "").out).unwrap();
    assert_eq!(json(&["schema"]), anteroom::schema::<anteroom::inquiry::Inquiry>());
    assert_eq!(
        json(&["schema", "--for", "gemini"]),
        anteroom::provider::Provider::Gemini.schema::<anteroom::inquiry::Inquiry>().unwrap()
    );
    assert_eq!(
        json(&["task", "--context", CONTEXT]),
        json!(crate::support::inquiry().task().unwrap())
    );
    let body = "provider-bodies/review_required/ollama-plain.json";
    assert_eq!(
        json(&["check", "--json", "--provider", "ollama", "--context", CONTEXT, body])["status"],
        "review_required"
    );
    assert!(run(&["check", "--context", CONTEXT, body], "").out.contains("--provider"));
    let fenced = "inquiry/parse/fenced.txt";
    assert_eq!(
        json(&["check", "--json", "--unwrap", "--context", CONTEXT, fenced])["normalized"],
        json!(["code_fence"])
    );
    let pages = [NINE, fenced].map(|response| run(&["review", "--context", CONTEXT, response], ""));
    assert_eq!(
        pages.map(|page| (page.status, page.out.starts_with("<!DOCTYPE html>"))),
        [(0, true), (1, true)]
    );
}

#[test]
fn the_json_verdict_says_of_each_citation_whether_it_was_compared() {
    let out = run(&["check", "--json", "--context", CONTEXT, NINE], "").out;
    let verdict: serde_json::Value = serde_json::from_str(&out).unwrap();
    let citations = verdict["citations"].as_array().unwrap();
    let compared = |path| citations.iter().find(|c| c["path"] == path).unwrap()["compared"].clone();
    assert_eq!(["/requested_pages", "/summary"].map(compared), [true, false]);
}
