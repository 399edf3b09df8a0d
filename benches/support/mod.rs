//! The benchmarks' documents, and a timer for comparing rivals on a noisy machine.

#![allow(dead_code, reason = "each benchmark uses some of this")]

use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// The same order twice: with anteroom's bounded types, and with plain ones and garde's attributes.
pub mod bounded {
    use anteroom::types::{Int, List, Text};
    use schemars::JsonSchema;
    use serde::{Deserialize, Serialize};

    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(deny_unknown_fields)]
    pub struct Order<L> {
        id: Text<1, 20>,
        customer: Text<1, 100>,
        urgent: bool,
        lines: List<L, 1, 100_000>,
    }

    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(deny_unknown_fields)]
    pub struct Line {
        sku: Text<1, 20>,
        description: Text<1, 200>,
        quantity: Int<1, 1_000>,
        unit_price: Int<0, 1_000_000>,
        note: Option<Text<1, 100>>,
    }

    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Tagged {
        Goods(Line),
        Service(Line),
    }
}

pub mod plain {
    use garde::Validate;
    use serde::Deserialize;

    #[derive(Deserialize, Validate)]
    pub struct Order<L: Validate<Context = ()>> {
        #[garde(length(chars, min = 1, max = 20))]
        id: String,
        #[garde(length(chars, min = 1, max = 100))]
        customer: String,
        #[garde(skip)]
        urgent: bool,
        #[garde(length(min = 1, max = 100_000), dive)]
        lines: Vec<L>,
    }

    #[derive(Deserialize, Validate)]
    pub struct Line {
        #[garde(length(chars, min = 1, max = 20))]
        sku: String,
        #[garde(length(chars, min = 1, max = 200))]
        description: String,
        #[garde(range(min = 1, max = 1_000))]
        quantity: i64,
        #[garde(range(min = 0, max = 1_000_000))]
        unit_price: i64,
        #[garde(length(chars, min = 1, max = 100))]
        note: Option<String>,
    }

    #[derive(Deserialize, Validate)]
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Tagged {
        Goods(#[garde(dive)] Line),
        Service(#[garde(dive)] Line),
    }
}

/// An order of at least so many bytes. In an invalid one, every 30th line has a quantity of zero.
pub fn order(bytes: usize, is_tagged: bool, is_valid: bool) -> Vec<u8> {
    let line = |n: usize| -> Value {
        let kind = is_tagged
            .then(|| ("kind", json!(if n.is_multiple_of(2) { "goods" } else { "service" })));
        let members = [
            ("sku", json!(format!("SKU-{n:05}"))),
            ("description", json!(format!("Rye flour, type 1150, sack no. {n}"))),
            ("quantity", json!(if is_valid || n % 30 != 2 { n % 900 + 1 } else { 0 })),
            ("unit_price", json!(1_299 + n)),
            ("note", json!(n.is_multiple_of(3).then_some("Store in a dry place"))),
        ];
        kind.into_iter().chain(members).collect()
    };
    let mut size = 80;
    let lines = (0..).map(line).take_while(|line| {
        let is_short = size < bytes;
        size += line.to_string().len() + 1;
        is_short
    });
    let lines: Vec<_> = lines.collect();
    json!({"id": "ORD-2027-0042", "customer": "Bäckerei am Markt", "urgent": false, "lines": lines})
        .to_string()
        .into_bytes()
}

/// Seconds for each call. The rivals take turns for 41 rounds of about 5 ms, and each keeps its median.
pub fn race<const N: usize>(mut rivals: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut rounds: [Vec<f64>; N] = std::array::from_fn(|_| Vec::new());
    for _ in 0..41 {
        for (run, times) in rivals.iter_mut().zip(&mut rounds) {
            let (start, mut calls) = (Instant::now(), 0);
            while start.elapsed() < Duration::from_millis(5) {
                // The clock is read less and less often, so that it does not weigh on a short call.
                let burst = calls / 4 + 1;
                (0..burst).for_each(|_| run());
                calls += burst;
            }
            times.push(start.elapsed().as_secs_f64() / f64::from(calls));
        }
    }
    rounds.map(|mut times| *times.select_nth_unstable_by(20, f64::total_cmp).1)
}
