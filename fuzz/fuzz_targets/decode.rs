//! What `decode` accepts, serde_json accepts with an equal value.

#![no_main]

use std::collections::BTreeMap;

use anteroom::Stage;
use anteroom::inquiry::Inquiry;
use anteroom_fuzz::{assert_clean, same};
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let theirs = serde_json::from_slice::<Value>(data);
    match anteroom::decode::<Value>(data) {
        Ok(ours) => assert_eq!(ours, *theirs.as_ref().unwrap()),
        Err(rejection) => {
            assert_clean(&rejection);
            // The only JSON that is refused is what the documentation says is.
            let is_stricter = ["duplicate_key", "too_deep", "unknown_field"]
                .contains(&rejection.findings()[0].code());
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
});
