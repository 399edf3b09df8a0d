//! What a faulty attempt plainly meant is held to, however it was wrapped or spelled.

use anteroom::types::Text;
use anteroom::{Request, Sources};
use serde_json::{Value, json};

use super::{Basket, Call, Order, repair_with, repairs};
use crate::support::changed;

#[test]
fn a_wrapper_frees_nothing_inside_it() {
    let inner = json!({"a": 0, "b": 2});
    for wrapped in [
        json!([inner]),
        json!({"order": inner}),
        json!(inner.to_string()),
        json!([{"order": inner}]),
    ] {
        repairs::<Order>(&[
            (
                json!([wrapped, {"a": 1, "b": 2}]),
                if wrapped.is_object() { "changed /a, /b, /order" } else { "changed" },
            ),
            (json!([wrapped, {"a": 1, "b": 3}]), "repair: drifted /b"),
        ]);
    }
    repairs::<Call>(&[(
        json!([{"call": {"op": "delete", "id": 1}}, {"op": "delete", "id": 2}]),
        "repair: drifted /id",
    )]);
    repairs::<Basket>(&[(
        json!([{"items": "[1,2]", "n": 1}, {"items": [1, 3], "n": 1}]),
        "repair: drifted /items/1",
    )]);
}

#[test]
fn nor_do_several_wrappers_or_one_that_looks_like_a_schema() {
    let inner = json!({"a": 0, "b": 2});
    for wrapped in [
        json!({"result": {"data": inner}}),
        json!({"orders": [inner]}),
        json!({"name": "order", "arguments": inner.to_string()}),
        json!({"type": "object", "properties": inner}),
        json!({"b": "the wrapper's own", "arguments": inner}),
        json!({"arguments": {"A": 0, "B": 2}}),
    ] {
        let request = Request::<Order>::new((), Sources::new());
        let outcome = |b| repair_with(&request, &[wrapped.clone(), json!({"a": 1, "b": b})]);
        assert!(outcome(2).starts_with("changed /a, "), "for {wrapped}");
        assert_eq!(outcome(3), "repair: drifted /b", "for {wrapped}");
    }
    // Neither of several answers is held to, and nor is an echo of the schema. Both count as changes.
    for unsettled in [json!({"orders": [inner, inner]}), anteroom::schema::<Order>()] {
        let request = Request::<Order>::new((), Sources::new());
        assert!(repair_with(&request, &[unsettled, json!({"a": 1, "b": 3})]).contains("changed /"));
    }
}

#[test]
fn a_list_sent_as_its_item_or_without_its_object_is_held_to() {
    types! { struct Plan { steps: Vec<Call> } }
    contract!(Plan);
    let step = |id| json!({"op": "delete", "id": id});
    let request = Request::<Plan>::new((), Sources::new());
    for first in [
        json!({"steps": step(1)}),
        json!({"steps": {"items": [step(1)]}}),
        json!([step(1)]),
        json!([{"steps": [step(1)]}]),
        json!([[[[{"steps": [step(1)]}]]]]),
    ] {
        let outcome = |id| repair_with(&request, &[first.clone(), json!({"steps": [step(id)]})]);
        assert!(outcome(1).starts_with("changed"), "for {first}");
        assert_eq!(outcome(2), "repair: drifted /steps/0/id", "for {first}");
    }
}

#[test]
fn lists_of_lists_of_themselves_are_not_wrapped_for_ever() {
    types! { struct Node { children: Vec<Node> } }
    contract!(Node);
    let request = Request::<Node>::new((), Sources::new());
    for first in [json!([[1]]), json!({"children": {"children": 1}}), json!([{"x": [1]}])] {
        assert_eq!(repair_with(&request, &[first]), "retry");
    }
}

