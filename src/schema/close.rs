//! Turns what schemars derives into the schema of what the decoder accepts.
//!
//! schemars describes flattening and tagged newtypes by laying object schemas over one another,
//! and `additionalProperties` cannot close such a stack. Here each stack is multiplied out into a
//! union of plain objects, which can be closed, and which providers' dialects can express.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::bounds::MARK;
use super::document::{
    LIST, NAMED, ONE, Object, children, member_names, native_range, prune, resolve, strings, types,
    walk,
};

/// Tells the outline that serde itself would pass over an object's unknown keys.
pub(super) const SKIPS_UNKNOWN: &str = "$anteroom::skipsUnknown";

/// Tells the outline what a required member holds where a leniency lets it be left out.
pub(super) const IF_OMITTED: &str = "$anteroom::ifOmitted";

/// What becomes of a member that the type always writes, and that serde can do without.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Omission {
    Refused,
    /// It is required, and marked with [`IF_OMITTED`].
    Marked,
    Allowed,
}

/// References followed while multiplying one object out. Only a type that flattens itself gets here.
const MAX_INLINING: usize = 16;

pub(super) fn export<T: JsonSchema>(settings: SchemaSettings, omission: Omission) -> Value {
    let generate =
        |settings: SchemaSettings| settings.into_generator().into_root_schema_for::<T>().to_value();
    let mut read = generate(settings.clone().for_deserialize());
    let written = generate(settings.for_serialize());
    require_what_is_written(&mut read, &written, omission);
    close(read)
}

/// Makes each member required that the type always writes, since the decoder defaults nothing.
fn require_what_is_written(read: &mut Value, written: &Value, omission: Omission) {
    let (Some(read), Some(written)) = (read.as_object_mut(), written.as_object()) else { return };
    if let (Some(kinds), Some(written_kinds)) = (read.get_mut("type"), written.get("type")) {
        // A decimal that reads numbers and strings but writes strings is only accepted as a string.
        kinds.clone_from(written_kinds);
    }
    require_members(read, written, omission);
    for (keyword, inner) in read {
        match (inner, written.get(keyword)) {
            (inner, Some(other)) if ONE.contains(&keyword.as_str()) => {
                require_what_is_written(inner, other, omission);
            }
            (Value::Array(list), Some(Value::Array(others)))
                if LIST.contains(&keyword.as_str()) && list.len() == others.len() =>
            {
                list.iter_mut()
                    .zip(others)
                    .for_each(|(a, b)| require_what_is_written(a, b, omission));
            }
            (Value::Object(named), Some(others)) if NAMED.contains(&keyword.as_str()) => {
                for (name, inner) in named {
                    others
                        .get(name)
                        .inspect(|other| require_what_is_written(inner, other, omission));
                }
            }
            _ => {}
        }
    }
}

fn require_members(read: &mut Object, written: &Object, omission: Omission) {
    let to_read: Vec<_> = strings(read.get("required")).map(String::from).collect();
    let Some(Value::Object(members)) = read.get_mut("properties") else { return };
    let mut required = Vec::new();
    for (name, member) in members {
        let is_written = strings(written.get("required")).any(|other| other == name);
        // schemars does not see the `Option` in a `Found<Option<T>>`.
        let may_lack = is_written && (!to_read.contains(name) || is_option(member));
        if may_lack && omission == Omission::Marked {
            let mut marked = member.as_object().cloned().unwrap_or_default();
            marked.insert(IF_OMITTED.into(), marked.get("default").cloned().unwrap_or_default());
            *member = marked.into();
        }
        if (is_written || to_read.contains(name)) && !(may_lack && omission == Omission::Allowed) {
            required.push(name.clone());
        }
    }
    match required.is_empty() {
        true => read.shift_remove("required"),
        false => read.insert("required".into(), required.into()),
    };
}

fn is_option(schema: &Value) -> bool {
    let or_null = json!({"type": "null"});
    let branches = schema.get("anyOf").and_then(Value::as_array);
    strings(schema.get("type")).any(|kind| kind == "null")
        || branches.is_some_and(|branches| branches.last() == Some(&or_null))
}

fn close(mut root: Value) -> Value {
    open_free_objects(&mut root, true);
    let original = root.clone();
    walk(&mut root, &mut |schema| close_one(schema, &original));
    prune(&mut root);
    root
}

/// Opens each object that names no members, as a `Value` with the schema `{"type": "object"}` does.
/// schemars gives that schema to `struct Empty {}` and to the variant `Empty {}` too, so it stays
/// closed where those can stand: as a named type, as a variant, and as what a variant holds.
fn open_free_objects(node: &mut Value, may_be_empty: bool) {
    let Some(schema) = node.as_object_mut() else { return };
    let says_more = ["additionalProperties", "unevaluatedProperties", "patternProperties"];
    if !may_be_empty
        && types(schema).contains(&"object")
        && !is_composed(schema)
        && member_names(schema).next().is_none()
        && !says_more.iter().any(|keyword| schema.contains_key(*keyword))
    {
        schema.insert("additionalProperties".into(), true.into());
    }
    for (keyword, inner) in schema {
        match (keyword.as_str(), inner) {
            ("anyOf" | "oneOf" | "allOf", Value::Array(variants)) => {
                let is_option =
                    matches!(&variants[..], [_, last] if *last == json!({"type": "null"}));
                let all = variants.iter().filter_map(Value::as_object).flat_map(member_names);
                let names = all.collect::<BTreeSet<_>>().len();
                for variant in variants {
                    match variant.as_object_mut() {
                        Some(wrapper) if is_wrapper(wrapper, names) => children(wrapper)
                            .into_iter()
                            .for_each(|content| open_free_objects(content, true)),
                        _ => open_free_objects(variant, may_be_empty || !is_option),
                    }
                }
            }
            ("prefixItems", Value::Array(items)) => {
                items.iter_mut().for_each(|item| open_free_objects(item, false));
            }
            (keyword, Value::Object(named)) if NAMED.contains(&keyword) => {
                named.values_mut().for_each(|inner| open_free_objects(inner, keyword == "$defs"));
            }
            (keyword, inner) if ONE.contains(&keyword) => open_free_objects(inner, false),
            _ => {}
        }
    }
}

