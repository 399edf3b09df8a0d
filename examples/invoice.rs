//! An invoice whose every figure is cited, and whose sums are recomputed.
//!
//! `cargo run --example invoice`

use anteroom::evidence::Locale;
use anteroom::types::{Date, Int, List, Money, Text, Verbatim};
use anteroom::{Cited, Contract, Findings, Request, Sources};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

type Cents = Money<0, 100_000_000>;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Invoice {
    number: Cited<Verbatim<Text<1, 40>>>,
    due: Option<Cited<Date>>,
    lines: List<Line, 1, 200>,
    total: Cited<Cents>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Line {
    description: Text<1, 200>,
    quantity: Cited<Int<1, 100_000>>,
    unit_price: Cited<Cents>,
}

impl Contract for Invoice {
    const NAME: &str = "invoice";
    const VERSION: u32 = 1;
    const LOCALE: Option<Locale> = Some(Locale::DeDe);
    type Context = ();

    fn rules(&self, (): &(), findings: &mut Findings) {
        // The types' bounds keep this far from overflowing.
        let sum: i64 = self
            .lines
            .iter()
            .map(|line| line.quantity.value.get() * line.unit_price.value.get())
            .sum();
        findings.require(
            sum == self.total.value.get(),
            "/total/value",
            "wrong_total",
            "expected the sum of the lines",
        );
    }
}

const SCAN: &str = "\
Mühle am Bach GmbH
Rechnung Nr. RE-2027-0042 vom 04.01.2027

Pos  Artikel                  Menge        Einzelpreis    Betrag
1    Roggenmehl Type 1150     1.200 kg     0,85 €         1.020,00 €
2    Dinkelmehl Type 630      300 kg       1,40 €         420,00 €
3    Lieferung                zwei Fahrten 45,00 €        90,00 €

Gesamtbetrag: 1.530,00 €
Zahlbar bis 3. Februar 2027 ohne Abzug.
";

const RESPONSE: &str = r#"{
  "number": {"value": "RE-2027-0042", "source_id": "scan", "quote": "Rechnung Nr. RE-2027-0042"},
  "due": {"value": "2027-02-03", "source_id": "scan", "quote": "Zahlbar bis 3. Februar 2027"},
  "lines": [
    {"description": "Roggenmehl Type 1150",
     "quantity": {"value": 1200, "source_id": "scan", "quote": "1.200 kg"},
     "unit_price": {"value": 85, "source_id": "scan", "quote": "0,85 €"}},
    {"description": "Dinkelmehl Type 630",
     "quantity": {"value": 300, "source_id": "scan", "quote": "300 kg"},
     "unit_price": {"value": 140, "source_id": "scan", "quote": "1,40 €"}},
    {"description": "Lieferung",
     "quantity": {"value": 2, "source_id": "scan", "quote": "zwei Fahrten"},
     "unit_price": {"value": 4500, "source_id": "scan", "quote": "45,00 €"}}
  ],
  "total": {"value": 153000, "source_id": "scan", "quote": "Gesamtbetrag: 1.530,00 €"}
}"#;

fn request() -> Request<Invoice> {
    Request::new((), Sources::new().retrieved("scan", SCAN))
}

/// What becomes of the response with some of its text replaced.
fn outcome(edits: &[(&str, &str)]) -> String {
    let response =
        edits.iter().fold(RESPONSE.to_owned(), |text, (from, to)| text.replace(from, to));
    match request().check(&response) {
        Err(rejection) => format!("blocked at {rejection}"),
        Ok(checked) => {
            let flags = checked
                .flags()
                .iter()
                .map(|flag| format!("\n  {}: {}", flag.path(), flag.message()));
            format!("for review, {} flagged{}", checked.flags().len(), flags.collect::<String>())
        }
    }
}

/// A misread price, and a total that the model has made to fit it.
const CONSISTENT_BUT_WRONG: [(&str, &str); 2] = [(": 140,", ": 146,"), ("153000", "154800")];

fn main() {
    println!("as printed:          {}", outcome(&[]));
    println!("a wrong sum:         {}", outcome(&[("153000", "154000")]));
    println!("an invented quote:   {}", outcome(&[("300 kg", "300 Sack")]));
    println!("another number:      {}", outcome(&[(": \"RE-2027-0042", ": \"RE-2027-0043")]));
    println!("a sum made to fit:   {}", outcome(&CONSISTENT_BUT_WRONG));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_invoice_as_printed_has_no_flag() {
        assert_eq!(outcome(&[]), "for review, 0 flagged");
    }

    #[test]
    fn a_wrong_sum_is_blocked() {
        assert!(outcome(&[("153000", "154000")]).starts_with("blocked at business: wrong_total"));
    }

    #[test]
    fn figures_that_add_up_are_still_held_to_their_quotes() {
        let flags = "\n  /lines/1/unit_price/value: the quote states 1.40\n  /total/value: the quote states 1530.00";
        assert_eq!(outcome(&CONSISTENT_BUT_WRONG), format!("for review, 2 flagged{flags}"));
    }

    #[test]
    fn every_near_miss_is_caught() {
        assert!(anteroom::testing::Kit::new(&request(), RESPONSE).run().unwrap().wrong_values > 20);
    }
}
