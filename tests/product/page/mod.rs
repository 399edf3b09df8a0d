//! What the tests of the page share.

mod cost;
mod sources;
mod values;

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
