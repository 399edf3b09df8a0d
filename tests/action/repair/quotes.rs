//! What a retry may do to quotes and references.

use anteroom::Cited;
use anteroom::types::{Int, Text};
use serde_json::{Value, json};

use super::{repair_with, repairs};
use crate::support::{changed, inquiry, valid_inquiry};

#[test]
fn a_cited_value_gets_no_new_quote() {
    types! { struct Brief { pages: Cited<Int<1, 9>>, name: Text<1, 9> } }
    contract!(Brief);
    let brief = |value: Value, quote: Value| json!({"pages": {"value": value, "source_id": "s", "quote": quote}, "name": "n"});
    repairs::<Brief>(&[
        (
            json!([brief(json!("8"), json!("eight")), brief(json!(8), json!("eight"))]),
            "changed /pages/value",
        ),
        (
            json!([brief(json!("8"), json!("eight")), brief(json!(9), json!("nine"))]),
            "repair: drifted /pages/quote",
        ),
        (
            json!([brief(json!(8), json!(null)), brief(json!(8), json!("eight"))]),
            "changed /pages/quote",
        ),
        (
            json!([{"pages": "many", "name": "n"}, brief(json!(8), json!("eight"))]),
            "changed /pages",
        ),
    ]);

    let quoting =
        |quote: String| changed(&valid_inquiry(), &[("/source_refs/2/quote", json!(quote))]);
    let with_first = |first: Value| repair_with(&inquiry(), &[first, valid_inquiry()]);
    assert_eq!(with_first(quoting("acht Seiten. ".repeat(30))), "changed /source_refs/2/quote");
    assert_eq!(
        with_first(quoting("neun Seiten. ".repeat(30))),
        "repair: drifted /source_refs/2/quote"
    );
    assert_eq!(with_first(quoting(String::new())), "changed /source_refs/2/quote");
    assert_eq!(
        with_first(changed(&valid_inquiry(), &[("/source_refs", json!([]))])),
        "changed /source_refs"
    );

    let with_more = |more: &[Value]| {
        let mut inquiry = valid_inquiry();
        inquiry["source_refs"].as_array_mut().unwrap().extend_from_slice(more);
        inquiry
    };
    let second = json!({"source_id": "brief-01", "field": "summary", "quote": "Guten Tag"});
    let long = changed(&second, &[("/quote", json!("long ".repeat(99)))]);
    let mut crowded = vec![long; 4];
    crowded.push(second.clone());
    let kept = with_more(std::slice::from_ref(&second));
    assert_eq!(repair_with(&inquiry(), &[with_more(&crowded), kept]), "changed /source_refs");
    assert_eq!(
        repair_with(&inquiry(), &[with_more(&vec![second.clone(); 5]), with_more(&[second])]),
        "changed /source_refs"
    );
}

#[test]
fn mending_a_source_id_is_no_drift_and_frees_no_impossible_date() {
    let first = |id, day| {
        changed(
            &valid_inquiry(),
            &[("/source_refs/2/source_id", json!(id)), ("/deadline", json!(day))],
        )
    };
    assert_eq!(
        repair_with(&inquiry(), &[first("mail", "2027-01-15"), valid_inquiry()]),
        "changed /source_refs/2/source_id"
    );
    assert_eq!(
        repair_with(&inquiry(), &[first("", "2027-02-30"), valid_inquiry()]),
        "repair: drifted /deadline"
    );
}

#[test]
fn a_quote_cannot_be_replaced_by_way_of_a_faulty_retry() {
    let faulty = |quote: &str| {
        let changes = [("/source_refs/2/quote", json!(quote)), ("/requested_pages", json!("8"))];
        changed(&valid_inquiry(), &changes)
    };
    let (eight, nine) = ("acht Seiten. ".repeat(30), "neun Seiten. ".repeat(30));
    for second in ["acht Seiten", &eight] {
        let outcome =
            |first| repair_with(&inquiry(), &[faulty(first), faulty(second), valid_inquiry()]);
        assert_eq!(outcome(&eight), "changed /requested_pages, /source_refs/2/quote");
        assert_eq!(outcome(&nine), "repair: drifted /source_refs/2/quote");
    }
}

#[test]
fn a_member_that_is_only_called_quote_may_be_rewritten() {
    types! { struct Offer { source_id: u8, quote: Text<1, 3> } }
    contract!(Offer);
    let offer = |quote| json!({"source_id": 1, "quote": quote});
    repairs::<Offer>(&[(json!([offer("twelve"), offer("12")]), "changed /quote")]);
}
