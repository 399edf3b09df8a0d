//! The time to find 5,000 rows in each form of source, and how it grows from 500. The source is new for
//! each check, so it is read each time.

use std::time::Instant;

use anteroom::evidence::{Format, Source};
use anteroom::{Found, Labelled, Request, Sources, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

anteroom::label!(Price: ["price"]);

#[derive(Serialize, Deserialize, JsonSchema)]
struct Line {
    item: Found<String>,
    quantity: Found<u32>,
    price: Labelled<f64, Price>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Order(Table<Line>);
anteroom::contract!(Order, "order", 1);

/// The least of some runs, in milliseconds.
fn least<R>(run: impl Fn() -> R) -> f64 {
    let time = |_| {
        let start = Instant::now();
        std::hint::black_box(run());
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..7).map(time).fold(f64::MAX, f64::min)
}

fn report(name: &str, sources: impl Fn(u32) -> Vec<String>, row: fn(u32) -> Value) {
    if std::env::args().nth(1).is_some_and(|only| !only.starts_with('-') && !name.contains(&only)) {
        return;
    }
    let [(small, ..), (large, parsing, bytes, flags)] = [500, 5000].map(|count| {
        let (texts, response) = (sources(count), Value::from_iter((0..count).map(row)).to_string());
        let check = || {
            let format = name.contains("CSV").then_some(Format::Csv);
            let source =
                |text: &String| format.into_iter().fold(Source::user(text), Source::with_format);
            let sources = (0..)
                .zip(&texts)
                .fold(Sources::new(), |all, (n, it)| all.with(format!("s{n:04}"), source(it)));
            Request::<Order>::new((), sources).check(&response).map(|it| it.flags().len()).ok()
        };
        let bytes = response.len() + texts.iter().map(String::len).sum::<usize>();
        (least(check), least(|| serde_json::from_str::<Value>(&response)), bytes, check())
    });
    let (over, each, growth) = (large / parsing, large / (bytes as f64 / 1e6), large / small);
    println!(
        "{name:26} {large:7.1} ms {over:5.1}x a Value {each:6.0} ms/MB  growth {growth:4.1}x  flags: {flags:?}"
    );
}

/// One source, of a head and a line for each row.
fn text(head: &'static str, line: fn(u32) -> String) -> impl Fn(u32) -> Vec<String> {
    move |count| vec![head.to_owned() + &(0..count).map(line).collect::<String>()]
}

fn row(item: String, quantity: u32, price: f64) -> Value {
    json!({"item": item, "quantity": quantity, "price": price})
}

fn main() {
    const HEAD: &str = "Item            Qty     Price\n";
    let right = |n| row(format!("Part A{n}"), n % 9 + 1, f64::from(n) + 0.25);
    let misplaced = |n| row(format!("Part A{n}"), n % 9 + 1, f64::from(n ^ 1) + 0.25);
    let aligned = |n| format!("Part A{n:<10} {:>2} {n:>6}.25\n", n % 9 + 1);
    let in_one_line = |n| format!("Part A{n} x {}, price {n}.25; ", n % 9 + 1);
    let object = |n| format!(r#"{{"item":"Part A{n}","quantity":{},"price":{n}.25}}"#, n % 9 + 1);

    report("aligned text", text(HEAD, aligned), right);
    report(
        "Markdown",
        text("|Item|Qty|Price|\n|-|-|-|\n", |n| {
            format!("| Part A{n} | {} | {n}.25 |\n", n % 9 + 1)
        }),
        right,
    );
    report(
        "HTML",
        text("<table><tr><th>Item<th>Qty<th>Price", |n| {
            format!("<tr><td>Part A{n}</td><td>{}</td><td>{n}.25</td></tr>", n % 9 + 1)
        }),
        right,
    );
    report("CSV", text("item,qty,price\n", |n| format!("Part A{n},{},{n}.25\n", n % 9 + 1)), right);
    report(
        "JSON",
        |count| vec![format!("[{}]", Vec::from_iter((0..count).map(object)).join(","))],
        right,
    );
    report(
        "three clauses a row",
        text("", |n| format!("Part A{n}\n{} x, price {n}.25\n", n % 9 + 1)),
        right,
    );
    report("identical rows", text(HEAD, |_| "Part  2  1.25\n".into()), |_| {
        row("Part".into(), 2, 1.25)
    });
    report("every price misplaced", text(HEAD, aligned), misplaced);
    report(
        "identical and misplaced",
        text(HEAD, |n| format!("Part  {}  {0}.25\n", n % 2 + 2)),
        |_| row("Part".into(), 2, 3.25),
    );
    report("every name invented", text(HEAD, aligned), |n| row(format!("Gear B{n}"), 2, 1.25));
    report("one line", text("", in_one_line), right);
    report("one line, misplaced", text("", in_one_line), misplaced);
    report("one line of one mark", text("", |_| "|".repeat(20)), |_| row("|".into(), 2, 1.25));
    report("a source a row", |count| (0..count).map(in_one_line).collect(), right);
}
