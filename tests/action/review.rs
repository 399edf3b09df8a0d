use anteroom::Stage;
use anteroom::action::Decision;
use anteroom::provider::Provider;
use anteroom::repair::Attempt;

use super::*;
use crate::support::{changed, outcome};

fn decide(
    checked: Checked<Refund>,
    facts: Facts,
    decision: &Decision,
    now: u64,
) -> Result<Approved<Refund>, Rejection> {
    authorize(checked, facts)?.approve(&restored(decision), at(now))
}

#[test]
fn an_approval_survives_a_restart_and_ends_in_a_receipt() {
    let review = restored(&pending(2));
    assert_eq!((review.operation(), review.proposal_json()), ("op-1", &*refund(2).to_string()));
    let decision = review.approve("ada", &[], at(60)).unwrap();
    let permit =
        permit(decide(about(MAIL).resume(&review).unwrap(), FACTS, &decision, 0).unwrap(), FACTS);
    assert!(permit.audit().passed.ends_with(&[
        Stage::Authorization,
        Stage::Review,
        Stage::Execution
    ]));
    assert_eq!(permit.finish(()).reviewer(), Some("ada"));
}

#[test]
fn a_decision_holds_for_nothing_else() {
    let decision = pending(2).approve("ada", &[], at(60)).unwrap();
    let under = |request: Request<Refund>| request.check(&refund(2)).unwrap();
    let relabelled = |origin: fn(Sources, &'static str, &'static str) -> Sources| {
        under(
            Request::new((), origin(Sources::new().user("mail", MAIL), "page", "text"))
                .with_operation("op-1"),
        )
    };
    let cases = [
        (decide(checked(2), FACTS, &decision, 59), "ok"),
        (decide(checked(2), FACTS, &decision, 60), "review: expired"),
        (decide(checked(2), FACTS, &pending(2).decline("ada"), 0), "review: declined"),
        (decide(checked(3), FACTS, &decision, 0), "review: mismatch"),
        (
            decide(under(about(MAIL).with_operation("op-2")), FACTS, &decision, 0),
            "review: mismatch",
        ),
        (
            decide(under(about("Not two items!").with_operation("op-1")), FACTS, &decision, 0),
            "execution: stale",
        ),
        (decide(checked(2), MOVED, &decision, 0), "execution: stale"),
    ];
    for (result, expected) in cases {
        assert_eq!(outcome(result), expected);
    }
    let as_user = authorize(relabelled(Sources::user), FACTS)
        .unwrap()
        .pending_review()
        .approve("ada", &[], at(60))
        .unwrap();
    assert_eq!(
        outcome(decide(relabelled(Sources::retrieved), FACTS, &as_user, 0)),
        "execution: stale"
    );
    for (path, value) in
        [("/binding/subject/version", json!(2)), ("/binding/subject/contract", json!("other"))]
    {
        let other = |record: Value| changed(&record, &[(path, value.clone())]);
        assert_eq!(
            outcome(decide(
                checked(2),
                FACTS,
                &serde_json::from_value(other(json!(decision))).unwrap(),
                0
            )),
            "review: mismatch"
        );
        assert_eq!(
            outcome(request().resume(&serde_json::from_value(other(json!(pending(2)))).unwrap())),
            "review: mismatch"
        );
    }
}

#[test]
fn a_review_and_its_decision_hold_for_one_origin_locale_date_and_offset() {
    use anteroom::evidence::{Locale, Source};
    let dated = |day: &str| Source::user(MAIL).with_date(day.parse().unwrap());
    let requests = [
        Source::user(MAIL),
        Source::user(MAIL).with_locale(Locale::EnGb),
        Source::user(MAIL).with_locale(Locale::EnUs),
        dated("2027-01-14"),
        dated("2027-01-15"),
        dated("2027-01-15").with_locale(Locale::EnGb),
        dated("2027-01-15").with_offset("+01:00".parse().unwrap()),
        dated("2027-01-15").with_offset("+02:00".parse().unwrap()),
    ]
    .map(|mail| Sources::new().with("mail", mail))
    .into_iter()
    .flat_map(|mail| [mail.clone().record("order", "7"), mail.retrieved("order", "7")])
    .map(|sources| Request::<Refund>::new((), sources).with_operation("op-1"))
    .collect::<Vec<_>>();
    for (i, then) in requests.iter().enumerate() {
        let review = authorize(then.check(&refund(2)).unwrap(), FACTS).unwrap().pending_review();
        let decision = review.approve("ada", &[], at(60)).unwrap();
        for (j, now) in requests.iter().enumerate() {
            let expected = if i == j { "ok" } else { "execution: stale" };
            assert_eq!(outcome(now.resume(&restored(&review))), expected, "{i}, {j}");
            let checked = now.check(&refund(2)).unwrap();
            assert_eq!(outcome(decide(checked, FACTS, &decision, 0)), expected, "{i}, {j}");
        }
    }
}

