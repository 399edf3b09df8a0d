//! Batch result files, parsed responses, and sources that are named by file.

use super::*;
use crate::support::valid_inquiry;

fn cases(ids: &[&str]) -> String {
    ids.iter().map(|id| format!("{}\n", json!({"id": id, "context": read_json(CONTEXT)}))).collect()
}

fn lines(results: &[Value]) -> String {
    results.iter().map(|result| format!("{result}\n")).collect()
}

fn batch(results: &str, cases: String) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, results).unwrap();
    run(&["batch", "--results", file.path().to_str().unwrap(), "-"], cases)
}

/// Each verdict as its first finding's code, or else its status.
fn codes(run: &Run) -> Vec<String> {
    let code = |verdict: &Value| {
        verdict.pointer("/findings/0/code").unwrap_or(&verdict["status"]).as_str().unwrap().into()
    };
    run.lines().iter().map(code).collect()
}

fn openai(id: &str, reason: &str) -> Value {
    let choice =
        json!({"finish_reason": reason, "message": {"content": valid_inquiry().to_string()}});
    json!({"id": "batch_req_1", "custom_id": id, "response": {"status_code": 200, "body": {"choices": [choice]}}, "error": null})
}

fn gemini() -> Value {
    json!({"candidates": [{"finishReason": "STOP", "content": {"parts": [{"text": valid_inquiry().to_string()}]}}]})
}

#[test]
fn results_of_each_provider_are_joined_by_id_in_any_order() {
    let message = json!({"stop_reason": "end_turn", "content": [{"type": "text", "text": valid_inquiry().to_string()}]});
    let results = lines(&[
        json!({"key": "i", "error": {"code": 3}}),
        json!({"key": "h", "response": gemini()}),
        json!({"custom_id": "g", "result": {"type": "errored", "error": {}}}),
        json!({"custom_id": "f", "result": {"type": "expired"}}),
        json!({"custom_id": "e", "result": {"type": "succeeded", "message": message}}),
        json!({"custom_id": "d", "response": {"status_code": 429, "body": {"error": {}}}}),
        json!({"custom_id": "c", "response": null, "error": {"code": "batch_expired"}}),
        openai("b", "length"),
        openai("a", "stop"),
    ]);
    let ids = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
    let (passed, failed) = ("review_required", "provider_error");
    let expected = [
        passed,
        "truncated",
        "unfinished",
        failed,
        passed,
        "unfinished",
        failed,
        passed,
        failed,
        "no_output",
    ];
    for file in [results.clone(), format!("\u{FEFF}{}", results.replace('\n', "\r\n\r\n"))] {
        let run = batch(&file, cases(&ids));
        assert_eq!(
            (codes(&run), run.status, &*run.err),
            (expected.map(String::from).into(), 1, "")
        );
    }
}

#[test]
fn geminis_inline_results_are_one_document() {
    let items = json!([{"metadata": {"key": "b"}, "error": {}}, {"metadata": {"case": "a"}, "response": gemini()}]);
    let operation =
        json!({"done": true, "response": {"inlinedResponses": {"inlinedResponses": items}}});
    assert_eq!(
        codes(&batch(&format!("{operation:#}"), cases(&["a", "b"]))),
        ["review_required", "provider_error"]
    );
}

#[test]
fn a_stray_result_and_a_repeated_id_are_reported() {
    let results = lines(&["a", "b", "b", "stray"].map(|id| openai(id, "stop"))) + "{";
    let run = batch(&results, cases(&["a", "b", "a"]));
    assert_eq!(codes(&run), ["review_required", "several_outputs", "review_required"]);
    for complaint in [
        "line 3: its id is repeated from line 1",
        r#"line 3: the id "b" is repeated"#,
        r#"line 4: no case has the id "stray""#,
        "line 5: expected one whole result",
    ] {
        assert!(run.err.contains(complaint), "{}", run.err);
    }
    assert_eq!(run.status, 2);
}

#[test]
fn a_response_that_is_an_object_is_marked_as_parsed() {
    let parsed = json!({"context": read_json(CONTEXT), "response": valid_inquiry()});
    let verdicts = run(&["batch", "-"], lines(&[parsed, case(1, &valid_inquiry())])).lines();
    let marks = verdicts
        .iter()
        .map(|verdict| json!([verdict["status"], verdict["duplicate_keys_checked"]]));
    assert_eq!(
        marks.collect::<Value>(),
        json!([["review_required", false], ["review_required", null]])
    );
}

#[test]
fn a_source_may_be_a_file_beside_its_context() {
    let folder = tempfile::tempdir().unwrap();
    let context = folder.path().join("context.json");
    let task = |source: Value| {
        let mut members = read_json(CONTEXT);
        members["sources"] = json!({"scan": source});
        std::fs::write(&context, members.to_string()).unwrap();
        run(&["task", "--context", context.to_str().unwrap()], "")
    };
    std::fs::write(folder.path().join("scan.txt"), "\u{FEFF}Total\r\n9,00 €").unwrap();
    std::fs::write(folder.path().join("old.txt"), b"Gr\xf6\xdfe").unwrap();
    assert_eq!(task(json!({"file": "scan.txt"})).out, task(json!("Total\n9,00 €")).out);
    assert!(task(json!({"file": "old.txt"})).err.contains("old.txt is not text in UTF-8"));
    assert!(task(json!({"file": "gone.txt"})).err.contains("cannot read"));
}

