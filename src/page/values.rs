//! Values one below the other, each with its flags and the passages that it rests on.

use maud::{Markup, html};
use serde_json::Value;

use super::entries::{Entry, Quote, State};
use super::links::Links;
use super::passage::{Passage, shortened};
use super::rows::description;
use super::sources::{origin_words, tells_origins};
use super::text::{BRIEF_NAME, FULL_NAME, name, visible};
use crate::evidence::{Flag, FlagCode, Origin, Sources};
use crate::rejection::Segment;

/// Characters up to which a value is set in large type.
const SHORT_VALUE: usize = 24;
/// Places of a rival up to which all are shown unfolded.
const FEW_RIVALS: usize = 4;

/// Writes rows in full while there is room, and then briefly: with a shorter name, each quote without
/// the words around it, and only a link for a compared value. The sources still have every place marked.
pub(super) struct Values<'a> {
    json: &'a Value,
    pub links: &'a Links<'a>,
    tells_origins: bool,
    room_for_rows: usize,
    /// Kept apart, so that a quote's further places never cost another value its passage.
    room_for_places: usize,
}

impl<'a> Values<'a> {
    pub fn new(json: &'a Value, sources: &Sources, links: &'a Links<'a>, room: usize) -> Self {
        let tells_origins = tells_origins(sources);
        Self { json, links, tells_origins, room_for_rows: room, room_for_places: room / 2 }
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
        let is_short = entry.size().is_none()
            && row.shown().is_ok_and(|value| value.chars().count() <= SHORT_VALUE);
        let has_basis = self.room_for_rows != 0 || *state != State::Compared;
        html! {
            li class={ "row " (state.class()) } id=(self.links.value(entry.number)) {
                p.name { (self.name(row.name())) @if state.has_reasons() { (item_name(row.name(), self.json)) } }
                @if !row.name().is_empty() || entry.size().is_none() { p.value.short[is_short] { (entry.linked(self.links)) } }
                p.how { @if !matches!(state, State::Flagged | State::Constant) { (state) } (self.tags(entry)) }
                @if has_basis { div.basis {
                    @for flag in &row.flags {
                        p.reason { strong { span aria-hidden="true" { "⚑ " } (headline(flag.code())) ": " } (visible(flag.message())) "." }
                        @if let Some(detail) = flag.detail() { p.sentence { bdi { (visible(detail)) } } }
                    }
                    @for flag in &row.settled { (settled(flag)) }
                    @for quote in &entry.quotes { (self.quote(quote, entry)) }
                    @if row.entered.is_some() { p.note { "Entered by the reviewer. It was compared with no source." } }
                } }
            }
        }
    }

    fn quote(&mut self, quote: &Quote, entry: &Entry) -> Markup {
        let &Quote { citation, ref places, is_rival, .. } = quote;
        let (id, links) = (citation.source_id(), self.links);
        let mut passages =
            places.iter().filter_map(|bytes| Passage::at(links.locate(id, bytes)?, links));
        let Some(first) = passages.next() else { return html! {} };
        let rivals: Vec<_> = citation
            .rivals
            .iter()
            .filter(|_| !is_rival)
            .filter_map(|it| links.locate(id, it))
            .collect();
        let shown = if self.room_for_rows == 0 { first.bare() } else { first.full(&rivals) };
        let origin = Some(citation.origin()).filter(|&it| self.tells_origins && it != Origin::User);
        let note = |passage: &Passage| {
            html! {
                p.note {
                    @if !is_rival { "From " } @else if entry.lacks_rivals() { "Not in the proposal, and found in " } @else { "Found instead in " }
                    (passage.link(id, links))
                    @if let Some(origin) = origin { " (" (origin_words(origin)) ")" }
                    @if is_rival { "." }
                    @else if citation.is_compared() { ". Compared with the value." }
                    @else { ". The value was not compared with this quote." }
                }
            }
        };
        let times = html! {
            @if is_rival { "There are " } @else { "This occurs " }
            @if citation.has_more_locations() { "more than " } (places.len())
            @if is_rival { " such places" } @else { " times" }
        };
        html! {
            div.instead[is_rival] { (spend(&mut self.room_for_rows, shown)) }
            (note(&first))
            @if places.len() > 1 && self.room_for_places == 0 { p.note { (times) "." } }
            @else if places.len() > 1 {
                details.instead[is_rival] open[is_rival && places.len() <= FEW_RIVALS] {
                    summary { (times) }
                    @for other in passages {
                        (spend(&mut self.room_for_places, html! { (other.full(&[])) @if is_rival { (note(&other)) } }))
                    }
                }
            }
        }
    }
}

/// " (Frozen mangoes)" for a path into that item of a list.
pub(super) fn item_name(path: &[Segment], json: &Value) -> Markup {
    html! { @if let Some(text) = description(path, json) { " (" b { bdi { (shortened(text, BRIEF_NAME)) } } ")" } }
}

fn settled(flag: &Flag) -> Markup {
    html! {
        p.sentence {
            (visible(flag.message())) ". The application’s rule “"
            (visible(&flag.rule().unwrap_or_default().replace('_', " "))) "” settled this."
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
