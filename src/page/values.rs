//! Each value on the left, and the passages that it rests on on the right.

use maud::{Markup, html};

use super::paths::shortened;
use super::rows::Row;
use super::text::{bare_quote, passage, visible};
use crate::evidence::{Citation, FlagCode, Origin, Sources, is_whole};
use crate::invariant::assured;
use crate::rejection::Segment;

/// Characters up to which a value is set in large type.
const SHORT_VALUE: usize = 24;
/// Bytes for a value's name, in a full row and in a brief one.
const FULL_NAME: usize = 480;
const BRIEF_NAME: usize = 120;

/// Writes rows in full while there is room, and then briefly: with a shorter name, and each quote
/// without the words around it. The sources below still have every place marked.
pub(super) struct Values<'a> {
    sources: &'a Sources,
    tells_origins: bool,
    room_for_rows: usize,
    /// Kept apart, so that a quote's further places never cost another value its passage.
    room_for_places: usize,
}

impl<'a> Values<'a> {
    pub fn new(sources: &'a Sources, room: usize) -> Self {
        let tells_origins = tells_origins(sources);
        Self { sources, tells_origins, room_for_rows: room, room_for_places: room / 2 }
    }

    pub fn list(&mut self, rows: &[Row]) -> Markup {
        html! { ol.rows { @for row in rows { (self.item(row)) } } }
    }

    fn item(&mut self, row: &Row) -> Markup {
        let room = if self.room_for_rows == 0 { BRIEF_NAME } else { FULL_NAME };
        let name = spend(&mut self.room_for_rows, name(row, room));
        html! {
            li.row.flagged[!row.flags.is_empty()] {
                div {
                    p.name { (name) @if row.is_repaired { " " span.tag { "repaired" } } }
                    @match row.shown() {
                        Ok(value) => p.value.short[value.chars().count() <= SHORT_VALUE] { bdi { (visible(&value)) } },
                        Err(words) => p.value.none { (words) },
                    }
                }
                div {
                    @for flag in &row.flags {
                        p.reason { strong { span aria-hidden="true" { "⚑ " } (headline(flag.code())) ": " } (visible(flag.message())) "." }
                        @if let Some(detail) = flag.detail() { p.sentence { bdi { (visible(detail)) } } }
                    }
                    @for citation in row.citations.iter().chain(&row.rivals) { (self.quote(citation)) }
                    @if row.entered.is_some() { p.note { strong { "Entered by the reviewer." } " It was compared with no source." } }
                    @else if row.citations.is_empty() && row.flags.is_empty() { p.note { "No quote given." } }
                }
            }
        }
    }

    fn quote(&mut self, citation: &Citation) -> Markup {
        let source = assured(self.sources.text(citation.source_id()), "a citation names a source");
        let mut places: Vec<_> = citation.locations().iter().map(|place| &place.bytes).collect();
        let show = if self.room_for_rows == 0 { bare_quote } else { passage };
        if self.room_for_rows != 0 {
            // "8,50" also occurs inside "18,50". The place where it stands whole is the one that was judged.
            places.sort_by_cached_key(|&at| !is_whole(source, at));
        }
        let Some((first, others)) = places.split_first() else { return html! {} };
        let times = html! {
            "This occurs " @if citation.has_more_locations() { "more than " } (places.len()) " times"
        };
        html! {
            (spend(&mut self.room_for_rows, show(source, first)))
            p.note {
                "From " bdi { (visible(citation.source_id())) }
                @if self.tells_origins && citation.origin() != Origin::User { " " span.tag { (origin_words(citation.origin())) } }
                @if citation.is_folded() { " " span.tag { "matched after folding" } }
                @if citation.is_compared() { ". Compared with the value." }
                @else { ". " strong { "The value was not compared with this quote." } }
            }
            @if !others.is_empty() {
                @if self.room_for_places == 0 { p.note { (times) "." } }
                @else {
                    details {
                        summary { (times) }
                        @for other in others { (spend(&mut self.room_for_places, passage(source, other))) }
                    }
                }
            }
        }
    }
}

fn spend(room: &mut usize, markup: Markup) -> Markup {
    *room = room.saturating_sub(markup.0.len());
    markup
}

/// "Lines › #3 › Unit price" for `/lines/2/unit_price/value`.
fn name(row: &Row, room: usize) -> Markup {
    let named = row.path.0.len().saturating_sub(row.is_wrapped.into());
    let segments = shortened(row.path.0.get(..named).unwrap_or_default(), room).0;
    html! {
        @if segments.is_empty() { "The proposal" }
        @for (depth, segment) in segments.iter().enumerate() {
            @if depth != 0 { " › " }
            @match segment {
                Segment::Index(index) => { "#" (index + 1) },
                Segment::Key { name, .. } => bdi { (visible(&name.replace('_', " "))) },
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
        FlagCode::Omitted => "Left out",
        FlagCode::Repeated => "Repeated",
        FlagCode::Rule => "A rule asks for review",
    }
}

/// A context file's plain strings all count as retrieved, and then the origin tells a reviewer nothing.
pub(super) fn tells_origins(sources: &Sources) -> bool {
    sources.iter().any(|(_, _, origin)| origin != Origin::Retrieved)
}

pub(super) fn origin_words(origin: Origin) -> &'static str {
    match origin {
        Origin::User => "from the user",
        Origin::Retrieved => "retrieved",
        Origin::Record => "from the application's records",
    }
}
