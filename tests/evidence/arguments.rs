//! Names, enums, measures and date-times, found in the sources as people say them.

use anteroom::evidence::{Choice, Label, Labelled, Source};
use anteroom::types::{Int, Measure, Name, Offset, unit};
use anteroom::{Cited, Found, Row, Sources, Table};
use chrono::{DateTime, NaiveDateTime, Utc};
use serde_json::json;

use super::finding::{check, flags, judge};
use super::{NONE, flag};

type Seconds = Measure<u32, unit::Seconds>;

macro_rules! label {
    ($name:ident $($word:literal)*) => {
        #[derive(Debug)]
        struct $name;
        impl Label for $name {
            const WORDS: &[&str] = &[$($word),*];
        }
    };
}

#[test]
fn a_name_is_whole_words_in_any_case_and_with_any_separators() {
    judge::<Found<Name>>(json!([
        ["more metformin, please", ["Metformin", "METFORMIN"], ["Metoprolol", "formin", "", "-"]],
        ["sort by total points", ["total_points", "TotalPoints", "total-points"], ["total_goals"]],
        ["ask Annabel or Anna-Lena", ["annabel", "anna lena"], ["Anna", "Lena"]],
        [
            "non-smoking rooms in Miami, Florida",
            ["Miami Florida", "miami"],
            ["smoking", "Miami, FL"]
        ],
        ["an der GROSSEN STRASSE in MÜNCHEN", ["Großen Straße", "München"], ["Munchen"]],
        ["Levi’s at Apple Inc.", ["levis", "Apple Inc", "apple inc."], []],
        [
            "Send it to Jo.Lee@Example.org.",
            ["jo.lee@example.org"],
            ["example.org", "jolee@example.org"]
        ],
        ["log in at my-bank.com", ["My-Bank.com"], ["mybank.com", "bank.com"]],
        ["open ../Docs/a and .env", ["../docs/a", ".ENV"], ["/docs/a", "./docs/a", "env"]],
        ["version 1.5 or -3, part 12 34", ["Version 1.5", "12-34"], ["version 15", "1234", "or 3"]],
        ["C++ and C#", ["c++", "c#"], ["c+#"]],
        ["new\tark", [], ["Newark"]],
        ["100 euros by May 18, 2027", ["EUR", "2027-05-18", "18.05.2027"], ["USD", "2027-05-19"]],
        ["en-US>by May 12, 2027", [], ["05-12-2027"]],
    ]));
    judge::<Found<String>>(json!([["more metformin", ["metformin"], ["Metformin"]]]));
}

#[test]
fn a_name_can_be_cited_and_labelled() {
    assert_eq!(flag::<Name, NONE>("sort by «total points»", "Total_Points"), "ok");
    assert_eq!(flag::<Name, NONE>("in «euros»", "EUR"), "ok");
    assert!(flag::<Name, NONE>("ask «Anna»bel", "anna").starts_with("not_stated"));
    label!(City "city");
    judge::<Labelled<Name, City>>(json!([[
        "City: NEW YORK\nName: Paris",
        ["New York"],
        ["paris"]
    ]]));
}

types! {
    enum Cabin { Economy, PremiumEconomy, #[serde(rename = "biz")] Business, Other(u8) }

    #[serde(rename_all = "UPPERCASE")]
    enum Airport { Sea, Jfk, Lga }
}

impl Choice for Cabin {
    fn words(&self) -> &'static [&'static str] {
        match self {
            Self::Economy => &["coach"],
            Self::Business => &["business class"],
            _ => &[],
        }
    }
}

impl Choice for Airport {
    fn words(&self) -> &'static [&'static str] {
        match self {
            Self::Sea => &["Seattle"],
            Self::Jfk | Self::Lga => &["New York"],
        }
    }
}

#[test]
fn a_variant_is_stated_by_its_name_or_its_words() {
    judge::<Found<Cabin>>(json!([
        ["Coach is fine", ["Economy"], ["biz", "PremiumEconomy", {"Other": 1}]],
        ["premium economy, please", ["PremiumEconomy"], ["Economy"]],
        ["not economy but Business-Class", ["biz"], ["Economy"]],
        ["economical", [], ["Economy"]],
    ]));
    judge::<Found<Airport>>(json!([
        ["from seattle to JFK", ["SEA", "JFK"], ["LGA"]],
        ["by the sea", [], ["SEA"]],
        ["to New York", [], ["JFK", "LGA"]],
    ]));
    label!(From "from");
    judge::<Labelled<Airport, From>>(json!([["From: Seattle\nTo: JFK", ["SEA"], ["JFK"]]]));
}

