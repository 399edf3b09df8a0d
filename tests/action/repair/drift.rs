//! A retry may differ from the last readable attempt only at the paths of that attempt's findings.

use std::collections::BTreeMap;

use anteroom::repair::Attempt;
use anteroom::types::Version;
use anteroom::{Request, Sources, Stage};
use serde_json::{Value, json};

use super::{Order, repairs};

#[test]
fn only_what_was_at_fault_may_change() {
    repairs::<Order>(&[
        (json!([{"a": 1, "b": 2}]), "changed"),
        (json!([{"a": "1", "b": 2}, {"b": 2.0, "a": 3}]), "changed /a"),
        (json!([{"a": {"x": [1]}, "b": 2}, {"a": 3, "b": 2}]), "changed /a"),
        (json!([{"b": 2, "x": 1}, {"a": 1, "b": 2}]), "changed /a, /x"),
        (json!([{"A": 1, "b": 2}, {"a": 3, "b": 2}]), "changed /A, /a"),
        (json!([{"a": 0, "b": 2}, {"a": 1, "b": 3}]), "repair: drifted /b"),
        (json!([{"a": 0, "b": 2}, {"a": 1, "b": 2, "note": "new"}]), "repair: drifted /note"),
        (json!([{"a": 0, "b": 2, "note": "old"}, {"a": 1, "b": 2}]), "repair: drifted /note"),
        (
            json!([{"a": 1, "b": 2, "Note": "x"}, {"a": 1, "b": 2, "note": "x"}]),
            "repair: drifted /note",
        ),
    ]);
}

#[test]
fn a_null_that_comes_or_goes_is_a_change() {
    types! { struct Env { n: Option<u8>, set: BTreeMap<String, Option<u8>> } }
    contract!(Env);
    let env = |n, set| json!({"n": n, "set": set});
    repairs::<Env>(&[
        (json!([env(-1, json!({})), env(1, json!({"a": null}))]), "repair: drifted /set/a"),
        (json!([env(-1, json!({"a": null})), env(1, json!({}))]), "repair: drifted /set/a"),
        (json!([{"set": {}}, {"n": null, "set": {}}]), "changed /n"),
    ]);
}

#[test]
fn a_retry_that_is_still_faulty_is_held_to_the_rule_too() {
    repairs::<Order>(&[
        (json!([{"a": 0, "b": 2}, {"a": 1, "b": 0}]), "repair: drifted /b"),
        (json!([{"a": 0, "b": 2}, {"a": 1}]), "repair: drifted /b"),
        (json!([{"a": 0, "b": 2}, {"a": 0, "b": 3}]), "repair: drifted /b"),
        (json!([{"a": 0, "b": 0}, {"a": 1, "b": 0}, {"a": 2, "b": 1}]), "repair: drifted /a"),
        (json!([{"a": 0, "b": 0}, {"a": 1, "b": 0}, {"a": 1, "b": 1}]), "changed /a, /b"),
    ]);
    let mut repair = Request::<Order>::new((), Sources::new()).repair(3);
    assert!(matches!(repair.submit(r#"{"a":0,"b":2}"#), Attempt::Retry(_)));
    assert!(matches!(repair.submit(r#"{"a":0,"b":3}"#), Attempt::Rejected(_)));
    let record = &repair.ledger()[1];
    assert_eq!((record.attempt, record.failed), (2, Some(Stage::Repair)));
    assert_eq!(record.passed, [Stage::Input, Stage::Parse]);
    assert!(matches!(repair.submit(r#"{"a":1,"b":2}"#), Attempt::Rejected(_)));
}

#[test]
fn a_fault_that_comes_to_light_later_may_be_mended_then() {
    types! { struct Page { version: Version<1>, n: u8 } }
    contract!(Page);
    let page = |version, n: Value| json!({"version": version, "n": n});
    let (first, good) = (page(2, json!("1")), page(1, json!(1)));
    repairs::<Page>(&[
        (json!([first, page(1, json!("1")), good]), "changed /n, /version"),
        (json!([first, good]), "repair: drifted /n"),
    ]);
}

#[test]
fn more_faults_than_were_shown_may_be_mended() {
    types! { struct Many(BTreeMap<String, u8>); }
    contract!(Many);
    let all = |value: Value| (0..150).map(|n| (n.to_string(), value.clone())).collect::<Value>();
    let mut repair = Request::<Many>::new((), Sources::new()).repair(2);
    assert!(
        matches!(repair.submit(&all(json!("1"))), Attempt::Retry(f) if f.findings().len() == 100 && f.prompt().contains("more faults"))
    );
    let Attempt::Checked(checked) = repair.submit(&all(json!(1))) else { panic!() };
    assert_eq!(checked.audit().repaired, vec!["/*"; 150]);
}
