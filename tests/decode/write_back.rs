//! A type that ignores what it is sent cannot pass for it, whatever it writes.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::forms::{External, Unit};
use crate::support::{decodes, outcome};

/// Reads anything, writes `$value`, and accepts only `$own`.
macro_rules! only {
    ($value:expr, $own:literal, $($other:literal),*) => {{
        #[derive(JsonSchema)]
        #[schemars(with = "Value")]
        struct Deaf;
        impl<'de> Deserialize<'de> for Deaf {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                IgnoredAny::deserialize(deserializer).map(|_| Self)
            }
        }
        impl Serialize for Deaf {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $value.serialize(serializer)
            }
        }
        decodes::<Deaf>(&[($own, "ok")]);
        $(assert!(outcome(anteroom::decode::<Deaf>($other.as_bytes())).starts_with("schema"), "for {}", $other);)*
    }};
}

#[test]
fn each_kind_is_compared() {
    only!(7_u128, "7", "8", "null");
    only!('a', r#""a""#, r#""b""#, "1");
    only!(Unit, "null", "{}");
    only!(c"ab", "[97,98]", "[97]", "[97,99]");
    only!(External::New(1), r#"{"New":1}"#, r#"{"New":2}"#, r#"{"Old":1}"#, r#"{"New":1,"Old":1}"#);
    only!(serde_json::json!(1.5), "1.5", "2.5", "null");
    only!(serde_json::json!({"a": 1}), r#"{"a":1}"#, "{}", r#"{"a":1,"b":1}"#);
}

#[test]
fn a_tag_in_a_set_keeps_its_exact_name() {
    types! {
        #[derive(Eq, PartialOrd, Ord)]
        #[serde(tag = "t")]
        enum Op { #[serde(alias = "Halt")] Stop }
    }
    decodes::<BTreeSet<Op>>(&[(r#"[{"t":"Halt"}]"#, "schema: invalid_value /0/t")]);
}

#[test]
fn items_of_a_set_that_differ_only_in_a_digit_or_in_case_are_told_apart() {
    types! {
        #[derive(Eq, PartialOrd, Ord)]
        enum Code { A1, A2, Ab, AB }
    }
    decodes::<BTreeSet<Code>>(&[(r#"["AB","Ab","A2","A1"]"#, "ok")]);
    decodes::<BTreeSet<(Code, uuid::Uuid)>>(&[(
        r#"[["A2","67E55044-10B1-426F-9247-BB680E5FE0C8"],["A1","67E55044-10B1-426F-9247-BB680E5FE0C8"]]"#,
        "ok",
    )]);
}

#[test]
fn one_untagged_value_that_is_read_does_not_excuse_another_that_is_dropped() {
    types! {
        #[serde(untagged)]
        enum Wide { Small { x: u8 }, Large { x: u16, #[serde(default = "five", skip_serializing_if = "is_five")] y: u8 } }
        #[serde(untagged)]
        enum Secret { Small { x: u8 }, Large { x: u16, #[serde(skip_serializing)] y: u8 } }
    }
    fn five() -> u8 {
        5
    }
    fn is_five(n: &u8) -> bool {
        *n == 5
    }
    assert!(anteroom::decode::<Vec<Wide>>(br#"[{"x":300,"y":5},{"x":1,"y":7}]"#).is_err());
    assert!(anteroom::decode::<Vec<Secret>>(br#"[{"x":300,"y":0},{"x":1,"y":0}]"#).is_err());
}

#[test]
fn a_member_that_is_never_read_does_not_stand_in_for_a_dropped_one() {
    types! {
        struct Group { n: u8, m: u8 }
        struct Outer { #[serde(skip_deserializing)] seen: u8, #[serde(flatten)] group: Option<Group> }
    }
    decodes::<Outer>(&[(r#"{"n":0}"#, "schema: invalid_value /n"), (r#"{"n":0,"m":0}"#, "ok")]);
}
