//! Proposals have one digest exactly when they decode alike.

use std::collections::{BTreeMap, HashSet};

use anteroom::action::Decision;

use super::*;
use crate::support::outcome;

types! {
    #[serde(untagged)]
    enum Amount { Cents(u64), Euros(f64) }
    #[serde(untagged)]
    enum Compact { Cents(u64), Euros(#[serde(serialize_with = "without_point")] f64) }
    #[serde(tag = "kind")]
    enum Size { Box { count: u8, weight: f64 } }
    #[serde(rename_all = "snake_case")]
    enum Order {
        Amount(Amount),
        Compact(Vec<Compact>),
        Any(Value),
        Float(f64),
        Count(u8),
        Tagged(Size),
        Mixed(f64, Amount, HashSet<u8>, BTreeMap<String, u8>),
    }
}
open_action!(Order);

fn without_point<S: serde::Serializer>(euros: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u64(*euros as u64)
}

fn ordering() -> Request<Order> {
    Request::new((), Sources::new()).with_operation("op-1")
}

fn order(kind: &str, json: &str) -> Checked<Order> {
    ordering().check(&format!(r#"{{"{kind}": {json}}}"#)).unwrap()
}

fn authorized(checked: Checked<Order>) -> Authorized<Order> {
    checked.verify(()).unwrap().authorize(&()).unwrap()
}

fn decide(checked: Checked<Order>, decision: &Decision) -> String {
    outcome(authorized(checked).approve(decision, at(0)))
}

#[test]
fn a_decision_holds_for_a_respelling_only_if_that_decodes_alike() {
    let cases = [
        ("amount", "500", "500.0", false),
        ("amount", "500.0", "5e2", true),
        ("compact", "[500]", "[500.0]", false),
        ("compact", "[5, 5.0]", "[5.0, 5]", false),
        ("compact", "[500.0]", "[5e2]", true),
        ("any", "500", "500.0", false),
        ("any", "[1, 1.0]", "[1.0, 1]", false),
        ("any", r#"{"a": 1.0, "b": 2}"#, r#"{"b":2,"a":1.00}"#, true),
        ("float", "0.0", "-0.0", false),
        ("float", "8", "8.0", true),
        ("count", "8", "8.0", true),
        (
            "tagged",
            r#"{"kind":"Box","count":8,"weight":2}"#,
            r#"{"weight":2.0,"count":8.0,"kind":"Box"}"#,
            true,
        ),
        (
            "mixed",
            r#"[8, 5.0, [1,2,3,4,5], {"a":1,"b":2}]"#,
            r#"[8.0, 5.0, [1,2,3,4,5], {"b":2,"a":1}]"#,
            true,
        ),
        ("mixed", "[8.0, 5, [], {}]", "[8, 5.0, [], {}]", false),
    ];
    for (kind, a, b, is_same) in cases {
        assert_eq!(
            order(kind, a).audit().proposal_digest == order(kind, b).audit().proposal_digest,
            is_same,
            "{a} {b}"
        );
        for (seen, sent) in [(a, b), (b, a)] {
            let review = restored(&authorized(order(kind, seen)).pending_review());
            let decision = review.approve("ada", &[], at(60)).unwrap();
            assert_eq!(decide(ordering().resume(&review).unwrap(), &decision), "ok");
            let expected = if is_same { "ok" } else { "review: mismatch" };
            assert_eq!(decide(order(kind, sent), &decision), expected, "{seen} {sent}");
            let receipt = review.decline("ada").decline_receipt();
            let expected =
                if is_same { "review: declined" } else { "execution: operation_conflict" };
            assert_eq!(outcome(order(kind, sent).replay(&(), receipt)), expected);
        }
    }
}

/// Format 1 gave every spelling the digest of the one with integers.
fn old_review(kind: &str, integer: &str, seen: &str) -> PendingReview {
    let mut review = json!(authorized(order(kind, integer)).pending_review());
    review["proposal"] = format!(r#"{{"{kind}": {seen}}}"#).into();
    in_format_1(review)
}

#[test]
fn a_format_1_decision_needs_its_review_where_the_digest_fits_two_proposals() {
    for (seen, amount) in [("500", Amount::Cents(500)), ("500.0", Amount::Euros(500.0))] {
        let review = old_review("amount", "500", seen);
        let decision = restored(&review.approve("ada", &[], at(60)).unwrap());
        let resumed = ordering().resume(&review).unwrap();
        assert_eq!(*resumed.proposal(), Order::Amount(amount));
        assert_eq!(decide(resumed, &decision), "ok");
        for sent in ["500", "500.0"] {
            assert_eq!(decide(order("amount", sent), &decision), "review: mismatch");
            let edited = ordering().edit(&review, &format!(r#"{{"amount": {sent}}}"#)).unwrap();
            assert_eq!(decide(edited, &decision), "review: mismatch");
        }
    }
}

#[test]
fn a_format_1_decision_holds_for_any_spelling_that_cannot_matter() {
    for kind in ["float", "count"] {
        let decision = old_review(kind, "8", "8.0").approve("ada", &[], at(60)).unwrap();
        assert_eq!(["8", "8.0"].map(|sent| decide(order(kind, sent), &decision)), ["ok"; 2]);
    }
}

#[test]
fn a_proposals_json_decodes_to_that_proposal() {
    for (kind, sent, written) in [
        ("amount", "500.0", "500.0"),
        ("amount", "500", "500"),
        ("any", "[1, 1.0]", "[1,1.0]"),
        ("float", "-0.0", "-0.0"),
        ("float", "8.0", "8"),
        ("count", "8.0", "8"),
        ("mixed", r#"[8.0, 5.0, [1.0], {"a": 2.0}]"#, r#"[8,5.0,[1],{"a":2}]"#),
    ] {
        let checked = order(kind, sent);
        assert_eq!(checked.to_json()[kind].to_string(), written);
        assert_eq!(ordering().check(&checked.to_json()).unwrap().proposal(), checked.proposal());
    }
}

#[test]
fn a_retry_may_not_turn_cents_into_euros() {
    use anteroom::repair::Attempt;
    for (first, second, passes) in [("5.0", "5.0", true), ("5", "5.0", false), ("5.0", "5", false)]
    {
        let request = ordering();
        let mut repair = request.repair(2);
        let faulty = repair.submit(&format!(r#"{{"mixed": ["x", {first}, [], {{}}]}}"#));
        assert!(matches!(faulty, Attempt::Retry(_)));
        let retry = repair.submit(&format!(r#"{{"mixed": [1, {second}, [], {{}}]}}"#));
        assert_eq!(matches!(retry, Attempt::Checked(_)), passes, "{first} {second}");
    }
}