#[test]
fn an_approval_can_expire_before_the_transaction() {
    let approved =
        decide(checked(2), FACTS, &pending(2).approve("ada", &[], at(60)).unwrap(), 0).unwrap();
    let rejection = approved.begin(None, FACTS, at(61)).unwrap_err();
    assert_eq!(
        (rejection.findings()[0].code(), rejection.audit().passed.pop()),
        ("expired", Some(Stage::Authorization))
    );
}

#[test]
fn each_flag_must_be_acknowledged_and_cannot_be_edited_out_of_storage() {
    let review = restored(&pending(3));
    assert_eq!(
        (&*review.flags()[0].path, &*review.flags()[0].message),
        ("/items/value", "the quote states 2")
    );
    let unacknowledged = "review: unacknowledged_flag /items/value";
    assert_eq!(outcome(review.approve("ada", &["/order"], at(60))), unacknowledged);
    assert_eq!(
        outcome(decide(
            checked(3),
            FACTS,
            &review.approve("ada", &["/items/value"], at(60)).unwrap(),
            0
        )),
        "ok"
    );

    let stripped: PendingReview =
        serde_json::from_value(changed(&json!(review), &[("/flags", json!([]))])).unwrap();
    let decision = stripped.approve("ada", &[], at(60)).unwrap();
    assert_eq!(
        outcome(decide(request().resume(&stripped).unwrap(), FACTS, &decision, 0)),
        unacknowledged
    );
}

#[test]
fn resuming_checks_everything_again() {
    let review = pending(2);
    let with_proposal = |value: Value| {
        serde_json::from_value(changed(&json!(review), &[("/proposal", json!(value.to_string()))]))
            .unwrap()
    };
    assert_eq!(outcome(about("Two items, no, none.").resume(&review)), "execution: stale");
    assert_eq!(outcome(about(MAIL).with_operation("op-2").resume(&review)), "review: mismatch");
    assert_eq!(outcome(request().resume(&with_proposal(refund(3)))), "review: mismatch");
    assert_eq!(
        outcome(request().resume(&with_proposal(refund(0)))),
        "schema: invalid_value /items/value"
    );
    assert_eq!(outcome(request().resume(&review).unwrap().verify(MOVED)), "execution: stale");
}

#[test]
fn the_way_to_a_review_survives_with_it() {
    let body = |value: Value| {
        let content =
            format!("```\n{}\n```", changed(&value, &[("/items/quote", json!("two\nitems"))]));
        json!({"done": true, "done_reason": "stop", "message": {"content": content}}).to_string()
    };
    let mut repair = request().with_unwrap(true).with_fold_quotes(true).repair(2);
    assert!(matches!(
        repair.submit(anteroom::Response::body(Provider::Ollama, &body(refund("2")))),
        Attempt::Retry(_)
    ));
    let Attempt::Checked(first) =
        repair.submit(anteroom::Response::body(Provider::Ollama, &body(refund(2))))
    else {
        panic!()
    };
    let audit = first.audit();
    assert_eq!(
        (audit.attempt, &*audit.repaired, audit.normalized.len()),
        (2, &["/items/value".to_owned()][..], 2)
    );
    let review = restored(&authorize(first, FACTS).unwrap().pending_review());
    assert_eq!(about(MAIL).resume(&review).unwrap().audit(), audit);
    assert_eq!(review.audit().passed.last(), Some(&Stage::Authorization));
}

#[test]
fn an_edit_is_a_new_proposal_and_is_what_gets_adopted() {
    let review = pending(3);
    let invented = changed(&refund(2), &[("/items/quote", json!("two\nitems"))]);
    assert_eq!(outcome(request().edit(&review, &invented)), "source: quote_not_found /items/quote");
    assert!(request().edit(&review, &invented).unwrap_err().audit().edited);
    assert_eq!(outcome(about("two items").edit(&review, &refund(2))), "execution: stale");
    let edited = || request().edit(&review, &refund(2)).unwrap();
    assert_eq!(
        outcome(decide(
            edited(),
            FACTS,
            &review.approve("ada", &["/items/value"], at(60)).unwrap(),
            0
        )),
        "review: mismatch"
    );

    let own_review = restored(&authorize(edited(), FACTS).unwrap().pending_review());
    assert_eq!(
        [own_review.digest() == review.digest(), own_review.digest() == pending(2).digest()],
        [false, true]
    );
    let decision = own_review.approve("ada", &[], at(60)).unwrap();
    let permit =
        permit(decide(request().resume(&own_review).unwrap(), FACTS, &decision, 0).unwrap(), FACTS);
    assert_eq!((permit.proposal().items.value.get(), permit.audit().edited), (2, true));
}
