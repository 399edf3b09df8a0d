//! Whether a value was written back whole. It is an oracle, so it shares no code with the decoder.

use serde_json::Value;

use crate::schema::{Outline, Shape, ShapeId};

/// Whether nothing of substance was lost. Strings and map keys may be respelled, sets reordered, and a
/// member skipped if its schema says so. `places` are where the value may be declared.
pub(super) fn keeps(outline: &Outline, places: &[ShapeId], sent: &Value, written: &Value) -> bool {
    let shapes = || places.iter().flat_map(|&id| outline.shapes(id));
    let inside = |step: &dyn Fn(&Shape) -> Option<ShapeId>| {
        let mut all: Vec<_> = shapes().filter_map(step).collect();
        all.sort_unstable();
        all.dedup();
        all
    };
    match (sent, written) {
        (Value::Object(sent), Value::Object(written)) => {
            let mut respelled: Vec<_> =
                written.iter().filter(|(name, _)| !sent.contains_key(*name)).collect();
            sent.iter().all(|(name, value)| {
                let places = inside(&|shape| shape.value(name));
                if let Some(twin) = written.get(name) {
                    return keeps(outline, &places, value, twin);
                }
                let is_key = shapes()
                    .any(|shape| shape.member(name).is_none() && shape.value(name).is_some());
                let twin = respelled
                    .iter()
                    .position(|(_, twin)| is_key && keeps(outline, &places, value, twin));
                twin.map(|at| respelled.swap_remove(at)).is_some()
                    || shapes()
                        .filter_map(|shape| shape.member(name))
                        .any(|m| !m.required || m.write_only)
            })
        }
        (Value::Array(sent), Value::Array(written)) => {
            let in_place = |(at, item): (usize, &Value)| {
                let places = inside(&|shape| shape.item(at));
                written
                    .get(at)
                    .into_iter()
                    .chain(written)
                    .any(|twin| keeps(outline, &places, item, twin))
            };
            sent.len() == written.len() && sent.iter().enumerate().all(in_place)
        }
        (Value::Number(a), Value::Number(b)) => match (a.as_i128(), b.as_i128()) {
            (Some(a), Some(b)) => a == b,
            _ => a.as_f64().map(|f| f as f32) == b.as_f64().map(|f| f as f32),
        },
        (Value::String(_), Value::String(_)) => true,
        // A decimal may be sent as a number.
        (Value::Number(a), Value::String(b)) => a.as_f64() == b.parse().ok(),
        _ => sent == written,
    }
}

// The decoder refuses what loses a member, so no public call can show this oracle one.
#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde_json::json;

    use super::*;

    #[derive(serde::Serialize, schemars::JsonSchema)]
    struct Order {
        count: Option<u8>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        note: Option<u8>,
        map: BTreeMap<String, u8>,
    }

    #[test]
    fn a_dropped_member_or_entry_is_seen() {
        let sent = json!([{"count": null, "note": null, "map": {"A": 1}}]);
        let keeps = |written| {
            keeps(&Outline::of::<Vec<Order>>(), &[Outline::ROOT], &sent, &json!([written]))
        };
        assert!(keeps(json!({"count": null, "map": {"a": 1}})));
        assert!(!keeps(json!({"note": null, "map": {"A": 1}})));
        assert!(!keeps(json!({"renamed": null, "map": {"A": 1}})));
        assert!(!keeps(json!({"count": null, "map": {}})));
        assert!(!keeps(json!({"count": null, "map": {"a": 2}})));
    }
}
