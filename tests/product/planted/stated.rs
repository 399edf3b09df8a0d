//! A hire whose values are found or cited. A source can state anything, so each needs its own check.

use anteroom::evidence::{Evidence, Label, Labelled, Origin};
use anteroom::testing::{ActionKit, Failure};
use anteroom::types::{Date, Identifier, Money};
use anteroom::{Action, Cited, Contract, Fault, Findings, Found, Request, Sources};
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
enum Bug {
    None,
    NoLimitOnDays,
    OneDayTooMany,
    NoLimitOnDaysIfInsured,
    NoLimitOnDeposit,
    AnyCar,
    AnyStart,
    NoLimitOnRate,
    RateRoundedDown,
    NoLimitOnDrivers,
    NoLimitOnSeats,
    NoLimitOnTrailers,
    AddressFromAnywhere,
    AddressFromAnywhereIfInsured,
    AddressFromAnySource,
    DriversFromAnywhere,
    SeatsFromAnywhere,
    DepositFromAnywhere,
    GuestForOneDriver,
}

struct Deposit;
impl Label for Deposit {
    const WORDS: &[&str] = &["deposit"];
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Hire {
    car: Found<Identifier>,
    start: Found<Date>,
    days: Found<u8>,
    deposit: Labelled<Money<0, 1_000_000>, Deposit>,
    rate: Found<Decimal>,
    drivers: Cited<u8>,
    seats: Option<Found<u8>>,
    trailers: Option<Cited<u8>>,
    mail_to: Found<String>,
    insured: bool,
}

impl Contract for Hire {
    const NAME: &str = "hire";
    const VERSION: u32 = 1;
    type Context = ();
}

impl Action for Hire {
    type Facts = Bug;
    type Principal = str;

    fn verify(&self, (): &(), &bug: &Bug, findings: &mut Findings) {
        let mut require = |holds, unless, path| {
            findings.require(holds || bug == unless, path, "other", "expected another value");
        };
        let most = match bug {
            Bug::OneDayTooMany => 91,
            Bug::NoLimitOnDaysIfInsured if self.insured => u8::MAX,
            _ => 90,
        };
        require((1..=most).contains(&*self.days), Bug::NoLimitOnDays, "/days");
        require(self.deposit.get() <= 50_000, Bug::NoLimitOnDeposit, "/deposit");
        require(json!(self.car) == "VAN-417", Bug::AnyCar, "/car");
        require(self.start.to_string() == "2027-01-15", Bug::AnyStart, "/start");
        let rate = if bug == Bug::RateRoundedDown { self.rate.floor() } else { *self.rate };
        require(
            (Decimal::from(40)..=Decimal::from(60)).contains(&rate),
            Bug::NoLimitOnRate,
            "/rate",
        );
        require((1..=3).contains(&self.drivers.value), Bug::NoLimitOnDrivers, "/drivers");
        require(
            self.seats.as_ref().is_none_or(|seats| **seats <= 4),
            Bug::NoLimitOnSeats,
            "/seats",
        );
        let trailers = self.trailers.as_ref().map_or(0, |trailers| trailers.value);
        require(trailers <= 1, Bug::NoLimitOnTrailers, "/trailers");
    }

    fn authorize(&self, role: &str, &bug: &Bug, evidence: &Evidence) -> Result<(), Fault> {
        let asked = |path, unless| evidence.is_from_user(path) || bug == unless;
        let is_address_asked = match bug {
            Bug::AddressFromAnywhereIfInsured if self.insured => true,
            Bug::AddressFromAnySource => !evidence.origins("/mail_to").is_empty(),
            _ => evidence.origins("/mail_to") == [Origin::User] || bug == Bug::AddressFromAnywhere,
        };
        let may = (role == "customer"
            || (bug == Bug::GuestForOneDriver && self.drivers.value == 1))
            && is_address_asked
            && evidence.is_from_user("/days")
            && asked("/deposit", Bug::DepositFromAnywhere)
            && asked("/drivers", Bug::DriversFromAnywhere)
            && (self.seats.is_none() || asked("/seats", Bug::SeatsFromAnywhere))
            && (self.trailers.is_none() || evidence.is_from_user("/trailers"));
        if may { Ok(()) } else { Err(Fault::new("forbidden", "expected the customer's own words")) }
    }

