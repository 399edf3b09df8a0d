//! Helpers that the tests share.

#![allow(dead_code, unused_macros, reason = "each test binary uses some of them")]

use std::path::PathBuf;

use anteroom::inquiry::{Context, Inquiry};
use anteroom::{Rejection, Request, Sources};
use proptest::test_runner::{Config, RngSeed};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Gives each item the derives that a user's types have.
macro_rules! types {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $item
    )*};
}

/// Makes a type a contract with no context and no rules.
macro_rules! contract {
    ($type:ty $(, $($more:tt)*)?) => {
        impl anteroom::Contract for $type {
            const NAME: &str = "test";
            const VERSION: u32 = 1;
            type Context = ();
            $($($more)*)?
        }
    };
}

pub trait Decodable: Serialize + DeserializeOwned + JsonSchema + 'static {}
impl<T: Serialize + DeserializeOwned + JsonSchema + 'static> Decodable for T {}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// "stage: code path, code path".
pub fn summary(rejection: &Rejection) -> String {
    let each =
        rejection.findings().iter().map(|f| format!("{} {}", f.code(), f.path()).trim().to_owned());
    format!("{}: {}", rejection.stage(), each.collect::<Vec<_>>().join(", "))
}

pub fn outcome<T>(result: Result<T, Rejection>) -> String {
    result.map_or_else(|rejection| summary(&rejection), |_| "ok".into())
}

/// Asserts the outcome of decoding each text.
#[track_caller]
pub fn decodes<T: Decodable>(cases: &[(&str, &str)]) {
    for (json, expected) in cases {
        assert_eq!(outcome(anteroom::decode::<T>(json.as_bytes())), *expected, "for {json}");
    }
}

#[track_caller]
pub fn rejection<T: Decodable>(json: impl AsRef<[u8]>) -> Rejection {
    anteroom::decode::<T>(json.as_ref()).err().unwrap()
}

#[track_caller]
pub fn message<T: Decodable>(json: &str) -> String {
    rejection::<T>(json).findings()[0].message().into()
}

pub fn fixture(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "..", "fixtures", path].iter().collect()
}

pub fn read(path: &str) -> String {
    std::fs::read_to_string(fixture(path)).unwrap()
}

pub fn read_json(path: &str) -> Value {
    serde_json::from_str(&read(path)).unwrap()
}

pub fn inquiry_about(text: &str) -> Request<Inquiry> {
    let context = Context {
        inquiry_id: "DEMO-042".parse().unwrap(),
        received_on: "2026-11-09".parse().unwrap(),
    };
    Request::new(context, Sources::new().user("brief-01", text))
}

pub fn inquiry() -> Request<Inquiry> {
    inquiry_about(read_json("inquiry/context.json")["sources"]["brief-01"].as_str().unwrap())
}

pub fn valid_inquiry() -> Value {
    read_json("inquiry/review_required/valid.txt")
}

/// The document with the value at each pointer set.
pub fn changed(document: &Value, changes: &[(&str, Value)]) -> Value {
    let mut document = document.clone();
    for (path, value) in changes {
        let (parent, key) = path.rsplit_once('/').unwrap();
        match document.pointer_mut(parent).unwrap() {
            Value::Array(items) => items[key.parse::<usize>().unwrap()] = value.clone(),
            object => object[key] = value.clone(),
        }
    }
    document
}
