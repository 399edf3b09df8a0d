//! A room booking. Each case is a well-formed object, and most describe an impossible stay.
//!
//! `cargo run --example booking`

mod common;

use anteroom::action::Route;
use anteroom::evidence::Evidence;
use anteroom::types::{Date, Int, Text};
use anteroom::{Action, Contract, Fault, Findings, Rejection, Request, Sources};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Booking {
    room: Text<1, 10>,
    arrival: Date,
    departure: Date,
    guests: Int<1, 6>,
    /// The company to bill. If it is given, so must the billing address be.
    #[serde(skip_serializing_if = "Option::is_none")]
    company: Option<Text<1, 80>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    billing_address: Option<Text<1, 200>>,
}

impl Contract for Booking {
    const NAME: &str = "booking";
    const VERSION: u32 = 1;
    type Context = ();

    fn rules(&self, (): &(), findings: &mut Findings) {
        findings.require(
            self.arrival < self.departure,
            "/departure",
            "reversed_dates",
            "expected a day after the arrival",
        );
        // This goes one way only: a private guest may give an address too.
        let can_bill = self.company.is_none() || self.billing_address.is_some();
        findings.require(
            can_bill,
            "/billing_address",
            "required_with_company",
            "expected an address for the company",
        );
    }
}

/// The room's stays so far, as arrival and departure.
type Stays = Vec<(Date, Date)>;

impl Action for Booking {
    type Facts = Option<Stays>;
    /// Whether the guest is signed in.
    type Principal = bool;

    fn verify(&self, (): &(), room: &Option<Stays>, findings: &mut Findings) {
        let Some(stays) = room else {
            return findings.add("/room", "no_such_room", "expected a room of this hotel");
        };
        let is_free = stays.iter().all(|&(from, to)| to <= self.arrival || self.departure <= from);
        findings.require(
            is_free,
            "/room",
            "room_taken",
            "expected a room that is free on those nights",
        );
    }

    fn authorize(&self, is_signed_in: &bool, _: &Option<Stays>, _: &Evidence) -> Result<(), Fault> {
        if *is_signed_in {
            Ok(())
        } else {
            Err(Fault::new("not_signed_in", "expected a guest who is signed in"))
        }
    }
}

fn stays_in(room: &str) -> Option<Stays> {
    let march = |day| Date::new(2027, 3, day).ok();
    (room == "101").then_some(vec![(march(10)?, march(12)?)])
}

fn request() -> Request<Booking> {
    Request::for_operation("booking-1", (), Sources::new())
}

fn handle(response: &Value) -> Result<String, Rejection> {
    let checked = request().check(&response.to_string())?;
    let stays = stays_in(&checked.proposal().room);
    Ok(match checked.verify(stays)?.authorize(&true)?.route() {
        Route::Review(_) => "sent to review".into(),
        Route::Approved(_) => "approved".into(),
    })
}

fn booking(changes: Value) -> Value {
    let usual =
        json!({"room": "101", "arrival": "2027-03-12", "departure": "2027-03-14", "guests": 2});
    [usual, changes].iter().filter_map(Value::as_object).flat_map(Clone::clone).collect()
}

fn cases() -> [(&'static str, String); 7] {
    [
        ("from the day that others leave", json!({})),
        ("reversed dates", json!({"departure": "2027-03-11"})),
        ("the 30th of February", json!({"arrival": "2027-02-30"})),
        ("no such room", json!({"room": "999"})),
        ("the room is taken", json!({"arrival": "2027-03-11"})),
        ("a company without an address", json!({"company": "Example Ltd"})),
        ("an address without a company", json!({"billing_address": "1 High Street"})),
    ]
    .map(|(case, changes)| (case, common::brief(handle(&booking(changes)))))
}

fn main() {
    for (case, outcome) in cases() {
        println!("{case:32} {outcome}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_case_ends_at_its_stage() {
        let expected = [
            "sent to review",
            "business: reversed_dates",
            "business: no_such_date",
            "reference: no_such_room",
            "reference: room_taken",
            "business: required_with_company",
            "sent to review",
        ];
        assert_eq!(cases().map(|(_, outcome)| outcome), expected);
    }

    #[test]
    fn every_near_miss_is_caught() -> Result<(), anteroom::testing::Failure> {
        anteroom::testing::Kit::new(&request(), &booking(json!({})).to_string()).run().map(drop)
    }
}
