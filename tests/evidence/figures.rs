//! The figures of a passage, as a user's own type and a long source see them.

use anteroom::evidence::{Mention, Passage, Source, Stated};
use serde_json::json;

use super::tables::{Cents, flag_of};

/// A price that is compared together with its currency.
#[derive(Clone, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Price {
    amount: i32,
    currency: String,
}

impl Stated for Price {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        let prices = passage.figures().filter_map(|it| Some((it.number()?, it.currency()?)));
        let mentions = prices.map(|(amount, currency)| {
            if amount.to_integer() == Some(self.amount.into()) && currency == self.currency {
                Mention::Same
            } else {
                Mention::Other(format!("{amount} {currency}"))
            }
        });
        Some(mentions.collect())
    }
}

#[test]
fn a_users_own_type_compares_itself_with_figures() {
    let flag = |text: &str, quote| {
        let source = Source::user(text).with_locale("de-DE".parse().unwrap());
        flag_of::<Price>(source, quote, json!({"amount": 1500, "currency": "EUR"}))
    };
    assert_eq!(flag("3 Stühle für 1.500 €", "3 Stühle für 1.500 €"), None);
    assert_eq!(flag("1,5 Tsd. Euro", "1,5"), None);
    assert_eq!(flag("CHF 1.500", "1.500").unwrap(), "the quote states 1500 CHF");
    assert_eq!(flag("21.500 €", "1.500 €").unwrap(), "the quote states 21500 EUR");
    assert_eq!(flag("nicht 1.500 €", "1.500 €").unwrap(), "the quote does not state this value");
}

/// Sources are read in blocks of 4,096 bytes.
#[test]
fn a_figure_reads_the_same_at_every_place_around_the_edge_of_a_block() {
    for start in 4060..4100 {
        let flag = |text: &str, quote, cents: i64| {
            let filler = "é ".repeat(start / 3) + &" ".repeat(start % 3);
            let source = Source::user(format!("{filler}{text}.\n{filler}"));
            flag_of::<Cents>(source, quote, json!(cents))
        };
        assert_eq!(flag("-US$1,250.5 million", "250", -125_050_000_000), None, "{start}");
        assert!(flag("-US$1,250.5 million", "250", 25_050).is_some(), "{start}");
        assert!(flag("we do not want $45.00", "45.00", 4500).is_some(), "{start}");
        assert!(flag("from $40.00 to $45.00", "45.00", 4500).is_some(), "{start}");
        assert!(flag("from $40.00 to $45.00", "40.00", 4000).is_some(), "{start}");
    }
}
