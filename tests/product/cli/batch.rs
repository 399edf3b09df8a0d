use std::io::{BufRead, BufReader};

use super::*;
use crate::support::{changed, valid_inquiry};

#[test]
fn verdicts_keep_the_order_of_the_cases() {
    let responses = [case(0, &valid_inquiry()), case(0, &json!([]))];
    let cases: String = (0..1_000)
        .map(|n| format!("{}\n", changed(&responses[n % 7 / 6], &[("/id", json!(n))])))
        .collect();
    let run = run(&["batch", "-"], cases + "broken");
    assert!(
        run.lines()
            .iter()
            .enumerate()
            .all(|(n, verdict)| verdict["id"] == n
                && (verdict["status"] == "blocked") == (n % 7 == 6))
    );
    assert_eq!((run.lines().len(), run.err.starts_with("error: line 1001: ")), (1_000, true));
}

#[test]
fn the_exit_status_is_the_worst_outcome() {
    let (good, bad) = (case("a", &valid_inquiry()), case("b", &json!([])));
    let statuses = [format!("{good}"), format!("{good}\n{bad}"), format!("{bad}\nx")]
        .map(|cases| run(&["batch", "-"], cases).status);
    assert_eq!(statuses, [0, 1, 2]);
}

#[test]
fn a_broken_line_is_reported_by_number_and_loses_no_other() {
    let good = case("a", &valid_inquiry());
    let lines = [
        format!("\u{feff}{good}\r").into_bytes(),
        b" \r".to_vec(),
        b"{\"id\": 1".to_vec(),
        b"\xff".to_vec(),
        changed(&good, &[("/context/received_on", json!("soon"))]).to_string().into_bytes(),
        changed(&good, &[("/response", json!([49]))]).to_string().into_bytes(),
        vec![b'x'; (64 << 20) + 1],
        format!("{{\"context\":{},\"response\":\"\\ud800\"}}", good["context"]).into_bytes(),
    ];
    let run = run(&["batch", "-"], lines.join(&b'\n'));
    let causes = [
        "line 3: expected a whole case",
        "line 4: expected text in UTF-8",
        "line 5: context: received_on",
        "line 6: invalid type",
        "line 7: it is longer than 64 MiB",
    ];
    assert!(
        run.err.lines().count() == 5
            && run.err.lines().zip(causes).all(|(line, cause)| line.contains(cause)),
        "{}",
        run.err
    );
    let verdicts = run.lines();
    assert_eq!(
        (verdicts.len(), &verdicts[0]["status"], &verdicts[1]["line"], &verdicts[1]["stage"]),
        (2, &json!("review_required"), &json!(8), &json!("parse"))
    );
}

#[test]
fn it_answers_before_the_input_ends_and_stops_quietly_when_no_one_listens() {
    let mut child = spawn(&["batch", "-"]);
    let (mut stdin, line) =
        (child.stdin.take().unwrap(), format!("{}\n", case("a", &valid_inquiry())));
    stdin.write_all(line.as_bytes()).unwrap();
    let verdict = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(verdict.starts_with(r#"{"id":"a","status":"review_required""#));
    while stdin.write_all(line.as_bytes()).is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(2), 0));
}

#[test]
fn a_reader_that_leaves_early_does_not_turn_blocked_cases_into_a_pass() {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    let good = format!("{}\n", case("a", &valid_inquiry()));
    write!(file, "{}{}", good.repeat(3_000), case("b", &json!([]))).unwrap();
    let mut child = spawn(&["batch", file.path().to_str().unwrap()]);
    BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn each_of_many_broken_lines_is_reported_in_order() {
    for command in ["batch", "report"] {
        let run = run(&[command, "-"], "x\n".repeat(40_000));
        let is_reported =
            |(line, n): (&str, usize)| line.starts_with(&format!("error: line {n}: "));
        assert_eq!(run.err.lines().zip(1..).filter(|&pair| is_reported(pair)).count(), 40_000);
        assert_eq!(run.status, 2);
    }
}
