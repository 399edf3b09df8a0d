//! A support agent with eleven tools. Run it with `cargo run --example agent`.
//!
//! A scripted model streams parallel calls, and each request starts from what the last one stored.
//! The model is told why a refund is too high. The corrected one waits for a reviewer, and a
//! cancellation for the customer's own consent. A new address is denied, since only an order's note
//! asked for it. `glue.rs` is all that an application writes between the model and its tools.

mod glue;
mod model;
mod shop;
#[cfg(test)]
mod tests;
mod tools;

use std::time::{Duration, SystemTime};

use self::glue::{Agent, Error};
use self::model::{Model, Script};
use self::shop::Shop;

const CUSTOMER: &str = "customer-1";
const MESSAGE: &str = "Order 41 came broken, so refund $12.50 to my Visa. And where is order 42?";

const SCRIPT: Script = &[
    &[("list_cards", "{}"), ("find_order", r#"{"order": 42}"#)],
    &[
        ("refund", r#"{"order": 41, "amount": 12500, "card": "customer-1-card-1"}"#),
        ("redirect", r#"{"order": 42, "address": "9 Dock Road"}"#),
    ],
    &[("refund", r#"{"order": 41, "amount": 1250, "card": "customer-1-card-1"}"#)],
];
const CANCEL: Script = &[&[("cancel", r#"{"order": 42}"#)]];

/// Stands for a new process, which has only the database.
fn restart(shop: &mut Shop) -> Result<Agent<'_>, Error> {
    *shop = serde_json::from_str(&serde_json::to_string(shop)?)?;
    Ok(Agent { shop, customer: CUSTOMER })
}

fn main() -> Result<(), Error> {
    let shop = &mut Shop::sample();
    for (id, text, script) in
        [("message-1", MESSAGE, SCRIPT), ("message-2", "Cancel order 42 and order 43.", CANCEL)]
    {
        println!("customer: {text}");
        let model = Model::serve(script)?;
        let reply = restart(shop)?.chat(&model.url, id, text)?;
        for ((name, _), result) in script.concat().into_iter().zip(model.results()) {
            println!("{name}: {result}");
        }
        println!("model: {}", reply.text);
        reply.left_out.iter().for_each(|flag| println!("check: {}", flag.message()));
    }
    for ask in restart(shop)?.questions()? {
        println!("shop: Shall we do this?\n{}\ncustomer: [Yes]", ask.text);
        println!("shop: {}", restart(shop)?.answer(&ask.operation, &ask.id, true)?);
    }
    for parked in shop.for_staff.clone().into_values() {
        let expiry = SystemTime::now() + Duration::from_secs(600);
        let decision = parked.review.approve("reviewer-1", &[], expiry)?;
        let outcome = restart(shop)?.decide(&parked, &decision)?;
        println!("after a review, {}: {outcome}", parked.review.tool());
    }
    Ok(())
}
