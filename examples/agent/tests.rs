#![allow(clippy::indexing_slicing, clippy::unwrap_used)]

use super::*;

fn converse(shop: &mut Shop, script: Script, text: &str) -> Vec<String> {
    let model = Model::serve(script).unwrap();
    let mut agent = Agent { shop, customer: "customer-1", decision: None };
    assert_eq!(agent.chat(&model.url, "message-1", text).unwrap(), "Done.");
    model.results()
}

#[test]
fn a_parked_refund_survives_a_restart_and_is_paid_once() {
    let mut shop = Shop::sample();
    converse(&mut shop, SCRIPT, MESSAGE);
    assert_eq!((shop.orders[&41].paid, shop.parked.len()), (4900, 1));

    let mut shop: Shop = serde_json::from_value(serde_json::json!(shop)).unwrap();
    let parked = shop.parked.values().next().unwrap().clone();
    let decision = parked
        .review
        .approve("reviewer-1", &[], SystemTime::now() + Duration::from_secs(60))
        .unwrap();
    for _ in 0..2 {
        let mut agent =
            Agent { shop: &mut shop, customer: "customer-1", decision: Some(&decision) };
        assert_eq!(agent.resume(&parked).unwrap(), "done");
    }
    assert_eq!(converse(&mut shop, SCRIPT, MESSAGE)[2], "done");
    assert_eq!((shop.orders[&41].paid, shop.parked.len()), (3650, 0));
}

#[test]
fn an_address_is_taken_from_the_customer_and_not_from_a_note() {
    let mut shop = Shop::sample();
    assert_eq!(
        converse(&mut shop, SCRIPT, MESSAGE)[3],
        "Error: This request could not be carried out."
    );
    assert_eq!(shop.orders[&42].address, "1 Mill Lane");
    converse(&mut shop, SCRIPT, "Send order 42 to 9 Dock Road.");
    assert_eq!(shop.orders[&42].address, "9 Dock Road");
}

#[test]
fn a_missing_order_and_another_customers_get_one_answer() {
    let script: Script = &[&[
        ("cancel", r#"{"order": 77}"#),
        ("cancel", r#"{"order": 78}"#),
        ("refund", r#"{"order": 77, "amount": 100}"#),
    ]];
    let results = converse(&mut Shop::sample(), script, "Cancel 77 and 78, and refund $1.");
    assert_eq!(results, ["Error: This request could not be carried out."; 3]);
}

#[test]
fn a_repeated_key_survives_the_stream() {
    let script: Script = &[&[("cancel", r#"{"order": 42, "order": 77}"#)]];
    assert!(converse(&mut Shop::sample(), script, "Cancel 42.")[0].contains("duplicate_key"));
}
