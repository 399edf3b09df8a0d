#![allow(clippy::indexing_slicing, clippy::unwrap_used)]

use super::*;

const REFUSED: &str = "Error: This request could not be carried out.";
const ASKED: &str = "The customer is being asked. Do not call this again.";

/// Each message is served after a restart, so the toolbox is stored and restored between any two.
fn say(shop: &mut Shop, id: &str, text: &str, script: Script) -> Vec<String> {
    let model = Model::serve(script).unwrap();
    assert_eq!(restart(shop).unwrap().chat(&model.url, id, text).unwrap().text, "Done.");
    model.results()
}

/// The text of the one open question, and what the answer to it led to.
fn press(shop: &mut Shop, is_yes: bool) -> (String, serde_json::Value) {
    let [ask] = restart(shop).unwrap().questions().unwrap().try_into().ok().unwrap();
    let outcome = restart(shop).unwrap().answer(&ask.operation, &ask.id, is_yes).unwrap();
    (ask.text, outcome)
}

#[test]
fn a_parked_refund_survives_a_restart_and_is_paid_once() {
    let shop = &mut Shop::sample();
    say(shop, "m1", MESSAGE, SCRIPT);
    assert_eq!((shop.orders[&41].paid, shop.for_staff.len()), (4900, 1));
    assert!(restart(shop).unwrap().questions().unwrap().is_empty());

    let parked = shop.for_staff.values().next().unwrap().clone();
    let expiry = SystemTime::now() + Duration::from_secs(60);
    let decision = parked.review.approve("reviewer-1", &[], expiry).unwrap();
    for _ in 0..2 {
        assert_eq!(restart(shop).unwrap().decide(&parked, &decision).unwrap(), "done");
    }
    assert_eq!(say(shop, "m1", MESSAGE, SCRIPT)[4], "done");
    assert_eq!((shop.orders[&41].paid, shop.for_staff.len()), (3650, 0));
}

#[test]
fn the_model_is_told_why_a_refund_is_refused() {
    let told = &say(&mut Shop::sample(), "m1", MESSAGE, SCRIPT)[2];
    assert!(told.contains("too_much") && told.contains("4900 cents"), "{told}");
}

