//! The JSON Schema of a type. It is exported for the model, and the decoder keeps an outline of it.

mod bounds;
mod cache;
mod close;
mod describe;
pub(crate) mod dialect;
mod outline;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

pub(crate) use bounds::{Format, Rule, Source, Unit, self_checked};
pub(crate) use outline::{Member, Outline, Shape};

/// The position of a shape in its outline.
pub(crate) type ShapeId = usize;

/// The title by which the schema of a [`Version`](crate::types::Version) is known.
pub(crate) const VERSION_TITLE: &str = "Contract version";

type Object = Map<String, Value>;

/// The JSON Schema (draft 2020-12) of what [`decode`](crate::decode()) accepts as a `T`.
///
/// Unlike the output of schemars alone, every struct is closed, a member is required unless it has
/// `skip_serializing_if`, and every integer has its type's bounds. Members keep their declared order.
///
/// ```
/// #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct Search { query: String, limit: Option<u8> }
///
/// let schema = anteroom::schema::<Search>();
/// assert_eq!(schema["required"], serde_json::json!(["query", "limit"]));
/// assert_eq!(schema["additionalProperties"], false);
/// ```
pub fn schema<T: JsonSchema>() -> Value {
    export::<T>(SchemaSettings::draft2020_12())
}

fn export<T: JsonSchema>(settings: SchemaSettings) -> Value {
    let generate =
        |settings: SchemaSettings| settings.into_generator().into_root_schema_for::<T>().to_value();
    let mut read = generate(settings.clone().for_deserialize());
    let written = generate(settings.for_serialize());
    close::require_what_is_written(&mut read, &written);
    close::close(read)
}

/// The range of the Rust number with this `format`. JSON integers are read exactly up to 64 bits.
fn native_range(format: &str) -> Option<(Value, Value)> {
    Some(match format {
        "int8" => (i8::MIN.into(), i8::MAX.into()),
        "uint8" => (0.into(), u8::MAX.into()),
        "int16" => (i16::MIN.into(), i16::MAX.into()),
        "uint16" => (0.into(), u16::MAX.into()),
        "int32" => (i32::MIN.into(), i32::MAX.into()),
        "uint32" => (0.into(), u32::MAX.into()),
        "int64" => (i64::MIN.into(), i64::MAX.into()),
        "int" => (isize::MIN.into(), isize::MAX.into()),
        "uint" => (0.into(), usize::MAX.into()),
        "uint64" | "uint128" => (0.into(), u64::MAX.into()),
        "int128" => (i64::MIN.into(), u64::MAX.into()),
        "float" => (json!(-3.402_823_5e38), json!(3.402_823_5e38)),
        _ => return None,
    })
}

/// Keywords whose value is a schema, a list of schemas, or a map of schemas.
const ONE: [&str; 3] = ["items", "additionalProperties", "unevaluatedProperties"];
const LIST: [&str; 4] = ["prefixItems", "anyOf", "oneOf", "allOf"];
const NAMED: [&str; 3] = ["properties", "patternProperties", "$defs"];

/// The schemas directly inside a schema. A `const` or a `default` is data and is not among them.
fn children(schema: &mut Object) -> Vec<&mut Value> {
    let mut found = Vec::new();
    for (keyword, value) in schema {
        match value {
            value if ONE.contains(&keyword.as_str()) => found.push(value),
            Value::Array(list) if LIST.contains(&keyword.as_str()) => found.extend(list),
            Value::Object(map) if NAMED.contains(&keyword.as_str()) => {
                found.extend(map.values_mut());
            }
            _ => {}
        }
    }
    found
}

/// The name in `$defs` that a reference points to, or `None` for the root.
fn definition_name(reference: &str) -> Option<String> {
    let encoded = reference.strip_prefix("#/$defs/")?;
    let mut parts = encoded.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (hex, rest) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(hex, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    Some(String::from_utf8(bytes).ok()?.replace("~1", "/").replace("~0", "~"))
}

fn resolve<'a>(root: &'a Value, reference: &str) -> Option<&'a Value> {
    match reference {
        "#" => Some(root),
        _ => root.get("$defs")?.get(definition_name(reference)?),
    }
}

fn strings(list: Option<&Value>) -> impl Iterator<Item = &str> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

/// The names in `type`, whether it holds one or a list.
fn types(schema: &Object) -> Vec<&str> {
    let value = schema.get("type");
    value.and_then(Value::as_str).into_iter().chain(strings(value)).collect()
}

/// Removes the definitions that nothing refers to.
fn prune(root: &mut Value) {
    fn references(schema: &mut Value, found: &mut Vec<String>) {
        let Some(schema) = schema.as_object_mut() else { return };
        found.extend(schema.get("$ref").and_then(Value::as_str).and_then(definition_name));
        children(schema).into_iter().for_each(|child| references(child, found));
    }
    let Some(Value::Object(mut all)) = root.as_object_mut().and_then(|o| o.shift_remove("$defs"))
    else {
        return;
    };
    let (mut wanted, mut used) = (Vec::new(), Vec::new());
    references(root, &mut wanted);
    while let Some(name) = wanted.pop() {
        if let Some(definition) = all.get_mut(&name).filter(|_| !used.contains(&name)) {
            references(definition, &mut wanted);
            used.push(name);
        }
    }
    all.retain(|name, _| used.contains(name));
    if let Some(root) = root.as_object_mut().filter(|_| !all.is_empty()) {
        root.insert("$defs".into(), all.into());
    }
}
