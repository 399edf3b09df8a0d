//! Each form of source is read as its reader sees it.

use anteroom::evidence::{Format, Labelled, Mention, Passage, Source, Stated};
use anteroom::types::{Date, Verbatim};
use anteroom::{Cited, Found, Row, Sources};
use serde_json::json;

use crate::finding::*;

type Under<T, L> = Option<Labelled<T, L>>;
type Together = Row<Vec<Found<String>>>;
type Priced = Vec<Row<(Found<String>, Found<f64>)>>;

#[test]
fn json_has_values_and_keys() {
    judge::<Found<f64>>(json!([
        [r#"{"ids":[101,102,103]}"#, [101, 102], [101102103, 101.102]],
        [r#"de-DE>{"weight": 1.250, "text": "2.500"}"#, [1.25, 2500], [1250, 2.5]],
        [r#"[1e3, -4, 2.5E-1]"#, [1000, -4, 0.25], [1, 3, 4]],
        [r#"{"7": true, "line 8": null}"#, [], [7, 8]],
        ["{\"a\":[1,250]}\n{\"a\":[2,500]}", [1, 250, 500], [1250]],
        ["\u{feff} [1,250]", [250], [1250]],
        // JSON that is cut short, or stands in other text, is not sure.
        ["en-US>{\"ids\":[101,102,103], \"more", [], [101102103]],
        ["en-US>The ids are [101,102].", [], [101102]],
    ]));
    judge::<Found<String>>(json!([
        [
            r#"{"name": "J\u00fcrgen \"Jo\" \ud83d\ude00"}"#,
            ["Jürgen \"Jo\" 😀"],
            ["name", "u00fcrgen"]
        ],
        [r#"{"status":"active","refunded":false}"#, ["active"], ["refunded", "status"]],
        [r#"["Ames", "Bell"]"#, ["Bell"], ["Ames Bell", "Ames | Bell", "|"]],
        [r#"{"path": "a\\b\/c", "odd": "\ud800 x"}"#, ["a\\b/c", "x"], []],
    ]));
    judge::<Under<Date, Due>>(json!([
        [r#"{"sent":"2027-01-04","dueDate":"2027-02-03"}"#, ["2027-02-03"], ["2027-01-04", null]],
        [r#"{"due_date":null,"sent":"2027-01-04"}"#, [null], ["2027-01-04"]],
    ]));
    judge::<Under<f64, Total>>(json!([
        [r#"{"note":"total","tax":2,"total":12}"#, [12], [2]],
        [r#"[{"total":3},{"total":5}]"#, [], [3, 5, null]],
        [r#"{"text":"Tax 2.00\nTotal 12.00\nCash 20.00"}"#, [12], [2, 20]],
    ]));
}

#[test]
fn an_object_is_a_record_with_the_scalars_around_it() {
    let trip = r#"{"legs":[{"no":"HA1","day":"Mon"},{"no":"HA2","day":"Tue"}],"id":"R7","cards":["C1","C2"]}"#;
    let right = json!([["HA1", "Mon"], ["R7", "HA2", "Tue"], ["C2", "R7"]]);
    judge::<Together>(json!([[
        trip,
        right,
        [["HA1", "Tue"], ["R7", "HA2", "Mon"], ["C1", "HA1"]]
    ]]));
    let (right, wrong) = (json!([[["Tea", 3], ["Cake", 5]]]), json!([[["Tea", 5]], [["Cake", 3]]]));
    judge::<Priced>(json!([
        [r#"[{"item":"Tea","price":3},{"item":"Cake","price":5}]"#, right, wrong],
        [
            r#"{"a":{"item":"Tea","price":{"eur":3}},"b":{"item":"Cake","price":{"eur":5}}}"#,
            right,
            wrong
        ],
        [r#"[["Tea",3],["Cake",5]]"#, right, wrong],
        [r#"{"items":["Tea","Cake"],"prices":[3,5]}"#, [], wrong],
        [r#"{"text":"Tea 3\nCake 5"}"#, [], wrong],
        [r#"Found: [{"item":"Tea","price":3},{"item":"Cake","price":5}]"#, right, wrong],
    ]));
}

#[test]
fn html_shows_its_text_and_hides_the_rest() {
    judge::<Found<String>>(json!([
        ["<p>Pay to DE11</p><!-- DE99 -->", ["DE11"], ["DE99", "p"]],
        ["<a href=\"DE99\" title='DE98'>DE11</a>", ["DE11"], ["DE99", "DE98"]],
        ["<script>DE99</script><style>DE98</style><p>DE11</p>", ["DE11"], ["DE99", "DE98"]],
        [
            "<div hidden><div>x</div>DE99</div><b style='display: none'>DE98</b>DE11",
            ["DE11"],
            ["DE99", "DE98"]
        ],
        [
            "<td>Ames &amp; <b>Bell</b>&nbsp;Ltd<br>M&uuml;ller</td>",
            ["Ames & Bell Ltd", "Müller"],
            ["amp"]
        ],
        ["<p>Jo <jo@example.org></p>", ["jo@example.org"], []],
        ["if a<b and c>d, open ?a=1&copy=2", ["and", "?a=1&copy=2"], []],
    ]));
    judge::<Found<f64>>(json!([
        [
            "<del>$80</del> <s>75</s> <i style=\"text-decoration:line-through\">72</i> $70",
            [70],
            [80, 75, 72]
        ],
        ["<span>12</span><span>99</span>", [], [12, 99, 1299]],
        ["<td width=\"300\">5</td>", [5], [300]],
    ]));
}

#[test]
fn a_declared_cell_is_named_by_its_heading_and_the_cell_to_its_left() {
    let html = |rows: &str| format!("<table>{rows}</table>");
    judge::<Under<f64, Total>>(json!([
        [html("<tr><th>Net<th>Tax<th>Total<tr><td>10.00<td>2.00<td>12.00"), [12], [10, 2, null]],
        [
            html("<tr><td>Net</td><td>Total</td></tr><tr><td>10.00</td><td>12.00</td></tr>"),
            [12],
            [10]
        ],
        [
            html("<tr><th>Tax</th><td>2.00</td></tr><tr><th>Total</th><td>12.00</td></tr>"),
            [12],
            [2]
        ],
        [html("<tr><td>Total</td><td>10.00</td><td>2.00</td><td>12.00</td></tr>"), [], [10, 2, 12]],
        [html("<tr><th colspan=2>Item<th>Total<tr><td>Tea<td>3<td>2.50"), [2.5], [3]],
        [
            html(
                "<tr><th rowspan=2>Item<th colspan=2>Sums<tr><th>Net<th>Total<tr><td>Tea<td>2<td>3"
            ),
            [3],
            [2]
        ],
        [html("<tr><th>Net<th>Total<th>Paid<tr><td>8<td><del>9</del><td>4"), [null], [8, 9, 4]],
        [html("<tr><th>Net<th>Total<th>Paid<tr><td>8<td>4"), [], [8, 4]],
        [format!("# Bill\n\n{}\n\nThanks", html("<tr><th>Net<th>Total<tr><td>8<td>9")), [9], [8]],
        ["Net | Total\n--- | ---\n8 | **9**", [9], [8]],
        ["| Note | Net | Total |\n|-|-|-|\n| a \\| b | 8 | 9 |", [9], [8]],
        ["csv>\u{feff}net,total,paid\n\n8,\"1,250\",4\n", [1250], [8, 4, 1]],
        ["csv>name;total\n\"Ames; \"\"Jo\"\"\";9", [9], []],
        ["csv>net\ttotal\n8\t9", [9], [8]],
    ]));
}

#[test]
fn a_cell_that_spans_rows_is_in_each() {
    let table = "<table><tr><th>Day<th>Item<tr><td rowspan=2>Mon<td>Tea<tr><td>Cake<tr><td>Tue<td>Soup</table>";
    let right = json!([["Mon", "Tea"], ["Mon", "Cake"], ["Tue", "Soup"]]);
    judge::<Together>(json!([[table, right, [["Mon", "Soup"], ["Tue", "Cake"], ["Tea", "Cake"]]]]));
    let list = "<table><tr><td>Tea<br>Cake</td><td>2.50<br>4.20</td></tr></table>";
    judge::<Priced>(json!([[list, [], [[["Tea", 4.2]], [["Cake", 2.5]]]]]));
}

#[test]
fn markdown_hides_what_is_struck_out() {
    judge::<Under<f64, Price>>(json!([
        ["Price: ~~$80~~ $70", [70], [80]],
        ["Price: ~~was\n$80~~ $70", [], [80]],
        ["**Price:** \\$70", [70], []],
    ]));
    judge::<Found<String>>(json!([
        ["**Ames** & Bell", ["Ames & Bell"], []],
        ["run src/**/*.rs and src/**/x, card **** 1234", ["src/**/*.rs", "**** 1234"], []],
    ]));
}

#[test]
fn csv_that_is_not_sure_fails_closed() {
    judge::<Found<f64>>(json!([
        ["csv>item,qty,price\nBolt,12,250", [12, 250], [12250]],
        ["en-US>item,qty,price\nBolt,12,250", [], [12250]],
        ["csv>item,price\nBolt,1,250\nNut,3", [3], [1, 250, 1250]],
        ["csv>name, first;age\nAmes, Jo;3,5", [], [5]],
        ["csv>a,b;c\n1,250;3", [], [1, 250, 1250, 3]],
    ]));
    let cities = "Alice,Berlin\nBob,Paris";
    judge::<Together>(json!([[
        cities,
        [["Bob", "Paris"]],
        [["Alice", "Paris"], ["Bob", "Berlin"]]
    ]]));
}

#[test]
fn stacked_labels_and_values_leave_doubt() {
    judge::<Under<f64, Total>>(json!([
        ["Tax\nTotal\n\n1.00\n9.00", [], [1, null]],
        ["8.00\nNet\n9.00\nTotal\n20.00\nCash", [], [20]],
        ["Total:\nPaid:\n9.00\n4.00", [], [4, null]],
        ["Total\n              9.00\nCash\n             10.00", [9], [10]],
        ["Total 9.95\nChange 0.05\nCash 10.00", [9.95], [10]],
        ["Total  78.30  4.70  83.00", [], [78.3, 4.7, 83]],
        ["Total  9.00  0.00", [], [9, 0]],
    ]));
    judge::<Under<String, Total>>(json!([["Customer:\nTotal:\nK-77\nRE-41", [], ["K-77"]]]));
}

#[test]
fn places_are_those_of_the_original_text() {
    for (text, written) in [
        (r#"{"a": 1, "name": "J\u00fcrgen"}"#, r"J\u00fcrgen"),
        ("<p>Hi <b>J&uuml;rgen</b></p>", "J&uuml;rgen"),
        ("| ~~x~~ | **Jürgen** |", "Jürgen"),
        ("csv>é,name\r\n1,\"Jürgen\"\r\n", "Jürgen"),
    ] {
        let checked = check::<Found<String>>(sources(text), json!("Jürgen"));
        let (place, text) =
            (&checked.evidence().found()[0].locations()[0], text.trim_start_matches("csv>"));
        assert_eq!(&text[place.bytes.clone()], written);
        assert_eq!(
            text.chars().skip(place.chars.start).take(place.chars.len()).collect::<String>(),
            written
        );
    }
}

#[test]
fn a_quote_is_read_through_the_layout_too() {
    let cited = |value, quote| json!({"value": value, "source_id": "s", "quote": quote});
    judge::<Cited<u32>>(json!([
        [r#"{"ids":[101,102]}"#, [cited(json!(102), "102")], [cited(json!(101102), "101,102")]],
        ["Price: ~~$80~~ $70", [cited(json!(70), "~~$80~~ $70")], [cited(json!(80), "$80")]],
    ]));
    let id = |id| cited(json!(id), id);
    judge::<Cited<Verbatim<String>>>(json!([[
        "<p>DE11</p><!-- DE99 -->",
        [id("DE11")],
        [id("DE99")]
    ]]));

    /// The offset at which the quote's figure begins in the source.
    #[derive(Clone, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
    struct Offset(usize);
    impl Stated for Offset {
        fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
            Some(
                passage
                    .figures()
                    .filter(|it| it.bytes().start == self.0)
                    .map(|_| Mention::Same)
                    .collect(),
            )
        }
    }
    judge::<Cited<Offset>>(json!([[
        "<td>Tea</td><td>35</td>",
        [cited(json!(16), "35")],
        [cited(json!(6), "35")]
    ]]));
}

#[test]
fn a_format_is_stored_with_its_source() {
    let csv = Source::user("a,b").with_format(Format::Csv).with_date("2027-01-04".parse().unwrap());
    let stored = json!(Sources::new().with("s", csv.clone()));
    assert_eq!(stored["s"]["format"], "csv");
    assert_eq!(serde_json::from_value::<Sources>(stored).unwrap().get("s"), Some(&csv));
    assert_ne!(Source::user("a,b").with_format(Format::Csv), Source::user("a,b"));
    assert_eq!(json!(Source::user("a,b")), json!({"text": "a,b", "origin": "user"}));
}

#[test]
fn an_objects_key_names_its_only_figure() {
    judge::<Under<f64, Total>>(json!([
        [r#"{"total":{"value":44.5,"currency":"USD"},"fee":{"value":2}}"#, [44.5], [2, null]],
        [r#"{"fee":{"value":"2.00"},"total":{"value":"44.50"}}"#, [44.5], [2, null]],
        [r#"{"total":{"items":3,"value":44.5}}"#, [], [3]],
    ]));
}
