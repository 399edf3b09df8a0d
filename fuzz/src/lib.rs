//! What the fuzz targets share.

mod cost;
mod mutate;

use std::fmt::Debug;
use std::sync::LazyLock;

use anteroom::inquiry::{Context, Inquiry};
use anteroom::testing::MARKER;
use anteroom::{Rejection, Request, Sources};
use serde_json::Value;

pub use self::cost::bounded;
pub use self::mutate::mutate;

/// Makes a function of bytes the fuzz target, under the oracle for work and memory.
#[macro_export]
macro_rules! target {
    ($run:expr) => {
        libfuzzer_sys::fuzz_target!(|data: &[u8]| $crate::bounded(data, $run));
    };
}

/// Makes a type a contract with no context and no rules.
#[macro_export]
macro_rules! contract {
    ($type:ty, $name:literal) => {
        impl anteroom::Contract for $type {
            const NAME: &str = $name;
            const VERSION: u32 = 1;
            type Context = ();
        }
    };
}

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
