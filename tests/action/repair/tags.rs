//! A tag may only be completed.

use anteroom::repair::Attempt;
use anteroom::{Request, Sources};
use serde_json::json;

use super::{Call, External, repairs};

#[test]
fn a_tag_may_only_be_completed() {
    let call = |op| json!({"op": op, "id": 1, "to": 2});
    let assign = call("assign_ticket");
    for tag in ["assign", "assignTicket", "ASSIGN_TICKET"] {
        repairs::<Call>(&[
            (json!([call(tag), assign]), "changed /op"),
            (json!([call(tag), call("unassign")]), "repair: drifted /op"),
            (json!([call(tag), {"op": "assign_ticket", "id": 5, "to": 2}]), "repair: drifted /id"),
        ]);
    }
    repairs::<Call>(&[
        (json!([call("assign_ticket_later"), assign]), "repair: drifted /op"),
        (json!([call("assign"), call("")]), "repair: drifted /op"),
        (json!([call("assign"), {"id": 1, "to": 2}]), "repair: drifted /op"),
        (
            json!([{"op": "assign_ticket", "id": 1}, {"op": "delete", "id": 1}]),
            "repair: drifted /op",
        ),
        (json!([{"id": 1, "to": 2}, assign]), "changed /op"),
    ]);
}

#[test]
fn a_key_that_names_a_variant_may_only_be_completed() {
    let call = |name: &str, id| json!({name: {"id": id, "to": 2}});
    repairs::<External>(&[
        (json!([call("Ass", 1), call("assign", 1)]), "changed /Ass, /assign"),
        (json!([call("Ass", 1), call("assign", 3)]), "repair: drifted /assign/id"),
        (json!([call("Ass", 1), call("delete", 1)]), "repair: drifted"),
        (json!([call("Ass", -1), call("assign", -1), call("assign", 1)]), "changed /Ass, /assign"),
        (json!([{"call": call("assign", 1)}, call("assign", 1)]), "changed everything"),
    ]);
}

#[test]
fn a_variant_without_content_may_be_completed_to_its_string() {
    types! {
        #[serde(rename_all = "snake_case")] enum Tool { Pay { id: u8 }, Stop, Wait }
        struct Step { tool: Tool }
    }
    contract!(Step);
    repairs::<Step>(&[
        (json!([{"tool": {"stop": {}}}, {"tool": "stop"}]), "changed /tool"),
        (json!([{"tool": {"stop": {}}}, {"tool": "wait"}]), "repair: drifted /tool"),
        (json!([{"tool": {"stop": {}}}, {"tool": {"pay": {"id": 1}}}]), "repair: drifted /tool"),
        (json!([{"tool": "pay"}, {"tool": {"pay": {"id": 1}}}]), "changed /tool"),
        (json!([{"tool": "sto"}, {"tool": {"pay": {"id": 1}}}]), "repair: drifted /tool"),
    ]);
}

#[test]
fn the_one_name_of_a_contract_is_a_tag_and_a_plain_choice_is_none() {
    types! {
        #[serde(rename_all = "snake_case")] enum Kind { Web, App }
        #[serde(rename_all = "snake_case")] enum Only { Assign }
        struct Site { kind: Kind, action: Only }
    }
    contract!(Site);
    let site = |kind, action| json!({"kind": kind, "action": action});
    repairs::<Site>(&[
        (json!([site("shop", "assign"), site("app", "assign")]), "changed /kind"),
        (json!([site("web", "delete"), site("web", "assign")]), "repair: drifted /action"),
    ]);
}

#[test]
fn drift_says_what_kind_it_is() {
    let mut repair = Request::<Call>::new((), Sources::new()).repair(2);
    assert!(matches!(repair.submit(r#"{"op":"close","id":1}"#), Attempt::Retry(_)));
    assert!(
        matches!(repair.submit(r#"{"op":"delete","id":1}"#), Attempt::Rejected(r) if r.to_string().contains("the operation"))
    );
}
