//! What the page says of each value, and of a blocked response.

use super::*;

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
