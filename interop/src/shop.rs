//! A bookshop's tools. Nothing here knows of MCP.

use anteroom::types::{Int, Text};
use anteroom::{Contract, Findings, Leniency};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const TITLES: [&str; 4] = ["Rye at Home", "Oats", "The Rye Year", "A History of Rye"];

/// Searches the catalogue by title.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Search {
    #[serde(alias = "q")]
    query: Text<1, 100>,
    #[serde(default = "two")]
    #[schemars(range(min = 1, max = 20))]
    limit: u8,
}

fn two() -> u8 {
    2
}

impl Contract for Search {
    const NAME: &str = "search";
    const VERSION: u32 = 1;
    const LENIENCY: Leniency = Leniency::OmittedAndAliases;
    type Context = ();
}

/// Gives the price of delivery, in cents.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "by", rename_all = "snake_case")]
pub enum Delivery {
    Post { books: Int<1, 50>, express: bool },
    Collection,
}

impl Contract for Delivery {
    const NAME: &str = "price_delivery";
    const VERSION: u32 = 1;
    type Context = ();

    fn rules(&self, (): &(), findings: &mut Findings) {
        if let Self::Post { books, express: true } = self {
            findings.require(
                books.get() <= 5,
                "/books",
                "too_heavy",
                "expected at most 5 by express",
            );
        }
    }
}

anteroom::toolbox! { pub enum Tool { Search(Search), Delivery(Delivery) } }

pub fn run(tool: Tool) -> Value {
    match tool {
        Tool::Search(checked) => {
            let Search { query, limit } = checked.proposal();
            let found = TITLES.iter().filter(|t| t.to_lowercase().contains(&query.to_lowercase()));
            json!({"titles": found.take(usize::from(*limit)).collect::<Vec<_>>()})
        }
        Tool::Delivery(checked) => json!({"cents": match checked.proposal() {
            Delivery::Post { books, express } => books.get() * if *express { 400 } else { 150 },
            Delivery::Collection => 0,
        }}),
    }
}
