//! A type may change how a string is spelled, and never what it means.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Deserializer};
use serde_json::json;

use crate::support::{decodes, outcome};

thread_local!(static WRITTEN: Cell<&'static str> = const { Cell::new("") });

fn passes(sent: &str, written: &'static str) -> bool {
    types! { #[serde(from = "String")] struct Rewritten(String); }
    impl From<String> for Rewritten {
        fn from(_: String) -> Self {
            Self(WRITTEN.get().into())
        }
    }
    WRITTEN.set(written);
    anteroom::decode::<Rewritten>(json!(sent).to_string().as_bytes()).is_ok()
}

#[test]
fn another_spelling_of_the_same_thing_passes() {
    for (sent, written) in [
        (" Straße\n", "STRASSE"),
        ("{67E5504410B1426F9247BB680E5FE0C8}", "67e55044-10b1-426f-9247-bb680e5fe0c8"),
        ("HTTPS://Example.org:443", "https://example.org/"),
        ("https://example.org/ä b?q=é", "https://example.org/%C3%A4%20b?q=%C3%A9"),
        ("http://example.org:80?q", "http://example.org/?q"),
        ("2027-01-01 00:30:00.500+01:00", "2026-12-31T23:30:00.5Z"),
        ("9:30", "09:30:00"),
        ("+1.50e2", "150"),
        ("[0:0::1]:80", "[::1]:80"),
    ] {
        assert!(passes(sent, written), "{sent}");
    }
}

#[test]
fn what_only_a_url_parser_knows_takes_the_feature() {
    for (sent, written) in [
        ("https://münchen.example/a/../ä", "https://xn--mnchen-3ya.example/%C3%A4"),
        ("http://例え.example/", "http://xn--r8jz45g.example/"),
        ("http://[0:0::1]:8080", "http://[::1]:8080/"),
    ] {
        assert_eq!(passes(sent, written), cfg!(feature = "url"), "{sent}");
    }
}

#[test]
fn anything_else_is_refused() {
    for (sent, written) in [
        ("next Friday", "1970-01-01"),
        ("a long note", "a long"),
        ("a  b", "a b"),
        ("Viewer", "Admin"),
        ("27-01-05", "0027-01-05"),
        ("2027-01-05", "2027-01-05T00:00:00"),
        ("2027-01-05T10:00:00", "2027-01-05T10:00:00Z"),
        ("2027-01-05T10:00:00+01:00", "2027-01-05T10:00:00Z"),
        ("2027-01-05T10:00:00.5Z", "2027-01-05T10:00:00Z"),
        ("1.005", "1.00"),
        ("1,5", "15"),
        ("-5", "5"),
        ("http://example.org/", "https://example.org/"),
        ("https://example.org/a%2Fb", "https://example.org/a/b"),
        ("https://example.org/?a=1", "https://example.org/"),
        ("https://eve@example.org/", "https://example.org/"),
        ("https://example.org\\@eve.example/", "https://example.org/@eve.example/"),
        ("https://exam\nple.org/", "https://example.org/"),
        ("https:example.org", "https://example.org/"),
        ("https://example.org:80/", "https://example.org/"),
        ("http://0x7f.1/", "http://127.0.0.1/"),
    ] {
        assert!(!passes(sent, written), "{sent}");
    }
}

types! {
    #[derive(Eq, PartialOrd, Ord)]
    #[serde(from = "String")]
    struct Short(String);
}

impl From<String> for Short {
    fn from(text: String) -> Self {
        Self(text.trim().chars().take(3).collect())
    }
}

#[test]
fn each_changed_string_is_found_at_its_path_also_in_sets_and_keys() {
    decodes::<Vec<Short>>(&[(
        r#"["long"," ok","more"]"#,
        "schema: invalid_value /0, invalid_value /2",
    )]);
    decodes::<BTreeSet<Short>>(&[
        (r#"["z ", " a"]"#, "ok"),
        (r#"["z","long","m"]"#, "schema: invalid_value /1"),
    ]);
    decodes::<BTreeMap<Short, u8>>(&[
        (r#"{"z ":1," a":2}"#, "ok"),
        (r#"{"z":1,"long":2}"#, "schema: invalid_value /long"),
    ]);
}

#[test]
fn a_trimmed_string_still_has_its_declared_length() {
    types! { struct Name(#[schemars(extend("minLength" = 1))] Short); }
    decodes::<Name>(&[(r#"" a""#, "ok"), (r#"" ""#, "schema: invalid_value")]);
}

#[test]
fn a_value_cannot_vanish_into_a_skipped_member() {
    types! {
        struct Task {
            #[serde(default, deserialize_with = "lenient", skip_serializing_if = "Option::is_none")]
            due: Option<anteroom::types::Date>,
            #[serde(default = "english", skip_serializing_if = "is_english")]
            language: String,
        }
    }
    fn lenient<'de, D: Deserializer<'de>>(d: D) -> Result<Option<anteroom::types::Date>, D::Error> {
        String::deserialize(d).map(|text| text.parse().ok())
    }
    fn english() -> String {
        "en".into()
    }
    fn is_english(language: &str) -> bool {
        language == "en"
    }
    decodes::<Task>(&[(r#"{"due":"2027-01-05","language":"en"}"#, "ok")]);
    assert_eq!(
        outcome(anteroom::decode::<Task>(br#"{"due":"next Friday"}"#)),
        "schema: invalid_value /due"
    );
}
