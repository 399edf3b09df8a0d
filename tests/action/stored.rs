//! Records that were stored in any format open whole, and their digests still match.
//!
//! Never regenerate these fixtures. A new format gets new ones beside them.

use anteroom::action::{Decision, Receipt};
use anteroom::audit::Audit;

use super::*;
use crate::support::{changed, outcome, read_json};

fn open<T: serde::Serialize + serde::de::DeserializeOwned>(format: u32, name: &str) -> T {
    let stored = read_json(&format!("stored/v{format}/{name}.json"));
    for other in (0..4).filter(|&other| other != format) {
        assert!(
            serde_json::from_value::<T>(changed(&stored, &[("/format", json!(other))])).is_err()
        );
    }
    let record = serde_json::from_value(stored.clone()).unwrap();
    assert_eq!(json!(record).to_string(), stored.to_string());
    record
}

#[test]
fn a_stored_review_and_decision_lead_to_the_stored_receipt_and_audit_record() {
    for format in [1, 2] {
        let review: PendingReview = open(format, "pending-review");
        let authorized = || authorize(about(MAIL).resume(&review).unwrap(), FACTS).unwrap();
        assert_eq!(authorized().pending_review(), open(2, "pending-review"));
        let approved = review.approve("reviewer-1", &["/items/value"], at(60)).unwrap();
        assert_eq!(approved, open(format, "approved"));
        assert_eq!(
            outcome(authorized().approve(&open(format, "declined"), at(0))),
            "review: declined"
        );
        let permit = permit(authorized().approve(&approved, at(0)).unwrap(), FACTS);
        assert_eq!(permit.audit(), open::<Audit>(1, "audit-passed"));
        assert_eq!(permit.finish(json!({"refund": 17})), open::<Receipt>(2, "receipt"));
        assert!(checked(3).replay("clerk", Some(open(format, "receipt"))).unwrap().is_some());
    }
    assert_eq!(
        request().check(r#"{"order":1,"x":1}"#).unwrap_err().audit(),
        open::<Audit>(1, "audit-blocked")
    );
}

#[test]
fn a_stored_decline_closes_its_operation() {
    let receipt = |format| restored(&open::<Decision>(format, "declined").decline_receipt());
    assert_eq!(receipt(2), Some(open(2, "receipt-declined")));
    for format in [1, 2] {
        assert_eq!(outcome(checked(3).replay("clerk", receipt(format))), "review: declined");
    }
}
