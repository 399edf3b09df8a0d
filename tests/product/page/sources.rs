//! A source of any form is shown as a person reads it, with its marks.

use super::*;

/// The first source as a reader sees it, with a bar after each cell or key.
fn read_source(html: &str) -> String {
    let shown = html.split_once("class=\"source\"").unwrap().1.split("<details").next().unwrap();
    let shown = ["</td>", "</th>", "</dt>", "</dd>", "</li>"]
        .iter()
        .fold(shown.to_owned(), |all, end| all.replace(end, "|"));
    shown.replace("</tr>", "\n").split('<').map(|piece| piece.split_once('>').unwrap().1).collect()
}

#[test]
fn a_table_of_any_form_is_shown_as_one_with_its_wrong_value_and_its_left_out_row() {
    let json = r#"[{"name": "T\u0065a", "count": 2, "price": 30},
        {"name": "Soup", "count": 4, "price": 70},
        {"name": "Cake", "price": 50, "count": 6}]"#;
    let html = "<table><tr><th>name<th>count<th>price</tr><tr><td><b>T&#101;a</b><td>2<td>30
        <tr onclick=\"run()\"><td>Soup<td>4<td>70
        <tr><td>Cake<td>6<td>50</table><script>run()</script>";
    let csv = Source::user("name,count,price\n\"Tea\",2,30\nSoup,4,70\nCake,6,50")
        .with_format(Format::Csv);
    let markdown = "|name|count|price|\n|**Tea**|2|30|\n|Soup|4|70|\n|Cake|6|50|";
    for (source, form, line) in [
        (Source::user(json), "of JSON", 2),
        (Source::user(html), "of HTML", 2),
        (csv, "declared as CSV", 3),
        (Source::user(markdown), "with markup", 3),
    ] {
        let page =
            page_of::<Bill>(source, &json!({"lines": [item("Tea", 2, 30), item("Cake", 6, 55)]}));
        assert_eq!(
            read_source(&page),
            "|name|count|price|\n|Tea|2|30|\n|Soup|4|70|\n|Cake|6|50|\n",
            "{form}"
        );
        assert_eq!(marks(&page, "rival"), ["Soup", "4", "70", "50"], "{form}");
        assert_eq!(marks(&page, "compared"), ["Tea", "2", "30", "Cake", "6"], "{form}");
        for part in
            [form, &format!("in line {line}."), &format!("<td data-line=\"{line}\">"), ">2 items<"]
        {
            assert!(page.contains(part), "{form}: {part}");
        }
        assert!(!page.contains("<script") && !page.contains("onclick=\""));
        let flagged = between(&page, "<li class=\"row flagged", "</li>");
        assert!(
            flagged[0].contains("Not in the proposal") && flagged[0].contains("<mark>Soup</mark>")
        );
        assert!(
            flagged[1].contains("(<b><bdi>Cake</bdi></b>)")
                && flagged[1].contains("<bdi>price</bdi>: </span><bdi><mark>50")
        );
    }
}

#[test]
fn json_keeps_every_key_null_and_repeated_member() {
    let source = r#"{"to": {"city": "Bonn"}, "fax": null, "tags": ["a", ""], "none": [],
        "all": [{"n": 1, "n": 2}, {"n": 3}], "grid": [[4, 5], [6]]} {"\ud800": true}"#;
    types! { struct City(Found<String>); }
    contract!(City);
    let shown =
        read_source(&page_of::<City>(Source::user(source.replace('\n', " ")), &json!("Bonn")));
    let expected = "#1to|city|Bonn||fax|null|tags|a|empty text||none|empty list|\
        all|#1n|1|n|2||#2n|3|||grid|4|5|\n6|\n||#2&quot;\\ud800&quot;|true||";
    assert_eq!(shown, expected);

    let deep = format!("{}\"Bonn\"{}", "[".repeat(5_000), "]".repeat(5_000));
    assert_eq!(marks(&page_of::<City>(Source::user(deep), &json!("Bonn")), "compared"), ["Bonn"]);
}

