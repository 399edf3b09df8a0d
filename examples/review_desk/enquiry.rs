//! The page of one enquiry: anteroom's fragment, which arrives escaped, and the desk's forms.

use std::hash::{BuildHasher, RandomState};

use anteroom::action::PendingReview;
use anteroom::page::Page;
use anteroom::{Stage, code};
use maud::{Markup, PreEscaped, html};

use crate::desk::{Enquiry, Error, Result};
use crate::fields::{Fault, faults, fields};
use crate::form::{FIELDS, Typed};
use crate::views::layout;

/// A form to be shown again, with the reason if it was refused.
#[derive(Default)]
pub struct Posted {
    pub form: Typed,
    pub error: Option<Error>,
}

pub fn page(enquiry: &Enquiry, posted: &Posted) -> Result<Markup> {
    let request = enquiry.request()?;
    let (mut outcome, response) = match &enquiry.pending {
        Some(pending) => (request.resume(pending), pending.proposal_json()),
        None => (request.check(&enquiry.response), &*enquiry.response),
    };
    let is_stale = outcome.as_ref().is_err_and(|rejection| {
        rejection.findings().iter().any(|finding| finding.code() == code::STALE)
    });
    if let Some(pending) = enquiry.pending.as_ref().filter(|_| is_stale) {
        outcome = request.review_again(pending);
    }
    let mut page = match &outcome {
        Ok(checked) => Page::review(checked),
        Err(rejection) => Page::blocked_response(rejection, &request, response),
    };
    page = page.with_fact("Received on", &enquiry.received_on);
    if !enquiry.is_waiting() {
        page = page.with_decision(format_args!("This enquiry was {}", enquiry.state));
    }

    let open = enquiry.pending.as_ref().filter(|_| enquiry.is_waiting());
    let proposal = enquiry.proposal().unwrap_or_default();
    let faults = match (&posted.error, &outcome) {
        (Some(Error::Rejected(rejection)), _) if rejection.stage() < Stage::Reference => {
            faults(rejection, &posted.form.applied_to(&proposal), &enquiry.received_on)
        }
        // Quotes that the new text has lost show at their fields before anything is sent.
        (_, Err(rejection)) => faults(rejection, &proposal, &enquiry.received_on),
        _ => Vec::new(),
    };
    let form =
        open.map(|pending| ValuesForm { enquiry, pending, posted, proposal, faults, is_stale });

    let body = html! {
        @if let Some(error) = &posted.error {
            p.refused role="alert" { strong { "Nothing was changed. " } (explanation(error)) }
        }
        @if is_stale && open.is_some() {
            p.changed {
                strong { "The text has changed since the values were proposed. " }
                "They stand beside the new text below. " a href="#decision" { "Review them against it" } ", or decline."
            }
        } @else if enquiry.is_waiting() {
            a.onward href="#decision" { "Go to your decision" }
        }
        (PreEscaped(page.fragment()))
        @if enquiry.is_waiting() {
            section #decision {
                h2 { "Your decision" }
                @match form {
                    Some(form) => {
                        (form.render())
                        (closing(enquiry, "decline", "Decline", "The values will not be adopted."))
                        (amending(enquiry))
                    },
                    None => (closing(enquiry, "dismiss", "Dismiss", "The enquiry leaves the queue with no values.")),
                }
            }
        }
    };
    Ok(layout(&enquiry.id, body))
}

/// Editing and approving share one form, so that an approval carries the values that are on the screen.
struct ValuesForm<'a> {
    enquiry: &'a Enquiry,
    pending: &'a PendingReview,
    posted: &'a Posted,
    proposal: serde_json::Value,
    faults: Vec<Fault>,
    is_stale: bool,
}

impl ValuesForm<'_> {
    /// The Enter key presses a form's first button, so that one never approves.
    fn render(&self) -> Markup {
        let Self { enquiry, posted, faults, .. } = self;
        let unsaved = posted.form.differences(&self.proposal);
        // An outdated form never fills the fields: sent again, it would undo what was saved since.
        let is_kept = !unsaved.is_empty() && enquiry.has_proposal_of(&posted.form);
        let typed = if is_kept { &posted.form } else { &Typed::of(&self.proposal) };
        let takes_focus = matches!(posted.error, Some(Error::Rejected(_)));
        let inner = html! {
            details #edit open[!unsaved.is_empty() || !faults.is_empty()] {
                summary { "Edit the values" }
                @if !is_kept && !unsaved.is_empty() {
                    div.unsaved {
                        p { "The fields hold the values as they are now. Your page had these instead:" }
                        ul { @for (name, text) in &unsaved { li { (name.replace('_', " ")) ": " q.text { bdi { (text) } } } } }
                    }
                }
                p { "The enquiry reads: " q.text { bdi { (enquiry.text) } } }
                (fields(typed, faults, takes_focus))
                @if !self.is_stale { button.edit formaction=(target(enquiry, "edit")) formnovalidate { "Check the edit" } }
            }
            @if self.is_stale {
                button.again.main formaction=(target(enquiry, "again")) { "Review against the new text" }
            } @else {
                @for flag in self.pending.flags() {
                    @let field = FIELDS.iter().find(|(field, _)| flag.path.strip_prefix('/') == Some(field));
                    label.check {
                        input type="checkbox" name="acknowledged" value=(flag.path) required;
                        span { "I have looked at " b { (field.map_or(&*flag.path, |(_, label)| label)) } ": " (flag.message) "." }
                    }
                }
                button.approve.main { "Approve these values" }
            }
        };
        form(enquiry, "approve", inner)
    }
}

/// It belongs to the form with the values, so that it keeps what is being typed there.
fn amending(enquiry: &Enquiry) -> Markup {
    html! {
        details #amend {
            summary { "Try it: the customer changes the text" }
            // A browser drops the first line break in a textarea, so there is always one to drop.
            label { "The enquiry" textarea form="approve-form" name="text" autocomplete="off" { "\n" (enquiry.text) } }
            button.amend form="approve-form" formaction=(target(enquiry, "amend")) formnovalidate { "Change the source" }
        }
    }
}

/// A step that cannot be undone takes two taps.
fn closing(enquiry: &Enquiry, step: &str, label: &str, effect: &str) -> Markup {
    html! {
        details id=(step) {
            summary { (label) "…" }
            p { (effect) " This cannot be undone." }
            (form(enquiry, step, html! { button class=(step) { (label) " for good" } }))
        }
    }
}

/// Without `autocomplete="off"`, Back or Reload puts old entries into a form that has the new revision.
fn form(enquiry: &Enquiry, step: &str, inner: Markup) -> Markup {
    html! {
        form id={ (step) "-form" } method="post" action=(target(enquiry, step)) autocomplete="off" {
            input type="hidden" name="review" value=(enquiry.revision());
            input type="hidden" name="page" value=(RandomState::new().hash_one(()));
            (inner)
        }
    }
}

fn target(enquiry: &Enquiry, step: &str) -> String {
    format!("/enquiries/{}/{step}", enquiry.id)
}

fn explanation(error: &Error) -> String {
    let Error::Rejected(rejection) = error else { return error.to_string() };
    match rejection.findings().first().map(|finding| finding.code()) {
        Some(code::UNACKNOWLEDGED_FLAG) => "Tick the box of each flagged value first.",
        Some(code::STALE) => "Review the values against the new text first.",
        Some(code::TOO_LARGE) => "The fields hold too much text. Shorten them.",
        _ if rejection.stage() < Stage::Reference => "Correct the marked fields below.",
        _ => rejection.public_message(),
    }
    .into()
}
