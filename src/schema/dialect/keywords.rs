//! Which bounds each provider takes, and how the others are put into words.

use serde_json::{Value, json};

use super::pattern::{self, Engine, MAX_REPETITIONS};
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

/// A bound as the provider gets it, or `None` if it is only described.
fn sent(dialect: Dialect, keyword: &str, value: &Value) -> Option<Value> {
    if keyword != "pattern" {
        return (takes(dialect, keyword, value) && is_exact_in_a_double(value))
            .then(|| value.clone());
    }
    let engine = match dialect {
        // llama.cpp serves OpenAI's APIs too, and an MCP client may pass a schema on to it.
        Dialect::OpenAi | Dialect::Ollama | Dialect::Mcp | Dialect::Loose(_) => Engine::LlamaCpp,
        Dialect::Anthropic => Engine::Anthropic,
        Dialect::Bedrock | Dialect::Gemini | Dialect::OllamaTool => return None,
    };
    pattern::rewrite(value.as_str()?, engine).map(Value::from)
}

fn takes(dialect: Dialect, keyword: &str, value: &Value) -> bool {
    let text = value.as_str().unwrap_or_default();
    let is_long = (keyword.ends_with("Length") || keyword.ends_with("Items"))
        && value.as_f64().is_some_and(|count| count > MAX_REPETITIONS.into());
    match (dialect, keyword) {
        (Dialect::OpenAi | Dialect::Ollama | Dialect::Mcp | Dialect::Loose(_), _) if is_long => {
            false
        }
        (Dialect::Anthropic | Dialect::Bedrock | Dialect::Mcp | Dialect::Loose(_), "format") => {
            STRING_FORMATS.contains(&text) || text == "uri"
        }
        (Dialect::Mcp | Dialect::Loose(_), _) => keyword != "not",
        (Dialect::OllamaTool, _) | (_, "uniqueItems" | "not") => false,
        (Dialect::OpenAi, "format") => STRING_FORMATS.contains(&text),
        // OpenAI lists string lengths neither as supported nor as refused.
        (Dialect::OpenAi, _) => !keyword.ends_with("Length"),
        (Dialect::Anthropic | Dialect::Bedrock, "minItems") => *value == 0 || *value == 1,
        (Dialect::Anthropic | Dialect::Bedrock, _) => false,
        (Dialect::Gemini, "format") => ["date-time", "date", "time"].contains(&text),
        (Dialect::Gemini, _) => ["minimum", "maximum", "minItems", "maxItems"].contains(&keyword),
        (Dialect::Ollama, "format") => ["date-time", "date", "time", "uuid"].contains(&text),
        (Dialect::Ollama, _) => keyword != "multipleOf",
    }
}

/// Copies a schema's constants, bounds, default and description into its translation.
pub(super) fn carry(schema: &Object, written: &mut Object, dialect: Dialect) {
    let text = |from: &Object, keyword| from.get(keyword).and_then(Value::as_str).map(String::from);
    // The root's title is only the type's name.
    let title = text(schema, "title")
        .filter(|title| title != VERSION_TITLE && !schema.contains_key("$schema"));
    let own = [text(schema, "description"), title.map(|title| format!("{title}."))];
    let mut notes: Vec<String> =
        own.into_iter().chain([text(written, "description")]).flatten().collect();

    // A default of null tells the model nothing that the type does not.
    if let Some(default) = schema.get("default").filter(|default| !default.is_null()) {
        notes.push(format!("Default: {default}."));
        if dialect == Dialect::Mcp {
            written.insert("default".into(), default.clone());
        }
    }
    let constants = schema.get("enum").and_then(Value::as_array).cloned();
    if let Some(values) = constants.or_else(|| schema.get("const").map(|only| vec![only.clone()])) {
        carry_constants(values, written, &mut notes, dialect);
    }
    let is_number = types(schema).iter().any(|kind| matches!(*kind, "integer" | "number"));
    // Beside a union or a reference, Anthropic refuses a bound and llama.cpp passes over it.
    let is_plain = !written.contains_key("anyOf") && !written.contains_key("$ref");
    for (keyword, before, after) in BOUNDS {
        let bound = schema.get(keyword);
        let sent = bound.filter(|_| is_plain).and_then(|bound| sent(dialect, keyword, bound));
        match bound {
            None | Some(Value::Bool(false)) => {}
            // A width such as "uint8" says nothing that the bounds do not, and no provider lists it.
            Some(_) if keyword == "format" && is_number => {}
            Some(value) if keyword.starts_with("min") && keyword != "minimum" && *value == 0 => {}
            Some(_) if sent.is_some() => written.extend(sent.map(|sent| (keyword.into(), sent))),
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
    values: Vec<Value>,
    written: &mut Object,
    notes: &mut Vec<String>,
    dialect: Dialect,
) {
    // Gemini's `enum` holds only strings and numbers.
    let is_gemini = dialect == Dialect::Gemini;
    if is_gemini && !values.iter().all(|v| v.is_string() || v.is_number() || v.is_null()) {
        let listed: Vec<_> = values.iter().map(Value::to_string).collect();
        notes.push(format!("Must be {}.", listed.join(" or ")));
        return;
    }
    // Anthropic refuses a list of types beside `enum`, and an MCP client may pass a schema on to it.
    let needs_one_type =
        matches!(dialect, Dialect::Anthropic | Dialect::Bedrock | Dialect::Mcp | Dialect::Loose(_));
    if (needs_one_type && types(written).len() > 1) || (is_gemini && values.contains(&Value::Null))
    {
        written.retain(|keyword, _| keyword == "description" || keyword == "default");
        written.insert("anyOf".into(), by_type(&values).into());
    } else {
        written.insert("enum".into(), values.into());
    }
}

/// A schema for each type among the values.
fn by_type(values: &[Value]) -> Vec<Value> {
    let kind = |value: &Value| match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    let branch = |name: &str| {
        let own: Vec<_> = values.iter().filter(|value| kind(value) == name).collect();
        match name {
            _ if own.is_empty() => None,
            "null" => Some(json!({"type": name})),
            _ => Some(json!({"type": name, "enum": own})),
        }
    };
    let names = ["string", "integer", "number", "boolean", "array", "object", "null"];
    names.into_iter().filter_map(branch).collect()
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
