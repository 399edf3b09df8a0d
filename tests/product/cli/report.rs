use super::*;
use crate::support::{changed, valid_inquiry};

fn cases() -> String {
    let responses = [
        ("old", vec![]),
        ("old", vec![("/deadline", json!(null))]),
        ("new", vec![("/requested_pages", json!(9))]),
        ("new", vec![("/requested_pages", json!(9)), ("/category", json!("unknown"))]),
        (
            "new",
            vec![
                ("/secret", json!("secret")),
                ("/source_refs/0/quote", json!(1)),
                ("/source_refs/1/quote", json!(1)),
            ],
        ),
        ("new", vec![]),
    ];
    let line = |(model, changes): (&str, Vec<(&str, Value)>)| {
        let extra = [
            ("/model", json!(model)),
            ("/truth", json!({"requested_pages": 8.0, "/category": "web"})),
        ];
        format!("{}\n", changed(&case("secret", &changed(&valid_inquiry(), &changes)), &extra))
    };
    responses.map(line).concat()
}

#[test]
fn models_are_counted_side_by_side_without_content() {
    let (json, table) = (run(&["report", "--json", "-"], cases()), run(&["report", "-"], cases()));
    let models = &serde_json::from_str::<Value>(&json.out).unwrap()["models"];
    assert_eq!(
        models["old"]["fields"],
        json!({"/deadline": {"unknown": 1, "flagged": 0, "wrong": 0}})
    );
    assert_eq!(
        models["new"],
        json!({
            "cases": 4, "no_flag": 1, "no_flag_with_truth": 1, "no_flag_wrong": 0,
            "review_required": 3, "flagged": 2, "blocked": {"schema": 1},
            "codes": {"unknown_field": 1, "wrong_type": 1}, "paths": {"/*": 1, "/source_refs/*/quote": 1},
            "fields": {"/category": {"unknown": 1, "flagged": 0, "wrong": 1}, "/requested_pages": {"unknown": 0, "flagged": 2, "wrong": 2}},
            "with_truth": 3, "wrong_flagged": 1, "wrong_unflagged": 1,
        })
    );
    assert!(
        table.out.lines().any(|line| line.contains("review_required")
            && line.contains("3  75% ████████··")
            && line.ends_with("2 100% ██████████")),
        "{}",
        table.out
    );
    assert!(table.status == 0 && !(table.out + &json.out).contains("secret"));
}

#[test]
fn a_threshold_fails_the_job() {
    let status = |option, share, cases: String| run(&["report", option, share, "-"], cases).status;
    assert_eq!(["25", "24.9%"].map(|share| status("--max-blocked", share, cases())), [0, 1]);
    assert_eq!(["34", "33"].map(|share| status("--max-unflagged-wrong", share, cases())), [0, 1]);
    // A threshold over nothing must not pass.
    assert_eq!(status("--max-blocked", "5", String::new()), 2);
    assert_eq!(status("--max-blocked", "100", cases().replace("8.0", "\"8\"")), 2);
    assert_eq!(status("--max-unflagged-wrong", "5", case(1, &valid_inquiry()).to_string()), 2);
    assert_eq!(status("--max-blocked", "100", cases().replace("/category\":", "/categroy\":")), 2);
}

#[test]
fn a_truth_of_the_wrong_kind_is_a_broken_line_even_beside_a_blocked_response() {
    let status = |truth: Value| {
        let line = changed(&case(1, &json!([])), &[("/truth", truth)]);
        run(&["report", "-"], line.to_string()).status
    };
    for truth in [json!({"summary": null}), json!({"category": "shop"}), json!({"deadline": [9]})] {
        assert_eq!(status(truth.clone()), 2, "for {truth}");
    }
    assert_eq!(status(json!({"deadline": null, "source_refs": [], "needs_review": true})), 0);
}

#[test]
fn it_leads_with_the_share_that_has_no_flag_and_how_much_of_that_is_wrong() {
    let out = run(&["report", "-"], cases()).out;
    let lines: Vec<_> = out.lines().collect();
    assert!(lines[1].contains("pass with no flag") && lines[1].contains("1  25%"), "{out}");
    assert!(lines[2].contains("wrong") && lines[2].contains("0   0%"), "{out}");
}
