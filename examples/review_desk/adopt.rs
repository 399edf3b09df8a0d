//! The action of adopting an enquiry's values, and the form in which a reviewer edits them.

use anteroom::evidence::{Evidence, References};
use anteroom::inquiry::{Context, Inquiry};
use anteroom::{Action, Contract, Fault, Findings, Limits};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The bundled contract, wrapped so that this crate can make it an action.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Adopt(pub Inquiry);

impl Contract for Adopt {
    const NAME: &str = "adopt_inquiry";
    const VERSION: u32 = 1;
    const LIMITS: Limits = Inquiry::LIMITS;
    type Context = Context;

    fn rules(&self, context: &Context, findings: &mut Findings) {
        self.0.rules(context, findings);
    }

    fn references<'a>(&'a self, references: &mut References<'a>) {
        self.0.references(references);
    }
}

#[derive(Serialize)]
pub struct Facts {
    pub is_open: bool,
}

impl Action for Adopt {
    type Facts = Facts;
    /// The desk has one local user. A real one takes the principal from its session.
    type Principal = ();

    fn verify(&self, _: &Context, facts: &Facts, findings: &mut Findings) {
        findings.require(
            facts.is_open,
            "",
            "decided",
            "expected an enquiry that has not been decided yet",
        );
    }

    fn authorize(&self, (): &(), _: &Facts, _: &Evidence) -> Result<(), Fault> {
        Ok(())
    }
}

/// The members that a reviewer can edit, with their labels.
pub const FIELDS: [(&str, &str); 4] = [
    ("requested_pages", "Pages"),
    ("deadline", "Deadline (YYYY-MM-DD)"),
    ("category", "Category (web, app or unknown)"),
    ("summary", "Summary"),
];

/// A posted form, in which a name may repeat.
#[derive(Default, Deserialize)]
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

    /// What this form holds under a name, if that is not what `before` holds.
    fn change(&self, name: &str, before: &Self) -> Option<String> {
        // A browser respells line breaks and NUL, also in a field that was not touched.
        let plain =
            |text: &str| text.replace("\r\n", "\n").replace('\r', "\n").replace('\0', "\u{FFFD}");
        let typed = plain(self.all(name).first()?);
        (typed != plain(before.get(name))).then_some(typed)
    }

    /// Each field in which this form differs from a proposal, with what it holds.
    pub fn differences(&self, proposal: &Value) -> Vec<(String, String)> {
        let before = Self::of(proposal);
        let difference =
            |(name, _): &(String, _)| Some((name.clone(), self.change(name, &before)?));
        before.0.iter().filter_map(difference).collect()
    }

    /// The proposal with what was typed in place of what it had. It judges nothing: anteroom does.
    pub fn applied_to(&self, proposal: &Value) -> String {
        let (before, mut edited, mut quotes) =
            (Self::of(proposal), proposal.as_object().cloned().unwrap_or_default(), Vec::new());
        let change = |name: &str| self.change(name, &before);
        for (field, _) in FIELDS {
            if let Some(typed) = change(field) {
                let value = match (typed.trim(), typed.trim().parse::<i64>()) {
                    ("", _) => Value::Null,
                    (_, Ok(number)) if field == "requested_pages" => number.into(),
                    (text, _) => text.into(),
                };
                edited.insert(field.into(), value);
            }
            match change(&format!("{field}_quote")) {
                None => quotes.extend(references(proposal, field).cloned()),
                Some(quote) if quote.is_empty() => {}
                Some(quote) => {
                    quotes.push(json!({"source_id": "brief-01", "field": field, "quote": quote}))
                }
            }
        }
        edited.insert("source_refs".into(), quotes.into());
        Value::from(edited).to_string()
    }
}

/// The paths of the values that the reviewer left without a quote, and so entered on their own word.
pub fn unquoted(edited: &Value) -> Vec<String> {
    let has_value = |field| edited.get(field).is_some_and(|value| !value.is_null());
    let is_entered =
        |field: &&'static str| has_value(*field) && references(edited, field).next().is_none();
    FIELDS
        .iter()
        .map(|&(field, _)| field)
        .filter(is_entered)
        .map(|field| format!("/{field}"))
        .collect()
}

fn references<'a>(proposal: &'a Value, field: &'a str) -> impl Iterator<Item = &'a Value> {
    let all = proposal.get("source_refs").and_then(Value::as_array).into_iter().flatten();
    all.filter(move |reference| reference.get("field").is_some_and(|own| own == field))
}