#[test]
fn one_typing_error_in_a_long_key_or_tag_may_be_mended_and_frees_nothing() {
    types! { struct Pay { amount: u8, line1: u8, to: u8 } }
    contract!(Pay);
    let pay = |amount, line, to| json!({"amount": amount, "line1": line, "to": to});
    repairs::<Pay>(&[
        (json!([{"ammount": 1, "line1": 2, "to": 3}, pay(1, 2, 3)]), "changed /ammount, /amount"),
        (json!([{"ammount": 1, "line1": 2, "to": 3}, pay(9, 2, 3)]), "repair: drifted /amount"),
        (json!([{"amount": 1, "lien1": 2, "to": 3}, pay(1, 9, 3)]), "repair: drifted /line1"),
        (json!([{"amount": 1, "line2": 2, "to": 3}, pay(1, 9, 3)]), "changed /line1, /line2"),
        (json!([{"amount": 1, "line1": 2, "no": 3}, pay(1, 2, 9)]), "changed /no, /to"),
    ]);
    let call = |op| json!({"op": op, "id": 1});
    repairs::<Call>(&[
        (json!([call("delte"), call("delete")]), "changed /op"),
        (json!([call("functions.delete"), call("delete")]), "changed /op"),
        (json!([call("deplore"), call("delete")]), "repair: drifted /op"),
    ]);
}

#[test]
fn a_value_may_move_from_a_faulty_key_to_an_omittable_one() {
    types! {
        struct Task {
            #[serde(skip_serializing_if = "Option::is_none")] due: Option<String>,
            #[serde(skip_serializing_if = "Option::is_none")] force: Option<bool>,
            #[serde(skip_serializing_if = "Option::is_none")] title: Option<Text<3, 9>>,
        }
    }
    contract!(Task);
    repairs::<Task>(&[
        (json!([{"deadline": "x"}, {"due": "x"}]), "changed /deadline, /due"),
        (json!([{"deadline": "x"}, {"due": "y"}]), "repair: drifted /due"),
        (json!([{"dry_run": true}, {"force": true}]), "repair: drifted /force"),
        (json!([{"title": "x"}, {"title": "xyz", "due": "x"}]), "repair: drifted /due"),
    ]);
}

#[test]
fn a_name_in_the_wrong_case_may_only_be_respelled() {
    types! {
        #[serde(rename_all = "snake_case")] enum Kind { Web, WebApp }
        #[serde(rename_all = "snake_case")] enum Only { Assign }
        struct Site { kind: Kind, action: Only }
    }
    contract!(Site);
    let site = |kind, action| json!({"kind": kind, "action": action});
    repairs::<Site>(&[
        (json!([site("Web", "assign"), site("web", "assign")]), "changed /kind"),
        (json!([site("Web", "assign"), site("web_app", "assign")]), "repair: drifted /kind"),
        (json!([site("shop", "assign"), site("web_app", "assign")]), "changed /kind"),
        (json!([site("web", "delete"), site("web", "assign")]), "repair: drifted /action"),
    ]);
}

