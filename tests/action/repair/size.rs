//! The work of a repair grows no faster than its attempts.

use std::collections::BTreeMap;

use anteroom::repair::Attempt;
use anteroom::types::List;
use anteroom::{Contract, Request, Sources};
use serde_json::{Value, json};

/// Whether a retry passes, and the bytes that both attempts allocate.
fn cost<C: Contract<Context = ()>>(first: &Value, retry: &Value) -> (bool, u64) {
    let (first, retry, mut passes) = (first.to_string(), retry.to_string(), false);
    let mut repair = Request::<C>::new((), Sources::new()).repair(2);
    let used = allocation_counter::measure(|| {
        assert!(matches!(repair.submit(&first), Attempt::Retry(_)));
        passes = matches!(repair.submit(&retry), Attempt::Checked(_));
    });
    (passes, used.bytes_total)
}

#[track_caller]
fn assert_linear(passes: bool, cost: impl Fn(usize) -> (bool, u64)) {
    // The first run builds what is kept for each type.
    let [_, small, large] = [9, 900, 9_000].map(cost);
    assert_eq!((small.0, large.0), (passes, passes));
    assert!(large.1 < small.1 * 15, "{} bytes, then {}", small.1, large.1);
}

#[test]
fn many_faults_under_one_long_key_take_linear_work() {
    types! { struct Table(BTreeMap<String, Vec<u8>>); }
    contract!(Table);
    let table = |n: usize, item: Value| json!({"k".repeat(n * 50): vec![item; n]});
    assert_linear(true, |n| cost::<Table>(&table(n, json!("1")), &table(n, json!(1))));
    assert_linear(false, |n| {
        let mut first = table(n, json!(2));
        first["other"] = json!(0);
        cost::<Table>(&first, &table(n, json!(1)))
    });
}

#[test]
fn the_search_for_a_list_s_items_takes_linear_work() {
    types! {
        struct Few(List<BTreeMap<String, u8>, 1, 1>);
        struct Many(List<BTreeMap<String, u8>, 2, 9_999>);
    }
    contract!(Few);
    contract!(Many);
    let row = |n: usize| (0..n).map(|key| (key.to_string(), json!(1))).collect::<Value>();
    let after_empty_rows = |n| vec![json!({}); n].into_iter().chain([row(n)]).collect::<Value>();
    assert_linear(true, |n| cost::<Few>(&after_empty_rows(n), &json!([row(n)])));
    assert_linear(true, |n| cost::<Many>(&json!([row(n)]), &after_empty_rows(n)));

    // Every empty row would do for this one but for its last member, so the search gives up.
    let faulty =
        |n: usize| (0..=n).map(move |key| (key.to_string(), json!(if key < n { -1 } else { 1 })));
    assert_linear(false, |n| {
        cost::<Many>(&json!([faulty(n).collect::<Value>()]), &json!(vec![json!({}); n]))
    });
}

#[test]
fn strings_nested_in_strings_are_not_opened() {
    types! { struct Nest(Vec<Nest>); }
    contract!(Nest);
    let mut text = String::from("[]");
    while text.len() < 4_000 {
        let escaped = text.replace('\\', r"\u005c").replace('"', r"\u0022");
        text = format!(r#"{}"{escaped}"{}"#, "[".repeat(60), "]".repeat(60));
    }
    let attempts = move || {
        let mut repair = Request::<Nest>::new((), Sources::new()).repair(3);
        assert!(matches!(repair.submit(&text), Attempt::Retry(_)));
        assert!(matches!(repair.submit(&text), Attempt::Retry(_)));
        assert!(matches!(repair.submit(&("[".repeat(60) + &"]".repeat(60))), Attempt::Checked(_)));
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(attempts).unwrap().join().unwrap();
}