    fn needs_review(&self, _: &Bug) -> bool {
        false
    }
}

fn kit(bug: Bug) -> ActionKit<'static, Hire> {
    let chat = "I want VAN-417 from 15 January 2027 for fourteen days, with two drivers.\n\n\
                Deposit: $300.00\n\nWrite to ada@example.org please.";
    let sources = Sources::new().user("chat", chat).record("tariff", "The van costs 49.50 a day.");
    let example = json!({
        "car": "VAN-417", "start": "2027-01-15", "days": 14, "deposit": 30_000, "rate": "49.50",
        "drivers": {"value": 2, "source_id": "chat", "quote": "two drivers"},
        "seats": null, "trailers": null, "mail_to": "ada@example.org", "insured": false,
    });
    ActionKit::new(&Request::<Hire>::new((), sources), example, bug)
        .allows("customer")
        .denies("guest")
        .within("/days", 1..=90)
        .within("/deposit", 0..=50_000)
        .within("/rate", 40..=60)
        .any_origin("/rate")
        .within("/drivers", 1..=3)
        .within("/seats", 0..=4)
        .within("/trailers", 0..=1)
        .free("/mail_to")
        .free("/insured")
        .with_cases(32)
}

fn assert_caught(bugs: &[(Bug, &str)]) {
    let wrong = |&(bug, message): &(Bug, &str)| match kit(bug).run() {
        Err(failure) if failure.test == message => None,
        other => Some(format!("{bug:?}: {:?}", other.map_err(|failure| failure.test))),
    };
    let wrong: Vec<_> = bugs.iter().filter_map(wrong).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_sound_hire_passes() -> Result<(), Failure> {
    assert_eq!(kit(Bug::None).run()?.untried, [""; 0]);
    Ok(())
}

#[test]
fn a_stated_value_needs_its_own_check() {
    assert_caught(&[
        (Bug::NoLimitOnDays, "an unguarded value at /days"),
        (Bug::OneDayTooMany, "an unguarded value at /days"),
        (Bug::NoLimitOnDaysIfInsured, "an unguarded value at /days, when /insured is true"),
        (Bug::NoLimitOnDeposit, "an unguarded value at /deposit"),
        (Bug::AnyCar, "an unguarded value at /car"),
        (Bug::AnyStart, "an unguarded value at /start"),
        (Bug::NoLimitOnRate, "an unguarded value at /rate"),
        (Bug::RateRoundedDown, "an unguarded value at /rate"),
        (Bug::NoLimitOnDrivers, "an unguarded value at /drivers/value"),
        (Bug::NoLimitOnSeats, "an unguarded value at /seats"),
        (Bug::NoLimitOnTrailers, "an unguarded value at /trailers/value"),
        (
            Bug::GuestForOneDriver,
            "`authorize` lets in the denied \"guest\", after a change at /drivers/value",
        ),
    ]);
    let failure = kit(Bug::OneDayTooMany).run().unwrap_err();
    assert_eq!(failure.actual, "passed with 91 at /days, once a source states it");
}

#[test]
fn a_value_that_may_change_must_not_come_from_a_retrieved_source() {
    let at = |path, when| {
        format!("an ignored origin at {path}: it passes from a retrieved source{when}")
    };
    assert_caught(&[
        (Bug::AddressFromAnywhere, &at("/mail_to", "")),
        (Bug::AddressFromAnySource, &at("/mail_to", "")),
        (Bug::AddressFromAnywhereIfInsured, &at("/mail_to", ", when /insured is true")),
        (Bug::DriversFromAnywhere, &at("/drivers/value", "")),
        (Bug::DepositFromAnywhere, &at("/deposit", "")),
    ]);
    let failure = kit(Bug::SeatsFromAnywhere).run().unwrap_err();
    assert!(failure.test.starts_with(&at("/seats", ", when /seats is")), "{failure}");
    assert!(failure.expected.contains(r#"`.any_origin("/seats")`"#), "{failure}");
    kit(Bug::SeatsFromAnywhere).any_origin("/seats").run().unwrap();
}
