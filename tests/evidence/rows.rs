//! Values that must stand together in a row.

use anteroom::evidence::Labelled;
use anteroom::{Found, Row};
use serde_json::{Value, json};

use crate::finding::*;

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Line {
    item: Found<String>,
    quantity: Found<u32>,
    price: Found<f64>,
    total: Found<f64>,
}

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Columns {
    item: Found<String>,
    quantity: Found<Labelled<u32, Quantity>>,
    price: Found<Labelled<f64, Price>>,
    total: Found<Labelled<f64, Amount>>,
}

type Lines = Vec<Row<Line>>;

fn line(item: &str, quantity: u32, price: f64, total: f64) -> Value {
    json!({"item": item, "quantity": quantity, "price": price, "total": total})
}

fn order() -> [Value; 3] {
    [
        line("Green tea", 2, 1.25, 2.5),
        line("Plum cake", 3, 4.2, 12.6),
        line("Rye bread", 4, 3.1, 12.4),
    ]
}

/// Each way to mix up the order: a value from another row, two values swapped, a row twice. Each
/// wrong row is also tried alone, with no right row beside it to take its place.
fn mixed_up() -> Vec<Value> {
    let mut wrong = Vec::new();
    for (a, b) in [(0, 1), (1, 0), (1, 2), (2, 1), (0, 2)] {
        for key in ["item", "quantity", "price", "total"] {
            let mut rows = order();
            rows[a][key] = order()[b][key].clone();
            wrong.extend([json!(rows), json!([rows[a]])]);
            rows[b][key] = order()[a][key].clone();
            wrong.push(json!(rows));
        }
        wrong.push(json!([order()[a], order()[b], order()[a]]));
    }
    wrong
}

/// The order with each row written as `row` says.
fn table(head: &str, row: &str) -> String {
    let write = |line: &Value| {
        let item = line["item"].as_str().unwrap();
        let (first, second) = item.split_once(' ').unwrap();
        let amount = |key: &str| format!("{:.2}", line[key].as_f64().unwrap());
        let parts = [
            ("ITEM", item.into()),
            ("FIRST", first.into()),
            ("SECOND", second.into()),
            ("QTY", line["quantity"].to_string()),
            ("PRICE", amount("price")),
            ("SUM", amount("total")),
        ];
        parts.iter().fold(row.to_owned(), |row, (name, part)| row.replace(name, part))
    };
    format!("{head}{}\nTotal 27.50\n", order().iter().map(write).collect::<String>())
}

const WITH_HEADINGS: [(&str, &str); 9] = [
    ("Item        Qty  Price  Amount\n", "ITEM   QTY    PRICE   SUM\n"),
    ("Item Qty Price Amount\n", "ITEM QTY PRICE SUM\n"),
    ("Qty Item Unit price Amount\n", "QTY ITEM $PRICE $SUM\n"),
    ("| Item | Qty | Price | Amount |\n|---|--:|--:|--:|\n", "| ITEM | QTY | PRICE | SUM |\n"),
    ("item,qty,price,amount\n", "ITEM,QTY,PRICE,SUM\n"),
    ("item,qty,price,amount\n", "\"ITEM\",\"QTY\",\"PRICE\",\"SUM\"\n"),
    ("Artikel\tMenge\tPreis\tBetrag\n", "ITEM\tQTY\tPRICE\tSUM\n"),
    ("Item     Qty  Price  Amount\n", "FIRST    QTY    PRICE   SUM\nSECOND\n\n"),
    ("", "Item: ITEM\nQty: QTY\nPrice: PRICE\nAmount: SUM\n\n"),
];

