//! What the model is told when `verify` refuses.

use super::*;

types! { struct Cancel { order: u8 } }
contract!(Cancel);

impl Action for Cancel {
    /// The order's owner and status.
    type Facts = Option<(&'static str, &'static str)>;
    type Principal = str;

    fn verify(&self, (): &(), order: &Self::Facts, findings: &mut Findings) {
        let status = order.map_or("missing", |(_, status)| status);
        findings.require(order.is_some(), "/order", "no_order", "expected an order");
        findings.require(!status.contains("fraud"), "/order", "fraud", "expected no fraud");
        if status.contains("paid") {
            findings.block("/order", "paid", "expected an unpaid order").shared_detail("on Monday");
            findings.block("/order", "private", "expected").detail("secret");
        }
        let is_here = order.is_some() && !status.contains("shipped");
        findings.require_shared(is_here, "/order", "shipped", "expected an order that is here");
    }

    fn authorize(&self, user: &str, order: &Self::Facts, _: &Evidence) -> Result<(), Fault> {
        let is_own = order.is_some_and(|(owner, _)| owner == user);
        is_own.then_some(()).ok_or(Fault::new("forbidden", "expected the user's own order"))
    }
}

fn cancel() -> Checked<Cancel> {
    Request::for_operation("op-1", (), Sources::new()).check(r#"{"order": 1}"#).unwrap()
}

fn refusal(order: Option<(&'static str, &'static str)>) -> Rejection {
    cancel().advance("ann", order, None, None, at(0)).unwrap_err()
}

#[test]
fn an_authorized_caller_gets_the_shared_findings_and_no_others() {
    let rejection = refusal(Some(("ann", "shipped, paid, fraud")));
    let feedback = rejection.feedback();
    let listed: Value = serde_json::from_str(feedback.lines().last().unwrap()).unwrap();
    let expected = json!([
        {"path": "/order", "code": "paid", "message": "expected an unpaid order", "detail": "on Monday"},
        {"path": "/order", "code": "shipped", "message": "expected an order that is here"},
    ]);
    assert_eq!((listed, rejection.findings().len()), (expected, 4));
    assert!(!format!("{rejection} {rejection:?} {:?}", rejection.audit()).contains("Monday"));
}

#[test]
fn all_else_is_one_neutral_message() {
    let orders = [("bob", "shipped"), ("bob", "paid"), ("bob", "open"), ("ann", "fraud")];
    let unknown_caller = cancel().verify(Some(("ann", "shipped"))).unwrap_err();
    for rejection in
        orders.map(Some).map(refusal).into_iter().chain([refusal(None), unknown_caller])
    {
        assert_eq!(rejection.feedback(), rejection.public_message());
    }
}
