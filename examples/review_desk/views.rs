//! The desk's frame and its lists. maud escapes every value.

use axum::http::StatusCode;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::desk::{Adopted, Enquiry};

pub fn layout(title: &str, body: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · Review desk" }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                nav { a href="/" { "Queue" } a href="/adopted" { "Adopted values" } a href="/closed" { "Closed" } }
                main { h1 { (title) } (body) }
            }
        }
    }
}

pub fn error(status: StatusCode, is_form: bool) -> Markup {
    let (title, words) = match status {
        StatusCode::FORBIDDEN => ("Refused", "This request came from another site."),
        StatusCode::PAYLOAD_TOO_LARGE => {
            ("Too much text", "Nothing was changed. Shorten what you typed.")
        }
        _ if status.is_server_error() => {
            ("Failed", "The desk could not do that. Its log has the cause.")
        }
        _ if is_form => ("Not understood", "Nothing was changed. Open the enquiry again."),
        _ => ("Not found", "There is no enquiry or page at this address."),
    };
    layout(title, html! { p { (words) " " a href="/" { "Go to the queue" } "." } })
}

pub fn queue(enquiries: &[Enquiry]) -> Markup {
    let waiting = enquiries.iter().filter(|enquiry| enquiry.is_waiting());
    layout("Queue", list(waiting, "No enquiry is waiting."))
}

pub fn closed(enquiries: &[Enquiry]) -> Markup {
    let closed = enquiries.iter().filter(|enquiry| !enquiry.is_waiting());
    layout("Closed", list(closed, "Nothing has been decided yet."))
}

fn list<'a>(enquiries: impl Iterator<Item = &'a Enquiry>, if_empty: &str) -> Markup {
    let row = |enquiry: &Enquiry| {
        let open = enquiry.pending.as_ref().filter(|_| enquiry.is_waiting());
        let state = html! {
            (enquiry.state)
            @if open.is_some() && enquiry.is_stale() { ", " strong { "text changed" } }
            @else if let Some(count @ 1..) = open.map(|pending| pending.flags().len()) {
                ", " strong { span aria-hidden="true" { "⚑ " } (count) " flagged" }
            }
        };
        (
            enquiry.id.clone(),
            [state, html! { (enquiry.received_on) }, html! { bdi { (enquiry.text) } }],
        )
    };
    table(["State", "Received", "Text"], enquiries.map(row).collect(), if_empty)
}

pub fn adopted(rows: &[Adopted]) -> Markup {
    let row = |(id, category, pages, deadline, summary): &Adopted| {
        let cells = [
            html! { (category) },
            html! { span.pages { (pages.map_or("unknown".into(), |pages| pages.to_string())) } },
            html! { (deadline.as_deref().unwrap_or("unknown")) },
            html! { bdi { (summary) } },
        ];
        (id.clone(), cells)
    };
    let (headings, rows) = (["Category", "Pages", "Deadline", "Summary"], rows.iter().map(row));
    layout("Adopted values", table(headings, rows.collect(), "Nothing has been adopted yet."))
}

/// A row for each enquiry. On a phone its cells stand one below the other, each with its heading.
fn table<const N: usize>(
    headings: [&str; N],
    rows: Vec<(String, [Markup; N])>,
    if_empty: &str,
) -> Markup {
    html! {
        @if rows.is_empty() { p { (if_empty) } } @else {
            table.list {
                thead { tr { th scope="col" { "Enquiry" } @for heading in headings { th scope="col" { (heading) } } } }
                tbody { @for (id, cells) in &rows { tr {
                    th scope="row" { a href={ "/enquiries/" (id) } { (id) } }
                    @for (heading, cell) in headings.iter().zip(cells) { td data-heading=(heading) { div { (cell) } } }
                } } }
            }
        }
    }
}
