//! Records that were stored in format 1 open whole, and their digests still match.
//!
//! Never regenerate these fixtures. A new format gets new ones beside them.

use anteroom::action::{Decision, Receipt};
use anteroom::audit::Audit;

use super::*;
use crate::support::{changed, outcome, read_json};

fn open<T: serde::Serialize + serde::de::DeserializeOwned>(name: &str) -> T {
    let stored = read_json(&format!("stored/v1/{name}.json"));
    assert!(serde_json::from_value::<T>(changed(&stored, &[("/format", json!(2))])).is_err());
    let record = serde_json::from_value(stored.clone()).unwrap();
    assert_eq!(json!(record), stored);
    record
}

#[test]
fn a_stored_review_and_decision_lead_to_the_stored_receipt_and_audit_record() {
    let authorized =
        || authorize(about(MAIL).resume(&open("pending-review")).unwrap(), FACTS).unwrap();
    assert_eq!(
        outcome(authorized().approve(&open::<Decision>("declined"), at(0))),
        "review: declined"
    );
    let permit = permit(authorized().approve(&open("approved"), at(0)).unwrap(), FACTS);
    assert_eq!(permit.audit(), open::<Audit>("audit-passed"));
    let (receipt, stored) = (permit.finish(json!({"refund": 17})), open::<Receipt>("receipt"));
    assert_eq!((receipt.caller(), stored.caller()), (Some("clerk"), None));
    let owner = json!({"caller": "clerk", "scope": null});
    assert_eq!(
        json!(receipt),
        changed(&json!(stored), &[("/format", json!(2)), ("/subject/owner", owner)])
    );
    assert!(checked(3).replay("clerk", Some(open("receipt"))).unwrap().is_some());
    assert_eq!(
        request().check(r#"{"order":1,"x":1}"#).unwrap_err().audit(),
        open::<Audit>("audit-blocked")
    );
}
