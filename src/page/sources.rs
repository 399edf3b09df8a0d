//! The sources in full, with a mark and a link at each place that a value rests on.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashMap;
use maud::{Markup, PreEscaped, html};

use super::links::Links;
use super::text::visible;
use crate::evidence::{Origin, Sources};
use crate::text::chars::{is_hazard, is_unspaced};

/// Bytes up to which a source without marks is shown unfolded.
const SHORT_SOURCE: usize = 2_000;
/// Characters beyond which a line is prose, whatever gaps it has.
const WIDEST_TABLE: usize = 240;

/// A stretch of a source, and the value that it belongs to.
pub(super) struct Mark {
    pub bytes: Range<usize>,
    /// The class of its `<mark>`.
    pub class: &'static str,
    /// Where marks overlap, the lowest rank shows, and then the shortest.
    pub rank: u8,
    /// The value's number.
    pub value: usize,
    /// A link leads here.
    pub is_target: bool,
}

/// The marks in each source, by its id.
pub(super) type Marks<'a> = HashMap<&'a str, Vec<Mark>>;

/// `values` on one side, and the sources on the other. `title` names the value that has a number.
pub(super) fn beside(
    values: &Markup,
    sources: &Sources,
    marks: &Marks,
    links: &Links,
    mut title: impl FnMut(usize) -> Option<String>,
) -> Markup {
    let (count, tells_origins) = (sources.entries().count(), tells_origins(sources));
    if count == 0 {
        return values.clone();
    }
    html! {
        div.sides {
            div { a.skip href={ "#" (links.sources()) } { "Skip to the sources" } (values) }
            section.sources id=(links.sources()) aria-label="Sources" tabindex="0" {
                h3 { "Sources" }
                a.skip href={ "#" (links.end()) } { "Skip the sources" }
                @for (id, source) in sources.entries() {
                    @let (text, own) = (source.text(), marks.get(id).map_or(&[][..], Vec::as_slice));
                    @let columns = table_width(text).map(|width| format!("--columns:{width}"));
                    details open[count == 1 || !own.is_empty() || text.len() <= SHORT_SOURCE] {
                        summary {
                            code { bdi { (visible(id)) } }
                            span.note {
                                " · " (text.chars().count()) " characters"
                                @if tells_origins { ", " (origin_words(source.origin)) }
                                @if let Some(date) = source.written_on { ", written on " (date) }
                                @if let Some(offset) = source.offset { ", at UTC" (offset) }
                                @if let Some(locale) = source.locale { ", read as " (locale) }
                            }
                        }
                        div.source tabindex="0" {
                            div.columns[columns.is_some()] style=[columns] dir="auto" { (marked(id, text, own, links, &mut title)) }
                        }
                    }
                }
            }
        }
        span id=(links.end()) {}
    }
}

/// Cuts the text wherever another mark comes to show, or a link has its target.
fn marked(
    id: &str,
    text: &str,
    marks: &[Mark],
    links: &Links,
    title: &mut impl FnMut(usize) -> Option<String>,
) -> Markup {
    let mut edges: Vec<_> = (marks.iter().enumerate())
        .filter(|(_, mark)| !mark.bytes.is_empty())
        .flat_map(|(at, mark)| {
            [(mark.bytes.start, true, at, mark), (mark.bytes.end, false, at, mark)]
        })
        .collect();
    edges.sort_unstable_by_key(|&(offset, ..)| offset);

    let mut html = String::new();
    let mut open = BTreeSet::new();
    let (mut start, mut shown, mut is_target) = (0, None::<usize>, false);
    for group in edges.chunk_by(|a, b| a.0 == b.0) {
        for &(_, starts, at, mark) in group {
            let key = (mark.rank, mark.bytes.len(), at);
            _ = if starts { open.insert(key) } else { open.remove(&key) };
        }
        let next = open.first().map(|&(.., at)| at);
        let has_target = group.iter().any(|&(_, starts, _, mark)| starts && mark.is_target);
        let Some(&(end, ..)) = group.first().filter(|_| next != shown || has_target) else {
            continue;
        };
        let part = visible(text.get(start..end).unwrap_or_default());
        html += &match shown.and_then(|at| marks.get(at)) {
            None => part.0,
            Some(mark) => html! {
                a id=[is_target.then(|| links.place(id, start))] href={ "#" (links.value(mark.value)) } title=[title(mark.value)] {
                    mark class=(mark.class) { (part) }
                }
            }.0,
        };
        (start, shown, is_target) = (end, next, has_target);
    }
    PreEscaped(html + &visible(text.get(start..).unwrap_or_default()).0)
}

/// The width in characters of the widest line that has columns, if several have. Lines up to that
/// width must not wrap. Longer ones are prose, and may.
fn table_width(text: &str) -> Option<usize> {
    let has_columns = |line: &&str| {
        let line = line.trim();
        // Some writers put two spaces after a sentence.
        let is_gap = |(at, _)| !line.get(..at).unwrap_or_default().ends_with(['.', '!', '?']);
        line.contains(['\t', '|']) || line.contains("   ") || line.match_indices("  ").any(is_gap)
    };
    let width = |line: &str| {
        line.trim_end().chars().fold(0, |width, c| match c {
            '\t' => width + 8 - width % 8,
            _ if is_hazard(c) => width + " U+202E ".len(),
            _ => width + 1 + usize::from(is_unspaced(c) || c.len_utf8() == 4),
        })
    };
    let mut widths = text.lines().filter(has_columns).map(width).filter(|&w| w <= WIDEST_TABLE);
    let first = widths.next()?;
    Some(widths.max()?.max(first))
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
