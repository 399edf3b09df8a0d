//! Untrusted text as markup. maud escapes it; this makes what cannot be seen visible.

use std::ops::Range;

use maud::{Markup, html};

use super::paths::start;
use crate::invariant::assured;
use crate::text::chars::is_hazard;

/// Characters of the source that are shown on each side of a quote.
const CONTEXT: usize = 70;
/// Bytes before a quote that are context enough without the line above.
const OWN_LINE: usize = 8;
/// Characters that are shown of each end of a very long quote. The sources below have the rest.
const QUOTE_END: usize = 400;
/// Bytes that are shown of a quote without its passage.
const BARE_QUOTE: usize = 160;

/// Text, with each control or direction character spelled out, so that none can act or hide.
pub(super) fn visible(text: &str) -> Markup {
    let is_hidden = |c: char| is_hazard(c) && !matches!(c, '\n' | '\t');
    let text = text.replace("\r\n", "\n");
    html! {
        @for part in text.split_inclusive(is_hidden) {
            @match part.chars().next_back().filter(|&c| is_hidden(c)) {
                Some(c) => { (part.strip_suffix(c).unwrap_or(part)) kbd { (format!("U+{:04X}", u32::from(c))) } }
                None => (part),
            }
        }
    }
}

/// A quote, marked within the words around it.
pub(super) fn passage(source: &str, quote: &Range<usize>) -> Markup {
    let part = |range| assured(source.get(range), "a quote lies in its source");
    let (before, quoted, after) =
        (part(0..quote.start), part(quote.clone()), part(quote.end..source.len()));
    // The context is cut between words. It stays on the quote's own lines, unless the quote starts
    // one: the line before may end in "not".
    let (lead, tail) = (last(before, CONTEXT), first(after, CONTEXT));
    let lead = match lead.rsplit_once('\n') {
        Some((_, line)) if line.trim().len() >= OWN_LINE => line,
        _ if lead.len() < before.len() => lead.split_once(' ').map_or(lead, |(_, words)| words),
        _ => lead,
    };
    let tail = match tail.split_once('\n') {
        Some((line, _)) => line.trim_end_matches('\r'),
        None if tail.len() < after.len() => tail.rsplit_once(' ').map_or(tail, |(words, _)| words),
        None => tail,
    };
    let rest = after.get(tail.len()..).unwrap_or_default();
    let goes_on = rest.len() > CONTEXT || !rest.trim().is_empty();
    let (head, foot) = (first(quoted, QUOTE_END), last(quoted, QUOTE_END));
    html! {
        blockquote dir="auto" {
            @if lead.len() < before.len() { span.cut aria-hidden="true" { "… " } }
            (visible(lead.trim_start()))
            mark {
                @if head.len() + foot.len() < quoted.len() { (visible(head)) span.cut { " […] " } (visible(foot)) }
                @else { (visible(quoted)) }
            }
            (visible(tail))
            @if goes_on { span.cut aria-hidden="true" { " …" } }
        }
    }
}

/// The start of a quote, without the words around it.
pub(super) fn bare_quote(source: &str, quote: &Range<usize>) -> Markup {
    let quoted = assured(source.get(quote.clone()), "a quote lies in its source");
    let shown = start(quoted, BARE_QUOTE);
    html! {
        blockquote dir="auto" { mark { (visible(shown)) @if shown.len() < quoted.len() { span.cut { " […]" } } } }
    }
}

/// A whole source, with every quoted stretch marked. Quotes that overlap share one mark.
pub(super) fn marked(source: &str, mut quotes: Vec<Range<usize>>) -> Markup {
    quotes.sort_by_key(|quote| quote.start);
    quotes.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
        overlaps
    });
    let part = |range| visible(assured(source.get(range), "a quote lies in its source"));
    let ends = std::iter::once(0).chain(quotes.iter().map(|quote| quote.end));
    html! {
        @for (from, quote) in ends.zip(&quotes) { (part(from..quote.start)) mark { (part(quote.clone())) } }
        (part(quotes.last().map_or(0, |quote| quote.end)..source.len()))
    }
}

fn first(text: &str, chars: usize) -> &str {
    text.char_indices().nth(chars).and_then(|(at, _)| text.get(..at)).unwrap_or(text)
}

fn last(text: &str, chars: usize) -> &str {
    text.char_indices().nth_back(chars - 1).and_then(|(at, _)| text.get(at..)).unwrap_or(text)
}
