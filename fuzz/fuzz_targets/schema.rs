//! `decode` and the jsonschema crate, given the exported schema, agree on structured documents.

#![no_main]

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::LazyLock;

use anteroom::inquiry::Inquiry;
use anteroom::types::{Date, Int, List, Text, Version};
use anteroom::{Rejection, Stage};
use anteroom_fuzz::{assert_clean, mutate};
use jsonschema::Validator;
use libfuzzer_sys::arbitrary::Unstructured;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Serialize, Deserialize, JsonSchema, PartialEq, Eq, PartialOrd, Ord)]
#[serde(tag = "op")]
enum Call {
    Stop,
    Move { by: Int<1, 9>, then: Option<Box<Call>> },
    Point(Point),
}

#[derive(Serialize, Deserialize, JsonSchema, PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    x: i8,
    y: u32,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "t", content = "c")]
enum Adjacent {
    None,
    Pair(Text<1, 2>, f32),
    Outer(External),
}

#[derive(Serialize, Deserialize, JsonSchema)]
enum External {
    Unit,
    Days(BTreeSet<Date>),
    Counts { by_name: BTreeMap<String, List<u8, 1, 2>> },
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Flat {
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(default, skip_serializing_if = "HashSet::is_empty")]
    tags: HashSet<u8>,
    #[serde(flatten)]
    call: Call,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Versions {
    One { version: Version<1>, calls: BTreeSet<Call> },
    Two { version: Version<2>, any: Value },
    Many(Vec<Versions>),
}

struct Subject {
    example: Value,
    oracle: Validator,
    decode: fn(&[u8]) -> Option<Rejection>,
}

fn subject<T: Serialize + DeserializeOwned + JsonSchema + 'static>(example: Value) -> Subject {
    let oracle = jsonschema::validator_for(&anteroom::schema::<T>()).unwrap();
    assert!(oracle.is_valid(&example));
    Subject { example, oracle, decode: |json| anteroom::decode::<T>(json).err() }
}

static SUBJECTS: LazyLock<[Subject; 5]> = LazyLock::new(|| {
    let calls = json!([{"op": "Point", "x": 1, "y": 2}, {"op": "Move", "by": 1, "then": {"op": "Stop"}}, {"op": "Stop"}]);
    [
        subject::<Inquiry>(
            serde_json::from_str(include_str!("../../fixtures/inquiry/review_required/valid.txt"))
                .unwrap(),
        ),
        subject::<Vec<Call>>(calls.clone()),
        subject::<Vec<Adjacent>>(json!([
            {"t": "None"}, {"t": "Pair", "c": ["a", 0.5]}, {"t": "Outer", "c": "Unit"},
            {"t": "Outer", "c": {"Days": ["2027-02-28", "2027-01-01"]}}, {"t": "Outer", "c": {"Counts": {"by_name": {"b": [1], "a": [2, 3]}}}},
        ])),
        subject::<Vec<Flat>>(
            json!([{"op": "Stop", "note": null, "tags": []}, {"note": "a", "tags": [2, 1], "op": "Point", "x": 1, "y": 2}]),
        ),
        subject::<Versions>(
            json!([{"version": 1, "calls": calls}, [{"version": 2, "any": {"a": [1.5]}}]]),
        ),
    ]
});

anteroom_fuzz::target!(fuzz);

fn fuzz(data: &[u8]) {
    let mut choices = Unstructured::new(data);
    let Subject { example, oracle, decode } = choices.choose(&*SUBJECTS).unwrap();
    let mut document = example.clone();
    let _ = mutate(&mut document, &mut choices);
    let rejection = decode(&serde_json::to_vec(&document).unwrap());
    rejection.iter().for_each(assert_clean);
    let has_shape = rejection.as_ref().is_none_or(|rejection| rejection.stage() == Stage::Business);
    assert_eq!(has_shape, oracle.is_valid(&document), "{document} gives {rejection:?}");
}
