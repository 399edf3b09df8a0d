use anteroom::types::SchemaOf;
use rust_decimal::Decimal;

use super::*;
use crate::support::outcome;

/// The verdict on a value beside its quote, and whether the exported schema allows the response.
fn judge<C: Contract<Context = ()>>(quote: &str, value: &str) -> (String, bool) {
    let response = json!({"it": {"value": value, "source_id": "s", "quote": quote}});
    let verdict = match Request::<C>::new((), Sources::new().user("s", quote)).check(&response) {
        Ok(checked) => checked.flags().first().map_or("ok".into(), |flag| flag.code().to_string()),
        rejected => outcome(rejected),
    };
    (verdict, jsonschema::is_valid(&anteroom::schema::<C>(), &response))
}

const REFUSED: &str = "schema: invalid_value /it/value";

#[track_caller]
fn judges<C: Contract<Context = ()>>(cases: &[(&str, &str, &str)]) {
    for &(quote, value, expected) in cases {
        let (verdict, is_allowed) = judge::<C>(quote, value);
        assert_eq!(verdict, expected, "{value} beside {quote}");
        assert!(is_allowed || verdict == REFUSED, "the schema refuses {value}");
    }
}

/// A contract with one cited value, and the type that stands in for it in the schema.
macro_rules! citing {
    ($name:ident, $type:ty $(, $schema:literal)?) => {
        types! { struct $name { $(#[schemars(with = $schema)])? it: Cited<$type> } }
        contract!($name);
    };
}

#[test]
fn a_decimal_is_compared_to_its_last_digit() {
    citing!(Price, Decimal);
    judges::<Price>(&[
        ("$1,250.50", "1250.5", "ok"),
        ("$1,250.50", "1250.500", "ok"),
        ("$1,250.50", "1250.05", "differs"),
        ("$1,250.50", "-1250.50", "differs"),
        ("0.1234567890123456789 kg", "0.1234567890123456789", "ok"),
        ("0.1234567890123456789 kg", "0.1234567890123456788", "differs"),
        ("some", "1", "not_stated"),
        ("$1,250.50", "1,250.50", REFUSED),
        ("1000", "1_000", REFUSED),
        // The type would round it to 1.
        ("1", "1.00000000000000000000000000000001", REFUSED),
    ]);
}

const DATES: &[(&str, &str, &str)] = &[
    ("by 4 March 2027", "2027-03-04", "ok"),
    ("by 4 March 2027", "2027-04-03", "differs"),
    ("by 03/04/2027", "2027-03-04", "ambiguous"),
    ("by 4 March 2027", "0000-03-04", "not_stated"),
    ("by 4 March 2027", "04.03.2027", REFUSED),
    ("by 4 March 2027", "2027-03-04T10:00", REFUSED),
];

#[test]
fn each_crates_date_is_compared_as_ours_is() {
    citing!(Chrono, chrono::NaiveDate);
    citing!(Jiff, jiff::civil::Date, "Cited<SchemaOf<jiff::civil::Date>>");
    citing!(Time, time::Date, "Cited<SchemaOf<time::Date>>");
    judges::<Chrono>(DATES);
    judges::<Jiff>(DATES);
    judges::<Time>(DATES);
    for judge in [judge::<Chrono>, judge::<Jiff>, judge::<Time>] {
        assert_eq!(judge("soon", "2027-02-30").0, "business: no_such_date /it/value");
    }
    for judge in [judge::<Jiff>, judge::<Time>] {
        assert_eq!(judge("soon", "-0001-02-03"), (REFUSED.into(), false));
    }
}

const TIMES: &[(&str, &str, &str)] = &[
    ("at 19:30", "19:30:00.0", "ok"),
    ("at 19:30", "19:03:00.0", "differs"),
    ("at 19:30", "19:30:15.0", "differs"),
    ("at 19:30", "19:30:00.5", "not_stated"),
    ("at 19:30", "7:30 pm", REFUSED),
];

#[test]
fn each_crates_time_is_compared_as_ours_is() {
    citing!(Chrono, chrono::NaiveTime);
    citing!(Jiff, jiff::civil::Time, "Cited<SchemaOf<jiff::civil::Time>>");
    citing!(Time, time::Time, "Cited<SchemaOf<time::Time>>");
    judges::<Chrono>(TIMES);
    judges::<Jiff>(TIMES);
    judges::<Time>(TIMES);
    judges::<Chrono>(&[("at 19:30", "19:30", "ok"), ("at 23:59:59", "23:59:60", "not_stated")]);
    judges::<Jiff>(&[("at 19:30", "19:30", "ok")]);
}

#[test]
fn jiff_0_2_needs_no_attribute() {
    citing!(Day, jiff02::civil::Date);
    citing!(Clock, jiff02::civil::Time);
    judges::<Day>(DATES);
    judges::<Clock>(TIMES);
}

#[test]
fn the_schema_of_a_time_allows_what_the_decoder_does() {
    fn accepted<T: Decodable>() -> Vec<&'static str> {
        let texts =
            ["19:30", "19:30:15", "19:30:15.0", "19:30:15.25", "7:30", "24:00", "23:59:60", "1930"];
        let decodes = |text: &&str| {
            let decodes = anteroom::decode::<T>(json!(text).to_string().as_bytes()).is_ok();
            assert_eq!(jsonschema::is_valid(&anteroom::schema::<T>(), &json!(text)), decodes);
            decodes
        };
        texts.into_iter().filter(decodes).collect()
    }
    types! {
        struct Jiff(#[schemars(with = "SchemaOf<jiff::civil::Time>")] jiff::civil::Time);
        struct Time(#[schemars(with = "SchemaOf<time::Time>")] time::Time);
    }
    assert_eq!(accepted::<Jiff>(), ["19:30", "19:30:15", "19:30:15.0", "19:30:15.25"]);
    assert_eq!(accepted::<Time>(), ["19:30:15.0", "19:30:15.25"]);
}

#[test]
fn date_times_of_each_crate_are_compared() {
    let cases = |right, wrong| {
        [("5 March 2027 at 3pm", right, "ok"), ("5 March 2027 at 3pm", wrong, "differs")]
    };
    citing!(ChronoLocal, chrono::NaiveDateTime);
    judges::<ChronoLocal>(&cases("2027-03-05T15:00:00", "2027-03-05T15:00:00.5"));
    citing!(JiffLocal, jiff::civil::DateTime, "Cited<SchemaOf<jiff::civil::DateTime>>");
    judges::<JiffLocal>(&cases("2027-03-05T15:00:00", "2027-03-05T03:00:00"));
    citing!(TimeLocal, time::PrimitiveDateTime, "Cited<SchemaOf<time::PrimitiveDateTime>>");
    judges::<TimeLocal>(&cases("2027-03-05 15:00:00.0", "2027-03-06 15:00:00.0"));

    let cases = |right, wrong| {
        let (zoned, bare) = ("5 March 2027 at 3pm CET", "5 March 2027 at 3pm");
        [(zoned, right, "ok"), (zoned, wrong, "differs"), (bare, right, "ambiguous")]
    };
    citing!(ChronoFixed, chrono::DateTime<chrono::FixedOffset>);
    judges::<ChronoFixed>(&cases("2027-03-05T15:00:00+01:00", "2027-03-05T15:00:00Z"));
    citing!(JiffStamp, jiff::Timestamp, "Cited<SchemaOf<jiff::Timestamp>>");
    judges::<JiffStamp>(&cases("2027-03-05T15:00:00+01:00", "2027-03-05T15:00:00Z"));
    citing!(JiffZoned, jiff::ZonedDateTime, "Cited<SchemaOf<jiff::ZonedDateTime>>");
    judges::<JiffZoned>(&cases(
        "2027-03-05T15:00:00+01:00[+01:00]",
        "2027-03-05T15:00:00+02:00[+02:00]",
    ));
    citing!(TimeOffset, time::OffsetDateTime, "Cited<SchemaOf<time::OffsetDateTime>>");
    judges::<TimeOffset>(&cases(
        "2027-03-05 15:00:00.0 +01:00:00",
        "2027-03-05 15:00:00.0 -01:00:00",
    ));
    citing!(TimeUtc, time::UtcDateTime, "Cited<SchemaOf<time::UtcDateTime>>");
    judges::<TimeUtc>(&cases("2027-03-05 14:00:00.0", "2027-03-05 15:00:00.0"));
}
