//! A random value, written in a random locale and surrounding, is read back and no other is.

use anteroom::evidence::Source;
use anteroom::types::{Currency, Date, Time};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::Citable;
use super::tables::{Cents, flag_of};

/// How a locale writes. In each pattern, a capital stands for a part of the value.
#[derive(Clone, Copy, Debug)]
struct Style {
    tag: &'static str,
    group: &'static str,
    point: char,
    amount: &'static str,
    date: &'static str,
    time: &'static str,
}

#[rustfmt::skip]
const STYLES: [Style; 11] = [
    Style { tag: "en-US", group: ",", point: '.', amount: "S$N", date: "M/D/Y", time: "T:I P" },
    Style { tag: "en-GB", group: ",", point: '.', amount: "S£N", date: "D/M/Y", time: "T.IP" },
    Style { tag: "en-IN", group: ",", point: '.', amount: "S₹N", date: "D-M-Y", time: "H:I" },
    Style { tag: "de-DE", group: ".", point: ',', amount: "SN €", date: "D.M.Y", time: "H.I Uhr" },
    Style { tag: "de-CH", group: "’", point: '.', amount: "Fr. SN", date: "D.M.Y", time: "H:I Uhr" },
    Style { tag: "fr-FR", group: "\u{202f}", point: ',', amount: "SN €", date: "D/M/Y", time: "HhI" },
    Style { tag: "es-ES", group: ".", point: ',', amount: "SN euros", date: "D/M/Y", time: "H:I" },
    Style { tag: "it-IT", group: ".", point: ',', amount: "S€ N", date: "D/M/Y", time: "H:I" },
    Style { tag: "nl-NL", group: ".", point: ',', amount: "€ SN", date: "D-M-Y", time: "H:I uur" },
    Style { tag: "pt-BR", group: ".", point: ',', amount: "SR$ N", date: "D/M/Y", time: "HhI" },
    Style { tag: "pl-PL", group: "\u{a0}", point: ',', amount: "SN zł", date: "Y-M-D", time: "H:I" },
];

const SURROUNDINGS: [&str; 11] = [
    "@",
    "Note: @.",
    "| 7 | @ | 250 |",
    "7\t@\t250",
    "Row 7\n@\n250 rows",
    "Tax @\nGrand Total",
    "**@**",
    "<td>7</td><td>@</td><td>250</td>",
    "<b>@</b>",
    "7;@;250",
    "\"7\",\"@\",\"250\"",
];

/// The pieces that the grammars act on, so that random text gets deep into them.
const PIECES: &str = "0|1|12|31|250|2027|99999999999999999999|٣|½|.|,|:|-|−|/|'|(|)|$|€|%|*|\\|&#|;|<b>|\
    <sup>| | | |\n|\t|\u{ad}|\u{a0}|a|and|half|point|hundred|million|quadrillion|dozen|k|not|to|May|pm|at|\
    tomorrow|next|Friday|in|days|acht|und|zwanzig|halb|Uhr|mil|y|media|EUR|CR|万|年";

impl Style {
    fn amount(self, cents: i64) -> String {
        let mut whole = (cents.abs() / 100).to_string();
        let step = if self.tag == "en-IN" { 2 } else { 3 };
        for at in (1..whole.len().saturating_sub(2)).rev().step_by(step) {
            whole.insert_str(at, self.group);
        }
        let number = format!("{whole}{}{:02}", self.point, cents.abs() % 100);
        self.amount.replace('S', if cents < 0 { "-" } else { "" }).replace('N', &number)
    }

    fn date(self, (year, month, day): (u32, u32, u32)) -> String {
        let text = self.date.replace('Y', &year.to_string());
        text.replace('M', &format!("{month:02}")).replace('D', &format!("{day:02}"))
    }

    fn time(self, hour: u32, minute: u32) -> String {
        let text = self.time.replace('H', &format!("{hour:02}"));
        let text = text.replace('T', &((hour + 11) % 12 + 1).to_string());
        text.replace('I', &format!("{minute:02}")).replace('P', if hour < 12 { "am" } else { "pm" })
    }

    fn reads<T: Citable>(self, around: &str, written: &str, right: Value, others: &[Value]) {
        let text = around.replace('@', written);
        let flag = |value: &Value| {
            let source = Source::user(text.as_str()).with_locale(self.tag.parse().unwrap());
            flag_of::<T>(source, written, value.clone())
        };
        assert_eq!(flag(&right), None, "{text:?}");
        for other in others.iter().filter(|&other| *other != right) {
            assert!(flag(other).is_some(), "{text:?} states {other}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 512,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_amount_is_read_back(
        style in select(&STYLES[..]),
        around in select(&SURROUNDINGS[..]),
        cents in (2..11_u32).prop_flat_map(|digits| -10_i64.pow(digits)..10_i64.pow(digits)),
    ) {
        let others = [-cents, cents + 1, cents * 100, cents * 1000, cents / 1000, cents % 100_000, cents / 100 * 100, 700, 25_000];
        style.reads::<Cents>(around, &style.amount(cents), json!(cents), &others.map(Value::from));
    }

    #[test]
    fn a_date_is_read_back(
        style in select(&STYLES[..]),
        around in select(&SURROUNDINGS[..]),
        (year, month, day) in (1950..2090_u32, 1..=12_u32, 1..=28_u32),
    ) {
        let iso = |(year, month, day): (u32, u32, u32)| json!(format!("{year}-{month:02}-{day:02}"));
        let others = [(year, day.min(12), month), (year + 100, month, day), (year, month, day % 28 + 1)];
        style.reads::<Date>(around, &style.date((year, month, day)), iso((year, month, day)), &others.map(iso));
    }

    #[test]
    fn a_time_is_read_back(
        style in select(&STYLES[..]),
        around in select(&SURROUNDINGS[..]),
        (hour, minute) in (0..24_u32, 0..60_u32),
    ) {
        let iso = |(hour, minute): (u32, u32)| json!(format!("{hour:02}:{minute:02}"));
        let others = [((hour + 12) % 24, minute), (hour, 0), (minute % 24, hour)];
        style.reads::<Time>(around, &style.time(hour, minute), iso((hour, minute)), &others.map(iso));
    }

    #[test]
    fn no_text_causes_a_panic(
        style in proptest::option::of(select(&STYLES[..])),
        today in select(&["0001-01-01", "2026-11-09", "9999-12-31"][..]),
        pieces in proptest::collection::vec(
            prop_oneof![
                9 => select(PIECES.split('|').collect::<Vec<_>>()).prop_map(String::from),
                9 => select(PIECES.split('|').collect::<Vec<_>>()).prop_map(|piece| format!("{piece} ")),
                1 => any::<char>().prop_map(String::from),
            ],
            0..60,
        ),
    ) {
        // The last line must be read, whatever precedes it.
        let text = format!("{}\nEnd.\nEnd: 2031-02-03 04:05, 6789.25 PLN", pieces.concat());
        let mut source = Source::user(text.as_str()).with_date(today.parse().unwrap());
        if let Some(style) = style {
            source = source.with_locale(style.tag.parse().unwrap());
        }
        prop_assert!(flag_of::<f64>(source.clone(), &text, json!(0.125)).is_some());
        prop_assert!(flag_of::<Date>(source.clone(), &text, json!("1234-05-06")).is_some());
        prop_assert!(flag_of::<Time>(source.clone(), &text, json!("23:47")).is_some());
        prop_assert!(flag_of::<Currency>(source.clone(), &text, json!("XPF")).is_some());
        prop_assert_eq!(flag_of::<Cents>(source, "6789.25 PLN", json!(678_925)), None);
    }
}
