//! What `decode` accepts, serde_json accepts with an equal value.

#![no_main]

use std::collections::BTreeMap;

use anteroom::Stage;
use anteroom::inquiry::Inquiry;
use anteroom_fuzz::{assert_clean, same};
use serde_json::{Value, json};

/// Whether it holds a double so large that it may stand for another integer than was written.
fn may_be_rounded(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(may_be_rounded),
        Value::Object(members) => members.values().any(may_be_rounded),
        _ => value.is_f64() && value.as_f64().is_some_and(|n| n.abs() >= 2_f64.powi(53)),
    }
}

anteroom_fuzz::target!(fuzz);

fn fuzz(data: &[u8]) {
    let theirs = serde_json::from_slice::<Value>(data);
    match anteroom::decode::<Value>(data) {
        Ok(ours) => assert_eq!(ours, *theirs.as_ref().unwrap()),
        Err(rejection) => {
            assert_clean(&rejection);
            // The only JSON that is refused is what the documentation says is.
            let has = |code| rejection.findings().iter().any(|finding| finding.code() == code);
            let code = rejection.findings()[0].code();
            // serde_json may fail on a reserved key too, and then gives no value to look into.
            let is_rounded = || theirs.as_ref().map_or(has("unknown_field"), may_be_rounded);
            let is_stricter = ["duplicate_key", "too_deep", "unknown_field"].contains(&code)
                || (code == "invalid_value" && is_rounded());
            assert!(
                is_stricter || (theirs.is_err() && rejection.stage() == Stage::Parse),
                "{rejection}"
            );
        }
    }
    let typed = [
        anteroom::decode::<Inquiry>(data).map(|ours| json!(ours)),
        anteroom::decode::<Vec<Option<f64>>>(data).map(|ours| json!(ours)),
        anteroom::decode::<BTreeMap<i8, (i64, String)>>(data).map(|ours| json!(ours)),
    ];
    for outcome in typed {
        outcome.map_or_else(
            |rejection| assert_clean(&rejection),
            |ours| assert!(same(&ours, theirs.as_ref().unwrap())),
        );
    }
}
