//! Pays an invoice with no review if all of it stands in the scan, adds up and goes to a known account.
//! The model sends plain values, and the types say where each must stand.
//!
//! `cargo run --example invoice` lists the outcomes. With `-- --page`, it prints a review page.

use std::time::SystemTime;

use anteroom::action::{Begin, Route};
use anteroom::evidence::{Evidence, Label, Labelled, Locale};
use anteroom::page::Page;
use anteroom::types::{Date, Identifier, Int, List, Money, Text};
use anteroom::{Action, Contract, Fault, Findings, Found, Rejection, Request, Row, Sources};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

type Cents = Money<0, 100_000_000>;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Invoice {
    supplier: Found<Text<1, 80>>,
    iban: Found<Identifier<Text<15, 34>>>,
    number: Found<Labelled<Text<1, 40>, Number>>,
    date: Found<Labelled<Date, Issued>>,
    /// Null if the invoice gives no due date.
    due: Found<Option<Labelled<Date, Due>>>,
    lines: List<Row<Line>, 1, 200>,
    tax: Found<Labelled<Cents, Tax>>,
    total: Found<Labelled<Cents, Total>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Line {
    description: Found<Text<1, 200>>,
    quantity: Found<Int<1, 100_000>>,
    unit_price: Found<Cents>,
    amount: Found<Cents>,
}

struct Number;
impl Label for Number {
    const WORDS: &[&str] = &["Rechnungsnummer", "Rechnung Nr.", "invoice no."];
}

struct Issued;
impl Label for Issued {
    const WORDS: &[&str] = &["Rechnungsdatum", "invoice date"];
}

struct Due;
impl Label for Due {
    const WORDS: &[&str] = &["zahlbar bis", "fällig", "due date"];
}

struct Tax;
impl Label for Tax {
    const WORDS: &[&str] = &["Umsatzsteuer", "MwSt.", "VAT"];
}

struct Total;
impl Label for Total {
    const WORDS: &[&str] = &["Gesamtbetrag", "total"];
    const NOT: &[&str] = &["Gesamtbetrag netto", "net total"];
}

impl Contract for Invoice {
    const NAME: &str = "invoice";
    const VERSION: u32 = 2;
    const LOCALE: Option<Locale> = Some(Locale::DeDe);
    type Context = ();

    /// These flag and do not block, since the supplier may be the one who miscounted. The sum also
    /// shows a row that the model left out. The types' bounds keep it far from overflowing.
    fn rules(&self, (): &(), findings: &mut Findings) {
        for (at, line) in self.lines.iter().enumerate() {
            let product = line.quantity.get() * line.unit_price.get();
            if product != line.amount.get() {
                findings
                    .flag(
                        format!("/lines/{at}/amount"),
                        "wrong_amount",
                        "expected quantity times price",
                    )
                    .detail(format_args!("quantity times price is {}", euros(product)));
            }
        }
        let sum = self.lines.iter().map(|line| line.amount.get()).sum::<i64>() + self.tax.get();
        if sum != self.total.get() {
            findings
                .flag("/total", "wrong_sum", "expected the sum of the lines and the tax")
                .detail(format_args!("the lines and the tax add up to {}", euros(sum)));
        }
    }
}

impl Action for Invoice {
    /// The account that our records hold for the supplier.
    type Facts = Option<String>;
    type Principal = str;

    fn verify(&self, (): &(), account: &Option<String>, findings: &mut Findings) {
        match account {
            None => {
                findings.flag("/supplier", "new_supplier", "expected a supplier that we know");
            }
            Some(known) if *known != self.iban.0.0.replace(' ', "") => {
                findings
                    .flag("/iban", "changed_iban", "expected the account that we have on record")
                    .detail(format_args!("our records have {known}"));
            }
            Some(_) => {}
        }
    }

    fn authorize(&self, team: &str, _: &Option<String>, _: &Evidence) -> Result<(), Fault> {
        match team {
            "accounts" => Ok(()),
            _ => Err(Fault::new("not_accounts", "expected the accounts team")),
        }
    }

    /// Any flag overrides this.
    fn needs_review(&self, _: &Option<String>) -> bool {
        false
    }
}

fn euros(cents: i64) -> String {
    format!("{}.{:02}", cents / 100, cents % 100)
}

fn account_of(supplier: &str) -> Option<String> {
    (supplier == "Mühle am Bach GmbH").then(|| "DE02120300000000202051".into())
}

const SCAN: &str = "\
Mühle am Bach GmbH
Rechnungsnummer: RE-2027-0042      Kundennummer: K-7731
Rechnungsdatum: 04.01.2027

Pos  Artikel                 Menge       Einzelpreis    Betrag
1    Roggenmehl Type 1150    1.200 kg    0,85 €         1.020,00 €
2    Dinkelmehl Type 630     300 kg      1,40 €         420,00 €
3    Lieferung               2           45,00 €        90,00 €

Gesamtbetrag netto    1.530,00 €
Umsatzsteuer 7 %        107,10 €
Gesamtbetrag          1.637,10 €

Zahlbar bis 3. Februar 2027 ohne Abzug.
IBAN DE02 1203 0000 0000 2020 51
";

fn response() -> Value {
    let line = |description, quantity, unit_price, amount| json!({"description": description, "quantity": quantity, "unit_price": unit_price, "amount": amount});
    json!({
        "supplier": "Mühle am Bach GmbH", "iban": "DE02120300000000202051",
        "number": "RE-2027-0042", "date": "2027-01-04", "due": "2027-02-03",
        "lines": [
            line("Roggenmehl Type 1150", 1200, 85, 102_000),
            line("Dinkelmehl Type 630", 300, 140, 42_000),
            line("Lieferung", 2, 4500, 9000),
        ],
        "tax": 10_710, "total": 163_710,
    })
}

fn request(scan: &str) -> Request<Invoice> {
    Request::new((), Sources::new().retrieved("scan", scan)).with_operation("invoice-1")
}

/// The payment, or each reason for review on a line of its own.
fn handle(scan: &str, response: &Value) -> Result<String, Rejection> {
    let checked = request(scan).check(response)?;
    let account = account_of(&checked.proposal().supplier);
    Ok(match checked.verify(account.clone())?.authorize("accounts")?.route() {
        Route::Approved(approved) => match approved.begin(None, account, SystemTime::now())? {
            Begin::Execute(permit) => format!("paid {}", euros(permit.proposal().total.get())),
            _ => "paid before".into(),
        },
        Route::Review(pending) => {
            let reasons = pending.flags().iter().map(|flag| {
                format!("review {}: {}", flag.path, flag.detail.as_ref().unwrap_or(&flag.message))
            });
            reasons.collect::<Vec<_>>().join("\n")
        }
    })
}

/// The outcome once some of the scan is printed otherwise, and some of the response is changed.
fn outcome(reprinted: &[(&str, &str)], changes: &[(&str, Value)]) -> String {
    let scan = reprinted.iter().fold(SCAN.to_owned(), |scan, (from, to)| scan.replace(from, to));
    let mut response = response();
    for (path, value) in changes {
        if let Some(slot) = response.pointer_mut(path) {
            slot.clone_from(value);
        }
    }
    handle(&scan, &response).unwrap_or_else(|rejection| format!("blocked at {rejection}"))
}

fn cases() -> [(&'static str, String); 12] {
    let misread = |changes: &[(&str, Value)]| outcome(&[], changes);
    let line = |at| response().pointer(&format!("/lines/{at}")).cloned();
    let swapped = [
        ("/lines/0/description", json!("Dinkelmehl Type 630")),
        ("/lines/1/description", json!("Roggenmehl Type 1150")),
    ];
    let other_iban = [("DE02 1203 0000 0000 2020 51", "DE89 3704 0044 0532 0130 00")];
    [
        ("as printed", misread(&[])),
        ("the customer's number", misread(&[("/number", json!("K-7731"))])),
        ("the due date as the date", misread(&[("/date", json!("2027-02-03"))])),
        ("no due date", misread(&[("/due", json!(null))])),
        ("the net amount as the total", misread(&[("/total", json!(153_000))])),
        ("two descriptions swapped", misread(&swapped)),
        ("a misread quantity", misread(&[("/lines/1/quantity", json!(800))])),
        ("a row twice", misread(&[("/lines", json!([line(0), line(1), line(2), line(2)]))])),
        ("a row left out", misread(&[("/lines", json!([line(0), line(1)]))])),
        (
            "a wrong printed sum",
            outcome(&[("1.637,10", "1.673,10")], &[("/total", json!(167_310))]),
        ),
        ("a changed IBAN", outcome(&other_iban, &[("/iban", json!("DE89370400440532013000"))])),
        (
            "a new supplier",
            outcome(&[("Bach", "See")], &[("/supplier", json!("Mühle am See GmbH"))]),
        ),
    ]
}

/// What a reviewer sees if the model takes the net amount for the total.
fn page() -> Result<Page, Rejection> {
    let response = response().to_string().replace("163710", "153000");
    let checked = request(SCAN).check(&response)?;
    let account = account_of(&checked.proposal().supplier);
    let verified = checked.verify(account.clone())?;
    Ok(Page::review(verified.checked())
        .with_fact("Account on record", account.as_deref().unwrap_or("none")))
}

fn main() {
    if std::env::args().any(|argument| argument == "--page") {
        return println!("{}", page().unwrap_or_else(|fault| Page::blocked(&fault)).document());
    }
    for (case, outcome) in cases() {
        println!("{case}\n  {}", outcome.replace('\n', "\n  "));
    }
}

#[cfg(test)]
#[path = "../tests/support/shares.rs"]
mod shares;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clean_invoice_is_paid_and_each_wrong_one_reaches_review() {
        let expected = [
            "paid 1637.10",
            r#"review /number: the source states "RE-2027-0042" as "Rechnungsnummer""#,
            r#"review /date: the source states 2027-01-04 as "Rechnungsdatum""#,
            r#"review /due: the source states 2027-02-03 as "Zahlbar bis""#,
            r#"review /total: the source states 1637.10 as "Gesamtbetrag""#,
            "review /lines/0/description: its row, in line 6,",
            "review /lines/1/quantity: its row, in line 7,",
            "review /lines/3/description: line 8 already holds another row",
            "review /total: the lines and the tax add up to 1547.10",
            "review /total: the lines and the tax add up to 1637.10",
            "review /iban: our records have DE02120300000000202051",
            "review /supplier: expected a supplier that we know",
        ];
        for ((case, outcome), expected) in cases().into_iter().zip(expected) {
            assert!(outcome.contains(expected), "{case}: {outcome}");
        }
    }

    #[test]
    fn the_share_of_inputs_past_schema() {
        let (bytes, choices) = shares::shares(&request(SCAN), &response().to_string());
        assert!(bytes < 25.0 && choices > 99.0, "{bytes}, {choices}");
    }

    #[test]
    fn every_near_miss_is_caught() -> Result<(), anteroom::testing::Failure> {
        anteroom::testing::Kit::new(&request(SCAN), &response().to_string()).run().map(drop)
    }
}
