//! What a reviewer typed, and the proposal that it stands for. It judges nothing: anteroom does.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The members that a reviewer can edit, with their labels. Each also has a field for its quote.
pub const FIELDS: [(&str, &str); 4] = [
    ("requested_pages", "Requested pages"),
    ("deadline", "Deadline"),
    ("category", "Category"),
    ("summary", "Summary"),
];

/// A posted form, in which a name may repeat.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Typed(Vec<(String, String)>);

impl Typed {
    /// The edit form as it starts out for a proposal.
    pub fn of(proposal: &Value) -> Self {
        let text = |value: Option<&Value>| match value {
            Some(Value::String(text)) => text.clone(),
            None | Some(Value::Null) => String::new(),
            Some(other) => other.to_string(),
        };
        let pairs = FIELDS.iter().flat_map(|&(field, _)| {
            let quote =
                references(proposal, field).next().and_then(|reference| reference.get("quote"));
            [(field.into(), text(proposal.get(field))), (format!("{field}_quote"), text(quote))]
        });
        Self(pairs.collect())
    }

    pub fn all(&self, name: &str) -> Vec<&str> {
        self.0.iter().filter(|(own, _)| own == name).map(|(_, value)| value.as_str()).collect()
    }

    pub fn get(&self, name: &str) -> &str {
        self.all(name).first().copied().unwrap_or_default()
    }

    /// What this form holds under a name, if that means something else than what `before` holds.
    fn change(&self, name: &str, before: &Self) -> Option<Value> {
        let typed = meaning(name, self.all(name).first()?);
        (typed != meaning(name, before.get(name))).then_some(typed)
    }

    /// Each field in which this form differs from a proposal, with what it holds.
    pub fn differences(&self, proposal: &Value) -> Vec<(String, String)> {
        let before = Self::of(proposal);
        let changed = before.0.iter().filter(|(name, _)| self.change(name, &before).is_some());
        changed.map(|(name, _)| (name.clone(), self.get(name).into())).collect()
    }

    /// The proposal with what was typed in place of what it had.
    pub fn applied_to(&self, proposal: &Value) -> Value {
        let (before, mut quotes) = (Self::of(proposal), Vec::new());
        let mut edited = proposal.as_object().cloned().unwrap_or_default();
        for (field, _) in FIELDS {
            let value = self.change(field, &before);
            match (&value, self.change(&format!("{field}_quote"), &before)) {
                // A value that is taken out takes its quote along.
                (Some(Value::Null), _) | (_, Some(Value::Null)) => {}
                (_, None) => quotes.extend(references(proposal, field).cloned()),
                (_, Some(quote)) => {
                    quotes.push(json!({"source_id": "brief-01", "field": field, "quote": quote}));
                }
            }
            edited.extend(value.map(|value| (field.into(), value)));
        }
        edited.insert("source_refs".into(), quotes.into());
        edited.into()
    }
}

/// The JSON for what a person types into a field. What cannot be read stays text, and is refused.
fn meaning(name: &str, typed: &str) -> Value {
    // A browser respells line breaks and NUL, also in a field that was not touched.
    let text = typed.trim().replace("\r\n", "\n").replace('\r', "\n").replace('\0', "\u{FFFD}");
    let read = match name {
        _ if text.is_empty() => Some(Value::Null),
        "requested_pages" => text.parse::<i64>().ok().map(Value::from),
        "deadline" => match *readings(&text) {
            [(year, month, day)] => Some(format!("{year}-{month:02}-{day:02}").into()),
            _ => None,
        },
        _ => None,
    };
    read.unwrap_or(text.into())
}

/// Each year, month and day that a text may mean. "15.01.2027", "2027-1-15" and "15/01/2027" have one
/// reading, and "03/04/2027" has two.
pub fn readings(text: &str) -> Vec<(u16, u16, u16)> {
    let parts = text.split(['.', '/', '-']).map(|part| part.trim().parse::<u16>().ok());
    match *parts.collect::<Option<Vec<_>>>().unwrap_or_default() {
        [year @ 1000..=9999, month, day] => vec![(year, month, day)],
        [day, month, year @ 1000..=9999] if text.contains('.') || day > 12 || day == month => {
            vec![(year, month, day)]
        }
        [month, day @ 13..=31, year @ 1000..=9999] => vec![(year, month, day)],
        [a @ 1..=12, b @ 1..=12, year @ 1000..=9999] => vec![(year, b, a), (year, a, b)],
        _ => Vec::new(),
    }
}

/// The paths of the values that the reviewer left without a quote, and so entered on their own word.
pub fn unquoted(edited: &Value) -> Vec<String> {
    let has_value = |field| edited.get(field).is_some_and(|value| !value.is_null());
    let entered = FIELDS
        .iter()
        .filter(|(field, _)| has_value(*field) && references(edited, field).next().is_none());
    entered.map(|(field, _)| format!("/{field}")).collect()
}

pub fn references<'a>(proposal: &'a Value, field: &'a str) -> impl Iterator<Item = &'a Value> {
    let all = proposal.get("source_refs").and_then(Value::as_array).into_iter().flatten();
    all.filter(move |reference| reference.get("field").is_some_and(|own| own == field))
}
