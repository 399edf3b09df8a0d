use std::collections::{BTreeMap, BTreeSet};

use anteroom::evidence::{FlagCode, Format, Label, Labelled, Source};
use anteroom::page::Page;
use anteroom::repair::Attempt;
use anteroom::types::{Identifier, Money, Version};
use anteroom::{Cited, Found, Request, Row, Sources, Table};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{changed, inquiry, seeded, valid_inquiry};

types! { struct Notes { cited: Vec<Cited<String>>, by_key: BTreeMap<String, Value>, price: Option<Cited<Money<0, 9999>>> } }
contract!(Notes);

fn notes(source: &str, quotes: &[&str], by_key: Value) -> String {
    let cited: Vec<_> = quotes
        .iter()
        .map(|quote| json!({"value": quote, "source_id": source, "quote": quote}))
        .collect();
    let request = Request::<Notes>::new((), Sources::new().user(source, source));
    Page::review(&request.check(&json!({"cited": cited, "by_key": by_key, "price": null})).unwrap())
        .document()
}

/// What stands between each `open` and the next `close`.
fn between<'a>(html: &'a str, open: &str, close: &str) -> Vec<&'a str> {
    html.split(open).skip(1).map(|rest| rest.split(close).next().unwrap()).collect()
}

fn marks<'a>(html: &'a str, class: &str) -> Vec<&'a str> {
    between(html, &format!("<mark class=\"{class}\">"), "</mark>")
}

fn assert_links_lead_somewhere(html: &str) {
    let ids = between(html, " id=\"", "\"");
    let distinct: BTreeSet<_> = ids.iter().collect();
    assert_eq!(distinct.len(), ids.len());
    for target in between(html, " href=\"#", "\"") {
        assert!(distinct.contains(&target), "{target}");
    }
}

#[test]
fn the_flagged_value_comes_first_beside_its_passage() {
    let response =
        changed(&valid_inquiry(), &[("/requested_pages", json!(9)), ("/deadline", json!(null))]);
    let html = Page::review(&inquiry().check(&response).unwrap()).document();
    let order = [
        "Decision open",
        "<bdi>9</bdi>",
        "the quote states 8",
        "sind <mark>acht Seiten</mark>.",
        ">unknown<",
        "class=\"source\"",
        "Technical checks",
        "2c56aaaa",
    ];
    let positions = order.map(|text| html.find(text).unwrap_or_else(|| panic!("no {text}")));
    assert!(positions.is_sorted(), "{positions:?}");
    assert!(
        ["<script", "http:", "https:", "url(", "✓", "source refs"]
            .iter()
            .all(|text| !html.contains(text))
    );
}

#[test]
fn markup_and_hidden_characters_are_shown_as_text_everywhere() {
    let hostile = "</style><img src=x onerror=\"a()\">\u{202e}\u{1b}\u{0}\u{85}";
    let passing = notes(hostile, &[hostile], json!({hostile: hostile}));
    let blocked = Page::blocked(&inquiry().check(&json!({hostile: 1})).unwrap_err()).document();
    let request = Request::<Notes>::new((), Sources::new().user(hostile, hostile));
    let shown = |response: &str| {
        Page::blocked_response(&request.check(response).unwrap_err(), &request, response).document()
    };
    let cited = json!([{"value": hostile, "source_id": hostile, "quote": hostile.repeat(2)}]);
    let misquoted = json!({"cited": cited, "by_key": {}, "price": null}).to_string();
    let table = notes("s", &[], json!({hostile: [{hostile: hostile}]}));
    let added = Page::blocked(&request.check("").unwrap_err());
    let added = added.with_fact(hostile, hostile).with_decision(hostile).document();
    for html in [passing, blocked, shown(hostile), shown(&misquoted), table, added] {
        assert!(html.contains("&lt;img") && html.contains("<kbd>U+202E</kbd>"));
        assert!(!html.contains("<img") && !html.contains(['\u{202e}', '\u{1b}', '\0', '\u{85}']));
    }
}

