//! Which values and operations a retry is held to.

use std::collections::BTreeMap;

use anteroom::repair::Attempt;
use anteroom::types::{Int, List, Version};
use anteroom::{Cited, Request, Sources};
use serde_json::{Value, json};

use super::{Call, External, Order, repairs};
use crate::support::{changed, summary};

#[test]
fn only_what_was_at_fault_may_change() {
    repairs::<Order>(&[
        (json!([{"a": 1, "b": 2}]), "changed"),
        (json!([{"a": "1", "b": 2}, {"b": 2.0, "a": 3}]), "changed /a"),
        (json!([{"b": 2, "x": 1}, {"a": 1, "b": 2}]), "changed /a, /x"),
        (json!([{"a": 0, "b": 2}, {"a": 1, "b": 3}]), "repair: drifted /b"),
        (json!([{"a": 0, "b": 2}, {"a": 1, "b": 2, "note": "new"}]), "repair: drifted /note"),
        (json!([{"a": 0, "b": 2, "note": "old"}, {"a": 1, "b": 2}]), "repair: drifted /note"),
        (json!([{"a": 0, "b": 2}, {"a": 1, "b": 2, "note": null}]), "changed /a"),
        (json!([{"a": 0, "b": 2, "note": null}, {"a": 1, "b": 2}]), "changed /a"),
        (json!([7, {"a": 1, "b": 2}]), "changed"),
    ]);
}

