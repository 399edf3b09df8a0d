//! What a proposal had to be reviewed for is still there when it comes back.

use anteroom::repair::Attempt;

use super::*;
use crate::support::{changed, outcome};

types! {
    struct Line { name: String, count: u8 }
    struct Basket { note: String, lines: Vec<Line> }
    struct Return { order: String, items: Cited<u8> }
}
open_action!(Basket);
open_action!(Return);

fn basket(note: &str, lines: &[(&str, u8)]) -> Value {
    let lines: Vec<_> =
        lines.iter().map(|(name, count)| json!({"name": name, "count": count})).collect();
    json!({"note": note, "lines": lines})
}

fn review_of(checked: Checked<Basket>) -> PendingReview {
    restored(&checked.verify(()).unwrap().authorize(&()).unwrap().pending_review())
}

#[test]
fn an_edit_keeps_the_repaired_mark_of_what_it_left_alone() {
    let request = Request::<Basket>::new((), Sources::new()).with_operation("op-1");
    let good = basket("hi", &[("rye", 1), ("oat", 2)]);
    let mut repair = request.repair(2);
    let faulty = changed(&good, &[("/note", json!(1)), ("/lines/1/count", json!("x"))]);
    assert!(matches!(repair.submit(&faulty), Attempt::Retry(_)));
    let Attempt::Checked(checked) = repair.submit(&good) else { panic!() };
    let review = review_of(checked);
    let marks = |review: &PendingReview, edit: &Value| {
        let edited = review_of(request.edit(review, edit).unwrap());
        request.resume(&edited).unwrap().audit().repaired.join(" ")
    };
    for (edit, expected) in [
        (basket("hi", &[("rye", 7), ("oat", 2)]), "/lines/1/count /note"),
        (basket("ho", &[("rye", 1), ("nut", 2)]), "/lines/1/count"),
        (basket("hi", &[("rye", 1), ("oat", 3)]), "/note"),
        (basket("ho", &[("oat", 2)]), "/lines/0/count"),
        (basket("ho", &[("oat", 2), ("rye", 1)]), "/lines/0/count"),
        (basket("ho", &[("nut", 2)]), "/lines"),
        (basket("ho", &[("nut", 2), ("rye", 1)]), "/lines/0/count"),
        (basket("ho", &[("oats", 2), ("ryes", 1)]), "/lines"),
        (basket("ho", &[("oat", 2), ("rye", 7)]), "/lines/0/count"),
        (basket("ho", &[("rye", 1)]), ""),
    ] {
        assert_eq!(marks(&review, &edit), expected, "{edit}");
    }
    let whole = serde_json::from_value(changed(&json!(review), &[("/repaired", json!([""]))]));
    let edited = request.edit(&whole.unwrap(), &basket("ho", &[("rye", 1), ("oat", 2)])).unwrap();
    assert_eq!(edited.audit().repaired, [""]);
}

/// The quote stands here as it is, and with folding also at the end of "twenty two\nitems".
const TWICE: &str = "Please refund two items. My order was for twenty two\nitems.";

fn returning(mail: &str) -> Request<Return> {
    Request::new((), Sources::new().user("mail", mail)).with_operation("op-1")
}

fn sent(request: &Request<Return>) -> Authorized<Return> {
    request.check(&refund(2)).unwrap().verify(()).unwrap().authorize(&()).unwrap()
}

#[test]
fn a_flag_that_only_folding_finds_survives_a_request_without_folding() {
    let (request, folded) = (returning(TWICE), sent(&returning(TWICE).with_fold_quotes(true)));
    assert!(
        sent(&request).checked().flags().is_empty() && folded.checked().normalized().is_empty()
    );
    assert_eq!(folded.checked().flags().len(), 1);
    let review = restored(&folded.pending_review());
    for review in [in_format_1(json!(review)), review] {
        let edit = changed(&refund(2), &[("/order", json!("another"))]);
        let edited =
            request.edit(&review, &edit).unwrap().verify(()).unwrap().authorize(&()).unwrap();
        let again = request.edit(&restored(&edited.pending_review()), &refund(2)).unwrap();
        for checked in [&request.resume(&review).unwrap(), edited.checked(), &again] {
            assert_eq!(checked.flags(), folded.checked().flags());
            assert_eq!(checked.evidence(), folded.checked().evidence());
        }
    }
}

#[test]
fn a_stored_flag_that_no_check_raises_now_must_still_be_acknowledged() {
    let (request, clean) = (returning(MAIL), sent(&returning(MAIL)).pending_review());
    let flags = json!([{"path": "/items/value", "code": "ambiguous", "message": "in doubt"}]);
    let stored = changed(&json!(clean), &[("/flags", flags)]);
    for review in [in_format_1(stored.clone()), serde_json::from_value(stored).unwrap()] {
        let resumed =
            || request.resume(&review).unwrap().verify(()).unwrap().authorize(&()).unwrap();
        assert_eq!(resumed().pending_review().flags(), review.flags());
        assert!(!resumed().checked().evidence().is_from_user("/items"));
        let blind = clean.approve("ada", &[], at(60)).unwrap();
        assert_eq!(
            outcome(resumed().approve(&blind, at(0))),
            "review: unacknowledged_flag /items/value"
        );
        let decision = review.approve("ada", &["/items/value"], at(60)).unwrap();
        assert_eq!(outcome(resumed().approve(&decision, at(0))), "ok");
    }
}
