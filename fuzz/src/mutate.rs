//! Changes to a JSON document, for targets that read their input as choices.

use std::sync::LazyLock;

use anteroom::testing::MARKER;
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use serde_json::{Value, json};

static ODD: LazyLock<Value> = LazyLock::new(
    || json!([null, true, false, "", "8", "null", "2027-02-30", MARKER, [], {}, {MARKER: 1}, 4294967296_u64, u64::MAX, 1e39]),
);

/// A change can double a document. Past this size it is left alone, so that a few bytes of input do
/// not stand for megabytes.
const MOST_BYTES: usize = 8 << 10;

/// Makes a few changes to a document, with its own parts, the marker, and values near usual bounds.
pub fn mutate(document: &mut Value, choices: &mut Unstructured) -> Result<()> {
    for _ in 0..choices.int_in_range(0..=4)? {
        if document.to_string().len() > MOST_BYTES {
            break;
        }
        let all = size(document);
        let value = match choices.int_in_range(0..=9)? {
            0..=3 => nth(document, choices.choose_index(all)?).1.clone(),
            4 => json!(choices.arbitrary::<i16>()?),
            5 => json!(f64::from(choices.arbitrary::<i8>()?) / 2.0),
            6 => json!(String::from_utf8_lossy(choices.bytes(2)?)),
            _ => choices.choose(ODD.as_array().unwrap())?.clone(),
        };
        let key = nth(document, choices.choose_index(all)?).0;
        let key = if key.is_empty() { MARKER.into() } else { key };
        match (choices.int_in_range(0..=9)?, nth(document, choices.choose_index(all)?).1) {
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

/// How many values it holds, itself included.
fn size(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(size).sum(),
        Value::Object(members) => members.values().map(size).sum(),
        _ => 0,
    }
}

/// A value and its key, by its place in the order of writing. The root is the first.
fn nth(value: &mut Value, place: usize) -> (String, &mut Value) {
    let Some(mut left) = place.checked_sub(1) else { return (String::new(), value) };
    let mut holds = |child: &Value| left.checked_sub(size(child)).map(|rest| left = rest).is_none();
    let (key, child) = match value {
        Value::Object(members) => {
            members.iter_mut().find(|(_, child)| holds(child)).map(|(k, v)| (k.clone(), v))
        }
        list => {
            let mut items = list.as_array_mut().unwrap().iter_mut().enumerate();
            items.find(|(_, child)| holds(child)).map(|(at, child)| (at.to_string(), child))
        }
    }
    .unwrap();
    if left == 0 { (key, child) } else { nth(child, left) }
}
