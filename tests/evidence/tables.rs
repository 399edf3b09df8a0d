//! Tables of examples: one for each language in `languages/`, and one for each topic in `tables/`.
//!
//! `@ amount de-DE` says what the rows below it hold, and in which locale (`-` for none). A third
//! word, `undated`, leaves out the source's date, which is otherwise Monday, 9 November 2026. One
//! such as `+01:00` is the source's offset.
//!
//! A row is a source, `=>` and some values. A plain value must pass, and one after `!` must be
//! flagged. `«` and `»` mark the quote. `\n` is a line break and `\t` a tab.

use anteroom::evidence::Source;
use anteroom::types::{Currency, Date, Measure, Money, Time, unit};
use anteroom::{Request, Sources};
use serde_json::{Value, json};

use super::{Citable, One};

pub type Cents = Money<-999_999_999_999_999, 999_999_999_999_999>;

/// The message of the value's flag, if it has one.
pub fn flag_of<T: Citable>(source: Source, quote: &str, value: Value) -> Option<String> {
    let request = Request::<One<T>>::new((), Sources::new().with("s", source));
    let checked = request.check(&json!({"value": value, "source_id": "s", "quote": quote}));
    checked.unwrap().flags().first().map(|flag| flag.message().to_string())
}

fn judge(heading: &[&str], marked: &str, value: &str) -> Option<String> {
    let quote = marked.split(['«', '»']).nth(1).unwrap_or(marked);
    let mut source = Source::user(marked.replace(['«', '»'], ""));
    if heading[1] != "-" {
        source = source.with_locale(heading[1].parse().unwrap());
    }
    if heading.get(2) != Some(&"undated") {
        source = source.with_date("2026-11-09".parse().unwrap());
    }
    if let Some(offset) = heading.get(2).and_then(|word| word.parse().ok()) {
        source = source.with_offset(offset);
    }
    let number = || value.parse::<f64>().unwrap();
    match heading[0] {
        "number" => flag_of::<f64>(source, quote, json!(number())),
        "amount" => flag_of::<Cents>(source, quote, json!((number() * 100.0).round() as i64)),
        "date" => flag_of::<Date>(source, quote, json!(value)),
        "time" => flag_of::<Time>(source, quote, json!(value)),
        "currency" => flag_of::<Currency>(source, quote, json!(value)),
        "local" => flag_of::<chrono::NaiveDateTime>(source, quote, json!(format!("{value}:00"))),
        "instant" => flag_of::<chrono::DateTime<chrono::Utc>>(source, quote, json!(value)),
        "fraction" => flag_of::<Measure<f64, unit::Fraction>>(source, quote, json!(number())),
        "percent" => flag_of::<Measure<f64, unit::Percent>>(source, quote, json!(number())),
        "seconds" => flag_of::<Measure<f64, unit::Seconds>>(source, quote, json!(number())),
        "hours" => flag_of::<Measure<f64, unit::Hours>>(source, quote, json!(number())),
        "metres" => flag_of::<Measure<f64, unit::Metres>>(source, quote, json!(number())),
        "kilograms" => flag_of::<Measure<f64, unit::Kilograms>>(source, quote, json!(number())),
        "litres" => flag_of::<Measure<f64, unit::Litres>>(source, quote, json!(number())),
        "bytes" => flag_of::<Measure<f64, unit::Bytes>>(source, quote, json!(number())),
        other => panic!("{other} is no kind of value"),
    }
}

fn holds(table: &str) {
    let path = format!("{}/evidence/{table}.txt", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let (mut heading, mut faults) = (Vec::new(), Vec::new());
    for row in text.lines().filter(|row| !row.is_empty()) {
        if let Some(words) = row.strip_prefix("@ ") {
            heading = words.split(' ').collect();
            continue;
        }
        let (source, values) = row.split_once(" => ").unwrap();
        let marked = source.replace("\\n", "\n").replace("\\t", "\t");
        for value in values.split(' ') {
            let is_wrong = value.starts_with('!');
            match judge(&heading, &marked, value.trim_start_matches('!')) {
                None if is_wrong => faults.push(format!("{heading:?} {source}: {value} passes")),
                Some(flag) if !is_wrong => faults.push(format!("{heading:?} {source}: {flag}")),
                _ => {}
            }
        }
    }
    assert!(!heading.is_empty() && faults.is_empty(), "\n{}", faults.join("\n"));
}

macro_rules! tables {
    ($($test:ident: $table:literal,)*) => {$(
        #[test]
        fn $test() {
            holds($table);
        }
    )*};
}

tables! {
    english_is_read: "languages/en",
    german_is_read: "languages/de",
    french_is_read: "languages/fr",
    spanish_is_read: "languages/es",
    italian_is_read: "languages/it",
    dutch_is_read: "languages/nl",
    portuguese_is_read: "languages/pt",
    a_sign_belongs_to_its_number: "tables/signs",
    a_scale_is_applied_or_leaves_doubt: "tables/scales",
    digits_are_grouped_as_their_locale_does: "tables/digits",
    nothing_joins_across_lines_and_cells: "tables/neighbours",
    a_negated_value_is_flagged: "tables/negation",
    dates_are_read_whole: "tables/dates",
    relative_days_count_from_the_date_of_the_source: "tables/relative",
    times_need_their_half_of_the_day: "tables/times",
    measures_are_converted_exactly: "tables/measures",
    a_day_and_its_time_stand_together: "tables/moments",
    currencies_are_read_by_sign_code_or_name: "tables/currencies",
}