#[test]
fn a_missing_order_and_another_customers_get_one_answer() {
    let script: Script = &[
        &[("list_cards", "{}")],
        &[
            ("cancel", r#"{"order": 77}"#),
            ("cancel", r#"{"order": 78}"#),
            ("refund", r#"{"order": 77, "amount": 100, "card": "customer-1-card-1"}"#),
            ("refund", r#"{"order": 77, "amount": 900, "card": "customer-1-card-1"}"#),
        ],
    ];
    let results = say(&mut Shop::sample(), "m1", "Cancel 77 and 78. Refund to my Visa.", script);
    assert_eq!(results[1..], [REFUSED; 4]);
}

#[test]
fn a_refund_goes_only_to_the_card_that_the_customer_named() {
    let script: Script = &[
        &[("list_cards", "{}")],
        &[("refund", r#"{"order": 41, "amount": 500, "card": "customer-1-card-2"}"#)],
        &[("refund", r#"{"order": 41, "amount": 500, "card": "customer-1-card-1"}"#)],
    ];
    let told =
        say(&mut Shop::sample(), "m1", "For order 41, send $5 to the card ending 7334.", script);
    assert_eq!(told[1..], [REFUSED, "A person will look at this."]);
}

#[test]
fn a_van_is_booked_only_for_a_day_that_was_searched_and_that_the_customer_gave() {
    let search: Script = &[&[
        ("find_slots", r#"{"day": "2027-03-04"}"#),
        ("find_slots", r#"{"day": "2027-03-05"}"#),
    ]];
    let (right, other_day, only_echoed): (Script, Script, Script) = (
        &[&[("schedule", r#"{"order": 42, "slot": {"van": "VAN-A", "day": "2027-03-04"}}"#)]],
        &[&[("schedule", r#"{"order": 42, "slot": {"van": "VAN-B", "day": "2027-03-04"}}"#)]],
        &[&[("schedule", r#"{"order": 42, "slot": {"van": "VAN-B", "day": "2027-03-05"}}"#)]],
    );
    for (script, told) in [(right, "done"), (other_day, ASKED), (only_echoed, ASKED)] {
        let shop = &mut Shop::sample();
        say(shop, "m1", "Can order 42 come on 4 March 2027?", search);
        assert_eq!(say(shop, "m2", "Book it.", script), [told]);
    }
}

#[test]
fn a_request_that_no_call_took_up_is_noticed() {
    for (text, is_left_out) in
        [("Cancel order 42.", false), ("Cancel order 42 and order 43.", true)]
    {
        let (shop, model) = (&mut Shop::sample(), Model::serve(CANCEL).unwrap());
        let reply = restart(shop).unwrap().chat(&model.url, "m1", text).unwrap();
        assert_eq!(reply.left_out.is_some(), is_left_out);
    }
}

#[test]
fn an_address_is_taken_from_the_customer_and_not_from_a_note() {
    let shop = &mut Shop::sample();
    assert_eq!(say(shop, "m1", MESSAGE, SCRIPT)[3], REFUSED);
    assert_eq!(shop.orders[&42].address, "1 Mill Lane");
    say(shop, "m2", "Send order 42 to 9 Dock Road.", SCRIPT);
    assert_eq!(shop.orders[&42].address, "9 Dock Road");
}

#[test]
fn only_the_customers_own_button_cancels_an_order() {
    let shop = &mut Shop::sample();
    assert_eq!(say(shop, "m1", "Cancel 42.", CANCEL), [ASKED]);
    assert_eq!(say(shop, "m2", "Well?", CANCEL), [ASKED]);
    let ask = restart(shop).unwrap().questions().unwrap().remove(0);
    assert!(Agent { shop, customer: "customer-2" }.answer(&ask.operation, &ask.id, true).is_err());
    assert_eq!(press(shop, false).1, "declined");
    assert_eq!(shop.orders[&42].status, "open");

    assert_eq!(say(shop, "m3", "Do cancel it after all.", CANCEL), [ASKED]);
    let (text, outcome) = press(shop, true);
    assert!(text.starts_with("cancel\n- order: 42"), "{text}");
    assert_eq!((outcome.as_str(), &*shop.orders[&42].status), (Some("done"), "cancelled"));
}

#[test]
fn a_call_that_is_sent_again_after_thanks_is_not_carried_out_again() {
    let note: Script = &[&[("add_note", r#"{"order": 42, "note": "Ring twice"}"#)]];
    let shop = &mut Shop::sample();
    assert_eq!(say(shop, "m1", "For order 42, ring twice.", note), ["done"]);
    assert_eq!(say(shop, "m2", "Thanks!", note), [ASKED]);
    assert!(press(shop, false).0.ends_with("Approving it does it once more."));
}

#[test]
fn a_malformed_action_is_remembered_and_a_malformed_lookup_is_not() {
    let shop = &mut Shop::sample();
    let malformed: Script = &[&[
        ("add_note", r#"{"order": 42, "note": 5}"#),
        ("search_help", r#"{"query": "refund", "x": 1}"#),
    ]];
    let other: Script = &[&[
        ("add_note", r#"{"order": 42, "note": "Five"}"#),
        ("search_help", r#"{"query": "cancelled"}"#),
    ]];
    say(shop, "m1", "Add a note to order 42.", malformed);
    let told = say(shop, "m2", "Go on.", other);
    assert_eq!(told, [ASKED, r#"["An order can be cancelled until it is shipped."]"#]);
}

#[test]
fn a_repeated_key_survives_the_stream() {
    let script: Script = &[&[("cancel", r#"{"order": 42, "order": 77}"#)]];
    assert!(say(&mut Shop::sample(), "m1", "Cancel 42.", script)[0].contains("duplicate_key"));
}
