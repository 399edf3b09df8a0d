//! Work stays linear. It is counted in calls of the type's own code, never timed.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};

use crate::support::{Decodable, outcome};

thread_local!(static CALLS: Cell<usize> = const { Cell::new(0) });

/// A string that counts each time it is read or written, and refuses "bad".
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema)]
struct Counted(String);

impl<'de> Deserialize<'de> for Counted {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        CALLS.set(CALLS.get() + 1);
        if text == "bad" { Err(serde::de::Error::custom("bad")) } else { Ok(Self(text)) }
    }
}

impl Serialize for Counted {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        CALLS.set(CALLS.get() + 1);
        serializer.serialize_str(&self.0)
    }
}

fn calls<T: Decodable>(json: impl ToString) -> (usize, String) {
    CALLS.set(0);
    let outcome = outcome(anteroom::decode::<T>(json.to_string().as_bytes()));
    (CALLS.get(), outcome)
}

#[test]
fn a_valid_document_is_read_once_and_written_once() {
    types! { struct All { list: Vec<Counted>, set: BTreeSet<Counted>, map: BTreeMap<Counted, u8> } }
    assert_eq!(
        calls::<All>(json!({"list": ["b", "a"], "set": ["a", "b"], "map": {"a": 1, "b": 2}})),
        (12, "ok".into())
    );
}

#[test]
fn a_types_schema_is_read_for_its_first_document_only() {
    #[derive(Serialize, Deserialize)]
    struct Plain {
        #[serde(skip_serializing_if = "Option::is_none")]
        note: Option<u8>,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        text: String,
        #[serde(default, skip_serializing_if = "is_zero")]
        n: u8,
    }
    fn is_zero(n: &u8) -> bool {
        *n == 0
    }
    impl JsonSchema for Plain {
        fn schema_name() -> std::borrow::Cow<'static, str> {
            "Plain".into()
        }
        fn json_schema(_: &mut SchemaGenerator) -> Schema {
            CALLS.set(CALLS.get() + 1);
            true.into()
        }
    }
    let sent = json!([{"n": 0, "note": null, "text": ""}, {}, {"note": 1}]);
    assert_eq!(calls::<Vec<Plain>>(&sent).1, "ok");
    assert_eq!(calls::<Vec<Plain>>(&sent), (0, "ok".into()));
}

#[test]
fn a_deep_fault_does_not_multiply_the_work_by_the_depth() {
    types! { struct Level { items: Vec<Counted>, next: Option<Box<Level>> } }
    let bottom = json!({"items": ([vec!["ok"; 500], vec!["bad"]].concat()), "next": null});
    let (count, outcome) =
        calls::<Level>((0..50).fold(bottom, |next, _| json!({"items": [], "next": next})));
    assert_eq!((count, outcome.ends_with("/next/items/500")), (2 * 501, true));
}

#[test]
fn the_search_stops_when_it_has_enough() {
    assert_eq!(calls::<Vec<Counted>>(json!(vec!["bad"; 10_000])).0, 1 + 101);
}

#[test]
fn a_long_key_is_read_again_only_within_a_budget() {
    let reads = |key: usize, items: usize| {
        let json = json!({"k".repeat(key): ([vec![0; items], vec![256]].concat())});
        calls::<BTreeMap<Counted, Vec<u8>>>(json).0
    };
    // Within the budget every item gets its probe. Beyond it, the bytes read stay a multiple of the input.
    assert!(reads(3_200, 5_000) > 5_000);
    assert!((100..1_000).contains(&reads(100_000, 5_000)));
}

#[test]
fn deep_untagged_values_are_probed_only_within_a_budget() {
    types! {
        #[serde(untagged)]
        enum Nested { Leaf(Counted), List(Vec<Nested>) }
    }
    let reads = |levels| {
        calls::<Nested>(
            (0..levels).fold(Value::from([vec!["ok"; 3_000], vec!["bad"]].concat()), |inner, _| {
                json!([inner])
            }),
        )
        .0
    };
    // Reading it once takes 3,001 calls.
    assert!(reads(3) > 6_000 && (3_100..4_500).contains(&reads(58)), "{} {}", reads(3), reads(58));
}

