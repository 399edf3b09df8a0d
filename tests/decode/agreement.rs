//! The decoder against an independent oracle: the jsonschema crate, on the exported schema.

use std::collections::{BTreeMap, BTreeSet};

use anteroom::inquiry::Inquiry;
use anteroom::testing::MARKER;
use anteroom::types::{List, Text};
use anteroom::{Stage, decode};
use jsonschema::error::ValidationErrorKind;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use super::forms::*;
use crate::support::{Decodable, seeded, valid_inquiry};

fn pointers(value: &Value, here: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(at, v)| pointers(v, format!("{here}/{at}"), all))
        }
        Value::Object(members) => {
            members.iter().for_each(|(k, v)| pointers(v, format!("{here}/{k}"), all))
        }
        _ => {}
    }
    all.push(here);
}

/// Replaces, adds, removes or rearranges values, mostly with others from the same document.
fn mutate(mut document: Value, changes: &[(Index, Index, Index, u8)]) -> Value {
    let odd = json!([null, true, false, 0, -1, 1.0, 1.5, 10, 256, 4294967296_u64, 1e39, "", "8", "2027-02-30", MARKER, [], {}, {MARKER: MARKER}]);
    for (place, source, name, kind) in changes {
        let mut all = Vec::new();
        pointers(&document, String::new(), &mut all);
        let own = document.pointer(source.get::<String>(&all)).unwrap().clone();
        let value = if kind % 2 == 0 { own } else { source.get(odd.as_array().unwrap()).clone() };
        let key = name
            .get(&all)
            .rsplit('/')
            .next()
            .filter(|key| !key.is_empty())
            .unwrap_or(MARKER)
            .to_owned();
        match (kind / 2, document.pointer_mut(place.get::<String>(&all)).unwrap()) {
            (0, Value::Object(members)) => drop(members.insert(key, value)),
            (1, Value::Object(members)) => members.retain(|other, _| *other != key),
            (2, Value::Object(members)) => members.sort_keys(),
            (3, slot @ Value::Object(_)) => {
                *slot = slot.as_object().unwrap().values().cloned().collect()
            }
            (0, Value::Array(items)) => items.push(value),
            (1, Value::Array(items)) => drop(items.pop()),
            (2, Value::Array(items)) => items.reverse(),
            (_, slot) => *slot = value,
        }
    }
    document
}

fn agrees<T: Decodable>(example: Value, same_pointers: bool) {
    let oracle = jsonschema::validator_for(&anteroom::schema::<T>()).unwrap();
    assert!(oracle.is_valid(&example) && decode::<T>(example.to_string().as_bytes()).is_ok());
    let changes =
        prop::collection::vec((any::<Index>(), any::<Index>(), any::<Index>(), 0..10_u8), 1..4);
    let result = TestRunner::new(seeded(1_000)).run(&changes, |changes| {
        let document = mutate(example.clone(), &changes);
        let rejection = decode::<T>(document.to_string().as_bytes())
            .err()
            .filter(|r| r.stage() == Stage::Schema);
        prop_assert_eq!(
            rejection.is_none(),
            oracle.is_valid(&document),
            "{} gives {:?}",
            document,
            rejection
        );
        let Some(rejection) = rejection else { return Ok(()) };
        let log = format!("{rejection} {rejection:?}");
        prop_assert!(!log.contains(MARKER));
        if same_pointers && rejection.findings()[0].code() != "unsupported_version" {
            let theirs = oracle.iter_errors(&document).flat_map(|error| {
                match (error.instance_path(), error.kind()) {
                    (path, ValidationErrorKind::Required { property }) => {
                        vec![format!("{path}/{}", property.as_str().unwrap())]
                    }
                    (path, ValidationErrorKind::AdditionalProperties { unexpected }) => {
                        unexpected.iter().map(|key| format!("{path}/{key}")).collect()
                    }
                    (path, _) => vec![path.to_string()],
                }
            });
            let ours: BTreeSet<_> =
                rejection.findings().iter().map(|finding| finding.path().to_string()).collect();
            prop_assert_eq!(ours, theirs.collect::<BTreeSet<_>>(), "{}", document);
        }
        Ok(())
    });
    result.unwrap();
}

#[test]
fn on_the_inquiry() {
    agrees::<Inquiry>(valid_inquiry(), true);
}

#[test]
fn on_collections() {
    types! {
        struct Shelf { set: BTreeSet<u32>, map: BTreeMap<String, List<Text<1, 2>, 1, 2>>, pair: (f32, i32), any: Value, tree: Tree, rest: Omittable }
    }
    let tree = json!({"name": "a", "children": [{"name": "b", "children": []}]});
    agrees::<Shelf>(
        json!({"set": [3, 1], "map": {"k": ["ab"]}, "pair": [0.5, 1], "any": [1], "tree": tree, "rest": {"tags": [1], "urgent": true}}),
        true,
    );
}

#[test]
fn on_tagged_enums() {
    let internal = json!([{"type": "struct", "a": 1, "next": {"type": "new", "x": 1, "y": 2}}, {"type": "inner", "op": "Add", "n": 1}, {"type": "unit"}]);
    let adjacent =
        json!([{"t": "Unit"}, {"t": "Tuple", "c": [1, true]}, {"t": "Struct", "c": {"a": 1}}]);
    let external = json!(["Unit", {"New": 1}, {"Struct": {"a": 1}}]);
    agrees::<(Vec<Internal>, Vec<Adjacent>, Vec<External>)>(
        json!([internal, adjacent, external]),
        false,
    );
}

#[test]
fn on_untagged_and_flattened_types() {
    let flattened = json!([{"id": 1, "op": "Add", "n": 1, "tags": [], "firstNote": "a"}, {"id": 2, "op": "Clear", "urgent": false}]);
    let example = json!([[1, "a", {"x": 1, "y": 2}, {"name": "n"}], flattened, {"id": 1, "Left": 2}, {"id": 1, "z": true}]);
    agrees::<(Untagged, Vec<Flattened>, FlatExternal, FlatMap)>(example, false);
}

#[test]
fn the_test_kit_finds_each_near_miss_of_each_form_at_its_path() {
    types! { struct All(Vec<Internal>, External, Adjacent, Untagged, Flattened, FlatExternal, FlatMap, Tree, BTreeMap<String, f32>, BTreeSet<u64>); }
    contract!(All);
    let example = json!([[], "Unit", {"t": "Unit"}, 1, {"id": 1, "op": "Clear"}, {"id": 1, "Left": 1}, {"id": 1}, {"name": "a", "children": []}, {}, [1]]);
    let request = anteroom::Request::<All>::new((), anteroom::Sources::new());
    assert!(
        anteroom::testing::Kit::new(&request, &example.to_string())
            .with_cases(32)
            .run()
            .unwrap()
            .near_misses
            > 400
    );
}
