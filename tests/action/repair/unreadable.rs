//! After an attempt that did not parse, or was wrapped as a whole, the next one starts afresh.

use anteroom::repair::Attempt;
use anteroom::{Request, Sources};
use serde_json::json;

use super::{Call, Order, repairs};

#[test]
fn after_an_attempt_that_did_not_parse_the_whole_proposal_counts_as_changed() {
    let good = r#"{"a":5,"b":2}"#;
    let (fenced, huge) = (format!("```\n{good}\n```"), good.to_owned() + &" ".repeat(1 << 20));
    for broken in ["I cannot.", r#"{"a":5,"b":2,}"#, &fenced, &huge] {
        let (other, faulty) = (r#"{"a":0,"b":7}"#, r#"{"a":0,"b":2}"#);
        for attempts in [&[broken][..], &[other, broken], &[broken, faulty]] {
            let mut repair = Request::<Order>::new((), Sources::new()).repair(3);
            assert!(attempts.iter().all(|text| matches!(repair.submit(*text), Attempt::Retry(_))));
            let Attempt::Checked(checked) = repair.submit(good) else { panic!() };
            assert_eq!(checked.audit().repaired, [""]);
        }
    }
}

#[test]
fn so_it_does_after_a_wrapper() {
    let (inner, good) = (json!({"a": 0, "b": 2}), json!({"a": 1, "b": 3, "note": "x"}));
    for wrapped in [
        json!([inner]),
        json!(inner.to_string()),
        json!({"order": inner}),
        json!({"name": "order", "arguments": inner.to_string()}),
        anteroom::schema::<Order>(),
    ] {
        repairs::<Order>(&[
            (json!([wrapped, good]), "changed everything"),
            (json!([inner, wrapped, good]), "changed everything"),
            (json!([wrapped, inner, {"a": 1, "b": 3}]), "repair: drifted /b"),
        ]);
    }
    let call = json!({"op": "delete", "id": 1});
    repairs::<Call>(&[(json!([{"call": call}, call]), "changed everything")]);

    types! { struct Note { title: String, n: u8 } }
    contract!(Note);
    let echo = anteroom::schema::<Note>();
    repairs::<Note>(&[(json!([echo, {"title": "Rye", "n": 1}]), "changed everything")]);
}

#[test]
fn a_stray_member_is_no_wrapper() {
    repairs::<Order>(&[
        (json!([{"a": 1, "x": {"a": 2, "b": 2}}, {"a": 2, "b": 2}]), "repair: drifted /a"),
        (json!([{"x": 1}, {"a": 1, "b": 2, "note": "x"}]), "repair: drifted /note"),
    ]);
}
