//! Untrusted text as markup. maud escapes it; this makes what cannot be seen visible.

use maud::{Markup, Render, html};

use super::paths::shortened;
use crate::rejection::{Pointer, Segment};
use crate::text::chars::is_hazard;

/// Bytes for a value's name, in full and in brief.
pub(super) const FULL_NAME: usize = 480;
pub(super) const BRIEF_NAME: usize = 120;

/// Text, with each control or direction character spelled out, so that none can act or hide.
pub(super) fn visible(text: &str) -> Visible<'_> {
    Visible(text)
}

pub(super) struct Visible<'a>(&'a str);

impl Render for Visible<'_> {
    fn render_to(&self, html: &mut String) {
        let (text, mut done) = (self.0, 0);
        for (at, hidden) in text.match_indices(|c| is_hazard(c) && !matches!(c, '\n' | '\t')) {
            text.get(done..at).unwrap_or_default().render_to(html);
            done = at + hidden.len();
            if !text.get(at..).is_some_and(|rest| rest.starts_with("\r\n")) {
                html.extend(hidden.chars().map(|c| format!("<kbd>U+{:04X}</kbd>", u32::from(c))));
            }
        }
        text.get(done..).unwrap_or_default().render_to(html);
    }
}

/// Whether gaps, tabs or bars part a line.
pub(super) fn has_columns(line: &str) -> bool {
    let line = line.trim();
    // Some writers put two spaces after a sentence.
    let is_gap = |(at, _)| !line.get(..at).unwrap_or_default().ends_with(['.', '!', '?']);
    line.contains(['\t', '|']) || line.contains("   ") || line.match_indices("  ").any(is_gap)
}

/// Whether a cell is to be set as a number: short, with digits, and with no letter.
pub(super) fn is_figure(text: &str) -> bool {
    text.len() <= 24 && text.contains(char::is_numeric) && !text.contains(char::is_alphabetic)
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
