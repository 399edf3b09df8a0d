//! The body of the page for a rejection: each finding, with what the response has at its place.

use std::ops::Range;

use maud::{Markup, html};
use serde_json::Value;

use super::links::Links;
use super::marks::{Mark, Marks};
use super::passage::{Passage, in_context, shortened};
use super::paths::{room_for, start};
use super::text::{FULL_NAME, name, visible};
use super::values::item_name;
use super::{json, sources, stages};
use crate::evidence::Sources;
use crate::rejection::{Finding, Pointer, Position, Rejection, Segment, code};
use crate::schema::citation::{self, QUOTE, SOURCE_ID};

/// Bytes that are shown of a faulty value or quote. The whole response stands below.
const EXCERPT: usize = 600;
/// Bytes that are shown of a response that is no JSON, which may be far over its limit.
const UNREADABLE: usize = 32 << 10;

/// A blocked response. Nothing in it can be relied on, not even that it has the contract's shape.
pub(super) struct Sent<'a> {
    pub payload: &'a [u8],
    pub json: Option<Value>,
    pub sources: &'a Sources,
}

/// What a finding is about.
struct Subject<'a> {
    path: Pointer,
    value: Option<&'a Value>,
    /// The object that holds the value's quote.
    holder: Option<&'a Value>,
}

pub(super) fn body(rejection: &Rejection, sent: Option<&Sent>) -> Vec<Markup> {
    let none = Sources::new();
    let sent =
        sent.map_or_else(|| (&[][..], None, &none), |s| (s.payload, s.json.as_ref(), s.sources));
    let (payload, json, sources) = sent;
    let text = String::from_utf8_lossy(payload);
    let (links, mut marks) = (Links::new(sources, payload), Marks::default());
    let findings = html! {
        h3 { "What is wrong" }
        ol.rows {
            @for (number, finding) in rejection.findings().iter().enumerate() {
                @let subject = Subject::of(finding.path(), json);
                li.row.flagged id=(links.value(number)) {
                    p.name { (heading(finding, &subject)) @if let Some(json) = json { (item_name(&subject.path.0, json)) } }
                    @if let Some(value) = subject.value {
                        // Quotation marks matter only where the kind of value is the fault.
                        @let text = value.as_str().filter(|text| finding.code() != code::WRONG_TYPE && !text.trim().is_empty() && text.len() <= EXCERPT);
                        @let value = text.map_or_else(|| json::start(value, EXCERPT), String::from);
                        p.value.short[value.len() <= 24] { bdi { (visible(&value)) } }
                    }
                    div.basis {
                        p.reason.sentence { (visible(reason(finding))) "." }
                        @if let Some(detail) = finding.detail() { p.sentence { bdi { (visible(detail)) } } }
                        @if let Some(place) = finding.position().and_then(|at| character(&text, at)) {
                            blockquote dir="auto" { (in_context(&text, 0..text.len(), &place, &[])) }
                        }
                        @if let Some(holder) = subject.holder { (quote(holder, number, sources, &links, &mut marks)) }
                    }
                }
            }
        }
        @if rejection.has_more() { p { "There are more findings than are listed." } }
        @if json.is_none() && !text.is_empty() {
            h3 { "The response" }
            pre tabindex="0" { (shortened(&text, UNREADABLE)) }
        }
    };
    let mut body = sources::beside(findings, sources, &marks, &links, |_| None);
    body.push(html! {
        div.more {
            (stages::list(&rejection.audit(), rejection.findings()))
            @if let Some(json) = json {
                details {
                    summary { "The response as JSON" }
                    pre tabindex="0" { (visible(&json::readable(json, room_for(payload.len())))) }
                }
            }
        }
    });
    body
}

/// A finding's message is written for a model. It stays where it tells more than the code does: what
/// a value must be, or what a rule expects.
fn reason(finding: &Finding) -> &str {
    match finding.code() {
        code::TRUNCATED => "the answer breaks off before its end",
        code::REFUSED => "the model refused to answer",
        code::PROVIDER_ERROR => "the model’s provider reported an error",
        code::NO_OUTPUT | code::EMPTY => "the model gave no answer",
        code::SEVERAL_OUTPUTS => "the model gave more than one answer",
        code::UNFINISHED => "the model did not finish its answer",
        code::UNKNOWN_TOOL => "the model asks for something that it was not offered",
        code::CODE_FENCE | code::LEADING_TEXT | code::TRAILING_TEXT | code::BYTE_ORDER_MARK => {
            "other text stands around the values"
        }
        code::SYNTAX | code::NOT_UTF8 => "the answer cannot be read from here on",
        code::DUPLICATE_KEY => "this is given twice",
        code::MISSING_FIELD => "this is missing",
        code::UNKNOWN_FIELD => "this was not asked for",
        code::NO_SUCH_DATE => "the calendar has no such day",
        code::UNKNOWN_SOURCE => "its quote names a source that does not exist",
        code::QUOTE_NOT_FOUND => "its quote is not in the source",
        code::UNCITED => "it needs a quote from a source, and has none",
        code::DRIFTED => "the model changed this when it was asked to correct something else",
        code::EXHAUSTED => "the model had its last try",
        code::STALE => "a source or a record has changed since this was proposed",
        _ => finding.message(),
    }
}

