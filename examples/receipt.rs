//! The README's example: a model takes a price from the wrong row, and the cash given for the total.
//!
//! `cargo run -p anteroom --example receipt`

use anteroom::{Found, Labelled, Request, Row, Sources};

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Receipt {
    lines: Vec<Row<Line>>,
    total: Labelled<f64, Total>,
}

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Line {
    item: Found<String>,
    price: Found<f64>,
}

anteroom::label!(Total: ["total"]);
anteroom::contract!(Receipt, "receipt", 1);

fn main() -> Result<(), anteroom::Rejection> {
    let scan = "HARBOUR CAFE   14 Jan 2027
                Flat white      3.80
                Lentil soup     7.45
                TOTAL          11.25
                Cash           20.00";
    let answer = r#"{"lines": [{"item": "Flat white", "price": 7.45}], "total": 20.00}"#;

    let request = Request::<Receipt>::new((), Sources::new().retrieved("scan", scan));
    for flag in request.check(answer)?.flags() {
        println!("{}: {}", flag.path(), flag.message());
    }
    Ok(())
}
