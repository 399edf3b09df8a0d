use anteroom::Stage::*;
use anteroom::action::Verified;
use anteroom::repair::{Attempt, Repair};

use super::*;
use crate::support::{outcome, summary};

#[test]
fn missing_and_forbidden_differ_for_the_operator_only() {
    let missing = checked(2).verify(Facts { exists: false, ..FACTS }).unwrap_err();
    let forbidden = checked(2).verify(FACTS).unwrap().authorize("guest").unwrap_err();
    assert_eq!(
        [summary(&missing), summary(&forbidden)],
        ["reference: no_such_order /order", "authorization: forbidden"]
    );
    assert_eq!(missing.public_message(), forbidden.public_message());
    assert_eq!(
        [missing.audit().passed.pop(), forbidden.audit().passed.pop()],
        [Some(Source), Some(Reference)]
    );
    assert!(missing.audit().facts_digest.is_some() && forbidden.audit().operation.is_some());
}

#[test]
fn authorization_sees_that_a_quote_was_retrieved() {
    let request = Request::new((), Sources::new().retrieved("mail", MAIL)).with_operation("op-1");
    assert_eq!(
        outcome(authorize(request.check(&refund(2)).unwrap(), FACTS)),
        "authorization: forbidden"
    );
}

#[test]
fn an_action_needs_an_operation_id() {
    let receipt = permit(waived(), SMALL).finish(1);
    for request in [about(MAIL), about(MAIL).with_operation("")] {
        let checked = request.check(&refund(2)).unwrap();
        assert_eq!(
            outcome(checked.replay("clerk", Some(receipt.clone()))),
            "execution: no_operation_id"
        );
        assert_eq!(outcome(checked.verify(FACTS)), "execution: no_operation_id");
    }
}

#[test]
fn review_is_required_unless_it_is_waived_and_nothing_overrides_that() {
    let is_reviewed =
        |checked, facts| matches!(authorize(checked, facts).unwrap().route(), Route::Review(_));
    let repaired = |first: &str| {
        let mut repair = request().repair(2);
        assert!(matches!(repair.submit(first), Attempt::Retry(_)));
        let Attempt::Checked(checked) = repair.submit(&refund(2)) else { panic!() };
        checked
    };
    let in_review = authorize(checked(2), SMALL).unwrap().pending_review();
    assert!(is_reviewed(checked(2), FACTS));
    assert!(!is_reviewed(checked(2), SMALL));
    assert!(is_reviewed(checked(3), SMALL));
    assert!(is_reviewed(repaired(&refund("2").to_string()), SMALL));
    assert!(is_reviewed(repaired("Sure!"), SMALL));
    assert!(is_reviewed(request().resume(&in_review).unwrap(), SMALL));
    assert!(is_reviewed(request().edit(&in_review, &refund(2)).unwrap(), SMALL));
}

#[test]
fn a_retry_gets_the_first_receipt_and_another_proposal_a_conflict() {
    let permit = permit(waived(), SMALL);
    assert_eq!((permit.operation(), permit.facts()), ("op-1", &SMALL));
    assert_eq!(
        permit.audit().passed,
        [Input, Parse, Schema, Business, Source, Reference, Authorization, Execution]
    );
    let receipt = restored(&permit.finish("refunded"));
    assert_eq!(
        (receipt.operation(), receipt.result(), receipt.reviewer()),
        ("op-1", &json!("refunded"), None)
    );

    let respelled = r#"{ "items": {"quote": "two\u0020items", "source_id": "mail", "value": 2.0}, "order": "secret-7" }"#;
    let replay = request()
        .check(respelled)
        .unwrap()
        .replay("clerk", Some(receipt.clone()))
        .unwrap()
        .unwrap();
    assert!(replay.receipt == receipt && replay.audit.replayed);
    assert_eq!(checked(2).replay("clerk", None), Ok(None));
    assert_eq!(
        outcome(checked(3).replay("clerk", Some(receipt.clone()))),
        "execution: operation_conflict"
    );
    let other = about(MAIL).with_operation("op-2").check(&refund(2)).unwrap();
    assert_eq!(
        outcome(other.replay("clerk", Some(receipt.clone()))),
        "execution: operation_conflict"
    );

    // Inside the transaction too the receipt comes first, although its effect has moved the facts.
    assert!(
        matches!(waived().begin(Some(receipt.clone()), MOVED, at(9)), Ok(Begin::Replay(r)) if r.receipt == receipt)
    );
    assert_eq!(outcome(waived().begin(None, MOVED, at(9))), "execution: stale");
}

#[test]
fn no_state_or_record_logs_content() {
    let review = pending(3);
    let decision = review.approve("ada", &["/items/value"], at(60)).unwrap();
    let verified = checked(3).verify(FACTS).unwrap();
    let mut logs = vec![
        format!("{verified:?}"),
        format!("{review:?}"),
        format!("{:?}", review.flags()),
        format!("{decision:?}"),
    ];
    let approved = verified.authorize("clerk").unwrap().approve(&decision, at(0)).unwrap();
    logs.push(format!("{approved:?}"));
    let permit = permit(approved, FACTS);
    logs.extend([
        format!("{permit:?}"),
        serde_json::to_string(&permit.audit()).unwrap(),
        format!("{:?}", permit.finish("secret")),
    ]);
    for log in logs {
        assert!(
            !log.is_empty()
                && ["secret", "two", "states"].iter().all(|content| !log.contains(content)),
            "{log}"
        );
    }
    assert_eq!(format!("{:?}", review.flags()), "[PendingFlag { code: Differs, .. }]");
    assert!(format!("{decision:?}").contains("declined: false"));
}

#[test]
fn every_state_can_move_to_another_thread() {
    type States = (
        Request<Refund>,
        Repair<Refund>,
        Checked<Refund>,
        Verified<Refund>,
        Route<Refund>,
        Begin<Refund>,
    );
    let authorized = authorize(checked(2), FACTS).unwrap();
    let moved = std::thread::spawn(move || (authorized, None::<States>)).join().unwrap();
    assert_eq!(moved.0.proposal().items.value.get(), 2);
}