/// Whether a variant is `{"Name": ..}` or `{"tag": "Name", "content": ..}`. All variants of its enum
/// together have `names` names of members.
fn is_wrapper(variant: &Object, names: usize) -> bool {
    let Some(Value::Object(members)) = variant.get("properties") else { return false };
    match members.len() {
        1 => variant.get("additionalProperties") == Some(&Value::Bool(false)),
        2 => names == 2 && members.values().any(|member| member.get("const").is_some()),
        _ => false,
    }
}

fn close_one(schema: &mut Object, root: &Value) {
    if is_stacked(schema) {
        let mut kept = Object::new();
        for keyword in ["$schema", "title", "description", "$defs"] {
            kept.extend(schema.shift_remove_entry(keyword));
        }
        let definitions = kept.shift_remove_entry("$defs");
        match <[Object; 1]>::try_from(multiply(std::mem::take(schema), root, MAX_INLINING)) {
            Ok([only]) => kept = merge(kept, only),
            Err(several) => {
                kept.insert("type".into(), "object".into());
                kept.insert("anyOf".into(), several.into());
            }
        }
        kept.extend(definitions);
        *schema = kept;
    }
    if let Some(rest) = schema.shift_remove("unevaluatedProperties") {
        schema.entry("additionalProperties").or_insert(rest);
    }
    if types(schema).contains(&"object") && !is_composed(schema) {
        let is_for_outline =
            root.get("$schema").and_then(Value::as_str).is_some_and(|meta| meta.starts_with(MARK));
        if is_for_outline && !schema.contains_key("additionalProperties") {
            schema.insert(SKIPS_UNKNOWN.into(), true.into());
        }
        schema.entry("additionalProperties").or_insert(false.into());
    }
    add_numeric_bounds(schema);
}

fn is_composed(schema: &Object) -> bool {
    ["$ref", "allOf", "anyOf", "oneOf"].iter().any(|keyword| schema.contains_key(*keyword))
}

fn is_stacked(schema: &Object) -> bool {
    is_composed(schema) && (types(schema) == ["object"] || schema.contains_key("properties"))
}

/// The plain objects that a stack of object schemas allows.
fn multiply(mut schema: Object, root: &Value, depth: usize) -> Vec<Object> {
    let expand = |inner: &Value| match (inner, depth.checked_sub(1)) {
        (Value::Object(inner), Some(depth)) => multiply(inner.clone(), root, depth),
        (Value::Bool(true), _) => vec![Object::new()],
        _ => Vec::new(),
    };
    let mut layers: Vec<Vec<Object>> = Vec::new();
    if let Some(reference) = schema.shift_remove("$ref") {
        layers.extend(reference.as_str().and_then(|r| resolve(root, r)).map(expand));
    }
    for keyword in ["allOf", "oneOf", "anyOf"] {
        let Some(Value::Array(list)) = schema.shift_remove(keyword) else { continue };
        match keyword {
            "allOf" => layers.extend(list.iter().map(expand)),
            _ => layers.push(list.iter().flat_map(expand).collect()),
        }
    }
    schema.retain(|keyword, _| keyword != "$schema" && keyword != "$defs");
    if schema.contains_key("type") && !types(&schema).contains(&"object") {
        return unit_variants(&schema);
    }
    layers.into_iter().fold(vec![schema], |bases, layer| {
        let over = |base: &Object| -> Vec<Object> {
            layer.iter().map(|top| merge(base.clone(), top.clone())).collect()
        };
        bases.iter().flat_map(over).collect()
    })
}

/// What a schema that is no object becomes inside one: serde writes a unit as no members, and a
/// unit variant as its name with null.
fn unit_variants(schema: &Object) -> Vec<Object> {
    if types(schema) == ["null"] {
        return vec![Object::new()];
    }
    let names = strings(schema.get("enum")).chain(schema.get("const").and_then(Value::as_str));
    let member = |name: &str| json!({"properties": {name: {"type": "null"}}, "required": [name]});
    names.filter_map(|name| member(name).as_object().cloned()).collect()
}

fn merge(mut base: Object, top: Object) -> Object {
    for (keyword, value) in top {
        match (keyword.as_str(), base.get_mut(&keyword), value) {
            ("properties" | "patternProperties", Some(Value::Object(own)), Value::Object(more)) => {
                for (name, member) in more {
                    own.entry(name).or_insert(member);
                }
            }
            ("required", Some(Value::Array(own)), Value::Array(mut more)) => {
                more.retain(|name| !own.contains(name));
                own.append(&mut more);
            }
            (_, Some(_), _) => {}
            (_, None, value) => drop(base.insert(keyword, value)),
        }
    }
    base
}

/// schemars leaves the wider types unbounded.
fn add_numeric_bounds(schema: &mut Object) {
    let format = schema.get("format").and_then(Value::as_str);
    let Some((min, max)) = format.and_then(native_range) else { return };
    schema.entry("minimum").or_insert(min);
    schema.entry("maximum").or_insert(max);
}
