//! A toolbox: dispatch by name, retries among parallel calls, operation ids and parked reviews.

use std::time::{Duration, SystemTime};

use anteroom::action::{Parked, Receipt, Step};
use anteroom::evidence::{Evidence, Source};
use anteroom::provider::{Provider, ToolCall};
use anteroom::tools::{Toolbox, Tools};
use anteroom::{Action, Checked, Cited, Contract, Fault, Findings, Rejection, Sources, Stage};
use serde_json::{Value, json};

/// Looks a page up.
#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Search {
    query: String,
    limit: u8,
}

impl Contract for Search {
    const NAME: &str = "search";
    const VERSION: u32 = 1;
    type Context = ();
}

types! { struct Save { query: String, limit: u8 } }
open_action!(Save);

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Print {
    copies: Cited<u32>,
}

impl Contract for Print {
    const NAME: &str = "print";
    const VERSION: u32 = 1;
    type Context = u32;

    fn rules(&self, most: &u32, findings: &mut Findings) {
        findings.require(
            self.copies.value <= *most,
            "/copies",
            "too_many",
            "expected fewer copies",
        );
    }
}

impl Action for Print {
    type Facts = bool;
    type Principal = str;

    fn verify(&self, _: &u32, _: &bool, _: &mut Findings) {}

    fn authorize(&self, _: &str, _: &bool, _: &Evidence) -> Result<(), Fault> {
        Ok(())
    }

    fn needs_review(&self, is_costly: &bool) -> bool {
        *is_costly
    }
}

anteroom::toolbox! {
    enum Tool for u32 {
        Search(Search),
        /// Prints in black.
        Print(Print),
        /// Prints in colour.
        Colour(Print) as "print_colour" => |most| most / 10,
        /// Saves a search.
        Save(Save) as "save",
    }
}

/// The repaired paths of a call that started afresh.
const AFRESH: &str = r#"[""]"#;

fn toolbox() -> Toolbox<Tool> {
    Toolbox::new("message-1", 100, Sources::new().user("m", "I need eight copies today"))
}

fn save(query: &str, limit: impl Into<Value>) -> ToolCall {
    ToolCall::new("save", None, json!({"query": query, "limit": limit.into()}).to_string())
}

fn print(tool: &str, copies: u32, quote: &str) -> ToolCall {
    ToolCall::new(
        tool,
        None,
        json!({"copies": {"value": copies, "source_id": "m", "quote": quote}}).to_string(),
    )
}

fn printing(tool: Result<Tool, Rejection>) -> Checked<Print> {
    match tool.unwrap() {
        Tool::Print(checked) | Tool::Colour(checked) => checked,
        _ => panic!("expected a print"),
    }
}

/// For each call, the paths that a repair changed, or the first finding's code.
fn turn(tools: &mut Toolbox<Tool>, calls: &[ToolCall]) -> Vec<String> {
    let describe = |(_, verdict): (_, Result<Tool, Rejection>)| match verdict {
        Ok(Tool::Search(checked)) => format!("{:?}", checked.repaired()),
        Ok(Tool::Save(checked)) => format!("{:?}", checked.repaired()),
        Ok(other) => panic!("{other:?}"),
        Err(rejection) => rejection.findings()[0].code().into(),
    };
    tools.check_all(calls).into_iter().map(describe).collect()
}

fn advance(checked: Checked<Print>, is_costly: bool, stored: Option<Receipt>) -> Step<Print> {
    checked.advance("ann", is_costly, stored, None, SystemTime::now()).unwrap()
}

fn parked(tool: &str) -> Parked {
    let Step::Review(parked) =
        advance(printing(toolbox().check(&print(tool, 8, "eight"))), true, None)
    else {
        panic!()
    };
    serde_json::from_value(json!(parked)).unwrap()
}

#[test]
fn tools_are_declared_with_their_names_and_descriptions() {
    let declared = Tool::mcp_declarations().unwrap();
    let named: Vec<_> =
        declared.iter().map(|tool| json!([tool["name"], tool["description"]])).collect();
    assert_eq!(
        json!(named),
        json!([
            ["search", "Looks a page up."],
            ["print", "Prints in black."],
            ["print_colour", "Prints in colour."],
            ["save", "Saves a search."]
        ])
    );
    let gemini = Tool::declarations(Provider::Gemini).unwrap();
    assert_eq!(
        (gemini.len(), &gemini[0]["functionDeclarations"][2]["name"]),
        (1, &json!("print_colour"))
    );
}

#[test]
fn a_call_is_checked_by_its_name_and_with_its_own_context() {
    assert!(matches!(toolbox().check(&print("print", 20, "eight")), Ok(Tool::Print(_))));
    assert_eq!(
        toolbox().check(&print("print_colour", 20, "eight")).unwrap_err().stage(),
        Stage::Business
    );
    let unknown = toolbox().check(&print("burn", 8, "eight")).unwrap_err();
    assert!(unknown.feedback().contains("search, print, print_colour"));
    assert!(!unknown.to_string().contains("burn"));
}