#[test]
fn marks_fall_on_the_right_characters() {
    let html = notes("👩‍🔬 東京で八頁、東京", &["東京で", "で八頁", "👩‍🔬", "東京"], json!({}));
    assert!(html.contains("👩‍🔬 東京<mark>で八頁</mark>、東京"));
    assert_eq!(marks(&html, "quoted"), ["👩‍🔬", "東京", "で", "八頁", "東京"]);
    assert_links_lead_somewhere(&html);
    assert!(html.contains("This occurs 2 times"));
}

#[test]
fn what_was_done_to_a_response_is_visible() {
    let response = |cents: Value| {
        format!(
            "```\n{}\n```",
            json!({"cited": [], "by_key": {}, "price": {"value": cents, "source_id": "s", "quote": "12,99 €"}})
        )
    };
    let mut repair = Request::<Notes>::new((), Sources::new().user("s", "12,99\u{a0}€"))
        .with_unwrap(true)
        .with_fold_quotes(true)
        .repair(2);
    assert!(matches!(repair.submit(&response(json!(12.99))), Attempt::Retry(_)));
    let Attempt::Checked(checked) = repair.submit(&response(json!(1299))) else { panic!() };
    let html = Page::review(&checked).fragment();
    for text in [
        "code fence was removed",
        "matched after folding",
        "attempt 2 changed",
        ">repaired<",
        "<bdi>12.99</bdi>",
        "empty list",
    ] {
        assert!(html.contains(text), "no {text}");
    }
    assert!(html.starts_with("<section") && !html.contains("<h1"));
}

#[test]
fn a_blocked_response_shows_its_stage_and_findings() {
    let html = Page::blocked(&inquiry().check("{\n,").unwrap_err()).document();
    assert!(
        html.contains("<h2>Blocked</h2>")
            && html.contains("The response cannot be read.")
            && html.contains("line 2, column 1")
            && !html.contains("Decision open")
    );
}

#[test]
fn the_place_where_a_quote_stands_whole_is_shown_first() {
    let html = notes("18 pages or 8 pages", &["8 pages"], json!({}));
    assert!(html.find("or <mark>8 pages").unwrap() < html.find("1<mark>8 pages").unwrap());
}

#[test]
fn enormous_keys_that_start_alike_keep_their_own_flags() {
    types! { struct Counts(BTreeMap<String, Cited<u8>>); }
    contract!(Counts);
    let entry = |end, value| {
        ("k".repeat(300) + end, json!({"value": value, "source_id": "s", "quote": "eight"}))
    };
    let request = Request::<Counts>::new((), Sources::new().user("s", "eight"));
    let checked = request.check(&Value::from_iter([entry("a", 8), entry("b", 7)])).unwrap();
    let paths = serde_json::to_value(checked.evidence()).unwrap();
    assert_ne!(paths[0]["path"], paths[1]["path"]);
    assert!(!Page::review(&checked).document().contains("unchecked\""));
}

/// `inner` below 60 keys of 1,000 characters.
fn buried(inner: Value) -> Value {
    (0..60).fold(inner, |inner, _| json!({"k".repeat(1_000): inner}))
}

#[test]
fn many_values_far_down_give_a_page_of_proportionate_size_that_shows_them_all() {
    let by_key = buried(json!([vec![0; 25_000], ["the last"]]));
    let html = notes("s", &[], by_key.clone());
    assert!(html.len() < 6 * by_key.to_string().len(), "{}", html.len());
    assert!(html.contains("only in the JSON below") && html.contains("the last"));
}