#[test]
fn another_variant_in_a_quote_is_a_rival() {
    let flag = |text| flag::<Cabin, NONE>(text, "Economy");
    assert_eq!(flag("«coach», or biz next time"), "ok");
    assert_eq!(flag("coach or biz"), r#"one_of_several: the quote also states "biz""#);
    assert_eq!(flag("premium «economy»"), r#"differs: the quote states "premium economy""#);
}

#[test]
fn a_flag_for_a_measure_names_its_cause() {
    let flags = |text, value| flags::<Found<Seconds>>(text, json!(value)).join("");
    assert_eq!(flags("for 2 hours", 7200), "");
    assert_eq!(
        flags("for 2 hours", 2),
        r#"/v not_stated: no source states this value; the nearest is 7200 ("2 hours")"#
    );
    assert_eq!(
        flags("a timer for 90", 90),
        r#"/v ambiguous: the source leaves it open: "90" has no unit"#
    );
    assert_eq!(
        flags("8 hours a day", 28800),
        r#"/v ambiguous: the source leaves it open: "8 hours" is part of a rate"#
    );
}

#[test]
fn the_schema_of_a_measure_names_its_unit_and_keeps_its_bounds() {
    types! { struct Timer { /** How long. */ lasts: Found<Measure<Int<1, 60>, unit::Minutes>> } }
    let lasts = &anteroom::schema::<Timer>()["properties"]["lasts"];
    assert_eq!((&lasts["title"], &lasts["maximum"]), (&json!("In minutes"), &json!(60)));
    assert!(anteroom::decode::<Timer>(br#"{"lasts": 61}"#).is_err());
}

#[test]
fn measures_and_moments_have_labels() {
    label!(Rest "rest");
    judge::<Labelled<Seconds, Rest>>(json!([
        ["Work: 1 hour 30 minutes\nRest: half an hour", [1800], [5400, 3600]],
        [r#"{"work": "2 h", "rest": "5 min"}"#, [300], [7200]],
    ]));
    label!(Departs "departs");
    judge::<Labelled<NaiveDateTime, Departs>>(json!([[
        "Departs: 5 March 2027 15:00\nArrives: 5 March 2027 18:00",
        ["2027-03-05T15:00:00"],
        ["2027-03-05T18:00:00"]
    ],]));
}

#[test]
fn a_unit_can_be_a_label() {
    label!(Rate "%" "percent");
    judge::<Labelled<f64, Rate>>(json!([
        ["VAT 19% on 100.00", [19], [100]],
        ["take 5 percent off 20 items", [5], [20]],
        ["7 % here and 19 % there", [], [7, 19]],
    ]));
}

#[test]
fn measures_stand_in_rows_and_tables() {
    types! { struct Line { item: Found<Name>, weight: Found<Measure<u32, unit::Grams>> } }
    let line = |item, weight| json!({"item": item, "weight": weight});
    let all = [line("flour", 1500), line("salt", 20), line("sugar", 250)];
    for text in [
        "Flour   1.5 kg\nSalt    20 g\nSugar   250 g",
        "|a|b|\n|-|-|\n|Flour|1.5 kg|\n|Salt|20 g|\n|Sugar|250 g|",
    ] {
        judge::<Table<Line>>(json!([[text, [all], [all[..2], [all[0], all[2]]]]]));
        let flags = flags::<Row<Line>>(text, line("flour", 20));
        assert!(flags.len() == 1 && flags[0].ends_with(r#"states 1500 ("1.5 kg")"#), "{flags:?}");
    }
}

#[test]
fn an_instant_needs_an_offset() {
    let flags = |source: Source| {
        let checked = check::<Found<DateTime<Utc>>>(
            Sources::new().with("s", source),
            json!("2027-03-05T14:00:00Z"),
        );
        checked
            .flags()
            .iter()
            .map(|flag| format!("{}: {}", flag.code(), flag.message()))
            .collect::<String>()
    };
    let source = Source::user("on 5 March 2027 at 3pm");
    assert_eq!(flags(source.clone().with_offset("+01:00".parse().unwrap())), "");
    assert!(
        flags(source.clone().with_offset(Offset::UTC))
            .ends_with("the nearest is 2027-03-05 15:00 UTC")
    );
    assert_eq!(
        flags(source),
        r#"ambiguous: the source leaves it open: "5 March 2027 at 3pm" has no known offset from UTC"#
    );
}

#[test]
fn an_offset_is_stored_with_its_source() {
    let source = Source::user("at 3pm").with_offset("-03:30".parse().unwrap());
    let stored = serde_json::to_value(&source).unwrap();
    assert_eq!(stored, json!({"text": "at 3pm", "origin": "user", "offset": "-03:30"}));
    assert_eq!(serde_json::from_value::<Source>(stored).unwrap(), source);
    assert_ne!(source, Source::user("at 3pm"));
    assert!(
        ["+15:00", "01:00", "+1:00", "+01:60", "é01:00"]
            .iter()
            .all(|it| it.parse::<Offset>().is_err())
    );
}

#[test]
fn both_ends_of_a_range_pass_together() {
    judge::<Vec<Found<u32>>>(json!([
        ["from 2010 to 2015", [[2010, 2015]], [[2010], [2015], [2010, 2016]]],
        ["between 8 and 10", [[8, 10]], [[8]]],
        ["8 to 10 pages in 10 days", [[8, 10, 10]], [[8, 10]]],
    ]));
    judge::<Vec<Found<Seconds>>>(json!([["2-3 hours", [[7200, 10800]], [[7200], [2, 10800]]]]));
    let cite = |value, quote| json!({"value": value, "source_id": "s", "quote": quote});
    judge::<Vec<Cited<u32>>>(json!([[
        "8 to 10 pages, 10 days",
        [[cite(8, "8 to 10"), cite(10, "8 to 10")], [cite(8, "8"), cite(10, "10 pages")]],
        [[cite(8, "8 to 10")], [cite(8, "8"), cite(10, "10 days")]],
    ]]));
}
