//! Which bounds each provider takes, and how the others are put into words.

use serde_json::Value;

use super::provider::Dialect;
use crate::schema::document::{Object, VERSION_TITLE, types};

const STRING_FORMATS: [&str; 9] =
    ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];

/// Each bound, with the words that go before and after its value in a description.
const BOUNDS: [(&str, &str, &str); 13] = [
    ("minimum", "At least ", "."),
    ("maximum", "At most ", "."),
    ("exclusiveMinimum", "More than ", "."),
    ("exclusiveMaximum", "Less than ", "."),
    ("multipleOf", "A multiple of ", "."),
    ("not", "Must not match the schema ", "."),
    ("minLength", "At least ", " characters."),
    ("maxLength", "At most ", " characters."),
    ("pattern", "Must match ", ""),
    ("format", "Format: ", "."),
    ("minItems", "At least ", " items."),
    ("maxItems", "At most ", " items."),
    ("uniqueItems", "No item may repeat", "."),
];

fn takes(dialect: Dialect, keyword: &str, value: &Value) -> bool {
    let text = value.as_str().unwrap_or_default();
    match (dialect, keyword) {
        (Dialect::Mcp, "format") => STRING_FORMATS.contains(&text) || text == "uri",
        (Dialect::Mcp, _) => true,
        (Dialect::OllamaTool, _) | (_, "uniqueItems" | "not") => false,
        (Dialect::OpenAi, "format") => STRING_FORMATS.contains(&text),
        // OpenAI lists string lengths neither as supported nor as refused.
        (Dialect::OpenAi, _) => !keyword.ends_with("Length"),
        (Dialect::Anthropic, "format") => STRING_FORMATS.contains(&text) || text == "uri",
        (Dialect::Anthropic, "pattern") => is_simple(text),
        (Dialect::Anthropic, "minItems") => *value == 0 || *value == 1,
        (Dialect::Anthropic, _) => false,
        (Dialect::Gemini, "format") => ["date-time", "date", "time"].contains(&text),
        (Dialect::Gemini, _) => ["minimum", "maximum", "minItems", "maxItems"].contains(&keyword),
        (Dialect::Ollama, "format") => ["date-time", "date", "time", "uuid"].contains(&text),
        (Dialect::Ollama, "pattern") => {
            text.starts_with('^') && text.ends_with('$') && is_simple(text)
        }
        // A grammar spells out every repetition, and llama.cpp gives up on thousands.
        (Dialect::Ollama, "maxLength" | "maxItems") => {
            value.as_u64().is_some_and(|most| most <= 1000)
        }
        (Dialect::Ollama, _) => keyword != "multipleOf",
    }
}

/// Whether a pattern is free of lookaround, word boundaries, backreferences and long repetitions.
fn is_simple(pattern: &str) -> bool {
    let mut escapes = pattern.split('\\').skip(1).filter_map(|rest| rest.chars().next());
    let mut counts = pattern
        .split('{')
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0))
        .flat_map(|c| c.split(','));
    !["(?=", "(?!", "(?<=", "(?<!"].iter().any(|look| pattern.contains(look))
        && !escapes.any(|c| matches!(c, 'b' | 'B' | 'k' | '1'..='9'))
        && counts.all(|count| count.len() <= 2)
}

