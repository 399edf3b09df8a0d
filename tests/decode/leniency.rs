//! Omitted members and aliases, and that nothing else comes with them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::sync::atomic::{AtomicU32, Ordering};

use anteroom::audit::Normalization::{Alias, OmittedMember};
use anteroom::provider::{Provider, mcp_schema};
use anteroom::{Args, Leniency, Limits};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

const BOTH: Leniency = Leniency::OmittedAndAliases;

macro_rules! types {
    ($($item:item)*) => {$(
        #[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
        $item
    )*};
}

fn ten() -> u32 {
    10
}

fn next_id() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

fn some<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<u8>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

types! {
    struct Search {
        #[serde(alias = "q", alias = "text")]
        query: String,
        site: Option<String>,
        #[serde(default = "ten", alias = "max")]
        #[schemars(range(max = 50))]
        limit: u32,
    }

    #[serde(tag = "op", rename_all = "snake_case")]
    enum Tagged {
        #[serde(alias = "find")]
        Search(Search),
        Stop { reason: Option<String> },
    }

    #[serde(tag = "op", content = "with")]
    enum Adjacent { #[serde(alias = "find")] Search(Search), Stop }

    enum External { #[serde(alias = "find")] Search(Search), #[serde(alias = "halt")] Stop }

    #[serde(untagged)]
    enum Untagged { Page { page: u8, size: Option<u8> }, Search(Search) }

    struct Flat { id: u8, #[serde(flatten)] search: Search, #[serde(flatten)] rest: BTreeMap<String, u8> }

    struct Node { #[serde(alias = "kids", default)] children: Vec<Node>, name: Option<String> }

    enum Role { User, #[serde(other)] Admin }

    struct Hidden { note: Option<u8>, #[serde(default, alias = "ok")] #[schemars(skip)] approved: bool }

    struct Stamped { #[serde(default = "next_id")] id: u32 }

    struct Patch { #[serde(default, deserialize_with = "some")] age: Option<Option<u8>> }

    struct Paged { #[serde(default)] #[schemars(range(min = 1))] page: u8 }
}

#[track_caller]
fn reads_as_serde<T>(json: &str)
where
    T: Serialize + DeserializeOwned + JsonSchema + PartialEq + Debug + 'static,
{
    assert!(anteroom::decode::<T>(json.as_bytes()).is_err(), "strict takes {json}");
    let decoded = BOTH.decode::<T>(json.as_bytes()).unwrap();
    assert_eq!(decoded.value, serde_json::from_str::<T>(json).unwrap());
    assert!(!decoded.normalized.is_empty());
}

#[track_caller]
fn faults<T: Serialize + DeserializeOwned + JsonSchema + 'static>(json: &str) -> Vec<String> {
    let rejection = BOTH.decode::<T>(json.as_bytes()).unwrap_err();
    rejection.findings().iter().map(|f| format!("{} {}", f.code(), f.path())).collect()
}

#[test]
fn each_leniency_allows_only_its_own_step_and_records_it() {
    let responses: [(&str, &[_]); 4] = [
        (r#"{"query": "rye", "site": null, "limit": 10}"#, &[]),
        (r#"{"query": "rye"}"#, &[OmittedMember]),
        (r#"{"q": "rye", "site": null, "max": 10}"#, &[Alias]),
        (r#"{"text": "rye"}"#, &[OmittedMember, Alias]),
    ];
    let leniencies = [Leniency::Strict, Leniency::Omitted, Leniency::Aliases, BOTH];
    for (leniency, (_, allowed)) in leniencies.into_iter().zip(responses) {
        for (json, needed) in responses {
            let got = leniency.decode::<Search>(json.as_bytes()).ok();
            let due = needed.iter().all(|step| allowed.contains(step)).then_some((10, needed));
            assert_eq!(got.map(|d| (d.value.limit, d.normalized)), due, "{leniency:?} {json}");
        }
    }
}

#[test]
fn every_form_of_type_gets_what_serde_reads() {
    reads_as_serde::<Tagged>(r#"{"q": "a \"1\" \\", "op": "search", "max": 7}"#);
    reads_as_serde::<Tagged>(r#"{"op": "find", "q": "a"}"#);
    reads_as_serde::<Tagged>(r#"{"op": "stop"}"#);
    reads_as_serde::<Adjacent>(r#"{"with": {"q": "a"}, "op": "find"}"#);
    reads_as_serde::<Vec<External>>(r#"["halt", {"find": {"q": "a"}}, {"Search": {"text": "b"}}]"#);
    reads_as_serde::<Vec<Untagged>>(r#"[{"page": 1}, {"q": "a"}]"#);
    reads_as_serde::<Flat>(r#"{"other": 2, "q": "a", "id": 1}"#);
    reads_as_serde::<Node>(r#"{"kids": [{}, {"kids": [{"name": "a"}]}]}"#);
    reads_as_serde::<(bool, Option<Search>)>(r#"[true, {"q": "a"}]"#);
    reads_as_serde::<BTreeMap<u8, Search>>(r#"{"2": {"q": "b", "max": 3}, "1": {"q": "a"}}"#);
    reads_as_serde::<BTreeSet<Search>>(r#"[{"q": "b"}, {"q": "a", "limit": 3}]"#);
    reads_as_serde::<Hidden>("{}");
    reads_as_serde::<Patch>("{}");
}

#[test]
fn nothing_else_becomes_lenient() {
    let cases = [
        (r#"{"q": "a", "role": "admin"}"#, "unknown_field /role"),
        (r#"{"qeury": "a", "query": "a"}"#, "unknown_field /qeury"),
        (r#"{"q": "a", "query": "b"}"#, "unknown_field /q"),
        (r#"{"query": "a", "q": "a"}"#, "unknown_field /q"),
        (r#"{"q": "a", "q": "b"}"#, "duplicate_key /q"),
        (r#"{"q": "a", "max": 51}"#, "invalid_value /limit"),
        (r#"{"max": "5", "q": "a"}"#, "wrong_type /limit"),
        (r#"{"q": "a", "limit": null}"#, "wrong_type /limit"),
        (r#"{"q": "a", "limit": 0.99999999999999999}"#, "wrong_type /limit"),
        ("{}", "missing_field /query"),
        (r#"["a"]"#, "wrong_type "),
    ];
    for (json, fault) in cases {
        assert_eq!(faults::<Search>(json), [fault], "{json}");
    }
    assert_eq!(faults::<Search>(r#"{"q": "a", "text": "b"}"#), ["unknown_field /text"]);
    assert_eq!(faults::<Role>(r#""root""#), ["invalid_value "]);
    assert_eq!(faults::<Hidden>(r#"{"ok": true}"#), ["unknown_field /ok"]);
    assert_eq!(faults::<Hidden>(r#"{"approved": true}"#), ["unknown_field /approved"]);
    assert_eq!(faults::<Paged>("{}"), ["invalid_value /page"]);
    assert!(!faults::<Flat>(r#"{"id": 1, "query": "a", "max": 2, "limit": 3}"#).is_empty());
}

#[test]
fn a_whole_float_is_still_an_integer() {
    assert_eq!(BOTH.decode::<Search>(br#"{"q": "a", "max": 0.8e1}"#).unwrap().value.limit, 8);
}

#[test]
fn a_computed_default_is_computed_for_each_member() {
    let ids = || BOTH.decode::<Vec<Stamped>>(b"[{}, {}]").unwrap().value;
    assert_eq!(ids().into_iter().chain(ids()).collect::<BTreeSet<_>>().len(), 4);
}

#[test]
fn the_size_limit_holds_with_the_defaults_filled_in() {
    let limits = Limits::DEFAULT.with_max_bytes(100);
    for json in ["[{},{},{},{},{},{},{},{}]", "[{},{},{},{},{},{},{},{},7]"] {
        let rejection = BOTH.decode_within::<Vec<Node>>(json.as_bytes(), &limits).unwrap_err();
        assert_eq!(rejection.findings()[0].code(), "too_large");
    }
}

#[test]
fn schema_and_decoder_agree_on_every_choice_of_members() {
    let whole = json!({"op": "search", "query": "a", "site": "b", "limit": 5, "reason": "c"});
    let schemas = [
        BOTH.schema::<Tagged>(),
        schemars::schema_for!(Args<Tagged>).to_value(),
        mcp_schema::<Args<Tagged>>().unwrap(),
    ];
    for schema in schemas {
        let validator = jsonschema::validator_for(&schema).unwrap();
        for choice in 0..32 {
            let members = whole.as_object().unwrap().clone().into_iter().enumerate();
            let chosen = members.filter(|(at, _)| choice >> at & 1 == 1).map(|(_, member)| member);
            let json = Value::Object(chosen.collect());
            assert_eq!(
                validator.is_valid(&json),
                BOTH.decode_value::<Tagged>(&json).is_ok(),
                "{json}"
            );
        }
    }
}

#[test]
fn each_provider_requires_as_little_as_it_can() {
    let required =
        |provider: Provider| provider.schema::<Args<Search>>().unwrap()["required"].clone();
    for provider in [Provider::Anthropic, Provider::Gemini, Provider::Ollama] {
        assert_eq!(required(provider), json!(["query"]));
    }
    assert_eq!(required(Provider::OpenAi), json!(["query", "site", "limit"]));
}

#[test]
fn args_have_an_object_at_the_root_and_keep_their_definitions() {
    assert_eq!(schemars::schema_for!(Args<Tagged>).get("type").unwrap(), "object");
    let schema = schemars::schema_for!(Args<BTreeMap<String, Node>>).to_value();
    let validator = jsonschema::validator_for(&schema).unwrap();
    assert!(validator.is_valid(&json!({"a": {"children": [{}]}})));
    assert!(!validator.is_valid(&json!({"a": {"children": [{"age": 1}]}})));
}

#[test]
fn the_error_of_args_is_the_feedback() {
    for json in [r#"{"q": "a", "limt": 5}"#, r#"{"q": "a", "q": "b"}"#] {
        let error = serde_json::from_str::<Args<Search>>(json).unwrap_err();
        assert_eq!(
            error.to_string(),
            BOTH.decode::<Search>(json.as_bytes()).unwrap_err().feedback()
        );
    }
    let args: Args<Search> = serde_json::from_value(json!({"q": "secret"})).unwrap();
    assert_eq!((args.limit, args.normalized), (10, &[OmittedMember, Alias][..]));
    assert!(!format!("{args:?}").contains("secret"));
}

/// The clean-ups that existing tools have.
mod blanks {
    use anteroom::audit::Normalization::BlankAsNone;

    use super::*;
    use crate::support::outcome;

    fn optional<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
        Ok(Option::<String>::deserialize(from)?.filter(|it| !["", "null"].contains(&it.trim())))
    }

    /// It cannot read a null.
    fn from_string<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
        Ok(Some(String::deserialize(from)?).filter(|text| !text.is_empty()))
    }

    fn list<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Vec<u8>>, D::Error> {
        Ok(serde_json::from_value(Value::deserialize(from)?).ok())
    }

    fn clamped<'de, D: Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
        u8::deserialize(from).map(|n| n.min(50))
    }

    types! {
        #[derive(Default)]
        #[serde(default)]
        struct Build {
            #[serde(deserialize_with = "optional")]
            #[schemars(length(min = 2))]
            package: Option<String>,
            #[serde(deserialize_with = "from_string")]
            target: Option<String>,
            #[serde(deserialize_with = "list", alias = "ids")]
            features: Option<Vec<u8>>,
            #[serde(deserialize_with = "clamped")]
            #[schemars(range(max = 90))]
            jobs: u8,
            note: Option<String>,
            #[schemars(range(max = 3))]
            level: u8,
            steps: Vec<Build>,
        }
    }

    #[test]
    fn a_blank_that_the_type_reads_as_none_is_accepted_and_recorded() {
        for (json, steps) in [
            (r#"{"package": ""}"#, &[OmittedMember, BlankAsNone][..]),
            (r#"{"package": " ", "target": "x", "note": ""}"#, &[OmittedMember, BlankAsNone]),
            (r#"{"target": "", "ids": ""}"#, &[OmittedMember, Alias, BlankAsNone]),
            (r#"{"steps": [{"package": "", "target": ""}]}"#, &[OmittedMember, BlankAsNone]),
            (r#"{"note": ""}"#, &[OmittedMember]),
        ] {
            let args: Args<Build> = serde_json::from_str(json).unwrap();
            assert_eq!((args.value, args.normalized), (serde_json::from_str(json).unwrap(), steps));
        }
    }

    #[test]
    fn nothing_else_passes_beside_it() {
        for json in [
            r#"{"package": "null"}"#,
            r#"{"package": "", "level": 4}"#,
            r#"{"target": "", "other": 1}"#,
            r#"{"target": "", "jobs": 80}"#,
            r#"{"target": "", "features": "x"}"#,
        ] {
            assert!(outcome(BOTH.decode::<Build>(json.as_bytes())).starts_with("schema"), "{json}");
        }
    }

    #[test]
    fn a_conversion_that_is_refused_says_what_to_send() {
        types! {
            struct Package { #[serde(deserialize_with = "optional")] name: Option<String> }
            struct Jobs { #[serde(deserialize_with = "clamped")] jobs: u8 }
        }
        let none = "; send a string or null, exactly as it is to be used; for no value, write null";
        for (rejection, advice) in [
            (anteroom::decode::<Package>(br#"{"name": ""}"#).unwrap_err(), none),
            (BOTH.decode::<Package>(br#"{"name": "null"}"#).unwrap_err(), none),
            (
                BOTH.decode::<Jobs>(br#"{"jobs": 80}"#).unwrap_err(),
                "; send an integer from 0 to 255,",
            ),
        ] {
            assert!(rejection.feedback().contains(advice), "{rejection}");
        }
    }
}
