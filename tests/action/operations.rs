//! Calls that decode to one value are one operation, and calls that differ are not.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::net::IpAddr;

use anteroom::action::Step;
use anteroom::{Contract, Leniency};

use super::*;

types! {
    #[derive(Eq, Hash, PartialOrd, Ord)]
    enum Level { Low, High }
    #[derive(Eq, Hash)]
    struct Team { members: BTreeSet<IpAddr>, #[serde(skip_serializing_if = "Option::is_none")] note: Option<String> }
    #[derive(Eq, Hash)]
    struct Login { user: String, #[serde(skip_serializing)] password: String }
    struct Flat { #[serde(flatten)] team: Team }
    struct Stops { #[schemars(extend("uniqueItems" = true))] stops: Vec<String> }
    struct OneByOne(#[serde(serialize_with = "one_by_one")] HashSet<u8>);
    struct Iterated(#[serde(serialize_with = "iterated")] HashSet<u8>);
    struct Forward { source_id: String, quote: String, count: Cited<u8> }
    #[serde(untagged)]
    enum Compact { Cents(u64), Euros(#[serde(serialize_with = "without_point")] f64) }
    #[serde(rename_all = "snake_case")]
    enum Call {
        Names(HashSet<String>),
        Numbers(HashSet<i32>),
        Levels(BTreeSet<Level>),
        List(Vec<String>),
        Stops(Stops),
        Host(IpAddr),
        Text(String),
        Team(Team),
        Flat(Flat),
        Teams(HashMap<IpAddr, Vec<HashSet<Team>>>),
        Login(Login),
        Logins(HashSet<Login>),
        OneByOne(OneByOne),
        Iterated(Iterated),
        Quoted(HashSet<Cited<u8>>),
        ByHost(BTreeMap<IpAddr, Cited<u8>>),
        Forward(Forward),
        Single(f32),
        Double(f64),
        Any(Value),
        Compact(Vec<Compact>),
        Price(rust_decimal::Decimal),
    }
    struct Lenient { #[serde(alias = "q")] query: String, #[serde(default)] limit: u8, tags: Option<HashSet<u8>> }
}
open_action!(Call);
contract!(Lenient, const LENIENCY: Leniency = Leniency::OmittedAndAliases;);

fn one_by_one<S: serde::Serializer>(set: &HashSet<u8>, serializer: S) -> Result<S::Ok, S::Error> {
    use serde::ser::SerializeSeq;
    let mut items = serializer.serialize_seq(None)?;
    set.iter().try_for_each(|item| items.serialize_element(item))?;
    items.end()
}

fn iterated<S: serde::Serializer>(set: &HashSet<u8>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(set.iter().copied())
}

fn without_point<S: serde::Serializer>(euros: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u64(*euros as u64)
}

fn derived<C: Contract<Context = ()>>(json: &str) -> Checked<C> {
    let request = Request::new((), Sources::new().user("m", "two cups and three plates"));
    request.check(json).unwrap_or_else(|e| panic!("{json}: {e}")).with_derived_operation("m1")
}

/// `$2` and `$2+` stand for the value 2 with a short and a longer quote, and `$3` for 3.
fn call(kind: &str, json: &str) -> Checked<Call> {
    let cited = |n, quote| json!({"value": n, "source_id": "m", "quote": quote}).to_string();
    let json = json.replace("$2+", &cited(2, "two cups")).replace("$2", &cited(2, "two"));
    derived(&format!(r#"{{"{kind}": {}}}"#, json.replace("$3", &cited(3, "three"))))
}

fn id<C: Contract>(checked: Checked<C>) -> String {
    checked.request().operation().unwrap().into()
}

#[test]
fn calls_that_decode_alike_share_an_id_and_a_receipt() {
    for (kind, a, b) in [
        ("names", r#"["ann","bo","cy","di"]"#, r#"["di","bo","ann","cy"]"#),
        ("numbers", "[-1, 2, 10, 300]", "[300, 10.0, -1, 2]"),
        ("levels", r#"["Low","High"]"#, r#"["High","Low"]"#),
        ("host", r#""::1""#, r#""0:0::1""#),
        ("team", r#"{"members": []}"#, r#"{"note": null, "members": []}"#),
        ("flat", r#"{"members": ["::1"]}"#, r#"{"note": null, "members": ["0::1"]}"#),
        (
            "teams",
            r#"{"::1": [[{"members": ["::2", "::3"]}, {"members": [], "note": "x"}]], "::4": []}"#,
            r#"{"0::4": [], "0::1": [[{"members": [], "note": "x"}, {"members": ["0::3", "::2"], "note": null}]]}"#,
        ),
        ("one_by_one", "[1, 2, 3, 4, 5]", "[5, 3, 1, 2, 4]"),
        ("iterated", "[1, 2, 3, 4, 5]", "[5, 3, 1, 2, 4]"),
        ("quoted", "[$2, $3]", "[$3, $2+]"),
        ("by_host", r#"{"::1": $2}"#, r#"{"0::1": $2+}"#),
        ("single", "0.1", "0.100000001"),
        ("double", "1", "0.99999999999999999"),
    ] {
        for (first, second) in [(a, b), (b, a)] {
            assert_eq!(id(call(kind, first)), id(call(kind, second)), "{first} {second}");
            let authorized = call(kind, first).verify(()).unwrap().authorize(&()).unwrap();
            let decision = authorized.pending_review().approve("ada", &[], at(60)).unwrap();
            let begun = authorized.approve(&decision, at(0)).unwrap().begin(None, (), at(0));
            let Ok(Begin::Execute(permit)) = begun else { panic!() };
            let receipt = Some(restored(&permit.finish("done")));
            let step = call(kind, second).advance(&(), (), receipt, None, at(1));
            assert!(matches!(step, Ok(Step::Replay(_))), "{first} {second}");
        }
    }
    assert_eq!(
        id(derived::<Lenient>(r#"{"q": "rye", "tags": [1, 2, 3]}"#)),
        id(derived::<Lenient>(r#"{"query": "rye", "limit": 0, "tags": [3, 1, 2]}"#))
    );
}

#[test]
fn calls_that_decode_differently_do_not() {
    for (kind, a, b) in [
        ("list", r#"["ann","bo"]"#, r#"["bo","ann"]"#),
        ("stops", r#"{"stops": ["A","B"]}"#, r#"{"stops": ["B","A"]}"#),
        ("text", r#""::1""#, r#""0:0::1""#),
        ("team", r#"{"members": []}"#, r#"{"note": "", "members": []}"#),
        ("login", r#"{"user": "a", "password": "1"}"#, r#"{"user": "a", "password": "2"}"#),
        ("logins", r#"[{"user": "a", "password": "1"}]"#, r#"[{"user": "a", "password": "2"}]"#),
        ("quoted", "[$2]", "[$3]"),
        (
            "forward",
            r#"{"source_id": "a", "quote": "x", "count": $2}"#,
            r#"{"source_id": "a", "quote": "y", "count": $2}"#,
        ),
        ("any", r#"{"note": null}"#, "{}"),
        ("any", "500", "500.0"),
        ("compact", "[5, 5.0]", "[5.0, 5]"),
    ] {
        assert_ne!(id(call(kind, a)), id(call(kind, b)), "{a} {b}");
    }
}

/// Receipts are stored under these ids. Never regenerate them.
#[test]
fn a_call_that_is_sent_as_its_type_writes_it_keeps_its_id() {
    let ids = [
        ("names", r#"["ann","bo"]"#),
        ("numbers", "[-1, 2, 10]"),
        ("levels", r#"["Low","High"]"#),
        ("team", r#"{"members": ["::2", "::10"]}"#),
        ("login", r#"{"user": "a", "password": "1"}"#),
        ("by_host", r#"{"::1": $2}"#),
        ("single", "0.1"),
        ("double", "8"),
        ("double", "8.0"),
        ("double", "-0.0"),
        ("compact", "[5, 5.0]"),
        ("price", r#""12.50""#),
    ]
    .map(|(kind, json)| id(call(kind, json))[5..13].to_owned());
    let released = "a3862d30 6a5b45ce dfd3ed87 b24211d1 c3f4e0ea 436e1847 3ad93b86 1c76a8be 1c76a8be 28d8fc27 f50806a8 d169ad2c";
    assert_eq!(ids.join(" "), released);

    // The id of a `Value` with a whole float holds its numbers as serde_json writes them. With
    // `arbitrary_precision`, that is as their spelling.
    let keeps_spelling =
        serde_json::from_str::<serde_json::Number>("1.00").unwrap().to_string() == "1.00";
    let any = id(call("any", r#"{"b": [1, 1.0], "a": null}"#));
    assert_eq!(&any[5..13], if keeps_spelling { "d80dade8" } else { "5ea02098" });
}
