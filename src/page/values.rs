//! Each value on the left, and the passages that it rests on on the right.

use maud::{Markup, html};

use super::rows::Row;
use super::text::{passage, visible};
use crate::evidence::{Citation, FlagCode, Origin, Passage, Sources};
use crate::rejection::Segment;

/// Characters up to which a value is set in large type.
const SHORT_VALUE: usize = 24;
/// Characters that are shown of a key.
const NAME_CAP: usize = 80;

pub(super) fn list(rows: &[Row], sources: &Sources) -> Markup {
    let tells_origins = sources.iter().any(|(_, _, origin)| origin == Origin::User);
    html! { ol.rows { @for row in rows { (item(row, sources, tells_origins)) } } }
}

fn item(row: &Row, sources: &Sources, tells_origins: bool) -> Markup {
    html! {
        li.row.flagged[!row.flags.is_empty()] {
            div {
                p.name { (name(row)) @if row.is_repaired { " " span.tag { "repaired" } } }
                @match row.shown() {
                    Ok(value) => p.value.short[value.chars().count() <= SHORT_VALUE] { bdi { (visible(&value)) } },
                    Err(words) => p.value.none { (words) },
                }
            }
            div {
                @for flag in &row.flags {
                    p.reason { strong { span aria-hidden="true" { "⚑ " } (headline(flag.code())) ": " } (visible(flag.message())) "." }
                }
                @for citation in &row.citations { (quote(citation, sources, tells_origins)) }
                @if row.citations.is_empty() { p.note { "No quote given." } }
            }
        }
    }
}

/// "Lines › #3 › Unit price" for `/lines/2/unit_price/value`.
fn name(row: &Row) -> Markup {
    let segments = row
        .path
        .0
        .get(..row.path.0.len().saturating_sub(row.is_wrapped.into()))
        .unwrap_or_default();
    html! {
        @if segments.is_empty() { "The proposal" }
        @for (depth, segment) in segments.iter().enumerate() {
            @if depth != 0 { " › " }
            @match segment {
                Segment::Index(index) => { "#" (index + 1) },
                Segment::Key { name, .. } => bdi { (visible(&name.chars().take(NAME_CAP).collect::<String>().replace('_', " "))) },
            }
        }
    }
}

fn headline(code: FlagCode) -> &'static str {
    match code {
        FlagCode::Differs => "Differs",
        FlagCode::NotStated => "Not stated",
        FlagCode::OneOfSeveral => "One of several",
        FlagCode::Ambiguous => "Ambiguous",
    }
}

fn quote(citation: &Citation, sources: &Sources, tells_origins: bool) -> Markup {
    let source = sources.text(citation.source_id()).unwrap_or_default();
    // "8,50" also occurs inside "18,50". The place where it stands whole is the one that was judged.
    let mut places: Vec<_> = citation.locations().iter().collect();
    places.sort_by_key(|place| !Passage::new(source, place.bytes.clone(), None, false).is_whole());
    let Some((first, others)) = places.split_first() else { return html! {} };
    html! {
        (passage(source, &first.bytes))
        p.note {
            "From " bdi { (visible(citation.source_id())) }
            @if tells_origins && citation.origin() != Origin::User { " " span.tag { "retrieved" } }
            @if citation.is_folded() { " " span.tag { "matched after folding" } }
            @if !citation.compared { ". The value was not compared with this quote." }
        }
        @if !others.is_empty() {
            details {
                summary { "This quote occurs " @if citation.has_more_locations() { "more than " } (others.len() + 1) " times" }
                @for other in others { (passage(source, &other.bytes)) }
            }
        }
    }
}
