//! The page of one enquiry: anteroom's fragment, which arrives escaped, and the desk's forms.

use std::hash::{BuildHasher, RandomState};

use anteroom::action::PendingReview;
use anteroom::page::Page;
use anteroom::{Stage, code};
use maud::{Markup, PreEscaped, html};

use crate::changes::changes;
use crate::desk::{Enquiry, Error, Result};
use crate::faults::faults;
use crate::fields::fields;
use crate::form::{FIELDS, Typed};
use crate::views::layout;

/// A form to be shown again, with the reason if it was refused.
#[derive(Default)]
pub struct Posted {
    pub form: Typed,
    pub error: Option<Error>,
    pub is_editing: bool,
}

pub fn page(enquiry: &Enquiry, posted: &Posted) -> Result<Markup> {
    let (request, response, is_stale) = (enquiry.request()?, enquiry.latest(), enquiry.is_stale());
    let outcome = match &enquiry.pending {
        Some(pending) if is_stale => request.review_again(pending),
        Some(pending) => request.resume(pending),
        None => request.check(response),
    };
    let mut page = match &outcome {
        Ok(checked) => Page::review(checked),
        Err(rejection) => Page::blocked_response(rejection, &request, response),
    };
    page = page.with_fact("Received on", &enquiry.received_on);
    if !enquiry.is_waiting() {
        page = page.with_decision(format_args!("This enquiry was {}", enquiry.state));
    }

    // A page has the fields or the approval and never both, so what is approved is what it shows.
    let (form, has_faults) = match &enquiry.pending {
        Some(pending) if !is_stale && !posted.is_editing => (approving(enquiry, pending), false),
        _ => editing(enquiry, posted, is_stale)?,
    };
    let body = html! {
        @if let Some(error) = &posted.error {
            p.refused role="alert" { strong { "Nothing was changed. " } (explanation(error, has_faults)) }
        }
        @if is_stale && enquiry.is_waiting() {
            div.changed {
                strong { "The text has changed since the values were proposed. " }
                "They stand beside the new text below. " a href="#decision" { "Review them against it" } ", or decline."
                @if let Some(before) = &enquiry.reviewed_text { (changes(before, &enquiry.text)) }
            }
        } @else if enquiry.is_waiting() {
            a.onward href="#decision" { "Go to your decision" }
        }
        (PreEscaped(page.fragment()))
        @if enquiry.is_waiting() {
            section #decision {
                h2 { "Your decision" }
                (form)
                @if enquiry.pending.is_some() {
                    (closing(enquiry, "decline", "Decline", "The values will not be adopted."))
                    (amending(enquiry))
                } @else {
                    (closing(enquiry, "dismiss", "Dismiss", "The enquiry leaves the queue with no values."))
                }
            }
        }
    };
    Ok(layout(&enquiry.id, body))
}

fn approving(enquiry: &Enquiry, pending: &PendingReview) -> Markup {
    let inner = html! {
        @for flag in pending.flags() {
            @let field = FIELDS.iter().find(|(field, _)| flag.path.strip_prefix('/') == Some(field));
            label.check {
                input type="checkbox" name="acknowledged" value=(flag.path) required;
                span { "I have looked at " b { (field.map_or(&*flag.path, |(_, label)| label)) } ": " (flag.message) "." }
            }
        }
        div.buttons {
            button.approve.main { "Approve these values" }
            a.edit href={ (target(enquiry, "edit")) "#decision" } { "Edit the values" }
        }
    };
    form(enquiry, Some("values"), "approve", inner)
}

/// The form with the fields, and whether it marks any of them.
fn editing(enquiry: &Enquiry, posted: &Posted, is_stale: bool) -> Result<(Markup, bool)> {
    let proposal = enquiry.proposal();
    let unsaved = posted.form.differences(&proposal);
    // An outdated form never fills the fields: sent again, it would undo what was saved since.
    let is_kept = !unsaved.is_empty() && enquiry.has_proposal_of(&posted.form);
    let typed = if is_kept { &posted.form } else { &Typed::of(&proposal) };
    let faults = faults(enquiry, &typed.applied_to(&proposal))?;
    let (step, label) = match &enquiry.pending {
        Some(_) if is_stale => ("again", "Review against the new text"),
        Some(_) => ("edit", "Check the edit"),
        None => ("edit", "Check the correction"),
    };
    let inner = html! {
        @if !is_kept && !unsaved.is_empty() {
            div.unsaved {
                p { "The fields hold the values as they are now. Your page had these instead:" }
                ul { @for (name, text) in &unsaved { li { (name.replace('_', " ")) ": " q.text { bdi { (text) } } } } }
            }
        }
        p { "The enquiry reads: " q.text { bdi { (enquiry.text) } } }
        (fields(typed, &faults, matches!(posted.error, Some(Error::Rejected(_)))))
        div.buttons {
            button class={ (step) " main" } { (label) }
            @if enquiry.pending.is_some() && !is_stale {
                a.cancel href={ "/enquiries/" (enquiry.id) "#decision" } { "Keep the values as they were" }
            }
        }
    };
    Ok((form(enquiry, Some("values"), step, inner), !faults.is_empty()))
}

/// It belongs to the form with the values, so that it keeps what is being typed there.
fn amending(enquiry: &Enquiry) -> Markup {
    html! {
        details #amend {
            summary { "Try it: the customer changes the text" }
            // A browser drops the first line break in a textarea, so there is always one to drop.
            label { "The enquiry" textarea form="values" name="text" autocomplete="off" { "\n" (enquiry.text) } }
            button.amend form="values" formaction=(target(enquiry, "amend")) formnovalidate { "Change the source" }
        }
    }
}

/// A step that cannot be undone takes two taps.
fn closing(enquiry: &Enquiry, step: &str, label: &str, effect: &str) -> Markup {
    html! {
        details id=(step) {
            summary { (label) "…" }
            p { (effect) " This cannot be undone." }
            (form(enquiry, None, step, html! { button class=(step) { (label) " for good" } }))
        }
    }
}

/// Without `autocomplete="off"`, Back or Reload puts old entries into a form that has the new revision.
fn form(enquiry: &Enquiry, id: Option<&str>, step: &str, inner: Markup) -> Markup {
    html! {
        form id=[id] method="post" action=(target(enquiry, step)) autocomplete="off" {
            input type="hidden" name="review" value=(enquiry.revision());
            input type="hidden" name="page" value=(RandomState::new().hash_one(()));
            (inner)
        }
    }
}

fn target(enquiry: &Enquiry, step: &str) -> String {
    format!("/enquiries/{}/{step}", enquiry.id)
}

fn explanation(error: &Error, has_faults: bool) -> String {
    let Error::Rejected(rejection) = error else { return error.to_string() };
    match rejection.findings().first().map(|finding| finding.code()) {
        Some(code::UNACKNOWLEDGED_FLAG) => "Tick the box of each flagged value first.",
        Some(code::STALE) => "Review the values against the new text first.",
        _ if has_faults => "Correct the marked fields below.",
        Some(code::TOO_LARGE) => "Together, the fields hold too much text. Shorten them.",
        _ if rejection.stage() < Stage::Reference => "These fields cannot correct what is wrong.",
        _ => rejection.public_message(),
    }
    .into()
}
