//! Which items a retry may add to a list or take from it.

use std::collections::BTreeMap;

use anteroom::types::List;
use anteroom::{Request, Sources};
use serde_json::{Value, json};

use super::{Basket, repair_with, repairs};

#[test]
fn a_list_of_the_wrong_length_keeps_its_items() {
    let lists = |lists: Value| {
        lists
            .as_array()
            .unwrap()
            .iter()
            .map(|items| json!({"items": items, "n": 1}))
            .collect::<Value>()
    };
    repairs::<Basket>(&[
        (lists(json!([[1, 2, 3, 4], [1, 3, 4]])), "changed /items"),
        (lists(json!([[1, 2, 3, 4], [1, 2]])), "changed /items"),
        (lists(json!([[1, 2, 3, 4], [1, 2, 5]])), "repair: drifted /items/2"),
        (lists(json!([[1, 2, 3, 4], [2, 1, 3]])), "repair: drifted /items/1, drifted /items/2"),
        (lists(json!([[1], [2, 1, 3]])), "changed /items"),
        (lists(json!([[1], [2, 3]])), "repair: drifted /items/1"),
        (lists(json!([[1, 0, 3], [1, 2, 3]])), "changed /items/1"),
        (lists(json!([[1, 0, 3], [1, 3]])), "changed /items"),
        (lists(json!([[0, 2, 0], [9, 2]])), "changed /items"),
        (lists(json!([[0, 2, 0], [2, 9]])), "changed /items"),
        (lists(json!([[1, 0, 3], [1, 2]])), "repair: drifted /items"),
        (lists(json!([[1, 0, 3], [2, 3]])), "repair: drifted /items/0"),
        (lists(json!([[1, 0], [1, 2, 3]])), "repair: drifted /items"),
        (lists(json!([[0, 0], [1, 0], [2, 1]])), "repair: drifted /items/0"),
        (lists(json!([[0, 2], [1, 2, 0], [1, 2]])), "changed /items/0"),
        (lists(json!([[1, 2, 3, 4, 5], [1, 2, 3, 4], [1, 2, 5]])), "changed /items"),
    ]);
}

#[test]
fn a_later_list_of_another_length_settles_nothing() {
    let basket = |items: Value, n: Value| json!({"items": items, "n": n});
    repairs::<Basket>(&[(
        json!([
            basket(json!([1, 2]), json!("1")),
            basket(json!([1, 2, 3]), json!("1")),
            basket(json!([1, 2]), json!(1)),
        ]),
        "changed /n",
    )]);
}

#[test]
fn trying_items_against_each_other_stops_at_a_budget() {
    types! { struct Rows(List<BTreeMap<String, u8>, 1, 1>); }
    contract!(Rows);
    let row: Value = (0..2_000).map(|n| (n.to_string(), json!(1))).collect();
    let outcome = |empty_rows| {
        let mut first = vec![json!({}); empty_rows];
        first.extend([row.clone(), json!({})]);
        repair_with(&Request::<Rows>::new((), Sources::new()), &[first.into(), json!([row])])
    };
    assert_eq!(outcome(10), "changed");
    assert!(outcome(600).starts_with("repair: drifted"));
}
