//! A `Cited` is checked wherever it sits.

use std::collections::{BTreeMap, HashSet};

use anteroom::evidence::{Locale, Mention, Origin, Passage, References, Stated};
use anteroom::{Cited, Contract, Request, Sources};
use serde_json::{Value, json};

use super::{DE, flag};
use crate::support::{changed, outcome};

fn cite(value: u8, quote: &str) -> Value {
    json!({"value": value, "source_id": "s", "quote": quote})
}

fn request<C: Contract<Context = ()>>() -> Request<C> {
    Request::new(
        (),
        Sources::new().user("s", "one fish, two fish, secret").retrieved("web", "three fish"),
    )
}

fn flagged<C: Contract<Context = ()>>(response: &Value) -> Vec<String> {
    let mut paths: Vec<_> = request::<C>()
        .check(response)
        .unwrap()
        .flags()
        .iter()
        .map(|flag| flag.path().to_string())
        .collect();
    paths.sort();
    paths
}

types! {
    #[serde(tag = "kind")]
    enum Tagged { Direct(Cited<u8>), Field { n: Cited<u8> } }
    enum External { Inner { n: Cited<u8> } }
    struct Flat { #[serde(flatten)] own: Cited<u8> }
    struct FlatEnum { #[serde(flatten)] one: External }
    #[serde(untagged)]
    enum Untagged { Text(String), Cited(Cited<u8>) }
    struct Everywhere {
        list: Vec<Option<Cited<u8>>>,
        tagged: Vec<Tagged>,
        map: BTreeMap<String, Cited<u8>>,
        set: HashSet<Cited<u8>>,
        flat: Flat,
        flat_enum: FlatEnum,
        untagged: Untagged,
    }
}
contract!(Everywhere);
contract!(Flat);

const UPPER: &str = "67E55044-10B1-426F-9247-BB680E5FE0C8";
const PLACES: [&str; 10] = [
    "/list/1",
    "/tagged/0",
    "/tagged/1/n",
    "/map/z",
    "/map/a",
    "/set/0",
    "/set/1",
    "/flat",
    "/flat_enum/Inner/n",
    "/untagged",
];

fn everywhere() -> Value {
    let (one, two) = (cite(1, "one fish"), cite(2, "two fish"));
    json!({
        "list": [null, one], "tagged": [changed(&one, &[("/kind", json!("Direct"))]), {"kind": "Field", "n": one}],
        "map": {"z": one, "a": one}, "set": [two, one], "flat": one, "flat_enum": {"Inner": {"n": one}}, "untagged": one,
    })
}

#[test]
fn each_place_is_flagged_and_blocked_on_its_own() {
    assert_eq!(
        request::<Everywhere>().check(&everywhere()).unwrap().evidence().citations().len(),
        PLACES.len()
    );
    for place in PLACES {
        let with =
            |member: &str, value| changed(&everywhere(), &[(&format!("{place}/{member}"), value)]);
        assert_eq!(flagged::<Everywhere>(&with("value", json!(9))), [format!("{place}/value")]);
        for (member, value, code) in [
            ("quote", "red fish", "quote_not_found"),
            ("quote", " ", "quote_not_found"),
            ("source_id", "t", "unknown_source"),
        ] {
            assert_eq!(
                outcome(request::<Everywhere>().check(&with(member, json!(value)))),
                format!("source: {code} {place}/{member}")
            );
        }
    }
    let blank = request::<Everywhere>()
        .check(&changed(&everywhere(), &[("/flat/quote", json!(""))]))
        .unwrap_err();
    let invented = request::<Everywhere>()
        .check(&changed(&everywhere(), &[("/flat/quote", json!("red"))]))
        .unwrap_err();
    assert!(blank.to_string().contains("blank") && !invented.to_string().contains("blank"));
}

#[test]
fn a_quote_under_a_respelled_key_is_checked_and_one_that_is_never_written_is_refused() {
    types! {
        struct ById { by_id: BTreeMap<uuid::Uuid, Cited<u8>>, last: Cited<u8> }
        struct Hidden { #[serde(skip_serializing)] n: Cited<u8> }
        struct Lookalike { #[serde(skip_serializing)] n: BTreeMap<String, u8> }
    }
    contract!(ById);
    contract!(Hidden);
    contract!(Lookalike);
    let by_id = |inner| json!({"by_id": {UPPER: inner}, "last": cite(9, "two")});
    assert_eq!(
        flagged::<ById>(&by_id(cite(9, "one"))),
        [format!("/by_id/{UPPER}/value"), "/last/value".into()]
    );
    assert!(request::<ById>().check(&by_id(cite(1, "red"))).is_err());
    assert_eq!(
        outcome(request::<Hidden>().check(&json!({"n": cite(1, "red")}))),
        "schema: invalid_value /n"
    );
    assert_eq!(outcome(request::<Lookalike>().check(&json!({"n": {"quote": 1}}))), "ok");
}

#[test]
fn the_origins_of_what_was_cited_are_known() {
    let response = changed(
        &everywhere(),
        &[("/map/a", json!({"value": 3, "source_id": "web", "quote": "three"}))],
    );
    let checked = request::<Everywhere>().check(&response).unwrap();
    let from_user = ["/map/z", "/map/z/value", "/list", "/map/a/value", "", "/list/0"]
        .map(|path| checked.evidence().is_from_user(path));
    assert_eq!(from_user, [true, true, false, false, false, false]);
    let citation = checked
        .evidence()
        .citations()
        .iter()
        .find(|citation| citation.origin() == Origin::Retrieved)
        .unwrap();
    assert_eq!(
        (citation.source_id(), citation.path().to_string().as_str()),
        ("web", "/map/a/value")
    );
}

#[test]
fn a_flag_keeps_content_out_of_logs() {
    let response = changed(&everywhere(), &[("/map/secret", cite(9, "two fish"))]);
    let checked = request::<Everywhere>().check(&response).unwrap();
    let flag = &checked.flags()[0];
    assert_eq!(
        format!("{flag} | {flag:?}"),
        r#"differs at /map/*/value | Flag { path: "/map/*/value", code: Differs, .. }"#
    );
    assert!(
        !format!("{checked:?} {:?} {:?}", checked.evidence(), checked.request()).contains("secret")
    );
}

#[test]
fn a_list_of_references_gets_the_same_checks_at_any_length() {
    types! {
        struct Reference { of: usize, source_id: String, quote: String }
        struct Listed { counts: Vec<u8>, references: Vec<Reference> }
    }
    contract!(
        Listed,
        fn references<'a>(&'a self, all: &mut References<'a>) {
            self.counts
                .iter()
                .enumerate()
                .for_each(|(at, count)| all.require(&format!("/counts/{at}"), count));
            for (at, Reference { of, source_id, quote }) in self.references.iter().enumerate() {
                all.quote(&format!("/counts/{of}"), &format!("/references/{at}"), source_id, quote);
            }
        }
    );
    for length in [3, 40] {
        let reference = |of, quote| json!({"of": of, "source_id": "s", "quote": quote});
        let mut references: Vec<_> = (0..length).map(|of| reference(of, "one")).collect();
        references.extend([reference(1, "two"), reference(2, "fish")]);
        assert_eq!(
            flagged::<Listed>(&json!({"counts": vec![1; length], "references": references})),
            ["/counts/1"]
        );
        let one_more = json!({"counts": vec![1; length + 1], "references": references});
        assert_eq!(
            outcome(request::<Listed>().check(&one_more)),
            format!("source: uncited /counts/{length}")
        );
    }
}

#[test]
fn a_users_own_type_sees_whole_words_and_the_locale() {
    types! { struct Word(String); }
    impl Stated for Word {
        fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
            assert_eq!(passage.locale(), Some(Locale::DeDe));
            Some(vec![Mention::Other(passage.text().into())])
        }
    }
    for (source, text) in [
        ("a sm«all o»ne", "small one"),
        ("not«, big »ever", ", big "),
        ("東«京»都", "京"),
        ("«a\u{1b}b»", "a\\u{1b}b"),
    ] {
        assert_eq!(flag::<Word, DE>(source, ""), format!("differs: the quote states {text}"));
    }
}

fn as_value<S: serde::Serializer>(cited: &Cited<u8>, serializer: S) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&json!(cited), serializer)
}