#[test]
fn many_quotes_with_many_places_below_long_keys_each_keep_a_short_row() {
    types! {
        #[serde(rename_all = "lowercase")]
        enum Nest { Map(BTreeMap<String, Nest>), List(Vec<Cited<u8>>) }
    }
    contract!(Nest);
    let list = json!({"list": vec![json!({"value": 7, "source_id": "s", "quote": "8"}); 3_000]});
    let nest = (0..25).fold(list, |inner, _| json!({"map": {"<".repeat(300): inner}}));
    let source = format!("{} 8 ", "\u{202e}".repeat(80)).repeat(20);
    let checked = Request::<Nest>::new((), Sources::new().user("s", source)).check(&nest).unwrap();
    let html = Page::review(&checked).document();
    assert!(html.len() < 25 * nest.to_string().len(), "{}", html.len());
    assert_eq!(html.matches("class=\"row flagged\"").count(), 3_000);
    assert!(html.contains("#3000<"));
}

#[test]
fn blank_space_after_a_source_is_not_read_again_for_each_quote() {
    let cited = vec![json!({"value": "word", "source_id": "s", "quote": "word"}); 2_000];
    let source = "word".to_owned() + &" ".repeat(4 << 20);
    let request = Request::<Notes>::new((), Sources::new().user("s", source));
    let checked = request.check(&json!({"cited": cited, "by_key": {}, "price": null})).unwrap();
    assert_eq!(Page::review(&checked).document().matches("<mark>word").count(), 2_000);
}

#[test]
fn the_page_shows_the_values_that_will_be_executed() {
    types! {
        struct Grant {
            by_host: BTreeMap<std::net::IpAddr, Cited<u8>>,
            gateway: std::net::IpAddr,
            amount: Value,
        }
    }
    contract!(Grant);
    let cited = json!({"value": 9, "source_id": "s", "quote": "8"});
    let sent = json!({"by_host": {"0:0::2": cited}, "gateway": "0:0::1", "amount": 500.0});
    let checked = Request::<Grant>::new((), Sources::new().user("s", "8")).check(&sent).unwrap();
    let html = Page::review(&checked).document();
    for shown in ["<bdi>::1</bdi>", "<bdi>500.0</bdi>", "<bdi>9</bdi>", "&quot;::2&quot;"] {
        assert!(html.contains(shown), "{shown}");
    }
    assert!(!html.contains("0:0::1") && !html.contains("left out"));
}

#[test]
fn a_sources_fingerprint_is_taken_without_a_copy_of_it() {
    let sources = Sources::new().user("s", "a \"line\"\n".repeat(100_000));
    let used = allocation_counter::measure(|| drop(sources.sha256().to_string()));
    assert!(used.bytes_max < 10_000, "{}", used.bytes_max);
}

#[test]
fn a_list_of_objects_is_a_table_whose_values_link_to_the_source_and_back() {
    types! {
        struct Order { lines: Vec<Row<Line>> }
        struct Line { name: Found<String>, count: Found<u8>, notes: Vec<String> }
    }
    contract!(Order);
    let line = |name, count, notes| json!({"name": name, "count": count, "notes": notes});
    let lines = [line("Tea", 2, vec![]), line("Milk", 5, vec!["cold", "soon"])];
    let request = Request::<Order>::new((), Sources::new().user("s", "Tea   2\nMilk  3"));
    let html = Page::review(&request.check(&json!({"lines": lines})).unwrap()).document();

    let rows = between(between(&html, "<tbody>", "</tbody>")[0], "<tr>", "</tr>");
    let cells: Vec<_> = rows.iter().map(|row| between(row, "<bdi>", "<")).collect();
    assert_eq!(cells, [vec!["Tea", "2"], vec!["Milk", "5", "cold", "soon"]]);
    let headings = between(&html, "<thead>", "</thead>")[0];
    assert_eq!(between(headings, "class=\"state ", "\""), ["compared", "compared", "unchecked"]);
    assert!(html.find("row flagged").unwrap() < html.find("<table").unwrap());
    assert_eq!(marks(&html, "compared"), ["Tea", "2", "Milk"]);
    assert_eq!(marks(&html, "rival"), ["3"]);
    assert!(html.contains("--columns:7"));
    assert_links_lead_somewhere(&html);
}