#[test]
fn rows_hold_together_in_any_layout() {
    let others = [
        ("", "ITEM\n  QTY x PRICE   SUM\n"),
        ("", "ITEM\nQTY PRICE SUM\n"),
        ("", "QTY x PRICE\nITEM   SUM\n"),
        ("", "ITEM   SUM\n  QTY @ PRICE\n"),
        ("", "ITEM\n\n    QTY   PRICE   SUM\n\n"),
        ("", "ITEM\nQTY\nPRICE\nSUM\n"),
        ("", "ITEM\n\nQTY\n\nPRICE\n\nSUM\n\n"),
        ("", "FIRST\nSECOND   QTY   PRICE   SUM\n"),
        ("", "FIRST QTY PRICE SUM\nSECOND\n"),
        ("", "ITEM\n  organic\n  from the valley\n  best before May\n  QTY   PRICE   SUM\n"),
        ("", "- QTY x ITEM at $PRICE each = $SUM\n"),
        ("We ordered ", "QTY of ITEM at $PRICE for $SUM; "),
        ("", "We took QTY of ITEM at $PRICE, which makes $SUM. "),
        ("", "ITEM QTY PRICE SUM "),
        ("[", "{\"item\": \"ITEM\", \"qty\": QTY, \"price\": PRICE, \"sum\": SUM}, "),
        ("", "<tr><td>ITEM</td><td>QTY</td><td>PRICE</td><td>SUM</td></tr>"),
    ];
    let reversed: Value = order().into_iter().rev().collect();
    let case =
        |(head, row): &(&str, &str)| json!([table(head, row), [order(), reversed], mixed_up()]);
    judge::<Lines>(WITH_HEADINGS.iter().chain(&others).map(case).collect());
}

#[test]
fn labels_tell_the_columns_of_a_row_apart() {
    let mut wrong = mixed_up();
    wrong.extend([
        json!([line("Green tea", 2, 2.5, 1.25)]),
        json!([line("Rye bread", 4, 12.4, 3.1)]),
    ]);
    // Where one space or an undeclared comma parts the headings, the columns are not sure.
    let case = |(head, row): &(&str, &str)| {
        let is_sure = head.is_empty() || head.contains("  ") || head.contains(['|', '\t']);
        json!([table(head, row), Vec::from_iter(is_sure.then(order)), wrong])
    };
    judge::<Vec<Row<Columns>>>(WITH_HEADINGS.iter().map(case).collect());
}

#[test]
fn one_figure_does_not_stand_for_two_values() {
    judge::<Lines>(json!([
        ["Tea  2  1.25  2.50", [], [[line("Tea", 2, 2.5, 2.5)], [line("Tea", 2, 2.0, 2.5)]]],
        ["Tea  1  2.50", [[line("Tea", 1, 2.5, 2.5)]], []],
        [
            "Tea 16 oz  1  2.50",
            [[line("Tea 16 oz", 1, 2.5, 2.5)]],
            [[line("Tea 16 oz", 16, 2.5, 2.5)]]
        ],
        [
            "Tea  1  2.50\nTea cake  1  4.20",
            [[line("Tea cake", 1, 4.2, 4.2), line("Tea", 1, 2.5, 2.5)]],
            []
        ],
    ]));
}

#[test]
fn a_line_is_not_shared_by_two_rows() {
    #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
    struct Short(Found<String>, Found<f64>);
    judge::<Vec<Row<Short>>>(json!([
        ["Tea 2.50\nCake 4.20", [[["Tea", 2.5]]], [[["Tea", 4.2]], [["Cake", 2.5]]]],
        [
            "Tea\n2.50\nCake\n4.20",
            [[["Tea", 2.5], ["Cake", 4.2]]],
            [[["Cake", 2.5]], [["Tea", 4.2]]]
        ],
        ["Tea\nCake 4.20", [], [[["Tea", 4.2], ["Cake", 4.2]]]],
        ["2.50\nTea\n4.20\nCake", [[["Tea", 2.5], ["Cake", 4.2]]], [[["Tea", 4.2]]]],
        ["Work 2.00 hours 50.00 100.00", [[["Work", 100]]], []],
        ["Tea for $2.50 and cake for $4.20", [[["cake", 4.2]]], [[["Tea", 4.2]]]],
        ["Tea 2.50, cake 4.20", [[["Tea", 2.5], ["cake", 4.2]]], [[["cake", 2.5]], [["Tea", 4.2]]]],
        ["Tea  1.25  2.50", [], [[["Tea", 1.25], ["Tea", 2.5]]]],
    ]));
}