#[test]
fn drift_is_judged_against_the_first_readable_attempt() {
    repairs::<Order>(&[
        // Spoiling a valid value does not free it, and putting it back is fine.
        (json!([{"a": 0, "b": 2}, {"a": 1, "b": 0}, {"a": 1, "b": 3}]), "repair: drifted /b"),
        (json!([{"a": 0, "b": 2}, {"a": 1}, {"a": 1, "b": 3}]), "repair: drifted /b"),
        (json!([{"a": 0, "b": 2}, {"a": 0, "b": 3, "note": "x"}, {"a": 1, "b": 2}]), "changed /a"),
        (
            json!([{"a": 0, "b": 2, "note": "x"}, {"a": 0, "b": 2}, {"a": 1, "b": 2, "note": "x"}]),
            "changed /a",
        ),
        (json!([{"a": 0, "b": 2}, 7, {"a": 1, "b": 3}]), "repair: drifted /b"),
        // What a later attempt got right is settled too.
        (json!([{"a": 0, "b": 0}, {"a": 1, "b": 0}, {"a": 2, "b": 1}]), "repair: drifted /a"),
        (json!([{"a": 0, "b": 0}, {"a": 1, "b": 0}, {"a": 1, "b": 1}]), "changed /a, /b"),
    ]);
    let mut repair = Request::<Order>::new((), Sources::new()).repair(3);
    assert!(matches!(repair.submit(r#"{"a":1,"b":1"#), Attempt::Retry(_)));
    assert!(matches!(repair.submit(r#"{"a":0,"b":2}"#), Attempt::Retry(_)));
    assert!(
        matches!(repair.submit(r#"{"a":1,"b":1}"#), Attempt::Rejected(r) if summary(&r) == "repair: drifted /b")
    );
}

#[test]
fn an_object_with_no_valid_value_may_become_unknown() {
    types! { struct Brief { pages: Option<Cited<Int<1, 9>>>, order: Option<Order> } }
    contract!(Brief);
    let cited = |value| json!({"value": value, "source_id": "s", "quote": "eight"});
    let unknown = json!({"pages": null, "order": null});
    repairs::<Brief>(&[
        (json!([{"pages": cited(json!(null)), "order": null}, unknown]), "changed /pages"),
        (json!([{"pages": {}, "order": {"a": 0}}, unknown]), "changed /order, /pages"),
        (json!([{"pages": cited(json!(8)), "order": 1}, unknown]), "repair: drifted /pages"),
        (json!([{"pages": null, "order": {"a": 1}}, unknown]), "repair: drifted /order"),
    ]);
}

#[test]
fn the_operation_cannot_be_swapped() {
    let assign = json!({"op": "assign_ticket", "id": 1, "to": 2});
    let named = |op: Value| changed(&assign, &[("/op", op)]);
    repairs::<Call>(&[
        (
            json!([{"op": "assign_ticket", "id": 1}, {"op": "delete", "id": 1}]),
            "repair: drifted /op",
        ),
        (json!([named(json!("assignTicket")), assign]), "changed /op"),
        (json!([named(json!("ASSIGN_TICKET")), assign]), "changed /op"),
        (json!([named(json!("assign")), assign]), "changed /op"),
        (json!([named(json!("assign_tickets")), assign]), "changed /op"),
        (json!([named(json!("assign")), named(json!("unassign"))]), "repair: drifted /op"),
        (json!([named(json!("Unassign")), assign]), "repair: drifted /op"),
        (
            json!([named(json!("assign")), {"op": "assign_ticket", "id": 5, "to": 2}]),
            "repair: drifted /id",
        ),
        (json!([{"id": 1, "member": 2}, assign]), "changed /member, /op, /to"),
    ]);
    repairs::<External>(&[
        (
            json!([{"Assign": {"id": 1, "to": 2}}, {"assign": {"id": 1, "to": 2}}]),
            "changed /Assign, /assign",
        ),
        (
            json!([{"Assign": {"id": 1, "to": 2}}, {"assign": {"id": 3, "to": 2}}]),
            "repair: drifted /assign/id",
        ),
        (
            json!([{"Assign": {"id": 1, "to": 2}}, {"delete": {"id": 1, "to": 2}}]),
            "repair: drifted /assign, drifted /delete",
        ),
        (
            json!([{"Assign": {"id": 1, "to": "2"}}, {"assign": {"id": 1, "to": "2"}}, {"assign": {"id": 1, "to": 2}}]),
            "changed /Assign, /assign",
        ),
    ]);
}

#[test]
fn a_fault_that_comes_to_light_later_may_be_mended() {
    types! {
        enum Kind { Web, App }
        struct Page { version: Version<1>, n: u8, kind: Kind, tags: List<u8, 0, 1> }
    }
    contract!(Page);
    let good = json!({"version": 1, "n": 1, "kind": "Web", "tags": [1]});
    for (path, faulty) in [
        ("/n", json!("1")),
        ("/n", json!({"a": [1]})),
        ("/kind", json!("web")),
        ("/tags", json!([1, 2])),
    ] {
        let second = changed(&good, &[(path, faulty)]);
        let mut paths = [path, "/version"];
        paths.sort_unstable();
        repairs::<Page>(&[(
            json!([changed(&second, &[("/version", json!(2))]), second, good]),
            &format!("changed {}", paths.join(", ")),
        )]);
    }
    repairs::<Page>(&[
        (
            json!([{"version": 2, "old": 1}, {"version": 1}, good]),
            "changed /kind, /n, /old, /tags, /version",
        ),
        (
            json!([{"version": 2, "n": {"a": 1}}, {"version": 1, "n": {"a": 2}}, good]),
            "repair: drifted /n",
        ),
        (
            json!([{"version": 2, "kind": "App"}, {"version": 1, "kind": "web"}, good]),
            "repair: drifted /kind",
        ),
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

#[test]
fn a_tag_that_could_be_several_may_become_any_of_those() {
    types! {
        #[serde(tag = "op")]
        enum Tool { GetUser { id: u8 }, GetOrder { id: u8 }, Drop { id: u8 } }
    }
    contract!(Tool);
    let call = |op| json!({"op": op, "id": 1});
    repairs::<Tool>(&[
        (json!([call("get"), call("GetOrder")]), "changed /op"),
        (json!([call("get"), call("Drop")]), "repair: drifted /op"),
        (json!([{"id": 1}, call("Drop")]), "changed /op"),
    ]);
    repairs::<External>(&[(
        json!([{"remove": {"id": 1, "to": 2}}, {"delete": {"id": 1, "to": 2}}]),
        "repair: drifted",
    )]);
}

#[test]
fn drift_says_what_kind_it_is() {
    let mut repair = Request::<Call>::new((), Sources::new()).repair(2);
    assert!(matches!(repair.submit(r#"{"op":"close","id":1}"#), Attempt::Retry(_)));
    assert!(
        matches!(repair.submit(r#"{"op":"delete","id":1}"#), Attempt::Rejected(r) if r.to_string().contains("the operation"))
    );
}

#[test]
fn a_null_that_comes_or_goes_is_a_change_where_the_type_can_tell() {
    types! { struct Env { n: u8, set: BTreeMap<String, Option<u8>> } }
    contract!(Env);
    let env = |n, set| json!({"n": n, "set": set});
    repairs::<Env>(&[
        (json!([env(-1, json!({})), env(1, json!({"a": null}))]), "changed /n, /set/a"),
        (json!([env(-1, json!({"a": null})), env(1, json!({}))]), "changed /n, /set/a"),
        (json!([env(-1, json!({"a": null})), env(1, json!({"a": null}))]), "changed /n"),
    ]);
}
