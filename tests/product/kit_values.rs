//! The kit tries wrong values for every compared type, and lists what it cannot try.

use std::cell::Cell;

use anteroom::evidence::{Findable, Label, Labelled, Mention, Passage, Query, Stated};
use anteroom::testing::{Failure, Kit, Summary};
use anteroom::types::{Currency, Date, Identifier, Int, Money, Time, Verbatim};
use anteroom::{Cited, Contract, Findings, Found, Request, Row, Sources};
use rust_decimal::Decimal;
use serde_json::{Value, json};

fn kit<C: Contract<Context = ()>>(source: &str, example: Value) -> Result<Summary, Failure> {
    let request = Request::<C>::new((), Sources::new().user("s", source));
    Kit::new(&request, &example.to_string()).with_cases(32).run()
}

fn cited(value: impl Into<Value>, quote: &str) -> Value {
    json!({"value": value.into(), "source_id": "s", "quote": quote})
}

fn untried(summary: Summary) -> Vec<&'static str> {
    summary.untried.iter().map(|gap| &*gap.path).collect()
}

/// Runs the kit on one cited value of a type.
macro_rules! one_cited {
    ($type:ty, $value:expr, $quote:expr) => {{
        types! { struct One { it: Cited<$type> } }
        contract!(One);
        kit::<One>($quote, json!({"it": cited($value, $quote)}))
    }};
}

#[test]
fn every_compared_type_gets_wrong_values_cited_and_found() {
    macro_rules! each {
        ($($type:ty: $value:expr, $text:expr;)*) => {$({
            types! { struct Plain { it: Found<$type> } }
            contract!(Plain);
            for summary in [one_cited!($type, $value, $text), kit::<Plain>($text, json!({"it": $value}))] {
                let summary = summary.unwrap();
                assert!(summary.wrong_values > 1 && summary.untried.is_empty(), "{}: {summary}", $text);
            }
        })*};
    }
    each! {
        Decimal: "12.50", "costs 12.50";
        Money<0, 9_999>: 1_250, "costs $12.50";
        f32: 20_000_000.0, "20000000 units";
        Time: "19:30", "at 19:30";
        chrono::NaiveTime: "19:30:00", "at 19:30";
        Date: "2027-01-15", "on 15 January 2027";
        Currency: "EUR", "in EUR";
        Identifier<String>: "DE021203", "account DE02 1203";
        Verbatim<String>: "Ada", "for Ada";
    }
}

#[test]
fn a_type_that_is_not_compared_or_compared_loosely_is_caught() {
    types! {
        struct Amount(Decimal);
        struct Hour(Time);
        struct Day(Date);
        struct Code(String);
        struct Tens(u32);
        struct Stock { count: Found<Tens> }
    }
    impl Stated for Amount {}
    impl Stated for Hour {}
    impl Stated for Day {}
    impl Stated for Code {
        fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
            Some(Vec::from_iter(passage.text().contains(self.0.get(..3)?).then_some(Mention::Same)))
        }
    }
    impl Findable for Tens {
        fn query(value: Option<&Self>) -> Query {
            u32::query(value.map(|tens| tens.0 / 10 * 10).as_ref())
        }
    }
    contract!(Stock);
    for result in [
        one_cited!(Amount, "12.50", "costs 12.50"),
        one_cited!(Hour, "19:30", "at 19:30"),
        one_cited!(Day, "2027-01-15", "on 2027-01-15"),
        one_cited!(Code, "RE-42", "invoice RE-42"),
    ] {
        assert_eq!(result.unwrap_err().expected, "a flag at /it/value, or a rejection");
    }
    let failure = kit::<Stock>("40 left", json!({"count": 40})).unwrap_err();
    assert!(failure.test.contains("a found one at /count"), "{failure}");
}

#[test]
fn labels_and_rows_are_tried_with_each_others_values() {
    struct Total;
    impl Label for Total {
        const WORDS: &[&str] = &["total"];
    }
    types! {
        struct Line { item: Found<String>, price: Found<f64> }
        struct Receipt { lines: Vec<Row<Line>>, total: Found<Labelled<f64, Total>> }
        struct Loose { lines: Vec<Line>, total: Found<f64> }
    }
    contract!(Receipt);
    contract!(Loose);
    let scan = "Tea  2.50\nCake  3.50\n\nTotal  6.00";
    let example = json!({"lines": [{"item": "Tea", "price": 2.5}, {"item": "Cake", "price": 3.5}], "total": 6.0});
    let summary = kit::<Receipt>(scan, example.clone()).unwrap();
    assert!(summary.wrong_values > 15 && summary.untried.is_empty(), "{summary}");
    assert_eq!(
        untried(kit::<Loose>(scan, example).unwrap()),
        ["/lines/0/item", "/lines/0/price", "/total"]
    );
}

#[test]
fn what_cannot_be_tried_is_listed() {
    types! {
        struct Brief { day: Cited<String>, n: Cited<Option<u8>>, flagged: Cited<u8>, more: Option<Cited<u8>> }
    }
    contract!(Brief);
    let example = json!({
        "day": cited("2027-01-15", "2027-01-15"), "n": cited(Value::Null, "by"), "flagged": cited(3, "by"), "more": null,
    });
    let summary = kit::<Brief>("by 2027-01-15", example).unwrap();
    assert_eq!(untried(summary), ["/day/value", "/n/value", "/flagged/value", "/more"]);
    assert!(
        summary.to_string().contains("not tried at \"/day/value\": wrong values, since its type")
    );
}