#[test]
fn nested_sets_are_not_compared_twice_at_each_level() {
    types! { #[derive(Eq, PartialOrd, Ord)] struct Set { name: Counted, id: uuid::Uuid, inner: BTreeSet<Set> } }
    let set = |name, inner| json!({"name": name, "id": "67E55044-10B1-426F-9247-BB680E5FE0C8", "inner": inner});
    let nested =
        (0..12).fold(set("a", json!([])), |inner, _| set("a", json!([inner, set("b", json!([]))])));
    let (count, outcome) = calls::<Set>(nested);
    assert!(count < 500 && outcome == "ok", "{count} {outcome}");
}

#[test]
fn containers_tell_their_size() {
    #[derive(Debug, PartialEq, Serialize, JsonSchema)]
    struct Hinted(Value);
    impl<'de> Deserialize<'de> for Hinted {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
            struct Visitor;
            impl<'de> serde::de::Visitor<'de> for Visitor {
                type Value = Value;
                fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                    f.write_str("a container")
                }
                fn visit_seq<A: serde::de::SeqAccess<'de>>(
                    self,
                    items: A,
                ) -> Result<Self::Value, A::Error> {
                    CALLS.set(items.size_hint().unwrap_or(0));
                    Deserialize::deserialize(SeqAccessDeserializer::new(items))
                }
                fn visit_map<A: serde::de::MapAccess<'de>>(
                    self,
                    members: A,
                ) -> Result<Self::Value, A::Error> {
                    CALLS.set(members.size_hint().unwrap_or(0));
                    Deserialize::deserialize(MapAccessDeserializer::new(members))
                }
            }
            deserializer.deserialize_any(Visitor).map(Self)
        }
    }
    assert_eq!(
        [calls::<Hinted>("[1,2,3]").0, calls::<Hinted>(json!({"a": 1, "b": 2, "c": 3})).0],
        [3, 3]
    );
}

#[test]
fn nested_untagged_enums_are_not_tried_in_every_combination() {
    types! {
        #[serde(untagged)]
        enum Chain { A { a: u8, next: Box<Chain> }, B { b: u8, next: Box<Chain> }, End { end: u8 } }
    }
    let chain = |name: &str, end| (0..60).fold(end, |next, _| json!({name: 1, "next": next}));
    let bottom = "/next".repeat(60);
    for (end, expected) in [
        (json!({"end": 1}), "ok".into()),
        (json!({"end": 1, "stray": 1}), format!("schema: unknown_field {bottom}/stray")),
        (json!({"end": "1"}), format!("schema: wrong_type {bottom}/end")),
        (json!({"end": 256}), format!("schema: invalid_value {bottom}/end")),
    ] {
        assert_eq!(calls::<Chain>(chain("a", end)).1, expected);
    }
    // serde stops before the chain, and the search for more faults must not start on it.
    let late = json!(["x", chain("b", json!({"end": 1}))]);
    assert_eq!(calls::<(u8, Chain)>(late).1, "schema: wrong_type /0");
}

#[test]
fn a_valid_chain_is_refused_only_if_serde_would_double_its_work_at_each_level() {
    types! {
        #[serde(untagged)]
        enum Open { A { a: u8, next: Box<Open> }, B { b: u8, next: Box<Open> }, End { end: u8 } }
        #[serde(untagged, deny_unknown_fields)]
        enum Shut { A { a: u8, next: Box<Shut> }, B { b: u8, next: Box<Shut> }, End { end: u8 } }
    }
    let chain =
        |levels| (0..levels).fold(json!({"end": 1}), |next, _| json!({"b": 1, "next": next}));
    assert_eq!(calls::<Open>(chain(12)).1, "ok");
    assert_eq!(calls::<Open>(chain(60)).1, "schema: too_deep");
    assert_eq!(calls::<Shut>(chain(60)).1, "ok");
    let key_last = (0..60).fold(json!({"end": 1}), |next, _| json!({"next": next, "b": 1}));
    assert_eq!(calls::<Shut>(key_last).1, "schema: too_deep");
}