fn heading(finding: &Finding, subject: &Subject) -> Markup {
    match finding.position() {
        Some(position) => html! { (position) },
        None if subject.path.0.is_empty() => html! { "The whole response" },
        None => name(&subject.path.0, FULL_NAME),
    }
}

/// The quote in its passage if the source has it, and otherwise as the model wrote it.
fn quote(
    holder: &Value,
    number: usize,
    sources: &Sources,
    links: &Links,
    marks: &mut Marks,
) -> Markup {
    let member = |name| holder.get(name).and_then(Value::as_str);
    let (Some(quote), id) = (member(QUOTE), member(SOURCE_ID).unwrap_or_default()) else {
        return html! {};
    };
    let source = sources.text(id);
    let place = source
        .and_then(|text| text.find(quote))
        .and_then(|at| links.locate(id, &(at..at + quote.len())));
    let Some((place, passage)) = place.and_then(|place| Some((place, Passage::at(place, links)?)))
    else {
        let named = html! { bdi { (visible(start(id, FULL_NAME))) } };
        return html! {
            blockquote dir="auto" { "“" (shortened(quote, EXCERPT)) "”" }
            p.note {
                @if source.is_some() { "The response quotes this from " (named) ", which does not have it exactly so." }
                @else { "The response quotes this from “" (named) "”, which is none of the sources." }
            }
        };
    };
    marks.add(place, Mark { class: "flagged", rank: 0, value: number, is_target: true });
    html! { (passage.full(&[])) p.note { "From " (passage.link(id, links)) "." } }
}

/// The bytes of the character at a position, or of the last one if the text ends there.
fn character(text: &str, Position { line, column, .. }: Position) -> Option<Range<usize>> {
    let before: usize = text.split_inclusive('\n').take(line.checked_sub(1)?).map(str::len).sum();
    let found = text.get(before..)?.char_indices().nth(column.checked_sub(1)?);
    let (at, c) = found.map(|(at, c)| (before + at, c)).or(text.char_indices().next_back())?;
    Some(at..at + c.len_utf8())
}

impl<'a> Subject<'a> {
    /// A finding may point at a value, at its `Cited`, at a member of that, or into a list of references.
    fn of(path: &Pointer, json: Option<&'a Value>) -> Self {
        let Some(json) = json.filter(|_| !path.0.is_empty()) else {
            return Self { path: path.clone(), value: None, holder: None };
        };
        let is_member = |segment: &Segment| matches!(&*segment.text(), "value" | QUOTE | SOURCE_ID);
        let parent = path.0.last().is_some_and(is_member).then(|| path.parent());
        for own in parent.into_iter().chain([path.clone()]) {
            let Some(holder) = own.resolve(json).filter(|holder| is_holder(holder)) else {
                continue;
            };
            let (path, value) = match (holder.get("value"), referent(holder, json)) {
                (None, Some((path, value))) => (path, Some(value)),
                (value, _) => (own, value),
            };
            return Self { path, value, holder: Some(holder) };
        }
        let lists = json.as_object().into_iter().flatten().filter_map(|(_, list)| list.as_array());
        let holder = lists.flatten().filter(|item| is_holder(item)).find(|item| {
            item.get("value").is_none() && referent(item, json).is_some_and(|(own, _)| own == *path)
        });
        Self { path: path.clone(), value: path.resolve(json), holder }
    }
}

/// Whether an object holds a quote, even if it lacks another member of a `Cited`.
fn is_holder(value: &Value) -> bool {
    let has = |name: &str| value.get(name).is_some();
    citation::is_citation(has) || has("value") && citation::KEYS.into_iter().any(has)
}

/// The value that an item of a list of references names, as `"field": "deadline"` does.
fn referent<'a>(holder: &Value, json: &'a Value) -> Option<(Pointer, &'a Value)> {
    let members = holder.as_object()?.iter().filter(|(key, _)| !citation::KEYS.contains(&&***key));
    let paths = members.filter_map(|(_, name)| name.as_str()).map(Pointer::parse);
    paths
        .filter(|path| !path.0.is_empty())
        .find_map(|path| path.resolve(json).map(|value| (path, value)))
}
