//! How the time to find values grows from 500 rows or sources to 5,000.

use std::time::Instant;

use anteroom::evidence::{Label, Labelled};
use anteroom::{Contract, Found, Request, Row, Sources};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

struct Price;

impl Label for Price {
    const WORDS: &[&str] = &["price"];
    const SEVERAL: bool = true;
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Line(Found<String>, Found<u32>, Found<Labelled<f64, Price>>);

#[derive(Serialize, Deserialize, JsonSchema)]
struct Table(Vec<Row<Line>>);

impl Contract for Table {
    const NAME: &str = "table";
    const VERSION: u32 = 1;
    type Context = ();
}

/// `text` writes a row of the source and `row` one of the response.
fn report(name: &str, is_split: bool, text: fn(u32) -> String, row: fn(u32) -> Value) {
    let [(small, _), (large, flags)] = [500, 5000].map(|count| {
        let response = Value::from_iter((0..count).map(row)).to_string();
        let sources = if is_split {
            (0..count).fold(Sources::new(), |all, n| all.user(format!("s{n}"), text(n)))
        } else {
            let rows: String = (0..count).map(text).collect();
            Sources::new().user("s", format!("Item  Qty  Price\n{rows}"))
        };
        let (request, start) = (Request::<Table>::new((), sources), Instant::now());
        let flags = request.check(&response).map(|checked| checked.flags().len());
        (start.elapsed().as_secs_f64() * 1e3, flags.map_err(|rejection| rejection.stage()))
    });
    println!("{name:28} {small:9.1} ms {large:9.1} ms {:5.1}x  flags: {flags:?}", large / small);
}

fn main() {
    let line = |n| format!("Part A{n}  2  {n}.25\n");
    let right = |n| json!([format!("Part A{n}"), 2, f64::from(n) + 0.25]);
    report("distinct rows", false, line, right);
    report("identical rows", false, |_| "Part  2  1.25\n".into(), |_| json!(["Part", 2, 1.25]));
    report("every price misplaced", false, line, |n| {
        json!([format!("Part A{n}"), 2, f64::from(n ^ 1) + 0.25])
    });
    report(
        "identical and misplaced",
        false,
        |n| format!("Part  {}  {0}.25\n", n % 2 + 2),
        |_| json!(["Part", 2, 3.25]),
    );
    report("every name invented", false, line, |n| json!([format!("Gear B{n}"), 2, 1.25]));
    report("one line, a label a row", false, |n| format!("Part A{n} x 2, price {n}.25; "), right);
    report("one line of one mark", false, |_| "|".repeat(20), |_| json!(["|", 2, 1.25]));
    report("a source a row", true, |n| format!("Part A{n}  2  price {n}.25"), right);
}
