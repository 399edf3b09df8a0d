//! The fields of the edit form, each with its fault.

use maud::{Markup, html};

use crate::faults::Fault;
use crate::form::{FIELDS, Typed};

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
