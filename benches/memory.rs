//! The most heap that `decode` holds at once, as a multiple of its input, the result included. Then
//! that of a check with its review page.

mod support;

use std::collections::{BTreeMap, BTreeSet};

use anteroom::page::Page;
use anteroom::{Found, Request, Sources, Table};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use support::{bounded, order};

fn measure<T: Serialize + DeserializeOwned + JsonSchema + 'static>(
    name: &str,
    json: impl AsRef<[u8]>,
) {
    let (json, mut is_valid) = (json.as_ref(), false);
    let peak = |run: &mut dyn FnMut()| {
        allocation_counter::measure(run).bytes_max as f64 / json.len() as f64
    };
    let ours = peak(&mut || is_valid = anteroom::decode::<T>(json).is_ok());
    let theirs = peak(&mut || drop(serde_json::from_slice::<T>(json)));
    println!(
        "{name:40} {:8} {ours:7.1}x {theirs:9.1}x",
        if is_valid { "accepted" } else { "rejected" }
    );
}

/// An array of just under 1 MiB.
fn repeated(item: &str, last: &str) -> String {
    format!("[{}{last}]", format!("{item},").repeat(1_040_000 / (item.len() + 1)))
}

#[derive(Serialize, serde::Deserialize, JsonSchema)]
struct Optional {
    a: Option<u8>,
}

#[derive(Serialize, serde::Deserialize, JsonSchema)]
#[serde(tag = "t")]
enum Tagged {
    A { items: Vec<u8> },
}

#[derive(Serialize, serde::Deserialize, JsonSchema)]
struct Line {
    item: Found<String>,
    count: Found<u32>,
    price: Found<u32>,
}

#[derive(Serialize, serde::Deserialize, JsonSchema)]
struct Bill(Table<Line>);
anteroom::contract!(Bill, "bill", 1);

/// A table and its response of 0.5 MB together. Each price is off by `error`.
fn measure_page(name: &str, error: u32) {
    let rows = || (0..8_600).map(|n| (format!("Part A{n}"), 1 + n % 9, 10 + n % 80));
    let text: String =
        rows().map(|(item, count, price)| format!("{item}  {count}  {price}\n")).collect();
    let row = |(item, count, price): (String, u32, u32)| json!({"item": item, "count": count, "price": price + error});
    let response = Value::from_iter(rows().map(row)).to_string();
    let mut length = 0;
    let used = allocation_counter::measure(|| {
        let checked = Request::<Bill>::new((), Sources::new().user("s", &text)).check(&response);
        length = checked.map_or(0, |checked| Page::review(&checked).document().len());
    });
    let [input, page, peak] =
        [text.len() + response.len(), length, used.bytes_max as usize].map(|it| it as f64 / 1e6);
    println!("{name:40} {input:.2} MB in, {page:.1} MB of HTML, {peak:.0} MB at most");
}

fn main() {
    println!("{:49} anteroom serde_json", "");
    measure::<bounded::Order<bounded::Line>>("an order", order(1_000_000, false, true));
    measure::<bounded::Order<bounded::Tagged>>(
        "a tagged order with faults",
        order(1_000_000, true, false),
    );
    measure::<Vec<u8>>("[0,0,...]", repeated("0", "0"));
    measure::<Vec<u8>>("[0,0,...,256]", repeated("0", "256"));
    measure::<Vec<u8>>("[0,0,...,\"2027-02-30\"]", repeated("0", "\"2027-02-30\""));
    measure::<Vec<Optional>>("[{},{},...] without a member", repeated("{}", "{}"));
    measure::<BTreeSet<u8>>("[0,0,...] as a set", repeated("0", "0"));
    measure::<BTreeSet<u32>>("a set in reverse", Value::from_iter((0..150_000).rev()).to_string());
    let keys = Value::from_iter((0..100_000).rev().map(|n| (n.to_string(), 0))).to_string();
    measure::<BTreeMap<String, u8>>("100,000 keys", keys);
    let key = "k".repeat(500_000);
    measure::<BTreeMap<String, Vec<u8>>>(
        "a long key above many faults",
        format!("{{\"{key}\":[{}0]}}", "-1,".repeat(150_000)),
    );
    measure::<Tagged>(
        "[0,0,...] in a tagged enum",
        format!("{{\"t\":\"A\",\"items\":{}}}", repeated("0", "0")),
    );
    measure::<Value>("[0,0,...] as a Value", repeated("0", "0"));
    measure_page("the page of a right table", 0);
    measure_page("the page with every price wrong", 100);
}
