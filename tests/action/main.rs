//! Repair and the action chain, through the public interface.

#![allow(clippy::indexing_slicing, clippy::panic, clippy::string_slice, clippy::unwrap_used)]

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

/// Makes a type an action that has no facts, and that anyone may propose.
macro_rules! open_action {
    ($type:ty) => {
        contract!($type);
        impl Action for $type {
            type Facts = ();
            type Principal = ();
            fn verify(&self, (): &(), (): &(), _: &mut Findings) {}
            fn authorize(&self, (): &(), (): &(), _: &Evidence) -> Result<(), Fault> {
                Ok(())
            }
        }
    };
}

mod callers;
mod chain;
mod consent;
mod digests;
mod entered;
mod facts;
mod history;
mod leniency;
mod operations;
mod reasons;
mod repair;
mod results;
mod resume;
mod review;
mod rule_flags;
mod stored;
mod tools;

use std::time::{Duration, SystemTime};

use anteroom::action::{Approved, Authorized, Begin, PendingReview, Permit, Route};
use anteroom::evidence::Evidence;
use anteroom::types::Int;
use anteroom::{Action, Checked, Cited, Fault, Findings, Rejection, Request, Sources};
use serde_json::{Value, json};

types! {
    struct Refund { order: String, items: Cited<Int<1, 99>> }
    struct Facts { revision: u8, exists: bool, is_small: bool }
}
contract!(Refund);

const FACTS: Facts = Facts { revision: 1, exists: true, is_small: false };
const SMALL: Facts = Facts { is_small: true, ..FACTS };
const MOVED: Facts = Facts { revision: 2, ..FACTS };
const MAIL: &str = "Please refund two items of my secret order.";

impl Action for Refund {
    type Facts = Facts;
    type Principal = str;

    fn verify(&self, (): &(), facts: &Facts, findings: &mut Findings) {
        findings.require(facts.exists, "/order", "no_such_order", "expected an order that exists");
    }

    fn authorize(&self, principal: &str, _: &Facts, evidence: &Evidence) -> Result<(), Fault> {
        let quotes_user =
            evidence.citations().iter().all(|c| c.origin() == anteroom::evidence::Origin::User);
        let may = principal == "clerk" && quotes_user;
        may.then_some(())
            .ok_or(Fault::new("forbidden", "expected a clerk, acting on the user's words"))
    }

    fn needs_review(&self, facts: &Facts) -> bool {
        !facts.is_small
    }
}

fn at(seconds: u64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000 + seconds)
}

fn about(mail: &str) -> Request<Refund> {
    Request::new((), Sources::new().user("mail", mail))
}

fn request() -> Request<Refund> {
    about(MAIL).with_operation("op-1")
}

fn refund(items: impl Into<Value>) -> Value {
    json!({"order": "secret-7", "items": {"value": items.into(), "source_id": "mail", "quote": "two items"}})
}

fn checked(items: u8) -> Checked<Refund> {
    request().check(&refund(items).to_string()).unwrap()
}

fn authorize(checked: Checked<Refund>, facts: Facts) -> Result<Authorized<Refund>, Rejection> {
    checked.verify(facts)?.authorize("clerk")
}

fn pending(items: u8) -> PendingReview {
    authorize(checked(items), FACTS).unwrap().pending_review()
}

fn waived() -> Approved<Refund> {
    let Route::Approved(approved) = authorize(checked(2), SMALL).unwrap().route() else { panic!() };
    approved
}

fn permit(approved: Approved<Refund>, facts: Facts) -> Permit<Refund> {
    let Ok(Begin::Execute(permit)) = approved.begin(None, facts, at(5)) else { panic!() };
    permit
}

/// A pending review without the members that format 2 has added.
fn in_format_1(mut review: Value) -> PendingReview {
    review["format"] = json!(1);
    review.as_object_mut().unwrap().remove("fold_quotes");
    review["binding"]["subject"].as_object_mut().unwrap().remove("owner");
    serde_json::from_value(review).unwrap()
}

/// As if after a restart.
fn restored<T: serde::Serialize + serde::de::DeserializeOwned>(record: &T) -> T {
    serde_json::from_str(&serde_json::to_string(record).unwrap()).unwrap()
}
