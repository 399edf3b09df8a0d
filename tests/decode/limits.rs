//! The limits, and inputs that would be quadratic for a naive search. A regression shows as a hang.

use std::collections::{BTreeMap, BTreeSet};

use anteroom::types::Int;
use anteroom::{Limits, decode_value};
use serde_json::{Value, json};

use super::forms::{Internal, Point};
use crate::support::{decodes, outcome, rejection, summary};

fn nested(levels: usize) -> String {
    "[{\"a\":".repeat(levels / 2) + ["0", "[]"][levels % 2] + &"}]".repeat(levels / 2)
}

#[test]
fn the_defaults_are_one_mebibyte_and_64_levels() {
    let padded = |size: usize| "0".to_owned() + &" ".repeat(size - 1);
    decodes::<u8>(&[(&padded(1 << 20), "ok"), (&padded((1 << 20) + 1), "input: too_large")]);
    let siblings = format!("[{},{}]", nested(63), nested(63));
    decodes::<Value>(&[(&nested(64), "ok"), (&siblings, "ok"), (&nested(65), "parse: too_deep")]);
    assert_eq!(Limits::default(), Limits::DEFAULT);
}

#[test]
fn limits_can_be_set_within_what_is_safe() {
    let widest =
        Limits::DEFAULT.with_max_bytes(usize::MAX).with_max_depth(usize::MAX).with_max_findings(0);
    assert_eq!((widest.max_bytes(), widest.max_depth(), widest.max_findings()), (1 << 30, 120, 1));
    assert_eq!(outcome(widest.decode::<Value>(nested(120).as_bytes())), "ok");
    assert_eq!(outcome(widest.decode::<Value>(nested(121).as_bytes())), "parse: too_deep");
}

#[test]
fn a_hundred_findings_are_kept_and_more_are_marked() {
    for (count, has_more) in [(100, false), (101, true)] {
        let repeats = format!("[{}]", vec![r#"{"a":1,"a":1}"#; count].join(","));
        for rejection in
            [rejection::<Vec<u8>>(json!(vec![256; count]).to_string()), rejection::<Value>(repeats)]
        {
            assert_eq!((rejection.findings().len(), rejection.has_more()), (100, has_more));
            assert!(rejection.to_string().ends_with(if has_more {
                " | and more"
            } else {
                " | and 95 more"
            }));
        }
    }
}

#[test]
fn a_parsed_value_is_held_to_the_same_limits() {
    let limits = Limits::DEFAULT.with_max_bytes(13).with_max_depth(2);
    let cases = [
        (json!([[1], {"a": 1}]), "ok"),
        (json!([{}, [], [], {}]), "ok"),
        (json!(["ab", "cdef"]), "ok"),
        (json!([[1], {"a": 10}]), "input: too_large"),
        (json!([[[]]]), "parse: too_deep"),
        (json!([[{}]]), "parse: too_deep"),
    ];
    for (value, expected) in cases {
        assert_eq!(outcome(limits.decode_value::<Value>(&value)), expected, "for {value}");
    }
    let decoded = decode_value::<Vec<u8>>(&json!([8.0])).unwrap();
    assert_eq!(decoded.value, [8]);
    assert_eq!(outcome(decode_value::<Point>(&json!([1, 2]))), "schema: wrong_type");
}

#[test]
fn a_value_too_deep_to_serialize_is_refused() {
    let deep = (0..100_000).fold(json!(0), |inner, _| Value::Array(vec![inner]));
    assert_eq!(outcome(decode_value::<Value>(&deep)), "parse: too_deep");
    // Dropping it would overflow the stack.
    std::mem::forget(deep);
}

#[test]
fn large_a_hundred_thousand_keys() {
    let members: String = (0..100_000).rev().map(|n| format!("\"{n}\":1,")).collect();
    decodes::<BTreeMap<String, u8>>(&[
        (&format!("{{{members}\"x\":1}}"), "ok"),
        (&format!("{{{members}\"7\":1}}"), "parse: duplicate_key /7"),
        (&format!("{{{members}\"\\u0037\":1,\"7\":1}}"), "parse: duplicate_key /7"),
    ]);
    assert!(rejection::<Point>(format!("{{{members}\"x\":1}}")).has_more());
}

#[test]
fn large_a_long_key_above_many_children() {
    let key = "k".repeat(500_000);
    let json = format!("{{\"{key}\":[{}0,1,0]}}", "1,".repeat(100_000));
    let rejection = rejection::<BTreeMap<String, Vec<Int<1, 9>>>>(json);
    let paths: Vec<_> =
        rejection.findings().iter().map(|finding| finding.path().redacted()).collect();
    assert_eq!(paths, ["/*/100000", "/*/100002"]);
    assert_eq!(rejection.findings()[0].path().to_string().len(), key.len() + 8);
    assert!(serde_json::to_string(rejection.findings()).unwrap().len() < 1_000);
}

#[test]
fn sixty_levels_of_tagged_enums() {
    let chain = |a: u8| {
        format!(r#"{{"type":"struct","a":{a},"next":"#).repeat(60) + "null" + &"}".repeat(60)
    };
    decodes::<Internal>(&[(&chain(1), "ok")]);
    assert_eq!(rejection::<Internal>(chain(0)).findings().len(), 60);
}

#[test]
fn large_many_empty_objects() {
    types! { struct Optional { a: Option<u8> } }
    let json = format!("[{}{{}}]", "{},".repeat(300_000));
    assert!(rejection::<Vec<Optional>>(&json).has_more());
}

#[test]
fn large_a_set_in_reverse() {
    let mut pairs: Vec<_> = (0..30_000).rev().map(|n| (n, n % 7)).collect();
    decodes::<BTreeSet<(u16, u8)>>(&[(&json!(pairs).to_string(), "ok")]);
    pairs.push((0, 0));
    assert_eq!(
        summary(&rejection::<BTreeSet<(u16, u8)>>(json!(pairs).to_string())),
        "schema: invalid_value"
    );
}
