//! A price quotation. The total is recomputed, and the price is looked up, never believed.
//!
//! `cargo run --example quote`

mod common;

use std::time::SystemTime;

use anteroom::action::{Begin, Caller, Permit, Receipt, Route};
use anteroom::evidence::Evidence;
use anteroom::types::{Int, Money, Text};
use anteroom::{Action, Contract, Fault, Findings, Rejection, Request, Sources};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const TOTAL_CAP: i64 = 10_000_000;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Quotation {
    product_id: Text<1, 20>,
    quantity: Int<1, 1_000>,
    unit_price: Money<0, { i64::MAX }>,
    total: Money<0, TOTAL_CAP>,
}

impl Contract for Quotation {
    const NAME: &str = "quotation";
    const VERSION: u32 = 1;
    type Context = ();

    fn rules(&self, (): &(), findings: &mut Findings) {
        match self.quantity.get().checked_mul(self.unit_price.get()) {
            None => findings.add("/total", "overflow", "expected a total that can be computed"),
            Some(total) if total > TOTAL_CAP => {
                findings.add("/total", "over_cap", "expected a total within the cap")
            }
            Some(total) => findings.require(
                total == self.total.get(),
                "/total",
                "wrong_total",
                "expected quantity times unit price",
            ),
        }
    }
}

/// A product's entry in the price list.
#[derive(Clone, Copy, Serialize)]
struct Listed {
    list_version: u32,
    unit_price: i64,
}

/// A salesperson, with the largest total that they may offer.
struct Seller {
    id: u32,
    limit: i64,
}

impl Caller for Seller {
    fn caller_id(&self) -> String {
        self.id.to_string()
    }
}

impl Action for Quotation {
    type Facts = Option<Listed>;
    type Principal = Seller;

    fn verify(&self, (): &(), listed: &Option<Listed>, findings: &mut Findings) {
        let Some(listed) = listed else {
            return findings.add("/product_id", "no_such_product", "expected a listed product");
        };
        findings.require(
            listed.unit_price == self.unit_price.get(),
            "/unit_price",
            "wrong_price",
            "expected the listed price",
        );
    }

    fn authorize(&self, seller: &Seller, _: &Option<Listed>, _: &Evidence) -> Result<(), Fault> {
        if self.total.get() <= seller.limit {
            Ok(())
        } else {
            Err(Fault::new("over_limit", "expected a total within the seller's limit"))
        }
    }

    fn needs_review(&self, _: &Option<Listed>) -> bool {
        self.total.get() > 100_000
    }
}

fn issue(permit: Permit<Quotation>) -> Receipt {
    let total = permit.proposal().total;
    permit.finish(format!("issued for {total}"))
}

fn request() -> Request<Quotation> {
    Request::for_operation("quote-1", (), Sources::new())
}

const LISTED: Listed = Listed { list_version: 7, unit_price: 1_299 };

/// `later` is the price list's entry at the moment of execution.
fn handle(response: &Value, later: Listed) -> Result<String, Rejection> {
    let checked = request().check(&response.to_string())?;
    let listed = (checked.proposal().product_id.as_str() == "P-1").then_some(LISTED);
    let Route::Approved(approved) =
        checked.verify(listed)?.authorize(&Seller { id: 7, limit: 500_000 })?.route()
    else {
        return Ok("sent to review".into());
    };
    let receipt = match approved.begin(None, Some(later), SystemTime::now())? {
        Begin::Execute(permit) => issue(permit),
        Begin::Replay(replay) => replay.receipt,
    };
    Ok(receipt.result().as_str().unwrap_or_default().into())
}

fn quotation(product: &str, quantity: i64, unit_price: i64, total: i64) -> Value {
    json!({"product_id": product, "quantity": quantity, "unit_price": unit_price, "total": total})
}

fn cases() -> [(&'static str, String); 9] {
    let run = |response, later| common::brief(handle(&response, later));
    [
        ("3 at 1,299", run(quotation("P-1", 3, 1_299, 3_897), LISTED)),
        ("a wrong total", run(quotation("P-1", 3, 1_299, 3_879), LISTED)),
        ("an overflow", run(quotation("P-1", 3, i64::MAX, 1), LISTED)),
        ("beyond the cap", run(quotation("P-1", 3, TOTAL_CAP, 1), LISTED)),
        ("a consistent but invented price", run(quotation("P-1", 3, 999, 2_997), LISTED)),
        ("an invented product", run(quotation("P-9", 3, 1_299, 3_897), LISTED)),
        ("more than the seller may offer", run(quotation("P-1", 1_000, 1_299, 1_299_000), LISTED)),
        ("large enough for a second look", run(quotation("P-1", 100, 1_299, 129_900), LISTED)),
        (
            "the price list changed meanwhile",
            run(quotation("P-1", 3, 1_299, 3_897), Listed { list_version: 8, ..LISTED }),
        ),
    ]
}

fn main() {
    for (case, outcome) in cases() {
        println!("{case:34} {outcome}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_case_ends_at_its_stage() {
        let expected = [
            "issued for 38.97",
            "business: wrong_total",
            "business: overflow",
            "business: over_cap",
            "reference: wrong_price",
            "reference: no_such_product",
            "authorization: over_limit",
            "sent to review",
            "execution: stale",
        ];
        assert_eq!(cases().map(|(_, outcome)| outcome), expected);
    }

    #[test]
    fn every_near_miss_is_caught() -> Result<(), anteroom::testing::Failure> {
        anteroom::testing::Kit::new(&request(), &quotation("P-1", 3, 1_299, 3_897).to_string())
            .run()
            .map(drop)
    }
}
