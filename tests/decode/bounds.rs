//! A bound that only an attribute declares is enforced like any other.

use std::collections::BTreeMap;

use anteroom::types::{Date, Int, List, Matching, Pattern, Text};
use serde_json::json;

use crate::support::{decodes, message};

types! {
    #[derive(Eq, PartialOrd, Ord)]
    struct Code(#[schemars(regex(pattern = "^[a-z]+$"))] String);
    struct Count(u8);
}

#[test]
fn every_broken_bound_is_a_finding_beside_the_other_faults() {
    types! {
        struct Search {
            #[schemars(range(min = 1, max = 10))] limit: u32,
            #[schemars(length(min = 2, max = 3))] query: Option<String>,
            #[schemars(length(max = 2), inner(contains(pattern = "a.")))] tags: Vec<String>,
            exact: bool,
        }
    }
    let all = "schema: invalid_value /limit, invalid_value /query, invalid_value /tags, invalid_value /tags/1";
    decodes::<Search>(&[
        (r#"{"limit":10.0,"query":"äöü","tags":["ba.b"],"exact":true}"#, "ok"),
        (r#"{"limit":1,"query":null,"tags":[],"exact":true}"#, "ok"),
        (r#"{"limit":999,"query":"a","tags":["a.","ab","a."],"exact":true}"#, all),
        (
            r#"{"limit":0,"query":"abcd","tags":["a.","ab","a."],"exact":1}"#,
            &format!("{all}, wrong_type /exact"),
        ),
    ]);
    assert_eq!(
        message::<Search>(r#"{"limit":11,"query":null,"tags":[],"exact":true}"#),
        "expected an integer from 1 to 10"
    );
}

#[test]
fn gardes_attributes_count_too() {
    types! {
        #[derive(garde::Validate)]
        struct Page { #[garde(range(max = 10))] size: u8, #[garde(length(min = 1))] name: String }
    }
    decodes::<Page>(&[
        (r#"{"size":10,"name":"a"}"#, "ok"),
        (r#"{"size":11,"name":""}"#, "schema: invalid_value /size, invalid_value /name"),
    ]);
}

/// One member with these attributes takes the first values and refuses the others.
macro_rules! bounded {
    (#[$attribute:meta] $type:ty: $($good:tt),* ; $($bad:tt),*) => {{
        types! { struct One { #[$attribute] v: $type } }
        $(decodes::<One>(&[(&json!({"v": $good}).to_string(), "ok")]);)*
        $(decodes::<One>(&[(&json!({"v": $bad}).to_string(), "schema: invalid_value /v")]);)*
    }};
}

#[test]
fn each_keyword_is_enforced_exactly() {
    bounded!(#[schemars(extend("exclusiveMinimum" = 0))] f32: 0.1; 0, 1e-50);
    bounded!(#[schemars(extend("exclusiveMaximum" = 5))] u8: 4; 5);
    bounded!(#[schemars(extend("multipleOf" = 0.1))] f64: 0.3, 0, 1e300; 0.35);
    bounded!(#[schemars(extend("multipleOf" = 50))] u32: 100; 110);
    bounded!(#[schemars(range(max = 9007199254740992_u64))] u64: 9007199254740992_u64; 9007199254740993_u64);
    bounded!(#[schemars(extend("minProperties" = 1, "maxProperties" = 1))] BTreeMap<String, u8>: {"a": 1}; {}, {"a": 1, "b": 2});
    bounded!(#[schemars(extend("uniqueItems" = true))] Vec<u8>: [1, 2]; [1, 1]);
    bounded!(#[schemars(extend("contains" = {"const": 1}))] Vec<u8>: [2, 1]; [2]);
    bounded!(#[schemars(extend("enum" = ["a", "b"]))] String: "a"; "c");
    bounded!(#[schemars(extend("not" = {"const": 3}))] u8: 2; 3);
    bounded!(#[schemars(extend("allOf" = [{"maximum": 3}]))] u8: 3; 4);
    bounded!(#[schemars(regex(pattern = r"^\S+$"))] String: "a"; "a\u{A0}b", "a\n");
}

#[test]
fn a_bound_on_a_named_or_self_checking_type_is_enforced_with_its_own() {
    bounded!(#[schemars(extend("maximum" = 5))] Option<Count>: 5, null; 6);
    bounded!(#[schemars(extend("maxLength" = 2))] Code: "ab"; "abc", "A");
    bounded!(#[schemars(range(max = 5))] Int<1, 200>: 5; 0, 6);
    bounded!(#[schemars(length(max = 2))] Text<1, 9>: "ab"; "", "abc");
    bounded!(#[schemars(length(min = 1))] List<u8, 0, 2>: [1]; [], [1, 2, 3]);
    bounded!(#[schemars(regex(pattern = "^2027"))] Date: "2027-01-01"; "2028-01-01");
}

#[test]
fn bounds_are_found_in_enums_maps_tuples_and_recursive_types() {
    types! {
        #[serde(tag = "t")]
        enum Step { End, Go { #[schemars(range(max = 1))] n: u8, next: Box<Step> } }
        struct Flat { #[serde(flatten)] step: Step }
    }
    decodes::<(u8, BTreeMap<Code, Code>, Flat)>(&[
        (r#"[1,{"a":"b"},{"t":"Go","n":1,"next":{"t":"End"}}]"#, "ok"),
        (
            r#"[1,{"A":"b","c":"D"},{"t":"Go","n":1,"next":{"t":"Go","n":2,"next":{"t":"End"}}}]"#,
            "schema: invalid_value /1/A, invalid_value /1/c, invalid_value /2/next/n",
        ),
    ]);
}

#[test]
fn an_untagged_value_keeps_the_bounds_of_the_variant_that_serde_takes() {
    types! {
        #[serde(untagged)]
        enum Size { Small(#[schemars(range(max = 5))] u8), Large(#[schemars(range(max = 999))] u16) }
        #[serde(untagged)]
        enum When { On(Date), Id(uuid::Uuid), Word(#[schemars(regex(pattern = "^today$"))] String) }
    }
    let refused = "schema: invalid_value";
    decodes::<Size>(&[("5", "ok"), ("200", refused), ("300", "ok"), ("1000", refused)]);
    decodes::<When>(&[
        (r#""2027-01-05""#, "ok"),
        (r#""67e55044-10b1-426f-9247-bb680e5fe0c8""#, "ok"),
        (r#""today""#, "ok"),
        (r#""soon""#, refused),
    ]);
}

#[test]
fn a_pattern_that_cannot_be_compiled_refuses_everything_unless_its_type_checks_itself() {
    types! { struct Ahead(#[schemars(regex(pattern = "^(?!x)"))] String); }
    assert!(message::<Ahead>(r#""a""#).contains("cannot compile"));

    struct NoX;
    impl Pattern for NoX {
        const REGEX: &str = "^(?!x)";
        const EXPECTED: &str = "no x";
        fn matches(text: &str) -> bool {
            !text.starts_with('x')
        }
    }
    decodes::<BTreeMap<Matching<NoX>, Matching<NoX>>>(&[(r#"{"a":"b"}"#, "ok")]);
    assert_eq!(anteroom::schema::<Matching<NoX>>()["pattern"], NoX::REGEX);
}

#[test]
fn a_format_that_only_an_attribute_declares_is_enforced() {
    bounded!(#[schemars(email)] String: "a.b+c@example.org", "jörg@münchen.example"; "eve", "a@", "a@b@c", "a@b.org, c@d.org", "a@b.org\n");
    bounded!(#[schemars(url)] Option<String>: "https://example.org/a?b", "mailto:a@example.org", null; "example.org", "see: \n", "https://a b");
    bounded!(#[schemars(ip)] String: "::1", "192.0.2.1"; "192.0.2");
    bounded!(#[schemars(ipv4)] String: "192.0.2.1"; "::1");
    bounded!(#[schemars(ipv6)] String: "::1"; "192.0.2.1");
}