#[test]
fn no_shape_of_list_loses_a_value() {
    types! {
        struct Mixed { cited: Vec<Cited<Part>>, plain: Value }
        struct Part { name: String }
    }
    impl anteroom::evidence::Stated for Part {}
    contract!(Mixed);
    let cited = json!([{"value": {"name": "v0"}, "source_id": "s", "quote": "part"}]);
    let sparse: Vec<_> = (10..40).map(|n| json!({n.to_string(): format!("v{n}")})).collect();
    let plain = json!({
        "uneven": [{"a": "v1"}, null, {}, {"b": [{"c": "v2"}, {"c": "v3"}], "a": {"d": "v4"}}],
        "large": [{"title": "v5", "lines": (40..80).map(|n| json!({"n": format!("v{n}")})).collect::<Vec<_>>()}],
        "sparse": sparse, "ragged": ["v6", {"a": "v7"}, [{"a": "v8"}]], "last": "v9",
    });
    let request = Request::<Mixed>::new((), Sources::new().user("s", "part"));
    let checked = request.check(&json!({"cited": cited, "plain": plain})).unwrap();
    let html = Page::review(&checked).document();
    for n in 0..80 {
        assert_eq!(html.matches(&format!("<bdi>v{n}</bdi>")).count(), 1, "v{n}");
    }
    assert_eq!(html.matches("<table").count(), 4);
    assert_links_lead_somewhere(&html);
}

#[test]
fn the_rival_inside_a_quote_is_marked() {
    types! { struct Claim { price: Cited<Money<0, 9999>>, id: Cited<Identifier<String>> } }
    contract!(Claim);
    let (first, second) = ("3 x tea for 12.99 EUR on 4 May 2027", "orders RE-41 and RE-42");
    let cited = |value: Value, quote| json!({"value": value, "source_id": "s", "quote": quote});
    let response = json!({"price": cited(json!(1399), first), "id": cited(json!("RE-42"), second)});
    let request = Request::<Claim>::new((), Sources::new().user("s", format!("{first}; {second}")));
    let html = Page::review(&request.check(&response).unwrap()).document();
    for rivals in [marks(&html, "rival"), between(&html, "<b class=\"rival\">", "</b>")] {
        assert!(matches!(rivals[..], [price, "RE-41"] if price.starts_with("12.99")), "{rivals:?}");
    }
    assert_links_lead_somewhere(&html);
}

#[test]
fn each_value_says_how_far_it_was_checked_and_only_constants_are_folded() {
    types! {
        struct Form { version: Version<1>, count: Cited<u8>, gist: Cited<String>, kind: Kind }
        #[serde(tag = "type")]
        enum Kind { Refund, Exchange }
    }
    contract!(Form);
    let cited = |value: Value| json!({"value": value, "source_id": "s", "quote": "two cups"});
    let response = json!({"version": 1, "count": cited(json!(2)), "gist": cited(json!("cups")), "kind": {"type": "Refund"}});
    let checked =
        Request::<Form>::new((), Sources::new().user("s", "two cups")).check(&response).unwrap();
    let html = Page::review(&checked).with_fact("Amount", "12.00 EUR").fragment();
    let (open, folded) = html.split_once("<summary>Values that the contract fixes").unwrap();
    let state_of = |html: &str, name: &str| {
        let row =
            between(html, "<li class=\"row ", "</li>").into_iter().find(|row| row.contains(name));
        row.map(|row| row.split('"').next().unwrap().to_owned())
    };
    let states = [">count<", ">gist<", ">Refund<", ">version<"].map(|name| state_of(open, name));
    assert_eq!(states.map(Option::unwrap_or_default), ["compared", "quoted", "unchecked", ""]);
    assert_eq!(state_of(folded, ">version<").unwrap(), "constant");
    assert!(open.find("12.00 EUR").unwrap() < open.find(">count<").unwrap());

    let closed = Page::review(&checked).with_decision("Approved by Ada").fragment();
    assert!(closed.contains("<h2>Approved by Ada") && !closed.contains("Nothing here is approved"));
    assert_links_lead_somewhere(&(html + &notes("two cups", &["two"], json!({}))));
}

