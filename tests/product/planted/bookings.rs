//! A booking whose bugs show only in a case other than the example, or under other facts.

use anteroom::evidence::Evidence;
use anteroom::testing::{ActionKit, Failure};
use anteroom::{Action, Contract, Fault, Findings, Request, Sources};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    None,
    AnyRoomIfLate,
    AnyRoomForOneNight,
    NoLimitOnInvoice,
    OnlyLastGuest,
    BarredGuest,
    TakenRoom,
    TakenRoomOnInvoice,
    NoNights,
    LessDepositIfLate,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Booking {
    room: u16,
    nights: u8,
    total: u32,
    deposit: u16,
    guests: Vec<u8>,
    pay: Pay,
    late: bool,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
enum Pay {
    Card,
    Invoice,
}

#[derive(Clone, Serialize)]
struct Hotel {
    room: u16,
    is_taken: bool,
    guests: Vec<Guest>,
}

#[derive(Clone, Serialize)]
struct Guest {
    id: u8,
    is_barred: bool,
}

impl Contract for Booking {
    const NAME: &str = "booking";
    const VERSION: u32 = 1;
    type Context = Bug;
}

impl Action for Booking {
    type Facts = Hotel;
    type Principal = str;

    fn verify(&self, &bug: &Bug, hotel: &Hotel, findings: &mut Findings) {
        let mut require = |holds, path| findings.require(holds, path, "other", "expected another");
        let on_invoice = self.pay == Pay::Invoice;
        let is_any_room = (bug == Bug::AnyRoomIfLate && self.late)
            || (bug == Bug::AnyRoomForOneNight && self.nights == 1);
        require(self.room == hotel.room || is_any_room, "/room");
        let may_be_taken = bug == Bug::TakenRoom || (bug == Bug::TakenRoomOnInvoice && on_invoice);
        require(!hotel.is_taken || may_be_taken, "/room");
        require(self.nights >= 1 || bug == Bug::NoNights, "/nights");
        require(self.nights <= 14 || (bug == Bug::NoLimitOnInvoice && on_invoice), "/nights");
        require(self.total == u32::from(self.nights) * 90, "/total");
        let may_be_less = (bug == Bug::LessDepositIfLate && self.late) || on_invoice;
        require(self.deposit == 50 || (may_be_less && self.deposit < 50), "/deposit");

        let is_welcome = |id: &u8| {
            let may_stay = |guest: &Guest| !guest.is_barred || bug == Bug::BarredGuest;
            hotel.guests.iter().any(|guest| guest.id == *id && may_stay(guest))
        };
        let holds = match &self.guests[..] {
            [one] => is_welcome(one),
            [a, b] => a != b && (is_welcome(a) || bug == Bug::OnlyLastGuest) && is_welcome(b),
            _ => false,
        };
        require(holds, "/guests");
    }

    fn authorize(&self, _: &str, _: &Hotel, _: &Evidence) -> Result<(), Fault> {
        Ok(())
    }
}

fn kit(bug: Bug) -> ActionKit<'static, Booking> {
    let example = r#"{"room": 204, "nights": 3, "total": 270, "deposit": 50, "guests": [71],
        "pay": "Card", "late": false}"#;
    let guests = [71, 72, 73].map(|id| Guest { id, is_barred: id == 73 }).into();
    let hotel = Hotel { room: 204, is_taken: false, guests };
    ActionKit::new(&Request::<Booking>::new(bug, Sources::new()), example, hotel)
        .allows("ada")
        .free("/pay")
        .free("/late")
        .depends_on("/deposit", "/pay")
        .may_be("/guests/*", |id| id == 71 || id == 72)
        .length("/guests", 1..=2)
        .within("/nights", 1..=14)
        .derived("/total", |booking| booking.total = u32::from(booking.nights) * 90)
        .stopped_if("/room", "the room is taken", |hotel| hotel.is_taken = true)
        .with_cases(0)
}

#[test]
fn each_bug_is_named_with_the_case_that_shows_it() -> Result<(), Failure> {
    kit(Bug::None).run()?;
    let taken = "an ignored fact at /room: it passes though the room is taken";
    for (bug, message) in [
        (Bug::AnyRoomIfLate, "an unguarded value at /room, when /late is true"),
        (Bug::AnyRoomForOneNight, "an unguarded value at /room, when /nights is 1"),
        (Bug::NoLimitOnInvoice, r#"an unguarded value at /nights, when /pay is "Invoice""#),
        (Bug::OnlyLastGuest, "an unguarded value at /guests"),
        (Bug::BarredGuest, "an unguarded value at /guests/0, /guests"),
        (Bug::TakenRoom, taken),
        (Bug::TakenRoomOnInvoice, &format!(r#"{taken}, when /pay is "Invoice""#)),
        (Bug::LessDepositIfLate, "an unguarded value at /deposit, when /late is true"),
        (Bug::NoNights, "an unguarded value at /nights"),
    ] {
        assert_eq!(kit(bug).run().unwrap_err().test, message, "{bug:?}");
    }
    Ok(())
}

#[test]
fn a_check_may_be_declared_to_depend_on_one_other_value() -> Result<(), Failure> {
    kit(Bug::AnyRoomIfLate).depends_on("/room", "/late").run()?;
    kit(Bug::TakenRoomOnInvoice).depends_on("/room", "/pay").run()?;
    let failure = kit(Bug::AnyRoomIfLate).depends_on("/room", "/pay").run().unwrap_err();
    assert!(failure.expected.ends_with(r#"declare `.depends_on("/room", "/late")`"#), "{failure}");
    for stray in [
        kit(Bug::None).depends_on("/room", "/rooms"),
        kit(Bug::None).stopped_if("/rooms", "nothing changes", |_| {}),
    ] {
        assert!(stray.run().unwrap_err().actual.starts_with("the type has no /rooms;"));
    }
    Ok(())
}
