//! Each way to check a table, at 500 rows and at 5,000, against parsing its response into a `Value`.

use std::hint::black_box;
use std::time::Instant;

use anteroom::evidence::{Label, Labelled, Locale, Source};
use anteroom::page::Page;
use anteroom::provider::ToolCall;
use anteroom::tools::Toolbox;
use anteroom::{Cited, Contract, Found, Limits, Request, Row, Sources};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const NAMES: [&str; 4] = ["Steel bolt", "Copper pipe elbow", "Garden hose", "LED lamp warm white"];

struct Total;

impl Label for Total {
    const WORDS: &[&str] = &["total"];
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Line {
    description: Found<String>,
    quantity: Found<u32>,
    unit_price: Found<f64>,
    total: Found<f64>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Invoice {
    total: Found<Labelled<f64, Total>>,
    lines: Vec<Row<Line>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct QuotedLine {
    description: String,
    total: Cited<f64>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Quoted(Vec<QuotedLine>);

macro_rules! contracts {
    ($($type:ty)*) => {$(
        impl Contract for $type {
            const NAME: &str = "table";
            const VERSION: u32 = 1;
            const LIMITS: Limits = Limits::DEFAULT.with_max_bytes(8 << 20);
            type Context = ();
        }
    )*};
}

contracts!(Invoice Quoted);

anteroom::toolbox! { enum Tool { Table(Invoice) } }

/// The least of 15 runs, in milliseconds.
fn time<R>(mut run: impl FnMut() -> R) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(run());
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..15).map(once).fold(f64::MAX, f64::min)
}

/// For each kind of work, its time and that of parsing its response.
fn measure(count: u32) -> Result<[(&'static str, f64, f64); 5], anteroom::Rejection> {
    let (mut text, mut lines, mut quoted) = (String::new(), Vec::new(), Vec::new());
    for (n, name) in (0..count).zip(NAMES.iter().cycle()) {
        let (description, quantity, cents) =
            (format!("{name} A{n}"), n % 7 + 1, n * 7919 % 40_000 + 100);
        let (price, total) = (f64::from(cents) / 100.0, f64::from(cents * quantity) / 100.0);
        text += &format!("{description:32}{quantity:4}{price:12.2}{total:12.2}\n");
        lines.push(json!({"description": description, "quantity": quantity, "unit_price": price, "total": total}));
        let cited = json!({"value": total, "source_id": "scan", "quote": format!("{total:.2}")});
        quoted.push(json!({"description": description, "total": cited}));
    }
    text += "Total  99.00\n";
    let sources =
        || Sources::new().with("scan", Source::retrieved(&text).with_locale(Locale::EnUs));
    let invoice = |total: Value| json!({"total": total, "lines": lines}).to_string();
    let (found, faulty, quoted) =
        (invoice(json!(99)), invoice(json!("99")), json!(quoted).to_string());
    let [plain, plain_quoted] =
        [&found, &quoted].map(|json| time(|| serde_json::from_str::<Value>(json).is_ok()));

    let checked = Request::<Invoice>::new((), sources()).check(&found)?;
    assert!(checked.flags().is_empty());
    let call = ToolCall::new("table", None, &found);
    let repaired = || {
        let mut repair = Request::<Invoice>::new((), sources()).repair(2);
        (repair.submit(&faulty), repair.submit(&found))
    };
    let dispatched = || {
        Toolbox::<Tool>::new("m", (), sources()).check(&call).map(|Tool::Table(checked)| checked)
    };
    Ok([
        ("Found, in rows", time(|| Request::<Invoice>::new((), sources()).check(&found)), plain),
        ("Cited", time(|| Request::<Quoted>::new((), sources()).check(&quoted)), plain_quoted),
        ("repair, two attempts", time(repaired), plain),
        ("toolbox", time(dispatched), plain),
        ("page", time(|| Page::review(&checked).document()), plain),
    ])
}

fn main() -> Result<(), anteroom::Rejection> {
    for ((name, small, _), (_, large, plain)) in measure(500)?.into_iter().zip(measure(5000)?) {
        let (growth, ratio) = (large / small, large / plain);
        println!(
            "{name:22} {small:7.2} ms {large:7.2} ms  growth {growth:4.1}x  over Value {ratio:4.1}x"
        );
    }
    Ok(())
}
