//! What the fuzz targets share.

use std::fmt::Debug;
use std::sync::LazyLock;

use anteroom::inquiry::{Context, Inquiry};
use anteroom::testing::MARKER;
use anteroom::{Rejection, Request, Sources};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use serde_json::{Value, json};

/// The request that the fixtures answer.
pub static INQUIRY: LazyLock<Request<Inquiry>> = LazyLock::new(|| {
    let mut context: Value =
        serde_json::from_str(include_str!("../../fixtures/inquiry/context.json")).unwrap();
    let sources = context.as_object_mut().unwrap().remove("sources").unwrap();
    let text = format!("{} {MARKER}", sources["brief-01"].as_str().unwrap());
    Request::new(
        serde_json::from_value::<Context>(context).unwrap(),
        Sources::new().user("brief-01", text),
    )
});

pub fn assert_no_marker(logged: impl Debug) {
    let log = format!("{logged:?}");
    assert!(!log.contains(MARKER), "content in a log: {log}");
}

pub fn assert_clean(rejection: &Rejection) {
    assert!(!rejection.findings().is_empty());
    assert_no_marker((rejection.to_string(), rejection, rejection.audit()));
}

/// Equality in which `8.0` is `8`.
pub fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => {
            a.as_f64() == b.as_f64()
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
        }
        _ => a == b,
    }
}

/// The pointer of every value, the root first.
pub fn pointers(value: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => {
            items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect()
        }
        Value::Object(members) => members
            .iter()
            .map(|(key, item)| (key.replace('~', "~0").replace('/', "~1"), item))
            .collect(),
        _ => Vec::new(),
    };
    let below = children.into_iter().flat_map(|(key, item)| {
        pointers(item).into_iter().map(move |rest| format!("/{key}{rest}"))
    });
    [String::new()].into_iter().chain(below).collect()
}

/// Makes a few changes to a document, with its own parts, the marker, and values near usual bounds.
pub fn mutate(document: &mut Value, choices: &mut Unstructured) -> Result<()> {
    for _ in 0..choices.int_in_range(0..=4)? {
        let all = pointers(document);
        let value = match choices.int_in_range(0..=9)? {
            0..=3 => document.pointer(choices.choose::<String>(&all)?).unwrap().clone(),
            4 => json!(choices.arbitrary::<i16>()?),
            5 => json!(f64::from(choices.arbitrary::<i8>()?) / 2.0),
            6 => json!(String::from_utf8_lossy(choices.bytes(2)?)),
            _ => {
                let odd = json!([null, true, false, "", "8", "null", "2027-02-30", MARKER, [], {}, {MARKER: 1}, 4294967296_u64, u64::MAX, 1e39]);
                choices.choose(odd.as_array().unwrap())?.clone()
            }
        };
        let key = choices
            .choose(&all)?
            .rsplit('/')
            .next()
            .filter(|key| !key.is_empty())
            .unwrap_or(MARKER)
            .to_owned();
        match (
            choices.int_in_range(0..=9)?,
            document.pointer_mut(choices.choose::<String>(&all)?).unwrap(),
        ) {
            (0, Value::Object(members)) => drop(members.insert(key, value)),
            (1, Value::Object(members)) => members.retain(|other, _| *other != key),
            (2, Value::Object(members)) => members.sort_keys(),
            (3, slot @ Value::Object(_)) => {
                *slot = slot.as_object().unwrap().values().cloned().collect()
            }
            (0, Value::Array(items)) => items.push(value),
            (1, Value::Array(items)) => drop(items.pop()),
            (2, Value::Array(items)) => items.reverse(),
            (3, Value::String(text)) => *text = text.to_uppercase(),
            (4, slot) => *slot = json!([slot]),
            (5, slot) => *slot = json!(slot.to_string()),
            (6, slot) => *slot = json!({key: slot}),
            (_, slot) => *slot = value,
        }
    }
    Ok(())
}
