//! The sources in full, beside the values.

use maud::{Markup, PreEscaped, html};

use super::layout::Writer;
use super::links::{Layer, Links};
use super::marks::Marks;
use super::passage::shortened;
use super::text::visible;
use crate::evidence::view::{Form, View};
use crate::evidence::{Origin, Source, Sources};

/// Bytes up to which a source without marks is shown unfolded.
const SHORT_SOURCE: usize = 2_000;
/// Bytes that are shown of the call that a source answers.
const ARGUMENTS: usize = 2_000;

/// `values` on one side, and the sources on the other. `title` names the value that has a number.
///
/// The two sides are most of a large page, so they stay apart until it is written.
pub(super) fn beside(
    values: Markup,
    sources: &Sources,
    marks: &Marks,
    links: &Links,
    mut title: impl FnMut(usize) -> Option<String>,
) -> Vec<Markup> {
    let (count, tells_origins) = (links.views().len(), tells_origins(sources));
    if count == 0 {
        return vec![values];
    }
    // The text of a layer, and whether it has a mark.
    let mut write = |view: &View, layer: Layer| {
        let stretches = marks.stretches(layer);
        let has_marks = !stretches.is_empty();
        (Writer::write(view, layer, stretches, links, &mut title), has_marks)
    };
    let mut section = html! {
        section.sources id=(links.sources()) aria-label="Sources" tabindex="0" {
            h3 { "Sources" }
            a.skip href={ "#" (links.end()) } { "Skip the sources" }
            @for (number, ((id, source), view)) in sources.entries().zip(links.views()).enumerate() {
                @let layer = |is_markup| Layer { source: number, is_markup };
                @let (shown, has_marks) = write(view, layer(false));
                @let original = (view.form != Form::Plain).then(|| write(&View::plain(view.original), layer(true)));
                @let has_hidden_marks = matches!(original, Some((_, true)));
                details open[count == 1 || has_marks || has_hidden_marks || view.original.len() <= SHORT_SOURCE] {
                    summary { code { bdi { (visible(id)) } } (about(source, view.form, tells_origins)) }
                    @if let Some(arguments) = &source.arguments {
                        p.note { "The result of a call with " code { bdi { (shortened(arguments, ARGUMENTS)) } } }
                    }
                    div.source tabindex="0" { (shown) }
                    @if let Some((original, _)) = original {
                        details.original open[has_hidden_marks] {
                            summary { "The original, with its markup" }
                            div.source tabindex="0" { (original) }
                        }
                    }
                }
            }
        }
    };
    section.0.shrink_to_fit();
    let tags = |tags: &str| PreEscaped(tags.to_owned());
    vec![
        html! { (tags("<div class=\"sides\"><div>")) a.skip href={ "#" (links.sources()) } { "Skip to the sources" } },
        values,
        tags("</div>"),
        section,
        html! { (tags("</div>")) span id=(links.end()) {} },
    ]
}

fn about(source: &Source, form: Form, tells_origins: bool) -> Markup {
    html! {
        span.note {
            " · " (source.text().chars().count()) " characters"
            @match form {
                Form::Plain => {},
                Form::Json => " of JSON",
                Form::Html => " of HTML",
                Form::Csv => ", declared as CSV",
                Form::Markup => " with markup",
            }
            @if tells_origins { ", " (origin_words(source.origin)) }
            @if let Some(date) = source.written_on { ", written on " (date) }
            @if let Some(offset) = source.offset { ", at UTC" (offset) }
            @if let Some(locale) = source.locale { ", read as " (locale) }
        }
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
