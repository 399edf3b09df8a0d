//! The layout of anteroom's own page, on a receipt with 44 lines of goods in each form of source.

use anteroom::evidence::{Format, Source};
use anteroom::page::Page;
use anteroom::types::Money;
use anteroom::{Contract, Found, Request, Row, Sources, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Browser;

type Cents = Money<0, 1_000_000>;

#[derive(Serialize, Deserialize, JsonSchema)]
struct Receipt {
    shop: Found<String>,
    lines: Table<Row<Line>>,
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

const FORMS: [&str; 6] = ["plain", "wide", "json", "html", "csv", "markdown"];
const SIZES: [(u32, u32); 2] = [(1440, 900), (390, 844)];

/// Each description, quantity and price in cents.
fn goods() -> Vec<(String, u32, u32)> {
    let kinds = ["Organic", "Local", "Frozen", "Family pack"];
    let goods = "apples beans carrots dates figs kale leeks mangoes peas plums spinach".split(' ');
    let names = goods.flat_map(|good| kinds.map(|kind| format!("{kind} {good}")));
    (0..).zip(names).map(|(at, name)| (name, 1 + at % 3, 89 + 37 * at)).collect()
}

fn total() -> u32 {
    goods().iter().map(|(_, quantity, price)| quantity * price).sum()
}

fn source(form: &str) -> Source {
    let money = |cents: u32| format!("{}.{:02}", cents / 100, cents % 100);
    let cells = |(name, n, price): (String, u32, u32)| {
        [name, n.to_string(), money(price), money(n * price)]
    };
    let rows: Vec<_> = goods().into_iter().map(cells).collect();
    let (headings, total) =
        ([["Item", "Qty", "Price", "Amount"].map(String::from)], money(total()));
    let table = |line: &dyn Fn(&[String; 4]) -> String| -> String {
        headings.iter().chain(&rows).map(|row| line(row) + "\n").collect()
    };
    let text = match form {
        "json" => {
            let item =
                |[a, b, c, d]: &[String; 4]| json!({"item": a, "qty": b, "price": c, "amount": d});
            let shop = json!({"name": "CORNER GROCER", "open": ["Mon", "Sat"], "phone": null});
            format!(
                "{:#}",
                json!({"shop": shop, "lines": Vec::from_iter(rows.iter().map(item)), "total": total})
            )
        }
        "html" => format!(
            "<h1 onclick=\"run()\">CORNER GROCER</h1>\n<script>run()</script><img src=\"logo.png\">\n\
            <table>\n{}<tr><td colspan=3>Total</td><td>{total}</td></tr>\n</table>\n<p>Come &amp; see us</p>",
            table(&|row| format!("<tr><td>{}</td></tr>", row.join("</td><td>")))
        ),
        "csv" => format!("{}Total,,,{total}\nCORNER GROCER,,,\n", table(&|row| row.join(","))),
        "markdown" => {
            format!(
                "**CORNER GROCER**\n\n{}\nTotal {total}",
                table(&|row| format!("| {} |", row.join(" | ")))
            )
        }
        _ => {
            let width = if form == "wide" { 76 } else { 24 };
            let table = table(&|[a, b, c, d]| format!("{a:<width$}{b:>4}{c:>9}{d:>9}"));
            format!("CORNER GROCER\n\n{table}\n{:<width$}{total:>22}\n", "TOTAL")
        }
    };
    let source = Source::retrieved(text);
    if form == "csv" { source.with_format(Format::Csv) } else { source }
}

/// The model leaves out the 12th line, and misreads the amount of the 31st.
fn receipt(form: &str) -> Page {
    let line = |(at, (name, quantity, price))| {
        let amount = quantity * price + if at == 30 { 600 } else { 0 };
        json!({"description": name, "quantity": quantity, "unit_price": price, "amount": amount})
    };
    let lines: Vec<_> =
        goods().into_iter().enumerate().filter(|(at, _)| *at != 11).map(line).collect();
    let response = json!({"shop": "CORNER GROCER", "lines": lines, "total": total()});
    let request = Request::<Receipt>::new((), Sources::new().with("scan", source(form)));
    Page::review(&request.check(&response.to_string()).unwrap())
}

/// With `KEEP_PAGES=folder`, the pages stay there to be looked at.
#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_long_receipt_can_be_reviewed_in_each_form_at_both_widths() {
    let (temporary, browser) = (tempfile::tempdir().unwrap(), Browser::open());
    let folder =
        std::env::var_os("KEEP_PAGES").map_or(temporary.path().into(), std::path::PathBuf::from);
    for form in FORMS {
        let file = folder.join(format!("{form}.html"));
        std::fs::write(&file, receipt(form).document()).unwrap();
        browser.go(&format!("file://{}", file.display()));
        for (width, height) in SIZES {
            eprintln!("{form} at {width}");
            browser.resize(width, height);
            review(&browser, form);
            let tall = browser.evaluate("document.documentElement.scrollHeight").as_u64().unwrap();
            assert!(width < 1440 || tall <= 3 * 900, "{tall}");
        }
    }
}

fn review(browser: &Browser, form: &str) {
    assert_eq!(browser.count("script, img, [onclick]"), 0);
    assert_eq!(browser.count(".source table"), u64::from(!matches!(form, "plain" | "wide")));
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);

    let (left_out, misread) = (".row.flagged", ".row.flagged + .flagged");
    assert!(browser.shows(&format!("{left_out} blockquote"), "Family pack carrots"));
    for part in [".name", "blockquote"] {
        assert!(browser.shows(&format!("{misread} {part}"), "Frozen mangoes"));
    }
    browser.click(&format!("{left_out} .note a"));
    assert!(browser.shows(".source :target .rival", "carrots"));

    let ends = "[...document.querySelectorAll('.source a[title$=amount]')]
        .map(amount => Math.round(amount.getBoundingClientRect().right))";
    let ends: Vec<i64> = serde_json::from_value(browser.evaluate(ends)).unwrap();
    assert!(ends.len() == 43 && ends.iter().all(|end| end.abs_diff(ends[0]) <= 1), "{ends:?}");

    browser.click(".table tbody tr:last-child td:last-child a");
    assert!(browser.is_in_view(".source :target") && browser.text(":target") == "33.60");
    browser.click(":target");
    assert!(browser.is_in_view("td :target") && browser.text(":target") == "33.60");
}