/// Copies a schema's constants, bounds and description into its translation.
pub(super) fn carry(schema: &Object, written: &mut Object, dialect: Dialect) {
    let text = |from: &Object, keyword| from.get(keyword).and_then(Value::as_str).map(String::from);
    // The root's title is only the type's name.
    let title = text(schema, "title")
        .filter(|title| title != VERSION_TITLE && !schema.contains_key("$schema"));
    let own = [text(schema, "description"), title.map(|title| format!("{title}."))];
    let mut notes: Vec<String> =
        own.into_iter().chain([text(written, "description")]).flatten().collect();

    let constants = schema.get("enum").and_then(Value::as_array).cloned();
    if let Some(values) = constants.or_else(|| schema.get("const").map(|only| vec![only.clone()])) {
        carry_constants(values, written, &mut notes, dialect);
    }
    let is_number = types(schema).iter().any(|kind| matches!(*kind, "integer" | "number"));
    for (keyword, before, after) in BOUNDS {
        match schema.get(keyword) {
            None | Some(Value::Bool(false)) => {}
            // A width such as "uint8" says nothing that the bounds do not, and no provider lists it.
            Some(_) if keyword == "format" && is_number => {}
            Some(value) if keyword.starts_with("min") && keyword != "minimum" && *value == 0 => {}
            Some(value) if takes(dialect, keyword, value) && is_exact_in_a_double(value) => {
                written.insert(keyword.into(), value.clone());
            }
            Some(Value::Bool(true)) => notes.push(format!("{before}{after}")),
            Some(value) if *value == 1 => {
                notes.push(format!("{before}1{}", after.replace("s.", ".")))
            }
            Some(Value::String(value)) => notes.push(format!("{before}{value}{after}")),
            Some(value) => notes.push(format!("{before}{value}{after}")),
        }
    }
    if let Some(patterns) = schema.get("patternProperties").and_then(Value::as_object) {
        notes.push(format!(
            "Keys must match {}",
            patterns.keys().cloned().collect::<Vec<_>>().join(" or ")
        ));
    }
    written.shift_remove("description");
    if !notes.is_empty() {
        written.insert("description".into(), notes.join(" ").into());
    }
}

/// Providers and their SDKs may read a bound as a double, which would move that of a 64-bit integer.
fn is_exact_in_a_double(bound: &Value) -> bool {
    bound.as_f64().is_none_or(|bound| bound.abs() < 9e15)
}

fn carry_constants(
    mut values: Vec<Value>,
    written: &mut Object,
    notes: &mut Vec<String>,
    dialect: Dialect,
) {
    if dialect != Dialect::Gemini {
        written.insert("enum".into(), values.into());
        return;
    }
    // Gemini's `enum` holds only strings and numbers.
    let is_nullable = values.contains(&Value::Null);
    values.retain(|value| !value.is_null());
    if !values.iter().all(|value| value.is_string() || value.is_number()) {
        notes.push(format!(
            "Must be {}.",
            values.iter().map(Value::to_string).collect::<Vec<_>>().join(" or ")
        ));
    } else if is_nullable {
        let kinds: Vec<_> = types(written).into_iter().filter(|kind| *kind != "null").collect();
        let listed =
            serde_json::json!({"type": kinds.first().unwrap_or(&"string"), "enum": values});
        written.shift_remove("type");
        written.insert("anyOf".into(), serde_json::json!([listed, {"type": "null"}]));
    } else {
        written.insert("enum".into(), values.into());
    }
}

/// Folds the branches of documented unit variants into one `enum`, which counts as no union.
pub(super) fn merge_names(branches: Vec<Value>) -> Vec<Value> {
    let is_names = |branch: &Value| {
        branch.get("type").is_some_and(|kind| kind == "string") && branch.get("enum").is_some()
    };
    let Some(first) = branches
        .iter()
        .position(is_names)
        .filter(|_| branches.iter().filter(|b| is_names(b)).count() > 1)
    else {
        return branches;
    };
    let (named, mut others): (Vec<_>, Vec<_>) = branches.into_iter().partition(is_names);
    let (mut names, mut notes) = (Vec::new(), Vec::new());
    for branch in &named {
        let own = branch.get("enum").and_then(Value::as_array).cloned().unwrap_or_default();
        let note = branch.get("description").and_then(Value::as_str).zip(own.first());
        notes.extend(note.map(|(note, name)| format!("{name}: {note}")));
        names.extend(own);
    }
    let mut merged =
        Object::from_iter([("type".into(), "string".into()), ("enum".into(), names.into())]);
    merged.extend((!notes.is_empty()).then(|| ("description".into(), notes.join(" ").into())));
    others.insert(first, merged.into());
    others
}
