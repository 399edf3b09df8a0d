//! What the tests of found values share.

use anteroom::evidence::{Format, Label, Locale, Source};
use anteroom::{Checked, Contract, Request, Sources};
use serde_json::{Value, json};

use crate::support::Decodable;

pub type Cents = anteroom::types::Money<{ -100_000_000 }, 100_000_000>;

/// A contract whose one member is `v`.
#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
pub struct Holder<T> {
    pub v: T,
}

impl<T: Decodable> Contract for Holder<T> {
    const NAME: &str = "holder";
    const VERSION: u32 = 1;
    type Context = ();
}

macro_rules! labels {
    ($($name:ident $words:tt not $not:tt $(several $several:literal)?;)*) => {$(
        #[derive(Debug)]
        pub struct $name;
        impl Label for $name {
            const WORDS: &[&str] = &$words;
            const NOT: &[&str] = &$not;
            $(const SEVERAL: bool = $several;)?
        }
    )*};
}

labels! {
    Total ["total", "amount due", "Gesamtbetrag", "Summe", "totale", "à payer", "合计", "итого"]
        not ["sub total", "total tax", "total HT", "excl."];
    Tax ["VAT", "tax", "MwSt."] not ["incl. VAT", "excl. VAT"];
    Pages ["page", "pages", "Seite", "Seiten"] not [];
    Guests ["guest", "guests", "people"] not [];
    Due ["due", "due date", "pay by", "zahlbar bis", "échéance"] not [];
    Issued ["invoice date", "date", "Rechnungsdatum"] not ["due date", "delivery date"];
    Number ["invoice", "invoice no.", "invoice #", "Rechnungs-Nr.", "facture n°"] not [];
    Customer ["customer", "bill to"] not [];
    Quantity ["qty", "quantity", "Menge"] not [] several true;
    Price ["price", "unit price", "Preis"] not [] several true;
    Amount ["amount", "Betrag"] not [] several true;
    RowTax ["VAT", "tax"] not [] several true;
}

pub fn check<T: Decodable>(sources: Sources, value: Value) -> Checked<Holder<T>> {
    Request::new((), sources).check(&json!({"v": value})).unwrap()
}

/// A text that starts with a tag, as in "de-DE>Summe 1.200", has that locale. One that starts with
/// "csv>" is declared as CSV.
pub fn sources(text: &str) -> Sources {
    if let Some(text) = text.strip_prefix("csv>") {
        let source = Source::user(text).with_locale(Locale::EnUs).with_format(Format::Csv);
        return Sources::new().with("s", source);
    }
    let tagged = text.split_once('>').and_then(|(tag, text)| {
        Some(Source::user(text).with_locale(Some(tag).filter(|tag| tag.len() == 5)?.parse().ok()?))
    });
    Sources::new().with("s", tagged.unwrap_or_else(|| Source::user(text)))
}

/// Each flag as "path code: message".
pub fn flags<T: Decodable>(text: &str, value: Value) -> Vec<String> {
    let checked = check::<T>(sources(text), value);
    let flags = checked.flags().iter();
    flags.map(|flag| format!("{} {}: {}", flag.path(), flag.code(), flag.message())).collect()
}

/// Each case is a text, the values that must pass, and those that must be flagged. It is tried with
/// both kinds of line break.
#[track_caller]
pub fn judge<T: Decodable>(cases: Value) {
    let mut misses = Vec::new();
    for case in cases.as_array().unwrap() {
        let text = case[0].as_str().unwrap();
        for (values, is_right) in [(&case[1], true), (&case[2], false)] {
            for value in values.as_array().unwrap() {
                let both = [text.into(), text.replace('\n', "\r\n")];
                let mut results = both.iter().map(|text| flags::<T>(text, value.clone()));
                if let Some(flags) = results.find(|flags| flags.is_empty() != is_right) {
                    misses.push(format!("{text:?} with {value}: {flags:?}"));
                }
            }
        }
    }
    assert!(misses.is_empty(), "misjudged:\n{}", misses.join("\n"));
}
