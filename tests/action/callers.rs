//! Reviews, decisions and receipts hold for one caller in one scope.

use anteroom::action::{Caller, Receipt};

use super::*;
use crate::support::outcome;

types! { struct Pay { cents: u32 } }

/// A tenant and a day.
type Context = (&'static str, u8);

impl anteroom::Contract for Pay {
    const NAME: &str = "pay";
    const VERSION: u32 = 1;
    type Context = Context;
}

impl Action for Pay {
    type Facts = ();
    type Principal = str;

    fn scope((tenant, _): &Context) -> Option<String> {
        Some((*tenant).into())
    }
    fn verify(&self, _: &Context, (): &(), _: &mut Findings) {}
    fn authorize(&self, _: &str, (): &(), _: &Evidence) -> Result<(), Fault> {
        Ok(())
    }
    fn needs_review(&self, (): &()) -> bool {
        false
    }
}

fn under(tenant: &'static str, day: u8) -> Request<Pay> {
    Request::new((tenant, day), Sources::new()).with_operation("op-1")
}

fn pay(tenant: &'static str, cents: u32) -> Checked<Pay> {
    under(tenant, 1).check(&json!({"cents": cents})).unwrap()
}

fn by(caller: &str, checked: Checked<Pay>) -> Result<Authorized<Pay>, Rejection> {
    checked.verify(())?.authorize(caller)
}

fn review() -> PendingReview {
    restored(&by("ada", pay("acme", 5)).unwrap().pending_review())
}

fn begin(
    caller: &str,
    checked: Checked<Pay>,
    stored: Option<Receipt>,
) -> Result<Begin<Pay>, Rejection> {
    let Route::Approved(approved) = by(caller, checked)?.route() else { panic!() };
    approved.begin(stored, (), at(0))
}

/// What `replay` and `begin` both answer.
fn retry(caller: &str, tenant: &'static str, cents: u32, receipt: &Receipt) -> String {
    let early = outcome(pay(tenant, cents).replay(caller, Some(restored(receipt))));
    assert_eq!(early, outcome(begin(caller, pay(tenant, cents), Some(restored(receipt)))));
    early
}

#[test]
fn a_decision_holds_for_its_caller_and_scope_on_any_day() {
    let decision = restored(&review().approve("grace", &[], at(60)).unwrap());
    let decide = |caller, checked| outcome(by(caller, checked).unwrap().approve(&decision, at(0)));
    assert_eq!(decide("ada", under("acme", 2).resume(&review()).unwrap()), "ok");
    assert_eq!(decide("bob", pay("acme", 5)), "review: mismatch");
    assert_eq!(decide("ada", pay("other", 5)), "review: mismatch");
}

#[test]
fn a_review_comes_back_for_its_caller_and_scope_only() {
    let (review, edit) = (review(), json!({"cents": 6}));
    assert_eq!((review.caller(), review.scope()), (Some("ada"), Some("acme")));
    for (tenant, caller, expected) in [
        ("acme", "ada", "ok"),
        ("acme", "bob", "review: mismatch"),
        ("other", "ada", "review: mismatch"),
    ] {
        let request = under(tenant, 2);
        for checked in [request.resume(&review), request.edit(&review, &edit)] {
            assert_eq!(outcome(checked.and_then(|checked| by(caller, checked))), expected);
        }
    }
    assert_ne!(review.digest(), by("bob", pay("acme", 5)).unwrap().pending_review().digest());
}

#[test]
fn a_receipt_names_its_caller_and_goes_to_no_one_else() {
    let Ok(Begin::Execute(permit)) = begin("ada", pay("acme", 5), None) else { panic!() };
    let receipt = permit.finish("paid");
    assert_eq!(
        (receipt.caller(), receipt.scope(), receipt.is_declined()),
        (Some("ada"), Some("acme"), false)
    );
    assert_eq!(retry("ada", "acme", 5, &receipt), "ok");
    assert_eq!(retry("bob", "acme", 5, &receipt), "execution: operation_conflict");
    assert_eq!(retry("ada", "other", 5, &receipt), "execution: operation_conflict");
    assert!(!format!("{receipt:?}").contains("ada"));
}

#[test]
fn a_decline_closes_the_operation_against_the_waiver() {
    let receipt = review().decline("grace").decline_receipt().unwrap();
    assert_eq!((receipt.is_declined(), receipt.reviewer()), (true, Some("grace")));
    assert_eq!(retry("ada", "acme", 5, &receipt), "review: declined");
    assert_eq!(retry("ada", "acme", 6, &receipt), "execution: operation_conflict");
    assert_eq!(retry("bob", "acme", 5, &receipt), "execution: operation_conflict");

    let approval = review().approve("joan", &[], at(60)).unwrap();
    assert_eq!(approval.decline_receipt(), None);
    let approved = by("ada", pay("acme", 5)).unwrap().approve(&approval, at(0)).unwrap();
    let audit = approved.begin(Some(receipt), (), at(0)).unwrap_err().audit();
    assert_eq!((audit.failed, audit.replayed), (Some(anteroom::Stage::Review), false));
    assert!(!audit.passed.contains(&anteroom::Stage::Review));
}

#[test]
fn a_pair_of_ids_cannot_be_mistaken_for_another() {
    assert_ne!(("a", "bc").caller_id(), ("ab", "c").caller_id());
    assert_ne!((r#"a","b"#, "c").caller_id(), ("a", r#"b","c"#).caller_id());
    assert_eq!((String::from("acme"), &7_u64).caller_id(), r#"["acme","7"]"#);
}
