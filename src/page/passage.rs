//! A place in a source, within the words, the row or the record around it.

use std::ops::Range;

use maud::{Markup, PreEscaped, html};

use super::links::{Links, Place};
use super::paths::start;
use super::text::{has_columns, visible};
use crate::debug_checks::debug_expect;
use crate::evidence::view::{Field, View};

/// Characters of prose that are shown on each side of a quote, and of a line with columns.
const CONTEXT: usize = 70;
const ROW_CONTEXT: usize = 240;
/// Bytes before a quote that are context enough without the line above.
const OWN_LINE: usize = 8;
/// Characters that are shown of each end of a very long quote. The source has the rest.
const QUOTE_END: usize = 400;
/// Bytes that are shown of a quote without its passage, and of another cell of its record.
const BARE_QUOTE: usize = 160;
const OTHER_CELL: usize = 80;
/// Bytes up to which a quote is read at a glance, so that its rivals need not be set off.
const SHORT_QUOTE: usize = 16;

pub(super) struct Passage<'p, 'a> {
    view: &'p View<'a>,
    place: Place,
}

impl<'p, 'a> Passage<'p, 'a> {
    pub fn at(place: Place, links: &'p Links<'a>) -> Option<Self> {
        Some(Self { view: links.views().get(place.layer.source)?, place })
    }

    fn text(&self) -> &'a str {
        if self.place.layer.is_markup { self.view.original } else { self.view.text }
    }

    pub fn full(&self, rivals: &[Place]) -> Markup {
        let (text, quote) = (self.text(), self.place.bytes());
        let rivals = rivals.iter().filter(|rival| rival.layer == self.place.layer);
        let mut rivals: Vec<_> = rivals.map(|rival| rival.bytes()).collect();
        rivals.sort_by_key(|rival| rival.start);
        let record = self.view.record_around(&quote).filter(|_| !self.place.layer.is_markup);
        let Some((fields, is_cut)) = record else {
            let part = self.view.part_at(quote.start).filter(|_| !self.place.layer.is_markup);
            let within = part.map_or(0..text.len(), |it| {
                it.bytes.start.min(quote.start)..it.bytes.end.max(quote.end)
            });
            return html! { blockquote dir="auto" { (in_context(text, within, &quote, &rivals)) } };
        };
        html! {
            blockquote dir="auto" {
                @for (at, Field { heading, bytes }) in fields.iter().enumerate() {
                    @let own = quote.start.max(bytes.start)..quote.end.min(bytes.end);
                    @if at != 0 { span.cut { " · " } }
                    @if !heading.is_empty() { span.cut { bdi { (shortened(heading, OTHER_CELL)) } ": " } }
                    bdi {
                        @if own.is_empty() { (shortened(text.get(bytes.clone()).unwrap_or_default(), OTHER_CELL)) }
                        @else { (in_context(text, bytes.clone(), &own, &rivals)) }
                    }
                }
                @if is_cut { span.cut { " · …" } }
            }
        }
    }

    /// The start of the quote, without the words around it.
    pub fn bare(&self) -> Markup {
        let quoted = self.text().get(self.place.bytes()).unwrap_or_default();
        html! { blockquote dir="auto" { mark { (shortened(quoted, BARE_QUOTE)) } } }
    }

    /// A link such as "scan, line 7".
    pub fn link(&self, source_id: &str, links: &Links) -> Markup {
        let line = match self.place.layer.is_markup {
            true => Some(self.view.line_at(self.place.start)),
            false => self.view.lines(self.place.bytes()).map(|lines| *lines.start()),
        };
        html! {
            a href=(links.to(self.place)) {
                bdi { (visible(source_id)) }
                @if let Some(line) = line.filter(|_| self.view.has_several_lines) { ", line " (line) }
            }
            @if self.place.layer.is_markup { strong { ", in its markup and not in its text" } }
        }
    }
}

pub(super) fn shortened(text: &str, room: usize) -> Markup {
    let shown = start(text, room);
    html! { (visible(shown)) @if shown.len() < text.len() { span.cut { " […]" } } }
}

