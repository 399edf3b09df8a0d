//! What plain serde_json lets through, or refuses for the wrong reason.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde_json::{Value, json};

use crate::support::{decodes, outcome, rejection, summary};

types! {
    #[serde(deny_unknown_fields)]
    struct Pair { n: u8, b: bool }
    struct Open { n: u8 }
    #[serde(rename_all = "snake_case")]
    enum Kind { Web, #[serde(alias = "mobile")] App }
    #[serde(tag = "kind")]
    enum Inner { A, B { n: u8 } }
    #[serde(tag = "t")]
    enum Tagged {
        S { n: u8 },
        #[serde(alias = "Halt")]
        Stop,
        Holds { pair: Pair },
        Nests { inner: Inner },
        Names { kind: Kind },
        Single { x: f32 },
        Double { x: f64 },
        #[serde(other)]
        Other,
    }
    struct Defaults { o: Option<u8>, #[serde(default)] d: u8 }
    struct Aliased { #[serde(alias = "count")] n: u8 }
    struct Flat { #[serde(flatten)] rest: BTreeMap<String, u8> }
    struct MaybeFlat { id: u8, #[serde(flatten)] pair: Option<Pair2> }
    struct Pair2 { n: u8, b: bool }
}

#[test]
fn an_array_is_no_struct() {
    decodes::<Pair>(&[("[1,true]", "schema: wrong_type")]);
    decodes::<Tagged>(&[
        (r#"{"t":"Holds","pair":[1,true]}"#, "schema: wrong_type /pair"),
        (r#"["S",1]"#, "schema: wrong_type"),
    ]);
}

#[test]
fn a_unit_variant_is_a_string_and_has_no_members() {
    decodes::<Kind>(&[(r#"{"web":null}"#, "schema: wrong_type"), ("5", "schema: wrong_type")]);
    decodes::<Tagged>(&[
        (r#"{"t":"Names","kind":{"web":null}}"#, "schema: wrong_type /kind"),
        (r#"{"t":"Stop","n":1}"#, "schema: unknown_field /n"),
        (r#"{"t":"Nests","inner":{"kind":0}}"#, "schema: wrong_type /inner/kind"),
    ]);
}

#[test]
fn nothing_is_defaulted() {
    decodes::<Defaults>(&[
        ("{}", "schema: missing_field /o, missing_field /d"),
        (r#"{"o":null,"d":0}"#, "ok"),
    ]);
}

#[test]
fn an_alias_or_a_catch_all_does_not_stand_for_a_name() {
    decodes::<Aliased>(&[(r#"{"count":1}"#, "schema: unknown_field /count, missing_field /n")]);
    decodes::<Kind>(&[(r#""mobile""#, "schema: invalid_value")]);
    decodes::<Tagged>(&[
        (r#"{"t":"Halt"}"#, "schema: invalid_value /t"),
        (r#"{"t":"Delete"}"#, "schema: invalid_value /t"),
        (r#"{"t":"Other"}"#, "ok"),
    ]);
}

#[test]
fn a_repeated_key_is_refused_wherever_it_is_and_however_it_is_spelled() {
    let twice = r#"{"a":1,"\u0061":2}"#;
    decodes::<BTreeMap<String, u8>>(&[(twice, "parse: duplicate_key /a")]);
    decodes::<Value>(&[
        (twice, "parse: duplicate_key /a"),
        (r#"[0,{"":1,"":1,"":1}]"#, "parse: duplicate_key /1/"),
    ]);
    decodes::<Flat>(&[(twice, "parse: duplicate_key /a")]);
    decodes::<Open>(&[(
        r#"{"n":1,"x":{"a":1,"b":1,"a":2},"n":1}"#,
        "parse: duplicate_key /x/a, duplicate_key /n",
    )]);
}

#[test]
fn a_repeated_key_is_found_in_objects_of_every_size() {
    for size in [2, 7, 29, 30, 31, 40] {
        let members: Vec<_> = (0..size).map(|n| format!("\"k{n}k\":0")).collect();
        decodes::<Value>(&[
            (&format!("{{{}}}", members.join(",")), "ok"),
            (
                &format!("{{{},\"k1k\":0,\"k1k\":0}}", members.join(",")),
                "parse: duplicate_key /k1k",
            ),
        ]);
    }
}

#[test]
fn an_open_struct_is_closed() {
    decodes::<Open>(&[
        (r#"{"n":1,"x":2}"#, "schema: unknown_field /x"),
        (r#"{"x":null,"n":1}"#, "schema: unknown_field /x"),
    ]);
    assert_eq!(anteroom::schema::<Open>()["additionalProperties"], false);
}

#[test]
fn a_flattened_option_does_not_swallow_a_fault() {
    decodes::<MaybeFlat>(&[
        (r#"{"id":1}"#, "ok"),
        (r#"{"id":1,"n":1,"b":true}"#, "ok"),
        (r#"{"id":1,"n":"1","b":true}"#, "schema: wrong_type /n"),
        (r#"{"id":1,"b":true,"n":256}"#, "schema: invalid_value /n"),
        (r#"{"id":1,"n":1}"#, "schema: invalid_value /n"),
        (r#"{"id":1,"n":0}"#, "schema: invalid_value /n"),
    ]);
}

#[test]
fn a_set_has_no_repeats() {
    decodes::<BTreeSet<u8>>(&[
        ("[1,1]", "schema: invalid_value"),
        ("[2,1,1.0]", "schema: invalid_value"),
    ]);
    decodes::<HashSet<String>>(&[(r#"["a","b","a"]"#, "schema: invalid_value")]);
}

#[test]
fn an_ignored_value_must_still_be_json() {
    let deep = "[".repeat(1_000_000);
    for (value, code) in [
        (&br#""\ud800""#[..], "syntax"),
        (b"\"\xff\"", "not_utf8"),
        (b"1e999", "non_finite_number"),
        (deep.as_bytes(), "too_deep"),
    ] {
        assert_eq!(
            summary(&rejection::<Open>([br#"{"n":1,"x":"#, value, b"}"].concat())),
            format!("parse: {code}")
        );
    }
}

#[test]
fn a_whole_float_is_an_integer_while_a_double_holds_it_exactly() {
    for text in ["8.0", "8e0", "0.8E1"] {
        assert_eq!(anteroom::decode::<u8>(text.as_bytes()), Ok(8));
    }
    assert_eq!(anteroom::decode(br#"{"t":"S","n":8.0}"#), Ok(Tagged::S { n: 8 }));
    assert_eq!(anteroom::decode(b"[-8.0,-0.0,-0]"), Ok(vec![-8_i8, 0, 0]));
    assert_eq!(anteroom::decode(b"9007199254740991.0"), Ok(9_007_199_254_740_991_u64));
    decodes::<u64>(&[
        ("9007199254740993.0", "schema: invalid_value"),
        ("9007199254740993", "ok"),
        ("8.5", "schema: wrong_type"),
    ]);
    decodes::<i64>(&[
        ("-9007199254740993.0", "schema: invalid_value"),
        ("-9223372036854775809", "schema: invalid_value"),
    ]);
}

#[test]
fn a_float_stays_what_serde_json_makes_of_it() {
    assert_eq!(anteroom::decode::<Value>(b"[8.0, 8, -1.5]"), Ok(json!([8.0, 8, -1.5])));
    assert_eq!(anteroom::decode(b"[1, -1, 0.1]"), Ok(vec![1.0_f32, -1.0, 0.1]));
    assert_eq!(
        anteroom::decode(b"[1, -1, 2.2250738585072011e-308]"),
        Ok(vec![1.0, -1.0, 2.225_073_858_507_201e-308])
    );
}

#[test]
fn a_single_does_not_become_infinite() {
    decodes::<f32>(&[("1e39", "schema: invalid_value"), ("3e38", "ok")]);
    decodes::<Vec<Tagged>>(&[(
        r#"[{"t":"Single","x":-1e39},{"t":"Single","x":1e39}]"#,
        "schema: invalid_value /0/x, invalid_value /1/x",
    )]);
}

#[test]
fn a_tuple_of_the_wrong_length_is_a_fault_of_shape() {
    decodes::<(u8, u8)>(&[
        ("[1,2,3]", "schema: invalid_value"),
        ("[1]", "schema: invalid_value"),
        ("[1,2]", "ok"),
    ]);
}

#[test]
fn a_late_syntax_fault_wins_over_an_early_shape_fault() {
    decodes::<Pair>(&[(r#"{"n":"x","b":true,}"#, "parse: syntax")]);
}

#[test]
fn serde_jsons_private_keys_are_plain_keys_in_every_build() {
    assert_eq!(anteroom::decode(br#"{"t":"Double","x":1.5}"#), Ok(Tagged::Double { x: 1.5 }));
    for key in [
        "$serde_json::private::Number",
        "$serde_json::private::RawValue",
        "\\u0024serde_json::private::Number",
    ] {
        let json = format!(r#"{{"{key}":"1.5"}}"#);
        decodes::<BTreeMap<String, String>>(&[(&json, "ok")]);
        decodes::<f64>(&[(&json, "schema: wrong_type")]);
        // `Value` would read it as a number under some features, so it is refused under all.
        assert!(
            outcome(anteroom::decode::<Value>(json.as_bytes()))
                .starts_with("schema: unknown_field /$serde_json")
        );
    }
    decodes::<Value>(&[(&format!("{}1.5{}", "[".repeat(64), "]".repeat(64)), "ok")]);
}

#[test]
fn a_quote_that_the_type_never_writes_back_is_refused() {
    types! { struct Hidden { #[serde(skip_serializing)] n: BTreeMap<String, u8> } }
    decodes::<Hidden>(&[
        (r#"{"n":{"quote":1,"source_id":1}}"#, "schema: invalid_value /n"),
        (r#"{"n":{"quote":1}}"#, "ok"),
    ]);
}
