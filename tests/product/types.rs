use anteroom::inquiry::InquiryId;
use anteroom::types::{Currency, Date, Int, List, Money, Text, Time, True, Verbatim, Version};
use proptest::prelude::*;
use serde_json::json;

use crate::support::{Decodable, seeded};

#[test]
fn text_counts_code_points_through_every_constructor() {
    for (text, fits) in [
        ("a", false),
        ("😀", false),
        ("ab", true),
        ("😀😀😀", true),
        ("abcd", false),
        ("e\u{301}e\u{301}", false),
    ] {
        type Short = Text<2, 3>;
        let ways = [
            Short::new(text).is_ok(),
            text.parse::<Short>().is_ok(),
            serde_json::from_value::<Short>(json!(text)).is_ok(),
        ];
        assert_eq!(ways, [fits; 3], "for {text}");
    }
    assert_eq!(
        Text::<2, 3>::new("a").unwrap_err().to_string(),
        "expected a length in characters from 2 to 3"
    );
}

#[test]
fn blank_text_has_nothing_to_see() {
    let is_blank = |text| Text::<0, 9>::new(text).unwrap().is_blank();
    assert!(
        is_blank(" \u{a0}\u{1c}\u{200b}\u{200d}\u{2060}\u{feff}")
            && !is_blank(" . ")
            && !is_blank("\u{200e}")
    );
}

#[test]
fn numbers_and_lists_keep_their_bounds() {
    assert_eq!([-2, -1, 1, 2].map(|n| Int::<-1, 1>::new(n).is_ok()), [false, true, true, false]);
    assert_eq!(
        [0, 1, 2, 3].map(|n| List::<u8, 1, 2>::new(vec![0; n]).is_ok()),
        [false, true, true, false]
    );
    assert_eq!(Money::<-999, 0>::new(-5).unwrap().to_string(), "-0.05");
    assert!(Money::<0, 9>::new(10).is_err());
}

#[test]
fn a_date_is_a_day_in_the_years_1_to_9999() {
    assert_eq!(Date::new(987, 6, 5).unwrap().to_string(), "0987-06-05");
    assert_eq!(Date::new(2027, 2, 29).unwrap_err().code(), "no_such_date");
    assert!(Date::try_from(time::Date::MIN).is_err());
    assert_eq!("2027-2-28".parse::<Date>().unwrap_err().code(), "invalid_value");
}

/// Decoder and schema both accept the first strings, and both refuse the others.
#[track_caller]
fn accepts_only<T: Decodable>(good: &[&str], bad: &[&str]) {
    let schema = jsonschema::validator_for(&anteroom::schema::<T>()).unwrap();
    for text in good.iter().chain(bad) {
        let decodes = anteroom::decode::<T>(json!(text).to_string().as_bytes()).is_ok();
        assert_eq!([decodes, schema.is_valid(&json!(text))], [good.contains(text); 2], "{text}");
    }
}

#[test]
fn a_time_is_on_the_24_hour_clock_in_whole_seconds() {
    accepts_only::<Time>(
        &["00:00", "19:30", "19:30:00", "23:59:59"],
        &["24:00", "19:60", "23:59:60", "7:30", "19:30Z", "19:30:00.5", "19.30", " 19:30", ""],
    );
    let written = [0, 5].map(|second| Time::new(7, 30, second).unwrap().to_string());
    assert_eq!(written, ["07:30", "07:30:05"]);
    assert!(Time::try_from(time::Time::from_hms_milli(7, 30, 0, 1).unwrap()).is_err());
}

#[test]
fn a_currency_is_a_known_code() {
    accepts_only::<Currency>(
        &["EUR", "USD", "JPY", "HRK"],
        &["eur", "EUX", "DEM", "€", "EUR ", ""],
    );
}

#[test]
fn each_type_exports_its_bounds() {
    types! { struct All(Text<1, 2>, Int<3, 4>, List<True, 5, 6>, Version<7>, InquiryId); }
    let expected = json!([
        {"type": "string", "minLength": 1, "maxLength": 2},
        {"type": "integer", "minimum": 3, "maximum": 4},
        {"type": "array", "items": {"type": "boolean", "const": true}, "minItems": 5, "maxItems": 6},
        {"title": "Contract version", "type": "integer", "const": 7},
        {"type": "string", "pattern": "^DEMO-[0-9]{3}$"},
    ]);
    assert_eq!(anteroom::schema::<All>()["prefixItems"], expected);
}

type Everything = (
    Text<1, 9>,
    Int<-5, 5>,
    List<Date, 1, 3>,
    Money<0, 99>,
    InquiryId,
    Verbatim<Text<0, 2>>,
    True,
    Version<3>,
    Time,
    Currency,
);

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn every_generated_value_decodes_as_itself(value: Everything) {
        prop_assert_eq!(anteroom::decode(&serde_json::to_vec(&value).unwrap()), Ok(value));
    }
}