#[test]
fn a_blocked_response_shows_what_can_be_read_of_it() {
    let request = inquiry();
    let shown = |response: &str| {
        let rejection = request.check(response).unwrap_err();
        let html = Page::blocked_response(&rejection, &request, response).document();
        assert!(html.contains("class=\"source\"") && !html.contains("well formed"));
        assert_links_lead_somewhere(&html);
        let (plain, technical) = html.split_once("Technical checks").unwrap();
        let code = format!("<code>{}</code>", rejection.findings()[0].code());
        assert!(
            technical.contains(&code) && !plain.contains(&code) && !plain.contains("/source_refs")
        );
        between(&html, "<li class=\"row", "</li>")[0].to_owned()
    };
    let valid = valid_inquiry();
    let refs = valid["source_refs"].as_array().unwrap();
    let at = refs.iter().position(|entry| entry["field"] == "requested_pages").unwrap();
    let quote = format!("/source_refs/{at}/quote");
    for (path, value, parts) in [
        (&*quote, json!("neun Seiten"), [">requested pages<", "<bdi>8<", "“neun Seiten”"]),
        ("/requested_pages", json!(800), [">requested pages<", "<bdi>800<", "<mark>acht Seiten<"]),
    ] {
        let finding = shown(&changed(&valid, &[(path, value)]).to_string());
        assert!(parts.iter().all(|part| finding.contains(part)), "{finding}");
    }
    assert!(shown("{\"ä\": 1,\n \"ö\": ?}").contains("<mark>?</mark>"));

    let cut = r#"{"summary": "A new web"#;
    let page = Page::blocked_response(&request.check(cut).unwrap_err(), &request, cut).document();
    assert!(page.contains("A new web") && !page.contains("well formed"));
}

#[test]
fn a_quote_with_several_places_leads_to_the_one_after_its_neighbours() {
    let html = notes("Tea 2\nMilk 2\nSalt 2", &["Milk", "2"], json!({}));
    let starts = between(&html, "-s0-", "\"");
    assert!(starts.contains(&"11") && !starts.contains(&"4"), "{starts:?}");
    assert_eq!(marks(&html, "quoted"), ["2", "Milk", "2", "2"]);
}

types! {
    struct Bill { lines: Table<Row<Item>> }
    struct Item { name: Found<String>, count: Found<u32>, price: Found<u32> }
}
contract!(Bill);

fn item(name: &str, count: usize, price: usize) -> Value {
    json!({"name": name, "count": count, "price": price})
}

fn page_of<C: anteroom::Contract<Context = ()>>(source: Source, response: &Value) -> String {
    let request = Request::<C>::new((), Sources::new().with("s", source));
    let html = Page::review(&request.check(response).unwrap()).fragment();
    assert_links_lead_somewhere(&html);
    html
}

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
fn a_settled_flag_and_a_checked_null_say_what_was_done() {
    #[derive(Clone, Debug, PartialEq)]
    struct Total;
    impl Label for Total {
        const WORDS: &[&str] = &["total"];
    }
    #[derive(Clone, Debug, PartialEq)]
    struct Tip;
    impl Label for Tip {
        const WORDS: &[&str] = &["tip"];
    }
    types! { struct Sum { total: Labelled<u32, Total>, tip: Option<Labelled<u32, Tip>>, other: Option<Found<u32>> } }
    contract!(
        Sum,
        fn rules(&self, (): &(), findings: &mut anteroom::Findings) {
            findings.settle("/total", &[FlagCode::NotStated], "adds_up");
        }
    );
    let html =
        page_of::<Sum>(Source::user("Owed 9"), &json!({"total": 9, "tip": null, "other": null}));
    let row = |name| {
        *between(&html, "<li class=\"row ", "</li>").iter().find(|row| row.contains(name)).unwrap()
    };
    assert!(
        row(">total<").starts_with("settled") && row(">total<").contains("rule “adds up” settled")
    );
    assert!(row(">tip<").contains(">none found<") && row(">other<").contains(">unchecked<"));
    assert_eq!(marks(&html, "settled"), ["9"]);
}

