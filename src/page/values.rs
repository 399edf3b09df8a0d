//! Values one below the other, each with its flags and the passages that it rests on.

use maud::{Markup, html};

use super::entries::{Entry, Quote, State};
use super::links::Links;
use super::sources::{origin_words, tells_origins};
use super::text::{BRIEF_NAME, FULL_NAME, bare_quote, name, passage, visible};
use crate::evidence::{FlagCode, Origin, Sources};
use crate::rejection::Segment;

/// Characters up to which a value is set in large type.
const SHORT_VALUE: usize = 24;

/// Writes rows in full while there is room, and then briefly: with a shorter name, and each quote
/// without the words around it. The sources still have every place marked.
pub(super) struct Values<'a> {
    sources: &'a Sources,
    pub links: &'a Links<'a>,
    tells_origins: bool,
    room_for_rows: usize,
    /// Kept apart, so that a quote's further places never cost another value its passage.
    room_for_places: usize,
}

impl<'a> Values<'a> {
    pub fn new(sources: &'a Sources, links: &'a Links<'a>, room: usize) -> Self {
        let tells_origins = tells_origins(sources);
        Self { sources, links, tells_origins, room_for_rows: room, room_for_places: room / 2 }
    }

    /// Those of the entries whose state is wanted. It is empty if there are none.
    pub fn list(&mut self, entries: &[Entry], is_wanted: impl Fn(State) -> bool) -> Markup {
        let mut wanted = entries.iter().filter(|entry| is_wanted(entry.state)).peekable();
        html! { @if wanted.peek().is_some() { ol.rows { @for entry in wanted { (self.item(entry)) } } } }
    }

    pub fn name(&mut self, path: &[Segment]) -> Markup {
        let room = if self.room_for_rows == 0 { BRIEF_NAME } else { FULL_NAME };
        spend(&mut self.room_for_rows, name(path, room))
    }

    /// What sets a value apart from one that the model sent at once and that the user's text states.
    pub fn tags(&self, entry: &Entry) -> Markup {
        let own =
            || entry.quotes.iter().filter(|quote| !quote.is_rival).map(|quote| quote.citation);
        let origin = own().map(|citation| citation.origin()).min();
        html! {
            @if entry.row.is_repaired { " " span.tag { "repaired" } }
            @if own().any(|citation| citation.is_folded()) { " " span.tag { "matched after folding" } }
            @if let Some(origin) = origin.filter(|&origin| self.tells_origins && origin != Origin::User) {
                " " span.tag { (origin_words(origin)) }
            }
        }
    }

    fn item(&mut self, entry: &Entry) -> Markup {
        let Entry { row, state, .. } = entry;
        let is_short = row.shown().is_ok_and(|value| value.chars().count() <= SHORT_VALUE);
        html! {
            li class={ "row " (state.class()) } id=(self.links.value(entry.number)) {
                p.name { (self.name(row.name())) }
                p.value.short[is_short] { (entry.linked(self.links)) }
                p.how { @if !matches!(state, State::Flagged | State::Constant) { (state) } (self.tags(entry)) }
                div.basis {
                    @for flag in &row.flags {
                        p.reason { strong { span aria-hidden="true" { "⚑ " } (headline(flag.code())) ": " } (visible(flag.message())) "." }
                        @if let Some(detail) = flag.detail() { p.sentence { bdi { (visible(detail)) } } }
                    }
                    @for quote in &entry.quotes { (self.quote(quote)) }
                    @if row.entered.is_some() { p.note { "Entered by the reviewer. It was compared with no source." } }
                }
            }
        }
    }

    fn quote(&mut self, quote: &Quote) -> Markup {
        let Quote { citation, places, is_rival, .. } = quote;
        let source = self.sources.text(citation.source_id()).unwrap_or_default();
        let Some((first, others)) = places.split_first() else { return html! {} };
        let shown = match self.room_for_rows {
            0 => bare_quote(source, first),
            _ => passage(source, first, &citation.rivals),
        };
        let times = html! {
            @if *is_rival { "There are " } @else { "This occurs " }
            @if citation.has_more_locations() { "more than " } (places.len())
            @if *is_rival { " such places" } @else { " times" }
        };
        html! {
            div.instead[*is_rival] { (spend(&mut self.room_for_rows, shown)) }
            p.note {
                @if *is_rival { "Found instead in " } @else { "From " }
                a href={ "#" (quote.link(self.links).unwrap_or_default()) } { bdi { (visible(citation.source_id())) } }
                @if self.tells_origins && citation.origin() != Origin::User { " (" (origin_words(citation.origin())) ")" }
                @if *is_rival { "." }
                @else if citation.is_compared() { ". Compared with the value." }
                @else { ". The value was not compared with this quote." }
            }
            @if !others.is_empty() {
                @if self.room_for_places == 0 { p.note { (times) "." } }
                @else {
                    details.instead[*is_rival] {
                        summary { (times) }
                        @for other in others { (spend(&mut self.room_for_places, passage(source, other, &[]))) }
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
