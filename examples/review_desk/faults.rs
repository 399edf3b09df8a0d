//! What is wrong with each field of the edit form, in a reviewer's words.
//!
//! A check stops at the first stage that fails, so one bad number would hide a bad quote. Each field
//! is therefore checked alone, in a proposal that is otherwise sound.

use anteroom::{Rejection, Stage, code};
use serde_json::{Value, json};

use crate::desk::{Enquiry, Result};
use crate::form::{FIELDS, readings, references};

/// The name of a field, and what is wrong with it.
pub type Fault = (String, String);

const MONTHS: &str =
    "January February March April May June July August September October November December";

pub fn faults(enquiry: &Enquiry, edited: &Value) -> Result<Vec<Fault>> {
    let request = enquiry.request()?;
    let code_with = |member: &str, value: Value, last: Stage| {
        let mut proposal = json!({
            "schema_version": 1, "inquiry_id": enquiry.id, "needs_review": true,
            "category": "unknown", "requested_pages": 1, "deadline": enquiry.received_on, "summary": "-",
            "source_refs": [{"source_id": "brief-01", "field": "summary", "quote": "-"}],
        });
        *proposal.get_mut(member)? = value;
        let rejection: Rejection =
            request.check(&proposal).err().filter(|it| it.stage() <= last)?;
        rejection.findings().iter().map(|it| it.code()).find(|&code| code != code::UNCITED)
    };
    let mut faults = Vec::new();
    for (field, _) in FIELDS {
        let value = edited.get(field).unwrap_or(&Value::Null);
        if let Some(code) = code_with(field, value.clone(), Stage::Business) {
            faults.push((field.into(), about_value(field, code, value, enquiry)));
        }
        let quotes: Vec<_> = references(edited, field).cloned().collect();
        let words = match quotes.is_empty() {
            true => {
                needs_quote(field, edited, enquiry).then_some("Copy the words that this rests on.")
            }
            false => code_with("source_refs", quotes.into(), Stage::Source).map(about_quote),
        };
        faults.extend(words.map(|words| (format!("{field}_quote"), words.into())));
    }
    Ok(faults)
}

/// The contract wants at least one quote. A blocked enquiry must first pass as a model's answer would.
fn needs_quote(field: &str, edited: &Value, enquiry: &Enquiry) -> bool {
    let has_none = FIELDS.iter().all(|(field, _)| references(edited, field).next().is_none());
    match field {
        "summary" => has_none || enquiry.pending.is_none(),
        "category" => enquiry.pending.is_none(),
        _ => false,
    }
}

fn about_value(field: &str, code: &str, value: &Value, enquiry: &Enquiry) -> String {
    let text = value.as_str().unwrap_or_default();
    match (field, code) {
        ("requested_pages", _) => "Enter a whole number from 1 to 200, in digits.".into(),
        (_, "before_receipt") => {
            format!("Enter {}, when the enquiry was received, or a later day.", enquiry.received_on)
        }
        (_, code::NO_SUCH_DATE) => "The calendar has no such day.".into(),
        ("deadline", _) => match *readings(text) {
            [(year, month, day), _] => {
                let name = |month: u16| MONTHS.split(' ').nth(usize::from(month) - 1).unwrap_or("");
                let (first, second) = (name(month), name(day));
                format!(
                    "This may be {day} {first} or {month} {second}. Write {year}-{month:02}-{day:02} \
                    for the first, or {year}-{day:02}-{month:02} for the second."
                )
            }
            _ => "Enter a date such as 15.01.2027 or 2027-01-15.".into(),
        },
        ("category", _) => "Choose a category.".into(),
        _ if text.trim().is_empty() => "Write a summary.".into(),
        _ => format!("Shorten the summary to 400 characters. It has {}.", text.chars().count()),
    }
}

fn about_quote(code: &str) -> &'static str {
    match code {
        code::QUOTE_NOT_FOUND => {
            "The enquiry does not have these words. Copy them from it, or leave this empty."
        }
        _ => "Shorten the quote to 300 characters.",
    }
}