#[test]
fn a_found_value_that_the_example_leaves_null_or_lacks_is_listed() {
    struct Tax;
    impl Label for Tax {
        const WORDS: &[&str] = &["tax"];
    }
    types! {
        struct Place { zip: Option<Found<u32>> }
        #[serde(tag = "t")]
        enum Pay { Cash, Card { last: Found<u16> } }
        #[serde(untagged)]
        enum Size { Exact { grams: Found<u32> }, Named { name: Found<String> } }
        struct Bill {
            outer: Option<Found<u32>>,
            inner: Found<Option<u32>>,
            tax: Option<Labelled<f64, Tax>>,
            #[serde(default, skip_serializing_if = "Option::is_none")]
            omitted: Option<Found<Date>>,
            plain: Option<u32>,
            lines: Vec<Row<Place>>,
            from: Place,
            to: Option<Place>,
            stops: Vec<Place>,
            pay: Pay,
            size: Size,
        }
    }
    contract!(Bill);
    let example = json!({
        "outer": null, "inner": null, "tax": null, "plain": null, "lines": [], "from": {"zip": 10115},
        "to": null, "stops": [{"zip": null}, {"zip": 10115}], "pay": {"t": "Cash"}, "size": {"grams": 10115},
    });
    let summary = kit::<Bill>("from 10115", example).unwrap();
    let found = summary.untried.iter().filter(|gap| gap.reason.contains("no found value"));
    let mut paths: Vec<_> = found.map(|gap| &*gap.path).collect();
    paths.sort_unstable();
    let due = [
        "/inner",
        "/lines/0/zip",
        "/omitted",
        "/outer",
        "/pay/last",
        "/size/name",
        "/tax",
        "/to/zip",
    ];
    assert_eq!(paths, due, "{summary}");
}

#[test]
fn a_variant_behind_a_validator_is_tried_with_a_hint_or_the_examples_value() {
    types! {
        #[serde(try_from = "String")]
        struct Sku(String);
        #[serde(tag = "t")]
        enum Order { None, One { sku: Sku, #[schemars(with = "Int<1, 5>")] count: u8 } }
        struct Swap { old: Sku, new: Order }
    }
    impl TryFrom<String> for Sku {
        type Error = &'static str;
        fn try_from(text: String) -> Result<Self, &'static str> {
            text.starts_with("SKU-").then_some(Self(text)).ok_or("no SKU")
        }
    }
    contract!(Order);
    contract!(Swap);
    assert_eq!(untried(kit::<Order>("", json!({"t": "None"})).unwrap()), ["/sku"]);
    let request = Request::<Order>::new((), Sources::new());
    let hinted = Kit::new(&request, r#"{"t": "None"}"#).with_hint("/sku", "SKU-[0-9]").run();
    assert!(hinted.unwrap_err().test.contains("minimum at /count"));
    let lent = kit::<Swap>("", json!({"old": "SKU-1", "new": {"t": "None"}}));
    assert!(lent.unwrap_err().test.contains("minimum at /new/count"));
}

#[test]
fn a_rule_that_panics_in_a_variant_that_the_example_lacks_is_caught() {
    types! { enum Split { None, Among { cents: u32, people: Vec<bool> } } }
    contract!(
        Split,
        fn rules(&self, (): &(), _: &mut Findings) {
            if let Self::Among { cents, people } = self {
                std::hint::black_box(*cents as usize / people.len());
            }
        }
    );
    let failure = kit::<Split>("", json!("None")).unwrap_err();
    assert_eq!(failure.input, r#"{"Among":{"cents":0,"people":[]}}"#, "{failure}");
}

#[test]
fn memory_grows_in_step_with_the_example() {
    types! { struct Many { all: Vec<Cited<u32>> } }
    contract!(Many);
    let peak = |count: u32| {
        let quotes: Vec<_> = (0..count).map(|n| format!("is {} units", 1_000 + n)).collect();
        let all: Vec<_> = quotes.iter().zip(1_000..).map(|(quote, n)| cited(n, quote)).collect();
        let request = Request::<Many>::new((), Sources::new().user("s", quotes.join("\n")));
        let example = json!({"all": all}).to_string();
        let run =
            || assert!(Kit::new(&request, &example).with_cases(1).run().unwrap().wrong_values > 0);
        allocation_counter::measure(run).bytes_max
    };
    let (small, large) = (peak(25), peak(100));
    assert!(large < 5 * small && large < 2 << 20, "{small}, {large}");
}

#[test]
fn a_long_example_is_checked_whole_only_for_its_values() {
    thread_local!(static LONG: Cell<usize> = const { Cell::new(0) });
    types! {
        struct Item { count: Cited<u32>, #[schemars(with = "Option<Int<1, 5>>")] rare: Option<u8> }
        struct Sound { all: Vec<Cited<u32>> }
        struct Unsound { all: Vec<Item> }
    }
    contract!(
        Sound,
        fn rules(&self, (): &(), _: &mut Findings) {
            LONG.set(LONG.get() + usize::from(self.all.len() > 50));
        }
    );
    contract!(Unsound);
    let source: String = (100..160).map(|n| format!("is {n} units\n")).collect();
    let all: Vec<_> = (100..160).map(|n| cited(n, &format!("is {n} units"))).collect();
    kit::<Sound>(&source, json!({"all": all})).unwrap();
    assert!(LONG.get() < 120, "{}", LONG.get());

    // What only a late item shows is tried all the same.
    let item = |(at, count)| json!({"count": count, "rare": (at == 55).then_some(3)});
    let all: Vec<_> = all.iter().enumerate().map(item).collect();
    let failure = kit::<Unsound>(&source, json!({"all": all})).unwrap_err();
    assert!(failure.test.contains("/rare; the schema promises"), "{failure}");
}
