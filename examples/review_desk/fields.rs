//! The fields of the edit form, each with its fault in a reviewer's words.

use anteroom::{Finding, Rejection, code};
use maud::{Markup, html};
use serde_json::Value;

use crate::form::{FIELDS, Typed};

/// The name of a field, and what is wrong with it.
pub type Fault = (String, String);

/// A finding's message is written for a model. Its path and its code are enough to word it anew.
pub fn faults(rejection: &Rejection, edited: &Value, received_on: &str) -> Vec<Fault> {
    let fault = |finding: &Finding| {
        let path: Vec<_> = finding.path().segments().collect();
        let name = match (&**path.first()?, path.get(1)) {
            ("source_refs", Some(at)) => {
                format!("{}_quote", edited.pointer(&format!("/source_refs/{at}/field"))?.as_str()?)
            }
            (field, _) => field.into(),
        };
        let words = match (&*name, finding.code()) {
            ("source_refs", _) => {
                return Some(("summary_quote".into(), "Keep at least one quote.".into()));
            }
            ("requested_pages", _) => "Enter a whole number from 1 to 200, in digits.",
            (_, "before_receipt") => {
                &format!("Enter {received_on}, when the enquiry was received, or a later day.")
            }
            (_, code::NO_SUCH_DATE) => "The calendar has no such day.",
            ("deadline", _) => "Enter a date such as 15.01.2027 or 2027-01-15.",
            ("category", _) => "Choose a category.",
            ("summary", _) => "Write a summary of up to 400 characters.",
            (_, code::QUOTE_NOT_FOUND) => {
                "The enquiry does not have these words. Copy them from it, or leave this empty."
            }
            (name, _) if name.ends_with("_quote") => "Shorten the quote to 300 characters.",
            _ => return None,
        };
        let words = words.to_owned();
        Some((name, words))
    };
    rejection.findings().iter().filter_map(fault).collect()
}

/// If `takes_focus`, the browser scrolls to the first faulty field.
pub fn fields(typed: &Typed, faults: &[Fault], takes_focus: bool) -> Markup {
    let mut is_first = takes_focus;
    let mut field = |name: &str, label: &str| {
        let fault = faults.iter().find(|(own, _)| own == name).map(|(_, words)| words);
        let has_focus = fault.is_some() && std::mem::take(&mut is_first);
        let (text, invalid) = (typed.get(name), fault.map(|_| "true"));
        let note = fault.map(|_| format!("{name}-fault"));
        html! {
            div {
                label for=(name) { (label) }
                @if name == "category" {
                    select id=(name) name=(name) aria-invalid=[invalid] aria-describedby=[&note] autofocus[has_focus] {
                        @for choice in ["web", "app", "unknown"] { option selected[choice == text] { (choice) } }
                    }
                // An `input` would drop the line breaks of a quote.
                } @else if name == "summary" || text.contains(['\n', '\r']) {
                    textarea id=(name) name=(name) aria-invalid=[invalid] aria-describedby=[&note] autofocus[has_focus] { "\n" (text) }
                } @else {
                    input id=(name) name=(name) value=(text) inputmode=[(name == "requested_pages").then_some("numeric")]
                        aria-invalid=[invalid] aria-describedby=[&note] autofocus[has_focus];
                }
                @if let Some(words) = fault { p.fault id=[&note] { (words) } }
            }
        }
    };
    html! {
        p { "Leave the pages or the deadline empty if the enquiry does not give them. A value with no quote is recorded as yours." }
        div.fields {
            @for (name, label) in FIELDS {
                (field(name, label))
                (field(&format!("{name}_quote"), &format!("Quote for the {}", label.to_lowercase())))
            }
        }
    }
}
