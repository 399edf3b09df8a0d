//! What the results of a conversation's calls support, and what the user chose among them.

use anteroom::action::Parked;
use anteroom::evidence::{Format, Label, Labelled, Origin, Source};
use anteroom::provider::ToolCall;
use anteroom::tools::Toolbox;
use anteroom::types::{Date, Money, Verbatim};
use anteroom::{Contract, Found, Row, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::*;
use crate::support::{Decodable, outcome, read_json};

#[derive(Serialize, Deserialize, JsonSchema)]
struct Holder<T> {
    v: T,
}

impl<T: Decodable> Contract for Holder<T> {
    const NAME: &str = "holder";
    const VERSION: u32 = 1;
    type Context = ();
}

#[derive(Debug)]
struct Price;

impl Label for Price {
    const WORDS: &[&str] = &["price"];
}

types! {
    struct Leg { flight: Found<String>, date: Found<Date> }
    struct Book { leg: Row<Leg> }
    struct Ship { order: u32, note: String }
}
open_action!(Book);
contract!(Ship);

anteroom::toolbox! { enum Tool { Book(Book) as "book", Ship(Ship) as "ship" } }

/// The user's message, and each call's arguments with its result.
fn conversation(message: &str, results: &[(Value, &str)]) -> Toolbox<Tool> {
    let mut tools = Toolbox::<Tool>::new("", (), Sources::new());
    tools.next_message("m", Source::user(message).with_date("2027-05-15".parse().unwrap()));
    for (number, (arguments, result)) in results.iter().enumerate() {
        let call = ToolCall::new("search", None, arguments.to_string());
        tools.add_result(format!("r{number}"), &call, Source::record(*result));
    }
    Toolbox::restore(restored(&tools.save()), ())
}

fn check<T: Decodable>(tools: &Toolbox<Tool>, value: Value) -> Checked<Holder<T>> {
    Request::new((), tools.sources().clone()).check(&json!({"v": value})).unwrap()
}

fn flagged<T: Decodable>(tools: &Toolbox<Tool>, value: Value) -> Vec<String> {
    check::<T>(tools, value).flags().iter().map(|flag| flag.path().to_string()).collect()
}

#[track_caller]
fn assert_echo<T: Decodable>(arguments: Value, result: &str, value: Value) {
    let echoed = check::<T>(&conversation("Hello", &[(arguments, result)]), value.clone());
    assert_eq!(echoed.flags().len(), 1, "{result}");
    assert!(echoed.evidence().origins("/v").is_empty(), "{result}");
    let found = conversation("Hello", &[(json!({"other": "thing"}), result)]);
    assert!(flagged::<T>(&found, value).is_empty(), "{result}");
}

#[test]
fn an_echo_is_no_support() {
    let text = assert_echo::<Found<String>>;
    text(json!({"flight": "HAT999"}), "flight HAT999 not found", json!("HAT999"));
    text(json!({"flight": "hat 999"}), r#"{"error": "no HAT999"}"#, json!("HAT999"));
    text(json!({"legs": [{"id": "HAT999"}]}), r#"{"id": "HAT999"}"#, json!("HAT999"));
    text(json!({"HAT999": 1}), "unknown HAT999", json!("HAT999"));
    text(json!({"q": "who is eve@example.net?"}), "No eve@example.net", json!("eve@example.net"));
    text(json!({"a": "eve", "b": "example.net"}), "No eve@example.net", json!("eve@example.net"));
    assert_echo::<Found<u32>>(json!({"q": "order forty"}), "no order 40", json!(40));
    assert_echo::<Found<Date>>(
        json!({"on": "20 May 2027"}),
        "none on 2027-05-20",
        json!("2027-05-20"),
    );
    assert_echo::<Found<Money<0, 9999>>>(
        json!({"cents": 1250}),
        "refund of $12.50 failed",
        json!(1250),
    );
    assert_echo::<Found<Labelled<u32, Price>>>(json!({"most": 90}), r#"{"price": 90}"#, json!(90));

    let cited = |value: Value, quote| json!({"value": value, "source_id": "r0", "quote": quote});
    assert_echo::<Cited<u32>>(json!({"q": "order 40"}), "no order 40", cited(json!(40), "40"));
    assert_echo::<Cited<Verbatim<String>>>(json!({"id": "h9"}), "no H9", cited(json!("H9"), "H9"));
    assert_echo::<Cited<String>>(
        json!({"n": 40}),
        "no order 40",
        cited(json!("40 are due"), "order"),
    );
}

#[test]
fn an_argument_alone_is_no_support() {
    let tools = conversation("Hello", &[(json!({"flight": "HAT999", "n": 70}), "[]")]);
    assert_eq!(flagged::<Found<String>>(&tools, json!("HAT999")), ["/v"]);
    assert_eq!(flagged::<Found<u8>>(&tools, json!(70)), ["/v"]);
    assert!(check::<Found<u8>>(&tools, json!(71)).evidence().rivals().is_empty());
}

#[test]
fn a_result_supports_all_that_its_call_did_not_hold() {
    let profile = r#"{"id": "mia_li_36", "name": "Mia", "home": "SEA", "born": "2027-05-05"}"#;
    let arguments = json!({"id": "mia_li_36", "city": "Seattle", "on": "2027-05-20"});
    let tools = conversation("I am mia_li_36", &[(arguments, profile)]);
    for (value, origin) in [
        ("Mia", Origin::Record),
        ("SEA", Origin::Record),
        ("2027-05-05", Origin::Record),
        ("mia_li_36", Origin::User),
    ] {
        let checked = check::<Found<String>>(&tools, json!(value));
        assert_eq!((checked.flags(), checked.evidence().origins("/v")), (&[][..], &[origin][..]));
    }
    let quoted =
        json!({"value": "Mia", "source_id": "r0", "quote": r#"{"id": "mia_li_36", "name": "Mia""#});
    assert!(flagged::<Cited<Verbatim<String>>>(&tools, quoted).is_empty());
}

fn leg(flight: &str, day: u8) -> Value {
    json!({"flight": flight, "date": format!("2027-05-{day}")})
}

#[test]
fn a_calls_arguments_join_the_records_of_its_result() {
    let on = |day: u8| json!({"from": "JFK", "date": format!("2027-05-{day}")});
    let mut tools = conversation(
        "Is there HAT777?",
        &[
            (leg("HAT069", 20), r#"{"booked": {"flight": "HAT069", "date": "2027-05-20"}}"#),
            (on(20), r#"[{"flight": "HAT069"}, {"flight": "HAT083"}]"#),
            (on(21), r#"[{"flight": "HAT069"}, {"flight": "HAT100"}]"#),
            (on(22), r#"[{"flight": "HAT200"}]"#),
            (
                on(20),
                r#"[{"flight": "HAT300", "date": "2027-05-20"}, {"flight": "HAT301", "date": "2027-05-21"}]"#,
            ),
            (leg("HAT777", 20), r#"{"error": "no such flight"}"#),
        ],
    );
    tools.add_source("m2", Source::user("So 2027-05-20. And then 2027-05-21."));
    for (flight, day, passes) in [
        ("HAT069", 20, true),
        ("HAT069", 21, true),
        ("HAT083", 20, true),
        ("HAT300", 20, true),
        ("HAT301", 21, true),
        ("HAT083", 21, false),
        ("HAT100", 20, false),
        ("HAT301", 20, false),
        ("HAT200", 22, false),
    ] {
        assert_eq!(
            flagged::<Row<Leg>>(&tools, leg(flight, day)).is_empty(),
            passes,
            "{flight} {day}"
        );
    }
    let checked = check::<Row<Leg>>(&tools, leg("HAT083", 20));
    assert_eq!(checked.evidence().origins("/v/flight"), [Origin::Record]);
    assert_eq!(checked.evidence().origins("/v/date"), [Origin::User]);
    assert!(
        flagged::<Table<Leg>>(&tools, json!([leg("HAT069", 20), leg("HAT083", 20)])).is_empty()
    );
}

#[test]
fn a_result_that_only_repeats_a_row_does_not_tie_it_together() {
    let mut tools =
        conversation("Is there HAT777?", &[(leg("HAT777", 20), r#"{"error": "none"}"#)]);
    tools.add_source("m2", Source::user("I fly on 2027-05-20."));
    assert!(!flagged::<Row<Leg>>(&tools, leg("HAT777", 20)).is_empty());
}

#[test]
fn a_review_is_bound_to_the_calls_of_its_sources() {
    let tools = |day| conversation("Hello", &[(leg("X", day), "[]")]);
    let call = ToolCall::new("book", None, json!({"leg": leg("HAT069", 20)}).to_string());
    let Ok(Tool::Book(book)) = tools(20).check(&call) else { panic!() };
    let review = book.verify_for(&(), ()).unwrap().pending_review();
    let resume = |day| Request::<Book>::new((), tools(day).sources().clone()).resume(&review);
    assert_eq!([outcome(resume(20)), outcome(resume(21))], ["ok", "execution: stale"]);
}

#[test]
fn the_user_chooses_a_record_by_what_sets_it_apart() {
    let profile = r#"{"name": {"first": "Mia"}, "cards": {
        "a": {"id": "card_a", "kind": "credit_card", "brand": "visa", "last": "7334", "month": 2},
        "b": {"id": "card_b", "kind": "credit_card", "brand": "visa", "last": "0518", "plan": "economy"},
        "c": {"id": "card_c", "kind": "gift_card", "left": 250, "plan": "basic_economy", "more": {"from": "2027-03-04"}}
    }}"#;
    let history = r#"{"paid": [{"id": "card_b", "amount": 830}]}"#;
    for (message, chosen) in [
        ("Use the card ending 7334.", "a"),
        ("The one ending in 0518", "b"),
        ("Not 7334, use 0518", "b"),
        ("Use my Gift Card", "c"),
        ("The one with $250 on it", "c"),
        ("The one from March 4, 2027", "c"),
        ("The basic economy one", "c"),
        ("Split it between card_a and 0518", "ab"),
        ("I am Mia. Use my Visa credit card for 2 bags", ""),
        ("It cost $1,250, and then $830", ""),
    ] {
        let tools = conversation(message, &[(json!({}), profile), (json!({}), history)]);
        let is_chosen = |card: &char| {
            let checked = check::<Found<String>>(&tools, json!(format!("card_{card}")));
            checked.evidence().is_chosen_by_user("/v")
        };
        assert_eq!("abcd".chars().filter(is_chosen).collect::<String>(), chosen, "{message}");
    }
}

#[test]
fn only_the_user_chooses_and_only_among_declared_records() {
    for (cards, is_declared) in [
        (Source::record("id,last\ncard_a,7334\ncard_b,5018").with_format(Format::Csv), true),
        (Source::record("| id | last |\n|---|---|\n| card_a | 7334 |\n| card_b | 5018 |"), true),
        (Source::record("card_a 7334 card_b 5018"), false),
    ] {
        let mut tools = conversation("Use 7334", &[(json!({}), "Use 5018")]);
        tools.add_source("cards", cards);
        let is_chosen =
            |id| check::<Found<String>>(&tools, json!(id)).evidence().is_chosen_by_user("/v");
        assert_eq!([is_chosen("card_a"), is_chosen("card_b")], [is_declared, false]);
    }
}

#[test]
fn the_calls_of_one_message_together_use_its_figures() {
    let ship = |order: Value| {
        [ToolCall::new("ship", None, json!({"order": order, "note": "Room 12"}).to_string())]
    };
    let unused =
        |tools: &Toolbox<Tool>| tools.unused_figures().map(|flag| flag.message().to_owned());
    let mut tools = conversation("Ship order 41 to room 12. Ship order 57 too.", &[]);
    tools.check_all(&ship(json!(41)));
    tools.check_all(&ship(json!("57")));
    assert_eq!(unused(&tools).unwrap(), r#"the user also states "57", which no value uses"#);

    tools = Toolbox::restore(restored(&tools.save()), ());
    tools.check_all(&ship(json!(57)));
    assert_eq!(unused(&tools), None);
    tools.next_message("m2", Source::user("And order 41 again."));
    assert_eq!(unused(&tools).unwrap(), r#"the user also states "41", which no value uses"#);
}

#[test]
fn a_source_is_shared_however_many_follow() {
    let mut tools = conversation("Hello", &[]);
    let (before, mut kept) = (tools.sources().text("m").unwrap().as_ptr(), Vec::new());
    for number in 0..3 {
        kept.push(tools.sources().clone());
        tools.add_source(format!("s{number}"), Source::retrieved("More"));
    }
    assert_eq!(tools.sources().text("m").unwrap().as_ptr(), before);
}

#[test]
fn a_figure_is_found_among_many_results_as_among_few() {
    let results: Vec<_> = (100..120)
        .map(|n| format!(r#"{{"seats": {n}, "left": 3, "on": "2027-06-{}"}}"#, n - 90))
        .collect();
    let mut results: Vec<_> = results.iter().map(|result| (json!({}), result.as_str())).collect();
    results.push((json!({}), "Closed on 4 July, open on 2027-07-05 and 2027-07-06"));
    let tools = conversation("Hello", &results);
    for _ in 0..2 {
        assert_eq!(flagged::<Vec<Found<u8>>>(&tools, json!([119, 120])), ["/v/1"]);
        assert_eq!(
            flagged::<Vec<Found<Date>>>(&tools, json!(["2027-06-30", "2027-06-10"])),
            ["/v/0"]
        );
        let partial = check::<Found<Date>>(&tools, json!("2027-07-04"));
        assert_eq!(partial.flags()[0].code(), anteroom::evidence::FlagCode::Ambiguous);
    }
}

/// Never regenerate these fixtures.
#[test]
fn a_stored_result_keeps_its_call_and_its_review_still_holds() {
    let stored =
        ["toolbox", "parked"].map(|name| read_json(&format!("stored/v3/{name}-results.json")));
    let tools = Toolbox::<Tool>::restore(serde_json::from_value(stored[0].clone()).unwrap(), ());
    let parked: Parked = serde_json::from_value(stored[1].clone()).unwrap();
    assert_eq!([json!(tools.save()), json!(parked)], stored);
    assert!(tools.unused_figures().unwrap().message().contains(r#"states "57","#));
    assert_eq!(outcome(tools.resume(&parked)), "ok");
}
