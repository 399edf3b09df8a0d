//! Untrusted text as markup. maud escapes it; this makes what cannot be seen visible.

use std::ops::Range;

use maud::{Markup, PreEscaped, html};

use super::paths::{shortened, start};
use crate::invariant::debug_expect;
use crate::rejection::{Pointer, Segment};
use crate::text::chars::is_hazard;

/// Characters of the source that are shown on each side of a quote.
const CONTEXT: usize = 70;
/// Bytes before a quote that are context enough without the line above.
const OWN_LINE: usize = 8;
/// Characters that are shown of each end of a very long quote. The source has the rest.
const QUOTE_END: usize = 400;
/// Bytes that are shown of a quote without its passage.
const BARE_QUOTE: usize = 160;
/// Bytes up to which a quote is read at a glance, so that its rivals need not be set off.
const SHORT_QUOTE: usize = 16;
/// Bytes for a value's name, in full and in brief.
pub(super) const FULL_NAME: usize = 480;
pub(super) const BRIEF_NAME: usize = 120;

/// Text, with each control or direction character spelled out, so that none can act or hide.
pub(super) fn visible(text: &str) -> Markup {
    let is_hidden = |c: char| is_hazard(c) && !matches!(c, '\n' | '\t');
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) {
        return html! { (text) };
    }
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
pub(super) fn passage(source: &str, quote: &Range<usize>, rivals: &[Range<usize>]) -> Markup {
    let part = |range| debug_expect(source.get(range), "a quote lies in its source");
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
                @else if quoted.len() <= SHORT_QUOTE { (visible(quoted)) }
                @else { (with_rivals(source, quote, rivals)) }
            }
            (visible(tail))
            @if goes_on { span.cut aria-hidden="true" { " …" } }
        }
    }
}

/// The start of a quote, without the words around it.
pub(super) fn bare_quote(source: &str, quote: &Range<usize>) -> Markup {
    let quoted = debug_expect(source.get(quote.clone()), "a quote lies in its source");
    let shown = start(quoted, BARE_QUOTE);
    html! {
        blockquote dir="auto" { mark { (visible(shown)) @if shown.len() < quoted.len() { span.cut { " […]" } } } }
    }
}

/// A stretch of the source, with the rivals inside it set off.
fn with_rivals(source: &str, quote: &Range<usize>, rivals: &[Range<usize>]) -> Markup {
    let part = |range| visible(source.get(range).unwrap_or_default());
    let mut rivals = rivals.to_vec();
    rivals.sort_by_key(|rival| rival.start);
    let (mut html, mut done) = (String::new(), quote.start);
    for rival in rivals {
        let (start, end) = (rival.start.max(done), rival.end.min(quote.end));
        if start < end {
            html += &html! { (part(done..start)) b.rival { (part(start..end)) } }.0;
            done = end;
        }
    }
    PreEscaped(html + &part(done..quote.end).0)
}

/// "lines › #3 › unit price" for `/lines/2/unit_price`, in about `room` bytes.
pub(super) fn name(path: &[Segment], room: usize) -> Markup {
    html! {
        @if path.is_empty() { "The proposal" }
        @for (depth, segment) in shortened(path, room).0.iter().enumerate() {
            @if depth != 0 { " › " }
            @match segment {
                Segment::Index(_) => (segment_name(segment)),
                Segment::Key { .. } => bdi { (visible(&segment_name(segment))) },
            }
        }
    }
}

pub(super) fn segment_name(segment: &Segment) -> String {
    match segment {
        Segment::Index(index) => format!("#{}", index + 1),
        Segment::Key { name, .. } => name.replace('_', " "),
    }
}

/// A path as a programmer spells it.
pub(super) fn pointer(path: &Pointer) -> Markup {
    html! { code { bdi { (visible(&shortened(&path.0, FULL_NAME).capped())) } } }
}

fn first(text: &str, chars: usize) -> &str {
    text.char_indices().nth(chars).and_then(|(at, _)| text.get(..at)).unwrap_or(text)
}

fn last(text: &str, chars: usize) -> &str {
    text.char_indices().nth_back(chars - 1).and_then(|(at, _)| text.get(at..)).unwrap_or(text)
}