#[test]
fn feedback_names_the_key_that_a_log_hides() {
    let rejection = toolbox()
        .check(&ToolCall::new("search", None, r#"{"query": "", "limit": 1, "page": 2}"#))
        .unwrap_err();
    assert!(rejection.feedback().contains("/page") && !rejection.to_string().contains("/page"));
}

#[test]
fn a_retry_is_held_to_its_own_original_in_any_order() {
    let tools = &mut toolbox();
    assert_eq!(
        turn(tools, &[save("a", "1"), save("b", "2"), save("c", 3)]),
        ["wrong_type", "wrong_type", "[]"]
    );
    assert_eq!(
        turn(tools, &[save("new", 4), save("b", 2), save("a", 1)]),
        [AFRESH, r#"["/limit"]"#, r#"["/limit"]"#]
    );
}

#[test]
fn no_later_call_of_a_refused_tool_goes_unmarked() {
    let tools = &mut toolbox();
    turn(tools, &[save("a", "1")]);
    assert_eq!(turn(tools, &[save("b", 1), save("b", 1)]), ["drifted", AFRESH]);

    let tools = &mut toolbox();
    turn(tools, &[save("a", "1")]);
    assert_eq!(turn(tools, &[save("a", 90)]), [r#"["/limit"]"#]);
    assert_eq!(turn(tools, &[save("a", 90)]), [AFRESH]);

    let tools = &mut toolbox();
    turn(tools, &vec![save("a", "1"); 20]);
    assert!(turn(tools, &vec![save("a", 90); 20]).iter().all(|marks| marks != "[]"));
}

#[test]
fn a_lookup_does_not_drift() {
    let search = |query, limit: Value| {
        ToolCall::new("search", None, json!({"query": query, "limit": limit}).to_string())
    };
    let tools = &mut toolbox();
    assert_eq!(turn(tools, &[search("Oslo", json!("1"))]), ["wrong_type"]);
    assert_eq!(turn(tools, &[search("Rome", json!(1))]), ["[]"]);
}

#[test]
fn a_review_keeps_its_tool_through_a_plain_request() {
    let parked = parked("print_colour");
    let request = anteroom::Request::<Print>::new(100, parked.sources.clone());
    let Step::Review(again) = advance(request.review_again(&parked.review).unwrap(), true, None)
    else {
        panic!()
    };
    assert!(matches!(toolbox().resume(&again), Ok(Tool::Colour(_))));
    assert!(request.with_tool("other").resume(&parked.review).is_err());
}

#[test]
fn a_longer_quote_is_the_same_operation_and_gets_its_receipt() {
    let checked = |tool, copies, quote| printing(toolbox().check(&print(tool, copies, quote)));
    let id = |checked: Checked<Print>| checked.request().operation().unwrap().to_owned();
    let first = id(checked("print", 8, "eight"));
    assert_eq!(first, id(checked("print", 8, "eight copies")));
    assert_ne!(first, id(checked("print", 9, "eight")));
    assert_ne!(first, id(checked("print_colour", 8, "eight")));
    assert_ne!(first, id(checked("print", 8, "eight").with_derived_operation("message-2")));

    let Step::Execute(permit) = advance(checked("print", 8, "eight"), false, None) else {
        panic!()
    };
    let receipt = permit.finish("printed");
    assert!(matches!(
        advance(checked("print", 8, "eight copies"), false, Some(receipt.clone())),
        Step::Replay(_)
    ));
    assert!(checked("print", 8, "eight copies").replay("bob", Some(receipt)).is_err());
}

#[test]
fn a_parked_call_resumes_under_its_tool_after_the_conversation_has_gone_on() {
    let (parked, mut tools) = (parked("print_colour"), toolbox());
    tools.add_source("m2", Source::user("Thanks!"));
    let Tool::Colour(checked) = tools.resume(&parked).unwrap() else { panic!() };
    let decision =
        parked.review.approve("rae", &[], SystemTime::now() + Duration::from_secs(60)).unwrap();
    let step = checked.advance("ann", true, None, Some(&decision), SystemTime::now());
    assert!(matches!(step, Ok(Step::Execute(_))));

    let forged = Parked { sources: tools.sources().clone(), ..parked };
    assert_eq!(tools.resume(&forged).unwrap_err().findings()[0].code(), "stale");
}

#[test]
fn a_stale_proposal_goes_to_review_again_and_the_old_decision_does_not_hold() {
    let parked = parked("print");
    let tools =
        Toolbox::<Tool>::new("", 100, Sources::new().user("m", "I need eight or nine copies"));
    let again = || printing(tools.review_again(&parked.review));
    let Step::Review(renewed) = advance(again(), false, None) else { panic!() };
    assert_eq!(
        (renewed.review.operation(), renewed.review.flags().len()),
        (parked.review.operation(), 1)
    );
    let old = parked.review.approve(
        "rae",
        &["/copies/value"],
        SystemTime::now() + Duration::from_secs(60),
    );
    assert!(again().advance("ann", true, None, Some(&old.unwrap()), SystemTime::now()).is_err());
}
