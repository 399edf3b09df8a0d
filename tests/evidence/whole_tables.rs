//! A `Table` is a whole table, in every form.

use anteroom::evidence::Labelled;
use anteroom::{Found, Row, Table, schema};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::{Value, json};

use crate::finding::*;

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Line(Found<String>, Found<f64>, Found<f64>);

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Columns(Found<String>, Found<Labelled<f64, Quantity>>, Found<Labelled<f64, Amount>>);

type Items = Table<(Found<String>, Found<f64>)>;

/// One table in each form that shows its records.
fn forms(rows: &[(String, u32, u32)]) -> Vec<String> {
    let cents = |n: u32| format!("{}.{:02}", n / 100, n % 100);
    let cells =
        rows.iter().map(|(item, count, amount)| [item.clone(), count.to_string(), cents(*amount)]);
    let cells: Vec<_> =
        [["Item", "Qty", "Amount"].map(String::from)].into_iter().chain(cells).collect();
    let lines = |line: &dyn Fn(&[String; 3]) -> String| cells.iter().map(line).collect::<Vec<_>>();
    let mut markdown = lines(&|row| format!("| {} |", row.join(" | ")));
    markdown.insert(1, "|---|--:|--:|".into());
    let objects = lines(&|[item, count, amount]| {
        format!(r#"{{"item":"{item}","qty":{count},"amount":{amount}}}"#)
    });
    let objects = format!("[{}]", objects[1..].join(","));
    let indented =
        serde_json::to_string_pretty(&serde_json::from_str::<Value>(&objects).unwrap()).unwrap();
    let html = format!(
        "<table>{}</table>",
        lines(&|row| format!("<tr><td>{}</td></tr>", row.join("</td><td>"))).concat()
    );
    vec![
        lines(&|[item, count, amount]| format!("{item:24}{count:>6}{amount:>12}")).join("\n"),
        lines(&|row| row.join("  ")).join("\n"),
        lines(&|row| row.join("\t")).join("\r\n"),
        markdown.join("\n"),
        html.replace("><", ">\n<"),
        format!("# Order\n\n{html}\n\nThank you."),
        format!("csv>{}", lines(&|row| format!("\"{}\"", row.join("\",\""))).join("\n")),
        format!("csv>{}\r\n", lines(&|row| row.join(";")).join("\r\n")),
        format!(r#"{{"lines":{objects}}}"#),
        indented,
    ]
}

#[test]
fn one_random_table_gets_the_same_verdicts_in_every_form() {
    let name = "(Rye|Oat|Plum|Fig) (bread|cake|tart)(, large| and cream)?";
    let rows = prop::collection::vec(
        (name, 1..30_u32, (31..9000_u32).prop_map(|n| n * 100 + 1 + n % 99)),
        3..8,
    );
    let config = Config { cases: 24, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&(rows, any::<prop::sample::Index>()), |(rows, index)| {
        let right: Vec<_> = rows
            .iter()
            .map(|(item, n, amount)| json!([item, n, f64::from(*amount) / 100.0]))
            .collect();
        let at = index.index(rows.len() - 1);
        let changed = |change: &dyn Fn(&mut Vec<Value>)| {
            let mut answer = right.clone();
            change(&mut answer);
            answer
        };
        let answers = [
            right.clone(),
            changed(&|rows| drop(rows.remove(at))),
            changed(&|rows| drop(rows.pop())),
            changed(&|rows| rows.insert(at, right[at].clone())),
            changed(&|rows| rows.swap(at, at + 1)),
            changed(&|rows| rows[at][2] = right[at + 1][2].clone()),
            changed(&|rows| rows[at] = json!([right[at][0], right[at][2], right[at][1]])),
        ];
        for answer in answers {
            let verdict = |text: &String| {
                let codes = |flags: Vec<String>| {
                    flags
                        .iter()
                        .map(|it| it.split(':').next().unwrap().to_owned())
                        .collect::<Vec<_>>()
                };
                [
                    flags::<Table<Line>>(text, json!(answer)),
                    flags::<Table<Columns>>(text, json!(answer)),
                ]
                .map(codes)
            };
            let forms = forms(&rows);
            let first = verdict(&forms[0]);
            prop_assert!(
                first.iter().all(|flags| flags.is_empty() == (answer == right)),
                "{answer:?}: {first:?}"
            );
            for text in &forms[1..] {
                prop_assert_eq!(&verdict(text), &first, "for {:?} in {}", answer, text);
            }
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_table_has_the_schema_of_a_list() {
    assert_eq!(schema::<Holder<Table<Line>>>(), schema::<Holder<Vec<Line>>>());
}

#[test]
fn only_the_sum_may_stand_next_to_the_rows() {
    let (both, tea) = (json!([["Tea", 2.5], ["Cake", 4.2]]), json!([["Tea", 2.5]]));
    judge::<Items>(json!([
        ["Tea  2.50\nCake  4.20\nTo pay  6.70\nCash  10.00", [both], [tea, []]],
        ["Tea  2.50\nCake  4.20\nDelivery  1.00\nTotal  7.70", [], [both]],
        ["Tea  2.50\nTea  2.50", [[["Tea", 2.5], ["Tea", 2.5]]], [tea]],
        ["Tea 2.50\nSoup 7\nCake 4.20", [], [both]],
        ["Tea  2.50\n  organic\n  code: 4012\nCake  4.20", [both], [tea]],
        ["Item   Price\nTea     2.50\n\nPage 1 of 2\n\nItem   Price\nCake    4.20", [both], [tea]],
        [
            "Tea\n2 x 1.25   2.50\nCake\n1 x 4.20   4.20\nTotal  6.70",
            [both],
            [tea, [["Cake", 2.5]]]
        ],
        [
            "| Item | Price |\n|-|-|\n| Tea | 2.50 |\n| Sweets | |\n| Cake | 4.20 |\n| Total | 6.70 |",
            [both],
            [tea]
        ],
        [r#"{"a":[{"item":"Tea","price":2.5}],"b":[{"item":"Cake","price":4.2}]}"#, [tea], []],
        [
            r#"[{"item":"Tea","price":{"eur":2.5}},{"item":"Cake","price":{"eur":4.2}}]"#,
            [both],
            [tea]
        ],
    ]));
    let names = r#"[{"name":"Ames"},{"name":"Bell"}]"#;
    judge::<Table<Found<String>>>(json!([[
        names,
        [["Ames", "Bell"]],
        [["Ames"], ["Bell", "Ames"]]
    ]]));
    judge::<Table<Row<Found<String>>>>(json!([[names, [["Ames", "Bell"]], [["Bell"]]]]));
}

#[test]
fn a_row_that_was_left_out_is_marked_in_the_source() {
    let text = "Tea  2.50\nSoup  7.10\nCake  4.20";
    let checked = check::<Items>(sources(text), json!([["Tea", 2.5], ["Cake", 4.2]]));
    let flag = &checked.flags()[0];
    assert_eq!(
        format!("{flag}: {}", flag.message()),
        "omitted at /v: the source has another row, in line 2"
    );
    assert_eq!(&text[checked.evidence().rivals()[0].locations()[0].bytes.clone()], "Soup  7.10");
    let page = anteroom::page::Page::review(&checked).fragment();
    assert!(page.contains("<mark class=\"rival\">Soup  7.10</mark>"), "{page}");
}

#[test]
fn one_wrong_amount_has_its_own_rows_amount_as_its_rival() {
    let one_line = "Tea  2  1.25  2.50\nCake  3  4.20  12.60\nSoup  4  3.10  12.40";
    let two_lines = "Tea\n2 x 1.25  2.50\nCake\n3 x 4.20  12.60\nSoup\n4 x 3.10  12.40";
    for (text, line) in [(one_line, 2), (two_lines, 3)] {
        for wrong in [12.4, 99.0] {
            let rows = json!([["Tea", 2.5], ["Cake", wrong], ["Soup", 12.4]]);
            let expected = [format!("/v/1/1 differs: its row, in line {line}, states 12.6")];
            assert_eq!(flags::<Items>(text, rows.clone()), expected);
            assert_eq!(flags::<Vec<Row<(Found<String>, Found<f64>)>>>(text, rows), expected);
        }
    }
    let price = flags::<Items>(one_line, json!([["Tea", 2.5], ["Cake", 4.2], ["Soup", 12.4]]));
    assert_eq!(
        price,
        ["/v/1/1 differs: its row, in line 2, states 12.6 in the column that the other rows have"]
    );
}

#[test]
fn a_row_that_happens_to_have_the_sum_is_a_row() {
    let two = json!([["Ann", 10], ["Ben", 20]]);
    let three = json!([["Ann", 10], ["Ben", 20], ["Cyd", 30]]);
    judge::<Items>(json!([
        ["csv>name,amount\nAnn,10.00\nBen,20.00\nCyd,30.00", [three], [two]],
        [r#"[{"n":"Ann","v":10},{"n":"Ben","v":20},{"n":"Cyd","v":30}]"#, [three], [two]],
        ["Ann  10.00\nBen  20.00\nCyd  30.00\nDee  4.00\nTotal  64.00", [], [two]],
        ["Ann  10.00\nBen  20.00\nCyd  30.00", [three], [two]],
        ["Ann  10.00\nBen  20.00\nSubtotal  30.00\nVAT  6.00\nTotal  36.00", [two], []],
        ["csv>name,amount\nAnn,10.00\nBen,20.00\nTotal,30.00", [two], []],
    ]));
}

#[test]
fn the_sum_is_no_row() {
    let rows = json!([["Tea", 2.5], ["Cake", 4.2], ["Total", 6.7]]);
    assert_eq!(
        flags::<Items>("Tea  2.50\nCake  4.20\nTotal  6.70", rows),
        ["/v/2/0 ambiguous: the source leaves it open: line 3 may be the rows' sum"]
    );
    let rows = json!([["Tea", 2.5], ["Total care soap", 4.2]]);
    judge::<Items>(json!([["Tea  2.50\nTotal care soap  4.20", [rows], []]]));
}

#[test]
fn a_table_in_several_parts_is_one() {
    let both = json!([["Tea", 2.5], ["Cake", 4.2]]);
    let parts = json!([[["Tea", 2.5]], [["Cake", 4.2]]]);
    let page = |row| format!("| Item | Price |\n|-|-|\n| {row} |\n\nNext page\n\n");
    let pages = page("Tea | 2.50") + &page("Cake | 4.20");
    let tile = |item, price| format!("<table><tr><td>{item}</td><td>{price}</td></tr></table>");
    let mail = tile("Tea", "2.50") + &tile("Cake", "4.20");
    judge::<Items>(json!([[pages, [both], parts], [mail, [both], parts]]));
    judge::<Vec<Items>>(json!([[pages, [parts], []]]));
}

#[test]
fn a_value_of_the_object_around_a_row_is_in_no_column_of_the_rows() {
    let text =
        r#"{"items":[{"item":"Tea","amount":2.5},{"item":"Pie","amount":3}],"total_amount":5.5}"#;
    let (right, wrong) = (json!([["Tea", 2.5], ["Pie", 3]]), json!([["Tea", 2.5], ["Pie", 5.5]]));
    judge::<Items>(json!([[text, [right], [wrong]]]));
    judge::<Vec<Row<(Found<String>, Labelled<f64, Amount>)>>>(json!([[text, [right], [wrong]]]));
}

#[test]
fn items_that_share_a_line_or_a_cell_stay_apart() {
    let (tea, mixed) = (json!(["Tea", 2.5]), [json!(["Tea", 4.2]), json!(["Cake", 2.5])]);
    let xml = "<all><it><n>Tea</n><p>2.50</p></it><it><n>Cake</n><p>4.20</p></it></all>";
    let nested = json!({"text": r#"[{"n":"Tea","p":2.5},{"n":"Cake","p":4.2}]"#}).to_string();
    judge::<Row<(Found<String>, Found<f64>)>>(json!([
        ["<table><tr><td>Tea $2.50</td><td>Cake $4.20</td></tr></table>", [tea], mixed],
        [xml.replace("p>", "cost>"), [tea], mixed],
        [nested, [tea], mixed],
    ]));
}

#[test]
fn the_headings_are_no_row() {
    let (head, ada) = (json!(["Name", "Town"]), json!(["Ada", "Leeds"]));
    judge::<Table<(Found<String>, Found<String>)>>(json!([
        ["csv>Name,Town\nAda,Leeds", [[ada]], [[head, ada]]],
        ["| Name | Town |\n|-|-|\n| Ada | Leeds |", [[ada]], [[head, ada]]],
        ["<table><tr><th>Name<th>Town<tr><td>Ada<td>Leeds</table>", [[ada]], [[head, ada]]],
    ]));
}

#[test]
fn a_row_does_not_leave_its_own_figure_for_a_further_one() {
    let with = |dose: f64| json!([["Elm", 540, 10.8], ["Fir", 610, 12.2], ["Oak", 480, dose]]);
    let aligned = "Name    Weight    Dose\nElm     540       10.8\nFir     610       12.2\nOak     480       9.6";
    for table in [aligned, "Elm 540 10.8\nFir 610 12.2\nOak 480 9.6"] {
        for more in ["\nWithdrawal: 28 days", "\n\nKeep them indoors for 28 days."] {
            let case = json!([[table.to_owned() + more, [with(9.6)], [with(28.0)]]]);
            judge::<Table<Line>>(case.clone());
            judge::<Vec<Row<Line>>>(case);
        }
    }
    for more in ["    28", "\n\nFee: £28.00"] {
        judge::<Table<Line>>(json!([[aligned.to_owned() + more, [with(9.6)], [with(28.0)]]]));
    }
}

#[test]
fn words_near_a_figure_hide_no_row_that_was_left_out() {
    let two = json!([["Tea", 2, 2.5], ["Cake", 1, 4.2]]);
    judge::<Table<Line>>(json!([
        ["Tea 2 2.50\nCake 1 4.20\nPay phone 1.00\nSoup 1 3.00", [], [two]],
        ["Tea 2 2.50\nCake 1 4.20\nDue caffè 1.00\nSoup 1 3.00", [], [two]],
        [
            "Elm 540 10 doses\nFir 610 12 doses\nOak 9 doses",
            [],
            [[["Elm", 540, 10], ["Fir", 610, 12]]]
        ],
    ]));
}
