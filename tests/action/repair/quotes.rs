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
    assert_eq!(
        repair_with(
            &inquiry(),
            &[with_more(&[json!(1)]), with_more(std::slice::from_ref(&second))]
        ),
        "repair: drifted /source_refs/4/quote"
    );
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
fn a_value_that_was_missing_may_bring_its_first_reference() {
    let mut first = valid_inquiry();
    first.as_object_mut().unwrap().remove("deadline");
    first["source_refs"].as_array_mut().unwrap().retain(|entry| entry["field"] != "deadline");
    let outcome = |retry| repair_with(&inquiry(), &[first.clone(), retry]);
    assert_eq!(outcome(valid_inquiry()), "changed /deadline, /source_refs");

    let mut retry = valid_inquiry();
    let second = json!({"source_id": "brief-01", "field": "summary", "quote": "Guten Tag"});
    retry["source_refs"].as_array_mut().unwrap().push(second);
    assert_eq!(outcome(retry), "repair: drifted /source_refs/4/quote");
}