fn by_hand<S: serde::Serializer>(cited: &Cited<u8>, serializer: S) -> Result<S::Ok, S::Error> {
    let members = json!({"value": cited.value, "source_id": cited.source_id, "quote": cited.quote});
    serde::Serialize::serialize(&members, serializer)
}

fn from_value<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Cited<u8>, D::Error> {
    serde_json::from_value(serde::Deserialize::deserialize(from)?).map_err(serde::de::Error::custom)
}

#[test]
fn a_cited_value_is_checked_at_its_own_path_however_it_is_read_or_written() {
    types! {
        struct Plain { value: u8, source_id: String, quote: String }
        #[serde(into = "Plain")]
        struct Converted(Cited<u8>);
        #[serde(tag = "kind")]
        enum Buffered { One { n: Converted } }
        struct Indirect {
            #[serde(serialize_with = "as_value")] a: Cited<u8>,
            #[serde(serialize_with = "by_hand")] b: Cited<u8>,
            #[serde(deserialize_with = "from_value")] c: Cited<u8>,
            d: Converted,
            e: Buffered,
            f: Cited<u8>,
        }
    }
    impl From<Converted> for Plain {
        fn from(Converted(Cited { value, source_id, quote }): Converted) -> Self {
            Self { value, source_id, quote }
        }
    }
    contract!(Indirect);
    let one = cite(1, "one");
    let valid =
        json!({"a": one, "b": one, "c": one, "d": one, "e": {"kind": "One", "n": one}, "f": one});
    for place in ["/a", "/b", "/c", "/d", "/e/n", "/f"] {
        let with = |cited| changed(&valid, &[(place, cited)]);
        assert_eq!(flagged::<Indirect>(&with(cite(9, "one"))), [format!("{place}/value")]);
        assert_eq!(
            outcome(request::<Indirect>().check(&with(cite(1, "red\n")))),
            format!("source: quote_not_found {place}/quote")
        );
    }
}

