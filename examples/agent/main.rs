//! A support agent with eight tools. Run it with `cargo run --example agent`.
//!
//! A scripted model streams parallel calls. One refund is parked, and approved after a restart. A new
//! address is denied, since only an order's note asked for it. `glue.rs` is all that an application
//! writes between the model and its tools.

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

const MESSAGE: &str = "Order 41 came broken, so please refund $12.50. And where is order 42?";

const SCRIPT: Script = &[
    &[("find_order", r#"{"order": 41}"#), ("find_order", r#"{"order": 42}"#)],
    &[
        ("refund", r#"{"order": 41, "amount": 1250}"#),
        ("redirect", r#"{"order": 42, "address": "9 Dock Road"}"#),
    ],
];

fn main() -> Result<(), Error> {
    let (mut shop, model) = (Shop::sample(), Model::serve(SCRIPT)?);
    let answer = Agent { shop: &mut shop, customer: "customer-1", decision: None }.chat(
        &model.url,
        "message-1",
        MESSAGE,
    )?;
    for ((name, _), result) in SCRIPT.concat().into_iter().zip(model.results()) {
        println!("{name}: {result}");
    }
    println!("model: {answer}");

    let mut shop: Shop = serde_json::from_str(&serde_json::to_string(&shop)?)?;
    for parked in shop.parked.clone().into_values() {
        let decision = parked.review.approve(
            "reviewer-1",
            &[],
            SystemTime::now() + Duration::from_secs(600),
        )?;
        let mut agent =
            Agent { shop: &mut shop, customer: "customer-1", decision: Some(&decision) };
        println!("after a restart, {}: {}", parked.review.tool(), agent.resume(&parked)?);
    }
    Ok(())
}
