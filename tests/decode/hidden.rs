//! What the schema hides from the model, the model cannot set.

use std::collections::{BTreeMap, BTreeSet};

use anteroom::types::Int;

use crate::support::{Decodable, decodes};

/// Twice, since the decoder remembers the names that it has found declared.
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

/// Whether each passes, after the others have had the chance to be remembered.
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
