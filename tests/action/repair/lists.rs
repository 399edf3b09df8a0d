//! Which items a retry may add to a list or take from it.

use anteroom::types::List;
use serde_json::{Value, json};

use super::{Basket, Order, repairs};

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
        (lists(json!([[1, 2, 3, 4], [1, 2, 5]])), "repair: drifted /items"),
        (lists(json!([[1, 2, 3, 4], [2, 1, 3]])), "repair: drifted /items"),
        (lists(json!([[1], [2, 1, 3]])), "changed /items"),
        (lists(json!([[1], [2, 3]])), "repair: drifted /items"),
        (lists(json!([[1, 0, 3], [1, 2, 3]])), "changed /items/1"),
        (lists(json!([[1, 0, 3], [1, 3]])), "changed /items"),
        (lists(json!([[0, 2, 0], [9, 2]])), "changed /items"),
        (lists(json!([[0, 2, 3, 4], [2, 3, 4]])), "changed /items"),
        (lists(json!([[1, 0, 3], [1, 2]])), "repair: drifted /items/1"),
        (lists(json!([[1, 0, 3], [2, 3]])), "repair: drifted /items/0"),
        (lists(json!([[1, 0], [1, 2, 3]])), "repair: drifted /items"),
        (lists(json!([[0, 0], [1, 0], [2, 1]])), "repair: drifted /items/0"),
        (lists(json!([[0, 2], [1, 2, 0]])), "repair: drifted /items"),
        (lists(json!([[1, 2, 3, 4, 5], [1, 2, 3, 4], [1, 2, 5]])), "repair: drifted /items"),
    ]);
}

#[test]
fn an_item_that_moves_may_change_only_where_it_was_at_fault() {
    types! { struct Orders(List<Order, 1, 1>); }
    contract!(Orders);
    let first = json!([{"a": 1, "b": 1}, {"a": 0, "b": 2}]);
    repairs::<Orders>(&[
        (json!([first, [{"a": 5, "b": 2}]]), "changed everything"),
        (json!([first, [{"a": 5, "b": 1}]]), "repair: drifted"),
    ]);
}