#[test]
fn the_result_of_a_case_with_a_broken_context_is_no_stray() {
    let run = batch(&lines(&[openai("a", "stop")]), lines(&[json!({"id": "a", "context": {}})]));
    assert!(run.err.contains("line 1: context") && run.err.lines().count() == 1, "{}", run.err);
}

#[test]
fn a_source_is_read_only_below_the_folders_that_the_operator_chose() {
    let root = tempfile::tempdir().unwrap();
    let path = |name: &str| root.path().join(name).to_str().unwrap().to_owned();
    std::fs::create_dir_all(path("cases/scans")).unwrap();
    std::fs::write(path("cases-key.txt"), "secret").unwrap();
    std::fs::write(path("cases/scans/wide.txt"), b"T\0o\0t\0a\0l\0").unwrap();
    std::fs::write(path("cases/scans/scan.txt"), "Total").unwrap();
    let (context, list) = (path("cases/context.json"), path("cases/list.jsonl"));
    let name = |file: &str| {
        let mut members = read_json(CONTEXT);
        members["sources"] = json!({"scan": {"file": file}});
        std::fs::write(&context, members.to_string()).unwrap();
        std::fs::write(&list, json!({"context": members, "response": "{}"}).to_string()).unwrap();
    };
    let mut outside = vec!["../cases-key.txt".to_owned(), path("cases-key.txt")];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(root.path(), path("cases/up")).unwrap();
        outside.push("up/cases-key.txt".into());
    }
    for file in outside {
        name(&file);
        for run in [run(&["task", "--context", &context], ""), run(&["batch", &list], "")] {
            assert_eq!((run.status, &*run.out), (2, ""));
            assert!(run.err.contains("--source-folder"), "{}", run.err);
        }
        let allowed = run(&["task", "--context", &context, "--source-folder", &path("")], "");
        assert!(allowed.out.contains("secret"));
        assert_eq!(run(&["batch", &list, "--source-folder", &path("")], "").status, 1);
    }
    for (file, said) in [
        ("scans/../scans/scan.txt", "Total"),
        ("scans/wide.txt", "has NUL bytes"),
        ("scans", "not a regular file"),
    ] {
        name(file);
        let run = run(&["task", "--context", &context], "");
        assert!(run.out.contains(said) || run.err.contains(said), "{}", run.err);
    }
}

#[test]
fn a_file_without_results_is_the_operators_fault() {
    for file in ["", "\u{FEFF}\r\n", r#"{"dest": {"inlined_responses": []}}"#] {
        let run = batch(file, cases(&["a"]));
        assert_eq!((run.status, &*run.out), (2, ""));
        assert!(run.err.contains("holds no results"), "{}", run.err);
    }
}

#[test]
fn results_are_read_as_the_gemini_sdk_vertex_and_bedrock_save_them() {
    let text = valid_inquiry().to_string();
    let message = json!({"stop_reason": "end_turn", "content": [{"type": "text", "text": text}]});
    let saved = json!([{"metadata": {"key": "a"}, "response": gemini(), "error": null},
        {"metadata": {"key": "b"}, "response": null, "error": {"code": 3}}]);
    for file in [
        json!({"name": "batches/1", "dest": {"file_name": null, "inlined_responses": saved}})
            .to_string(),
        lines(&[
            json!({"request": {"labels": {"case": "a"}}, "status": "", "response": gemini()}),
            json!({"request": {"labels": {"id": "b", "team": "x"}}, "status": "Bad request"}),
        ]),
        lines(&[
            json!({"recordId": "a", "modelInput": {}, "modelOutput": message}),
            json!({"recordId": "b", "modelInput": {}, "error": {"errorCode": 400}}),
        ]),
    ] {
        let run = batch(&file, cases(&["a", "b"]));
        assert_eq!(codes(&run), ["review_required", "provider_error"], "{}", run.err);
    }
}

#[test]
fn the_command_knows_interactions_and_converse() {
    let text = valid_inquiry().to_string();
    let steps = json!([{"type": "model_output", "content": [{"type": "text", "text": text}]}]);
    let converse =
        json!({"stopReason": "end_turn", "output": {"message": {"content": [{"text": text}]}}});
    let results = lines(&[json!({"recordId": "a", "modelOutput": converse})]);
    assert_eq!(codes(&batch(&results, cases(&["a"]))), ["review_required"]);
    for (name, body) in [
        ("gemini-interactions", json!({"status": "completed", "steps": steps})),
        ("bedrock", converse),
    ] {
        let checked =
            run(&["check", "--context", CONTEXT, "--provider", name, "-"], body.to_string());
        assert_eq!([checked.status, run(&["schema", "--for", name], "").status], [0, 0]);
    }
}
