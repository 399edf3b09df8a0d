//! Every fault is reported at once, at its place, with what was expected.

use std::collections::{BTreeMap, BTreeSet};

use anteroom::Fault;
use anteroom::inquiry::InquiryId as Id;
use anteroom::types::{Date, Int, List, Text, Version};
use serde_json::json;
use uuid::Uuid;

use super::forms::{Adjacent, External, Internal, Point, Untagged};
use crate::support::{decodes, message, rejection, summary};

types! {
    struct Line { id: Id, count: Int<1, 9>, uuid: Option<Uuid> }
    #[serde(tag = "tool")]
    enum Call { Bill { lines: List<Line, 2, 40> }, Pair { pair: (Id, Id, Id) }, Keys { by_id: BTreeMap<Id, Id> }, One { only: List<Id, 0, 1> } }
    #[serde(try_from = "u8")]
    struct Even(u8);
    #[serde(try_from = "u8")]
    struct Quiet(u8);
    #[serde(try_from = "Point2")]
    struct Ordered { x: i8, y: i8 }
    struct Point2 { x: i8, y: i8 }
}

impl TryFrom<u8> for Even {
    type Error = Fault;
    fn try_from(n: u8) -> Result<Self, Fault> {
        n.is_multiple_of(2).then_some(Self(n)).ok_or(Fault::new("odd", "expected an even number"))
    }
}

impl TryFrom<u8> for Quiet {
    type Error = String;
    fn try_from(n: u8) -> Result<Self, String> {
        if n == 0 { Ok(Self(n)) } else { Err(format!("{n} is too loud")) }
    }
}

impl TryFrom<Point2> for Ordered {
    type Error = Fault;
    fn try_from(Point2 { x, y }: Point2) -> Result<Self, Fault> {
        (x <= y).then_some(Self { x, y }).ok_or(Fault::new("reversed", "expected x before y"))
    }
}

#[test]
fn thirty_bad_lines_in_a_tagged_enum_are_all_reported() {
    let line = |n: usize| match n % 4 {
        0 => json!({"id": "DEMO-001", "count": 1, "uuid": null}),
        1 => json!({"id": "nope", "count": 1, "uuid": null}),
        2 => json!({"id": "DEMO-001", "count": 10, "uuid": null}),
        _ => json!({"id": "DEMO-001", "count": 1, "uuid": "nope"}),
    };
    let call = json!({"lines": (0..40).map(line).collect::<Vec<_>>(), "tool": "Bill"});
    let expected = (0..40)
        .filter(|n| n % 4 != 0)
        .map(|n| format!("invalid_value /lines/{n}/{}", ["", "id", "count", "uuid"][n % 4]));
    assert_eq!(
        summary(&rejection::<Call>(call.to_string())),
        format!("schema: {}", expected.collect::<Vec<_>>().join(", "))
    );
}

