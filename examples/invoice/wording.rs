//! One supplier's own words for the labels, learnt from an invoice that a person has approved.

use std::str::FromStr;

use anteroom::Checked;
use anteroom::evidence::{FlagCode, Source};
use serde::{Deserialize, Serialize};

use crate::contract::{Due, Invoice, Issued, Net, Number, Tax, Total};

/// Store one for each supplier. Choose it by who sent the invoice, and not by what the model read.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Wording {
    number: Vec<String>,
    date: Vec<String>,
    due: Vec<String>,
    net: Vec<String>,
    tax: Vec<String>,
    total: Vec<String>,
}

impl Wording {
    pub fn add_to(&self, source: Source) -> Source {
        source
            .with_words::<Number>(&self.number)
            .with_words::<Issued>(&self.date)
            .with_words::<Due>(&self.due)
            .with_words::<Net>(&self.net)
            .with_words::<Tax>(&self.tax)
            .with_words::<Total>(&self.total)
    }

    /// Adds the words that name each value which lacked its label, and says what it did.
    pub fn learn(&mut self, approved: &Checked<Invoice>) -> Vec<String> {
        let Self { number, date, due, net, tax, total } = self;
        let labels = [
            ("/number", number),
            ("/date", date),
            ("/due", due),
            ("/net", net),
            ("/tax", tax),
            ("/total", total),
        ];
        let lacks_label = |path: &str| {
            let mut flags = approved.flags().iter().filter(|flag| flag.path() == path);
            flags.any(|flag| matches!(flag.code(), FlagCode::NotStated | FlagCode::Differs))
        };
        let learn =
            |(path, words): (&str, &mut Vec<String>)| match &*approved.evidence().names(path) {
                [only] => {
                    words.push(only.clone());
                    format!("learnt {only:?} for {path}")
                }
                // The delivery date may happen to be the invoice's, so only a person can choose.
                names => format!("learnt nothing for {path}: choose among {names:?}"),
            };
        labels.into_iter().filter(|(path, _)| lacks_label(path)).map(learn).collect()
    }
}

impl FromStr for Wording {
    type Err = String;

    fn from_str(json: &str) -> Result<Self, String> {
        serde_json::from_str(json).map_err(|cause| format!("the wording: {cause}"))
    }
}
