//! A location is on character boundaries and holds its quote, folded or not. No reader panics.
//!
//! The input is six bytes of choices and then the source, so that text fixtures are good seeds.

#![no_main]

use std::fmt::Display;

use anteroom::testing::MARKER;
use anteroom::types::{Date, Money, Verbatim};
use anteroom::{Checked, Cited, Contract, Request, Sources};
use anteroom_fuzz::{assert_clean, assert_no_marker};
use serde_json::json;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Claims(
    Cited<i64>,
    Cited<i64>,
    Cited<Money<0, 99_999>>,
    Cited<Date>,
    Cited<Verbatim<String>>,
    Vec<Cited<bool>>,
);

impl Contract for Claims {
    const NAME: &str = "claims";
    const VERSION: u32 = 1;
    type Context = ();
}

/// A respelling that folding allows.
fn fold(text: &str) -> String {
    let plain = |c| match c {
        '‘' | '’' | '‚' | '‛' | '‹' | '›' => '\'',
        '“' | '”' | '„' | '‟' | '«' | '»' => '"',
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        _ => c,
    };
    text.nfc().map(plain).collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// What folding never changes: the letters and digits, in their case and order.
fn letters(text: &str) -> String {
    text.nfkd().filter(|&c| c.is_alphanumeric() && !is_combining_mark(c)).collect()
}

anteroom_fuzz::target!(fuzz);

fn fuzz(data: &[u8]) {
    let Some((&[start, length, number, respell, folds, copies], text)) = data.split_first_chunk()
    else {
        return;
    };
    let source = format!("{} {MARKER}", String::from_utf8_lossy(text));
    let cut: String = source.chars().skip(start.into()).take(length.into()).collect();
    let quote = match respell % 4 {
        0 => cut.nfd().collect(),
        1 => fold(&cut),
        _ => cut,
    };
    let (folds, quoted) = (folds % 2 == 1, json!(quote).to_string());
    let cite =
        |value: &dyn Display| format!(r#"{{"value":{value},"source_id":"s","quote":{quoted}}}"#);
    // More than sixteen quotes take another search.
    let others = vec![cite(&true); if copies % 16 == 15 { 12 } else { 0 }].join(",");
    let (own, next) = (cite(&number), cite(&(i64::from(number) + 1)));
    let (date, word) = (cite(&r#""2027-01-15""#), cite(&json!(quote.split(' ').next())));
    let request =
        Request::<Claims>::new((), Sources::new().user("s", &source)).with_fold_quotes(folds);
    let check =
        |second: &str| request.check(&format!("[{own},{second},{own},{date},{word},[{others}]]"));

    let checked = match check(&next) {
        Ok(checked) => checked,
        Err(rejection) => {
            assert_clean(&rejection);
            let is_blank = rejection.findings()[0].message().contains("blank");
            return assert!(is_blank || !source.contains(&quote), "a genuine quote was not found");
        }
    };
    assert_no_marker((&checked, checked.evidence()));
    let is_flagged = |checked: &Checked<Claims>, path: &str| {
        checked.flags().iter().any(|flag| flag.path() == path)
    };
    // The ends of a range pass together, and neither passes alone.
    let is_range = || check(&own).is_ok_and(|alone| is_flagged(&alone, "/0/value"));
    assert!(
        is_flagged(&checked, "/0/value") || is_flagged(&checked, "/1/value") || is_range(),
        "one quote states two different numbers alone"
    );
    // All of them have the same quote.
    let citations = checked.evidence().citations();
    for citation in [citations.first(), citations.last()].into_iter().flatten() {
        assert!((1..=16).contains(&citation.locations().len()));
        for location in citation.locations() {
            let found = &source[location.bytes.clone()];
            let start = source[..location.bytes.start].chars().count();
            assert_eq!(location.chars, start..start + found.chars().count());
            assert!(
                found == quote || (folds && letters(found).contains(&letters(&quote))),
                "{found:?} does not hold {quote:?}"
            );
        }
    }
}
