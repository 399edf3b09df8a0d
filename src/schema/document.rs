//! Finds its way around a JSON Schema document.

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

pub(super) type Object = Map<String, Value>;

/// The title by which the schema of a [`Version`](crate::types::Version) is known.
pub(crate) const VERSION_TITLE: &str = "Contract version";

/// The range of the Rust number with this `format`. JSON integers are read exactly up to 64 bits.
pub(super) fn native_range(format: &str) -> Option<(Value, Value)> {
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
pub(super) const ONE: [&str; 3] = ["items", "additionalProperties", "unevaluatedProperties"];
pub(super) const LIST: [&str; 4] = ["prefixItems", "anyOf", "oneOf", "allOf"];
pub(super) const NAMED: [&str; 3] = ["properties", "patternProperties", "$defs"];

/// The schemas directly inside a schema. A `const` or a `default` is data and is not among them.
pub(super) fn children(schema: &mut Object) -> Vec<&mut Value> {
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

/// Visits a schema, and then each schema that is inside it after the visit.
pub(super) fn walk(schema: &mut Value, visit: &mut impl FnMut(&mut Object)) {
    let Some(schema) = schema.as_object_mut() else { return };
    visit(schema);
    children(schema).into_iter().for_each(|child| walk(child, visit));
}

/// The name in `$defs` that a reference points to, or `None` for the root.
pub(super) fn definition_name(reference: &str) -> Option<String> {
    let encoded = reference.strip_prefix("#/$defs/")?;
    let name = percent_decode_str(encoded).decode_utf8().ok()?;
    Some(name.replace("~1", "/").replace("~0", "~"))
}

pub(super) fn resolve<'a>(root: &'a Value, reference: &str) -> Option<&'a Value> {
    match reference {
        "#" => Some(root),
        _ => root.get("$defs")?.get(definition_name(reference)?),
    }
}

pub(super) fn strings(list: Option<&Value>) -> impl Iterator<Item = &str> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

/// The names of an object's declared members.
pub(super) fn member_names(schema: &Object) -> impl Iterator<Item = &str> {
    let members = schema.get("properties").and_then(Value::as_object);
    members.into_iter().flat_map(Object::keys).map(String::as_str)
}

/// The names in `type`, whether it holds one or a list.
pub(super) fn types(schema: &Object) -> Vec<&str> {
    let value = schema.get("type");
    value.and_then(Value::as_str).into_iter().chain(strings(value)).collect()
}

/// Removes the definitions that nothing refers to.
pub(super) fn prune(root: &mut Value) {
    fn references(schema: &mut Value, found: &mut Vec<String>) {
        walk(schema, &mut |schema| {
            found.extend(schema.get("$ref").and_then(Value::as_str).and_then(definition_name));
        });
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
