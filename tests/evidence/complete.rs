//! A complete proposal uses every figure that the user states.

use anteroom::evidence::Source;
use anteroom::types::{Currency, Measure, unit};
use anteroom::{Checked, Cited, Contract, Found, Request, Sources};
use serde_json::{Value, json};

use crate::support::Decodable;

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Whole<T> {
    v: T,
}

impl<T: Decodable> Contract for Whole<T> {
    const NAME: &str = "whole";
    const VERSION: u32 = 1;
    const COMPLETE: bool = true;
    type Context = ();
}

fn check<T: Decodable>(text: &str, value: Value) -> Checked<Whole<T>> {
    let source = Source::user(text)
        .with_locale("en-US".parse().unwrap())
        .with_date("2027-01-14".parse().unwrap());
    let sources = Sources::new().with("s", source).retrieved("page", "Prices start at 77.");
    Request::new((), sources).check(&json!({"v": value})).unwrap()
}

/// What is left out.
fn unused<T: Decodable>(text: &str, value: Value) -> String {
    let checked = check::<T>(text, value);
    let flags = checked.flags().iter().filter(|flag| flag.path().to_string().is_empty());
    let message: String = flags.map(|flag| flag.message()).collect();
    message
        .replace("the user also states ", "")
        .replace(", which no value uses", "")
        .replace('"', "")
}

#[test]
fn a_figure_that_no_value_uses_is_flagged_and_marked() {
    let checked = check::<Found<u32>>("8 pages, no, make that 10", json!(8));
    let [flag] = checked.flags() else { panic!("{:?}", checked.flags()) };
    assert_eq!(flag.code().to_string(), "omitted");
    assert_eq!(flag.message(), r#"the user also states "10", which no value uses"#);
    assert_eq!(checked.evidence().rivals()[0].locations()[0].bytes, 23..25);
}

#[test]
fn a_value_need_not_be_wrapped_to_use_a_figure() {
    for (text, value, left) in [
        ("Windows 11 laptops under 900", json!(["Windows 11 laptops", 900]), ""),
        ("Windows 11 laptops under 900", json!(["Windows 11 laptops"]), "900"),
        ("three nights, sorry, four", json!(3), "four"),
        ("not 8 but 10", json!(10), ""),
        ("5% off $12.50", json!({"rate": 0.05, "cents": 1250}), ""),
        ("tomorrow at 3pm", json!("2027-01-15T15:00:00"), ""),
        ("tomorrow at 3pm", json!("2027-01-15"), "3pm"),
        ("on March 5, 2027", json!({"day": 5, "month": 3}), ""),
        ("on March 5, 2027", json!(2027), "March 5, 2027"),
        ("since February 2022", json!(2022), ""),
        ("orders AB1234 and AB1235, with H2O", json!("ab1234"), "AB1235"),
        ("USD to EUR and CAD", json!(["USD", "EUR"]), "CAD"),
        ("9.8 m/s^2", json!(9.8), ""),
        ("two parcels, for Al and Bo", json!(["Al", "Bo"]), ""),
        ("two parcels, for Al and Bo", json!(["Al"]), "two"),
        ("Two things. First, tea. Second, cake.", json!("tea and cake"), ""),
        ("two rooms on the second floor", json!("second floor"), "two"),
        ("2 lines", json!({"line2": "x"}), "2"),
        ("5 in 2026", json!({"2026": 5}), ""),
    ] {
        assert_eq!(unused::<Value>(text, value), left, "in {text}");
    }
}

#[test]
fn a_wrapped_value_uses_all_of_its_place_and_no_more() {
    type Minutes = Measure<u32, unit::Minutes>;
    assert_eq!(unused::<Found<Minutes>>("2 hours and 30 minutes, 4 people", json!(150)), "4");
    assert_eq!(unused::<Found<Currency>>("send $50", json!("USD")), "$50");
    assert_eq!(unused::<Found<u32>>("on March 5, 2027", json!(2027)), "March 5, 2027");
    let cited = json!({"value": 120, "source_id": "s", "quote": "2 hours on March 5"});
    assert_eq!(unused::<Cited<Minutes>>("2 hours on March 5", cited), "March 5");
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(26),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn no_run_of_units_zones_and_separators_causes_a_panic(
        text in "(1|30|2027|99999999999999999999|½|1e-99|e38|²|h|m|s|ft|µg|%|an|half|hour|month|and|to|or|not|March|3pm|T|Z|EST|UTC|time|tonight|İ|ß|个|[-+/:.,'\"(\\[)^~_@]| | | |\n){0,24}",
        name in "[1a-cİß._/ -]{0,5}",
    ) {
        type All = (
            Found<Measure<f64, unit::Seconds>>,
            Found<Measure<f64, unit::Metres>>,
            Found<chrono::DateTime<chrono::Utc>>,
            Found<anteroom::types::Name>,
        );
        let checked = check::<All>(&text, json!([1e300, 7.77, "9999-12-31T23:59:00Z", name]));
        proptest::prop_assert!(checked.flags().len() >= 3);
    }
}