#[test]
fn a_flag_on_the_whole_proposal_or_on_an_empty_list_has_a_row() {
    types! { struct Whole { lines: Table<Row<Item>>, tags: Vec<String> } }
    contract!(
        Whole,
        fn rules(&self, (): &(), findings: &mut anteroom::Findings) {
            findings.flag("", "odd", "expected less");
            findings.flag("/tags", "bare", "expected a tag");
        }
    );
    let html = page_of::<Whole>(
        Source::user("Tea 2 30"),
        &json!({"lines": [item("Tea", 2, 30)], "tags": []}),
    );
    let flagged = between(&html, "<li class=\"row flagged", "</li>");
    assert!(flagged[0].contains("The proposal") && !flagged[0].contains("Tea"));
    assert!(flagged[1].contains("empty list") && html.contains("<table"));
}

/// The most bytes that the page of a checked response takes at one time.
fn peak<C: anteroom::Contract<Context = ()>>(sources: Sources, response: &Value) -> u64 {
    let checked = Request::<C>::new((), sources).check(response).unwrap();
    allocation_counter::measure(|| drop(Page::review(&checked).document())).bytes_max
}

#[test]
fn the_page_of_a_table_takes_at_most_200_bytes_for_each_byte_of_input() {
    types! {
        struct Tuple(Found<String>, Found<u32>, Found<u32>);
        struct Tuples(Vec<Row<Tuple>>);
        struct Loose(Vec<Item>);
    }
    contract!(Tuples);
    contract!(Loose);
    let name = |n: usize| {
        String::from_iter([n, n / 26, n / 676, 0, 0].map(|it| char::from(b'a' + (it % 26) as u8)))
    };
    let rows = || (0..1_800).map(|n| (name(n), 1 + n % 9, 10 + n % 80));
    let text: String =
        rows().map(|(name, count, price)| format!("{name}  {count}  {price}\n")).collect();
    let sources = || Sources::new().user("s", &text);
    let (tuples, loose) =
        (json!(Vec::from_iter(rows())), Value::from_iter(rows().map(|(a, b, c)| item(&a, b, c))));
    for (used, response) in
        [(peak::<Tuples>(sources(), &tuples), tuples), (peak::<Loose>(sources(), &loose), loose)]
    {
        let input = text.len() + response.to_string().len();
        assert!(used <= 200 * input as u64, "{used} for {input}");
    }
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

#[cfg(debug_assertions)]
#[test]
fn a_value_that_stands_in_every_source_is_not_followed_through_them_for_each_of_its_copies() {
    types! { struct Counts(Vec<Found<u8>>); }
    contract!(Counts);
    let work = |count: usize| {
        let sources =
            (0..count).fold(Sources::new(), |all, n| all.retrieved(n.to_string(), "8 pages"));
        let checked = Request::<Counts>::new((), sources).check(&json!(vec![8; count])).unwrap();
        let before = anteroom::steps();
        let used = allocation_counter::measure(|| drop(Page::review(&checked).document()));
        [anteroom::steps() - before, used.count_total, used.bytes_total]
    };
    let (small, large) = (work(50), work(500));
    assert!(
        small.iter().zip(large).all(|(small, large)| large <= 13 * small),
        "{small:?} {large:?}"
    );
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
