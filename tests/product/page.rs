use std::collections::BTreeMap;

use anteroom::page::Page;
use anteroom::repair::Attempt;
use anteroom::types::Money;
use anteroom::{Cited, Request, Sources};
use serde_json::{Value, json};

use crate::support::{changed, inquiry, valid_inquiry};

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
        "No quote given",
        ">unknown<",
        "2c56aaaa",
        "Technical checks",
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
    for html in [passing, blocked] {
        assert!(html.contains("&lt;img") && html.contains("<kbd>U+202E</kbd>"));
        assert!(!html.contains("<img") && !html.contains(['\u{202e}', '\u{1b}', '\0', '\u{85}']));
    }
}

#[test]
fn marks_fall_on_the_right_characters() {
    let html = notes("👩‍🔬 東京で八頁、東京", &["東京で", "で八頁", "👩‍🔬", "東京"], json!({}));
    assert!(html.contains("👩‍🔬 東京<mark>で八頁</mark>、東京"));
    assert!(html.contains("<mark>👩‍🔬</mark> <mark>東京で八頁</mark>、<mark>東京</mark>"));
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
    assert!(html.starts_with("<section") && !html.contains("<h1") && !html.contains(" id="));
}

#[test]
fn a_blocked_response_shows_its_stage_and_findings() {
    let html = Page::blocked(&inquiry().check("{\n,").unwrap_err()).document();
    assert!(
        html.contains("Blocked at the stage “parse”")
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
    assert!(!Page::review(&checked).document().contains("No quote given"));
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
    assert_eq!(Page::review(&checked).document().matches("<mark>word").count(), 2_001);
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
