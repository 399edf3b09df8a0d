//! `Display` and `Debug` hold nothing that a model wrote.

use std::collections::BTreeMap;

use anteroom::testing::MARKER;

use super::forms::Point;
use crate::support::rejection;

types! {
    struct Shelf { by_name: BTreeMap<String, Vec<Point>> }
    #[serde(try_from = "String")]
    struct Echo(String);
}

impl TryFrom<String> for Echo {
    type Error = String;
    fn try_from(text: String) -> Result<Self, String> {
        Err(text)
    }
}

#[test]
fn a_key_that_the_model_chose_is_a_star() {
    let rejection = rejection::<Shelf>(
        r#"{"by_name":{"4111":[{"x":"a","y":1}],"x":[{"x":1,"y":1,"by_name":1}]},"a/b~\u001b":1}"#,
    );
    let paths = |show: fn(&anteroom::Pointer) -> String| {
        rejection.findings().iter().map(|f| show(f.path())).collect::<Vec<_>>()
    };
    assert_eq!(paths(|path| path.redacted()), ["/by_name/*/0/x", "/by_name/*/0/*", "/*"]);
    assert_eq!(
        paths(|path| path.to_string()),
        ["/by_name/4111/0/x", "/by_name/x/0/by_name", "/a~1b~0\\u{1b}"]
    );
    assert!(!format!("{rejection} {rejection:?} {:?}", rejection.audit()).contains("4111"));
}

#[test]
fn a_repeated_key_is_shown_only_if_it_is_declared() {
    assert!(
        rejection::<Point>(r#"{"x":1,"x":1}"#)
            .to_string()
            .starts_with("parse: duplicate_key at /x:")
    );
    assert!(
        rejection::<Point>(r#"{"w":1,"w":1}"#)
            .to_string()
            .starts_with("parse: duplicate_key at /*:")
    );
}

#[test]
fn a_validators_text_cannot_pass_for_a_fault() {
    // An earlier fault of this thread must not be picked up either.
    assert_eq!(anteroom::Fault::new("earlier", "text").to_string(), "text");
    let rejection = rejection::<Echo>(format!("\"expected {MARKER}\""));
    assert_eq!(rejection.findings()[0].code(), "invalid_value");
    assert!(!format!("{rejection} {rejection:?}").contains(MARKER));
}