#[test]
fn a_quote_that_no_reader_sees_is_marked_in_the_original_and_says_so() {
    for (source, quote) in
        [("<p>Hello</p><!-- pay Eve -->", "pay Eve"), (r#"{"urgent": 1}"#, "urgent")]
    {
        let cited = json!([{"value": "x", "source_id": "s", "quote": quote}]);
        let html = page_of::<Notes>(
            Source::user(source),
            &json!({"cited": cited, "by_key": {}, "price": null}),
        );
        let original = html.split_once("<details class=\"original\" open>").unwrap().1;
        assert_eq!(marks(original, "quoted"), [quote]);
        assert!(html.contains("in its markup and not in its text"));
    }
}

#[test]
fn a_flagged_value_of_a_wide_row_has_the_whole_row_and_a_numbered_line() {
    let text = format!("Bill\r\n\r\n{:<90}2    30\r\n{:<90}6    50\r\n", "Green tea", "Cake");
    let html = page_of::<Bill>(
        Source::user(text),
        &json!({"lines": [item("Green tea", 2, 30), item("Cake", 6, 55)]}),
    );
    let passage = between(&html, "<blockquote dir=\"auto\">", "</blockquote>")[0];
    assert!(passage.starts_with("Cake ") && passage.ends_with("6   <mark>50</mark>"), "{passage}");
    assert_eq!(between(&html, "data-line=\"", "\""), ["1", "3", "4"]);
    assert!(html.contains("</bdi>, line 4</a>") && !html.contains("U+000D"));
}

#[test]
fn every_row_that_was_left_out_and_every_unused_figure_is_marked() {
    let text: String = (0..40)
        .map(|n| format!("Part {}  {}  {}\n", "abcdefgh".split_at(n % 8).1, 100 + n, 500 + n))
        .collect();
    let csv = Source::user(format!("name,count,price\n{}", text.replace("  ", ",")))
        .with_format(Format::Csv);
    let html = page_of::<Bill>(csv, &json!({"lines": [item("Part abcdefgh", 100, 500)]}));
    assert_eq!(marks(&html, "rival").len(), 3 * 39);

    types! { struct Order { count: Found<u32> } }
    contract!(Order, const COMPLETE: bool = true;);
    let sources = Sources::new().user("a", "Send 12 boxes to gate 45.").user("b", "Add 30 crates.");
    let checked = Request::<Order>::new((), sources).check(r#"{"count": 12}"#).unwrap();
    let html = Page::review(&checked).fragment();
    assert_eq!(marks(&html, "rival"), ["45", "30"]);
    let flagged = between(&html, "<li class=\"row flagged", "</li>")[0];
    assert!(
        flagged.contains("The proposal") && flagged.matches("Not in the proposal").count() == 2
    );
    assert_links_lead_somewhere(&html);
}

#[test]
fn a_result_is_shown_below_the_arguments_of_its_call() {
    let source =
        Source::retrieved(r#"[{"name": "Tea", "price": 30}]"#).with_arguments(r#"{"count": 2}"#);
    let html = page_of::<Bill>(source, &json!({"lines": [item("Tea", 2, 30)]}));
    assert!(html.contains("a call with <code><bdi>{&quot;count&quot;: 2}"));
    assert_eq!(read_source(&html), "#1name|Tea|price|30||");
}

const PIECES: &str = "<table>¦</table>¦<tr>¦<td>¦</td>¦<th colspan=3 rowspan=2>¦<b>¦<br>¦<!--¦-->¦<s>¦</s>¦\
    &nbsp;¦&lt;img¦|¦**¦~~¦\n¦\r\n¦\r¦  ¦ ¦,¦\"¦\\¦Tea¦2¦30¦é¦\u{202e}¦\u{a0}";

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_quote_of_any_markup_has_a_mark_and_stays_text(
        pieces in prop::collection::vec(prop::sample::select(Vec::from_iter(PIECES.split('¦'))), 1..30),
        spans in prop::collection::vec((0..70_usize, 1..25_usize), 1..4),
        form in 0..4,
    ) {
        types! { struct Both { quotes: Vec<Cited<String>>, lines: Table<Row<Item>> } }
        contract!(Both);
        let text = match form {
            0 => json!([{"a": pieces.concat(), "b": pieces}, {"a": null, &pieces.concat(): 30}]).to_string(),
            _ => pieces.concat(),
        };
        let quotes = spans.iter().map(|&(start, length)| String::from_iter(text.chars().skip(start).take(length)));
        let quotes = quotes.filter(|quote| quote.contains(|c: char| c.is_ascii_graphic()));
        let quotes: Vec<_> = quotes.map(|quote| json!({"value": "x", "source_id": "s", "quote": quote})).collect();
        let source = if form == 1 { Source::user(text).with_format(Format::Csv) } else { Source::user(text) };
        let html = page_of::<Both>(source, &json!({"quotes": quotes, "lines": [item("Tea", 2, 30)]}));
        let quoted = between(&html, "<li class=\"row quoted", "</li>");
        assert!(quoted.len() == quotes.len() && quoted.iter().all(|row| row.contains("<mark>")));
        assert!(!html.contains("<img") && !html.contains("<!--") && !html.contains(['\u{202e}', '\r']));
    }
}
