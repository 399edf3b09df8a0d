//! Says in words what a shape allows.

use std::fmt::Display;

use serde_json::Value;

use super::outline::Outline;
use super::shape::{Shape, ShapeId};

/// Alternatives that a message lists. The schema has the rest.
const LISTED: usize = 24;

impl Outline {
    /// A noun phrase, such as "an integer from 1 to 200 or null".
    pub fn describe(&self, id: ShapeId) -> String {
        self.describe_any(&[id])
    }

    pub fn describe_any(&self, ids: &[ShapeId]) -> String {
        let mut phrases: Vec<String> = Vec::new();
        for phrase in ids.iter().flat_map(|&id| self.shapes(id)).flat_map(Shape::phrases) {
            if !phrases.contains(&phrase) {
                phrases.push(phrase);
            }
        }
        Self::list(phrases, "or")
    }

    /// Joins phrases as "a, b or c".
    pub fn list(mut phrases: Vec<String>, conjunction: &str) -> String {
        if phrases.len() > LISTED {
            let rest = phrases.split_off(LISTED - 1).len();
            phrases.push(format!("{rest} others in the schema"));
        }
        match phrases.pop() {
            None => "nothing".into(),
            Some(last) if phrases.is_empty() => last,
            Some(last) => format!("{} {conjunction} {last}", phrases.join(", ")),
        }
    }
}

impl Shape {
    /// The declared member names, each in quotes.
    pub fn quoted_names(&self) -> Vec<String> {
        self.members().iter().map(|member| Value::from(&*member.name).to_string()).collect()
    }

    fn phrases(&self) -> Vec<String> {
        vec![match self {
            Self::Constants { values, .. } => return values.iter().map(Value::to_string).collect(),
            Self::Any | Self::Union(_) => "any value".into(),
            Self::Null => "null".into(),
            Self::Bool => "a boolean".into(),
            Self::Number { integer, min, max, .. } => {
                let noun = if *integer { "an integer" } else { "a number" };
                match (min, max) {
                    (Some(min), Some(max)) => format!("{noun} from {min} to {max}"),
                    (Some(min), None) => format!("{noun} of at least {min}"),
                    (None, Some(max)) => format!("{noun} of at most {max}"),
                    (None, None) => noun.into(),
                }
            }
            Self::Text { min, max, pattern, format } => {
                let pattern = pattern.iter().map(|pattern| format!(" matching {pattern}"));
                let format = format.iter().map(|format| format!(" in {format} format"));
                let rest: String = pattern.chain(format).collect();
                format!("a string{}{rest}", count(*min, *max, "character"))
            }
            Self::Array { min, max, unique, .. } => {
                let repeats = if *unique { " without repeats" } else { "" };
                format!("an array{}{repeats}", count(*min, *max, "item"))
            }
            Self::Object { members, .. } if members.is_empty() => "an object".into(),
            Self::Object { .. } => {
                format!("an object with {}", Outline::list(self.quoted_names(), "and"))
            }
        }]
    }
}

fn count(min: usize, max: Option<usize>, unit: impl Display) -> String {
    let plural = if max.unwrap_or(min) == 1 { "" } else { "s" };
    match (min, max) {
        (0, None) => String::new(),
        (min, None) => format!(" of at least {min} {unit}{plural}"),
        (min, Some(max)) if min == max => format!(" of exactly {min} {unit}{plural}"),
        (0, Some(max)) => format!(" of at most {max} {unit}{plural}"),
        (min, Some(max)) => format!(" of {min} to {max} {unit}{plural}"),
    }
}