#[test]
fn an_operation_that_was_named_in_the_wrong_place_is_held_to() {
    let (assign, delete) =
        (json!({"op": "assign_ticket", "id": 1, "to": 2}), json!({"op": "delete", "id": 1}));
    for first in [
        json!({"Op": "assign_ticket", "id": 1, "to": 2}),
        json!({"op": ["assign_ticket"], "id": 1, "to": 2}),
        json!({"name": "assign_ticket", "arguments": {"id": 1, "to": 2}}),
        json!({"op": "assign", "arguments": {"id": 1, "to": "2"}}),
        json!({"assign_ticket": {"id": 1, "to": 2}}),
        json!({"function": {"name": "assign_ticket", "arguments": r#"{"id": 1, "to": 2}"#}}),
    ] {
        let outcome = |retry: &Value| {
            repair_with(&Request::<Call>::new((), Sources::new()), &[first.clone(), retry.clone()])
        };
        assert!(outcome(&assign).starts_with("changed /"), "for {first}");
        assert!(outcome(&delete).starts_with("repair: drifted /op"), "for {first}");
        assert_eq!(outcome(&changed(&assign, &[("/id", json!(9))])), "repair: drifted /id");
    }
}

#[test]
fn a_misspelled_key_may_be_respelled_and_keeps_its_value() {
    repairs::<Order>(&[
        (
            json!([{"a": 1, "b": 2, "Note": "x"}, {"a": 1, "b": 2, "note": "x"}]),
            "changed /Note, /note",
        ),
        (json!([{"A": 1, "b": 2}, {"a": 3, "b": 2}]), "repair: drifted /a"),
        (json!([{"A": 3, "a": 1, "b": 2}, {"a": 1, "b": 2}]), "changed /A"),
        (json!([{"a": 1, "b": 2, "x": {"a": 3}}, {"a": 1, "b": 2}]), "changed /x"),
        (json!([{"a": 1, "b": 2, "x": {"note": "n"}}, {"a": 1, "b": 2}]), "changed /x"),
        (json!([{"a": 1, "x": {"b": 4}}, {"a": 1, "b": 2}]), "changed /b, /x"),
        (json!([{"a": 1, "b": 2, "x": {"a": 3, "b": 4}}, {"a": 1, "b": 2}]), "changed /x"),
    ]);
}

#[test]
fn what_merely_looks_like_a_slip_is_left_as_it_is() {
    types! {
        enum Kind { Web }
        #[serde(untagged)]
        enum Name { Known(Kind), Free(String) }
        struct Odd { n: u8, text: String, one: Vec<Vec<u8>>, any: Value, name: Name, #[serde(default, skip_serializing_if = "Vec::is_empty")] tags: Vec<u8> }
    }
    contract!(Odd);
    let good = json!({"n": 1, "text": "[1]", "one": [[1]], "any": ["{}"], "name": "web"});
    let faulty = |tags| changed(&good, &[("/n", json!(256)), ("/tags", tags)]);
    repairs::<Odd>(&[
        (json!([faulty(json!([])), good]), "changed /n, /tags"),
        (json!([faulty(json!([1])), good]), "repair: drifted /tags"),
    ]);
}

#[test]
fn an_object_that_could_be_any_value_is_no_wrapper() {
    types! {
        #[serde(untagged)]
        enum Loose { Order(Order), Any(Value) }
        struct Holder { it: Loose, n: u8 }
    }
    contract!(Holder);
    let holder = |n: Value| json!({"it": {"x": {"a": 1}}, "n": n});
    repairs::<Holder>(&[(json!([holder(json!("1")), holder(json!(1))]), "changed /n")]);
}

#[test]
fn a_string_that_holds_json_is_no_fault_where_a_string_belongs() {
    let order = |a: u8, note: &str| json!({"a": a, "b": 2, "note": note});
    repairs::<Order>(&[(json!([order(0, "[1]"), order(1, "[2]")]), "repair: drifted /note")]);
}

#[test]
fn a_variant_in_another_representation_is_held_to() {
    types! {
        #[serde(rename_all = "snake_case")]
        enum Tool { AssignTicket { id: u8 }, Pay { id: u8 }, Stop }
    }
    contract!(Tool);
    let (assign, pay) = (json!({"assign_ticket": {"id": 1}}), json!({"pay": {"id": 1}}));
    repairs::<Tool>(&[
        (json!([{"assign": {"id": 1}}, assign]), "changed /assign, /assign_ticket"),
        (json!([{"assign": {"id": 2}}, assign]), "repair: drifted /assign_ticket/id"),
        (json!([{"stop": {}}, "stop"]), "changed"),
        (json!([{"stop": {}}, pay]), "repair: drifted"),
        (json!(["pay", pay]), "changed"),
        (json!(["pay", assign]), "repair: drifted /assign_ticket"),
    ]);
    let delete = json!({"op": "delete", "id": 1});
    repairs::<Call>(&[
        (json!([{"stop": {}}, {"op": "stop"}]), "changed /op, /stop"),
        (json!([{"stop": {}}, delete]), "repair: drifted /op, drifted /id"),
        (json!(["stop", delete]), "repair: drifted /op, drifted /id"),
        (json!([["stop"], delete]), "repair: drifted /op, drifted /id"),
        (json!([{"id": 1, "to": "stop"}, delete]), "changed /op, /to"),
    ]);
}

#[test]
fn an_optional_variant_is_held_to_and_only_a_lone_key_names_one() {
    types! {
        #[serde(rename_all = "snake_case")]
        enum Tool { AssignTicket { id: u8 }, Pay { id: u8 } }
        struct Step { tool: Option<Tool> }
    }
    contract!(Step);
    let step = |name: &str, id| json!({"tool": {name: {"id": id}}});
    repairs::<Step>(&[
        (
            json!([step("assign", 1), step("assign_ticket", 1)]),
            "changed /tool/assign, /tool/assign_ticket",
        ),
        (
            json!([step("assign", 1), step("assign_ticket", 2)]),
            "repair: drifted /tool/assign_ticket/id",
        ),
        (
            json!([{"tool": {"assign_ticket": {"id": 1}, "pay": {"id": 1}}}, step("assign_ticket", 2)]),
            "changed /tool/assign_ticket/id, /tool/pay",
        ),
    ]);
}

#[test]
fn a_struct_of_one_member_is_no_variant() {
    types! { struct Count { total: u8 } }
    contract!(Count);
    repairs::<Count>(&[(json!([{"to": 1}, {"total": 2}]), "changed /to, /total")]);
}

#[test]
fn an_echo_of_the_schema_holds_no_member_to_its_words() {
    types! { struct Note { title: String, n: u8 } }
    contract!(Note);
    let request = Request::<Note>::new((), Sources::new());
    let attempts = [anteroom::schema::<Note>(), json!({"title": "Rye", "n": 1})];
    assert!(repair_with(&request, &attempts).starts_with("changed /"));
}

#[test]
fn an_object_where_a_number_belongs_is_not_searched_for_a_list() {
    repairs::<Order>(&[(json!([{"a": {"x": [1]}, "b": 2}, {"a": 3, "b": 2}]), "changed /a")]);
    types! { struct Mixed { items: Vec<u8>, n: u8 } }
    contract!(Mixed);
    let mixed = |n| json!({"items": [1], "n": n});
    repairs::<Mixed>(&[(json!([[mixed(1)], mixed(2)]), "repair: drifted /n")]);
}

#[test]
fn most_of_an_answer_outweighs_a_copy_under_a_stray_key() {
    types! { struct Three { a: u8, b: u8, c: u8 } }
    contract!(Three);
    let three = |a| json!({"a": a, "b": 2, "c": 3});
    let (most, little) = (json!({"a": 1, "b": 2, "x": three(7)}), json!({"a": 1, "x": three(7)}));
    repairs::<Three>(&[
        (json!([most, three(1)]), "changed /c, /x"),
        (json!([most, three(7)]), "repair: drifted /a"),
        (json!([little, three(7)]), "changed /a, /b, /c, /x"),
        (json!([little, three(1)]), "repair: drifted /a"),
    ]);
}

#[test]
fn a_wrapper_beside_a_tag_and_a_value_is_held_to() {
    let assign = |to| json!({"op": "assign_ticket", "id": 1, "to": to});
    let first = json!({"op": "assign_ticket", "id": 1, "arguments": {"id": 1, "to": 2}});
    repairs::<Call>(&[(json!([first, assign(3)]), "repair: drifted /to")]);
}

#[test]
fn a_slip_inside_a_list_frees_nothing_either() {
    types! { struct Orders { all: Vec<Order>, n: u8 } }
    contract!(Orders);
    let orders = |first: Value| json!({"all": [first, {"a": 1, "b": 1}], "n": 1});
    repairs::<Orders>(&[(
        json!([orders(json!([{"a": 1, "b": 2}])), orders(json!({"a": 1, "b": 3}))]),
        "repair: drifted /all/0/b",
    )]);
}
