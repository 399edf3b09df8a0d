//! A refund with one bug at a time in its rules, its `verify` or its `authorize`.

use std::cell::Cell;

use anteroom::action::Caller;
use anteroom::evidence::Evidence;
use anteroom::testing::ActionKit;
use anteroom::types::{Int, Text};
use anteroom::{Action, Cited, Contract, Fault, Findings, Found, Request, Sources};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    None,
    CardForgotten,
    CardPrefix,
    CardSuffix,
    CardLength,
    NameInAnyCase,
    ZipForgotten,
    LaterLineForgotten,
    LinesZipped,
    NoLinesPass,
    LinesSorted,
    CouponForgotten,
    CouponPrefix,
    CashLetThrough,
    BankFeeForgotten,
    OneSided,
    OffByOne,
    SignDropped,
    NarrowCast,
    DaysOneTooMany,
    DaysOneTooFew,
    ProductOverflows,
    FirstOfNoLines,
    DividesByZero,
    SlicesBytes,
    AuthorizeOverflows,
    StrangerLetIn,
    OwnerShutOut,
    StrangerOnGoodwill,
    StrangerOnUrgentGoodwill,
    RustSpelling,
    PathOfAnUnmetFault,
    FlagAtNoPath,
    CountsFromOne,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Refund {
    order: Found<u32>,
    cents: Cited<Int<1, 100_000>>,
    card_number: String,
    address: Address,
    lines: Vec<Line>,
    coupon: Option<Text<1, 20>>,
    method: Method,
    adjustment: i64,
    days: u8,
    reason: Reason,
    urgent: bool,
    parts: u32,
    note: String,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Address {
    name: String,
    zip: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Line {
    sku: String,
    count: u16,
    price: u16,
    remark: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Method {
    Card,
    Cash,
    Bank { iban: String, fee: u8 },
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
enum Reason {
    Late,
    Broken,
    Goodwill,
}

#[derive(Clone, Serialize)]
struct Order {
    card: String,
    address: Address,
    lines: Vec<(String, u16, u16)>,
    coupon: String,
    iban: String,
    fee: u8,
    adjustment: i64,
    is_open: bool,
}

struct User(&'static str, Bug);

impl Caller for User {
    fn caller_id(&self) -> String {
        self.0.into()
    }
}

thread_local! {
    static RULES_RUN: Cell<usize> = const { Cell::new(0) };
    static AUTHORIZE_RUN: Cell<usize> = const { Cell::new(0) };
}

fn is_luhn(card: &str) -> bool {
    let weigh = |(at, c): (usize, char)| {
        c.to_digit(10)
            .map(|digit| if at % 2 == 1 { digit * 2 / 10 + digit * 2 % 10 } else { digit })
    };
    let sum: Option<u32> = card.chars().rev().enumerate().map(weigh).sum();
    card.len() == 16 && sum.is_some_and(|sum| sum % 10 == 0)
}

impl Contract for Refund {
    const NAME: &str = "refund";
    const VERSION: u32 = 1;
    type Context = Bug;

    fn rules(&self, bug: &Bug, findings: &mut Findings) {
        RULES_RUN.set(RULES_RUN.get() + 1);
        let path = if *bug == Bug::RustSpelling { "/card_number" } else { "/cardNumber" };
        findings.require(is_luhn(&self.card_number), path, "no_card", "expected a card number");
        let most = match bug {
            Bug::DaysOneTooMany => 31,
            Bug::DaysOneTooFew => 29,
            _ => 30,
        };
        findings.require((1..=most).contains(&self.days), "/days", "days", "expected 1 to 30");
        match bug {
            Bug::ProductOverflows => {
                let product = |line: &Line| u32::from(line.count) * u32::from(line.price);
                std::hint::black_box(self.lines.iter().map(product).sum::<u32>());
            }
            Bug::FirstOfNoLines => drop(self.lines[0].sku.clone()),
            Bug::SlicesBytes if self.note.len() > 3 => drop(self.note[..3].to_owned()),
            _ => {}
        }
        if self.note.is_empty() {
            let path = if *bug == Bug::FlagAtNoPath { "/notes" } else { "/note" };
            findings.flag(path, "no_note", "expected a note");
        }
    }
}

impl Refund {
    fn verify_lines(&self, bug: Bug, order: &Order, findings: &mut Findings) {
        let mut lines: Vec<_> =
            self.lines.iter().map(|l| (l.sku.clone(), l.count, l.price)).collect();
        if bug == Bug::LinesSorted {
            lines.sort();
        }
        let is_whole = lines.len() == order.lines.len()
            || (bug == Bug::LinesZipped && lines.len() > order.lines.len())
            || (bug == Bug::NoLinesPass && lines.is_empty());
        findings.require(is_whole, "/lines", "lines", "expected the order's lines");
        for (at, (line, ordered)) in lines.iter().zip(&order.lines).enumerate() {
            let holds = line == ordered || (bug == Bug::LaterLineForgotten && at == 1);
            let at = at + usize::from(bug == Bug::CountsFromOne);
            findings.require(holds, format_args!("/lines/{at}"), "line", "expected it as ordered");
        }
    }
}

impl Action for Refund {
    type Facts = Order;
    type Principal = User;

    fn verify(&self, &bug: &Bug, order: &Order, findings: &mut Findings) {
        let mut require =
            |holds, path| findings.require(holds, path, "other", "expected the order's");
        require(order.is_open, if bug == Bug::PathOfAnUnmetFault { "/oder" } else { "/order" });
        require(*self.order == 7311, "/order");
        require(self.cents.value.get() == 4500, "/cents");
        let (card, Address { name, zip }) = (&self.card_number, &self.address);
        let holds = match bug {
            Bug::CardForgotten => true,
            Bug::CardPrefix => card[..12] == order.card[..12],
            Bug::CardSuffix => card[12..] == order.card[12..],
            Bug::CardLength => card.len() == order.card.len(),
            _ => *card == order.card,
        };
        require(holds, "/cardNumber");
        let is_alike = bug == Bug::NameInAnyCase && name.eq_ignore_ascii_case(&order.address.name);
        require(*name == order.address.name || is_alike, "/address/name");
        require(*zip == order.address.zip || bug == Bug::ZipForgotten, "/address/zip");
        let holds = self.coupon.as_ref().is_none_or(|coupon| match bug {
            Bug::CouponForgotten => true,
            Bug::CouponPrefix => coupon.as_str().starts_with(&order.coupon),
            _ => coupon.as_str() == order.coupon,
        });
        require(holds, "/coupon");
        let holds = match &self.method {
            Method::Card => true,
            Method::Cash => bug == Bug::CashLetThrough,
            Method::Bank { iban, fee } => {
                *iban == order.iban && (*fee == order.fee || bug == Bug::BankFeeForgotten)
            }
        };
        require(holds, "/method");
        let (own, due) = (self.adjustment, order.adjustment);
        let holds = match bug {
            Bug::OneSided => own <= due,
            Bug::OffByOne => (due..=due + 1).contains(&own),
            Bug::SignDropped => own.unsigned_abs() == due.unsigned_abs(),
            Bug::NarrowCast => own as i32 == due as i32,
            _ => own == due,
        };
        require(holds, "/adjustment");
        if bug == Bug::DividesByZero {
            require(1_000 / self.parts <= 1_000, "/parts");
        }
        self.verify_lines(bug, order, findings);
    }

    fn authorize(&self, &User(name, bug): &User, _: &Order, _: &Evidence) -> Result<(), Fault> {
        AUTHORIZE_RUN.set(AUTHORIZE_RUN.get() + 1);
        let (is_owner, is_goodwill) = (name == "owner", self.reason == Reason::Goodwill);
        let may = match bug {
            Bug::StrangerLetIn => true,
            Bug::OwnerShutOut => false,
            Bug::StrangerOnGoodwill => is_owner || is_goodwill,
            Bug::StrangerOnUrgentGoodwill => is_owner || (is_goodwill && self.urgent),
            Bug::AuthorizeOverflows => is_owner && self.parts + 1 > 0,
            _ => is_owner,
        };
        if may { Ok(()) } else { Err(Fault::new("forbidden", "expected the owner")) }
    }
}

fn example() -> Value {
    let line =
        |sku, count, price| json!({"sku": sku, "count": count, "price": price, "remark": null});
    json!({
        "order": 7311,
        "cents": {"value": 4500, "source_id": "mail", "quote": "4500"},
        "cardNumber": "4242424242424242",
        "address": {"name": "Ada Byron", "zip": "10115"},
        "lines": [line("A-1", 2, 1000), line("B-2", 1, 1500), line("C-3", 4, 250)],
        "coupon": null, "method": {"type": "card"}, "adjustment": -120, "days": 14,
        "reason": "Late", "urgent": false, "parts": 2, "note": "It came late",
    })
}

fn with_kit<T>(bug: Bug, run: impl FnOnce(ActionKit<Refund>) -> T) -> T {
    let request =
        Request::new(bug, Sources::new().user("mail", "Order 7311: pay 4500 back in 2 parts."));
    let order = Order {
        card: "4242424242424242".into(),
        address: Address { name: "Ada Byron".into(), zip: "10115".into() },
        lines: vec![("A-1".into(), 2, 1000), ("B-2".into(), 1, 1500), ("C-3".into(), 4, 250)],
        coupon: "SPRING".into(),
        iban: "DE02120300000000202051".into(),
        fee: 35,
        adjustment: -120,
        is_open: true,
    };
    let (owner, stranger) = (User("owner", bug), User("stranger", bug));
    let kit = ActionKit::new(&request, example(), order).allows(&owner).denies(&stranger);
    let free = ["/note", "/reason", "/urgent", "/parts", "/lines/*/remark"];
    let kit = kit
        .within("/days", 1..=30)
        .may_be("/coupon", |coupon| coupon == "SPRING")
        .may_be("/method/type", |kind| kind == "bank")
        .may_be("/method/iban", |iban| iban == "DE02120300000000202051")
        .may_be("/method/fee", |fee| fee == 35);
    run(free.into_iter().fold(kit, ActionKit::free))
}

fn assert_caught(bugs: &[(Bug, &str)]) {
    let wrong = |&(bug, message): &(Bug, &str)| match with_kit(bug, |kit| kit.run()) {
        Err(failure) if failure.test == message => None,
        other => Some(format!("{bug:?}: {:?}", other.map_err(|failure| failure.test))),
    };
    let wrong: Vec<_> = bugs.iter().filter_map(wrong).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_sound_refund_passes() {
    let summary = with_kit(Bug::None, |kit| kit.run()).unwrap();
    assert!(summary.changes > 500 && summary.untried.is_empty(), "{summary:?}");
}

#[test]
fn a_forgotten_or_partial_comparison_is_named_by_its_path() {
    assert_caught(&[
        (Bug::CardForgotten, "an unguarded value at /cardNumber"),
        (Bug::CardPrefix, "an unguarded value at /cardNumber"),
        (Bug::CardSuffix, "an unguarded value at /cardNumber"),
        (Bug::CardLength, "an unguarded value at /cardNumber"),
        (Bug::NameInAnyCase, "an unguarded value at /address/name"),
        (Bug::ZipForgotten, "an unguarded value at /address/zip"),
    ]);
}

#[test]
fn a_hole_in_a_list_an_option_or_a_variant_is_named_by_its_path() {
    assert_caught(&[
        (
            Bug::LaterLineForgotten,
            "an unguarded value at /lines/1/count, /lines/1/price, /lines/1/sku",
        ),
        (Bug::LinesZipped, "an unguarded value at /lines"),
        (Bug::NoLinesPass, "an unguarded value at /lines"),
        (Bug::LinesSorted, "an unguarded value at /lines"),
        (Bug::CouponForgotten, "an unguarded value at /coupon"),
        (Bug::CouponPrefix, "an unguarded value at /coupon"),
        (Bug::CashLetThrough, "an unguarded value at /method/type"),
        (Bug::BankFeeForgotten, "an unguarded value at /method/fee"),
    ]);
}

#[test]
fn a_wrong_bound_is_named_by_its_path() {
    assert_caught(&[
        (Bug::OneSided, "an unguarded value at /adjustment"),
        (Bug::OffByOne, "an unguarded value at /adjustment"),
        (Bug::SignDropped, "an unguarded value at /adjustment"),
        (Bug::NarrowCast, "an unguarded value at /adjustment"),
        (Bug::DaysOneTooMany, "an unguarded value at /days"),
        (Bug::DaysOneTooFew, "30 is refused at /days, and is within its range"),
    ]);
}

#[test]
fn a_panic_is_named_by_its_function_and_its_values() {
    assert_caught(&[
        (Bug::FirstOfNoLines, "a panic in `rules`, after a change at /lines"),
        (Bug::SlicesBytes, "a panic in `rules`, after a change at /note"),
        (Bug::DividesByZero, "a panic in `verify`, after a change at /parts"),
        (Bug::AuthorizeOverflows, "a panic in `authorize`, after a change at /parts"),
    ]);
    let failure = with_kit(Bug::ProductOverflows, |kit| kit.run()).unwrap_err();
    assert!(failure.test.starts_with("a panic in `rules`, after a change at /lines"), "{failure}");
    assert!(failure.actual.contains("overflow"), "{failure}");
}

#[test]
fn a_wrong_answer_to_a_principal_names_them() {
    let let_in = "`authorize` lets in the denied \"stranger\"";
    assert_caught(&[
        (Bug::StrangerLetIn, let_in),
        (Bug::OwnerShutOut, "`authorize` refuses the allowed \"owner\""),
        (Bug::StrangerOnGoodwill, &format!("{let_in}, after a change at /reason")),
        (Bug::StrangerOnUrgentGoodwill, &format!("{let_in}, after a change at /reason, /urgent")),
    ]);
}

#[test]
fn a_path_that_the_type_lacks_is_named() {
    assert_caught(&[
        (Bug::RustSpelling, "`rules` names /card_number, which the type lacks"),
        (Bug::PathOfAnUnmetFault, "`verify` names /oder, which the type lacks"),
        (Bug::FlagAtNoPath, "`rules` names /notes, which the type lacks, after a change at /note"),
        (
            Bug::CountsFromOne,
            "a finding names /lines/3, which is past the end of /lines, after a change at /lines/2/count",
        ),
    ]);
    for path in ["/notes", "/lines/remark", "/lines/*/remarks", "/note/0"] {
        let failure = with_kit(Bug::None, |kit| kit.free(path).run()).unwrap_err();
        assert!(failure.actual.starts_with(&format!("the type has no {path};")), "{failure}");
    }
}

/// Seeded inputs of 64 bytes.
fn inputs() -> impl Iterator<Item = Vec<u8>> {
    let mut state = 1_u64;
    let mut byte = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 56) as u8
    };
    (0..400).map(move |_| (0..64).map(|_| byte()).collect())
}

#[test]
fn most_fuzzed_inputs_reach_the_rules_and_many_reach_authorize() {
    let counts = |kit: &ActionKit<Refund>, data: &[u8]| {
        kit.fuzz(data);
        (RULES_RUN.take(), AUTHORIZE_RUN.take())
    };
    let (rules, authorize) = with_kit(Bug::None, |kit| {
        // Each input runs the example first: its rules three times, and `authorize` for two users.
        let counts: Vec<_> = inputs().map(|data| counts(&kit, &data)).collect();
        (counts.iter().filter(|c| c.0 > 3).count(), counts.iter().filter(|c| c.1 > 2).count())
    });
    println!("of 400 inputs, {rules} reach `rules` and {authorize} reach `authorize`");
    assert!(rules > 380 && authorize > 40, "{rules} {authorize}");
}

#[test]
#[should_panic(expected = "an unguarded value at /address/zip")]
fn fuzzing_finds_a_forgotten_check() {
    with_kit(Bug::ZipForgotten, |kit| inputs().for_each(|data| kit.fuzz(&data)));
}