#[test]
fn a_null_omits_only_what_its_own_row_states() {
    #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
    struct Taxed(Found<String>, Found<Option<Labelled<f64, RowTax>>>);
    let text = "| Item | Tax |\n| Tea | 0.20 |\n| Book | |";
    judge::<Vec<Row<Taxed>>>(json!([[
        text,
        [[["Tea", 0.2], ["Book", null]]],
        [[["Tea", null]], [["Book", 0.2]]]
    ]]));
}

#[test]
fn identical_rows_take_their_places_in_order() {
    let (text, tea) = ("Tea 2 1.25 2.50\nTea 2 1.25 2.50\n", line("Tea", 2, 1.25, 2.5));
    let checked = check::<Lines>(sources(text), json!([tea, tea]));
    let items =
        checked.evidence().found().iter().filter(|at| at.path().to_string().ends_with("item"));
    assert_eq!(items.map(|at| at.locations()[0].bytes.start).collect::<Vec<_>>(), [0, 16]);
    let flags = flags::<Lines>(text, json!([tea, tea, tea]));
    assert!(flags.len() == 1 && flags[0].starts_with("/v/2/item repeated"), "{flags:?}");
}

#[test]
fn a_row_stands_in_one_source() {
    let sources = || anteroom::Sources::new().user("a", "Tea 2 1.25").user("b", "2.50\nPie 1 3.00");
    let count = |row| check::<Lines>(sources(), json!([row])).flags().len();
    assert_eq!([line("Tea", 2, 1.25, 2.5), line("Pie", 1, 3.0, 3.0)].map(count), [1, 0]);
}

#[test]
fn the_page_marks_the_row_that_was_meant() {
    let text = "Tea  1  0.84  0.84\nMilk  2  0.84  1.68\nSalt  3  0.50  1.50";
    let rows = json!([line("Milk", 2, 0.84, 1.68), line("Salt", 3, 0.84, 1.5)]);
    assert_eq!(
        flags::<Lines>(text, rows.clone()),
        ["/v/1/price differs: its row, in line 3, states 0.5"]
    );
    let page = anteroom::page::Page::review(&check::<Lines>(sources(text), rows)).fragment();
    let source = page.split_once("class=\"source\"").unwrap().1;
    let marks: Vec<_> = source.lines().take(3).map(|line| line.matches("<mark").count()).collect();
    assert_eq!(marks, [0, 4, 4]);
    assert!(source.contains("<mark class=\"rival\">0.50</mark>"), "{source}");
}

#[test]
fn a_long_table_is_read_to_its_end() {
    let item = |n: u32, is_same| if is_same { "Part".into() } else { format!("Part A{n}") };
    for (is_same, end) in [(false, "\n"), (true, "\n"), (false, "; "), (true, "; ")] {
        let text: String =
            (0..120).map(|n| format!("{}  2  1.25  2.50{end}", item(n, is_same))).collect();
        let rows = |price| (0..120).map(|n| line(&item(n, is_same), 2, price, 2.5)).collect();
        assert_eq!(flags::<Lines>(&text, rows(1.25)), [""; 0]);
        assert_eq!(flags::<Lines>(&text, rows(1.26)).len(), 120);
    }
}

#[test]
fn a_name_above_the_table_is_not_that_of_its_first_row() {
    let (right, wrong) = (json!(["Rye flour", 8.5]), json!(["Brook Mill", 8.5]));
    judge::<Row<(Found<String>, Found<f64>)>>(json!([
        ["Brook Mill\n\nItem         Amount\nrye flour    8.50", [], [wrong]],
        ["Brook Mill\n1    Rye flour    8.50", [right], [wrong]],
    ]));
}
