//! Values that a reviewer enters.

use anteroom::types::Money;
use anteroom::{Found, Row};

use super::*;
use crate::support::{changed, outcome};

types! {
    struct Prices { all: Vec<Cited<Money<0, 100_000>>> }
    struct Scan { lines: Vec<Row<Line>> }
    struct Line { item: Found<String>, price: Found<Money<0, 100_000>> }
}
open_action!(Prices);
open_action!(Scan);

fn bare(value: u32) -> Value {
    json!({"value": value, "source_id": "", "quote": ""})
}

fn five() -> Value {
    json!({"order": "secret-7", "items": bare(5)})
}

fn paths<C: anteroom::Contract>(checked: &Checked<C>) -> Vec<String> {
    checked.entered().map(ToString::to_string).collect()
}

fn review(checked: Checked<Prices>) -> PendingReview {
    checked.verify(()).unwrap().authorize(&()).unwrap().pending_review()
}

#[test]
fn an_entered_value_is_the_reviewers_in_the_review_the_audit_and_the_receipt() {
    for path in ["/items", "/items/value"] {
        let first = authorize(checked(3), SMALL).unwrap().pending_review();
        let entered = request().enter(&first, &five(), &[path]).unwrap();
        assert!(entered.flags().is_empty() && !entered.evidence().is_from_user(path));
        let Route::Review(review) = authorize(entered, SMALL).unwrap().route() else { panic!() };
        let review = restored(&review);
        assert_eq!(review.entered(), ["/items/value"]);

        let decision = restored(&review.approve("reviewer-1", &[], at(60)).unwrap());
        let resumed = authorize(request().resume(&review).unwrap(), SMALL).unwrap();
        let permit = permit(resumed.approve(&decision, at(0)).unwrap(), SMALL);
        assert_eq!(permit.proposal().items.value.get(), 5);
        assert_eq!(restored(&permit.audit()).entered, ["/items/value"]);
        assert_eq!(restored(&permit.finish("done")).entered(), ["/items/value"]);
    }
}

#[test]
fn only_a_named_value_goes_without_a_quote_and_none_has_a_made_up_one() {
    let refused = "source: unknown_source /items/source_id";
    assert_eq!(outcome(request().check(&five())), refused);
    assert_eq!(outcome(request().edit(&pending(3), &five())), refused);
    let enter = |json: &Value, path| outcome(request().enter(&pending(3), json, &[path]));
    assert_eq!(enter(&five(), "/order"), refused);
    assert_eq!(enter(&five(), "/item"), "source: no_such_value /item");
    assert_eq!(enter(&five(), ""), "source: no_such_value");
    let made_up = changed(&refund(5), &[("/items/quote", json!("five items"))]);
    assert_eq!(enter(&made_up, "/items"), "source: quote_not_found /items/quote");
}

#[test]
fn a_decision_on_an_entered_value_does_not_hold_for_the_same_json_from_a_model() {
    let entered = request().enter(&pending(3), &refund(2), &["/items"]).unwrap();
    assert!(!entered.evidence().is_from_user("/items"));
    let review = authorize(entered, FACTS).unwrap().pending_review();
    let decision = review.approve("reviewer-1", &[], at(60)).unwrap();
    let own = authorize(checked(2), FACTS).unwrap();
    assert_eq!(outcome(own.approve(&decision, at(0))), "review: mismatch");
}

#[test]
fn a_later_edit_keeps_the_entered_values_that_it_leaves_alone() {
    let request = Request::<Prices>::new((), Sources::new().user("s", "1.50")).with_operation("1");
    let cited = json!({"value": 150, "source_id": "s", "quote": "1.50"});
    let first = review(request.check(&json!({"all": [cited]})).unwrap());
    let entered = request.enter(&first, &json!({"all": [cited, bare(1299)]}), &["/all/1"]).unwrap();
    {
        let page = anteroom::page::Page::review(&entered).fragment();
        assert!(page.contains("12.99") && !page.contains("source id"));
        assert_eq!(page.matches("Entered by the reviewer").count(), 1);
    }
    let second = review(entered);
    let moved = request.edit(&second, &json!({"all": [bare(1299)]})).unwrap();
    assert_eq!(paths(&moved), ["/all/0/value"]);
    assert_eq!(
        outcome(request.edit(&second, &json!({"all": [cited, bare(1300)]}))),
        "source: unknown_source /all/1/source_id"
    );
}

#[test]
fn an_entered_found_value_has_no_flag_and_no_origin() {
    let sources = Sources::new().user("scan", "Tea  2.50\nCake  ?.??");
    let request = Request::<Scan>::new((), sources).with_operation("1");
    let review = |checked: Checked<Scan>| {
        restored(&checked.verify(()).unwrap().authorize(&()).unwrap().pending_review())
    };
    let scan = json!({"lines": [{"item": "Tea", "price": 250}, {"item": "Cake", "price": 420}]});
    let first = review(request.check(&scan).unwrap());
    assert_eq!(first.flags()[0].path, "/lines/1/price");

    let prices = ["/lines/0/price", "/lines/1/price"];
    let resumed = request.resume(&review(request.enter(&first, &scan, &prices).unwrap())).unwrap();
    assert_eq!((paths(&resumed), resumed.flags()), (prices.map(String::from).into(), &[][..]));
    let evidence = resumed.evidence();
    assert!(prices.iter().all(|at| evidence.origins(at).is_empty() && !evidence.is_from_user(at)));
    assert!(evidence.is_from_user("/lines/1/item"));
    assert!(anteroom::page::Page::review(&resumed).fragment().contains("4.20"));
}

#[test]
fn a_reviewer_replaces_a_quote_that_a_changed_source_has_lost() {
    let request =
        |text| Request::<Prices>::for_operation("op", (), anteroom::Sources::new().user("s", text));
    let cited = |value, quote| json!({"value": value, "source_id": "s", "quote": quote});
    let first = request("1.50 EUR").check(&json!({"all": [cited(150, "1.50")]})).unwrap();
    let first = review(first);
    let (now, edited) = (request("2.50 EUR"), json!({"all": [cited(350, "2.50"), bare(7)]}));
    assert_eq!(outcome(now.review_again(&first)), "source: quote_not_found /all/0/quote");
    assert_eq!(outcome(now.enter(&first, &edited, &["/all/1"])), "execution: stale");

    let second = review(now.enter_again(&first, &edited, &["/all/1"]).unwrap());
    assert!(second.audit().edited && second.flags().len() == 1);
    assert_eq!(paths(&now.resume(&second).unwrap()), ["/all/1/value"]);
}