#[test]
fn faults_are_found_in_tuples_maps_and_short_lists() {
    decodes::<Call>(&[
        (
            r#"{"tool":"Pair","pair":["DEMO-001","x",1]}"#,
            "schema: invalid_value /pair/1, wrong_type /pair/2",
        ),
        (r#"{"tool":"Pair","pair":["DEMO-001","DEMO-001","x"]}"#, "schema: invalid_value /pair/2"),
        (
            r#"{"tool":"Pair","pair":["DEMO-001","DEMO-001","DEMO-001",4]}"#,
            "schema: invalid_value /pair",
        ),
        (
            r#"{"tool":"Keys","by_id":{"x":"DEMO-001","DEMO-001":"y","DEMO-002":"DEMO-002"}}"#,
            "schema: invalid_value /by_id/x, invalid_value /by_id/DEMO-001",
        ),
        (r#"{"tool":"One","only":["x"]}"#, "schema: invalid_value /only/0"),
        (
            r#"{"tool":"One","only":["DEMO-001","x"]}"#,
            "schema: invalid_value /only, invalid_value /only/1",
        ),
        (
            r#"{"tool":"Bill","lines":[{"id":"x","more":1}]}"#,
            "schema: invalid_value /lines, invalid_value /lines/0/id, unknown_field /lines/0/more, missing_field /lines/0/count, missing_field /lines/0/uuid",
        ),
    ]);
    decodes::<(Int<1, 2>, Text<2, 3>, Text<2, 3>, Int<1, 2>)>(&[(
        r#"[0,"a","abc",3]"#,
        "schema: invalid_value /0, invalid_value /1, invalid_value /3",
    )]);
}

#[test]
fn each_enum_representation_reports_inside_its_variant() {
    decodes::<Vec<External>>(&[(
        r#"[{"New":256},{"Struct":{"a":-1}},{"Old":1},"Nope",{},{"Tuple":[256,1]}]"#,
        "schema: invalid_value /0/New, invalid_value /1/Struct/a, unknown_field /2/Old, invalid_value /3, invalid_value /4, invalid_value /5/Tuple/0, wrong_type /5/Tuple/1",
    )]);
    decodes::<Vec<Adjacent>>(&[(
        r#"[{"c":{"a":256},"t":"Struct"},{"t":"Unit","c":null},{"t":"New"},{"c":1}]"#,
        "schema: invalid_value /0/c/a, unknown_field /1/c, missing_field /2/c, missing_field /3/t",
    )]);
    decodes::<Vec<Internal>>(&[(
        r#"[{"type":"inner","op":"Add","n":256},{"type":"inner","op":"Sub"},{"type":"Struct","a":0,"next":1}]"#,
        "schema: invalid_value /0/n, invalid_value /1/op, invalid_value /2/type, invalid_value /2/a, wrong_type /2/next",
    )]);
    decodes::<Vec<Untagged>>(&[(
        r#"[true,256,{"x":1},{"z":1},{"x":1,"name":"n"},[[{"x":1,"y":200}]]]"#,
        "schema: wrong_type /0, invalid_value /1, missing_field /2/y, invalid_value /3, invalid_value /4, invalid_value /5/0/0",
    )]);
}

#[test]
fn untagged_variants_with_the_same_names_are_told_apart_by_what_they_hold() {
    types! {
        #[serde(untagged)]
        enum Twin { Number { v: u8, id: Option<Uuid> }, Text { v: String, id: Option<Uuid> } }
    }
    let upper = r#""id":"67E55044-10B1-426F-9247-BB680E5FE0C8""#;
    decodes::<Vec<Twin>>(&[
        (&format!(r#"[{{"v":"a",{upper}}},{{"v":1,{upper}}}]"#), "ok"),
        (
            r#"[{"v":true,"id":null},{"v":"a","id":null},{"v":256,"id":null}]"#,
            "schema: invalid_value /0, invalid_value /2",
        ),
    ]);
}

#[test]
fn a_validator_gives_its_own_code_and_any_other_text_is_dropped() {
    types! {
        #[serde(untagged)]
        enum Maybe { Even { even: Even, n: u8 }, Text(String) }
        struct Flat { own: Even, #[serde(flatten)] rest: Point2 }
    }
    decodes::<Vec<Even>>(&[("[1,2,3]", "schema: odd /0, odd /2")]);
    decodes::<Vec<Maybe>>(&[(r#"[{"even":1,"n":1}]"#, "schema: odd /0/even")]);
    decodes::<Flat>(&[(r#"{"x":1,"y":200,"own":1}"#, "schema: invalid_value /y, odd /own")]);
    decodes::<Vec<Ordered>>(&[(
        r#"[{"x":2,"y":1},{"x":1,"y":2},{"x":2,"y":200}]"#,
        "schema: reversed /0, invalid_value /2/y",
    )]);
    assert_eq!(
        message::<Quiet>("7"),
        "expected an integer from 0 to 255; it must also pass the type's own check"
    );
}

#[test]
fn a_message_says_what_was_expected() {
    let cases = [
        (message::<Option<Int<1, 9>>>("0"), "expected an integer from 1 to 9 or null"),
        (message::<Text<1, 1>>(r#""ab""#), "expected a string of exactly 1 character"),
        (message::<List<u8, 0, 2>>("[1,2,3]"), "expected an array of at most 2 items"),
        (message::<BTreeSet<u8>>("[1,1]"), "expected an array without repeats"),
        (message::<Uuid>(r#""x""#), "expected a string in uuid format"),
        (message::<Date>(r#""15.01.2027""#), "expected a date written as YYYY-MM-DD"),
        (message::<u8>("1.5"), "expected an integer from 0 to 255, not a fraction"),
        (message::<bool>("1.0"), "expected a boolean, not a number"),
        (message::<f64>("[true]"), "expected a number, not an array"),
        (
            message::<u64>("1e19"),
            "expected an integer from 0 to 18446744073709551615; write a large integer in plain digits",
        ),
        (
            message::<Point>(r#"{"x":1}"#),
            "expected this member, holding an integer from -128 to 127",
        ),
        (message::<Point>(r#"{"z":{"w":1}}"#), r#"expected only "x" and "y""#),
        (message::<Call>(r#"{"tool":"Pay"}"#), r#"expected "Bill", "Pair", "Keys" or "One""#),
        (
            message::<Call>(r#"{"x":{}}"#),
            r#"expected this member, holding "Bill", "Pair", "Keys" or "One""#,
        ),
        (message::<External>(r#"{"Old":1}"#), r#"expected the key "New", "Tuple" or "Struct""#),
        (
            message::<BTreeMap<Id, u8>>(r#"{"x":1}"#),
            r#"for the key: expected "DEMO-" and three digits"#,
        ),
    ];
    for (actual, expected) in cases {
        assert_eq!(actual, expected);
    }
}

#[test]
fn the_usual_slips_are_named() {
    types! { enum Kind { Web, App } }
    let cases = [
        (message::<Point>(r#""{\"x\":1,\"y\":2}""#), "not a string that holds it"),
        (message::<u8>(r#""8""#), "write it without quotes"),
        (message::<Option<u8>>(r#""null""#), "write null without quotes"),
        (message::<Option<Date>>(r#""null""#), "write null without quotes"),
        (message::<Option<Kind>>(r#""null""#), "write null without quotes"),
        (message::<Point>(r#"[{"x":1,"y":2}]"#), "without the array around it"),
        (message::<Point>(r#"{"result":{"x":1,"y":2}}"#), "wrapped in another key"),
        (message::<Call>(r#"{"call":{"tool":"One","only":[]}}"#), "wrapped in another key"),
        (message::<Point>(&anteroom::schema::<Point>().to_string()), "the schema itself"),
        (message::<Point>(r#"{"type":"object","properties":{}}"#), "the schema itself"),
        (message::<Call>(&anteroom::schema::<Call>().to_string()), "the schema itself"),
        (message::<Kind>(r#""WEB""#), "letter case matters"),
        (message::<Call>(r#"{"tool":"one","only":[]}"#), "letter case matters"),
    ];
    for (actual, advice) in cases {
        assert!(actual.contains(advice), "{actual}");
    }
    let plain = [
        message::<u8>(r#""null""#),
        message::<Date>(r#""null""#),
        message::<Option<Date>>(r#""none""#),
        message::<u8>("[1,2]"),
        message::<Point>(r#"{"z":["x",1]}"#),
        message::<Point>(r#"{"properties":{}}"#),
        message::<Point>(r#"{"type":"object"}"#),
        message::<Point>(r#"{"z":{"x":1},"x":1}"#),
        message::<Kind>(r#""shop""#),
    ];
    assert!(plain.iter().all(|message| !message.contains(';')), "{plain:?}");
}

types! {
    struct V1 { version: Version<1>, name: Id, n: u8 }
    struct V2 { version: Version<2>, names: Vec<Id> }
    #[serde(untagged)]
    enum Accepted { V1(V1), V2(V2) }
}

#[test]
fn another_version_is_one_finding() {
    decodes::<V1>(&[
        (r#"{"names":[],"version":2}"#, "schema: unsupported_version /version"),
        (r#"{"version":-1.5}"#, "schema: unsupported_version /version"),
        (r#"{"version":"1","name":"DEMO-001"}"#, "schema: wrong_type /version, missing_field /n"),
    ]);
    decodes::<Accepted>(&[
        (r#"{"version":1.0,"name":"DEMO-001","n":1}"#, "ok"),
        (r#"{"version":2,"names":[]}"#, "ok"),
        (
            r#"{"version":2,"names":["x","DEMO-001","y"]}"#,
            "schema: invalid_value /names/0, invalid_value /names/2",
        ),
        (
            r#"{"version":1,"names":[]}"#,
            "schema: unknown_field /names, missing_field /name, missing_field /n",
        ),
        (r#"{"version":3,"other":[]}"#, "schema: unsupported_version /version"),
    ]);
    assert_eq!(message::<Accepted>(r#"{"version":3}"#), "expected version 1 or 2");
}

#[test]
fn the_version_is_looked_at_before_the_tag() {
    types! {
        #[serde(tag = "op")]
        enum Op { A { version: Version<1> }, B { version: Version<1> } }
    }
    decodes::<Op>(&[(r#"{"op":"C","version":2}"#, "schema: unsupported_version /version")]);
}

#[test]
fn a_day_that_does_not_exist_fails_only_if_the_shape_is_right() {
    types! {
        #[serde(tag = "t")]
        enum Stay { Stay { note: String, from: Date, to: Date, n: u8 } }
    }
    let stay = |from, to, n| {
        json!({"t": "Stay", "note": "2027-02-31", "from": from, "to": to, "n": n}).to_string()
    };
    decodes::<Stay>(&[
        (&stay("2027-02-28", "2028-02-29", 1), "ok"),
        (&stay("2027-02-30", "2027-03-01", 1), "business: no_such_date /from"),
        (&stay("0000-01-01", "2027-13-00", 1), "business: no_such_date /from, no_such_date /to"),
        (&stay("2027-02-30", "2027-03-01", 256), "schema: invalid_value /n"),
    ]);
    decodes::<BTreeSet<Date>>(&[
        (
            r#"["2027-02-28","2027-02-30","2027-02-31"]"#,
            "business: no_such_date /1, no_such_date /2",
        ),
        (r#"["2027-02-30","2027-02-30"]"#, "schema: invalid_value"),
    ]);
    decodes::<BTreeMap<Date, u8>>(&[
        (r#"{"2027-02-30":1}"#, "business: no_such_date /2027-02-30"),
        (r#"{"2027-02-30":256}"#, "schema: invalid_value /2027-02-30"),
    ]);
}

#[test]
fn a_wrapped_error_still_carries_its_fault() {
    types! { struct Wrapped(#[serde(deserialize_with = "rewrap")] Even); }
    fn rewrap<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Even, D::Error> {
        serde::Deserialize::deserialize(deserializer)
            .map_err(|error| serde::de::Error::custom(format_args!("in here: {error}")))
    }
    assert_eq!(message::<Wrapped>("1"), "expected an even number");
}

#[test]
fn constants_empty_structs_and_floats_get_fitting_words() {
    types! {
        struct Empty {}
        #[serde(try_from = "f64")]
        struct Whole(f64);
    }
    impl TryFrom<f64> for Whole {
        type Error = &'static str;
        fn try_from(f: f64) -> Result<Self, Self::Error> {
            if f.fract() == 0.0 { Ok(Self(f)) } else { Err("no") }
        }
    }
    assert_eq!(message::<Empty>(r#"{"a":1}"#), "expected no members");
    assert_eq!(
        message::<Whole>("0.5"),
        "expected a number; it must also pass the type's own check"
    );
    assert_eq!(message::<bool>("1e300"), "expected a boolean, not a number");
    decodes::<anteroom::types::True>(&[
        ("false", "schema: invalid_value"),
        ("1", "schema: wrong_type"),
    ]);
    assert_eq!(format!("{:?}", anteroom::decode_value::<u8>(&json!(7)).unwrap()), "Decoded { .. }");
}

#[test]
fn only_a_member_that_every_variant_fixes_is_a_tag() {
    types! {
        enum A { A }
        enum B { B }
        #[serde(untagged)]
        enum Mixed { Tagged { t: A, n: u8 }, Free { t: String, name: String } }
        #[serde(untagged)]
        enum Optional { First { #[serde(skip_serializing_if = "Option::is_none")] t: Option<A>, n: u8 }, Second { t: B, m: u8 } }
        #[serde(untagged)]
        enum Reversed { Free { t: String, name: String }, Tagged { t: A, n: u8 } }
        #[serde(untagged)]
        enum Same { Number { t: A, n: u8 }, Name { t: A, name: String } }
    }
    decodes::<Mixed>(&[(r#"{"t":"x","name":1}"#, "schema: wrong_type /name")]);
    decodes::<Reversed>(&[(r#"{"t":"x","name":1}"#, "schema: wrong_type /name")]);
    decodes::<Optional>(&[(r#"{"n":"1"}"#, "schema: wrong_type /n")]);
    decodes::<Same>(&[(r#"{"name":1}"#, "schema: wrong_type /name, missing_field /t")]);
}

#[test]
fn an_untagged_value_is_held_to_a_variant_that_has_its_names_and_kinds() {
    types! {
        #[serde(untagged)]
        enum Twin { Point { v: Point, id: Uuid }, Flag { v: bool, id: Uuid } }
        #[serde(untagged)]
        enum Sizes { Long { a: u8, b: u8 }, Short { a: u8 } }
    }
    let id = r#""id":"67E55044-10B1-426F-9247-BB680E5FE0C8""#;
    decodes::<Vec<Twin>>(&[(
        &format!(r#"[{{"v":{{"x":1,"y":1,"z":1}},{id}}},{{"v":[1,1],{id}}}]"#),
        "schema: invalid_value /0, invalid_value /1",
    )]);
    decodes::<Sizes>(&[(r#"{"a":"1"}"#, "schema: wrong_type /a")]);
}

#[test]
fn a_stand_in_for_an_impossible_date_keeps_its_order() {
    types! {
        #[serde(try_from = "(Date, Date)")]
        struct Span(Date, Date);
    }
    impl TryFrom<(Date, Date)> for Span {
        type Error = Fault;
        fn try_from((from, to): (Date, Date)) -> Result<Self, Fault> {
            (from < to)
                .then_some(Self(from, to))
                .ok_or(Fault::new("reversed", "expected an earlier day first"))
        }
    }
    decodes::<Span>(&[(r#"["2027-02-30","2027-03-05"]"#, "business: no_such_date /0")]);
}

#[test]
fn a_flattened_member_that_cannot_be_probed_is_not_blamed() {
    types! { struct Flat { a: Even, b: Even, #[serde(flatten)] rest: Point2 } }
    decodes::<Flat>(&[(r#"{"a":2,"b":1,"x":1,"y":1}"#, "schema: odd /b")]);
    decodes::<BTreeMap<Id, Vec<u8>>>(&[(
        r#"{"x":[1],"DEMO-001":[1]}"#,
        "schema: invalid_value /x",
    )]);
    assert!(message::<super::forms::Second>(r#"{"op":"CLEAR"}"#).contains("letter case"));
}

#[test]
fn a_fault_survives_being_wrapped_in_another_error() {
    fn wrapping<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Even, D::Error> {
        serde::Deserialize::deserialize(input).map_err(serde::de::Error::custom)
    }
    types! { struct Outer { #[serde(deserialize_with = "wrapping")] n: Even } }
    decodes::<Outer>(&[(r#"{"n":1}"#, "schema: odd /n")]);
}
