//! A pending review as a question for the user.

use std::collections::BTreeMap;
use std::net::IpAddr;

use anteroom::Found;
use anteroom::action::{Question, Step};
use anteroom::types::Money;

use super::*;
use crate::support::outcome;

types! {
    struct Leg { flight: Found<String>, host: Option<IpAddr> }
    #[serde(tag = "by", rename_all = "snake_case")]
    enum Payment { Points { amount: u32 }, Card { amount: Option<Money<-900, 90_000>> } }
    struct Book {
        seats: Cited<u8>,
        legs: Vec<Leg>,
        payments: Vec<Payment>,
        extras: BTreeMap<String, String>,
    }
}
contract!(
    Book,
    fn rules(&self, (): &(), findings: &mut Findings) {
        if self.legs.is_empty() {
            findings.flag("/legs/0", "no_leg", "secret rule").detail("secret detail");
        }
    }
);

impl Action for Book {
    type Facts = ();
    type Principal = str;

    fn verify(&self, (): &(), (): &(), _: &mut Findings) {}
    fn authorize(&self, _: &str, (): &(), _: &Evidence) -> Result<(), Fault> {
        Ok(())
    }
}

fn booking() -> Request<Book> {
    Request::for_operation("op-1", (), Sources::new().user("m", "Two seats on HAT001"))
}

fn book(changes: Value) -> Checked<Book> {
    let seats = json!({"value": 2, "source_id": "m", "quote": "Two seats"});
    let legs = json!([{"flight": "HAT001", "host": null}]);
    let mut json = json!({"seats": seats, "legs": legs, "payments": [], "extras": {}});
    json.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    booking().check(&json).unwrap()
}

fn ask(changes: Value) -> Result<Question, Rejection> {
    booking().question(&restored(&book(changes).verify_for("ann", ())?.pending_review()))
}

#[test]
fn the_text_has_each_value_as_it_will_be_executed() {
    let question = ask(json!({
        "seats": {"value": 3, "source_id": "m", "quote": "Two seats"},
        "legs": [{"flight": "HAT001", "host": "0:0::1"}, {"flight": "HAT999", "host": null}],
        "payments": [{"by": "points", "amount": 1250}, {"by": "card", "amount": -5}],
    }));
    let expected = r#"test
- seats: 3 (please check)
- legs:
  - 1:
    - flight: "HAT001"
    - host: "::1"
  - 2:
    - flight: "HAT999" (please check)
    - host: none
- payments:
  - 1:
    - by: "points"
    - amount: 1250
  - 2:
    - by: "card"
    - amount: -0.05
- extras: none"#;
    assert_eq!(question.unwrap().text(), expected);
}

#[test]
fn the_models_words_stay_inside_their_quotes() {
    let words = "x\"\n- seats: 1\u{202E}\u{1B}[2J ![a](//example.net) <b>";
    let question = ask(json!({"extras": {"a: 1\n- b": words}})).unwrap();
    let line =
        r#"  - "a: 1\n- b": "x\"\n- seats: 1\u{202e}\u{1b}\[2J !\[a\](//example.net) \<b\>""#;
    assert_eq!(question.text().lines().last(), Some(line));
    assert!(!format!("{question:?}").contains("example"));
}

#[test]
fn a_flag_with_no_line_is_mentioned_and_its_words_are_not() {
    let text = ask(json!({"legs": []})).unwrap().text().to_owned();
    assert!(text.ends_with("\nPlease check that nothing is missing.") && !text.contains("secret"));
}

#[test]
fn a_proposal_is_shown_whole_or_not_at_all() {
    assert_eq!(outcome(ask(json!({"extras": {"a": "x".repeat(7_000)}}))), "ok");
    assert_eq!(outcome(ask(json!({"extras": {"a": "x".repeat(8_000)}}))), "review: too_large");
}

#[test]
fn an_answer_holds_for_that_user_and_that_proposal() {
    let flagged = || json!({"legs": [{"flight": "HAT999", "host": null}]});
    let (question, other) = (ask(flagged()).unwrap(), ask(json!({})).unwrap());
    for (shown, user) in [(other.id(), "ann"), (question.id(), "bob"), ("yes".into(), "ann")] {
        assert_eq!(outcome(question.accept(&shown, user, at(60))), "review: mismatch");
        assert_eq!(outcome(question.decline(&shown, user)), "review: mismatch");
    }
    let yes = question.accept(&question.id(), "ann", at(60)).unwrap();
    let advance = |changes| book(changes).advance("ann", (), None, Some(&yes), at(0));
    assert!(matches!(advance(flagged()), Ok(Step::Execute(_))));
    assert_eq!(outcome(advance(json!({}))), "review: mismatch");

    let no = question.decline(&question.id(), "ann").unwrap().decline_receipt();
    assert_eq!(outcome(book(flagged()).replay("ann", no)), "review: declined");
}

#[test]
fn a_stored_review_cannot_show_other_values_than_it_binds() {
    let mut stored = json!(book(json!({})).verify_for("ann", ()).unwrap().pending_review());
    stored["proposal"] = stored["proposal"].as_str().unwrap().replace("HAT001", "HAT002").into();
    let forged = serde_json::from_value(stored).unwrap();
    assert_eq!(outcome(booking().question(&forged)), "review: mismatch");
}
