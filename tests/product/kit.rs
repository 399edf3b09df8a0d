//! The test kit passes sound contracts and catches unsound ones.

use anteroom::evidence::Stated;
use anteroom::inquiry::Inquiry;
use anteroom::testing::{Failure, Kit, Summary, run_fixtures};
use anteroom::types::{Int, List, Text};
use anteroom::{Cited, Contract, Request, Sources};
use serde_json::{Value, json};

use crate::support::{inquiry, read, valid_inquiry};

fn kit<C: Contract<Context = ()>>(example: Value) -> Result<Summary, Failure> {
    Kit::new(&Request::<C>::new((), Sources::new().user("s", "8 pages")), &example.to_string())
        .with_seed(3)
        .with_cases(32)
        .run()
}

#[test]
fn the_inquiry_holds() {
    let summary = Kit::new(&inquiry(), &valid_inquiry().to_string()).run().unwrap();
    assert!(summary.near_misses > 150 && summary.wrong_values == 8, "{summary:?}");
}

#[test]
fn a_bound_that_only_the_schema_has_is_caught_with_the_smallest_input() {
    types! { struct Range { others: Vec<Text<1, 20>>, note: Option<String>, #[schemars(with = "Int<1, 5>")] n: u8 } }
    contract!(Range);
    let failure =
        kit::<Range>(json!({"others": ["long", "texts"], "note": "here", "n": 3})).unwrap_err();
    assert_eq!(failure.input, r#"{"others":[],"note":null,"n":0}"#);
    let shown = failure.to_string();
    for part in
        ["one below the minimum at /n", "expected: stage schema", "actual:   passed", "seed:     3"]
    {
        assert!(shown.contains(part), "{shown}");
    }
}

#[test]
fn unenforced_bounds_are_caught_where_the_example_does_not_go() {
    // Each member claims the schema of a type that checks itself, and is of another.
    types! {
        struct Length { #[schemars(with = "Option<Text<0, 3>>")] text: Option<String> }
        struct Items { #[schemars(with = "List<u8, 0, 2>")] items: Vec<u8> }
        struct Pattern { #[schemars(with = "anteroom::types::Date")] id: String }
        #[serde(tag = "t")]
        enum Variant { Plain, Other { lines: List<Deep, 0, 3> } }
        struct Deep { ok: Int<1, 2>, #[schemars(with = "Int<0, 1>")] share: u8 }
    }
    contract!(Length);
    contract!(Items);
    contract!(Pattern);
    contract!(Variant);
    let cases = [
        (kit::<Length>(json!({"text": null})), "maximum length at /text"),
        (kit::<Items>(json!({"items": []})), "maximum length at /items"),
        (kit::<Pattern>(json!({"id": "2027-01-05"})), "pattern or format at /id"),
        (kit::<Variant>(json!({"t": "Plain"})), "maximum at /lines/0/share"),
    ];
    for (result, expected) in cases {
        assert!(
            result.as_ref().is_err_and(|failure| failure.test.contains(expected)),
            "{result:?}"
        );
    }
}

#[test]
fn bounds_in_attributes_hold() {
    types! {
        #[serde(untagged)]
        enum Either { Number(#[schemars(range(max = 5))] u8), Text(String) }
        struct Search {
            #[schemars(extend("multipleOf" = 5))] n: u8,
            #[schemars(length(max = 3), regex(pattern = "^[a-z]+$"))] id: Option<String>,
            either: Either,
        }
    }
    contract!(Search);
    kit::<Search>(json!({"n": 5, "id": "a", "either": "a"})).unwrap();
}

#[test]
fn a_cited_number_that_is_never_compared_is_caught() {
    types! {
        struct Pages(u8);
        struct Brief { pages: Cited<Pages> }
    }
    impl Stated for Pages {}
    contract!(Brief);
    let failure =
        kit::<Brief>(json!({"pages": {"value": 8, "source_id": "s", "quote": "8 pages"}}))
            .unwrap_err();
    assert_eq!(failure.expected, "a flag at /pages/value, or a rejection");
    assert_eq!(kit::<Brief>(json!({})).unwrap_err().test, "the example");
}

#[test]
fn the_fixture_runner_fails_on_anything_but_the_expected_outcome() {
    let run = |files: &[(&str, &str)]| {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files.iter().chain(&[("context.json", &*read("inquiry/context.json"))])
        {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap())
                .and_then(|()| std::fs::write(path, text))
                .unwrap();
        }
        run_fixtures::<Inquiry>(folder.path()).is_ok()
    };
    assert!(run(&[
        ("parse/a.txt", "{"),
        ("parse/a.case.json", "\u{feff}{\"finding\": {\"code\": \"truncated\"}}\r\n")
    ]));
    assert!(
        !run(&[])
            && !run(&[("schema/a.txt", "{")])
            && !run(&[("parse/a.txt", "{"), ("parse/b.case.json", "{}")])
    );
    let zeros = json!({"source_sha256": "0".repeat(64)}).to_string();
    for case in [
        r#"{"finding": {}}"#,
        r#"{"flags": [{}]}"#,
        r#"{"proposal": 1}"#,
        r#"{"normalized": ["code_fence"]}"#,
        r#"{"typo": 1}"#,
        &zeros,
    ] {
        assert!(
            !run(&[
                ("review_required/a.txt", &valid_inquiry().to_string()),
                ("review_required/a.case.json", case)
            ]),
            "for {case}"
        );
    }
}