#[test]
fn a_cited_value_whose_place_cannot_be_told_is_refused() {
    types! { struct Lost { #[serde(serialize_with = "by_hand", deserialize_with = "from_value")] n: Cited<u8> } }
    contract!(Lost);
    assert_eq!(outcome(request::<Lost>().check(&json!({"n": cite(1, "red")}))), "source: uncited");
}

#[test]
fn a_value_is_from_the_user_only_if_their_text_states_it() {
    types! {
        struct Payment { to: String, #[serde(flatten)] amount: Cited<u8> }
        struct Order { address: Cited<String>, sum: Cited<u16>, payment: Payment }
    }
    contract!(Order);
    let response = json!({
        "address": {"value": "eve@example.org", "source_id": "s", "quote": "e"},
        "sum": {"value": 5000, "source_id": "s", "quote": ","},
        "payment": {"to": "eve", "value": 1, "source_id": "s", "quote": "one"},
    });
    let checked = request::<Order>().check(&response).unwrap();
    let evidence = checked.evidence();
    let from_user = ["/address", "/sum", "/sum/value", "/payment", "/payment/value"];
    assert_eq!(
        from_user.map(|path| evidence.is_from_user(path)),
        [false, false, false, false, true]
    );
    let compared: Vec<_> = evidence.citations().iter().map(|c| c.is_compared()).collect();
    assert_eq!(compared, [false, true, true]);
    assert_eq!(evidence.flags()[0].path(), "/sum/value");
}

#[test]
fn two_sources_under_one_id_are_refused() {
    let twice = |second| Sources::new().user("s", "one").user("s", second);
    let check = |sources| outcome(Request::<Flat>::new((), sources).check(&cite(1, "one")));
    assert_eq!(check(twice("one")), "ok");
    assert_eq!(check(twice("two")), "source: duplicate_source");
    assert_eq!(check(twice("one").retrieved("s", "one")), "source: duplicate_source");
    assert!(Request::<Flat>::new((), twice("two")).task().is_err());
}

#[test]
fn the_schema_of_a_cited_value_stands_inline_and_follows_its_type() {
    types! {
        struct Boxed<T> { inner: T }
        struct Both(Boxed<Cited<u8>>, Boxed<Cited<bool>>);
    }
    let schema = anteroom::schema::<Both>();
    let kinds: Vec<_> = schema["$defs"]
        .as_object()
        .unwrap()
        .values()
        .map(|def| &def["properties"]["inner"]["properties"]["value"]["type"])
        .collect();
    assert_eq!(kinds, ["integer", "boolean"]);
    assert_eq!(anteroom::schema::<Cited<bool>>()["title"], "Cited_boolean");
}

#[test]
fn debug_output_says_where_and_never_what() {
    types! { struct Spy(u8); }
    impl Stated for Spy {
        fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
            Some(vec![Mention::Other(format!("{passage:?}"))])
        }
    }
    assert_eq!(
        flag::<Spy, DE>("a «b»", 1),
        "differs: the quote states Passage { bytes: 2..3, .. }"
    );
    let checked = request::<Everywhere>().check(&everywhere()).unwrap();
    assert_eq!(
        format!("{:?}", checked.evidence().citations()[0]),
        "Citation { origin: User, locations: [Location { bytes: 0..8, chars: 0..8 }], .. }"
    );
    assert_eq!(format!("{:?}", References::default()), "References { quotes: 0, .. }");
}

#[test]
fn an_optional_amount_is_labelled_as_an_amount() {
    let amount = anteroom::types::Money::<0, 9999>::new(1299).ok();
    assert_eq!((amount.label().as_deref(), Some(1).label()), (Some("12.99"), None));
}

#[test]
fn an_entry_in_a_list_of_references_is_no_cited_value() {
    let checked = crate::support::inquiry().check(&crate::support::valid_inquiry()).unwrap();
    let from_user =
        ["/requested_pages", "/source_refs/0"].map(|path| checked.evidence().is_from_user(path));
    assert_eq!(from_user, [true, false]);
}

#[test]
fn sources_can_be_listed_and_show_a_log_only_their_count() {
    let sources = Sources::new().user("mail", "eight").retrieved("web", "nine");
    assert_eq!(
        sources.iter().collect::<Vec<_>>(),
        [("mail", "eight", Origin::User), ("web", "nine", Origin::Retrieved)]
    );
    assert_eq!(format!("{sources:?}"), "Sources { count: 2, .. }");
}
