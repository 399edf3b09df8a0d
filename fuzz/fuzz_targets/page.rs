//! Untrusted text stays text. The page is well nested, runs and loads nothing, has no control or
//! direction character, links only to its own ids, and shows all of the source.
//!
//! The input is three bytes of choices, a line that serves as key, id and value, and the source.

#![no_main]

use std::collections::{BTreeMap, BTreeSet};

use anteroom::evidence::{Format, Source};
use anteroom::page::Page;
use anteroom::{Cited, Found, Request, Row, Sources, Table};
use anteroom_fuzz::{assert_no_marker, contract};
use memchr::{memchr, memchr_iter, memrchr};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

/// It ends each untrusted text, and would leave an attribute and open an element.
const BAIT: &str = "\"><img>&lt;";

#[derive(Serialize, Deserialize, JsonSchema)]
struct Order {
    notes: BTreeMap<String, Cited<u8>>,
    lines: Table<Row<Line>>,
}
contract!(Order, "order");

#[derive(Serialize, Deserialize, JsonSchema)]
struct Line {
    item: Found<String>,
    count: Found<u8>,
}

/// As `split_once`, which is slow with a counter on each of its branches.
fn cut(text: &str, byte: u8) -> Option<(&str, &str)> {
    memchr(byte, text.as_bytes()).map(|at| (&text[..at], &text[at + 1..]))
}

/// Reads the markup strictly, and gives its text. A character that is spelled out is left out.
fn text_of(html: &str) -> String {
    let (mut open, mut ids, mut links) = (Vec::new(), BTreeSet::new(), Vec::new());
    let mut text = String::with_capacity(html.len());
    let mut starts = memchr_iter(b'<', html.as_bytes()).peekable();
    while let Some(start) = starts.next() {
        let piece = &html[start + 1..*starts.peek().unwrap_or(&html.len())];
        let (tag, after) = cut(piece, b'>').unwrap();
        if let Some(name) = tag.strip_prefix('/') {
            assert_eq!(open.pop(), Some(name));
        } else {
            let (name, attributes) = cut(tag, b' ').unwrap_or((tag, ""));
            assert!(!is_active(name), "<{tag}>");
            open.extend(
                Some(name)
                    .filter(|name| !matches!(name.as_bytes(), b"br" | b"hr" | b"wbr" | b"col")),
            );
            let mut rest = attributes;
            while let Some((names, quoted)) = cut(rest, b'"') {
                let value;
                (value, rest) = cut(quoted, b'"').unwrap();
                match &names[memrchr(b' ', names.as_bytes()).map_or(0, |space| space + 1)..] {
                    "id=" => assert!(ids.insert(value), "two elements have the id {value}"),
                    "href=" => links.push(value.strip_prefix('#').unwrap()),
                    "style=" => assert!(!value.contains("url("), "<{tag}>"),
                    name => assert!(
                        name.ends_with('=') && !name.starts_with("on") && name != "src=",
                        "<{tag}>"
                    ),
                }
            }
        }
        if !matches!(open.last().map(|name| name.as_bytes()), Some(b"kbd")) {
            text.push_str(after);
        }
    }
    assert!(open.is_empty(), "{open:?} are not closed");
    assert_eq!(links.iter().find(|link| !ids.contains(*link)), None, "a link leads nowhere");
    text
}

/// The visible ASCII of a text, as HTML writes it.
fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    graphic(text.replace('"', "&quot;"))
}

fn graphic(text: String) -> String {
    let mut bytes = text.into_bytes();
    bytes.retain(u8::is_ascii_graphic);
    String::from_utf8(bytes).unwrap()
}

fn is_active(element: &str) -> bool {
    matches!(
        element.as_bytes(),
        b"script"
            | b"img"
            | b"iframe"
            | b"object"
            | b"embed"
            | b"form"
            | b"link"
            | b"meta"
            | b"base"
            | b"svg"
            | b"style"
    )
}

fn is_hazard(c: char) -> bool {
    let turns_text = matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    turns_text || (c.is_control() && c != '\n' && c != '\t')
}

anteroom_fuzz::target!(fuzz);

fn fuzz(data: &[u8]) {
    let Some((&[start, length, shape], input)) = data.split_first_chunk() else { return };
    let input = String::from_utf8_lossy(input);
    let (word, source) = input.split_once('\n').unwrap_or(("", &input));
    let name = format!("{word}{BAIT}");
    // Bait at its end would keep a source from being read as JSON, or as plain text.
    let source = match length % 4 {
        0 => source.to_owned(),
        1 => json!([{&name: source, "n": shape >> 4}, {&name: [word, null]}]).to_string(),
        _ => format!("{source} {BAIT}"),
    };
    let quote: String = source.chars().skip(start.into()).take(length.into()).collect();
    let (count, rows) = (shape >> 4, usize::from(shape % 4));
    let mut response = json!({
        "notes": {&name: {"value": count, "source_id": name, "quote": quote}},
        "lines": (0..rows).map(|row| json!({"item": if row == 1 { &name } else { word }, "count": count})).collect::<Vec<_>>(),
    });
    if shape & 0b1100 == 0b1100 {
        response[&name] = json!(name);
    }

    let declared = Source::user(&source);
    let declared = if length % 8 == 7 { declared.with_format(Format::Csv) } else { declared };
    let request = Request::<Order>::new((), Sources::new().with(&name, declared));
    let outcome = request.check(&response);
    let page = match &outcome {
        Ok(checked) if start % 8 == 7 => {
            Page::review(checked).with_fact(&name, &name).with_decision(&name)
        }
        Ok(checked) => Page::review(checked),
        Err(rejection) if start % 8 == 7 => Page::blocked(rejection),
        Err(rejection) => Page::blocked_response(rejection, &request, &response),
    };
    assert_no_marker(&page);
    // The first style is the library's own.
    let fragment = page.fragment();
    let (head, rest) = fragment.split_once("<style>").unwrap();
    let html = [head, rest[rest.find('<').unwrap()..].strip_prefix("</style>").unwrap()].concat();
    let unusual =
        html.bytes().enumerate().filter(|(_, byte)| !matches!(byte, b' '..=b'~' | 0x80..0xC0));
    assert_eq!(
        unusual.filter_map(|(at, _)| html[at..].chars().next()).find(|&c| is_hazard(c)),
        None
    );
    let text = graphic(text_of(&html));
    assert!(outcome.is_err() || text.contains(&escaped(&source)), "the source is not shown whole");
}
