//! What the schema hides from the model, the model cannot set.

use std::collections::{BTreeMap, BTreeSet};

use anteroom::types::Int;

use crate::support::{Decodable, decodes};

/// Twice, since no verdict may depend on an earlier one.
fn always<T: Decodable>(cases: &[(&str, &str)]) {
    decodes::<T>(cases);
    decodes::<T>(cases);
}

types! {
    #[derive(Eq, PartialOrd, Ord)]
    struct Refund { cents: u8, #[schemars(skip)] #[serde(default)] approved: bool }
}

#[test]
fn a_hidden_member_is_unknown_wherever_its_struct_stands() {
    types! {
        struct Flat { id: u8, #[serde(flatten)] refund: Refund }
        #[serde(untagged)]
        enum Either { Count { n: u8 }, Refund(Refund) }
        struct Note { #[schemars(skip)] #[serde(skip_serializing_if = "Option::is_none")] by: Option<u8> }
    }
    let (honest, forged) = (r#"{"cents":1}"#, r#"{"cents":1,"approved":true}"#);
    let unknown = "schema: unknown_field /approved";
    always::<Refund>(&[(honest, "ok"), (forged, unknown)]);
    always::<Either>(&[(honest, "ok"), (forged, unknown)]);
    always::<Flat>(&[
        (r#"{"id":1,"cents":1}"#, "ok"),
        (r#"{"id":1,"cents":1,"approved":true}"#, unknown),
    ]);
    always::<Note>(&[("{}", "ok"), (r#"{"by":1}"#, "schema: unknown_field /by")]);
    let both = format!("[{forged},{honest}]");
    always::<Vec<Refund>>(&[(&both, "schema: unknown_field /0/approved")]);
    always::<BTreeSet<Refund>>(&[(&both, "schema: unknown_field /0/approved")]);
}

#[test]
fn a_member_that_one_variant_shows_stays_hidden_in_another() {
    types! {
        #[serde(tag = "t")]
        enum Call { Ask { role: u8 }, Grant { #[schemars(skip)] #[serde(default)] role: u8 } }
    }
    always::<Call>(&[
        (r#"{"t":"Ask","role":1}"#, "ok"),
        (r#"{"t":"Grant"}"#, "ok"),
        (r#"{"t":"Grant","role":1}"#, "schema: unknown_field /role"),
    ]);
}

#[test]
fn a_hidden_variant_is_refused_under_each_tagging() {
    types! {
        enum Role { Viewer, Editor(u8), #[schemars(skip)] Admin, #[schemars(skip)] Owner(u8) }
        #[serde(tag = "t")]
        enum Inner { Read, #[schemars(skip)] Wipe }
        #[serde(tag = "t", content = "c")]
        enum Beside { Read(u8), List(u8), #[schemars(skip)] Wipe(u8) }
    }
    fn passes<T: Decodable, const N: usize>(sent: [&str; N]) -> [bool; N] {
        sent.map(|json| anteroom::decode::<T>(json.as_bytes()).is_ok())
    }
    for _ in 0..2 {
        let roles = [r#""Viewer""#, r#"{"Editor":1}"#, r#""Admin""#, r#"{"Owner":1}"#];
        assert_eq!(passes::<Role, 4>(roles), [true, true, false, false]);
        assert_eq!(passes::<Inner, 2>([r#"{"t":"Read"}"#, r#"{"t":"Wipe"}"#]), [true, false]);
        let beside = [r#"{"t":"Read","c":1}"#, r#"{"t":"Wipe","c":1}"#];
        assert_eq!(passes::<Beside, 2>(beside), [true, false]);
    }
}

#[test]
fn a_member_that_the_type_only_writes_may_be_sent_back() {
    types! {
        #[serde(tag = "kind")]
        struct Visit { id: u8, #[serde(skip_deserializing)] seen: u8 }
    }
    always::<Visit>(&[(r#"{"kind":"Visit","id":1,"seen":0}"#, "ok")]);
}

/// Whether each passes, before and after the others.
fn verdicts<T: Decodable, const N: usize>(sent: [&str; N]) -> [bool; N] {
    let run = || sent.map(|json| anteroom::decode::<T>(json.as_bytes()).is_ok());
    let first = run();
    assert_eq!(first, run());
    first
}

#[test]
fn a_hidden_untagged_variant_is_refused_whatever_it_holds() {
    types! {
        struct Pages(u8);
        #[serde(untagged)]
        enum Limit {
            Few(Int<1, 5>),
            List(Vec<u8>),
            Named { n: u8 },
            #[schemars(skip)] Wrapped(Pages),
            #[schemars(skip)] Many(i64),
            #[schemars(skip)] Raw(String),
            #[schemars(skip)] Flag(bool),
            #[schemars(skip)] Words(Vec<String>),
            #[schemars(skip)] Map(BTreeMap<String, bool>),
            #[schemars(skip)] Unlimited,
        }
        #[serde(tag = "t")]
        enum Call { Set { to: Box<Limit> } }
    }
    assert_eq!(verdicts::<Limit, 3>(["3", "[1]", r#"{"n":1}"#]), [true; 3]);
    let hidden = ["9", "900", r#""all""#, "true", r#"["a"]"#, r#"{"a":true}"#, "{}", "null"];
    assert_eq!(verdicts::<Limit, 8>(hidden), [false; 8]);
    assert_eq!(verdicts::<Vec<Option<Limit>>, 2>(["[3,null]", "[3,900]"]), [true, false]);
    let calls = [r#"{"t":"Set","to":3}"#, r#"{"t":"Set","to":"all"}"#];
    assert_eq!(verdicts::<Call, 2>(calls), [true, false]);
}

#[test]
fn a_hidden_catch_all_variant_is_refused() {
    types! {
        enum Role { Viewer, Editor, #[serde(untagged)] #[schemars(skip)] Other(String) }
    }
    always::<Role>(&[(r#""Viewer""#, "ok"), (r#""root""#, "schema: invalid_value")]);
}

#[test]
fn a_hidden_variant_is_no_key() {
    types! {
        #[derive(Eq, PartialOrd, Ord)]
        enum Role { Viewer, Editor, #[schemars(skip)] Admin }
    }
    let sent = [r#"{"Viewer":1}"#, r#"{"Admin":1}"#, r#"{"Editor":1,"Admin":1}"#];
    assert_eq!(verdicts::<BTreeMap<Role, u8>, 3>(sent), [true, false, false]);
}

#[test]
fn a_declared_number_lets_no_hidden_one_pass() {
    types! {
        #[serde(untagged)]
        enum Size { Usual(Int<-70, 1000>), #[schemars(skip)] Any(f64) }
    }
    let all = || (-1100..1100).chain([i64::MIN, i64::MAX]);
    for n in all().chain(all()) {
        let passes = anteroom::decode::<Size>(n.to_string().as_bytes()).is_ok();
        assert_eq!(passes, (-70..=1000).contains(&n), "for {n}");
    }
    assert_eq!(verdicts::<Size, 2>(["8", "8.5"]), [true, false]);
}

#[test]
fn a_declared_list_lets_no_hidden_one_pass() {
    types! {
        #[serde(untagged)]
        enum Items { Small(Vec<u8>), Words(Vec<String>), #[schemars(skip)] Any(Vec<serde_json::Value>) }
    }
    let sent = ["[]", "[1,200]", r#"["a"]"#, "[1,300]", r#"[1,"a"]"#, "[[1]]"];
    assert_eq!(verdicts::<Items, 6>(sent), [true, true, true, false, false, false]);
}

#[test]
fn a_variant_beside_an_enum_declares_nothing_elsewhere() {
    types! {
        #[serde(untagged)]
        enum Size { Small(u8), #[schemars(skip)] Large(u64) }
        #[serde(untagged)]
        enum Wide { Size(Option<Size>), Count(u64) }
    }
    assert_eq!(verdicts::<(Wide, Size), 2>(["[300,1]", "[300,300]"]), [true, false]);
}

#[test]
fn a_struct_that_is_declared_in_one_place_may_be_hidden_in_another() {
    types! {
        struct Full { id: u8, #[serde(default)] role: u8 }
        struct Public { id: u8 }
        struct Pair { own: Full, #[schemars(with = "Public")] other: Full }
    }
    always::<Pair>(&[
        (r#"{"own":{"id":1,"role":1},"other":{"id":1}}"#, "ok"),
        (
            r#"{"own":{"id":1,"role":1},"other":{"role":1,"id":1}}"#,
            "schema: unknown_field /other/role",
        ),
    ]);
}
