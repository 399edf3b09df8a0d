//! The desk's own pages. maud escapes every value, and anteroom's fragment arrives escaped.

use anteroom::Checked;
use anteroom::action::PendingReview;
use anteroom::page::Page;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::adopt::{Adopt, FIELDS, Typed};
use crate::desk::{Adopted, Enquiry, Error, Result};

/// A form that was refused, to be shown again with the reason.
pub struct Refused {
    pub error: Error,
    pub form: Typed,
}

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
                nav { a href="/" { "Queue" } a href="/adopted" { "Adopted values" } }
                main { h1 { (title) } (body) }
            }
        }
    }
}

pub fn queue(enquiries: &[Enquiry]) -> Markup {
    let row = |enquiry: &Enquiry| {
        let flags = enquiry
            .pending
            .as_ref()
            .filter(|_| enquiry.state == "open")
            .map(|pending| pending.flags().len());
        html! {
            th scope="row" { a href={ "/enquiries/" (enquiry.id) } { (enquiry.id) } }
            td { (enquiry.state) }
            td { @if let Some(count @ 1..) = flags { strong { "⚑ " (count) } } }
            td { bdi { (enquiry.text) } }
        }
    };
    layout("Queue", table(&["Enquiry", "State", "Flags", "Text"], enquiries.iter().map(row)))
}

pub fn adopted(rows: &[Adopted]) -> Markup {
    let row = |(id, category, pages, deadline, summary): &Adopted| {
        html! {
            th scope="row" { (id) }
            td { (category) }
            td.pages { (pages.map_or("unknown".into(), |pages| pages.to_string())) }
            td { (deadline.as_deref().unwrap_or("unknown")) }
            td { bdi { (summary) } }
        }
    };
    layout(
        "Adopted values",
        match rows {
            [] => html! { p { "Nothing has been adopted yet." } },
            _ => table(
                &["Enquiry", "Category", "Pages", "Deadline", "Summary"],
                rows.iter().map(row),
            ),
        },
    )
}

fn table(headings: &[&str], rows: impl Iterator<Item = Markup>) -> Markup {
    html! {
        div.scroll tabindex="0" { table {
            thead { tr { @for heading in headings { th scope="col" { (heading) } } } }
            tbody { @for row in rows { tr { (row) } } }
        } }
    }
}

pub fn enquiry(enquiry: &Enquiry, refused: Option<Refused>) -> Result<Markup> {
    let request = enquiry.request()?;
    let outcome = enquiry
        .pending
        .as_ref()
        .map_or_else(|| request.check(&enquiry.response), |pending| request.resume(pending));
    let open = enquiry.pending.as_ref().filter(|_| enquiry.state == "open");
    let body = html! {
        @if let Some(refused) = &refused { (explanation(&refused.error)) }
        @match (&outcome, open) {
            (Err(rejection), _) => (PreEscaped(Page::blocked(rejection).fragment())),
            (Ok(checked), Some(_)) => (PreEscaped(Page::review(checked).fragment())),
            (Ok(_), None) => p { "This enquiry was " (enquiry.state) "." },
        }
        @if let Some(pending) = open {
            section.decision {
                h2 { "Your decision" }
                @match &outcome {
                    Ok(checked) => (values(enquiry, pending, checked, refused.map(|refused| refused.form))),
                    Err(_) => p { "The enquiry now reads: " q.text { bdi { (enquiry.text) } } },
                }
                (form(enquiry, "decline", html! { button.decline { "Decline" } }))
                details #amend {
                    summary { "Try it: the customer changes the text" }
                    (form(enquiry, "amend", html! {
                        (area("text", "The enquiry", &enquiry.text))
                        button.amend { "Change the source" }
                    }))
                }
            }
        }
    };
    Ok(layout(&enquiry.id, body))
}

/// Approving and editing share one form, so that an approval carries the values that are on the screen.
fn values(
    enquiry: &Enquiry,
    pending: &PendingReview,
    checked: &Checked<Adopt>,
    posted: Option<Typed>,
) -> Markup {
    let proposal = checked.to_json();
    let unsaved = posted.as_ref().map(|posted| posted.differences(&proposal)).unwrap_or_default();
    // An outdated form never fills the fields: sent again, it would undo what was saved since.
    let kept = posted.filter(|posted| !unsaved.is_empty() && enquiry.is_shown_by(posted));
    let inner = html! {
        @for flag in pending.flags() {
            label.check {
                input type="checkbox" name="acknowledged" value=(flag.path) required;
                span { "I have looked at " code { (flag.path) } ": " (flag.message) "." }
            }
        }
        button.approve { "Approve these values" }
        details #edit open[!unsaved.is_empty()] {
            summary { "Edit the values" }
            @if kept.is_none() && !unsaved.is_empty() {
                div.unsaved {
                    p { "The fields hold the values as they are now. Your page had these instead:" }
                    ul { @for (name, text) in &unsaved { li { (name.replace('_', " ")) ": " q.text { bdi { (text) } } } } }
                }
            }
            (fields(&kept.unwrap_or_else(|| Typed::of(&proposal))))
            button.edit formaction=(target(enquiry, "edit")) formnovalidate { "Check the edit" }
        }
    };
    form(enquiry, "approve", inner)
}

/// Without `autocomplete="off"`, Back or Reload puts old entries into a form that has the new revision.
fn form(enquiry: &Enquiry, action: &str, inner: Markup) -> Markup {
    html! {
        form method="post" action=(target(enquiry, action)) autocomplete="off" {
            input type="hidden" name="review" value=(enquiry.revision());
            (inner)
        }
    }
}

fn target(enquiry: &Enquiry, action: &str) -> String {
    format!("/enquiries/{}/{action}", enquiry.id)
}

fn fields(typed: &Typed) -> Markup {
    html! {
        div.fields {
            @for (field, label) in FIELDS {
                @let quote = format!("{field}_quote");
                (area(field, label, typed.get(field)))
                (area(&quote, &format!("Quote for {}", field.replace('_', " ")), typed.get(&quote)))
            }
        }
        p { "Leave pages or deadline empty if the enquiry does not give it. A value with no quote is recorded as yours." }
    }
}

/// A browser drops the first line break in a textarea, so there is always one to drop.
fn area(name: &str, label: &str, text: &str) -> Markup {
    html! { label { (label) textarea name=(name) rows="1" { "\n" (text) } } }
}

fn explanation(error: &Error) -> Markup {
    html! {
        div.refused role="alert" {
            strong { "Nothing was changed." }
            @match error {
                Error::Rejected(rejection) => ul {
                    @for finding in rejection.findings() {
                        li { @if finding.path() != "" { code { (finding.path()) } ": " } (finding.message()) }
                    }
                },
                other => p { (other) },
            }
        }
    }
}
