//! A contract that lets members be left out and takes aliases.

use std::sync::atomic::{AtomicU32, Ordering};

use anteroom::audit::Normalization::{Alias, OmittedMember};
use anteroom::evidence::{Label, Labelled};
use anteroom::page::Page;
use anteroom::provider::{Provider, ToolCall};
use anteroom::repair::Attempt;
use anteroom::testing::Kit;
use anteroom::tools::{Toolbox, Tools};
use anteroom::{Found, Leniency};

use super::*;

struct Tip;
impl Label for Tip {
    const WORDS: &[&str] = &["tip"];
}

fn standard() -> String {
    "standard-post".into()
}

fn next_id() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

fn some<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<Option<u8>>, D::Error> {
    serde::Deserialize::deserialize(from).map(Some)
}

types! {
    struct Ship {
        #[serde(alias = "count")]
        parcels: u8,
        #[serde(default = "standard", alias = "by")]
        service: String,
        note: Option<String>,
    }
    struct Bill { tip: Found<Option<Labelled<u32, Tip>>> }
    struct Stamped { n: u8, #[serde(default = "next_id")] id: u32 }
    struct Patch { #[serde(default, deserialize_with = "some")] age: Option<Option<u8>> }
    #[serde(tag = "op")]
    enum Call { ShipParcels(Ship), Stop }
}
contract!(Ship, const LENIENCY: Leniency = Leniency::OmittedAndAliases;);
contract!(Bill, const LENIENCY: Leniency = Leniency::Omitted;);
contract!(Stamped, const LENIENCY: Leniency = Leniency::Omitted;);
contract!(Patch, const LENIENCY: Leniency = Leniency::Omitted;);
contract!(Call, const LENIENCY: Leniency = Leniency::Omitted;);

impl Action for Ship {
    type Facts = ();
    type Principal = ();
    fn verify(&self, (): &(), (): &(), _: &mut Findings) {}
    fn authorize(&self, (): &(), (): &(), _: &Evidence) -> Result<(), Fault> {
        Ok(())
    }
}

const WHOLE: &str = r#"{"parcels": 2, "service": "standard-post", "note": null}"#;

fn plain<C: anteroom::Contract<Context = ()>>() -> Request<C> {
    Request::new((), Sources::new()).with_operation("op-1")
}

/// The paths that a retry changed, or the code that it was rejected with.
fn retry<C: anteroom::Contract<Context = ()>>(
    first: &str,
    second: &str,
) -> Result<Vec<String>, String> {
    let mut repair = plain::<C>().repair(2);
    assert!(matches!(repair.submit(first), Attempt::Retry(_)));
    match repair.submit(second) {
        Attempt::Checked(checked) => Ok(checked.repaired().iter().map(|p| p.to_string()).collect()),
        Attempt::Rejected(rejection) => Err(rejection.findings()[0].code().into()),
        Attempt::Retry(_) => panic!(),
    }
}

#[test]
fn the_page_and_the_digest_show_what_will_be_executed() {
    let (short, whole) =
        (plain::<Ship>().check(r#"{"count": 2}"#).unwrap(), plain::<Ship>().check(WHOLE).unwrap());
    assert_eq!(short.to_json(), whole.to_json());
    assert_eq!(short.audit().proposal_digest, whole.audit().proposal_digest);
    assert_eq!(short.audit().normalized, [OmittedMember, Alias]);
    assert!(whole.normalized().is_empty());
    let page = Page::review(&short).document();
    assert!(page.contains("standard-post") && page.contains("left out got its default"));
}

#[test]
fn a_stored_review_holds_every_value_and_the_record_of_leniency() {
    let checked = plain::<Ship>().check(r#"{"count": 2}"#).unwrap();
    let pending = restored(&checked.verify(()).unwrap().authorize(&()).unwrap().pending_review());
    assert!(pending.proposal_json().contains("standard-post"));
    let resumed = plain::<Ship>().resume(&pending).unwrap();
    assert_eq!(resumed.normalized(), [OmittedMember, Alias]);
    let decision = pending.approve("ann", &[], at(60)).unwrap();
    let approved = resumed.verify(()).unwrap().authorize(&()).unwrap().approve(&decision, at(1));
    assert_eq!(approved.unwrap().proposal().service, "standard-post");
    assert_eq!(plain::<Ship>().edit(&pending, r#"{"count": 3}"#).unwrap().proposal().parcels, 3);
}

#[test]
fn an_omitted_value_is_checked_as_a_null() {
    let flags = |text: &str, json: &str| {
        let request = Request::<Bill>::new((), Sources::new().retrieved("bill", text));
        let checked = request.check(json).unwrap();
        checked
            .flags()
            .iter()
            .map(|flag| format!("{} {}", flag.path(), flag.message()))
            .collect::<Vec<_>>()
    };
    assert_eq!(flags("Tip: 5", "{}").len(), 1);
    assert_eq!(flags("Tip: 5", "{}"), flags("Tip: 5", r#"{"tip": null}"#));
    assert!(flags("Total: 5", "{}").is_empty());
}

#[test]
fn the_task_requires_only_what_must_be_sent() {
    let task = serde_json::to_value(plain::<Ship>().task().unwrap()).unwrap();
    assert_eq!(task["output_schema"]["required"], json!(["parcels"]));
    assert!(Leniency::Omitted.schema::<Bill>().get("required").is_none());
}

#[test]
fn a_retry_may_spell_out_a_default_or_a_name_and_may_not_change_a_value() {
    let mended = Ok(vec!["/parcels".to_owned()]);
    assert_eq!(retry::<Ship>(r#"{"count": "2"}"#, r#"{"count": 2}"#), mended);
    assert_eq!(retry::<Ship>(r#"{"count": "2"}"#, WHOLE), mended);
    assert_eq!(retry::<Ship>(&WHOLE.replace('2', "\"2\""), r#"{"count": 2}"#), mended);
    assert_eq!(
        retry::<Ship>(r#"{"count": "2", "by": "air"}"#, r#"{"count": 2, "service": "air"}"#),
        mended
    );
    for (first, second) in [
        (r#"{"count": "2"}"#, r#"{"count": 2, "by": "air"}"#),
        (r#"{"count": "2", "by": "air"}"#, r#"{"count": 2}"#),
        (r#"{"count": "2", "by": "air"}"#, r#"{"count": 2, "by": "sea"}"#),
    ] {
        assert_eq!(retry::<Ship>(first, second), Err("drifted".into()), "{first} {second}");
    }
    assert_eq!(retry::<Stamped>(r#"{"n": "2"}"#, r#"{"n": 2}"#), Ok(vec!["/n".into()]));
    let call = r#"{"op": "ShipParcels", "parcels": 2, "note": null}"#;
    assert_eq!(retry::<Call>(&call.replace("ShipParcels", "Ship"), call), Ok(vec!["/op".into()]));
}

#[test]
fn an_omission_never_becomes_an_order_to_clear() {
    assert_eq!(plain::<Patch>().check("{}").unwrap_err().findings()[0].code(), "missing_field");
    assert_eq!(plain::<Patch>().check(r#"{"age": null}"#).unwrap().proposal().age, Some(None));
}

#[test]
fn the_kit_expects_no_refusal_of_what_may_be_left_out() {
    Kit::new(&plain::<Ship>(), r#"{"count": 2}"#).with_cases(8).run().unwrap();
}

anteroom::toolbox! { enum Tool { Ship(Ship) } }

#[test]
fn a_toolbox_declares_and_checks_with_the_contract_s_leniency() {
    let required = json!(["parcels"]);
    assert_eq!(Tool::mcp_declarations().unwrap()[0]["inputSchema"]["required"], required);
    let declared = Tool::declarations(Provider::Anthropic).unwrap();
    assert_eq!(declared[0]["input_schema"]["required"], required);

    let tools = Toolbox::<Tool>::new("message-1", (), Sources::new());
    let operation = |json| {
        let Tool::Ship(checked) = tools.check(&ToolCall::new("test", None, json)).unwrap();
        checked.request().operation().unwrap().to_owned()
    };
    assert_eq!(operation(r#"{"count": 2}"#), operation(WHOLE));
}
