//! A location is on character boundaries and holds its quote, folded or not. No reader panics.
//!
//! The input is six bytes of choices and then the source, so that text fixtures are good seeds.

#![no_main]

use anteroom::testing::MARKER;
use anteroom::types::{Date, Money, Verbatim};
use anteroom::{Cited, Contract, Request, Sources};
use anteroom_fuzz::{assert_clean, assert_no_marker};
use serde_json::json;
use unicode_normalization::UnicodeNormalization;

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

/// Folding as the documentation describes it, over a whole text at once.
fn fold(text: &str) -> String {
    let plain = |c| match c {
        '‘' | '’' | '‚' | '‛' | '‹' | '›' => '\'',
        '“' | '”' | '„' | '‟' | '«' | '»' => '"',
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        _ => c,
    };
    text.nfc().map(plain).collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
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
    let (folds, cite) =
        (folds % 2 == 1, |value| json!({"value": value, "source_id": "s", "quote": quote}));
    // More than sixteen quotes take another search.
    let others = vec![cite(json!(true)); usize::from(copies % 4 / 3 * 20)];
    let word = quote.split(' ').next();
    let response = json!([
        cite(json!(number)),
        cite(json!(i64::from(number) + 1)),
        cite(json!(number)),
        cite(json!("2027-01-15")),
        cite(json!(word)),
        others
    ]);

    let checked = match Request::<Claims>::new((), Sources::new().user("s", &source))
        .with_fold_quotes(folds)
        .check(&response)
    {
        Ok(checked) => checked,
        Err(rejection) => {
            assert_clean(&rejection);
            let is_blank = rejection.findings()[0].message().contains("blank");
            return assert!(is_blank || !source.contains(&quote), "a genuine quote was not found");
        }
    };
    assert_no_marker((&checked, checked.audit(), checked.evidence()));
    let is_flagged = |path: &str| checked.flags().iter().any(|flag| flag.path() == path);
    assert!(
        is_flagged("/0/value") || is_flagged("/1/value"),
        "one quote states two different numbers alone"
    );
    for citation in checked.evidence().citations() {
        assert!((1..=16).contains(&citation.locations().len()));
        for location in citation.locations() {
            let found = &source[location.bytes.clone()];
            assert_eq!(
                found,
                source
                    .chars()
                    .take(location.chars.end)
                    .skip(location.chars.start)
                    .collect::<String>()
            );
            assert!(
                found == quote || (folds && fold(found).contains(&fold(&quote))),
                "{found:?} does not hold {quote:?}"
            );
        }
    }
});
