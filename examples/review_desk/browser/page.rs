//! The layout of anteroom's own page, on a receipt with 44 lines of goods.

use anteroom::page::Page;
use anteroom::types::Money;
use anteroom::{Contract, Found, Request, Row, Sources};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Browser;

type Cents = Money<0, 1_000_000>;

#[derive(Serialize, Deserialize, JsonSchema)]
struct Receipt {
    shop: Found<String>,
    lines: Vec<Row<Line>>,
    total: Found<Cents>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Line {
    description: Found<String>,
    quantity: Found<u32>,
    unit_price: Found<Cents>,
    amount: Found<Cents>,
}

impl Contract for Receipt {
    const NAME: &str = "receipt";
    const VERSION: u32 = 1;
    type Context = ();
}

/// The model misreads the amount of the 31st line.
fn receipt() -> Page {
    let kinds = ["Organic", "Local", "Frozen", "Family pack"];
    let goods = "apples beans carrots dates figs kale leeks mangoes peas plums spinach".split(' ');
    let names = goods.flat_map(|good| kinds.map(|kind| format!("{kind} {good}")));
    let money = |cents: u32| format!("{}.{:02}", cents / 100, cents % 100);
    let mut text =
        format!("CORNER GROCER\n\n{:<24}{:>4}{:>9}{:>9}\n", "Item", "Qty", "Price", "Amount");
    let (mut lines, mut total) = (Vec::new(), 0);
    for (at, name) in (0..).zip(names) {
        let (quantity, price) = (1 + at % 3, 89 + 37 * at);
        let amount = quantity * price;
        text += &format!("{name:<24}{quantity:>4}{:>9}{:>9}\n", money(price), money(amount));
        let read = if at == 30 { amount + 600 } else { amount };
        lines.push(
            json!({"description": name, "quantity": quantity, "unit_price": price, "amount": read}),
        );
        total += amount;
    }
    text += &format!("\n{:<37}{:>9}\n", "TOTAL", money(total));
    let response = json!({"shop": "CORNER GROCER", "lines": lines, "total": total}).to_string();
    let request = Request::<Receipt>::new((), Sources::new().retrieved("scan", text));
    Page::review(&request.check(&response).unwrap())
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_long_receipt_fits_in_three_screens_beside_its_source() {
    let file = tempfile::Builder::new().suffix(".html").tempfile().unwrap();
    std::fs::write(&file, receipt().document()).unwrap();
    let browser = Browser::open();
    browser.resize(1440, 900);
    browser.go(&format!("file://{}", file.path().display()));
    let height = browser.evaluate("document.documentElement.scrollHeight");
    assert!(height.as_u64().unwrap() <= 3 * 900, "{height}");
    assert!(browser.is_in_view(".row.flagged") && browser.is_in_view(".source mark"));

    for (width, height) in [(1440, 900), (390, 844)] {
        browser.resize(width, height);
        let ends = "[...document.querySelectorAll('.source a[title$=amount]')]
            .map(amount => Math.round(amount.getBoundingClientRect().right))";
        let ends: Vec<i64> = serde_json::from_value(browser.evaluate(ends)).unwrap();
        assert!(ends.len() == 44 && ends.iter().all(|end| end.abs_diff(ends[0]) <= 1), "{ends:?}");
        assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);

        browser.click("tbody tr:last-child td:last-child a");
        assert!(browser.is_in_view(".source :target") && browser.text(":target") == "33.60");
        browser.click(":target");
        assert!(browser.is_in_view("td :target") && browser.text(":target") == "33.60");
    }
}