/// A quote, marked among the words around it that lie `within` a stretch. `rivals` are in order.
pub(super) fn in_context(
    text: &str,
    within: Range<usize>,
    quote: &Range<usize>,
    rivals: &[Range<usize>],
) -> Markup {
    let part = |range| debug_expect(text.get(range), "a quote lies in its source");
    let (before, quoted, after) =
        (part(within.start..quote.start), part(quote.clone()), part(quote.end..within.end));
    // A row is shown whole, however wide its gaps are.
    let lead = last(before, ROW_CONTEXT).rsplit('\n').next().unwrap_or_default();
    let tail = first(after, ROW_CONTEXT).lines().next().unwrap_or_default();
    let is_row = lead.len().max(quoted.len()).max(tail.len()) < ROW_CONTEXT
        && has_columns(part(quote.start - lead.len()..quote.end + tail.len()));
    let (lead, tail) =
        if is_row { (lead, tail) } else { (words_before(before), words_after(after)) };
    let is_cut = |rest: Option<&str>| {
        !is_row && rest.is_some_and(|rest| rest.len() > CONTEXT || !rest.trim().is_empty())
    };
    let (head, foot) = (first(quoted, QUOTE_END), last(quoted, QUOTE_END));
    narrowed(html! {
        @if is_cut(before.strip_suffix(lead)) { span.cut aria-hidden="true" { "… " } }
        (visible(lead.trim_start()))
        mark {
            @if head.len() + foot.len() < quoted.len() { (visible(head)) span.cut { " […] " } (visible(foot)) }
            @else if quoted.len() <= SHORT_QUOTE { (visible(quoted)) }
            @else { (with_rivals(text, quote, rivals)) }
        }
        (visible(tail))
        @if is_cut(after.strip_prefix(tail)) { span.cut aria-hidden="true" { " …" } }
    })
}

/// Without blank lines and indentation, and with no gap wider than it takes to tell columns apart.
fn narrowed(html: Markup) -> Markup {
    let mut kept = String::new();
    for c in html.0.chars() {
        let is_spare = matches!(c, ' ' | '\t' | '\n') && kept.ends_with('\n')
            || c == ' ' && kept.ends_with("   ");
        kept.extend((!is_spare).then_some(c));
    }
    PreEscaped(kept)
}

/// They stay on the quote's own line, unless the quote starts it: the line before may end in "not".
fn words_before(before: &str) -> &str {
    let lead = last(before, CONTEXT);
    match lead.rsplit_once('\n') {
        Some((_, line)) if line.trim().len() >= OWN_LINE => line,
        _ if lead.len() < before.len() => lead.split_once(' ').map_or(lead, |(_, words)| words),
        _ => lead,
    }
}

fn words_after(after: &str) -> &str {
    let tail = first(after, CONTEXT);
    match tail.split_once('\n') {
        Some((line, _)) => line.trim_end_matches('\r'),
        None if tail.len() < after.len() => tail.rsplit_once(' ').map_or(tail, |(words, _)| words),
        None => tail,
    }
}

/// A stretch of the text, with the rivals inside it set off.
fn with_rivals(text: &str, quote: &Range<usize>, rivals: &[Range<usize>]) -> Markup {
    let part = |range| visible(text.get(range).unwrap_or_default());
    let (mut html, mut done) = (String::new(), quote.start);
    for rival in rivals {
        let (start, end) = (rival.start.max(done), rival.end.min(quote.end));
        if start < end {
            html += &html! { (part(done..start)) b.rival { (part(start..end)) } }.0;
            done = end;
        }
    }
    PreEscaped(html + &html! { (part(done..quote.end)) }.0)
}

fn first(text: &str, chars: usize) -> &str {
    text.char_indices().nth(chars).and_then(|(at, _)| text.get(..at)).unwrap_or(text)
}

fn last(text: &str, chars: usize) -> &str {
    text.char_indices().nth_back(chars - 1).and_then(|(at, _)| text.get(at..)).unwrap_or(text)
}
